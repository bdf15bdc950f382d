//! 3-D elasticity on a body swept across its width.
//!
//! ```text
//! uᵀKu = ∫ εᵀCε dV        uᵀMu = ∫ ρ |u|² dV
//! ```
//!
//! u is the displacement, ε its strain, C the material's stiffness, ρ its density and w the width.
//!
//! The mesh lies in (x, z), and each displacement is a sum of fields on it times Legendre
//! polynomials across the whole width: u_c = Σₘ u_cm(x, z) · Pₘ(2y/w), with y from the middle. An
//! element is thus a prism. Mirror symmetry splits the degrees m into two sets that never couple.

use nalgebra::{DMatrix, DVector, Matrix6, Vector3};

use super::integrals::Form;
use crate::fem::basis::line;
use crate::fem::elasticity::{Elasticity, VOIGT};
use crate::fem::mirror::Parity;

/// One direction of motion times one polynomial across the width.
#[derive(Debug, Clone, Copy)]
struct Field {
    axis: usize,
    degree: usize,
}

/// Some fields across the width. Those of a lower degree come first.
#[derive(Debug, Clone)]
pub struct Sweep {
    width_m: f64,
    degree: usize,
    fields: Vec<Field>,
}

impl Sweep {
    /// The fields of one parity, or of both, with `terms` polynomials each for motion along x and z.
    ///
    /// Motion along y stops one degree lower, which is all that a bending plate needs.
    pub fn new(width_m: f64, parity: Option<Parity>, terms: usize) -> Self {
        let top = 2 * (terms - 1) + usize::from(parity != Some(Parity::Even));
        let all = (0..=top).flat_map(|degree| (0..3).map(move |axis| Field { axis, degree }));
        let fields = all
            .filter(|field| {
                parity.is_none_or(|parity| parity == Parity::of(field.axis, field.degree))
            })
            .collect();
        Self { width_m, degree: top, fields }
    }

    /// Each field's direction of motion and degree across the width.
    pub fn fields(&self) -> impl ExactSizeIterator<Item = (usize, usize)> {
        self.fields.iter().map(|field| (field.axis, field.degree))
    }

    /// The highest order that each field needs on the mesh.
    ///
    /// The last terms across the width hold little energy, so they need little detail: the very
    /// last has order 2, and each before it one more. That halves the unknowns, and moves a
    /// frequency by hundredths of a cent.
    pub fn highest_orders(&self) -> impl Iterator<Item = usize> {
        self.fields.iter().map(|field| 2 + (self.degree - field.degree) / 2)
    }

    /// Twice the kinetic energy, over ω².
    pub fn inertia(&self, material: &Elasticity) -> Form {
        let mut form = Form::zero(self.fields.len());
        for field in 0..self.fields.len() {
            form.add(0, field, 0, field, material.density_kg_m3 * self.width_m);
        }
        form
    }

    /// Twice the strain energy.
    pub fn stiffness(&self, material: &Elasticity) -> Form {
        self.strain_energy(&material.stiffness_pa)
    }

    /// Stress times strain for each of xx, yy, zz, xy, xz and yz. They sum to [`Self::stiffness`].
    pub fn stiffness_by_strain(&self, material: &Elasticity) -> [Form; 6] {
        std::array::from_fn(|strain| {
            let mut one_row = Matrix6::zeros();
            one_row.set_row(strain, &material.stiffness_pa.row(strain));
            self.strain_energy(&one_row)
        })
    }

    fn strain_energy(&self, stiffness_pa: &Matrix6<f64>) -> Form {
        // A derivative along y falls on the polynomial, and leaves the field's plain value.
        const ON_MESH: [usize; 3] = [1, 0, 2];
        let across = self.width_integrals();
        let gradients = || {
            self.fields.iter().enumerate().flat_map(|field| (0..3).map(move |along| (field, along)))
        };
        let mut form = Form::zero(self.fields.len());
        for ((f, first), d) in gradients() {
            for ((g, second), e) in gradients() {
                let width = across[(
                    2 * first.degree + usize::from(d == 1),
                    2 * second.degree + usize::from(e == 1),
                )];
                let modulus = stiffness_pa[(VOIGT[first.axis][d], VOIGT[second.axis][e])];
                form.add(ON_MESH[d], f, ON_MESH[e], g, modulus * width);
            }
        }
        form
    }

    /// The integrals over y of every product of two [`Self::polynomials`].
    fn width_integrals(&self) -> DMatrix<f64> {
        let size = 2 * (self.degree + 1);
        let mut integrals = DMatrix::zeros(size, size);
        for (s, weight) in line::gauss(self.degree + 1) {
            let values = self.polynomials(s);
            integrals.ger(weight * self.width_m / 2.0, &values, &values, 1.0);
        }
        integrals
    }

    /// Each degree's value and slope along y in turn, scaled to a mean square of one.
    fn polynomials(&self, s: f64) -> DVector<f64> {
        let legendre = line::legendre(self.degree, s);
        DVector::from_fn(2 * legendre.len(), |index, _| {
            let degree = index / 2;
            let per_metre = [1.0, 2.0 / self.width_m][index % 2];
            (2.0 * degree as f64 + 1.0).sqrt() * per_metre * legendre[degree].0[index % 2]
        })
    }

    /// How a unit of each field moves a point at `y_m` from the middle.
    pub fn motions(&self, y_m: f64) -> Vec<Vector3<f64>> {
        let polynomials = self.polynomials(2.0 * y_m / self.width_m);
        self.fields
            .iter()
            .map(|field| Vector3::ith(field.axis, polynomials[2 * field.degree]))
            .collect()
    }
}
