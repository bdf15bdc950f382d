//! Playing one body once.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eigentone_instrument::voicing::{self, AUDIBLE_HZ, VoiceReport, VoiceRequest};
use eigentone_instrument::{
    Exciter, Message, Setting, SettingFault, Technique, Warnings, message, staleness,
};
use eigentone_modal::{MAX_MODES, Mode};
use eigentone_model::{BodyKind, Damper, Design, Strike, Tool};
use eigentone_music::{Clip, MAX_LENGTH_S, Performance};
use eigentone_synth::{Held, Partial, Touch, contact_s};
use serde::Serialize;

use crate::{Error, Host, InFile, Job, Recorded, Recording};

/// The points of a sweep's response curve.
const RESPONSE_POINTS: u32 = 400;
/// The bottom of hearing.
const LOWEST_HZ: f64 = 20.0;

/// The length of the longest recording that drives a body.
const MAX_INPUT_S: u32 = 600;

/// How a body is played.
#[derive(Debug, Clone)]
pub struct SoundOptions {
    /// Where the body is played, as fractions of its bounding box. With `None`, the design's own place is
    /// used.
    pub at: Option<Vec<f64>>,
    /// Which piece is played, from 0.
    pub part: Option<usize>,
    /// The direction of the force; the design's own, or straight in, when absent.
    pub direction: Option<[f64; 3]>,
    /// How hard or fast the body is played, from 0 to 1; the design's own when absent.
    pub velocity: Option<f64>,
    /// When a continuous tool lets go, and any damper lands.
    pub hold_s: f64,
    /// Where a damper lands; where the body is played when absent.
    pub damper_at: Option<Vec<f64>>,
    /// The cap on the modes that are solved; one that suits the shape when absent.
    pub max_modes: Option<usize>,
    /// The tool, mallet and damper. With no mallet named, the design's kind is used, in the weight that
    /// suits the body.
    pub technique: Technique,
    /// A sound file that drives the body in place of a tool, for as long as it lasts.
    pub input: Option<PathBuf>,
}

impl Default for SoundOptions {
    fn default() -> Self {
        Self {
            at: None,
            part: None,
            direction: None,
            velocity: None,
            hold_s: 3.0,
            damper_at: None,
            max_modes: None,
            technique: Technique::default(),
            input: None,
        }
    }
}

/// One sound, as it was written.
#[derive(Debug, Clone, Serialize)]
pub struct SoundReport {
    /// The kind of body.
    pub body: BodyKind,
    /// How many solved or typed modes ring in the sound.
    pub modes: usize,
    /// How many more ring above those, drawn from the body's statistics.
    pub statistical_modes: usize,
    /// The highest solved mode, if statistical ones lie above it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub statistical_above_hz: Option<f64>,
    /// Whether the modes were solved, which a table's and a waveguide's are not.
    pub solved: bool,
    /// How many modes have their radiation solved. That of the rest is estimated.
    pub radiation_solved: usize,
    /// The tool that played the body, unless a sound file did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<Tool>,
    /// The force that the peak of that file gave.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input_peak_n: Option<f64>,
    /// Where the body was played.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strike: Option<Strike>,
    /// How long the tool touched.
    pub contact_ms: f64,
    /// A bow's speed and its force on the body.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bow: Option<BowReport>,
    /// A sweep's curve: each frequency, and the steady pressure that a newton gives there.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub response: Vec<[f64; 2]>,
    /// The partials of a solved body, with the air and any resonator.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub partials: Vec<SoundPartialReport>,
    /// The file or the playback.
    #[serde(flatten)]
    pub recorded: Recorded,
    /// What the user should know.
    pub warnings: Warnings,
}

/// A bow, as it was drawn.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct BowReport {
    /// The bow's speed across the body.
    pub speed_m_s: f64,
    /// The bow's force on the body.
    pub force_n: f64,
}

/// One partial of a sound.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct SoundPartialReport {
    /// The partial's frequency.
    pub hz: f64,
    /// The time to fall by 60 dB.
    pub t60_s: f64,
    /// The partial's pressure at the louder ear, after a blow of 1 N·s.
    pub pa_per_n_s: f64,
}

