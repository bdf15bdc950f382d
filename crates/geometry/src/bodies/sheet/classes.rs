//! A sheet's eigenproblems: one on curved triangles or, if it is round and many modes are wanted, one
//! for each harmonic.
//!
//! A plate in 3-D has those of its bending and those of its motion in the plane. For each, the thick
//! plate or plane stress stands in wherever its own error leaves enough of the tolerance.
//!
//! The factors on sizes are empirical. `docs/internals/accuracy.md` says, under "The meshes' constants",
//! how they were chosen and what changing them does.

use std::f64::consts::PI;
use std::sync::Arc;

use super::annuli::{AnnularElements, RoundSheet};
use super::shape::SheetShape;
use super::theory_error::{TheoryError, edge_layer_cents};
use crate::eigenproblem::class::{Level, SymmetryClass, SymmetryClasses};
use crate::eigenproblem::element_model::Physics;
use crate::eigenproblem::kind::Kind;
use crate::eigenproblem::plan::{
    MeshCache, MeshPlan, PartTask, wall_wavenumbers, wavenumber_in, weyl_terms,
};
use crate::fem::corners::GRADING_RATIO;
use crate::fem::elasticity::Elasticity;
use crate::fem::loads::{Load, pinned_directions, rigid_modes_left};
use crate::fem::mirror::Parity;
use crate::fem::plane::elements::PlaneElements;
use crate::fem::plane::formulation::Formulation;
use crate::fem::plane::grading::PlaneMeshing;
use crate::fem::plane::layered_elements::LayeredElements;
use crate::surface::Surface;

/// With this many modes, a sheet's eigensolve costs more than its model does.
const MANY_MODES: f64 = 24.0;

/// Shear is taken as inertia only while that moves the highest mode by less than this.
const MAX_INERTIAL_SHEAR_CENTS: f64 = 15.0;

/// With this many modes, a sheet has room for a lattice of triangles.
const EVEN_MODES: f64 = 80.0;

/// How the strain through a sheet's thickness is modelled.
#[derive(Clone, Copy, PartialEq)]
enum Section {
    /// As its formulation has it.
    Plain,
    /// By polynomials through the thickness, which is 3-D elasticity.
    Layered,
    /// As in a thin plate, with the first effect of shear as more inertia. That takes half the unknowns.
    ShearAsInertia,
}

pub(super) fn classes(sheet: &SheetShape, task: &PartTask<'_>) -> SymmetryClasses {
    if !sheet.is_3d {
        return of_motion(sheet, sheet.formulation, Section::Plain, task);
    }
    let request = task.request;
    let error = (!request.is_preview)
        .then(|| Arc::new(TheoryError::new(sheet, task.loads, &task.oriented.elasticity)));
    let in_3d = |formulation: Formulation| {
        let Some(error) = error.clone() else {
            return of_motion(sheet, formulation, Section::Plain, task);
        };
        // Where the tolerance is tighter for the lowest modes, the solve corrects those afterward.
        let is_fit =
            error.cents(formulation, task.top_hz) <= request.stand_in_cents_at(task.top_hz);
        if !(is_fit && request.allows_stand_in) {
            return of_motion(sheet, formulation, Section::Layered, task);
        }
        let is_inertial = formulation.shears()
            && !task.oriented.material.has_grain()
            && can_omit_edge_layers(sheet, task)
            && error.inertial_shear_cents(task.top_hz) <= MAX_INERTIAL_SHEAR_CENTS;
        let section = if is_inertial { Section::ShearAsInertia } else { Section::Plain };
        let SymmetryClasses { first, further } = of_motion(sheet, formulation, section, task);
        let stand_in = move |class: SymmetryClass| {
            let error = error.clone();
            let cents = move |hz| {
                error.cents(formulation, hz)
                    + if is_inertial { error.inertial_shear_cents(hz) } else { 0.0 }
            };
            SymmetryClass { stand_in_cents: Some(Arc::new(cents)), ..class }
        };
        let first = first.into_iter().map(&stand_in).collect();
        SymmetryClasses { first, further: Box::new(further.map(stand_in)) }
    };
    let mut all = in_3d(sheet.formulation);
    if !request.only_transverse {
        // Further harmonics follow the last class, so those of bending stay at the end.
        all.first.splice(..0, in_3d(sheet.plane_stress()).first);
    }
    all
}

/// Whether the modes that are wanted are all high enough to do without the layers along free edges.
fn can_omit_edge_layers(sheet: &SheetShape, task: &PartTask<'_>) -> bool {
    let layer_cents = edge_layer_cents(sheet, &task.oriented.elasticity);
    task.request.known_below_hz > 0.0 && layer_cents <= task.request.cents_at(0.0, false) / 4.0
}

