//! Meshing a region: how large its triangles are, and where they are cut finer.
//!
//! The factors on sizes are empirical. `docs/internals/accuracy.md` says, under "The meshes' constants",
//! how they were chosen and what changing them does.

use std::collections::BTreeSet;
use std::f64::consts::{FRAC_PI_2, PI};

use eigentone_model::Patch;
use eigentone_outline::{BoundaryCondition, Point, Region, Ring};

use super::boundary::Boundary;
use super::cells::PlaneMesh;
use super::triangles;
use super::triangles::BaseMesh;
use crate::error::MeshError;
use crate::fem::corners::{GRADING_RATIO, wedge_exponent};

/// The cents that an ungraded free corner is taken to cost for each squared radian of turn, if the
/// triangles at it hold all of a mode's energy. It is generous, as is that of a held corner.
const FREE_CENTS: f64 = 20.0;
const HELD_CENTS: f64 = 200.0;
/// No cell at a corner that moves is smaller than this share of the region. A cell's stiffness
/// grows as it shrinks, and its rounding would swamp the mode.
const MIN_CELL: f64 = 5e-5;
/// No cell of a thick plate is smaller than this share of its thickness, where bending is so much
/// stiffer than shear that rounding would hide the shear.
const MIN_THICK_CELL: f64 = 2e-3;
/// Pinned corners that turn a whole circle in small steps add about this much for each radian, all
/// of it within a tiny distance of each. That is Babuška's paradox.
const BLUNT_CENTS: f64 = 60.0;
/// A corner's error can cancel that of the rest from one order to the next. Grading leaves it under
/// this share of what was asked.
const HIDDEN_SHARE: f64 = 0.15;
const MAX_LAYERS: f64 = 12.0;
/// The least angle that refinement seeks. Above 30° it may never end.
const MIN_ANGLE_DEG: f64 = 22.0;
const SPARSE_ANGLE_DEG: f64 = 14.0;
/// The errors round this many holes add up to need order 5, at which fewer sides serve for each.
const MANY_HOLES: usize = 24;

/// How finely to mesh a region.
#[derive(Debug, Clone, Default)]
pub struct PlaneMeshing {
    /// The longest side of a triangle, roughly.
    pub largest_m: f64,
    /// Whether the triangles start from a lattice. It has far fewer of them, where there is room
    /// for many.
    pub is_even: bool,
    /// Whether the mesh is for an order that makes up for sharper triangles and longer arcs.
    pub is_sparse: bool,
    /// The error that corners may leave, which sets how deeply each is graded.
    pub corner_cents: f64,
    /// Whether the formulation has bending, which makes an obtuse pinned corner singular.
    pub bends: bool,
    /// The thickness, if the formulation has shear through it, or else zero.
    pub sheared_m: f64,
    /// The lengths over which a thick plate's edge layers fade.
    pub edge_layers_m: Vec<f64>,
    /// The widths of the rows of cells along a clamped edge, widest first. A pinned edge is not
    /// singular, and takes only the first.
    pub clamped_rows_m: Vec<f64>,
    /// Places that carry a load, and so need small triangles.
    pub patches: Vec<Patch>,
}

impl PlaneMeshing {
    /// Curved cells that fill a region.
    pub fn mesh(&self, region: &Region) -> Result<PlaneMesh, MeshError> {
        if region.perimeter_m() > triangles::MAX_POINTS as f64 * self.largest_m {
            return Err(MeshError::TooIntricate(triangles::MAX_POINTS));
        }
        let is_coarse = self.corner_cents > 2.0
            || (self.corner_cents >= 1.0 && (self.is_sparse || region.rings.len() > MANY_HOLES));
        let max_turn = if is_coarse { PI / 3.0 } else { PI / 4.0 };
        let boundary = Boundary::new(region);
        let spans = boundary.spans(self.largest_m, max_turn);
        let mut seeds = self.seeds(region);
        if self.is_even {
            seeds.extend(self.lattice(region, &seeds)?);
        }
        let area_m2 = 0.5 * self.largest_m.powi(2);
        let angle_deg = if self.is_sparse { SPARSE_ANGLE_DEG } else { MIN_ANGLE_DEG };
        let base_mesh = triangles::fill(&boundary, spans, &seeds, area_m2, angle_deg)?;
        let (corners, hidden_cents) = self.graded_corners(region, &base_mesh);

        let mut mesh = PlaneMesh::new(base_mesh, hidden_cents);
        let min_m = |is_held: bool| {
            (MIN_THICK_CELL * self.sheared_m).max(if is_held {
                0.0
            } else {
                MIN_CELL * region.size_m()
            })
        };
        let layers = |point: usize| corners.get(point).map_or(0, |corner| corner.0);
        // An edge between two graded corners is halved, so that each has a piece of its own.
        mesh.cut(|ends, _| ends.iter().all(|&end| layers(end) > 0).then_some(0.5));
        for layer in 0..(0..corners.len()).map(layers).max().unwrap_or(0) {
            mesh.cut(|[from, _], length_m| {
                (layers(from) > layer && GRADING_RATIO * length_m > min_m(corners[from].1))
                    .then_some(GRADING_RATIO)
            });
        }
        for fade_m in &self.edge_layers_m {
            cut_row(&mut mesh, region, BoundaryCondition::Free, 4.0 * fade_m);
        }
        if let Some(&width_m) = self.clamped_rows_m.first() {
            cut_row(&mut mesh, region, BoundaryCondition::Pinned, width_m);
        }
        for &width_m in &self.clamped_rows_m {
            cut_row(&mut mesh, region, BoundaryCondition::Clamped, width_m);
        }
        Ok(mesh)
    }

