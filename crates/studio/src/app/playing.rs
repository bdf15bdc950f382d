//! What the keys and the score play in each workspace, and the deck that plays it.

use std::path::Path;

use eframe::egui::{Ui, vec2};
use eigentone_workflow::knobs::{Knob, Turnable};

use super::questions::PathPurpose;
use super::setup::Workspace;
use super::state::Studio;
use crate::deck::{self, Deck, KnobTargets};
use crate::document::Saveable;
use crate::labels::error_text;

/// What the keys and the score play.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Lead {
    /// The open design, borrowed for every key.
    Design,
    /// The ensemble, in which the open design is one member.
    Member,
    Ensemble,
    /// The range that Tune has built, or is building.
    Range,
}

impl Studio {
    /// Gives the keys and the score to what the workspace shows. A scene leaves them where they were.
    pub(super) fn follow_lead(&mut self, is_settled: bool) {
        self.lead = match (self.workspace, self.lead) {
            (Workspace::Bench | Workspace::Music, _) => Lead::Ensemble,
            (Workspace::Scene, lead @ (Lead::Ensemble | Lead::Range)) => lead,
            (Workspace::Tune, _) if self.panels.tune.range.is_played() => Lead::Range,
            _ if self.link.is_some() => Lead::Member,
            _ => Lead::Design,
        };
        let session = &mut self.session;
        let member =
            self.link.as_ref().map(|link| link.member).filter(|_| self.lead == Lead::Member);
        match self.lead {
            Lead::Design => session.sound.play_design_alone(&session.score),
            Lead::Member | Lead::Ensemble => {
                self.music.playback.play(&self.music.document.contents, member, session, is_settled)
            }
            Lead::Range => self.panels.tune.range.play(session, is_settled),
        }
        session.sound.performer.lock().origin =
            if self.lead == Lead::Ensemble { self.music.origin() } else { Default::default() };

        let named = &self.music.document.contents.score;
        if self.lead == Lead::Ensemble && *named != self.named_score {
            self.named_score.clone_from(named);
            let other = named.as_ref().filter(|name| **name != session.score.name);
            other
                .into_iter()
                .try_for_each(|name| session.open_score(Path::new(name)))
                .unwrap_or_else(|error| self.notice.error(error));
        }
    }

    /// Opens a score. In Music, the ensemble then names it.
    pub(super) fn choose_score(&mut self, source: &Path) -> Result<(), String> {
        self.session.open_score(source).map_err(error_text)?;
        if self.workspace == Workspace::Music {
            self.music.document.contents.score = Some(self.session.score.name.clone());
        }
        Ok(())
    }

    /// Gives the player the effects of what is heard.
    pub(super) fn follow_effects(&mut self) {
        let (effects, folder) = match self.lead {
            _ if self.workspace == Workspace::Scene => {
                (self.scene.document.contents.effects.clone(), self.scene.document.folder())
            }
            Lead::Design => (self.document.contents.effects(), self.document.folder()),
            Lead::Member | Lead::Ensemble => {
                (self.music.document.contents.all_effects(), self.music.document.folder())
            }
            Lead::Range => {
                (self.panels.tune.range.ensemble_mut().all_effects(), self.document.folder())
            }
        };
        self.session
            .sound
            .set_effects(effects, folder)
            .unwrap_or_else(|error| self.notice.error(error));
    }

    /// Shows the deck. If it `is_stacked`, as on an upright phone, each part has a row.
    pub(super) fn deck_ui(&mut self, ui: &mut Ui, is_stacked: bool) {
        let request = if is_stacked {
            Deck::narrow_transport_ui(ui, &self.session)
        } else {
            self.deck.transport_ui(ui, &self.session, &mut self.settings)
        };
        request.into_iter().for_each(|request| self.grant_deck_request(request));
        if !is_stacked {
            ui.horizontal_centered(|ui| {
                self.touch_ui(ui);
                self.knobs_ui(ui);
                self.keys_ui(ui);
            });
            return;
        }
        let row = vec2(ui.available_width(), deck::ROW_HEIGHT);
        ui.allocate_ui(row, |ui| {
            ui.horizontal_top(|ui| {
                self.touch_ui(ui);
                let request = self.deck.menus_ui(ui, &self.session, &mut self.settings);
                request.into_iter().for_each(|request| self.grant_deck_request(request));
            })
        });
        ui.allocate_ui(row, |ui| ui.horizontal_centered(|ui| self.knobs_ui(ui)));
        self.keys_ui(ui);
    }

    fn touch_ui(&mut self, ui: &mut Ui) {
        let plays_design = matches!(self.lead, Lead::Design | Lead::Member);
        let played =
            if self.lead == Lead::Range { "The range".into() } else { self.music.document.title() };
        self.deck.touch_ui(ui, Some(&mut self.document.contents).filter(|_| plays_design), &played);
    }

    fn knobs_ui(&mut self, ui: &mut Ui) {
        let idle = self.idle_knobs();
        let scene = (self.workspace == Workspace::Scene)
            .then_some(&mut self.scene.document.contents as &mut dyn Turnable);
        let ensemble = &mut self.music.document.contents;
        let mut targets = match self.lead {
            Lead::Design => KnobTargets { played: &mut self.document.contents, room: scene, idle },
            Lead::Member => KnobTargets {
                played: &mut self.document.contents,
                room: scene.or(Some(ensemble)),
                idle,
            },
            Lead::Ensemble => KnobTargets { played: ensemble, room: scene, idle },
            Lead::Range => {
                KnobTargets { played: self.panels.tune.range.ensemble_mut(), room: scene, idle }
            }
        };
        if Deck::knobs_ui(ui, &mut targets, &self.session, &mut self.settings) {
            self.last_turned_s = ui.input(|input| input.time);
        }
    }

    pub(super) fn keys_ui(&mut self, ui: &mut Ui) {
        self.deck.keys_ui(ui, &mut self.session, self.lead == Lead::Design, self.dialog.is_none());
    }

    /// The knobs that change nothing on what is played, each with the reason.
    fn idle_knobs(&self) -> Vec<(Knob, &'static str)> {
        let [slides, has_pairs] = match (self.lead, &self.session.instrument) {
            (Lead::Design | Lead::Member, Some(instrument)) => {
                [instrument.can_slide(), instrument.has_pairs()]
            }
            (Lead::Ensemble, _) => [true, self.music.playback.has_pairs()],
            _ => [true; 2],
        };
        let place = (!slides).then_some((
            Knob::Place,
            "It cannot move a touch on this body, so click the body instead.",
        ));
        place
            .into_iter()
            .chain((!has_pairs).then_some((Knob::Unevenness, "Nothing that is played is round.")))
            .collect()
    }

    fn grant_deck_request(&mut self, request: deck::Request) {
        match request {
            deck::Request::ChooseScore => self.ask_for_path(PathPurpose::Score),
            deck::Request::OpenScore(name) => {
                self.choose_score(Path::new(&name)).unwrap_or_else(|cause| self.notice.warn(cause))
            }
            deck::Request::KeepTake { is_whole } => {
                let take = self.session.sound.performer.lock().recorder.take(is_whole);
                self.ask_for_path(PathPurpose::Take(take.into()));
            }
            deck::Request::KeepHit => self.ask_for_path(PathPurpose::Hit),
        }
    }
}
