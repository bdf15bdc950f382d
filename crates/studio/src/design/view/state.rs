//! The view's state, and how a frame of it is drawn and annotated.

use std::rc::Rc;
use std::sync::Arc;

use eframe::egui::{Align2, Color32, Painter, Rect, Sense, Stroke, Ui, UiBuilder, Vec2, vec2};
use eigentone_instrument::live::Instrument;
use eigentone_model::{Design, Layout, Strike, View as Layers, in_figures};

use super::air::AirLayers;
use super::model::BodyModel;
use super::sand::Sand;
use crate::design::pitch;
use crate::fields::button_ui;
use crate::render::camera::{Camera, Projection};
use crate::render::layers;
use crate::render::renderer::{Frame, Picture, Renderer, SceneUniform};
use crate::session::Session;
use crate::theme;

/// At a magnification of 1, the reference motion is drawn as this share of the body's radius.
const MOTION_SCALE: f32 = 0.022;
/// Sand that has been shaken this long has settled.
const SETTLING_S: f32 = 12.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ViewMode {
    Sounding,
    Mode,
    Nodes,
    Sand,
    Mesh,
}

const VIEW_MODES: [(ViewMode, &str, &str); 5] = [
    (ViewMode::Sounding, "Sounding", "The motion of what you hear, slowed and magnified"),
    (ViewMode::Mode, "Mode", "The chosen mode alone, in slow motion"),
    (ViewMode::Nodes, "Nodes", "The chosen mode's nodal lines, where it is still"),
    (ViewMode::Sand, "Sand", "Chladni's sand, which gathers on the nodal lines"),
    (ViewMode::Mesh, "Mesh", "The finite elements that it was solved on"),
];

/// The lit, moving picture of the solved body.
pub(crate) struct View {
    renderer: Option<Rc<Renderer>>,
    picture: Option<Picture>,
    /// The number of the last frame in which the view was shown.
    shown_frame: u64,
    pub(super) sand: Option<Sand>,
    pub(super) model: Option<BodyModel>,
    /// The camera, or `None` until the first body is seen.
    pub(super) camera: Option<Camera>,
    pub(super) view_mode: ViewMode,
    pub(super) air: AirLayers,
    /// Where the pointer holds a tool on the body.
    pub(crate) held_at: Option<Strike>,
    /// The greatest motion since the last reset.
    pub(super) reference_m: f32,
    /// The present motion.
    pub(super) motion_m: f32,
    /// The mode that the sand lies on.
    pub(super) sand_mode: Option<usize>,
    /// How long the sand has been shaken.
    pub(super) shaken_s: f32,
    /// The session's count of strikes and notes in the last frame.
    pub(super) seen_strikes: u64,
    /// The session's count of chosen modes in the last frame.
    pub(super) seen_choices: u64,
}

impl View {
    pub(crate) fn new(renderer: Option<Rc<Renderer>>) -> Self {
        Self {
            air: AirLayers::default(),
            held_at: None,
            sand: renderer.as_ref().and_then(|renderer| Sand::new(&renderer.gpu)),
            renderer,
            picture: None,
            shown_frame: 0,
            model: None,
            camera: None,
            view_mode: ViewMode::Mode,
            reference_m: 0.0,
            motion_m: 0.0,
            sand_mode: None,
            shaken_s: 0.0,
            seen_strikes: 0,
            seen_choices: 0,
        }
    }

    pub(crate) fn restart(&mut self) {
        self.model = None;
        self.camera = None;
        self.reference_m = 0.0;
    }

    pub(crate) fn is_moving(&self) -> bool {
        self.model.is_some()
            && (self.view_mode == ViewMode::Mode
                || (self.view_mode == ViewMode::Sand && self.shaken_s < SETTLING_S))
    }

