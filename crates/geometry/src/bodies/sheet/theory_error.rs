//! How far a plate theory's frequencies lie from those of 3-D elasticity.
//!
//! A theory errs where the strain changes within a few thicknesses: in short waves, at a clamped edge,
//! which stops the thickness from following Poisson's ratio, and at a hollow corner or a small patch.
//!
//! The factors are round numbers, chosen to lie above the errors of the lowest modes of 23 plates that
//! were solved by each theory and in 3-D. `docs/internals/accuracy.md` says how well they fit.

use eigentone_outline::{BoundaryCondition, Point, Region};

use super::shape::SheetShape;
use crate::eigenproblem::class::CENTS_PER_LOG_EIGENVALUE;
use crate::eigenproblem::plan::{wall_wavenumbers, wavenumber_in};
use crate::fem::elasticity::{Elasticity, SHEAR_FACTOR};
use crate::fem::loads::Load;
use crate::fem::plane::boundary::SMOOTH_TURN;
use crate::fem::plane::formulation::Formulation;

/// The places on the boundary at which the material's width is measured, at the most.
const MAX_PLACES: usize = 200;

/// A hollow curve is measured each time it has turned this far, in radians.
const MEASURED_TURN: f64 = 0.35;
/// A pinned edge counts as this share of a clamped one.
const PINNED_SHARE: f64 = 0.2;

/// A plate's proportions, from which the error of any theory follows.
pub(super) struct TheoryError {
    material: Elasticity,
    thickness_m: f64,
    /// The thickness over the least width of material beside a held edge, over that at a hollow corner
    /// or of a patch, and over the mean width if an edge is free. Each is zero if the plate has none.
    clamped: f64,
    hollow: f64,
    free: f64,
}

impl TheoryError {
    pub(super) fn new(sheet: &SheetShape, loads: &[Load], material: &Elasticity) -> Self {
        let SheetShape { ref region, thickness_m, .. } = *sheet;
        let [mut clamped, mut pinned, mut hollow] = [(); 3].map(|()| Vec::new());
        let mut has_free_edge = false;
        for ring in &region.rings {
            let inward = |index: usize| {
                let [from, to] = ring.side(index);
                Point::new(from.y - to.y, to.x - from.x).normalize()
            };
            let mut turned = 0.0;
            for (index, &hold) in ring.holds.iter().enumerate() {
                let [from, to] = ring.side(index);
                has_free_edge |= hold == BoundaryCondition::Free;
                let middle = ((from + to) / 2.0, inward(index));
                match hold {
                    BoundaryCondition::Clamped => clamped.push(middle),
                    BoundaryCondition::Pinned => pinned.push(middle),
                    _ => {}
                }
                let turn = -ring.turn_at(index).min(0.0);
                turned += turn;
                if turn > SMOOTH_TURN || turned > MEASURED_TURN {
                    turned = 0.0;
                    hollow.push((from, (inward(index) + inward(ring.before(index))).normalize()));
                }
            }
        }
        let over_width = |places: &[(Point, Point)]| {
            let sampled = places.iter().step_by(places.len() / MAX_PLACES + 1);
            let narrower = |least_m: f64, &(at_m, inward): &(Point, Point)| {
                width_m(region, at_m, inward, least_m)
            };
            if places.is_empty() {
                0.0
            } else {
                thickness_m / sampled.fold(region.size_m(), narrower)
            }
        };
        let patches = loads.iter().map(|load| thickness_m / (2.0 * load.patch.radius_m()));
        Self {
            material: material.clone(),
            thickness_m,
            clamped: over_width(&clamped).max(PINNED_SHARE * over_width(&pinned)),
            hollow: patches.fold(over_width(&hollow), f64::max),
            free: if has_free_edge { over_mean_width(sheet) } else { 0.0 },
        }
    }

    /// What taking shear as inertia adds to a thick plate's error: the square of the softening that it stands
    /// for, and the layers along free edges.
    pub(super) fn inertial_shear_cents(&self, hz: f64) -> f64 {
        CENTS_PER_LOG_EIGENVALUE * self.softening(hz).powi(2)
            + layer_cents(self.free, &self.material)
    }

    /// The share of a thin plate's ω² that shear and rotary inertia take, to first order.
    fn softening(&self, hz: f64) -> f64 {
        let Self { ref material, thickness_m, .. } = *self;
        let wavenumbers = wall_wavenumbers(material, thickness_m, true, hz);
        let along = |axis: usize| {
            let stiffness_ratio =
                material.young_pa[axis] / (SHEAR_FACTOR * material.shear_pa[axis + 1]);
            (wavenumbers[axis] * thickness_m).powi(2) / 12.0 * (1.0 + stiffness_ratio)
        };
        along(0).max(along(1))
    }

    /// The most by which a formulation's mode at a frequency is likely to be off.
    pub(super) fn cents(&self, formulation: Formulation, hz: f64) -> f64 {
        let Self { ref material, thickness_m, clamped, hollow, free } = *self;
        let waves =
            wall_wavenumbers(material, thickness_m, true, hz).map(|k| (k * thickness_m).powi(2));
        let thick_cents =
            20.0 * waves[0].max(waves[1]) + 150.0 * clamped + 5.0 * hollow + 3.0 * free;
        match formulation {
            Formulation::PlaneStress { .. } => {
                let waves =
                    (wavenumber_in(material, material.young_pa[1], hz) * thickness_m).powi(2);
                10.0 * waves + 40.0 * clamped + 8.0 * hollow + 2.0 * free
            }
            _ if formulation.shears() => thick_cents,
            _ => {
                // Shear and rotary inertia, and the layer at a free edge in which twist turns into shear.
                thick_cents
                    + CENTS_PER_LOG_EIGENVALUE * 1.5 * self.softening(hz).ln_1p()
                    + layer_cents(free, material)
            }
        }
    }
}

/// The most that a sheet's modes owe to the layer along its edges in which twist turns into shear.
pub(super) fn edge_layer_cents(sheet: &SheetShape, material: &Elasticity) -> f64 {
    layer_cents(over_mean_width(sheet), material)
}

/// The same, given the thickness over the mean width.
fn layer_cents(over_width: f64, material: &Elasticity) -> f64 {
    let [twist, along, across] = material.shear_pa;
    CENTS_PER_LOG_EIGENVALUE * (0.8 * over_width * (twist / (along * across).sqrt()).sqrt()).ln_1p()
}

fn over_mean_width(SheetShape { region, thickness_m, .. }: &SheetShape) -> f64 {
    thickness_m * region.perimeter_m() / (2.0 * region.area_m2())
}

/// The diameter of the largest disc in the material that touches the boundary at a place, within a
/// fifth, or else `most_m` if that is less.
fn width_m(region: &Region, at_m: Point, inward: Point, most_m: f64) -> f64 {
    let fits = |radius_m: f64| {
        let centre_m = at_m + inward * radius_m;
        (region.nearest_boundary(centre_m).0 - centre_m).norm() > 0.9 * radius_m
    };
    let [mut low_m, mut high_m] = [1e-4 * region.size_m(), most_m / 2.0];
    // A large disc alone could overlook a neck, by lying clear of the boundary beyond it.
    if fits(high_m) && fits(high_m / 8.0) {
        return most_m;
    }
    while high_m > 1.2 * low_m {
        let middle_m = (low_m * high_m).sqrt();
        *(if fits(middle_m) { &mut low_m } else { &mut high_m }) = middle_m;
    }
    2.0 * low_m
}
