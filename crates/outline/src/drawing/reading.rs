//! The steps from a drawing's lines to its material.

use eigentone_model::Part;
use nalgebra::Matrix3;

use super::nesting::{Nest, NestedPart};
use super::selection::Selection;
use super::stroke::{Stroke, box_round};
use super::tolerances::Tolerances;
use super::{
    Choices, Cutout, Drawing, DrawingFault, Entity, Findings, Reading, Remedy, Role, healing, kerf,
    open_lines, page, profile, units,
};
use crate::Point;

/// A resized drawing is healed again if the first guess at its scale was off by more than this.
const SCALE_SLACK: f64 = 0.01;

impl Drawing {
    /// Finds the material that the drawing shows.
    pub fn read(&self, choices: &Choices) -> Reading {
        let mut findings = Findings {
            left_out: self.skipped.clone(),
            caveats: self.caveats.clone(),
            ..Findings::default()
        };
        let mut selection = Selection::new(self, choices);
        let cutout = self.cutout(choices, &mut selection, &mut findings);
        selection.report(&mut findings);
        let cutout = cutout.map_err(|fault| {
            selection.taken().for_each(|entity| findings.mark(Role::Line, &entity.stroke));
            for &place_mm in &fault.places_mm {
                findings.mark(Role::Fault, &Stroke::new(place_mm.into()));
            }
            // A wrong unit makes every gap too wide, and so is the likelier cause.
            let extent = box_round(selection.taken().map(|entity| entity.stroke.rough_bounds()));
            let unit_fault = extent
                .filter(|_| !fault.places_mm.is_empty())
                .and_then(|[low, high]| units::check(self, choices, high - low).err());
            unit_fault.unwrap_or_else(|| selection.with_filters(fault))
        });
        Reading { cutout, findings }
    }

    fn cutout(
        &self,
        choices: &Choices,
        selection: &mut Selection,
        findings: &mut Findings,
    ) -> Result<Cutout, DrawingFault> {
        selection.choose(self, choices, findings)?;
        page::leave_out_border(self, choices, selection, findings)?;
        selection.check_clips()?;
        let taken: Vec<_> = selection.taken().cloned().collect();
        let scale_for = |[low, high]: [Point; 2]| {
            let width = (high.x - low.x).max(1e-6 * (high.y - low.y));
            choices.width_mm.map_or(1.0, |width_mm| width_mm / width)
        };
        let extent = box_round(taken.iter().map(|entity| entity.stroke.rough_bounds()));
        let guess = extent.map_or(1.0, scale_for);
        let before = findings.clone();
        let mut nest = material(&taken, choices, guess, findings)?;
        if (scale_for(nest.bounds()) / guess - 1.0).abs() > SCALE_SLACK {
            *findings = before;
            nest = material(&taken, choices, scale_for(nest.bounds()), findings)?;
        }
        let [low, high] = nest.bounds();
        units::check(self, choices, high - low)?;
        findings.caveats.extend(units::caveat(self, choices, high - low));
        selection.caveat_paint(&nest, choices, findings);

        let scale = scale_for(nest.bounds());
        let mut placing = Matrix3::new_translation(&-low);
        if let Some(choice) = choices.axis {
            let lines = profile::centre_lines(selection.guides(), findings);
            (nest, placing) = profile::half_section(nest, choice, &lines, self.is_cad, findings)?;
        }
        nest.contours.iter().for_each(|contour| findings.mark(Role::Edge, contour));
        Ok(placed(&nest, &placing.append_scaling(scale), choices.axis.is_some()))
    }
}

/// `scale` is what the material will be enlarged by.
fn material(
    taken: &[Entity],
    choices: &Choices,
    scale: f64,
    findings: &mut Findings,
) -> Result<Nest, DrawingFault> {
    let tolerances = Tolerances::new(taken.iter().map(|entity| &entity.stroke), scale);
    let linework = healing::heal(taken, choices.kerf_mm.is_some(), &tolerances, findings)?;
    let nest = Nest::new(linework.contours, &tolerances)?;
    let cuts = open_lines::cuts(linework.leftovers, &nest, choices, &tolerances, findings)?;
    let nest = match choices.kerf_mm.filter(|_| !cuts.is_empty()) {
        Some(kerf_mm) => kerf::cut(&nest, &cuts, kerf_mm / scale, &tolerances, findings)?,
        None => nest,
    };
    if nest.parts.is_empty() {
        return Err(
            DrawingFault::new("has no closed contour that is larger than a speck").or(Remedy::Unit)
        );
    }
    Ok(nest)
}

fn placed(nest: &Nest, placing: &Matrix3<f64>, is_profile: bool) -> Cutout {
    let corners = nest.bounds().map(|corner| placing.transform_point(&corner.into()).coords);
    let size = (corners[1] - corners[0]).abs();
    let contour = |index: usize| nest.contours[index].transformed(placing).into_contour(size.max());
    let part = |part: &NestedPart| Part {
        thickness_mm: None,
        outline: contour(part.outline),
        holes: part.holes.iter().copied().map(contour).collect(),
    };
    Cutout {
        parts: nest.parts.iter().map(part).collect(),
        size_mm: size.into(),
        area_mm2: nest.area_mm2() * placing.determinant().abs(),
        radius_mm: is_profile.then(|| corners[0].x.max(corners[1].x)),
    }
}