    /// The centre of each patch and points round its rim, where they are clear of all else.
    fn seeds(&self, region: &Region) -> Vec<Point> {
        let mut seeds: Vec<Point> = Vec::new();
        for patch in &self.patches {
            let centre = Point::from(patch.centre_m());
            let radius = patch.radius_m();
            let rim = (0..6)
                .map(|step| f64::from(step) * PI / 3.0)
                .map(|angle| centre + Point::new(angle.cos(), angle.sin()) * radius);
            for point in rim.chain([centre]) {
                let is_clear = |other: &Point| (point - other).norm() > 0.4 * radius;
                if region.contains(point)
                    && is_clear(&region.nearest_boundary(point).0)
                    && seeds.iter().all(is_clear)
                {
                    seeds.push(point);
                }
            }
        }
        seeds
    }

    /// The corners of equilateral triangles, where they are clear of the boundary and of `others`.
    fn lattice(&self, region: &Region, others: &[Point]) -> Result<Vec<Point>, MeshError> {
        let [low, high] = region.bounds();
        let step = Point::new(1.0, 0.75_f64.sqrt()) * self.largest_m;
        let counts = (high - low).component_div(&step).map(f64::round);
        if counts.product() > 10.0 * triangles::MAX_POINTS as f64 {
            return Err(MeshError::TooIntricate(triangles::MAX_POINTS));
        }
        let first = (low + high - counts.component_mul(&step)) / 2.0;
        let row = |row: usize| {
            let place =
                move |column: usize| Point::new(column as f64 + (row % 2) as f64 / 2.0, row as f64);
            (0..=counts.x as usize).map(move |column| first + place(column).component_mul(&step))
        };
        let is_clear = |point: &Point| {
            let is_apart = |other: &Point| (point - other).norm() > 0.45 * self.largest_m;
            region.contains(*point)
                && is_apart(&region.nearest_boundary(*point).0)
                && others.iter().all(is_apart)
        };
        Ok((0..=counts.y as usize).flat_map(row).filter(is_clear).collect())
    }

    /// For the start of each span, its layers of grading and whether it is held; and the error that
    /// they may leave unseen.
    fn graded_corners(&self, region: &Region, base_mesh: &BaseMesh) -> (Vec<(usize, bool)>, f64) {
        let singularity = |ring: usize, corner: Option<usize>| {
            Singularity::at(&region.rings[ring], corner?, self.bends)
        };
        let corners: Vec<_> =
            base_mesh.spans.iter().map(|span| singularity(span.ring, span.corner)).collect();
        // Small features hold little of the energy. At worst they end a slit, near whose tip the
        // energy goes as the distance, and so as the root of the area.
        let is_singular = |point: &usize| corners.get(*point).is_some_and(Option::is_some);
        let at_corners =
            base_mesh.triangles.iter().filter(|triangle| triangle.points.iter().any(is_singular));
        let area_m2: f64 = at_corners
            .map(|triangle| triangle.map(1, Point::zeros()).1.determinant().abs() / 2.0)
            .sum();
        let share = (2.0 * (area_m2 / region.area_m2()).sqrt()).min(1.0);

        let blunt =
            corners.iter().flatten().filter(|corner| corner.blunt_turn > 0.0).count() as f64;
        let mut graded = Vec::new();
        let mut left_cents = 0.0;
        for (corner, span) in corners.iter().zip(&base_mesh.spans) {
            graded.push(corner.map_or(
                (0, false),
                |Singularity { cents, exponent, is_held, blunt_turn }| {
                    let weight = if blunt_turn > 0.0 {
                        blunt
                    } else if is_held {
                        1.0
                    } else {
                        share
                    };
                    let needed = (cents * weight / self.corner_cents).ln()
                        / (-2.0 * exponent * GRADING_RATIO.ln());
                    let layers = needed.ceil().clamp(0.0, MAX_LAYERS);
                    // The innermost cell's polynomials reach about twenty times further in than it does.
                    let min_share =
                        MIN_THICK_CELL * self.sheared_m / (span.along[1] - span.along[0]);
                    left_cents += BLUNT_CENTS
                        * blunt_turn
                        * (GRADING_RATIO.powf(layers).max(min_share).min(1.0) / 20.0)
                            .powf(2.0 * exponent);
                    (layers as usize, is_held)
                },
            ));
        }
        (graded, f64::max(left_cents, HIDDEN_SHARE * self.corner_cents))
    }
}

