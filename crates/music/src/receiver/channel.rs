//! The settings of one channel.

use super::action::Expression;
use super::parameters::Parameters;
use crate::Controls;

/// General MIDI's drum channel, from 0.
const DRUM_CHANNEL: usize = 9;
/// The banks that GM2 keeps for drums and for pitches, and those that XG keeps for kits.
const GM2_DRUM_BANK: u8 = 120;
const GM2_MELODY_BANK: u8 = 121;
const XG_KIT_BANKS: [u8; 2] = [126, 127];

#[derive(Debug, Clone, Default)]
pub(super) struct Channel {
    pub(super) controls: Controls,
    /// The pitch wheel, from −1 to just under 1.
    pub(super) wheel: f64,
    pub(super) expression: Expression,
    /// The channel pressure, from 0 to 127.
    pub(super) pressure: u8,
    pub(super) parameters: Parameters,
    pub(super) key_shift_semitones: i8,
    /// The scale tuning of each pitch class, from C.
    pub(super) octave_semitones: [f64; 12],
    pub(super) is_drum: bool,
    pub(super) is_mono: bool,
    /// The high byte of a bank select that waits for its program change.
    pub(super) bank: Option<u8>,
}

impl Channel {
    /// The settings with which General MIDI starts the channel of this index.
    pub(super) fn new(index: usize) -> Self {
        Self { is_drum: index == DRUM_CHANNEL, ..Self::default() }
    }

    /// What Reset All Controllers does, but for the pedals. Volume, pan and tuning stay.
    pub(super) fn reset_controllers(&mut self) {
        self.wheel = 0.0;
        self.expression = Expression::default();
        self.pressure = 0;
        self.controls.expression = Controls::default().expression;
        self.parameters.deselect();
    }

    /// Follows a program change, which makes the channel a drum part or a pitched one if its bank
    /// says so.
    pub(super) fn change_program(&mut self, index: usize, is_xg: bool) {
        self.is_drum = match self.bank.take() {
            Some(GM2_DRUM_BANK) => true,
            Some(GM2_MELODY_BANK) => false,
            // Many files select bank 0 on every channel, and still mean channel 10 for drums.
            Some(bank) if is_xg && index != DRUM_CHANNEL => XG_KIT_BANKS.contains(&bank),
            _ => self.is_drum,
        };
    }

    /// The channel's bend plus its fine tuning.
    pub(super) fn bend_semitones(&self) -> f64 {
        let fine = if self.is_drum { 0.0 } else { self.parameters.fine_semitones() };
        self.wheel * self.parameters.bend_range_semitones() + fine
    }

    /// The interval by which the channel transposes its keys.
    pub(super) fn shift_semitones(&self) -> i64 {
        i64::from(self.parameters.coarse_semitones()) + i64::from(self.key_shift_semitones)
    }
}
