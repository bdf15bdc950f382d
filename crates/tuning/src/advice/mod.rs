//! Where to cut a half-finished piece next.

mod choosing;
pub(crate) mod diagram;
mod ends;
mod hollows;
mod map;
pub(crate) mod pairing;
mod places;
pub(crate) mod recutting;
mod report;
mod situation;
mod steps;
mod targets;

pub use eigentone_export::{Diagram, Mark};
use eigentone_instrument::staleness::TUNED_CENTS;
use eigentone_instrument::{Error, Message, Setting, message};
use eigentone_model::{Design, Note, Temperament, limits};
use eigentone_solver::Job;
pub use ends::TrimReport;
pub(crate) use map::CutMap;
use pairing::{Expectation, NEAR_CENTS};
pub use places::usual_actions;
pub use report::{AdviseReport, GapReport, ZoneReport};
pub use situation::Limits;
pub(crate) use situation::{PartialState, Situation, partial_name, tolerance_cents};
pub use steps::{OnSurface, Step};
pub use targets::AdviseOptions;

use crate::calibration::Measured;

/// Maps what thinning does to each of a piece's `measured` partials, and suggests a cut that overshoots
/// none. A fault in the partials is that of the setting `hz`.
pub fn advise(
    design: &Design,
    measured: &[Measured],
    options: &AdviseOptions,
    temperament: Option<&Temperament>,
    job: Job<'_>,
) -> Result<AdviseReport, Error> {
    design.validate().map_err(Error::Document)?;
    let mut warnings = Vec::new();
    let (part, mut targets) = options.targets(design, temperament, &mut warnings)?;
    Setting::FloorMm.check(options.limits.floor_mm, limits::THICKNESS_MM)?;
    let mut map = CutMap::new(design, part, &targets, job)?;
    let is_one_note = options.notes.len() == 1
        || (options.notes.is_empty() && design.contacts_on(part).count() == 1);
    let paired = |map: &CutMap| {
        let all_hz: Vec<_> = map.heard.iter().map(|mode| mode.hz).collect();
        let expectation = Expectation {
            all_hz: &all_hz,
            tuned: &map.modes,
            is_one_note,
            reach_cents: NEAR_CENTS,
        };
        let is_typed = measured.iter().all(|partial| partial.level_db.is_none());
        let found =
            if is_typed { expectation.typed(measured)? } else { expectation.recorded(measured) };
        let missing = |near_hz: f64| {
            message![
                format!(
                    "holds no partial that is surely the one near {near_hz:.0} Hz; tap it elsewhere, or type them with "
                ),
                Setting::Hz
            ]
        };
        let each = found.into_iter().zip(map.drawn_hz());
        let measured_hz = each
            .map(|(index, near_hz)| Ok(measured[index.ok_or_else(|| missing(near_hz))?].hz))
            .collect::<Result<Vec<_>, Message>>()?;
        let is_at_another_mode = expectation.is_at_another_mode(measured_hz[0]);
        Ok::<_, Message>((measured_hz, is_at_another_mode))
    };
    let mut pairing = paired(&map);
    if pairing.is_err() && options.inherits() && targets.len() > 1 {
        map.keep_first();
        targets.truncate(1);
        pairing = paired(&map);
        warnings
            .push("its overtones were not all measured, so the cut takes no care of them".into());
    }
    let (measured_hz, is_at_another_mode) = pairing.map_err(|cause| Setting::Hz.fault(cause))?;
    if is_at_another_mode {
        warnings.push(format!(
            "the drawing has the tuned mode at {:.1} Hz, and another mode at the {:.1} Hz that was heard; if that one is the note, name it as the mode to tune",
            map.drawn_hz()[0],
            measured_hz[0]
        ));
    }
    let state = |(index, hz): (usize, f64)| {
        let is_note = index == 0 || !is_one_note;
        let target = targets[index];
        PartialState {
            name: partial_name((!is_one_note).then(|| Note::naming(target.hz).0), index),
            mode: target.mode,
            target_hz: target.hz,
            heard_hz: Some(hz),
            doubt_cents: 0.0,
            tolerance_cents: tolerance_cents(TUNED_CENTS, is_note),
            is_note,
        }
    };
    let partials = measured_hz.into_iter().enumerate().map(state).collect();
    let mut report =
        Situation { map: &map, partials, heaviness: 1.0, limits: &options.limits }.advise()?;
    report.warnings.extend(warnings);
    job.check_cancelled()?;
    Ok(report)
}
