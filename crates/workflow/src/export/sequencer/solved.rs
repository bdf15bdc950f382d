//! The notes that are exported as sound, solved.

use std::collections::BTreeSet;

use eigentone_instrument::ensemble::{
    PlaySettings, SingleNote, SolvedEnsemble, SolvedNotes, technique_of, unequal_steps,
};
use eigentone_instrument::voicing::AUDIBLE_HZ;
use eigentone_instrument::{Setting, SettingFault};
use eigentone_model::{Ensemble, Fit, PitchFrom, Strike, Tool};
use eigentone_music::{BodyNote, Route};
use itertools::Itertools;

use super::super::{Export, ExportReport};
use crate::Error;
use crate::ensemble::keyed_set;

/// The chosen notes, solved.
pub(super) struct SolvedSelection {
    pub(super) ensemble: Ensemble,
    pub(super) sources: Vec<BodyNote>,
    /// The notes, solved once for each place near the strike.
    pub(super) takes: Vec<SolvedNotes>,
    pub(super) settings: PlaySettings,
}

impl SolvedSelection {
    /// Solves the selected notes for each take. A design that was never tuned takes the nearest key, and is
    /// shifted to that key's pitch.
    pub(super) fn new(
        Export { selection, options, host, job }: Export<'_>,
        takes: usize,
        report: &mut ExportReport,
    ) -> Result<Self, Error> {
        let mut ensemble = selection.ensemble.clone();
        let technique = options.technique;
        let temperament = options.temperament.load(host)?;
        if temperament.is_none() && ensemble.rules.fit != Fit::Exact {
            let sets = ensemble.sets.iter().filter(|set| !set.disabled);
            report.shop.warnings.extend(sets.filter_map(unequal_steps));
        }
        let is_untuned = ensemble.sets[0].playable().next().is_none();
        if is_untuned {
            let design = ensemble.sets[0].members[0].design.clone();
            (ensemble.sets[0], _) = keyed_set(selection.name.clone(), design, job)?;
        }
        let is_chosen =
            |source: &BodyNote| source.member_in(&ensemble).is_some_and(|member| !member.disabled);
        // Two parts of one body may have the same note, and the first plays it.
        let sources: Vec<_> = BodyNote::all_of(&ensemble).filter(is_chosen).unique().collect();
        if let Some(at) = options.used().points.first() {
            for &BodyNote { set, member, note } in &sources {
                let member = &mut ensemble.sets[set].members[member];
                let known = member
                    .playable()
                    .find(|playable| playable.note == note)
                    .and_then(|playable| playable.strike());
                let strike = Strike { at: at.clone(), ..known.unwrap_or_else(Strike::off_centre) };
                strike
                    .validate(&member.design.body)
                    .map_err(|fault| SettingFault::of_field(fault, Setting::At))?;
                member.aim(note, strike);
            }
        }
        let takes = SolvedNotes::takes(&ensemble, sources.clone(), technique, takes, job)?;
        report.shop.warnings.extend(takes[0].iter().filter_map(|(_, note)| note.warning.clone()));
        match takes[0].iter().next().filter(|_| is_untuned) {
            Some((BodyNote { note, .. }, solved_note)) if solved_note.cents.abs() > 50.5 => {
                report.shop.warnings.push(format!(
                    "{:.1} Hz lies beyond the keys, so {note} plays it as it is",
                    solved_note.hz
                ));
            }
            Some(_) => ensemble.rules.pitch_from = PitchFrom::Measured,
            None => {}
        }
        let settings = PlaySettings { technique, temperament, ..PlaySettings::default() };
        report.shop.warnings.extend(settings.lost_beat(&ensemble));
        let chosen = Self { ensemble, sources, takes, settings };
        report.shop.warnings.extend(technique.unused_settings(&chosen.tools()));
        Ok(chosen)
    }

    pub(super) fn tools(&self) -> Vec<Tool> {
        let tool =
            |&source: &BodyNote| technique_of(&self.ensemble, source, self.settings.technique).tool;
        self.sources.iter().filter_map(tool).collect()
    }

    pub(super) fn single_note(
        &self,
        route: Route,
        take: usize,
        rate_hz: f64,
    ) -> Option<SingleNote> {
        SingleNote::new(
            SolvedEnsemble {
                ensemble: &self.ensemble,
                solved: &self.takes[take],
                settings: &self.settings,
            },
            route,
            rate_hz,
        )
    }

    /// Fails if no note is in `heard`, and warns of each note that is not.
    pub(super) fn check_heard(
        &self,
        heard: &BTreeSet<BodyNote>,
        rate_hz: f64,
        report: &mut ExportReport,
    ) -> Result<(), Error> {
        let silent = self.sources.iter().filter(|source| !heard.contains(source));
        let silent = silent.map(|source| source.note).join(", ");
        if heard.is_empty() {
            let top_hz = AUDIBLE_HZ.min(rate_hz / 2.0);
            let cause =
                format!("body: nothing is audible; the strike wakes no mode below {top_hz} Hz");
            return Err(Error::in_document(cause));
        } else if !silent.is_empty() {
            report.shop.warnings.push(format!("left out, since nothing is audible: {silent}"));
        }
        Ok(())
    }
}
