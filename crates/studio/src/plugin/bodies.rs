//! The plug-in's instrument, which moves as it rings and is struck where it is clicked.

use std::sync::Arc;

use eframe::egui::{
    Color32, Context, CursorIcon, PointerButton, Pos2, Rect, Response, Sense, TextureHandle,
    TextureOptions, Ui, Vec2, pos2,
};
use eigentone_daw::{Instance, Status};
use eigentone_instrument::ModeShapes;
use eigentone_instrument::ensemble::NoteView;
use eigentone_model::{Ensemble, ExtremeByValue, Playable, Strike, View};
use eigentone_music::BodyNote;
use eigentone_workflow::Host;
use eigentone_workflow::workers::Worker;
use nalgebra::{Matrix4, Vector3};

use crate::render::camera::{Camera, Projection};
use crate::render::layout::{Layout, PlacedBody};
use crate::render::mesh::intersect;
use crate::render::offscreen::Offscreen;
use crate::render::renderer::{Frame, SceneUniform};
use crate::render::staging::Stage;
use crate::task::waker;
use crate::theme;

/// A wire is too thin to hit squarely, so these offsets from the pointer are tried in turn.
const NEAR_PT: [[f32; 2]; 9] = [
    [0.0, 0.0],
    [3.0, 0.0],
    [-3.0, 0.0],
    [0.0, 3.0],
    [0.0, -3.0],
    [6.0, 0.0],
    [-6.0, 0.0],
    [0.0, 6.0],
    [0.0, -6.0],
];
/// The mark of a strike is shown for this long.
const MARK_S: f64 = 1.0;

/// An ensemble that has been laid out.
struct Shown {
    ensemble: Arc<Ensemble>,
    stage: Stage,
    /// The skin of each of the layout's bodies, unless it is a table.
    skins: Vec<Option<ModeShapes>>,
}

/// What the last picture was drawn from.
#[derive(PartialEq)]
struct Drawn {
    clip_from_body: Matrix4<f32>,
    pixels: Vec2,
    is_moving: bool,
}

pub(super) struct Bodies {
    offscreen: Option<Offscreen>,
    worker: Worker<Arc<Ensemble>, Option<Shown>>,
    /// The ensemble that the worker was last given.
    asked: Arc<Ensemble>,
    shown: Option<Shown>,
    camera: Option<Camera>,
    texture: Option<TextureHandle>,
    drawn: Option<Drawn>,
    /// The note that the pointer was last over.
    pointed: Option<BodyNote>,
    /// The place of the last strike in the layout, and its time.
    mark: Option<(Vector3<f32>, f64)>,
}

impl Bodies {
    pub(super) fn new(context: &Context, host: &Host) -> Self {
        let worker =
            Worker::new(host, waker(context), |ensemble, reply| reply.send(Shown::new(ensemble)));
        Self {
            offscreen: Offscreen::new(),
            worker,
            asked: Arc::default(),
            shown: None,
            camera: None,
            texture: None,
            drawn: None,
            pointed: None,
            mark: None,
        }
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, instance: &Instance, status: &Status) {
        self.update(status);
        let (area, response) = theme::canvas_ui(ui, "Instrument", Sense::click_and_drag());
        let painter = ui.painter_at(area);
        theme::backdrop(&painter, area);
        if let Some(Shown { stage: Stage { layout, .. }, .. }) = &self.shown {
            let facing = || {
                if layout.bodies.len() > 1 {
                    Camera::facing_front()
                } else {
                    Camera::facing(&layout.framing)
                }
            };
            let camera = self.camera.get_or_insert_with(facing);
            if response.dragged_by(PointerButton::Primary) {
                camera.orbit(response.drag_delta());
            }
            if response.contains_pointer() {
                camera.zoom(ui);
            }
            let projection = camera.projection(area, &layout.framing);
            self.follow_pointer(ui, &response, &projection, instance, status);
            self.draw(ui, area, &projection, status);
            let now_s = ui.input(|input| input.time);
            self.mark.take_if(|&mut (_, struck_s)| now_s > struck_s + MARK_S);
            self.mark
                .inspect(|&(place, _)| theme::strike_mark(&painter, projection.on_screen(place)));
        }
        let hint = match (&status.opening, status.waiting) {
            (Some(path), _) => {
                format!("Opening {}", path.file_name().unwrap_or_default().display())
            }
            (_, count @ 1..) => {
                format!("Solving notes: {count} to go. Until then, their keys borrow other bodies.")
            }
            _ if self.offscreen.is_none() => {
                "The picture needs a Vulkan, Metal or Direct3D driver.".into()
            }
            _ => "Click a body to strike it there, or drag to turn the view.".into(),
        };
        theme::hint(&painter, &hint, theme::FAINT);
    }

