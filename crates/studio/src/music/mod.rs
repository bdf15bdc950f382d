//! The Music workspace: a score, the ensemble that plays it, and which body has which note.
//!
//! The side panels change the ensemble. The roll, the bodies and the pads draw a copy of it, which
//! is renewed between frames together with its routes.

mod adding;
mod bodies;
mod chores;
mod coverage;
mod figure;
mod inspector;
mod limits;
mod pads;
mod players;
mod roll;
mod rules;
mod sets;
mod toolbar;

use std::path::Path;
use std::sync::Arc;

use eframe::egui::{CentralPanel, Color32, Context, Frame, Key, Panel, Ui};
use eigentone_model::{Ensemble, Note};
use eigentone_music::{Origin, Score, Source};
use eigentone_workflow::{Error, editing};

use crate::commands::Command;
use crate::files::Intent;
use crate::files::dialogs::Purpose;
use crate::files::work::Work;
use crate::forms::tempering::Tempering;
use crate::notice::Notice;
use crate::session::Session;
use crate::{Studio, theme};
use bodies::Bodies;
use chores::Chores;
use coverage::Coverage;
use pads::Pads;
use players::Players;
use roll::Roll;

/// What is played until an ensemble names another.
const FIRST_SCORE: &str = "prelude";

pub(crate) struct Music {
    pub(crate) work: Work<Ensemble>,
    /// Its path or its preset's name, and what that held.
    score: (String, Arc<Score>),
    coverage: Coverage,
    players: Players,
    chores: Chores,
    /// Of the bodies that are designed for missing notes.
    tempering: Option<Tempering>,
    choice: Choice,
    roll: Roll,
    bodies: Bodies,
    pads: Pads,
    /// What a panel has asked of the rest of the studio.
    wish: Option<Wish>,
}

/// What the panels are about.
#[derive(Default)]
struct Choice {
    set: usize,
    /// Whose sets the pads show and play.
    origin: Origin,
    pitch: Option<Note>,
    body: Option<Source>,
    /// The mode that the inspector shows, in place of the body's sound.
    mode: Option<usize>,
}

