//! A block with tunnels, by 3-D elasticity on a grid of bricks that ignores them.
//!

//! The tunnels enter through the integrals, which cover only the material in each brick. This is
//! the finite cell method: it needs no mesher, tunnels may cross, and it converges as fast as
//! curved elements would. A brick has the products of line functions whose degrees sum to at most
//! its order.

use std::collections::BTreeMap;

use nalgebra::{DMatrix, Vector3};

use super::grid::SolidMeshing;
use super::products::{half_steps, products};
use super::quadrature::Brick;
use super::shape::SolidShape;
use crate::error::MeshError;

use crate::fem::basis::line;
use crate::fem::brick::{self, LinePairs, Moments, Product, triples};
use crate::fem::elasticity::Elasticity;
use crate::fem::elements::{BasisFunction, Elements};
use crate::fem::mirror::Mirrors;

/// A tunnel keeps this share of the stiffness, so that a function that barely reaches the material
/// cannot make K singular. It costs about 10⁻⁵ cent.
const VOID_STIFFNESS: f64 = 1e-9;

/// The nodes are the grid's corners, edges, faces and bricks, as a grid of twice the density.
pub struct SolidElements {
    shape: SolidShape,
    /// The grid stops at each of these.
    mirrors: Mirrors,
    order: usize,
    lines_m: [Vec<f64>; 3],
    /// The bricks that hold any material, by their index along each axis.
    bricks: Vec<[usize; 3]>,
    products: Vec<Product>,
    /// Each product's slot at its node.
    slots: Vec<usize>,
    pairs: LinePairs,
}

impl SolidElements {
    /// The bricks of one symmetry class.
    pub fn new(
        shape: &SolidShape,
        meshing: &SolidMeshing<'_>,
        mirrors: Mirrors,
        order: usize,
    ) -> Self {
        let (products, slots) = products(order);
        let mut elements = Self {
            shape: shape.clone(),
            mirrors,
            order,
            lines_m: [0, 1, 2].map(|axis| meshing.lines_m(shape, axis, mirrors.0[axis].is_some())),
            bricks: Vec::new(),
            products,
            slots,
            pairs: LinePairs::new(order),
        };
        let counts = elements.lines_m.each_ref().map(|lines| lines.len() - 1);
        elements.bricks =
            triples(counts).filter(|&index| !elements.brick(index).is_empty()).collect();
        elements
    }

    /// An upper bound on the entries of K, known before anything large is built.
    pub fn max_entries(&self) -> usize {
        self.bricks.len().saturating_mul((3 * self.products.len()).pow(2)) / 2
    }

    fn brick(&self, index: [usize; 3]) -> Brick {
        Brick::new(
            [0, 1, 2].map(|axis| [0, 1].map(|end| self.lines_m[axis][index[axis] + end])),
            &self.shape.bores,
            self.order,
        )
    }

    /// The brick that holds a place along an axis, and the line functions there.
    fn locate(&self, axis: usize, at_m: f64) -> (usize, Vec<[f64; 2]>) {
        let (index, s) = line::locate(&self.lines_m[axis], at_m);
        (index, brick::line_functions(self.order, s))
    }

    fn functions_of(&self, index: [usize; 3]) -> Vec<BasisFunction> {
        let node = |product: [usize; 3]| {
            (0..3).fold(0, |node, axis| {
                let step = half_steps(product[axis]);
                node * 2 * self.lines_m[axis].len() + 2 * index[axis] + step
            })
        };
        (0..3)
            .flat_map(|axis| {
                self.products
                    .iter()
                    .zip(&self.slots)
                    .map(move |(&product, slot)| (node(product), 3 * slot + axis))
            })
            .collect()
    }
}

impl Elements for SolidElements {
    fn count(&self) -> usize {
        self.bricks.len()
    }

    fn functions(&self, element: usize) -> Vec<BasisFunction> {
        self.functions_of(self.bricks[element])
    }

    /// Each half of the grid goes before the plane between them, and so on within each half.
    fn dissection(&self) -> Option<Vec<usize>> {
        let strides = self.lines_m.each_ref().map(|lines| 2 * lines.len());
        let mut pending = vec![strides.map(|stride| 0..stride)];
        let mut order = Vec::new();
        while let Some(steps) = pending.pop() {
            // Planes between bricks have the even steps, and the last of those is a face of the block.
            let planes = |axis: usize| {
                steps[axis].start / 2 + 1..(steps[axis].end / 2).min(strides[axis] / 2 - 1)
            };
            let axis = (0..3).max_by_key(|&axis| planes(axis).len()).unwrap_or(0);
            let middle = planes(axis).start + planes(axis).len() / 2;
            let mut separator = steps.clone();
            if !planes(axis).is_empty() {
                separator[axis] = 2 * middle..2 * middle + 1;
                for half in
                    [steps[axis].start..separator[axis].start, separator[axis].end..steps[axis].end]
                {
                    let mut steps = steps.clone();
                    steps[axis] = half;
                    pending.push(steps);
                }
            }
            let node = |at: [usize; 3]| {
                (0..3).fold(0, |node, axis| node * strides[axis] + separator[axis].start + at[axis])
            };
            order.extend(triples(separator.each_ref().map(|steps| steps.len())).map(node));
        }
        order.reverse();
        Some(order)
    }

