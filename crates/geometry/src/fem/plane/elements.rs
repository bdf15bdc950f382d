//! A formulation on a mesh, at one order.

use std::collections::BTreeMap;
use std::sync::Arc;

use eigentone_outline::{BoundaryCondition, Point};
use nalgebra::{DMatrix, Matrix3, Vector3};

use super::cells::PlaneMesh;
use super::formulation::plate::PlateCell;
use super::formulation::{Formulation, plane_stress, shell};
use super::frame::Frame;
use super::reference::ReferenceTriangle;
use crate::error::MeshError;
use crate::fem::basis::triangle;
use crate::fem::basis::triangle::CORNERS;
use crate::fem::dense::{columns, gram, scaled_rows};
use crate::fem::elasticity::Elasticity;
use crate::fem::elements::{BasisFunction, Elements};
use crate::fem::morph::Morph;

/// An edge's slots at each degree: up to three fields, then these two.
const SHEAR: usize = 3;
const SLOPE: usize = 4;
const EDGE_SLOTS: usize = 5;
/// A cell's slots for shear start here, after any that its fields can need.
const INNER_SHEAR: usize = 1000;

/// The nodes are the mesh's points, then its edges, then its cells.
pub struct PlaneElements {
    pub(super) mesh: Arc<PlaneMesh>,
    formulation: Formulation,
    /// Whether a thin plate has the inertia that stands for shear; see [`super::formulation::plate`].
    has_inertial_shear: bool,
    pub(super) order: usize,
    pub(super) cell_edges: Vec<[usize; 3]>,
    /// For each point and edge, whether it is on the axis, and its firmest hold.
    pub(super) holds: Vec<(bool, BoundaryCondition)>,
}

/// One cell of a planar body, at the points by which it is integrated.
pub struct Samples {
    /// The quadrature points, in plan.
    pub points: Vec<Point>,
    /// The square root of the volume that each stands for.
    pub weights: Vec<f64>,
    /// The matrices that take a smooth field's values at the points to its slopes along x and y.
    pub differentiation: [DMatrix<f64>; 2],
    /// R, where |weight · R · strains|² is twice a point's energy.
    pub root: Matrix3<f64>,
    /// The weighted strains of each of the cell's functions, with three rows for each point.
    pub strains: DMatrix<f64>,
}

impl PlaneElements {
    /// Numbers the edges.
    pub fn new(mesh: Arc<PlaneMesh>, formulation: Formulation, order: usize) -> Self {
        let mut nodes = BTreeMap::new();
        let mut holds = vec![(false, BoundaryCondition::Free); mesh.points.len()];
        let mut node_of = |ends: [usize; 2]| {
            *nodes.entry(ends).or_insert_with(|| {
                let hold = mesh.holds.get(&ends).copied().unwrap_or(BoundaryCondition::Free);
                holds.push((false, BoundaryCondition::Free));
                for node in [ends[0], ends[1], holds.len() - 1] {
                    holds[node] =
                        (holds[node].0 || hold == BoundaryCondition::Axis, holds[node].1.max(hold));
                }
                holds.len() - 1
            })
        };
        let cell_edges = mesh.cells.iter().map(|cell| cell.edges().map(&mut node_of)).collect();
        Self { mesh, formulation, has_inertial_shear: false, order, cell_edges, holds }
    }

    /// An isotropic, thin plate that has a thick one's frequencies to first order.
    pub(crate) fn with_inertial_shear(
        mesh: Arc<PlaneMesh>,
        thickness_m: f64,
        order: usize,
    ) -> Self {
        let thin = Formulation::Plate { thickness_m, shears: false };
        Self { has_inertial_shear: true, ..Self::new(mesh, thin, order) }
    }

    /// One cell's quadrature points and strains, for plane stress.
    pub fn samples(&self, cell: usize, material: &Elasticity) -> Samples {
        let reference = ReferenceTriangle::of(self.order);
        let root = plane_stress::stiffness_root(material);
        let frame = |&place: &Point| self.frame(cell, place);
        let frames: Vec<_> = reference.places[..reference.inside].iter().map(frame).collect();
        let weight = |(at, weight): (&Frame, &f64)| {
            (weight * at.det_j * self.formulation.depth_m(at)).sqrt()
        };
        let weights: Vec<_> = frames.iter().zip(&reference.weights).map(weight).collect();
        let [along_u, along_v] = &reference.differentiation;
        let along = |axis: usize| {
            along_u.map_with_location(|at, other, u| {
                (frames[at].inverse_jacobian_t * Point::new(u, along_v[(at, other)]))[axis]
            })
        };
        Samples {
            points: frames.iter().map(|frame| frame.point).collect(),
            differentiation: [0, 1].map(along),
            root: root.fixed_view::<3, 3>(0, 0).into(),
            strains: self.strains(&frames, &weights, &root),
            weights,
        }
    }

