//! A channel's volume, expression and pan, as a gain for each ear.

use std::f64::consts::{FRAC_PI_2, SQRT_2};

use eigentone_synth::Frame;

/// Where a channel's three controllers and its port's master volume stand, each from 0 to 127.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Controls {
    pub(crate) volume: u8,
    pub(crate) expression: u8,
    pub(crate) pan: u8,
    pub(crate) master_volume: u8,
}

/// A channel's [`Controls`] through a score.
#[derive(Debug, Clone, PartialEq)]
pub struct Fader {
    /// Each change with its time, in order.
    moves: Vec<(f64, Controls)>,
    /// A further gain at each ear, from the ensemble's mix.
    pub trim: [f32; 2],
}

impl Default for Fader {
    fn default() -> Self {
        Self { moves: Vec::new(), trim: [1.0; 2] }
    }
}

impl Default for Controls {
    /// General MIDI's defaults, at which both gains are 1.
    fn default() -> Self {
        Self { volume: 100, expression: 127, pan: 64, master_volume: 127 }
    }
}

impl Controls {
    /// Each ear's gain by General MIDI's laws: 40 log₁₀ of each volume and of expression, and pan
    /// at constant power.
    pub fn gains(self) -> [f32; 2] {
        let share = f64::from(self.volume) / 100.0 * f64::from(self.expression) / 127.0;
        let level = (share * (f64::from(self.master_volume) / 127.0)).powi(2);
        let (right, left) = (FRAC_PI_2 * f64::from(self.pan.saturating_sub(1)) / 126.0).sin_cos();
        [left, right].map(|side| (level * side * SQRT_2) as f32)
    }
}

impl Fader {
    /// A gain moves in one straight line over this many frames.
    pub const RAMP: usize = 128;

    /// Records a change, at a time that is no earlier than the last.
    pub(crate) fn set(&mut self, time_s: f64, new: Controls) {
        self.moves.pop_if(|(last_s, _)| *last_s == time_s);
        self.moves.extend((new != self.last()).then_some((time_s, new)));
    }

    fn last(&self) -> Controls {
        self.moves.last().map_or_else(Controls::default, |&(_, controls)| controls)
    }

    /// Whether the pan ever leaves the centre.
    pub fn pans(&self) -> bool {
        self.moves.iter().any(|(_, controls)| controls.pan != Controls::default().pan)
    }

    /// The gains at a frame. They look one ramp ahead, so that a move is over before the note that
    /// comes with it.
    pub fn gains(&self, frame: u64, rate_hz: f64) -> [f32; 2] {
        let time_s = (frame + Self::RAMP as u64) as f64 / rate_hz;
        let moves = &self.moves[..self.moves.partition_point(|&(moved_s, _)| moved_s < time_s)];
        let gains = moves.last().map_or([1.0; 2], |(_, controls)| controls.gains());
        [0, 1].map(|ear| gains[ear] * self.trim[ear])
    }

    /// Adds a sound to a sum, under the fader's gains. The sound begins at `frame`, which must be a
    /// whole number of ramps.
    pub fn add(&self, frame: u64, rate_hz: f64, sound: &[Frame], sum: &mut [Frame]) {
        let ramps = sound.chunks(Self::RAMP).zip(sum.chunks_mut(Self::RAMP));
        for ((sound, sum), start) in ramps.zip((frame..).step_by(Self::RAMP)) {
            let ends = [start, start + Self::RAMP as u64].map(|frame| self.gains(frame, rate_hz));
            add_ramped(ends, sound, sum);
        }
    }
}

/// Adds up to one ramp of a sound to a sum.
pub(crate) fn add_ramped([from, to]: [[f32; 2]; 2], sound: &[Frame], sum: &mut [Frame]) {
    for (index, (frame, sum)) in sound.iter().zip(sum).enumerate() {
        let share = index as f32 / Fader::RAMP as f32;
        *sum =
            [0, 1].map(|ear| sum[ear] + frame[ear] * (from[ear] + (to[ear] - from[ear]) * share));
    }
}
