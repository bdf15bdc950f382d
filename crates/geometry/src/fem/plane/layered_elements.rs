//! The fields of [a plate in 3-D](super::formulation::layered) on a mesh, at one order.
//!
//! A clamped edge is still over its whole face. A pinned one is a hard simple support: its face keeps
//! its height and its place along the edge, and turns about a mid-line that is still.

use std::sync::{Arc, OnceLock};

use eigentone_outline::{BoundaryCondition, Point};
use nalgebra::{DMatrix, Vector3};

use super::cells::PlaneMesh;
use super::elements::PlaneElements;
use super::formulation::Formulation;
use super::formulation::layered::Field;
use crate::error::MeshError;
use crate::fem::basis::triangle::{CORNERS, EDGES, function_count};
use crate::fem::basis::{MAX_ORDER, line, triangle};
use crate::fem::dense::{columns, gram};
use crate::fem::elasticity::Elasticity;
use crate::fem::elements::{BasisFunction, Elements};
use crate::fem::mirror::Parity;
use crate::fem::morph::Morph;

/// A node's slots for each of its shape functions: three axes for each degree through the thickness.
const FIELD_SLOTS: usize = 3 * (MAX_ORDER + 2);
/// The springs that keep a pinned face from sliding along its edge, over the shear modulus divided
/// by the thickness. They give way by about the inverse of this.
const PIN_STIFFNESS: f64 = 1e4;

/// The nodes are those of [`PlaneElements`].
pub(crate) struct LayeredElements {
    plane: PlaneElements,
    thickness_m: f64,
    parity: Parity,
    /// The first has the highest order.
    fields: Vec<Field>,
    /// The error that clamped edges leave unseen.
    clamp_cents: f64,
}

/// The shape functions of one order at the reference triangle's quadrature points.
struct Table {
    points: Vec<([f64; 2], f64)>,
    /// The values and the two slopes, with a row for each point.
    parts: [DMatrix<f64>; 3],
}

impl Table {
    fn of(order: usize) -> &'static Self {
        static TABLES: [OnceLock<Table>; MAX_ORDER + 2] = [const { OnceLock::new() }; _];
        TABLES[order].get_or_init(|| {
            let points = triangle::quadrature(order);
            let jets: Vec<_> =
                points.iter().map(|point| triangle::shape_functions(order, point.0)).collect();
            let parts = [0, 1, 2]
                .map(|part| DMatrix::from_fn(jets.len(), jets[0].len(), |i, j| jets[i][j].0[part]));
            Self { points, parts }
        })
    }
}

impl LayeredElements {
    pub(crate) fn new(
        mesh: Arc<PlaneMesh>,
        thickness_m: f64,
        parity: Parity,
        order: usize,
        clamp_cents: f64,
    ) -> Self {
        let plane = PlaneElements::new(mesh, Formulation::PlaneStress { thickness_m }, order);
        Self { plane, thickness_m, parity, fields: Field::all(parity, order), clamp_cents }
    }

    /// One field's functions, in the order of the shape functions.
    fn functions_of(&self, cell: usize, field: Field) -> impl Iterator<Item = BasisFunction> {
        let slot = move |index: usize| index * FIELD_SLOTS + 3 * field.degree + field.axis;
        let (edges, inner_node) = (self.plane.cell_edges[cell], self.plane.holds.len() + cell);
        let of_degree = move |degree: usize| {
            let first = (degree - 2) * degree.saturating_sub(3) / 2;
            let inside = (first..first + degree - 2).map(move |index| (inner_node, slot(index)));
            edges.map(|edge| (edge, slot(degree - 2))).into_iter().chain(inside)
        };
        let corners = self.plane.mesh.cells[cell].points.map(|point| (point, slot(0)));
        corners.into_iter().chain((2..=field.order).flat_map(of_degree))
    }

    /// Each field, with the index of its first function in a cell.
    fn placed_fields(&self) -> impl Iterator<Item = (usize, Field)> {
        self.fields.iter().scan(0, |next, &field| {
            Some((std::mem::replace(next, *next + function_count(field.order)), field))
        })
    }

    /// ∫ of each product of two among the functions' slopes along x, slopes along y and values.
    fn integrals(&self, cell: usize) -> Result<DMatrix<f64>, MeshError> {
        let PlaneElements { mesh, order, .. } = &self.plane;
        let Table { points, parts: [values, along_u, along_v] } = Table::of(self.fields[0].order);
        let frame = |&(place, weight): &([f64; 2], f64)| {
            let jacobian = mesh.map(cell, *order, place.into()).1;
            let root = (weight * jacobian.determinant().abs()).sqrt();
            Some((jacobian.try_inverse()?.transpose() * root, root))
        };
        let frames: Vec<_> =
            points.iter().map(frame).collect::<Option<_>>().ok_or(MeshError::Degenerate)?;
        let mut entries = Vec::with_capacity(3 * values.len());
        for axis in 0..2 {
            for (along_u, along_v) in columns(along_u).zip(columns(along_v)) {
                let each = frames.iter().zip(along_u.iter().zip(along_v));
                entries
                    .extend(each.map(|((map, _), (u, v))| map[(axis, 0)] * u + map[(axis, 1)] * v));
            }
        }
        for values in columns(values) {
            entries.extend(frames.iter().zip(values).map(|((_, root), value)| root * value));
        }
        Ok(gram(&DMatrix::from_vec(points.len(), 3 * values.ncols(), entries)))
    }

