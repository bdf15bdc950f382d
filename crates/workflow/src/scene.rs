//! Playing a scene out, to a file or aloud.

use std::path::Path;
use std::sync::Arc;

use eigentone_instrument::ensemble::MAX_STRIKES;
use eigentone_instrument::{Setting, Warnings, message};
use eigentone_model::{Note, Scene, Thing, ThingKind};
use eigentone_music::Performance;
use eigentone_scene::{Simulation, SolvedScene, Timbre};
use serde::Serialize;

use crate::things::TimbreCache;
use crate::{Error, Host, InFile, Job, Recorded, Recording};

/// A quarter tone below the lowest MIDI key.
const LOWEST_NOTE_HZ: f64 = 7.94;

/// One scene, as it was played.
#[derive(Debug, Clone, Serialize)]
pub struct SceneReport {
    /// How many collisions there were. Each collision rings two things.
    pub collisions: u64,
    /// How often a ringing thing made room for a louder one.
    pub faded: u64,
    /// A report for each thing, in the scene's order.
    pub things: Vec<ThingReport>,
    /// The file or the playback.
    #[serde(flatten)]
    pub recorded: Recorded,
    /// What the user should know.
    pub warnings: Warnings,
}

/// One thing, as it was solved.
#[derive(Debug, Clone, Serialize)]
pub struct ThingReport {
    /// The kind of thing.
    #[serde(rename = "type")]
    pub kind: ThingKind,
    /// A ball's diameter, or another thing's length.
    pub size_mm: f64,
    /// The thing's whole mass.
    pub mass_g: f64,
    /// The frequency of the thing's lowest mode, if that can be heard.
    pub hz: Option<f64>,
    /// The key that is nearest to the lowest mode.
    pub note: Option<Note>,
}

/// Plays a scene out, and records it or plays it aloud. Unless the recording has a length, it ends when the last
/// note has died away. `path` names the scene.
pub fn play(
    path: &Path,
    scene: &Scene,
    recording: &Recording,
    host: &Host,
    job: Job<'_>,
) -> Result<SceneReport, Error> {
    scene.validate().map_err(|fault| Error::in_file(path, fault))?;
    let seconds = recording.seconds.or(scene.seconds).unwrap_or(Scene::SECONDS);
    Recording { seconds: Some(seconds), ..recording.clone() }.validate()?;
    let mut output = recording.open_output(&[path], path, scene.effects.clone(), [], host)?;
    let (solved, overlap) = TimbreCache::default().solve(scene, job).in_file(path)?;
    let overlap = overlap.map(|[first, other]| {
        format!("things[{other}] starts inside things[{first}], and is pushed out without a blow")
            .into()
    });
    let (performance, simulation) = simulate(path, &solved, seconds, output.rate_hz, job)?;

    if performance.events.is_empty() {
        output.seconds = Some(seconds);
    }
    let silence =
        performance.events.is_empty().then(|| "nothing meets anything, so it is silent".into());
    let ears = recording
        .ears_mm
        .map(|_| message![Setting::Ears, " changes nothing, since a thing's place sets its pan"]);
    let thing = |(thing, timbre): (&Thing, &Arc<Timbre>)| ThingReport {
        kind: thing.kind,
        size_mm: timbre.size_mm,
        mass_g: 1e3 * timbre.mass_kg,
        hz: timbre.hz,
        note: timbre.hz.filter(|&hz| hz > LOWEST_NOTE_HZ).map(|hz| Note::naming(hz).0),
    };
    Ok(SceneReport {
        collisions: simulation.collisions(),
        faded: simulation.fades(),
        things: solved.things().map(thing).collect(),
        warnings: [overlap, silence, ears]
            .into_iter()
            .flatten()
            .chain(output.warnings.iter().cloned())
            .collect(),
        recorded: output.finish(
            &[performance.into()],
            &[],
            serde_json::json!({ "scene": scene.name }),
            job,
        )?,
    })
}

fn simulate(
    path: &Path,
    solved: &SolvedScene,
    seconds: f64,
    rate_hz: f64,
    job: Job<'_>,
) -> Result<(Performance, Simulation), Error> {
    let mut simulation = Simulation::new(solved, rate_hz);
    let mut events = Vec::new();
    let frames = (seconds * rate_hz).round() as u64;
    for frame in (0..frames).step_by(1024).chain([frames]) {
        job.check_cancelled()?;
        job.report("Moving", frame, frames);
        simulation.advance(frame, &mut events);
        if events.len() > MAX_STRIKES {
            let time_s = frame as f64 / rate_hz;
            return Err(Error::in_file(
                path,
                format!(
                    "after {time_s:.0} s it needs more strikes than the limit of {MAX_STRIKES}"
                ),
            ));
        }
    }
    Ok((Performance { voices: solved.voices(), events, rate_hz, signal: None }, simulation))
}
