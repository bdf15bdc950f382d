//! A beam by 3-D elasticity: line elements along x, times the functions of its section.
//!
//! ```text
//! uᵀKu = ∫∫ εᵀCε dA dx        uᵀMu = ∫∫ ρ |u|² dA dx        u = Σₛ aₛ(x) Uₛ(y, z)
//! ```
//!
//! C is the material's stiffness and ρ its density. The order of aₛ falls as the rank of Uₛ rises. Each
//! step of refinement raises both, so its error bar is against 3-D elasticity.
//!
//! A clamp keeps its whole section still. A pin is a hard simple support: its section cannot move
//! within its plane, and turns about a centre that is still. A mass follows its section's mean motion.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use eigentone_model::Grip;
use eigentone_outline::Point;
use nalgebra::{DMatrix, DVector, Matrix6, Vector3};

use super::section::{SectionBasis, SectionFunction};
use super::shape::LineShape;
use crate::eigenproblem::kind::Kind;
use crate::error::MeshError;
use crate::fem::basis::{MAX_ORDER, line};
use crate::fem::dense::gram;
use crate::fem::elasticity::{Elasticity, VOIGT};
use crate::fem::elements::{BasisFunction, Elements};
use crate::fem::mirror::Parity;
use crate::fem::morph::Morph;

/// A middle node's slots for each function of the section.
const BUBBLE_SLOTS: usize = MAX_ORDER + 2;

/// A material's stiffness, and a section's integrals for that.
type SectionStiffness = (Matrix6<f64>, Arc<DMatrix<f64>>);

/// The nodes are the ends and middles of the elements in turn.
pub(super) struct PrismElements {
    shape: LineShape,
    basis: SectionBasis,
    ends_m: Vec<f64>,
    grips: BTreeMap<usize, Grip>,
    /// The kind of a mode that mostly changes the section's shape, if the class has both sorts.
    distorting: Option<Kind>,
    /// The error that the edges of held sections leave unseen.
    clamp_cents: f64,
    /// The section's functions at each of its quadrature points, times the root of the area there.
    samples: Vec<Vec<SectionFunction>>,
    /// An element's functions: the index of the section's, and that of the line's.
    terms: Vec<[usize; 2]>,
    /// ∫ U·U′ dA, by the parts along the beam and within the section.
    squares: [DMatrix<f64>; 2],
    /// Each function's projection on the section's rigid motion, which has a unit square.
    rigid: DVector<f64>,
    /// The section's integrals for the last material, which every element shares.
    stiffnesses: Mutex<Option<SectionStiffness>>,
}

impl PrismElements {
    pub(super) fn new(
        shape: &LineShape,
        basis: SectionBasis,
        ends_m: Vec<f64>,
        distorting: Option<Kind>,
        clamp_cents: f64,
    ) -> Self {
        let points = basis.quadrature();
        let weighted = |&(point_m, area_m2): &(Point, f64)| {
            let mut functions = basis.at(point_m);
            functions.iter_mut().for_each(|function| function.motion *= area_m2.sqrt());
            functions
        };
        let samples: Vec<_> = points.iter().map(weighted).collect();
        let count = samples[0].len();
        let values = [0, 1, 2].map(|axis| {
            DMatrix::from_fn(points.len(), count, |at, index| samples[at][index].motion[(axis, 0)])
        });
        let rigid_motions = [0, 1, 2].map(|axis| {
            let part =
                |&(at_m, area_m2): &(Point, f64)| basis.rigid_motion(at_m)[axis] * area_m2.sqrt();
            DVector::from_iterator(points.len(), points.iter().map(part))
        });
        let norm = rigid_motions.iter().map(DVector::norm_squared).sum::<f64>().sqrt();
        let rigid: DVector<f64> =
            (0..3).map(|axis| values[axis].tr_mul(&rigid_motions[axis])).sum();

        let top = Self::line_order(&basis);
        let of_function = |(index, function): (usize, &SectionFunction)| {
            let order = (top + 1).saturating_sub(function.rank).clamp(2, top);
            (0..order).chain([top]).map(move |term| [index, term])
        };
        Self {
            terms: samples[0].iter().enumerate().flat_map(of_function).collect(),
            grips: shape.grips_at(&ends_m),
            squares: [gram(&values[0]), gram(&values[1]) + gram(&values[2])],
            rigid: rigid / norm,
            stiffnesses: Mutex::default(),
            shape: shape.clone(),
            basis,
            ends_m,
            distorting,
            clamp_cents,
            samples,
        }
    }

    /// A cubic at the least, which can bend without shear.
    fn line_order(basis: &SectionBasis) -> usize {
        basis.order + 1
    }

    /// ∫ εᵀCε′ dA among the strains that each function gives for a unit of aₛ, and then of its slope.
    fn section_stiffness(&self, material: &Elasticity) -> Arc<DMatrix<f64>> {
        let mut kept = self.stiffnesses.lock().expect("no integral panics");
        if let Some((_, integrals)) = kept.as_ref().filter(|kept| kept.0 == material.stiffness_pa) {
            return integrals.clone();
        }
        let root: Matrix6<f64> = material.stiffness_root(&[0, 1, 2, 3, 4, 5]).fixed_resize(0.0);
        let count = self.rigid.len();
        let mut rows = DMatrix::zeros(6 * self.samples.len(), 2 * count);
        for (at, functions) in self.samples.iter().enumerate() {
            for (index, function) in functions.iter().enumerate() {
                for (axis, along) in (0..3).flat_map(|axis| [0, 1, 2].map(|along| (axis, along))) {
                    let column = if along == 0 { count + index } else { index };
                    let mut strains = rows.fixed_view_mut::<6, 1>(6 * at, column);
                    strains += root.column(VOIGT[axis][along]) * function.motion[(axis, along)];
                }
            }
        }
        kept.insert((material.stiffness_pa, Arc::new(gram(&rows)))).1.clone()
    }
}

