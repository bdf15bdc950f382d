//! A show that is heard as it goes.
//!
//! Rigid bodies allocate, so they and their engine run on a thread of their own, a little ahead of the
//! audio thread. That only copies frames, and so sets the pace.

use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use eigentone_synth::{Backing, Engine, Frame, Settings};
use rtrb::{Consumer, Producer, RingBuffer};

use crate::{Cast, Pose, Show};

const HOP: usize = 128;
const AHEAD_S: f64 = 0.06;
const NAP: Duration = Duration::from_millis(3);
/// A usual blow's share of full scale.
const PEAK: f64 = 0.15;
/// The share of a change of that gain which each frame makes.
const GLIDE: f32 = 1e-3;

/// What a person does to it.
#[derive(Debug, Clone)]
pub enum Move {
    /// Things that have not changed go on as they were.
    Recast(Arc<Cast>),
    /// Whether time passes. What rings goes on ringing.
    Play(bool),
    /// Back to the start.
    Rewind,
    /// Pulls a thing to a place, or lets it go at the speed that it has.
    Hold(Option<(usize, [f64; 2])>),
}

/// How it stands.
#[derive(Debug, Clone, Default)]
pub struct Glimpse {
    /// What is being played.
    pub cast: Arc<Cast>,
    /// For each of its things, where it is if it is on stage, and roughly its level against full scale.
    pub poses: Vec<(Option<Pose>, f64)>,
    /// From its start.
    pub time_s: f64,
    /// In that time.
    pub collisions: u64,
}

/// Its thread ends when it is dropped.
pub struct Live {
    moves: Sender<Move>,
    glimpse: Arc<Mutex<Glimpse>>,
}

struct Feed(Consumer<Frame>);

impl Backing for Feed {
    fn add_to(&mut self, output: &mut [Frame], is_replaced: bool) {
        // What is left of one that was replaced fades as it runs out.
        let whole = self.0.buffer().capacity() as f32;
        for frame in output {
            let gain = if is_replaced { self.0.slots() as f32 / whole } else { 1.0 };
            let Ok(own) = self.0.pop() else { return };
            *frame = [0, 1].map(|ear| frame[ear] + gain * own[ear]);
        }
    }
}

impl Live {
    /// Empty and paused, with its sound for a player.
    pub fn new(rate_hz: f64) -> (Self, Box<dyn Backing>) {
        let ((moves, taken), glimpse) = (mpsc::channel(), Arc::<Mutex<Glimpse>>::default());
        let (frames, feed) = RingBuffer::new((AHEAD_S * rate_hz) as usize + HOP);
        let shown = glimpse.clone();
        std::thread::spawn(move || Runner::new(rate_hz).run(&taken, frames, &shown));
        (Self { moves, glimpse }, Box::new(Feed(feed)))
    }

    /// It takes effect with the next hop.
    pub fn make(&self, own: Move) {
        let _ = self.moves.send(own);
    }

    /// The latest.
    pub fn glimpse(&self) -> Glimpse {
        self.glimpse.lock().expect("nothing panics while it is held").clone()
    }
}

struct Runner {
    cast: Arc<Cast>,
    show: Show,
    engine: Engine,
    rate_hz: f64,
    is_playing: bool,
    /// The frames that the show has played, and that the engine has.
    played: u64,
    rendered: u64,
    /// From pascals to full scale, as it should be and as it is.
    gains: [f32; 2],
}

impl Runner {
    fn new(rate_hz: f64) -> Self {
        let (cast, is_playing, played, rendered, gains) = Default::default();
        let engine = Engine::new(&[], Settings { hop: HOP, ..Settings::live(rate_hz) });
        Self {
            cast,
            show: Show::empty(rate_hz),
            engine,
            rate_hz,
            is_playing,
            played,
            rendered,
            gains,
        }
    }

    fn run(mut self, moves: &Receiver<Move>, mut frames: Producer<Frame>, shown: &Mutex<Glimpse>) {
        loop {
            match moves.try_recv() {
                Ok(own) => self.obey(own),
                Err(TryRecvError::Disconnected) => return,
                Err(TryRecvError::Empty) => {
                    for _ in 0..frames.slots() / HOP {
                        let _ = self.hop().into_iter().try_for_each(|frame| frames.push(frame));
                    }
                    let glimpse = self.glimpse();
                    *shown.lock().expect("nothing panics while it is held") = glimpse;
                    std::thread::sleep(NAP);
                }
            }
        }
    }

    fn obey(&mut self, own: Move) {
        match own {
            Move::Recast(cast) => {
                self.show
                    .recast(&cast)
                    .for_each(|(index, voice)| self.engine.set_voice(index, &voice));
                (self.gains[0], self.cast) = ((PEAK / cast.usual_pa()) as f32, cast);
            }
            Move::Play(is_playing) => self.is_playing = is_playing,
            Move::Hold(held) => self.show.world.hold(held),
            Move::Rewind => {
                (self.show, self.played) = (Show::empty(self.rate_hz), 0);
                (self.engine, self.rendered) = (Self::new(self.rate_hz).engine, 0);
                self.obey(Move::Recast(self.cast.clone()));
            }
        }
    }

    fn hop(&mut self) -> [Frame; HOP] {
        let (mut strikes, mut sound, start) = (Vec::new(), [[0.0; 2]; HOP], self.played);
        if self.is_playing {
            self.played += HOP as u64;
            self.show.advance(self.played, &mut strikes);
        }
        strikes
            .iter_mut()
            .for_each(|own| own.frame = own.frame.saturating_sub(start) + self.rendered);
        self.engine.render(&mut strikes.into_iter().peekable(), &mut sound);
        self.rendered += HOP as u64;
        sound.map(|frame| {
            self.gains[1] += GLIDE * (self.gains[0] - self.gains[1]);
            frame.map(|pa| pa * self.gains[1])
        })
    }

    fn glimpse(&self) -> Glimpse {
        Glimpse {
            cast: self.cast.clone(),
            poses: self
                .show
                .poses()
                .map(|(pose, pa)| (pose, pa * f64::from(self.gains[0])))
                .collect(),
            time_s: self.played as f64 / self.rate_hz,
            collisions: self.show.collisions(),
        }
    }
}
