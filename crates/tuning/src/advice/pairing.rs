//! Which measured partial is which mode of the drawing.

use eigentone_instrument::{Message, Setting, message};
use eigentone_modal::Mode;
use eigentone_model::cents;

use crate::calibration::Measured;

/// The first recorded partial lies within this of its mode in the drawing.
const NEAR_CENTS: f64 = 400.0;
/// A partial that is nearer to another mode by this much is taken to be that mode.
const TWIN_CENTS: f64 = 30.0;

/// The measured frequency of each of the `tuned` among all the modes of the drawing.
pub(super) fn paired(
    all: &[Mode],
    tuned: &[usize],
    measured: &[Measured],
) -> Result<Vec<f64>, Message> {
    if measured.iter().all(|partial| partial.level_db.is_none()) {
        let mut rising: Vec<_> = measured.iter().map(|partial| partial.hz).collect();
        rising.sort_by(f64::total_cmp);
        if rising.len() != tuned.len() {
            return Err(
                format!("needs one frequency for each target, so {} in all", tuned.len()).into()
            );
        }
        let of_mode = |&mode: &usize| {
            let hz = rising[tuned.iter().filter(|&&other| other < mode).count()];
            let drawn_hz = all[mode].hz;
            let fault = || {
                format!(
                    "{hz} is far from the drawing's {drawn_hz:.0} Hz; draw the piece as it now is"
                )
                .into()
            };
            (cents(hz, drawn_hz).abs() < 2.0 * NEAR_CENTS).then_some(hz).ok_or_else(fault)
        };
        return tuned.iter().map(of_mode).collect();
    }
    // The piece is mostly sharp or flat as a whole, and each semitone from that costs 6 dB.
    let mut found = Vec::new();
    let mut shift = 1.0;
    for &mode in tuned {
        let off = |partial: &Measured, mode: usize| cents(partial.hz, shift * all[mode].hz).abs();
        let is_another = |partial: &Measured| {
            !found.is_empty()
                && (0..all.len()).any(|other| off(partial, other) < off(partial, mode) - TWIN_CENTS)
        };
        let reach = if found.is_empty() { NEAR_CENTS } else { UNLIKE_CENTS };
        let near = measured.iter().filter(|partial| {
            off(partial, mode) < reach && !found.contains(&partial.hz) && !is_another(partial)
        });
        let score =
            |partial: &Measured| partial.level_db.unwrap_or(0.0) - 0.06 * off(partial, mode);
        let fault = || {
            let near_hz = shift * all[mode].hz;
            message![
                format!(
                    "holds no partial that is surely the one near {near_hz:.0} Hz; tap it elsewhere, or type them with "
                ),
                Setting::Hz
            ]
        };
        found.push(near.max_by(|a, b| score(a).total_cmp(&score(b))).ok_or_else(fault)?.hz);
        shift = found[0] / all[tuned[0]].hz;
    }
    Ok(found)
}

/// Beyond this the drawing no longer describes the piece well.
pub(super) const UNLIKE_CENTS: f64 = 150.0;
