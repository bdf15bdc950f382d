//! Playing the engine live: a [`Player`] on the audio thread, and a [`Remote`] anywhere else.
//!
//! The remote builds each note's tables and sends them through a wait-free queue. The player sends
//! back the ones that it replaces, so that it never allocates or frees.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use rtrb::{Consumer, Producer, RingBuffer};

use crate::body::Body;
use crate::{Accelerator, Engine, Frame, Limiter, Pulse, Settings, Strike, Strikes, Voice};

/// Notes take these in turn.
const SLOTS: usize = 32;
/// A note is damped once this many have followed it, so that its slot is quiet when it is taken.
const POLYPHONY: usize = 24;
/// The partials of each note whose amplitudes can be read.
const METERED: usize = 320;
const COMMANDS: usize = 256;
/// A change of volume glides over about this time.
const GLIDE_S: f64 = 0.03;

enum Command {
    Strike(usize, Box<Body>, Pulse),
    Damp(usize),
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
    commands: Producer<Command>,
    retired: Consumer<Box<Body>>,
    heard: Consumer<Frame>,
    shared: Arc<Shared>,
    notes: usize,
}

/// Renders what its remote asks for. Full scale is 1.
pub struct Player {
    engine: Engine,
    limiter: Limiter,
    commands: Consumer<Command>,
    retired: Producer<Box<Body>>,
    heard: Producer<Frame>,
    shared: Arc<Shared>,
    due: Due,
    gain: f32,
    glide: f32,
}

/// For each slot, a blow that begins with the next hop.
struct Due([Option<Pulse>; SLOTS]);

impl Strikes for Due {
    fn next_before(&mut self, _: u64) -> Option<Strike> {
        let mut slots = self.0.iter_mut().enumerate();
        slots.find_map(|(voice, pulse)| Some(Strike { frame: 0, voice, pulse: pulse.take()? }))
    }
}

impl Player {
    /// A silent player at full volume, and its remote.
    pub fn new(rate_hz: f64) -> (Self, Remote) {
        let settings = Settings::live(rate_hz);
        let (send_commands, commands) = RingBuffer::new(COMMANDS);
        // The remote empties this before each strike, so it has room for every command's body.
        let (retired, take_retired) = RingBuffer::new(COMMANDS + 2);
        let (heard, take_heard) = RingBuffer::new(rate_hz as usize);
        let shared = Arc::new(Shared {
            fault: OnceLock::new(),
            volume: 1_f32.to_bits().into(),
            amplitudes: (0..SLOTS).map(|_| std::array::from_fn(|_| 0.into())).collect(),
        });
        let silent = Voice { partials: Vec::new(), struck_mass_kg: f64::INFINITY };
        let player = Self {
            engine: Engine::new(&vec![silent; SLOTS], settings),
            limiter: Limiter::new(rate_hz),
            commands,
            retired,
            heard,
            shared: shared.clone(),
            due: Due([None; SLOTS]),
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
        };
        (player, remote)
    }

    /// As [`Engine::accelerate`], before its first frame. It must then stay off the audio thread.
    pub fn accelerate(&mut self, accelerator: Result<Box<dyn Accelerator>, String>) {
        self.engine.accelerate(accelerator);
    }

    /// Fills `output` with the next frames. On the CPU it does not allocate, lock or wait.
    pub fn render(&mut self, output: &mut [Frame]) {
        while let Ok(command) = self.commands.pop() {
            match command {
                Command::Strike(slot, mut body, pulse) => {
                    self.engine.exchange(slot, &mut body);
                    self.shared.amplitudes[slot].iter().for_each(|bits| bits.store(0, Relaxed));
                    self.due.0[slot] = Some(pulse);
                    let _ = self.retired.push(body);
                }
                Command::Damp(slot) => self.engine.damp(slot),
            }
        }
        self.engine.render(&mut self.due, output);
        self.engine.read_back();
        if let Some(cause) = self.engine.take_fault() {
            let _ = self.shared.fault.set(cause);
        }
        for (body, meter) in self.engine.bodies.iter().zip(&self.shared.amplitudes) {
            for (index, amplitude) in body.amplitudes().filter(|partial| partial.0 < METERED) {
                meter[index].store(amplitude.to_bits(), Relaxed);
            }
        }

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

    /// Strikes a voice as soon as it can, beside any that are ringing. It is dropped if the player
    /// has stopped taking notes.
    pub fn strike(&mut self, voice: &Voice, pulse: Pulse) -> Option<Ticket> {
        while self.retired.pop().is_ok() {}
        let body = Box::new(Body::new(voice, self.settings));
        self.commands.push(Command::Strike(self.notes % SLOTS, body, pulse)).ok()?;
        if let Some(oldest) = self.notes.checked_sub(POLYPHONY) {
            self.damp(Ticket(oldest));
        }
        self.notes += 1;
        Some(Ticket(self.notes - 1))
    }

    /// Silences a note within a tenth of a second, as a hand would.
    pub fn damp(&mut self, note: Ticket) {
        if let Some(slot) = self.slot(note) {
            let _ = self.commands.push(Command::Damp(slot));
        }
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
