//! Finding where a tap overdrove the microphone, and the false partials that this made.
//!
//! The crests of a sound that dies away spread evenly over the levels that it passes. Clipped ones pile
//! up at one level and are wider than a sine's, even after they have been turned down, rounded or filtered.

use eigentone_model::SortByValue;
use eigentone_synth::Frame;

use super::measured::MeasuredPartial;

/// One decibel down.
const DECIBEL: f32 = 0.891;
/// A sine is within a decibel of its crest for 0.30 of the time, and one clipped by 3 dB for 0.57.
const FLAT_SHARE: f64 = 0.42;
/// A pile has this many crests in one decibel, and this many times those in each of the next three.
const MIN_PILE: usize = 12;
const PILE_RATIO: f64 = 2.0;
/// How many of the strongest partials have their products looked for.
const PARENTS: usize = 4;
/// A product lies at least this far under the strongest partial.
const PRODUCT_DB: f64 = -10.0;
/// Any microphone makes products that are fainter than this, so they do not show that it was
/// overdriven.
const MIN_PROOF_DB: f64 = -35.0;

/// Clipping also mixes partials with the room's hum, in products too many to name. So a partial of a
/// clipped tap is kept only above these levels: at the blow, and once the clipping has ended.
const MIN_CLIPPED_DB: f64 = -35.0;
const MIN_HEARD_DB: f64 = -50.0;
/// A partial that is heard fainter than this cannot be trusted to have been the strongest at the blow.
const MIN_LEADING_DB: f64 = -30.0;

/// The sound between two zero crossings.
struct Crest {
    height: f32,
    frames: usize,
    /// The frames within a decibel of the crest's height.
    flat_frames: usize,
    /// The frame after the crest's last.
    end: usize,
}

/// How many frames pass before a blow's sound is clear of clipping.
pub(super) fn clipped_frames(frames: &[Frame]) -> usize {
    let sides = [(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0)];
    let clipped = |(ear, sign): (usize, f32)| {
        let samples: Vec<_> = frames.iter().map(|frame| sign * frame[ear]).collect();
        piled_frames(&samples).max(flat_frames(&samples))
    };
    sides.into_iter().map(clipped).max().unwrap_or(0)
}

/// The frames up to the last that is within 6 dB of the peak.
pub(super) fn loud_frames(frames: &[Frame]) -> usize {
    let size = |frame: &Frame| frame[0].abs().max(frame[1].abs());
    let peak = frames.iter().map(size).fold(0.0, f32::max);
    frames.iter().rposition(|frame| size(frame) > peak / 2.0).map_or(0, |last| last + 1)
}

/// The frames up to the last of several runs of equal samples at the very top. This finds the
/// briefest clipping.
fn flat_frames(samples: &[f32]) -> usize {
    let highest_under =
        |limit: f32| samples.iter().copied().filter(|&sample| sample < limit).fold(0.0, f32::max);
    let count = |value: f32| samples.iter().filter(|&&sample| sample == value).count();
    let top = highest_under(f32::INFINITY);
    // Coarse steps also flatten a crest, but then the next step down is about as common.
    let is_cut = top > 0.0 && count(top) > 5 * count(highest_under(top));
    let last = samples.windows(3).rposition(|run| run == [top; 3]);
    last.filter(|_| is_cut).map_or(0, |last| last + 3)
}

/// The frames up to the last crest within 2 dB of a pile of flat ones.
fn piled_frames(samples: &[f32]) -> usize {
    let top = samples.iter().copied().fold(0.0, f32::max);
    let mut end = 0;
    let crest = |run: &[f32]| {
        end += run.len();
        let height = run.iter().copied().fold(0.0, f32::max);
        let flat_frames = run.iter().filter(|&&sample| sample > DECIBEL * height).count();
        (height > top * DECIBEL.powi(8)).then_some(Crest {
            height,
            frames: run.len(),
            flat_frames,
            end,
        })
    };
    let crests: Vec<_> =
        samples.chunk_by(|a, b| (*a > 0.0) == (*b > 0.0)).filter_map(crest).collect();
    let between = |low: f32, high: f32| {
        crests.iter().filter(move |crest| low < crest.height && crest.height <= high)
    };
    let is_pile = |&level: &f32| {
        let pile = || between(level * DECIBEL, level);
        let below = between(level * DECIBEL.powi(4), level * DECIBEL).count() as f64 / 3.0;
        let flat_share = pile().map(|crest| crest.flat_frames).sum::<usize>() as f64
            / pile().map(|crest| crest.frames).sum::<usize>() as f64;
        pile().count() >= MIN_PILE.max((PILE_RATIO * below) as usize) && flat_share > FLAT_SHARE
    };
    // A filter or a codec overshoots, so the pile may lie a little under the top.
    let level = (0..=8_u8).map(|halves| top * DECIBEL.powf(f32::from(halves) / 2.0)).find(is_pile);
    let last =
        level.and_then(|level| crests.iter().rfind(|crest| crest.height > level * DECIBEL.powi(2)));
    last.map_or(0, |crest| crest.end)
}

