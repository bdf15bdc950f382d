//! Playing the engine live: a [`Player`] on the audio thread, and a [`PlayerHandle`] anywhere else.
//!
//! The handle builds each note's tables and sends them through a wait-free queue. The player sends
//! back the tables that it replaces, so that it never allocates or frees.

use std::collections::VecDeque;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use rtrb::{Consumer, Producer, RingBuffer};

use crate::body::BodyState;
use crate::queue::{QueueReceiver, QueueSender, queue};
use crate::{
    Accelerator, EffectChain, Effects, Engine, EngineSettings, Frame, Held, Limiter, Touch, Voice,
};

/// The engine's voices. A note takes the one that was damped longest ago.
const SLOTS: usize = 40;
/// The most notes that ring. Beyond it, the oldest is damped, so that its slot is quiet when it is taken.
const POLYPHONY: usize = 32;
/// The most modes of all the notes that are held at once. Beyond it, the oldest note is lifted.
const MAX_HELD_MODES: usize = 3000;
/// The most modes of all the notes that are under dampers. Beyond it, the first to be damped is silenced.
const MAX_DAMPED_MODES: usize = 7680;
/// How many partials of each note have amplitudes that can be read.
const METERED_PARTIALS: usize = 320;
const QUEUE_CAPACITY: usize = 256;
/// A change of volume glides over about this time.
const GLIDE_S: f64 = 0.03;

/// A backing and those that it replaced, which may still ring.
const GENERATIONS: usize = 6;

/// One of a player's backings, which sound together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BackingLayer {
    /// The backing that plays a score and keys.
    Band,
    /// The backing that plays collisions.
    Scene,
    /// The backing that plays a recording.
    Recording,
}

/// A source of sound that a player adds to its notes. It is called on the audio thread.
pub trait Backing: Send {
    /// Adds the next frames to `output`. Once the backing `is_replaced`, it should fade away.
    fn add_to(&mut self, output: &mut [Frame], is_replaced: bool);

    /// Tells a backing that is fading away to be quick, since the next change drops it.
    fn hurry(&mut self) {}
}

/// A message to the player. All but the last two are for one slot.
enum Command {
    Start(Box<BodyState>, Touch),
    Touch(Touch),
    Adjust(Held),
    MovePlace(usize, Box<[f64]>),
    /// Takes off what is held at the playing place (0) or the damper's (1).
    Lift(usize),
    Damp,
    SetGains([f32; 2]),
    SetEffects(Box<EffectChain>),
    SetBacking(BackingLayer, Option<Box<dyn Backing>>),
}

impl Command {
    fn holds_memory(&self) -> bool {
        matches!(
            self,
            Self::Start(..) | Self::MovePlace(..) | Self::SetEffects(_) | Self::SetBacking(..)
        )
    }

    /// Whether a stalled player can do without the command. One that ends a sound is never dropped.
    fn may_be_dropped(&self) -> bool {
        matches!(
            self,
            Self::Start(..)
                | Self::Adjust(_)
                | Self::MovePlace(..)
                | Self::SetGains(_)
                | Self::Touch(Touch::Bend(_) | Touch::Adjust(_) | Touch::Slide(_))
        )
    }
}

struct Shared {
    fault: OnceLock<String>,
    /// The bits of an `f32`, as are the amplitudes.
    volume: AtomicU32,
    amplitudes: Vec<[AtomicU32; METERED_PARTIALS]>,
}

/// One live note.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct NoteId {
    /// How many notes were started before this one.
    number: usize,
    slot: usize,
    /// The frame that the note's start was scheduled for, unless it was started at once.
    due_frame: Option<u64>,
}

/// Starts and stops a player's notes from another thread, and reads back its meters and its output.
///
/// A method whose name ends in `_at` takes an offset in samples into the player's next block. Calls
/// take effect in order, so their offsets must not fall. An offset in a hop that has been computed
/// already moves to the start of the next hop. So a host whose blocks are not whole hops adds
/// [`EngineSettings::LIVE_HOP`] to every offset, and reports that and [`Limiter::DELAY`] as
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
    /// The last note to have taken each slot.
    slot_notes: [Option<NoteId>; SLOTS],
    /// The slots that have no ringing note, the first to be damped first.
    free_slots: VecDeque<usize>,
    /// The notes that have not been damped, the oldest first.
    ringing: VecDeque<NoteId>,
    /// How many modes the note in each slot has.
    modes: [usize; SLOTS],
    /// The notes that may still be held, the oldest first.
    held: VecDeque<NoteId>,
    /// The notes that are under dampers, the first to be damped first.
    damped: VecDeque<NoteId>,
}

/// Renders the notes that its [`PlayerHandle`] starts. Full scale is 1.
pub struct Player {
    engine: Engine,
    /// For each layer, the present backing and then those that it replaced.
    backings: [[Option<Box<dyn Backing>>; GENERATIONS]; 3],
    chain: Box<EffectChain>,
    limiter: Limiter,
    commands: QueueReceiver<(usize, Command)>,
    scheduled: QueueReceiver<(usize, Command)>,
    retired: Producer<Command>,
    played: Producer<Frame>,
    shared: Arc<Shared>,
    gain: f32,
    glide: f32,
}

