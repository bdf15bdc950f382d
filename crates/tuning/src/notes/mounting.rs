//! Two holes on the nodal lines of a key that is cut from sheet.

use eigentone_geometry::Part;
use eigentone_instrument::{Error, Setting, numbering};
use eigentone_modal::{Request, Solved};
use eigentone_model::{Circle, Contour, Design, ExtremeByValue};
use eigentone_sketch::{Mm, rounded};
use eigentone_solver::Job;
use itertools::Itertools;

/// The lines along which nodes are sought, each way, and the steps along each. An odd count has one down the middle.
const LINES: u32 = 15;
const STEPS: u32 = 80;
/// A hole's middle is at least this many diameters from any edge.
const CLEARANCE: f64 = 1.2;

/// Drills a tuned key twice on its note's nodal lines. The holes are far apart and either side of its middle, so that it
/// lies level on them.
pub(super) fn drill(design: &mut Design, diameter_mm: f64, job: Job<'_>) -> Result<(), Error> {
    let parts = Part::all_of(design).map_err(Error::Document)?;
    let plan = parts[0].shape.plan().expect("only a sheet is drilled");
    let top = design
        .contacts
        .iter()
        .flat_map(|contact| &contact.targets)
        .map(|target| target.mode)
        .max()
        .unwrap_or(1);
    let request =
        Request { wanted: numbering::wanted_up_to(design, top + 1), ..Request::lowest(1, 1.0) };
    let solved = Solved::new(design, &parts, &request, job.quiet())?;
    let mode = numbering::pitch_mode(design, solved.modes(), 0).unwrap_or(0);
    let [low, high] = plan.region.bounds();
    let clear_m = |point: Mm| (plan.region.nearest_boundary(point).0 - point).norm();
    let mut nodes_m: Vec<Mm> = Vec::new();
    for (axis, line) in (0..2).cartesian_product(0..LINES) {
        let place = |step: u32| {
            let mut shares = Mm::new(
                f64::from(step) / f64::from(STEPS),
                (f64::from(line) + 0.5) / f64::from(LINES),
            );
            shares.swap_rows(0, axis);
            low + (high - low).component_mul(&shares)
        };
        let points_m: Vec<_> = (0..=STEPS).map(|step| place(step).push(0.0)).collect();
        let heights = solved.displacements(0, &points_m).into_iter().map(|motions| motions[mode].z);
        for ((from, before), (to, after)) in points_m.iter().zip(heights).tuple_windows() {
            let node_m = from.lerp(to, before / (before - after)).xy();
            if before * after < 0.0
                && plan.region.contains(node_m)
                && 1e3 * clear_m(node_m) > CLEARANCE * diameter_mm
            {
                nodes_m.push(node_m);
            }
        }
    }
    let (area_m2, moment) = plan.region.rings[0].moments();
    let centre_m = moment / area_m2;
    let worth = |&(a, b): &(Mm, Mm)| {
        0.5 * (a - b).norm() + clear_m(a).min(clear_m(b)) - 2.0 * ((a + b) / 2.0 - centre_m).norm()
    };
    let pairs = nodes_m
        .iter()
        .copied()
        .array_combinations()
        .map(|[a, b]| (a, b))
        .filter(|(a, b): &(Mm, Mm)| 1e3 * (a - b).norm() > 3.0 * diameter_mm);
    let fault = || {
        Setting::MountingHolesMm.fault(format!(
            "{} has no room for two such holes on its nodal lines",
            design.contacts[0].note
        ))
    };
    let (first, second) = pairs.max_by_value(worth).ok_or_else(fault)?;
    let hole = |at_m: Mm| {
        Contour::Circle(Circle {
            radius_mm: diameter_mm / 2.0,
            center_mm: at_m.map(|m| rounded(1e3 * m)).into(),
        })
    };
    design
        .body
        .sheet_mut()
        .expect("only a sheet is drilled")
        .holes
        .extend([first, second].map(hole));
    Ok(())
}

/// Gives the mounting holes their drill's size again, after a tuning that scaled them by a few parts in a thousand. On a
/// nodal line, that changes the note by far less than its error bar.
pub(super) fn restore_diameter(design: &mut Design, diameter_mm: f64) {
    for hole in
        design.body.sheet_mut().into_iter().flat_map(|sheet| sheet.holes.iter_mut().rev().take(2))
    {
        if let Contour::Circle(circle) = hole {
            circle.radius_mm = diameter_mm / 2.0;
        }
    }
}
