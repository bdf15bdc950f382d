//! The eigenproblems of a beam in 3-D, and the sizing of their elements.
//!
//! A rectangle or a tube with a grain has four classes, by its two mirrors. Any other tube has one for
//! each harmonic, and holds only the mode of each equal pair that is even across y.
//!
//! The sizes only save time. They follow the lengths over which a section's strain settles, and are
//! held by modal's `answer_key` and `elasticity` tests.

use std::f64::consts::PI;
use std::sync::Arc;

use eigentone_model::Grip;

use super::prism::PrismElements;
use super::section::{Form, SectionBasis};
use super::shape::LineShape;
use crate::eigenproblem::class::{Level, SymmetryClass, SymmetryClasses};
use crate::eigenproblem::element_model::Physics;
use crate::eigenproblem::kind::Kind;
use crate::eigenproblem::material::OrientedMaterial;
use crate::eigenproblem::plan::{MeshPlan, PartTask, bending_wavenumber, wavenumber_in};
use crate::fem::elasticity::Elasticity;
use crate::fem::mirror::Parity::{self, Even, Odd};
use crate::traits::Geometry;

/// Elements shrink by this share each, towards a support or a section's edge.
const GRADING_RATIO: f64 = 0.25;

/// What the modes of one class mostly do.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Motion {
    Vertical,
    Lateral,
    Twisting,
    Lengthwise,
    /// A tube's wall bends, with this many waves round it.
    Oval(usize),
}

impl Motion {
    fn parities(self) -> [Parity; 2] {
        match self {
            Self::Vertical => [Even, Odd],
            Self::Lateral => [Odd, Even],
            Self::Twisting => [Odd, Odd],
            Self::Lengthwise => [Even, Even],
            Self::Oval(waves) => [Even, if waves.is_multiple_of(2) { Even } else { Odd }],
        }
    }

    fn kind(self) -> Kind {
        match self {
            Self::Vertical => Kind::Transverse,
            Self::Lateral => Kind::Lateral,
            Self::Twisting => Kind::Torsion,
            Self::Lengthwise => Kind::Axial,
            Self::Oval(_) => Kind::Oval,
        }
    }

    /// The waves round a tube.
    fn waves(self) -> usize {
        match self {
            Self::Twisting | Self::Lengthwise => 0,
            Self::Vertical | Self::Lateral => 1,
            Self::Oval(waves) => waves,
        }
    }
}

pub(super) fn classes(beam: &LineShape, task: &PartTask<'_>) -> SymmetryClasses {
    let has_harmonics = beam.lists_pairs_once(&task.oriented.material);
    let motions: &[_] = match has_harmonics {
        _ if task.request.only_transverse => &[Motion::Vertical],
        true => &[Motion::Vertical, Motion::Twisting, Motion::Lengthwise],
        false => &[Motion::Vertical, Motion::Lateral, Motion::Twisting, Motion::Lengthwise],
    };
    let first = motions.iter().map(|&motion| class(beam, task, motion));
    if task.request.only_transverse || !has_harmonics {
        return SymmetryClasses::only(first);
    }
    let first: Vec<_> = first.collect();
    let PartTask { part, is_alone, top_hz, .. } = *task;
    let (beam, loads, request) = (beam.clone(), task.loads.to_vec(), *task.request);
    let oriented: Arc<OrientedMaterial> = task.oriented.clone();
    let ovals = (2..).map(move |waves| {
        let (loads, oriented, request) = (&loads, &oriented, &request);
        let task = PartTask { part, is_alone, loads, oriented, request, top_hz };
        class(&beam, &task, Motion::Oval(waves))
    });
    // The harmonics end when the last two rise past the wanted modes, so two are always solved.
    SymmetryClasses::harmonics(first.into_iter().chain(ovals), motions.len() + 2)
}

/// Roughly how many modes below a frequency do not bend the beam up and down.
pub(super) fn other_modes(beam: &LineShape, material: &Elasticity, hz: f64) -> f64 {
    let count = |motion| half_waves(beam, material, motion, hz);
    let sideways = match beam.hollow {
        None => (count(Motion::Lateral) - 1.0).max(0.0),
        Some(_) => ovals(beam, material, hz).map(count).sum(),
    };
    sideways + count(Motion::Twisting).floor() + count(Motion::Lengthwise).floor()
}

/// A tube's oval harmonics that have modes below a frequency.
fn ovals(beam: &LineShape, material: &Elasticity, hz: f64) -> impl Iterator<Item = Motion> {
    const MAX_WAVES: usize = 200;
    (2..MAX_WAVES)
        .map(Motion::Oval)
        .take_while(move |&motion| wavenumber(beam, material, motion, hz) > 0.0)
}

