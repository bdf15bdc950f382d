//! Strings and beams: deflection w along a line, with the section turned by θ = w′ − γ.
//!
//! Twice the strain energy is ∫ EI θ′² + κGA γ² + T w′², and the inertia is ∫ ρA w² + ρI θ². The
//! shear strain γ is a field of its own. A thin beam lacks it, and the last term of the inertia.
//!
//! E and G are Young's and the shear modulus, ρ the density, T the tension, A the section's area, I
//! its second moment and κ its shear coefficient. A prime is a derivative along the line.

use std::collections::BTreeMap;

use eigentone_model::Grip;
use nalgebra::{DMatrix, Vector3};

use super::shape::LineShape;
use crate::error::MeshError;
use crate::fem::basis::line;
use crate::fem::dense::gram;
use crate::fem::elasticity::Elasticity;
use crate::fem::elements::{BasisFunction, Elements};
use crate::fem::morph::Morph;

/// The nodes are the ends and middles of the elements in turn. An end's slots are w and θ.
pub struct LineElements {
    shape: LineShape,
    order: usize,
    ends_m: Vec<f64>,
    grips: BTreeMap<usize, Grip>,
}

impl LineElements {
    /// Elements no longer than `largest_m`, with ends at the supports and at `marks_m`.
    pub fn new(
        shape: &LineShape,
        material: &Elasticity,
        marks_m: &[f64],
        largest_m: f64,
        order: usize,
    ) -> Self {
        let marks: Vec<_> =
            shape.supports.iter().map(|support| support.0).chain(marks_m.iter().copied()).collect();
        // A stiff string bends sharply near anything that is fixed to it.
        let fade_m = (material.young_pa[0] * shape.second_moment_m4 / shape.tension_n).sqrt();
        let offsets = [-12.0, -3.0, 3.0, 12.0]
            .map(|fades| fades * fade_m)
            .into_iter()
            .filter(|offset| offset.abs() < largest_m / 2.0);
        let near: Vec<_> =
            offsets.flat_map(|offset| marks.iter().map(move |mark| mark + offset)).collect();
        let ends_m = shape.element_ends_m(marks_m, &near, largest_m);
        let grips = shape.grips_at(&ends_m);
        Self { shape: shape.clone(), order, ends_m, grips }
    }

    /// Each function's w, w′, θ′ and γ at a place from −1 to 1.
    fn shapes(&self, element: usize, s: f64) -> Vec<[f64; 4]> {
        let half = (self.ends_m[element + 1] - self.ends_m[element]) / 2.0;
        let smooth = line::hermite(self.order, s, half);
        let mut shapes =
            Vec::from_iter(smooth.iter().map(|&[w, slope, bend]| [w, slope, bend, 0.0]));
        let legendre = line::legendre(self.order, s);
        // A shear comes with the deflection that leaves θ zero at both ends.
        let shear = |n: usize| {
            let start = smooth[1];
            let end = smooth[3];
            let [size, rate, _] = legendre[n].0;
            let sum = |part: usize| {
                end[part] + if n.is_multiple_of(2) { start[part] } else { -start[part] }
            };
            [sum(0), sum(1), sum(2) - rate / half, size]
        };
        shapes.extend((0..self.shears()).map(shear));
        shapes
    }

    fn shears(&self) -> usize {
        if self.shape.is_thick { self.order + 1 } else { 0 }
    }
}

impl Elements for LineElements {
    fn count(&self) -> usize {
        self.ends_m.len() - 1
    }

    fn functions(&self, element: usize) -> Vec<BasisFunction> {
        let start = 2 * element;
        let middle = 2 * element + 1;
        let end = 2 * element + 2;
        let inner = (2..self.order).map(|n| 2 * n + 1).chain((0..self.shears()).map(|n| 2 * n));
        [(start, 0), (start, 1), (end, 0), (end, 1)]
            .into_iter()
            .chain(inner.map(|slot| (middle, slot)))
            .collect()
    }

    fn edges(&self) -> Vec<[Vector3<f64>; 2]> {
        self.shape.crosses_at(&self.ends_m)
    }

    fn is_held(&self, (node, slot): BasisFunction) -> bool {
        self.grips.get(&node).is_some_and(|&grip| slot == 0 || grip == Grip::Clamped)
    }

    fn matrices(
        &self,
        element: usize,
        material: &Elasticity,
    ) -> Result<[DMatrix<f64>; 2], MeshError> {
        let LineShape { area_m2, second_moment_m4, tension_n, is_thick, .. } = self.shape;
        let half = (self.ends_m[element + 1] - self.ends_m[element]) / 2.0;
        let points: Vec<_> = line::gauss(self.order + 2)
            .into_iter()
            .map(|(s, weight)| (weight * half, self.shapes(element, s)))
            .collect();
        let integral = |weight: f64, part: fn([f64; 4]) -> f64| {
            let entry = |point: usize, index: usize| {
                (weight * points[point].0).sqrt() * part(points[point].1[index])
            };
            gram(&DMatrix::from_fn(points.len(), points[0].1.len(), entry))
        };
        let shear_n = self.shape.shear_factor(material) * material.shear_pa[1] * area_m2;
        let rotary = if is_thick { material.density_kg_m3 * second_moment_m4 } else { 0.0 };
        Ok([
            integral(material.young_pa[0] * second_moment_m4, |[_, _, bend, _]| bend)
                + integral(shear_n, |[.., shear]| shear)
                + integral(tension_n, |[_, slope, ..]| slope),
            integral(material.density_kg_m3 * area_m2, |[w, ..]| w)
                + integral(rotary, |[_, slope, _, shear]| slope - shear),
        ])
    }

    fn moved(&self, morph: &Morph) -> Option<Box<dyn Elements>> {
        let shape = morph.element_parameters.downcast_ref::<LineShape>()?.clone();
        let ends_m = self.ends_m.iter().map(|&x| self.shape.place_on(&shape, x)).collect();
        Some(Box::new(Self { shape, order: self.order, ends_m, grips: self.grips.clone() }))
    }

    fn motions(&self, point_m: Vector3<f64>) -> Vec<(BasisFunction, Vector3<f64>)> {
        let (element, s) = line::locate(&self.ends_m, point_m.x);
        self.functions(element)
            .into_iter()
            .zip(self.shapes(element, s).iter().map(|shape| Vector3::z() * shape[0]))
            .collect()
    }
}
