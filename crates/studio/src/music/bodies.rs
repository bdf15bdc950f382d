//! An ensemble's bodies as a lit instrument, which moves as it is played.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use eframe::egui::{
    Align2, Color32, Context, Painter, PointerButton, Pos2, Rect, Role, Sense, Shape, Stroke, Ui,
    WidgetInfo, pos2, vec2,
};
use eframe::epaint::CubicBezierShape;
use eigentone_instrument::ensemble::TuningStatus;
use eigentone_instrument::live::wavenumber;
use eigentone_model::{Ensemble, ExtremeByValue, Note, View};
use eigentone_music::BodyNote;
use eigentone_workflow::Host;
use eigentone_workflow::workers::Worker;
use nalgebra::Vector3;

use super::selection::{Highlights, PanelState, colour};
use crate::fields::button_ui;
use crate::render::camera::{Camera, Projection};
use crate::render::layers;
use crate::render::layout::{Layout, MAX_BODIES, PlacedBody};
use crate::render::renderer::{Frame, Picture, Renderer, SceneUniform};
use crate::render::staging::{Posed, Stage};
use crate::task::waker;
use crate::theme;

const MAX_LINKS: usize = 12;
/// A click that misses every body still picks one whose strike is this near, in points.
const PICK_RADIUS_PT: f32 = 14.0;

pub(super) struct Bodies {
    renderer: Option<Rc<Renderer>>,
    picture: Option<Picture>,
    worker: Worker<Arc<Ensemble>, (Arc<Ensemble>, Option<Layout>)>,
    /// The ensemble that the worker was last given.
    asked: Arc<Ensemble>,
    /// The ensemble that is laid out, which may be a frame or two behind.
    shown: Arc<Ensemble>,
    stage: Option<Stage>,
    camera: Option<Camera>,
    layers: View,
    /// The note whose field was computed in the last frame, with that frame's number.
    field_of: Option<(BodyNote, u64)>,
}

impl Bodies {
    pub(super) fn new(context: &Context, host: &Host, renderer: Option<Rc<Renderer>>) -> Self {
        let worker = Worker::new(host, waker(context), |ensemble: Arc<Ensemble>, reply| {
            let layout = Layout::of_ensemble(&ensemble);
            reply.send((ensemble, layout));
        });
        Self {
            renderer,
            picture: None,
            worker,
            asked: Arc::default(),
            shown: Arc::default(),
            stage: None,
            camera: None,
            layers: View::default(),
            field_of: None,
        }
    }

    /// Faces the next ensemble afresh.
    pub(super) fn restart(&mut self) {
        self.stage = None;
        self.camera = None;
        self.asked = Arc::default();
    }

    /// Whether what is drawn is not yet the ensemble as it stands.
    pub(super) fn is_busy(&self) -> bool {
        !Arc::ptr_eq(&self.asked, &self.shown) && !self.asked.sets.is_empty()
    }

    /// Has a valid ensemble laid out if its sets have changed, and takes any layout that is ready.
    pub(super) fn update(&mut self, ensemble: &Arc<Ensemble>) {
        if ensemble.sets != self.asked.sets {
            self.asked = ensemble.clone();
            self.worker.queue(ensemble.clone());
        }
        if let Some((shown, layout)) = self.worker.answers().last() {
            self.camera.take_if(|_| shown.sets.len() != self.shown.sets.len());
            self.shown = shown;
            self.stage = layout.map(Stage::new);
        }
    }

    /// The controls of the picture.
    pub(super) fn toolbar_ui(&mut self, ui: &mut Ui) {
        layers::ui(
            ui,
            &mut self.layers,
            self.renderer.as_ref().is_some_and(|renderer| renderer.field.is_some()),
        );
        self.camera.take_if(|_| button_ui(ui, "Reset", "Face the instrument again"));
    }

