//! Cutting a shape out of the edge of an outline or a hole.

use eigentone_model::SortByValue;

use crate::scaling::Transform;
use crate::{Chain, Mm, Piece};

/// Two boundaries this near to each other count as one. This distance exceeds the error of their
/// chords.
const GRAZE_MM: f64 = 0.01;

/// The cutter crosses the boundary at more than one place.
pub(crate) struct ManyCrossings;

/// What a boundary with the material on its left becomes, if the cutter crosses it.
pub(crate) fn notch(outline: &Chain, cutter: &Chain) -> Result<Option<Chain>, ManyCrossings> {
    // A cutter that was snapped flush with the edge is meant to break through it.
    let grown =
        Transform::stretch(cutter.centre(), Mm::new(1.0 + 1e-7, 1.0 + 1.3e-7)).of_chain(cutter);
    let cutter = grown.wound(false);
    let [leaves, enters] = match without_grazes(crossings(outline, &cutter), outline, &cutter)[..] {
        [] => return Ok(None),
        [first, second] if first.enters => [second, first],
        [first, second] => [first, second],
        _ => return Err(ManyCrossings),
    };
    let kept = stretch(outline, leaves.places[0], enters.places[0]);
    let mut cut = Chain(stretch(&cutter, enters.places[1], leaves.places[1])).welded().0;
    // Crossings were found on chords. The outline keeps its exact course, and the cut is bent to meet it.
    let (Some(first), Some(last)) = (kept.first(), kept.last()) else { return Ok(None) };
    cut.first_mut().into_iter().for_each(|piece| piece.from = last.to);
    cut.last_mut().into_iter().for_each(|piece| piece.to = first.from);
    Ok(Some(Chain([kept, cut].concat()).welded()))
}

#[derive(Clone, Copy)]
struct Crossing {
    /// The crossing's place on the outline and on the cutter, counted in pieces from the start.
    places: [f64; 2],
    /// Whether the outline passes into the cutter.
    enters: bool,
}

fn crossings(outline: &Chain, cutter: &Chain) -> Vec<Crossing> {
    let cutting: Vec<_> = cutter.chords().collect();
    let mut found = Vec::new();
    for ([a, b], on_outline) in outline.chords() {
        for &([c, d], other) in &cutting {
            let sides = [
                [a, b].map(|end| (d - c).perp(&(end - c))),
                [c, d].map(|end| (b - a).perp(&(end - a))),
            ];
            if sides.iter().all(|[from, to]| (*from > 0.0) != (*to > 0.0)) {
                let place = |[start, end]: [f64; 2], [from, to]: [f64; 2]| {
                    start + (end - start) * from / (from - to)
                };
                // The cutter runs clockwise, so its inside is on its right.
                found.push(Crossing {
                    places: [place(on_outline, sides[0]), place(other, sides[1])],
                    enters: sides[0][0] > 0.0,
                });
            }
        }
    }
    found
}

/// The crossings without the false ones. Where two boundaries coincide, as the ends of two slits
/// do, their chords cross again and again.
fn without_grazes(mut found: Vec<Crossing>, outline: &Chain, cutter: &Chain) -> Vec<Crossing> {
    found.sort_rising(|crossing| crossing.places[0]);
    let is_on_cutter =
        |point: Mm| cutter.nearest(point).is_some_and(|nearest| nearest.2 < GRAZE_MM);
    let is_graze = |[from, to]: [f64; 2]| {
        let runs_along = |piece: &Piece| piece.points().chain([piece.at(0.5)]).all(is_on_cutter);
        from == to || stretch(outline, from, to).iter().all(runs_along)
    };
    let mut first = 0;
    while found.len() > 2 && first < found.len() {
        let next = (first + 1) % found.len();
        if is_graze([first, next].map(|index| found[index].places[0])) {
            found.remove(first.max(next));
            found.remove(first.min(next));
        } else {
            first += 1;
        }
    }
    found
}

/// The pieces from one place to another, going on past the start if need be.
fn stretch(chain: &Chain, start: f64, end: f64) -> Vec<Piece> {
    let end = if end <= start { end + chain.0.len() as f64 } else { end };
    let piece = |index: usize| {
        let [from, to] = [start, end].map(|place| (place - index as f64).clamp(0.0, 1.0));
        (from < to).then(|| chain.0[index % chain.0.len()].between(from, to))
    };
    (start as usize..=end as usize).filter_map(piece).collect()
}
