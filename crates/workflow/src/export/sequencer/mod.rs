//! Sample libraries and Faust instruments, which play an ensemble as `play` does.

mod faust;
mod library;
mod maps;
mod sample;

use std::collections::BTreeSet;

use eigentone_model::{Ensemble, Fit, PitchFrom, Strike, Tool};
use eigentone_music::{Route, Source};

pub(super) use faust::faust;
pub(super) use library::library;

use super::{Export, ExportReport};
use crate::ensemble::keyed_set;
use eigentone_instrument::ensemble::{Direction, Roster, Soloist, SolvedEnsemble, technique_of, unequal_steps};
use eigentone_instrument::voicing::AUDIBLE_HZ;
use crate::Error;

/// The chosen notes, solved.
struct Players {
    ensemble: Ensemble,
    sources: Vec<Source>,
    /// One for each place near the strike.
    takes: Vec<Roster>,
    direction: Direction,
}

impl Players {
    /// A design that was never tuned takes the nearest key, and is shifted to that key's pitch.
    fn new(
Export { selection, options, host, job }: Export<'_>, takes: usize, report: &mut ExportReport,
    ) -> Result<Self, Error> {
        let mut ensemble = selection.ensemble.clone();
        let (technique, temperament) = (options.technique, options.temperament.load(host)?);
        if temperament.is_none() && ensemble.rules.fit != Fit::Exact {
            let sets = ensemble.sets.iter().filter(|set| !set.disabled);
            report.shop.warnings.extend(sets.filter_map(unequal_steps));
        }
        let is_untuned = ensemble.sets[0].playable().next().is_none();
        if is_untuned {
            ensemble.sets[0] = keyed_set(selection.name.clone(), ensemble.sets[0].members[0].design.clone(), job)?.0;
        }
        let is_chosen = |own: &Source| own.member_in(&ensemble).is_some_and(|own| !own.disabled);
        // Two parts of one body may have the same note, and the first plays it.
        let mut seen = BTreeSet::new();
        let sources: Vec<_> =
            Source::all_of(&ensemble).filter(|own| is_chosen(own) && seen.insert(*own)).collect();
        if let Some(at) = options.used().points.first() {
            for &Source { set, member, note } in &sources {
                let member = &mut ensemble.sets[set].members[member];
                let own =
                    member.playable().find(|own| own.note == note).and_then(|own| own.strike());
                let strike = Strike { at: at.clone(), ..own.unwrap_or_else(Strike::on_bar) };
                strike.validate(&member.design.body)?;
                member.aim(note, strike);
            }
        }
        let takes = Roster::takes(&ensemble, sources.clone(), technique, takes, job)?;
        report.shop.warnings.extend(takes[0].solos().filter_map(|own| own.1.warning.clone()));
        match takes[0].solos().next().filter(|_| is_untuned) {
            Some((Source { note, .. }, solo)) if solo.cents.abs() > 50.5 => {
                report.shop.warnings.push(format!(
                    "{:.1} Hz lies beyond the keys, so {note} plays it as it is",
                    solo.hz
                ));
            }
            Some(_) => ensemble.rules.pitch_from = PitchFrom::Measured,
            None => {}
        }
        let direction = Direction { technique, temperament, ..Direction::default() };
        report.shop.warnings.extend(direction.lost_beat(&ensemble));
        let players = Self { ensemble, sources, takes, direction };
        report.shop.warnings.extend(technique.idle(&players.tools()));
        Ok(players)
    }

    fn tools(&self) -> Vec<Tool> {
        let tool = |&own: &Source| technique_of(&self.ensemble, own, self.direction.technique).tool;
        self.sources.iter().filter_map(tool).collect()
    }

    fn soloist(&self, route: Route, take: usize, rate_hz: f64) -> Option<Soloist> {
        Soloist::new(SolvedEnsemble { ensemble: &self.ensemble, roster: &self.takes[take], direction: &self.direction }, route, rate_hz)
    }

    /// An error if none is `heard`, and a warning of any that are not.
    fn check_heard(
        &self,
        heard: &BTreeSet<Source>, rate_hz: f64, report: &mut ExportReport,
    ) -> Result<(), Error> {
        let silent = self.sources.iter().filter(|own| !heard.contains(own));
        let silent: Vec<_> = silent.map(|own| own.note.to_string()).collect();
        if heard.is_empty() {
            let top_hz = AUDIBLE_HZ.min(rate_hz / 2.0);
            let cause =
                format!("body: nothing is audible; the strike wakes no mode below {top_hz} Hz");
            return Err(Error::in_document(cause));
        } else if !silent.is_empty() {
            report.shop.warnings
                .push(format!("left out, since nothing is audible: {}", silent.join(", ")));
        }
        Ok(())
    }
}
