//! Joining open strokes end to end, wherever exactly two ends meet.

use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::drawing::stroke::Stroke;
use crate::drawing::tolerances::Tolerances;

/// A stroke, and the indices of those that it was joined from.
pub(super) struct Run {
    pub(super) stroke: Stroke,
    pub(super) members: Vec<usize>,
}

pub(super) fn chain(strokes: Vec<Stroke>, tolerances: &Tolerances) -> Vec<Stroke> {
    let runs = strokes.into_iter().map(|stroke| Run { stroke, members: Vec::new() }).collect();
    // Exact joints go first, so that a line shorter than the weld keeps its place in its chain.
    let runs = join_ends(join_ends(runs, tolerances.rounding), tolerances.weld);
    runs.into_iter().map(|run| run.stroke).collect()
}

/// Joins runs whose ends are within `reach`. Closed runs keep their order, and come first.
pub(super) fn join_ends(runs: Vec<Run>, reach: f64) -> Vec<Run> {
    let (mut joined, open): (Vec<_>, Vec<_>) =
        runs.into_iter().partition(|run| run.stroke.is_closed());
    // End 2n is the start of run n, and end 2n + 1 is its end.
    let places: Vec<[f64; 2]> =
        open.iter().flat_map(|run| run.stroke.ends().map(Into::into)).collect();
    let entries = places.iter().enumerate().map(|(end, &place)| GeomWithData::new(place, end));
    let tree = RTree::bulk_load(entries.collect());
    let only_neighbour = |end: usize| {
        let near = tree.locate_within_distance(places[end], reach * reach).map(|entry| entry.data);
        let mut others = near.filter(|&other| other != end);
        others.next().filter(|_| others.next().is_none())
    };
    let neighbours: Vec<_> = (0..places.len()).map(only_neighbour).collect();
    let partner = |end: usize| neighbours[end].filter(|&other| neighbours[other] == Some(end));

    let mut is_used = vec![false; open.len()];
    let loose_ends = (0..places.len()).filter(|&end| partner(end).is_none());
    for start in loose_ends.chain(0..places.len()) {
        if is_used[start / 2] {
            continue;
        }
        let mut run = Run { stroke: Stroke::new(places[start].into()), members: Vec::new() };
        let mut next = Some(start);
        while let Some(end) = next.filter(|end| !is_used[end / 2]) {
            is_used[end / 2] = true;
            let Run { stroke, members } = &open[end / 2];
            let onward = if end % 2 == 0 { stroke.clone() } else { stroke.reversed() };
            run.stroke.path.segments.extend(onward.path.segments);
            run.members.extend(members);
            next = partner(end ^ 1);
        }
        if next.is_some() {
            run.stroke.path.start_mm = run.stroke.ends()[1].into();
        }
        joined.push(run);
    }
    joined
}