/// A corner at which the energy within a radius r goes as r^(2·exponent).
#[derive(Clone, Copy)]
struct Singularity {
    /// The error that the corner would leave if it were not graded.
    cents: f64,
    exponent: f64,
    is_held: bool,
    /// The angle that the corner turns, if it is obtuse and pinned in bending, or else zero.
    blunt_turn: f64,
}

impl Singularity {
    fn at(ring: &Ring, corner: usize, bends: bool) -> Option<Self> {
        let turn = ring.turn_at(corner);
        let holds = [ring.holds[ring.before(corner)], ring.holds[corner]];
        let angle = PI - turn;
        let is_held = holds.iter().any(|&hold| hold >= BoundaryCondition::Pinned);
        let (cents, exponent) = match holds {
            // The body of revolution is a cone there, and the corner holds next to no volume.
            [BoundaryCondition::Axis, _] | [_, BoundaryCondition::Axis] if !is_held => return None,
            [BoundaryCondition::Pinned, BoundaryCondition::Pinned]
                if bends && angle > FRAC_PI_2 + 0.01 && turn.abs() > 0.07 =>
            {
                // The deflection goes as r^(nπ/angle), and its energy as that over r², squared.
                let exponent = (1.0 - PI / angle).abs().min(2.0 * PI / angle - 1.0).max(0.01);
                // The singular part vanishes with its exponent, both on a straight edge and at a slit.
                let blunt_turn = turn.abs().min(PI * exponent);
                let weight = if turn < 0.0 { 8.0 } else { 1.0 };
                return Some(Self {
                    cents: weight * HELD_CENTS * blunt_turn.min(1.0),
                    exponent,
                    is_held,
                    blunt_turn,
                });
            }
            [a, b] if a != b => (HELD_CENTS * (angle / PI).powi(2), (FRAC_PI_2 / angle).min(0.7)),
            _ if turn < 0.0 => (FREE_CENTS * turn * turn, wedge_exponent(-turn)),
            _ => return None,
        };
        Some(Self { cents, exponent, is_held, blunt_turn: 0.0 })
    }
}

/// Adds a row of thin cells along every edge that is held one way, where the cells there are much wider.
fn cut_row(mesh: &mut PlaneMesh, region: &Region, hold: BoundaryCondition, width_m: f64) {
    let depth_m = |point: Point| (region.nearest_boundary(point).0 - point).norm();
    if !mesh.holds.values().any(|&other| other == hold) {
        return;
    }
    let boundary = mesh.holds.clone();
    let points = mesh.points.clone();
    let on_boundary: BTreeSet<_> = boundary.keys().flatten().collect();
    let on_edge: BTreeSet<_> =
        boundary.iter().filter(|edge| *edge.1 == hold).flat_map(|edge| edge.0).collect();

    // An edge from boundary to boundary is halved first, so that it has an end inside. On a narrow
    // strip that alone parts the layers of its two sides.
    mesh.cut(|[from, to], _| {
        let crosses = on_edge.contains(&from)
            && on_boundary.contains(&to)
            && !boundary.contains_key(&[from.min(to), from.max(to)]);
        (crosses && depth_m((points[from] + points[to]) / 2.0) > 1.5 * width_m).then_some(0.5)
    });
    let depths_m: Vec<_> = mesh.points.iter().map(|&point| depth_m(point)).collect();
    mesh.cut(|[from, to], _| {
        (on_edge.contains(&from) && depths_m[to] > 2.0 * width_m).then(|| width_m / depths_m[to])
    });
}
