//! Telling a backdrop or a border from a rectangular part whose page was fitted to it.

use std::sync::Arc;

use super::fault::place;
use super::nesting::{Nest, NestedPart};
use super::selection::Selection;
use super::stroke::{box_contains, box_round, diagonal};
use super::tolerances::Tolerances;
use super::{
    Choices, Colour, Drawing, DrawingFault, Entity, Findings, Omission, Remedy, Style, Target,
    healing,
};
use crate::Point;

/// A5 to A0, Letter, Legal and Tabloid.
const PAPERS_MM: [[f64; 2]; 9] = [
    [148.0, 210.0],
    [210.0, 297.0],
    [297.0, 420.0],
    [420.0, 594.0],
    [594.0, 841.0],
    [841.0, 1189.0],
    [215.9, 279.4],
    [215.9, 355.6],
    [279.4, 431.8],
];
/// A rectangle matches the page if it is within this share of the page's longer side.
const MATCH: f64 = 5e-3;
/// The widest margin of a drawing frame, in ISO 5457.
const MARGIN_MM: f64 = 20.5;
/// A contour that takes this share of the rectangle is more likely a part than a hole.
const LARGE: f64 = 0.15;
/// A contour that takes less than this share of a rectangle is more likely a hole, if it is drawn
/// as the rectangle is.
const SMALL: f64 = 0.1;
/// A contour that takes less than this share of a rectangle may be a hole, however it is drawn.
const TINY: f64 = 0.03;

enum FrameRole {
    Part,
    /// The rectangle is taken as the part, and the user is told.
    LikelyPart,
    Border,
    Unclear,
}

/// The lines that run round one rectangle.
struct Frame {
    members: Vec<usize>,
    bounds: [Point; 2],
}

struct Page {
    bounds: [Point; 2],
    slack: f64,
}

pub(super) fn leave_out_border(
    drawing: &Drawing,
    choices: &Choices,
    selection: &mut Selection,
    findings: &mut Findings,
) -> Result<(), DrawingFault> {
    let Some(bounds) = drawing.page.map(|page| page.map(|corner| corner * selection.unit_mm))
    else {
        return Ok(());
    };
    let widest_line = selection.taken().map(|entity| entity.style.line_width).fold(0.0, f64::max);
    let min_slack = MATCH * (bounds[1] - bounds[0]).max();
    let slack = (widest_line * selection.unit_mm).max(min_slack).min(4.0 * min_slack);
    let page = Page { bounds, slack };
    // Once for a backdrop, and once for a border that is drawn over it.
    if settle_rectangle(&page, choices, selection, findings)? == Some(Omission::Backdrop) {
        settle_rectangle(&page, choices, selection, findings)?;
    }
    Ok(())
}

/// Returns why the rectangle that matches the page was left out, if there is one and it was.
fn settle_rectangle(
    page: &Page,
    choices: &Choices,
    selection: &mut Selection,
    findings: &mut Findings,
) -> Result<Option<Omission>, DrawingFault> {
    let extent = box_round(selection.taken().map(|entity| entity.stroke.rough_bounds()));
    let margin = if page.is_paper() { MARGIN_MM } else { page.slack };
    let outermost = extent.filter(|&extent| box_contains(extent, page.bounds, margin));
    let mut rectangles = std::iter::once(page.bounds).chain(outermost);
    let Some(mut frame) = rectangles.find_map(|bounds| frame(selection, bounds, page.slack)) else {
        return Ok(None);
    };
    let first = selection.candidates[frame.members[0]].entity.clone();
    if first.style.plain_fill().is_some() {
        frame
            .members
            .retain(|&index| selection.candidates[index].entity.style.fill == first.style.fill);
    }
    let is_content = |index: &usize| {
        selection.candidates[*index].omission.is_none()
            && frame.members.binary_search(index).is_err()
    };
    let contents = (0..selection.candidates.len()).filter(is_content);
    let contents: Vec<_> =
        contents.map(|index| selection.candidates[index].entity.clone()).collect();
    let is_picked = frame.members.iter().any(|&index| selection.candidates[index].is_picked);
    if contents.is_empty() || is_picked {
        return Ok(None);
    }
    let verdict = match choices.keeps(Target::Border) {
        Some(true) => FrameRole::Part,
        Some(false) => FrameRole::Border,
        None => judge(page, &frame, &first, &contents)?,
    };
    match verdict {
        FrameRole::Part => Ok(None),
        FrameRole::LikelyPart => {
            findings.caveat(
                "the rectangle that matches the page was taken as the part, and not as a border",
                vec![Remedy::LeaveOut(Target::Border)],
            );
            Ok(None)
        }
        FrameRole::Border => {
            let omission = Some(if first.style.fill.is_some() {
                Omission::Backdrop
            } else {
                Omission::Border
            });
            frame.members.iter().for_each(|&index| selection.candidates[index].omission = omission);
            if choices.keeps(Target::Border).is_none() && !is_paper_coloured(&first) {
                let words =
                    "a rectangle that matches the page was left out as a border or a backdrop";
                findings.caveat(words, vec![Remedy::Keep(Target::Border)]);
            }
            Ok(omission)
        }
        FrameRole::Unclear => {
            let corner = frame.bounds[0];
            let cause = format!(
                "the rectangle at {} matches the page, so it may be a border or the part itself",
                place(corner)
            );
            let fault = DrawingFault::new(cause).at(corner);
            Err(fault.or(Remedy::LeaveOut(Target::Border)).or(Remedy::Keep(Target::Border)))
        }
    }
}

