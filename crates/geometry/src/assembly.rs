//! From quadratic forms to sparse matrices.
//!
//! Every energy here is ∫ Σ A[αf, βg] · Dα u_f · Dβ u_g over the mesh, where f and g are fields and
//! D₀, D₁, D₂ are the value and the two derivatives. The integrals ∫ Dα Nᵢ · Dβ Nⱼ of the nodes are
//! taken once, and each matrix is a sum of their Kronecker products with blocks of A.

use nalgebra::{DMatrix, DVector, Matrix3, Vector3};
use nalgebra_sparse::CscMatrix;
use nalgebra_sparse::pattern::SparsityPattern;

use crate::basis::triangle;
use crate::elements::pattern;
use crate::{Space, Unknowns};

/// The constant coefficients A of one energy.
#[derive(Debug, Clone)]
pub struct Form(DMatrix<f64>);

impl Form {
    pub(crate) fn zero(fields: usize) -> Self {
        Self(DMatrix::zeros(3 * fields, 3 * fields))
    }

    /// Adds `weight` · Dα u_f · Dβ u_g, for `(α, f)` and `(β, g)`.
    pub(crate) fn add(
        &mut self,
        (alpha, f): (usize, usize),
        (beta, g): (usize, usize),
        weight: f64,
    ) {
        let fields = self.fields();
        self.0[(alpha * fields + f, beta * fields + g)] += weight;
    }

    /// Its value for the motion whose [`Integrals::moments`] these are.
    pub fn of(&self, moments: &Self) -> f64 {
        self.0.dot(&moments.0)
    }

    fn fields(&self) -> usize {
        self.0.nrows() / 3
    }

    fn block(&self, f: usize, g: usize) -> Matrix3<f64> {
        let fields = self.fields();
        Matrix3::from_fn(|alpha, beta| self.0[(alpha * fields + f, beta * fields + g)])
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
        let mut reference = vec![Matrix3::zeros(); count * count];
        for (place, weight) in triangle::quadrature(space.order) {
            let jets: Vec<_> = triangle::shape_functions(space.order, place)
                .iter()
                .map(|jet| Vector3::from(jet.0))
                .collect();
            for (pair, sum) in reference.iter_mut().enumerate() {
                *sum += 2.0 * weight * jets[pair / count] * jets[pair % count].transpose();
            }
        }

        let mut columns: Vec<Vec<(usize, Matrix3<f64>)>> = vec![Vec::new(); space.node_count()];
        for (index, nodes) in space.triangle_nodes.iter().enumerate() {
            let (area, [[ux, uy], [vx, vy]]) = space.mesh.frame(index);
            let chain = Matrix3::new(1.0, 0.0, 0.0, 0.0, ux, vx, 0.0, uy, vy);
            for (pair, integral) in reference.iter().enumerate() {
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

    /// The lower triangle of a stiffness matrix. It keeps its zeros between fields, since a
    /// factorisation fills them in anyway and runs faster on whole blocks.
    pub fn stiffness(&self, form: &Form, unknowns: &Unknowns) -> CscMatrix<f64> {
        let fields = form.fields();
        let blocks: Vec<Vec<_>> =
            (0..fields).map(|g| (0..fields).map(|f| form.block(f, g)).collect()).collect();
        self.assemble(unknowns, fields, |(column, g), rank, integral, rows, values| {
            let (places, free) = unknowns.at_rank(rank);
            let first = column.max(places.start);
            let blocks = &blocks[g];
            values.extend(free[first - places.start..].iter().map(|&f| blocks[f].dot(integral)));
            rows.extend(first..places.end);
        })
    }

    /// The lower triangle of a mass matrix, for an inertia that couples no two fields.
    pub fn mass(&self, form: &Form, unknowns: &Unknowns) -> CscMatrix<f64> {
        let blocks: Vec<_> = (0..form.fields()).map(|g| form.block(g, g)).collect();
        self.assemble(unknowns, 1, |(_, g), rank, integral, rows, values| {
            let (places, free) = unknowns.at_rank(rank);
            if let Ok(offset) = free.binary_search(&g) {
                rows.push(places.start + offset);
                values.push(blocks[g].dot(integral));
            }
        })
    }

    /// Calls `append` with each column and its field, the rank of each node that it meets, and
    /// their integrals. It adds up to `most_fields` rows and values.
    fn assemble(
        &self,
        unknowns: &Unknowns,
        most_fields: usize,
        append: impl Fn((usize, usize), usize, &Matrix3<f64>, &mut Vec<usize>, &mut Vec<f64>),
    ) -> CscMatrix<f64> {
        let nodes = self.reordered(unknowns.ranks());
        let free = |rank: usize| unknowns.at_rank(rank).1.len();
        let entries = |(rank, neighbours): (usize, &Vec<(usize, Matrix3<f64>)>)| {
            free(rank) * neighbours.iter().map(|met| free(met.0).min(most_fields)).sum::<usize>()
        };
        let most = nodes.iter().enumerate().map(entries).sum();
        let (mut offsets, mut rows, mut values) =
            (vec![0], Vec::with_capacity(most), Vec::with_capacity(most));

        for (rank, neighbours) in nodes.iter().enumerate() {
            let (places, free) = unknowns.at_rank(rank);
            for column in places.zip(free.iter().copied()) {
                for (met, integral) in neighbours {
                    append(column, *met, integral, &mut rows, &mut values);
                }
                offsets.push(rows.len());
            }
        }
        let size = offsets.len() - 1;
        CscMatrix::try_from_csc_data(size, size, offsets, rows, values)
            .expect("rows rise within each column")
    }

    /// The same lower triangle with each node replaced by its rank.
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
    pub fn squares(&self, motion: &DMatrix<f64>) -> DVector<f64> {
        let mut squares = DVector::zeros(motion.nrows());
        for (j, neighbours) in self.columns.iter().enumerate() {
            for (i, integral) in neighbours {
                let weight = if *i == j { 1.0 } else { 2.0 } * integral[(0, 0)];
                squares.cmpy(weight, &motion.column(*i), &motion.column(j), 1.0);
            }
        }
        squares
    }

    /// ∫ Dα u_f · Dβ u_g for a motion, from which [`Form::of`] gives any energy.
    pub fn moments(&self, motion: &DMatrix<f64>) -> Form {
        let fields = motion.nrows();
        // Row (β, α, f) of column j holds Σᵢ u_f[i] · ∫ Dα Nᵢ · Dβ Nⱼ over the lower triangle.
        let mut sums = DMatrix::<f64>::zeros(9 * fields, motion.ncols());
        for ((j, neighbours), sum) in
            self.columns.iter().enumerate().zip(sums.as_mut_slice().chunks_mut(9 * fields))
        {
            for (i, integral) in neighbours {
                let (share, at_node) =
                    (if *i == j { 0.5 } else { 1.0 }, &motion.as_slice()[i * fields..][..fields]);
                for (part, weight) in sum.chunks_mut(fields).zip(integral) {
                    part.iter_mut()
                        .zip(at_node)
                        .for_each(|(sum, value)| *sum += share * weight * value);
                }
            }
        }
        let products = sums * motion.transpose();
        let lower = DMatrix::from_fn(3 * fields, 3 * fields, |row, column| {
            products[(column / fields * 3 * fields + row, column % fields)]
        });
        Form(&lower + lower.transpose())
    }
}
