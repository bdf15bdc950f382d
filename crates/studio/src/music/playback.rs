//! The ensemble as it sounds: its solved bodies, its band, and its live input.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use eframe::egui::Context;
use eigentone_instrument::ensemble::{Keys, PlayRequest, PreparedEnsemble, SolvedNotes};
use eigentone_model::Note;
use eigentone_music::{Action, BodyNote, Meters, Origin, Receiver, Route, Transport};
use eigentone_speaker::{MidiOpener, MidiPorts};
use eigentone_workflow::Host;
use eigentone_workflow::workers::EnsembleWorker;
use web_time::Instant;

use super::coverage::Coverage;
use crate::session::Session;
use crate::task::waker;

/// A pad glows for this long after its note.
const GLOW_S: f64 = 0.6;
const AUDITION_VELOCITY: u8 = 96;
/// How long a click holds a bow.
const AUDITION_S: f64 = 1.5;

/// The notes that have just been played, each with a glow from 1 to 0.
pub(super) type Highlights = Vec<(Route, f32)>;

/// The ensemble's solved bodies, its transport, and its live input.
pub(super) struct Playback {
    pub(super) transport: Arc<Transport>,
    pub(super) solved_notes: SolvedNotes,
    /// The number of bodies that are still to be solved, or `None` once all can be heard.
    pub(super) waiting: Option<usize>,
    /// Why the ensemble cannot be played as it stands.
    pub(super) fault: Option<String>,
    pub(super) midi_in: Option<MidiPorts>,
    open_midi: MidiOpener,
    /// Each sounding note's amplitudes of velocity, mode by mode.
    pub(super) motions: BTreeMap<BodyNote, [f32; Meters::PARTIALS]>,
    worker: EnsembleWorker,
    /// The worker's last request, and the output's `backing_count` at that time.
    given: Option<(PlayRequest, u64)>,
    meters: Option<(Meters, Vec<BodyNote>)>,
    /// A body that is to be heard once its change has been solved.
    pending_audition: Option<BodyNote>,
    /// The live input, which the MIDI ports' threads share, so that a key never waits for a frame.
    live_input: Arc<Mutex<LiveInput>>,
}

#[derive(Default)]
struct LiveInput {
    /// The MIDI state. It outlasts the keys, so that an edit loses no tuning, zone or bend range.
    receiver: Receiver,
    keys: Option<Keys>,
    pressed: BTreeMap<(Origin, Note), Instant>,
}

fn locked(live_input: &Mutex<LiveInput>) -> MutexGuard<'_, LiveInput> {
    live_input.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Playback {
    pub(super) fn new(context: &Context, host: &Host, open_midi: MidiOpener) -> Self {
        Self {
            transport: Arc::default(),
            solved_notes: SolvedNotes::default(),
            waiting: Some(0),
            fault: None,
            midi_in: None,
            open_midi,
            motions: BTreeMap::new(),
            worker: EnsembleWorker::new(host, waker(context)),
            given: None,
            meters: None,
            pending_audition: None,
            live_input: Arc::default(),
        }
    }

    /// Gives the worker any finished edit, and takes what it has made ready.
    pub(super) fn update(&mut self, coverage: &Coverage, session: &mut Session, is_settled: bool) {
        let host = session.host().clone();
        let backing = session.sound.backing_count;
        let Some(handle) = session.sound.handle() else { return };
        let Coverage { ensemble, score, .. } = coverage;
        let is_given = self.given.as_ref().is_some_and(|(given, count)| {
            Arc::ptr_eq(&given.ensemble, ensemble) && *count == backing
        });
        if !is_given && is_settled {
            let ensemble = ensemble.clone();
            let score = score.clone();
            let transport = self.transport.clone();
            let request = PlayRequest { ensemble, score, transport, rate_hz: handle.rate_hz() };
            let fault =
                request.ensemble.validate().err().filter(|_| !request.ensemble.sets.is_empty());
            self.fault = fault.map(|fault| fault.to_string());
            if self.fault.is_none() {
                self.worker.submit(request.clone(), &host);
                self.waiting = Some(0);
            }
            self.given = Some((request, backing));
        }
        for update in self.worker.updates() {
            self.waiting = Some(update.waiting).filter(|&waiting| waiting > 0);
            self.solved_notes = update.solved;
            match update.prepared {
                Some(Ok(PreparedEnsemble { band, keys, meters, sources })) => {
                    handle.set_backing(Some(Box::new(band)));
                    locked(&self.live_input).keys = Some(keys);
                    self.meters = Some((meters, sources));
                }
                Some(Err(cause)) => {
                    handle.set_backing(None);
                    self.transport.set_playing(false);
                    self.fault = Some(cause.to_string());
                    self.meters = None;
                }
                None => {}
            }
        }
        if let Some(source) = self.pending_audition.take_if(|_| is_given && self.waiting.is_none())
        {
            self.audition_body(source);
        }
    }

    /// Reads the meters. The voices of one body add by their energies.
    pub(super) fn read_meters(&mut self) {
        self.motions.clear();
        let Some((meters, sources)) = &self.meters else { return };
        for (voice, &source) in sources.iter().enumerate() {
            let amplitudes = meters.amplitudes(voice);
            if amplitudes.iter().any(|&amplitude| amplitude > 0.0) {
                let sums = self.motions.entry(source).or_default();
                sums.iter_mut()
                    .zip(amplitudes)
                    .for_each(|(sum, amplitude)| *sum = sum.hypot(amplitude));
            }
        }
    }

    pub(super) fn audition(&self, origin: Origin, note: Note) {
        let mut live_input = locked(&self.live_input);
        live_input
            .keys
            .iter_mut()
            .for_each(|keys| keys.audition(origin, note, AUDITION_VELOCITY, AUDITION_S));
        live_input.pressed.insert((origin, note), Instant::now());
    }

    pub(super) fn audition_body(&self, source: BodyNote) {
        if let Some(keys) = &mut locked(&self.live_input).keys {
            keys.audition_body(source, AUDITION_VELOCITY, AUDITION_S);
        }
    }

    pub(super) fn audition_when_ready(&mut self, source: BodyNote) {
        self.pending_audition = Some(source);
    }

    /// Listens to every MIDI port.
    pub(super) fn open_ports(&mut self, context: &Context) -> Result<(), String> {
        let live_input = self.live_input.clone();
        let context = context.clone();
        let hear = move |port: usize, bytes: &[u8]| {
            let LiveInput { receiver, keys, pressed } = &mut *locked(&live_input);
            receiver.take_live(port, bytes, |action| {
                keys.iter_mut().for_each(|keys| keys.follow(action));
                if let Action::Press(press) = action {
                    pressed.insert((press.origin(), press.note), Instant::now());
                    context.request_repaint();
                }
            });
        };
        self.midi_in = Some((self.open_midi)("", Arc::new(hear))?);
        Ok(())
    }

    pub(super) fn highlights(&self, coverage: &Coverage) -> Highlights {
        let now_s = self.transport.position_s();
        let onsets = &coverage.score.onsets;
        let [from, to] = [now_s - GLOW_S, now_s]
            .map(|time_s| onsets.partition_point(|onset| onset.time_s <= time_s));
        let scored = onsets[from..to].iter().filter(|_| self.transport.is_playing());
        let scored = scored.map(|onset| (coverage.routes_of(onset), now_s - onset.time_s));

        let pressed = &mut locked(&self.live_input).pressed;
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