    /// Each function's strains at each sample, times the stiffness's root and that of the volume there.
    fn strains(&self, frames: &[Frame], roots: &[f64], root: &DMatrix<f64>) -> DMatrix<f64> {
        let formulation = self.formulation;
        let reference = ReferenceTriangle::of(self.order);
        let rows = root.nrows();
        let moving = formulation.directions().len() * reference.values.ncols();
        let mut strains = Vec::with_capacity(rows * roots.len() * moving);
        let [along_u, along_v] = reference.slopes.each_ref().map(columns);
        let functions = columns(&reference.values).zip(along_u.zip(along_v));
        for direction in formulation.directions() {
            for (values, (along_u, along_v)) in functions.clone() {
                for (at, (frame, weight)) in frames.iter().zip(roots).enumerate() {
                    let slope = frame.inverse_jacobian_t * Point::new(along_u[at], along_v[at]);
                    let all = formulation.strains(frame, direction * *weight, values[at], slope);
                    strains.extend(&all[..rows]);
                }
            }
        }
        let strains = root * DMatrix::from_vec(rows, roots.len() * moving, strains);
        DMatrix::from_vec(rows * roots.len(), moving, strains.data.into())
    }

    fn frame(&self, cell: usize, place: Point) -> Frame {
        let (point, jacobian) = self.mesh.map(cell, self.order, place);
        Frame::new(point, jacobian, self.formulation.dome())
    }

    /// One field's functions, in the order of the shape functions.
    fn field(&self, cell: usize, field: usize) -> impl Iterator<Item = BasisFunction> {
        let of_degree = move |degree: usize| {
            let first = (degree - 2) * degree.saturating_sub(3) / 2;
            let inside = (first..first + degree - 2)
                .map(move |index| (self.holds.len() + cell, 3 * index + field));
            self.on_edges(cell, degree, field).into_iter().chain(inside)
        };
        let corners = self.mesh.cells[cell].points.map(|point| (point, field));
        corners.into_iter().chain((2..=self.order).flat_map(of_degree))
    }

    fn on_edges(&self, cell: usize, degree: usize, kind: usize) -> [BasisFunction; 3] {
        self.cell_edges[cell].map(|edge| (edge, (degree - 1) * EDGE_SLOTS + kind))
    }
}

impl Elements for PlaneElements {
    fn count(&self) -> usize {
        self.mesh.cells.len()
    }

    fn functions(&self, cell: usize) -> Vec<BasisFunction> {
        let mut functions: Vec<_> = (0..self.formulation.directions().len())
            .flat_map(|field| self.field(cell, field))
            .collect();
        if self.formulation.shears() {
            let mut inner = (INNER_SHEAR..).map(|slot| (self.holds.len() + cell, slot));
            for degree in 1..=self.order {
                functions.extend(self.on_edges(cell, degree, SHEAR));
                functions.extend(inner.by_ref().take(if degree < 3 { 0 } else { 2 * degree - 3 }));
            }
        }
        if self.formulation.bending_thickness_m().is_some() {
            let slopes = |edge: usize| {
                (1..=self.order).map(move |degree| self.on_edges(cell, degree, SLOPE)[edge])
            };
            functions.extend((0..3).flat_map(slopes));
        }
        functions
    }

    fn is_held(&self, (node, slot): BasisFunction) -> bool {
        self.holds.get(node).is_some_and(|&(on_axis, hold)| match slot % EDGE_SLOTS {
            SLOPE => hold == BoundaryCondition::Clamped,
            SHEAR => hold >= BoundaryCondition::Pinned,
            field => {
                self.formulation.is_held(field, hold)
                    || (on_axis && self.formulation.is_held(field, BoundaryCondition::Axis))
            }
        })
    }