    /// Has a new ensemble laid out, and takes any layout that is ready.
    fn update(&mut self, status: &Status) {
        if !Arc::ptr_eq(&self.asked, &status.ensemble) {
            self.asked = status.ensemble.clone();
            self.worker.queue(self.asked.clone());
        }
        if let Some(shown) = self.worker.answers().last() {
            // A body that has only been reshaped stays as it was turned.
            let name =
                |shown: &Option<Shown>| shown.as_ref().map(|shown| shown.ensemble.name.clone());
            self.camera.take_if(|_| name(&shown) != name(&self.shown));
            self.shown = shown;
            self.drawn = None;
            self.pointed = None;
            self.mark = None;
        }
    }

    fn follow_pointer(
        &mut self,
        ui: &Ui,
        response: &Response,
        projection: &Projection,
        instance: &Instance,
        status: &Status,
    ) {
        let shown =
            self.shown.as_ref().filter(|shown| Arc::ptr_eq(&shown.ensemble, &status.ensemble));
        let Some((shown, pointer)) =
            shown.zip(response.hover_pos()).filter(|_| !response.dragged())
        else {
            return;
        };
        let mut rays =
            NEAR_PT.into_iter().filter_map(|offset| projection.ray(pointer + offset.into()));
        let Some((source, strike, place)) = rays.find_map(|ray| shown.hit(ray)) else { return };
        ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
        if response.clicked() {
            instance.point_at(source, Some(strike));
            self.mark = Some((place, ui.input(|input| input.time)));
        } else if self.pointed.replace(source) != Some(source) {
            instance.point_at(source, None);
        }
    }

    /// Paints the instrument, which is drawn again only if it or the view has moved.
    fn draw(&mut self, ui: &Ui, area: Rect, projection: &Projection, status: &Status) {
        let (Some(Shown { stage, .. }), Some(offscreen)) = (&mut self.shown, &mut self.offscreen)
        else {
            return;
        };
        let pixels = area.size() * ui.pixels_per_point();
        let is_moving = !status.motions.is_empty();
        let drawn = Drawn { clip_from_body: projection.clip_from_body, pixels, is_moving };
        if is_moving || self.drawn.as_ref() != Some(&drawn) {
            let vertices = stage
                .pose(
                    &status.motions,
                    &status.solved,
                    View::default(),
                    ui.input(|input| input.time),
                )
                .vertices;
            let frame = Frame::plain(
                SceneUniform::new(projection),
                &vertices,
                &stage.layout.mesh.triangles,
            );
            match (offscreen.draw(pixels, &frame), &mut self.texture) {
                (Some(image), Some(texture)) => texture.set(image, TextureOptions::LINEAR),
                (image, _) => {
                    self.texture = image.map(|image| {
                        ui.ctx().load_texture("instrument", image, TextureOptions::LINEAR)
                    })
                }
            }
            self.drawn = Some(drawn);
        }
        if is_moving {
            ui.ctx().request_repaint_after(offscreen.renderer.frame_time());
        }
        if let Some(texture) = &self.texture {
            ui.painter().image(
                texture.id(),
                area,
                Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
    }
}

impl Shown {
    fn new(ensemble: Arc<Ensemble>) -> Option<Self> {
        let layout = Layout::of_ensemble(&ensemble)?;
        let skin = |body: &PlacedBody| {
            ModeShapes::at_rest(
                &ensemble.sets[body.set].members[body.member].design,
                NoteView::VERTICES,
            )
        };
        let skins = layout.bodies.iter().map(skin).collect();
        Some(Self { ensemble, stage: Stage::new(layout), skins })
    }

    /// The first body that a line of sight meets: its note there, the strike, and the place in the layout.
    fn hit(&self, ray: [Vector3<f32>; 2]) -> Option<(BodyNote, Strike, Vector3<f32>)> {
        let layout = &self.stage.layout;
        let met = |(body, shapes): (&PlacedBody, &Option<ModeShapes>)| {
            layout.entry(body, ray)?;
            let (strike, place) = match shapes {
                Some(shapes) => {
                    let position = |vertex: usize| {
                        layout.mesh.vertices[body.skin.start + vertex].position.into()
                    };
                    let (triangle, weights, place) =
                        intersect(&shapes.skin.triangles, position, ray)?;
                    (shapes.strike(triangle, weights), place)
                }
                None => (
                    Strike::off_centre(),
                    layout.place(body, (body.bounds_m[0] + body.bounds_m[1]) / 2.0),
                ),
            };
            let distance = |playable: &Playable<'_>| {
                let at = playable.strike().map(|strike| strike.at).unwrap_or_default();
                at.iter().zip(&strike.at).map(|(a, b)| (a - b).powi(2)).sum::<f64>()
            };
            let notes = self.ensemble.sets[body.set].members[body.member].playable();
            let nearest = notes
                .filter(|playable| playable.part() == strike.part.unwrap_or(0))
                .min_by_value(distance)?;
            Some((
                BodyNote { set: body.set, member: body.member, note: nearest.note },
                strike,
                place,
            ))
        };
        layout
            .bodies
            .iter()
            .zip(&self.skins)
            .filter_map(met)
            .min_by_value(|(.., place)| (place - ray[0]).norm())
    }
}
