//! A block with tunnels, by 3-D elasticity on a grid of bricks that ignores them.
//!
//! The tunnels enter through the integrals, which cover only the material in each brick. This is
//! the finite cell method: it needs no mesher, tunnels may cross, and it converges as fast as
//! curved elements would. A brick has the products of line functions whose degrees sum to at most
//! its order.

mod quadrature;

use nalgebra::{DMatrix, Vector3};

use crate::basis::line;
use crate::elasticity::VOIGT;
use crate::shape::Bore;
use crate::{Elasticity, Elements, Function, MeshError, SolidShape};
use quadrature::{Brick, Product};

/// A tunnel keeps this share of the stiffness, so that a function that barely reaches the material
/// cannot make K singular. It costs about 10⁻⁵ cent.
const VOID_STIFFNESS: f64 = 1e-9;
/// Bricks grow by this share of their distance from a tunnel.
const GROWTH: f64 = 1.0;

/// The nodes are the grid's corners, edges, faces and bricks, as a grid of twice the density.
pub struct SolidElements {
    bores: Vec<Bore>,
    order: usize,
    lines_m: [Vec<f64>; 3],
    /// Those with any material, by their index along each axis.
    bricks: Vec<[usize; 3]>,
    /// A brick's functions, as indices of line functions, each with its slot at its node.
    products: Vec<([usize; 3], usize)>,
}

impl SolidElements {
    /// Bricks no larger than `largest_m`, nor than `radii` times the radius of a tunnel that they meet.
    pub fn new(
        shape: &SolidShape,
        marks: &[Bore],
        largest_m: f64,
        radii: f64,
        order: usize,
    ) -> Self {
        let lines_m = [0, 1, 2].map(|axis| {
            let near =
                |x: f64, bore: &Bore| match bore.across.iter().position(|&other| other == axis) {
                    Some(place) => {
                        radii * bore.radius_m
                            + GROWTH * ((x - bore.centre_m[place]).abs() - bore.radius_m).max(0.0)
                    }
                    None => {
                        1.5 * radii * bore.radius_m
                            + GROWTH * x.min(shape.size_m[axis] - x).max(0.0)
                    }
                };
            divide(shape.size_m[axis], |x| {
                shape.bores.iter().chain(marks).map(|bore| near(x, bore)).fold(largest_m, f64::min)
            })
        });
        let mut elements = Self {
            bores: shape.bores.clone(),
            order,
            lines_m,
            bricks: Vec::new(),
            products: products(order),
        };
        let counts = elements.lines_m.each_ref().map(|lines| lines.len() - 1);
        elements.bricks =
            triples(counts).filter(|&index| !elements.brick(index).is_empty()).collect();
        elements
    }

    /// An upper bound on the entries of K, known before anything large is built.
    pub fn most_entries(&self) -> usize {
        self.bricks.len() * (3 * self.products.len()).pow(2) / 2
    }

    fn brick(&self, index: [usize; 3]) -> Brick {
        Brick::new(
            [0, 1, 2].map(|axis| [0, 1].map(|end| self.lines_m[axis][index[axis] + end])),
            &self.bores,
            self.order,
        )
    }

    fn functions_of(&self, index: [usize; 3]) -> Vec<Function> {
        let node = |product: [usize; 3]| {
            (0..3).fold(0, |node, axis| {
                let step = if product[axis] == self.order { 2 } else { product[axis].min(1) };
                node * 2 * self.lines_m[axis].len() + 2 * index[axis] + step
            })
        };
        (0..3)
            .flat_map(|axis| {
                self.products.iter().map(move |&(product, slot)| (node(product), 3 * slot + axis))
            })
            .collect()
    }

    /// ∫ Dα Nᵢ · Dβ Nⱼ, where D₃ is the value itself.
    fn integrals(&self, terms: &[Product], [alpha, beta]: [usize; 2]) -> DMatrix<f64> {
        let (count, size) = (self.products.len(), self.order + 1);
        // For each axis, each term's integral of each pair of line functions, with the terms together.
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let part = |term: usize| {
                &terms[term][axis][usize::from(alpha == axis)][usize::from(beta == axis)]
            };
            DMatrix::from_fn(terms.len(), size * size, |term, pair| part(term)[pair])
        });
        // Products that share their x and y, such as the two ends of an edge, share that factor.
        let mut sums = DMatrix::zeros(count, count);
        let mut sorted: Vec<_> = self.products.iter().map(|product| product.0).zip(0..).collect();
        sorted.sort_unstable();
        let runs: Vec<_> = sorted.chunk_by(|a, b| a.0[..2] == b.0[..2]).collect();
        let factors = DMatrix::from_fn(runs.len().pow(2), terms.len(), |pair, term| {
            let ([i, j, _], [a, b, _]) =
                (runs[pair % runs.len()][0].0, runs[pair / runs.len()][0].0);
            x[(term, i + size * a)] * y[(term, j + size * b)]
        });
        let whole = factors * z;
        for (pair, row) in whole.row_iter().enumerate() {
            for &([.., c], column) in runs[pair / runs.len()] {
                runs[pair % runs.len()]
                    .iter()
                    .for_each(|&([.., k], index)| sums[(index, column)] = row[k + size * c]);
            }
        }
        sums
    }
}

