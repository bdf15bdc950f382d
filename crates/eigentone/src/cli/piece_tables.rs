//! The reports on a real piece, as a person reads them.

use eigentone_instrument::Warnings;
use eigentone_model::{Note, in_figures};
use eigentone_tuning::advice::{AdviseReport, GapReport, ZoneReport};
use eigentone_tuning::calibration::{
    CalibrateReport, Certainty, ConstantReport, MatchReport, RivalReport,
};
use eigentone_workflow::{AnalyzeReport, TapPartialReport};

use super::report::{Report, counted, signed, table};

/// A decay that was fitted to less of a fall is marked as rough.
const SURE_DB: f64 = 10.0;
const MAX_ROWS: usize = 40;
/// The most times that are listed for other taps, and for clicks.
const MAX_TIMES: usize = 8;

impl Report for AnalyzeReport {
    fn paragraphs(&self) -> Vec<String> {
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
    fn paragraphs(&self) -> Vec<String> {
        let matched = |MatchReport { measured_hz, hz, cents, mode, kind }: &MatchReport| {
            vec![
                format!("{measured_hz:.2}"),
                format!("{hz:.2}"),
                signed(*cents, 1),
                mode.to_string(),
                kind.clone(),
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
            &[">Measured, Hz", solved, ">Cents", ">Mode", "Kind"],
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
    fn paragraphs(&self) -> Vec<String> {
        let gap = |gap: &GapReport| {
            vec![
                gap.mode.to_string(),
                format!("{:.2}", gap.target_hz),
                format!("{:.2}", gap.measured_hz),
                signed(gap.cents, 1),
                signed(gap.expected_cents, 1),
                if gap.too_flat { "TOO FLAT".into() } else { String::new() },
            ]
        };
        let gaps = table(
            &[">Mode", ">Target, Hz", ">Measured, Hz", ">Cents", ">Expected after the cut", ""],
            self.partials.iter().map(gap),
        );

        // A plate has too many squares to list, so it shows its deepest cuts.
        let mut zones: Vec<_> = self.zones.iter().collect();
        if zones.len() > MAX_ROWS {
            zones.retain(|zone| zone.cut_mm > 0.0);
            zones.sort_by(|a, b| b.cut_mm.total_cmp(&a.cut_mm));
        }
        let row = |zone: &&ZoneReport| {
            let [x, y] = zone.at_mm;
            let place = match self.zone {
                "strip" => {
                    format!("{:.0} to {:.0}", x - zone.size_mm / 2.0 + 1e-6, x + zone.size_mm / 2.0)
                }
                _ => format!("{x:.0}, {y:.0}"),
            };
            let effects = zone.cents_per_tenth_mm.iter().map(|&cents| signed(cents, 2));
            let cut = if zone.cut_mm > 0.0 { format!("{:.2}", zone.cut_mm) } else { String::new() };
            std::iter::once(place).chain(effects).chain([cut]).collect()
        };
        let (place, what) = match self.zone {
            "strip" => (">Along it, mm", "a strip across the underside"),
            "ring" => (">r, z in mm", "a ring"),
            _ => (">x, y in mm", "a square"),
        };
        let modes = self.partials.iter().map(|partial| format!(">Mode {}", partial.mode));
        let headings: Vec<_> =
            std::iter::once(place.into()).chain(modes).chain([">Take off, mm".into()]).collect();
        let size_mm = self.zones.first().map_or(0.0, |zone| zone.size_mm);
        let mut map = format!("Cents for 0.1 mm off {what}, {size_mm:.1} mm wide:\n");
        map += &table(&headings, zones.iter().take(MAX_ROWS).map(row));
        if zones.len() > MAX_ROWS {
            map += &format!(
                "\nAnd {} shallower ones; --plot and --json have them all.",
                zones.len() - MAX_ROWS
            );
        }
        let advice = if self.has_cut() {
            "The cut aims short of each target. Let the piece cool, and measure it again."
        } else if self.is_tuned() {
            "It is within a cent. Cut nothing."
        } else if self.zones.is_empty() && self.partials.iter().any(|partial| partial.cents > 0.0) {
            "It is too short already: it is sharp, and the saw only sharpens it."
        } else if self.partials.len() == 1 {
            "No thinning of 0.01 mm or more would safely help."
        } else {
            "No cut of 0.01 mm or more would help one partial without overshooting another."
        };
        let trim = self.trim.as_ref().map(|trim| trim.told(false));
        let map = (!zones.is_empty()).then_some(map);
        map.into_iter().chain([gaps]).chain(trim).chain([advice.into()]).collect()
    }

    fn warnings(&self) -> Warnings {
        self.warnings.clone()
    }
}
