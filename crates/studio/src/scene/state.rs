//! The Scene workspace's state, its layout and its toolbar.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::containers::menu::MenuButton;
use eframe::egui::{Button, CentralPanel, Context, Frame, Key, Pos2, Sense, Ui};
use eigentone_model::{Design, Scene, ThingKind};
use eigentone_scene::{LiveSimulation, SceneCommand, Snapshot, SolvedScene};
use eigentone_sketch::Mm;
use eigentone_synth::BackingLayer;
use eigentone_workflow::editing::Opened;
use eigentone_workflow::presets::SCENES;
use eigentone_workflow::workers::SceneWorker;
use eigentone_workflow::{Host, Job, Recording};

use crate::document::{Backup, OpenDocument, Saveable};
use crate::fields::{button_ui, is_pressed, is_space_pressed};
use crate::labels::error_text;
use crate::panels::{PanelSpec, Side};
use crate::session::Session;
use crate::shell::Shell;
use crate::task::{Export, waker};
use crate::theme;
use crate::viewport::Viewport;

pub(super) const TOOLS: [(ThingKind, &str, &str); 5] = [
    (ThingKind::Ball, "Ball", "Click to drop a ball, or drag to throw one"),
    (ThingKind::Ramp, "Ramp", "Drag from one end of a ramp to the other"),
    (ThingKind::Bar, "Bar", "Drag from one end of a bar to the other"),
    (ThingKind::Chime, "Chime", "Click where a chime should hang"),
    (ThingKind::Design, "Your design", "Click where the design should stand"),
];

/// The Scene workspace: the open scene, and its simulation.
pub(crate) struct SceneWorkspace {
    pub(crate) document: OpenDocument<Scene>,
    pub(super) worker: SceneWorker,
    /// The last scene that was solved.
    pub(super) solved: Option<Arc<SolvedScene>>,
    /// Why the scene as it stands cannot be solved.
    pub(super) fault: Option<String>,
    /// The running simulation while the workspace is shown, with the output's count of connections when it began.
    pub(super) live: Option<(LiveSimulation, u64)>,
    pub(crate) snapshot: Snapshot,
    pub(crate) is_playing: bool,
    /// What a press on empty space adds.
    pub(super) tool: ThingKind,
    /// The design that is added, if that is not the open one.
    pub(crate) design: Option<Design>,
    pub(super) selected: Option<usize>,
    pub(super) drag: Option<Drag>,
    pub(super) viewport: Option<Viewport>,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Drag {
    /// Moving a thing's starting place: its index, and its offset from the pointer.
    Placing(usize, Mm),
    /// Carrying a thing as the scene plays: its index, and its middle's offset from the pointer.
    Carrying(usize, Mm),
    /// Adding a thing, by a drag from this place in empty space.
    Adding(Mm),
}

/// What the workspace asks of the rest of the studio.
pub(crate) enum Request {
    Export,
    /// Choose the design to add from the gallery.
    ChooseDesign,
    /// Open the preset of this name.
    Open(&'static str),
}

impl SceneWorkspace {
    pub(crate) fn new(context: &Context, host: &Host, document: OpenDocument<Scene>) -> Self {
        Self {
            document,
            worker: SceneWorker::new(host, waker(context)),
            solved: None,
            fault: None,
            live: None,
            snapshot: Snapshot::default(),
            is_playing: false,
            tool: ThingKind::Ball,
            design: None,
            selected: None,
            drag: None,
            viewport: None,
        }
    }

    /// Resets the workspace for another scene.
    pub(crate) fn restart(&mut self, context: &Context, host: &Host) {
        let document = std::mem::replace(
            &mut self.document,
            OpenDocument::new(Opened::default(), Backup::default()),
        );
        *self = Self::new(context, host, document);
    }

    /// Whether what is drawn is not yet the scene as it stands.
    pub(crate) fn is_busy(&self) -> bool {
        let is_shown =
            self.solved.as_ref().is_some_and(|solved| Arc::ptr_eq(solved, &self.snapshot.solved));
        self.worker.is_busy() || (self.fault.is_none() && !is_shown)
    }

    pub(crate) fn on_screen(&self, place: Mm) -> Pos2 {
        self.viewport.map_or(Pos2::ZERO, |viewport| viewport.on_screen(place))
    }

    /// Takes in what has changed. Nothing is solved or moved while another workspace is shown.
    pub(crate) fn update(&mut self, session: &Session, is_shown: bool, is_settled: bool) {
        if is_settled {
            self.document.commit();
        }
        self.selected.take_if(|index| *index >= self.document.contents.things.len());
        self.live.take_if(|live| !is_shown || live.1 != session.sound.connections);
        if !is_shown {
            self.is_playing = false;
            return;
        }
        let mut is_new = false;
        if let Some(answer) = self.worker.follow(&self.document.contents, session.host()) {
            self.fault = answer.map(|solved| self.solved = Some(solved)).map_err(error_text).err();
            is_new = true;
        }
        if let Some(rate_hz) = session.sound.rate_hz().filter(|_| self.live.is_none()) {
            let (live, backing, mut poll) = LiveSimulation::new(rate_hz);
            session
                .sound
                .with_handle(|handle| handle.set_backing(BackingLayer::Scene, Some(backing)));
            let threads = session.host().threads.clone();
            session.host().threads.spawn(Box::new(move || {
                while poll() {
                    threads.sleep(LiveSimulation::POLL_INTERVAL);
                }
            }));

            self.live = Some((live, session.sound.connections));
            is_new = true;
        }
        if let Some(solved) = self.solved.clone().filter(|_| is_new) {
            self.send(SceneCommand::Load(solved));
            self.send(SceneCommand::Play(self.is_playing));
        }
    }

