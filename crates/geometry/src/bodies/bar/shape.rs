//! A bar's dimensions and underside.
//!
//! x runs from one end, y from the middle of the width, and z up from the top face.

use super::holes::Hole;
use eigentone_model::{Bar, Undercut};
use eigentone_outline::Point;
use nalgebra::Vector3;

use super::mesh::between;
use crate::fem::faces::Faces;

/// Features below this share of the least thickness are rounding, and are not meshed.
pub(crate) const WELD_TOLERANCE: f64 = 1e-5;

/// A bar's dimensions and underside.
#[derive(Debug, Clone, PartialEq)]
pub struct BarShape {
    /// The length, along x.
    pub length_m: f64,
    /// The width, along y.
    pub width_m: f64,
    /// `[x, thickness]` from 0 to the length. Points may repeat or lie in line.
    pub(crate) underside: Vec<[f64; 2]>,
    /// What holds the bar's faces. Only its ends can be held.
    pub faces: Faces,
    /// The places along the bar where a support begins or ends.
    pub(crate) marks_m: Vec<f64>,
    /// The holes across the bar, in order along it.
    pub(crate) holes: Vec<Hole>,
}

impl BarShape {
    /// Converts a validated bar.
    pub fn new(bar: &Bar) -> Self {
        Self::of_undercut(bar.underside())
    }

    /// The bar that is left when an undercut is taken from its box.
    pub(super) fn of_undercut(bar: Undercut<'_>) -> Self {
        let [first, last] = [0.0, bar.length_mm].map(|x| [x, bar.thickness_mm]);
        let points = [first].into_iter().chain(bar.notch_mm()).chain([last]);
        let underside = points.map(|point| point.map(|mm| mm / 1e3)).collect();
        let (length_m, width_m) = (bar.length_mm / 1e3, bar.width_mm / 1e3);
        Self {
            length_m,
            width_m,
            underside,
            faces: Faces::FREE,
            marks_m: Vec::new(),
            holes: Vec::new(),
        }
    }

    /// The point of its top, if any, at a place measured from a corner.
    pub(crate) fn on_top(&self, place: Point) -> Option<Vector3<f64>> {
        ((0.0..=self.length_m).contains(&place.x) && (0.0..=self.width_m).contains(&place.y))
            .then(|| Vector3::new(place.x, place.y - self.width_m / 2.0, 0.0))
    }

    /// The thickness at a place along the bar; at a step, the lesser.
    pub fn thickness_m_at(&self, x: f64) -> f64 {
        thickness_at(&self.underside, x)
    }

    /// The least thickness anywhere.
    pub fn min_thickness_m(&self) -> f64 {
        self.underside.iter().map(|point| point[1]).fold(f64::INFINITY, f64::min)
    }

    /// The side view's area over its length.
    pub fn mean_thickness_m(&self) -> f64 {
        let trapezium =
            |ends: &[[f64; 2]]| (ends[1][0] - ends[0][0]) * (ends[0][1] + ends[1][1]) / 2.0;
        self.underside.windows(2).map(trapezium).sum::<f64>() / self.length_m
    }

    /// Whether the bar's two ends mirror each other.
    pub fn is_mirrored(&self) -> bool {
        let corners = self.corners();
        let weld_m = WELD_TOLERANCE * self.min_thickness_m();
        let mirror = |(a, b): (&[f64; 2], &[f64; 2])| {
            (a[0] + b[0] - self.length_m).hypot(a[1] - b[1]) <= weld_m
        };
        corners.iter().zip(corners.iter().rev()).all(mirror) && self.has_mirrored_holes()
    }

    /// The underside with only the points at which it turns.
    pub(super) fn corners(&self) -> Vec<[f64; 2]> {
        let weld_m = WELD_TOLERANCE * self.min_thickness_m();
        let mut corners: Vec<[f64; 2]> = Vec::new();
        for &[x, thickness] in &self.underside {
            let previous_x = corners.last().map_or(0.0, |corner| corner[0]);
            let x = [self.length_m, previous_x]
                .into_iter()
                .find(|known| (x - known).abs() <= weld_m)
                .unwrap_or(x);
            while let [.., a, b] = corners[..] {
                let (dx, dh) = (x - a[0], thickness - a[1]);
                if (dx * (b[1] - a[1]) - dh * (b[0] - a[0])).abs() > weld_m * dx.hypot(dh) {
                    break;
                }
                corners.pop();
            }
            corners.push([x, thickness]);
        }
        // A step on an end face has no material beyond it.
        let first = corners.iter().rposition(|corner| corner[0] == 0.0).unwrap_or(0);
        let last = corners
            .iter()
            .position(|corner| corner[0] == self.length_m)
            .unwrap_or(corners.len() - 1);
        corners[first..=last].to_vec()
    }
}

/// The thickness at `x`; at a step, the lesser.
pub(crate) fn thickness_at(underside: &[[f64; 2]], x: f64) -> f64 {
    let spans = underside
        .windows(2)
        .filter(|ends| ends[0][0] <= x && x <= ends[1][0] && ends[0][0] < ends[1][0]);
    spans
        .map(|ends| between(ends[0], ends[1], (x - ends[0][0]) / (ends[1][0] - ends[0][0]))[1])
        .fold(f64::INFINITY, f64::min)
}