    fn matrices(&self, cell: usize, material: &Elasticity) -> Result<[DMatrix<f64>; 2], MeshError> {
        let Self { formulation, order, .. } = *self;
        let reference = ReferenceTriangle::of(order);
        let count = triangle::function_count(order);
        let is_straight = self.mesh.is_straight(cell)
            && !matches!(formulation, Formulation::Shell { .. } | Formulation::Axisymmetric { .. });
        let frame = |&place: &Point| self.frame(cell, place);
        let places = match formulation.bending_thickness_m() {
            Some(_) => &reference.places,
            None => &reference.places[..reference.inside],
        };
        let frames = match is_straight {
            true => vec![frame(&places[0]); places.len()],
            false => places.iter().map(frame).collect(),
        };
        let volume = |frame: &Frame| frame.det_j * formulation.depth_m(frame);
        let weighted = frames[..reference.inside].iter().zip(&reference.weights);
        let roots: Vec<_> = weighted.map(|(at, weight)| (weight * volume(at)).sqrt()).collect();
        let directions = formulation.directions();
        let size = self.functions(cell).len();
        let mut matrices = [(); 2].map(|()| DMatrix::zeros(size, size));

        let squares = match is_straight {
            true => &reference.mass * volume(&frames[0]),
            false => gram(&scaled_rows(&reference.values, &roots)),
        };
        for (field, direction) in directions.iter().enumerate() {
            let block = &squares * (material.density_kg_m3 * direction.norm_squared());
            matrices[1].view_mut((field * count, field * count), (count, count)).copy_from(&block);
        }

        let moving = directions.len() * count;
        if let Some(root) = formulation.stiffness_root(material) {
            let strains = self.strains(&frames, &roots, &root);
            matrices[0].view_mut((0, 0), (moving, moving)).copy_from(&gram(&strains));
        }

        if let Formulation::Shell { thickness_m, .. } = formulation {
            let block = shell::stiffness(order, thickness_m, &frames, material);
            matrices[0].view_mut((0, 0), (moving, moving)).copy_from(&block);
        }
        if let Some(thickness_m) = formulation.bending_thickness_m() {
            let plate = PlateCell { order, formulation, thickness_m, frames: &frames, is_straight };
            plate.add_to(&mut matrices, material)?;
            if self.has_inertial_shear {
                plate.add_inertial_shear(&mut matrices[1], material);
            }
        }
        Ok(matrices)
    }

    /// The edges of the cells; for a body of revolution, those of its section on both sides of the
    /// axis.
    fn edges(&self) -> Vec<[Vector3<f64>; 2]> {
        const PIECES: u32 = 4;
        let corners = CORNERS;
        let mut pieces = Vec::new();
        let mut is_drawn = vec![false; self.holds.len()];
        for (cell, nodes) in self.cell_edges.iter().enumerate() {
            for (&node, [from, to]) in nodes.iter().zip(triangle::EDGES) {
                let at = |piece: u32| {
                    let place =
                        corners[from].lerp(&corners[to], f64::from(piece) / f64::from(PIECES));
                    self.mesh.map(cell, self.order, place).0
                };
                if !std::mem::replace(&mut is_drawn[node], true) {
                    pieces.extend((0..PIECES).map(|piece| [at(piece), at(piece + 1)]));
                }
            }
        }
        if matches!(self.formulation, Formulation::Axisymmetric { .. }) {
            let cut = |side: f64| {
                pieces
                    .iter()
                    .map(move |ends| ends.map(|end| Vector3::new(side * end.x, 0.0, end.y)))
            };
            return cut(1.0).chain(cut(-1.0)).collect();
        }
        pieces.iter().map(|ends| ends.map(|end| self.formulation.mid_surface(end))).collect()
    }

    fn moved(&self, morph: &Morph) -> Option<Box<dyn Elements>> {
        let formulation = match (self.formulation, morph.element_parameters.downcast_ref()) {
            // A plate's modes in its plane.
            (Formulation::PlaneStress { .. }, Some(&Formulation::Plate { thickness_m, .. })) => {
                Formulation::PlaneStress { thickness_m }
            }
            (present, changed) => changed.copied().unwrap_or(present),
        };
        Some(Box::new(Self::new(self.mesh.moved(morph).into(), formulation, self.order)))
    }

    fn hidden_cents(&self) -> f64 {
        self.mesh.hidden_cents
    }

    /// A revolved body's point is (r, z, 0), and its motions are amplitudes along r, round and z.
    fn motions(&self, point_m: Vector3<f64>) -> Vec<(BasisFunction, Vector3<f64>)> {
        let (cell, place) = self.mesh.locate(self.order, point_m.xy());
        let values = triangle::shape_functions(self.order, place.into());
        let of_field = |(field, direction): (usize, Vector3<f64>)| {
            self.field(cell, field)
                .zip(&values)
                .map(move |(function, value)| (function, direction * value.0[0]))
        };
        self.formulation.directions().into_iter().enumerate().flat_map(of_field).collect()
    }
}
