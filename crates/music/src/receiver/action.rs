//! What a receiver asks of the instrument.

use eigentone_model::{Note, USUAL_A4_HZ};

use crate::{Controls, Origin};

/// One thing that a message does. Notes are numbered from 0, as they are pressed. A part is one
/// channel of one port, or an MPE zone, and is numbered 16 × port + channel, both from 0.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    /// A key goes down.
    Press(Press),
    /// A note's key comes up.
    Release(usize),
    /// No pedal holds a note's damper off any longer.
    Damp(usize),
    /// A note stops at once, with or without a damper.
    Silence(usize),
    /// One note's pitch moves.
    Retune(usize, Tuning),
    /// The pitch of a part's notes moves.
    Bend {
        /// Which.
        part: usize,
        /// Its bend and its fine tuning, together.
        semitones: f64,
    },
    /// A part's volume or pan moves.
    Mix {
        /// Which.
        part: usize,
        /// Where they now stand.
        controls: Controls,
    },
}

/// A note, with all that decides how it starts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Press {
    /// By which later actions name it.
    pub number: usize,
    /// Whose bend and controls it follows.
    pub part: usize,
    /// That part's, from 1.
    pub channel: u8,
    /// 128 × the channel that it came on, from 0, + the key that was sent.
    pub sent_key: u16,
    /// That key, after any transposition.
    pub note: Note,
    /// From 1 to 127.
    pub velocity: u8,
    /// Whether keys name drums there, rather than pitches.
    pub is_drum: bool,
    /// Of this note alone.
    pub tuning: Tuning,
    /// Its part's.
    pub bend_semitones: f64,
    /// Its part's.
    pub controls: Controls,
}

/// How one note's pitch differs from that of its key, apart from its part's bend.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Tuning {
    /// What a tuning table gives in place of the key's pitch, as a key number with a fraction.
    pub pitch: Option<f64>,
    /// What scale tuning and an MPE member channel add.
    pub semitones: f64,
}

impl Press {
    /// By which it is routed, if it came from a live port.
    pub fn origin(&self) -> Origin {
        Origin { track: None, channel: Some(self.channel) }
    }
}

impl Tuning {
    /// What multiplies the frequencies of a body that would sound `hz`, under its part's bend.
    pub fn ratio(self, hz: f64, bend_semitones: f64) -> f64 {
        let tuned_hz = self.pitch.map_or(hz, |pitch| USUAL_A4_HZ * ((pitch - 69.0) / 12.0).exp2());
        tuned_hz / hz * ((self.semitones + bend_semitones) / 12.0).exp2()
    }
}