fn half_waves(beam: &LineShape, material: &Elasticity, motion: Motion, hz: f64) -> f64 {
    wavenumber(beam, material, motion, hz) * beam.length_m / PI
}

fn class(beam: &LineShape, task: &PartTask<'_>, motion: Motion) -> SymmetryClass {
    let material = &task.oriented.elasticity;
    let physics = Physics {
        oriented: task.oriented.clone(),
        loads: task.loads.to_vec(),
        is_nested: true,
        is_tensioned: false,
        heat_path_m: match motion {
            Motion::Lateral if beam.bore().is_none() => beam.across_m[0],
            Motion::Vertical | Motion::Lateral => beam.heat_path_m(),
            Motion::Twisting | Motion::Lengthwise => 0.0,
            Motion::Oval(_) => beam.wall_m(),
        },
    };
    let is_mixed = task.oriented.material.has_grain() && beam.hollow.is_some();
    // A grain couples every other harmonic, so those that ring must all be there from the start.
    let ringing = if is_mixed { 1 + ovals(beam, material, task.top_hz).count() } else { 0 };
    let wavenumber = |hz| {
        let oval = if is_mixed { wavenumber(beam, material, Motion::Oval(2), hz) } else { 0.0 };
        wavenumber(beam, material, motion, hz).max(oval)
    };
    let modes = wavenumber(task.top_hz) * beam.length_m / PI;
    let plan = MeshPlan::new(task, physics, beam.length_m, modes, wavenumber, 1.0);
    let rigid_modes = match motion {
        Motion::Vertical | Motion::Lateral => beam.rigid_modes(),
        Motion::Twisting | Motion::Lengthwise => usize::from(beam.supports.is_empty()),
        Motion::Oval(_) => 0,
    };
    let distorting = match (beam.hollow, motion) {
        (Some(_), _) => is_mixed.then_some(Kind::Oval),
        _ if beam.square_bore > 0.0 => Some(Kind::Oval),
        (None, Motion::Vertical | Motion::Lateral) => Some(Kind::Cross),
        (None, _) => None,
    };
    let held_share =
        if beam.supports.is_empty() { 0.0 } else { beam.wall_m() / beam.longest_span_m() };
    let beam = beam.clone();
    plan.class(motion.kind(), rigid_modes, move |plan, level| {
        let largest_m = level.size_factor() * plan.half_wave_m;
        let form = match beam.hollow {
            None if beam.square_bore > 0.0 => square_tube(&beam, level),
            None => Form::Rectangle { ends_m: pieces_m(&beam, level), bore_pieces: 0 },
            Some(bore) => {
                let last = if is_mixed { ringing + level.order + 1 } else { motion.waves() };
                let harmonics = (motion.waves()..=last).step_by(2).collect();
                Form::Tube { radius_m: beam.across_m[0] / 2.0, bore, harmonics }
            }
        };
        let basis = SectionBasis { parities: motion.parities(), form, order: level.order };
        let masses_m: Vec<_> = plan.patches().map(|patch| patch.centre_m()[0]).collect();
        let marks_m = graded_marks_m(&beam, &masses_m, motion, largest_m, level);
        let ends_m = beam.element_ends_m(&masses_m, &marks_m, largest_m);
        Ok(Box::new(PrismElements::new(
            &beam,
            basis,
            ends_m,
            distorting,
            level.clamp_cents(held_share),
        )))
    })
}

/// A square tube's pieces. They shrink towards the bore's corners, where the strain is singular.
fn square_tube(beam: &LineShape, level: Level) -> Form {
    let face_m = beam.across_m[0] / 2.0;
    let bore_m = beam.square_bore * face_m;
    let offsets_m = (0..=level.mesh).map(|step| beam.wall_m() * GRADING_RATIO.powi(step as i32));
    let mut ends_m: Vec<_> = offsets_m
        .clone()
        .filter(|&m| m < 0.6 * bore_m)
        .map(|m| bore_m - m)
        .chain([bore_m])
        .collect();
    let bore_pieces = ends_m.len();
    ends_m.extend(offsets_m.rev().map(|m| bore_m + m));
    Form::Rectangle { ends_m: [ends_m.clone(), ends_m], bore_pieces }
}

