//! Damped least squares inside a box (Levenberg–Marquardt).
//!
//! With fewer residuals than dimensions, its steps are the least-norm ones.

use nalgebra::{DMatrix, DVector};

use super::beam::Point;

const MAX_STEPS: usize = 60;
/// No step changes a logarithm by more than this, which keeps modes from trading places.
const LONGEST_STEP: f64 = 0.4;

/// Residuals at a point, with their derivatives in columns.
pub(crate) struct Linearised {
    pub(crate) residuals: DVector<f64>,
    pub(crate) jacobian: DMatrix<f64>,
}

/// Where to search, and when to stop.
pub(crate) struct Descent {
    pub(crate) bounds: [Point; 2],
    /// The relative cost of moving along each dimension.
    pub(crate) move_costs: Point,
    /// It stops when a step would gain less than this in the sum of squares.
    pub(crate) min_gain: f64,
}

impl Descent {
    /// The lowest point that it finds from `start`, and the sum of squares there.
    pub(crate) fn run<E>(
        &self,
        start: Point,
        mut linearise: impl FnMut(&Point) -> Result<Linearised, E>,
    ) -> Result<(Point, f64), E> {
        let mut point = start;
        let mut here = linearise(&start)?;
        let mut damping = 1.0;
        for _ in 0..MAX_STEPS {
            let step = self.step(&point, &here, damping);
            let cost = here.residuals.norm_squared();
            let promised = cost - (&here.residuals + &here.jacobian * step).norm_squared();
            if promised < self.min_gain + 1e-5 * cost {
                break;
            }
            let trial = (point + step).sup(&self.bounds[0]).inf(&self.bounds[1]);
            let there = linearise(&trial)?;
            let delivered = (cost - there.residuals.norm_squared()) / promised;
            damping *= if delivered > 0.6 {
                0.2
            } else if delivered > 0.1 {
                1.0
            } else {
                8.0
            };
            if delivered > 0.0 {
                point = trial;
                here = there;
            }
        }
        Ok((point, here.residuals.norm_squared()))
    }

    fn step(&self, point: &Point, at: &Linearised, damping: f64) -> Point {
        let room = [
            (self.bounds[0] - point).sup(&Point::repeat(-LONGEST_STEP)),
            (self.bounds[1] - point).inf(&Point::repeat(LONGEST_STEP)),
        ];
        let weights = self.move_costs.map(|cost| damping * cost * cost);
        Point::from_vec(
            at.bounded_step(weights.as_slice(), room.each_ref().map(Point::as_slice)).data.into(),
        )
    }
}

impl Linearised {
    /// The step that makes |r + J·step|² + Σ weight·step² least, within the `room` below and above.
    ///
    /// It follows the direction that is best for the parameters still free as far as the first bound,
    /// holds that parameter there, and goes on with the rest.
    pub(crate) fn bounded_step(
        &self,
        weights: &[f64],
        [below, above]: [&[f64]; 2],
    ) -> DVector<f64> {
        let normal = self.jacobian.tr_mul(&self.jacobian)
            + DMatrix::from_diagonal(&DVector::from_row_slice(weights));
        let gradient = self.jacobian.tr_mul(&self.residuals);
        let room =
            |index: usize, is_upward: bool| if is_upward { above[index] } else { below[index] };
        let mut free: Vec<_> =
            (0..weights.len()).filter(|&index| room(index, gradient[index] < 0.0) != 0.0).collect();
        let mut step = DVector::zeros(weights.len());
        while !free.is_empty() {
            let downhill = -(&gradient + &normal * &step).select_rows(&free);
            let Some(factor) = normal.select_rows(&free).select_columns(&free).cholesky() else {
                break;
            };
            let moves = factor.solve(&downhill);
            let share = |place: usize| {
                let index = free[place];
                ((room(index, moves[place] > 0.0) - step[index]) / moves[place]).abs().min(1.0)
            };
            let (first, share) = (0..free.len())
                .map(|place| (place, share(place)))
                .fold((0, 1.0), |a, b| if b.1 < a.1 { b } else { a });
            free.iter().zip(&moves).for_each(|(&index, change)| step[index] += share * change);
            if share >= 1.0 {
                break;
            }
            free.remove(first);
        }
        step
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn descend(upper: f64, linearise: impl Fn(&Point) -> Linearised) -> Point {
        let descent = Descent {
            bounds: [Point::repeat(-5.0), Point::repeat(upper)],
            move_costs: Point::repeat(1.0),
            min_gain: 1e-14,
        };
        descent.run(Point::zeros(), |point| Ok::<_, ()>(linearise(point))).unwrap().0
    }

    fn plane(point: &Point) -> Linearised {
        let jacobian = DMatrix::from_row_slice(1, 7, &[1.0, 2.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
        Linearised {
            residuals: DVector::from_element(1, point[0] + 2.0 * point[1] - 0.5),
            jacobian,
        }
    }

    #[test]
    fn one_equation_gets_its_least_norm_solution() {
        let point = descend(5.0, plane);
        assert!((point[0] - 0.1).abs() < 1e-6 && (point[1] - 0.2).abs() < 1e-6, "{point}");
    }

    #[test]
    fn a_bound_passes_the_work_to_the_other_dimensions() {
        let point = descend(0.18, plane);
        assert!((point[0] - 0.14).abs() < 1e-6 && point[1] == 0.18, "{point}");
        assert_eq!(descend(0.1, plane).as_slice()[..2], [0.1, 0.1]);
    }
}