impl Page {
    fn is_paper(&self) -> bool {
        let size = self.bounds[1] - self.bounds[0];
        let matches = |paper: &[f64; 2]| {
            (Point::new(size.min(), size.max()) - Point::from(*paper)).amax() < 0.6
        };
        PAPERS_MM.iter().any(matches)
    }

    /// Whether a rectangle stands clear of the page's edge, if only by the half of its line that
    /// fitting a page to a drawing adds. That leaves a page of an odd size round a round one.
    fn leaves_margin_round(&self, frame: &Frame) -> bool {
        let is_round =
            |[low, high]: [Point; 2]| (high - low).iter().all(|mm| (mm - mm.round()).abs() < 0.01);
        !box_contains(frame.bounds, self.bounds, self.slack)
            || is_round(frame.bounds) && !is_round(self.bounds) && !self.is_paper()
    }
}

/// The taken lines along the sides of a rectangle, if they go all the way round it.
fn frame(selection: &Selection, rectangle: [Point; 2], slack: f64) -> Option<Frame> {
    let mut members = Vec::new();
    // For each axis, the length that is drawn along the low side and along the high side.
    let mut drawn = [[0.0; 2]; 2];
    for (index, candidate) in selection.candidates.iter().enumerate() {
        let Entity { stroke, style } = &candidate.entity;
        let side_of = |ends: [Point; 2]| {
            let sides = [[0, 0], [0, 1], [1, 0], [1, 1]];
            let is_along = |&[axis, end]: &[usize; 2]| {
                ends.iter().all(|point| (point[axis] - rectangle[end][axis]).abs() <= slack)
            };
            sides.into_iter().find(is_along).map(|side| (side, (ends[1] - ends[0]).norm()))
        };
        let sides = stroke
            .curves()
            .map(|curve| side_of([curve.from, curve.to()]).filter(|_| curve.is_straight()));
        let Some(mut sides) = sides.collect::<Option<Vec<_>>>() else { continue };
        if candidate.omission.is_none() && box_contains(rectangle, stroke.rough_bounds(), slack) {
            sides.extend(side_of(stroke.ends()).filter(|_| style.fill.is_some()));
            sides.into_iter().for_each(|([axis, end], length)| drawn[axis][end] += length);
            members.push(index);
        }
    }
    let boxes =
        members.iter().map(|&index| selection.candidates[index].entity.stroke.rough_bounds());
    let bounds = box_round(boxes)?;
    let size = bounds[1] - bounds[0];
    let is_whole =
        (0..2).all(|axis| drawn[axis].iter().all(|&length| length > 0.98 * size[1 - axis]));
    is_whole.then_some(Frame { members, bounds })
}

fn is_paper_coloured(rectangle: &Entity) -> bool {
    rectangle.style.plain_fill().is_some_and(Colour::is_pale)
}

