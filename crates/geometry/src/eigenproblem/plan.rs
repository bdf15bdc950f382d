//! The sizing of a part's first mesh, from estimates of its wavelengths and its number of modes.
//!
//! The estimates only save time: the error bars, not they, decide when to stop.
//!
//! The factors on sizes are empirical. `docs/internals/accuracy.md` says, under "The meshes' constants",
//! how they were chosen and what changing them does.

use std::f64::consts::{PI, TAU};
use std::sync::{Arc, OnceLock};

use eigentone_model::Patch;

use super::class::{Level, MESHES, SymmetryClass, hz_where};
use super::element_model::{ElementModel, Physics};
use super::kind::Kind;
use super::material::OrientedMaterial;
use super::request::Request;
use crate::error::{MeshError, SolveError};
use crate::fem::elasticity::Elasticity;
use crate::fem::elements::Elements;
use crate::fem::loads::Load;
use crate::fem::plane::cells::PlaneMesh;

/// What one part is to be solved for.
pub struct PartTask<'a> {
    /// The index of the part in its design.
    pub part: usize,
    /// Whether no other part is solved with it.
    pub is_alone: bool,
    /// The part's added masses and held patches.
    pub loads: &'a [Load],
    /// The design's material.
    pub oriented: &'a Arc<OrientedMaterial>,
    /// Which modes are wanted, and how well.
    pub request: &'a Request,
    /// The estimated frequency of the highest wanted mode, over all the parts.
    pub top_hz: f64,
}

/// How a part that is assembled from [`Elements`] is to be divided.
pub(crate) struct MeshPlan {
    part: usize,
    pub(crate) physics: Arc<Physics>,
    /// Minus the lowest eigenvalue, roughly.
    pub(crate) shift: f64,
    /// The estimated number of the part's modes up to the highest that is wanted.
    pub(crate) modes: f64,
    /// Half the wavelength of the highest wanted mode, stretched by the tolerance.
    pub(crate) half_wave_m: f64,
    /// The tolerance that sets how deeply corners are graded.
    pub(crate) cents: f64,
}

impl MeshPlan {
    /// Sizes a part that is `size_m` across and has about so many `modes`. `wavenumber` gives the
    /// greatest at a frequency, and `enlargement` multiplies the half wave.
    pub(crate) fn new(
        task: &PartTask<'_>,
        physics: Physics,
        size_m: f64,
        modes: f64,
        wavenumber: impl Fn(f64) -> f64,
        enlargement: f64,
    ) -> Arc<Self> {
        let lowest_hz = hz_where(|hz| wavenumber(hz) * size_m > 4.0);
        // Elements follow more half waves when the tolerance is looser.
        let looseness = task.request.cents_at(task.top_hz, false).min(100.0).powf(0.1);
        Arc::new(Self {
            part: task.part,
            physics: Arc::new(physics),
            shift: -(TAU * lowest_hz).powi(2),
            modes: modes.max(0.0),
            half_wave_m: (enlargement * PI / wavenumber(task.top_hz)).min(size_m / 3.0) * looseness,
            cents: task.request.cents_at(0.0, true).min(10.0),
        })
    }

    /// A class that holds all of the part's modes, whose `elements` are made at each level.
    pub(crate) fn class(
        self: &Arc<Self>,
        kind: Kind,
        rigid_modes: usize,
        elements: impl Fn(&Self, Level) -> Result<Box<dyn Elements>, SolveError> + Send + Sync + 'static,
    ) -> SymmetryClass {
        let plan = self.clone();
        SymmetryClass {
            part: self.part,
            rigid_modes,
            harmonic: None,
            shift: self.shift,
            expected_modes: 1 + self.modes as usize,
            expected_order: None,
            is_refined: true,
            stand_in_cents: None,
            discretise: Box::new(move |level| {
                ElementModel::discretise(elements(&plan, level)?, &plan.physics, kind, level.order)
            }),
        }
    }

    /// The patches of the part's loads.
    pub(crate) fn patches(&self) -> impl Iterator<Item = Patch> {
        self.physics.loads.iter().map(|load| load.patch)
    }
}

/// A plane region's mesh at each level, made when it is first needed.
pub(crate) type MeshCache = [OnceLock<Result<Arc<PlaneMesh>, MeshError>>; MESHES];

/// ω over the speed of a wave that works against a modulus, in radians a metre.
pub(crate) fn wavenumber_in(material: &Elasticity, modulus_pa: f64, hz: f64) -> f64 {
    TAU * hz * (material.density_kg_m3 / modulus_pa).sqrt()
}

/// The wavenumber of bending with a radius of gyration g. Bending alone gives k² = ω/(c·g), where c
/// is the speed along a rod, and shear adds to that.
pub(crate) fn bending_wavenumber(
    material: &Elasticity,
    young_pa: f64,
    shear_pa: f64,
    gyration_m: f64,
    hz: f64,
) -> f64 {
    (wavenumber_in(material, young_pa, hz) / gyration_m
        + wavenumber_in(material, shear_pa, hz).powi(2))
    .sqrt()
}

/// The wavenumbers of bending in a wall, along x and along y.
pub(crate) fn wall_wavenumbers(
    material: &Elasticity,
    thickness_m: f64,
    shears: bool,
    hz: f64,
) -> [f64; 2] {
    [0, 1].map(|axis| {
        let shear_pa = if shears { material.shear_pa[axis + 1] } else { f64::INFINITY };
        bending_wavenumber(
            material,
            material.young_pa[axis],
            shear_pa,
            thickness_m / 12_f64.sqrt(),
            hz,
        )
    })
}

/// The two terms of Weyl's law: the modes over an area, and the half waves along a size, which a free
/// boundary adds. The wavenumbers are along the stiffest direction and the softest.
pub(crate) fn weyl_terms([stiffest, softest]: [f64; 2], area_m2: f64, size_m: f64) -> [f64; 2] {
    let mean = (stiffest * softest).sqrt();
    [area_m2 * mean * mean / (4.0 * PI), stiffest * size_m / PI]
}
