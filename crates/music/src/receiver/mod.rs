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

pub use action::{Action, Expression, NoteTuning, Press};
use action::{Counts, LIVE_TRACK, Log};
pub(crate) use message::Message;
use midly::MidiMessage;
use port::Port;

/// Follows any number of ports, each with sixteen channels.
#[derive(Default)]
pub struct Receiver {
    ports: Vec<Port>,
    counts: Counts,
}

impl Receiver {
    /// A receiver with some live ports set up. Any other port is set up by its first message.
    pub fn with_live_ports(count: usize) -> Self {
        Self { ports: (0..count).map(|index| Port::new(index, true)).collect(), ..Self::default() }
    }

    /// Follows one message from a live port, which counts from 0, and hands each thing that it does
    /// to `on_action`. For a port that is set up, it does not allocate.
    pub fn take_live(&mut self, port: usize, bytes: &[u8], mut on_action: impl FnMut(Action)) {
        let Some(message) = Message::<&[u8]>::parse(bytes) else { return };
        self.next_instant();
        // A key that is pressed twice may send only one note-off, and would then never come up.
        if let Message::Channel(channel, MidiMessage::NoteOn { key, .. }) = message {
            let release =
                Message::<&[u8]>::Channel(channel, MidiMessage::NoteOff { key, vel: 0.into() });
            self.take(port, LIVE_TRACK, &release, &mut on_action);
        }
        self.take(port, LIVE_TRACK, &message, &mut on_action);
    }

    /// Whether a port has an MPE zone.
    pub fn has_zone(&self, port: usize) -> bool {
        self.ports.get(port).is_some_and(Port::has_zone)
    }

    /// Says that the messages which follow are later than those so far.
    pub(crate) fn next_instant(&mut self) {
        self.counts.instant += 1;
    }

    /// Follows one message, and hands each action to `emit`. A note-off ends the oldest such note
    /// of its track.
    pub(crate) fn take(
        &mut self,
        port: usize,
        track: u16,
        message: &Message<impl AsRef<[u8]>>,
        emit: &mut dyn FnMut(Action),
    ) {
        let is_live = track == LIVE_TRACK;
        self.ports.extend((self.ports.len()..=port).map(|index| Port::new(index, is_live)));
        self.ports[port].take(track, message, &mut Log { emit, counts: &mut self.counts, is_live });
    }

    pub(crate) fn retunings(&self) -> usize {
        self.counts.retunings
    }
}
