//! What 3-D solves have shown of the beam's errors.

use super::arch::Point;

/// Steps much shorter than this say more of the solver's noise than of the slope.
const MIN_STEP: f64 = 1e-3;

/// For each goal, the logarithm of its frequency in 3-D over that by beam theory, as a linear
/// function of the point.
#[derive(Debug, Clone)]
pub(crate) struct Corrections {
    /// The point last solved, and the values there.
    solved: Option<Point>,
    pub(crate) values: Vec<f64>,
    slopes: Vec<Point>,
    /// Half the distance between the outer nodes in 3-D, less that by beam theory, over the length.
    pub(crate) half_span: f64,
}

impl Corrections {
    /// The same everywhere.
    pub(crate) fn new(values: Vec<f64>) -> Self {
        Self { solved: None, slopes: vec![Point::zeros(); values.len()], values, half_span: 0.0 }
    }

    pub(crate) fn at(&self, goal: usize, point: &Point) -> f64 {
        self.values[goal]
            + self.solved.map_or(0.0, |solved| self.slopes[goal].dot(&(point - solved)))
    }

    /// New values, with the slopes of a like bar's corrections.
    pub(crate) fn like(other: &Self, values: Vec<f64>) -> Self {
        let has_same_goals = other.values.len() == values.len();
        let fresh = Self::new(values);
        if has_same_goals { Self { slopes: other.slopes.clone(), ..fresh } } else { fresh }
    }

    /// Takes in a solve with no change to the slopes, and returns each surprise.
    pub(crate) fn rebase(&mut self, point: &Point, measured: Vec<f64>) -> Vec<f64> {
        let surprises =
            measured.iter().enumerate().map(|(goal, value)| value - self.at(goal, point)).collect();
        self.solved = Some(*point);
        self.values = measured;
        surprises
    }

    /// Takes in a solve by Broyden's update, and returns the worst surprise in cents.
    pub(crate) fn learn(&mut self, point: &Point, measured: Vec<f64>) -> f64 {
        let step = self.solved.map_or(Point::zeros(), |solved| point - solved);
        let surprises = self.rebase(point, measured);
        for (slope, surprise) in self.slopes.iter_mut().zip(&surprises) {
            *slope += step * (surprise / (step.norm_squared() + MIN_STEP * MIN_STEP));
        }
        worst_cents(&surprises)
    }
}

pub(super) fn worst_cents(surprises: &[f64]) -> f64 {
    surprises.iter().map(|surprise| surprise.abs() / crate::CENT).fold(0.0, f64::max)
}
