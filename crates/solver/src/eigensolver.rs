//! The eigensolver: Lanczos on a shifted factor, with an inertia count as its proof.

use std::borrow::Cow;
use std::sync::Arc;

use nalgebra::{DMatrix, DMatrixView, DVector, DVectorView};
use rayon::prelude::*;

use crate::block::{self, Block, LANES};
use crate::factor::{Factor, Purpose};
use crate::lanczos::{self, LanczosRequest};
use crate::{Eigenpairs, Error, Job, Pencil, Search, SymmetricMatrix, dense};

/// A start of more columns is not used, since one block of noise reaches them with less work.
pub const MAX_GUESSES: usize = 3 * LANES;

/// One eigenproblem on a pencil.
pub struct Eigensolver {
    pub(crate) pencil: Arc<Pencil>,
    /// The unknowns that stay at zero, in rising order.
    pub(crate) held: Vec<usize>,
}

impl Eigensolver {
    /// The problem on matrices of its own, as [`Pencil::new`] takes them.
    pub fn new(
        stiffness: impl Into<SymmetricMatrix>,
        mass: impl Into<SymmetricMatrix>,
    ) -> Result<Self, Error> {
        Ok(Self::holding(Pencil::new(stiffness.into(), mass.into())?.into(), Vec::new()))
    }

    /// The problem that holds some rising unknowns at zero. They lie beyond [`Pencil::sharing`].
    pub fn holding(pencil: Arc<Pencil>, held: Vec<usize>) -> Self {
        Self { pencil, held }
    }

    /// The size of M, which is the length of a vector.
    pub(crate) fn size(&self) -> usize {
        self.pencil.mass.size()
    }

    /// The unknowns that are not held.
    pub fn unknowns(&self) -> usize {
        self.size() - self.held.len()
    }

