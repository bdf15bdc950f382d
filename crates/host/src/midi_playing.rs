//! Playing an ensemble aloud from MIDI ports.

use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use eigentone_instrument::ensemble::{Keys, PlayRequest, PreparedEnsemble, SolvedNotes};
use eigentone_instrument::{Setting, Warnings};
use eigentone_music::{Action, BodyNote, Receiver};
use eigentone_speaker::{
    Connection, LiveOutput, MidiInputs, MidiPort, PortState, Speaker, SystemMidi,
};
use eigentone_synth::{BackingLayer, EffectChain, PlayerHandle};
use eigentone_workflow::ensemble::solve_missing;
use eigentone_workflow::{Error, Host, InFile, Job, PlayOptions, Recording, effects, source};
use serde::Serialize;

/// How often the listener looks for a stop, or a new device, while no key moves.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// How often the listener looks for ports that have come or gone.
const PORT_INTERVAL: Duration = Duration::from_secs(1);

/// What was played from MIDI ports.
#[derive(Debug, Clone, Serialize)]
pub struct MidiReport {
    /// The names of the ports that were listened to.
    pub ports: Vec<String>,
    /// How many note-ons were received.
    pub notes: usize,
    /// What the user should know.
    pub warnings: Warnings,
}

/// Plays an ensemble from each MIDI port whose name holds `port`, until the job is cancelled. Ports may
/// come and go meanwhile. `recording` gives the ears and the effects.
pub fn play_from_midi(
    port: &str,
    path: &Path,
    options: &PlayOptions,
    recording: &Recording,
    host: &Host,
    job: Job<'_>,
) -> Result<MidiReport, Error> {
    let mut ensemble = source::ensemble(path, host, job)?;
    let mut settings = options.settings(host)?;
    settings.technique.slides = true;
    options.rules.apply(&mut ensemble)?;
    recording.validate()?;
    let (sender, messages) = mpsc::channel();
    let mut inputs = MidiInputs::new(Arc::new(SystemMidi), move |port, bytes| {
        _ = sender.send((port, bytes.to_vec()))
    });
    let is_wanted = |name: &str| name.to_lowercase().contains(&port.to_lowercase());
    let ports = inputs
        .refresh(is_wanted)
        .and_then(|ports| any_open(port, ports))
        .map_err(|cause| Setting::MidiIn.fault(cause))?;
    let speaker = Speaker::new(None);
    let (remade, tuning_warnings) = match options.solves_missing {
        true => solve_missing(&mut ensemble, settings.temperament.clone(), job)?,
        false => Default::default(),
    };
    recording.apply_to_all(&mut ensemble);
    let solved = SolvedNotes::of(&ensemble, BodyNote::all_of(&ensemble), settings.technique, job)
        .in_file(path)?;
    let (named_effects, folder) = recording.effects_over(path, ensemble.all_effects());
    let ensemble = Arc::new(ensemble);

    let on_cpu = host
        .accelerators
        .insists_on_gpu()
        .then(|| "the GPU only solved; the keys rang on the CPU".into());
    let warnings = remade.iter().filter_map(|note| note.warning()).chain(tuning_warnings);
    let warnings = warnings.chain(settings.lost_beat(&ensemble)).chain(on_cpu).collect();
    let mut report = MidiReport { ports: Vec::new(), notes: 0, warnings };
    report.warnings.extend(ports.iter().filter_map(failure));
    report.add_ports(ports);
    let mut refreshed = Instant::now();
    let mut playing: Option<(Keys, PlayerHandle)> = None;
    let mut receiver = Receiver::with_live_ports(report.ports.len());
    job.begin("Listening; Ctrl-C stops");
    while job.check_cancelled().is_ok() {
        if refreshed.elapsed() > PORT_INTERVAL {
            report.add_ports(inputs.refresh(is_wanted).unwrap_or_default());
            refreshed = Instant::now();
        }
        if let Some(Connection { mut handle, device, .. }) = speaker.reconnected() {
            device.map_err(|cause| {
                Setting::MidiIn.fault(format!("no sound device opens ({cause})"))
            })?;
            let rate_hz = handle.rate_hz();
            let (score, transport) = Default::default();
            let request = PlayRequest { ensemble: ensemble.clone(), score, transport, rate_hz };
            let prepared = PreparedEnsemble::new(&request, &solved, settings.clone())
                .map_err(|cause| Error::in_file(path, cause))?;
            handle.set_effects(EffectChain::new(
                &effects::load(&named_effects, folder, rate_hz, host)?,
                rate_hz,
            ));
            handle.set_backing(BackingLayer::Band, Some(Box::new(prepared.band)));
            playing = Some((prepared.keys, handle));
            // Notes from before there was any sound would come all at once, but settings must be kept.
            messages.try_iter().for_each(|(port, bytes)| receiver.take_live(port, &bytes, |_| {}));
        }
        let Ok((port, bytes)) = messages.recv_timeout(POLL_INTERVAL) else { continue };
        receiver.take_live(port, &bytes, |action| {
            if let Some((keys, _)) = &mut playing {
                report.notes += usize::from(matches!(action, Action::Press(_)));
                keys.follow(action);
            }
        });
    }
    Ok(report)
}

impl MidiReport {
    fn add_ports(&mut self, ports: Vec<MidiPort>) {
        for MidiPort { name, state } in ports {
            if state == PortState::Open && !self.ports.contains(&name) {
                self.ports.push(name);
            }
        }
    }
}

/// The ports if any is open, or else why none is. `text` is what their names had to hold.
fn any_open(text: &str, ports: Vec<MidiPort>) -> Result<Vec<MidiPort>, String> {
    if ports.iter().any(|port| port.state == PortState::Open) {
        return Ok(ports);
    }
    let names: Vec<_> = ports.iter().map(|port| &*port.name).collect();
    Err(match ports.iter().find_map(failure) {
        Some(cause) => cause,
        None if names.is_empty() => "no MIDI port was found".into(),
        None => format!("no port is named {text:?} (known: {})", names.join(", ")),
    })
}

fn failure(MidiPort { name, state }: &MidiPort) -> Option<String> {
    let PortState::Failed(cause) = state else { return None };
    Some(format!("{name} does not open: {cause}"))
}
