//! From quadratic forms to sparse matrices.
//!
//! Every energy here is ∫ Σ A[αf, βg] · Dα u_f · Dβ u_g over the mesh, where f and g are fields and
//! D₀, D₁, D₂ are the value and the two derivatives. The integrals ∫ Dα Nᵢ · Dβ Nⱼ of the nodes are
//! taken once, and each matrix is a sum of their Kronecker products with blocks of A.

use eigentone_solver::{Job, SymmetricMatrix};
use nalgebra::{DMatrix, Matrix3};
use nalgebra_sparse::pattern::SparsityPattern;

use pulp::{Arch, Simd, WithSimd};

use super::space::Space;
use crate::error::MeshError;
use crate::fem::assembly::pattern;
use crate::fem::basis::triangle;
use crate::fem::dense::{columns, product};
use crate::fem::unknowns::Unknowns;

/// The constant coefficients A of one energy.
#[derive(Debug, Clone)]
pub struct Form(DMatrix<f64>);

impl Form {
    pub(crate) fn zero(fields: usize) -> Self {
        Self(DMatrix::zeros(3 * fields, 3 * fields))
    }

    /// Adds `weight` · Dα u_f · Dβ u_g.
    pub(crate) fn add(&mut self, alpha: usize, f: usize, beta: usize, g: usize, weight: f64) {
        let fields = self.fields();
        self.0[(alpha * fields + f, beta * fields + g)] += weight;
    }

    /// The form's value for the motion whose [`Integrals::moments`] are given.
    pub fn of(&self, moments: &Self) -> f64 {
        self.0.dot(&moments.0)
    }

    fn fields(&self) -> usize {
        self.0.nrows() / 3
    }
}

/// ∫ Dα Nᵢ · Dβ Nⱼ for each pair of nodes i ≥ j that share a triangle.
#[derive(Debug, Clone)]
pub struct Integrals {
    /// For each j, its i in rising order.
    columns: Vec<Vec<(usize, Matrix3<f64>)>>,
}

impl Integrals {
    /// Integrates on the reference triangle once, and maps that onto each triangle.
    pub fn new(space: &Space) -> Self {
        let count = triangle::function_count(space.order);
        let reference = reference_integrals(space.order, triangle::quadrature(space.order));

        let mut columns: Vec<Vec<(usize, Matrix3<f64>)>> = vec![Vec::new(); space.node_count()];
        for (index, nodes) in space.triangle_nodes.iter().enumerate() {
            let (area, [[ux, uy], [vx, vy]]) = space.mesh.frame(index);
            let chain = Matrix3::new(1.0, 0.0, 0.0, 0.0, ux, vx, 0.0, uy, vy);
            let segment = space.mesh.segments.iter().find(|(holder, _)| *holder == index);
            let remainder = segment.map(|(_, segment)| {
                let removed = segment.quadrature(space.order).map(|(point_m, area_m2)| {
                    (space.mesh.coordinates(index, point_m.into()), -area_m2 / (2.0 * area))
                });
                let removed = reference_integrals(space.order, removed);
                reference.iter().zip(removed).map(|(whole, less)| whole + less).collect()
            });
            for (pair, integral) in remainder.as_ref().unwrap_or(&reference).iter().enumerate() {
                let (i, j) = (nodes[pair / count], nodes[pair % count]);
                if i >= j {
                    let column = &mut columns[j];
                    let mapped = area * chain * integral * chain.transpose();
                    match column.binary_search_by_key(&i, |entry| entry.0) {
                        Ok(known) => column[known].1 += mapped,
                        Err(new) => column.insert(new, (i, mapped)),
                    }
                }
            }
        }
        Self { columns }
    }

    /// The lower triangles of K and M, for an inertia that couples no two fields.
    ///
    /// K keeps its zeros between fields, since a factorisation fills them in anyway and runs faster
    /// on whole blocks.
    pub fn matrices(
        &self,
        [stiffness, inertia]: [&Form; 2],
        unknowns: &Unknowns,
        job: Job<'_>,
    ) -> Result<[SymmetricMatrix; 2], MeshError> {
        let fields = stiffness.fields();
        let nodes = self.reordered(unknowns.ranks());
        // Row (g, f) holds the block of A between two fields, and a column the integrals of two nodes.
        let blocks = DMatrix::from_fn(fields * fields, 9, |pair, term| {
            stiffness.0[(term % 3 * fields + pair % fields, term / 3 * fields + pair / fields)]
        });
        let free = |rank: usize| unknowns.at_rank(rank).1.len();
        let entries = |(rank, neighbours): (usize, &Vec<(usize, Matrix3<f64>)>)| {
            free(rank) * neighbours.iter().map(|met| free(met.0)).sum::<usize>()
        };
        let max_entries = nodes.iter().enumerate().map(entries).sum();
        let mut k = SymmetricMatrix::with_capacity(max_entries);
        let mut m = SymmetricMatrix::default();

        let mut sources = Vec::new();
        for (rank, neighbours) in nodes.iter().enumerate() {
            job.check_cancelled()?;
            job.report_fraction(rank as f64 / nodes.len() as f64);
            let Some(&last) = unknowns.at_rank(rank).1.last() else { continue };
            let integrals = neighbours.iter().flat_map(|met| met.1.data.0).flatten().collect();
            let products = blocks.rows(0, (last + 1) * fields)
                * DMatrix::from_vec(9, neighbours.len(), integrals);
            let (places, free_fields) = unknowns.at_rank(rank);
            k.push_node(
                free_fields.len(),
                neighbours.iter().flat_map(|met| unknowns.at_rank(met.0).0),
            );
            sources.clear();
            for (index, met) in neighbours.iter().enumerate() {
                sources
                    .extend(unknowns.at_rank(met.0).1.iter().map(|f| index * products.nrows() + f));
            }
            for (above, (column, &g)) in places.zip(free_fields).enumerate() {
                let products = &products.as_slice()[g * fields..];
                let values = k.column_mut(column).1;
                values
                    .iter_mut()
                    .zip(&sources[above..])
                    .for_each(|(value, &at)| *value = products[at]);
                m.push(neighbours.iter().filter_map(|(met, integral)| {
                    let (places, free) = unknowns.at_rank(*met);
                    // Unless a support holds some, a node's fields are the first few.
                    let offset = (free.get(g) == Some(&g)).then_some(g);
                    let offset = offset.or_else(|| free.binary_search(&g).ok())?;
                    Some(((places.start + offset) as u32, inertia.0[(g, g)] * integral[(0, 0)]))
                }));
            }
        }
        Ok([k, m])
    }

