//! A MIDI receiver: it keeps the state of each port and channel, and says what each message does to notes.
//!
//! A file and a live port both pass through it, so they cannot disagree.

mod action;
mod channel;
mod keys;
mod message;
mod parameters;
mod port;
mod zones;

use midly::MidiMessage;

use action::Log;
pub use action::{Action, NoteTuning, Press};
pub(crate) use message::Message;
use port::Port;

/// Follows any number of ports, each with sixteen channels.
#[derive(Default)]
pub struct Receiver {
    ports: Vec<Port>,
    log: Log,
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
