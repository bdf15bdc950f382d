//! Whether one part is another at a different size.

use eigentone_outline::{Point, Region};
use nalgebra::Vector3;

/// Places may differ by this share of the size, and other figures by ten times as much of themselves.
/// That passes the rounding of dimensions to 0.0001 mm.
const CLOSE: f64 = 2e-6;

/// How the second of two parts is the first, made larger and moved.
#[derive(Debug, Clone, Copy)]
pub struct Similarity {
    /// The factor on the part's lengths.
    pub size: f64,
    /// The factor on a sheet's thickness or a line's section; for any other shape it equals `size`.
    pub thickness: f64,
    /// What is then added to each point.
    pub shift_m: Vector3<f64>,
    /// The factor on the part's added masses, if it has any.
    pub masses: Option<f64>,
}

impl Similarity {
    /// Whether two figures are one, as nearly as those of like parts are.
    pub fn is_close(a: f64, b: f64) -> bool {
        (a - b).abs() <= 10.0 * CLOSE * a.abs()
    }

    /// What multiplies the stiffness of any body that grows alike in every direction, if this one does.
    pub(crate) fn uniform_stiffness(self, modulus_ratio: f64) -> Option<f64> {
        Self::is_close(self.size, self.thickness).then_some(modulus_ratio * self.size)
    }

    /// What multiplies the stiffness and the volume of a body that is solved by 3-D elasticity.
    pub(crate) fn continuum_laws(self, modulus_ratio: f64) -> Option<[f64; 2]> {
        Some([self.uniform_stiffness(modulus_ratio)?, self.size.powi(3)])
    }
}

pub(crate) fn all_pairs<T>(
    first: &[T],
    second: &[T],
    mut is_alike: impl FnMut(&T, &T) -> bool,
) -> bool {
    first.len() == second.len() && first.iter().zip(second).all(|(a, b)| is_alike(a, b))
}

/// The enlargement and shift that take one bounding box to another, against which shapes are compared.
#[derive(Debug, Clone, Copy)]
pub struct Enlargement {
    /// The factor on lengths.
    pub(crate) size: f64,
    /// What is then added to each point.
    pub(crate) shift_m: Vector3<f64>,
    /// The second box's extent along x.
    extent_m: f64,
}

/// How a shape, without its loads, matches another under an [`Enlargement`].
pub struct ShapeMatch {
    /// The factor on the thickness, as in [`Similarity::thickness`].
    pub(crate) thickness: f64,
    /// The shift of each point, as in [`Similarity::shift_m`].
    pub(crate) shift_m: Vector3<f64>,
    /// The shift in the plane in which the shape's patches are placed.
    pub(crate) patch_shift_m: Point,
}

impl ShapeMatch {
    /// The match of a shape that is always placed at the origin.
    pub(crate) fn in_place(thickness: f64) -> Self {
        Self { thickness, shift_m: Vector3::zeros(), patch_shift_m: Point::zeros() }
    }
}

impl Enlargement {
    pub(crate) fn between(
        [low, high]: [Vector3<f64>; 2],
        [other_low, other_high]: [Vector3<f64>; 2],
    ) -> Self {
        let extent_m = other_high.x - other_low.x;
        let size = extent_m / (high.x - low.x);
        Self { size, shift_m: other_low - low * size, extent_m }
    }

    /// Whether the enlargement takes the length `a` to `b`.
    pub(crate) fn scales(self, a: f64, b: f64) -> bool {
        Similarity::is_close(a * self.size, b)
    }

    /// Whether the enlargement takes the coordinate `a` to `b`, with no shift.
    pub(crate) fn places(self, a: f64, b: f64) -> bool {
        (a * self.size - b).abs() <= CLOSE * self.extent_m
    }

    /// Whether the enlargement takes the point `a` to `b`, with this shift.
    pub(crate) fn moves(self, a: Point, b: Point, shift_m: Point) -> bool {
        (0..2).all(|axis| self.places(a[axis], b[axis] - shift_m[axis]))
    }

    /// Whether the enlargement takes the region `a` to `b`, held alike, with this shift.
    pub(crate) fn maps(self, a: &Region, b: &Region, shift_m: Point) -> bool {
        all_pairs(&a.rings, &b.rings, |a, b| {
            a.holds == b.holds
                && all_pairs(&a.points, &b.points, |&a, &b| self.moves(a, b, shift_m))
        })
    }
}