    pub(crate) fn ui(&mut self, ui: &mut Ui, design: &mut Design, session: &mut Session) {
        self.update(session);
        let frame = ui.ctx().cumulative_frame_nr();
        if std::mem::replace(&mut self.shown_frame, frame) + 1 < frame {
            self.air.forget();
        }
        theme::backdrop(ui.painter(), ui.available_rect_before_wrap());
        let mut layers = design.view.unwrap_or_default();
        theme::toolbar_ui(ui, |ui| {
            for (view_mode, name, about) in VIEW_MODES {
                ui.selectable_value(&mut self.view_mode, view_mode, name).on_hover_text(about);
            }
            ui.add_space(12.0);
            layers::ui(
                ui,
                &mut layers,
                self.renderer.as_ref().is_some_and(|renderer| renderer.field.is_some()),
            );
            self.reset_ui(ui);
        });
        if layers != design.view.unwrap_or_default() {
            design.view = Some(layers);
        }
        let (picture, response) = theme::canvas_ui(ui, "Body", Sense::click_and_drag());
        let painter = ui.painter_at(picture);
        if let Some(projection) = self.handle_pointer(ui, &response, design.tool(), session) {
            self.draw(ui, picture, &projection, layers, session);
            self.annotate(&painter, picture, &projection, design, session);
        }
        pitch::ui(
            &mut ui.new_child(UiBuilder::new().max_rect(picture.shrink2(vec2(14.0, 0.0)))),
            session,
        );
    }

    fn reset_ui(&mut self, ui: &mut Ui) {
        let about =
            "Scale the picture to the present motion, scatter the sand, and face the body again";
        if button_ui(ui, "Reset", about) {
            self.reference_m = 0.0;
            self.camera = None;
            self.sand_mode = None;
        }
    }

    fn update(&mut self, session: &Session) {
        let instrument = session.instrument.as_ref();
        let shows = |model: &BodyModel, instrument: &Instrument| {
            Arc::ptr_eq(&model.solved, instrument.solved())
                && model.resonators == instrument.design().resonators
        };
        if !self
            .model
            .as_ref()
            .zip(instrument)
            .is_some_and(|(model, instrument)| shows(model, instrument))
        {
            let kind = |model: &BodyModel| model.solved.design.body.kind();
            let last = std::mem::replace(&mut self.model, instrument.and_then(BodyModel::new));
            self.camera.take_if(|_| last.as_ref().map(kind) != self.model.as_ref().map(kind));
            self.sand_mode = None;
        }
        let strikes =
            std::mem::replace(&mut self.seen_strikes, session.strikes + session.sound.solo_notes);
        let choices = std::mem::replace(&mut self.seen_choices, session.choices);
        self.view_mode = match self.view_mode {
            ViewMode::Mode if self.seen_strikes > strikes => ViewMode::Sounding,
            ViewMode::Sounding | ViewMode::Mesh if session.choices > choices => ViewMode::Mode,
            view_mode => view_mode,
        };
    }

    fn draw(
        &mut self,
        ui: &Ui,
        picture: Rect,
        projection: &Projection,
        layers: Layers,
        session: &Session,
    ) {
        let (time_s, frame_s) = ui.input(|input| (input.time, input.unstable_dt.min(0.1)));
        let mut pose = self.pose(session, time_s, MOTION_SCALE * layers.motion.exposure as f32);
        pose.shares.retain(|_| layers.motion.shown);
        let (Some(model), Some(renderer)) = (&self.model, &self.renderer) else { return };
        let (mode, [re, im]) =
            pose.air.unwrap_or((session.mode.min(model.solved.modes.len() - 1), [0.0; 2]));
        if let Some(instrument) = session
            .instrument
            .as_ref()
            .filter(|instrument| Arc::ptr_eq(instrument.solved(), &model.solved))
        {
            self.air.update(renderer, model, instrument, layers, session.revision, mode);
        }
        let is_sand = self.view_mode == ViewMode::Sand;
        let mut sand = self.sand.as_mut().zip(pose.marked).filter(|_| is_sand);
        if let Some((sand, mode)) = &mut sand {
            if self.sand_mode.replace(*mode) != Some(*mode) {
                sand.lay(&renderer.gpu, model, *mode);
                sand.scatter(&renderer.gpu);
                self.shaken_s = 0.0;
            }
            if self.shaken_s < SETTLING_S {
                sand.shake(&renderer.gpu, model, frame_s);
            }
        }
        self.shaken_s += frame_s;

        let edges =
            model.solved.shapes.mesh_edges_m.iter().filter(|_| self.view_mode == ViewMode::Mesh);
        let edges: Vec<[f32; 3]> = edges.flatten().map(|&end| model.scale.of(end).into()).collect();
        let body = &model.solved.design.body;

        let shade = if is_sand || self.view_mode == ViewMode::Mesh { 0.16 } else { 1.0 };
        let frame = Frame {
            scene: SceneUniform {
                shade: [shade; 4],
                grain: (Vec2::splat(1.3) / picture.size()).into(),
                ink: f32::from(pose.marked.is_some() && !is_sand),
                dust: f32::from(is_sand && sand.is_none()),
                air: [re, im, layers.cavity.exposure as f32, layers.field.exposure as f32],
                ..SceneUniform::new(projection)
            },
            vertices: &model.posed(&pose),
            triangles: &model.mesh.triangles,
            // A sheet's mesh lies in its mid-surface, and a revolved body's in its section.
            edges_show_through: !matches!(body.layout(), Layout::Box(_)),
            edges: &edges,
            grains: sand.map(|sand| &sand.0.grains),
            walls: &self.air.walls,
            walls_show_through: !layers.motion.shown,
            field: renderer.field.as_ref().filter(|_| layers.field.shown),
        };
        renderer
            .draw(&mut self.picture, picture.size() * ui.pixels_per_point(), &frame)
            .paint(&ui.painter_at(picture), picture);
    }

