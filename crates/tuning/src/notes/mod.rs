//! Tuning one body, or a range of them, from a blank.
//!
//! Each is made in two steps, so that a caller can judge its output once the request is known to be
//! sound, and before the long search.

mod as_made;
mod choosing;
mod clashes;
mod finishing;
mod grading;
mod inherited;
mod inspecting;
mod keyboard;
mod keys;
mod loudness;
mod mounting;
mod naming;
mod options;
mod planning;
mod rails;
mod report;
mod run;
mod touch;

mod tongues;
mod waveguide;

use eigentone_instrument::{Error, Setting};
use eigentone_model::{Design, Member, Pitch, Temperament};
use eigentone_solver::Job;
pub use grading::Grading;
pub use inspecting::FAINT;
use keys::{Key, left_tuning, notes_hz, rename, rising_keys};
pub use options::{Register, TuneOptions};
pub use planning::{PlanOptions, SetPlanning};
pub use report::{BuildReport, Clash, Figure, FreeReport, NoteReport, PartialReport};
use run::TuningRun;

use crate::{Tuned, Tuner, Watch};

/// A checked request to tune one body to a note, or its lowest modes to several.
pub struct BodyTuning<'a>(Checked<'a>);

/// A checked request to tune one body for each of some notes.
pub struct RangeTuning<'a>(Checked<'a>);

struct Checked<'a> {
    keys: Vec<Key>,
    method: Method<'a>,
    warnings: Vec<String>,
    job: Job<'a>,
}

enum Method<'a> {
    /// A wire or a pipe has no shape, and is tuned by its sound.
    Waveguide(Box<Design>, Box<TuneOptions>),
    Search(Box<TuningRun<'a>>),
}

impl<'a> Method<'a> {
    /// Each body is to play some number of `notes`, out of the rising `keys`.
    fn new(
        design: Design,
        keys: &[Key],
        notes: usize,
        options: TuneOptions,
        job: Job<'a>,
    ) -> Result<Self, Error> {
        if design.body.guide_hz().is_some() {
            return Ok(Self::Waveguide(design.into(), options.into()));
        }
        let run = TuningRun::new(design, keys, notes, options, job)?;
        run.check(keys)?;
        Ok(Self::Search(run.into()))
    }
}

impl<'a> BodyTuning<'a> {
    /// Checks the request. With no `temperament`, keys are twelve equal steps from A4 = 440 Hz.
    pub fn new(
        design: Design,
        pitches: &[Pitch],
        options: &TuneOptions,
        temperament: Option<&Temperament>,
        job: Job<'a>,
    ) -> Result<Self, Error> {
        let (keys, mut warnings) = rising_keys(pitches, options, temperament, Setting::Note)?;
        warnings.extend(left_tuning(&design, pitches).filter(|_| temperament.is_none()));
        let chord = match keys[..] {
            [lowest] if design.body.has_shape() => {
                inherited::transposed_chord(&design, lowest, options)
            }
            _ => None,
        };
        let (keys, options) = chord.unwrap_or((keys, options.clone()));
        let method = Method::new(design, &keys, keys.len(), options, job)?;
        Ok(Self(Checked { keys, method, warnings, job }))
    }

    /// The best body that the search finds, whether or not that is in tune.
    pub fn run(self, watch: Watch<'a>) -> Result<(Design, NoteReport), Error> {
        let Checked { keys, method, warnings, job } = self.0;
        job.begin("Tuning");
        let (tuned, mut report) = match method {
            Method::Waveguide(design, options) => waveguide::tune(&design, &keys, &options, job)?,
            Method::Search(run) => {
                run.finish(Tuner { watch, ..run.tuner() }.tune(&notes_hz(&keys))?, &keys)?
            }
        };
        report.warnings.extend(warnings);
        job.check_cancelled()?;
        Ok((tuned, report))
    }
}

/// Is given each note of a range as it is finished.
pub type NoteWatch<'a> = &'a (dyn Fn(&Member, &NoteReport) + Sync);

impl<'a> RangeTuning<'a> {
    /// Checks the request. With no `temperament`, keys are twelve equal steps from A4 = 440 Hz.
    pub fn new(
        design: Design,
        pitches: &[Pitch],
        options: &TuneOptions,
        temperament: Option<&Temperament>,
        job: Job<'a>,
    ) -> Result<Self, Error> {
        let (keys, warnings) = rising_keys(pitches, options, temperament, Setting::Notes)?;
        let method = Method::new(design, &keys, 1, options.clone(), job)?;
        Ok(Self(Checked { keys, method, warnings, job }))
    }

    /// A member for each note, misses included. `on_note` is given each as it is finished, in any order.
    pub fn run(self, on_note: NoteWatch<'_>) -> Result<(Vec<Member>, BuildReport), Error> {
        let Checked { keys, method, warnings, job } = self.0;
        let member = |(mut design, report): (Design, NoteReport)| {
            design.name = Some(report.note.to_string());
            let member = Member::new(Some(report.note), design);
            on_note(&member, &report);
            (member, report)
        };
        let bodies = match method {
            Method::Waveguide(design, options) => job.map_parallel("Tuning", &keys, |&key| {
                waveguide::tune(&design, &[key], &options, job).map(member)
            })?,
            Method::Search(run) => {
                let finish =
                    |index: usize, found: Tuned| run.finish(found, &[keys[index]]).map(member);
                run.tuner().build_each(&notes_hz(&keys), finish)?
            }
        };
        let (members, notes): (_, Vec<_>) = bodies.into_iter().unzip();
        job.check_cancelled()?;
        Ok((
            members,
            BuildReport {
                reached: notes.iter().all(|note| note.reached),
                notes,
                warnings: warnings.into_iter().collect(),
            },
        ))
    }
}
