//! How a part's modes meet the open air: the lowest by boundary elements, and the rest by estimate.

use eigentone_acoustics::{
    AirLoad, DipoleEstimate, Field, MovingSurface, OpenAir, SOUND_SPEED_M_S, Source,
};
use eigentone_geometry::{Facet, SurfacePoint};
use eigentone_modal::{Error, Mode};
use eigentone_model::cents;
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
    estimate: DipoleEstimate,
    air: Option<OpenAir>,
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
        let estimate = DipoleEstimate::new(moving, vibration.parts[part].shape.breadth_m());
        let air_error_cents = vec![0.0; modes.len()];
        let shape_scales = vec![1.0; modes.len()];
        Self {
            part,
            indices,
            modes,
            air_error_cents,
            shape_scales,
            solved_count: 0,
            estimate,
            air: None,
        }
    }

    /// Solves the air round the lowest modes, as far as a lattice or a hull's facets can follow them, and
    /// puts every mode in it.
    pub(crate) fn solved(
        mut self,
        vibration: &Vibration,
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
            let share = if is_pierced { PIERCED_HULL_DOUBT } else { HULL_DOUBT };
            let load = |&Field { hz, added_mass, decay, .. }: &Field| AirLoad {
                added_mass,
                doubt: share * added_mass.hypot(decay / (std::f64::consts::PI * hz)),
                decay,
            };
            loads.extend(air.fields.iter().skip(loads.len()).map(load));
            self.air = Some(air);
        }
        self.apply(&loads, detail);
        Ok(self)
    }

    /// Moves and damps the modes by the solved loads of the lowest, and by estimates for the rest.
    fn apply(&mut self, loads: &[AirLoad], detail: RadiationDetail) {
        self.solved_count = loads.len();
        let (masses, decays): (Vec<_>, Vec<_>) =
            loads.iter().map(|load| (load.added_mass, load.decay)).unzip();
        let all =
            self.estimate.added_masses(&masses).into_iter().zip(self.estimate.decays(&decays));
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
        potentials.extend(self.estimate.potentials(point_m, potentials.len()));
        potentials
            .iter()
            .zip(&self.shape_scales)
            .map(|(potential, scale)| potential * scale)
            .collect()
    }

    /// The acoustic sources of one mode.
    pub(crate) fn sources(&self, rank: usize) -> Vec<Source> {
        match self.air.as_ref().filter(|air| rank < air.fields.len()) {
            Some(air) => air.sources(rank).collect(),
            None => self.estimate.sources(rank).collect(),
        }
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
