//! The gallery: the presets and the user's own documents, as pictures that can be heard.

mod card;

use std::path::PathBuf;
use std::rc::Rc;

use card::{Card, CardAction, Contents, SIZE};
use eframe::egui::{Context, Ui};
use eigentone_instrument::Technique;
use eigentone_instrument::live::{Instrument, Stage};
use eigentone_model::Design;
use eigentone_workflow::Host;
use eigentone_workflow::presets::{self, GROUPS};
use eigentone_workflow::workers::{DesignWorker, Worker};

use crate::render::renderer::Renderer;
use crate::session::Session;
use crate::task::waker;
use crate::theme;

const MAX_COLUMNS: usize = 7;
const GAP: f32 = 8.0;
/// The group of the user's own documents.
const OWN_GROUP: &str = "Yours";
/// No more pictures than this are drawn in one frame.
const PICTURES_PER_FRAME: usize = 3;

/// The cards, which keep their pictures from one opening of the gallery to the next.
pub(crate) struct Gallery {
    cards: Vec<Card>,
    renderer: Option<Rc<Renderer>>,
    /// Reads and lays out some documents.
    reader: Worker<Vec<Unread>, (PathBuf, Option<Contents>)>,
    /// Solves the card that is to be heard. It is started by the first.
    solver: Option<DesignWorker>,
    /// The card that is being solved, and its design.
    auditioned: Option<(PathBuf, Design)>,
}

/// A card whose document is still to be read.
struct Unread {
    source: PathBuf,
    is_users: bool,
}

/// The width of the most columns that fit in some room.
pub(crate) fn width_within(room: f32) -> f32 {
    columns_within(room) as f32 * (SIZE.x + GAP) - GAP
}

fn columns_within(width: f32) -> usize {
    (((width + GAP + 0.5) / (SIZE.x + GAP)) as usize).clamp(1, MAX_COLUMNS)
}

/// Every document that the gallery lists, in its order: each preset's name, and each of the user's own paths.
pub(crate) fn sources(own: &[PathBuf]) -> impl Iterator<Item = (&'static str, PathBuf)> {
    let presets = GROUPS
        .into_iter()
        .flat_map(|(group, names)| names.iter().map(move |name| (group, name.into())));
    let mut own = own.to_vec();
    // Opening one moves it up the list, which must not change what comes next.
    own.sort();
    own.into_iter().map(|path| (OWN_GROUP, path)).chain(presets)
}

impl Gallery {
    pub(crate) fn new(context: &Context, host: &Host, renderer: Option<Rc<Renderer>>) -> Self {
        let files = host.clone();
        let can_be_drawn = renderer.is_some();
        let reader = Worker::new(host, waker(context), move |sources: Vec<Unread>, reply| {
            for Unread { source, is_users } in sources {
                let preset = presets::named(&source).filter(|_| !is_users);
                let contents = Contents::read(&source, preset, can_be_drawn, &files);
                reply.send((source, contents));
            }
        });
        Self { cards: Vec::new(), renderer, reader, solver: None, auditioned: None }
    }

    /// Lists the user's own documents afresh, since they may have changed.
    pub(crate) fn open(&mut self, own: &[PathBuf]) {
        let mut before = std::mem::take(&mut self.cards);
        for (group, source) in sources(own) {
            let kept = before.iter().position(|card| card.source == source && group != OWN_GROUP);
            self.cards
                .push(kept.map_or_else(|| Card::new(group, source), |index| before.remove(index)));
        }
        let unread = self.cards.iter().filter(|card| card.contents.is_none());
        self.reader.queue(
            unread
                .map(|card| Unread {
                    source: card.source.clone(),
                    is_users: card.group == OWN_GROUP,
                })
                .collect(),
        );
    }

    /// Shows the cards, and returns the file or the preset that was clicked.
    pub(crate) fn ui(&mut self, ui: &mut Ui, session: &mut Session) -> Option<PathBuf> {
        for (source, contents) in self.reader.answers() {
            let index =
                self.cards.iter().position(|card| card.source == source && card.contents.is_none());
            match (index, contents) {
                (Some(index), Some(contents)) => self.cards[index].contents = Some(contents),
                (Some(index), None) => _ = self.cards.remove(index),
                (None, _) => {}
            }
        }
        if let Some(renderer) = &self.renderer {
            let drawn = self
                .cards
                .iter_mut()
                .filter_map(|card| card.draw(renderer, ui.pixels_per_point()))
                .take(PICTURES_PER_FRAME);
            if drawn.count() > 0 {
                ui.ctx().request_repaint();
            }
        }
        self.play_when_solved(session);

        let columns = columns_within(ui.available_width());
        let mut action = None;
        ui.spacing_mut().item_spacing = [GAP; 2].into();
        for group in self.cards.chunk_by(|a, b| a.group == b.group) {
            theme::heading_ui(ui, group[0].group);
            for row in group.chunks(columns) {
                ui.horizontal(|ui| {
                    for card in row {
                        let is_solving = self
                            .auditioned
                            .as_ref()
                            .is_some_and(|(source, _)| *source == card.source);
                        action = card.ui(ui, is_solving).map(|clicked| (clicked, card)).or(action);
                    }
                });
            }
        }
        let (action, card) = action?;
        if action == CardAction::Open {
            return Some(card.source.clone());
        }
        let design = card.contents.as_ref()?.design.clone();
        self.solver
            .get_or_insert_with(|| DesignWorker::new(session.host(), waker(ui.ctx())))
            .edit(&design, false);
        self.auditioned = Some((card.source.clone(), design));
        None
    }

    /// Stops any solve for a card.
    pub(crate) fn close(&mut self) {
        self.solver = None;
        self.auditioned = None;
    }

    fn play_when_solved(&mut self, session: &mut Session) {
        while let Some(answer) = self.solver.as_mut().and_then(DesignWorker::answer) {
            let is_ready = !answer.as_ref().is_ok_and(|solved| solved.stage == Stage::Preview);
            if let Some(((_, design), solved)) =
                self.auditioned.take_if(|_| is_ready).zip(answer.ok())
            {
                session.audition(
                    &Instrument::new(solved, &design, Technique::default()).blow(design.velocity()),
                );
            }
        }
    }
}
