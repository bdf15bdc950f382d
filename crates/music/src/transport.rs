//! Where a score is being played, shared without a lock between the audio thread and any other.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

/// Play, pause, seek and loop. It outlasts each band that follows it.
#[derive(Debug, Default)]
pub struct Transport {
    is_playing: AtomicBool,
    /// The position in seconds, as the bits of an `f64`.
    position: AtomicU64,
    /// The ends of the loop, as the bits of two `f32`, so that they change together.
    looped: AtomicU64,
}

impl Transport {
    /// The shortest loop. One that is shorter counts as none.
    pub const MIN_LOOP_S: f32 = 0.1;

    /// Whether the score is playing.
    pub fn is_playing(&self) -> bool {
        self.is_playing.load(Relaxed)
    }

    /// Starts or pauses the score. What is ringing rings on.
    pub fn set_playing(&self, is_playing: bool) {
        self.is_playing.store(is_playing, Relaxed);
    }

    /// The position, from the start of the score.
    pub fn position_s(&self) -> f64 {
        f64::from_bits(self.position.load(Relaxed))
    }

    /// Moves to a time.
    pub fn seek(&self, time_s: f64) {
        self.position.store(time_s.max(0.0).to_bits(), Relaxed);
    }

    /// The stretch that is repeated.
    pub fn loop_s(&self) -> Option<[f32; 2]> {
        let bits = self.looped.load(Relaxed);
        let [from_s, to_s] = [bits >> 32, bits].map(|bits| f32::from_bits(bits as u32));
        (to_s - from_s >= Self::MIN_LOOP_S).then_some([from_s, to_s])
    }

    /// Repeats a stretch, or none.
    pub fn set_loop(&self, span_s: Option<[f32; 2]>) {
        let [from, to] = span_s.unwrap_or_default().map(|time_s| u64::from(time_s.to_bits()));
        self.looped.store(from << 32 | to, Relaxed);
    }

    /// The end of the loop that playing on from a time would reach, and the start that it would go back to.
    pub fn next_wrap_s(&self, time_s: f64) -> Option<[f64; 2]> {
        let [from_s, to_s] = self.loop_s()?.map(f64::from);
        (time_s < to_s).then_some([to_s, from_s])
    }

    /// Moves on by some frames if the score is playing, and returns the frames that were passed: up
    /// to the loop's end, and from its start. At the score's `end` it stops, and goes back.
    pub(crate) fn advance(&self, frames: u64, end: u64, rate_hz: f64) -> Option<[Range<u64>; 2]> {
        let before = self.is_playing().then(|| self.position.load(Relaxed))?;
        let frame = |time_s: f64| (time_s * rate_hz).round() as u64;
        let from = frame(f64::from_bits(before));
        let looped = self.loop_s();
        let to = from.saturating_add(frames);
        let spans = match looped.map(|ends_s| ends_s.map(|time_s| frame(time_s.into()))) {
            Some([first, last]) if from < last && last <= to => {
                [from..last, first..first + to - last]
            }
            Some([_, last]) if from < last => [from..to, to..to],
            _ if from < end => [from..to, to..to],
            _ => {
                self.set_playing(false);
                [0..0, 0..0]
            }
        };
        // A seek that has come in between stands.
        let after = (spans[1].end as f64 / rate_hz).to_bits();
        let _ = self.position.compare_exchange(before, after, Relaxed, Relaxed);
        Some(spans)
    }
}
