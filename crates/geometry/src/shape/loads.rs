//! Added masses and pinned patches, which act on any body through its motion at some points.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use eigentone_model::Patch;
use nalgebra::{DMatrix, Vector3};
use nalgebra_sparse::{CooMatrix, CscMatrix};

use crate::Point;

/// A pin is a spring this many times stiffer than the body is at its stiffest unknown there.
const PIN_STIFFNESS: f64 = 1e4;

/// A mass spread over a patch, or a pin that holds the patch's mean motion and so lets it tilt.
#[derive(Debug, Clone)]
pub struct Load {
    /// As the design gives it.
    pub patch: Patch,
    /// Each stands for an equal share of the patch.
    pub(super) points_m: Vec<Vector3<f64>>,
    /// Absent for a pin.
    pub(super) mass_kg: Option<f64>,
}

impl Load {
    pub(super) fn centre_m(&self) -> Vector3<f64> {
        self.points_m.iter().sum::<Vector3<f64>>() / self.points_m.len() as f64
    }

    /// Adds loads to the lower triangles of K and M. `motions` says how each unknown moves a point.
    pub fn add_all(
        loads: &[Self],
        [stiffness, mass]: [CscMatrix<f64>; 2],
        motions: impl Fn(Vector3<f64>) -> Vec<(usize, Vector3<f64>)>,
    ) -> [CscMatrix<f64>; 2] {
        if loads.is_empty() {
            return [stiffness, mass];
        }
        let mut added = [(); 2].map(|()| CooMatrix::new(mass.nrows(), mass.ncols()));
        for load in loads {
            let share = (load.points_m.len() as f64).recip();
            let at_points = load.points_m.iter().map(|&point| motions(point));
            // Points that the same unknowns move are summed first, which keeps the list short.
            let mut groups = BTreeMap::<Vec<usize>, Vec<f64>>::new();
            let mut add = |motions: Vec<(usize, Vector3<f64>)>| {
                let rows =
                    groups.entry(motions.iter().map(|motion| motion.0).collect()).or_default();
                rows.extend(
                    (0..3).flat_map(|axis| motions.iter().map(move |motion| motion.1[axis])),
                );
            };
            let (matrix, weight) = if let Some(mass_kg) = load.mass_kg {
                at_points.for_each(add);
                (&mut added[1], share * mass_kg)
            } else {
                let mut mean = BTreeMap::new();
                at_points.flatten().for_each(|(place, motion)| {
                    *mean.entry(place).or_insert(Vector3::zeros()) += motion * share
                });
                let stiffest =
                    mean.keys().map(|&place| stiffness.col(place).values()[0]).fold(0.0, f64::max);
                add(mean.into_iter().collect());
                (&mut added[0], PIN_STIFFNESS * stiffest)
            };
            for (places, rows) in groups.iter().filter(|group| !group.0.is_empty()) {
                let columns =
                    DMatrix::from_column_slice(places.len(), rows.len() / places.len(), rows);
                let products = &columns * columns.transpose();
                for (i, j) in
                    (0..products.len()).map(|pair| (pair % places.len(), pair / places.len()))
                {
                    if places[i] >= places[j] && products[(i, j)] != 0.0 {
                        matrix.push(places[i], places[j], weight * products[(i, j)]);
                    }
                }
            }
        }
        [stiffness + CscMatrix::from(&added[0]), mass + CscMatrix::from(&added[1])]
    }
}

/// Points that share a disc equally.
pub(super) fn spread(Patch { centre_mm, radius_mm }: Patch) -> impl Iterator<Item = Point> {
    const RINGS: u32 = 16;
    const SPOKES: u32 = 48;
    (0..RINGS * SPOKES).map(move |index| {
        let (ring, spoke) = (f64::from(index / SPOKES), f64::from(index % SPOKES));
        let angle = TAU * (spoke + 0.25 + ring / 2.0) / f64::from(SPOKES);
        let out_mm = radius_mm * ((ring + 0.5) / f64::from(RINGS)).sqrt();
        (Point::from(centre_mm) + Point::new(angle.cos(), angle.sin()) * out_mm) / 1e3
    })
}

/// How many combinations of some rigid motions leave every one of the `held` points still.
pub(super) fn motions_left(held: &[Vector3<f64>], size_m: f64, ways: &[usize]) -> usize {
    let Some(origin) = held.first() else { return ways.len() };
    let moved = DMatrix::from_fn(3 * held.len(), ways.len(), |row, column| {
        let (axis, arm) = (Vector3::ith(ways[column] % 3, 1.0), (held[row / 3] - origin) / size_m);
        (if ways[column] < 3 { axis } else { axis.cross(&arm) })[row % 3]
    });
    ways.len() - moved.rank(1e-4)
}
