//! The pieces of material in a division's leaves, as finite elements.

use std::sync::Arc;

use eigentone_mesh::Vector;
use nalgebra::DMatrix;

use super::dissection::dissection;
use super::division::Division;
use super::domain::Domain;
use super::functions::LeafFunctions;
use super::space::{Element, Space};
use super::{errors, moments, refining, tractions};
use crate::error::MeshError;
use crate::fem::brick::{self, line_functions};
use crate::fem::dense::product;
use crate::fem::elasticity::Elasticity;
use crate::fem::elements::{AdaptiveElements, BasisFunction, Elements, LocalErrors};
use crate::fem::mirror::Mirrors;
use crate::fem::morph::Morph;

/// The void keeps this share of the stiffness, so that a function that barely reaches the material cannot make K
/// singular. It costs a cymbal about 0.01 cent.
const VOID_STIFFNESS: f64 = 1e-10;
/// Each function that a leaf takes from a larger one has a spring of this share of a full cell's stiffness. A loose
/// piece's copies of several such functions can be alike.
const GROUNDING: f64 = 1e-14;
/// A clamped face is held by springs as stiff as a layer of the material that is this share of the wall thick.
const CLAMP_DEPTH: f64 = 5e-4;

/// The leaves that may be added at corners before the first solve, over all classes. A preview then stays quick.
const CORNER_LEAVES: usize = 260;

/// How far each point of a mesh moves under a change of shape, in the frame's axes, if it can follow that change.
pub(crate) type Follower = Arc<dyn Fn(&Morph) -> Option<Vec<Vector>> + Send + Sync>;

#[derive(Clone)]
pub(crate) struct CellElements {
    domain: Arc<Domain>,
    space: Arc<Space>,
    mirrors: Mirrors,
    max_bytes: usize,
    follower: Follower,
    /// How far each point of the surface has moved, which counts to first order.
    shifts_m: Option<Arc<Vec<Vector>>>,
}

impl CellElements {
    /// One symmetry class on its first division, whose large cells have one order. Refinement may take it to `max_bytes`.
    pub(crate) fn new(
        domain: Arc<Domain>,
        mirrors: Mirrors,
        order: usize,
        max_bytes: usize,
        follower: Follower,
    ) -> Result<Self, MeshError> {
        let space = Space::new(
            &domain,
            refining::first(&domain, order, CORNER_LEAVES / mirrors.class_count()),
        )?
        .into();
        Ok(Self { domain, space, mirrors, max_bytes, follower, shifts_m: None })
    }

    fn on(&self, division: Division) -> Result<Box<dyn Elements>, MeshError> {
        Ok(Box::new(Self { space: Space::new(&self.domain, division)?.into(), ..self.clone() }))
    }

    /// An element's stiffness and, if it `has_mass`, its mass. `weights` takes its products to other functions.
    fn integrate(
        &self,
        element: usize,
        material: &Elasticity,
        weights: Option<&DMatrix<f64>>,
        has_mass: bool,
    ) -> [DMatrix<f64>; 2] {
        let Domain { mesh, is_held, pairs, symmetry, wall_m, .. } = &*self.domain;
        let &Element { leaf, piece, .. } = &self.space.elements[element];
        let cell = &self.space.division.leaves[leaf].cell;
        let &LeafFunctions { ref products, order, .. } = &self.space.of_leaves[leaf];
        let transposed = weights.map(DMatrix::transpose);
        let of_functions = |integrals: DMatrix<f64>| match weights.zip(transposed.as_ref()) {
            Some((weights, transposed)) => product(transposed, &product(&integrals, weights)),
            None => integrals,
        };
        let mut moments = cell.moments(piece, order);
        if let Some(shifts_m) = &self.shifts_m {
            let depth_m = |triangle: usize, point_m: Vector| {
                let shares = mesh.shares(triangle, point_m);
                let shift_m: Vector = (0..3)
                    .map(|corner| {
                        shifts_m[mesh.triangles[triangle][corner] as usize] * shares[corner]
                    })
                    .sum();
                // A clamp that moves outward frees the layer's strain, where a free face would add it.
                shift_m.dot(&mesh.normal(triangle)) * if is_held[triangle] { -1.0 } else { 1.0 }
            };
            let is_moved = |triangle: usize| {
                mesh.triangles[triangle]
                    .iter()
                    .any(|&point| shifts_m[point as usize] != Vector::zeros())
            };
            let moved = cell.fragments_of(piece).filter(|fragment| is_moved(fragment.triangle));
            moments.values += moments::of_layer(cell.bounds, moved, order, depth_m).values;
        }
        let size = if has_mass { 3 * weights.map_or(products.len(), DMatrix::ncols) } else { 0 };
        let mut mass = DMatrix::zeros(size, size);
        if has_mass {
            brick::add_each_way(
                &mut mass,
                material.density_kg_m3,
                &of_functions(pairs[order].squares(products, &moments)),
            );
        }
        moments.values[0] += VOID_STIFFNESS * cell.extent_m().product();
        let material = material.clone().along(&symmetry.frame.axes.transpose());
        let mut stiffness =
            brick::stiffness(&pairs[order].slopes(products, &moments).map(of_functions), &material);
        let modulus_pa = material.stiffness_pa.amax();
        let held = cell.fragments_of(piece).filter(|fragment| is_held[fragment.triangle]);
        if held.clone().next().is_some() {
            let squares = pairs[order]
                .squares(products, &moments::of_layer(cell.bounds, held, order, |_, _| 1.0));
            brick::add_each_way(
                &mut stiffness,
                modulus_pa / (CLAMP_DEPTH * wall_m),
                &of_functions(squares),
            );
        }
        if weights.is_some() {
            (0..stiffness.nrows()).for_each(|at| {
                stiffness[(at, at)] += GROUNDING * modulus_pa * cell.extent_m().max()
            });
        }

        [stiffness, mass]
    }

