//! Drawing a cut into a design, where the design can hold it.

use eigentone_model::{Action, Design, ExtremeByValue, Layout, Mass, Place, Role, limits};
use eigentone_sketch::{Chain, Mm, Tongues, rounded};

use super::hollows::LINE_REACH;
use crate::search::contours::moved;

/// The thinning zones along a bar.
const STRIPS: f64 = 40.0;

/// Whether [`draw`] can change a design's shape by an action, and undo that too.
pub(crate) fn is_reversible(design: &Design, action: Action) -> bool {
    action == Action::Slit || (action == Action::Thin && design.body.undercut().is_some())
}

/// Changes a design as some amount of an action changes the real piece. A hollow in anything but a bar, a filed edge
/// and a pocket cannot be drawn, and change nothing.
pub(crate) fn draw(design: &mut Design, part: usize, action: Action, at_mm: Mm, amount: f64) {
    match action {
        Action::Thin => hollow(design, at_mm.x, amount),
        Action::Shorten => shorten(design, at_mm.x, amount),
        Action::Lengthen => shorten(design, at_mm.x, -amount),
        Action::Slit => lengthen_tongue(design, part, at_mm, amount),
        Action::Tighten => scale_tension(design, 1.0 + amount / 100.0),
        Action::Slacken => scale_tension(design, 1.0 - amount / 100.0),
        Action::Weight => {
            let at_mm = match design.body.layout() {
                Layout::Line { length_mm, .. } => Place::Along(at_mm.x.min(length_mm)),
                Layout::Box([_, width_mm, _]) if design.body.facets().is_none() => {
                    Place::Point([at_mm.x, width_mm / 2.0])
                }
                _ => Place::Point(at_mm.into()),
            };
            design.masses.push(Mass {
                mass_g: rounded(amount),
                part: (part > 0).then_some(part),
                at_mm,
                radius_mm: None,
            });
        }
        Action::Edge | Action::Pocket => {}
    }
}

pub(crate) fn scale_tension(design: &mut Design, factor: f64) {
    if let Some(tension) = design.body.tension() {
        design.body.set_parameter(Role::Tension, tension * factor);
    }
}

fn hollow(design: &mut Design, middle_mm: f64, depth_mm: f64) {
    let Some(bar) = design.body.undercut() else { return };
    let reach_mm = LINE_REACH * bar.length_mm / STRIPS;
    let mut points = bar.notch_mm();
    for x in [-reach_mm, 0.0, reach_mm]
        .map(|off_mm| rounded((middle_mm + off_mm).clamp(0.0, bar.length_mm)))
    {
        // A point that is very near another would only make a sliver of an element.
        if points.iter().all(|point| (point[0] - x).abs() > reach_mm / 10.0) {
            points
                .insert(points.partition_point(|point| point[0] < x), [x, bar.thickness_mm_at(x)]);
        }
    }
    for [x, thickness_mm] in &mut points {
        let share = (1.0 - (*x - middle_mm).abs() / reach_mm).max(0.0);
        *thickness_mm = rounded(*thickness_mm - depth_mm * share)
            .max(0.5 * *thickness_mm)
            .min(bar.thickness_mm);
    }
    points.dedup();
    design.body.set_undercut(points);
}

/// Saws the end at a place, or both ends alike if the place is the middle.
fn shorten(design: &mut Design, at_mm: f64, cut_mm: f64) {
    let Some(old_mm) = design.body.parameter(Role::Extent(0)).map(|length| length.value()) else {
        return;
    };
    let first_mm = cut_mm * (2.0 * (1.0 - at_mm / old_mm)).round().clamp(0.0, 2.0) / 2.0;
    let new_mm = rounded(old_mm - cut_mm).max(*limits::SIZE_MM.start());
    let shifted = |x: f64| rounded(x - first_mm).clamp(0.0, new_mm);
    if let Some(bar) = design.body.undercut() {
        let points =
            bar.points_mm.iter().map(|&[x, thickness_mm]| [shifted(x), thickness_mm]).collect();
        design.body.set_undercut(points);
    }
    for at in design.cord_holes.iter_mut().flat_map(|holes| &mut holes.at) {
        *at = shifted(*at * old_mm) / new_mm;
    }
    design.move_fixtures(0, |[x, y]| [shifted(x), y]);
    design.body.set_parameter(Role::Extent(0), new_mm);
}

/// Cuts on from the closed end of each slit beside the tongue whose root is nearest to a place.
fn lengthen_tongue(design: &mut Design, part: usize, root_mm: Mm, cut_mm: f64) {
    let tongues = Tongues::of(design, part).all;
    let Some(tongue) = tongues.into_iter().min_by_value(|tongue| (tongue.root - root_mm).norm())
    else {
        return;
    };
    let Some(contour) = tongue.contour.contour(design) else { return };
    let points = Chain::of(&contour).points();
    let backward = (tongue.root - tongue.tip).normalize();
    // The corners of a slit's end lie about as near to that end as the nearest one does.
    let reach_mm = |end: Mm| {
        let apart = points.iter().map(|point| (point - end).norm());
        (3.0 * apart.fold(f64::MAX, f64::min)).clamp(0.05 * tongue.width_mm, 0.4 * tongue.width_mm)
    };
    let ends: Vec<_> = tongue.slits.iter().map(|&[end, _]| (end, reach_mm(end))).collect();
    let is_at_end = |point: Mm| ends.iter().any(|&(end, reach_mm)| (point - end).norm() < reach_mm);
    let cut =
        moved(
            &contour,
            1.0,
            |point| if is_at_end(point) { point + backward * cut_mm } else { point },
        );
    tongue.contour.replace(design, cut);
}
