//! The ensemble as it sounds: its solved bodies, its band, and the hands that play it live.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use eframe::egui::Context;
use eigentone_model::Note;
use eigentone_music::{Action, Meters, Origin, Receiver, Route, Source, Transport};
use eigentone_speaker::MidiIn;
use eigentone_workflow::ensemble::{Bandstand, Keys, Lineup, Programme, Roster};

use super::coverage::Coverage;
use crate::session::Session;

/// A pad glows for this long after its note.
const GLOW_S: f64 = 0.6;
const AUDITION_VELOCITY: u8 = 96;
/// How long a click holds a bow.
const AUDITION_S: f64 = 1.5;

/// The notes that have just been played, each with a glow from 1 to 0.
pub(super) type Lit = Vec<(Route, f32)>;

pub(super) struct Players {
    pub(super) transport: Arc<Transport>,
    pub(super) roster: Roster,
    /// The bodies that are still to be solved, until all can be heard.
    pub(super) waiting: Option<usize>,
    /// Why the ensemble cannot be played as it stands.
    pub(super) fault: Option<String>,
    pub(super) midi_in: Option<MidiIn>,
    /// Each sounding note's amplitudes of velocity, mode by mode.
    pub(super) motions: BTreeMap<Source, [f32; Meters::PARTIALS]>,
    bandstand: Bandstand,
    /// What that was last given, and the sound's count of backings then.
    given: Option<(Programme, u64)>,
    meters: Option<(Meters, Vec<Source>)>,
    /// A body that is to be heard once its change has been solved.
    due: Option<Source>,
    /// Shared with the MIDI ports' threads, so that a key never waits for a frame.
    hands: Arc<Mutex<Hands>>,
}

#[derive(Default)]
struct Hands {
    /// It outlasts the keys, so that an edit loses no tuning, zone or bend range.
    receiver: Receiver,
    keys: Option<Keys>,
    pressed: BTreeMap<(Origin, Note), Instant>,
}

fn locked(hands: &Mutex<Hands>) -> MutexGuard<'_, Hands> {
    hands.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Players {
    pub(super) fn new(context: &Context) -> Self {
        let (transport, roster, fault, midi_in, motions, given, meters, due, hands) =
            Default::default();
        let context = context.clone();
        let bandstand = Bandstand::new(move || context.request_repaint());
        Self {
            transport,
            roster,
            waiting: Some(0),
            fault,
            midi_in,
            motions,
            bandstand,
            given,
            meters,
            due,
            hands,
        }
    }

    /// Gives the bandstand any settled change, and takes what it has made ready.
    pub(super) fn follow(&mut self, coverage: &Coverage, session: &mut Session, is_settled: bool) {
        let (compute, backing) = (session.solver().compute.clone(), session.sound.backings);
        let Some(remote) = session.sound.remote() else { return };
        let Coverage { ensemble, score, .. } = coverage;
        let is_given = self
            .given
            .as_ref()
            .is_some_and(|(given, own)| Arc::ptr_eq(&given.ensemble, ensemble) && *own == backing);
        if !is_given && is_settled {
            let (ensemble, score, transport) =
                (ensemble.clone(), score.clone(), self.transport.clone());
            let programme = Programme { ensemble, score, transport, rate_hz: remote.rate_hz() };
            let fault =
                programme.ensemble.validate().err().filter(|_| !programme.ensemble.sets.is_empty());
            self.fault = fault.map(|fault| fault.to_string());
            if self.fault.is_none() {
                self.bandstand.give(programme.clone(), compute);
                self.waiting = Some(0);
            }
            self.given = Some((programme, backing));
        }
        for bulletin in self.bandstand.bulletins() {
            self.waiting = Some(bulletin.waiting).filter(|&waiting| waiting > 0);
            self.roster = bulletin.roster;
            match bulletin.lineup {
                Some(Ok(Lineup { band, keys, meters, sources })) => {
                    remote.set_backing(Some(Box::new(band)));
                    (locked(&self.hands).keys, self.meters) = (Some(keys), Some((meters, sources)));
                }
                Some(Err(cause)) => {
                    remote.set_backing(None);
                    self.transport.set_playing(false);
                    (self.fault, self.meters) = (Some(cause), None);
                }
                None => {}
            }
        }
        if let Some(source) = self.due.take_if(|_| is_given && self.waiting.is_none()) {
            self.audition_body(source);
        }
    }

    /// Reads the meters. The voices of one body add by their energies.
    pub(super) fn listen(&mut self) {
        self.motions.clear();
        let Some((meters, sources)) = &self.meters else { return };
        for (voice, &source) in sources.iter().enumerate() {
            let amplitudes = meters.amplitudes(voice);
            if amplitudes.iter().any(|&own| own > 0.0) {
                let sums = self.motions.entry(source).or_default();
                sums.iter_mut().zip(amplitudes).for_each(|(sum, own)| *sum = sum.hypot(own));
            }
        }
    }

    pub(super) fn audition(&self, origin: Origin, note: Note) {
        let mut hands = locked(&self.hands);
        hands
            .keys
            .iter_mut()
            .for_each(|keys| keys.audition((origin, note), AUDITION_VELOCITY, AUDITION_S));
        hands.pressed.insert((origin, note), Instant::now());
    }

    pub(super) fn audition_body(&self, source: Source) {
        if let Some(keys) = &mut locked(&self.hands).keys {
            keys.audition_body(source, AUDITION_VELOCITY, AUDITION_S);
        }
    }

    pub(super) fn audition_when_ready(&mut self, source: Source) {
        self.due = Some(source);
    }

    /// Listens to every MIDI port.
    pub(super) fn open_ports(&mut self, context: &Context) -> Result<(), String> {
        let (hands, context) = (self.hands.clone(), context.clone());
        let hear = move |port: usize, bytes: &[u8]| {
            let mut hands = locked(&hands);
            for action in hands.receiver.take_live(port, bytes) {
                hands.keys.iter_mut().for_each(|keys| keys.follow(action));
                if let Action::Press(press) = action {
                    hands.pressed.insert((press.origin(), press.note), Instant::now());
                    context.request_repaint();
                }
            }
        };
        self.midi_in = Some(MidiIn::open("", hear)?);
        Ok(())
    }

    pub(super) fn lit(&self, coverage: &Coverage) -> Lit {
        let (now_s, onsets) = (self.transport.position_s(), &coverage.score.onsets);
        let [from, to] = [now_s - GLOW_S, now_s]
            .map(|time_s| onsets.partition_point(|own| own.time_s <= time_s));
        let scored = onsets[from..to].iter().filter(|_| self.transport.is_playing());
        let scored = scored.map(|onset| (coverage.routes_of(onset), now_s - onset.time_s));

        let pressed = &mut locked(&self.hands).pressed;
        pressed.retain(|_, time| time.elapsed().as_secs_f64() < GLOW_S);
        let live = pressed.iter().map(|(&(origin, note), time)| {
            (coverage.routes(origin, note), time.elapsed().as_secs_f64())
        });
        let glowing = scored.chain(live).flat_map(|(routes, age_s)| {
            routes.iter().map(move |&route| (route, (1.0 - age_s / GLOW_S).max(0.0) as f32))
        });
        glowing.collect()
    }
}
