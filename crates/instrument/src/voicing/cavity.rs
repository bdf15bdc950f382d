//! A sheet and the cavity behind it, as one set of modes.

use std::f64::consts::PI;

use eigentone_acoustics::{Cavity, Mixture, Opening, Port, SOUND_SPEED_M_S};
use eigentone_geometry::{Facet, Hull, Part};
use eigentone_modal::{Error, Kind, Mode, Request, Solved};
use eigentone_model::{Body, Design, Material, Sheet, library};
use eigentone_outline::{Point, Region};
use eigentone_sketch::Chain;
use eigentone_solver::Job;
use eigentone_solver::small::product;
use nalgebra::{DMatrix, DVector, Vector3};

/// The fewest and the most modes of a cavity's plan that are solved. Between those, the plan has as many as
/// the sheet.
const PLAN_MODES: [usize; 2] = [8, 80];
/// The points on the sheet for each of its modes, at which it is laid over the plan.
const POINTS_A_MODE: usize = 40;
/// The points round an opening at which the cavity's pressure is taken.
const RIM_POINTS: f64 = 24.0;

pub(crate) struct CavityCoupling {
    plan: Region,
    depth_m: f64,
    /// The plan's pressure modes are those of a free membrane whose waves are as fast as sound.
    membrane: Solved,
    mixture: Mixture,
}

impl CavityCoupling {
    /// Mixes a design's `bare` modes with those of its cavity, or gives `None` if it has no cavity.
    /// `displacements` gives the bare modes' motion at points of a part.
    pub(super) fn new(
        design: &Design,
        sheets: &[Part],
        bare: &[Mode],
        displacements: impl Fn(usize, &[Vector3<f64>]) -> Vec<Vec<Vector3<f64>>>,
        job: Job<'_>,
    ) -> Result<Option<Self>, Error> {
        let (Some(cavity), Some((outline, plan))) =
            (design.cavity(), Part::cavity_plan(design, sheets).ok().flatten())
        else {
            return Ok(None);
        };
        // At 1 kg/m², a mass-normalised mode has ∫ψ² dA = 1.
        let material =
            library::find("mylar").ok().map(|film| Material { density_kg_m3: 1000.0, ..film });
        let tension_n_m = Some(SOUND_SPEED_M_S.powi(2));
        let sheet = Sheet {
            thickness_mm: Some(1.0),
            tension_n_m,
            outline: Some(outline),
            ..Sheet::default()
        };
        let air = Design::new(Body::membrane(sheet), material);
        let count = bare.len().clamp(PLAN_MODES[0], PLAN_MODES[1]);
        let request = if count == PLAN_MODES[0] {
            Request::preview(count)
        } else {
            Request::lowest(count, 10.0)
        };
        let Ok(parts) = Part::all_of(&air) else { return Ok(None) };
        let membrane = Solved::new(&air, &parts, &request, job.cancel)?;

        let mut overlaps = DMatrix::zeros(1 + membrane.modes().len(), bare.len());
        let points = (POINTS_A_MODE * bare.len().max(30) / sheets.len()).max(100);
        for (index, part) in sheets.iter().enumerate() {
            let surface = &part.shape;
            let mut panels = surface.panels((surface.area_m2() / (2 * points) as f64).sqrt());
            panels.retain(|panel| {
                panel.centre.normal.z > 0.0 && plan.contains(panel.centre.position_m.xy())
            });
            // On a round sheet, neighbours in this order often share a radius, and so their amplitudes.
            let [low_m, high_m] = plan.bounds();
            let radius_m = |point_m: Vector3<f64>| (point_m.xy() - (low_m + high_m) / 2.0).norm();
            panels.sort_by_cached_key(|panel| radius_m(panel.centre.position_m).to_bits());
            let points_m: Vec<_> = panels.iter().map(|panel| panel.centre.position_m).collect();
            let motions = displacements(index, &points_m);
            let shapes = plan_shapes(&plan, &membrane, &points_m);
            let swept = |point: usize, mode: usize| {
                motions[point][mode].dot(&panels[point].centre.normal) * panels[point].area_m2
            };
            overlaps += product(&shapes, &DMatrix::from_fn(panels.len(), bare.len(), swept));
        }
        let depth_m = cavity.depth_mm.unwrap_or_default() / 1e3;
        let plan_hz: Vec<_> =
            std::iter::once(0.0).chain(membrane.modes().iter().map(|mode| mode.hz)).collect();
        // An earlier tuning took the lid to be sealed, and must keep its pitch.
        let openings = if design.was_tuned_without_medium() {
            Vec::new()
        } else {
            openings(design, &plan, &membrane)
        };
        let cavity = Cavity {
            depth_m,
            wall_per_m: 2.0 / depth_m + plan.perimeter_m() / plan.area_m2(),
            port: Port::new(&openings, [plan.area_m2(), plan.perimeter_m()], &plan_hz),
            plan_hz,
            overlaps,
        };
        let (hz, decays): (Vec<_>, Vec<_>) =
            bare.iter().map(|mode| (mode.hz, mode.decay())).unzip();
        Ok((!hz.is_empty()).then(|| Self {
            mixture: cavity.mix(&hz, &decays),
            plan,
            depth_m,
            membrane,
        }))
    }

