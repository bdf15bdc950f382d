//! Where a block's bricks begin and end.
//!
//! The factors on sizes are empirical. `docs/internals/accuracy.md` says, under "The meshes' constants",
//! how they were chosen and what changing them does.

use super::shape::{Bore, SolidShape};
use crate::fem::loads::{Effect, Load};

/// Bricks grow by this share of their distance from a tunnel.
const GROWTH: f64 = 1.4;
/// A brick's size in radii: across a tunnel, and along it at its mouths.
const TUNNEL_RADII: [f64; 2] = [0.84, 2.4];
/// Grain gathers the stress round a tunnel into narrower peaks.
const WOOD_RADII: f64 = 0.6;
/// A brick's size in radii at a mass, which lies on the top: across the patch, and in depth.
const MASS_RADII: [f64; 2] = [1.2, 1.8];
/// A brick's size in radii at a pin, whose strain changes little with depth.
const PIN_RADII: [f64; 2] = [1.2, 12.0];
/// A brick's size in radii at a clamp. A body that turns on one strains little but the material
/// just round it.
const CLAMP_RADII: [f64; 2] = [0.8, 12.0];
/// Each layer of bricks at the edges of a clamped face is this share of the one outside it.
const CLAMP_RATIO: f64 = 0.12;

/// How finely to divide a block.
#[derive(Debug, Clone)]
pub struct SolidMeshing<'a> {
    /// The greatest extent of a brick.
    pub largest_m: f64,
    /// What multiplies the sizes at tunnels, patches and clamps that suit a tolerance of a cent.
    pub scale: f64,
    /// Whether the material is wood.
    pub has_grain: bool,
    /// The part's loads, whose patches need small bricks as tunnels do.
    pub loads: &'a [Load],
}

impl SolidMeshing<'_> {
    /// The planes across one axis, which stop at its middle if it `is_halved`.
    pub(super) fn lines_m(&self, shape: &SolidShape, axis: usize, is_halved: bool) -> Vec<f64> {
        let length_m = shape.size_m[axis];
        let near = |x: f64, bore: &Bore, radii: [f64; 2]| {
            let (radii, apart_m) = match bore.across.iter().position(|&other| other == axis) {
                Some(place) => (radii[0], (x - bore.centre_m[place]).abs() - bore.radius_m),
                None => (radii[1], x.min(length_m - x)),
            };
            self.scale * radii * bore.radius_m + GROWTH * apart_m.max(0.0)
        };
        let tunnel = [if self.has_grain { WOOD_RADII } else { TUNNEL_RADII[0] }, TUNNEL_RADII[1]];
        let patch = |load: &Load| match load.effect {
            Effect::Mass(_) => MASS_RADII,
            Effect::Pin(_) => PIN_RADII,
            Effect::Clamp => CLAMP_RADII,
        };
        let min_m = shape.size_m.into_iter().fold(f64::INFINITY, f64::min);
        let is_clamped = |side: usize| shape.faces.is_clamped(axis, side);
        let size_at = |x: f64| {
            let from_clamps =
                [x, length_m - x].into_iter().zip(0..).filter(|end| is_clamped(end.1));
            let sizes = shape.bores.iter().map(|bore| near(x, bore, tunnel)).chain(
                self.loads.iter().map(|load| near(x, &Bore::under(load.patch), patch(load))),
            );
            sizes
                .chain(from_clamps.map(|end| self.scale * min_m + GROWTH * end.0))
                .fold(self.largest_m, f64::min)
        };
        let mut lines_m = divide(if is_halved { length_m / 2.0 } else { length_m }, size_at);

        // A clamped face's edges are singular where it meets a face that is free.
        let meets_clamp =
            (0..4).any(|face| face / 2 != axis && shape.faces.is_clamped(face / 2, face % 2));
        let last = lines_m.len() - 1;
        let ends = [(0.0, lines_m[1]), (length_m, lines_m[last - 1])];
        for (side, (face_m, next_m)) in
            ends.into_iter().take(if is_halved { 1 } else { 2 }).enumerate()
        {
            let layers = if is_clamped(side) { 2 } else { i32::from(meets_clamp) };
            let depth_m = (next_m - face_m).clamp(-min_m, min_m);
            lines_m.extend((1..=layers).map(|layer| face_m + depth_m * CLAMP_RATIO.powi(layer)));
        }
        lines_m.sort_by(f64::total_cmp);
        lines_m
    }
}

/// Marks from 0 to `length_m`, evenly spaced in units of the size that is wanted at each place.
fn divide(length_m: f64, size_at: impl Fn(f64) -> f64) -> Vec<f64> {
    const STEPS: usize = 2000;
    let step_m = length_m / STEPS as f64;
    let mut counts = vec![0.0];
    for step in 0..STEPS {
        counts.push(counts[step] + step_m / size_at((step as f64 + 0.5) * step_m));
    }
    let pieces = counts[STEPS].ceil();
    let mark = |piece: usize| {
        step_m
            * counts.partition_point(|&count| count < counts[STEPS] * piece as f64 / pieces) as f64
    };
    let mut marks: Vec<_> = (0..pieces as usize).map(mark).chain([length_m]).collect();
    marks.dedup();
    marks
}
