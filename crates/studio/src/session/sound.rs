//! The notes that are ringing, and the device that they ring on.

use std::f64::consts::TAU;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use eframe::egui::Context;
use eigentone_instrument::ensemble::Keys;
use eigentone_instrument::live::{Excitation, SoloRole, StartedNote};
use eigentone_modal::Mode;
use eigentone_model::Effects;
use eigentone_music::analysis::Analysis;
use eigentone_music::{Band, Score, Transport};
use eigentone_speaker::{Connection, Device, LiveOutput};
use eigentone_synth::{BackingLayer, EffectChain, NoteId, PlayerHandle};
use eigentone_workflow::effects::EffectsBuilder;
use eigentone_workflow::workers::{Performer, Worker};
use eigentone_workflow::{Error, Host};
use web_time::Instant;

use super::OpenScore;
use crate::notice::Notice;
use crate::task::waker;

/// Output below this, −80 dB, is silence.
const SILENT: f32 = 1e-4;
/// A mode whose velocity, in √kg·m/s, is below this has stopped.
const STILL: f32 = 1e-7;
/// After a blow or the last sound, the picture runs on for this long.
const LINGER: Duration = Duration::from_millis(400);

/// The effects to build, and the sample rate in hertz.
type EffectsRequest = (Effects, f64);

/// The connection to the sound device, and the notes that ring on it.
pub(crate) struct AudioOutput {
    pub(crate) speaker: Box<dyn LiveOutput>,
    pub(crate) performer: Performer,
    /// The sound device, or why there is none, once that is known.
    pub(crate) device: Option<Result<Device, String>>,
    /// A count that rises with each new player.
    pub(crate) connections: u64,
    /// A count that rises whenever the player loses its band, or another is asked for.
    pub(crate) band_claims: u64,
    /// The claim by which the design plays alone, and the score that it was made for.
    solo_claim: Option<(u64, Arc<Score>)>,
    /// The recent peak at each ear, as a share of full scale.
    pub(crate) peaks: [f32; 2],
    /// How many notes keys and the score have played on the design.
    pub(crate) solo_notes: u64,
    /// The notes that may be ringing, each with the direction in which its blow pushed each mode.
    notes: Vec<(NoteId, Vec<f32>)>,
    last_sounded: Option<Instant>,
    /// The effects that were last asked for on this connection.
    effects: Effects,
    effects_worker: Worker<EffectsRequest, (EffectChain, Option<Error>)>,
    pub(crate) heard: Analysis,
    /// The last blow in `heard`.
    pub(crate) last_blow: Option<Excitation>,
    /// The mode of the tongue or part that the last note was on, if a key played that note.
    pub(super) keyed_mode: Option<usize>,
    /// Whether `heard` is held as it is.
    pub(crate) is_paused: bool,
}

impl AudioOutput {
    pub(crate) fn new(
        context: &Context,
        host: &Host,
        speaker: Box<dyn LiveOutput>,
        transport: Arc<Transport>,
    ) -> Self {
        speaker.notify(Box::new(waker(context)));
        let mut builder = EffectsBuilder::default();
        let files = host.clone();
        let effects_worker = Worker::new(host, waker(context), move |(effects, rate_hz), reply| {
            reply.send(builder.chain(&effects, rate_hz, &files));
        });
        Self {
            speaker,
            performer: Performer::new(host, transport, waker(context)),
            device: None,
            connections: 0,
            band_claims: 0,
            solo_claim: None,
            peaks: [0.0; 2],
            solo_notes: 0,
            notes: Vec::new(),
            last_sounded: None,
            effects: Effects::default(),
            effects_worker,
            heard: Analysis::new(48e3),
            last_blow: None,
            keyed_mode: None,
            is_paused: false,
        }
    }

    /// Switches to a new connection, and returns whether there was one. The old notes have then ended.
    pub(crate) fn reconnect(&mut self, notice: &mut Notice) -> bool {
        self.speaker.reconnected().map(|connection| self.connect(connection, notice)).is_some()
    }

