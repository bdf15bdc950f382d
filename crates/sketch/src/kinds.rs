//! Changing a body's type.

use eigentone_model::{BodyKind, Design, Grain, Grip, Sheet, Stiffness, library};

use crate::{ContourId, Facing, Plan, hold_rim};

const DEFAULT_MATERIAL: &str = "bronze";

/// Makes a design one of the [offered](BodyKind::offered) types. A sheet keeps its drawing as any
/// other sheet; every other change starts from a plain example, with nothing fixed to it.
pub fn convert(design: &mut Design, kind: BodyKind) {
    if kind == design.body.kind() || kind.menu_entry().is_none() {
        return;
    }
    let kept = design.body.sheet().cloned();
    design.body = kind.example();
    if let (Some(sheet), Some(kept)) = (design.body.sheet_mut(), kept.clone()) {
        let Sheet { theory, tension_n_m, dome, .. } = *sheet;
        let form = sheet.form.as_ref().map(|_| crate::forming::plain_form(&kept));
        *sheet = Sheet { theory, tension_n_m, dome, form, ..kept };
    }
    design.contacts.clear();
    design.bridge = None;
    design.nonlinear &= design.body.can_stretch();
    // A formed sheet's rims can only be clamped.
    if design.body.form().is_some() {
        design
            .supports
            .iter_mut()
            .filter(|support| support.at_mm.is_none())
            .for_each(|support| support.grip = Grip::Clamped);
    }
    if kept.is_none() || design.body.sheet().is_none() {
        design.supports.clear();
        design.masses.clear();
        design.strike = None;
        design.grain_deg = None;
        design.mounts.clear();
    }
    let is_lid = design.body.capabilities().can_seal_cavity && kept.is_some();
    design
        .resonators
        .retain(|resonator| is_lid || (!resonator.is_sealed() && resonator.part.is_none()));
    if !design.body.has_shape() {
        design.material = None;
        design.resonators.clear();
        design.sound.iter_mut().for_each(|sound| sound.tool = None);
        return;
    }
    let is_wood = design.has_grain();
    if design.material.is_none()
        || (is_wood && design.body.capabilities().grain == Grain::Forbidden)
    {
        design.material = library::find(DEFAULT_MATERIAL).ok();
    }

    let [low, high] = Plan::of(design, Facing::Top).bounds;
    if let Some(dome) = design.body.sheet_mut().and_then(|sheet| sheet.dome.as_mut()) {
        dome.radius_mm = (3.0 * (high - low).norm()).ceil();
    }
    // Tension alone needs a rim to pull against.
    if design.body.capabilities().stiffness == Stiffness::Tension && design.supports.is_empty() {
        for part in 0..design.body.part_count() {
            hold_rim(design, ContourId::outline(part), Grip::Pinned);
        }
    }
}

/// The design that a new document starts as: a plain example of the default type.
pub fn new_design() -> Design {
    Design::new(BodyKind::DEFAULT.example(), library::find(DEFAULT_MATERIAL).ok())
}
