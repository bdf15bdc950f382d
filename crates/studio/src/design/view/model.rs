//! A solved body scaled to a radius of 1: posed for each frame, and met by a line of sight.

use std::sync::Arc;

use eigentone_instrument::live::SolvedDesign;
use eigentone_model::ExtremeByValue;
use nalgebra::{Matrix3, Vector3};

/// About this many of a body's vertices are used to fit it to the picture.
const HULL_POINTS: usize = 400;

#[repr(C)]
#[derive(Debug, Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Vertex {
    position: [f32; 3],
    normal: [f32; 3],
    /// The vertex's tint and the marked mode's shape there, each from −1 to 1.
    motion: [f32; 2],
}

/// How much of each mode a frame shows.
#[derive(Default)]
pub(super) struct Pose {
    /// Each mode, with the share of its greatest motion that it now has.
    pub(super) shares: Vec<(usize, f32)>,
    /// How far a share of 1 moves the body.
    pub(super) reach: f32,
    /// The mode whose nodal lines are marked.
    pub(super) marked: Option<usize>,
    /// The mode whose air is shown, and the real and imaginary parts of its motion now.
    pub(super) air: Option<(usize, [f32; 2])>,
}

pub(super) struct BodyModel {
    pub(super) solved: Arc<SolvedDesign>,
    pub(super) positions: Vec<Vector3<f32>>,
    /// Half the size of the body's bounding box, which is centred on the origin.
    pub(super) half_size: Vector3<f32>,
    pub(super) hull: Vec<Vector3<f32>>,
    pub(super) centre_m: Vector3<f64>,
    pub(super) radius_m: f64,
}

impl BodyModel {
    /// The model of a solved design, or `None` for a table of modes, which has no shape.
    pub(super) fn new(solved: Arc<SolvedDesign>) -> Option<Self> {
        let places = || solved.shapes.skin.vertices.iter().map(|vertex| vertex.position_m);
        let low = places().reduce(|a, b| a.inf(&b))?;
        let high = places().reduce(|a, b| a.sup(&b))?;
        let centre_m = (low + high) / 2.0;
        let radius_m = (high - low).norm() / 2.0;
        let positions: Vec<Vector3<f32>> =
            places().map(|place| ((place - centre_m) / radius_m).cast()).collect();
        let hull = positions.iter().copied().step_by(positions.len() / HULL_POINTS + 1).collect();
        Some(Self {
            half_size: ((high - centre_m) / radius_m).cast(),
            hull,
            positions,
            centre_m,
            radius_m,
            solved,
        })
    }

    pub(super) fn scaled(&self, position_m: Vector3<f64>) -> Vector3<f32> {
        ((position_m - self.centre_m) / self.radius_m).cast()
    }

    pub(super) fn triangles(&self) -> &[[u32; 3]] {
        &self.solved.shapes.skin.triangles
    }

    /// A mode's motion at each sample, in the direction that shows its nodal lines, from −1 to 1.
    pub(super) fn shape(&self, mode: usize) -> Vec<f32> {
        let shapes = &self.solved.shapes;
        let moved = shapes.motions[mode].iter().zip(&shapes.skin.samples);
        let along: Vec<_> = moved
            .map(|(motion, sample)| motion.dot(&sample.ways[shapes.ways[mode]].cast()))
            .collect();
        let max = along.iter().fold(f32::MIN_POSITIVE, |max, value| max.max(value.abs()));
        along.into_iter().map(|value| value / max).collect()
    }

    /// A sign for a mode that changes only slowly with the body's shape, so that colours do not
    /// flicker during a drag. A solve may give either sign.
    pub(super) fn steady_sign(&self, mode: usize) -> f32 {
        let shape = self.shape(mode);
        let vertices = &self.solved.shapes.skin.vertices;
        let weight = |place: &Vector3<f32>| place.dot(&Vector3::new(3.1, 4.3, 1.7)).exp();
        let weighted = self
            .positions
            .iter()
            .zip(vertices)
            .map(|(place, vertex)| weight(place) * shape[vertex.sample]);
        weighted.sum::<f32>().signum()
    }

    pub(super) fn posed(&self, pose: &Pose) -> Vec<Vertex> {
        let shapes = &self.solved.shapes;
        let skin = &shapes.skin;
        let mut moves = vec![Vector3::zeros(); skin.samples.len()];
        let mut tints = vec![0.0; skin.samples.len()];
        for &(mode, share) in &pose.shares {
            let scale = pose.reach * share / shapes.peaks[mode].max(f32::MIN_POSITIVE);
            moves
                .iter_mut()
                .zip(&shapes.motions[mode])
                .for_each(|(sum, motion)| *sum += motion * scale);
            tints.iter_mut().zip(self.shape(mode)).for_each(|(sum, shape)| *sum += shape * share);
        }
        let marked = pose.marked.map_or(vec![0.0; moves.len()], |mode| self.shape(mode));

        let places: Vec<_> = self
            .positions
            .iter()
            .zip(&skin.vertices)
            .map(|(rest, vertex)| rest + moves[vertex.sample])
            .collect();
        let mut normals = vec![Vector3::zeros(); places.len()];
        for corners in self.triangles() {
            let [a, b, c] = corners.map(|corner| places[corner as usize]);
            corners.iter().for_each(|&corner| normals[corner as usize] += (b - a).cross(&(c - a)));
        }
        let vertex = |index: usize| Vertex {
            position: places[index].into(),
            normal: normals[index].try_normalize(0.0).unwrap_or(Vector3::z()).into(),
            motion: [tints[skin.vertices[index].sample], marked[skin.vertices[index].sample]],
        };
        (0..places.len()).map(vertex).collect()
    }

    /// The first triangle that a line meets, the weights of its corners there, and the place.
    pub(super) fn intersect(
        &self,
        [from, to]: [Vector3<f32>; 2],
    ) -> Option<(usize, [f64; 3], Vector3<f32>)> {
        let through = |(index, corners): (usize, &[u32; 3])| {
            let [a, b, c] = corners.map(|corner| self.positions[corner as usize].cast::<f64>());
            let axes = Matrix3::from_columns(&[b - a, c - a, (from - to).cast()]);
            let [u, v, along] = (axes.try_inverse()? * (from.cast() - a)).into();
            (u >= 0.0 && v >= 0.0 && u + v <= 1.0).then_some((index, [1.0 - u - v, u, v], along))
        };
        let (index, weights, along) = self
            .triangles()
            .iter()
            .enumerate()
            .filter_map(through)
            .min_by_value(|&(.., along)| along)?;
        Some((index, weights, from.lerp(&to, along as f32)))
    }
}
