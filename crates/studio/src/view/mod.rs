//! The lit view of the body: what it shows, and how it is turned and struck.

mod camera;
mod model;
mod renderer;
mod sand;

use std::f64::consts::TAU;
use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{
    Align2, Color32, CursorIcon, Painter, Pos2, Rect, Response, Role, Sense, Slider, Stroke, Ui,
    Vec2, WidgetInfo, pos2, vec2,
};
use eframe::egui_wgpu::RenderState;
use eframe::wgpu::DeviceType;
use eigentone_model::{Body, Design};

use crate::session::Session;
use crate::theme;
use camera::{Camera, Lens};
use model::{Model, Pose};
use renderer::{Frame, Renderer, Scene};
use sand::Sand;

/// At a magnification of 1, the reference motion is drawn as this share of the body's radius.
const REACH: f32 = 0.03;
/// The strongest modes that make up the sounding motion.
const MOST_MOVING: usize = 16;
/// Sand that has been shaken this long has settled.
const SETTLING_S: f32 = 12.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Showing {
    Sounding,
    Mode,
    Nodes,
    Sand,
    Mesh,
}

const SHOWINGS: [(Showing, &str, &str); 5] = [
    (Showing::Sounding, "Sounding", "The motion of what you hear, slowed and magnified"),
    (Showing::Mode, "Mode", "The chosen mode alone, in slow motion"),
    (Showing::Nodes, "Nodes", "The chosen mode's nodal lines, where it is still"),
    (Showing::Sand, "Sand", "Chladni's sand, which gathers on the nodal lines"),
    (Showing::Mesh, "Mesh", "The finite elements that it was solved on"),
];

pub(crate) struct View {
    renderer: Option<Renderer>,
    sand: Option<Sand>,
    model: Option<Model>,
    /// Absent until the first body is seen.
    camera: Option<Camera>,
    showing: Showing,
    magnification: f32,
    /// The greatest motion since the reset, and the present one.
    reference_m: f32,
    motion_m: f32,
    /// The mode that the sand lies on, and how long it has been shaken.
    laid: Option<usize>,
    shaken_s: f32,
    /// The session's counts of strikes and of choices, as last seen.
    seen: [u64; 2],
}

impl View {
    pub(crate) fn new(gpu: Option<RenderState>) -> Self {
        Self {
            sand: gpu.as_ref().and_then(Sand::new),
            renderer: gpu.map(Renderer::new),
            model: None,
            camera: None,
            showing: Showing::Mode,
            magnification: 2.5,
            reference_m: 0.0,
            motion_m: 0.0,
            laid: None,
            shaken_s: 0.0,
            seen: [0; 2],
        }
    }

    pub(crate) fn restart(&mut self) {
        (self.model, self.camera, self.reference_m) = (None, None, 0.0);
    }

    pub(crate) fn is_moving(&self) -> bool {
        self.model.is_some()
            && (self.showing == Showing::Mode
                || (self.showing == Showing::Sand && self.shaken_s < SETTLING_S))
    }

    /// Drawing in software takes the solver's cores, so it is done less often.
    pub(crate) fn frame_time(&self) -> Duration {
        let is_software = self
            .renderer
            .as_ref()
            .is_some_and(|renderer| renderer.gpu.adapter.get_info().device_type == DeviceType::Cpu);
        Duration::from_millis(if is_software { 70 } else { 16 })
    }

    pub(crate) fn ui(&mut self, ui: &mut Ui, session: &mut Session) {
        self.follow(session);
        theme::toolbar_ui(ui, |ui| {
            for (showing, name, about) in SHOWINGS {
                ui.selectable_value(&mut self.showing, showing, name).on_hover_text(about);
            }
            theme::next_row_ui(ui);
            self.controls_ui(ui);
        });
        let (picture, response) =
            ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Body"));
        let painter = ui.painter_at(picture);
        let Some(lens) = self.steer(ui, &response, session) else {
            painter.rect_filled(picture, 0.0, theme::STAGE);
            return;
        };
        self.draw(ui, &painter, &lens, session);
        self.annotate(&painter, &lens, session);
    }

    fn controls_ui(&mut self, ui: &mut Ui) {
        ui.label(theme::faint("Magnify"));
        ui.add(Slider::new(&mut self.magnification, 0.0..=8.0).fixed_decimals(1))
            .accessible_name("Magnification");
        let about =
            "Scale the picture to the present motion, scatter the sand, and face the body again";
        if ui.button("Reset").on_hover_text(about).clicked() {
            (self.reference_m, self.camera, self.laid) = (0.0, None, None);
        }
    }

