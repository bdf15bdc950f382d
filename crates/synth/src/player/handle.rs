//! The side of a player that starts notes, and decides which of them give way.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rtrb::Consumer;

use super::command::{Command, SLOTS, Shared};
use super::{Backing, BackingLayer};
use crate::body::BodyState;
use crate::queue::QueueSender;
use crate::{EffectChain, EngineSettings, Frame, Held, Touch, Voice};

/// The most notes that ring. Beyond it, the oldest is damped, so that its slot is quiet when it is taken.
const POLYPHONY: usize = 32;
/// The most modes of all the notes that are held at once. Beyond it, the oldest note is lifted.
const MAX_HELD_MODES: usize = 3000;
/// The most modes of all the notes that are under dampers. Beyond it, the first to be damped is silenced.
const MAX_DAMPED_MODES: usize = 7680;

/// One live note.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct NoteId {
    /// How many notes were started before this one.
    number: usize,
    slot: usize,
    /// The frame that the note's start was scheduled for, unless it was started at once.
    due_frame: Option<u64>,
}

/// The last note to have taken a slot.
#[derive(Clone, Copy, Default)]
struct Slot {
    note: Option<NoteId>,
    modes: usize,
}

/// Starts and stops a player's notes from another thread, and reads back its meters and its output.
///
/// A method whose name ends in `_at` takes an offset in samples into the player's next block. Calls
/// take effect in order, so their offsets must not fall. An offset in a hop that has been computed
/// already moves to the start of the next hop. So a host whose blocks are not whole hops adds
/// [`EngineSettings::LIVE_HOP`] to every offset, and reports that and [`crate::Limiter::DELAY`] as
/// latency.
pub struct PlayerHandle {
    settings: EngineSettings,
    commands: QueueSender<(usize, Command)>,
    /// Commands for a later frame have their own queue, so that they hold up no key.
    scheduled: QueueSender<(usize, Command)>,
    /// The frame that commands are being scheduled for.
    due_frame: Option<u64>,
    retired: Consumer<Command>,
    played: Consumer<Frame>,
    shared: Arc<Shared>,
    note_count: usize,
    slots: [Slot; SLOTS],
    /// The slots that have no ringing note, the first to be damped first.
    free_slots: VecDeque<usize>,
    /// The notes that have not been damped, the oldest first.
    ringing: VecDeque<NoteId>,

    /// The notes that may still be held, the oldest first.
    held: VecDeque<NoteId>,
    /// The notes that are under dampers, the first to be damped first.
    damped: VecDeque<NoteId>,
}

impl PlayerHandle {
    /// The most notes that sound at once, whether they ring or fade.
    pub const MAX_NOTES: usize = SLOTS;

    pub(super) fn new(
        settings: EngineSettings,
        commands: QueueSender<(usize, Command)>,
        scheduled: QueueSender<(usize, Command)>,
        retired: Consumer<Command>,
        played: Consumer<Frame>,
        shared: Arc<Shared>,
    ) -> Self {
        Self {
            settings,
            commands,
            scheduled,
            due_frame: None,
            retired,
            played,
            shared,
            note_count: 0,
            slots: [Slot::default(); SLOTS],
            free_slots: (0..SLOTS).collect(),
            ringing: VecDeque::new(),
            held: VecDeque::new(),
            damped: VecDeque::new(),
        }
    }

    /// The player's sample rate.
    pub fn rate_hz(&self) -> f64 {
        self.settings.rate_hz
    }

    /// The frame at which the player's next block starts.
    pub fn next_frame(&self) -> u64 {
        self.commands.next_frame()
    }

    /// Makes the calls that follow take effect at one of the player's frames, or with `None` at once. Scheduled
    /// frames must not fall.
    pub fn schedule(&mut self, frame: Option<u64>) {
        self.due_frame = frame;
    }

    /// Gives a note a further touch, such as a bend.
    pub fn touch(&mut self, note: NoteId, touch: Touch) {
        self.send(0, note, Command::Touch(touch));
    }

    /// Sets a note's gain at each ear.
    pub fn set_gains(&mut self, note: NoteId, gains: [f32; 2]) {
        self.send(0, note, Command::SetGains(gains));
    }

    /// Touches a voice with the player's next hop, beside any notes that are ringing. The note is
    /// dropped if the player has stalled.
    pub fn start_note(&mut self, voice: &Voice, touch: impl Into<Touch>) -> Option<NoteId> {
        self.start_note_at(0, voice, touch.into())
    }

    /// Starts a note `offset` samples into the player's next block.
    pub fn start_note_at(&mut self, offset: usize, voice: &Voice, touch: Touch) -> Option<NoteId> {
        let note =
            NoteId { number: self.note_count, slot: self.free_slots[0], due_frame: self.due_frame };
        let body = BodyState::new(voice, self.settings);
        let modes = body.modes();
        self.send_to_slot(offset, note.slot, Command::Start(body.into(), touch))?;
        self.note_count += 1;
        self.free_slots.pop_front();
        self.slots[note.slot] = Slot { note: Some(note), modes };
        self.ringing.push_back(note);
        if self.ringing.len() > POLYPHONY {
            self.damp(self.ringing[0]);
        }
        self.held.extend(matches!(touch, Touch::Held(..)).then_some(note));
        while self.held.len() > 1 && self.modes_of(&self.held) > MAX_HELD_MODES {
            self.lift(self.held[0]);
        }
        Some(note)
    }

