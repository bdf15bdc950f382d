//! The partials of a recorded tap, with their levels and decays.
//!
//! The thresholds in these modules are not derived. `tests/taps.rs` checks them on synthetic taps
//! with hum, hiss, clicks and clipping.

mod blows;
mod clipping;
mod live;
mod measured;
mod partials;
mod signal;
mod transients;

use blows::Blow;
use eigentone_model::SortByValue;
pub use live::{Heard, TapListener, peak};
pub use measured::MeasuredPartial;
use partials::{AUDIBLE_HZ, BlowAnalysis, MAX_PARTIALS};
use signal::decibels;

use crate::Clip;

/// A partial this far under the strongest is left out.
const MIN_LEVEL_DB: f64 = -60.0;

/// The clearest blow in a recording.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Tap {
    /// When the blow lands.
    pub onset_s: f64,
    /// How much of the recording follows the blow, up to any next tap.
    pub length_s: f64,
    /// The blow's partials, in rising order.
    pub partials: Vec<MeasuredPartial>,
    /// The spectrum of the first half second, as points of hertz and dB against the highest.
    pub spectrum: Vec<[f64; 2]>,
    /// When the recording's other taps land.
    pub other_taps_s: Vec<f64>,
    /// When there are sudden sounds that leave no tone.
    pub clicks_s: Vec<f64>,
    /// If the blow was clipped or distorted, how much of its start was left out for that.
    pub clipped_s: Option<f64>,
}

impl Tap {
    /// The length of the longest recording that is read.
    pub const MAX_LENGTH_S: u32 = 300;

    /// Finds the blow and its partials, of which there may be none.
    pub fn analyze(clip: &Clip) -> Self {
        let blows = blows::blows(&clip.frames, clip.rate_hz.into());
        let mut taps = blows.iter().map(|blow| Self::from_blow(clip, blow));
        let best = taps.next().unwrap_or_default();
        if best.partials.is_empty() {
            taps.find(|tap| !tap.partials.is_empty()).unwrap_or(best)
        } else {
            best
        }
    }

    fn from_blow(clip: &Clip, blow: &Blow) -> Self {
        let rate_hz = f64::from(clip.rate_hz);
        let time_s = |frames: usize| frames as f64 / rate_hz;
        let mut sound = BlowAnalysis::from_blow(&clip.frames, blow, rate_hz);
        let mut partials = sound.partials();
        partials.sort_falling(|partial| partial.level_db);
        normalise(&mut partials);
        let all = partials.clone();
        partials.retain(|partial| {
            partial.level_db >= MIN_LEVEL_DB
                && !all.iter().any(|other| other.masks(partial, clip.is_lossy))
        });
        partials.truncate(MAX_PARTIALS);
        let is_clipped = clipping::remove_products(&mut partials, blow.clipped_frames > 0);
        if is_clipped && blow.clipped_frames == 0 {
            // Soft clipping shows only in its products, but it also slows the decay while the sound is loud.
            let clipped_frames = clipping::loud_frames(&clip.frames[blow.ringing.clone()]);
            if (1..blow.ringing.len() / 2).contains(&clipped_frames) {
                return Self::from_blow(clip, &Blow { clipped_frames, ..blow.clone() });
            }
        }
        normalise(&mut partials);
        partials.sort_rising(|partial| partial.hz);

        let length_s = time_s(blow.ringing.len());
        let (powers, step_hz) = sound.powers(length_s.min(0.5));
        let peak_power = powers.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let point =
            |(bin, power): (usize, f64)| [bin as f64 * step_hz, decibels(power / peak_power)];
        let spectrum = powers.into_iter().enumerate().map(point);
        Self {
            onset_s: time_s(blow.ringing.start),
            length_s,
            partials,
            spectrum: spectrum.filter(|point| AUDIBLE_HZ.contains(&point[0])).collect(),
            other_taps_s: blow.other_taps.iter().copied().map(time_s).collect(),
            clicks_s: blow.clicks.iter().map(|click| time_s(click.start)).collect(),
            clipped_s: is_clipped.then(|| time_s(blow.clipped_frames)),
        }
    }
}

/// Puts every level against the strongest partial's.
fn normalise(partials: &mut [MeasuredPartial]) {
    let top_db = partials.iter().map(|partial| partial.level_db).fold(f64::MIN, f64::max);
    for partial in partials {
        partial.level_db -= top_db;
        partial.envelope.iter_mut().for_each(|point| point[1] -= top_db);
    }
}
