//! The Music workspace's state, and its layout.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use eframe::egui::{CentralPanel, Context, Frame, Margin, Ui, UiBuilder, vec2};
use eigentone_instrument::ensemble::Stems;
use eigentone_model::{Design, Ensemble};
use eigentone_music::{BodyNote, Origin};

use super::bodies::Bodies;
use super::coverage::Coverage;
use super::pads::Pads;
use super::queue::TaskQueue;
use super::roll::Roll;
use super::selection::{PanelState, Selection};
use super::thumbnail::Thumbnail;
use super::tracks;
use crate::analysis::AnalysisPanel;
use crate::document::OpenDocument;
use crate::fields::{button_ui, is_space_pressed};
use crate::forms::temperament::TemperamentForm;
use crate::notice::Notice;
use crate::panels::{PanelSpec, Side, tabs_ui};
use crate::render::renderer::Renderer;
use crate::session::{Playback, Session};
use crate::shell::Shell;
use crate::theme;

const TRACKS: PanelSpec =
    PanelSpec { name: "Tracks", side: Side::Top, min_size: 88.0, share: 0.2, margin: Margin::ZERO };
const SETS: PanelSpec = PanelSpec::form("Sets", Side::Left, 240.0);
const NOTE: PanelSpec = PanelSpec::form("Note", Side::Right, 264.0);
const PADS: PanelSpec = PanelSpec {
    name: "Pads and sound",
    side: Side::Bottom,
    min_size: 132.0,
    share: 0.25,
    margin: PanelSpec::FORM,
};
const TABS: [(&str, &str); 2] = [
    ("Pads", "Which body plays each pitch"),
    ("Sound", "What is heard, as a spectrogram and more"),
];

/// The Music workspace: the open ensemble, and its panels.
pub(crate) struct MusicWorkspace {
    pub(crate) document: OpenDocument<Ensemble>,
    pub(super) coverage: Coverage,
    pub(crate) playback: Playback,
    pub(super) tasks: TaskQueue,
    /// The temperament of the bodies that are designed for missing notes.
    pub(super) temperament: Option<TemperamentForm>,
    pub(super) selection: Selection,
    roll: Roll,
    bodies: Bodies,
    pub(super) pads: Pads,
    analysis: AnalysisPanel,
    /// The picture of the chosen body.
    pub(super) thumbnail: Option<Thumbnail>,
    /// What a panel has asked of the rest of the studio.
    pub(super) request: Option<Request>,
}

/// What the workspace asks of the rest of the studio.
pub(crate) enum Request {
    AddPreset,
    AddFile,
    ExportMix(Option<Stems>),
    Export,
    SaveAs,
    /// Open the preset of this name.
    Open(&'static str),
    /// Edit a body in place, in the Design workspace.
    EditBody(BodyNote),
}

impl MusicWorkspace {
    pub(crate) fn new(
        context: &Context,
        session: &Session,
        document: OpenDocument<Ensemble>,
        renderer: Option<Rc<Renderer>>,
    ) -> Self {
        let host = session.host();
        Self {
            document,
            coverage: Coverage::default(),
            playback: Playback::new(context, host, session.sound.performer.clone()),
            tasks: TaskQueue::new(context),
            temperament: None,
            selection: Selection::default(),
            roll: Roll::default(),
            bodies: Bodies::new(context, host, renderer),
            pads: Pads::default(),
            analysis: AnalysisPanel::new(context, host),
            thumbnail: None,
            request: None,
        }
    }

    /// Resets the workspace for another ensemble.
    pub(crate) fn restart(&mut self) {
        self.tasks.stop();
        self.selection = Selection::default();
        self.pads = Pads::default();
        self.bodies.restart();
        self.temperament = None;
    }

    /// Whether bodies are still being solved or laid out.
    pub(crate) fn is_busy(&self) -> bool {
        self.playback.waiting.is_some() || self.bodies.is_busy()
    }

    /// The track and channel whose sets the pads and the keys play.
    pub(crate) fn origin(&self) -> Origin {
        self.selection.origin
    }

    /// Takes in what has changed. Nothing is routed or laid out while another workspace is shown.
    pub(crate) fn update(
        &mut self,
        session: &Session,
        notice: &mut Notice,
        is_shown: bool,
        is_settled: bool,
    ) {
        self.poll_tasks(session, notice);
        if is_settled {
            self.document.commit();
        }
        if !is_shown {
            return;
        }
        if !Arc::ptr_eq(&self.coverage.score, &session.score.contents) {
            self.roll = Roll::new(&session.score.contents);
            self.pads = Pads::default();
            self.selection.origin = Origin::default();
        }
        if self.coverage.update(&self.document.contents, &session.score.contents) {
            self.selection.clamp_to(&self.document.contents);
            self.tasks.context.request_repaint();
        }
        if self.playback.fault.is_none() {
            self.bodies.update(&self.coverage.ensemble);
        }
    }

