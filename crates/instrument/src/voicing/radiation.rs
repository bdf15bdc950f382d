//! How a part's modes meet the open air: the lowest by boundary elements, and the rest by estimate.

use std::f64::consts::PI;

use eigentone_acoustics::{
    AirLoad, DipoleEstimate, Field, MovingSurface, OpenAir, SOUND_SPEED_M_S, Source,
    facing_efficiency, sheet_efficiency, wavenumber,
};
use eigentone_geometry::{Elasticity, Facet, Shape, SurfacePoint};
use eigentone_modal::{Error, Mode};
use eigentone_model::{Material, cents};
use eigentone_solver::Job;
use nalgebra::Vector3;
use num_complex::Complex64;
use rayon::prelude::*;

use super::sheet_air::{COARSE_CELLS, FINE_CELLS};
use super::{AUDIBLE_HZ, Vibration, cavity, sheet_air};
use crate::cache::{CacheKey, cached};

/// The number of panels for the finest estimate of a surface's radiation.
pub(crate) const MAX_PANELS: f64 = 4000.0;
/// The highest frequency that facets are sized for.
const FINEST_HZ: f64 = 9000.0;

/// A mode that the air moves further than this is solved again at its new pitch.
const MOVED_CENTS: f64 = 10.0;
/// Points whose motion is found at once.
pub(super) const BATCH: usize = 384;
/// Fewer are taken of very many modes, so that their motions stay in the cache.
const MOTIONS_IN_BATCH: usize = 40_000;
/// The share of an added mass that boundary elements may miss. It is taken of the whole load,
/// radiation included. It is empirical, and acoustics' `open_air` tests hold it against closed forms.
const HULL_DOUBT: f64 = 0.04;
/// The same share for a sheet with holes or slits, each of which opens a whole facet.
const PIERCED_HULL_DOUBT: f64 = 0.2;
/// The same share for an added mass that is only estimated.
const ESTIMATE_DOUBT: f64 = 0.6;

/// How a part's modes radiate, which is the same wherever it is struck and heard. A drum's parts share one.
pub struct Radiation {
    pub(super) part: usize,
    /// The indices of the design's modes that move the part.
    pub(crate) indices: Vec<usize>,
    /// The modes with radiation's decay, and with the air's mass if they were solved at their pitch in air.
    pub(crate) modes: Vec<Mode>,
    /// What the air adds to each mode's error bar, which `modes` hold too.
    pub(crate) air_error_cents: Vec<f64>,
    /// What scales each mode's shape to a unit mass, once that holds the air's mass m: 1/√(1 + m).
    pub(super) shape_scales: Vec<f64>,
    /// How many of the lowest modes have their load solved, and not estimated.
    solved_count: usize,
    /// The estimate's [corner](DipoleEstimate::corner_hz), once the lowest modes are solved.
    corner_hz: f64,
    /// Whether the part is a sheet or a wall with open air on both sides.
    is_open_sheet: bool,
    /// How many times slower than sound each mode's bending waves are; 1 if they are faster, or the part is slender.
    slownesses: Vec<f64>,
    estimate: DipoleEstimate,
    air: Option<OpenAir>,
}

/// How well a mode radiates, where a plane wave has 1.
pub(super) struct Efficiency {
    /// By all the power that leaves the body.
    pub(super) whole: f64,
    /// By what reaches a listener who faces it.
    pub(super) facing: f64,
}

/// How radiation is solved.
#[derive(Clone, Copy)]
pub(crate) struct RadiationDetail {
    /// The most modes to solve, or `None` for the number that suits the shape.
    pub(crate) modes: Option<usize>,
    /// How much of the air is solved.
    pub(crate) effort: Effort,
    /// Whether the air's mass moves the modes' frequencies.
    pub(crate) moves_pitch: bool,
    /// The solve's key in the cache.
    pub(crate) cache_key: Option<CacheKey>,
}

