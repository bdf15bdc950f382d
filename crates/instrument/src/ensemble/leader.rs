//! The note that a voice follows.

use std::f64::consts::SQRT_2;

use eigentone_music::Press;
use eigentone_synth::pan_gains;

use crate::aftertouch::Aftertouch;

/// A change to one sounding note, as a plug-in's host gives it beside MIDI.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum NoteExpression {
    /// The note's interval from its key, in semitones.
    Tuning(f64),
    /// The note's gain.
    Volume(f64),
    /// A further gain, which is squared as MIDI's expression is.
    Swell(f64),
    /// The note's place between the ears, from −1 (left) to 1 (right).
    Pan(f64),
    /// The place of the touch, from the body's middle, at −1, to its edge, at 1.
    Place(f64),
}

/// The last note that was pressed on a voice, as it now stands.
#[derive(Clone, Copy)]
pub(super) struct Leader {
    pub(super) press: Press,
    pub(super) slot: usize,
    pub(super) aftertouch: Aftertouch,
    /// Whether the key has had any pressure.
    pub(super) is_pressed: bool,
    /// The place that controller 74 or an expression gave the note.
    pub(super) place: f64,
    semitones: f64,
    volume: f64,
    swell: f64,
    pan: f64,
}

impl Leader {
    pub(super) fn new(press: Press, slot: usize, aftertouch: Aftertouch) -> Self {
        let place = press.expression.place();
        Self {
            press,
            slot,
            aftertouch,
            is_pressed: false,
            place,
            semitones: 0.0,
            volume: 1.0,
            swell: 1.0,
            pan: 0.0,
        }
    }

    /// The note once its key has had some pressure.
    pub(super) fn pressed(self) -> Self {
        Self { is_pressed: true, ..self }
    }

    pub(super) fn express(&mut self, expression: NoteExpression) {
        match expression {
            NoteExpression::Tuning(semitones) => self.semitones = semitones,
            NoteExpression::Volume(gain) => self.volume = gain,
            NoteExpression::Swell(share) => self.swell = share,
            NoteExpression::Pan(pan) => self.pan = pan,
            NoteExpression::Place(place) => self.place = place,
        }
    }

    /// The factor on the frequencies of a slot that would sound `hz`.
    pub(super) fn bend_ratio(&self, hz: f64) -> f64 {
        self.press.tuning.ratio(hz, self.press.bend_semitones + self.semitones)
    }

    /// The gain at each ear.
    pub(super) fn gains(&self) -> [f32; 2] {
        let [left, right] = pan_gains(self.pan);
        let level = SQRT_2 * self.volume * self.swell.powi(2);
        let [left_gain, right_gain] = self.press.controls.gains();
        [left_gain * (level * left) as f32, right_gain * (level * right) as f32]
    }
}
