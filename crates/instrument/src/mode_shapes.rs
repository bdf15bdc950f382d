//! A body's skin, and how each mode moves it.

use std::f64::consts::PI;

use eigentone_geometry::{Part, Sample, Skin, Vertex};
use eigentone_model::{Body, Design, Section, Strike, Tube};
use eigentone_synth::Mechanism;
use nalgebra::Vector3;
use rayon::prelude::*;

use crate::voicing::{Vibration, default_pick, unsolved};

/// Samples whose motion is found at once.
const BATCH: usize = 256;
const MIN_VERTICES: usize = 100;

/// All that is needed to draw a design in motion.
#[derive(Debug, Default)]
pub struct ModeShapes {
    /// The surfaces of all the parts, as one.
    pub skin: Skin,
    /// For each mode, each sample's mass-normalised displacement, in 1/√kg.
    pub motions: Vec<Vec<Vector3<f32>>>,
    /// For each mode, the largest displacement of any sample.
    pub peaks: Vec<f32>,
    /// For each mode, which of a sample's three directions shows its nodal lines.
    pub ways: Vec<usize>,
    /// Straight pieces of the elements' edges.
    pub mesh_edges_m: Vec<[Vector3<f64>; 2]>,
    /// Each part's first vertex.
    starts: Vec<usize>,
}

impl ModeShapes {
    pub(crate) fn new(
        vibration: &Vibration,
        vertices: usize,
        mesh_edges_m: Vec<[Vector3<f64>; 2]>,
    ) -> Self {
        let mut skin = Skin::default();
        let mut starts = Vec::new();
        let mut motions = vec![Vec::new(); vibration.modes.len()];
        for (index, part) in vibration.parts.iter().enumerate() {
            let part_skin = part.shape.skin((vertices / vibration.parts.len()).max(MIN_VERTICES));
            let points_m: Vec<_> =
                part_skin.samples.iter().map(|sample| sample.position_m).collect();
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
            skin.append(part_skin);
        }
        Self::moving(skin, motions, mesh_edges_m, starts)
    }

    /// A design's skin with no modes, which needs no solve. It is the skin that a solve with as many `vertices`
    /// gives. A table and an invalid design have none.
    pub fn at_rest(design: &Design, vertices: usize) -> Option<Self> {
        if !design.body.has_shape() {
            return Self::of_guide(design, 0, vertices);
        }
        let parts = Part::all_of(design).ok()?;
        let mut shapes = Self::default();
        for part in &parts {
            shapes.starts.push(shapes.skin.vertices.len());
            shapes.skin.append(part.shape.skin((vertices / parts.len()).max(MIN_VERTICES)));
        }
        Some(shapes)
    }

    /// The corners of the box round one part.
    pub fn part_bounds_m(&self, part: usize) -> Option<[Vector3<f64>; 2]> {
        let end = self.starts.get(part + 1).copied().unwrap_or(self.skin.vertices.len());
        let places =
            self.skin.vertices[*self.starts.get(part)?..end].iter().map(|vertex| vertex.position_m);
        Some([places.clone().reduce(|a, b| a.inf(&b))?, places.reduce(|a, b| a.sup(&b))?])
    }

    /// Adds a mode's motion to that of each sample, scaled so that its greatest is `reach`.
    pub fn add_motion(&self, mode: usize, reach: f32, moves: &mut [[f32; 3]]) {
        let scale = reach / self.peaks[mode].max(f32::MIN_POSITIVE);
        for (sum, motion) in moves.iter_mut().zip(&self.motions[mode]) {
            *sum = (Vector3::from(*sum) + motion * scale).into();
        }
    }

    /// Whether a mode moves only a small share of the skin, as a tongue's does.
    pub fn is_local(&self, mode: usize) -> bool {
        /// A mode of a whole free plate has a root mean square of over 0.3 of its peak.
        const MAX_SHARE: f32 = 0.2;
        self.motions.get(mode).is_some_and(|motions| {
            let mean_square =
                motions.iter().map(Vector3::norm_squared).sum::<f32>() / motions.len() as f32;
            mean_square.sqrt() < MAX_SHARE * self.peaks[mode]
        })
    }

    /// The shapes of a wire or a pipe, which has none of its own and is drawn as a rod a metre long. A
    /// wire's modes bend the rod, and a pipe's swell it.
    pub(crate) fn of_guide(design: &Design, modes: usize, vertices: usize) -> Option<Self> {
        let (voice, _) = unsolved(design, &default_pick(), None, 1)?;
        let Mechanism::Waveguide(guide) = voice.mechanism? else {
            return None;
        };
        let is_pipe = guide.jet.is_some();
        let peak = (2.0 / guide.mass_kg).sqrt();
        let outer_diameter_mm = if is_pipe { 120.0 } else { 6.0 };
        let section = Section::Tube(Tube { outer_diameter_mm, wall_mm: 3.0 });
        let rod = Design::new(Body::beam(1e3, section), None);
        let mut skin = Part::all_of(&rod).ok()?[0].shape.skin(vertices);
        if is_pipe {
            let sample_at = |vertex: &Vertex| Sample {
                position_m: vertex.position_m,
                ..skin.samples[vertex.sample]
            };
            skin.samples = skin.vertices.iter().map(sample_at).collect();
            skin.vertices.iter_mut().zip(0..).for_each(|(vertex, index)| vertex.sample = index);
        }
        let way = |at: Vector3<f64>| {
            if is_pipe { Vector3::new(0.0, at.y, at.z).normalize() } else { Vector3::z() }
        };
        skin.samples.iter_mut().for_each(|sample| sample.ways[0] = way(sample.position_m));
        let mode = |rank: usize| {
            let wave =
                |sample: &Sample| sample.ways[0] * (PI * rank as f64 * sample.position_m.x).sin();
            skin.samples.iter().map(|sample| (peak * wave(sample)).cast()).collect()
        };
        let motions = (1..=modes).map(mode).collect();
        Some(Self::moving(skin, motions, Vec::new(), vec![0]))
    }

    fn moving(
        skin: Skin,
        motions: Vec<Vec<Vector3<f32>>>,
        mesh_edges_m: Vec<[Vector3<f64>; 2]>,
        starts: Vec<usize>,
    ) -> Self {
        let way = |motions: &Vec<Vector3<f32>>| {
            leading_direction(|way| {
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

    /// These shapes, cut down to the lowest modes.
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

/// Which of a surface's three directions shows a mode best, given the sum of its squares along each.
pub fn leading_direction(squares: impl Fn(usize) -> f64) -> usize {
    // Motion out of the surface is what is heard, and what sand on it would show.
    let weights = [10.0 * squares(0), squares(1), squares(2)];
    (0..3).max_by(|&a, &b| weights[a].total_cmp(&weights[b])).unwrap_or(0)
}