/// How much of the air is solved. The rest is estimated.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
pub(crate) enum Effort {
    /// A flat sheet's added mass, roughly.
    Preview,
    /// A flat sheet's added mass.
    Lattice,
    /// Any body's added mass and decay.
    Loads,
    /// Those, and the sound at any point.
    Fields,
}

impl Radiation {
    /// The radiation of a part by estimate alone, which neither damps a mode nor moves it.
    pub fn estimated(vibration: &Vibration, part: usize, max_panels: f64) -> Self {
        let is_own = |index: usize| vibration.drum.is_some() || index == part;
        let indices: Vec<_> =
            (0..vibration.modes.len()).filter(|&mode| is_own(vibration.modes[mode].part)).collect();
        let modes: Vec<_> = indices.iter().map(|&mode| vibration.modes[mode]).collect();
        let parts: Vec<_> = (0..vibration.parts.len())
            .filter(|&index| is_own(index) && !indices.is_empty())
            .collect();

        let mut moving = MovingSurface {
            panels: Vec::new(),
            outward: Vec::new(),
            hz: modes.iter().map(|mode| mode.hz).collect(),
        };
        for &index in &parts {
            let surface = &vibration.parts[index].shape;
            // A third of the shortest wavelength in air, and finer than any mode's lobes.
            let wavelength_m = SOUND_SPEED_M_S / moving.hz.last().unwrap_or(&AUDIBLE_HZ);
            let size_m = (wavelength_m / 3.0)
                .min(surface.size_m() / indices.len().max(48) as f64)
                .min(surface.breadth_m()[0] / 6.0);
            let size_m = size_m.max((surface.area_m2() * parts.len() as f64 / max_panels).sqrt());
            let mut panels = surface.panels(size_m);
            if modes.iter().any(|mode| crate::striking::is_sideways(&vibration.parts[index], mode))
            {
                panels.extend(surface.side_panels(size_m));
            }
            let places: Vec<_> = panels.iter().map(|panel| panel.centre).collect();
            moving
                .outward
                .extend(outward(vibration, index, &places, &indices, |motion| motion as f32));
            moving.panels.extend(panels);
        }
        let shape = &vibration.parts[part].shape;
        let estimate = DipoleEstimate::new(moving, shape.breadth_m());
        let is_open_sheet = vibration.drum.is_none() && !shape.is_slender();
        let slowness = |(mode, count): (&Mode, u32)| match shape.is_slender() {
            true => 1.0,
            false => (bending_wavenumber(shape, count.into()) / wavenumber(mode.hz)).max(1.0),
        };
        let slownesses = modes.iter().zip(1..).map(slowness).collect();
        let air_error_cents = vec![0.0; modes.len()];
        let shape_scales = vec![1.0; modes.len()];
        Self {
            part,
            indices,
            modes,
            air_error_cents,
            shape_scales,
            solved_count: 0,
            corner_hz: estimate.corner_hz(&[]),
            is_open_sheet,
            slownesses,
            estimate,
            air: None,
        }
    }