    pub(super) fn send(&self, command: SceneCommand) {
        if let Some((live, _)) = &self.live {
            live.send(command);
        }
    }

    pub(super) fn play(&mut self, is_playing: bool) {
        self.is_playing = is_playing;
        self.send(SceneCommand::Play(is_playing && self.solved.is_some()));
    }

    /// The export that writes the scene's sound from its start.
    pub(crate) fn export(&self, output: PathBuf) -> impl Export + use<> {
        let path = self.document.source();
        let scene = self.document.contents.clone();
        move |host: &Host, job: Job<'_>| {
            let recording = Recording { path: Some(output.clone()), ..Recording::default() };
            let report = eigentone_workflow::scene::play(&path, &scene, &recording, host, job)?;
            Ok((format!("Wrote {}", output.display()), report.warnings))
        }
    }

    /// Makes a design what a click adds.
    pub(crate) fn choose_design(&mut self, design: Design) {
        self.design = Some(design);
        self.tool = ThingKind::Design;
    }

    /// Lays out the workspace, to which the `open` design can be added.
    pub(crate) fn ui(&mut self, ui: &mut Ui, open: &Design, shell: Shell<'_>) -> Option<Request> {
        let Shell { session, mut panels, inches, takes_keys, .. } = shell;
        // The body that would let go of them is not shown.
        session.release_all();
        if let Some((live, _)) = &self.live {
            self.snapshot = live.snapshot();
        }
        // In a slow frame, keys that come with a click may be for a field.
        let is_free = takes_keys && !ui.input(|input| input.pointer.any_click());
        if is_free && ui.memory(|memory| memory.focused().is_none()) {
            if is_space_pressed(ui) {
                self.play(!self.is_playing);
            } else if is_pressed(ui, Key::Delete) || is_pressed(ui, Key::Backspace) {
                self.remove_selected();
            }
        }

        let mut preset = None;
        panels.show(ui, PanelSpec::form("Scene settings", Side::Left, 240.0), |ui, _| {
            self.scene_ui(ui, *inches);
            ui.separator();
            theme::heading_ui(ui, "Presets");
            preset =
                SCENES.into_iter().filter(|preset| button_ui(ui, preset.name, preset.about)).last();
        });
        panels.show(ui, PanelSpec::form("Thing", Side::Right, 240.0), |ui, _| {
            self.thing_ui(ui, *inches)
        });
        let mut request = None;
        CentralPanel::default().frame(Frame::NONE).show(ui, |ui| {
            theme::toolbar_ui(ui, |ui| request = self.toolbar_ui(ui, open));
            self.canvas_ui(ui, open, *inches);
        });
        request.or(preset.map(|preset| Request::Open(preset.name)))
    }

    fn toolbar_ui(&mut self, ui: &mut Ui, open: &Design) -> Option<Request> {
        let play =
            Button::new(if self.is_playing { "Hold" } else { "Run" }).min_size([48.0, 0.0].into());
        if ui.add(play.selected(self.is_playing)).on_hover_text("Space").clicked() {
            self.play(!self.is_playing);
        }
        if ui.button("Rewind").clicked() {
            self.send(SceneCommand::Rewind);
        }
        ui.add_space(6.0);
        for (kind, name, about) in TOOLS.into_iter().filter(|tool| tool.0 != ThingKind::Design) {
            ui.selectable_value(&mut self.tool, kind, name).on_hover_text(about);
        }
        let name = self
            .design
            .as_ref()
            .unwrap_or(open)
            .name
            .as_deref()
            .filter(|_| self.tool == ThingKind::Design);
        let button = Button::selectable(
            self.tool == ThingKind::Design,
            theme::shortened(name.unwrap_or("Your design"), 12),
        );
        let (_, menu) = MenuButton::from_button(button).ui(ui, |ui| {
            if ui.button("The open design").clicked() {
                self.design = None;
                self.tool = ThingKind::Design;
            }
            ui.button("From the gallery…").clicked().then_some(Request::ChooseDesign)
        });
        let exports = theme::from_right_ui(ui, |ui| {
            ui.button("Export WAV…")
                .on_hover_text("From its start, until its last note has died away")
                .clicked()
        });
        exports.then_some(Request::Export).or(menu.and_then(|menu| menu.inner))
    }

    fn canvas_ui(&mut self, ui: &mut Ui, open: &Design, inches: bool) {
        let (canvas, response) = theme::canvas_ui(ui, "Stage", Sense::click_and_drag());
        let room = canvas.with_max_y(canvas.bottom() - 30.0);
        let viewport = *self.viewport.insert(Viewport::fitting(
            room,
            [Mm::zeros(), self.document.contents.size_mm.into()],
            0.96,
        ));
        self.handle_pointer(ui, &response, viewport, open);
        self.paint(&ui.painter_at(canvas), viewport, response.interact_pointer_pos(), inches);
    }
}