    fn weights(&self, element: usize) -> Option<&DMatrix<f64>> {
        self.space.of_leaves[self.space.elements[element].leaf].weights.as_ref()
    }

    /// The element that holds a point in the frame's axes, or is nearest to it.
    fn element_near(&self, point_m: Vector) -> usize {
        let Space { division, elements, .. } = &*self.space;
        let leaf = division.leaf_near(point_m);
        let piece = division.leaves[leaf].cell.piece_near(&self.domain.mesh, point_m);
        elements
            .partition_point(|element| (element.leaf, element.piece) < (leaf, piece))
            .min(elements.len() - 1)
    }
}

impl Elements for CellElements {
    fn count(&self) -> usize {
        self.space.elements.len()
    }

    fn functions(&self, element: usize) -> Vec<BasisFunction> {
        let copies = &self.space.elements[element].copies;
        let along = |axis: usize| {
            copies.iter().flat_map(move |&copy| {
                (0..self.space.slots(copy)).map(move |slot| (copy, 3 * slot + axis))
            })
        };
        (0..3).flat_map(along).collect()
    }

    fn is_held(&self, (copy, slot): BasisFunction) -> bool {
        (0..3).any(|axis| {
            self.space.copies[copy].reaches_plane[axis] && self.mirrors.holds(axis, slot % 3)
        })
    }

    fn matrices(
        &self,
        element: usize,
        material: &Elasticity,
    ) -> Result<[DMatrix<f64>; 2], MeshError> {
        Ok(self.integrate(element, material, self.weights(element), true))
    }

    fn dissection(&self) -> Option<Vec<usize>> {
        Some(dissection(&self.space))
    }

    fn hidden_cents(&self) -> f64 {
        self.domain.symmetry.cents
    }

    fn moved(&self, morph: &Morph) -> Option<Box<dyn Elements>> {
        Some(Box::new(Self { shifts_m: Some((self.follower)(morph)?.into()), ..self.clone() }))
    }

    fn motions(&self, point_m: Vector) -> Vec<(BasisFunction, Vector)> {
        let frame = self.domain.symmetry.frame;
        let [point_m, factors] = self.mirrors.fold(frame.to_local(point_m), Vector::zeros());
        let element = self.element_near(point_m);
        let leaf = self.space.elements[element].leaf;
        let [low, high] = self.space.division.leaves[leaf].cell.bounds;
        let LeafFunctions { products, order, weights, .. } = &self.space.of_leaves[leaf];
        // Polynomials grow without bound outside their cell, where only a dropped sliver's points lie.
        let [x, y, z] = [0, 1, 2].map(|axis| {
            line_functions(
                *order,
                (2.0 * (point_m[axis] - low[axis]) / (high[axis] - low[axis]) - 1.0)
                    .clamp(-1.1, 1.1),
            )
        });
        let values = nalgebra::DVector::from_iterator(
            products.len(),
            products.iter().map(|&[i, j, k]| x[i][0] * y[j][0] * z[k][0]),
        );
        let values = weights.as_ref().map_or(values.clone(), |weights| weights.tr_mul(&values));
        let motions = (0..3).flat_map(|axis| {
            values.iter().map(move |value| frame.axes.column(axis) * (value * factors[axis]))
        });
        self.functions(element).into_iter().zip(motions).collect()
    }