    fn follow(&mut self, session: &Session) {
        let ringing = session.ringing();
        if !self
            .model
            .as_ref()
            .zip(ringing)
            .is_some_and(|(model, ringing)| Arc::ptr_eq(&model.ringing, ringing))
        {
            let kind = |model: &Model| model.ringing.design.body.kind();
            let last = std::mem::replace(&mut self.model, ringing.cloned().and_then(Model::new));
            self.camera.take_if(|_| last.as_ref().map(kind) != self.model.as_ref().map(kind));
            self.laid = None;
        }
        let [strikes, choices] =
            std::mem::replace(&mut self.seen, [session.strikes, session.choices]);
        self.showing = match self.showing {
            Showing::Mode if session.strikes > strikes => Showing::Sounding,
            Showing::Sounding | Showing::Mesh if session.choices > choices => Showing::Mode,
            showing => showing,
        };
    }

    /// Orbits, zooms and strikes.
    fn steer(&mut self, ui: &Ui, response: &Response, session: &mut Session) -> Option<Lens> {
        let model = self.model.as_ref()?;
        let camera = self.camera.get_or_insert(Camera::for_box(model.half));
        camera.orbit(response.drag_delta());
        if response.hovered() {
            camera.zoom_by(
                ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 400.0).exp()),
            );
            ui.ctx().set_cursor_icon(if response.dragged() {
                CursorIcon::Grabbing
            } else {
                CursorIcon::PointingHand
            });
        }
        let lens = |camera: &Camera| camera.lens(response.rect, model.half, &model.hull);
        let clicked = response.interact_pointer_pos().filter(|_| response.clicked());
        // A wire is too thin to hit squarely.
        let near = [0.0, 3.0, -3.0, 6.0, -6.0]
            .into_iter()
            .filter_map(|down| lens(camera).ray(clicked? + Vec2::DOWN * down));
        if let Some((triangle, weights, place)) = near.into_iter().find_map(|ray| model.meet(ray)) {
            // Every strike on a revolved body is taken at y = 0, so the eye moves round to match.
            if matches!(model.ringing.design.body, Body::Revolved(_)) {
                camera.yaw -= place.y.atan2(place.x);
            }
            session.strike(Some(model.ringing.picture.strike(triangle, weights)));
        }
        Some(lens(camera))
    }

    fn pose(&mut self, session: &Session, time_s: f64) -> Pose {
        let Some(model @ Model { ringing, .. }) = &self.model else {
            return Pose::default();
        };
        // The lowest mode swings about once a second, and the others faster, though not in proportion.
        let swing = |mode: usize| {
            (TAU * 0.9 * (ringing.modes[mode].hz / ringing.modes[0].hz).sqrt().min(5.0) * time_s)
                .cos() as f32
        };
        let (reach, mode) = (REACH * self.magnification, session.mode.min(ringing.modes.len() - 1));
        match self.showing {
            Showing::Mode => Pose {
                shares: vec![(mode, model.steady_sign(mode) * swing(0))],
                reach,
                marked: Some(mode),
            },
            Showing::Nodes => Pose {
                shares: vec![(mode, model.steady_sign(mode))],
                reach: 0.0,
                marked: Some(mode),
            },
            Showing::Sand => Pose { marked: Some(mode), ..Pose::default() },
            Showing::Mesh => Pose::default(),
            Showing::Sounding => {
                let motion = session.sound.motion(&ringing.modes);
                let mut peaks_m: Vec<_> = motion
                    .iter()
                    .zip(&ringing.picture.peaks)
                    .map(|(motion, peak)| motion * peak)
                    .enumerate()
                    .collect();
                peaks_m.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
                self.motion_m = peaks_m.iter().fold(0.0, |sum, peak| peak.1.hypot(sum));
                self.reference_m = self.reference_m.max(self.motion_m);
                let seen = peaks_m
                    .into_iter()
                    .take(MOST_MOVING)
                    .filter(|peak| peak.1.abs() > 0.003 * self.reference_m);
                let shares = seen
                    .map(|(mode, peak_m)| (mode, swing(mode) * peak_m / self.reference_m))
                    .collect();
                Pose { shares, reach, marked: None }
            }
        }
    }

    fn draw(&mut self, ui: &Ui, painter: &Painter, lens: &Lens, session: &Session) {
        let (time_s, frame_s) = ui.input(|input| (input.time, input.unstable_dt.min(0.1)));
        let pose = self.pose(session, time_s);
        let (Some(model), Some(renderer)) = (&self.model, &mut self.renderer) else { return };
        let (picture, is_sand) = (painter.clip_rect(), self.showing == Showing::Sand);
        let mut sand = self.sand.as_mut().zip(pose.marked).filter(|_| is_sand);
        if let Some((sand, mode)) = &mut sand {
            if self.laid.replace(*mode) != Some(*mode) {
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
            model.ringing.picture.mesh_edges_m.iter().filter(|_| self.showing == Showing::Mesh);
        let edges: Vec<[f32; 3]> = edges.flatten().map(|&end| model.scaled(end).into()).collect();
        let body = &model.ringing.design.body;
        let [red, green, blue, shine] = colour_of(&model.ringing.design);
        let shade = if is_sand || self.showing == Showing::Mesh { 0.16 } else { 1.0 };
        let frame = Frame {
            scene: Scene {
                clip_from_body: lens.clip_from_body.into(),
                view_from_body: lens.view_from_body.into(),
                colour: [shade * red, shade * green, shade * blue, shade * shine],
                grain: (Vec2::splat(1.3) / picture.size()).into(),
                ink: f32::from(pose.marked.is_some() && !is_sand),
                dust: f32::from(is_sand && sand.is_none()),
            },
            vertices: &model.posed(&pose),
            triangles: model.triangles(),
            // A sheet's mesh lies in its mid-surface, and a revolved body's in its section.
            edges: (&edges, !matches!(body, Body::Bar(_) | Body::Solid(_))),
            grains: sand.map(|sand| &sand.0.grains),
        };
        let pixels = <[f32; 2]>::from(picture.size() * ui.pixels_per_point())
            .map(|pixels| pixels.round() as u32);
        painter.image(
            renderer.draw(pixels, &frame),
            picture,
            Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
            Color32::WHITE,
        );
    }

    fn annotate(&self, painter: &Painter, lens: &Lens, session: &Session) {
        let (Some(model), Some(instrument)) = (&self.model, &session.instrument) else { return };
        if let Some([position_m, direction]) = instrument.strike_arrow() {
            let (tip, way) = (model.scaled(position_m), direction.cast::<f32>());
            let [tip, tail] = [tip, tip - way * 0.22].map(|end| lens.on_screen(end));
            let tail = painter.clip_rect().shrink2(vec2(6.0, 28.0)).clamp(tail);
            painter.line_segment([tail, tip], Stroke::new(1.5, Color32::WHITE));
            painter.circle_filled(tail, 4.0, Color32::WHITE);
            theme::strike_mark(painter, tip);
        }
        let caption = match self.showing {
            Showing::Sounding if self.motion_m > 1e-3 * self.reference_m => {
                let times = REACH * self.magnification * model.radius_m as f32 / self.reference_m;
                let [motion_um, times] = [self.motion_m * 1e6, times].map(roughly);
                format!("Moving about {motion_um} µm, drawn × {times}")
            }
            Showing::Sounding => "At rest".into(),
            Showing::Mesh => format!("The mesh of {}", model.ringing.design.body.theory()),
            _ => model.ringing.modes.get(session.mode).map_or(String::new(), |mode| {
                format!("Mode {}, {:.0} Hz", session.mode + 1, mode.hz)
            }),
        };
        painter.text(
            painter.clip_rect().left_top() + vec2(10.0, 4.0),
            Align2::LEFT_TOP,
            caption,
            theme::BODY,
            theme::FAINT,
        );
        if session.strikes == 0 {
            theme::hint(painter, "Click the body to strike it", theme::AMBER);
        }
    }
}

/// To two figures.
fn roughly(value: f32) -> f64 {
    format!("{value:.1e}").parse().unwrap_or_default()
}

/// Linear red, green and blue, and how metallic it looks.
fn colour_of(design: &Design) -> [f32; 4] {
    const COLOURS: [(&str, [f32; 4]); 9] = [
        ("brass", [0.62, 0.45, 0.14, 1.0]),
        ("bronze", [0.5, 0.3, 0.12, 1.0]),
        ("glass", [0.36, 0.55, 0.52, 1.0]),
        ("slate", [0.16, 0.18, 0.21, 0.1]),
        ("granite", [0.3, 0.28, 0.28, 0.2]),
        ("mylar", [0.66, 0.64, 0.58, 0.2]),
        ("nylon", [0.66, 0.64, 0.58, 0.2]),
        ("rosewood", [0.24, 0.08, 0.045, 0.3]),
        ("padauk", [0.4, 0.1, 0.04, 0.3]),
    ];
    let name =
        design.material.as_ref().and_then(|material| material.name.as_deref()).unwrap_or_default();
    let is_wood = design.material.as_ref().is_some_and(|material| material.shear_gpa.is_some());
    let other = if is_wood { [0.58, 0.4, 0.2, 0.2] } else { [0.33, 0.35, 0.39, 1.0] };
    COLOURS.iter().find(|colour| name.contains(colour.0)).map_or(other, |colour| colour.1)
}
