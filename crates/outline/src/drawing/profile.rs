//! Finding the axis of a section through a bell, a bowl or a tube, and taking one half of it.

use clipper2_rust::{FillRule, Paths64, area_paths, intersect_64, xor_64};
use eigentone_model::ExtremeByValue;
use itertools::Itertools;
use nalgebra::Matrix3;

use super::curve::Curve;
use super::fault::place;
use super::nesting::Nest;
use super::overlay::Grid;
use super::stroke::{Stroke, diagonal, swept_area};
use super::tolerances::Tolerances;
use super::{AxisChoice, DrawingFault, Findings, Omission, Remedy, Role};
use crate::{Point, angle_between, bounds};

/// A section is symmetric if it and its mirror image differ by less than this share of its area.
const ASYMMETRY: f64 = 0.02;

/// A line parallel to y or, if `across` is 1, to x.
#[derive(Debug, Clone, Copy)]
struct Axis {
    /// The index of the coordinate that is constant along the axis.
    across: usize,
    at: f64,
}

/// The boxes of the straight lines that are not material, any of which may be a centre line.
pub(super) fn centre_lines<'a>(
    guides: impl Iterator<Item = &'a Stroke>,
    findings: &Findings,
) -> Vec<[Point; 2]> {
    let strays = findings.marks.iter().filter(|mark| mark.role == Role::LeftOut(Omission::Stray));
    let boxes = guides.map(Stroke::rough_bounds).chain(strays.map(|mark| bounds(&mark.points_mm)));
    boxes.filter(|[low, high]| (high - low).min() < 1e-4 * (high - low).max()).collect()
}

/// One contour on one side of the axis, and the map that takes it to (r, z) with its foot at z = 0.
pub(super) fn half_section(
    nest: Nest,
    choice: AxisChoice,
    centre_lines: &[[Point; 2]],
    is_origin_meant: bool,
    findings: &mut Findings,
) -> Result<(Nest, Matrix3<f64>), DrawingFault> {
    let tolerances = Tolerances::new(nest.contours.iter(), 1.0);
    let section = Section::new(&nest, &tolerances);
    let [low, high] = nest.bounds();
    let upright = |at: f64| Axis { across: 0, at };
    let mut axis = match choice {
        AxisChoice::Left => upright(low.x),
        AxisChoice::Right => upright(high.x),
        AxisChoice::AtX(x) => upright(x),
        AxisChoice::AsDrawn => {
            let (axis, words) = section.find_axis(centre_lines, is_origin_meant)?;
            findings.caveat(format!("the axis was taken to be {words}"), vec![Remedy::Axis]);
            axis
        }
    };
    let across = axis.across;
    // A profile that misses the axis by a hair would leave a pinhole that no mesh can follow.
    let is_near = |edge: &f64| (edge - axis.at).abs() <= tolerances.gap;
    axis.at = [low[across], high[across]].into_iter().find(is_near).unwrap_or(axis.at);
    let mut ends = [low, high];
    ends.iter_mut().for_each(|end| end[across] = axis.at);
    findings.mark(
        Role::Axis,
        &Stroke::through([-0.05, 1.05].map(|share| ends[0].lerp(&ends[1], share))),
    );

    let is_split = low[across] < axis.at && axis.at < high[across];
    if is_split && !section.is_symmetric(axis) {
        let cause = "the section lies on both sides of its axis, and the two sides differ";
        return Err(DrawingFault::new(cause)
            .at(ends[0])
            .or(Remedy::Axis)
            .or_edit("draw one half alone"));
    }
    let half = if is_split { section.beyond(axis)? } else { nest };
    if half.contours.len() != 1 {
        let start = half.contours.iter().min_by_value(|contour| contour.rough_length());
        let start = start.map_or(low, |contour| contour.ends()[0]);
        let cause = format!(
            "a profile is one contour with no holes, and there is another at {}",
            place(start)
        );
        return Err(DrawingFault::new(cause).at(start).or_leave_out(start));
    }
    let half = Nest::new(vec![snapped(&half.contours[0], axis, tolerances.gap)], &tolerances)?;
    let mut placing = Matrix3::zeros();
    let outward = if high[across] <= axis.at { -1.0 } else { 1.0 };
    placing[(0, across)] = outward;
    placing[(0, 2)] = -outward * axis.at;
    placing[(1, 1 - across)] = 1.0;
    placing[(1, 2)] = -low[1 - across];
    placing[(2, 2)] = 1.0;
    Ok((half, placing))
}

