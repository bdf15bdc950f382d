//! Playing the engine live: a [`Player`] on the audio thread, and a [`Remote`] anywhere else.
//!
//! The remote builds each note's tables and sends them through a wait-free queue. The player sends
//! back the ones that it replaces, so that it never allocates or frees.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use rtrb::{Consumer, Producer, RingBuffer};

use crate::body::Body;
use crate::queue::{QueueReceiver, QueueSender, queue};
use crate::{Accelerator, Chain, Effects, Engine, Frame, Held, Limiter, Settings, Touch, Voice};

/// Notes take these in turn.
const SLOTS: usize = 32;
/// A note is damped once this many have followed it, so that its slot is quiet when it is taken.
const POLYPHONY: usize = 24;
/// The modes of all the notes that are held at once, which is a budget of work. The oldest is lifted.
const MOST_HELD_MODES: usize = 3000;
/// The same for one note under a damper, which may land on all of them.
const MOST_DAMPED_MODES: usize = 320;
/// The partials of each note whose amplitudes can be read.
const METERED: usize = 320;
const COMMANDS: usize = 256;
/// A change of volume glides over about this time.
const GLIDE_S: f64 = 0.03;

/// More sound for a player to add to its notes. It is called on the audio thread.
pub trait Backing: Send {
    /// Adds its next frames. Once it `is_replaced`, it should fade away.
    fn add_to(&mut self, output: &mut [Frame], is_replaced: bool);
}

/// Each but the last two is for a slot.
enum Command {
    Start(Box<Body>, Touch),
    Touch(Touch),
    Adjust(Held),
    Move(usize, Box<[f64]>),
    /// What is held at one of its places.
    Lift(usize),
    Damp,
    Process(Box<Chain>),
    Back(Option<Box<dyn Backing>>),
}

impl Command {
    fn holds_memory(&self) -> bool {
        matches!(self, Self::Start(..) | Self::Move(..) | Self::Process(_) | Self::Back(_))
    }

    /// Whether a player that has stalled can do without it. Nothing that ends a sound is such.
    fn may_be_dropped(&self) -> bool {
        matches!(self, Self::Start(..) | Self::Adjust(_) | Self::Move(..))
    }
}

struct Shared {
    fault: OnceLock<String>,
    /// Floats, as bits.
    volume: AtomicU32,
    amplitudes: Vec<[AtomicU32; METERED]>,
}

/// Names one note.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ticket(usize);

/// Starts and stops notes, and hears what they do.
pub struct Remote {
    settings: Settings,
    commands: QueueSender<(usize, Command)>,
    retired: Consumer<Command>,
    heard: Consumer<Frame>,
    shared: Arc<Shared>,
    notes: usize,
    /// Those of the note in each slot.
    modes: [usize; SLOTS],
    /// The notes that may be held.
    held: VecDeque<Ticket>,
}

/// Renders what its remote asks for. Full scale is 1.
pub struct Player {
    engine: Engine,
    /// The present one, and the one that it replaced.
    backings: [Option<Box<dyn Backing>>; 2],
    chain: Box<Chain>,
    limiter: Limiter,
    commands: QueueReceiver<(usize, Command)>,
    retired: Producer<Command>,
    heard: Producer<Frame>,
    shared: Arc<Shared>,
    gain: f32,
    glide: f32,
}

impl Player {
    /// A silent player at full volume, and its remote.
    pub fn new(rate_hz: f64) -> (Self, Remote) {
        let settings = Settings::live(rate_hz);
        let (send_commands, commands) = queue(COMMANDS);
        // The remote empties this before each command, so it has room for all that hold memory.
        let (retired, take_retired) = RingBuffer::new(2 * COMMANDS);
        let (heard, take_heard) = RingBuffer::new(rate_hz as usize);
        let shared = Arc::new(Shared {
            fault: OnceLock::new(),
            volume: 1_f32.to_bits().into(),
            amplitudes: (0..SLOTS).map(|_| std::array::from_fn(|_| 0.into())).collect(),
        });
        let player = Self {
            engine: Engine::new(&vec![Voice::rigid(Vec::new()); SLOTS], settings).budgeted(),
            backings: [None, None],
            chain: Chain::new(&Effects::default(), rate_hz).into(),
            limiter: Limiter::new(rate_hz),
            commands,
            retired,
            heard,
            shared: shared.clone(),
            gain: 1.0,
            glide: (GLIDE_S * rate_hz).recip() as f32,
        };
        let remote = Remote {
            settings,
            commands: send_commands,
            retired: take_retired,
            heard: take_heard,
            shared,
            notes: 0,
            modes: [0; SLOTS],
            held: VecDeque::new(),
        };
        (player, remote)
    }

    /// As [`Engine::accelerate`], before its first frame. It must then stay off the audio thread.
    pub fn accelerate(&mut self, accelerator: Result<Box<dyn Accelerator>, String>) {
        self.engine.accelerate(accelerator);
    }

