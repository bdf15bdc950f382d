//! Playing a score on an ensemble.

use std::collections::BTreeSet;
use std::path::Path;

use eigentone_instrument::ensemble::{
    Arrangement, OverLimit, PlaySettings, RoutedScore, RuleOptions, SolvedEnsemble, SolvedNotes,
    Stems, live_full_scale_pa, technique_of,
};
use eigentone_instrument::{Message, Technique, Warnings, message};
use eigentone_model::{Ensemble, Note, cents};
use eigentone_music::{Bus, Route, Score, TrackSummary};
use itertools::{Either, Itertools};
use serde::Serialize;

use crate::ensemble::{RemadeNote, design_borrowed};
use crate::recording::SoundOutput;
use crate::workers::AheadSolver;
use crate::{Error, Host, InFile, Job, Named, Recorded, Recording, TemperamentOptions};

/// A sound that never reaches this pressure, 46 dB under the threshold of hearing, is silent.
const SILENT_PA: f32 = 1e-7;

/// The warning for a score with a tuning table, when a tuning is chosen as well.
const OWN_TUNING: &str =
    "the score gives some keys their own frequencies, which the chosen tuning does not change";

/// How a score is played.
#[derive(Debug, Clone, Default)]
pub struct PlayOptions {
    /// Changes to the ensemble's own rules.
    pub rules: RuleOptions,
    /// The tool, mallet and damper. Mallets are graded along the keyboard. A continuous tool follows the
    /// keys, and a damper the keys and the sustain pedal.
    pub technique: Technique,
    /// Whether the ensemble's dampers are left off.
    pub is_undamped: bool,
    /// The tuning that every body is shifted to. If none is given, each body keeps its own.
    pub temperament: TemperamentOptions,
    /// Whether bodies are designed in place of borrowed ones.
    pub solves_missing: bool,
    /// What each stem holds, if stems are written beside the mix.
    pub stems: Option<Stems>,
}

/// A performance, as it was written.
#[derive(Debug, Clone, Serialize)]
pub struct PlayReport {
    /// How many note-ons the score has, on any channel.
    pub notes: usize,
    /// How many notes sounded.
    pub played: usize,
    /// The time of the score's last note-on.
    pub last_onset_s: f64,
    /// The score's tracks.
    pub tracks: Vec<TrackSummary>,
    /// One row for each pitch and each set that sounds it.
    pub routing: Vec<RouteReport>,
    /// The pitches that bodies were designed for, or could not be.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remade: Vec<RemadeNote>,
    /// The file or the playback.
    #[serde(flatten)]
    pub recorded: Recorded,
    /// How many bodies have statistical modes above their solved ones.
    pub capped: usize,
    /// What the user should know.
    pub warnings: Warnings,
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
    /// What multiplies the body's frequencies; 1 unless the body is borrowed.
    pub ratio: f64,
    /// The ratio, as an interval in cents.
    pub shift_cents: f64,
}

impl PlayOptions {
    /// Checks the technique, and reads any tuning.
    pub fn settings(&self, host: &Host) -> Result<PlaySettings, Error> {
        self.technique.validate()?;
        Ok(PlaySettings {
            technique: self.technique,
            is_undamped: self.is_undamped,
            temperament: self.temperament.load(host)?,
            ..PlaySettings::default()
        })
    }
}

