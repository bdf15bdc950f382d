//! The Scene workspace: things that fall, roll and swing, heard as they go.
//!
//! The document holds how they start. What is drawn is the live show, which takes up each change to
//! that document without disturbing the rest.

mod gestures;
mod inspector;
mod painting;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{
    Align, Button, CentralPanel, Context, Frame, Key, Label, Layout, Panel, Pos2, Role, Sense, Ui,
    WidgetInfo,
};
use eigentone_model::{Scene, ThingKind};
use eigentone_scene::{Cast, Glimpse, Live, Move};
use eigentone_sketch::Mm;
use eigentone_workflow::presets::SCENES;
use eigentone_workflow::scene::{Caster, performed};
use eigentone_workflow::{Job, Recording};

use crate::files::dialogs::Purpose;
use crate::files::exporting::Export;
use crate::files::work::{Filed, Work};
use crate::session::Session;
use crate::viewport::Viewport;
use crate::{Studio, theme};
use gestures::Grab;

const TOOLS: [(ThingKind, &str, &str); 4] = [
    (ThingKind::Ball, "Ball", "Click to drop a ball, or drag to throw one"),
    (ThingKind::Ramp, "Ramp", "Drag from one end of a ramp to the other"),
    (ThingKind::Bar, "Bar", "Drag from one end of a bar to the other"),
    (ThingKind::Chime, "Chime", "Click where a chime should hang"),
];

pub(crate) struct Stage {
    pub(crate) work: Work<Scene>,
    caster: Caster,
    /// The last good one, and why the scene is not that.
    cast: Option<Arc<Cast>>,
    fault: Option<String>,
    /// While it is shown, with the sound's count of backings when it began.
    live: Option<(Live, u64)>,
    pub(crate) glimpse: Glimpse,
    pub(crate) is_playing: bool,
    /// What a press on empty space adds.
    tool: ThingKind,
    selected: Option<usize>,
    grab: Option<Grab>,
    viewport: Option<Viewport>,
}

impl Stage {
    pub(crate) fn new(context: &Context, work: Work<Scene>) -> Self {
        let (cast, fault, live, glimpse, is_playing, selected, grab, viewport) = Default::default();
        let context = context.clone();
        let (caster, tool) = (Caster::new(move || context.request_repaint()), ThingKind::Ball);
        Self {
            work,
            caster,
            cast,
            fault,
            live,
            glimpse,
            is_playing,
            tool,
            selected,
            grab,
            viewport,
        }
    }

    /// In place of the present scene.
    pub(crate) fn take_up(&mut self, context: &Context, work: Work<Scene>) {
        *self = Self::new(context, work);
    }

    /// Whether what is drawn is not yet the scene as it stands.
    pub(crate) fn is_busy(&self) -> bool {
        let is_shown = self.cast.as_ref().is_some_and(|cast| Arc::ptr_eq(cast, &self.glimpse.cast));
        self.caster.is_busy() || (self.fault.is_none() && !is_shown)
    }

    pub(crate) fn on_screen(&self, place: Mm) -> Pos2 {
        self.viewport.map_or(Pos2::ZERO, |viewport| viewport.on_screen(place))
    }

    /// Takes in what has changed. Nothing is solved or moved while another workspace is shown.
    pub(crate) fn follow(&mut self, session: &mut Session, (is_shown, is_settled): (bool, bool)) {
        if is_settled {
            self.work.settle();
        }
        self.selected.take_if(|index| *index >= self.work.contents.things.len());
        self.live.take_if(|live| !is_shown || live.1 != session.sound.backings);
        if !is_shown {
            self.is_playing = false;
            return;
        }
        let mut is_new = false;
        if let Some(casting) = self.caster.follow(&self.work.contents, &session.solver().compute) {
            (self.fault, is_new) = (casting.map(|cast| self.cast = Some(cast)).err(), true);
        }
        if let Some(remote) = session.sound.remote().filter(|_| self.live.is_none()) {
            let (live, backing) = Live::new(remote.rate_hz());
            remote.set_backing(Some(backing));
            session.sound.backings += 1;
            (self.live, is_new) = (Some((live, session.sound.backings)), true);
        }
        if let Some(cast) = self.cast.clone().filter(|_| is_new) {
            self.make(Move::Recast(cast));
            self.make(Move::Play(self.is_playing));
        }
    }

