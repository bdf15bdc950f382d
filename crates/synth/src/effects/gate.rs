//! A noise gate, with one gain for both ears.

use super::reverb::SUBNORMAL_GUARD;
use crate::Frame;

/// A peak is remembered for longer than a low note's period, so the gate does not chatter.
const PEAK_HOLD_S: f64 = 0.05;
const OPENING_S: f64 = 0.0005;
const CLOSING_S: f64 = 0.08;

pub(super) struct NoiseGate {
    threshold: f32,
    peak_decay: f32,
    /// The change of gain in each sample while the gate closes, and while it opens.
    closing_step: f32,
    opening_step: f32,
    peak: f32,
    gain: f32,
}

impl NoiseGate {
    pub(super) fn new(threshold_db: f64, rate_hz: f64) -> Self {
        Self {
            threshold: 10_f64.powf(threshold_db / 20.0) as f32,
            peak_decay: (-(PEAK_HOLD_S * rate_hz).recip()).exp() as f32,
            closing_step: (-CLOSING_S * rate_hz).recip() as f32,
            opening_step: (OPENING_S * rate_hz).recip() as f32,
            peak: 0.0,
            gain: 0.0,
        }
    }

    pub(super) fn reset(&mut self) {
        self.peak = 0.0;
        self.gain = 0.0;
    }

    pub(super) fn process(&mut self, frame: Frame) -> Frame {
        self.peak =
            (self.peak * self.peak_decay + SUBNORMAL_GUARD).max(frame[0].abs()).max(frame[1].abs());
        let step = if self.peak > self.threshold { self.opening_step } else { self.closing_step };
        self.gain = (self.gain + step).clamp(0.0, 1.0);
        frame.map(|sample| sample * self.gain)
    }
}