/// Solves the bodies of a valid ensemble that a score needs, and records the score or plays it aloud.
pub fn play(
    score: Named<'_, &Score>,
    ensemble: Named<'_, Ensemble>,
    options: &PlayOptions,
    recording: &Recording,
    host: &Host,
    job: Job<'_>,
) -> Result<PlayReport, Error> {
    let Named { path: score_path, contents: score } = score;
    let Named { path, contents: mut ensemble } = ensemble;
    let mut settings = options.settings(host)?;
    settings.technique.slides = score.slides();
    options.rules.apply(&mut ensemble)?;
    let designs = ensemble.sets.iter().flat_map(|set| &set.members).map(|member| &member.design);
    let output =
        recording.open_output(&[score_path, path], path, ensemble.all_effects(), designs, host)?;
    let rate_hz = output.rate_hz;
    let route_score =
        |ensemble: &Ensemble| RoutedScore::new(score, ensemble, &settings, recording.seconds);
    let refusal = |cause: OverLimit| Error::in_file(path, cause);

    let mut remade = Vec::new();
    if options.solves_missing {
        let routes = route_score(&ensemble).routes().collect();
        remade = design_borrowed(&mut ensemble, routes, job)?;
    }
    recording.apply_to_all(&mut ensemble);
    let routed = route_score(&ensemble);
    routed.check().map_err(refusal)?;
    let output_warnings = output.warnings.clone();
    let (solved, played_or_file) = if recording.path.is_some() || routed.routes().next().is_none() {
        let wanted = routed.routes().map(|route| route.source);
        (
            SolvedNotes::of(&ensemble, wanted, settings.technique, job).in_file(path)?,
            Either::Right(output),
        )
    } else {
        let named = Named { path, contents: &ensemble };
        let (solved, recorded) = play_aloud(&routed, named, &settings, output, host, job)?;
        (solved, Either::Left(recorded))
    };
    let solved_ensemble =
        SolvedEnsemble { ensemble: &ensemble, solved: &solved, settings: &settings };
    let Arrangement { buses, stems, routes, played, silent, .. } =
        routed.arrange(solved_ensemble, options.stems, rate_hz).map_err(refusal)?;

    let sources: BTreeSet<_> = routes.iter().map(|route| route.source).collect();
    let solved_notes = || sources.iter().filter_map(|&source| solved.last(source));
    let tool = |&source| technique_of(&ensemble, source, options.technique).tool;
    let tools: Vec<_> = sources.iter().filter_map(tool).collect();
    let mut warnings = routed.warnings.clone();
    warnings.extend(options.technique.unused_settings(&tools).filter(|_| played > 0));
    warnings.extend(output_warnings);
    warnings.extend(settings.lost_beat(&ensemble));
    warnings
        .extend((settings.temperament.is_some() && score.has_tuning_table()).then_some(OWN_TUNING));
    warnings.extend(unknown_origins(score, &options.rules));
    // A piece that has been cut is judged at the bench.
    let uncut = sources
        .iter()
        .filter(|source| source.member_in(&ensemble).is_some_and(|member| !member.is_cut()));
    let stale: BTreeSet<_> =
        uncut.filter_map(|&source| solved.last(source)?.warning.clone()).collect();
    warnings.extend(stale);
    warnings.extend(remade.iter().filter_map(RemadeNote::warning));
    warnings.extend(unplayed_warning(&silent, routed.count() - played, &settings));
    let Some(last_onset_s) = score.last_onset_s().filter(|_| played > 0) else {
        return Err(no_notes(score_path, score, warnings));
    };

    let routing: Vec<_> = routes.iter().map(|route| RouteReport::new(route, &ensemble)).collect();
    let provenance = serde_json::json!({
        "technique": options.technique,
        "tuning": options.temperament,
        "rules": ensemble.rules,
        "routing": routing,
    });
    let recorded =
        played_or_file.either(Ok, |output| output.finish(&buses, &stems, provenance, job))?;
    warnings.extend((recorded.peak_pa < SILENT_PA).then(|| silence_warning(&buses)));
    let capped = solved_notes()
        .filter_map(|note| note.capped_at_hz)
        .filter(|&hz| hz < rate_hz / 2.0)
        .count();
    Ok(PlayReport {
        notes: score.onsets.len(),
        played,
        last_onset_s,
        tracks: score.tracks.clone(),
        routing,
        remade,
        recorded,
        capped,
        warnings,
    })
}

