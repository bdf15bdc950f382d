//! What a calibration found, and what the user should know of it.

use eigentone_instrument::{Message, Setting, Warnings, message};
use eigentone_modal::Mode;
use eigentone_model::{Contact, Design, ModeName, cents, in_figures};
use serde::Serialize;

use super::rivals::{RivalReport, TapReport};
use crate::calibration::fit::{Alternative, Fit, Measured, Pairing};

/// A partial that is still this far from its mode is warned of, and so is a note that is this far.
const POOR_CENTS: f64 = 30.0;
const UNEXPLAINED_CENTS: f64 = 2.0;
/// A constant is measured if the doubt of its logarithm is under this, and this share of what it was.
const MEASURED_DOUBT: f64 = 0.2;
const MEASURED_SHARE: f64 = 0.35;
/// A loss factor is measured if the uncertainty of its logarithm is under this.
const MEASURED_LOSS_DOUBT: f64 = 0.6;
/// Constants that are this many standard deviations from the handbook's are warned of.
const STRANGE: f64 = 2.6;
/// A calibration is only a guess if rivals with this probability dispute its first modulus, or its tension.
const UNDECIDED: f64 = 1.0 / 3.0;

/// A calibration, as it was written.
#[derive(Debug, Clone, Serialize)]
pub struct CalibrateReport {
    /// The partials that were matched to a mode.
    pub partials: Vec<MatchReport>,
    /// The partials that were matched to no mode.
    pub unmatched_hz: Vec<f64>,
    /// Every constant that was fitted.
    pub constants: Vec<ConstantReport>,
    /// Whether each `hz` is the pitch in air.
    pub in_air: bool,
    /// The probability of the pairing that was written, among all that were found.
    pub probability: f64,
    /// Whether likely rivals dispute the constant that most decides the pitch.
    pub is_ambiguous: bool,
    /// Other pairings that fit, and that give other constants.
    pub rivals: Vec<RivalReport>,
    /// The tap that would tell the written pairing from pairing 2.
    pub next_tap: Option<TapReport>,
    /// What the user should know.
    pub warnings: Warnings,
}

/// One partial, and its mode.
#[derive(Debug, Clone, Serialize)]
pub struct MatchReport {
    /// The partial's frequency on the real piece.
    pub measured_hz: f64,
    /// The mode's frequency, from a solve of what was written.
    pub hz: f64,
    /// How far the solved frequency is above the measured one.
    pub cents: f64,
    /// The mode's number from 1, as `solve` lists the modes of its part.
    pub mode: usize,
    /// How the mode moves.
    pub kind: String,
    /// What makers call the mode, if it has a name.
    pub name: Option<ModeName>,
}

/// One fitted constant.
#[derive(Debug, Clone, Serialize)]
pub struct ConstantReport {
    /// The constant's name, in words.
    pub name: String,
    /// The unit of the constant's values.
    pub unit: &'static str,
    /// The value in the design as it was given.
    pub before: f64,
    /// The value that was written.
    pub after: f64,
    /// The truth lies within this by 19 chances in 20, given the dimensions and the density, and so do
    /// the rivals. The density itself has none.
    pub doubt_percent: Option<f64>,
    /// Whether the measurement told it. Otherwise it is the design's own, moved along with its kin.
    pub measured: bool,
}

/// How well a fitted constant is known.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// The partials told it.
    Measured,
    /// A rival pairing of partials with modes gives it another value.
    Ambiguous,
    /// The partials could not tell it.
    Assumed,
}

impl Certainty {
    /// The word that stands beside a constant.
    pub fn label(self) -> &'static str {
        match self {
            Self::Measured => "measured",
            Self::Ambiguous => "ambiguous",
            Self::Assumed => "assumed",
        }
    }
}

