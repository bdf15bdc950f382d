//! A round sheet, one harmonic at a time, on line elements along a meridian.
//!
//! ```text
//! uᵀKu = ∫ (h ε:C:ε + (h³/12) κ:C:κ + k_s Gh |γ|²) 2πr ds
//! uᵀMu = ∫ (ρh (u² + v² + w²) + (ρh³/12) |θ|²) 2πr ds
//! ```
//!
//! The motion is u along the meridian s and w along the normal, which go as cos nφ, and v round the
//! axis, which goes as sin nφ. ε is the stretching and γ the shear strain. The normal turns by
//! θ = n·∇u − γ, and the curvature κ is the strain of θ. C, G, k_s, h and ρ are as for the triangles,
//! and each formulation keeps the terms that it has there; a membrane has T |∇w|² for the first.
//! Nothing is held at the axis, where the strains' 1/r does that.

use std::f64::consts::{PI, TAU};

use eigentone_outline::{BoundaryCondition, Point, Ring};
use nalgebra::{DMatrix, Matrix3, Vector2, Vector3};

use super::shape::SheetShape;
use crate::error::MeshError;
use crate::fem::basis::line;
use crate::fem::dense::gram;
use crate::fem::elasticity::{Elasticity, SHEAR_FACTOR};
use crate::fem::elements::{BasisFunction, Elements};
use crate::fem::plane::formulation::Formulation;

/// Elements shrink by this share each, towards the axis, a hole, or a thick plate's edge.
const GRADING_RATIO: f64 = 0.3;
/// The element at the axis, over the largest.
const AXIS_ELEMENT_SHARE: f64 = 0.05;
/// A circle's points stray from it by less than this share, as they are moved out to keep its area.
const ROUNDNESS_TOLERANCE: f64 = 4e-5;

/// The slots at an element's end, which those of its bubbles follow in the same order.
const W: usize = 0;
const ROTATION: usize = 1;
const U: usize = 2;
const V: usize = 3;
const SHEAR_OUT: usize = 4;
const SHEAR_ROUND: usize = 5;
const SLOTS: usize = 6;

/// A sheet whose outline is a circle, with at most one hole, at its centre. Each is held alike all round.
#[derive(Debug, Clone, Copy)]
pub struct RoundSheet {
    /// The centre of the circles, in plan.
    pub centre_m: Point,
    /// The radius of the hole, or zero, and that of the outline.
    pub radii_m: [f64; 2],
    holds: [BoundaryCondition; 2],
    formulation: Formulation,
    thickness_m: f64,
}

impl RoundSheet {
    /// A sheet as a round one, if it is round, to be solved by a formulation.
    pub fn of(sheet: &SheetShape, formulation: Formulation) -> Option<Self> {
        let (outline, holes) =
            sheet.region.rings.split_first().filter(|rings| rings.1.len() < 2)?;
        let (area_m2, moment) = outline.moments();
        let centre_m = moment / area_m2;
        let circle = |ring: &Ring| {
            let radius_m = (ring.moments().0.abs() / PI).sqrt();
            let is_on = |point: &Point| {
                ((point - centre_m).norm() / radius_m - 1.0).abs() < ROUNDNESS_TOLERANCE
            };
            let is_alike = ring.holds.iter().all(|&hold| hold == ring.holds[0]);
            (is_alike && ring.points.iter().all(is_on)).then_some((radius_m, ring.holds[0]))
        };
        let inner = holes.first().map_or(Some((0.0, BoundaryCondition::Free)), circle)?;
        let outer = circle(outline)?;
        let thickness_m = sheet.thickness_m;
        Some(Self {
            centre_m,
            radii_m: [inner.0, outer.0],
            holds: [inner.1, outer.1],
            formulation,
            thickness_m,
        })
    }

    /// How many ways one harmonic can move without straining.
    pub fn rigid_modes(&self, harmonic: usize) -> usize {
        match self.formulation {
            _ if harmonic > 1 || self.holds != [BoundaryCondition::Free; 2] => 0,
            Formulation::Membrane { .. } => 1 - harmonic,
            Formulation::Shell { .. } => 2,
            _ => 1,
        }
    }

    /// The distance along the meridian from the axis to a radius.
    pub fn arc_m(&self, radius_m: f64) -> f64 {
        self.formulation
            .dome()
            .map_or(radius_m, |dome| dome.radius_m * (radius_m / dome.radius_m).asin())
    }

    /// The radius at such a distance, the angle that the meridian has dipped by, and its curvature.
    fn at(&self, arc_m: f64) -> [f64; 3] {
        self.formulation.dome().map_or([arc_m, 0.0, 0.0], |dome| {
            let dip = arc_m / dome.radius_m;
            [dome.radius_m * dip.sin(), dip, dome.radius_m.recip()]
        })
    }

    fn has(&self, slot: usize) -> bool {
        match slot {
            W | ROTATION => !matches!(self.formulation, Formulation::PlaneStress { .. }),
            U | V => matches!(
                self.formulation,
                Formulation::PlaneStress { .. } | Formulation::Shell { .. }
            ),
            _ => self.formulation.shears(),
        }
    }
}