    fn annotate(
        &self,
        painter: &Painter,
        picture: Rect,
        projection: &Projection,
        design: &Design,
        session: &Session,
    ) {
        let (Some(model), Some(instrument)) = (&self.model, &session.instrument) else { return };
        if let Some([position_m, direction]) = instrument.strike_arrow() {
            let tip = model.scale.of(position_m);
            let way = direction.cast::<f32>();
            let [tip, tail] = [tip, tip - way * 0.22].map(|end| projection.on_screen(end));
            let tail = theme::kept_within(picture, vec2(6.0, 28.0), tail);
            painter.line_segment([tail, tip], Stroke::new(1.5, Color32::WHITE));
            painter.circle_filled(tail, 4.0, Color32::WHITE);
            theme::strike_mark(painter, tip);
        }

        let are_ears_placed = design.sound.as_ref().is_some_and(|sound| sound.ears_mm.is_some());
        for (ear_m, (side, anchor)) in instrument
            .ears_m()
            .filter(|_| are_ears_placed)
            .into_iter()
            .flatten()
            .zip([("L", Align2::RIGHT_CENTER), ("R", Align2::LEFT_CENTER)])
        {
            // One that is out of the picture waits at its edge.
            let ear = model.scale.of(ear_m).cap_magnitude(2.4);
            let at = theme::kept_within(picture, vec2(32.0, 34.0), projection.on_screen(ear));
            theme::pill(painter, at, anchor, side, theme::GREEN, 40.0);
        }
        let caption = match self.view_mode {
            ViewMode::Sounding if let Some(hz) = session.driven_hz() => {
                format!("Driven at {hz:.0} Hz")
            }
            ViewMode::Sounding | ViewMode::Mesh if !design.body.has_shape() => {
                "A waveguide, drawn as a rod".into()
            }
            ViewMode::Sounding if self.motion_m > 1e-3 * self.reference_m => {
                let times = MOTION_SCALE
                    * design.view.unwrap_or_default().motion.exposure as f32
                    * model.scale.radius_m as f32
                    / self.reference_m;
                let [motion_um, times] =
                    [self.motion_m * 1e6, times].map(|value| in_figures(value.into(), 2));
                format!("Moving about {motion_um} µm, drawn × {times}")
            }
            ViewMode::Sounding => "At rest".into(),
            ViewMode::Mesh => format!("The mesh of {}", model.solved.design.solved_body().theory()),
            _ => model.solved.modes.get(session.mode).map_or(String::new(), |mode| {
                format!("Mode {}, {:.0} Hz", session.mode + 1, mode.hz)
            }),
        };
        painter.text(
            picture.right_top() + vec2(-12.0, 4.0),
            Align2::RIGHT_TOP,
            caption,
            theme::SMALL,
            theme::FAINT,
        );
        if design.tool().is_continuous() && !session.sound.is_sounding() {
            theme::hint(painter, "Press and hold on the body to play it", theme::AMBER);
        } else if self.seen_strikes == 0 {
            theme::hint(painter, "Click the body to strike it", theme::AMBER);
        }
    }
}
