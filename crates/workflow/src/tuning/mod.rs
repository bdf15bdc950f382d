//! Tuning one body, or a set of them, from a blank.

mod blank;
mod choosing;
mod finishing;
mod guide;
mod inherited;
mod inspecting;
mod register;
mod report;
mod trimming;

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use eigentone_model::{
    Design, Document, Ensemble, Invalid, Member, Note, Pitch, cents, limits, ratio_of, within,
};
use eigentone_tuning::{Search, Varied, Watch};
use rayon::prelude::*;

pub use inspecting::FAINT;
pub use register::Register;
pub use report::{BuildReport, Clash, Figure, FreeReport, NoteReport, PartialReport};

use crate::output::{Kind, PendingFile};
use crate::staleness::TUNED_CENTS;
use crate::{Error, Job, TemperamentOptions, files, source};
use blank::{Blank, Found};

/// What is asked of each body, as the user gave it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct TuneOptions {
    /// Each target over the note. When absent, those that the design was last tuned to, or else 1.
    pub ratios: Option<Vec<f64>>,
    /// Those that take their place further up.
    pub registers: Vec<Register>,
    /// Which modes they are, from 1; on a bar, among those that bend it lengthwise.
    pub partials: Option<Vec<usize>>,
    /// The mode of the first ratio, numbered in the same way. The rest take those next above it.
    pub first: Option<usize>,
    /// Takes the strongest mode as the note, judged between two times after the blow.
    pub strongest_s: Option<[f64; 2]>,
    /// Which piece; the one that is struck when absent.
    pub part: Option<usize>,
    /// What suits the body when absent.
    pub vary: Option<Vec<Varied>>,
    /// The least thickness of an arch; a fifth of the blank's when absent.
    pub floor_mm: Option<f64>,
    /// The narrowest hole, gap or neck.
    pub least_mm: Option<f64>,
    /// The radius of the cutter.
    pub cutter_mm: Option<f64>,
    /// Whether a bar's width may change, to move its other modes away from its partials.
    pub avoids_clashes: bool,
    /// Overtones above this are left free. Only a bar has a limit when it is absent.
    pub overtone_limit_hz: Option<f64>,
    /// By how much the targets are raised, to leave room for finishing: one for all, or one for each note.
    pub margins_cents: Vec<f64>,
    /// Whether the targets are pitches in air.
    pub in_air: bool,
    /// Whether a strike that hardly wakes the note may be moved.
    pub moves_strike: bool,
    /// How the dimensions are searched.
    pub search: Search,
    /// The frequency of each key.
    pub temperament: TemperamentOptions,
}

impl TuneOptions {
    /// Whether any option says which modes are tuned, or to what ratios.
    fn names_modes(&self) -> bool {
        self.ratios.is_some()
            || self.partials.is_some()
            || self.strongest_s.is_some()
            || self.first.is_some()
    }

    /// The part that is tuned.
    fn part_of(&self, design: &Design) -> usize {
        self.part.or(design.default_strike().and_then(|strike| strike.part)).unwrap_or(0)
    }
}

/// A note to tune to.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Key {
    note: Note,
    /// With its margin.
    hz: f64,
    margin_cents: f64,
}

/// Tunes a design to one note, or its lowest modes to several, and writes it. A miss writes the best
/// body that was found, but not over its blank.
pub fn tune(
    design: &Path,
    pitches: &[Pitch],
    options: &TuneOptions,
    output: &Path,
    job: Job<'_>,
) -> Result<NoteReport, Error> {
    let (blank, mut pending) = source::design_to_rewrite(design, output, job)?;
    let (tuned, report) =
        search((design, blank), pitches, options, job, &|_, _| {}, || pending.check())?;
    if !report.reached && files::are_same(design, output) {
        pending.keep_existing(format!("is the blank of a tuning that missed ({})", report.miss()));
    }
    pending.save(Document::Design(tuned.into()))?;
    Ok(report)
}

/// The same for a design in hand, whose path names it in errors.
pub fn tuned(
    (path, design): (&Path, Design),
    pitches: &[Pitch],
    options: &TuneOptions,
    job: Job<'_>,
    watch: Watch<'_>,
) -> Result<(Design, NoteReport), Error> {
    search((path, design), pitches, options, job, watch, || Ok(()))
}

/// `before_search` is called once the request is known to be sound.
fn search(
    (path, design): (&Path, Design),
    pitches: &[Pitch],
    options: &TuneOptions,
    job: Job<'_>,
    watch: Watch<'_>,
    before_search: impl FnOnce() -> Result<(), Error>,
) -> Result<(Design, NoteReport), Error> {
    let (keys, mut warnings) = rising_keys(pitches, options, "note")?;
    warnings.extend(
        left_tuning(&design, pitches).filter(|_| options.temperament == Default::default()),
    );
    let (tuned, mut report) = if design.body.guide_hz().is_some() {
        guide::tuned((path, &design), &keys, options, job)?
    } else {
        let chord = match keys[..] {
            [lowest] => inherited::transposed_chord(&design, lowest, options),
            _ => None,
        };
        let (keys, options) = &chord.unwrap_or((keys, options.clone()));
        let blank = Blank { watch, ..Blank::new(path, design, (keys, keys.len()), options, job)? };
        blank.check(keys)?;
        before_search()?;
        job.report("Tuning", 0, 1);
        blank.finish(blank.tune(keys)?, keys)?
    };
    report.warnings.extend(warnings);
    job.go_on().map(|()| (tuned, report))
}