/// A profile whose straight sides along the axis lie exactly on it.
fn snapped(profile: &Stroke, axis: Axis, gap: f64) -> Stroke {
    let mut snapped = profile.clone();
    let count = profile.path.segments.len();
    for (index, _) in profile.curves().enumerate().filter(|(_, curve)| runs_along(curve, axis, gap))
    {
        for corner in [index, (index + count - 1) % count] {
            snapped.path.segments[corner].to_mm[axis.across] = axis.at;
        }
    }
    snapped.path.start_mm = snapped.ends()[1].into();
    snapped
}

fn runs_along(curve: &Curve, axis: Axis, gap: f64) -> bool {
    let chord = curve.to() - curve.from;
    let is_near = |point: Point| (point[axis.across] - axis.at).abs() <= gap;
    curve.is_straight()
        && is_near(curve.from)
        && is_near(curve.to())
        && chord[axis.across].abs() < 0.05 * chord.norm()
}

struct Section<'a> {
    nest: &'a Nest,
    tolerances: &'a Tolerances,
    polylines: Vec<Vec<Point>>,
    grid: Grid,
}

impl<'a> Section<'a> {
    fn new(nest: &'a Nest, tolerances: &'a Tolerances) -> Self {
        let polylines =
            nest.contours.iter().map(|contour| contour.points(tolerances.sag())).collect();
        Self { nest, tolerances, polylines, grid: Grid::over(nest.bounds()) }
    }

    fn polygons(&self, map: impl Fn(Point) -> Point) -> Paths64 {
        let polygon = |points: &Vec<Point>| {
            self.grid.polygon(&points.iter().copied().map(&map).collect::<Vec<_>>())
        };
        self.polylines.iter().map(polygon).collect()
    }

    fn is_symmetric(&self, axis: Axis) -> bool {
        let mirror = |mut point: Point| {
            point[axis.across] = 2.0 * axis.at - point[axis.across];
            point
        };
        let difference =
            xor_64(&self.polygons(|point| point), &self.polygons(mirror), FillRule::EvenOdd);
        area_paths(&difference).abs()
            < ASYMMETRY * self.nest.area_mm2() * self.grid.steps_per_unit.powi(2)
    }

    /// What lies to the right of an axis, or above it.
    fn beyond(&self, axis: Axis) -> Result<Nest, DrawingFault> {
        let [low, high] = self.nest.bounds();
        let margin = 0.1 * diagonal([low, high]);
        let mut near = low.add_scalar(-margin);
        near[axis.across] = axis.at;
        let far = high.add_scalar(margin);
        let window =
            self.grid.polygon(&[near, Point::new(far.x, near.y), far, Point::new(near.x, far.y)]);
        let half = intersect_64(&self.polygons(|point| point), &vec![window], FillRule::EvenOdd);
        let shortest = self.tolerances.weld / 2.0;
        Nest::new(
            self.grid.contours(&half, self.nest.contours.iter(), shortest, self.tolerances)?,
            self.tolerances,
        )
    }