/// The nodes are the ends and middles of the elements in turn.
pub struct AnnularElements {
    sheet: RoundSheet,
    harmonic: usize,
    order: usize,
    /// The ends of the elements, as distances along the meridian.
    ends_m: Vec<f64>,
}

/// Each field of one function, with its derivatives along the meridian.
#[derive(Default)]
struct Motion {
    w: Vector3<f64>,
    /// u and v.
    along: [Vector2<f64>; 2],
    shear: [Vector2<f64>; 2],
}

impl AnnularElements {
    /// Elements no longer than `largest_m`, for a material with no grain.
    pub fn new(sheet: RoundSheet, harmonic: usize, largest_m: f64, order: usize) -> Self {
        let [start_m, end_m] = sheet.radii_m.map(|radius_m| sheet.arc_m(radius_m));
        let pieces = ((end_m - start_m) / largest_m).ceil().max(3.0);
        let step_m = (end_m - start_m) / pieces;
        let mut ends_m =
            Vec::from_iter((0..=pieces as usize).map(|piece| start_m + step_m * piece as f64));

        let layer_m = if sheet.formulation.shears() { sheet.thickness_m } else { f64::INFINITY };
        let inner_m =
            if start_m > 0.0 { layer_m.min(start_m) } else { AXIS_ELEMENT_SHARE * step_m };
        for (edge_m, inward, min_m) in [(start_m, 1.0, inner_m), (end_m, -1.0, layer_m)] {
            let depths_m = (1..).map(|layer| step_m * GRADING_RATIO.powi(layer));
            let depths_m = depths_m.take_while(|&depth_m| depth_m > GRADING_RATIO * min_m);
            ends_m.extend(depths_m.map(|depth_m| edge_m + inward * depth_m));
        }
        ends_m.sort_by(f64::total_cmp);
        Self { sheet, harmonic, order, ends_m }
    }

    /// An element's functions, and what each does at a place from −1 to 1.
    fn shapes(&self, element: usize, s: f64) -> Vec<(BasisFunction, Motion)> {
        let half_m = (self.ends_m[element + 1] - self.ends_m[element]) / 2.0;
        let smooth: Vec<_> =
            line::hermite(self.order, s, half_m).into_iter().map(Vector3::from).collect();
        let has_plain = self.sheet.has(U) || self.sheet.has(SHEAR_OUT);
        let plain = if has_plain { line::shape_functions(self.order + 1, s) } else { Vec::new() };
        let mut all = Vec::with_capacity(smooth.len() + 4 * plain.len());
        let middle = 2 * element + 1;
        for (index, &w) in smooth.iter().enumerate() {
            let function = match index.checked_sub(4) {
                None => (2 * (element + index / 2), [W, ROTATION][index % 2]),
                Some(bubble) => (middle, SLOTS * bubble + W),
            };
            all.push((function, Motion { w, ..Motion::default() }));
        }
        for (index, jet) in plain.iter().enumerate() {
            let end = [0, plain.len() - 1].iter().position(|&end| end == index);
            let function = |slot| {
                end.map_or_else(
                    || (middle, SLOTS * (index - 1) + slot),
                    |end| (2 * (element + end), slot),
                )
            };
            let unit = Vector2::new(jet.0[0], jet.0[1] / half_m);
            let none = Vector2::zeros();
            // A shear at an end comes with the slope that leaves θ zero there.
            let w = end.map_or(Vector3::zeros(), |end| smooth[2 * end + 1]);
            all.extend([
                (function(U), Motion { along: [unit, none], ..Motion::default() }),
                (function(V), Motion { along: [none, unit], ..Motion::default() }),
                (function(SHEAR_OUT), Motion { shear: [unit, none], w, ..Motion::default() }),
                (function(SHEAR_ROUND), Motion { shear: [none, unit], ..Motion::default() }),
            ]);
        }
        all.retain(|(function, _)| self.sheet.has(function.1 % SLOTS));
        all
    }