/// Tunes one body for each note and writes them as an ensemble, misses included.
pub fn build(
    design: &Path,
    pitches: &[Pitch],
    options: &TuneOptions,
    output: &Path,
    job: Job<'_>,
) -> Result<BuildReport, Error> {
    let blank = source::design(design, job)?;
    let mut pending = PendingFile::create(output, Kind::Ensemble, &[], job.overwrite)?;
    if files::are_same(design, output) {
        pending.keep_existing("is the file that the blank was taken from");
    }
    let (members, report) =
        search_each((design, blank), pitches, options, job, || pending.check())?;
    pending.save(Document::Ensemble(Ensemble::of_one_set(source::stem(output), members).into()))?;
    Ok(report)
}

/// The same for a design in hand, whose path names it in errors.
pub fn built(
    (path, design): (&Path, Design),
    pitches: &[Pitch],
    options: &TuneOptions,
    job: Job<'_>,
) -> Result<(Vec<Member>, BuildReport), Error> {
    search_each((path, design), pitches, options, job, || Ok(()))
}

/// `before_search` is called once the request is known to be sound.
fn search_each(
    (path, design): (&Path, Design),
    pitches: &[Pitch],
    options: &TuneOptions,
    job: Job<'_>,
    before_search: impl FnOnce() -> Result<(), Error>,
) -> Result<(Vec<Member>, BuildReport), Error> {
    let (keys, warnings) = rising_keys(pitches, options, "notes")?;
    let each = if design.body.guide_hz().is_some() {
        job.each("Tuning", &keys, |&key| guide::tuned((path, &design), &[key], options, job))?
    } else {
        let blank = Blank::new(path, design, (&keys, 1), options, job)?;
        blank.check(&keys)?;
        before_search()?;
        let finished = AtomicU64::new(0);
        let finish = |(found, key): (Found, &Key)| {
            job.report("Finishing", finished.fetch_add(1, Relaxed), keys.len() as u64);
            blank.finish(found, &[*key])
        };
        blank.build(&keys)?.into_par_iter().zip(&keys).map(finish).collect::<Result<Vec<_>, _>>()?
    };
    let member = |(mut design, report): (Design, NoteReport)| {
        design.name = Some(report.note.to_string());
        (Member::new(Some(report.note), design), report)
    };
    let (members, notes): (_, Vec<_>) = each.into_iter().map(member).unzip();
    job.go_on()?;
    Ok((members, BuildReport { reached: notes.iter().all(|note| note.reached), notes, warnings }))
}

/// A warning, if a design's own key is asked for at its usual pitch, and it was made for another.
fn left_tuning(design: &Design, pitches: &[Pitch]) -> Option<String> {
    design.contacts.iter().filter(|own| pitches.contains(&Pitch::Key(own.note))).find_map(|own| {
        let (note, own_hz, usual_hz) = (own.note, own.finished_hz()?, own.note.usual_hz());
        (cents(own_hz, usual_hz).abs() > TUNED_CENTS).then(|| {
            format!("its {note} was made for {own_hz:.2} Hz, and is now {usual_hz:.2}; to keep that, give its tuning or its frequency")
        })
    })
}

/// A body that `build` named after its note must not keep that name at another.
fn rename(design: &mut Design, note: Note) {
    if design.name.is_some()
        && design.name == design.contacts.first().map(|own| own.note.to_string())
    {
        design.name = Some(note.to_string());
    }
}

/// Each key once, in order of frequency, and a warning of any that the keymap leaves silent.
fn rising_keys(
    pitches: &[Pitch],
    options: &TuneOptions,
    flag: &str,
) -> Result<(Vec<Key>, Vec<String>), Error> {
    let temperament = options.temperament.load()?;
    let margins = &options.margins_cents;
    margins.iter().try_for_each(|&cents| within("margin-cents", cents, limits::MARGIN_CENTS))?;
    if margins.len() > 1 && margins.len() != pitches.len() {
        let cause = format!("needs one number, or one for each of the {} notes", pitches.len());
        return Err(Invalid::new("margin-cents", cause).into());
    }
    let (mut keys, mut silent) = (Vec::new(), Vec::new());
    for (index, &pitch) in pitches.iter().enumerate() {
        let margin_cents = *margins.get(index).or(margins.first()).unwrap_or(&0.0);
        match temperament.place(pitch) {
            Some((note, hz)) => {
                within(&format!("{flag} (the frequency of {note})"), hz, limits::FREQUENCY_HZ)?;
                keys.push(Key { note, hz: hz * ratio_of(margin_cents), margin_cents });
            }
            None => silent.push(pitch.note(temperament.a4_hz).to_string()),
        }
    }
    let mut warnings = Vec::from_iter(
        (!silent.is_empty()).then(|| format!("the keymap leaves out {}", silent.join(", "))),
    );
    if keys.is_empty() {
        return Err(Invalid::new(flag, warnings.pop().unwrap_or("names none".into())).into());
    }
    keys.sort_by(|a, b| a.note.cmp(&b.note).then(a.hz.total_cmp(&b.hz)));
    keys.dedup_by_key(|key| (key.note, key.hz));
    // A measured scale can have a step of under a semitone.
    for index in 1..keys.len() {
        let (below, Key { note: nearest, hz, .. }) = (keys[index - 1].note, keys[index]);
        if nearest <= below {
            let fault = || Invalid::new(flag, format!("no key is left for {hz:.2} Hz"));
            keys[index].note = Note::new(i64::from(below.number()) + 1).ok_or_else(fault)?;
            warnings
                .push(format!("{hz:.2} Hz is on {}, since {nearest} is taken", keys[index].note));
        }
    }
    keys.sort_by(|a, b| a.hz.total_cmp(&b.hz));
    Ok((keys, warnings))
}
