//! The classes of every body but the bar: one for each part, harmonic or mirror symmetry.

mod model;
mod round;
mod waves;

use std::f64::consts::{PI, TAU};
use std::sync::{Arc, OnceLock};

use eigentone_geometry::{
    Elasticity, Elements, LineElements, MeshError, Mirrors, Part, PlaneElements, PlaneMesh,
    PlaneMeshing, Shape, SolidElements, SolidMeshing, Theory,
};

use eigentone_outline::Region;

use crate::class::{Class, Classes, Level, MESHES, Substance, check_size, hz_where};
use crate::{Error, Kind, Request, Wanted};
use model::GeneralModel;
use waves::Waves;

/// A revolved body's harmonics that are always solved. Its lowest mode is usually in the third.
const FIRST_HARMONICS: usize = 4;
/// With this many modes, a sheet's eigensolve costs more than its model does.
const MANY_MODES: f64 = 24.0;
/// With this many modes, a sheet has room for a lattice of triangles.
const EVEN_MODES: f64 = 80.0;

/// The classes of some parts, each given with its index, and any that may be needed after them.
pub(crate) fn classes(
    parts: &[(usize, Arc<Part>)],
    substance: &Arc<Substance>,
    request: &Request,
) -> Classes {
    let waves: Vec<_> =
        parts.iter().map(|part| Waves::new(&part.1.shape, &substance.elasticity)).collect();
    let reach = |count: usize| {
        hz_where(|hz| {
            waves.iter().map(|waves| (waves.modes_below(hz) - 2.0).max(0.0)).sum::<f64>()
                >= count as f64
        })
    };
    let top_hz = match request.wanted {
        Wanted::Lowest(count) | Wanted::Bending(count) => reach(count),
        Wanted::Below { hz, most } => hz.min(reach(most)),
    };
    let plan = |((index, part), waves): (&(usize, Arc<Part>), &Waves<'_>)| {
        let size_m = part.shape.surface().size_m();
        let lowest_hz = hz_where(|hz| waves.wavenumbers(hz)[1] * size_m > 4.0);
        let (modes, cents) = (waves.modes_below(top_hz).max(0.0), request.cents_at(top_hz, false));
        let sheet = if let Shape::Sheet(sheet) = &part.shape { Some(sheet) } else { None };
        let many = sheet.filter(|_| modes >= MANY_MODES && !request.is_preview);
        let is_even = many.is_some() && modes >= EVEN_MODES;
        // Many modes take fewer unknowns on larger elements of a higher order, unless most of those
        // are in a thick sheet's edge layers.
        let is_sparse = !is_even && cents < 100.0 && many.is_some_and(|own| !own.theory.shears());
        let (order, larger) = match cents {
            100.0.. => (3, 1.0),
            _ if is_sparse => (6, 1.4),
            _ if is_even => (6, 1.28),
            _ => (5, 1.0),
        };
        // Elements follow more half waves when the tolerance is looser.
        let half_wave_m = (larger * PI / waves.wavenumbers(top_hz)[1]).min(size_m / 3.0)
            * cents.min(100.0).powf(0.1);
        Arc::new(Plan {
            index: *index,
            part: part.clone(),
            substance: substance.clone(),
            shift: -(TAU * lowest_hz).powi(2),
            modes,
            half_wave_m,
            cents: request.cents.min(10.0),
            order: many.map(|_| order),
            is_sparse,
            is_even,
            meshes: Default::default(),
        })
    };
    let plans: Vec<_> = parts.iter().zip(&waves).map(plan).collect();
    // Tuning, which needs few modes, needs a mesh that can follow any change of outline.
    if let [plan] = &plans[..]
        && let Some(sheet) = plan.round().filter(|_| plan.is_even)
    {
        return plan.clone().harmonics(sheet);
    } else if !matches!(parts[0].1.shape, Shape::Revolved(_)) {
        let classes = plans.iter().flat_map(|plan| {
            // Grain that runs askew has only the mirror that lies flat.
            let is_square = (2.0 * substance.grain_rad).sin().abs() < 1e-9;
            let is_mirrored =
                [0, 1, 2].map(|axis| plan.part.is_mirrored(axis) && (is_square || axis == 2));
            Mirrors::classes(is_mirrored).into_iter().map(|mirrors| plan.class(None, mirrors))
        });
        return (classes.collect(), Box::new(std::iter::empty()));
    }
    let mut harmonics =
        (0..).map(move |harmonic| plans[0].class(Some(harmonic), Mirrors::default()));
    (harmonics.by_ref().take(FIRST_HARMONICS).collect(), Box::new(harmonics))
}

/// How one part is to be divided.
struct Plan {
    index: usize,
    part: Arc<Part>,
    substance: Arc<Substance>,
    shift: f64,
    modes: f64,
    /// That of the highest wanted mode, stretched by the tolerance.
    half_wave_m: f64,
    cents: f64,
    /// The order that its meshes are sized for, if it should start there.
    order: Option<usize>,
    /// As for [`PlaneMeshing`].
    is_sparse: bool,
    is_even: bool,
    /// A plane region's, which all its harmonics share.
    meshes: [OnceLock<Result<Arc<PlaneMesh>, MeshError>>; MESHES],
}

