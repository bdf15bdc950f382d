//! The sparse LDLᵀ factorisation of K − σM.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::sparse::linalg::SupernodalThreshold;
use faer::sparse::linalg::cholesky::supernodal::SupernodalLdltRef;
use faer::sparse::linalg::cholesky::{
    CholeskySymbolicParams, LdltRef, SymbolicCholesky, SymbolicCholeskyRaw, SymmetricOrdering,
    factorize_symbolic_cholesky,
};
use faer::sparse::{SparseColMatRef, SymbolicSparseColMatRef};
use faer::{Conj, Mat, Par, Side};
use nalgebra_sparse::CscMatrix;
use nalgebra_sparse::pattern::SparsityPattern;

use crate::threads::in_groups;
use crate::{Error, symmetric};

/// 4 GB of f64.
const MOST_FACTOR_ENTRIES: usize = 500_000_000;

/// The part of the work that depends on the pattern alone, and so serves every shift.
pub(crate) struct Analysis(SymbolicCholesky<usize>);

/// The factor at one shift.
pub(crate) struct Factor<'a> {
    symbolic: &'a SymbolicCholesky<usize>,
    values: Vec<f64>,
    /// The last rows of K, which are forces.
    springs: usize,
}

pub(crate) fn faer_pattern(lower: &SparsityPattern) -> SymbolicSparseColMatRef<'_, usize> {
    let size = lower.major_dim();
    SymbolicSparseColMatRef::new_checked(
        size,
        size,
        lower.major_offsets(),
        None,
        lower.minor_indices(),
    )
}

impl Analysis {
    pub(crate) fn new(lower: &SparsityPattern) -> Result<Self, Error> {
        // Solving for a block of columns pays for dense supernodes sooner than faer assumes.
        let settings = CholeskySymbolicParams {
            supernodal_flop_ratio_threshold: SupernodalThreshold(0.4),
            ..Default::default()
        };
        // Without a permutation, faer analyses the upper triangle whichever side it is told of.
        factorize_symbolic_cholesky(
            faer_pattern(&lower.transpose()),
            Side::Upper,
            SymmetricOrdering::Identity,
            settings,
        )
        .ok()
        .filter(|symbolic| symbolic.len_val() <= MOST_FACTOR_ENTRIES)
        .map(Self)
        .ok_or(Error::TooLarge)
    }

    pub(crate) fn factorise(
        &self,
        stiffness: &CscMatrix<f64>,
        mass: &CscMatrix<f64>,
        shift: f64,
    ) -> Result<Factor<'_>, Error> {
        let symbolic = &self.0;
        let shifted = symmetric::shifted_values(stiffness, mass, shift);
        let matrix = SparseColMatRef::new(faer_pattern(stiffness.pattern()), &shifted);
        let mut values = vec![0.0; symbolic.len_val()];
        let mut scratch = MemBuffer::new(
            symbolic.factorize_numeric_ldlt_scratch::<f64>(Par::Seq, Default::default()),
        );
        let (stack, no_regularisation) = (MemStack::new(&mut scratch), Default::default());
        symbolic
            .factorize_numeric_ldlt(
                &mut values,
                matrix,
                Side::Lower,
                no_regularisation,
                Par::Seq,
                stack,
                Default::default(),
            )
            .map_err(|_| Error::Singular)?;
        Ok(Factor { symbolic, values, springs: stiffness.nrows() - mass.nrows() })
    }
}

impl Factor<'_> {
    /// (K − σM)⁻¹b for each column b.
    pub(crate) fn solve(&self, mut columns: Mat<f64>) -> Mat<f64> {
        let (rows, count) = columns.shape();
        columns.resize_with(rows + self.springs, count, |_, _| 0.0);
        // Every group reads the whole factor, so there are as few as two threads can share.
        let width = count.div_ceil(8) * 4;
        in_groups(columns.as_mut(), width.clamp(8, 32), self.values.len(), |group| {
            let needed = self.symbolic.solve_in_place_scratch::<f64>(group.ncols(), Par::Seq);
            LdltRef::new(self.symbolic, &self.values).solve_in_place_with_conj(
                Conj::No,
                group,
                Par::Seq,
                MemStack::new(&mut MemBuffer::new(needed)),
            );
        });
        columns.truncate(rows, count);
        columns
    }

    /// The eigenvalues below the shift. Each gives D a negative entry, as does each spring.
    pub(crate) fn values_below(&self) -> Result<usize, Error> {
        self.negative_pivots().checked_sub(self.springs).ok_or(Error::Singular)
    }

    fn negative_pivots(&self) -> usize {
        match self.symbolic.raw() {
            SymbolicCholeskyRaw::Simplicial(columns) => {
                let diagonal = &columns.col_ptr()[..columns.ncols()];
                diagonal.iter().filter(|&&entry| self.values[entry] < 0.0).count()
            }
            SymbolicCholeskyRaw::Supernodal(supernodes) => {
                let factor = SupernodalLdltRef::new(supernodes, &self.values);
                (0..supernodes.n_supernodes())
                    .map(|index| factor.supernode(index).val())
                    .map(|block| (0..block.ncols()).filter(|&i| block[(i, i)] < 0.0).count())
                    .sum()
            }
        }
    }
}
