//! A design's pieces, each with what is fixed to it.

mod comparing;
mod morphing;

use eigentone_model::{Contour, Design, Invalid, Rectangle, limits};
use eigentone_outline::{Region, bounds};

use crate::bodies::Shape;
use crate::fem::loads::{Effect, Load};

/// One piece of a design, which rings on its own.
#[derive(Debug, Clone)]
pub struct Part {
    /// The part's shape, with any held boundary.
    pub shape: Shape,
    /// The part's added masses and held patches.
    pub loads: Vec<Load>,
}

impl Part {
    /// [`Self::all_of`] a design that has yet to be validated.
    pub fn validated(design: &Design) -> Result<Vec<Self>, Invalid> {
        design.validate().and_then(|()| Self::all_of(design))
    }

    /// The pieces of a validated design; none if it has no shape. A fault names its field in the design.
    pub fn all_of(design: &Design) -> Result<Vec<Self>, Invalid> {
        let shapes = Shape::all_of(&design.solved_body()).map_err(|fault| fault.under("body"))?;
        let mut parts: Vec<_> =
            shapes.into_iter().map(|shape| Self { shape, loads: Vec::new() }).collect();
        Invalid::among("supports", &design.supports, |support| {
            let part = &mut parts[support.part.unwrap_or(0)];
            part.loads.extend(part.shape.hold(support)?);
            Ok(())
        })?;
        Invalid::among("supports", &design.supports, |support| {
            parts[support.part.unwrap_or(0)].shape.cut_out(support)
        })?;
        if let Some((holes, part)) = design.cord_holes.as_ref().zip(parts.first_mut()) {
            part.shape.drill(holes).map_err(|fault| fault.under("cord_holes"))?;
        }
        Invalid::among("masses", &design.masses, |mass| {
            let part = &mut parts[mass.part.unwrap_or(0)];
            let patch = mass.patch();
            let points = part.shape.mass_points(patch);
            let mut load = Load::new(patch, Effect::Mass(mass.mass_g / 1e3), points)?;
            // A point would sink into a solid without end, so a mass of no stated size is fixed firmly.
            let is_firm = mass.radius_mm.is_none() && !design.was_tuned_without_medium();
            if let Some(block) = part.shape.as_block().filter(|_| is_firm) {
                load =
                    load.anchored(|centre_m| block.material_around(centre_m, patch.radius_m()))?;
            }
            part.loads.push(load);
            Ok(())
        })?;
        Self::cavity_plan(design, &parts)?;
        for part in parts.iter().filter(|_| design.nonlinear) {
            part.shape.check_nonlinear()?;
        }
        if let Some(board) = design.bridge.as_ref().and_then(|bridge| bridge.board.as_ref()) {
            Self::all_of(board)
                .map_err(|fault| Invalid { at_mm: None, ..fault.under("bridge.board") })?;
        }
        Ok(parts)
    }

    /// The outline of a design's cavity, if it has one, and the region within that.
    pub fn cavity_plan(
        design: &Design,
        parts: &[Self],
    ) -> Result<Option<(Contour, Region)>, Invalid> {
        let (Some(cavity), Some(sheet)) = (design.cavity(), design.body.sheet()) else {
            return Ok(None);
        };
        let corners = parts.iter().flat_map(|part| part.shape.bounds_m());
        let [low, high] = bounds(&corners.map(|corner_m| corner_m.xy() * 1e3).collect::<Vec<_>>());
        let round_all = Rectangle {
            width_mm: high.x - low.x,
            height_mm: high.y - low.y,
            origin_mm: low.into(),
        };
        let only = sheet.each_part().pop().filter(|_| parts.len() == 1).map(|part| part.outline);
        let outline = cavity.outline.clone().or(only).unwrap_or(Contour::Rectangle(round_all));
        let plan =
            Region::new("outline", &outline, &[]).map_err(|fault| fault.under("resonators[0]"))?;
        if !(*limits::RESONATOR_MM.start()..=2.0 * limits::RESONATOR_MM.end())
            .contains(&(plan.size_m() * 1e3))
        {
            return Err(Invalid::new("resonators[0].outline", "is outside the limits of size"));
        }
        Ok(Some((outline, plan)))
    }

    /// The first two of a sheet's parts that were drawn on top of each other, if any were.
    pub fn first_overlap(parts: &[Self]) -> Option<[usize; 2]> {
        let region = |index: usize| parts[index].shape.plan().map(|plan| plan.region);
        let mut pairs =
            (0..parts.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
        pairs.find(|&[first, second]| {
            region(first).zip(region(second)).is_some_and(|(a, b)| a.meets(b))
        })
    }

    /// Whether the part is a [`crate::Block`] that, with all that is fixed to it, mirrors across the
    /// middle of an axis.
    pub fn is_mirrored(&self, axis: usize) -> bool {
        self.shape.as_block().is_some_and(|block| block.is_mirrored_with(&self.loads, axis))
    }
}
