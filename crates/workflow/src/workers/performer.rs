//! Playing keys and a score on whatever an editor has open, and keeping what is heard.
//!
//! The editor, the MIDI ports' threads and a timer share one state under a lock, so that no key and no note of the
//! score waits for a frame. The audio thread never takes that lock.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use eigentone_instrument::ensemble::Keys;
use eigentone_instrument::live::{ScoreCursor, Solo};
use eigentone_model::Note;
use eigentone_music::{Action, Origin, Receiver, Score, TakeRecorder, Transport};
use eigentone_synth::{Frame, PlayerHandle};

use crate::Host;
use crate::host::Threads;
use crate::knobs::Knob;

/// How often the score is scheduled and the output is read.
const TICK: Duration = Duration::from_millis(10);
/// How long a note is remembered for drawing.
const REMEMBERED: Duration = Duration::from_secs(1);
/// The controllers that select or set parameters, or change a channel's mode, and so cannot be learned.
const RESERVED_CONTROLLERS: [std::ops::RangeInclusive<u8>; 5] =
    [0..=0, 6..=6, 32..=64, 96..=101, 120..=127];

/// A handle on the shared state. The timer stops once every clone is dropped.
#[derive(Clone)]
pub struct Performer(Arc<Mutex<PerformerState>>);

/// The player, and all that plays on it.
pub struct PerformerState {
    /// Plays the design that is being edited.
    pub solo: Solo,
    /// Plays the ensemble, if one is heard.
    pub keys: Option<Keys>,
    /// Where the editor's own keys are routed from, and so are those of a channel that no set takes.
    pub origin: Origin,
    /// The controller that turns each knob.
    pub controllers: BTreeMap<Knob, u8>,
    /// The knob that takes the next controller to move.
    pub learning: Option<Knob>,
    /// The knobs that controllers have turned, each with its new position from 0 to 1.
    pub turned: BTreeMap<Knob, f64>,
    /// What has been heard and played lately.
    pub recorder: TakeRecorder,
    handle: Option<PlayerHandle>,
    /// The MIDI state. It outlasts the keys, so that an edit loses no tuning, zone or bend range.
    receiver: Receiver,
    score: Arc<Score>,
    transport: Arc<Transport>,
    cursor: ScoreCursor,
    /// The output that the editor has not yet taken, up to a second of it.
    unseen: Vec<Frame>,
    /// When each key was last pressed.
    pressed: BTreeMap<(Origin, Note), Duration>,
    was_sounding: bool,
    threads: Arc<dyn Threads>,
    notify: Box<dyn Fn() + Send>,
}

impl Performer {
    /// The port of the editor's own keys. MIDI ports count from the next.
    pub const OWN_PORT: usize = 0;

    /// Starts the timer. `notify` is called, from any thread, when a key, a knob or a sound needs drawing.
    pub fn new(host: &Host, transport: Arc<Transport>, notify: impl Fn() + Send + 'static) -> Self {
        let state = Arc::new(Mutex::new(PerformerState {
            solo: Solo::default(),
            keys: None,
            origin: Origin::default(),
            controllers: BTreeMap::new(),
            learning: None,
            turned: BTreeMap::new(),
            recorder: TakeRecorder::new(48e3),
            handle: None,
            receiver: Receiver::default(),
            score: Arc::default(),
            transport,
            cursor: ScoreCursor::default(),
            unseen: Vec::new(),
            pressed: BTreeMap::new(),
            was_sounding: false,
            threads: host.threads.clone(),
            notify: Box::new(notify),
        }));
        let shared = Arc::downgrade(&state);
        let threads = host.threads.clone();
        host.threads.spawn(Box::new(move || {
            while shared.upgrade().map(|state| Self(state).lock().tick()).is_some() {
                threads.sleep(TICK);
            }
        }));
        Self(state)
    }

    /// The state. Hold it briefly, since notes wait for it.
    pub fn lock(&self) -> MutexGuard<'_, PerformerState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl PerformerState {
    /// Moves to a new player. What was recorded is kept unless the sample rate changes.
    pub fn connect(&mut self, handle: PlayerHandle) {
        if handle.rate_hz() != self.recorder.rate_hz() {
            self.recorder = TakeRecorder::new(handle.rate_hz());
        }
        self.handle = Some(handle);
        self.keys = None;
        self.cursor = ScoreCursor::default();
        self.solo.forget_notes();
    }

