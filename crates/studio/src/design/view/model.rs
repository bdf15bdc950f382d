//! A solved body scaled to a radius of 1: posed for each frame, and met by a line of sight.

use std::cell::OnceCell;
use std::sync::Arc;

use eigentone_instrument::live::{Instrument, SolvedDesign};
use eigentone_model::Resonator;
use nalgebra::Vector3;

use crate::render::camera::Framing;
use crate::render::finish::Finish;
use crate::render::fittings::Fittings;
use crate::render::mesh::{Mesh, Scale, Vertex, deform, intersect};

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
    pub(super) scale: Scale,
    /// The body at rest, and then its fittings.
    pub(super) mesh: Mesh,
    pub(super) framing: Framing,
    /// The resonators that are among the fittings.
    pub(super) resonators: Vec<Resonator>,
    /// Each mode's [shape](Self::shape) and its [sign](Self::steady_sign), once they have been needed.
    shapes: Vec<OnceCell<Vec<f32>>>,
    signs: Vec<OnceCell<f32>>,
}

impl BodyModel {
    /// The model of an instrument, or `None` for a table of modes, which has no shape.
    pub(super) fn new(instrument: &Instrument) -> Option<Self> {
        let solved = instrument.solved().clone();
        let design = instrument.design();
        let mut mesh =
            Mesh::skin(&solved.shapes, Finish::of(design.material.as_ref(), design.grain_deg));
        let bounds_m = mesh.bounds()?;
        let scale = Scale::round(bounds_m);
        mesh.append(Fittings::of(design, &solved.shapes, instrument.note_hz()));
        mesh.scale(scale);
        Some(Self {
            positions: solved
                .shapes
                .skin
                .vertices
                .iter()
                .map(|vertex| scale.of(vertex.position_m))
                .collect(),
            half_size: scale.of(bounds_m[1]),
            scale,
            framing: Framing::of(&mesh)?,
            mesh,
            resonators: design.resonators.clone(),
            shapes: vec![OnceCell::new(); solved.modes.len()],
            signs: vec![OnceCell::new(); solved.modes.len()],
            solved,
        })
    }

    /// The triangles of the body itself.
    pub(super) fn triangles(&self) -> &[[u32; 3]] {
        &self.solved.shapes.skin.triangles
    }

    /// A mode's motion at each sample, in the direction that shows its nodal lines, from −1 to 1.
    pub(super) fn shape(&self, mode: usize) -> &[f32] {
        self.shapes[mode].get_or_init(|| {
            let shapes = &self.solved.shapes;
            let moved = shapes.motions[mode].iter().zip(&shapes.skin.samples);
            let along: Vec<_> = moved
                .map(|(motion, sample)| motion.dot(&sample.ways[shapes.ways[mode]].cast()))
                .collect();
            let max = along.iter().fold(f32::MIN_POSITIVE, |max, value| max.max(value.abs()));
            along.into_iter().map(|value| value / max).collect()
        })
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
        *self.signs[mode].get_or_init(|| weighted.sum::<f32>().signum())
    }

    pub(super) fn posed(&self, pose: &Pose) -> Vec<Vertex> {
        let shapes = &self.solved.shapes;
        let mut moves = vec![[0.0; 3]; shapes.skin.samples.len()];
        let mut tints = vec![0.0; moves.len()];
        for &(mode, share) in &pose.shares {
            shapes.add_motion(mode, pose.reach * share, &mut moves);
            tints.iter_mut().zip(self.shape(mode)).for_each(|(sum, shape)| *sum += shape * share);
        }
        let mut vertices = self.mesh.vertices.clone();
        if !pose.shares.is_empty() {
            deform(&mut vertices[..self.positions.len()], shapes, &moves, &tints);
        }
        if let Some(marked) = pose.marked.map(|mode| self.shape(mode)) {
            vertices
                .iter_mut()
                .zip(&shapes.skin.vertices)
                .for_each(|(vertex, on_skin)| vertex.motion[1] = marked[on_skin.sample]);
        }
        vertices
    }

    /// The first triangle that a line meets, the weights of its corners there, and the place.
    pub(super) fn intersect(
        &self,
        ends: [Vector3<f32>; 2],
    ) -> Option<(usize, [f64; 3], Vector3<f32>)> {
        intersect(self.triangles(), |vertex| self.positions[vertex], ends)
    }
}
