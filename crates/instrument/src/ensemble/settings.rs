//! How an ensemble is played, beyond what its document says.

use eigentone_model::{Ensemble, Note, Pitch, Temperament, limits};
use eigentone_music::{Origin, Route, route, route_tuned};

use super::solved_notes::SolvedNotes;
use crate::Technique;

/// How an ensemble is played, beyond what it says itself.
#[derive(Debug, Clone, Default)]
pub struct PlaySettings {
    /// The tool, mallet and damper, in place of each set's own.
    pub technique: Technique,
    /// Whether the ensemble's dampers are left off.
    pub is_undamped: bool,
    /// The tuning that every body is shifted to. Each body keeps its own when this is absent.
    pub temperament: Option<Temperament>,
    /// The most partials of each voice, if the voices must be played live.
    pub max_partials: Option<usize>,
    /// The indices of a set and of a member in it whose notes are played elsewhere.
    pub left_out: Option<[usize; 2]>,
}

/// All that decides how an ensemble's notes sound.
#[derive(Clone, Copy)]
pub struct SolvedEnsemble<'a> {
    /// The ensemble's document.
    pub ensemble: &'a Ensemble,
    /// The ensemble's notes that have been solved.
    pub solved: &'a SolvedNotes,
    /// What the user asks beyond the document.
    pub settings: &'a PlaySettings,
}

impl PlaySettings {
    /// The bodies that play a pitch, with the ratio that brings each to the chosen tuning.
    pub fn routes(&self, ensemble: &Ensemble, origin: Origin, note: Note) -> Vec<Route> {
        let mut routes = self.all_routes(ensemble, origin, note);
        routes.retain(|route| Some([route.source.set, route.source.member]) != self.left_out);
        routes
    }

    fn all_routes(&self, ensemble: &Ensemble, origin: Origin, note: Note) -> Vec<Route> {
        let Some(temperament) = &self.temperament else { return route(ensemble, origin, note) };
        let key = temperament.place(Pitch::Key(note));
        key.filter(|(_, hz)| limits::FREQUENCY_HZ.contains(hz))
            .map(|(note, hz)| route_tuned(ensemble, origin, note, hz))
            .unwrap_or_default()
    }
}