    /// Lays out the workspace. Sets can be added from the open `design`, and from Tune's `range`.
    pub(crate) fn ui(
        &mut self,
        ui: &mut Ui,
        design: &OpenDocument<Design>,
        range: &mut OpenDocument<Ensemble>,
        shell: Shell<'_>,
    ) -> Option<Request> {
        let Shell { session, mut panels, takes_keys, .. } = shell;
        // The body that would let go of them is not shown.
        session.release_all();
        if takes_keys && is_space_pressed(ui) {
            session.score.play_or_pause();
        }
        self.playback.read_meters();
        panels.show(ui, TRACKS, |ui, _| {
            let (rows, roll) =
                ui.max_rect().split_left_right_at_x(ui.max_rect().left() + tracks::WIDTH);
            let rows = &mut ui.new_child(
                UiBuilder::new().max_rect(rows.shrink2(vec2(10.0, 6.0))).id_salt("rows"),
            );
            tracks::ui(rows, &mut self.document.contents, &session.score.contents);
            let mut state = PanelState {
                coverage: &self.coverage,
                playback: &self.playback,
                score: &session.score,
                selection: &mut self.selection,
            };
            self.roll
                .ui(&mut ui.new_child(UiBuilder::new().max_rect(roll).id_salt("roll")), &mut state);
        });
        panels.show(ui, SETS, |ui, _| self.sets_ui(ui, design, range));
        if self.selection.pitch.is_some() {
            panels.show(ui, NOTE, |ui, _| self.inspector_ui(ui, design, session.host()));
        }

        let pressed = session.sound.performer.lock().pressed();
        let state = PanelState {
            coverage: &self.coverage,
            playback: &self.playback,
            score: &session.score,
            selection: &mut self.selection,
        };
        let highlights = state.highlights(pressed);
        let pads = panels.show(ui, PADS, |ui, tab| {
            let tab = ui.horizontal(|ui| tabs_ui(ui, tab, &TABS));
            let heading = tab
                .response
                .rect
                .with_min_x(tab.response.rect.right() + 10.0)
                .with_max_x(ui.max_rect().right());
            let heading = &mut ui.new_child(UiBuilder::new().max_rect(heading).id_salt("heading"));
            if tab.inner == "Sound" {
                self.analysis.controls_ui(heading, session, false);
                self.analysis.ui(ui, session);
                return BTreeMap::new();
            }
            let mut state = PanelState {
                coverage: &self.coverage,
                playback: &self.playback,
                score: &session.score,
                selection: &mut self.selection,
            };
            heading
                .horizontal(|ui| self.pads.toolbar_ui(ui, &mut self.document.contents, &mut state));
            self.pads.ui(ui, &self.document.contents, &mut state, &highlights)
        });
        CentralPanel::default().frame(Frame::NONE).show(ui, |ui| {
            theme::backdrop(ui.painter(), ui.max_rect());
            theme::toolbar_ui(ui, |ui| {
                self.bodies.toolbar_ui(ui);
                theme::from_right_ui(ui, |ui| {
                    ui.menu_button("Export", |ui| self.export_menu_ui(ui))
                });
            });
            let mut state = PanelState {
                coverage: &self.coverage,
                playback: &self.playback,
                score: &session.score,
                selection: &mut self.selection,
            };
            self.bodies.ui(ui, &mut state, &highlights, &pads.unwrap_or_default());
        });
        self.request.take()
    }

    fn export_menu_ui(&mut self, ui: &mut Ui) {
        for (label, stems) in [
            ("WAV…", None),
            ("WAV, with stems by track…", Some(Stems::Track)),
            ("WAV, with stems by channel…", Some(Stems::Channel)),
            ("WAV, with stems by set…", Some(Stems::Set)),
        ] {
            if button_ui(ui, label, "48 kHz and 24 bits, with full tails") {
                self.request = Some(Request::ExportMix(stems));
            }
        }
        if ui.button("Drawings, samples and more…").clicked() {
            self.request = Some(Request::Export);
        }
        if ui.button("Ensemble…").clicked() {
            self.request = Some(Request::SaveAs);
        }
    }
}
