//! Placing supports and masses.

use eigentone_model::{Design, Edge, Grip, Mass, Place, Support};

use crate::{Bend, ContourId, Facing, Handle, Mm, Plan, reflected, rounded, stored};

const FIRST_MASS_G: f64 = 5.0;

/// Something to fix to a body.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fixture {
    /// A support.
    Hold(Grip),
    /// A small weight.
    Mass,
}

/// Fixes something at a place. A support within reach of a boundary holds that side if it is
/// straight, and else the whole rim; anywhere else it holds a patch.
pub fn attach(
    design: &mut Design,
    plan: &Plan,
    fixture: Fixture,
    point: Mm,
    reach_mm: f64,
    is_mirrored: bool,
) -> Result<Handle, &'static str> {
    if plan.facing != Facing::of_fixtures(&design.body) {
        return Err("Supports and masses are placed in the view from the top.");
    }
    let part = plan.strike_at(point, reach_mm).ok_or("That is not on the body.")?.part;
    if let Some(axis_x) =
        plan.mirror_x(part.unwrap_or(0)).filter(|x| is_mirrored && (point.x - x).abs() > reach_mm)
    {
        // A shape that is not symmetric may have nothing at the image.
        let _ = attach(design, plan, fixture, reflected(point, axis_x), reach_mm, false);
    }
    let at_mm = match design.body.layout().line_length_mm() {
        Some(_) => {
            let end =
                [0.0, plan.bounds[1].x].into_iter().find(|end| (point.x - end).abs() <= reach_mm);
            Place::Along(end.unwrap_or(rounded(point.x)))
        }
        None => Place::Point(stored(point)),
    };
    let Fixture::Hold(grip) = fixture else {
        design.masses.push(Mass { mass_g: FIRST_MASS_G, part, at_mm, radius_mm: None });
        return Ok(Handle::Mass(design.masses.len() - 1));
    };
    let is_sheet = design.body.sheet().is_some();
    let boundary = plan
        .boundary_near(point, reach_mm)
        .filter(|found| found.0.is_contour && design.body.tunnels().is_none());
    let support = match boundary.map(|(figure, piece, _)| (figure.id, figure.chain.0[piece])) {
        Some((id, side)) if side.bend == Bend::Straight => Support {
            from_mm: Some(stored(side.from)),
            to_mm: Some(stored(side.to)),
            ..unplaced_support(grip, id.part)
        },
        Some((id, _)) if is_sheet => return Ok(hold_rim(design, id, grip)),
        _ => Support { at_mm: Some(at_mm), ..unplaced_support(grip, part.unwrap_or(0)) },
    };
    Ok(add(design, support))
}

/// Holds the whole of an outline or a hole.
pub fn hold_rim(design: &mut Design, ContourId { part, hole }: ContourId, grip: Grip) -> Handle {
    add(
        design,
        Support {
            hole,
            edge: hole.is_none().then_some(Edge::Outer),
            ..unplaced_support(grip, part)
        },
    )
}

pub(crate) fn unplaced_support(grip: Grip, part: usize) -> Support {
    let part = (part > 0).then_some(part);
    Support {
        grip,
        part,
        edge: None,
        hole: None,
        from_mm: None,
        to_mm: None,
        at_mm: None,
        radius_mm: None,
    }
}

/// Adds a support, which replaces any other in the same place.
fn add(design: &mut Design, support: Support) -> Handle {
    design.supports.retain(|other| Support { grip: support.grip, ..other.clone() } != support);
    design.supports.push(support);
    Handle::Support(design.supports.len() - 1)
}
