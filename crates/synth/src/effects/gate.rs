//! A noise gate, with one gain for both ears.

use super::FLOOR;
use crate::Frame;

/// A peak is remembered for longer than a low note's period, so the gate does not chatter.
const MEMORY_S: f64 = 0.05;
const OPENING_S: f64 = 0.0005;
const CLOSING_S: f64 = 0.08;

pub(super) struct Gate {
    threshold: f32,
    forgetting: f32,
    /// The gain's steps when it closes and when it opens.
    steps: [f32; 2],
    peak: f32,
    gain: f32,
}

impl Gate {
    pub(super) fn new(threshold_db: f64, rate_hz: f64) -> Self {
        Self {
            threshold: 10_f64.powf(threshold_db / 20.0) as f32,
            forgetting: (-(MEMORY_S * rate_hz).recip()).exp() as f32,
            steps: [-CLOSING_S, OPENING_S].map(|time_s| (time_s * rate_hz).recip() as f32),
            peak: 0.0,
            gain: 0.0,
        }
    }

    pub(super) fn pass(&mut self, frame: Frame) -> Frame {
        self.peak = (self.peak * self.forgetting + FLOOR).max(frame[0].abs()).max(frame[1].abs());
        let step = self.steps[usize::from(self.peak > self.threshold)];
        self.gain = (self.gain + step).clamp(0.0, 1.0);
        frame.map(|sample| sample * self.gain)
    }
}
