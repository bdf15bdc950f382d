//! Tuning one bar, or a set of them, from a blank.

use std::path::Path;

use eigentone_model::{
    Bar, Body, Contact, Design, Document, Ensemble, Invalid, Material, Member, Note, Pitch,
    Resonator, ResonatorKind, Target, limits, within,
};
use eigentone_tuning::{Brief, Partial, Tuned, Tuner, Vary};

use crate::files::PendingFile;
use crate::voicing::resonators;
use crate::{BuildReport, Error, Job, NoteReport, source};

/// What is asked of each bar, as the user gave it.
#[derive(Debug, Clone)]
pub struct TuneOptions {
    /// Each target over the note. When absent, those that the design was last tuned to, or else 1.
    pub ratios: Option<Vec<f64>>,
    /// Which lengthwise bending modes they are, from 1; the lowest when absent.
    pub partials: Option<Vec<usize>>,
    /// When absent: the length, and the undercut too if there are overtones to tune.
    pub vary: Option<Vary>,
    /// The least thickness of an arch; a fifth of the blank's when absent.
    pub floor_mm: Option<f64>,
    /// Overtones above this are left free.
    pub overtone_limit_hz: f64,
    /// The reference pitch.
    pub a4_hz: f64,
}

/// Tunes a design to one note and writes it. A miss writes the best bar that was found.
pub fn tune(
    design: &Path,
    pitch: Pitch,
    options: &TuneOptions,
    output: &Path,
    job: Job<'_>,
) -> Result<NoteReport, Error> {
    let document = source::document(design)?;
    // A design may be tuned in place, but one bar must not replace an ensemble.
    let kept: &[_] = if matches!(document, Document::Ensemble(_)) { &[design] } else { &[] };
    let blank = Blank::new(design, source::design_in(document), &[pitch], options)?;
    let pending = PendingFile::create(output, &["json"], kept)?;

    job.report("Tuning", 0, 1);
    let (note, hz) = (pitch.note(options.a4_hz), pitch.hz(options.a4_hz));
    let tuned = blank.tuner(job).tune(hz).map_err(|error| Error::in_solving(design, &error))?;
    job.go_on()?;
    pending.save(&Document::Design(Box::new(blank.cut_to(&tuned, note))))?;
    Ok(blank.report(&tuned, note, hz))
}

/// Tunes one bar for each note and writes them as an ensemble, misses included.
pub fn build(
    design: &Path,
    pitches: &[Pitch],
    options: &TuneOptions,
    output: &Path,
    job: Job<'_>,
) -> Result<BuildReport, Error> {
    let document = source::document(design)?;
    let kept: &[_] = if matches!(document, Document::Design(_)) { &[design] } else { &[] };
    let blank = Blank::new(design, source::design_in(document), pitches, options)?;
    let notes = rising_notes(pitches, options.a4_hz)?;
    let pending = PendingFile::create(output, &["json"], kept)?;

    let notes_hz: Vec<_> = notes.iter().map(|note| note.1).collect();
    let progress = |done: usize| job.report("Tuning bars", done as u64, notes.len() as u64);
    progress(0);
    let bars = blank
        .tuner(job)
        .build(&notes_hz, progress)
        .map_err(|error| Error::in_solving(design, &error))?;
    job.go_on()?;

    let member = |(&(note, _), tuned): (&(Note, f64), &Tuned)| {
        let mut design = blank.cut_to(tuned, note);
        design.name = Some(note.to_string());
        Member { note: Some(note), design }
    };
    let members = notes.iter().zip(&bars).map(member).collect();
    pending.save(&Document::Ensemble(Ensemble::of_one_set(source::stem(output), members)))?;
    let reports: Vec<_> =
        notes.iter().zip(&bars).map(|(&(note, hz), tuned)| blank.report(tuned, note, hz)).collect();
    Ok(BuildReport { reached: reports.iter().all(|note| note.reached), notes: reports })
}

/// Each key once, with its frequency.
fn rising_notes(pitches: &[Pitch], a4_hz: f64) -> Result<Vec<(Note, f64)>, Invalid> {
    let mut notes: Vec<_> =
        pitches.iter().map(|pitch| (pitch.note(a4_hz), pitch.hz(a4_hz))).collect();
    notes.sort_by(|a, b| a.1.total_cmp(&b.1));
    notes.dedup();
    match notes.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Some(&[(note, low), (_, high)]) => Err(Invalid::new(
            "notes",
            format!("{low:.2} Hz and {high:.2} Hz would share the key {note}"),
        )),
        _ => Ok(notes),
    }
}

