//! One MIDI message, from a file or a port.

use midly::MidiMessage;
use midly::live::LiveEvent;

use crate::system_message::SystemMessage;

/// A message of a kind that the receiver follows. One from a file holds its bytes, and a live one borrows them.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Message<Bytes = Box<[u8]>> {
    /// A message for one channel, which counts from 0.
    Channel(u8, MidiMessage),
    /// The bytes of a [`SystemMessage`], which are far fewer than it has.
    System(Bytes),
    /// The keys that a track still holds come up.
    EndOfTrack,
}

impl<'a, Bytes: From<&'a [u8]>> Message<Bytes> {
    /// Reads one whole message, with its status byte, if it is of a kind that is followed.
    pub(crate) fn parse(bytes: &'a [u8]) -> Option<Self> {
        if SystemMessage::parse(bytes).is_some() {
            return Some(Self::System(bytes.into()));
        }
        match LiveEvent::parse(bytes).ok()? {
            LiveEvent::Midi { channel, message } => Some(Self::Channel(channel.as_int(), message)),
            _ => None,
        }
    }
}