    /// Shows the bodies, with links from the `pads` that are in view.
    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        state: &mut PanelState<'_>,
        highlights: &Highlights,
        pads: &BTreeMap<Note, Pos2>,
    ) {
        let (area, response) = theme::canvas_ui(ui, "Instrument", Sense::click_and_drag());
        let painter = ui.painter_at(area);
        if let Some(stage) = &self.stage {
            let camera = self.camera.get_or_insert(Camera::facing_front());
            if response.dragged_by(PointerButton::Primary) {
                camera.orbit(response.drag_delta());
            }
            if response.contains_pointer() {
                camera.zoom(ui);
            }
            let projection = camera.projection(area, &stage.layout.framing);
            self.draw(ui, area, &projection, state);
            let strikes = self.notes_ui(
                ui,
                &painter,
                &projection,
                state,
                response.interact_pointer_pos().filter(|_| response.clicked()),
            );
            paint_links(ui, state, highlights, pads, &strikes);
        }
        let members: usize = self.shown.sets.iter().map(|set| set.members.len()).sum();
        match (&state.playback.fault, state.playback.waiting) {
            (Some(cause), _) => theme::hint(&painter, cause, theme::RED),
            _ if state.coverage.ensemble.sets.is_empty() => {
                theme::hint(&painter, "Add a set to begin.", theme::FAINT)
            }
            (_, Some(count @ 1..)) => {
                theme::hint(&painter, &format!("Solving bodies: {count} to go"), theme::FAINT)
            }
            _ if members > MAX_BODIES => theme::hint(
                &painter,
                &format!("The first {MAX_BODIES} of {members} bodies are drawn."),
                theme::FAINT,
            ),
            _ => {}
        }
    }

    fn draw(&mut self, ui: &Ui, area: Rect, projection: &Projection, state: &PanelState<'_>) {
        let (Some(stage), Some(renderer)) = (&mut self.stage, &self.renderer) else { return };
        let Posed { vertices, walls, loudest } = stage.pose(
            &state.playback.motions,
            &state.playback.solved_notes,
            self.layers,
            ui.input(|input| input.time),
        );
        let mut scene = SceneUniform::new(projection);
        let radiating = renderer.field.as_ref().zip(loudest).filter(|_| self.layers.field.shown);
        let mut motion = nalgebra::Complex::ONE;
        if let Some((field, loudest)) = &radiating {
            let frame = ui.ctx().cumulative_frame_nr();
            // Another view may have used the field while this one was not shown.
            if self.field_of.replace((loudest.note, frame))
                != Some((loudest.note, frame.wrapping_sub(1)))
            {
                field.compute(
                    &renderer.gpu,
                    stage.layout.scale,
                    &loudest.sources,
                    loudest.strike_m,
                    wavenumber(loudest.hz),
                );
            }
            motion = loudest.motion;
        }
        // The walls carry their own motion, so the field's is taken out of them.
        let turn = motion.conj() / motion.norm_sqr().max(1e-12);
        let walls: Vec<_> = walls.into_iter().map(|wall| wall.times(turn)).collect();
        scene.air = [
            motion.re,
            motion.im,
            self.layers.cavity.exposure as f32,
            self.layers.field.exposure as f32,
        ];
        let frame = Frame {
            walls: &walls,
            walls_show_through: !self.layers.motion.shown,
            field: radiating.map(|(field, _)| field),
            ..Frame::plain(scene, &vertices, &stage.layout.mesh.triangles)
        };
        renderer
            .draw(&mut self.picture, area.size() * ui.pixels_per_point(), &frame)
            .paint(&ui.painter_at(area), area);
    }

    /// Marks each note and answers a click. Returns where each note is struck on the screen.
    fn notes_ui(
        &self,
        ui: &Ui,
        painter: &Painter,
        projection: &Projection,
        state: &mut PanelState<'_>,
        click: Option<Pos2>,
    ) -> BTreeMap<BodyNote, Pos2> {
        let mut strikes = BTreeMap::new();
        let Some(Stage { layout, .. }) = &self.stage else { return strikes };
        let ensemble = state.coverage.ensemble.clone();
        let solved_notes = &state.playback.solved_notes;
        let mut captioned = Vec::new();
        let mut pressed = None;
        for body in &layout.bodies {
            let Some(member) = self.shown.sets[body.set].members.get(body.member) else { continue };
            let seen =
                |position_m: Vector3<f64>| projection.on_screen(layout.place(body, position_m));
            let [low_m, high_m] = body.bounds_m;
            for (rank, playable) in member.playable().enumerate() {
                let source = BodyNote { set: body.set, member: body.member, note: playable.note };
                let solved = solved_notes.last(source);
                let at = seen(
                    solved
                        .and_then(|solved| solved.view.as_ref())
                        .map_or(((low_m + high_m) / 2.0).xy().push(high_m.z), |view| view.strike_m),
                );
                strikes.insert(source, at);
                if solved_notes.fault(&ensemble, source).is_some()
                    || solved.is_some_and(|solved| solved.status == TuningStatus::Off)
                {
                    painter.circle_filled(at, 3.0, theme::RED);
                }
                if state.selection.body == Some(source) {
                    theme::strike_mark(painter, at);
                }
                let response = ui.interact(
                    Rect::from_center_size(at, vec2(4.0, 4.0)),
                    ui.scope_id().with(source),
                    Sense::CLICK,
                );
                response.widget_info(|| {
                    WidgetInfo::labeled(
                        Role::Button,
                        true,
                        format!(
                            "The body for {} in {}",
                            source.note, self.shown.sets[body.set].name
                        ),
                    )
                });
                pressed = pressed.or(response.clicked().then_some(source));
                if rank == 0
                    && (source.note.number().is_multiple_of(12)
                        || self.shown.sets[body.set].members.len() <= 8)
                {
                    let corners = corners_m(body).map(seen);
                    let place = pos2(
                        corners.iter().map(|corner| corner.x).sum::<f32>() / 4.0,
                        Rect::from_points(&corners).bottom() + 3.0,
                    );
                    let name = painter.layout_no_wrap(
                        source.note.to_string(),
                        theme::SMALL,
                        colour(body.set),
                    );
                    let rect = Align2::CENTER_TOP.anchor_size(place, name.size());
                    if !captioned.iter().any(|other: &Rect| other.intersects(rect)) {
                        painter.galley(rect.min, name, colour(body.set));
                        captioned.push(rect);
                    }
                }
            }
        }
        let picked = pressed.or_else(|| pick(layout, projection, &strikes, click?));
        if let Some(source) = picked.filter(|source| source.playable_in(&ensemble).is_some()) {
            state.selection.select_body(source);
            state.selection.pitch = Some(source.note);
            if !ui.input(|input| input.modifiers.shift) {
                state.playback.audition_body(source);
            }
        }
        strikes
    }
}

