//! From a MIDI file's ticks to seconds.

use midly::{Fps, Timing};

/// 120 beats a minute, which holds until a file says otherwise.
const DEFAULT_BEAT_US: u32 = 500_000;

/// A stretch of constant tempo.
struct Span {
    tick: u64,
    time_s: f64,
    tick_s: f64,
}

/// The time of every tick.
pub(crate) struct TempoMap(Vec<Span>);

impl TempoMap {
    /// Builds the map from `(tick, microseconds a beat)` in any order; of two at one tick, the
    /// later wins. SMPTE time ignores them.
    pub(crate) fn new(timing: Timing, mut tempos: Vec<(u64, u32)>) -> Self {
        let ticks_per_beat = match timing {
            Timing::Metrical(ticks) => f64::from(ticks.as_int()),
            Timing::Timecode(fps, ticks_per_frame) => {
                let frames_per_s =
                    if fps == Fps::Fps29 { 30.0 / 1.001 } else { f64::from(fps.as_int()) };
                let tick_s = (frames_per_s * f64::from(ticks_per_frame)).recip();
                return Self(vec![Span { tick: 0, time_s: 0.0, tick_s }]);
            }
        };
        let tick_s = |beat_us: u32| f64::from(beat_us) / 1e6 / ticks_per_beat;
        let mut map = Self(vec![Span { tick: 0, time_s: 0.0, tick_s: tick_s(DEFAULT_BEAT_US) }]);
        tempos.sort_by_key(|&(tick, _)| tick);
        for (tick, beat_us) in tempos {
            map.0.push(Span { tick, time_s: map.time_s(tick), tick_s: tick_s(beat_us) });
        }
        map
    }

    pub(crate) fn time_s(&self, tick: u64) -> f64 {
        let span = &self.0[self.0.partition_point(|span| span.tick <= tick) - 1];
        span.time_s + (tick - span.tick) as f64 * span.tick_s
    }
}
