//! Adding and deleting points, and whatever else a handle names.

use eigentone_model::{Body, Contour, Design, Undercut};

use crate::tongues::forget_notes_in;
use crate::{Bend, Chain, ContourId, Facing, Handle, Mm, Piece, Plan, reflected, rounded};

/// Adds a point to the boundary within reach of a place, without changing its shape. On a bar's
/// side, it adds a point of the undercut at that very place.
pub fn add_point(
    design: &mut Design,
    plan: &Plan,
    near: Mm,
    reach_mm: f64,
    is_mirrored: bool,
) -> Option<Handle> {
    let part = plan.boundary_near(near, reach_mm).map_or(0, |found| found.0.id.part);
    let axis_x = plan.mirror_x(part).filter(|_| is_mirrored);
    let near = axis_x
        .filter(|axis_x| (near.x - axis_x).abs() < reach_mm)
        .map_or(near, |x| Mm::new(x, near.y));
    if let Some(image) = axis_x.map(|axis_x| reflected(near, axis_x)).filter(|&image| image != near)
    {
        add_point(design, plan, image, reach_mm, false);
        return add_point(design, &Plan::of(design, plan.facing), near, reach_mm, false);
    }
    if design.body.undercut().is_some() {
        let is_on_side = plan.facing == Facing::Front && plan.strike_at(near, reach_mm).is_some();
        return if is_on_side { add_to_undercut(&mut design.body, near) } else { None };
    }
    let (figure, index, share) = plan.boundary_near(near, reach_mm)?;
    if !figure.is_contour || design.body.tunnels().is_some() || !(1e-3..0.999).contains(&share) {
        return None;
    }
    let mut chain = figure.chain.clone();
    let piece = figure.chain.0[index];
    chain.0.splice(index..=index, [piece.between(0.0, share), piece.between(share, 1.0)]);
    if matches!(figure.id.contour(design), Some(Contour::Circle(_))) {
        chain.0.iter_mut().for_each(make_cubic);
    }
    figure.id.replace(design, chain.to_contour());
    Some(Handle::Point(figure.id, index + 1))
}

/// The cubic that follows an arc, to 0.03 % of its radius over a quarter turn, and that stays
/// smooth when its ends are dragged.
fn make_cubic(piece: &mut Piece) {
    let Bend::Arc(bulge) = piece.bend else { return };
    let chord = piece.to - piece.from;
    let along = chord * (1.0 - bulge * bulge) / 3.0;
    let out = Mm::new(chord.y, -chord.x) * (2.0 * bulge / 3.0);
    piece.bend = Bend::Cubic([piece.from + along + out, piece.to - along + out]);
}

fn add_to_undercut(body: &mut Body, place: Mm) -> Option<Handle> {
    let bar = body.undercut()?;
    let x = rounded(place.x).clamp(0.0, bar.length_mm);
    let mut points = bar.rising_mm();
    if points.is_empty() {
        let ends = [x - bar.length_mm / 10.0, x + bar.length_mm / 10.0];
        points.extend(ends.map(|x| [rounded(x).clamp(0.0, bar.length_mm), bar.thickness_mm]));
    }
    let index = points.partition_point(|point| point[0] < x);
    points.insert(index, [x, rounded(-place.y).clamp(0.1 * bar.thickness_mm, bar.thickness_mm)]);
    body.set_undercut(points);
    Some(Handle::Undercut(index))
}

/// Gives a body that can be undercut a plain arch over its middle half, which leaves half its
/// thickness.
pub fn arch(body: &mut Body) {
    let Some(Undercut { length_mm, thickness_mm, .. }) = body.undercut() else { return };
    let point = |step: i32| {
        let share = f64::from(step) / 3.0;
        [length_mm * (0.5 + share / 4.0), thickness_mm * (0.5 + share * share / 2.0)].map(rounded)
    };
    body.set_undercut((-3..=3).map(point).collect());
}

