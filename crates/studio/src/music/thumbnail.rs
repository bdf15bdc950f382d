//! A small, flat picture of one body, which moves with its modes.

use std::sync::Arc;

use eframe::egui::{Color32, Mesh, Painter, Pos2, Rect, Vec2, vec2};
use eigentone_instrument::ModeShapes;

use eigentone_model::{SortByValue, Strike};
use nalgebra::{Matrix3, Vector3};

use crate::render::motion::{Pose, SlowMotion};
use crate::theme;

/// A body's greatest motion is drawn as this share of its size.
const MOTION_SCALE: f32 = 0.045;

pub(super) struct Thumbnail {
    pub(super) shapes: Arc<ModeShapes>,
    /// The body's width and height as it is seen.
    pub(super) size_m: Vec2,
    /// The rotation into the view. Its rows point right, up and at the eye.
    view: Matrix3<f32>,
    centre_m: Vec2,
    /// Each vertex's offset from the centre, and the light on it.
    vertices: Vec<(Vec2, f32)>,
    /// The indices of the triangles that face the eye, the furthest first.
    facing: Vec<usize>,
    pub(super) motion: SlowMotion,
}

impl Thumbnail {
    /// A body's thumbnail. A long body lies across it.
    pub(super) fn new(shapes: Arc<ModeShapes>) -> Self {
        let skin = &shapes.skin;
        let places = || skin.vertices.iter().map(|vertex| vertex.position_m.cast::<f32>());
        let [low, high] = [places().reduce(|a, b| a.inf(&b)), places().reduce(|a, b| a.sup(&b))]
            .map(Option::unwrap_or_default);
        let view = view_of(high - low);
        let seen: Vec<_> = places().map(|place| view * place).collect();
        let mut normals = vec![Vector3::zeros(); seen.len()];
        let mut facing = Vec::new();
        for (index, corners) in skin.triangles.iter().enumerate() {
            let [a, b, c] = corners.map(|corner| seen[corner as usize]);
            let normal = (b - a).cross(&(c - a));
            corners.iter().for_each(|&corner| normals[corner as usize] += normal);
            facing.extend((normal.z > 0.0).then_some((a.z + b.z + c.z, index)));
        }
        facing.sort_rising(|face| face.0);
        let bounds =
            Rect::from_points(&seen.iter().map(|&place| flat(place).to_pos2()).collect::<Vec<_>>());
        let centre_m = bounds.center().to_vec2();
        let light_direction = Vector3::new(0.35, 0.55, 0.76);
        let vertex = |(&place, normal): (&Vector3<f32>, Vector3<f32>)| {
            (
                flat(place) - centre_m,
                0.35 + 0.65
                    * normal
                        .try_normalize(0.0)
                        .map_or(0.0, |normal| normal.dot(&light_direction).max(0.0)),
            )
        };
        let vertices = seen.iter().zip(normals).map(vertex).collect();
        let facing = facing.into_iter().map(|(_, index)| index).collect();
        Self {
            shapes,
            size_m: bounds.size(),
            view,
            centre_m,
            vertices,
            facing,
            motion: SlowMotion::default(),
        }
    }

    /// The scale, in points per metre, at which the body fills `room`.
    pub(super) fn scale_in(&self, room: Vec2) -> f32 {
        (room / self.size_m).min_elem()
    }

    pub(super) fn on_screen(&self, centre: Pos2, scale: f32, place_m: Vector3<f64>) -> Pos2 {
        centre + scale * (flat(self.view * place_m.cast()) - self.centre_m)
    }

    pub(super) fn paint(
        &self,
        painter: &Painter,
        centre: Pos2,
        scale: f32,
        colour: Color32,
        pose: &Pose,
    ) {
        let ModeShapes { skin, motions, peaks, .. } = &*self.shapes;
        let mut mesh = Mesh::default();
        for (vertex, &(rest_m, light)) in skin.vertices.iter().zip(&self.vertices) {
            let moved = pose.iter().map(|&(mode, share)| {
                motions[mode][vertex.sample] * share.re / peaks[mode].max(f32::MIN_POSITIVE)
            });
            let moved: Vector3<f32> = moved.sum();
            let tint = theme::CANVAS
                .lerp_to_gamma(colour, 0.8 * light)
                .lerp_to_gamma(Color32::WHITE, (0.85 * moved.norm()).min(1.0));
            mesh.colored_vertex(
                centre
                    + scale
                        * (rest_m
                            + flat(self.view * moved) * MOTION_SCALE * self.size_m.max_elem()),
                tint,
            );
        }
        mesh.indices.extend(self.facing.iter().flat_map(|&triangle| skin.triangles[triangle]));
        painter.add(mesh);
    }

    /// The strike on the nearest face at a point of the screen.
    pub(super) fn strike_at(&self, centre: Pos2, scale: f32, point: Pos2) -> Option<Strike> {
        let cross = |a: Vec2, b: Vec2| f64::from(a.x * b.y - a.y * b.x);
        self.facing.iter().rev().find_map(|&triangle| {
            let corners = self.shapes.skin.triangles[triangle];
            let [a, b, c] =
                corners.map(|corner| centre + scale * self.vertices[corner as usize].0 - point);
            let weights =
                [cross(b, c), cross(c, a), cross(a, b)].map(|area| area / cross(b - a, c - a));
            weights
                .iter()
                .all(|weight| (0.0..=1.0).contains(weight))
                .then(|| self.shapes.strike(triangle, weights))
        })
    }
}

/// A point of the view on the screen, whose y runs down.
fn flat(seen: Vector3<f32>) -> Vec2 {
    vec2(seen.x, -seen.y)
}

fn view_of(size: Vector3<f32>) -> Matrix3<f32> {
    let is_long = size.x > 2.5 * size.y.max(size.z);
    let (yaw, pitch): (f32, f32) = match () {
        () if is_long => (0.0, 0.9),
        () if size.z > 0.25 * size.x.max(size.y) => (-0.35, 0.45),
        () => (-0.2, 0.9),
    };
    let eye = Vector3::new(yaw.sin() * pitch.cos(), -yaw.cos() * pitch.cos(), pitch.sin());
    let right = Vector3::new(yaw.cos(), yaw.sin(), 0.0);
    let up = eye.cross(&right);
    Matrix3::from_columns(&[right, up, eye]).transpose()
}