    /// The mixed modes, which have no error bars. Each is named after the bare mode that it holds most of.
    pub(super) fn modes(&self, bare: &[Mode]) -> Vec<Mode> {
        let Mixture { hz, decays, shapes, helmholtz, .. } = &self.mixture;
        let mode = |index: usize| {
            let shape = shapes.column(index);
            let dominant = bare[shapes.column(index).iamax()];
            let is_air = shape.norm_squared() < 0.1 || *helmholtz == Some(index);
            let kind = if is_air { Kind::Air } else { dominant.kind };
            Mode { hz: hz[index], error_cents: f64::INFINITY, kind, ..dominant }
                .decaying(decays[index])
        };
        (0..hz.partition_point(|&hz| hz <= 1.5 * bare[bare.len() - 1].hz).max(1))
            .map(mode)
            .collect()
    }

    /// For each bare mode, the mixed one among the first `count` that holds most of it.
    pub(crate) fn mixed_indices(&self, count: usize) -> Vec<usize> {
        self.mixture
            .shapes
            .columns(0, count)
            .row_iter()
            .map(|row| row.transpose().iamax())
            .collect()
    }

    /// The sum of a figure for each bare mode, by its share of one mixed mode's energy.
    pub(super) fn weighted(&self, mode: usize, figures: &[f64]) -> f64 {
        self.mixture
            .shapes
            .column(mode)
            .iter()
            .zip(figures)
            .map(|(share, figure)| share * share * figure)
            .sum()
    }

    /// The mixed modes' motions at some points, from the bare modes' motions there.
    pub(super) fn mixed(&self, motions: &[Vec<Vector3<f64>>]) -> Vec<Vec<Vector3<f64>>> {
        let shapes = &self.mixture.shapes;
        let bare = DMatrix::from_fn(3 * motions.len(), shapes.nrows(), |row, mode| {
            motions[row / 3][mode][row % 3]
        });
        let mixed = product(&bare, shapes);
        let at_point = |point: usize| {
            mixed.column_iter().map(|mode| mode.fixed_rows::<3>(3 * point).into()).collect()
        };
        (0..motions.len()).map(at_point).collect()
    }

    /// Adds the port's flow to the hull's `motions` in some modes, spread evenly over the lid.
    ///
    /// Below the Helmholtz resonance the port takes in nearly all that the lid pushes out. So the sum is
    /// what is set, since the facets sample the lid too coarsely to leave that small difference right.
    pub(super) fn vent(&self, facets: &[Facet], modes: &[usize], motions: &mut [Vec<f64>]) {
        let Some(overlaps) = &self.mixture.vented_overlaps else { return };
        let lid: Vec<_> = (0..facets.len()).filter(|&facet| facets[facet].normal.z > 0.5).collect();
        let area_m2: f64 = lid.iter().map(|&facet| facets[facet].area_m2).sum();
        for (rank, &mode) in modes.iter().enumerate() {
            let swept: f64 =
                lid.iter().map(|&facet| motions[facet][rank] * facets[facet].area_m2).sum();
            let rise = (overlaps[mode] * self.plan.area_m2().sqrt() - swept) / area_m2;
            lid.iter().for_each(|&facet| motions[facet][rank] += rise);
        }
    }

    /// The drum's outer surface. The lid is still where no part covers it.
    pub(super) fn hull(&self, parts: &[Part]) -> Hull {
        Hull::of_cavity(&self.plan, self.depth_m, |place| {
            part_at(parts, place).map(|_| place.push(0.0))
        })
    }

