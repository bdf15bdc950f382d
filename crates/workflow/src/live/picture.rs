//! A body's skin, and how each mode moves it.

use eigentone_geometry::Skin;
use eigentone_model::Strike;
use nalgebra::Vector3;
use rayon::prelude::*;

use crate::plot::leading_way;
use crate::voicing::Vibration;

/// Samples whose motion is found at once.
const BATCH: usize = 256;
const LEAST_VERTICES: usize = 100;

/// All that is needed to draw a design in motion.
#[derive(Debug, Default)]
pub struct Picture {
    /// Every part's, as one.
    pub skin: Skin,
    /// For each mode, each sample's mass-normalised displacement, in 1/√kg.
    pub motions: Vec<Vec<Vector3<f32>>>,
    /// For each mode, the size of the largest of those.
    pub peaks: Vec<f32>,
    /// For each mode, which of the samples' ways shows its nodal lines.
    pub ways: Vec<usize>,
    /// Straight pieces of the elements' edges.
    pub mesh_edges_m: Vec<[Vector3<f64>; 2]>,
    /// Each part's first vertex.
    starts: Vec<usize>,
}

impl Picture {
    pub(crate) fn new(
        vibration: &Vibration,
        vertices: usize,
        mesh_edges_m: Vec<[Vector3<f64>; 2]>,
    ) -> Self {
        let (mut skin, mut starts) = (Skin::default(), Vec::new());
        let mut motions = vec![Vec::new(); vibration.modes.len()];
        for (index, part) in vibration.parts.iter().enumerate() {
            let own = part.shape.skin((vertices / vibration.parts.len()).max(LEAST_VERTICES));
            let points_m: Vec<_> = own.samples.iter().map(|sample| sample.position_m).collect();
            let batches: Vec<_> = points_m
                .par_chunks(BATCH)
                .map(|batch| vibration.displacements(index, batch))
                .collect();
            for at_point in batches.into_iter().flatten() {
                motions
                    .iter_mut()
                    .zip(at_point)
                    .for_each(|(mode, motion)| mode.push(motion.cast::<f32>()));
            }
            starts.push(skin.vertices.len());
            skin.append(own);
        }
        let way = |motions: &Vec<Vector3<f32>>| {
            leading_way(|way| {
                let moved = motions.iter().zip(&skin.samples);
                moved.map(|(motion, sample)| motion.cast().dot(&sample.ways[way]).powi(2)).sum()
            })
        };
        let peak =
            |motions: &Vec<Vector3<f32>>| motions.iter().map(Vector3::norm).fold(0.0, f32::max);
        Self {
            ways: motions.iter().map(way).collect(),
            peaks: motions.iter().map(peak).collect(),
            skin,
            motions,
            mesh_edges_m,
            starts,
        }
    }

    /// The same, with only its lowest modes.
    pub(crate) fn of_lowest(mut self, modes: usize) -> Self {
        self.motions.truncate(modes);
        self.peaks.truncate(modes);
        self.ways.truncate(modes);
        self
    }

    /// The strike at a place in a triangle, given as the weights of its corners.
    pub fn strike(&self, triangle: usize, weights: [f64; 3]) -> Strike {
        let corners = self.skin.triangles[triangle].map(|corner| corner as usize);
        let weighted =
            |(&corner, weight): (&usize, f64)| self.skin.vertices[corner].fractions * weight;
        let at: Vector3<f64> = corners.iter().zip(weights).map(weighted).sum();
        let mut at: Vec<_> =
            at.iter().map(|share| (share.clamp(0.0, 1.0) * 1e4).round() / 1e4).collect();
        at.pop_if(|height| *height == 1.0);
        let part = self.starts.partition_point(|&start| start <= corners[0]) - 1;
        Strike { part: (part > 0).then_some(part), ..Strike::at(at) }
    }
}