    fn connect(&mut self, connection: Connection, notice: &mut Notice) {
        if connection.follows_failure {
            notice.warn(match &connection.device {
                Ok(device) => {
                    format!("The sound device failed. Sound goes on, on {}.", device.name)
                }
                Err(_) => "The sound device failed. Sound comes back when one appears.".into(),
            });
        }
        if connection.handle.rate_hz() != self.heard.rate_hz() {
            self.heard = Analysis::new(connection.handle.rate_hz());
        }
        self.performer.lock().connect(connection.handle);
        self.device = Some(connection.device);
        self.notes = Vec::new();
        self.effects = Effects::default();
        // This also drops any answer that was built for the last connection's rate.
        self.effects_worker.replace((Effects::default(), self.heard.rate_hz()));
        self.connections += 1;
        self.band_claims += 1;
    }

    /// Takes in what has happened since the last frame. `volume` runs from 0 to 1.
    pub(crate) fn update(&mut self, volume: f32) {
        let mut performer = self.performer.lock();
        let frames = performer.take_output();
        let started = performer.solo.take_started();
        let Some(handle) = performer.handle() else { return };
        handle.set_volume(1.6 * volume * volume);
        self.notes.retain(|note| handle.has_note(note.0));
        drop(performer);
        self.solo_notes += started.len() as u64;
        started
            .into_iter()
            .for_each(|StartedNote { note_id, blow }| self.follow(note_id, blow, true));
        let heard_s = frames.len() as f32 / self.heard.rate_hz() as f32;
        self.peaks = [0, 1].map(|ear| {
            frames.iter().fold(crate::meter::fallen(self.peaks[ear], heard_s), |peak, frame| {
                peak.max(frame[ear].abs())
            })
        });
        if frames.as_flattened().iter().any(|sample| sample.abs() > SILENT) {
            self.last_sounded = Some(Instant::now());
        }
        // Silence is left out, so that the last sound stays in view.
        if self.is_sounding() && !self.is_paused {
            self.heard.push(&frames);
        }
    }

    /// The player's sample rate, once there is a player.
    pub(crate) fn rate_hz(&self) -> Option<f64> {
        self.device.as_ref().map(|_| self.heard.rate_hz())
    }

    /// Why the player gave up its GPU.
    pub(crate) fn fault(&self) -> Option<String> {
        self.with_handle(|handle| handle.fault().map(String::from))?
    }

    /// Replaces the band and its keys, and gives the design its role beside those.
    pub(super) fn set_band(&self, band: Option<Band>, keys: Option<Keys>, role: SoloRole) {
        let mut performer = self.performer.lock();
        if let Some(handle) = performer.handle() {
            handle.set_backing(BackingLayer::Band, band.map(|band| Box::new(band) as _));
        }
        performer.solo.role = role;
        // The old keys are many tables, which are freed outside the lock.
        let old = std::mem::replace(&mut performer.keys, keys);
        drop((performer, old));
    }

    /// Makes the design the only instrument that is heard.
    pub(crate) fn play_design_alone(&mut self, score: &OpenScore) {
        let is_alone = self.solo_claim.as_ref().is_some_and(|(claim, played)| {
            *claim == self.band_claims && Arc::ptr_eq(played, &score.contents)
        });
        if let Some(rate_hz) = self.rate_hz().filter(|_| !is_alone) {
            let (band, ..) = Band::new(
                Vec::new(),
                rate_hz,
                1.0,
                score.transport.clone(),
                score.contents.length_s(),
            );
            self.set_band(Some(band), None, SoloRole::Alone);
            self.band_claims += 1;
            self.solo_claim = Some((self.band_claims, score.contents.clone()));
        }
    }

    pub(crate) fn is_sounding(&self) -> bool {
        self.last_sounded.is_some_and(|time| time.elapsed() < LINGER)
    }

    /// Plays a blow. A blow that is not physical is heard, but adds nothing to [`Self::motion`].
    pub(crate) fn play(&mut self, blow: &Excitation, is_physical: bool) -> Option<NoteId> {
        let note_id = self.with_handle(|handle| handle.start_note(&blow.voice, blow.touch))??;
        self.follow(note_id, blow.clone(), is_physical);
        Some(note_id)
    }

    fn follow(&mut self, note_id: NoteId, blow: Excitation, is_physical: bool) {
        let signs = blow.voice.solved().iter().map(|partial| partial.input.signum() as f32);
        self.notes.push((note_id, signs.filter(|_| is_physical).collect()));
        self.last_sounded = Some(Instant::now());
        self.keyed_mode = blow.keyed_mode;
        if !self.is_paused {
            self.last_blow = Some(blow);
        }
    }

