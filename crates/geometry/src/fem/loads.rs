//! Added masses and held patches, which act on any body through its motion at some points.

use std::collections::BTreeMap;

use eigentone_model::{Grip, Invalid, Patch};
use eigentone_solver::{Job, SymmetricMatrix};
use nalgebra::{DMatrix, Matrix3, Vector3, Vector6};
use nalgebra_sparse::{CooMatrix, CscMatrix};

use super::patches::WeightedPoints;
use crate::error::MeshError;

/// A patch is held by springs this many times stiffer than the body's stiffest unknown there.
const SPRING_STIFFNESS: f64 = 1e4;

/// How each unknown moves some points, as a weighted sum. An unknown may be listed again.
type Motions = Vec<(usize, Vector3<f64>)>;

/// What is done to a patch. Its motion as a whole is the rigid motion that fits it best.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Effect {
    /// This many kilograms are spread over the patch.
    Mass(f64),
    /// The patch may only turn about its centre, or about a point at this (x, y) and the same
    /// height.
    Pin(Option<[f64; 2]>),
    /// The patch may neither move nor turn.
    Clamp,
}

/// A mass or a support on a patch.
#[derive(Debug, Clone)]
pub struct Load {
    /// The patch, as the design gives it.
    pub patch: Patch,
    pub(crate) effect: Effect,
    /// The points that stand for the patch, whose weights sum to one.
    points: WeightedPoints,
    /// The material whose rigid motion carries a mass, if the patch does not carry it point by point.
    anchor: Option<WeightedPoints>,
}

impl Load {
    pub(crate) fn new(
        patch: Patch,
        effect: Effect,
        mut points: WeightedPoints,
    ) -> Result<Self, Invalid> {
        // Fewer could lie in one line, about which no turn would show.
        if points.len() <= if effect == Effect::Clamp { 48 } else { 0 } {
            return Err(Invalid::new("at_mm", "is not on the body"));
        }
        let total: f64 = points.iter().map(|point| point.1).sum();
        points.iter_mut().for_each(|point| point.1 /= total);
        Ok(Self { patch, effect, points, anchor: None })
    }

    /// A mass that moves with the rigid motion of the material round it, and so does not sink into that.
    /// `anchor` gives weighted points of the material round a centre.
    pub(crate) fn anchored(
        self,
        anchor: impl Fn(Vector3<f64>) -> WeightedPoints,
    ) -> Result<Self, Invalid> {
        let anchor = Self::new(self.patch, Effect::Clamp, anchor(self.centre_m()))?.points;
        Ok(Self { anchor: Some(anchor), ..self })
    }

    /// Whether the load is a mass, and not a support.
    pub(crate) fn is_mass(&self) -> bool {
        matches!(self.effect, Effect::Mass(_))
    }

    /// The points that carry a mass, each with its kilograms; none for a support.
    pub fn lumps_kg(&self) -> Option<Vec<(Vector3<f64>, f64)>> {
        let Effect::Mass(kg) = self.effect else { return None };
        Some(self.points.iter().map(|&(point, share)| (point, share * kg)).collect())
    }

    fn centre_m(&self) -> Vector3<f64> {
        centre_m(&self.points)
    }

    /// The point that a pin keeps still.
    pub(crate) fn pivot_m(&self) -> Vector3<f64> {
        match self.effect {
            Effect::Pin(Some([x, y])) => Vector3::new(x, y, self.centre_m().z),
            _ => self.centre_m(),
        }
    }

    /// Adds loads to the lower triangles of K and M. `motions` is given weighted points that lie on
    /// one upright line.
    ///
    /// Each spring of a support is one more row of K, for its force, with minus its compliance on
    /// the diagonal.
    pub fn add_all(
        loads: &[Self],
        [mut stiffness, mut mass]: [SymmetricMatrix; 2],
        motions: impl Fn(&[(Vector3<f64>, f64)]) -> Motions,
        job: Job<'_>,
    ) -> Result<[SymmetricMatrix; 2], MeshError> {
        let size = mass.size();
        let mut added = CooMatrix::new(size, size);
        let mut springs = Vec::new();
        for load in loads {
            job.check_cancelled()?;
            match load.effect {
                Effect::Mass(kg) if load.anchor.is_some() => {
                    load.add_anchored_mass(kg, size, &motions, &mut added)
                }
                Effect::Mass(kg) => load.add_mass(kg, &motions, &mut added),
                _ => springs.extend(load.spring_rows(size, &motions)),
            }
        }
        if !loads.is_empty() {
            let added = CscMatrix::from(&added);
            mass.add(&added);
            // The eigensolver needs M's pattern to lie inside K's.
            if loads.iter().any(|load| load.anchor.is_some()) {
                stiffness.add(&(added * 0.0));
            }
            stiffness.add(&border(&stiffness, &springs));
        }
        Ok([stiffness, mass])
    }

