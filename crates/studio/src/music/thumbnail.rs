//! A small, flat picture of one body, which moves with its modes.

use std::f64::consts::TAU;
use std::sync::Arc;

use eframe::egui::{Color32, Mesh, Painter, Pos2, Rect, Vec2, vec2};
use eigentone_instrument::ModeShapes;
use eigentone_modal::Mode;
use eigentone_model::{SortByValue, Strike};
use nalgebra::{Matrix3, Vector3};

use crate::theme;

/// A body's greatest motion is drawn as this share of its size.
const MOTION_SCALE: f32 = 0.045;
/// Motion below this share of the greatest is not drawn.
const STILL: f32 = 0.004;
const MAX_MOVING_MODES: usize = 6;

/// Each mode, with the share of its greatest motion that it has in this frame.
pub(super) type Pose = Vec<(usize, f32)>;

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
    /// The greatest motion that the body has had.
    max_motion_m: f32,
}

impl Thumbnail {
    /// A body's thumbnail. A long body lies across it or, if `is_standing`, stands as a keyboard's
    /// bars do.
    pub(super) fn new(shapes: Arc<ModeShapes>, is_standing: bool) -> Self {
        let skin = &shapes.skin;
        let places = || skin.vertices.iter().map(|vertex| vertex.position_m.cast::<f32>());
        let [low, high] = [places().reduce(|a, b| a.inf(&b)), places().reduce(|a, b| a.sup(&b))]
            .map(Option::unwrap_or_default);
        let view = view_of(high - low, is_standing);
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
        Self { shapes, size_m: bounds.size(), view, centre_m, vertices, facing, max_motion_m: 0.0 }
    }

    /// The scale, in points per metre, at which the body fills `room`.
    pub(super) fn scale_in(&self, room: Vec2) -> f32 {
        (room / self.size_m).min_elem()
    }

    pub(super) fn on_screen(&self, centre: Pos2, scale: f32, place_m: Vector3<f64>) -> Pos2 {
        centre + scale * (flat(self.view * place_m.cast()) - self.centre_m)
    }

    /// The pose in slow motion, for the modes' amplitudes of velocity.
    pub(super) fn pose(&mut self, modes: &[Mode], amplitudes: &[f32], time_s: f64) -> Pose {
        let each = modes.iter().zip(amplitudes).zip(&self.shapes.peaks);
        let mut pose: Pose = each
            .map(|((mode, speed), peak)| speed * peak / (TAU * mode.hz) as f32)
            .enumerate()
            .collect();
        let motion_m = pose.iter().fold(0.0, |sum, motion| motion.1.hypot(sum));
        self.max_motion_m = self.max_motion_m.max(motion_m);
        pose.retain(|motion| motion.1 > STILL * self.max_motion_m);
        pose.sort_falling(|motion| motion.1);
        pose.truncate(MAX_MOVING_MODES);
        // The root keeps a quiet note in view beside a loud one.
        let unit_m = motion_m.sqrt() * self.max_motion_m.sqrt();
        let swing = |mode: usize| {
            (TAU * 2.5 * (modes[mode].hz / modes[0].hz).sqrt().min(3.0) * time_s).cos() as f32
        };
        pose.into_iter().map(|(mode, mode_m)| (mode, mode_m / unit_m * swing(mode))).collect()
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
                motions[mode][vertex.sample] * share / peaks[mode].max(f32::MIN_POSITIVE)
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

fn view_of(size: Vector3<f32>, is_standing: bool) -> Matrix3<f32> {
    let is_long = size.x > 2.5 * size.y.max(size.z);
    let (yaw, pitch): (f32, f32) = match () {
        () if is_long => (0.0, 0.9),
        () if size.z > 0.25 * size.x.max(size.y) => (-0.35, 0.45),
        () => (-0.2, 0.9),
    };
    let eye = Vector3::new(yaw.sin() * pitch.cos(), -yaw.cos() * pitch.cos(), pitch.sin());
    let right = Vector3::new(yaw.cos(), yaw.sin(), 0.0);
    let up = eye.cross(&right);
    let rows = if is_long && is_standing { [up, -right, eye] } else { [right, up, eye] };
    Matrix3::from_columns(&rows).transpose()
}
