//! Tuning one body, or a range of them.

use std::path::Path;

use eigentone_model::{Design, Document, Ensemble, Member, Pitch};
use eigentone_tuning::{
    BodyTuning, BuildReport, NoteReport, NoteWatch, RangeTuning, TuneOptions, Watch,
};

use crate::output::{Kind, PendingFile};
use crate::{Error, Host, InFile, Job, TemperamentOptions, file_names, source};

/// The notes to tune to, and how.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct TuneRequest {
    /// For one body, its note or the notes of its lowest modes. For a range, a note for each body.
    pub pitches: Vec<Pitch>,
    /// What is asked of each body.
    pub options: TuneOptions,
    /// The frequency of each key.
    pub temperament: TemperamentOptions,
}

impl TuneRequest {
    /// Tunes one body. A miss gives the best body that was found.
    pub fn tune(
        &self,
        blank: Design,
        watch: Watch<'_>,
        host: &Host,
        job: Job<'_>,
    ) -> Result<(Design, NoteReport), Error> {
        Ok(self.body_tuning(blank, host, job)?.run(watch)?)
    }

    /// Tunes one body for each note, misses included. `on_note` is given each as it is finished.
    pub fn build(
        &self,
        blank: Design,
        on_note: NoteWatch<'_>,
        host: &Host,
        job: Job<'_>,
    ) -> Result<(Vec<Member>, BuildReport), Error> {
        Ok(self.range_tuning(blank, host, job)?.run(on_note)?)
    }

    /// Tunes the design at `source`, and writes it. A miss is written too, but not over its blank.
    pub fn tune_file(
        &self,
        source: &Path,
        output: &Path,
        host: &Host,
        job: Job<'_>,
    ) -> Result<NoteReport, Error> {
        let (blank, mut pending) = source::design_to_rewrite(source, output, host, job)?;
        let tuning = self.body_tuning(blank, host, job).in_file(source)?;
        pending.check()?;
        let (tuned, report) = tuning.run(&|_, _| {}).in_file(source)?;
        if !report.reached && host.are_same(source, output) {
            pending
                .keep_existing(format!("is the blank of a tuning that missed ({})", report.miss()));
        }
        pending.save(Document::Design(tuned.into()))?;
        Ok(report)
    }

    /// Tunes a body for each note from the design at `source`, and writes them as an ensemble.
    pub fn build_file(
        &self,
        source: &Path,
        output: &Path,
        host: &Host,
        job: Job<'_>,
    ) -> Result<BuildReport, Error> {
        let blank = source::design(source, host, job)?;
        let mut pending = PendingFile::create(output, Kind::Ensemble, &[], host)?;
        if host.are_same(source, output) {
            pending.keep_existing("is the file that the blank was taken from");
        }
        let tuning = self.range_tuning(blank, host, job).in_file(source)?;
        pending.check()?;
        let (members, report) = tuning.run(&|_, _| {}).in_file(source)?;
        let ensemble = Ensemble::of_one_set(file_names::stem(output), members);
        pending.save(Document::Ensemble(ensemble.into()))?;
        Ok(report)
    }

    fn body_tuning<'a>(
        &self,
        blank: Design,
        host: &Host,
        job: Job<'a>,
    ) -> Result<BodyTuning<'a>, Error> {
        let temperament = self.temperament.load(host)?;
        Ok(BodyTuning::new(blank, &self.pitches, &self.options, temperament.as_ref(), job)?)
    }

    fn range_tuning<'a>(
        &self,
        blank: Design,
        host: &Host,
        job: Job<'a>,
    ) -> Result<RangeTuning<'a>, Error> {
        let temperament = self.temperament.load(host)?;
        Ok(RangeTuning::new(blank, &self.pitches, &self.options, temperament.as_ref(), job)?)
    }
}
