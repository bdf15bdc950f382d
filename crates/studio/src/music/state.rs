//! The Music workspace's state, and its layout.

use std::path::Path;
use std::sync::Arc;

use eframe::egui::{CentralPanel, Context, Frame, Key, Panel, Ui};
use eigentone_instrument::ensemble::Stems;
use eigentone_model::{Design, Ensemble};
use eigentone_music::{Origin, Score};
use eigentone_speaker::MidiOpener;
use eigentone_workflow::editing::Opened;
use eigentone_workflow::{Error, Host, source};

use super::bodies::Bodies;
use super::coverage::Coverage;
use super::pads::Pads;
use super::playback::Playback;
use super::queue::TaskQueue;
use super::roll::Roll;
use super::selection::{PanelState, Selection};
use crate::document::OpenDocument;
use crate::fields::is_pressed;
use crate::forms::temperament::TemperamentForm;
use crate::notice::Notice;
use crate::session::Session;
use crate::shell::Shell;
use crate::theme;

/// The score that is played until an ensemble names another.
const DEFAULT_SCORE: &str = "prelude";

/// The Music workspace: the open ensemble, its score, and its panels.
pub(crate) struct MusicWorkspace {
    pub(crate) document: OpenDocument<Ensemble>,
    /// The score's path, or its preset's name.
    pub(super) score_name: String,
    pub(super) score: Arc<Score>,
    pub(super) coverage: Coverage,
    pub(super) playback: Playback,
    pub(super) tasks: TaskQueue,
    /// The temperament of the bodies that are designed for missing notes.
    pub(super) temperament: Option<TemperamentForm>,
    pub(super) selection: Selection,
    pub(super) roll: Roll,
    pub(super) bodies: Bodies,
    pub(super) pads: Pads,
    /// What a panel has asked of the rest of the studio.
    pub(super) request: Option<Request>,
}

/// What the workspace asks of the rest of the studio.
pub(crate) enum Request {
    ChooseScore,
    AddPreset,
    AddFile,
    ExportMix(Option<Stems>),
    Export,
    SaveAs,
    /// Open the preset of this name.
    Open(&'static str),
    /// Open a copy of a body in the Design workspace.
    OpenDesign(Box<Opened>),
}

/// A score's name as an ensemble stores it: a file's whole path, or a preset's name.
pub(crate) fn score_name(source: &Path, host: &Host) -> String {
    let whole = host.exists(source).then(|| host.files.resolve(source));
    whole.as_deref().unwrap_or(source).display().to_string()
}

impl MusicWorkspace {
    pub(crate) fn new(
        context: &Context,
        host: &Host,
        document: OpenDocument<Ensemble>,
        open_midi: MidiOpener,
    ) -> Self {
        Self {
            document,
            score_name: String::new(),
            score: Arc::default(),
            coverage: Coverage::default(),
            playback: Playback::new(context, host, open_midi),
            tasks: TaskQueue::new(context),
            temperament: None,
            selection: Selection::default(),
            roll: Roll::default(),
            bodies: Bodies::default(),
            pads: Pads::default(),
            request: None,
        }
    }

    /// Replaces the ensemble. If the new one names no score, the present score stays.
    pub(crate) fn load(&mut self, document: OpenDocument<Ensemble>) {
        self.tasks.stop();
        self.document = document;
        self.selection = Selection::default();
        self.pads = Pads::default();
        self.temperament = None;
    }

    /// Reads a score afresh, even if it is the present one.
    pub(crate) fn choose_score(&mut self, source: &Path, host: &Host) -> Result<(), Error> {
        self.set_score(score_name(source, host), source::score(source, host)?);
        self.document.contents.score = Some(self.score_name.clone());
        Ok(())
    }

    fn set_score(&mut self, name: String, score: Score) {
        self.playback.transport.set_loop(None);
        self.playback.transport.seek(0.0);
        self.roll = Roll::new(&score);
        self.pads = Pads::default();
        self.selection.origin = Origin::default();
        self.score_name = name;
        self.score = score.into();
    }

    pub(crate) fn score_title(&self) -> String {
        Path::new(&self.score_name).file_stem().unwrap_or_default().to_string_lossy().into()
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.playback.transport.is_playing()
    }

    /// Whether bodies are still being solved.
    pub(crate) fn is_busy(&self) -> bool {
        self.playback.waiting.is_some()
    }

    /// Takes in what has changed. No solve starts while another workspace is shown.
    pub(crate) fn update(
        &mut self,
        session: &mut Session,
        notice: &mut Notice,
        is_shown: bool,
        is_settled: bool,
    ) {
        self.poll_tasks(session, notice);
        if is_settled {
            self.document.commit();
        }
        if !is_shown {
            self.playback.transport.set_playing(false);
            return;
        }
        let default_score = self.score_name.is_empty().then(|| DEFAULT_SCORE.into());
        if let Some(name) = self
            .document
            .contents
            .score
            .clone()
            .or(default_score)
            .filter(|name| *name != self.score_name)
        {
            let score = source::score(Path::new(&name), session.host())
                .map_err(|error| notice.error(error));
            self.set_score(name, score.unwrap_or_default());
        }
        if self.coverage.update(&self.document.contents, &self.score) {
            self.selection.clamp_to(&self.document.contents);
            self.tasks.context.request_repaint();
        }
        self.playback.update(&self.coverage, session, is_settled);
    }

    /// Lays out the workspace. Sets can be added from the open `design`, and from Tune's `range`.
    pub(crate) fn ui(
        &mut self,
        ui: &mut Ui,
        design: &OpenDocument<Design>,
        range: &mut OpenDocument<Ensemble>,
        shell: Shell<'_>,
    ) -> Option<Request> {
        let Shell { session, notice, takes_keys, .. } = shell;
        // The keyboard that would let go of them is not shown.
        session.release_all();
        let is_free = takes_keys && ui.memory(|memory| memory.focused().is_none());
        if is_free && is_pressed(ui, Key::Space) {
            self.playback.transport.set_playing(!self.is_playing());
        }
        self.playback.read_meters();

        theme::fixed(Panel::left("sets"), 240.0).show(ui, |ui| self.sets_ui(ui, design, range));
        theme::fixed(Panel::right("note"), 264.0)
            .show(ui, |ui| self.inspector_ui(ui, design, session.host()));
        CentralPanel::default()
            .frame(Frame::NONE)
            .show(ui, |ui| self.centre_ui(ui, notice, session.host()));
        self.request.take()
    }

    fn centre_ui(&mut self, ui: &mut Ui, notice: &mut Notice, host: &Host) {
        theme::toolbar_ui(ui, |ui| self.toolbar_ui(ui, notice, host));
        let height = ui.available_height();
        let band = |panel: Panel, share: f32| {
            theme::fixed(panel, (share * height).round()).frame(Frame::NONE)
        };
        let mut state = PanelState {
            coverage: &self.coverage,
            playback: &self.playback,
            selection: &mut self.selection,
        };
        band(Panel::top("roll"), 0.29).show(ui, |ui| self.roll.ui(ui, &mut state));
        let highlights = self.playback.highlights(&self.coverage);
        let pads = band(Panel::bottom("pads"), 0.32)
            .show(ui, |ui| self.pads.ui(ui, &mut self.document.contents, &mut state, &highlights));
        self.bodies.ui(ui, &mut state, &highlights, &pads.inner);
    }
}
