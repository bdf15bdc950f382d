//! The reports on a real piece, as a person reads them.

use eigentone_instrument::Warnings;
use eigentone_model::{Note, in_figures};
use eigentone_tuning::advice::{AdviseReport, GapReport};
use eigentone_tuning::calibration::{
    CalibrateReport, Certainty, ConstantReport, MatchReport, RivalReport,
};
use eigentone_workflow::{AnalyzeReport, GuideReport, TapPartialReport};

use super::report::{Report, Unit, counted, signed, table};

/// A decay that was fitted to less of a fall is marked as rough.
const SURE_DB: f64 = 10.0;

/// The most times that are listed for other taps, and for clicks.
const MAX_TIMES: usize = 8;

impl Report for AnalyzeReport {
    fn paragraphs(&self, _: Unit) -> Vec<String> {
        let row = |&TapPartialReport { hz, level_db, t60_s, fitted_db }: &TapPartialReport| {
            let (note, off) = Note::naming(hz);
            vec![
                format!("{hz:.2}"),
                if off.abs() > 50.0 {
                    String::new()
                } else {
                    format!("{note:<3} {}", signed(off, 1))
                },
                format!("{level_db:.1}"),
                format!(
                    "{}{}",
                    if fitted_db < SURE_DB { "about " } else { "" },
                    in_figures(t60_s, 3)
                ),
            ]
        };
        let Self { onset_s, length_s, partials, .. } = self;
        let mut summary = format!(
            "{}, in the {length_s:.1} s after the blow at {onset_s:.2} s",
            counted(partials.len(), "partial")
        );
        for (times_s, what) in [(&self.other_taps_s, "other tap"), (&self.clicks_s, "click")] {
            let listed: Vec<_> =
                times_s.iter().take(MAX_TIMES).map(|s| format!("{s:.2}")).collect();
            let more = if times_s.len() > MAX_TIMES { " and later" } else { "" };
            if !times_s.is_empty() {
                let count = counted(times_s.len(), what);
                summary += &format!("\nLeft out: {count}, at {} s{more}", listed.join(", "));
            }
        }
        vec![
            summary,
            table(&[">Hz", "Nearest note", ">Level, dB", ">T60, s"], partials.iter().map(row)),
        ]
    }

    fn warnings(&self) -> Warnings {
        self.warnings.clone()
    }
}

impl Report for CalibrateReport {
    fn paragraphs(&self, _: Unit) -> Vec<String> {
        let matched = |MatchReport { measured_hz, hz, cents, mode, kind, name }: &MatchReport| {
            vec![
                format!("{measured_hz:.2}"),
                format!("{hz:.2}"),
                signed(*cents, 1),
                mode.to_string(),
                kind.clone(),
                name.map(|name| name.to_string()).unwrap_or_default(),
            ]
        };
        let constant = |constant: &ConstantReport| {
            let [before, after] =
                [constant.before, constant.after].map(|value| in_figures(value, 4).to_string());
            let uncertainty =
                constant.doubt_percent.map(|percent| format!("±{} %", in_figures(percent, 2)));
            vec![
                constant.name.clone(),
                before,
                after,
                constant.unit.into(),
                uncertainty.unwrap_or_default(),
                self.certainty(constant).label().into(),
            ]
        };
        let solved = if self.in_air { ">Solved in air, Hz" } else { ">Solved, Hz" };
        let mut pairs = table(
            &[">Measured, Hz", solved, ">Cents", ">Mode", "Kind", "Name"],
            self.partials.iter().map(matched),
        );
        if !self.unmatched_hz.is_empty() {
            let each: Vec<_> = self.unmatched_hz.iter().map(|hz| format!("{hz:.0}")).collect();
            pairs += &format!("\nNot matched: {} Hz", each.join(", "));
        }
        let caveats = [
            (
                self.constants
                    .iter()
                    .skip(1)
                    .any(|constant| self.certainty(constant) == Certainty::Assumed),
                "An assumed constant is the design's own, moved along with those that were measured.",
            ),
            (
                !self.constants[0].measured,
                "With no --mass-g, only stiffness over density is measured. That is all that pitch needs.",
            ),
            (!self.in_air, "The air was left out, so this design is tuned in vacuum too."),
        ];
        let caveats: Vec<_> =
            caveats.iter().filter(|&&(applies, _)| applies).map(|&(_, words)| words).collect();
        let constants = table(
            &["Constant", ">Was", ">Is", "", ">Doubt", ""],
            self.constants.iter().map(constant),
        );
        let rivals = self.rivals.iter().map(rival_paragraph);
        [pairs, constants, caveats.join("\n")].into_iter().chain(rivals).collect()
    }

    fn fell_short(&self) -> bool {
        self.is_ambiguous
    }

    fn warnings(&self) -> Warnings {
        self.warnings.clone()
    }
}

fn rival_paragraph(rival: &RivalReport) -> String {
    let heading = format!(
        "Pairing {0} also fits, with a chance of {1:.0} %. --pairing {0} chooses it.",
        rival.pairing,
        100.0 * rival.probability
    );
    rival.lines().fold(heading, |paragraph, line| format!("{paragraph}\n  {line}"))
}

impl Report for AdviseReport {
    fn paragraphs(&self, unit: Unit) -> Vec<String> {
        let gap = |gap: &GapReport| {
            let heard = |figure: String| if gap.heard { figure } else { String::new() };
            let remark = if gap.too_flat {
                "TOO FLAT"
            } else if gap.in_tune {
                "in tune"
            } else if gap.heard {
                ""
            } else {
                "not heard"
            };
            vec![
                gap.name.clone(),
                format!("{:.2}", gap.target_hz),
                heard(format!("{:.2}", gap.measured_hz)),
                heard(signed(gap.cents, 1)),
                heard(signed(gap.expected_cents, 1)),
                remark.into(),
            ]
        };
        let gaps = table(
            &["", ">Target, Hz", ">Measured, Hz", ">Cents", ">After the cut", ""],
            self.partials.iter().map(gap),
        );
        let trim =
            self.trim.as_ref().filter(|trim| trim.cut_mm > 0.0).map(|trim| trim.told(unit.inches));
        [gaps, self.told(unit.inches).join("\n")].into_iter().chain(trim).collect()
    }

    fn warnings(&self) -> Warnings {
        self.warnings.clone()
    }
}

impl Report for GuideReport {
    fn paragraphs(&self, unit: Unit) -> Vec<String> {
        let steps: Vec<_> = self
            .taps
            .iter()
            .zip(1..)
            .map(|(tap, number)| format!("{number}. {}", tap.told(unit.inches)))
            .collect();
        vec![steps.join("\n"), "Record each, and give the recordings in this order with --guided. Or add --listen, and tap as it asks.".into()]
    }
}
