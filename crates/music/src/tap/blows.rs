//! Choosing the tap that tells the most, and the stretches of the recording that go with it.

use std::ops::Range;

use eigentone_model::SortByValue;
use eigentone_synth::Frame;

use super::clipping::clipped_frames;
use super::transients::{Transient, TransientFinder};

/// Nothing later than this after a blow is used.
const MAX_RINGING_S: f64 = 30.0;
/// How much of the room's noise before the first blow is used.
pub(super) const ROOM_S: f64 = 1.0;
/// Another transient matters if its onset, or its tones, have this share of a blow's power.
const SIGNIFICANT_SHARE: f64 = 1e-3;
/// What sounds as a recording starts is hum, unless it has this share of a blow's tones.
const RINGING_AT_START: f64 = 0.1;
/// Transients whose tones have less than this share of the strongest's are not tried as blows.
const MIN_TRIED_SHARE: f64 = 1e-4;
const MAX_TRIED: usize = 4;
/// A clipped tap counts as if it had this share of its power.
const CLIPPED_WEIGHT: f64 = 1e-3;
/// An onset is found to within this time, and a click lasts for at most this.
const MARGIN_S: f64 = 0.005;
const CLICK_S: f64 = 0.04;

/// One tap, in frames of the recording.
#[derive(Debug, Clone)]
pub(super) struct Blow {
    /// The frames from the tap's onset to the next tap.
    pub(super) ringing: Range<usize>,
    /// How many of the first ringing frames are clipped.
    pub(super) clipped_frames: usize,
    /// The frames of the room's noise, before any tap.
    pub(super) room: Range<usize>,
    /// Where the previous tap starts.
    pub(super) previous: Option<usize>,
    /// Where the recording's other taps start.
    pub(super) other_taps: Vec<usize>,
    /// All the sudden sounds of the recording that leave no tone.
    pub(super) clicks: Vec<Range<usize>>,
    /// Whether the tap was cut short as it rang, so that a long partial may not have fallen yet.
    pub(super) is_brief: bool,
}

/// The few blows that are most worth analysing, the best first.
pub(super) fn blows(frames: &[Frame], rate_hz: f64) -> Vec<Blow> {
    let finder = TransientFinder::new(frames, rate_hz);
    let transients = finder.transients();
    let min_power = MIN_TRIED_SHARE
        * transients.iter().map(|transient| transient.tone_power).fold(0.0, f64::max);
    let rated = |transient: &Transient| {
        let blow = blow(transient, &transients, frames, rate_hz);
        // The variance of a tone's frequency or decay goes as 1/(power × time³).
        let useful_frames = finder.useful_frames(transient, blow.ringing.end) as f64;
        let weight = if blow.clipped_frames > 0 { CLIPPED_WEIGHT } else { 1.0 };
        (weight * transient.tone_power * useful_frames.powi(3), blow)
    };
    let mut taps: Vec<_> = transients
        .iter()
        .filter(|transient| transient.changes_tones && transient.tone_power > min_power)
        .collect();
    taps.sort_falling(|tap| tap.tone_power);
    let mut rated: Vec<_> = taps.into_iter().take(8 * MAX_TRIED).map(rated).collect();
    rated.sort_falling(|&(rating, _)| rating);
    rated.into_iter().take(MAX_TRIED).map(|(_, blow)| blow).collect()
}

fn blow(chosen: &Transient, transients: &[Transient], frames: &[Frame], rate_hz: f64) -> Blow {
    let in_frames = |time_s: f64| (time_s * rate_hz) as usize;
    let before = |frame: usize| frame.saturating_sub(in_frames(MARGIN_S));
    let mut other_taps = Vec::new();
    let mut clicks = Vec::new();
    for transient in transients.iter().filter(|transient| transient.start != chosen.start) {
        let min_share = if transient.is_at_start { RINGING_AT_START } else { SIGNIFICANT_SHARE };
        let is_sudden = transient.onset_power > SIGNIFICANT_SHARE * chosen.onset_power;
        if is_sudden
            && transient.changes_tones
            && transient.tone_power > min_share * chosen.tone_power
        {
            other_taps.push(transient.start);
        } else if is_sudden && !transient.is_at_start {
            clicks.push(before(transient.start)..transient.start + in_frames(CLICK_S));
        }
    }
    let (earlier, later) =
        other_taps.split_at(other_taps.partition_point(|&start| start < chosen.start));
    let end = later.first().map_or(frames.len(), |&next| before(next)).max(chosen.start);
    let ringing = chosen.start..end.min(chosen.start + in_frames(MAX_RINGING_S));
    let first_tap = earlier.first().copied().unwrap_or(chosen.start);
    // A click may be louder than the tap, and says nothing of that one's clipping.
    let next_click = clicks.iter().map(|click| click.start).find(|&start| start > ringing.start);
    let unbroken = ringing.start..next_click.unwrap_or(ringing.end).min(ringing.end);
    Blow {
        clipped_frames: clipped_frames(&frames[unbroken]),
        ringing,
        room: first_tap.saturating_sub(in_frames(ROOM_S))..first_tap,
        previous: earlier.last().copied(),
        other_taps,
        clicks,
        is_brief: false,
    }
}
