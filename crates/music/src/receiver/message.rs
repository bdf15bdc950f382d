//! One MIDI message, from a file or a port.

use midly::MidiMessage;
use midly::live::{LiveEvent, SystemRealtime};

use crate::system_message::{SYSEX_START, SystemMessage};

/// A message of a kind that the receiver follows.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Message {
    /// A message for one channel, which counts from 0.
    Channel(u8, MidiMessage),
    System(Box<SystemMessage>),
    /// The keys that a track still holds come up.
    EndOfTrack,
}

impl Message {
    /// Reads one whole message, with its status byte, if it is of a kind that is followed.
    pub(crate) fn parse(bytes: &[u8]) -> Option<Self> {
        if let [SYSEX_START, rest @ ..] = bytes {
            return Some(Self::System(SystemMessage::parse(rest)?.into()));
        }
        match LiveEvent::parse(bytes).ok()? {
            LiveEvent::Midi { channel, message } => Some(Self::Channel(channel.as_int(), message)),
            LiveEvent::Realtime(SystemRealtime::Reset) => {
                Some(Self::System(SystemMessage::Reset { is_xg: false }.into()))
            }
            _ => None,
        }
    }
}