/// Makes a straight side an arc, or a curved one straight.
pub fn bend_side(design: &mut Design, plan: &Plan, side: Handle, is_mirrored: bool) {
    for handle in with_mirror_image(plan, side, is_mirrored) {
        let (Handle::Side(id, index), false) = (handle, design.body.tunnels().is_some()) else {
            return;
        };
        let Some(mut chain) = id.contour(design).as_ref().map(Chain::of) else { return };
        let outward = if chain.wound(true) == chain { 0.2 } else { -0.2 };
        let bend = &mut chain.0[index].bend;
        *bend = if *bend == Bend::Straight { Bend::Arc(outward) } else { Bend::Straight };
        id.replace(design, chain.to_contour());
    }
}

/// Deletes a point, a hole, a part, a support or a mass, or says why it must stay.
pub fn delete(
    design: &mut Design,
    plan: &Plan,
    handle: Handle,
    is_mirrored: bool,
) -> Result<(), &'static str> {
    let mut edited = design.clone();
    for handle in with_mirror_image(plan, handle, is_mirrored) {
        let is_plain = |id: ContourId| matches!(id.contour(design), Some(Contour::Circle(_)));
        match (handle, edited.body.undercut()) {
            (Handle::Point(id, index), _) if !is_plain(id) => delete_point(&mut edited, id, index)?,
            (Handle::Point(id, _) | Handle::Side(id, _) | Handle::Whole(id), _) => {
                forget_notes_in(&mut edited, id);
                id.remove(&mut edited)?
            }
            (Handle::Undercut(index), Some(bar)) => {
                let mut points = bar.rising_mm();
                if points.len() <= 2 {
                    points.clear();
                } else {
                    points.remove(index);
                }
                edited.body.set_undercut(points);
            }
            (Handle::Form(handle), _) => {
                edited.body.form_mut().into_iter().for_each(|form| handle.delete(form))
            }
            (Handle::Support(index), _) => drop(edited.supports.remove(index)),
            (Handle::Mass(index), _) => drop(edited.masses.remove(index)),
            _ => return Err("That handle cannot be deleted."),
        }
        // A twin on the same hole has gone with it.
        let is_whole = !matches!(handle, Handle::Point(id, _) if !is_plain(id));
        let mirror_image =
            plan.mirror_image(handle).and_then(|mirror_image| mirror_image.0.figure());
        if is_whole && mirror_image.is_some() && mirror_image == handle.figure() {
            break;
        }
    }
    *design = edited;
    Ok(())
}

fn delete_point(design: &mut Design, id: ContourId, index: usize) -> Result<(), &'static str> {
    let mut chain = id.contour(design).as_ref().map_or(Chain(Vec::new()), Chain::of);
    if chain.0.len() <= 3 {
        return Err("A shape needs three points.");
    }
    let before = chain.before(index);
    let first = chain.0[before];
    let second = chain.0[index];
    let control = |piece: Piece, end: usize| match piece.bend {
        Bend::Cubic(controls) => controls[end],
        _ => piece.at((1.0 + end as f64) / 3.0),
    };
    let bend = match (first.bend, second.bend) {
        (Bend::Straight, Bend::Straight) => Bend::Straight,
        (Bend::Arc(a), Bend::Arc(b)) => Bend::Arc((a.atan() + b.atan()).clamp(-1.4, 1.4).tan()),
        _ => Bend::Cubic([control(first, 0), control(second, 1)]),
    };
    chain.0[before] = Piece { to: second.to, bend, ..first };
    chain.0.remove(index);
    id.replace(design, chain.to_contour());
    Ok(())
}

/// A handle and any mirror image of it, the later first, so that removing one leaves the other's
/// index valid.
fn with_mirror_image(plan: &Plan, handle: Handle, is_mirrored: bool) -> Vec<Handle> {
    let mirror_image =
        plan.mirror_image(handle).filter(|_| is_mirrored).map(|mirror_image| mirror_image.0);
    let handles = plan.handles.iter().rev().map(|found| found.0);
    handles.filter(|&found| found == handle || Some(found) == mirror_image).collect()
}
