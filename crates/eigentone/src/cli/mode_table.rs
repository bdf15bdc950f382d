//! A solve's modes and its steps, as a person reads them.

use eigentone_instrument::Warnings;
use eigentone_instrument::in_air::AirReport;
use eigentone_model::{Note, cents};
use eigentone_workflow::{ModeReport, SolveReport};
use serde::Serialize;

use super::report::{Report, error_bar, signed, table};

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
        let headings =
            [">Mode", ">Hz", ">Error, cents", "Nearest note", ">Ratio", ">T60, s", "Kind"];
        let further = [
            ("Name", modes.iter().any(|mode| mode.name.is_some())),
            (">From 3-D, cents", modes.iter().any(|mode| mode.theory_cents_estimate.is_some())),
            (">Part", *parts > 1),
        ];
        let shown = further.iter().filter(|column| column.1).map(|column| column.0);
        let headings: Vec<_> = headings.into_iter().chain(shown).collect();
        let row = |(mode, number): (&ModeReport, usize)| {
            let note = Note::nearest(mode.hz, self.a4_hz);
            let off = cents(mode.hz, note.hz(self.a4_hz));
            let row = [
                number.to_string(),
                format!("{:.2}", mode.hz),
                if *solved { error_bar(mode.error_cents) } else { String::new() },
                if off.abs() <= 50.0 {
                    format!("{note:4}{:>5}", signed(off, 1))
                } else {
                    String::new()
                },
                format!("{:.3}", mode.hz / modes[0].hz),
                format!("{:.3}", mode.t60_s),
                mode.kind.clone(),
            ];
            let cells = [
                mode.name.map(|name| name.to_string()).unwrap_or_default(),
                mode.theory_cents_estimate.map(|cents| format!("{cents:.1}")).unwrap_or_default(),
                mode.part.to_string(),
            ];
            let cells = cells.into_iter().zip(further).filter(|cell| cell.1.1).map(|cell| cell.0);
            row.into_iter().chain(cells).collect()
        };
        table(&headings, modes.iter().zip(1..).map(row))
    }

    fn in_air(&self) -> String {
        let row = |(mode, number): (&ModeReport, usize)| {
            let AirReport { hz_in_air, t60_in_air_s, radiation } = mode.in_air?;
            let shift = signed(cents(hz_in_air, mode.hz), 1);
            Some(vec![
                number.to_string(),
                format!("{hz_in_air:.2}"),
                shift,
                format!("{t60_in_air_s:.3}"),
                radiation.into(),
            ])
        };
        table(
            &[">Mode", ">In air, Hz", ">Shift, cents", ">T60, s", "Radiation"],
            self.report.modes.iter().zip(1..).filter_map(row),
        )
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
    fn paragraphs(&self) -> Vec<String> {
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
        paragraphs.extend(
            self.report.modes.iter().any(|mode| mode.in_air.is_some()).then(|| self.in_air()),
        );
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