    /// The player's handle, once there is one.
    pub fn handle(&mut self) -> Option<&mut PlayerHandle> {
        self.handle.as_mut()
    }

    /// Replaces the score that the solo follows.
    pub fn set_score(&mut self, score: Arc<Score>) {
        self.handle.iter_mut().for_each(|handle| self.solo.let_go_of_score(handle));
        self.score = score;
    }

    /// Follows one MIDI message from a port.
    pub fn play(&mut self, port: usize, bytes: &[u8]) {
        if let &[0xb0..0xc0, controller, value] = bytes
            && self.turn_knobs(controller, value)
        {
            return (self.notify)();
        }
        self.read_output();
        self.recorder.play(bytes);
        let Self { receiver, solo, keys, handle, pressed, threads, notify, .. } = self;
        receiver.take_live(port, bytes, |action| {
            let mut origin = self.origin;
            if let Action::Press(press) = action {
                if port != Performer::OWN_PORT
                    && keys.as_ref().is_some_and(|keys| keys.takes(press.origin()))
                {
                    origin = press.origin();
                }
                pressed.insert((origin, press.note), threads.now());
                notify();
            }
            keys.iter_mut().for_each(|keys| keys.follow_from(origin, action));
            handle.iter_mut().for_each(|handle| solo.follow(action, origin, handle));
        });
    }

    /// Presses one of the editor's own keys or, with a velocity of 0, lets it up.
    pub fn play_key(&mut self, number: u8, velocity: u8) {
        self.play(Performer::OWN_PORT, &[0x90, number, velocity]);
    }

    /// Plays a pitch on the ensemble and leaves it ringing. A continuous tool is held for a time.
    pub fn audition(&mut self, origin: Origin, note: Note, velocity: u8, hold_s: f64) {
        self.keys.iter_mut().for_each(|keys| keys.audition(origin, note, velocity, hold_s));
        self.pressed.insert((origin, note), self.threads.now());
        self.record_hit(note, velocity);
    }

    /// Writes down a blow that no key gave, as a note with no length.
    pub fn record_hit(&mut self, note: Note, velocity: u8) {
        self.read_output();
        self.recorder.play(&[0x90, note.number(), velocity]);
        self.recorder.play(&[0x80, note.number(), 0]);
    }

    /// The keys that have just been pressed, each with its age in seconds.
    pub fn pressed(&mut self) -> Vec<(Origin, Note, f64)> {
        let now = self.threads.now();
        self.pressed.retain(|_, time| now - *time < REMEMBERED);
        self.pressed
            .iter()
            .map(|(&(origin, note), &time)| (origin, note, (now - time).as_secs_f64()))
            .collect()
    }

    /// The output since the last call, up to a second of it.
    pub fn take_output(&mut self) -> Vec<Frame> {
        self.read_output();
        std::mem::take(&mut self.unseen)
    }

    /// Learns a controller or turns its knobs, and returns whether it has any.
    fn turn_knobs(&mut self, controller: u8, value: u8) -> bool {
        let is_reserved = RESERVED_CONTROLLERS.iter().any(|range| range.contains(&controller));
        self.controllers
            .extend(self.learning.take_if(|_| !is_reserved).map(|knob| (knob, controller)));
        // 64 is the middle, as it is for pan.
        let position = f64::from(value.saturating_sub(1)) / 126.0;
        let knobs = self.controllers.iter().filter(|(_, learned)| **learned == controller);
        self.turned.extend(knobs.clone().map(|(&knob, _)| (knob, position)));
        knobs.count() > 0
    }

    fn tick(&mut self) {
        if let Some(handle) = &mut self.handle {
            self.solo.follow_score(&self.score, &self.transport, &mut self.cursor, handle);
        }
        self.read_output();
    }

    fn read_output(&mut self) {
        let frames = self.handle.as_mut().map(PlayerHandle::take_output).unwrap_or_default();
        if frames.is_empty() {
            return;
        }
        let is_sounding = self.recorder.hear(&frames);
        if !std::mem::replace(&mut self.was_sounding, is_sounding) && is_sounding {
            self.unseen.drain(..self.unseen.len().saturating_sub(frames.len()));
            (self.notify)();
        }
        if self.unseen.len() > self.recorder.rate_hz() as usize {
            self.unseen.clear();
        }
        self.unseen.extend(frames);
    }
}
