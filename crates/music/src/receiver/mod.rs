//! A MIDI receiver: it keeps the state of each port and channel, and says what each message does to notes.
//!
//! A file and a live port both pass through it, so they cannot disagree.

mod action;
mod channel;
mod keys;
mod parameters;
mod port;
mod zones;

use midly::MidiMessage;
use midly::live::{LiveEvent, SystemRealtime};

use crate::system_message::{SYSEX_START, SystemMessage};
pub use action::{Action, Press, Tuning};
use port::Port;

/// The channels of a port.
pub(crate) const CHANNELS: usize = 16;

/// One message, from a file or a port.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Message {
    /// With its channel, from 0.
    Channel(u8, MidiMessage),
    System(Box<SystemMessage>),
    /// The keys that a track still holds come up.
    EndOfTrack,
}

/// Follows any number of ports, each with sixteen channels.
#[derive(Default)]
pub struct Receiver {
    ports: Vec<Port>,
    log: Log,
}

/// What all ports write to and count by.
#[derive(Default)]
struct Log {
    actions: Vec<Action>,
    /// The notes so far, which is the next one's number.
    notes: usize,
    /// Messages of one instant share this number.
    instant: u64,
    /// How often a note's tuning has been worked out again.
    retunings: usize,
}

impl Message {
    /// One whole message, with its status byte, if it is of a kind that is followed.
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

impl Receiver {
    /// What one message from a live port does. Ports count from 0.
    pub fn take_live(&mut self, port: usize, bytes: &[u8]) -> Vec<Action> {
        let Some(message) = Message::parse(bytes) else { return Vec::new() };
        let mut actions = Vec::new();
        self.next_instant();
        // A key that is pressed twice may send only one note-off, and would then never come up.
        if let Message::Channel(channel, MidiMessage::NoteOn { key, .. }) = message {
            let release = Message::Channel(channel, MidiMessage::NoteOff { key, vel: 0.into() });
            actions.extend(self.take(port, 0, &release));
        }
        actions.extend(self.take(port, 0, &message));
        actions
    }

    /// Says that the messages which follow are later than those so far.
    pub(crate) fn next_instant(&mut self) {
        self.log.instant += 1;
    }

    /// What one message does. A note-off ends the oldest such note of its track.
    pub(crate) fn take(
        &mut self,
        port: usize,
        track: u16,
        message: &Message,
    ) -> impl Iterator<Item = Action> {
        self.ports.extend((self.ports.len()..=port).map(Port::new));
        self.ports[port].take(track, message, &mut self.log);
        self.log.actions.drain(..)
    }

    pub(crate) fn retunings(&self) -> usize {
        self.log.retunings
    }
}
