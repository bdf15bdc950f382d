//! Readying a blank to be tuned as it will be made and heard.

use std::sync::Arc;

use eigentone_geometry::Part;
use eigentone_instrument::cord_holes::{Carrier, chosen_diameter_mm};
use eigentone_instrument::{Error, Setting, SettingFault, in_air, numbering};
use eigentone_modal::{Request, Solved};
use eigentone_model::{CordHoles, Design, Medium, OneOrThree, in_figures, limits};
use eigentone_solver::Job;

/// The diameter of the holes: the one that is asked, or else one that was chosen for the design. A body that
/// is to have none records that, so that no export adds any.
pub(super) fn hole_mm(
    design: &mut Design,
    asked_mm: Option<f64>,
) -> Result<Option<f64>, SettingFault> {
    let drilled_mm = asked_mm.filter(|&mm| mm != 0.0);
    Setting::HoleMm.check(drilled_mm, limits::CORD_HOLE_MM)?;
    if Carrier::of(design).is_none() {
        let cause = "is for a bar or a beam that has no supports";
        return drilled_mm.map_or(Ok(None), |_| Err(Setting::HoleMm.fault(cause)));
    }
    let hole_mm = asked_mm.or(chosen_diameter_mm(design));
    if hole_mm == Some(0.0) {
        design.cord_holes = Some(CordHoles::default());
    }
    Ok(hole_mm)
}

/// Stiffens moduli that hold the air's mass by as much as the air lowers the design's note, so that the air
/// is not counted twice. Gives a warning that says so.
pub(super) fn take_air_from_moduli(
    design: &mut Design,
    job: Job<'_>,
) -> Result<Option<String>, Error> {
    if !(design.has_air_in_moduli() && design.sounds_in_air()) {
        return Ok(None);
    }
    design.material.iter_mut().for_each(|material| material.calibrated_in = Some(Medium::Air));
    let mut bare = design.clone();
    bare.bridge = None;
    let parts = Part::all_of(&bare).map_err(Error::Document)?;
    let solved = Arc::new(Solved::new(&bare, &parts, &Request::preview(8), job.quiet())?);
    let mode = numbering::pitch_mode(&bare, solved.modes(), 0).unwrap_or(0);
    let heard = in_air::heard(&bare, &parts, &solved, job.quiet())?;
    let ratio = (solved.modes()[mode].hz / heard[mode].hz).powi(2);
    let stiffer = |gpa: f64| in_figures(gpa * ratio, 6);
    if let Some(material) = &mut design.material {
        material.young_gpa = match material.young_gpa {
            OneOrThree::One(gpa) => OneOrThree::One(stiffer(gpa)),
            OneOrThree::Three(gpa) => OneOrThree::Three(gpa.map(stiffer)),
        };
        material.shear_gpa = material.shear_gpa.map(|gpa| gpa.map(stiffer));
    }
    Ok(Some(format!(
        "its calibrated moduli held the air's mass, so they are raised by {:.2} % to tune it in air",
        100.0 * (ratio - 1.0)
    )))
}