    fn make(&self, own: Move) {
        if let Some((live, _)) = &self.live {
            live.make(own);
        }
    }

    fn play(&mut self, is_playing: bool) {
        self.is_playing = is_playing;
        self.make(Move::Play(is_playing && self.cast.is_some()));
    }

    /// Writes the scene from its start, for its own length.
    pub(crate) fn export(&self, output: PathBuf) -> impl Export + use<> {
        let (path, scene) = (self.work.source(), self.work.contents.clone());
        move |job: Job<'_>| {
            let recording = Recording { path: Some(output.clone()), ..Recording::default() };
            let report = performed((&path, &scene), &recording, job)?;
            Ok((format!("Wrote {}", output.display()), report.warnings))
        }
    }

    /// Returns whether an export was asked for.
    fn toolbar_ui(&mut self, ui: &mut Ui) -> bool {
        let play = Button::new(if self.is_playing { "Pause" } else { "Play" })
            .min_size([58.0, 0.0].into());
        if ui.add(play.selected(self.is_playing)).on_hover_text("Space").clicked() {
            self.play(!self.is_playing);
        }
        if ui.button("To start").clicked() {
            self.make(Move::Rewind);
        }
        ui.add_space(6.0);
        for (kind, name, about) in TOOLS {
            ui.selectable_value(&mut self.tool, kind, name).on_hover_text(about);
        }
        let Glimpse { time_s, collisions, .. } = self.glimpse;
        let right = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let export =
                ui.button("Export WAV…").on_hover_text("From its start, for its own length");
            let status = theme::faint(format!("{time_s:.1} s   Collisions: {collisions}"));
            ui.add(Label::new(status).truncate());
            export.clicked()
        });
        right.inner
    }

    fn canvas_ui(&mut self, ui: &mut Ui, inches: bool) {
        let (canvas, response) =
            ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Stage"));
        let room = canvas.with_max_y(canvas.bottom() - 30.0);
        let viewport = *self.viewport.insert(Viewport::fitting(
            room,
            [Mm::zeros(), self.work.contents.size_mm.into()],
            0.96,
        ));
        self.take_gesture(ui, &response, viewport);
        self.paint(&ui.painter_at(canvas), viewport, (response.interact_pointer_pos(), inches));
    }
}

impl Studio {
    pub(crate) fn scene_ui(&mut self, ui: &mut Ui) {
        let Self { stage, session, settings, .. } = self;
        // The keyboard that would let go of them is not shown.
        session.release_all();
        stage.live.iter().for_each(|live| stage.glimpse = live.0.glimpse());
        // In a slow frame, keys that come with a click may be for a field.
        let is_free = self.dialog.is_none() && !ui.input(|input| input.pointer.any_click());
        if is_free && ui.memory(|memory| memory.focused().is_none()) {
            let is_pressed = |key: Key| ui.input(|input| input.key_pressed(key));
            if is_pressed(Key::Space) {
                stage.play(!stage.is_playing);
            } else if is_pressed(Key::Delete) || is_pressed(Key::Backspace) {
                stage.remove_selected();
            }
        }
        let side = |panel: Panel| panel.exact_size(240.0).resizable(false).frame(theme::panel());
        let mut preset = None;
        side(Panel::left("scene")).show(ui, |ui| {
            stage.scene_ui(ui, settings.inches);
            ui.separator();
            theme::heading_ui(ui, "Presets");
            preset = SCENES
                .into_iter()
                .filter(|own| ui.button(own.name).on_hover_text(own.about).clicked())
                .last();
        });
        side(Panel::right("thing")).show(ui, |ui| stage.thing_ui(ui, settings.inches));
        let mut exports = false;
        CentralPanel::default().frame(Frame::NONE).show(ui, |ui| {
            theme::toolbar_ui(ui, |ui| exports = stage.toolbar_ui(ui));
            stage.canvas_ui(ui, settings.inches);
        });
        if exports {
            self.ask_for_path(Purpose::SceneSound);
        } else if let Some(preset) = preset {
            self.open(ui.ctx(), Path::new(preset.name))
                .unwrap_or_else(|cause| self.notice.warn(cause));
        }
    }
}
