//! Playing a score on an ensemble.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use eigentone_model::{Ensemble, Note, Pitch, Playable, cents, limits};
use eigentone_music::{Fit, Onset, Performance, Route, Score, route, route_tuned};
use eigentone_synth::Strike;
use rayon::prelude::*;
use serde::Serialize;

use crate::tools::Hand;
use crate::voicing::{self, Places, Sounding};
use crate::{
    Error, Job, Recorded, Recording, Technique, TemperamentOptions, phrasing, source, staleness,
};

/// These keep a performance under about 1 GB.
const MOST_VOICES: usize = 4096;
const MOST_MODES: usize = 2_000_000;
const MOST_STRIKES: usize = 10_000_000;

/// How a score is played.
#[derive(Debug, Clone, Default)]
pub struct PlayOptions {
    /// How a missing pitch borrows a body.
    pub fit: Fit,
    /// Whether every set plays each note, rather than the best one.
    pub layer: bool,
    /// Whether channel 10 is played, as pitches.
    pub drums: bool,
    /// Mallets are graded along the keyboard. A continuous tool follows the keys, and a damper the
    /// keys and the sustain pedal.
    pub technique: Technique,
    /// If any of it is given, every body is shifted to that tuning. Otherwise each keeps its own.
    pub temperament: TemperamentOptions,
}

/// A performance, as it was written.
#[derive(Debug, Clone, Serialize)]
pub struct PlayReport {
    /// Every note-on in the score, on any channel.
    pub notes: usize,
    /// Those that sounded.
    pub played: usize,
    /// The time of the score's last note-on.
    pub last_onset_s: f64,
    /// One row for each pitch and each set that sounds it.
    pub routing: Vec<RouteReport>,
    /// The file.
    #[serde(flatten)]
    pub recorded: Recorded,
    /// The bodies whose highest audible modes were left out by the cap on their number.
    pub capped: usize,
    /// What the user should know.
    pub warnings: Vec<String>,
}

/// Which body sounds a pitch.
#[derive(Debug, Clone, Serialize)]
pub struct RouteReport {
    /// The pitch in the score.
    pub note: Note,
    /// The set's name.
    pub set: String,
    /// The body's own note.
    pub source_note: Note,
    /// What multiplies its frequencies; 1 unless it is borrowed.
    pub ratio: f64,
    /// The same, as an interval.
    pub shift_cents: f64,
}

/// Solves the bodies that a score needs, and records it or plays it aloud.
pub fn play(
    score: &Path,
    ensemble: &Path,
    options: &PlayOptions,
    recording: &Recording,
    job: Job<'_>,
) -> Result<PlayReport, Error> {
    let (score_path, score) = (score, source::score(score)?);
    let (ensemble_path, mut ensemble) = (ensemble, source::ensemble(ensemble)?);
    options.technique.validate()?;
    let is_retuned = options.temperament != TemperamentOptions::default();
    let temperament = is_retuned.then(|| options.temperament.load()).transpose()?;
    let middle = ensemble.middle_design().expect("a validated ensemble has a note");
    let outlet = recording.begin(&[score_path, ensemble_path], (ensemble_path, middle))?;
    let tool = options.technique.tool_on(middle);
    let members = ensemble.sets.iter_mut().flat_map(|set| &mut set.members);
    members.for_each(|member| recording.set_up(&mut member.design));
    let rate_hz = outlet.rate_hz;

    let (onsets, mut warnings) = wanted_onsets(&score, options.drums, recording.seconds);
    warnings.extend(options.technique.idle(tool));
    warnings.extend_from_slice(&outlet.warnings);
    let pitches: BTreeSet<_> = onsets.iter().map(|onset| onset.note).collect();
    let routed = |&note: &Note| match &temperament {
        None => route(&ensemble, note, options.fit, options.layer),
        Some(temperament) => {
            let key = temperament
                .place(Pitch::Key(note))
                .filter(|key| limits::FREQUENCY_HZ.contains(&key.1));
            key.map(|key| route_tuned(&ensemble, key, options.fit, options.layer))
                .unwrap_or_default()
        }
    };
    let mut routes: Vec<_> = pitches.iter().flat_map(routed).collect();
    within_limit(ensemble_path, routes.len(), MOST_VOICES, "voices")?;
    let bodies = solve_bodies(&routes, ensemble_path, options.technique, job)?;
    let body = |route: &Route<'_>| &bodies[&(route.set, route.index)].voiced.voice;
    within_limit(
        ensemble_path,
        routes.iter().map(|route| body(route).partials.len()).sum(),
        MOST_MODES,
        "modes",
    )?;

    let mut stale: Vec<_> = routes
        .iter()
        .filter_map(|route| out_of_tune(&route.source, &bodies[&(route.set, route.index)]))
        .collect();
    stale.sort();
    stale.dedup();
    warnings.extend(stale);

    let hand = |route: &Route<'_>| {
        Hand::new(
            body(route).clone(),
            route.source.hz(),
            route.source.design,
            options.technique,
            true,
        )
    };
    let voice =
        |route: &Route<'_>| hand(route).voice.transposed(route.ratio).placed(pan(route.note));
    routes.retain(|route| voice(route).partials.iter().any(|partial| partial.sounds_at(rate_hz)));
    let voices: Vec<_> = routes.iter().map(voice).collect();
    let voices_of = |note: Note| {
        routes.partition_point(|route| route.note < note)
            ..routes.partition_point(|route| route.note <= note)
    };
    within_limit(
        score_path,
        onsets.iter().map(|onset| voices_of(onset.note).len()).sum(),
        MOST_STRIKES,
        "strikes",
    )?;

    let played = onsets.iter().filter(|onset| !voices_of(onset.note).is_empty()).count();
    let silent: Vec<_> =
        pitches.iter().filter(|&&note| voices_of(note).is_empty()).map(Note::to_string).collect();
    if !silent.is_empty() {
        warnings.push(format!(
            "no audible body is in range{} for {}; notes left silent: {}",
            if is_retuned { ", or the tuning has no pitch," } else { "" },
            silent.join(", "),
            onsets.len() - played
        ));
    }
    let Some(last_onset_s) = score.last_onset_s().filter(|_| played > 0) else {
        warnings.extend(score.onsets.is_empty().then(|| "the score holds none".into()));
        return Err(Error::in_file(score_path, format!("no note sounds: {}", warnings.join("; "))));
    };

    let mut by_note = onsets.clone();
    by_note.sort_by_key(|onset| onset.note);
    let mut strikes = Vec::new();
    for notes in by_note.chunk_by(|a, b| a.note == b.note) {
        for voice in voices_of(notes[0].note) {
            let touches = phrasing::touches(
                &hand(&routes[voice]),
                options.technique.damper,
                routes[voice].ratio,
                notes,
            );
            strikes.extend(touches.map(|(time_s, touch)| Strike {
                frame: (time_s * rate_hz).round() as u64,
                voice,
                touch,
            }));
        }
    }
    strikes.sort_by_key(|strike| strike.frame);
    let routing: Vec<_> = routes.iter().map(|route| RouteReport::new(route, &ensemble)).collect();
    let making = serde_json::json!({ "technique": options.technique, "tuning": options.temperament, "routing": routing });
    Ok(PlayReport {
        notes: score.onsets.len(),
        played,
        last_onset_s,
        routing,
        recorded: outlet.finish(&Performance { voices, strikes, rate_hz }, making, job)?,
        capped: bodies
            .values()
            .filter(|body| body.capped_at_hz.is_some_and(|hz| hz < rate_hz / 2.0))
            .count(),
        warnings,
    })
}

