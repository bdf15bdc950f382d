//! Thick-restart band Lanczos on T = (K − σM)⁻¹M, with full reorthogonalisation.
//!
//! T is self-adjoint in the inner product of M, and its largest eigenvalues θ = 1/(λ − σ) are the λ
//! nearest σ. The basis is the blocks V that T has been applied to, and then a queue Q of those that
//! it has not, so that T V = V H + Q R. For an eigenpair (θ, y) of H, the residual of V y is |R y|.

use std::collections::VecDeque;

use faer::{Mat, MatRef};
use nalgebra::DMatrix;

use crate::basis::{Basis, largest_first};
use crate::block::{self, Block, LANES, Row};
use crate::factor::Factor;
use crate::{Eigenpairs, Error, Job, Search, SymmetricMatrix};

const MAX_STEPS: usize = 5000;
/// The basis restarts at three times the wanted pairs, and this many columns more.
const SPARE_COLUMNS: usize = 12 * LANES;

/// An eigenvalue errs by r²/g, for a residual r and a relative gap g. So r may be this many times the
/// residual that is asked, times √g. At 10⁻⁴ that costs 0.008 cent.
const ISOLATED_EASE: f64 = 30.0;
/// No residual is loosened beyond this, at which shapes are still good to a few per cent.
const LOOSEST_RESIDUAL: f64 = 0.02;
/// A factor with no more entries a column, as a string's or a beam's has, is too cheap for a looser
/// residual to save anything.
const NARROW_BAND: usize = 32;

/// Which pairs nearest the shift to find.
#[derive(Clone, Copy)]
pub(crate) struct LanczosRequest {
    /// How many or, with a radius, how many are expected.
    pub(crate) count: usize,
    /// Asks for all that lie this near.
    pub(crate) radius: Option<f64>,
    pub(crate) residual: f64,
    /// As [`Search::loosens_above`].
    pub(crate) loosens_above: f64,
    /// Whether the start is close to the answer.
    pub(crate) is_warm: bool,
}

impl LanczosRequest {
    /// The request for a search's pairs, from a shift below them all and a start that is not known.
    pub(crate) fn lowest(Search { count, residual, loosens_above, .. }: Search<'_>) -> Self {
        Self { count, radius: None, residual, loosens_above, is_warm: false }
    }

    /// The residual that is accepted at an eigenvalue, whose nearest neighbour is a relative `gap` away.
    fn residual_at(self, value: f64, gap: f64) -> f64 {
        let loosened = self.residual * (value / self.loosens_above).max(1.0).powf(1.5);
        let eased = loosened * (ISOLATED_EASE * gap.min(1.0).sqrt()).max(1.0);
        eased.min(LOOSEST_RESIDUAL).max(self.residual)
    }
}

/// Some blocks of seeded noise, with a like energy in each unknown. Otherwise a mode that moves only
/// light ones, as a thick beam's turning does, would stay hidden below the residual.
pub(crate) fn random_blocks(mass: &SymmetricMatrix, blocks: usize, seed: u64) -> Vec<Block> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut row = |at: usize| {
        let diagonal = mass.column(at).1.first().filter(|&&entry| entry > 0.0);
        Row(std::array::from_fn(|_| random.f64() - 0.5))
            .times(diagonal.map_or(0.0, |entry| entry.sqrt().recip()))
    };
    (0..blocks).map(|_| (0..mass.size()).map(&mut row).collect()).collect()
}