    /// Solves the air round the lowest modes, as far as a lattice or a hull's facets can follow them, and
    /// puts every mode in it.
    pub(crate) fn solved(
        mut self,
        vibration: &Vibration,
        material: &Material,
        detail: RadiationDetail,
        job: Job<'_>,
    ) -> Result<Self, Error> {
        let default = vibration.parts[self.part].shape.sound_budget().radiating_modes;
        let count = detail.modes.unwrap_or(default).min(self.modes.len());
        let key = |name: &str| {
            detail.cache_key?.then(&(name, self.part, count, detail.effort, detail.moves_pitch))
        };
        let cells = if detail.effort == Effort::Preview { COARSE_CELLS } else { FINE_CELLS };
        let of_sheet = cached(key("lattice"), job, || match detail.moves_pitch {
            true => sheet_air::loads(vibration, self.part, &self.indices[..count], cells, job),
            false => Ok(None),
        })?;
        let needs_hull = detail.effort == Effort::Fields
            || (detail.effort == Effort::Loads && of_sheet.is_none());
        let mut loads = of_sheet.unwrap_or_default();
        if needs_hull && count > 0 {
            let air = self.hull_air(vibration, count, &loads, detail, key("hull"), job)?;
            let plan = vibration.parts[self.part].shape.plan();
            let is_pierced =
                vibration.drum.is_none() && plan.is_some_and(|plan| plan.region.rings.len() > 1);
            let usual = if is_pierced { PIERCED_HULL_DOUBT } else { HULL_DOUBT };
            let share = vibration.parts[self.part].shape.hull_doubt().unwrap_or(usual);
            let load = |&Field { hz, added_mass, decay, .. }: &Field| AirLoad {
                added_mass,
                doubt: share * added_mass.hypot(decay / (PI * hz)),
                decay,
            };
            loads.extend(air.fields.iter().skip(loads.len()).map(load));
            self.air = Some(air);
        }
        self.apply(&loads, &vibration.parts[self.part].shape, material, detail);
        Ok(self)
    }

    /// Moves and damps the modes by the solved loads of the lowest, and by estimates for the rest.
    fn apply(
        &mut self,
        loads: &[AirLoad],
        shape: &Shape,
        material: &Material,
        detail: RadiationDetail,
    ) {
        self.solved_count = loads.len();
        let (masses, mut decays): (Vec<_>, Vec<_>) =
            loads.iter().map(|load| (load.added_mass, load.decay)).unzip();
        self.corner_hz = self.estimate.corner_hz(&decays);
        let efficiency = self.efficiency(shape, material);
        let estimated =
            |rank: usize| self.plane_wave_decay(rank) * efficiency(self.modes[rank].hz).whole;
        decays.extend((loads.len()..self.modes.len()).map(estimated));
        let all = self.estimate.added_masses(&masses).into_iter().zip(decays);
        for (rank, (mode, (added_mass, decay))) in self.modes.iter_mut().zip(all).enumerate() {
            let added_mass = if detail.moves_pitch { added_mass } else { 0.0 };
            let doubt = match loads.get(rank) {
                Some(load) if detail.moves_pitch => load.doubt,
                _ => ESTIMATE_DOUBT * added_mass,
            };
            let hz = Field::loaded_hz(mode.hz, added_mass);
            let error_cents = cents(hz, Field::loaded_hz(mode.hz, added_mass + doubt));
            self.air_error_cents[rank] = error_cents;
            self.shape_scales[rank] = hz / mode.hz;
            // An estimate alone is too rough to damp a mode by.
            let decay = if loads.is_empty() && self.air.is_none() { 0.0 } else { decay };
            // A loss factor takes the same share of each cycle, however slow the air makes that.
            let damped = mode.decaying(mode.decay() * hz / mode.hz + decay);
            *mode = Mode { hz, error_cents: mode.error_cents.hypot(error_cents), ..damped };
        }
    }