/// `rectangle` is the first of the frame's lines, and `contents` are all the other taken lines.
fn judge(
    page: &Page,
    frame: &Frame,
    rectangle: &Entity,
    contents: &[Entity],
) -> Result<FrameRole, DrawingFault> {
    let style = &rectangle.style;
    let paint = Paint::of(style, contents);
    if style.fill.is_some() && contents.iter().all(|entity| Arc::ptr_eq(&entity.style, style)) {
        return Ok(FrameRole::Part);
    } else if is_paper_coloured(rectangle) && (paint.is_painted_over || paint.has_lines) {
        return Ok(FrameRole::Border);
    }
    let size = frame.bounds[1] - frame.bounds[0];
    // Open lines alone are cuts in a plate, and a fault is reported when it is met again.
    let Some(inner) = Inner::of(rectangle, contents, size)? else { return Ok(FrameRole::Part) };
    let is_large = inner.largest_share >= LARGE;
    let is_small = inner.largest_share < SMALL && !inner.may_be_bars;

    Ok(if !box_contains(page.bounds, frame.bounds, page.slack) {
        let is_backdrop = style.plain_fill().is_some() && paint.is_painted_over;
        if is_backdrop { FrameRole::Border } else { FrameRole::Part }
    } else if inner.has_holes {
        FrameRole::Border
    } else if paint.is_one_fill {
        FrameRole::Part
    } else if page.leaves_margin_round(frame) || paint.has_white_holes {
        if is_large || inner.may_be_bars { FrameRole::Unclear } else { FrameRole::Part }
    } else if is_large
        || page.is_paper()
        || !paint.is_alike && inner.count == 1 && inner.largest_share >= TINY
    {
        FrameRole::Border
    } else if paint.is_alike && is_small {
        FrameRole::LikelyPart
    } else {
        FrameRole::Unclear
    })
}

/// How a rectangle's contents are painted, beside the rectangle itself.
struct Paint {
    has_lines: bool,
    /// Whether any has a fill that is neither white nor the rectangle's.
    is_painted_over: bool,
    /// Whether the rectangle is filled, and they all have its fill.
    is_one_fill: bool,
    /// Whether the rectangle is filled, and they are all filled with white or its fill.
    has_white_holes: bool,
    /// Whether they all have its line, and no other fill.
    is_alike: bool,
}

impl Paint {
    fn of(rectangle: &Style, contents: &[Entity]) -> Self {
        let styles = || contents.iter().map(|entity| &entity.style);
        let coloured_fill = |style: &Style| style.fill.filter(|fill| !fill.is_white());
        let is_filled = coloured_fill(rectangle).is_some();
        let is_painted_over =
            styles().any(|style| coloured_fill(style).is_some() && style.fill != rectangle.fill);
        Self {
            has_lines: styles().any(|style| style.line.is_some()),
            is_painted_over,
            is_one_fill: is_filled && styles().all(|style| style.fill == rectangle.fill),
            has_white_holes: is_filled
                && !is_painted_over
                && styles().all(|style| style.fill.is_some()),
            is_alike: !is_painted_over && styles().all(|style| style.line == rectangle.line),
        }
    }
}

/// The parts that a rectangle's contents would make without it.
struct Inner {
    count: usize,
    /// The largest part's share of the rectangle's area.
    largest_share: f64,
    has_holes: bool,
    /// Whether the parts are long enough and fill enough to be bars laid out on a sheet.
    may_be_bars: bool,
}

impl Inner {
    fn of(
        rectangle: &Entity,
        contents: &[Entity],
        size: Point,
    ) -> Result<Option<Self>, DrawingFault> {
        let tolerances =
            Tolerances::new(contents.iter().chain([rectangle]).map(|entity| &entity.stroke), 1.0);
        let linework = healing::heal(contents, false, &tolerances, &mut Findings::default())?;
        let nest =
            Nest::new(linework.contours, &tolerances).ok().filter(|nest| !nest.parts.is_empty());
        Ok(nest.map(|nest| {
            let is_long = |part: &NestedPart| {
                diagonal(nest.contours[part.outline].rough_bounds()) > 0.3 * size.max()
            };
            Self {
                count: nest.parts.len(),
                largest_share: nest.areas_mm2[nest.parts[0].outline] / size.product(),
                has_holes: nest.parts.iter().any(|part| !part.holes.is_empty()),
                may_be_bars: nest.area_mm2() >= SMALL * size.product()
                    && nest.parts.iter().any(is_long),
            }
        }))
    }
}