    fn edges(&self) -> Vec<[Vector; 2]> {
        let symmetry = self.domain.symmetry;
        let mut edges = Vec::new();
        // The lines in which the cells' faces cut the surface.
        for cell in self.space.division.leaves.iter().map(|leaf| &leaf.cell) {
            let is_on_face = |(p, q): &(Vector, Vector)| {
                (0..3).any(|axis| p[axis] == q[axis] && p[axis] == cell.bounds[1][axis])
            };
            edges.extend(
                cell.fragments
                    .iter()
                    .flat_map(|fragment| fragment.sides())
                    .filter(is_on_face)
                    .map(<[Vector; 2]>::from),
            );
        }
        for axis in (0..3).filter(|&axis| symmetry.is_mirrored[axis]) {
            let images: Vec<_> = edges
                .iter()
                .map(|ends| ends.map(|end| end - Vector::ith(axis, 2.0 * end[axis])))
                .collect();
            edges.extend(images);
        }
        edges.into_iter().map(|ends| ends.map(|end| symmetry.frame.to_body(end))).collect()
    }

    fn as_adaptive(&self) -> Option<&dyn AdaptiveElements> {
        Some(self)
    }
}

impl AdaptiveElements for CellElements {
    fn surplus(&self, (copy, slot): BasisFunction) -> usize {
        self.space.nodes[self.space.copies[copy].node].surpluses[slot / 3]
    }

    fn energies(
        &self,
        element: usize,
        material: &Elasticity,
        coefficients: DMatrix<f64>,
    ) -> [Vec<f64>; 4] {
        let &Element { leaf, piece, .. } = &self.space.elements[element];
        let functions = &self.space.of_leaves[leaf];
        let modes = coefficients.ncols() / 3;
        // A column for each direction of each motion, in the leaf's products, which are fewer than its functions.
        let by_direction =
            DMatrix::from_vec(coefficients.nrows() / 3, 9 * modes, coefficients.data.into());
        let local = functions
            .weights
            .as_ref()
            .map_or(by_direction.clone(), |weights| product(weights, &by_direction));
        let in_frame = material.clone().along(&self.domain.symmetry.frame.axes.transpose());
        let cell = &self.space.division.leaves[leaf].cell;
        let [on_surface, idle] = tractions::energies(
            &self.domain,
            cell,
            piece,
            functions,
            &in_frame,
            &local.columns(0, 3 * modes).into_owned(),
        );
        let local = DMatrix::from_vec(3 * local.nrows(), 3 * modes, local.data.into());
        let [stiffness, _] = self.integrate(element, material, None, false);
        let strains = product(&stiffness, &local).component_mul(&local).row_sum();
        let [last, before] =
            [1, 2].map(|kind| strains.as_slice()[kind * modes..][..modes].to_vec());
        [last, before, on_surface, idle]
    }

    fn errors(&self, shares: [DMatrix<f64>; 4]) -> LocalErrors {
        errors::of_leaves(&self.domain, &self.space, &shares)
    }

    fn refined(
        &self,
        errors: &LocalErrors,
        goals_cents: &[f64],
        max_growth: f64,
    ) -> Result<Box<dyn Elements>, MeshError> {
        self.on(refining::refined(
            &self.domain,
            &self.space.division,
            errors,
            goals_cents,
            max_growth,
        ))
    }

    fn max_bytes(&self) -> usize {
        self.max_bytes
    }

    fn max_order(&self) -> usize {
        self.space.division.leaves.iter().map(|leaf| leaf.order).fold(0, usize::max)
    }

    fn division(&self) -> Vec<u8> {
        self.space.division.code.clone()
    }

    fn with_division(&self, code: &[u8]) -> Result<Box<dyn Elements>, MeshError> {
        let mut code = code.iter().copied();
        self.on(Division::new(&self.domain, |_| code.next().unwrap_or(refining::MIN_ORDER as u8)))
    }
}
