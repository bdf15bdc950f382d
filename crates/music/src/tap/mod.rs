//! The partials of a recorded tap, with their levels and decays.

mod blows;
mod clipping;
mod events;
mod partials;

use std::f64::consts::TAU;
use std::ops::Range;

use crate::Clip;
use blows::Blow;
use partials::Sound;

const HEARD_HZ: Range<f64> = 20.0..20_000.0;
/// A partial this far under the strongest is left out.
const FAINTEST_DB: f64 = -60.0;
/// So is one this far under a close neighbour.
const MASKED_DB: f64 = 27.0;
/// A lossy codec hides its errors this far under a partial, and within this many hertz or half its pitch.
const CODEC_ERROR_DB: f64 = 30.0;
const CODEC_ERROR_HZ: f64 = 300.0;
const MOST_PARTIALS: usize = 100;

/// One decaying tone.
#[derive(Debug, Clone, PartialEq)]
pub struct Heard {
    /// Its frequency.
    pub hz: f64,
    /// At the blow, against the strongest.
    pub level_db: f64,
    /// From a line through the first 30 dB of its fall, or as much as stands clear of the noise.
    pub t60_s: f64,
    /// The time since the blow and its level then, over the stretch that was fitted.
    pub envelope: Vec<[f64; 2]>,
}

/// The clearest blow in a recording.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Tap {
    /// When it lands.
    pub onset_s: f64,
    /// How much follows it, up to any next tap.
    pub length_s: f64,
    /// In rising order.
    pub partials: Vec<Heard>,
    /// Frequencies, and the level of its first half second at each against the highest.
    pub spectrum: Vec<[f64; 2]>,
    /// When the recording's other taps land.
    pub other_taps_s: Vec<f64>,
    /// When there are sudden sounds that leave no tone.
    pub clicks_s: Vec<f64>,
    /// If it was clipped or distorted, how much of its start was left out for that.
    pub clipped_s: Option<f64>,
}

impl Tap {
    /// The longest recording that is read.
    pub const MOST_S: u32 = 300;

    /// Finds the blow and its partials, of which there may be none.
    pub fn of(clip: &Clip) -> Self {
        let blows = blows::blows(&clip.frames, clip.rate_hz.into());
        let mut taps = blows.iter().map(|blow| Self::of_blow(clip, blow));
        let best = taps.next().unwrap_or_default();
        if best.partials.is_empty() {
            taps.find(|tap| !tap.partials.is_empty()).unwrap_or(best)
        } else {
            best
        }
    }

    fn of_blow(clip: &Clip, blow: &Blow) -> Self {
        let rate_hz = f64::from(clip.rate_hz);
        let time_s = |frames: usize| frames as f64 / rate_hz;
        let mut sound = Sound::of(&clip.frames, blow, rate_hz);
        let mut partials = sound.partials();
        partials.sort_by(|a, b| b.level_db.total_cmp(&a.level_db));
        let top_db = partials.first().map_or(0.0, |partial| partial.level_db);
        for partial in &mut partials {
            partial.level_db -= top_db;
            partial.envelope.iter_mut().for_each(|point| point[1] -= top_db);
        }
        let all = partials.clone();
        partials.retain(|partial| {
            partial.level_db >= FAINTEST_DB
                && !all.iter().any(|other| other.masks(partial, clip.is_lossy))
        });
        partials.truncate(MOST_PARTIALS);
        let is_clipped = clipping::remove_products(&mut partials, blow.clipped_frames > 0);
        partials.sort_by(|a, b| a.hz.total_cmp(&b.hz));

        let length_s = time_s(blow.ringing.len());
        let (powers, step_hz) = sound.powers(length_s.min(0.5));
        let most = powers.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let point = |(bin, power): (usize, f64)| [bin as f64 * step_hz, decibels(power / most)];
        let spectrum = powers.into_iter().enumerate().map(point);
        Self {
            onset_s: time_s(blow.ringing.start),
            length_s,
            partials,
            spectrum: spectrum.filter(|point| HEARD_HZ.contains(&point[0])).collect(),
            other_taps_s: blow.other_taps.iter().copied().map(time_s).collect(),
            clicks_s: blow.clicks.iter().map(|click| time_s(click.start)).collect(),
            clipped_s: is_clipped.then(|| time_s(blow.clipped_frames)),
        }
    }
}

impl Heard {
    /// Whether another is so far under it, and so near, that it is this one's leakage, wobble or codec noise.
    fn masks(&self, other: &Self, is_lossy: bool) -> bool {
        let under_db = self.level_db - other.level_db;
        let apart_hz = (other.hz - self.hz).abs();
        (under_db > MASKED_DB && apart_hz < 0.07 * self.hz)
            || (is_lossy
                && under_db > CODEC_ERROR_DB
                && apart_hz < CODEC_ERROR_HZ.max(self.hz / 2.0))
    }
}

/// Blackman's window, whose side lobes fall quickly.
fn blackman(at: usize, size: usize) -> f64 {
    let angle = TAU * at as f64 / size as f64;
    0.42 - 0.5 * angle.cos() + 0.08 * (2.0 * angle).cos()
}

fn quantile(values: &[f64], share: f64) -> f64 {
    *values
        .to_vec()
        .select_nth_unstable_by((share * values.len() as f64) as usize, f64::total_cmp)
        .1
}

fn decibels(power: f64) -> f64 {
    10.0 * power.max(1e-30).log10()
}
