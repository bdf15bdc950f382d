//! The side of a player that runs on the audio thread.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use rtrb::{Producer, RingBuffer};

use super::command::{Command, METERED_PARTIALS, SLOTS, Shared};
use super::{Backing, PlayerHandle};
use crate::queue::{QueueReceiver, queue};
use crate::{Accelerator, EffectChain, Effects, Engine, EngineSettings, Frame, Limiter, Voice};

const QUEUE_CAPACITY: usize = 256;
/// A change of volume glides over about this time.
const GLIDE_S: f64 = 0.03;

/// A backing and those that it replaced, which may still ring.
const GENERATIONS: usize = 6;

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
        let handle = PlayerHandle::new(
            settings,
            send_commands,
            send_scheduled,
            take_retired,
            take_played,
            shared,
        );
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