    /// The corners of triangles that cover the cavity's wall, with one mode's pressure for each unit of its
    /// displacement.
    pub(crate) fn wall(&self, mode: usize) -> Vec<(Vector3<f64>, f64)> {
        const ROWS: u32 = 12;
        let rim = self.plan.outline_in_steps(self.plan.perimeter_m() / 96.0);
        let rim_m: Vec<_> = rim.iter().map(|place| place.push(0.0)).collect();
        let shapes = plan_shapes(&self.plan, &self.membrane, &rim_m);
        let Mixture { airs, pressures, .. } = &self.mixture;
        let ring = |row: u32| {
            let depth = f64::from(row) / f64::from(ROWS);
            let mut factors = DVector::zeros(shapes.nrows());
            for (&(plan, waves), factor) in airs.iter().zip(&pressures.column(mode)) {
                factors[plan] += factor * (PI * waves as f64 * depth).cos();
            }
            let corners_m = rim.iter().map(|place| place.push(-self.depth_m * depth));
            corners_m.zip(shapes.tr_mul(&factors).iter().copied()).collect::<Vec<_>>()
        };
        let rings: Vec<_> = (0..=ROWS).map(ring).collect();
        let cell = |pair: &[Vec<_>], side: usize| {
            [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)]
                .map(|(along, down)| pair[down][(side + along) % rim.len()])
        };
        rings
            .windows(2)
            .flat_map(|pair| (0..rim.len()).flat_map(move |side| cell(pair, side)))
            .collect()
    }
}

/// The holes of a design's parts that lie over its cavity. A hole whose rim is held has a bolt in it.
fn openings(design: &Design, plan: &Region, membrane: &Solved) -> Vec<Opening> {
    let mut openings = Vec::new();
    for (index, part) in design.body.sheet().map(Sheet::each_part).into_iter().flatten().enumerate()
    {
        let is_bolted = |hole: usize| {
            design
                .supports
                .iter()
                .any(|support| support.part.unwrap_or(0) == index && support.hole == Some(hole))
        };
        for (_, hole) in part.holes.iter().enumerate().filter(|&(hole, _)| !is_bolted(hole)) {
            let chain = Chain::of(hole);
            let perimeter_mm = chain.perimeter_mm();
            let mut points_m = Vec::new();
            let mut ahead_mm = 0.0;
            for piece in &chain.0 {
                let length_mm = piece.length_mm();
                while ahead_mm < length_mm {
                    points_m.push((piece.at(ahead_mm / length_mm) / 1e3).push(0.0));
                    ahead_mm += perimeter_mm / (RIM_POINTS - 1e-6);
                }
                ahead_mm -= length_mm;
            }
            let count = points_m.len();
            points_m.retain(|point_m| plan.contains(point_m.xy()));
            if points_m.is_empty() {
                continue;
            }
            let share = points_m.len() as f64 / count as f64;
            openings.push(Opening {
                centre_m: points_m.iter().sum::<Vector3<f64>>().xy() / points_m.len() as f64,
                area_m2: share * chain.area_mm2().abs() / 1e6,
                perimeter_m: share * perimeter_mm / 1e3,
                neck_m: part.thickness_mm.unwrap_or_default() / 1e3,
                plan_means: plan_shapes(plan, membrane, &points_m).column_mean(),
            });
        }
    }
    openings
}

pub(super) fn part_at(parts: &[Part], place: Point) -> Option<usize> {
    parts.iter().position(|part| part.shape.plan().is_some_and(|plan| plan.region.contains(place)))
}

/// The value of each of a plan's pressure modes at some points: the uniform mode, and then the membrane's.
fn plan_shapes(plan: &Region, membrane: &Solved, points_m: &[Vector3<f64>]) -> DMatrix<f64> {
    let flat_m: Vec<_> =
        points_m.iter().map(|point_m| plan.nearest(point_m.xy()).push(0.0)).collect();
    let motions = membrane.displacements(0, &flat_m);
    let even = plan.area_m2().sqrt().recip();
    DMatrix::from_fn(1 + membrane.modes().len(), points_m.len(), |mode, point| {
        mode.checked_sub(1).map_or(even, |mode| motions[point][mode].z)
    })
}
