//! Radiation by boundary elements: one value on each facet, met at its centre.
//!
//! On a closed hull, ψ/2 − Dψ = Sv, where S and D are the single and the double layer. That fails
//! where the inside could resonate, so there ψ is also held to nothing at points within (Schenck's
//! CHIEF). On a thin hull the unknown is the jump in ψ, and the slope of its double layer is −v.

use std::f64::consts::PI;
use std::sync::atomic::{AtomicBool, Ordering};

use eigentone_geometry::{Facet, Hull};
use faer::linalg::solvers::{Solve, SolveLstsq};
use faer::{Col, Mat, MatRef, RowRef};
use nalgebra::Vector3;
use num_complex::{Complex32, Complex64};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::far_field::FarField;
use crate::influence::{Facets, Influences};
use crate::patterns::{self, Pattern};

use crate::{AIR_DENSITY_KG_M3, SOUND_SPEED_M_S, Source, wavenumber};

/// A wavelength needs this many facets.
const FACETS_A_WAVE: f64 = 5.0;
/// A pattern with less of a mode's squared motion than this is only the error of its mesh.
const MIN_SHARE: f64 = 1e-4;
const MAX_PATTERNS: usize = 4;

/// What the air does to one mass-normalised mode.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Field {
    /// The frequency at which it was solved.
    pub hz: f64,
    /// The mass of air that the mode carries, over its own mass.
    pub added_mass: f64,
    /// The rate at which radiation takes its amplitude.
    pub decay: f64,
    terms: Vec<Term>,
}

/// One pattern's motion and potential on the hull's piece.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Term {
    pattern: usize,
    outward: Vec<f64>,
    potential: Vec<(f32, f32)>,
}

/// The sound of some modes of one body.
pub struct OpenAir {
    hull: Hull,
    whole: Vec<Facet>,
    patterns: Vec<Pattern>,
    /// For each mode that has been solved.
    pub fields: Vec<Field>,
}

impl Field {
    /// A frequency in vacuum, with an added mass.
    pub fn loaded_hz(hz: f64, added_mass: f64) -> f64 {
        hz / (1.0 + added_mass).max(0.1).sqrt()
    }
}

impl OpenAir {
    /// The air round a hull, with no mode solved yet.
    pub fn new(hull: Hull) -> Self {
        Self {
            whole: hull.whole(),
            patterns: patterns::patterns(hull.symmetry),
            hull,
            fields: Vec::new(),
        }
    }

    /// The air round a hull that is fine enough for a frequency, if `hull_of_size` can make one.
    pub fn reaching(hz: f64, hull_of_size: impl Fn(f64) -> Hull) -> Self {
        const MARGIN: f64 = 0.9;
        let size_m = SOUND_SPEED_M_S / (FACETS_A_WAVE * hz);
        let air = Self::new(hull_of_size(size_m));
        // A graded hull's largest facets are larger than was asked.
        let share = air.reach_hz() / hz;
        if share < 1.0 { Self::new(hull_of_size(MARGIN * share * size_m)) } else { air }
    }

    /// The highest frequency that the hull's facets can follow.
    pub fn reach_hz(&self) -> f64 {
        let largest_m = self.hull.facets.iter().map(Facet::size_m).reduce(f64::max);
        largest_m.map_or(0.0, |size_m| SOUND_SPEED_M_S / (FACETS_A_WAVE * size_m))
    }

    /// The facets of the whole hull.
    pub fn facets(&self) -> &[Facet] {
        &self.whole
    }