/// The notes to play, and the score's warnings with those about the notes left out.
fn wanted_onsets(score: &Score, drums: bool, seconds: Option<f64>) -> (Vec<Onset>, Vec<String>) {
    let (mut onsets, mut warnings) = (score.onsets.clone(), score.warnings.clone());
    let mut leave_out = |why: &str, is_left_out: &dyn Fn(&Onset) -> bool| {
        let before = onsets.len();
        onsets.retain(|onset| !is_left_out(onset));
        warnings
            .extend((onsets.len() < before).then(|| format!("{why}: {}", before - onsets.len())));
    };
    leave_out("notes left out on the drum channel, which --drums plays", &|onset| {
        onset.is_drum && !drums
    });
    leave_out("notes that start after the file ends", &|onset| {
        seconds.is_some_and(|end_s| onset.time_s >= end_s)
    });
    (onsets, warnings)
}

/// Solves each body once, however many notes it plays and however many pitches borrow them.
fn solve_bodies(
    routes: &[Route<'_>],
    ensemble: &Path,
    technique: Technique,
    job: Job<'_>,
) -> Result<BTreeMap<(usize, usize), Sounding>, Error> {
    let sources: BTreeMap<_, _> =
        routes.iter().map(|route| ((route.set, route.index), &route.source)).collect();
    let sources: Vec<_> = sources.into_iter().collect();
    let part =
        |source: &Playable<'_>| source.strike.as_ref().and_then(|strike| strike.part).unwrap_or(0);
    let bodies: Vec<_> = sources
        .chunk_by(|a, b| std::ptr::eq(a.1.design, b.1.design) && part(a.1) == part(b.1))
        .collect();

    let (done, total) = (AtomicU64::new(0), bodies.len() as u64);
    job.report("Solving bodies", 0, total);
    let solve = |notes: &[((usize, usize), &Playable<'_>)]| {
        let strikes: Vec<_> = notes.iter().map(|note| note.1.strike.as_ref()).collect();
        let design = notes[0].1.design;
        let places = Places {
            strikes: &strikes,
            direction: None,
            region: technique.region_on(design),
            damper: None,
        };
        let voices = voicing::of_design(ensemble, design, places, job)?;
        job.report("Solving bodies", done.fetch_add(1, Ordering::Relaxed) + 1, total);
        Ok(notes.iter().map(|note| note.0).zip(voices).collect())
    };
    let solved: Vec<Vec<_>> = bodies.into_par_iter().map(solve).collect::<Result<_, Error>>()?;
    Ok(solved.into_iter().flatten().collect())
}

/// A warning, if a tuned body is played by another key than its own, or has been changed since.
fn out_of_tune(Playable { note, design, .. }: &Playable<'_>, body: &Sounding) -> Option<String> {
    match design.contacts.iter().find(|contact| contact.note == *note) {
        Some(contact) => staleness::warning(design, contact, &body.modes),
        None => design
            .contacts
            .first()
            .map(|contact| format!("the body for {note} is tuned to {}", contact.note)),
    }
}

/// As a player hears a keyboard: bass to the left, and F#4 straight ahead.
fn pan(note: Note) -> f64 {
    0.7 * ((f64::from(note.number()) - 66.0) / 24.0).tanh()
}

fn within_limit(path: &Path, count: usize, limit: usize, what: &str) -> Result<(), Error> {
    if count > limit {
        return Err(Error::in_file(
            path,
            format!("the performance needs {count} {what}, and the limit is {limit}"),
        ));
    }
    Ok(())
}

impl RouteReport {
    fn new(route: &Route<'_>, ensemble: &Ensemble) -> Self {
        Self {
            note: route.note,
            set: ensemble.sets[route.set].name.clone(),
            source_note: route.source.note,
            ratio: route.ratio,
            shift_cents: cents(route.ratio, 1.0),
        }
    }
}