impl CalibrateReport {
    /// `chosen` is settled, and its doubts are those among the `alternatives`, of which it is the first.
    pub(super) fn new(
        original: &Design,
        fit: &Fit<'_>,
        chosen: &Pairing,
        alternatives: &[Alternative],
        partials: &[Measured],
    ) -> Self {
        let fitted = &chosen.solution().design;
        let heard = &chosen.solution().heard;
        let pairs = || chosen.modes.iter().copied().zip(partials);
        let matched = |(mode, partial): (Option<usize>, &Measured)| {
            let Mode { hz, kind, name, .. } = heard[mode?];
            Some(MatchReport {
                measured_hz: partial.hz,
                hz,
                cents: cents(hz, partial.hz),
                mode: mode? + 1,
                kind: kind.to_string(),
                name,
            })
        };
        let [was, is] = [original, fitted]
            .map(|design| design.material.as_ref().map_or(0.0, |material| material.density_kg_m3));
        let density = ConstantReport {
            name: "Density".into(),
            unit: "kg/m³",
            before: was,
            after: is,
            doubt_percent: None,
            measured: false,
        };
        let constants = fit.constants.iter().enumerate().map(|(index, constant)| {
            let (name, unit) = constant.name(fitted);
            let doubt = fit.doubt(chosen, alternatives, index);
            ConstantReport {
                name,
                unit,
                before: constant.value(original),
                after: constant.value(fitted),
                doubt_percent: Some(percent(doubt)),
                measured: doubt < MEASURED_DOUBT.min(MEASURED_SHARE * fit.prior_doubt(index)),
            }
        });
        let matches: Vec<_> = pairs().filter_map(matched).collect();
        let worst = matches.iter().map(|matched| matched.cents.abs()).fold(0.0, f64::max);
        let is_missed = |(mode, partial): &(Option<usize>, &Measured)| {
            mode.is_none()
                && partial.level_db.is_none_or(|db| db > -6.0)
                && partial.hz < heard[heard.len() - 1].hz
        };
        let warnings = [
            (worst > POOR_CENTS).then(|| format!("a partial is still {worst:.0} cents from its mode; the piece is uneven, or not as it is drawn")),
            pairs().find(is_missed).map(|(_,partial)| format!("the partial at {:.1} Hz fits no mode", partial.hz)),
            (fit.strangeness(chosen) > STRANGE).then(|| "the constants are far from the design's own; check its dimensions and its material".into()),
        ];
        Self {
            partials: matches,
            unmatched_hz: pairs().filter(|pair| pair.0.is_none()).map(|pair| pair.1.hz).collect(),
            constants: std::iter::once(density).chain(constants).collect(),
            in_air: super::is_in_air(fitted),
            probability: alternatives[0].probability(),
            is_ambiguous: false,
            rivals: Vec::new(),
            next_tap: None,
            warnings: warnings.into_iter().flatten().collect(),
        }
    }

    /// Adds other pairings that fit. No constant that one disputes is then called measured.
    pub(super) fn add_rivals(&mut self, rivals: Vec<RivalReport>, next_tap: Option<TapReport>) {
        for disputed in rivals.iter().flat_map(|rival| &rival.constants) {
            let same = self.constants.iter_mut().filter(|constant| constant.name == disputed.name);
            same.for_each(|constant| constant.measured = false);
        }
        let first = &self.constants[1].name;
        let disputing =
            rivals.iter().filter(|rival| rival.constants.iter().any(|other| other.name == *first));
        self.is_ambiguous = disputing.map(|rival| rival.probability).sum::<f64>() > UNDECIDED;
        self.rivals = rivals;
        self.next_tap = next_tap;
    }

    /// How well one of the report's constants is known.
    pub fn certainty(&self, constant: &ConstantReport) -> Certainty {
        let mut disputed = self.rivals.iter().flat_map(|rival| &rival.constants);
        if constant.measured {
            Certainty::Measured
        } else if disputed.any(|other| other.name == constant.name) {
            Certainty::Ambiguous
        } else {
            Certainty::Assumed
        }
    }