    /// The axis that the drawing shows, with words for how it shows it.
    fn find_axis(
        &self,
        centre_lines: &[[Point; 2]],
        is_origin_meant: bool,
    ) -> Result<(Axis, String), DrawingFault> {
        let [low, high] = self.nest.bounds();
        let upright = |at: f64, words: &str| {
            Ok((Axis { across: 0, at }, format!("{words}, at x = {at:.2} mm")))
        };
        if let Some(axis) = self.centre_line(centre_lines) {
            return Ok((
                axis,
                format!("the centre line at {} = {:.2} mm", ["x", "y"][axis.across], axis.at),
            ));
        }
        let middle = f64::midpoint(low.x, high.x);
        // A convex shape, such as a rectangle, may be the wall of a tube or a whole solid rod.
        let is_convex = self.polylines.len() == 1 && is_convex(&self.polylines[0]);
        let is_centred = is_origin_meant && middle.abs() <= self.tolerances.gap;
        if (is_centred || !is_convex) && self.is_symmetric(Axis { across: 0, at: middle }) {
            return upright(middle, "the middle of the section");
        }
        let offset = low.x.max(-high.x);
        if is_origin_meant && (-self.tolerances.gap..=(high - low).max()).contains(&offset) {
            return upright(0.0, "the drawing's y axis");
        }
        // A wall is cut square where it meets the axis, and that cut is shorter than an upright rim.
        let [left, right] = [low.x, high.x].map(|x| self.upright_length_at(x));
        if !is_convex && left > 0.0 && (right == 0.0 || left < right) {
            return upright(low.x, "the profile's left edge");
        } else if !is_convex && right > 0.0 && (left == 0.0 || right < left) {
            return upright(high.x, "the profile's right edge");
        }
        Err(DrawingFault::new("nothing in the drawing shows where the axis of the profile is")
            .or(Remedy::Axis)
            .or_edit("draw the axis as a dashed line"))
    }

    /// The nearest line that runs the length of the section, beside it or through its middle.
    fn centre_line(&self, lines: &[[Point; 2]]) -> Option<Axis> {
        let [low, high] = self.nest.bounds();
        let gap = self.tolerances.gap;
        let is_symmetric = [0, 1].map(|across| {
            self.is_symmetric(Axis { across, at: f64::midpoint(low[across], high[across]) })
        });
        let axis_of = |&[from, to]: &[Point; 2]| {
            let along = (to - from).imax();
            let axis = Axis { across: 1 - along, at: from[1 - along] };
            let [near, far] = [low[axis.across], high[axis.across]];
            let is_beside = axis.at <= near + gap || axis.at >= far - gap;
            let is_central =
                is_symmetric[axis.across] && (axis.at - f64::midpoint(near, far)).abs() <= gap;
            // A dimension line ends level with the part, and a centre line runs past it.
            let overhang = (low[along] - from[along]).max(to[along] - high[along]);
            let spans = from[along] <= low[along] + gap && to[along] >= high[along] - gap;
            let is_past = overhang > gap
                || is_central
                || (axis.at - near).abs().min((axis.at - far).abs()) <= gap;
            (spans && is_past && (is_beside || is_central)).then_some(axis)
        };
        let axes: Vec<_> = lines.iter().filter_map(axis_of).collect();
        // An upright line outranks a level one, which may be the ground or a scale bar.
        let across = axes.iter().map(|axis| axis.across).min()?;
        let middle = f64::midpoint(low[across], high[across]);
        let parallel = axes.into_iter().filter(|axis| axis.across == across);
        parallel.min_by_value(|axis| (axis.at - middle).abs())
    }

    fn upright_length_at(&self, x: f64) -> f64 {
        let curves = self.nest.contours.iter().flat_map(Stroke::curves);

        let upright = curves
            .filter(|curve| runs_along(curve, Axis { across: 0, at: x }, self.tolerances.gap));
        upright.map(|curve| (curve.to() - curve.from).norm()).sum()
    }
}

/// Whether a closed polyline turns one way only.
fn is_convex(points: &[Point]) -> bool {
    let winding = swept_area(points, points[0]).signum();
    let sides = points.array_windows().map(|[a, b]| b - a);
    sides.circular_tuple_windows().all(|(a, b)| winding * angle_between(a, b) > -1e-3)
}