/// Touches a valid design at time zero, and records it or plays it aloud. `path` names the design.
pub fn sound(
    path: &Path,
    mut design: Design,
    options: &SoundOptions,
    recording: &Recording,
    host: &Host,
    job: Job<'_>,
) -> Result<SoundReport, Error> {
    let (strike, damper) = options.places(&design)?;
    let velocity = options.velocity.unwrap_or(design.velocity());
    // A signal reaches every partial that a blow does.
    let tool = options.input.as_ref().map_or(options.technique.tool, |_| Some(Tool::Strike));
    let technique = Technique { tool, ..options.technique }.on(&design);
    options.validate()?;
    let inputs: Vec<_> = [path].into_iter().chain(options.input.as_deref()).collect();
    let output = recording.open_output(&inputs, path, design.effects(), [&design], host)?;
    let rate_hz = output.rate_hz;
    let signal = options.input.as_deref().map(|input| signal(input, rate_hz, host)).transpose()?;
    let hold_s = signal.as_ref().map_or(options.hold_s, |signal| signal.len() as f64 / rate_hz);
    recording.apply_to(&mut design);

    job.begin("Solving");
    let request = VoiceRequest {
        strikes: &[strike.as_ref()],
        region: technique.region_on(&design),
        damper: damper.as_ref(),
        direction: options.direction,
        max_modes: options.max_modes,
        has_path: technique.needs_path(),
        ..VoiceRequest::default()
    };
    let VoiceReport { placed, modes, strike, capped_at_hz, radiation_solved, vibration, .. } =
        voicing::of_design(&design, request, job).in_file(path)?.remove(0);
    let solved = design.body.has_shape();
    let ringing: Vec<_> = placed
        .voice
        .solved()
        .iter()
        .filter(|partial| partial.sounds_at(rate_hz))
        .copied()
        .collect();
    if ringing.is_empty() {
        return Err(inaudible(path, &design, options, rate_hz));
    }

    let statistical_modes =
        placed.voice.statistical().iter().filter(|partial| partial.sounds_at(rate_hz)).count();
    let pitch_hz = placed.pitch_hz();
    let exciter =
        Exciter::new(placed.voice, pitch_hz, &design, technique, technique.mallet.is_none());
    let touch = match signal {
        Some(_) => Touch::Held(exciter.signal(velocity), hold_s),
        None => exciter.touch(velocity, hold_s),
    };
    let tool = signal.is_none().then_some(exciter.tool);
    let performance =
        Performance { signal, ..performance(&exciter, touch, technique.damper, hold_s, rate_hz) };

    let mut warnings = warnings(&design, options, &modes, &exciter);
    warnings.extend(output.warnings.clone());
    warnings.extend(
        vibration
            .iter()
            .flat_map(|vibration| eigentone_instrument::cautions::of(&design, &vibration.parts)),
    );
    let mut provenance = serde_json::json!({
        "technique": Technique { tool, ..technique },
        "strike": strike,
        "velocity": velocity,
        "hold_s": hold_s,
    });
    if let Some(name) = options.input.as_deref().and_then(Path::file_name) {
        provenance["input"] = name.to_string_lossy().into();
    }
    let partial = |partial: &Partial| SoundPartialReport {
        hz: partial.hz(),
        t60_s: partial.t60_s(),
        pa_per_n_s: partial.amplitude(),
    };
    Ok(SoundReport {
        body: design.body.kind(),
        modes: ringing.len(),
        statistical_modes,
        statistical_above_hz: capped_at_hz.filter(|_| statistical_modes > 0),
        solved,
        radiation_solved: radiation_solved.min(ringing.len()),
        tool,
        input_peak_n: match touch {
            Touch::Held(Held::Signal { force_n }, _) => Some(force_n),
            _ => None,
        },
        strike,
        contact_ms: 1e3 * contact_s(&exciter.voice, touch, rate_hz),
        bow: match touch {
            Touch::Held(Held::Bow(bow), _) => {
                Some(BowReport { speed_m_s: bow.speed_m_s, force_n: bow.force_n })
            }
            _ => None,
        },
        response: if exciter.tool == Tool::Sweep { response(&exciter) } else { Vec::new() },
        partials: ringing.iter().filter(|_| solved).map(partial).collect(),
        recorded: output.finish(&[performance.into()], &[], provenance, job)?,
        warnings,
    })
}

/// A sound file's mean of its channels at a sample rate. Its louder channel peaks at 1.
fn signal(path: &Path, rate_hz: f64, host: &Host) -> Result<Arc<[f32]>, Error> {
    let clip = host.parse(path, Clip::MAX_BYTES, |bytes| Clip::parse(bytes, MAX_INPUT_S))?;
    if clip.frames.iter().all(|[left, right]| (left + right).abs() < 1e-3) {
        return Err(Error::in_file(
            path,
            "has two channels that cancel each other; save one of them alone",
        ));
    }
    Ok(clip.frames_at(rate_hz).into_iter().map(|[left, right]| (left + right) / 2.0).collect())
}

fn is_mostly_infrasound(exciter: &Exciter, velocity: f64) -> bool {
    let starts_pa = exciter.voice.onset_amplitudes(exciter.pulse(velocity));
    let signed = |(partial, pa): (&Partial, f64)| (pa * pa).copysign(LOWEST_HZ - partial.hz());
    exciter.voice.solved().iter().zip(starts_pa).map(signed).sum::<f64>() > 0.0
}

fn response(exciter: &Exciter) -> Vec<[f64; 2]> {
    let [from_hz, to_hz] = exciter.sweep_hz();
    let hz = (0..=RESPONSE_POINTS)
        .map(|step| from_hz * (to_hz / from_hz).powf(f64::from(step) / f64::from(RESPONSE_POINTS)));
    let mut curve: Vec<_> = hz.map(|hz| [hz, exciter.voice.response(hz)]).collect();
    curve.dedup();
    curve
}

