//! What a lattice of unit squares needs at a sheet's edges and slits.
//!
//! Beside a free edge the jump in the potential goes as the square root of the distance, which even cells
//! follow badly. Each cell there takes a term on its diagonal, so that the lattice is exact for that root
//! beside a straight edge at any angle. The error then falls as the square of the step.

use std::f64::consts::{FRAC_2_PI, PI, TAU};
use std::sync::LazyLock;

use eigentone_outline::{Point, Region};

/// Cells whose centres are within this many steps of an edge are corrected.
pub(super) const CORRECTED_STEPS: f64 = 2.0;
/// A centre that is nearer to an edge than this many steps has no cell.
pub(super) const MIN_DEPTH: f64 = 0.01;
/// The sum over the lattice fades into an integral between these distances.
const FADE: [f64; 2] = [5.0, 12.0];
/// ∫√(s + cos φ) dφ, where that is real, as a series in s.
const ROOT_MEAN: [f64; 3] = [2.396_28, 2.622_06, 0.299_53];
/// A lattice's sum of squared differences acts as the integral up to this many steps from an edge. It is
/// fitted to the exact added mass of a long rectangular section, which the tests hold.
const LATTICE_CUTOFF: f64 = 0.086;
/// A square edge acts as that integral up to 1/(4πe) of its thickness.
const EDGE_CUTOFF: f64 = 0.029_27;
/// A lattice spreads a leak as a thin slit of this many steps does: e^−γ, where γ is Euler's constant.
const LATTICE_SLIT: f64 = 0.561_46;
/// A slit that resists less than this is left open, between two edges.
const MIN_RESISTANCE: f64 = 0.05;

/// The offset of each cell near another, with its share of the static kernel.
static STENCIL: LazyLock<Vec<(Point, f64)>> = LazyLock::new(|| {
    let reach = FADE[1] as i32;
    let offsets = (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |y| [x, y]));
    let offsets = offsets.map(|offset| Point::from(offset.map(f64::from)));
    let near = offsets.filter(|offset| offset.norm() < FADE[1]);
    near.map(|offset| (offset, static_kernel(offset) * kept(offset.norm()))).collect()
});

/// The velocity at an offset from a unit square that has a unit jump: that of a ring of vortices.
pub(super) fn static_kernel(offset: Point) -> f64 {
    let corner = |x: f64, y: f64| x.hypot(y) / (x * y);
    let [left, right] = [offset.x - 0.5, offset.x + 0.5];
    let [low, high] = [offset.y - 0.5, offset.y + 0.5];
    (corner(left, low) - corner(left, high) - corner(right, low) + corner(right, high)) / (4.0 * PI)
}

/// The share of the cells at a distance that is summed, and not integrated.
fn kept(distance: f64) -> f64 {
    let along = ((distance - FADE[0]) / (FADE[1] - FADE[0])).clamp(0.0, 1.0);
    (1.0 + (PI * along).cos()) / 2.0
}

/// The term on the diagonal of a cell whose centre is `depth` steps inside an edge with an outward normal.
pub(super) fn edge_term(depth: f64, normal: Point) -> f64 {
    const PIECES: u32 = 16;
    let root =
        |&(offset, weight): &(Point, f64)| weight * (depth - normal.dot(&offset)).max(0.0).sqrt();
    let summed: f64 = STENCIL.iter().map(root).sum();
    let ring = |distance: f64| {
        let share = depth / distance;
        (ROOT_MEAN[0] + share * (ROOT_MEAN[1] + share * ROOT_MEAN[2])) * distance.powf(-1.5)
    };
    let piece = (FADE[1] - FADE[0]) / f64::from(PIECES);
    let distances = (0..PIECES).map(|index| FADE[0] + piece * (f64::from(index) + 0.5));
    let faded: f64 =
        distances.map(|distance| piece * (1.0 - kept(distance)) * ring(distance)).sum();
    let powers = (0..3).map(|power| (depth / FADE[1]).powi(power) / (f64::from(power) + 0.5));
    let beyond: f64 = powers.zip(ROOT_MEAN).map(|(power, factor)| power * factor).sum();
    ((faded + beyond / FADE[1].sqrt()) / (4.0 * PI) - summed) / depth.sqrt()
}

/// A cell's weight in a sum over the sheet. The first cell of each row that meets an edge makes up for what
/// that row's sum misses of a root, which is Hurwitz's ζ(−1/2, θ) for a depth of θ of the row's steps.
pub(super) fn sum_weight(depth: f64, normal: Point) -> f64 {
    let share = depth / normal.amax();
    if depth - normal.amax() > MIN_DEPTH {
        return 1.0;
    }
    let next = share + 1.0;
    (next.sqrt() * (2.0 / 3.0 * next - 0.5) + 1.0 / (24.0 * next.sqrt())) / share.sqrt()
}

/// How far an edge is moved outward, to stand for the flow round its thickness that is finer than a step.
pub(super) fn edge_shift_m(thickness_m: f64, step_m: f64) -> f64 {
    thickness_m / TAU * (LATTICE_CUTOFF * step_m / (EDGE_CUTOFF * thickness_m)).ln()
}

/// A slit that is too narrow for the lattice to see.
pub(super) struct Slit {
    pub(super) middle_m: Point,
    /// The jump in the potential for each unit of flow through a unit of its length.
    pub(super) resistance: f64,
}

impl Slit {
    /// The slit beyond a point of the boundary, if there is material again within a step.
    pub(super) fn beyond(
        region: &Region,
        edge_m: Point,
        normal: Point,
        thickness_m: f64,
        step_m: f64,
    ) -> Option<Self> {
        let is_material = |gap_m: f64| region.contains(edge_m + normal * gap_m);
        let mut within_m = [0.25, 0.5, 1.0].map(|share| share * step_m).into_iter();
        let mut gaps_m = [0.0, within_m.find(|&gap_m| is_material(gap_m))?];
        for _ in 0..8 {
            let middle_m = f64::midpoint(gaps_m[0], gaps_m[1]);
            gaps_m[usize::from(is_material(middle_m))] = middle_m;
        }
        let gap_m = gaps_m[1];
        let resistance = thickness_m / gap_m + FRAC_2_PI * (LATTICE_SLIT * step_m / gap_m).ln();
        (resistance > MIN_RESISTANCE)
            .then(|| Self { middle_m: edge_m + normal * gap_m / 2.0, resistance })
    }
}
