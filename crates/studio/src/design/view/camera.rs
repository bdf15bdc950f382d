//! An eye that orbits a body of radius 1, with z up.

use eframe::egui::{Pos2, Rect, Vec2, vec2};
use nalgebra::{Matrix4, Point3, Vector3};

const DISTANCE: f32 = 5.0;
const DEPTHS: [f32; 2] = [2.5, 7.5];
/// At a zoom of 1 the body's box fills this share of the picture.
const FILL: f32 = 0.84;

#[derive(Debug, Clone, Copy)]
pub(super) struct Camera {
    /// The eye's angle anticlockwise from the front, in radians.
    pub(super) yaw: f32,
    /// The eye's angle up from the level, in radians.
    pitch: f32,
    zoom: f32,
}

/// A camera, fitted to a picture.
pub(super) struct Projection {
    pub(super) view_from_body: Matrix4<f32>,
    pub(super) clip_from_body: Matrix4<f32>,
    picture: Rect,
}

impl Camera {
    /// The first camera for a body with this bounding box. Flat bodies are seen more from above.
    pub(super) fn for_box(half_size: Vector3<f32>) -> Self {
        let is_long = half_size.x > 3.0 * half_size.y.max(half_size.z);
        let pitch = if is_long || half_size.z > 0.3 { 0.5 } else { 0.85 };
        Self { yaw: if is_long { -0.2 } else { -0.35 }, pitch, zoom: 1.0 }
    }

    pub(super) fn orbit(&mut self, dragged: Vec2) {
        self.yaw -= 0.01 * dragged.x;
        self.pitch = (self.pitch + 0.01 * dragged.y).clamp(-1.56, 1.56);
    }

    pub(super) fn zoom_by(&mut self, factor: f32) {
        self.zoom = (self.zoom * factor).clamp(0.3, 12.0);
    }

    /// The camera's projection onto a picture. The `hull` points are fitted as first seen, so that
    /// the scale stays fixed as the eye moves.
    pub(super) fn projection(
        &self,
        picture: Rect,
        half_size: Vector3<f32>,
        hull: &[Vector3<f32>],
    ) -> Projection {
        let first = Self::for_box(half_size).view_from_body();
        let spread = |point: &Vector3<f32>| {
            let seen = first.transform_point(&(*point).into());
            (vec2(seen.x.abs(), seen.y.abs()) / -seen.z / picture.size()).max_elem()
        };
        let focal = Vec2::splat(self.zoom * FILL / hull.iter().map(spread).fold(1e-9, f32::max))
            / picture.size();
        let [near, far] = DEPTHS;
        let mut clip_from_view =
            Matrix4::from_diagonal(&[focal.x, focal.y, far / (near - far), 0.0].into());
        clip_from_view.m34 = near * far / (near - far);
        clip_from_view.m43 = -1.0;
        let view_from_body = self.view_from_body();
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
    pub(super) fn on_screen(&self, point: Vector3<f32>) -> Pos2 {
        let clip = self.clip_from_body.transform_point(&point.into());
        self.picture.center() + vec2(clip.x, -clip.y) * self.picture.size() / 2.0
    }

    /// The two ends of the line of sight through a place on the screen.
    pub(super) fn ray(&self, place: Pos2) -> Option<[Vector3<f32>; 2]> {
        let body_from_clip = self.clip_from_body.try_inverse()?;
        let clip = (place - self.picture.center()) * 2.0 / self.picture.size();
        Some([0.0, 1.0].map(|depth| {
            body_from_clip.transform_point(&Point3::new(clip.x, -clip.y, depth)).coords
        }))
    }
}
