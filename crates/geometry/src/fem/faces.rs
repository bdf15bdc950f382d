//! The held faces of a bar or a block, which stand on the sides of its plan.

use eigentone_model::{Invalid, Support};
use eigentone_outline::{BoundaryCondition, Point};
use nalgebra::Vector3;

/// What holds the low and the high face across x, and across y.
///
/// A clamped face is still. A pinned one moves only along its normal, and so may turn: that is a
/// thick plate's hard simple support.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Faces([[BoundaryCondition; 2]; 2]);

impl Faces {
    pub(crate) const FREE: Self = Self([[BoundaryCondition::Free; 2]; 2]);

    /// Holds the faces that `edge`, or `from_mm` with `to_mm`, names on a plan of this size.
    pub(crate) fn hold(&mut self, support: &Support, plan_m: [f64; 2]) -> Result<(), Invalid> {
        let is_named = |axis: usize, side: usize| {
            let Some((from, to)) = support.from_mm.zip(support.to_mm) else { return true };
            let corner = |end: f64| {
                let mut corner = Point::from(plan_m) * end;
                corner[axis] = side as f64 * plan_m[axis];
                corner
            };
            let is_given = |corner: Point| {
                [from, to].iter().any(|&mm| (Point::from(mm) / 1e3 - corner).norm() < 1e-5)
            };
            is_given(corner(0.0)) && is_given(corner(1.0))
        };
        let named: Vec<_> = Self::each().filter(|&(axis, side)| is_named(axis, side)).collect();
        if named.is_empty() {
            let width_mm = (plan_m[1] * 1e9).round() / 1e6;
            let cause = format!(
                "from_mm and to_mm must be the two corners of one whole face, seen from above, \
                 such as [0, 0] and [0, {width_mm}]"
            );
            return Err(Invalid::new("", cause));
        }
        for (axis, side) in named {
            self.0[axis][side] = self.0[axis][side].max(support.grip.into());
        }
        Ok(())
    }

    fn each() -> impl Iterator<Item = (usize, usize)> {
        [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter()
    }

    fn at(self, axis: usize, side: usize) -> BoundaryCondition {
        self.0.get(axis).map_or(BoundaryCondition::Free, |sides| sides[side])
    }

    /// Whether the face on the low side of `axis`, 0, or the high, 1, cannot move along `direction`.
    pub fn holds(self, axis: usize, side: usize, direction: usize) -> bool {
        self.at(axis, side)
            >= if direction == axis {
                BoundaryCondition::Clamped
            } else {
                BoundaryCondition::Pinned
            }
    }

    /// Whether a face is clamped, which makes its edges singular.
    pub fn is_clamped(self, axis: usize, side: usize) -> bool {
        self.at(axis, side) == BoundaryCondition::Clamped
    }

    pub(crate) fn is_free(self, axis: usize) -> bool {
        (0..2).all(|side| self.at(axis, side) == BoundaryCondition::Free)
    }

    pub(crate) fn is_mirrored(self, axis: usize) -> bool {
        self.at(axis, 0) == self.at(axis, 1)
    }

    /// Each corner of a box of this size, from its middle, with each direction that it is held in.
    pub(crate) fn held_corners(self, size_m: Vector3<f64>) -> Vec<(Vector3<f64>, usize)> {
        let held = (0..24).filter_map(|index: usize| {
            let sides = [0, 1, 2].map(|axis| index >> axis & 1);
            let direction = index / 8;
            let corner = Vector3::from_fn(|axis, _| (sides[axis] as f64 - 0.5) * size_m[axis]);
            (0..2)
                .any(|axis| self.holds(axis, sides[axis], direction))
                .then_some((corner, direction))
        });
        held.collect()
    }
}
