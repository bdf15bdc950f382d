//! From quadratic forms to sparse matrices.
//!
//! Every energy here is ∫ Σ A[αf, βg] · Dα u_f · Dβ u_g over the mesh, where f and g are fields and
//! D₀, D₁, D₂ are the value and the two derivatives. The integrals ∫ Dα Nᵢ · Dβ Nⱼ of the nodes are
//! taken once, and each matrix is a sum of their Kronecker products with blocks of A.

use nalgebra::{DMatrix, DVector, DVectorView, Matrix3, Vector3};
use nalgebra_sparse::CscMatrix;
use nalgebra_sparse::pattern::SparsityPattern;

use crate::Space;
use crate::basis::triangle;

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
        let fields = self.0.nrows() / 3;
        self.0[(alpha * fields + f, beta * fields + g)] += weight;
    }

    /// Its value for the motion whose [`Integrals::moments`] these are.
    pub fn of(&self, moments: &Self) -> f64 {
        self.0.dot(&moments.0)
    }

    fn block(&self, f: usize, g: usize) -> Matrix3<f64> {
        let fields = self.0.nrows() / 3;
        Matrix3::from_fn(|alpha, beta| self.0[(alpha * fields + f, beta * fields + g)])
    }
}

/// Which (node, field) pairs are free to move, and their places in a vector.
#[derive(Debug, Clone)]
pub struct Unknowns {
    fields: usize,
    /// The nodes in the order of their unknowns. Each node's are together, as one dense block.
    order: Vec<usize>,
    /// For each node, each field's place.
    places: Vec<Option<usize>>,
    count: usize,
}

impl Unknowns {
    /// Numbers every pair that `is_held(node, field)` leaves free, taking the nodes in `order`.
    pub fn new(order: &[usize], fields: usize, is_held: impl Fn(usize, usize) -> bool) -> Self {
        let (mut places, mut count) = (vec![None; order.len() * fields], 0);
        for &node in order {
            for field in (0..fields).filter(|&field| !is_held(node, field)) {
                places[node * fields + field] = Some(count);
                count += 1;
            }
        }
        Self { fields, order: order.to_vec(), places, count }
    }

    /// A vector as coefficients, fields × nodes.
    pub fn coefficients(&self, vector: DVectorView<'_, f64>) -> DMatrix<f64> {
        let values = self.places.iter().map(|place| place.map_or(0.0, |place| vector[place]));
        DMatrix::from_iterator(self.fields, self.places.len() / self.fields, values)
    }

    /// Sets of coefficients as columns. They may come from lower orders on the same mesh.
    pub fn columns<'a>(
        &self,
        sets: impl ExactSizeIterator<Item = &'a DMatrix<f64>>,
    ) -> DMatrix<f64> {
        let mut columns = DMatrix::zeros(self.count, sets.len());
        for (index, coefficients) in sets.enumerate() {
            for (node, values) in coefficients.column_iter().enumerate() {
                for (place, &value) in self.of_node(node).iter().zip(&values) {
                    if let Some(place) = *place {
                        columns[(place, index)] = value;
                    }
                }
            }
        }
        columns
    }

    fn of_node(&self, node: usize) -> &[Option<usize>] {
        &self.places[node * self.fields..][..self.fields]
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
        self.assemble(form, unknowns, |_| true)
    }

    /// The lower triangle of a mass matrix, without its zeros between fields.
    pub fn mass(&self, form: &Form, unknowns: &Unknowns) -> CscMatrix<f64> {
        self.assemble(form, unknowns, |block| block.amax() > 0.0)
    }

    fn assemble(
        &self,
        form: &Form,
        unknowns: &Unknowns,
        keep: impl Fn(&Matrix3<f64>) -> bool,
    ) -> CscMatrix<f64> {
        let fields = unknowns.fields;
        let coupled_to = |g: usize| {
            (0..fields).map(|f| (f, form.block(f, g))).filter(|pair| keep(&pair.1)).collect()
        };
        let couplings: Vec<Vec<_>> = (0..fields).map(coupled_to).collect();
        let most = self.columns.iter().map(Vec::len).sum::<usize>()
            * couplings.iter().map(Vec::len).sum::<usize>();
        let (mut offsets, mut rows, mut values) =
            (vec![0], Vec::with_capacity(most), Vec::with_capacity(most));

        for (&j, neighbours) in unknowns.order.iter().zip(self.reordered(&unknowns.order)) {
            for (column, coupled) in unknowns.of_node(j).iter().zip(&couplings) {
                let Some(column) = *column else { continue };
                for (rank, integral) in &neighbours {
                    let places = unknowns.of_node(unknowns.order[*rank]);
                    for (f, block) in coupled {
                        if let Some(row) = places[*f].filter(|&row| row >= column) {
                            rows.push(row);
                            values.push(block.dot(integral));
                        }
                    }
                }
                offsets.push(rows.len());
            }
        }
        CscMatrix::try_from_csc_data(unknowns.count, unknowns.count, offsets, rows, values)
            .expect("rows rise within each column")
    }

    /// The same lower triangle with each node replaced by its rank in `order`.
    fn reordered(&self, order: &[usize]) -> Vec<Vec<(usize, Matrix3<f64>)>> {
        let mut ranks = vec![0; order.len()];
        order.iter().enumerate().for_each(|(rank, &node)| ranks[node] = rank);
        let mut columns = vec![Vec::new(); order.len()];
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
        let (mut offsets, mut rows) = (vec![0], Vec::new());
        for neighbours in &self.columns {
            rows.extend(neighbours.iter().map(|entry| entry.0));
            offsets.push(rows.len());
        }
        let size = self.columns.len();
        SparsityPattern::try_from_offsets_and_indices(size, size, offsets, rows)
            .expect("rows rise within each column")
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
