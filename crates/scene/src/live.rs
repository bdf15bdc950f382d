//! A simulation that is heard as it goes.
//!
//! Rigid bodies allocate, so they and their engine run on a worker of the caller's, a little ahead
//! of the audio thread. That thread only copies frames, and so sets the pace.

use std::sync::mpsc::{self, Sender, TryRecvError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use eigentone_synth::{Backing, Engine, EngineSettings, Frame};
use rtrb::{Consumer, RingBuffer};

use crate::{Simulation, SolvedScene, ThingState};

const HOP: usize = EngineSettings::LIVE_HOP;
const AHEAD_S: f64 = 0.06;

/// A typical blow's share of full scale.
const PEAK: f64 = 0.15;
/// The share of a change of gain that each frame makes.
const GLIDE: f32 = 1e-3;

/// What a person does to a live simulation.
#[derive(Debug, Clone)]
pub enum SceneCommand {
    /// Replaces the scene. Things that have not changed go on as they were.
    Load(Arc<SolvedScene>),
    /// Starts or pauses time. What rings goes on ringing.
    Play(bool),
    /// Goes back to the start.
    Rewind,
    /// Pulls a thing towards a position.
    Hold {
        /// The thing's index in the scene.
        thing: usize,
        /// The position that the thing is pulled to.
        at_mm: [f64; 2],
    },
    /// Lets go of the thing that is held, at the speed that it has.
    Release,
}

/// The state of a live simulation at one moment.
#[derive(Debug, Clone, Default)]
pub struct Snapshot {
    /// The scene that is being played.
    pub solved: Arc<SolvedScene>,
    /// The state of each of the scene's things, with its level against full scale.
    pub things: Vec<ThingState>,
    /// The time since the start.
    pub time_s: f64,
    /// The number of collisions since the start.
    pub collisions: u64,
}

/// Controls a simulation that is heard as it goes.
pub struct LiveSimulation {
    commands: Sender<SceneCommand>,
    snapshot: Arc<Mutex<Snapshot>>,
}

struct SceneSound(Consumer<Frame>);

impl Backing for SceneSound {
    fn add_to(&mut self, output: &mut [Frame], is_replaced: bool) {
        // What is left of one that was replaced fades as it runs out.
        let whole = self.0.buffer().capacity() as f32;
        for frame in output {
            let gain = if is_replaced { self.0.slots() as f32 / whole } else { 1.0 };
            let Ok(sound) = self.0.pop() else { return };
            *frame = [0, 1].map(|ear| frame[ear] + gain * sound[ear]);
        }
    }
}

impl LiveSimulation {
    /// How long to wait between two calls of the worker's closure.
    pub const POLL_INTERVAL: Duration = Duration::from_millis(3);

    /// An empty, paused simulation, its sound for a player, and the closure that does its work.
    ///
    /// The closure follows the commands and tops up the sound. Call it off the audio thread, every
    /// [`Self::POLL_INTERVAL`], until it returns false, as it does once the simulation is dropped.
    pub fn new(rate_hz: f64) -> (Self, Box<dyn Backing>, impl FnMut() -> bool + Send + 'static) {
        let (commands, received) = mpsc::channel();
        let snapshot = Arc::<Mutex<Snapshot>>::default();
        let (mut frames, sound) = RingBuffer::new((AHEAD_S * rate_hz) as usize + HOP);
        let shared = snapshot.clone();
        let mut runner = Runner::new(rate_hz);
        let poll = move || {
            loop {
                match received.try_recv() {
                    Ok(command) => runner.apply(command),
                    Err(TryRecvError::Empty) => break,
                    Err(TryRecvError::Disconnected) => return false,
                }
            }
            for _ in 0..frames.slots() / HOP {
                let _ = runner.hop().into_iter().try_for_each(|frame| frames.push(frame));
            }
            let snapshot = runner.snapshot();
            *shared.lock().expect("nothing panics while it is held") = snapshot;
            true
        };
        (Self { commands, snapshot }, Box::new(SceneSound(sound)), poll)
    }

    /// Sends a command, which takes effect with the next hop.
    pub fn send(&self, command: SceneCommand) {
        let _ = self.commands.send(command);
    }

    /// The latest state of the simulation.
    pub fn snapshot(&self) -> Snapshot {
        self.snapshot.lock().expect("nothing panics while it is held").clone()
    }
}

struct Runner {
    solved: Arc<SolvedScene>,
    simulation: Simulation,
    engine: Engine,
    rate_hz: f64,
    is_playing: bool,
    /// The frames that the simulation has played, and that the engine has rendered.
    played_frames: u64,
    rendered_frames: u64,
    /// The gain from pascals to full scale, and the one that glides towards it.
    target_gain: f32,
    gain: f32,
}

impl Runner {
    fn new(rate_hz: f64) -> Self {
        Self {
            solved: Arc::default(),
            simulation: Simulation::empty(rate_hz),
            engine: Engine::new(&[], EngineSettings::live(rate_hz)),
            rate_hz,
            is_playing: false,
            played_frames: 0,
            rendered_frames: 0,
            target_gain: 0.0,
            gain: 0.0,
        }
    }

    fn apply(&mut self, command: SceneCommand) {
        match command {
            SceneCommand::Load(solved) => {
                self.simulation
                    .load(&solved)
                    .for_each(|(index, voice)| self.engine.set_voice(index, &voice));
                self.target_gain = (PEAK / solved.typical_pa()) as f32;
                self.solved = solved;
            }
            SceneCommand::Play(is_playing) => self.is_playing = is_playing,
            SceneCommand::Hold { thing, at_mm } => self.simulation.world.hold(thing, at_mm),
            SceneCommand::Release => self.simulation.world.held = None,
            SceneCommand::Rewind => {
                let Self { target_gain, gain, is_playing, .. } = *self;
                *self = Self {
                    solved: self.solved.clone(),
                    target_gain,
                    gain,
                    is_playing,
                    ..Self::new(self.rate_hz)
                };
                self.apply(SceneCommand::Load(self.solved.clone()));
            }
        }
    }

    fn hop(&mut self) -> [Frame; HOP] {
        let mut events = Vec::new();
        let mut sound = [[0.0; 2]; HOP];
        let start = self.played_frames;
        if self.is_playing {
            self.played_frames += HOP as u64;
            self.simulation.advance(self.played_frames, &mut events);
        }
        events.iter_mut().for_each(|event| {
            event.frame = event.frame.saturating_sub(start) + self.rendered_frames
        });
        self.engine.render(&mut events.into_iter().peekable(), &mut sound);
        self.rendered_frames += HOP as u64;
        sound.map(|frame| {
            self.gain += GLIDE * (self.target_gain - self.gain);
            frame.map(|pa| pa * self.gain)
        })
    }

    fn snapshot(&self) -> Snapshot {
        let gain = f64::from(self.target_gain);
        let scaled = |state: ThingState| ThingState { level: state.level * gain, ..state };
        Snapshot {
            solved: self.solved.clone(),
            things: self.simulation.thing_states().map(scaled).collect(),
            time_s: self.played_frames as f64 / self.rate_hz,
            collisions: self.simulation.collisions(),
        }
    }
}