impl Elements for PrismElements {
    fn count(&self) -> usize {
        self.ends_m.len() - 1
    }

    fn functions(&self, element: usize) -> Vec<BasisFunction> {
        let top = Self::line_order(&self.basis);
        let function = |&[index, term]: &[usize; 2]| {
            let slot = self.samples[0][index].slot;
            match term {
                0 => (2 * element, slot),
                _ if term == top => (2 * element + 2, slot),
                _ => (2 * element + 1, slot * BUBBLE_SLOTS + term),
            }
        };
        self.terms.iter().map(function).collect()
    }

    fn is_held(&self, (node, slot): BasisFunction) -> bool {
        let slides = self.basis.parities == [Parity::Even; 2];
        self.grips.get(&node).is_some_and(|&grip| {
            grip == Grip::Clamped || slides || !SectionFunction::is_lengthwise(slot)
        })
    }

    fn matrices(
        &self,
        element: usize,
        material: &Elasticity,
    ) -> Result<[DMatrix<f64>; 2], MeshError> {
        let top = Self::line_order(&self.basis);
        let half_m = (self.ends_m[element + 1] - self.ends_m[element]) / 2.0;
        let points = line::gauss(top + 1);
        let jets: Vec<_> = points.iter().map(|at| line::shape_functions(top, at.0)).collect();
        let terms = top + 1;
        let along = gram(&DMatrix::from_fn(points.len(), 2 * terms, |at, column| {
            let [value, slope, _] = jets[at][column % terms].0;
            (points[at].1 * half_m).sqrt() * if column < terms { value } else { slope / half_m }
        }));
        let across = self.section_stiffness(material);
        let count = self.rigid.len();
        let size = self.terms.len();
        let stiffness = DMatrix::from_fn(size, size, |row, column| {
            let ([s, i], [t, j]) = (self.terms[row], self.terms[column]);
            let product = |[a, b]: [usize; 2]| {
                along[(a * terms + i, b * terms + j)] * across[(a * count + s, b * count + t)]
            };
            [[0, 0], [0, 1], [1, 0], [1, 1]].map(product).iter().sum()
        });
        let squares = (&self.squares[0] + &self.squares[1]) * material.density_kg_m3;
        let mass = DMatrix::from_fn(size, size, |row, column| {
            let ([s, i], [t, j]) = (self.terms[row], self.terms[column]);
            along[(i, j)] * squares[(s, t)]
        });
        Ok([stiffness, mass])
    }

    /// A mode distorts the section if the rigid motion holds under half of its kinetic energy. A
    /// section that bends also turns, so motion along the beam counts only in the lengthwise class.
    fn other_kind(&self, coefficient: &dyn Fn(BasisFunction) -> f64) -> Option<Kind> {
        let distorting = self.distorting?;
        let slides = self.basis.parities == [Parity::Even; 2];
        let [mut rigid, mut whole] = [0.0; 2];
        let places = line::gauss(2).into_iter();
        let places: Vec<_> =
            places.map(|at| line::shape_functions(Self::line_order(&self.basis), at.0)).collect();
        for (element, ends_m) in self.ends_m.windows(2).enumerate() {
            let coefficients: Vec<_> =
                self.functions(element).into_iter().map(coefficient).collect();
            for values in &places {
                let mut amplitudes = DVector::zeros(self.rigid.len());
                for (&[index, term], coefficient) in self.terms.iter().zip(&coefficients) {
                    amplitudes[index] += coefficient * values[term].0[0];
                }
                let length_m = ends_m[1] - ends_m[0];
                rigid += length_m * self.rigid.dot(&amplitudes).powi(2);
                for squares in &self.squares[usize::from(!slides)..] {
                    whole += length_m * amplitudes.dot(&(squares * &amplitudes));
                }
            }
        }
        (rigid < 0.5 * whole).then_some(distorting)
    }

    fn falls_by_turns(&self) -> bool {
        true
    }

    fn hidden_cents(&self) -> f64 {
        self.clamp_cents
    }

    fn moved(&self, morph: &Morph) -> Option<Box<dyn Elements>> {
        let shape = morph.element_parameters.downcast_ref::<LineShape>()?;
        let basis = self.basis.resized(shape)?;
        let ends_m = self.ends_m.iter().map(|&x| self.shape.place_on(shape, x)).collect();
        let moved = Self::new(shape, basis, ends_m, self.distorting, self.clamp_cents);
        Some(Box::new(Self { grips: self.grips.clone(), ..moved }))
    }

    /// A point on the axis has its section's mean motion, even in a tube.
    fn motions(&self, point_m: Vector3<f64>) -> Vec<(BasisFunction, Vector3<f64>)> {
        let (element, s) = line::locate(&self.ends_m, point_m.x);
        let along = line::shape_functions(Self::line_order(&self.basis), s);
        let across: Vec<Vector3<f64>> = if point_m.yz() == Point::zeros() {
            let way = self.basis.rigid_motion(Point::zeros()) / self.shape.area_m2.sqrt();
            self.rigid.iter().map(|&share| way * share).collect()
        } else {
            let functions = self.basis.at(point_m.yz());
            functions.iter().map(|function| function.motion.column(0).into()).collect()
        };
        let motions = self.terms.iter().map(|&[index, term]| across[index] * along[term].0[0]);
        self.functions(element).into_iter().zip(motions).collect()
    }

    fn edges(&self) -> Vec<[Vector3<f64>; 2]> {
        self.shape.crosses_at(&self.ends_m)
    }
}