/// The corners of a body's top, in its own metres.
fn corners_m(body: &PlacedBody) -> [Vector3<f64>; 4] {
    let [low_m, high_m] = body.bounds_m;
    [[low_m.x, low_m.y], [high_m.x, low_m.y], [high_m.x, high_m.y], [low_m.x, high_m.y]]
        .map(|[x, y]| Vector3::new(x, y, high_m.z))
}

/// The note whose strike is nearest to a click, on the first body that the line of sight meets.
fn pick(
    layout: &Layout,
    projection: &Projection,
    strikes: &BTreeMap<BodyNote, Pos2>,
    click: Pos2,
) -> Option<BodyNote> {
    let hit = layout.body_at(projection.ray(click)?);
    let is_candidate = |(note, at): &(&BodyNote, &Pos2)| match hit {
        Some(body) => [note.set, note.member] == [body.set, body.member],
        None => at.distance(click) < PICK_RADIUS_PT,
    };
    strikes
        .iter()
        .filter(is_candidate)
        .min_by_value(|(_, at)| at.distance(click))
        .map(|(&note, _)| note)
}

fn paint_links(
    ui: &Ui,
    state: &PanelState<'_>,
    highlights: &Highlights,
    pads: &BTreeMap<Note, Pos2>,
    strikes: &BTreeMap<BodyNote, Pos2>,
) {
    let chosen = state
        .selection
        .pitch
        .into_iter()
        .flat_map(|note| state.coverage.routes(state.selection.origin, note));
    let painter = ui.ctx().layer_painter(ui.layer_id());
    let played = highlights.iter().rev().map(|&(route, glow)| (route, 0.4 * glow));
    for (route, glow) in chosen.map(|&route| (route, 0.8)).chain(played).take(MAX_LINKS) {
        let Some((&from, &to)) = pads
            .get(&route.note)
            .zip(strikes.get(&route.source))
            .filter(|(_, to)| ui.max_rect().contains(**to))
        else {
            continue;
        };
        let middle = (from.y + to.y) / 2.0;
        let tint = colour(route.source.set).lerp_to_gamma(Color32::WHITE, 0.5).gamma_multiply(glow);
        let points = [from, pos2(from.x, middle), pos2(to.x, middle), to];
        painter.add(CubicBezierShape::from_points_stroke(
            points,
            false,
            Color32::TRANSPARENT,
            Stroke::new(1.2, tint),
        ));
        painter.add(Shape::circle_filled(to, 2.5, Color32::WHITE.gamma_multiply(glow)));
    }
}