    /// A function that estimates how well the part's modes at a frequency radiate.
    /// A slender body is limited by its breadth, and any other also by the length of its bending waves.
    pub(super) fn efficiency<'a>(
        &self,
        shape: &'a Shape,
        material: &Material,
    ) -> impl Fn(f64) -> Efficiency + use<'a> {
        let corner_hz =
            if shape.is_slender() { self.corner_hz } else { self.estimate.corner_hz(&[]) };
        let elasticity = Elasticity::new(material);
        let is_open_sheet = self.is_open_sheet;
        move |hz| {
            let of_breadth = (1.0 + (corner_hz / hz).powi(2)).recip();
            if shape.is_slender() {
                return Efficiency { whole: of_breadth, facing: of_breadth };
            }
            let bending = bending_wavenumber(shape, shape.mode_counter(&elasticity)(hz));
            // With no baffle, air slips round the edges, and each radiates as a dipole.
            let of_edges = if is_open_sheet { (wavenumber(hz) / bending).powi(2) } else { 1.0 };
            let [breadth_m, _] = shape.breadth_m();
            Efficiency {
                whole: of_breadth * of_edges.min(1.0) * sheet_efficiency(hz, bending, breadth_m),
                facing: of_breadth
                    * (of_edges * facing_efficiency(hz, bending, breadth_m)).min(1.0),
            }
        }
    }

    /// The decay rate that one of the part's modes would have at an efficiency of 1.
    pub(super) fn plane_wave_decay(&self, rank: usize) -> f64 {
        self.estimate.plane_wave_decay(rank)
    }

    /// The volume of air that the part carries as it moves along a direction, and the depth of that layer.
    pub(super) fn carried_air(&self, direction: Vector3<f64>) -> (f64, f64) {
        self.estimate.carried_air(direction)
    }

    /// The lowest `count` modes' fields by boundary elements. Any loads that are `known` give the pitches.
    fn hull_air(
        &self,
        vibration: &Vibration,
        count: usize,
        known: &[AirLoad],
        detail: RadiationDetail,
        cache_key: Option<CacheKey>,
        job: Job<'_>,
    ) -> Result<OpenAir, Error> {
        let top_hz = self.modes[count - 1].hz.min(FINEST_HZ);
        let mut air = match &vibration.drum {
            Some(drum) => OpenAir::new(drum.hull(&vibration.parts)),
            None => {
                OpenAir::reaching(top_hz, |size_m| vibration.parts[self.part].shape.hull(size_m))
            }
        };
        let reach_hz = air.reach_hz();
        let reached = self.modes[..count].iter().take_while(|mode| mode.hz <= reach_hz);
        let masses = known.iter().map(|load| load.added_mass).chain(std::iter::repeat(0.0));
        let hz: Vec<_> =
            reached.zip(masses).map(|(mode, mass)| Field::loaded_hz(mode.hz, mass)).collect();
        let seeks_pitch = detail.moves_pitch && known.is_empty();
        let solve = || self.fields(vibration, &air, &hz, seeks_pitch, job);
        air.fields = cached(cache_key, job, || solve().ok_or(eigentone_solver::Error::Cancelled))?;
        Ok(air)
    }

    fn fields(
        &self,
        vibration: &Vibration,
        air: &OpenAir,
        hz: &[f64],
        seeks_pitch: bool,
        job: Job<'_>,
    ) -> Option<Vec<Field>> {
        let mover = |facet: &Facet| match &vibration.drum {
            Some(_) => cavity::part_at(&vibration.parts, facet.moved_by_m?.xy()),
            None => facet.moved_by_m.map(|_| self.part),
        };
        let facets = air.facets();
        let mut motions = vec![vec![0.0; hz.len()]; facets.len()];
        let mut moved: Vec<_> =
            (0..facets.len()).filter_map(|index| Some((mover(&facets[index])?, index))).collect();
        moved.sort_unstable();
        for alike in moved.chunk_by(|(a, _), (b, _)| a == b).filter(|_| !hz.is_empty()) {
            let (part, _) = alike[0];
            let places: Vec<_> = alike
                .iter()
                .map(|&(_, index)| SurfacePoint {
                    position_m: facets[index].moved_by_m.unwrap_or_default(),
                    normal: facets[index].normal,
                })
                .collect();
            let found = outward(vibration, part, &places, &self.indices[..hz.len()], f64::from);
            alike.iter().zip(found).for_each(|(&(_, index), motion)| motions[index] = motion);
        }
        if let Some(drum) = &vibration.drum {
            drum.vent(facets, &self.indices[..hz.len()], &mut motions);
        }
        let fields = air.solve(hz, &motions, job.cancel)?;
        let in_air: Vec<_> =
            fields.iter().map(|field| Field::loaded_hz(field.hz, field.added_mass)).collect();
        if seeks_pitch
            && in_air.iter().zip(hz).any(|(&moved, &hz)| cents(moved, hz).abs() > MOVED_CENTS)
        {
            return air.solve(&in_air, &motions, job.cancel);
        }
        Some(fields)
    }

    /// Each mode's pitch in air, by estimate alone.
    pub fn estimated_hz(&self) -> Vec<f64> {
        let each = self.modes.iter().zip(self.estimate.added_masses(&[]));
        each.map(|(mode, added_mass)| Field::loaded_hz(mode.hz, added_mass)).collect()
    }

    /// How many modes have their radiation solved.
    pub(crate) fn solved_count(&self) -> usize {
        self.solved_count
    }

    /// Each mode's velocity potential at a point.
    pub(crate) fn potentials(&self, point_m: Vector3<f64>) -> Vec<Complex64> {
        let mut potentials =
            self.air.as_ref().map(|air| air.potentials(point_m)).unwrap_or_default();
        let solved = potentials.len();
        let compared = if solved < self.modes.len() { 2 * solved / 3 } else { solved };
        let estimates = self.estimate.potentials(point_m, compared);
        let (known, estimates) = estimates.split_at(solved - compared);
        let power = self.edge_power(&potentials[compared..], known);
        let slownesses = &self.slownesses[solved..];
        potentials.extend(
            estimates
                .iter()
                .zip(slownesses)
                .map(|(potential, slowness)| potential * slowness.powf(power)),
        );
        potentials
            .iter()
            .zip(&self.shape_scales)
            .map(|(potential, scale)| potential * scale)
            .collect()
    }

    /// The power of a mode's slowness that corrects its estimate, from the last few `solved` potentials and their
    /// `estimates`. Slow waves radiate only from edges. The estimate is too weak by about the slowness at a free
    /// edge, and too strong by as much at a held one.
    fn edge_power(&self, solved: &[Complex64], estimates: &[Complex64]) -> f64 {
        let [solved_sum, estimated_sum] =
            [solved, estimates].map(|all| all.iter().map(Complex64::norm_sqr).sum::<f64>());
        let last = self.air.as_ref().and_then(|air| air.fields.len().checked_sub(1));
        let power = last.map_or(0.0, |last| {
            (solved_sum / estimated_sum).ln() / 2.0 / self.slownesses[last].ln()
        });
        if power.is_finite() { power.clamp(-1.0, 1.0) } else { 0.0 }
    }

    /// The acoustic sources of one mode.
    pub(crate) fn sources(&self, rank: usize) -> Vec<Source> {
        match self.air.as_ref().filter(|air| rank < air.fields.len()) {
            Some(air) => air.sources(rank).collect(),
            None => self.estimate.sources(rank).collect(),
        }
    }
}