    /// The grid's lines on the block's faces.
    fn edges(&self) -> Vec<[Vector3<f64>; 2]> {
        let far_m = self.shape.size_m;
        let mut edges = Vec::new();
        for (axis, lines_m) in self.lines_m.iter().enumerate() {
            let [u, v] =
                [1, 2].map(|step| (axis + step) % 3).map(|other| Vector3::ith(other, far_m[other]));
            let round = [[Vector3::zeros(), u], [u, u + v], [u + v, v], [v, Vector3::zeros()]];
            let images_m =
                self.mirrors.0[axis].iter().flat_map(|_| lines_m).map(|at_m| far_m[axis] - at_m);
            for at_m in lines_m.iter().copied().chain(images_m) {
                edges.extend(round.map(|ends| ends.map(|end| end + Vector3::ith(axis, at_m))));
            }
        }
        edges
    }

    fn is_held(&self, (mut node, slot): BasisFunction) -> bool {
        (0..3).rev().any(|axis| {
            let lines = self.lines_m[axis].len();
            let direction = slot % 3;
            let step = node % (2 * lines);
            node /= 2 * lines;
            match (step == 2 * (lines - 1), self.mirrors.0[axis]) {
                (true, Some(_)) => self.mirrors.holds(axis, direction),
                (true, None) => self.shape.faces.holds(axis, 1, direction),
                _ => step == 0 && self.shape.faces.holds(axis, 0, direction),
            }
        })
    }

    fn matrices(
        &self,
        element: usize,
        material: &Elasticity,
    ) -> Result<[DMatrix<f64>; 2], MeshError> {
        let brick = self.brick(self.bricks[element]);
        let mut moments = Moments {
            values: brick.moments(),
            counts: [0, 1, 2].map(|axis| brick.degrees(axis)),
            half_m: Vector3::from_fn(|axis, _| brick.half_m(axis)),
        };
        let mut mass = DMatrix::zeros(3 * self.products.len(), 3 * self.products.len());
        brick::add_each_way(
            &mut mass,
            material.density_kg_m3,
            &self.pairs.squares(&self.products, &moments),
        );
        if brick.is_cut() {
            moments.values[0] += VOID_STIFFNESS * 8.0 * moments.half_m.product();
        }
        Ok([brick::stiffness(&self.pairs.slopes(&self.products, &moments), material), mass])
    }

    fn motions(&self, point_m: Vector3<f64>) -> Vec<(BasisFunction, Vector3<f64>)> {
        self.line_motions(&[(point_m, 1.0)])
    }

    /// The points differ only in z, so their functions of z are summed first, brick by brick.
    fn line_motions(&self, points_m: &[(Vector3<f64>, f64)]) -> Vec<(BasisFunction, Vector3<f64>)> {
        let fold = |point_m| self.mirrors.fold(point_m, Vector3::from(self.shape.size_m) / 2.0);
        let Some(&(first_m, _)) = points_m.first() else { return Vec::new() };
        let [(column, x), (row, y)] = [0, 1].map(|axis| self.locate(axis, fold(first_m)[0][axis]));
        let mut layers = BTreeMap::new();
        for &(point_m, weight) in points_m {
            let [point_m, factors] = fold(point_m);
            let (layer, values) = self.locate(2, point_m.z);
            let sums = layers.entry(layer).or_insert_with(|| vec![Vector3::zeros(); values.len()]);
            sums.iter_mut().zip(values).for_each(|(sum, z)| *sum += factors * (weight * z[0]));
        }
        let mut all = Vec::new();
        for (layer, z) in layers {
            let value = |axis: usize, [i, j, k]: [usize; 3]| x[i][0] * y[j][0] * z[k][axis];
            let motions = (0..3).flat_map(|axis| {
                self.products.iter().map(move |&product| Vector3::ith(axis, value(axis, product)))
            });
            all.extend(self.functions_of([column, row, layer]).into_iter().zip(motions));
        }
        all
    }
}