impl Elements for SolidElements {
    fn count(&self) -> usize {
        self.bricks.len()
    }

    fn functions(&self, element: usize) -> Vec<Function> {
        self.functions_of(self.bricks[element])
    }

    /// The grid's lines on the block's faces.
    fn edges(&self) -> Vec<[Vector3<f64>; 2]> {
        let far_m = Vector3::from_fn(|axis, _| self.lines_m[axis][self.lines_m[axis].len() - 1]);
        let mut edges = Vec::new();
        for (axis, lines_m) in self.lines_m.iter().enumerate() {
            let [u, v] =
                [1, 2].map(|step| (axis + step) % 3).map(|other| Vector3::ith(other, far_m[other]));
            let round = [[Vector3::zeros(), u], [u, u + v], [u + v, v], [v, Vector3::zeros()]];
            for &at_m in lines_m {
                edges.extend(round.map(|ends| ends.map(|end| end + Vector3::ith(axis, at_m))));
            }
        }
        edges
    }

    fn is_held(&self, _: Function) -> bool {
        false
    }

    fn matrices(
        &self,
        element: usize,
        material: &Elasticity,
    ) -> Result<[DMatrix<f64>; 2], MeshError> {
        let (brick, count) = (self.brick(self.bricks[element]), self.products.len());
        let mut terms = brick.material();
        let squares = self.integrals(&terms, [3, 3]) * material.density_kg_m3;
        terms.extend(brick.is_cut().then(|| brick.whole(VOID_STIFFNESS)));

        let [mut stiffness, mut mass] = [(); 2].map(|()| DMatrix::zeros(3 * count, 3 * count));
        for (alpha, beta) in (0..3).flat_map(|alpha| (0..=alpha).map(move |beta| (alpha, beta))) {
            let integrals =
                self.integrals(&terms, [alpha, beta]) * if alpha == beta { 0.5 } else { 1.0 };
            for (f, g) in (0..9).map(|pair| (pair / 3, pair % 3)) {
                let modulus = material.stiffness_pa[(VOIGT[f][alpha], VOIGT[g][beta])];
                if modulus != 0.0 {
                    stiffness
                        .view_mut((f * count, g * count), (count, count))
                        .zip_apply(&integrals, |sum, value| *sum += modulus * value);
                }
            }
        }
        (0..3).for_each(|axis| {
            mass.view_mut((axis * count, axis * count), (count, count)).copy_from(&squares)
        });
        Ok([stiffness.transpose() + stiffness, mass])
    }

    fn motions(&self, point_m: Vector3<f64>) -> Vec<(Function, Vector3<f64>)> {
        let index = [0, 1, 2].map(|axis| {
            let lines = &self.lines_m[axis];
            lines.partition_point(|&x| x <= point_m[axis]).clamp(1, lines.len() - 1) - 1
        });
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let [start, end] = [0, 1].map(|end| self.lines_m[axis][index[axis] + end]);
            line::shape_functions(self.order, 2.0 * (point_m[axis] - start) / (end - start) - 1.0)
        });
        let values = self.products.iter().map(|&([i, j, k], _)| x[i].0[0] * y[j].0[0] * z[k].0[0]);
        let motions =
            (0..3).flat_map(|axis| values.clone().map(move |value| Vector3::ith(axis, value)));
        self.functions_of(index).into_iter().zip(motions).collect()
    }
}

fn triples([x, y, z]: [usize; 3]) -> impl Iterator<Item = [usize; 3]> {
    (0..x * y * z).map(move |index| [index / (y * z), index / z % y, index % z])
}

/// The products that a brick has. Slots count them by degree, so that they last as the order rises.
fn products(order: usize) -> Vec<([usize; 3], usize)> {
    let degree = |index: usize| if index == 0 || index == order { 0 } else { index + 1 };
    let total = |product: &[usize; 3]| product.map(degree).iter().sum::<usize>();
    let mut all: Vec<_> =
        triples([order + 1; 3]).filter(|product| total(product) <= order).collect();
    all.sort_by_key(total);
    let node =
        |product: &[usize; 3]| product.map(|index| if index == order { 2 } else { index.min(1) });
    let slot = |place: usize| {
        all[..place].iter().filter(|earlier| node(earlier) == node(&all[place])).count()
    };
    (0..all.len()).map(|place| (all[place], slot(place))).collect()
}

/// Marks from 0 to `length_m`, evenly spaced in units of the size that is wanted at each place.
fn divide(length_m: f64, size_at: impl Fn(f64) -> f64) -> Vec<f64> {
    const STEPS: usize = 2000;
    let (step_m, mut counts) = (length_m / STEPS as f64, vec![0.0]);
    for step in 0..STEPS {
        counts.push(counts[step] + step_m / size_at((step as f64 + 0.5) * step_m));
    }
    let pieces = counts[STEPS].ceil();
    let mark = |piece: usize| {
        step_m
            * counts.partition_point(|&count| count < counts[STEPS] * piece as f64 / pieces) as f64
    };
    let mut marks: Vec<_> = (0..pieces as usize).map(mark).chain([length_m]).collect();
    marks.dedup();
    marks
}
