//! A piece's outline, and the steps of a cut on it.

use eigentone_export::{Diagram, Mark};
use eigentone_geometry::Shape;
use eigentone_model::{Action, Design};
use eigentone_sketch::Chain;

use super::Step;

/// One part of a design, unmarked. A bar or a beam is seen from above unless it is asked for from the side.
pub(crate) fn unmarked(design: &Design, part: usize, shape: &Shape, is_from_side: bool) -> Diagram {
    let contours = design.body.contours(part);
    let [low, high] = shape.bounds_m().map(|corner| corner * 1e3);
    let rectangle =
        |foot: f64, top: f64| vec![[low.x, foot], [high.x, foot], [high.x, top], [low.x, top]];
    let points = |contour| Chain::of(contour).points().into_iter().map(Into::into).collect();
    let (view, outlines_mm) = match shape.underside() {
        _ if design.body.profile().is_some() => {
            ("in section, with its axis on the left", contours.iter().map(points).collect())
        }
        _ if !contours.is_empty() => ("from above", contours.iter().map(points).collect()),
        _ if shape.has_zones_all_over() => return silhouette(shape, 2),
        _ if !is_from_side => ("from above", vec![rectangle(low.y, high.y)]),
        Some(underside) => (
            "from the side",
            vec![underside.corners_m().iter().map(|corner| (corner * 1e3).into()).collect()],
        ),
        None => ("from the side", vec![rectangle(low.z, high.z)]),
    };
    Diagram { view, outlines_mm, marks: Vec::new() }
}

/// The axes across and up in a view along an axis.
const VIEW_AXES: [[usize; 2]; 3] = [[1, 2], [0, 2], [0, 1]];

/// A body's outlines, seen along an axis.
fn silhouette(shape: &Shape, axis: usize) -> Diagram {
    let rings = shape.silhouette(VIEW_AXES[axis]).into_iter();
    let outlines_mm = rings
        .map(|ring| ring.into_iter().map(|point_m| (point_m * 1e3).into()).collect())
        .collect();
    Diagram {
        view: ["from the right", "from the front", "from above"][axis],
        outlines_mm,
        marks: Vec::new(),
    }
}

/// One part of a design, with the steps of a cut.
pub(super) fn of_cut(
    design: &Design,
    part: usize,
    shape: &Shape,
    steps: &[Step],
    inches: bool,
) -> Diagram {
    // A body that is ground all over is seen along the axis that its steps face most.
    let facing: nalgebra::Vector3<f64> = steps
        .iter()
        .filter_map(|step| step.on_surface)
        .map(|place| nalgebra::Vector3::from(place.normal).abs())
        .sum();
    let axis = (facing.sum() > 0.0).then(|| facing.imax());
    let mut diagram =
        axis.map_or_else(|| unmarked(design, part, shape, true), |axis| silhouette(shape, axis));
    let [low, high] = diagram.bounds_mm();
    let is_line = design.body.contours(part).is_empty();
    for (step, number) in steps.iter().zip(1..) {
        let [x, y] = step.at_mm;
        let radius_mm = step.size_mm / 2.0;
        let under_mm =
            shape.underside().map_or(low[1], |underside| -1e3 * underside.depth_m(x / 1e3));
        let places = match step.action {
            _ if let Some((place, axis)) = step.on_surface.zip(axis) => vec![(
                VIEW_AXES[axis].map(|axis| place.position_mm[axis]),
                [if step.action == Action::Weight { 0.0 } else { radius_mm }; 2],
            )],
            Action::Tighten | Action::Slacken => {
                vec![([0, 1].map(|axis| f64::midpoint(low[axis], high[axis])), [0.0; 2])]
            }
            Action::Shorten | Action::Lengthen => {
                let ends = [low[0], high[0]]
                    .into_iter()
                    .filter(|end| (end - x).abs() < 0.75 * (high[0] - low[0]));
                ends.map(|end| ([end, f64::midpoint(low[1], high[1])], [0.0; 2])).collect()
            }
            Action::Weight => vec![([x, if is_line { high[1] } else { y }], [0.0; 2])],
            _ if is_line => vec![([x, under_mm], [radius_mm, 0.2 * (high[1] - low[1])])],
            _ => vec![([x, y], [radius_mm; 2])],
        };
        let label = format!("{number}: {}", step.label(places.len(), inches));
        diagram.marks.extend(places.into_iter().map(|(at_mm, radii_mm)| Mark {
            label: label.clone(),
            at_mm,
            radii_mm,
            is_hold: false,
        }));
    }
    diagram
}