    /// The lower triangle of integrals, with each node replaced by its rank.
    fn reordered(&self, ranks: &[usize]) -> Vec<Vec<(usize, Matrix3<f64>)>> {
        let mut columns = vec![Vec::new(); ranks.len()];
        for (&j, neighbours) in ranks.iter().zip(&self.columns) {
            for (i, integral) in neighbours.iter().map(|(node, integral)| (ranks[*node], integral))
            {
                columns[i.min(j)]
                    .push((i.max(j), if i >= j { *integral } else { integral.transpose() }));
            }
        }
        columns.iter_mut().for_each(|column| column.sort_unstable_by_key(|entry| entry.0));
        columns
    }

    /// Which nodes share a triangle, as a lower triangle.
    pub fn node_graph(&self) -> SparsityPattern {
        pattern(self.columns.len(), self.columns.iter().map(|met| met.iter().map(|entry| entry.0)))
    }

    /// ∫ u_f² for each field of a motion (fields × nodes).
    pub fn squares(&self, motion: &DMatrix<f64>) -> Vec<f64> {
        let sums = Arch::new().dispatch(NeighbourSums::<1> { integrals: self, motion });
        let mut squares = vec![0.0; motion.nrows()];
        for (sums, at_node) in columns(&sums).zip(columns(motion)) {
            let terms = squares.iter_mut().zip(sums.iter().zip(at_node));
            terms.for_each(|(square, (sum, value))| *square += 2.0 * sum * value);
        }
        squares
    }

    /// ∫ Dα u_f · Dβ u_g for a motion, from which `Form::of` gives any energy.
    pub fn moments(&self, motion: &DMatrix<f64>) -> Form {
        let fields = motion.nrows();
        let sums = Arch::new().dispatch(NeighbourSums::<9> { integrals: self, motion });
        let products = product(&sums, &motion.transpose());
        let lower = DMatrix::from_fn(3 * fields, 3 * fields, |row, column| {
            let term = column / fields * 3 + row / fields;
            products[(term * sums.nrows() / 9 + row % fields, column % fields)]
        });
        Form(&lower + lower.transpose())
    }
}

/// The kernel whose row (β, α, f) of column j holds Σᵢ u_f[i] · ∫ Dα Nᵢ · Dβ Nⱼ over the lower triangle and
/// half of the diagonal, for the first few pairs (β, α). The fields are padded to a multiple of four.
struct NeighbourSums<'a, const TERMS: usize> {
    integrals: &'a Integrals,
    motion: &'a DMatrix<f64>,
}

impl<const TERMS: usize> WithSimd for NeighbourSums<'_, TERMS> {
    type Output = DMatrix<f64>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> Self::Output {
        let (fields, nodes) = self.motion.shape();
        let fours = fields.div_ceil(4);
        let mut padded = vec![[0.0; 4]; fours * nodes];
        for (padded, at_node) in padded.chunks_mut(fours).zip(columns(self.motion)) {
            padded.as_flattened_mut()[..fields].copy_from_slice(at_node);
        }
        let mut all = vec![[0.0; 4]; TERMS * fours * nodes];
        for ((j, neighbours), column) in
            self.integrals.columns.iter().enumerate().zip(all.chunks_mut(TERMS * fours))
        {
            for four in 0..fours {
                let mut sums = [[0.0; 4]; TERMS];
                for (i, integral) in neighbours {
                    let share = if *i == j { 0.5 } else { 1.0 };
                    let values = padded[i * fours + four];
                    for (sums, weight) in sums.iter_mut().zip(integral.as_slice()) {
                        for lane in 0..4 {
                            sums[lane] += weight * (share * values[lane]);
                        }
                    }
                }
                (0..TERMS).for_each(|term| column[term * fours + four] = sums[term]);
            }
        }
        DMatrix::from_vec(TERMS * 4 * fours, nodes, all.into_flattened())
    }
}

/// ∫ Dα Nᵢ · Dβ Nⱼ for each pair of shape functions, over weighted points of the reference triangle, as a
/// share of that triangle's area.
fn reference_integrals(
    order: usize,
    points: impl IntoIterator<Item = ([f64; 2], f64)>,
) -> Vec<Matrix3<f64>> {
    let count = triangle::function_count(order);
    let (places, weights): (Vec<_>, Vec<_>) = points.into_iter().unzip();
    let at_place =
        |&place| triangle::shape_functions(order, place).into_iter().flat_map(|jet| jet.0);
    let jets =
        DMatrix::from_vec(3 * count, places.len(), places.iter().flat_map(at_place).collect());
    let weighted = DMatrix::from_fn(places.len(), 3 * count, |place, row| {
        2.0 * weights[place] * jets[(row, place)]
    });
    let products = product(&jets, &weighted);
    (0..count * count)
        .map(|pair| products.fixed_view::<3, 3>(3 * (pair / count), 3 * (pair % count)).into())
        .collect()
}