/// The classes of the motion that a formulation has.
fn of_motion(
    sheet: &SheetShape,
    formulation: Formulation,
    section: Section,
    task: &PartTask<'_>,
) -> SymmetryClasses {
    let is_layered = section == Section::Layered;
    let material = &task.oriented.elasticity;
    let modes = mode_counter(sheet, formulation, material)(task.top_hz);
    let cents = task.request.cents_at(task.top_hz, false);
    let has_many = modes >= MANY_MODES && !task.request.is_preview;
    let is_even = has_many && modes >= EVEN_MODES;
    // Many modes take fewer unknowns on larger elements of a higher order, unless most of those
    // are in a thick sheet's edge layers.
    let is_sparse = has_many && !is_even && cents < 100.0 && !formulation.shears();
    // The lower orders on an upper band's large elements would make its error bars ten times its error.

    let is_upper_band = is_even && cents >= 100.0 && task.request.known_below_hz > 0.0;
    let (order, enlargement) = match cents {
        // A shell has over twice the unknowns of a plate on the same mesh.
        _ if is_upper_band => (6, if formulation.dome().is_some() { 2.0 } else { 1.7 }),
        100.0.. => (3, 1.0),
        _ if is_sparse => (6, 1.4),
        _ if is_even => (6, 1.28),
        _ => (5, 1.0),
    };
    let physics = Physics {
        oriented: task.oriented.clone(),
        loads: task.loads.to_vec(),
        is_nested: false,
        is_tensioned: sheet.is_membrane(),
        heat_path_m: formulation.bending_thickness_m().unwrap_or(0.0),
    };
    let wavenumber = |hz| wavenumbers(sheet, formulation, material, hz)[1];
    let plan = MeshPlan::new(task, physics, sheet.size_m(), modes, wavenumber, enlargement);
    let kind = if matches!(formulation, Formulation::PlaneStress { .. }) {
        Kind::InPlane
    } else {
        Kind::Transverse
    };
    // A shell's bending and stretching trade over √(radius × thickness).
    let curved_m = formulation.dome().map_or(f64::INFINITY, |dome| {
        (3.5 * (dome.radius_m * sheet.thickness_m).sqrt()).max(sheet.region.size_m() / 10.0)
    });
    let largest_m = (curved_m * plan.cents.powf(0.1)).min(1.4 * plan.half_wave_m);

    // Tuning, which needs few modes, needs a mesh that can follow any change of outline.
    let is_plain = task.loads.is_empty() && !task.oriented.material.has_grain();
    if task.is_alone
        && is_even
        && is_plain
        && !is_layered
        && let Some(round) = RoundSheet::of(sheet, formulation)
    {
        return harmonics(
            round,
            plan,
            kind,
            largest_m / if is_upper_band { enlargement } else { 1.0 },
        );
    }
    // The rows of cells along free edges can be a third of the unknowns.
    let has_edge_rows = !can_omit_edge_layers(sheet, task);
    let region = sheet.region.clone();
    let meshes = MeshCache::default();
    let thickness_m = sheet.thickness_m;
    let clamped_share =
        if sheet.pinned_points().is_none() { thickness_m / sheet.size_m() } else { 0.0 };
    let parity = if kind == Kind::InPlane { Parity::Even } else { Parity::Odd };
    let class =
        plan.class(kind, rigid_modes(sheet, formulation, task.loads), move |plan, level| {
            let meshing = || PlaneMeshing {
                largest_m: level.size_factor() * largest_m,
                is_even,
                is_sparse,
                corner_cents: plan.cents * level.corner_factor(),
                bends: formulation.bending_thickness_m().is_some(),
                sheared_m: formulation
                    .bending_thickness_m()
                    .filter(|_| formulation.shears())
                    .unwrap_or(0.0),
                edge_layers_m: edge_layers_m(formulation, &plan.physics.oriented.elasticity)
                    .iter()
                    .filter(|_| has_edge_rows)
                    .map(|fade_m| level.size_factor() * fade_m)
                    .collect(),
                clamped_rows_m: if is_layered {
                    clamped_rows_m(thickness_m, level)
                } else {
                    Vec::new()
                },
                patches: plan.patches().collect(),
            };
            let mesh =
                meshes[level.mesh].get_or_init(|| meshing().mesh(&region).map(Arc::new)).clone()?;
            if is_layered {
                return Ok(Box::new(LayeredElements::new(
                    mesh,
                    thickness_m,
                    parity,
                    level.order,
                    level.clamp_cents(clamped_share),
                )));
            }
            Ok(Box::new(match section {
                Section::ShearAsInertia => {
                    PlaneElements::with_inertial_shear(mesh, thickness_m, level.order)
                }
                _ => PlaneElements::new(mesh, formulation, level.order),
            }))
        });
    SymmetryClasses::only([SymmetryClass {
        expected_order: has_many.then_some(order),
        is_refined: !is_upper_band,
        ..class
    }])
}

