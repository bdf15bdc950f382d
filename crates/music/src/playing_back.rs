//! Playing a finished sound once, beside a player's notes.

use eigentone_synth::{Backing, Frame};

/// A sound that is replaced falls by this factor at each frame, which takes it 60 dB down in about 30 ms.
const FADE: f32 = 0.995;

/// Some frames at the player's rate, and how far they have been played.
pub struct PlayedOnce {
    frames: Vec<Frame>,
    position: usize,
    gain: f32,
}

impl PlayedOnce {
    /// A sound that is about to start.
    pub fn new(frames: Vec<Frame>) -> Self {
        Self { frames, position: 0, gain: 1.0 }
    }
}

impl Backing for PlayedOnce {
    fn add_to(&mut self, output: &mut [Frame], is_replaced: bool) {
        for (sum, frame) in output.iter_mut().zip(&self.frames[self.position..]) {
            self.gain *= if is_replaced { FADE } else { 1.0 };
            *sum = [0, 1].map(|ear| sum[ear] + self.gain * frame[ear]);
            self.position += 1;
        }
    }
}