    /// The lowest pairs that the iteration finds. It can skip one; see [`Self::complete`].
    pub fn lowest<'a>(
        &self,
        search: Search<'_>,
        job: impl Into<Job<'a>>,
    ) -> Result<Eigenpairs, Error> {
        let job = job.into();
        let size = self.size();
        let search = Search { count: search.count.min(self.unknowns()), ..search };
        let dense = job.dense.filter(|dense| dense.takes(size));
        if search.count == 0 {
            return Ok(Eigenpairs::unsolved(DMatrix::zeros(size, 0)));
        } else if dense.is_none() && self.is_worth_slicing(search.count) {
            return self.sliced(search, 1, job);
        }
        let factor = job.within(0.0..0.5, |job| self.definite_factor(search.shift, job))?;
        let iterate = |known: Option<&DMatrix<f64>>| {
            let (start, is_warm) = self.start(known, search.count);
            let request = LanczosRequest { is_warm, ..LanczosRequest::lowest(search) };
            job.within(0.5..1.0, |job| lanczos::run(&factor, start, request, job))
        };
        let Some(dense) = dense else { return iterate(search.start) };
        let is_met = |residual: &&f64| **residual <= search.residual;
        match dense::lowest(dense, &factor, &self.held, search) {
            Ok(pairs) if pairs.residuals.iter().filter(is_met).count() == search.count => Ok(pairs),
            Ok(pairs) => {
                dense.fell_short();
                iterate(Some(&pairs.vectors))
            }
            Err(cause) => {
                dense.fall_back(cause).map_err(Error::Device).and_then(|()| iterate(search.start))
            }
        }
    }

    /// A function that gives (K − σM)⁻¹b for each column b, at a shift below the spectrum.
    pub fn static_solver<'a>(
        &'a self,
        shift: f64,
        job: Job<'a>,
    ) -> Result<impl Fn(&DMatrix<f64>) -> Result<DMatrix<f64>, Error> + Sync + 'a, Error> {
        let factor = self.definite_factor(shift, job)?;
        Ok(move |loads: &DMatrix<f64>| {
            let solved =
                block::split(loads.as_view()).into_iter().map(|block| factor.solve(block, job));
            let blocks = solved.collect::<Result<Vec<_>, _>>()?;
            Ok(loads
                .map_with_location(|row, column, _| blocks[column / LANES][row].0[column % LANES]))
        })
    }

    /// The blocks to start from, and whether they hold a guess at nearly every pair.
    fn start(&self, known: Option<&DMatrix<f64>>, count: usize) -> (Vec<Block>, bool) {
        let mut noise = lanczos::random_blocks(&self.pencil.mass, 1, 0);
        self.held.iter().for_each(|&unknown| noise[0][unknown] = Default::default());
        let Some(known) = known.filter(|known| (1..=MAX_GUESSES).contains(&known.ncols())) else {
            return (noise, false);
        };
        let mut blocks = block::split(known.as_view());
        let taken = (known.ncols() - 1) % LANES + 1;
        for (row, noise) in blocks.last_mut().into_iter().flatten().zip(noise.remove(0)) {
            row.0[taken..].copy_from_slice(&noise.0[taken..]);
        }
        (blocks, known.ncols() + count / 6 >= count)
    }

    pub(crate) fn definite_factor(&self, shift: f64, job: Job<'_>) -> Result<Factor<'_>, Error> {
        let factor = Factor::new(&self.pencil, &self.held, shift, Purpose::Solving, job)?;
        if factor.values_below()? > 0 { Err(Error::Singular) } else { Ok(factor) }
    }

    /// LDLᵀ does not pivot, so within the spectrum it can meet a zero; a nudge moves that away.
    pub(crate) fn factor_near(
        &self,
        shift: f64,
        purpose: Purpose,
        job: Job<'_>,
    ) -> Result<Factor<'_>, Error> {
        let factor = |shift| Factor::new(&self.pencil, &self.held, shift, purpose, job);
        factor(shift).or_else(|_| factor(shift * (1.0 + 1e-7)))
    }

    /// Roughly how far rounding in K may have moved the eigenvalue of an M-normalised vector.
    ///
    /// Its energy is a sum of terms that all but cancel, and each has its own rounding.
    pub fn rounding(&self, vectors: &DMatrix<f64>) -> Vec<f64> {
        let diagonal = DVector::from_fn(self.size(), |at, _| self.pencil.stiffness.column(at).1[0]);
        let of_vector = |vector: DVectorView<'_, f64>| {
            let squares = vector.as_slice().iter().map(|x| x * x).collect();
            f64::EPSILON * diagonal.dot(&DVector::from_vec(squares))
        };
        vectors.column_iter().map(of_vector).collect()
    }

    /// For each of some coarser models, the eigenvalue that each M-normalised vector of this one has
    /// there, to first order in their difference, with no eigensolve. Each model comes with the place
    /// here of each of its unknowns.
    ///
    /// The vector's inertia f = M x is put on that model, whose compliance fᵀ(K − σM)⁻¹f is then
    /// 1/(λ − σ).
    pub fn coarse_eigenvalues(
        &self,
        coarser: &[(Self, Vec<Option<usize>>)],
        vectors: DMatrixView<'_, f64>,
        shift: f64,
        job: Job<'_>,
    ) -> Result<Vec<Vec<f64>>, Error> {
        let job = job.quiet();
        let factors = coarser.par_iter().map(|(solver, _)| solver.definite_factor(shift, job));
        let factors = factors.collect::<Result<Vec<_>, _>>()?;
        let of_block = |first: usize| {
            let count = LANES.min(vectors.ncols() - first);
            let inertia =
                block::multiply(&self.pencil.mass, &block::split(vectors.columns(first, count))[0]);
            let at = |place: &Option<usize>| place.map(|place| inertia[place]).unwrap_or_default();
            let each = factors.iter().zip(coarser);
            each.map(|(factor, (_, places))| {
                factor.compliances(places.iter().map(at).collect(), job)
            })
            .collect()
        };
        let blocks = (0..vectors.ncols()).into_par_iter().step_by(LANES).map(of_block);
        let blocks = blocks.collect::<Result<Vec<Vec<_>>, Error>>()?;
        let of_model = |model: usize| {
            let compliances = blocks.iter().flat_map(|block| block[model]).take(vectors.ncols());
            compliances.map(|compliance| shift + compliance.recip()).collect()
        };
        Ok((0..coarser.len()).map(of_model).collect())
    }

    /// The motion nearest in energy to each of some eigenvectors, among those of the unknowns that are kept. It is
    /// what the mode's own inertia does to the smaller model.
    pub fn projections(
        &self,
        is_kept: &[bool],
        values: &[f64],
        vectors: DMatrixView<'_, f64>,
        shift: f64,
        job: Job<'_>,
    ) -> Result<DMatrix<f64>, Error> {
        let Pencil { stiffness, mass, .. } = &*self.pencil;
        // The rows of springs come after those of the unknowns, and all are kept.
        let rows = is_kept.iter().copied().chain(std::iter::repeat(true)).take(stiffness.size());
        let mut next = 0..;
        let places: Vec<_> = rows.map(|is_kept| is_kept.then(|| next.next()).flatten()).collect();
        let smaller = Self::new(stiffness.restricted(&places), mass.restricted(&places))?;
        let factor = smaller.definite_factor(shift, job)?;
        let mut projections = DMatrix::zeros(self.size(), vectors.ncols());
        for (index, block) in block::split(vectors).iter().enumerate() {
            let inertia = block::multiply(mass, block)
                .into_iter()
                .zip(is_kept)
                .filter(|row| *row.1)
                .map(|row| row.0);
            let moved = factor.solve(inertia.collect(), job)?;
            for (column, value) in values.iter().enumerate().skip(index * LANES).take(LANES) {
                for (entry, place) in projections.column_mut(column).iter_mut().zip(&places) {
                    *entry = place.map_or(0.0, |place| {
                        moved[place as usize].0[column % LANES] * (value - shift)
                    });
                }
            }
        }
        Ok(projections)
    }

    /// The number of eigenvalues below a positive `ceiling`, by Sylvester's law of inertia.
    pub fn count_below<'a>(&self, ceiling: f64, job: impl Into<Job<'a>>) -> Result<usize, Error> {
        self.factor_near(ceiling, Purpose::Counting, job.into())?.values_below()
    }

    /// `found`, with any pair filled in that was skipped below a `ceiling`, or below its highest value
    /// if that is lower. A value at the ceiling may itself repeat more often than it is listed.
    /// It is `None` if no pair was skipped.
    pub fn complete<'a>(
        &self,
        found: &Eigenpairs,
        ceiling: f64,
        search: Search<'_>,
        job: impl Into<Job<'a>>,
    ) -> Result<Option<Eigenpairs>, Error> {
        const ATTEMPTS: usize = 6;
        // The count is taken in a gap, clear of the rounding in the values either side.
        let under = |value: f64| value - 1e-4 * (value - search.shift);
        let above = found.values.partition_point(|&value| value < ceiling);
        let mut marks = found.values[..above].to_vec();
        marks.extend((above < found.values.len()).then_some(ceiling));
        let clear = marks.windows(2).rfind(|pair| pair[0] < under(under(pair[1])));
        let Some(&highest) = clear.map(|pair| &pair[1]).or(marks.first()) else {
            return Ok(None);
        };
        let ceiling = under(highest);
        let job = job.into();
        let exact = self.count_below(ceiling, job)?;
        let below = |found: &Eigenpairs| found.values.partition_point(|&value| value < ceiling);
        if below(found) >= exact {
            return Ok(None);
        }
        let count = found.values.len() + exact - below(found);
        let mut found = Cow::Borrowed(found);
        for attempt in 0..ATTEMPTS {
            let search = Search::new(count, search.shift, search.residual / (1 << attempt) as f64);
            let more = if self.is_worth_slicing(count) {
                self.sliced(search, 2 << attempt, job)?
            } else {
                let extra = (exact - below(&found) + attempt).div_ceil(LANES);
                let mut start = block::split(found.vectors.as_view());
                start.extend(lanczos::random_blocks(&self.pencil.mass, extra, attempt as u64 + 1));
                let factor = self.definite_factor(search.shift, job)?;
                lanczos::run(&factor, start, LanczosRequest::lowest(search), job)?
            };
            if below(&more) >= exact {
                return Ok(Some(more));
            }
            found = Cow::Owned(more);
        }
        Err(Error::NotConverged)
    }
}