    /// Fills `output` with the next frames. On the CPU it does not allocate, lock or wait.
    pub fn render(&mut self, output: &mut [Frame]) {
        while let Some((slot, mut command)) = self.commands.pop() {
            let body = &mut self.engine.bodies[slot];
            match &mut command {
                Command::Start(new, touch) => {
                    self.engine.exchange(slot, new);
                    self.shared.amplitudes[slot].iter().for_each(|bits| bits.store(0, Relaxed));
                    self.engine.touch(slot, 0, *touch);
                }
                Command::Touch(touch) => self.engine.touch(slot, 0, *touch),
                Command::Adjust(held) => {
                    body.contacts.held().for_each(|junction| junction.adjust(*held))
                }
                Command::Move(place, inputs) => body.move_place(*place, inputs),
                Command::Lift(place) => {
                    let there = body.contacts.held().filter(|junction| junction.place() == *place);
                    there.for_each(|junction| junction.lift());
                }
                Command::Damp => self.engine.damp(slot),
                Command::Process(chain) => std::mem::swap(chain, &mut self.chain),
                Command::Back(backing) => {
                    self.backings.iter_mut().for_each(|own| std::mem::swap(backing, own));
                }
            }
            if command.holds_memory() {
                let _ = self.retired.push(command);
            }
        }
        self.engine.render(&mut std::iter::empty().peekable(), output);
        self.engine.read_back();
        if let Some(cause) = self.engine.take_fault() {
            let _ = self.shared.fault.set(cause);
        }
        for (body, meter) in self.engine.bodies.iter().zip(&self.shared.amplitudes) {
            for (index, amplitude) in body.amplitudes().filter(|partial| partial.0 < METERED) {
                meter[index].store(amplitude.to_bits(), Relaxed);
            }
        }

        for (backing, is_replaced) in self.backings.iter_mut().zip([false, true]) {
            backing.iter_mut().for_each(|backing| backing.add_to(output, is_replaced));
        }
        self.chain.process(output);
        let volume = f32::from_bits(self.shared.volume.load(Relaxed));
        for frame in &mut *output {
            self.gain += (volume - self.gain) * self.glide;
            *frame = frame.map(|sample| sample * self.gain);
        }
        self.limiter.process(output);
        // If nobody is listening, the copy is dropped.
        let _ = output.iter().try_for_each(|&frame| self.heard.push(frame));
    }
}

impl Remote {
    /// Samples a second.
    pub fn rate_hz(&self) -> f64 {
        self.settings.rate_hz
    }

    /// Touches a voice as soon as it can, beside any that are ringing. It is dropped if the player
    /// has stopped taking notes.
    pub fn strike(&mut self, voice: &Voice, touch: impl Into<Touch>) -> Option<Ticket> {
        let (note, touch) = (Ticket(self.notes), touch.into());
        self.send(note, Command::Start(Body::new(voice, self.settings).into(), touch))?;
        if let Some(oldest) = self.notes.checked_sub(POLYPHONY) {
            self.damp(Ticket(oldest));
        }
        self.notes += 1;
        self.modes[note.0 % SLOTS] = voice.partials.len();
        self.held.extend(matches!(touch, Touch::Held(..)).then_some(note));
        while self.held.len() > 1
            && self.held.iter().map(|held| self.modes[held.0 % SLOTS]).sum::<usize>()
                > MOST_HELD_MODES
        {
            self.lift(self.held[0]);
        }
        Some(note)
    }

    /// Lands a damper on a note in place of any that it has, or with none lifts that. A note with too
    /// many modes for the budget is silenced instead.
    pub fn lay_damper(&mut self, note: Ticket, damper: Option<Touch>) {
        self.send(note, Command::Lift(1));
        match damper {
            Some(_) if self.modes[note.0 % SLOTS] > MOST_DAMPED_MODES => self.damp(note),
            Some(damper) => _ = self.send(note, Command::Touch(damper)),
            None => {}
        }
    }

    /// Changes the settings of what is held on a note.
    pub fn adjust(&mut self, note: Ticket, held: Held) {
        self.send(note, Command::Adjust(held));
    }

    /// Moves what is held on a note, or with `is_other` its damper, to where its partials have these inputs.
    pub fn move_place(&mut self, note: Ticket, is_other: bool, inputs: Box<[f64]>) {
        self.send(note, Command::Move(is_other.into(), inputs));
    }

    /// Takes off the tool that is held on a note, and leaves it ringing.
    pub fn lift(&mut self, note: Ticket) {
        self.held.retain(|&held| held != note);
        self.send(note, Command::Lift(0));
    }

    /// Silences a note within a tenth of a second, as a hand would.
    pub fn damp(&mut self, note: Ticket) {
        self.held.retain(|&held| held != note);
        self.send(note, Command::Damp);
    }

    /// Replaces the effects, and their tails with them, by some that were built for its rate.
    pub fn set_effects(&mut self, chain: Chain) {
        self.send(Ticket(self.notes), Command::Process(chain.into()));
    }

    /// Replaces the backing.
    pub fn set_backing(&mut self, backing: Option<Box<dyn Backing>>) {
        self.send(Ticket(self.notes), Command::Back(backing));
    }

    fn send(&mut self, note: Ticket, command: Command) -> Option<()> {
        while self.retired.pop().is_ok() {}
        let slot = self.slot(note)?;
        if command.may_be_dropped() {
            return self.commands.offer((slot, command)).then_some(());
        }
        self.commands.send((slot, command));
        Some(())
    }

    /// The size of the state of each of a note's first partials, which for a mass-normalised mode is
    /// the amplitude of its velocity. It is `None` once later notes have taken its place.
    pub fn amplitudes(&self, note: Ticket) -> Option<impl Iterator<Item = f32>> {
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
    pub fn take_heard(&mut self) -> Vec<Frame> {
        (0..self.heard.slots()).filter_map(|_| self.heard.pop().ok()).collect()
    }

    fn slot(&self, Ticket(note): Ticket) -> Option<usize> {
        (note + SLOTS >= self.notes).then_some(note % SLOTS)
    }
}