    /// Solves modes at some frequencies, unless it is cancelled. `outward` has each mode's motion
    /// for each of [`Self::facets`].
    pub fn solve(
        &self,
        hz: &[f64],
        outward: &[Vec<f64>],
        cancel: &AtomicBool,
    ) -> Option<Vec<Field>> {
        if hz.is_empty() {
            return Some(Vec::new());
        }
        let symmetry = self.hull.symmetry;
        let sources =
            Facets::new(&self.whole, symmetry.count(), patterns::weights(symmetry, 0).len());
        let rows = self.rows(&sources);
        let modes = (0..hz.len()).collect::<Vec<_>>();
        // Twins share their matrices.
        let twins: Vec<_> = modes.chunk_by(|&a, &b| hz[a] == hz[b]).collect();
        let solve = |twins: &[usize]| {
            (!cancel.load(Ordering::Relaxed)).then(|| {
                let mut terms: Vec<_> =
                    twins.iter().map(|&mode| self.terms(|facet| outward[facet][mode])).collect();
                let mut all: Vec<_> = terms.iter_mut().flatten().collect();
                all.sort_by_key(|term| self.patterns[term.pattern].class);
                all.chunk_by_mut(|a, b| {
                    self.patterns[a.pattern].class == self.patterns[b.pattern].class
                })
                .for_each(|alike| {
                    self.solve_class(&sources, &rows, wavenumber(hz[twins[0]]), alike)
                });
                terms.into_iter().map(|terms| self.field(hz[twins[0]], terms)).collect::<Vec<_>>()
            })
        };
        Some(twins.into_par_iter().map(solve).collect::<Option<Vec<_>>>()?.concat())
    }

    /// Each solved mode's potential at a point in the air.
    pub fn potentials(&self, point_m: Vector3<f64>) -> Vec<Complex64> {
        let sources = Facets::new(if self.fields.is_empty() { &[] } else { &self.whole }, 1, 1);
        let influences = sources.at(point_m, None);
        let mut layers = Default::default();
        let potential = |field: &Field| {
            sources.layers(&influences, wavenumber(field.hz), &[1.0], &mut layers);
            let each = |(facet, (outward, potential)): (usize, (f64, Complex64))| {
                let [single, double] = [0, 2].map(|re| {
                    Complex64::new(layers[re][facet].into(), layers[re + 1][facet].into())
                });
                single * self.flow(outward) + double * potential
            };
            self.on_surface(&field.terms).into_iter().enumerate().map(each).sum()
        };
        self.fields.iter().map(potential).collect()
    }

    /// The point sources that make one solved mode's sound.
    pub fn sources(&self, mode: usize) -> impl Iterator<Item = Source> {
        let surface = self.on_surface(&self.fields[mode].terms);
        self.whole.iter().zip(surface).map(|(facet, (outward, potential))| Source {
            position_m: facet.centre_m,
            flow: (self.flow(outward) * facet.area_m2).into(),
            dipole: facet.normal.map(|part| potential * (part * facet.area_m2)),
        })
    }

    /// A thin hull's two faces cancel each other's flow.
    fn flow(&self, outward: f64) -> f64 {
        if self.hull.is_thin { 0.0 } else { outward }
    }

    /// For each facet's centre and then each point within, the influences of some facets.
    fn rows(&self, sources: &Facets<'_>) -> Vec<Influences> {
        let Hull { facets, is_thin, within_m, .. } = &self.hull;
        let centres = facets.iter().map(|facet| (facet.centre_m, is_thin.then_some(facet.normal)));
        let points: Vec<_> =
            centres.chain(within_m.iter().map(|&point_m| (point_m, None))).collect();
        points.into_par_iter().map(|(point_m, along)| sources.at(point_m, along)).collect()
    }

    /// The patterns that make up a motion, the strongest first.
    fn terms(&self, outward: impl Fn(usize) -> f64) -> Vec<Term> {
        let motion: Vec<_> = (0..self.whole.len()).map(outward).collect();
        let term = |(pattern, Pattern { factors, .. }): (usize, &Pattern)| {
            let share = |images: &[f64]| {
                images.iter().zip(factors).map(|(value, factor)| value * factor).sum()
            };
            let outward: Vec<f64> = motion.chunks(factors.len()).map(share).collect();
            let square: f64 = outward
                .iter()
                .zip(&self.hull.facets)
                .map(|(value, facet)| value * value * facet.area_m2)
                .sum();
            (square, Term { pattern, outward, potential: Vec::new() })
        };
        let mut terms: Vec<_> = self.patterns.iter().enumerate().map(term).collect();
        let min_square = MIN_SHARE * terms.iter().map(|term| term.0).sum::<f64>();
        terms.sort_by(|a, b| b.0.total_cmp(&a.0));
        terms
            .into_iter()
            .take(MAX_PATTERNS)
            .filter(|term| term.0 > min_square)
            .map(|term| term.1)
            .collect()
    }

