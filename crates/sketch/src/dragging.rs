//! Moving a handle.

use eigentone_model::{Circle, Contour, Design, Place, Rectangle, limits};

use crate::scaling::{self, Transform};
use crate::{
    Bend, Chain, ContourId, Facing, Handle, Mm, Piece, Plan, keep_notes_on_tongues, reflected,
    rounded, stored,
};

const MIN_LENGTH_MM: f64 = *limits::SIZE_MM.start();
/// Two control points keep their node smooth if they are in line with it to within this angle.
const SMOOTH_ANGLE_RAD: f64 = 0.02;

/// The design with one handle moved to `to` and, if `is_mirrored`, the opposite handle moved to
/// match.
///
/// A drag calls this on the design as it was at the start, so rounding does not build up.
pub fn drag(design: &Design, plan: &Plan, handle: Handle, to: Mm, is_mirrored: bool) -> Design {
    let mut moves: Vec<(Handle, Mm)> = Vec::new();
    for (handle, to) in linked_moves(design, plan, handle, to) {
        let both = match plan.mirror_image(handle).filter(|_| is_mirrored) {
            Some((mirror_image, axis_x)) if mirror_image == handle => {
                vec![(handle, Mm::new(axis_x, to.y))]
            }
            Some((mirror_image, axis_x)) => {
                vec![(handle, to), (mirror_image, reflected(to, axis_x))]
            }
            None => vec![(handle, to)],
        };
        for (handle, to) in both {
            moves.extend(moves.iter().all(|moved| moved.0 != handle).then_some((handle, to)));
        }
    }
    let mut edited = design.clone();
    for (handle, to) in moves {
        if let Some(from) = plan.place(handle).filter(|&from| from != to) {
            move_handle(&mut edited, plan, handle, from, to);
        }
    }
    keep_notes_on_tongues(design, &mut edited);
    edited
}

/// The moves that dragging one handle causes. A straight side moves both its ends, square to
/// itself. A control point turns its neighbour.
fn linked_moves(design: &Design, plan: &Plan, handle: Handle, to: Mm) -> Vec<(Handle, Mm)> {
    let contour = handle.figure().and_then(|id| id.contour(design));
    let Some(chain) = contour.as_ref().map(Chain::of).filter(|_| plan.place(handle).is_some())
    else {
        return vec![(handle, to)];
    };
    let after = |index: usize| (index + 1) % chain.0.len();
    match handle {
        Handle::Side(id, index) if chain.0[index].bend == Bend::Straight => {
            let piece = chain.0[index];
            let shift = right_of(&piece) * right_of(&piece).dot(&(to - piece.from));
            vec![
                (Handle::Point(id, index), piece.from + shift),
                (Handle::Point(id, after(index)), piece.to + shift),
            ]
        }
        Handle::Control(id, index, end) => {
            let (node, other) = if end == 0 {
                (chain.0[index].from, chain.before(index))
            } else {
                (chain.0[index].to, after(index))
            };
            let other = Handle::Control(id, other, 1 - end);
            let turned =
                plan.place(other).zip(plan.place(handle)).and_then(|(neighbour, dragged)| {
                    let direction = (node - to).try_normalize(1e-9)?;
                    ((neighbour - node).angle(&(node - dragged)) < SMOOTH_ANGLE_RAD)
                        .then(|| (other, node + direction * (neighbour - node).norm()))
                });
            std::iter::once((handle, to)).chain(turned).collect()
        }
        _ => vec![(handle, to)],
    }
}

fn right_of(piece: &Piece) -> Mm {
    let along = (piece.to - piece.from).normalize();
    Mm::new(along.y, -along.x)
}

