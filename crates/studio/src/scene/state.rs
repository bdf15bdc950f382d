//! The Scene workspace's state, its layout and its toolbar.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{Button, CentralPanel, Context, Frame, Key, Label, Panel, Pos2, Sense, Ui};
use eigentone_model::{Scene, ThingKind};
use eigentone_scene::{LiveSimulation, SceneCommand, Snapshot, SolvedScene};
use eigentone_sketch::Mm;
use eigentone_workflow::presets::SCENES;
use eigentone_workflow::workers::SceneWorker;
use eigentone_workflow::{Host, Job, Recording};

use crate::document::{OpenDocument, Saveable};
use crate::fields::{button_ui, is_pressed};
use crate::labels::error_text;
use crate::session::Session;
use crate::shell::Shell;
use crate::task::{Export, waker};
use crate::theme;
use crate::viewport::Viewport;

pub(super) const TOOLS: [(ThingKind, &str, &str); 4] = [
    (ThingKind::Ball, "Ball", "Click to drop a ball, or drag to throw one"),
    (ThingKind::Ramp, "Ramp", "Drag from one end of a ramp to the other"),
    (ThingKind::Bar, "Bar", "Drag from one end of a bar to the other"),
    (ThingKind::Chime, "Chime", "Click where a chime should hang"),
];

/// The Scene workspace: the open scene, and its simulation.
pub(crate) struct SceneWorkspace {
    pub(crate) document: OpenDocument<Scene>,
    pub(super) worker: SceneWorker,
    /// The last scene that was solved.
    pub(super) solved: Option<Arc<SolvedScene>>,
    /// Why the scene as it stands cannot be solved.
    pub(super) fault: Option<String>,
    /// The running simulation while the workspace is shown, with the output's `backing_count` when
    /// it began.
    pub(super) live: Option<(LiveSimulation, u64)>,
    pub(crate) snapshot: Snapshot,
    pub(crate) is_playing: bool,
    /// What a press on empty space adds.
    pub(super) tool: ThingKind,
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
            selected: None,
            drag: None,
            viewport: None,
        }
    }

    /// Replaces the scene.
    pub(crate) fn load(&mut self, context: &Context, host: &Host, document: OpenDocument<Scene>) {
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
    pub(crate) fn update(&mut self, session: &mut Session, is_shown: bool, is_settled: bool) {
        if is_settled {
            self.document.commit();
        }
        self.selected.take_if(|index| *index >= self.document.contents.things.len());
        self.live.take_if(|live| !is_shown || live.1 != session.sound.backing_count);
        if !is_shown {
            self.is_playing = false;
            return;
        }
        let mut is_new = false;
        if let Some(answer) = self.worker.follow(&self.document.contents, session.host()) {
            self.fault = answer.map(|solved| self.solved = Some(solved)).map_err(error_text).err();
            is_new = true;
        }
        if let Some(handle) = session.sound.handle().filter(|_| self.live.is_none()) {
            let (live, backing, mut poll) = LiveSimulation::new(handle.rate_hz());
            handle.set_backing(Some(backing));
            let threads = session.host().threads.clone();
            session.host().threads.spawn(Box::new(move || {
                while poll() {
                    threads.sleep(LiveSimulation::POLL_INTERVAL);
                }
            }));
            session.sound.backing_count += 1;
            self.live = Some((live, session.sound.backing_count));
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

    /// The export that writes the scene's sound from its start, for its own length.
    pub(crate) fn export(&self, output: PathBuf) -> impl Export + use<> {
        let path = self.document.source();
        let scene = self.document.contents.clone();
        move |host: &Host, job: Job<'_>| {
            let recording = Recording { path: Some(output.clone()), ..Recording::default() };
            let report = eigentone_workflow::scene::play(&path, &scene, &recording, host, job)?;
            Ok((format!("Wrote {}", output.display()), report.warnings))
        }
    }

    /// Lays out the workspace.
    pub(crate) fn ui(&mut self, ui: &mut Ui, shell: Shell<'_>) -> Option<Request> {
        let Shell { session, inches, takes_keys, .. } = shell;
        // The keyboard that would let go of them is not shown.
        session.release_all();
        if let Some((live, _)) = &self.live {
            self.snapshot = live.snapshot();
        }
        // In a slow frame, keys that come with a click may be for a field.
        let is_free = takes_keys && !ui.input(|input| input.pointer.any_click());
        if is_free && ui.memory(|memory| memory.focused().is_none()) {
            if is_pressed(ui, Key::Space) {
                self.play(!self.is_playing);
            } else if is_pressed(ui, Key::Delete) || is_pressed(ui, Key::Backspace) {
                self.remove_selected();
            }
        }

        let mut preset = None;
        theme::fixed(Panel::left("scene"), 240.0).show(ui, |ui| {
            self.scene_ui(ui, *inches);
            ui.separator();
            theme::heading_ui(ui, "Presets");
            preset =
                SCENES.into_iter().filter(|preset| button_ui(ui, preset.name, preset.about)).last();
        });
        theme::fixed(Panel::right("thing"), 240.0).show(ui, |ui| self.thing_ui(ui, *inches));
        let mut exports = false;
        CentralPanel::default().frame(Frame::NONE).show(ui, |ui| {
            theme::toolbar_ui(ui, |ui| exports = self.toolbar_ui(ui));
            self.canvas_ui(ui, *inches);
        });
        if exports {
            Some(Request::Export)
        } else {
            preset.map(|preset| Request::Open(preset.name))
        }
    }

    /// Shows the toolbar, and returns whether an export was asked for.
    fn toolbar_ui(&mut self, ui: &mut Ui) -> bool {
        let play = Button::new(if self.is_playing { "Pause" } else { "Play" })
            .min_size([58.0, 0.0].into());
        if ui.add(play.selected(self.is_playing)).on_hover_text("Space").clicked() {
            self.play(!self.is_playing);
        }
        if ui.button("To start").clicked() {
            self.send(SceneCommand::Rewind);
        }
        ui.add_space(6.0);
        for (kind, name, about) in TOOLS {
            ui.selectable_value(&mut self.tool, kind, name).on_hover_text(about);
        }
        let Snapshot { time_s, collisions, .. } = self.snapshot;
        theme::from_right_ui(ui, |ui| {
            let export =
                ui.button("Export WAV…").on_hover_text("From its start, for its own length");
            let status = theme::faint(format!("{time_s:.1} s   Collisions: {collisions}"));
            ui.add(Label::new(status).truncate());
            export.clicked()
        })
    }

    fn canvas_ui(&mut self, ui: &mut Ui, inches: bool) {
        let (canvas, response) = theme::canvas_ui(ui, "Stage", Sense::click_and_drag());
        let room = canvas.with_max_y(canvas.bottom() - 30.0);
        let viewport = *self.viewport.insert(Viewport::fitting(
            room,
            [Mm::zeros(), self.document.contents.size_mm.into()],
            0.96,
        ));
        self.handle_pointer(ui, &response, viewport);
        self.paint(&ui.painter_at(canvas), viewport, response.interact_pointer_pos(), inches);
    }
}
