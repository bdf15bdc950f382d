//! The eigensolver: Lanczos on a shifted factor, with an inertia count as its proof.

use std::slice;

use nalgebra::{DMatrix, DMatrixView, DVectorView};
use rayon::prelude::*;

use crate::block::{self, Block, LANES};
use crate::factor::{Factor, Purpose};
use crate::lanczos::{self, LanczosRequest};
use crate::layout::{self, Panel};
use crate::{Eigenpairs, Error, Job, Search, SymmetricMatrix, dense};

/// A start of more columns is not used, since one block of noise reaches them with less work.
pub const MAX_GUESSES: usize = 3 * LANES;

/// K and M with their shared symbolic factorisation.
pub struct Eigensolver {
    stiffness: SymmetricMatrix,
    pub(crate) mass: SymmetricMatrix,
    panels: Vec<Panel>,
}

impl Eigensolver {
    /// Takes the lower triangles of K and M, in which M's pattern must lie inside K's.
    /// Unknowns are eliminated as they are numbered; see [`crate::elimination_order`].
    ///
    /// K may have more rows than M. Each is the force in a spring: it holds the spring's stretch c
    /// for each unknown, and minus its compliance 1/k on the diagonal. That acts as k·c·cᵀ would,
    /// without joining all those unknowns to each other.
    pub fn new(
        stiffness: impl Into<SymmetricMatrix>,
        mass: impl Into<SymmetricMatrix>,
    ) -> Result<Self, Error> {
        let stiffness = stiffness.into();
        let mass = mass.into();
        let panels = layout::panels(&stiffness)?;
        Ok(Self { stiffness, mass, panels })
    }

    /// The size of M.
    pub fn unknowns(&self) -> usize {
        self.mass.size()
    }

    pub(crate) fn factor_entries(&self) -> usize {
        self.panels.last().map_or(0, |last| last.entries().end)
    }