    fn modes_of(&self, notes: &VecDeque<NoteId>) -> usize {
        notes.iter().map(|note| self.slots[note.slot].modes).sum()
    }

    /// Lifts any damper that a note has, and lands the given one. If the dampers are then over their
    /// budget, the note that was damped first is silenced.
    pub fn set_damper(&mut self, note: NoteId, damper: Option<Touch>) {
        self.set_damper_at(0, note, damper);
    }

    /// Changes a note's damper `offset` samples into the player's next block.
    pub fn set_damper_at(&mut self, offset: usize, note: NoteId, damper: Option<Touch>) {
        self.send(offset, note, Command::Lift(1));
        self.damped.retain(|&damped| damped != note);
        let Some(damper) = damper else { return };
        if self.send(offset, note, Command::Touch(damper)).is_some() && self.ringing.contains(&note)
        {
            self.damped.push_back(note);
        }
        while self.modes_of(&self.damped) > MAX_DAMPED_MODES {
            self.damp(self.damped[0]);
        }
    }

    /// Changes the settings of what is held on a note.
    pub fn adjust(&mut self, note: NoteId, held: Held) {
        self.send(0, note, Command::Adjust(held));
    }

    /// Moves the tool that is held on a note, or else its damper, to where its partials have these
    /// inputs.
    pub fn move_place(&mut self, note: NoteId, is_damper: bool, inputs: Box<[f64]>) {
        self.send(0, note, Command::MovePlace(is_damper.into(), inputs));
    }

    /// Takes off the tool that is held on a note, and leaves it ringing.
    pub fn lift(&mut self, note: NoteId) {
        self.lift_at(0, note);
    }

    /// Takes off a note's tool `offset` samples into the player's next block.
    pub fn lift_at(&mut self, offset: usize, note: NoteId) {
        self.held.retain(|&held| held != note);
        self.send(offset, note, Command::Lift(0));
    }

    /// Silences a note within a tenth of a second, as a hand would.
    pub fn damp(&mut self, note: NoteId) {
        self.held.retain(|&held| held != note);
        self.damped.retain(|&damped| damped != note);
        if let Some(index) = self.ringing.iter().position(|&ringing| ringing == note) {
            self.ringing.remove(index);
            self.free_slots.push_back(note.slot);
            // Damping at once would overtake a start that is still waiting, so it also follows that start.
            let waiting = note.due_frame.filter(|&frame| frame >= self.next_frame());
            if let Some(frame) = waiting.filter(|_| self.due_frame.is_none()) {
                self.scheduled.send_for(frame, (note.slot, Command::Damp));
            }
        }
        self.send(0, note, Command::Damp);
    }

    /// Replaces the effects, tails and all. The chain must be built for the player's rate.
    pub fn set_effects(&mut self, chain: EffectChain) {
        self.send_to_slot(0, 0, Command::SetEffects(chain.into()));
    }

    /// Replaces the backing of a layer.
    pub fn set_backing(&mut self, layer: BackingLayer, backing: Option<Box<dyn Backing>>) {
        self.send_to_slot(0, 0, Command::SetBacking(layer, backing));
    }

    fn send(&mut self, offset: usize, note: NoteId, command: Command) -> Option<()> {
        self.send_to_slot(offset, self.slot(note)?, command)
    }

    fn send_to_slot(&mut self, offset: usize, slot: usize, command: Command) -> Option<()> {
        while self.retired.pop().is_ok() {}
        let queue = if self.due_frame.is_some() { &mut self.scheduled } else { &mut self.commands };
        let frame = self.due_frame.unwrap_or(queue.next_frame()) + offset as u64;
        if command.may_be_dropped() {
            return queue.offer_for(frame, (slot, command)).then_some(());
        }
        queue.send_for(frame, (slot, command));
        Some(())
    }

    /// The size of the state of each of a note's first partials, which for a mass-normalised mode
    /// is the amplitude of its velocity. It is `None` once later notes have taken the note's slot.
    pub fn amplitudes(&self, note: NoteId) -> Option<impl Iterator<Item = f32>> {
        let meter = &self.shared.amplitudes[self.slot(note)?];
        Some(meter.iter().map(|bits| f32::from_bits(bits.load(Relaxed))))
    }

    /// Why the player gave up its accelerator, and went on on the CPU.
    pub fn fault(&self) -> Option<&str> {
        self.shared.fault.get().map(String::as_str)
    }

    /// Sets the gain before the limiter.
    pub fn set_volume(&self, gain: f32) {
        // A gain that glided to zero would end in subnormal numbers, which are slow.
        self.shared.volume.store(gain.max(1e-9).to_bits(), Relaxed);
    }

    /// The output since the last call, up to a second of it.
    pub fn take_output(&mut self) -> Vec<Frame> {
        (0..self.played.slots()).filter_map(|_| self.played.pop().ok()).collect()
    }

    /// Whether a note can still be reached, since no later note has taken its slot.
    pub fn has_note(&self, note: NoteId) -> bool {
        self.slots[note.slot].note == Some(note)
    }

    fn slot(&self, note: NoteId) -> Option<usize> {
        self.has_note(note).then_some(note.slot)
    }
}