fn move_handle(design: &mut Design, plan: &Plan, handle: Handle, from: Mm, to: Mm) {
    let placed = |place: Place| match place {
        Place::Along(_) => Place::Along(to.x.clamp(0.0, plan.bounds[1].x)),
        Place::Point(_) => Place::Point(stored(to)),
    };
    match (handle, design.body.undercut()) {
        (Handle::Extent(axis), bar) => {
            // A bar hangs from its top.
            let sign = if axis == 2 && bar.is_some() { -1.0 } else { 1.0 };
            let is_across = plan.facing.axes()[0] == axis;
            scaling::set_extent(design, axis, sign * if is_across { to.x } else { to.y });
        }
        (Handle::Undercut(index), Some(bar)) if plan.facing == Facing::Front => {
            let mut points = bar.rising_mm();
            let min_x = index.checked_sub(1).map_or(0.0, |before| points[before][0]);
            let max_x = points.get(index + 1).map_or(bar.length_mm, |after| after[0]);
            let left_mm = rounded(-to.y).max(0.02 * bar.thickness_mm).min(bar.thickness_mm);
            points[index] = [rounded(to.x).max(min_x).min(max_x), left_mm];
            design.body.set_undercut(points);
        }
        (Handle::Form(handle), _) => {
            design.body.form_mut().into_iter().for_each(|form| handle.drag(form, from, to))
        }
        (Handle::Scale, _) => {
            let arm = from - plan.bounds[0];
            scaling::scale(
                design,
                plan,
                ((to - plan.bounds[0]).dot(&arm) / arm.norm_squared()).max(0.01),
            );
        }
        (Handle::Support(index), _) => {
            design.supports[index].at_mm = design.supports[index].at_mm.map(placed)
        }
        (Handle::Mass(index), _) => design.masses[index].at_mm = placed(design.masses[index].at_mm),
        (Handle::Whole(ContourId { part, hole: None }), _) => {
            Transform::shift(to - from).apply_to_part(design, part);
        }
        (_, _) => {
            let Some((id, contour)) =
                handle.figure().and_then(|id| Some((id, id.contour(design)?)))
            else {
                return;
            };
            id.reshape(design, moved(&contour, handle, from, to));
        }
    }
}

fn moved(contour: &Contour, handle: Handle, from: Mm, to: Mm) -> Contour {
    match (contour, handle) {
        (_, Handle::Whole(_)) => return Transform::shift(to - from).of_contour(contour),
        (&Contour::Circle(Circle { center_mm, .. }), _) => {
            let radius_mm = rounded((to - Mm::from(center_mm)).norm()).max(MIN_LENGTH_MM);
            return Contour::Circle(Circle { radius_mm, center_mm });
        }
        (Contour::Rectangle(_), Handle::Point(_, corner)) => {
            let [mut low, mut high] = Chain::of(contour).bounds();
            for (axis, is_high) in [corner == 1 || corner == 2, corner >= 2].into_iter().enumerate()
            {
                if is_high {
                    high[axis] = to[axis].max(low[axis] + MIN_LENGTH_MM);
                } else {
                    low[axis] = to[axis].min(high[axis] - MIN_LENGTH_MM);
                }
            }
            let [width_mm, height_mm] = stored(high - low);
            return Contour::Rectangle(Rectangle { width_mm, height_mm, origin_mm: stored(low) });
        }
        _ => {}
    }

    let mut chain = Chain::of(contour);
    let (Handle::Point(_, index) | Handle::Side(_, index) | Handle::Control(_, index, _)) = handle
    else {
        return contour.clone();
    };
    // An earlier move of this drag may have welded two points.
    let Some(&piece) = chain.0.get(index) else { return contour.clone() };
    let mut shift_control = |index: usize, end: usize, by: Mm| {
        if let Bend::Cubic(controls) = &mut chain.0[index].bend {
            controls[end] += by;
        }
    };
    match (handle, piece.bend) {
        (Handle::Point(..), _) => {
            let before = Chain::of(contour).before(index);
            shift_control(index, 0, to - piece.from);
            shift_control(before, 1, to - piece.from);
            chain.0[index].from = to;
            chain.0[before].to = to;
        }
        (Handle::Control(.., end), _) => shift_control(index, end, to - from),
        // A cubic's middle moves three quarters as far as its control points.
        (_, Bend::Cubic(_)) => (0..2).for_each(|end| shift_control(index, end, (to - from) / 0.75)),
        _ => {
            let height = right_of(&piece).dot(&(to - piece.from));
            chain.0[index].bend = Bend::Arc(2.0 * height / (piece.to - piece.from).norm());
        }
    }
    chain.to_contour()
}