/// The classes of a round sheet, each a small problem along a meridian.
fn harmonics(
    sheet: RoundSheet,
    plan: Arc<MeshPlan>,
    kind: Kind,
    largest_m: f64,
) -> SymmetryClasses {
    // By Weyl's law a disc has (ka)²/4 modes, and no more than ka waves fit its rim.
    let rim_waves = 2.0 * plan.modes.sqrt();
    let class = move |harmonic: usize| {
        let share = (harmonic as f64 / rim_waves).min(1.0);
        // The zeros of Bessel's function below ka.
        let radial = rim_waves * ((1.0 - share * share).sqrt() - share * share.acos()) / PI;
        SymmetryClass {
            harmonic: Some(harmonic),
            shift: plan.shift * (1.0 + (harmonic as f64 / 3.0).powi(2)),
            expected_modes: 2 + (1.2 * radial) as usize,
            ..plan.class(kind, sheet.rigid_modes(harmonic), move |_, level| {
                let largest_m = level.size_factor() * largest_m;
                Ok(Box::new(AnnularElements::new(sheet, harmonic, largest_m, level.order)))
            })
        }
    };
    SymmetryClasses::harmonics((0..).map(class), rim_waves as usize + 4)
}

/// The rigid-body modes that the held edges and the `loads` leave.
fn rigid_modes(sheet: &SheetShape, formulation: Formulation, loads: &[Load]) -> usize {
    let (Some(mut pinned_m), Some(edge_m)) = (Load::pivots_m(loads), sheet.pinned_points()) else {
        return 0;
    };
    pinned_m.extend(edge_m);
    let motions: &[usize] = match formulation {
        Formulation::Membrane { .. } => &[2],
        Formulation::PlaneStress { .. } => &[0, 1, 5],
        Formulation::Plate { .. } => &[2, 3, 4],
        Formulation::Shell { .. } | Formulation::Axisymmetric { .. } => &[0, 1, 2, 3, 4, 5],
    };
    let origin_m = pinned_m.first().copied().unwrap_or_default();
    rigid_modes_left(&pinned_directions(&pinned_m, origin_m), sheet.size_m(), motions)
}

/// The wavenumbers along the stiffest direction and the softest.
fn wavenumbers(
    sheet: &SheetShape,
    formulation: Formulation,
    material: &Elasticity,
    hz: f64,
) -> [f64; 2] {
    match formulation {
        Formulation::Membrane { thickness_m, tension_n_m } => {
            [wavenumber_in(material, tension_n_m / thickness_m, hz); 2]
        }
        Formulation::PlaneStress { .. } => {
            [wavenumber_in(material, material.shear_pa[0].min(material.young_pa[1]), hz); 2]
        }
        formulation => wall_wavenumbers(material, sheet.thickness_m, formulation.shears(), hz),
    }
}

/// A function that estimates the number of modes below a frequency, by Weyl's law.
pub(super) fn mode_counter(
    sheet: &SheetShape,
    formulation: Formulation,
    material: &Elasticity,
) -> impl Fn(f64) -> f64 {
    let area_m2 = sheet.region.area_m2();
    let is_free = sheet.is_free();
    move |hz| {
        let [over_area, along_edge] =
            weyl_terms(wavenumbers(sheet, formulation, material, hz), area_m2, sheet.size_m());
        if matches!(formulation, Formulation::PlaneStress { .. }) {
            1.35 * over_area + 0.5 * along_edge
        } else {
            over_area + if is_free { 0.5 * along_edge } else { 0.0 }
        }
    }
}

/// At a thick plate's free edge, twist turns into shear over √(D₆₆/κGt). In wood that length
/// depends on the edge's direction, and the longest and shortest each get a row of cells.
fn edge_layers_m(formulation: Formulation, material: &Elasticity) -> Vec<f64> {
    let Some(thickness_m) = formulation.bending_thickness_m().filter(|_| formulation.shears())
    else {
        return Vec::new();
    };
    let [twist, along, across] = material.shear_pa;
    let [long_m, short_m] = [along.min(across), along.max(across)]
        .map(|shear| thickness_m * (twist / (10.0 * shear)).sqrt());
    if long_m > 3.0 * short_m { vec![long_m, short_m] } else { vec![(long_m * short_m).sqrt()] }
}

/// A clamp's hold on the thickness fades within about a thickness, and is singular at its edges.
fn clamped_rows_m(thickness_m: f64, level: Level) -> Vec<f64> {
    (0..3 + level.mesh as i32).map(|row| thickness_m * GRADING_RATIO.powi(row)).collect()
}