    /// Adds the springs along one pinned edge of a cell. A field has as many as it has functions for
    /// each edge, since more would lock a curved one.
    fn add_pin(&self, cell: usize, edge: usize, shear_pa: f64, stiffness: &mut DMatrix<f64>) {
        let [from, to] = EDGES[edge].map(|end| CORNERS[end]);
        for (first, field) in self.placed_fields().filter(|(_, field)| field.axis == 0) {
            let count = function_count(field.order);
            let rate =
                PIN_STIFFNESS * shear_pa * field.depth_m(self.thickness_m) / self.thickness_m;
            for (s, weight) in line::gauss(field.order) {
                let place = from.lerp(&to, 0.5 + 0.5 * s);
                let tangent: Point =
                    self.plane.mesh.map(cell, self.plane.order, place).1 * (to - from);
                let values = triangle::shape_functions(field.order, place.into());
                // The field along y follows the one along x.
                let slides = DMatrix::from_fn(1, 2 * count, |_, index| {
                    tangent[index / count] * values[index % count].0[0]
                });
                let mut block = stiffness.view_mut((first, first), (2 * count, 2 * count));
                block += gram(&slides) * (rate * 0.5 * weight / tangent.norm());
            }
        }
    }
}

impl Elements for LayeredElements {
    fn count(&self) -> usize {
        self.plane.count()
    }

    fn functions(&self, cell: usize) -> Vec<BasisFunction> {
        self.fields.iter().flat_map(|&field| self.functions_of(cell, field)).collect()
    }

    fn is_held(&self, (node, slot): BasisFunction) -> bool {
        let (degree, axis) = (slot % FIELD_SLOTS / 3, slot % 3);
        self.plane.holds.get(node).is_some_and(|&(_, hold)| match hold {
            BoundaryCondition::Pinned => axis == 2 || degree == 0,
            hold => hold == BoundaryCondition::Clamped,
        })
    }

    fn matrices(&self, cell: usize, material: &Elasticity) -> Result<[DMatrix<f64>; 2], MeshError> {
        let integrals = self.integrals(cell)?;
        let scalars = integrals.nrows() / 3;
        let size = self.fields.iter().map(|field| function_count(field.order)).sum();
        let [mut stiffness, mut mass] = [(); 2].map(|()| DMatrix::zeros(size, size));
        for (left, second) in self.placed_fields() {
            for (top, first) in self.placed_fields() {
                let [rows, count] = [first, second].map(|field| function_count(field.order));
                let add = |matrix: &mut DMatrix<f64>, [a, b]: [usize; 2], factor: f64| {
                    for column in 0..count {
                        let terms = &integrals.as_slice()
                            [(b * scalars + column) * 3 * scalars + a * scalars..][..rows];
                        let sums = &mut matrix.as_mut_slice()[(left + column) * size + top..];
                        sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
                    }
                };
                let factors = first.stiffness(second, self.thickness_m, material);
                for (index, &factor) in factors.iter().enumerate().filter(|entry| *entry.1 != 0.0) {
                    add(&mut stiffness, [index % 3, index / 3], factor);
                }
                if top == left {
                    add(
                        &mut mass,
                        [2, 2],
                        material.density_kg_m3 * first.depth_m(self.thickness_m),
                    );
                }
            }
        }
        for (edge, &node) in self.plane.cell_edges[cell].iter().enumerate() {
            if self.plane.holds[node].1 == BoundaryCondition::Pinned {
                self.add_pin(cell, edge, material.shear_pa[0], &mut stiffness);
            }
        }
        Ok([stiffness, mass])
    }

    fn falls_by_turns(&self) -> bool {
        true
    }

    fn hidden_cents(&self) -> f64 {
        self.plane.hidden_cents() + self.clamp_cents
    }

    fn moved(&self, morph: &Morph) -> Option<Box<dyn Elements>> {
        let formulation: &Formulation = morph.element_parameters.downcast_ref()?;
        let mesh = self.plane.mesh.moved(morph).into();
        let thickness_m = formulation.bending_thickness_m()?;
        Some(Box::new(Self::new(
            mesh,
            thickness_m,
            self.parity,
            self.plane.order,
            self.clamp_cents,
        )))
    }

    /// The motion of the straight line that best fits the one through the thickness. At the
    /// mid-plane that is the mean, so a mass or a pin there acts on the whole thickness.
    fn motions(&self, point_m: Vector3<f64>) -> Vec<(BasisFunction, Vector3<f64>)> {
        let (cell, place) = self.plane.mesh.locate(self.plane.order, point_m.xy());
        let values = triangle::shape_functions(self.fields[0].order, place.into());
        let height = (2.0 * point_m.z / self.thickness_m).clamp(-1.0, 1.0);
        let is_moving = |field: &&Field| field.degree <= usize::from(height != 0.0);
        let of_field = |&field: &Field| {
            let direction = Vector3::ith(field.axis, height.powi(field.degree as i32));
            let each = self.functions_of(cell, field).zip(&values);
            each.map(move |(function, value)| (function, direction * value.0[0]))
        };
        self.fields.iter().filter(is_moving).flat_map(of_field).collect()
    }

    fn edges(&self) -> Vec<[Vector3<f64>; 2]> {
        self.plane.edges()
    }
}
