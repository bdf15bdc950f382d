//! Many eigenpairs, from slices of the spectrum.
//!
//! Orthogonalising costs the square of the pairs that one iteration finds, so each slice has a
//! factor of its own at its middle. They go in waves, each placed by the values found before it and
//! solved in parallel.
//!
//! The sizes of slices and waves are empirical. They set the cost, which `benches/run speed`
//! measures.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use nalgebra::DMatrix;
use rayon::prelude::*;

use crate::factor::Purpose;
use crate::lanczos::{self, LanczosRequest};
use crate::{Eigenpairs, Eigensolver, Error, Job, Search};

/// A slice reaches back over this share of the one before, in which a clear place to join is sought.
const OVERLAP: f64 = 0.03;
/// A wave multiplies the pairs that are known by at most this.
const GROWTH: usize = 4;
const MAX_WAVES: usize = 60;
/// The entries of all the factors of one wave, which may be held at once.
const WAVE_ENTRIES: usize = crate::memory_limit(250_000_000);

impl Eigensolver {
    /// The pairs in one slice. A costlier factor is worth more of them.
    fn slice_size(&self) -> usize {
        24 + self.pencil.factor_entries() / self.size().max(1) / 3
    }

    /// Near the top of a spectrum, the values cannot be foreseen.
    pub(crate) fn is_worth_slicing(&self, count: usize) -> bool {
        let with_mass =
            || (0..self.size()).filter(|&at| !self.pencil.mass.column(at).0.is_empty()).count();
        count > 2 * self.slice_size() && 2 * count < with_mass()
    }

    /// Each iteration starts from some `blocks` of noise.
    pub(crate) fn sliced(
        &self,
        search: Search<'_>,
        blocks: usize,
        job: Job<'_>,
    ) -> Result<Eigenpairs, Error> {
        let size = self.slice_size();
        let done = AtomicUsize::new(0);
        let solve = |shift: f64, request: LanczosRequest| {
            let factor = match request.radius {
                Some(_) => self.factor_near(shift, Purpose::Solving, job.quiet())?,
                None => self.definite_factor(shift, job.quiet())?,
            };
            let start = lanczos::random_blocks(&self.pencil.mass, blocks, shift.to_bits());
            let pairs = lanczos::run(&factor, start, request, job.quiet())?;
            done.fetch_add(pairs.values.len(), Relaxed);
            job.report_fraction(done.load(Relaxed) as f64 / search.count as f64);
            Ok::<_, Error>(pairs)
        };
        let request = LanczosRequest { count: size, ..LanczosRequest::lowest(search) };
        let first = solve(search.shift, request)?;
        let Some(&top) = first.values.last() else { return Ok(first) };

        let mut found = Found::new(search, self.size());
        let mut edge = top;
        let mut known = first.values.clone();
        let span = (top - known[known.len() / 2]).max(1e-2 * (top - search.shift));
        found.take(&first, [top - OVERLAP * span, top]);
        for _ in 0..MAX_WAVES {
            if found.values.len() >= search.count {
                return Ok(found.into_pairs(self.size()));
            }
            let max_slices = (WAVE_ENTRIES / self.pencil.factor_entries()).max(1);
            let (edges, count) = edges(&known, edge, search, size, max_slices);
            let joins: Vec<_> = edges
                .windows(2)
                .map(|ends| [ends[1] - OVERLAP * (ends[1] - ends[0]), ends[1]])
                .collect();
            let slice = |index: usize| {
                let low = index.checked_sub(1).map_or(found.cut, |before| joins[before][0]);
                let middle = f64::midpoint(low, joins[index][1]);
                let radius = (joins[index][1] - low) / 2.0;
                // A residual is a share of the distance to the shift, which is here far shorter.
                let ease = ((middle - search.shift) / radius).min(10.0);
                let radius = Some(1.001 * radius);
                let residual = ease * search.residual;
                let mut pairs =
                    solve(middle, LanczosRequest { count, radius, residual, ..request })?;
                pairs.residuals.iter_mut().for_each(|residual| *residual /= ease);
                Ok(pairs)
            };
            let wave = (0..joins.len()).into_par_iter().with_max_len(1).map(slice);
            for (pairs, join) in wave.collect::<Result<Vec<_>, Error>>()?.into_iter().zip(&joins) {
                job.check_cancelled()?;
                found.take(&pairs, *join);
            }
            edge = edges[joins.len()];
            if found.values.len() > known.len() {
                known.clone_from(&found.values);
            }
        }
        Err(Error::NotConverged)
    }
}

/// The edges of the next wave's slices from `edge` on, and the values that each should hold. The
/// number of values below λ is taken to go on as the power of λ − σ that fits the last ones `known`.
fn edges(
    known: &[f64],
    edge: f64,
    search: Search<'_>,
    size: usize,
    max_slices: usize,
) -> (Vec<f64>, usize) {
    let count = known.len();
    let height = |value: f64| value - search.shift;
    let earlier = count - (count / 2).min(3 * size);
    let rise = (height(edge) / height(known[earlier - 1])).ln();
    let power = (rise / (count as f64 / earlier as f64).ln()).clamp(0.05, 4.0);

    let left = search.count.saturating_sub(count) + search.count / 100 + 4;
    let more = left.min((GROWTH - 1) * count).min(max_slices * size);
    // An even number of slices keeps two threads busy.
    let slices = if more < size { 1 } else { (2 * ((more + size) / (2 * size))).min(max_slices) };
    let at = |slice: usize| {
        let growth = 1.0 + (more * slice) as f64 / (slices * count) as f64;
        search.shift + height(edge) * growth.powf(power)
    };
    ((0..=slices).map(at).collect(), more / slices)
}

/// All the pairs below a `cut`, up to the `count` that is wanted.
struct Found {
    values: Vec<f64>,
    residuals: Vec<f64>,
    columns: Vec<f64>,
    cut: f64,
    count: usize,
}

impl Found {
    fn new(Search { count, shift, .. }: Search<'_>, unknowns: usize) -> Self {
        let columns = Vec::with_capacity(count * unknowns);
        Self { values: Vec::new(), residuals: Vec::new(), columns, cut: shift, count }
    }

    /// Takes a slice's pairs up to the middle of their widest gap within `join`. No rounding can
    /// then put a value on both sides.
    fn take(&mut self, slice: &Eigenpairs, [low, high]: [f64; 2]) {
        let within = slice.values.iter().copied().filter(|value| (low..high).contains(value));
        let marks: Vec<_> = [low].into_iter().chain(within).chain([high]).collect();
        let widest = marks.windows(2).max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
        let cut = widest.map_or(high, |ends| f64::midpoint(ends[0], ends[1]));

        let [start, end] =
            [self.cut, cut].map(|at| slice.values.partition_point(|&value| value < at));
        let end = end.min(start + self.count - self.values.len());
        self.values.extend(&slice.values[start..end]);
        self.residuals.extend(&slice.residuals[start..end]);
        let rows = slice.vectors.nrows();
        self.columns.extend(&slice.vectors.as_slice()[start * rows..end * rows]);
        self.cut = cut;
    }

    fn into_pairs(self, unknowns: usize) -> Eigenpairs {
        let Self { values, residuals, columns, .. } = self;
        let vectors = DMatrix::from_vec(unknowns, values.len(), columns);
        Eigenpairs { values, residuals, vectors, is_dense: false }
    }
}