/// A design that can be tuned, with a brief that suits it.
struct Blank {
    design: Design,
    bar: Bar,
    material: Material,
    brief: Brief,
}

impl Blank {
    fn new(
        path: &Path,
        design: Design,
        pitches: &[Pitch],
        options: &TuneOptions,
    ) -> Result<Self, Error> {
        let (Body::Bar(bar), Some(material)) = (design.body.clone(), design.material.clone())
        else {
            let cause =
                format!("body: only a bar can be tuned, and this is a {}", design.body.kind());
            return Err(Error::in_file(path, cause));
        };
        if !design.supports.is_empty() || !design.masses.is_empty() {
            return Err(Error::in_file(path, "only a bar with no supports or masses can be tuned"));
        }
        let keeps_ratios =
            options.partials.is_none() && options.vary.is_none_or(|vary| vary.undercut);
        let earlier = design.contacts.first().map(|contact| &contact.targets).filter(|targets| {
            keeps_ratios
                && !targets.is_empty()
                && targets.iter().zip(1..).all(|(target, number)| target.mode == number)
        });
        let earlier =
            earlier.map(|targets| targets.iter().map(|target| target.hz / targets[0].hz).collect());
        let ratios: &Vec<_> = &options.ratios.clone().or(earlier).unwrap_or(vec![1.0]);
        let numbers = options.partials.clone().unwrap_or_else(|| (1..=ratios.len()).collect());
        if numbers.len() != ratios.len() {
            return Err(Invalid::new(
                "partials",
                format!("must name as many modes as there are ratios, {}", ratios.len()),
            )
            .into());
        }
        let brief = Brief {
            partials: numbers
                .into_iter()
                .zip(ratios)
                .map(|(number, &ratio)| Partial { number, ratio })
                .collect(),
            vary: options.vary.unwrap_or(Vary { length: true, undercut: ratios.len() > 1 }),
            floor_mm: options.floor_mm.unwrap_or(Brief::FLOOR_SHARE * bar.thickness_mm),
            overtone_limit_hz: options.overtone_limit_hz,
        };
        brief.validate(&bar)?;
        if !brief.vary.undercut
            && options.floor_mm.is_some_and(|floor_mm| floor_mm > bar.least_thickness_mm())
        {
            let cause = format!(
                "the blank is already {} mm at its thinnest, and its undercut is not varied",
                bar.least_thickness_mm()
            );
            return Err(Invalid::new("floor-mm", cause).into());
        }
        within("a4", options.a4_hz, limits::A4_HZ)?;
        for pitch in pitches {
            within(
                "ratios (the first, times the note)",
                ratios[0] * pitch.hz(options.a4_hz),
                limits::FREQUENCY_HZ,
            )?;
        }
        Ok(Self { design, bar, material, brief })
    }

    fn tuner<'a>(&'a self, job: Job<'a>) -> Tuner<'a> {
        Tuner::new(&self.bar, &self.material, &self.brief, job.means())
    }

    fn report(&self, tuned: &Tuned, note: Note, hz: f64) -> NoteReport {
        NoteReport {
            resonators: self.cut_to(tuned, note).resonators,
            ..NoteReport::new(note, hz, tuned, &self.bar)
        }
    }

    fn cut_to(&self, tuned: &Tuned, note: Note) -> Design {
        let targets = tuned
            .partials
            .iter()
            .map(|partial| Target { mode: partial.mode, hz: partial.target_hz })
            .collect();
        let mut design = self.design.clone();
        // A bar that `build` named after its note must not keep that name at another.
        if design.name.is_some()
            && design.name == design.contacts.first().map(|contact| contact.note.to_string())
        {
            design.name = Some(note.to_string());
        }
        let strike = design.default_strike().expect("a bar has a usual strike");
        (design.contacts, design.strike) = (vec![Contact { note, strike, targets }], None);
        design.body = Body::Bar(tuned.bar.clone());
        for resonator in &mut design.resonators {
            let is_tube = resonator.kind == ResonatorKind::Tube;
            let length_mm = resonator.length_mm.filter(|_| !is_tube);
            let untuned = Resonator { length_mm, volume_l: None, ..resonator.clone() };
            *resonator =
                resonators::sized(&untuned, tuned.bar.width_mm, tuned.partials[0].target_hz);
        }
        design
    }
}
