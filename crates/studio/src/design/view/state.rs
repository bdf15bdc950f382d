//! The view's state, and how a frame of it is drawn and annotated.

use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{Align2, Color32, Painter, Pos2, Rect, Sense, Stroke, Ui, Vec2, pos2, vec2};
use eframe::egui_wgpu::RenderState;
use eframe::wgpu::DeviceType;
use eigentone_model::{Design, Layout, Strike, View as Layers, in_figures};

use super::camera::{Camera, Projection};
use super::layers::{self, AirLayers};
use super::model::BodyModel;
use super::renderer::{Frame, Renderer, SceneUniform};
use super::sand::Sand;
use crate::fields::button_ui;
use crate::session::Session;
use crate::theme;

/// At a magnification of 1, the reference motion is drawn as this share of the body's radius.
const MOTION_SCALE: f32 = 0.03;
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
    pub(super) renderer: Option<Renderer>,
    pub(super) sand: Option<Sand>,
    pub(super) model: Option<BodyModel>,
    /// The camera, or `None` until the first body is seen.
    pub(super) camera: Option<Camera>,
    pub(super) view_mode: ViewMode,
    pub(super) air: AirLayers,
    /// Where the pointer holds a tool on the body.
    pub(super) held_at: Option<Strike>,
    /// The greatest motion since the last reset.
    pub(super) reference_m: f32,
    /// The present motion.
    pub(super) motion_m: f32,
    /// The mode that the sand lies on.
    pub(super) sand_mode: Option<usize>,
    /// How long the sand has been shaken.
    pub(super) shaken_s: f32,
    /// The session's count of strikes in the last frame.
    pub(super) seen_strikes: u64,
    /// The session's count of chosen modes in the last frame.
    pub(super) seen_choices: u64,
}

impl View {
    pub(crate) fn new(gpu: Option<RenderState>) -> Self {
        Self {
            air: AirLayers::new(gpu.as_ref()),
            held_at: None,
            sand: gpu.as_ref().and_then(Sand::new),
            renderer: gpu.map(Renderer::new),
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

    /// The time between frames. Drawing in software takes the solver's cores, so it is done less
    /// often.
    pub(crate) fn frame_time(&self) -> Duration {
        let is_software = self
            .renderer
            .as_ref()
            .is_some_and(|renderer| renderer.gpu.adapter.get_info().device_type == DeviceType::Cpu);
        Duration::from_millis(if is_software { 70 } else { 16 })
    }

    pub(crate) fn ui(&mut self, ui: &mut Ui, design: &mut Design, session: &mut Session) {
        self.update(session);
        let mut layers = design.view.unwrap_or_default();
        theme::toolbar_ui(ui, |ui| {
            for (view_mode, name, about) in VIEW_MODES {
                ui.selectable_value(&mut self.view_mode, view_mode, name).on_hover_text(about);
            }
            theme::next_row_ui(ui);
            layers::ui(ui, &mut layers, self.air.field.is_some());
            self.reset_ui(ui);
        });
        if layers != design.view.unwrap_or_default() {
            design.view = Some(layers);
        }
        let (picture, response) = theme::canvas_ui(ui, "Body", Sense::click_and_drag());
        let painter = ui.painter_at(picture);
        let Some(projection) = self.handle_pointer(ui, &response, design.tool(), session) else {
            painter.rect_filled(picture, 0.0, theme::CANVAS);
            return;
        };
        self.draw(ui, picture, &projection, layers, session);
        self.annotate(&painter, picture, &projection, design, session);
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
        let solved = session.solved();
        if !self
            .model
            .as_ref()
            .zip(solved)
            .is_some_and(|(model, solved)| Arc::ptr_eq(&model.solved, solved))
        {
            let kind = |model: &BodyModel| model.solved.design.body.kind();
            let last = std::mem::replace(&mut self.model, solved.cloned().and_then(BodyModel::new));
            self.camera.take_if(|_| last.as_ref().map(kind) != self.model.as_ref().map(kind));
            self.sand_mode = None;
        }
        let strikes = std::mem::replace(&mut self.seen_strikes, session.strikes);
        let choices = std::mem::replace(&mut self.seen_choices, session.choices);
        self.view_mode = match self.view_mode {
            ViewMode::Mode if session.strikes > strikes => ViewMode::Sounding,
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
        let (Some(model), Some(renderer)) = (&self.model, &mut self.renderer) else { return };
        let (mode, [re, im]) =
            pose.air.unwrap_or((session.mode.min(model.solved.modes.len() - 1), [0.0; 2]));
        if let Some(instrument) = session
            .instrument
            .as_ref()
            .filter(|instrument| Arc::ptr_eq(instrument.solved(), &model.solved))
        {
            self.air.update(&renderer.gpu, model, instrument, layers, session.revision, mode);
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
        let edges: Vec<[f32; 3]> = edges.flatten().map(|&end| model.scaled(end).into()).collect();
        let body = &model.solved.design.body;
        let [red, green, blue, shine] = theme::colour_of(model.solved.design.material.as_ref());
        let shade = if is_sand || self.view_mode == ViewMode::Mesh { 0.16 } else { 1.0 };
        let frame = Frame {
            scene: SceneUniform {
                clip_from_body: projection.clip_from_body.into(),
                view_from_body: projection.view_from_body.into(),
                colour: [shade * red, shade * green, shade * blue, shade * shine],
                grain: (Vec2::splat(1.3) / picture.size()).into(),
                ink: f32::from(pose.marked.is_some() && !is_sand),
                dust: f32::from(is_sand && sand.is_none()),
                air: [re, im, layers.cavity.exposure as f32, layers.field.exposure as f32],
            },
            vertices: &model.posed(&pose),
            triangles: model.triangles(),
            // A sheet's mesh lies in its mid-surface, and a revolved body's in its section.
            edges_show_through: !matches!(body.layout(), Layout::Box(_)),
            edges: &edges,
            grains: sand.map(|sand| &sand.0.grains),
            walls: &self.air.walls,
            walls_show_through: !layers.motion.shown,
            field: self.air.field.as_ref().filter(|_| layers.field.shown),
        };
        let pixels = <[f32; 2]>::from(picture.size() * ui.pixels_per_point())
            .map(|pixels| pixels.round() as u32);
        ui.painter_at(picture).image(
            renderer.draw(pixels, &frame),
            picture,
            Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
            Color32::WHITE,
        );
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
            let tip = model.scaled(position_m);
            let way = direction.cast::<f32>();
            let [tip, tail] = [tip, tip - way * 0.22].map(|end| projection.on_screen(end));
            let tail = theme::kept_within(picture, vec2(6.0, 28.0), tail);
            painter.line_segment([tail, tip], Stroke::new(1.5, Color32::WHITE));
            painter.circle_filled(tail, 4.0, Color32::WHITE);
            theme::strike_mark(painter, tip);
        }
        for at in
            instrument.mounts_m().iter().map(|&place_m| projection.on_screen(model.scaled(place_m)))
        {
            painter.circle_stroke(at, 9.0, Stroke::new(2.0, theme::GREEN));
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
            let ear = model.scaled(ear_m).cap_magnitude(2.4);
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
                    * model.radius_m as f32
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
            picture.left_top() + vec2(10.0, 4.0),
            Align2::LEFT_TOP,
            caption,
            theme::BODY,
            theme::FAINT,
        );
        if design.tool().is_continuous() && !session.sound.is_sounding() {
            theme::hint(painter, "Press and hold on the body to play it", theme::AMBER);
        } else if session.strikes == 0 {
            theme::hint(painter, "Click the body to strike it", theme::AMBER);
        }
    }
}