    fn solve_class(
        &self,
        sources: &Facets<'_>,
        rows: &[Influences],
        k: f64,
        terms: &mut [&mut Term],
    ) {
        let Hull { facets, symmetry, is_thin, girth_m, .. } = &self.hull;
        let class = self.patterns[terms[0].pattern].class;
        let weights = patterns::weights(*symmetry, class);
        let size = facets.len();
        // Nothing resonates inside until about half a wave fits across it.
        let rows = if k * girth_m > 0.8 * PI { rows } else { &rows[..size] };
        let mut matrix = Vec::with_capacity(rows.len() * size);
        let mut known = Mat::<Complex32>::zeros(rows.len(), terms.len());
        let mut layers: [Vec<f32>; 4] = Default::default();
        let single = |term: &&mut Term| Col::from_fn(size, |facet| term.outward[facet] as f32);
        let motions: Vec<_> = terms.iter().map(single).collect();
        for (row, influences) in rows.iter().enumerate() {
            sources.layers(influences, k, &weights, &mut layers);
            matrix.extend(
                layers[2][..size].iter().zip(&layers[3]).map(|(&re, &im)| Complex32::new(-re, -im)),
            );
            if row < size && !is_thin {
                matrix[row * size + row] += 0.5;
            }
            for (index, motion) in motions.iter().enumerate() {
                let load = |parts: &[f32]| RowRef::from_slice(&parts[..size]) * motion;
                known[(row, index)] = match is_thin {
                    true => {
                        if row < size {
                            motion[row].into()
                        } else {
                            Complex32::ZERO
                        }
                    }
                    false => Complex32::new(load(&layers[0]), load(&layers[1])),
                };
            }
        }
        let matrix = MatRef::from_row_major_slice(&matrix, rows.len(), size);
        let found = if rows.len() > size {
            matrix.qr().solve_lstsq(&known)
        } else {
            matrix.partial_piv_lu().solve(&known)
        };
        for (index, term) in terms.iter_mut().enumerate() {
            term.potential =
                (0..size).map(|row| (found[(row, index)].re, found[(row, index)].im)).collect();
        }
    }

    /// Each facet's motion and potential.
    fn on_surface(&self, terms: &[Term]) -> Vec<(f64, Complex64)> {
        let mut surface = vec![(0.0, Complex64::ZERO); self.whole.len()];
        for Term { pattern, outward, potential } in terms {
            let factors = &self.patterns[*pattern].factors;
            for ((images, outward), &(re, im)) in
                surface.chunks_mut(factors.len()).zip(outward).zip(potential)
            {
                for (sum, factor) in images.iter_mut().zip(factors) {
                    *sum = (
                        sum.0 + outward * factor,
                        sum.1 + Complex64::new(re.into(), im.into()) * factor,
                    );
                }
            }
        }
        surface
    }

    /// The power is summed far away, where it cannot be lost in the rounding of the near field.
    fn field(&self, hz: f64, terms: Vec<Term>) -> Field {
        let k = wavenumber(hz);
        let surface = self.on_surface(&terms);
        let on_facets = || self.whole.iter().zip(&surface);
        let added_mass = AIR_DENSITY_KG_M3
            * on_facets().map(|(facet, value)| facet.area_m2 * value.0 * value.1.re).sum::<f64>();
        let far_field = FarField::new(on_facets().map(|(facet, &(outward, potential))| {
            let &Facet { centre_m, normal, area_m2, .. } = facet;
            (centre_m, normal, self.flow(outward) * area_m2, potential * area_m2)
        }));
        let far = |direction: &Vector3<f64>| far_field.towards(direction * k).norm_sqr();
        let centres_m = || self.whole.iter().map(|facet| facet.centre_m);
        let extent_m = centres_m().reduce(|a, b| a.sup(&b)).unwrap_or_default()
            - centres_m().reduce(|a, b| a.inf(&b)).unwrap_or_default();
        let class = terms.first().map_or(0, |term| self.patterns[term.pattern].class);
        let directions = patterns::directions(
            self.hull.symmetry,
            class,
            k * extent_m.norm() / 2.0,
            extent_m.imax(),
        );
        let mean = directions.iter().map(far).sum::<f64>() / directions.len() as f64;
        let resistance = AIR_DENSITY_KG_M3 * SOUND_SPEED_M_S * k * k * mean / (4.0 * PI);
        Field { hz, added_mass, decay: resistance / (2.0 * (1.0 + added_mass.max(0.0))), terms }
    }
}