    /// Has some effects built, once for each change, and takes up any that are ready. A room's path
    /// starts from `folder`.
    pub(crate) fn set_effects(&mut self, wanted: Effects, folder: &Path) -> Result<(), Error> {
        let Some(rate_hz) = self.rate_hz() else { return Ok(()) };
        let room = wanted.room.as_ref().map(|name| folder.join(name).display().to_string());
        let wanted = Effects { room, ..wanted };
        if wanted != self.effects {
            self.effects = wanted.clone();
            self.effects_worker.replace((wanted, rate_hz));
        }
        let Some((chain, fault)) = self.effects_worker.next_answer() else { return Ok(()) };
        self.with_handle(|handle| handle.set_effects(chain));
        fault.map_or(Ok(()), Err)
    }

    /// Has the room's file read again if its path passes a test, and returns whether it did.
    pub(crate) fn reload_room_if(&mut self, test: impl FnOnce(&Path) -> bool) -> bool {
        self.effects.room.take_if(|room| test(Path::new(room))).is_some()
    }

    /// Does something with the player's handle, if there is a player. Notes wait meanwhile.
    pub(crate) fn with_handle<R>(&self, act: impl FnOnce(&mut PlayerHandle) -> R) -> Option<R> {
        self.performer.lock().handle().map(act)
    }

    /// How many notes are still moving. A damped note counts until it has faded.
    pub(crate) fn ringing_count(&self) -> usize {
        let rings = |handle: &PlayerHandle, note: NoteId| {
            handle.amplitudes(note).into_iter().flatten().any(|amplitude| amplitude > STILL)
        };
        self.with_handle(|handle| self.notes.iter().filter(|note| rings(handle, note.0)).count())
            .unwrap_or(0)
    }

    /// The notes that may be ringing.
    pub(crate) fn note_ids(&self) -> Vec<NoteId> {
        self.notes.iter().map(|note| note.0).collect()
    }

    pub(crate) fn damp(&mut self, note: NoteId) {
        self.with_handle(|handle| handle.damp(note));
    }

    pub(crate) fn damp_all(&mut self) {
        std::mem::take(&mut self.notes).into_iter().for_each(|note| self.damp(note.0));
    }

    /// Each mode's amplitude of displacement now, in m·√kg. Notes add by their energies.
    pub(crate) fn motion(&self, modes: &[Mode]) -> Vec<f32> {
        let mut velocities = vec![0.0_f32; modes.len()];
        let read = |handle: &mut PlayerHandle| -> Vec<Vec<_>> {
            self.notes
                .iter()
                .map(|note| {
                    handle.amplitudes(note.0).into_iter().flatten().take(modes.len()).collect()
                })
                .collect()
        };
        for (amplitudes, (_, signs)) in
            self.with_handle(read).into_iter().flatten().zip(&self.notes)
        {
            for ((sum, amplitude), &sign) in velocities.iter_mut().zip(amplitudes).zip(signs) {
                *sum = (*sum * *sum + amplitude * amplitude)
                    .sqrt()
                    .copysign(if amplitude > sum.abs() { sign } else { *sum });
            }
        }
        velocities
            .iter()
            .zip(modes)
            .map(|(velocity, mode)| velocity / (TAU * mode.hz) as f32)
            .collect()
    }
}

#[test]
fn a_device_that_fails_is_told_of_and_the_next_ones_rate_is_followed() {
    use egui_kittest::kittest::Queryable;

    let speaker = Box::new(eigentone_speaker::Speaker::silent());
    let mut sound =
        AudioOutput::new(&Context::default(), &eigentone_host::on_cpu(), speaker, Arc::default());
    let mut notice = Notice::default();
    let handle = eigentone_synth::Player::new(96e3).1;
    let device = Ok(Device { id: "card".into(), name: "the card".into() });
    sound.connect(Connection { handle, device, follows_failure: true }, &mut notice);
    assert_eq!(sound.heard.rate_hz(), 96e3);
    let mut window = egui_kittest::Harness::new_ui(|ui| notice.show(ui.ctx(), false));
    window.run_steps(2);
    assert!(window.query_by_label_contains("failed. Sound goes on, on the card").is_some());
}