impl Plan {
    fn class(self: &Arc<Self>, harmonic: Option<usize>, mirrors: Mirrors) -> Class {
        let (part, plan) = (&self.part, self.clone());
        let rigid_modes = match (&part.shape, harmonic) {
            (Shape::Revolved(body), Some(waves)) => 2 * usize::from(waves < 2 && !body.is_held()),
            (Shape::Line(line), _) => line.rigid_modes(),
            (Shape::Sheet(sheet), _) => part.rigid_modes(match sheet.theory {
                Theory::Membrane { .. } => &[2],
                Theory::Planar { .. } => &[0, 1, 5],
                Theory::Plate { .. } => &[2, 3, 4],
                _ => &[0, 1, 2, 3, 4, 5],
            }),
            _ => part.rigid_modes(&mirrors.rigid_ways()),
        };
        Class {
            part: self.index,
            rigid_modes,
            harmonic,
            shift: self.shift,
            expected_modes: 1
                + (if harmonic.is_some() { 0.6 * self.modes.sqrt() } else { self.modes }) as usize
                    / mirrors.class_count(),
            expected_order: self.order,
            discretise: Box::new(move |level| {
                GeneralModel::discretise(
                    plan.elements(level, harmonic, mirrors)?,
                    &plan.part,
                    &plan.substance,
                    plan.kind(harmonic),
                    level.order,
                )
            }),
        }
    }

    fn kind(&self, harmonic: Option<usize>) -> Kind {
        match &self.part.shape {
            Shape::Revolved(_) => Kind::Harmonic(harmonic.unwrap_or(0)),
            Shape::Sheet(sheet) if matches!(sheet.theory, Theory::Planar { .. }) => Kind::InPlane,
            Shape::Line(_) | Shape::Sheet(_) => Kind::Transverse,
            _ => Kind::Solid,
        }
    }

    /// Of a sheet's elements. A shell's bending and stretching trade over √(radius × thickness).
    fn largest_m(&self, level: Level) -> f64 {
        let curved_m = match &self.part.shape {
            Shape::Sheet(sheet) if let Some(dome) = sheet.theory.dome() => {
                (3.5 * (dome.radius_m * sheet.thickness_m).sqrt()).max(sheet.region.size_m() / 10.0)
            }
            _ => f64::INFINITY,
        };
        level.fineness().0 * (curved_m * self.cents.powf(0.1)).min(1.4 * self.half_wave_m)
    }

    /// Each kind of element follows its own number of half waves, at order 5, to within a cent.
    fn elements(
        &self,
        level: Level,
        harmonic: Option<usize>,
        mirrors: Mirrors,
    ) -> Result<Box<dyn Elements>, Error> {
        let ((finer, _), material) = (level.fineness(), &self.substance.elasticity);
        let (half_wave_m, patches) =
            (finer * self.half_wave_m, self.part.loads.iter().map(|load| load.patch));
        Ok(match &self.part.shape {
            Shape::Line(line) => {
                let marks_m: Vec<_> = patches.map(|patch| patch.centre_m()[0]).collect();
                Box::new(LineElements::new(line, material, &marks_m, half_wave_m, level.order))
            }
            Shape::Sheet(sheet) => {
                let mesh = self.mesh(&sheet.region, sheet.theory, self.largest_m(level), level)?;
                Box::new(PlaneElements::new(mesh, sheet.theory, level.order))
            }
            Shape::Revolved(body) => {
                let theory = Theory::Revolved { harmonic: harmonic.unwrap_or(0) };
                Box::new(PlaneElements::new(
                    self.mesh(&body.region, theory, half_wave_m, level)?,
                    theory,
                    level.order,
                ))
            }
            Shape::Solid(solid) => {
                let meshing = SolidMeshing {
                    largest_m: 2.0 * half_wave_m,
                    scale: finer * self.cents.powf(0.1),
                    has_grain: self.substance.material.has_grain(),
                    loads: &self.part.loads,
                };
                // A brick has fewer functions than a triangle's products would, so it starts higher.
                let elements = SolidElements::new(solid, &meshing, mirrors, level.order + 1);
                // The classes are held in memory together.
                check_size(elements.most_entries() * mirrors.class_count().div_ceil(2))?;
                Box::new(elements)
            }
            Shape::Bar(_) => unreachable!("a bar has classes of its own"),
        })
    }

    fn mesh(
        &self,
        region: &Region,
        theory: Theory,
        largest_m: f64,
        level: Level,
    ) -> Result<Arc<PlaneMesh>, MeshError> {
        let meshing = || PlaneMeshing {
            largest_m,
            is_even: self.is_even,
            is_sparse: self.is_sparse,
            corner_cents: self.cents * level.fineness().1,
            bends: theory.bending_thickness_m().is_some(),
            sheared_m: theory.bending_thickness_m().filter(|_| theory.shears()).unwrap_or(0.0),
            edge_layers_m: edge_layers_m(theory, &self.substance.elasticity),
            patches: self.part.loads.iter().map(|load| load.patch).collect(),
        };
        self.meshes[level.mesh].get_or_init(|| meshing().mesh(region).map(Arc::new)).clone()
    }
}

/// At a thick plate's free edge, twist turns into shear over √(D₆₆/κGt). In wood that length
/// depends on the edge's direction, and the longest and shortest each get a row of cells.
fn edge_layers_m(theory: Theory, material: &Elasticity) -> Vec<f64> {
    let Some(thickness_m) = theory.bending_thickness_m().filter(|_| theory.shears()) else {
        return Vec::new();
    };
    let [twist, along, across] = material.shear_pa;
    let [long_m, short_m] = [along.min(across), along.max(across)]
        .map(|shear| thickness_m * (twist / (10.0 * shear)).sqrt());
    if long_m > 3.0 * short_m { vec![long_m, short_m] } else { vec![(long_m * short_m).sqrt()] }
}
