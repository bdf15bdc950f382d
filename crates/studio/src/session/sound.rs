//! The notes that are ringing, and the device that they ring on.

use std::f64::consts::TAU;
use std::path::Path;
use std::time::Duration;

use eframe::egui::Context;
use eigentone_instrument::live::Excitation;
use eigentone_modal::Mode;
use eigentone_model::Effects;
use eigentone_music::analysis::Analysis;
use eigentone_speaker::{Connection, Device, LiveOutput};
use eigentone_synth::{EffectChain, NoteId, PlayerHandle};
use eigentone_workflow::effects::EffectsBuilder;
use eigentone_workflow::workers::Worker;
use eigentone_workflow::{Error, Host};
use web_time::Instant;

use crate::notice::Notice;
use crate::task::waker;

/// Output below this, −80 dB, is silence.
const SILENT: f32 = 1e-4;
/// After a blow or the last sound, the picture runs on for this long.
const LINGER: Duration = Duration::from_millis(400);

/// The effects to build, and the sample rate in hertz.
type EffectsRequest = (Effects, f64);

/// The connection to the sound device, and the notes that ring on it.
pub(crate) struct AudioOutput {
    pub(crate) speaker: Box<dyn LiveOutput>,
    connection: Option<Connection>,
    /// A count that rises whenever the player loses its backing, to a new connection or to a scene.
    pub(crate) backing_count: u64,
    /// The notes that may be ringing, each with the direction in which its blow pushed each mode.
    notes: Vec<(NoteId, Vec<f32>)>,
    last_sounded: Option<Instant>,
    /// The effects that were last asked for on this connection.
    effects: Effects,
    effects_worker: Worker<EffectsRequest, (EffectChain, Option<Error>)>,
    pub(crate) heard: Analysis,
    /// The last blow in `heard`.
    pub(crate) last_blow: Option<Excitation>,
    /// Whether `heard` is held as it is.
    pub(crate) is_paused: bool,
}

impl AudioOutput {
    pub(crate) fn new(context: &Context, host: &Host, speaker: Box<dyn LiveOutput>) -> Self {
        speaker.notify(Box::new(waker(context)));
        let mut builder = EffectsBuilder::default();
        let files = host.clone();
        let effects_worker = Worker::new(host, waker(context), move |(effects, rate_hz), reply| {
            reply.send(builder.chain(&effects, rate_hz, &files));
        });
        Self {
            speaker,
            connection: None,
            backing_count: 0,
            notes: Vec::new(),
            last_sounded: None,
            effects: Effects::default(),
            effects_worker,
            heard: Analysis::new(48e3),
            last_blow: None,
            is_paused: false,
        }
    }

    /// Switches to a new connection, and returns whether there was one. The old tickets then mean
    /// nothing.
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
        self.connection = Some(connection);
        self.notes = Vec::new();
        self.effects = Effects::default();
        // This also drops any answer that was built for the last connection's rate.
        self.effects_worker.replace((Effects::default(), self.heard.rate_hz()));
        self.backing_count += 1;
    }

    /// Takes in what has happened since the last frame. `volume` runs from 0 to 1.
    pub(crate) fn update(&mut self, volume: f32) {
        let Some(Connection { handle, .. }) = &mut self.connection else { return };
        handle.set_volume(1.6 * volume * volume);
        self.notes.retain(|note| handle.amplitudes(note.0).is_some());
        let frames = handle.take_output();
        if frames.as_flattened().iter().any(|sample| sample.abs() > SILENT) {
            self.last_sounded = Some(Instant::now());
        }
        // Silence is left out, so that the last sound stays in view.
        if self.is_sounding() && !self.is_paused {
            self.heard.push(&frames);
        }
    }

    /// The sound device, or why there is none, once that is known.
    pub(crate) fn device(&self) -> Option<&Result<Device, String>> {
        self.connection.as_ref().map(|connection| &connection.device)
    }

    /// Why the player gave up its GPU.
    pub(crate) fn fault(&self) -> Option<&str> {
        self.connection.as_ref()?.handle.fault()
    }

    pub(crate) fn is_sounding(&self) -> bool {
        self.last_sounded.is_some_and(|time| time.elapsed() < LINGER)
    }

    /// Plays a blow. A blow that is not physical is heard, but adds nothing to [`Self::motion`].
    pub(crate) fn play(
        &mut self,
        blow @ Excitation { voice, touch, .. }: &Excitation,
        is_physical: bool,
    ) -> Option<NoteId> {
        let note_id = self.connection.as_mut()?.handle.start_note(voice, *touch)?;
        let signs = voice.partials.iter().map(|partial| partial.input.signum() as f32);
        self.notes.push((note_id, signs.filter(|_| is_physical).collect()));
        self.last_sounded = Some(Instant::now());
        if !self.is_paused {
            self.last_blow = Some(blow.clone());
        }
        Some(note_id)
    }

    /// Has some effects built, once for each change, and takes up any that are ready. A room's path
    /// starts from `folder`.
    pub(crate) fn set_effects(&mut self, wanted: Effects, folder: &Path) -> Result<(), Error> {
        let Some(Connection { handle, .. }) = &mut self.connection else { return Ok(()) };
        let room = wanted.room.as_ref().map(|name| folder.join(name).display().to_string());
        let wanted = Effects { room, ..wanted };
        if wanted != self.effects {
            self.effects = wanted.clone();
            self.effects_worker.replace((wanted, handle.rate_hz()));
        }
        let Some((chain, fault)) = self.effects_worker.next_answer() else { return Ok(()) };
        handle.set_effects(chain);
        fault.map_or(Ok(()), Err)
    }

    pub(crate) fn handle(&mut self) -> Option<&mut PlayerHandle> {
        self.connection.as_mut().map(|connection| &mut connection.handle)
    }

    /// The notes that may be ringing.
    pub(crate) fn note_ids(&self) -> Vec<NoteId> {
        self.notes.iter().map(|note| note.0).collect()
    }

    pub(crate) fn damp(&mut self, note: NoteId) {
        self.connection.iter_mut().for_each(|connection| connection.handle.damp(note));
    }

    pub(crate) fn damp_all(&mut self) {
        std::mem::take(&mut self.notes).into_iter().for_each(|note| self.damp(note.0));
    }

    /// Each mode's amplitude of displacement now, in m·√kg. Notes add by their energies.
    pub(crate) fn motion(&self, modes: &[Mode]) -> Vec<f32> {
        let mut velocities = vec![0.0_f32; modes.len()];
        for (note_id, signs) in &self.notes {
            let amplitudes = self
                .connection
                .iter()
                .flat_map(|connection| connection.handle.amplitudes(*note_id))
                .flatten();
            for ((sum, amplitude), &sign) in velocities.iter_mut().zip(amplitudes).zip(signs) {
                *sum =
                    sum.hypot(amplitude).copysign(if amplitude > sum.abs() { sign } else { *sum });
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
    let mut sound = AudioOutput::new(&Context::default(), &eigentone_host::on_cpu(), speaker);
    let mut notice = Notice::default();
    let handle = eigentone_synth::Player::new(96e3).1;
    let device = Ok(Device { id: "card".into(), name: "the card".into() });
    sound.connect(Connection { handle, device, follows_failure: true }, &mut notice);
    assert_eq!(sound.heard.rate_hz(), 96e3);
    let mut window = egui_kittest::Harness::new_ui(|ui| notice.show(ui.ctx(), false));
    window.run_steps(2);
    assert!(window.query_by_label_contains("failed. Sound goes on, on the card").is_some());
}
