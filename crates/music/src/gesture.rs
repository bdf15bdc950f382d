//! The MIDI messages that are followed, in a file or as they are played.

use eigentone_model::Note;
use midly::MidiMessage;
use midly::live::LiveEvent;

/// Something that a player does on one channel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gesture {
    /// With a velocity from 1 to 127.
    Press(Note, u8),
    /// A key comes up.
    Release(Note),
    /// They all do.
    ReleaseAll,
    /// Whether the sustain pedal is now down.
    Pedal(bool),
    /// From 0 to 127.
    Volume(u8),
    /// The same.
    Expression(u8),
    /// The same, from the left.
    Pan(u8),
    /// The pedal comes up, and expression is full.
    Reset,
}

impl Gesture {
    /// One message from a port, with its channel from 1.
    pub fn parse(bytes: &[u8]) -> Option<(u8, Self)> {
        let LiveEvent::Midi { channel, message } = LiveEvent::parse(bytes).ok()? else {
            return None;
        };
        Some((channel.as_int() + 1, Self::of(message)?))
    }

    pub(crate) fn of(message: MidiMessage) -> Option<Self> {
        let note = |key: midly::num::u7| Note::new(key.as_int().into());
        Some(match message {
            MidiMessage::NoteOn { key, vel } if vel > 0 => Self::Press(note(key)?, vel.as_int()),
            MidiMessage::NoteOn { key, .. } | MidiMessage::NoteOff { key, .. } => {
                Self::Release(note(key)?)
            }
            MidiMessage::Controller { controller, value } => match controller.as_int() {
                7 => Self::Volume(value.as_int()),
                10 => Self::Pan(value.as_int()),
                11 => Self::Expression(value.as_int()),
                64 => Self::Pedal(value >= 64),
                121 => Self::Reset,
                120 | 123 => Self::ReleaseAll,
                _ => return None,
            },
            _ => return None,
        })
    }
}