/// Removes the partials that distortion made of the strongest, and returns whether there was any. The
/// partials' levels are against the strongest.
///
/// A product lies at a sum of whole multiples of its parents' frequencies, and dies as fast as they do
/// together. So may a true overtone. Unless the sound `is_clipped`, it therefore takes two strong products
/// that are no harmonics to prove distortion.
pub(super) fn remove_products(partials: &mut Vec<MeasuredPartial>, is_clipped: bool) -> bool {
    let level_db =
        |partial: &MeasuredPartial| if is_clipped { partial.heard_db() } else { partial.level_db };
    partials.sort_falling(level_db);
    let top_db = partials.first().map_or(0.0, level_db);
    let top_onset_db = partials.first().map_or(0.0, |partial| partial.level_db);
    let mut parents: Vec<MeasuredPartial> = Vec::new();
    let mut inharmonic_products = 0;
    let mut kept = Vec::new();
    for partial in partials.iter() {
        let order = (level_db(partial) - top_db < PRODUCT_DB)
            .then(|| product_order(partial, &parents, is_clipped))
            .flatten();
        if let Some(order) = order {
            let is_harmonic = |parent: &MeasuredPartial| {
                let ratio = partial.hz / parent.hz;
                (ratio - ratio.round()).abs() < 0.03
            };
            inharmonic_products += usize::from(
                order == 3 && partial.level_db > MIN_PROOF_DB && !parents.iter().any(is_harmonic),
            );
        } else {
            parents.extend((parents.len() < PARENTS).then(|| partial.clone()));
            kept.push(partial.clone());
        }
    }
    let is_distorted = is_clipped || inharmonic_products >= 2;
    if is_distorted {
        kept.retain(|partial| {
            let onset_db = partial.level_db - top_onset_db;
            let min_heard_db = if onset_db > 0.0 { MIN_LEADING_DB } else { MIN_HEARD_DB };
            onset_db > MIN_CLIPPED_DB && level_db(partial) - top_db > min_heard_db
        });
        *partials = kept;
    }
    is_distorted
}

/// The least order, up to the seventh, at which a partial is a product of some parents.
fn product_order(
    partial: &MeasuredPartial,
    parents: &[MeasuredPartial],
    is_clipped: bool,
) -> Option<u32> {
    /// A sum of multiples of parents: its order, its frequency, and its rate of decay in T60s a
    /// second.
    struct Sum {
        order: u32,
        hz: f64,
        decay: f64,
    }
    let mut sums = vec![Sum { order: 0, hz: 0.0, decay: 0.0 }];
    for parent in parents {
        let with_parent = |sum: &Sum| {
            let &Sum { order, hz, decay } = sum;
            let max_multiple = (7 - order).cast_signed();
            (-max_multiple..=max_multiple).map(move |times| Sum {
                order: order + times.unsigned_abs(),
                hz: hz + f64::from(times) * parent.hz,
                decay: decay + f64::from(times.abs()) / parent.t60_s,
            })
        };
        sums = sums.iter().flat_map(with_parent).collect();
    }
    let is_match = |sum: &&Sum| {
        let is_possible = sum.order == 2 || (sum.order > 2 && sum.order % 2 == 1);
        // After clipping a product is faint, and known only to its bandwidth of 2.2/T60. Low orders have
        // few sums, so that window seldom catches a true partial.
        let window = if is_clipped && sum.order <= 3 { 2.2 } else { 0.4 };
        let decay_ratio = sum.decay * partial.t60_s;
        is_possible
            && (sum.hz - partial.hz).abs() < window / partial.t60_s
            && (0.2..3.0).contains(&decay_ratio)
    };
    sums.iter().filter(is_match).map(|sum| sum.order).min()
}