    fn add_mass(
        &self,
        mass_kg: f64,
        motions: impl Fn(&[(Vector3<f64>, f64)]) -> Motions,
        matrix: &mut CooMatrix<f64>,
    ) {
        // Points that the same unknowns move are summed first, which keeps the list short.
        let mut groups = BTreeMap::<Vec<usize>, Vec<f64>>::new();
        for &(point, share) in &self.points {
            let motions = motions(&[(point, (share * mass_kg).sqrt())]);
            let rows = groups.entry(motions.iter().map(|motion| motion.0).collect()).or_default();
            (0..3).for_each(|axis| rows.extend(motions.iter().map(|motion| motion.1[axis])));
        }
        for (places, rows) in groups.iter().filter(|group| !group.0.is_empty()) {
            let columns = DMatrix::from_column_slice(places.len(), rows.len() / places.len(), rows);
            let products = &columns * columns.transpose();
            for (i, j) in (0..products.len()).map(|pair| (pair % places.len(), pair / places.len()))
            {
                if places[i] >= places[j] && products[(i, j)] != 0.0 {
                    matrix.push(places[i], places[j], products[(i, j)]);
                }
            }
        }
    }

    fn add_anchored_mass(
        &self,
        mass_kg: f64,
        unknowns: usize,
        motions: impl Fn(&[(Vector3<f64>, f64)]) -> Motions,
        matrix: &mut CooMatrix<f64>,
    ) {
        let anchor = self.anchor.as_deref().unwrap_or_default();
        let arm = self.centre_m() - centre_m(anchor);
        let inertia = inertia_m2(&self.points);
        let moved = rigid_motions(anchor, unknowns, motions).into_iter().enumerate();
        let moved: Vec<_> = moved
            .filter(|(_, motion)| *motion != [Vector3::zeros(); 2])
            .map(|(place, [shift, turn])| (place, shift + turn.cross(&arm), turn))
            .collect();
        for (index, (row, shift, turn)) in moved.iter().enumerate() {
            let spin = inertia * turn;
            for (column, other_shift, other_turn) in &moved[..=index] {
                matrix.push(
                    *row,
                    *column,
                    mass_kg * (shift.dot(other_shift) + spin.dot(other_turn)),
                );
            }
        }
    }

    /// For each spring that holds it, the unknowns that stretch it, and by how much.
    fn spring_rows(
        &self,
        unknowns: usize,
        motions: impl Fn(&[(Vector3<f64>, f64)]) -> Motions,
    ) -> Vec<Vec<(usize, f64)>> {
        let gyration_m = inertia_m2(&self.points).trace().sqrt();
        let arm = self.pivot_m() - self.centre_m();
        let mut springs = vec![Vec::new(); if self.effect == Effect::Clamp { 6 } else { 3 }];
        for (place, [shift, turn]) in
            rigid_motions(&self.points, unknowns, motions).into_iter().enumerate()
        {
            let shift = shift + turn.cross(&arm);
            let swing = turn * gyration_m;
            let spring_rows = Vector6::from_iterator(shift.iter().chain(&swing).copied());
            for (spring, &stretch) in springs.iter_mut().zip(&spring_rows) {
                spring.extend((stretch != 0.0).then_some((place, stretch)));
            }
        }
        springs.retain(|spring| !spring.is_empty());
        springs
    }

    /// A support on a patch. A pin turns about `pivot_m` if that is given, and else about its centre.
    pub(crate) fn of_support(
        grip: Grip,
        patch: Patch,
        pivot_m: Option<[f64; 2]>,
        points: WeightedPoints,
    ) -> Result<Self, Invalid> {
        let effect = if grip == Grip::Clamped { Effect::Clamp } else { Effect::Pin(pivot_m) };
        Self::new(patch, effect, points)
    }

