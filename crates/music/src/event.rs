//! What is done to a voice live, and the ways by which that reaches it.

use eigentone_synth::{Engine, Held, QueueSender, Touch};

/// A live event for one voice of a bus.
#[derive(Debug, Clone, Copy)]
pub struct Event {
    /// The index of the bus.
    pub bus: usize,
    /// The index of the voice in the bus.
    pub voice: usize,
    /// What happens to the voice.
    pub kind: EventKind,
}

/// What a live [`Event`] does to its voice.
#[derive(Debug, Clone, Copy)]
pub enum EventKind {
    /// Starts a touch at one of the voice's places.
    Touch(usize, Touch),
    /// Takes off whatever is held at one of the voice's places.
    Lift(usize),
    /// Sets the voice's gain at each ear.
    Gains([f32; 2]),
}

impl EventKind {
    /// Whether a stalled band can do without the event. One that ends a sound is never dropped.
    fn may_be_dropped(self) -> bool {
        match self {
            Self::Touch(_, Touch::Held(Held::Damper { .. }, _) | Touch::Fade) => false,
            Self::Touch(_, Touch::Bend(ratio)) => ratio != 1.0,
            Self::Touch(..) => true,
            Self::Lift(..) | Self::Gains(..) => false,
        }
    }
}

impl Event {
    /// Does the event to its bus's engine, `offset` samples into the next hop.
    pub(crate) fn apply(self, offset: usize, engine: &mut Engine) {
        match self.kind {
            EventKind::Touch(place, touch) => engine.touch(offset, self.voice, place, touch),
            EventKind::Lift(place) => engine.lift(offset, self.voice, place),
            EventKind::Gains(gains) => engine.set_gains(self.voice, gains),
        }
    }
}

/// Takes live events to some buses.
pub trait EventSink {
    /// Sends an event for the sample that is `offset` into the next block. A bend, a fade and a change of gain
    /// start with the hop that holds that sample. Events take effect in order, so their offsets must not fall.
    fn send_at(&mut self, offset: usize, event: Event);
}

/// Sends live events to a [`Band`](crate::Band), from any one thread. If the band has stalled, new notes and bends
/// are dropped, and releases wait for it. An offset in a hop that has been computed already moves to the start of
/// the next hop.
pub struct EventSender(pub(crate) QueueSender<Event>);

impl EventSink for EventSender {
    fn send_at(&mut self, offset: usize, event: Event) {
        let frame = self.0.next_frame() + offset as u64;
        if event.kind.may_be_dropped() {
            self.0.offer_for(frame, event);
        } else {
            self.0.send_for(frame, event);
        }
    }
}