impl SoundOptions {
    /// Where a design is played, unless its modes are to decide, and where a damper lands.
    fn places(&self, design: &Design) -> Result<(Option<Strike>, Option<Strike>), SettingFault> {
        let mut strike = design.default_strike();
        if let Some(at) = &self.at {
            strike = Some(Strike { at: at.clone(), ..strike.unwrap_or(Strike::at(Vec::new())) });
        }
        if let Some(part) = self.part {
            strike = Some(Strike { part: Some(part), ..strike.unwrap_or(Strike::off_centre()) });
        }
        let aimed =
            Strike { direction: self.direction, ..strike.clone().unwrap_or(Strike::off_centre()) };
        aimed.validate(&design.body).map_err(|fault| SettingFault::of_field(fault, Setting::At))?;
        let damper = self.damper_at.clone().map(|at| Strike { part: aimed.part, ..Strike::at(at) });
        let fault = damper.as_ref().and_then(|place| place.validate(&design.body).err());
        fault.map_or(Ok((strike, damper)), |fault| Err(Setting::DamperAt.fault(fault.cause)))
    }

    fn validate(&self) -> Result<(), SettingFault> {
        Setting::Velocity.check(self.velocity, 0.0..=1.0)?;
        Setting::Hold.check(self.hold_s, 0.0..=MAX_LENGTH_S)?;
        Setting::Modes.check(self.max_modes.map(|max| max as f64), 1.0..=MAX_MODES as f64)?;
        self.technique.validate()
    }
}

/// The error for a touch that excites no mode which can be heard.
fn inaudible(path: &Path, design: &Design, options: &SoundOptions, rate_hz: f64) -> Error {
    let top_hz =
        if design.body.has_shape() { AUDIBLE_HZ.min(rate_hz / 2.0) } else { rate_hz / 2.0 };
    let cause = format!("nothing is audible; the strike wakes no mode below {top_hz} Hz");
    let field =
        if options.direction.is_some() { Setting::Direction.into() } else { Message::from("body") };
    Error::File { path: path.into(), cause: message![field, ": ", cause] }
}

/// What the user should know of a sound, apart from the settings of its output.
fn warnings(
    design: &Design,
    options: &SoundOptions,
    modes: &[Mode],
    exciter: &Exciter,
) -> Warnings {
    let velocity = options.velocity.unwrap_or(design.velocity());
    let first_contact = design.contacts.first();
    let is_overruled = first_contact
        .zip(design.strike.as_ref())
        .is_some_and(|(contact, strike)| contact.strike != *strike);
    let warnings = [
        first_contact
            .and_then(|contact| staleness::warning(design, contact, modes))
            .map(Message::from),
        (is_overruled && options.at.is_none())
            .then(|| "strike is not used, since contacts[0].strike comes before it".into()),
        (options.at.is_some() && !design.body.capabilities().has_places)
            .then(|| "a table has no shape, so the place of the strike changes nothing".into()),
        (options.max_modes.is_some() && !design.body.has_shape()).then(|| {
            message![
                format!("a {} is not solved, so ", design.body.kind()),
                Setting::Modes,
                " changes nothing"
            ]
        }),
        (options.technique.turns_per_second.is_some() && exciter.voice.pairs.is_empty()).then(
            || message!["the body is not round, so ", Setting::TurnsPerSecond, " changes nothing"],
        ),
        (design.macros().size != 1.0).then(|| {
            format!(
                "sound.macros.size is {}, so this is not the pitch of the piece as it is drawn",
                design.macros().size
            )
            .into()
        }),
        exciter.breath_warning(velocity).map(Message::from),
        (velocity == 0.0).then(|| "the velocity is 0, so the file is silent".into()),
        is_mostly_infrasound(exciter, velocity).then(|| {
            message![
                "most of it is too low to hear; ",
                Setting::LowCutHz,
                format!(" {LOWEST_HZ} brings out the rest")
            ]
        }),
    ];
    warnings
        .into_iter()
        .flatten()
        .chain(options.technique.unused_settings(&[exciter.tool]))
        .chain(
            (options.technique.turns_per_second.is_some() && exciter.voice.pairs.is_empty()).then(
                || {
                    message![
                        Setting::TurnsPerSecond,
                        " changes nothing on a body that is not drawn as round, such as a mesh"
                    ]
                },
            ),
        )
        .collect()
}

/// A touch at time zero, and any damper once the note has been held.
pub(crate) fn performance(
    exciter: &Exciter,
    touch: Touch,
    damper: Option<Damper>,
    hold_s: f64,
    rate_hz: f64,
) -> Performance {
    let damping =
        damper.map(|damper| ((hold_s * rate_hz) as u64, exciter.damper(damper, f64::INFINITY)));
    let events = [(0, touch)]
        .into_iter()
        .chain(damping)
        .map(|(frame, touch)| eigentone_synth::TouchEvent::new(frame, 0, touch));

    Performance {
        voices: vec![exciter.voice.clone()],
        events: events.collect(),
        rate_hz,
        signal: None,
    }
}
