//! A solve's modes and its steps, as a person reads them.

use eigentone_instrument::Warnings;

use eigentone_model::{Note, cents};
use eigentone_workflow::{ModeReport, SolveReport};
use serde::Serialize;

use super::report::{Report, Unit, error_bar, signed, table};

/// A solve, with the reference pitch that names its notes.
#[derive(Serialize)]
pub(super) struct Solved {
    #[serde(flatten)]
    pub(super) report: SolveReport,
    #[serde(skip)]
    pub(super) a4_hz: f64,
}

impl Solved {
    fn modes(&self) -> String {
        let SolveReport { modes, solved, parts, .. } = &self.report;
        let is_in_air = modes.iter().any(|mode| mode.in_air.is_some());
        let heard_hz = |mode: &ModeReport| mode.in_air.map_or(mode.hz, |air| air.hz_in_air);
        let pitch = if is_in_air { ">In air, Hz" } else { ">Hz" };
        let headings =
            [">Mode", pitch, ">Error, cents", "Nearest note", ">Ratio", ">T60, s", "Kind"];
        let further = [
            ("Name", modes.iter().any(|mode| mode.name.is_some())),
            (">From 3-D, cents", modes.iter().any(|mode| mode.theory_cents_estimate.is_some())),
            (">Facets, cents", modes.iter().any(|mode| mode.facet_cents_estimate.is_some())),
            (">Part", *parts > 1),
            (">In vacuum, Hz", is_in_air),
            ("Air", modes.iter().any(|mode| mode.in_air.is_some_and(|air| !air.is_solved()))),
        ];
        let shown = further.iter().filter(|column| column.1).map(|column| column.0);
        let headings: Vec<_> = headings.into_iter().chain(shown).collect();
        let row = |(mode, number): (&ModeReport, usize)| {
            let hz = heard_hz(mode);
            let error_cents =
                mode.error_cents.hypot(mode.in_air.map_or(0.0, |air| air.air_error_cents));
            let note = Note::nearest(hz, self.a4_hz);
            let off = cents(hz, note.hz(self.a4_hz));
            let row = [
                number.to_string(),
                format!("{hz:.2}"),
                if *solved { error_bar(error_cents) } else { String::new() },
                if off.abs() <= 50.0 {
                    format!("{note:4}{:>5}", signed(off, 1))
                } else {
                    String::new()
                },
                format!("{:.3}", hz / heard_hz(&modes[0])),
                format!("{:.3}", mode.in_air.map_or(mode.t60_s, |air| air.t60_in_air_s)),
                mode.kind.clone(),
            ];
            let cells = [
                mode.name.map(|name| name.to_string()).unwrap_or_default(),
                mode.theory_cents_estimate.map(|cents| format!("{cents:.1}")).unwrap_or_default(),
                mode.facet_cents_estimate.map(|cents| signed(cents, 1)).unwrap_or_default(),
                mode.part.to_string(),
                format!("{:.2}", mode.hz),
                mode.in_air.map(|air| air.radiation.into()).unwrap_or_default(),
            ];
            let cells = cells.into_iter().zip(further).filter(|cell| cell.1.1).map(|cell| cell.0);
            row.into_iter().chain(cells).collect()
        };
        table(&headings, modes.iter().zip(1..).map(row))
    }

    fn steps(&self) -> String {
        let mut rows = Vec::new();
        for (mode, number) in self.report.modes.iter().zip(1..) {
            rows.extend(mode.steps.iter().enumerate().map(|(index, step)| {
                let before = index.checked_sub(1).map(|before| mode.steps[before].hz);
                vec![
                    if index == 0 { format!("{number}") } else { String::new() },
                    step.mesh.to_string(),
                    step.order.to_string(),
                    step.unknowns.to_string(),
                    format!("{:.4}", step.hz),
                    before.map(|hz| signed(cents(step.hz, hz), 3)).unwrap_or_default(),
                    format!("{:.1e}", step.residual),
                    format!("{:.4}", step.strike_weight),
                ]
            }));
        }
        table(
            &[
                ">Mode",
                ">Mesh",
                ">Order",
                ">Unknowns",
                ">Hz",
                ">Change, cents",
                ">Residual",
                ">Strike weight",
            ],
            rows,
        )
    }
}

impl Report for Solved {
    fn paragraphs(&self, _: Unit) -> Vec<String> {
        let SolveReport { name, theory, solved, unknowns, strike, .. } = &self.report;
        let size = if *solved { format!(", {unknowns} unknowns") } else { String::new() };
        let mut paragraphs = vec![format!("{name}: {theory}{size}"), self.modes()];
        if self.report.pairs_listed_once {
            paragraphs.push("Bending and oval modes come in equal pairs, each listed once.".into());
        }
        if self.report.modes.iter().any(|mode| mode.theory_cents_estimate.is_some()) {
            paragraphs.push(
                "The distance from 3-D elasticity is an estimate of the most that this theory is off. \
                 It also lacks every mode that is not transverse. The theory \"3d\" has neither fault."
                    .into(),
            );
        }

        if self.report.modes.iter().any(|mode| mode.facet_cents_estimate.is_some()) {
            paragraphs.push("The pitches and their errors are those of the mesh as it is. The facets' column is an estimate of how far \
                 that puts each above the smooth shape that it stands for.".into());
        }
        if let Some(strike) = strike {
            paragraphs.push(self.steps());
            paragraphs.push(format!(
                "A strike weight is the mode's motion along a strike at {:?}, in 1/√kg.",
                strike.at
            ));
        }
        paragraphs
    }

    fn warnings(&self) -> Warnings {
        self.report.warnings.clone()
    }

    fn fell_short(&self) -> bool {
        !self.report.converged
    }
}