    /// The lowest pairs that the iteration finds. It can skip one; see [`Self::complete`].
    pub fn lowest<'a>(
        &self,
        search: Search<'_>,
        job: impl Into<Job<'a>>,
    ) -> Result<Eigenpairs, Error> {
        let job = job.into();
        let size = self.unknowns();
        let search = Search { count: search.count.min(size), ..search };
        let dense = job.dense.filter(|dense| dense.takes(size));
        if search.count == 0 {
            return Ok(Eigenpairs::unsolved(DMatrix::zeros(size, 0)));
        } else if dense.is_none() && self.is_worth_slicing(search.count) {
            return self.sliced(search, 1, job);
        }
        let factor = job.within(0.0..0.5, |job| self.definite_factor(search.shift, job))?;
        let iterate = |known: Option<&DMatrix<f64>>| {
            let (start, is_warm) = self.start(known, search.count);
            let Search { count, residual, .. } = search;
            let request = LanczosRequest { count, radius: None, residual, is_warm };
            job.within(0.5..1.0, |job| lanczos::run(&factor, &self.mass, start, request, job))
        };
        let Some(dense) = dense else { return iterate(search.start) };
        let is_met = |residual: &&f64| **residual <= search.residual;
        match dense::lowest(dense, [&self.stiffness, &self.mass], &factor, search) {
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

    /// The blocks to start from, and whether they hold a guess at every pair.
    fn start(&self, known: Option<&DMatrix<f64>>, count: usize) -> (Vec<Block>, bool) {
        let mut noise = lanczos::random_blocks(&self.mass, 1, 0);
        let Some(known) = known.filter(|known| (1..=MAX_GUESSES).contains(&known.ncols())) else {
            return (noise, false);
        };
        let mut blocks = block::split(known.as_view());
        let taken = (known.ncols() - 1) % LANES + 1;
        for (row, noise) in blocks.last_mut().into_iter().flatten().zip(noise.remove(0)) {
            row.0[taken..].copy_from_slice(&noise.0[taken..]);
        }
        (blocks, known.ncols() >= count)
    }

    pub(crate) fn definite_factor(&self, shift: f64, job: Job<'_>) -> Result<Factor<'_>, Error> {
        let factor =
            Factor::new(&self.panels, [&self.stiffness, &self.mass], shift, Purpose::Solving, job)?;
        if factor.values_below()? > 0 { Err(Error::Singular) } else { Ok(factor) }
    }

    /// LDLᵀ does not pivot, so within the spectrum it can meet a zero; a nudge moves that away.
    pub(crate) fn factor_near(
        &self,
        shift: f64,
        purpose: Purpose,
        job: Job<'_>,
    ) -> Result<Factor<'_>, Error> {
        let factor =
            |shift| Factor::new(&self.panels, [&self.stiffness, &self.mass], shift, purpose, job);
        factor(shift).or_else(|_| factor(shift * (1.0 + 1e-7)))
    }

    /// Roughly how far rounding in K may have moved the eigenvalue of an M-normalised vector.
    ///
    /// Its energy is a sum of terms that all but cancel, and each has its own rounding.
    pub fn rounding(&self, vectors: &DMatrix<f64>) -> Vec<f64> {
        let diagonal =
            Vec::from_iter((0..self.unknowns()).map(|at| self.stiffness.column(at).1[0]));
        let of_vector = |vector: DVectorView<'_, f64>| {
            let terms = vector.as_slice().iter().zip(&diagonal).map(|(x, entry)| entry * x * x);
            f64::EPSILON * terms.sum::<f64>()
        };
        vectors.column_iter().map(of_vector).collect()
    }

    /// The eigenvalue that each M-normalised vector of a `finer` model has in this one, to first
    /// order in their difference, with no eigensolve. `places` gives each unknown's place there.
    ///
    /// The vector's inertia f = M x is put on this model, whose compliance fᵀ(K − σM)⁻¹f is then
    /// 1/(λ − σ).
    pub fn coarse_eigenvalues<'a>(
        &self,
        finer: &Self,
        vectors: DMatrixView<'_, f64>,
        places: &[Option<usize>],
        shift: f64,
        job: impl Into<Job<'a>>,
    ) -> Result<Vec<f64>, Error> {
        let job = job.into().quiet();
        let factor = self.definite_factor(shift, job)?;
        let of_block = |first: usize| {
            let count = LANES.min(vectors.ncols() - first);
            let inertia =
                block::multiply(&finer.mass, &block::split(vectors.columns(first, count))[0]);
            let at = |place: &Option<usize>| place.map(|place| inertia[place]).unwrap_or_default();
            let loads: Block = places.iter().map(at).collect();
            let works = block::inner(slice::from_ref(&loads), &factor.solve(loads.clone(), job)?);
            Ok((0..count).map(|lane| shift + works[0][(lane, lane)].recip()).collect())
        };
        let blocks = (0..vectors.ncols()).into_par_iter().step_by(LANES).map(of_block);
        Ok(blocks.collect::<Result<Vec<Vec<_>>, Error>>()?.concat())
    }

    /// The number of eigenvalues below a positive `ceiling`, by Sylvester's law of inertia.
    pub fn count_below<'a>(&self, ceiling: f64, job: impl Into<Job<'a>>) -> Result<usize, Error> {
        self.factor_near(ceiling, Purpose::Counting, job.into())?.values_below()
    }

    /// `found`, with any pair that was skipped below its highest value filled in. That value may
    /// itself repeat more often than it is listed.
    pub fn complete<'a>(
        &self,
        mut found: Eigenpairs,
        search: Search<'_>,
        job: impl Into<Job<'a>>,
    ) -> Result<Eigenpairs, Error> {
        const ATTEMPTS: usize = 6;
        // The count is taken in the highest gap, clear of the rounding in the values either side.
        let under = |value: f64| value - 1e-4 * (value - search.shift);
        let clear = found.values.windows(2).rfind(|pair| pair[0] < under(under(pair[1])));
        let Some(&highest) = clear.map(|pair| &pair[1]).or(found.values.first()) else {
            return Ok(found);
        };
        let ceiling = under(highest);
        let job = job.into();
        let exact = self.count_below(ceiling, job)?;
        let below = |found: &Eigenpairs| found.values.partition_point(|&value| value < ceiling);
        let count = found.values.len() + exact.saturating_sub(below(&found));
        for attempt in 0..ATTEMPTS {
            if below(&found) >= exact {
                return Ok(found);
            }
            let residual = search.residual / (1 << attempt) as f64;
            found = if self.is_worth_slicing(count) {
                self.sliced(Search { count, residual, ..search }, 2 << attempt, job)?
            } else {
                let extra = (exact - below(&found) + attempt).div_ceil(LANES);
                let mut start = block::split(found.vectors.as_view());
                start.extend(lanczos::random_blocks(&self.mass, extra, attempt as u64 + 1));
                let request = LanczosRequest { count, radius: None, residual, is_warm: false };
                let factor = self.definite_factor(search.shift, job)?;
                lanczos::run(&factor, &self.mass, start, request, job)?
            };
        }
        if below(&found) >= exact { Ok(found) } else { Err(Error::NotConverged) }
    }
}
