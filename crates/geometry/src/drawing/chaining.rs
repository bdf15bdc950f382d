//! Joining loose strokes, end to end, into closed contours.

use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::stroke::Stroke;
use crate::Point;
use crate::outline::{MOST_POINTS, bounds, flatten, in_mm};

/// Ends this share of the drawing's size apart, or closer, meet.
const GAP: f64 = 2e-4;
/// A stroke shorter than this share of the size is a dot, and two that differ by less are one.
const DOT: f64 = 1e-6;

/// A stroke's end: its index, and whether it is the last end.
type End = GeomWithData<[f64; 2], (usize, bool)>;

/// The closed contours that strokes in mm make, and the box round them.
pub(super) fn close(strokes: Vec<Stroke>) -> Result<(Vec<Stroke>, [Point; 2]), String> {
    let (strokes, [low, high]) = distinct(strokes)?;
    let gap = GAP * (high - low).norm();
    let is_closed = |stroke: &Stroke| stroke.ends()[0] == stroke.ends()[1];
    let (mut contours, loose): (Vec<_>, Vec<_>) = strokes.into_iter().partition(is_closed);
    let ends_of = |index: usize| {
        [false, true].map(|is_last| {
            End::new(loose[index].ends()[usize::from(is_last)].into(), (index, is_last))
        })
    };
    let mut free = RTree::bulk_load((0..loose.len()).flat_map(ends_of).collect());
    let take = |free: &mut RTree<End>, index: usize| {
        ends_of(index).iter().all(|end| free.remove(end).is_some())
    };

    for first in 0..loose.len() {
        if !take(&mut free, first) {
            continue;
        }
        let (mut chain, mut has_turned) = (loose[first].clone(), false);
        loop {
            let [start, end] = chain.ends();
            let next = free
                .nearest_neighbor(end.into())
                .map(|next| (next.data, (Point::from(*next.geom()) - end).norm()));
            match next.filter(|next| next.1 <= gap && next.1 < (start - end).norm()) {
                Some(((index, is_last), _)) => {
                    take(&mut free, index);
                    chain.path.segments.extend(
                        if is_last { loose[index].reversed() } else { loose[index].clone() }
                            .path
                            .segments,
                    );
                }
                None if (start - end).norm() <= gap => break,
                // Following it the other way finds both of its open ends.
                None if !has_turned => (chain, has_turned) = (chain.reversed(), true),
                None => {
                    return Err(format!(
                        "a contour is open, between {} and {}",
                        in_mm(start / 1e3),
                        in_mm(end / 1e3)
                    ));
                }
            }
        }
        chain.path.start_mm = chain.ends()[1].into();
        // A stray speck closes on itself.
        let is_far = |point: &[f64; 2]| (Point::from(*point) - chain.ends()[0]).norm() > gap;
        if chain
            .path
            .segments
            .iter()
            .any(|segment| segment.controls_mm.iter().flatten().chain([&segment.to_mm]).any(is_far))
        {
            contours.push(chain);
        }
    }
    Ok((contours, [low, high]))
}

/// The strokes without dots, or copies drawn on top of each other, and the box round them.
fn distinct(strokes: Vec<Stroke>) -> Result<(Vec<Stroke>, [Point; 2]), String> {
    let (mut room, mut marks) = (4 * MOST_POINTS, Vec::new());
    for stroke in &strokes {
        let points = flatten(&stroke.path, room)
            .ok_or(format!("its curves need more than the limit of {} points", 4 * MOST_POINTS))?;
        room -= points.len().min(room);
        let pieces =
            points.windows(2).map(|ends| ((ends[1] - ends[0]).norm(), (ends[0] + ends[1]) / 2.0));
        let (length, moment) = pieces.fold((0.0, Point::zeros()), |sum, (length, middle)| {
            (sum.0 + length, sum.1 + middle * length)
        });
        if !(length + points[0].norm()).is_finite() {
            return Err("has a coordinate that is not a finite number".into());
        }
        marks.push((
            length * 1e3,
            moment / length * 1e3,
            bounds(&points).map(|corner| corner * 1e3),
        ));
    }
    let corners: Vec<_> =
        marks.iter().filter(|mark| mark.0 > 0.0).flat_map(|mark| mark.2).collect();
    if corners.is_empty() {
        return Err("has no visible lines; text and images must first be turned into paths".into());
    }
    let whole @ [low, high] = bounds(&corners);
    let (dot, mut seen) = (DOT * (high - low).norm(), RTree::<[f64; 7]>::new());
    let is_new = |(_, (length, centre, [low, high])): &(Stroke, (f64, Point, [Point; 2]))| {
        let mark = [*length, centre.x, centre.y, low.x, low.y, high.x, high.y];
        let is_new = *length > dot && seen.locate_within_distance(mark, dot * dot).next().is_none();
        if is_new {
            seen.insert(mark);
        }
        is_new
    };
    Ok((strokes.into_iter().zip(marks).filter(is_new).map(|kept| kept.0).collect(), whole))
}