/// The eigenpairs that a request asks for, in rising order. A value that repeats more often than
/// the start has columns may be skipped.
pub(crate) fn run(
    factor: &Factor<'_>,
    start: Vec<Block>,
    request: LanczosRequest,
    job: Job<'_>,
) -> Result<Eigenpairs, Error> {
    let mass = &factor.pencil.mass;
    let mut krylov = Krylov {
        factor,
        mass,
        job,
        basis: Basis::new(mass),
        queue: VecDeque::new(),
        projected: Mat::new(),
        applied: 0,
    };
    let spare = SPARE_COLUMNS + 2 * LANES * start.len();
    // A good start saves the solve that seeding takes, unless M has a null space to keep out.
    let is_definite = (0..mass.size()).all(|column| !mass.column(column).0.is_empty());
    for block in start {
        if request.is_warm && is_definite { krylov.enqueue(block)? } else { krylov.seed(&block)? }
    }
    // A check costs the cube of the basis, so none is made before it could pass.
    let likely = 2 * request.count + 2 * LANES;
    let mut next_check = if request.is_warm { request.count } else { likely };

    for step in 1..MAX_STEPS {
        job.report_fraction(
            (step * LANES) as f64 / (step * LANES + LANES).max(likely + likely / 4) as f64,
        );
        krylov.step()?;
        if krylov.queue.is_empty() && krylov.applied < request.count {
            // An invariant subspace: only fresh directions can leave it.
            krylov.seed(&random_blocks(mass, 1, 100 + step as u64)[0])?;
        }
        if krylov.applied < next_check && !krylov.queue.is_empty() {
            continue;
        }

        let ritz = krylov.ritz()?;
        let (wanted, open) = ritz.count_unconverged(request, factor, krylov.applied);
        if open == 0 {
            return krylov.pairs(&ritz, wanted);
        }
        let more = open + open / 2;
        if ritz.thetas.len() + more > 3 * wanted + spare && wanted + spare < krylov.applied {
            krylov.restart(&ritz, (wanted + (wanted + spare) / 3).div_ceil(LANES))?;
        }
        next_check = krylov.applied + more;
    }
    Err(Error::NotConverged)
}

struct Krylov<'a> {
    factor: &'a Factor<'a>,
    mass: &'a SymmetricMatrix,
    job: Job<'a>,
    basis: Basis<'a>,
    /// For each block of Q, its columns that are not zero, and the first block that T couples it to.
    queue: VecDeque<(usize, usize)>,
    /// H, by its upper triangle, above R.
    projected: Mat<f64>,
    /// The columns of V that are not zero.
    applied: usize,
}

/// The eigenpairs of H by falling magnitude, and R y/θ for each.
struct Ritz {
    thetas: Vec<f64>,
    eigenvectors: Mat<f64>,
    residual_vectors: Mat<f64>,
}

impl Ritz {
    fn residual(&self, index: usize) -> f64 {
        self.residual_vectors.col(index).norm_l2()
    }

    /// How many pairs are wanted, and how many of those have yet to settle.
    fn count_unconverged(
        &self,
        request: LanczosRequest,
        factor: &Factor<'_>,
        applied: usize,
    ) -> (usize, usize) {
        let is_narrow = factor.pencil.factor_entries() <= NARROW_BAND * factor.pencil.mass.size();
        // One that lies outside the radius by less than its residual may yet come in.
        let is_near = |index: usize, slack: f64| {
            let size = self.thetas[index].abs() * (1.0 + slack);
            request.radius.map_or(index < request.count, |radius| size * radius >= 1.0)
        };
        let wanted = (0..applied).take_while(|&index| is_near(index, 0.0)).count();
        let is_open = |&index: &usize| {
            let theta = self.thetas[index];
            let others = (0..applied).filter(|&other| other != index);
            let gap =
                others.map(|other| (self.thetas[other] / theta - 1.0).abs()).fold(1.0, f64::min);
            let residual = self.residual(index);
            let value = factor.entries.shift + theta.recip();
            let accepted =
                if is_narrow { request.residual } else { request.residual_at(value, gap) };
            residual > accepted && is_near(index, residual)
        };
        (wanted, (0..applied.min(wanted + 2)).filter(is_open).count())
    }
}