/// The wavenumber at which a shape has some number of modes below it, by Weyl's law.
pub(super) fn bending_wavenumber(shape: &Shape, modes: f64) -> f64 {
    let modes = modes.max(1.0);
    if shape.is_slender() {
        PI * modes / shape.size_m()
    } else {
        (8.0 * PI * modes / shape.area_m2()).sqrt()
    }
}

/// For each of some points with their normals, the outward motion of some modes, as it is to be `stored`.
fn outward<Number: Send>(
    vibration: &Vibration,
    part: usize,
    places: &[SurfacePoint],
    modes: &[usize],
    stored: impl Fn(f64) -> Number + Sync,
) -> Vec<Vec<Number>> {
    let batch = |places: &[SurfacePoint]| {
        let motions = vibration
            .displacements(part, &places.iter().map(|place| place.position_m).collect::<Vec<_>>());
        let along = |(motions, place): (Vec<Vector3<f64>>, &SurfacePoint)| {
            modes.iter().map(|&mode| stored(motions[mode].dot(&place.normal))).collect()
        };
        motions.into_iter().zip(places).map(along).collect::<Vec<_>>()
    };
    places
        .par_chunks(BATCH.min(MOTIONS_IN_BATCH / vibration.modes.len().max(1)).max(1))
        .flat_map_iter(batch)
        .collect()
}
