//! Numbers that carry their gradient, so each polynomial is written once.

use std::ops::{Add, Mul, Sub};

/// A value, then its derivatives along two axes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Jet(pub(crate) [f64; 3]);

impl Jet {
    pub(crate) const ONE: Self = Self([1.0, 0.0, 0.0]);
}

impl Add for Jet {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self([0, 1, 2].map(|i| self.0[i] + other.0[i]))
    }
}

impl Sub for Jet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self([0, 1, 2].map(|i| self.0[i] - other.0[i]))
    }
}

impl Mul for Jet {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let Self([a, ax, ay]) = self;
        let Self([b, bx, by]) = other;
        Self([a * b, ax * b + a * bx, ay * b + a * by])
    }
}

impl Mul<f64> for Jet {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self(self.0.map(|part| part * factor))
    }
}