impl Player {
    /// A silent player at full volume, and its handle.
    pub fn new(rate_hz: f64) -> (Self, PlayerHandle) {
        let settings = EngineSettings::live(rate_hz);
        let (send_commands, commands) = queue(QUEUE_CAPACITY);
        let (send_scheduled, scheduled) = queue(QUEUE_CAPACITY);
        // The handle empties this before each command, so it has room for all that hold memory.
        let (retired, take_retired) = RingBuffer::new(4 * QUEUE_CAPACITY);
        let (played, take_played) = RingBuffer::new(rate_hz as usize);
        let shared = Arc::new(Shared {
            fault: OnceLock::new(),
            volume: 1_f32.to_bits().into(),
            amplitudes: (0..SLOTS).map(|_| std::array::from_fn(|_| 0.into())).collect(),
        });
        let player = Self {
            engine: Engine::new(&vec![Voice::rigid(Vec::new()); SLOTS], settings).budgeted(),
            backings: Default::default(),
            chain: EffectChain::new(&Effects::default(), rate_hz).into(),
            limiter: Limiter::new(rate_hz),
            commands,
            scheduled,
            retired,
            played,
            shared: shared.clone(),
            gain: 1.0,
            glide: (GLIDE_S * rate_hz).recip() as f32,
        };
        let handle = PlayerHandle {
            settings,
            commands: send_commands,
            scheduled: send_scheduled,
            due_frame: None,
            retired: take_retired,
            played: take_played,
            shared,
            note_count: 0,
            slot_notes: [None; SLOTS],
            free_slots: (0..SLOTS).collect(),
            ringing: VecDeque::new(),
            modes: [0; SLOTS],
            held: VecDeque::new(),
            damped: VecDeque::new(),
        };
        (player, handle)
    }

    /// Moves the player to an accelerator, before its first frame. It must then stay off the audio
    /// thread.
    pub fn accelerate(&mut self, accelerator: Result<Box<dyn Accelerator>, String>) {
        self.engine.accelerate(accelerator);
    }

    /// Fills `output` with the next frames. On the CPU it does not allocate, lock or wait.
    pub fn render(&mut self, output: &mut [Frame]) {
        let mut rest = &mut *output;
        loop {
            let hop = self.engine.next_hop();
            while let Some((offset, (slot, command))) =
                self.commands.pop(hop.clone()).or_else(|| self.scheduled.pop(hop.clone()))
            {
                self.apply(offset, slot, command);
            }
            let (due, later) =
                rest.split_at_mut(rest.len().min(self.engine.frames_through_next_hop()));
            self.engine.render(&mut std::iter::empty().peekable(), due);
            rest = later;
            if rest.is_empty() {
                break;
            }
        }
        self.commands.advance(output.len());
        self.scheduled.advance(output.len());
        self.engine.read_back();
        if let Some(cause) = self.engine.take_fault() {
            let _ = self.shared.fault.set(cause);
        }
        for (body, meter) in self.engine.bodies.iter().zip(&self.shared.amplitudes) {
            for (index, amplitude) in
                body.amplitudes().filter(|&(index, _)| index < METERED_PARTIALS)
            {
                meter[index].store(amplitude.to_bits(), Relaxed);
            }
        }

        for (age, backing) in
            self.backings.iter_mut().flat_map(|layer| layer.iter_mut().enumerate())
        {
            backing.iter_mut().for_each(|backing| backing.add_to(output, age > 0));
        }
        self.chain.process(output);
        let volume = f32::from_bits(self.shared.volume.load(Relaxed));
        for frame in &mut *output {
            self.gain += (volume - self.gain) * self.glide;
            *frame = frame.map(|sample| sample * self.gain);
        }
        self.limiter.process(output);
        // If nobody is listening, the copy is dropped.
        let _ = output.iter().try_for_each(|&frame| self.played.push(frame));
    }

    fn apply(&mut self, offset: usize, slot: usize, mut command: Command) {
        let body = &mut self.engine.bodies[slot];
        match &mut command {
            Command::Start(new, touch) => {
                self.engine.exchange(slot, new);
                self.shared.amplitudes[slot].iter().for_each(|bits| bits.store(0, Relaxed));
                self.engine.touch(offset, slot, 0, *touch);
            }
            Command::Touch(touch) => self.engine.touch(offset, slot, 0, *touch),
            Command::Adjust(held) => {
                body.coupled.held().for_each(|junction| junction.adjust(*held))
            }
            Command::MovePlace(place, inputs) => body.move_place(*place, inputs),
            Command::Lift(place) => {
                let there = body.coupled.held().filter(|junction| junction.place() == *place);
                there.for_each(|junction| junction.lift(offset));
            }
            Command::Damp => self.engine.damp(slot),
            Command::SetEffects(chain) => std::mem::swap(chain, &mut self.chain),
            Command::SetGains(gains) => self.engine.set_gains(slot, *gains),
            Command::SetBacking(layer, backing) => {
                let generations = &mut self.backings[*layer as usize];
                generations.iter_mut().for_each(|old| std::mem::swap(backing, old));
                generations[GENERATIONS - 1].iter_mut().for_each(|oldest| oldest.hurry());
            }
        }
        if command.holds_memory() {
            let _ = self.retired.push(command);
        }
    }
}

impl PlayerHandle {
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
        self.slot_notes[note.slot] = Some(note);
        self.modes[note.slot] = modes;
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
        notes.iter().map(|note| self.modes[note.slot]).sum()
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
        self.slot_notes[note.slot] == Some(note)
    }

    fn slot(&self, note: NoteId) -> Option<usize> {
        self.has_note(note).then_some(note.slot)
    }
}