    /// The terms whose squares sum to a motion's stiffness, and to its inertia, for each unit of area.
    /// `root` is that of the material's stiffness in the plane.
    fn terms(
        &self,
        motion: &Motion,
        arc_m: f64,
        material: &Elasticity,
        root: &Matrix3<f64>,
    ) -> ([f64; 8], [f64; 5]) {
        let RoundSheet { formulation, thickness_m, .. } = self.sheet;
        let [r, dip, curvature] = self.sheet.at(arc_m);
        let n = self.harmonic as f64;
        let &Motion { w, along: [u, v], shear } = motion;
        let c = dip.cos();
        let strain = |[out, round]: [Vector2<f64>; 2]| {
            Vector3::new(
                out[1],
                (n * round[0] + c * out[0]) / r,
                round[1] - (n * out[0] + c * round[0]) / r,
            )
        };
        let slopes = [w.yz(), Vector2::new(w[0], w[1] - c * w[0] / r) * (-n / r)];
        let rotations =
            [slopes[0] - u * curvature - shear[0], slopes[1] - v * curvature - shear[1]];

        let stretching = match formulation {
            Formulation::Membrane { tension_n_m, .. } => {
                Vector3::new(slopes[0][0], slopes[1][0], 0.0) * tension_n_m.sqrt()
            }
            _ => {
                root * (strain([u, v]) + Vector3::new(1.0, 1.0, 0.0) * (w[0] * curvature))
                    * thickness_m.sqrt()
            }
        };
        let gyration_m =
            formulation.bending_thickness_m().map_or(0.0, |bending_m| bending_m / 12_f64.sqrt());
        let bending = root * strain(rotations) * (thickness_m.sqrt() * gyration_m);
        let shearing = shear
            .map(|strain| strain[0] * (SHEAR_FACTOR * material.shear_pa[0] * thickness_m).sqrt());
        let rotary = rotations
            .map(|rotation| if formulation.shears() { rotation[0] * gyration_m } else { 0.0 });
        (
            [
                stretching.x,
                stretching.y,
                stretching.z,
                bending.x,
                bending.y,
                bending.z,
                shearing[0],
                shearing[1],
            ],
            [w[0], u[0], v[0], rotary[0], rotary[1]]
                .map(|term| term * (material.density_kg_m3 * thickness_m).sqrt()),
        )
    }
}

impl Elements for AnnularElements {
    fn count(&self) -> usize {
        self.ends_m.len() - 1
    }

    fn functions(&self, element: usize) -> Vec<BasisFunction> {
        self.shapes(element, 0.0).into_iter().map(|shape| shape.0).collect()
    }

    fn is_held(&self, (node, slot): BasisFunction) -> bool {
        let edge = [0, 2 * self.count()].iter().position(|&end| end == node);
        edge.is_some_and(|edge| match slot {
            ROTATION => {
                self.sheet.holds[edge] == BoundaryCondition::Clamped
                    && self.sheet.formulation.bending_thickness_m().is_some()
            }
            SHEAR_OUT => false,
            _ => self.sheet.holds[edge] >= BoundaryCondition::Pinned,
        })
    }

    fn matrices(
        &self,
        element: usize,
        material: &Elasticity,
    ) -> Result<[DMatrix<f64>; 2], MeshError> {
        let root = material.stiffness_root(&[0, 1, 3]).fixed_resize(0.0);
        let half_m = (self.ends_m[element + 1] - self.ends_m[element]) / 2.0;
        let points = line::gauss(self.order + 4);
        let count = self.functions(element).len();
        let mut stiffness_rows = DMatrix::zeros(8 * points.len(), count);
        let mut mass_rows = DMatrix::zeros(5 * points.len(), count);
        for (point, (s, weight)) in points.into_iter().enumerate() {
            let arc_m = self.ends_m[element] + half_m * (1.0 + s);
            let weight = (weight * half_m * TAU * self.sheet.at(arc_m)[0]).sqrt();
            for (index, (_, motion)) in self.shapes(element, s).iter().enumerate() {
                let (strains, motions) = self.terms(motion, arc_m, material, &root);
                stiffness_rows
                    .fixed_view_mut::<8, 1>(8 * point, index)
                    .copy_from_slice(&strains.map(|term| term * weight));
                mass_rows
                    .fixed_view_mut::<5, 1>(5 * point, index)
                    .copy_from_slice(&motions.map(|term| term * weight));
            }
        }
        Ok([gram(&stiffness_rows), gram(&mass_rows)])
    }

    /// A circle at each end of each element.
    fn edges(&self) -> Vec<[Vector3<f64>; 2]> {
        const PIECES: u32 = 72;
        let circle = |&arc_m: &f64| {
            let [radius_m, dip, _] = self.sheet.at(arc_m);
            let at = move |piece: u32| {
                let (sin, cos) = (TAU * f64::from(piece) / f64::from(PIECES)).sin_cos();
                (self.sheet.centre_m + Point::new(cos, sin) * radius_m)
                    .push(-radius_m * (dip / 2.0).tan())
            };
            (0..PIECES).map(move |piece| [at(piece), at(piece + 1)])
        };
        self.ends_m.iter().flat_map(circle).collect()
    }

    fn axis_m(&self) -> Vector3<f64> {
        self.sheet.centre_m.push(0.0)
    }

    /// The point is (r, z, 0), and the motions are amplitudes along r, round and z.
    fn motions(&self, point_m: Vector3<f64>) -> Vec<(BasisFunction, Vector3<f64>)> {
        let arc_m = self.sheet.arc_m(point_m.x.clamp(self.sheet.radii_m[0], self.sheet.radii_m[1]));
        let (element, s) = line::locate(&self.ends_m, arc_m);
        let (sin, cos) = self.sheet.at(arc_m)[1].sin_cos();
        let moved = |(function, Motion { w, along: [u, v], .. })| {
            (function, Vector3::new(u[0] * cos + w[0] * sin, v[0], w[0] * cos - u[0] * sin))
        };
        self.shapes(element, s).into_iter().map(moved).collect()
    }
}
