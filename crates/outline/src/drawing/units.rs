//! Whether a drawing's size bears out the unit that its header declares.

use super::{Caveat, Choices, Drawing, DrawingFault, Remedy};
use crate::Point;

/// CAD templates declare inches or metres whatever is drawn in them. Few instruments have a part
/// longer than this, and a part of 80 mm that is read as inches is longer.
const LONGEST_MM: f64 = 2000.0;
/// A part shorter than this was drawn in metres.
const SHORTEST_MM: f64 = 1.5;
/// A part shorter than this may have been drawn in inches.
const SHORT_MM: f64 = 20.0;

fn is_uncertain(drawing: &Drawing, choices: &Choices) -> bool {
    drawing.is_cad && choices.unit_mm.or(choices.width_mm).is_none()
}

pub(super) fn check(
    drawing: &Drawing,
    choices: &Choices,
    size_mm: Point,
) -> Result<(), DrawingFault> {
    let is_huge = drawing.unit_mm > 1.0 && size_mm.max() > LONGEST_MM;
    if !is_uncertain(drawing, choices) || !(is_huge || size_mm.max() < SHORTEST_MM) {
        return Ok(());
    }
    let figures = |size: Point| format!("{} × {}", rounded(size.x), rounded(size.y));
    let size = if is_huge { figures(size_mm / 1e3) + " m" } else { figures(size_mm) + " mm" };
    let cause = format!(
        "it is {} units across, and in the {} that its header gives that is {size}, which is unlikely",
        figures(size_mm / drawing.unit_mm),
        unit_name(drawing.unit_mm),
    );
    let cause = if drawing.assumption.is_some() {
        format!("it declares no unit, and in millimetres it is only {size}")
    } else {
        cause
    };
    Err(DrawingFault::new(cause).or(Remedy::Unit))
}

pub(super) fn caveat(drawing: &Drawing, choices: &Choices, size_mm: Point) -> Option<Caveat> {
    let words = if choices.unit_mm.or(choices.width_mm).is_some() {
        return None;
    } else if drawing.assumption.is_some() {
        "the drawing declares no unit, so check its size".into()
    } else if drawing.is_cad && drawing.unit_mm <= 1.0 && size_mm.max() < SHORT_MM {
        format!("it is only {} mm long, so it may be drawn in inches", rounded(size_mm.max()))
    } else {
        return None;
    };
    Some(Caveat { words, remedies: vec![Remedy::Unit] })
}

fn rounded(length: f64) -> f64 {
    (length * 1e3).round() / 1e3
}

fn unit_name(unit_mm: f64) -> String {
    let names = [
        (1.0, "millimetres"),
        (10.0, "centimetres"),
        (25.4, "inches"),
        (304.8, "feet"),
        (1e3, "metres"),
    ];
    let named = names.iter().find(|(mm, _)| *mm == unit_mm);
    named.map_or(format!("units of {unit_mm} mm"), |(_, name)| (*name).into())
}