impl Krylov<'_> {
    /// Starting from the range of T keeps the null space of M out of the basis.
    fn seed(&mut self, block: &Block) -> Result<(), Error> {
        self.enqueue(self.factor.solve(block::multiply(self.mass, block), self.job)?)
    }

    fn enqueue(&mut self, block: Block) -> Result<(), Error> {
        let (count, _) = self.basis.extend(block)?;
        self.queue.extend((count > 0).then_some((count, 0)));
        Ok(())
    }

    /// Applies T to the head of the queue.
    fn step(&mut self) -> Result<(), Error> {
        let Some((count, coupled)) = self.queue.pop_front() else { return Ok(()) };
        let head = self.projected.ncols() / LANES;
        self.basis.age(coupled);
        let image = self.factor.solve(self.basis.weighted(head).clone(), self.job)?;
        let (added, coordinates) = self.basis.extend(image)?;
        self.queue.extend((added > 0).then_some((added, head)));
        self.applied += count;
        self.projected.resize_with(LANES * coordinates.len(), LANES * (head + 1), |i, j| {
            j.checked_sub(LANES * head).map_or(0.0, |j| coordinates[i / LANES][(i % LANES, j)])
        });
        Ok(())
    }

    fn ritz(&self) -> Result<Ritz, Error> {
        let (square, below) = self.projected.split_at_row(self.projected.ncols());
        let (thetas, eigenvectors) = largest_first(square)?;
        let mut residual_vectors = below * eigenvectors.subcols(0, self.applied);
        for (column, theta) in residual_vectors.col_iter_mut().zip(&thetas) {
            column.iter_mut().for_each(|entry| *entry /= theta);
        }
        Ok(Ritz { thetas, eigenvectors, residual_vectors })
    }

    /// Keeps only the first `blocks` of Ritz vectors in V.
    fn restart(&mut self, ritz: &Ritz, blocks: usize) -> Result<(), Error> {
        let kept = LANES * blocks;
        let combined =
            self.combinations(ritz.eigenvectors.subcols(0, kept)).collect::<Result<_, _>>()?;
        self.basis.restart(ritz.thetas.len() / LANES, combined);
        self.queue.iter_mut().for_each(|queued| queued.1 = 0);
        self.applied = kept;
        self.projected = Mat::from_fn(kept + ritz.residual_vectors.nrows(), kept, |i, j| {
            let share =
                i.checked_sub(kept).map_or(f64::from(i == j), |i| ritz.residual_vectors[(i, j)]);
            share * ritz.thetas[j]
        });
        Ok(())
    }

    /// Each vector is T V y/θ, which is one more inverse iteration at no cost. For a residual r, its square
    /// norm is 1 + r², and its Rayleigh quotient is σ + 1/(θ(1 + r²)).
    fn pairs(&self, ritz: &Ritz, count: usize) -> Result<Eigenpairs, Error> {
        let squares: Vec<_> = (0..count).map(|index| 1.0 + ritz.residual(index).powi(2)).collect();
        let value = |index: usize| {
            self.factor.entries.shift + (ritz.thetas[index] * squares[index]).recip()
        };
        let mut order = Vec::from_iter(0..count);
        let size = ritz.thetas.len();
        order.sort_by(|&a, &b| value(a).total_cmp(&value(b)));
        let weights = Mat::from_fn(size + ritz.residual_vectors.nrows(), count, |i, j| {
            let weight = match i.checked_sub(size) {
                None => ritz.eigenvectors[(i, order[j])],
                Some(i) => ritz.residual_vectors[(i, order[j])],
            };
            weight / squares[order[j]].sqrt()
        });
        let mut columns = Vec::with_capacity(self.mass.size() * count);
        for (index, block) in self.combinations(weights.as_ref()).enumerate() {
            block::unpack(&block?, count - LANES * index, &mut columns);
        }
        Ok(Eigenpairs {
            values: order.iter().map(|&index| value(index)).collect(),
            residuals: order.iter().map(|&index| ritz.residual(index)).collect(),
            vectors: DMatrix::from_vec(self.mass.size(), count, columns),
            is_dense: false,
        })
    }

    fn combinations(&self, weights: MatRef<'_, f64>) -> impl Iterator<Item = Result<Block, Error>> {
        (0..weights.ncols()).step_by(LANES).map(move |first| {
            self.job.check_cancelled()?;
            Ok(self.basis.combined(weights.get(.., first..)))
        })
    }
}
