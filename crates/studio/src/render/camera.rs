//! An eye that orbits a mesh, with z up.

use eframe::egui::{Pos2, Rect, Ui, Vec2, vec2};
use nalgebra::{Matrix4, Point3, Vector3};

use super::mesh::Mesh;

const DISTANCE: f32 = 5.0;
const DEPTHS: [f32; 2] = [2.5, 7.5];
/// At a zoom of 1 the body's box fills this share of the picture.
const FILL: f32 = 0.86;
/// About this many of a mesh's vertices are used to fit it to the picture.
const HULL_POINTS: usize = 400;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Camera {
    /// The eye's angle anticlockwise from the front, in radians.
    pub(crate) yaw: f32,
    /// The eye's angle up from the level, in radians.
    pitch: f32,
    zoom: f32,
    /// The yaw and the pitch that the camera began with.
    first: [f32; 2],
}

/// What a camera needs to know of a mesh, to fit it to a picture.
pub(crate) struct Framing {
    /// Brings the mesh to a radius of 1 about the origin.
    unit_from_body: Matrix4<f32>,
    /// Half the size of the mesh's box, at that radius.
    half_size: Vector3<f32>,
    hull: Vec<Point3<f32>>,
}

impl Framing {
    /// The framing of a mesh that is not empty.
    pub(crate) fn of(mesh: &Mesh) -> Option<Self> {
        let [low, high] = mesh.bounds()?.map(|corner| corner.cast::<f32>());
        let radius = ((high - low).norm() / 2.0).max(1e-9);
        let hull = mesh
            .vertices
            .iter()
            .step_by(mesh.vertices.len() / HULL_POINTS + 1)
            .map(|vertex| vertex.position.into());
        Some(Self {
            unit_from_body: Matrix4::new_translation(&(-(low + high) / 2.0))
                .append_scaling(radius.recip()),
            half_size: (high - low) / (2.0 * radius),
            hull: hull.collect(),
        })
    }
}

/// A camera, fitted to a picture.
pub(crate) struct Projection {
    pub(crate) view_from_body: Matrix4<f32>,
    pub(crate) clip_from_body: Matrix4<f32>,
    picture: Rect,
}

impl Camera {
    /// The first camera for a mesh. A flat one is seen more from above.
    pub(crate) fn facing(Framing { half_size, .. }: &Framing) -> Self {
        let is_long = half_size.x > 3.0 * half_size.y.max(half_size.z);
        let pitch = if half_size.z > 0.3 {
            0.5
        } else if is_long {
            0.62
        } else {
            0.85
        };
        Self::at(if is_long { -0.2 } else { -0.35 }, pitch)
    }

    fn at(yaw: f32, pitch: f32) -> Self {
        Self { yaw, pitch, zoom: 1.0, first: [yaw, pitch] }
    }

    /// The first camera for an instrument, from where its player stands.
    pub(crate) fn facing_front() -> Self {
        Self::at(0.0, 0.62)
    }

    pub(crate) fn orbit(&mut self, dragged: Vec2) {
        self.yaw -= 0.01 * dragged.x;
        self.pitch = (self.pitch + 0.01 * dragged.y).clamp(-1.56, 1.56);
    }

    /// Zooms by the wheel or a pinch.
    pub(crate) fn zoom(&mut self, ui: &Ui) {
        let factor =
            ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 400.0).exp());
        self.zoom = (self.zoom * factor).clamp(0.3, 12.0);
    }

    /// The camera's projection onto a picture. The mesh is fitted as it is first seen, so that the
    /// scale stays fixed as the eye moves.
    pub(crate) fn projection(&self, picture: Rect, framing: &Framing) -> Projection {
        let first =
            Self::at(self.first[0], self.first[1]).view_from_body() * framing.unit_from_body;
        let mut seen = Rect::NOTHING;
        for point in &framing.hull {
            let point = first.transform_point(point);
            seen.extend_with(Pos2::new(point.x, point.y) / -point.z);
        }
        let spread = (seen.size() / picture.size()).max_elem().max(1e-9) / 2.0;
        let focal = Vec2::splat(self.zoom * FILL / spread) / picture.size();
        let [near, far] = DEPTHS;
        let mut clip_from_view =
            Matrix4::from_diagonal(&[focal.x, focal.y, far / (near - far), 0.0].into());
        clip_from_view.m34 = near * far / (near - far);
        clip_from_view.m43 = -1.0;
        clip_from_view.m13 = focal.x * seen.center().x;
        clip_from_view.m23 = focal.y * seen.center().y;
        let view_from_body = self.view_from_body() * framing.unit_from_body;
        Projection { view_from_body, clip_from_body: clip_from_view * view_from_body, picture }
    }

    fn view_from_body(&self) -> Matrix4<f32> {
        let (sin, cos) = self.yaw.sin_cos();
        let level = self.pitch.cos();
        let eye = Point3::new(sin * level, -cos * level, self.pitch.sin()) * DISTANCE;
        Matrix4::look_at_rh(&eye, &Point3::origin(), &Vector3::z())
    }
}

impl Projection {
    pub(crate) fn on_screen(&self, point: Vector3<f32>) -> Pos2 {
        let clip = self.clip_from_body.transform_point(&point.into());
        self.picture.center() + vec2(clip.x, -clip.y) * self.picture.size() / 2.0
    }

    /// The two ends of the line of sight through a place on the screen.
    pub(crate) fn ray(&self, place: Pos2) -> Option<[Vector3<f32>; 2]> {
        let body_from_clip = self.clip_from_body.try_inverse()?;
        let clip = (place - self.picture.center()) * 2.0 / self.picture.size();
        Some([0.0, 1.0].map(|depth| {
            body_from_clip.transform_point(&Point3::new(clip.x, -clip.y, depth)).coords
        }))
    }
}