    /// Whether each of some loads has a twin across a plane, to within a distance.
    pub(crate) fn are_mirrored(
        loads: &[Self],
        origin_m: Vector3<f64>,
        normal: Vector3<f64>,
        reach_m: f64,
    ) -> bool {
        let mirror = Matrix3::identity() - normal * normal.transpose() * 2.0;
        loads.iter().all(|load| {
            let image_m = origin_m + mirror * (load.centre_m() - origin_m);
            let inertia = mirror * inertia_m2(&load.points) * mirror;
            let twins = |centre_m: Vector3<f64>| {
                loads.iter().filter(move |other| {
                    other.effect == load.effect && (other.centre_m() - centre_m).norm() <= reach_m
                })
            };
            twins(image_m).count() == twins(load.centre_m()).count()
                && twins(image_m).any(|other| {
                    (inertia_m2(&other.points) - inertia).norm() <= 0.01 * inertia.norm()
                })
        })
    }

    /// The points that the pins among some loads keep still, or `None` if any load is a clamp.
    pub(crate) fn pivots_m(loads: &[Self]) -> Option<Vec<Vector3<f64>>> {
        let supports = loads.iter().filter(|load| !load.is_mass());
        supports.map(|load| (load.effect != Effect::Clamp).then(|| load.pivot_m())).collect()
    }
}

fn centre_m(points: &[(Vector3<f64>, f64)]) -> Vector3<f64> {
    points.iter().map(|(point, share)| point * *share).sum()
}

/// The inertia of some shares of a unit mass, about their centre.
fn inertia_m2(points: &[(Vector3<f64>, f64)]) -> Matrix3<f64> {
    let centre = centre_m(points);
    let less = |inertia: Matrix3<f64>, &(point, share): &(Vector3<f64>, f64)| {
        inertia - (point - centre).cross_matrix().pow(2) * share
    };
    points.iter().fold(Matrix3::zeros(), less)
}

/// For each unknown, the shift of the centre and the turn that best fit its motion at some points.
fn rigid_motions(
    points: &[(Vector3<f64>, f64)],
    unknowns: usize,
    motions: impl Fn(&[(Vector3<f64>, f64)]) -> Motions,
) -> Vec<[Vector3<f64>; 2]> {
    let centre = centre_m(points);
    // Each unknown's mean motion, and its mean moment about the centre.
    let mut means = vec![[Vector3::zeros(); 2]; unknowns];
    for line in points.chunk_by(|a, b| a.0.xy() == b.0.xy()) {
        let foot = line[0].0;
        for (place, motion) in motions(line) {
            means[place][0] += motion;
            means[place][1] += (foot - centre).cross(&motion);
        }
        let above: Vec<_> =
            line[1..].iter().map(|&(point, share)| (point, share * (point.z - foot.z))).collect();
        for (place, motion) in motions(&above) {
            means[place][1] += Vector3::z().cross(&motion);
        }
    }
    let inverse_inertia = inertia_m2(points).try_inverse().unwrap_or_default();
    means.into_iter().map(|[shift, moment]| [shift, inverse_inertia * moment]).collect()
}

fn border(stiffness: &SymmetricMatrix, springs: &[Vec<(usize, f64)>]) -> CscMatrix<f64> {
    let size = stiffness.size();
    let whole = stiffness.size() + springs.len();
    let mut border = CooMatrix::new(whole, whole);
    for (row, spring) in (size..).zip(springs) {
        let diagonal = |&(place, _): &(usize, f64)| stiffness.column(place).1[0];
        let stiffest = spring.iter().map(diagonal).fold(0.0, f64::max);
        border.push(row, row, -(SPRING_STIFFNESS * stiffest).recip());
        spring.iter().for_each(|&(place, stretch)| border.push(row, place, stretch));
    }
    CscMatrix::from(&border)
}

/// How many combinations of some rigid motions about the origin move none of the `held` points
/// along its direction.
pub(crate) fn rigid_modes_left(
    held: &[(Vector3<f64>, usize)],
    size_m: f64,
    motions: &[usize],
) -> usize {
    if held.is_empty() || motions.is_empty() {
        return motions.len();
    }
    let moved = DMatrix::from_fn(held.len(), motions.len(), |row, column| {
        let axis = Vector3::ith(motions[column] % 3, 1.0);
        let (point, direction) = held[row];
        (if motions[column] < 3 { axis } else { axis.cross(&point) / size_m })[direction]
    });
    motions.len() - moved.rank(1e-4)
}

/// Each pinned point from an origin, with each of the three directions that it is held in.
pub(crate) fn pinned_directions(
    pinned_m: &[Vector3<f64>],
    origin_m: Vector3<f64>,
) -> Vec<(Vector3<f64>, usize)> {
    pinned_m.iter().flat_map(|point| [0, 1, 2].map(|axis| (point - origin_m, axis))).collect()
}
