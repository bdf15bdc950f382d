//! Mirror symmetry, which splits a body's modes into classes that never couple.

use nalgebra::Vector3;

/// How a motion compares with its mirror image.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Parity {
    /// The motion equals its mirror image.
    Even,
    /// The motion is the opposite of its mirror image.
    Odd,
}

impl Parity {
    /// The parity of motion along `axis`, times a polynomial of this degree across the width.
    pub fn of(axis: usize, degree: usize) -> Self {
        if degree.is_multiple_of(2) == (axis != 1) { Self::Even } else { Self::Odd }
    }

    /// The sign that a mirror normal to `normal_axis` gives the displacement along `axis`.
    pub fn sign(self, normal_axis: usize, axis: usize) -> f64 {
        if (self == Self::Even) == (axis == normal_axis) { -1.0 } else { 1.0 }
    }
}

/// One class: its parity in the mirror across the middle of x, y and z, where there is one.
#[derive(Debug, Clone, Copy, Default)]
pub struct Mirrors(pub [Option<Parity>; 3]);

impl Mirrors {
    /// Every class of a body that has some of the three mirrors.
    pub fn classes(is_mirrored: [bool; 3]) -> Vec<Self> {
        let mut classes = vec![Self::default()];
        for axis in (0..3).filter(|&axis| is_mirrored[axis]) {
            let with = |mut class: Self, parity| {
                class.0[axis] = Some(parity);
                class
            };
            let both = |class| [Parity::Even, Parity::Odd].map(|parity| with(class, parity));
            classes = classes.into_iter().flat_map(both).collect();
        }
        classes
    }

    /// How many classes there are, with this one.
    pub fn class_count(self) -> usize {
        1 << self.0.iter().flatten().count()
    }

    /// The rigid-body motions in this class, by index: along x, y and z, and then about them.
    pub fn rigid_motions(self) -> Vec<usize> {
        let fits = |motion: usize, axis: usize| {
            let is_reversed = (motion % 3 == axis) == (motion < 3);
            self.0[axis].is_none_or(|parity| (parity == Parity::Odd) == is_reversed)
        };
        (0..6).filter(|&motion| (0..3).all(|axis| fits(motion, axis))).collect()
    }

    /// Whether the mirror normal to `normal_axis` keeps its own plane from moving along `axis`.
    pub fn holds(self, normal_axis: usize, axis: usize) -> bool {
        self.0[normal_axis].is_some_and(|parity| parity.sign(normal_axis, axis) < 0.0)
    }

    /// A point's image on the low side of each mirror, and what multiplies the motion there.
    ///
    /// Each side holds half of a mode's mass.
    pub fn fold(self, mut point_m: Vector3<f64>, middle_m: Vector3<f64>) -> [Vector3<f64>; 2] {
        let mut factors = Vector3::repeat((self.class_count() as f64).sqrt().recip());
        for (normal, parity) in self.0.into_iter().enumerate() {
            if let Some(parity) = parity.filter(|_| point_m[normal] > middle_m[normal]) {
                point_m[normal] = 2.0 * middle_m[normal] - point_m[normal];
                factors
                    .component_mul_assign(&Vector3::from_fn(|axis, _| parity.sign(normal, axis)));
            }
        }
        [point_m, factors]
    }
}