/// The ends of a rectangle's pieces along y and z. Twist turns into shear within about a thickness
/// of a narrow face, and finer meshes follow the edges of a clamp.
fn pieces_m(beam: &LineShape, level: Level) -> [Vec<f64>; 2] {
    let thinnest_m = beam.wall_m() * GRADING_RATIO.powi(level.mesh as i32);
    beam.across_m.map(|across_m| {
        let half_m = across_m / 2.0;
        let depths_m = std::iter::successors(Some(thinnest_m), |m| Some(m / GRADING_RATIO));
        let mut ends_m: Vec<_> =
            depths_m.take_while(|&m| m < 0.6 * half_m).map(|depth_m| half_m - depth_m).collect();
        ends_m.reverse();
        ends_m.push(half_m);
        ends_m
    })
}

/// The places that grade the elements towards each end, mass and support. A section's strain
/// settles within about its breadth of those, and is singular at the edges of one that is held.
fn graded_marks_m(
    beam: &LineShape,
    masses_m: &[f64],
    motion: Motion,
    largest_m: f64,
    level: Level,
) -> Vec<f64> {
    let wall_m = beam.wall_m();
    let breadth_m = beam.across_m[0].max(beam.across_m[1]);
    let free_m = match (beam.hollow, motion) {
        (Some(_), Motion::Oval(_)) => (breadth_m * wall_m).sqrt(),
        _ => breadth_m,
    };
    let held_m = |grip: Grip| wall_m * if grip == Grip::Clamped { 0.1 } else { 0.4 };
    let centres = (beam.supports.iter().map(|&(x, grip)| (x, held_m(grip))))
        .chain(masses_m.iter().map(|&x| (x, free_m / 2.0)))
        .chain([0.0, beam.length_m].map(|x| (x, free_m)));
    let around = |(x, nearest_m): (f64, f64)| {
        let nearest_m = nearest_m * GRADING_RATIO.powi(level.mesh as i32);
        let offsets_m = std::iter::successors(Some(nearest_m), |m| Some(m / GRADING_RATIO));
        let offsets_m = offsets_m.take_while(|&m| m < (0.6 * largest_m).min(5.0 * breadth_m));
        offsets_m.flat_map(move |offset_m| [(x - offset_m, offset_m), (x + offset_m, offset_m)])
    };
    // The nearest to their centres come first, and a later one that would only cut a sliver is left out.
    let mut graded: Vec<_> = centres.clone().flat_map(around).collect();
    graded.sort_by(|a, b| a.1.total_cmp(&b.1));
    let mut marks_m: Vec<_> = centres.map(|centre| centre.0).collect();
    for (x, offset_m) in graded {
        if marks_m.iter().all(|mark_m| (mark_m - x).abs() > 0.5 * offset_m) {
            marks_m.push(x);
        }
    }
    marks_m
}

/// The wavenumber along the beam of a class's waves, roughly; zero below their lowest frequency.
fn wavenumber(beam: &LineShape, material: &Elasticity, motion: Motion, hz: f64) -> f64 {
    let [width_m, depth_m] = beam.across_m;
    let rod = wavenumber_in(material, material.young_pa[0], hz);
    match motion {
        Motion::Vertical => beam.wavenumber(material, hz),
        Motion::Lateral => {
            let gyration_m = (beam.second_moment_m4 / beam.area_m2).sqrt() * width_m / depth_m;
            let shear_pa = material.shear_pa[0] / 2.0;
            bending_wavenumber(material, material.young_pa[0], shear_pa, gyration_m, hz)
        }
        Motion::Twisting => {
            // An ellipse's twisting waves are slower than shear waves by 2ab/(a² + b²).
            let slowing = (width_m / depth_m + depth_m / width_m) / 2.0;
            let shear_pa = material.shear_pa[usize::from(depth_m > width_m)];
            slowing * wavenumber_in(material, shear_pa, hz)
        }
        Motion::Lengthwise => rod,
        Motion::Oval(waves) => {
            // A thin cylinder has Ω² = κ⁴/(κ² + n²)² + (h²/12R²)(κ² + n² − 1)², with κ = kR and Ω = ωR/c.
            let radius_m = (width_m - beam.wall_m()) / 2.0;
            let bending = (beam.wall_m() / radius_m).min(1.0).powi(2) / 12.0 * material.young_pa[1]
                / material.young_pa[0];
            let is_below = |kappa: &f64| {
                let sum = kappa * kappa + (waves * waves) as f64;
                kappa.powi(4) / (sum * sum) + bending * (sum - 1.0).powi(2)
                    < (rod * radius_m).powi(2)
            };
            let rising = std::iter::successors(Some(radius_m / beam.length_m), |k| Some(k * 1.1));
            rising.take_while(is_below).last().map_or(0.0, |kappa| kappa / radius_m)
        }
    }
}