enum Wish {
    Path(Purpose),
    Command(Command),
    Open(&'static str),
    Intend(Intent),
}

/// A set's own, by its index.
fn colour(set: usize) -> Color32 {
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

/// As an ensemble holds it: a file's whole path, or a preset's name.
pub(crate) fn score_name(source: &Path) -> String {
    source.canonicalize().as_deref().unwrap_or(source).display().to_string()
}

impl Music {
    pub(crate) fn new(context: &Context, work: Work<Ensemble>) -> Self {
        let (score, coverage, tempering, choice, roll, bodies, pads, wish) = Default::default();
        let (players, chores) = (Players::new(context), Chores::new(context));
        Self { work, score, coverage, players, chores, tempering, choice, roll, bodies, pads, wish }
    }

    /// In place of the present ensemble. One that names no score keeps the present one.
    pub(crate) fn take_up(&mut self, work: Work<Ensemble>) {
        self.chores.stop();
        (self.work, self.choice, self.pads) = (work, Choice::default(), Pads::default());
        self.tempering = None;
    }

    /// Reads it afresh, even if it is the present one.
    pub(crate) fn choose_score(&mut self, source: &Path) -> Result<(), Error> {
        self.take_score(score_name(source), editing::open_score(source)?);
        self.work.contents.score = Some(self.score.0.clone());
        Ok(())
    }

    fn take_score(&mut self, name: String, score: Score) {
        self.players.transport.set_loop(None);
        self.players.transport.seek(0.0);
        (self.roll, self.pads, self.choice.origin) =
            (Roll::new(&score), Pads::default(), Origin::default());
        self.score = (name, score.into());
    }

    pub(crate) fn score_title(&self) -> String {
        Path::new(&self.score.0).file_stem().unwrap_or_default().to_string_lossy().into()
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.players.transport.is_playing()
    }

    /// Whether bodies are still being solved.
    pub(crate) fn is_busy(&self) -> bool {
        self.players.waiting.is_some()
    }

    /// Takes in what has changed. No solve starts while another workspace is shown.
    pub(crate) fn follow(
        &mut self,
        session: &mut Session,
        notice: &mut Notice,
        (is_shown, is_settled): (bool, bool),
    ) {
        self.follow_chores(session, notice);
        if is_settled {
            self.work.settle();
        }
        if !is_shown {
            self.players.transport.set_playing(false);
            return;
        }
        let stand_in = self.score.0.is_empty().then(|| FIRST_SCORE.into());
        if let Some(name) =
            self.work.contents.score.clone().or(stand_in).filter(|name| *name != self.score.0)
        {
            let score = editing::open_score(Path::new(&name)).map_err(|error| notice.warn(error));
            self.take_score(name, score.unwrap_or_default());
        }
        if self.coverage.follow(&self.work.contents, &self.score.1) {
            self.choice.keep_within(&self.work.contents);
            self.chores.context.request_repaint();
        }
        self.players.follow(&self.coverage, session, is_settled);
    }

    /// Chooses a pitch, and the first body that plays it.
    fn choose_pitch(&mut self, origin: Origin, note: Note) {
        let routes = self.coverage.routes(origin, note);
        let own = routes.iter().find(|route| route.source.set == self.choice.set);
        let body = own.or(routes.first()).map(|route| route.source);
        let set = body.map_or(self.choice.set, |body| body.set);
        self.choice = Choice { set, origin, pitch: Some(note), body, mode: None };
    }

    fn stage_ui(&mut self, ui: &mut Ui, notice: &mut Notice) {
        theme::toolbar_ui(ui, |ui| self.toolbar_ui(ui, notice));
        let height = ui.available_height();
        let band = |panel: Panel, share: f32| {
            panel.exact_size((share * height).round()).resizable(false).frame(Frame::NONE)
        };
        band(Panel::top("roll"), 0.29).show(ui, |ui| self.roll_ui(ui));
        let lit = self.players.lit(&self.coverage);
        let pads = band(Panel::bottom("pads"), 0.32).show(ui, |ui| self.pads_ui(ui, &lit)).inner;
        self.bodies_ui(ui, &lit, &pads);
    }
}

impl Choice {
    fn keep_within(&mut self, ensemble: &Ensemble) {
        self.set = self.set.min(ensemble.sets.len().saturating_sub(1));
        self.body.take_if(|body| body.playable_in(ensemble).is_none());
    }

    fn take_body(&mut self, source: Source) {
        (self.set, self.body, self.mode) = (source.set, Some(source), None);
    }
}

impl Studio {
    pub(crate) fn music_ui(&mut self, ui: &mut Ui) {
        let Self { music, notice, work, bench, session, .. } = self;
        // The keyboard that would let go of them is not shown.
        session.release_all();
        let is_free = self.dialog.is_none() && ui.memory(|memory| memory.focused().is_none());
        if is_free && ui.input(|input| input.key_pressed(Key::Space)) {
            music.players.transport.set_playing(!music.is_playing());
        }
        music.players.listen();
        let side = |panel: Panel, width: f32| {
            panel.exact_size(width).resizable(false).frame(theme::panel())
        };
        side(Panel::left("sets"), 240.0)
            .show(ui, |ui| music.sets_ui(ui, work, &mut bench.tune.range.work));
        side(Panel::right("note"), 264.0).show(ui, |ui| music.inspector_ui(ui, work));
        CentralPanel::default().frame(Frame::NONE).show(ui, |ui| music.stage_ui(ui, notice));

        match self.music.wish.take() {
            Some(Wish::Path(purpose)) => self.ask_for_path(purpose),
            Some(Wish::Command(command)) => self.obey(ui.ctx(), command),
            Some(Wish::Intend(intent)) => self.intend(ui.ctx(), intent),
            Some(Wish::Open(preset)) => {
                self.open(ui.ctx(), Path::new(preset))
                    .unwrap_or_else(|cause| self.notice.warn(cause));
            }
            None => {}
        }
    }
}
