//! What is selected in the Music workspace, and what its three canvases share.

use eframe::egui::Color32;
use eigentone_model::{Ensemble, Note};
use eigentone_music::{BodyNote, Origin, Route};

use super::coverage::Coverage;
use crate::session::{OpenScore, Playback};
use crate::theme;

/// A pad glows for this long after its note.
const GLOW_S: f64 = 0.6;

/// The notes that have just been played, each with a glow from 1 to 0.
pub(super) type Highlights = Vec<(Route, f32)>;

/// The selected set, pitch and body.
#[derive(Default)]
pub(super) struct Selection {
    pub(super) set: usize,
    /// The track and channel whose sets the pads show and play.
    pub(super) origin: Origin,
    pub(super) pitch: Option<Note>,
    pub(super) body: Option<BodyNote>,
    /// The mode that the inspector shows, in place of the body's sound.
    pub(super) mode: Option<usize>,
}

/// What the roll, the bodies and the pads are lent for a frame.
pub(super) struct PanelState<'a> {
    pub(super) coverage: &'a Coverage,
    pub(super) playback: &'a Playback,
    pub(super) score: &'a OpenScore,
    pub(super) selection: &'a mut Selection,
}

impl Selection {
    pub(super) fn clamp_to(&mut self, ensemble: &Ensemble) {
        self.set = self.set.min(ensemble.sets.len().saturating_sub(1));
        self.body.take_if(|body| body.playable_in(ensemble).is_none());
    }

    pub(super) fn select_body(&mut self, source: BodyNote) {
        self.set = source.set;
        self.body = Some(source);
        self.mode = None;
    }
}

impl PanelState<'_> {
    /// The notes that the score has just played, and the `pressed` keys, each with its age.
    pub(super) fn highlights(&self, pressed: Vec<(Origin, Note, f64)>) -> Highlights {
        let scored = self
            .score
            .just_played(GLOW_S)
            .map(|(onset, age_s)| (self.coverage.routes_of(onset), age_s));
        let live = pressed
            .into_iter()
            .map(|(origin, note, age_s)| (self.coverage.routes(origin, note), age_s));
        let glowing = scored.chain(live).filter(|played| played.1 < GLOW_S);
        glowing
            .flat_map(|(routes, age_s)| {
                routes.iter().map(move |&route| (route, (1.0 - age_s / GLOW_S) as f32))
            })
            .collect()
    }

    /// Chooses a pitch, and the first body that plays it.
    pub(super) fn select_pitch(&mut self, origin: Origin, note: Note) {
        let routes = self.coverage.routes(origin, note);
        let in_chosen_set = routes.iter().find(|route| route.source.set == self.selection.set);
        let body = in_chosen_set.or(routes.first()).map(|route| route.source);
        let set = body.map_or(self.selection.set, |body| body.set);
        *self.selection = Selection { set, origin, pitch: Some(note), body, mode: None };
    }
}

/// A set's colour, by its index.
pub(super) fn colour(set: usize) -> Color32 {
    const COLOURS: [Color32; 7] = [
        theme::AMBER,
        theme::BLUE,
        theme::GREEN,
        Color32::from_rgb(200, 156, 250),
        Color32::from_rgb(240, 150, 196),
        Color32::from_rgb(96, 216, 208),
        Color32::from_rgb(214, 218, 116),
    ];
    COLOURS[set % COLOURS.len()]
}
