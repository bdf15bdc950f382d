//! From a MIDI file's ticks to seconds, bars and beats.

use midly::{Fps, Timing};

/// 120 beats a minute, which holds until a file says otherwise.
const DEFAULT_BEAT_US: u32 = 500_000;

/// No more beats than this are marked, which is three hours at over 500 a minute.
const MAX_BEATS: usize = 100_000;

/// One beat of a score.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Beat {
    /// When the beat falls.
    pub time_s: f64,
    /// The number of the beat's bar, from 1.
    pub bar: u32,
    /// The beat's number in its bar, from 1.
    pub number: u8,
}

/// A time signature, and the tick at which it starts a bar.
#[derive(Clone, Copy)]
pub(crate) struct Meter {
    pub(crate) tick: u64,
    pub(crate) beats: u8,
    /// The beats in a whole note.
    pub(crate) unit: u8,
}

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

    /// The beats through the first one after a tick. The time signature is 4/4 until `meters`, in any order, gives one.
    pub(crate) fn beats(&self, timing: Timing, mut meters: Vec<Meter>, end_tick: u64) -> Vec<Beat> {
        let Timing::Metrical(quarter_ticks) = timing else { return Vec::new() };
        meters.insert(0, Meter { tick: 0, beats: 4, unit: 4 });
        meters.sort_by_key(|meter| meter.tick);
        let mut beats = Vec::new();
        let mut bar = 0;
        for (index, meter) in meters.iter().enumerate() {
            let beat_ticks = 4.0 * f64::from(quarter_ticks.as_int()) / f64::from(meter.unit);
            let until =
                meters.get(index + 1).map_or(end_tick + beat_ticks as u64, |next| next.tick);
            let ticks = (0_u32..).map(|count| meter.tick + (f64::from(count) * beat_ticks) as u64);
            let counted = ticks.take_while(|&tick| tick < until).zip((1..=meter.beats).cycle());
            for (tick, number) in counted.take(MAX_BEATS - beats.len()) {
                bar += u32::from(number == 1);
                beats.push(Beat { time_s: self.time_s(tick), bar, number });
            }
        }
        beats
    }

    pub(crate) fn time_s(&self, tick: u64) -> f64 {
        let span = &self.0[self.0.partition_point(|span| span.tick <= tick) - 1];
        span.time_s + (tick - span.tick) as f64 * span.tick_s
    }
}