    /// Adds the loss factors: three for wood, and otherwise one.
    pub(super) fn add_losses(&mut self, before: [f64; 3], after: [f64; 3], doubts: &[f64]) {
        let ways = if doubts.len() > 1 {
            [" along the grain", " across it", " in shear"]
        } else {
            [""; 3]
        };
        let is_sure = self.rivals.is_empty();
        self.constants.extend(doubts.iter().enumerate().map(|(way, &doubt)| ConstantReport {
            name: format!("Loss factor{}", ways[way]),
            unit: "",
            before: before[way],
            after: after[way],
            doubt_percent: Some(percent(doubt)),
            measured: is_sure && doubt < MEASURED_LOSS_DOUBT,
        }));
    }
}

/// A doubt of a logarithm as a share of the value. It is the upward one, which is the greater.
fn percent(log_doubt: f64) -> f64 {
    100.0 * log_doubt.exp_m1()
}

/// A warning, if the weight is more than pieces of one material differ by.
pub(super) fn odd_density(before: &Design, after: &Design) -> Option<String> {
    let [was, is] = [before.material.as_ref()?, after.material.as_ref()?]
        .map(|material| material.density_kg_m3);
    ((is / was).max(was / is) > if before.has_grain() { 1.35 } else { 1.1 }).then(|| {
        format!("that weight gives {is:.0} kg/m³, far from {was:.0}; is it this piece's, as it is drawn?")
    })
}

/// A warning, if some of a part's several notes are off in a way that no material explains.
pub(super) fn unexplained(
    design: &Design,
    part: usize,
    matches: &[MatchReport],
) -> Option<Message> {
    let off = |contact: &Contact| {
        let mode = contact.targets.first()?.mode;
        Some(matches.iter().find(|matched| matched.mode == mode)?.cents)
    };
    let offs: Vec<_> = design.contacts_on(part).map(off).collect::<Option<_>>()?;
    let worst = offs.iter().map(|off| off.abs()).fold(0.0, f64::max);
    let each: Vec<_> = offs.iter().map(|off| format!("{off:.1}")).collect();
    // A bar's targets are not numbered as its modes are listed.
    (offs.len() > 1 && worst > UNEXPLAINED_CENTS && !design.body.capabilities().is_tuned_by_bending)
        .then(|| {
            let off = format!(
                "a note is {worst:.0} cents from the drawing's, and will be as far off after tuning"
            );
            message![
                off,
                ", unless that is given ",
                Setting::MarginCents,
                format!("={}", each.join(","))
            ]
        })
}

impl CalibrateReport {
    /// If the report has rivals, words that say so and how to settle which pairing is right.
    pub fn ambiguity(&self) -> Option<Message> {
        let rival = self.rivals.first()?;
        let dispute = rival.constants.first().and_then(|other| {
            let written = self.constants.iter().find(|constant| constant.name == other.name)?;
            let [other_value, value] =
                [other.value, written.after].map(|value| in_figures(value, 3));
            Some(format!(
                ", and has {other_value} {} in place of {value} for \"{}\"",
                other.unit, other.name
            ))
        });
        let test = match &self.next_tap {
            Some(TapReport { place, hz, silent_in_pairing, .. }) => message![
                format!(
                    "Another tap settles it, {place}: if that hardly sounds the partial at {hz:.0} Hz, pairing \
             {silent_in_pairing} is right, and otherwise pairing {} is. Then choose that with ",
                    3 - silent_in_pairing
                ),
                Setting::Pairing
            ],
            None => {
                "Another tap that sounds more partials, near a corner or an edge, would settle it"
                    .into()
            }
        };
        Some(message![
            format!(
                "the pairing of partials with modes is ambiguous. Pairing 1, which was used, has a chance of \
         {:.0} %; pairing 2 has {:.0} %{}. ",
                100.0 * self.probability,
                100.0 * rival.probability,
                dispute.unwrap_or_default()
            ),
            test
        ])
    }
}
