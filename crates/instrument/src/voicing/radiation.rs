//! How a part's modes meet the open air: the lowest by boundary elements, and the rest by estimate.

use eigentone_acoustics::{DipoleEstimate, Field, MovingSurface, OpenAir, SOUND_SPEED_M_S, Source};
use eigentone_geometry::{Facet, SurfacePoint};
use eigentone_modal::{Error, Mode};
use eigentone_model::cents;
use eigentone_solver::Job;
use nalgebra::Vector3;
use num_complex::Complex64;
use rayon::prelude::*;

use super::{AUDIBLE_HZ, Vibration, cavity};
use crate::cache::{CacheKey, cached};

/// The number of panels for the finest estimate of a surface's radiation.
pub(crate) const MAX_PANELS: f64 = 4000.0;
/// The highest frequency that facets are sized for.
const FINEST_HZ: f64 = 9000.0;
/// A mode that the air moves further than this is solved again at its new pitch.
const MOVED_CENTS: f64 = 10.0;
/// Points whose motion is found at once.
const BATCH: usize = 384;

/// How a part's modes radiate, which is the same wherever it is struck and heard. A drum's parts share one.
pub struct Radiation {
    pub(super) part: usize,
    /// The indices of the design's modes that move the part.
    pub(crate) indices: Vec<usize>,
    /// The modes with radiation's decay, and with the air's mass if they were solved at their pitch in air.
    pub(crate) modes: Vec<Mode>,
    estimate: DipoleEstimate,
    air: Option<OpenAir>,
}

/// How radiation is solved.
#[derive(Clone, Copy)]
pub(crate) struct RadiationDetail {
    /// The most modes to solve, or `None` for the number that suits the shape.
    pub(crate) modes: Option<usize>,
    /// Whether the air's mass moves the modes' frequencies.
    pub(crate) moves_pitch: bool,
    /// The solve's key in the cache.
    pub(crate) cache_key: Option<CacheKey>,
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
            moving.outward.extend(outward(vibration, index, &places, &indices));
            moving.panels.extend(panels);
        }
        let estimate = DipoleEstimate::new(moving, vibration.parts[part].shape.breadth_m());
        Self { part, indices, modes, estimate, air: None }
    }

    /// Solves the radiation of the lowest modes, as far as a hull's facets can follow them.
    pub(crate) fn solved(
        mut self,
        vibration: &Vibration,
        detail: RadiationDetail,
        job: Job<'_>,
    ) -> Result<Self, Error> {
        let shape = &vibration.parts[self.part].shape;
        let default = shape.sound_budget().radiating_modes;
        let wanted = &self.modes[..detail.modes.unwrap_or(default).min(self.modes.len())];
        let Some(top) = wanted.last() else { return Ok(self) };
        let mut air = OpenAir::new(match &vibration.drum {
            Some(drum) => drum.hull(&vibration.parts),
            None => shape.hull(OpenAir::facet_size_m(top.hz.min(FINEST_HZ))),
        });
        let hz: Vec<_> =
            wanted.iter().map(|mode| mode.hz).take_while(|&hz| hz <= air.reach_hz()).collect();
        let cache_key = detail
            .cache_key
            .and_then(|cache_key| cache_key.then(&(self.part, hz.len(), detail.moves_pitch)));
        let solve = || self.fields(vibration, &air, &hz, detail, job);
        air.fields = cached(cache_key, job, || solve().ok_or(eigentone_solver::Error::Cancelled))?;
        let (masses, decays): (Vec<_>, Vec<_>) =
            air.fields.iter().map(|field| (field.added_mass, field.decay)).unzip();
        let loads =
            self.estimate.added_masses(&masses).into_iter().zip(self.estimate.decays(&decays));
        for (mode, (added_mass, decay)) in self.modes.iter_mut().zip(loads) {
            let hz =
                if detail.moves_pitch { Field::loaded_hz(mode.hz, added_mass) } else { mode.hz };
            // A loss factor takes the same share of each cycle, however slow the air makes that.
            *mode = Mode { hz, ..mode.decaying(mode.decay() * hz / mode.hz + decay) };
        }
        Ok(Self { air: Some(air), ..self })
    }

    fn fields(
        &self,
        vibration: &Vibration,
        air: &OpenAir,
        hz: &[f64],
        detail: RadiationDetail,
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
            let found = outward(vibration, part, &places, &self.indices[..hz.len()]);
            alike.iter().zip(found).for_each(|(&(_, index), motion)| motions[index] = motion);
        }
        let fields = air.solve(hz, &motions, job.cancel)?;
        let in_air: Vec<_> =
            fields.iter().map(|field| Field::loaded_hz(field.hz, field.added_mass)).collect();
        if detail.moves_pitch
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
        self.air.as_ref().map_or(0, |air| air.fields.len())
    }

    /// Each mode's velocity potential at a point.
    pub(crate) fn potentials(&self, point_m: Vector3<f64>) -> Vec<Complex64> {
        let mut potentials =
            self.air.as_ref().map(|air| air.potentials(point_m)).unwrap_or_default();
        potentials.extend(self.estimate.potentials(point_m, potentials.len()));
        potentials
    }

    /// The acoustic sources of one mode.
    pub(crate) fn sources(&self, rank: usize) -> Vec<Source> {
        match self.air.as_ref().filter(|air| rank < air.fields.len()) {
            Some(air) => air.sources(rank).collect(),
            None => self.estimate.sources(rank).collect(),
        }
    }
}

/// For each of some points with their normals, the outward motion of some modes.
fn outward(
    vibration: &Vibration,
    part: usize,
    places: &[SurfacePoint],
    modes: &[usize],
) -> Vec<Vec<f64>> {
    let batch = |places: &[SurfacePoint]| {
        let motions = vibration
            .displacements(part, &places.iter().map(|place| place.position_m).collect::<Vec<_>>());
        let along = |(motions, place): (Vec<Vector3<f64>>, &SurfacePoint)| {
            modes.iter().map(|&mode| motions[mode].dot(&place.normal)).collect()
        };
        motions.into_iter().zip(places).map(along).collect::<Vec<_>>()
    };
    places.par_chunks(BATCH).flat_map_iter(batch).collect()
}