/// Plays a score as soon as its first bodies are solved, and solves the rest ahead of it.
fn play_aloud(
    routed: &RoutedScore<'_>,
    Named { path, contents: ensemble }: Named<'_, &Ensemble>,
    settings: &PlaySettings,
    output: SoundOutput<'_>,
    host: &Host,
    job: Job<'_>,
) -> Result<(SolvedNotes, Recorded), Error> {
    let mut solver = AheadSolver::new(routed, ensemble, settings.technique, host);
    let batches = solver.remaining();
    let mut all = SolvedNotes::default();
    job.begin("Solving bodies");
    let mut first = solver.next_batch(f64::INFINITY, job).in_file(path)?;
    let full_scale_pa = live_full_scale_pa(SolvedEnsemble {
        ensemble,
        solved: first.as_ref().unwrap_or(&all),
        settings,
    });
    let rate_hz = output.rate_hz;
    let next_batch = |time_s: f64| {
        let ready =
            first.take().map_or_else(|| solver.next_batch(time_s, job), |first| Ok(Some(first)));
        let Some(solved) = ready.in_file(path)? else { return Ok(None) };
        let arranged =
            routed.arrange(SolvedEnsemble { ensemble, solved: &solved, settings }, None, rate_hz);
        all.extend(solved);
        Ok(Some(arranged.map_err(|cause| Error::in_file(path, cause))?.buses))
    };
    let recorded = output.stream(batches, next_batch, full_scale_pa as f32, job)?;
    Ok((all, recorded))
}

/// Why notes were played, and yet nothing can be heard.
fn silence_warning(buses: &[Bus]) -> String {
    let is_muted = |bus: &Bus| {
        let gains = |frame: u64| bus.fader.gains(frame, bus.performance.rate_hz);
        bus.performance.events.iter().any(|strike| gains(strike.frame) == [0.0; 2])
    };
    let cause = match buses.iter().all(is_muted) {
        true => {
            "the score's volume or expression (controller 7 or 11, or the master volume) is 0 while its notes sound"
        }
        false => "its notes are too soft or too short for these bodies to speak",
    };
    format!("the sound is silent: {cause}")
}

/// A warning for each track and channel that was given a set, but has no notes.
fn unknown_origins(score: &Score, rules: &RuleOptions) -> Vec<String> {
    let tracks: BTreeSet<_> = score.tracks.iter().map(|track| track.number).collect();
    let channels: BTreeSet<_> = score
        .tracks
        .iter()
        .flat_map(|track| &track.channels)
        .map(|&channel| channel.into())
        .collect();
    let mut warnings = Vec::new();
    for (what, given, known) in
        [("track", &rules.tracks, tracks), ("channel", &rules.channels, channels)]
    {
        let listed = known.iter().join(", ");
        let unknown = given.iter().filter(|(number, _)| !known.contains(number));
        warnings.extend(unknown.map(|(number, _)| {
            format!("{what} {number} has no notes; those that have are {listed}")
        }));
    }
    warnings
}

impl RouteReport {
    fn new(route: &Route, ensemble: &Ensemble) -> Self {
        Self {
            note: route.note,
            set: ensemble.sets[route.source.set].name.clone(),
            source_note: route.source.note,
            ratio: route.ratio,
            shift_cents: cents(route.ratio, 1.0),
        }
    }
}

/// The error for a score of which no note sounds. Its warnings are the causes.
fn no_notes(score_path: &Path, score: &Score, mut warnings: Warnings) -> Error {
    warnings.extend(score.onsets.is_empty().then_some("the score holds none"));
    let causes = warnings.into_iter().flat_map(|warning| [Message::from("; "), warning]).skip(1);
    let cause = message!["no note sounds: ", causes.collect::<Message>()];
    Error::File { path: score_path.into(), cause }
}

/// A warning of the pitches that no body plays, if there are any. `count` notes have those pitches.
fn unplayed_warning(
    silent: &BTreeSet<Note>,
    count: usize,
    settings: &PlaySettings,
) -> Option<String> {
    (!silent.is_empty()).then(|| {
        format!(
            "no audible body is in range{} for {}; notes left silent: {}",
            if settings.temperament.is_some() { ", or the tuning has no pitch," } else { "" },
            silent.iter().join(", "),
            count
        )
    })
}
