//! What a receiver asks of the instrument.

use eigentone_model::{DEFAULT_A4_HZ, Note};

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
    Retune(usize, NoteTuning),
    /// The pressure on a key that is down changes. It runs from 0 to 127.
    Pressure(usize, u8),
    /// The pitch of a part's notes moves.
    Bend {
        /// The part that is bent.
        part: usize,
        /// The part's bend and its fine tuning, together.
        semitones: f64,
    },
    /// A part's volume or pan moves.
    Mix {
        /// The part whose controls move.
        part: usize,
        /// Where the controls now stand.
        controls: Controls,
    },
}

/// A note, with all that decides how it starts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Press {
    /// The number by which later actions name the note.
    pub number: usize,
    /// The part whose bend and controls the note follows.
    pub part: usize,
    /// The part's channel, from 1.
    pub channel: u8,
    /// The key as it was sent: 128 × its channel, from 0, + its number.
    pub sent_key: u16,
    /// The key after any transposition.
    pub note: Note,
    /// The velocity, from 1 to 127.
    pub velocity: u8,
    /// Whether the part's keys name drums, rather than pitches.
    pub is_drum: bool,
    /// The tuning of this note alone.
    pub tuning: NoteTuning,
    /// The part's bend as the note starts.
    pub bend_semitones: f64,
    /// Where the mod wheel and controller 74 stand as the note starts.
    pub expression: Expression,
    /// The part's volume and pan as the note starts.
    pub controls: Controls,
}

/// How one note's pitch differs from that of its key, apart from its part's bend.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct NoteTuning {
    /// The pitch that a tuning table gives in place of the key's, as a key number with a fraction.
    pub pitch: Option<f64>,
    /// The offset that scale tuning and an MPE member channel add.
    pub semitones: f64,
}

/// The controllers that colour a note as it starts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Expression {
    /// The mod wheel, from 0 to 127.
    pub(super) wheel: u8,
    /// Controller 74, which is MPE's slide, from −64 to 63.
    pub(super) slide: i8,
}

impl Expression {
    /// The factor on a mallet's hardness, from 1 to 4.
    pub fn hardness(self) -> f64 {
        4_f64.powf(f64::from(self.wheel) / 127.0)
    }

    /// How far the touch moves towards the body's middle, at −1, or its edge, at 1.
    pub fn place(self) -> f64 {
        (f64::from(self.slide) / 63.0).max(-1.0)
    }

    /// A member channel's controllers, within its zone's.
    pub(super) fn within(self, zone: Self) -> Self {
        Self { wheel: self.wheel.max(zone.wheel), slide: (self.slide + zone.slide).clamp(-64, 63) }
    }
}

impl Press {
    /// The origin by which a note from a live port is routed.
    pub fn origin(&self) -> Origin {
        Origin { track: None, channel: Some(self.channel) }
    }
}

impl NoteTuning {
    /// The factor on the frequencies of a body that would sound `hz`, under its part's bend.
    pub fn ratio(self, hz: f64, bend_semitones: f64) -> f64 {
        let tuned_hz =
            self.pitch.map_or(hz, |pitch| DEFAULT_A4_HZ * ((pitch - 69.0) / 12.0).exp2());
        tuned_hz / hz * ((self.semitones + bend_semitones) / 12.0).exp2()
    }
}

/// The track of every message from a live port. A file's tracks count from 1.
pub(super) const LIVE_TRACK: u16 = 0;

/// Where one message's actions go.
pub(super) struct Log<'a> {
    pub(super) emit: &'a mut dyn FnMut(Action),
    pub(super) counts: &'a mut Counts,
    /// Whether the message is from a live port, and so must not allocate.
    pub(super) is_live: bool,
}

/// The counts that all ports share.
#[derive(Default)]
pub(super) struct Counts {
    /// The notes so far, which is the next one's number.
    pub(super) notes: usize,
    /// Messages of one instant share this number.
    pub(super) instant: u64,
    /// How often a note's tuning or pressure has been worked out again.
    pub(super) retunings: usize,
}
