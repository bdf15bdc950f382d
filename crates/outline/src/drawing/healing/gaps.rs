//! Joining loose ends across small gaps, and trimming those that overshoot.

use eigentone_model::ExtremeByValue;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::network::{Network, Trace};
use crate::Point;
use crate::drawing::chords::{Chord, Chords};
use crate::drawing::stroke::{Stroke, length};
use crate::drawing::tolerances::Tolerances;
use crate::drawing::{DrawingFault, Findings, Omission, Repair};

/// Lines that meet at less than about 10° are taken to continue each other.
const MIN_SINE: f64 = 0.17;

/// The order in which pairs of loose ends are joined. Within a rank, the nearest go first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// The wall of a slit and the edge that it leaves. If the two edges were joined to each other
    /// first, the mouth of the slit would be closed.
    SlitMouth,
    Plain,
    /// The two walls of a slit, side by side.
    SlitEnd,
    /// One of the ends is a speck's.
    Speck,
}

struct Joiner<'a> {
    network: &'a Network,
    tolerances: &'a Tolerances,
    /// The trace of each chain, unless that is dropped.
    traces: Vec<Option<Trace>>,
    /// The short lines that were added.
    bridges: Vec<Stroke>,
    /// Whether each end of each chain is still loose.
    is_loose: Vec<bool>,
}

/// The network's lines once they are mended, or `None` if it has no loose end.
pub(super) fn join(
    network: &Network,
    tolerances: &Tolerances,
    findings: &mut Findings,
) -> Result<Option<Vec<Trace>>, DrawingFault> {
    let is_loose: Vec<_> = (0..2 * network.chains.len()).map(|end| network.is_loose(end)).collect();
    if !is_loose.contains(&true) {
        return Ok(None);
    }
    let traces = network.chains.iter().map(|chain| Some(chain.trace.clone())).collect();
    let mut joiner = Joiner { network, tolerances, traces, bridges: Vec::new(), is_loose };
    for chain in 0..network.chains.len() {
        let is_overshoot = joiner.is_loose[2 * chain] != joiner.is_loose[2 * chain + 1];
        if is_overshoot && joiner.is_short(chain, tolerances.gap) {
            findings.leave_out(Omission::Speck, &joiner.drop_chain(chain));
        }
    }
    joiner.join_pairs(findings)?;
    joiner.join_to_sides(findings)?;
    let bridge = |stroke| Trace { stroke, is_from_contour: false, is_doubled: false };
    Ok(Some(
        joiner.traces.into_iter().flatten().chain(joiner.bridges.into_iter().map(bridge)).collect(),
    ))
}

impl Joiner<'_> {
    fn is_short(&self, chain: usize, max_length: f64) -> bool {
        length(&self.network.chains[chain].points) <= max_length
    }

    fn drop_chain(&mut self, chain: usize) -> Stroke {
        self.traces[chain] = None;
        self.is_loose[2 * chain..][..2].fill(false);
        self.network.chains[chain].trace.stroke.clone()
    }

    fn loose_ends(&self) -> Vec<usize> {
        (0..self.is_loose.len()).filter(|&end| self.is_loose[end]).collect()
    }

    fn join_pairs(&mut self, findings: &mut Findings) -> Result<(), DrawingFault> {
        let network = self.network;
        let gap = self.tolerances.gap;
        let entry = |end: usize| GeomWithData::<[f64; 2], _>::new(network.place(end).into(), end);
        let tree = RTree::bulk_load(self.loose_ends().into_iter().map(entry).collect());
        let is_speck: Vec<_> =
            (0..network.chains.len()).map(|chain| self.is_short(chain, gap)).collect();
        let mut pairs = Vec::new();
        for first in self.loose_ends() {
            for second in tree.locate_within_distance(network.place(first).into(), gap * gap) {
                self.tolerances.spend(20)?;
                // A short line's own two ends are near each other without there being a gap.
                let is_shared_end = second.data == first ^ 1 && self.is_short(first / 2, 3.0 * gap);
                if second.data > first && !is_shared_end {
                    pairs.push([first, second.data]);
                }
            }
        }
        let has_speck = |pair: &[usize; 2]| pair.iter().any(|end| is_speck[end / 2]);
        let are_side_by_side =
            |&[a, b]: &[usize; 2]| network.inward(a).dot(&network.inward(b)) > 0.9;
        let mut is_slit_wall = vec![false; self.is_loose.len()];
        for &end in pairs.iter().filter(|pair| !has_speck(pair) && are_side_by_side(pair)).flatten()
        {
            is_slit_wall[end] = true;
        }
        let rank = |pair: &[usize; 2]| match pair {
            _ if has_speck(pair) => Rank::Speck,
            _ if are_side_by_side(pair) => Rank::SlitEnd,
            &[a, b] if is_slit_wall[a] || is_slit_wall[b] => Rank::SlitMouth,
            _ => Rank::Plain,
        };
        let width = |&[a, b]: &[usize; 2]| (network.place(a) - network.place(b)).norm();
        pairs.sort_by(|a, b| rank(a).cmp(&rank(b)).then(width(a).total_cmp(&width(b))));
        for pair in pairs {
            if !pair.iter().all(|&end| self.is_loose[end]) {
                continue;
            }
            let across = Stroke::through(pair.map(|end| network.place(end)));
            findings.heal(Repair::Gap, &across);
            pair.iter().for_each(|&end| self.is_loose[end] = false);
            if rank(&pair) >= Rank::SlitEnd {
                self.bridges.push(across);
            } else {
                let meeting = self.meeting_place(pair);
                pair.into_iter().for_each(|end| self.move_end(end, meeting));
            }
        }
        Ok(())
    }

    /// The corner that two lines would make, or else the middle of the gap.
    fn meeting_place(&self, ends: [usize; 2]) -> Point {
        let [a, b] = ends.map(|end| self.network.place(end));
        let [along_a, along_b] = ends.map(|end| self.network.inward(end));
        let sine = along_a.perp(&along_b);
        let corner = a + along_a * ((b - a).perp(&along_b) / sine);
        let is_near = (corner - a).norm().max((corner - b).norm()) <= 2.0 * self.tolerances.gap;
        if sine.abs() > MIN_SINE && is_near { corner } else { a.lerp(&b, 0.5) }
    }

    fn move_end(&mut self, end: usize, to: Point) {
        let Some(Trace { stroke, .. }) = &mut self.traces[end / 2] else { return };
        if end % 2 == 1 {
            stroke.move_end(to);
        } else {
            let mut reversed = stroke.reversed();
            reversed.move_end(to);
            *stroke = reversed.reversed();
        }
    }

    /// Drops specks, and loose lines that only retrace others. Then extends each end that is still
    /// loose to any line that it stops just short of.
    fn join_to_sides(&mut self, findings: &mut Findings) -> Result<(), DrawingFault> {
        let gap = self.tolerances.gap;
        let nothing = Stroke::new(Point::zeros());
        let strokes =
            self.traces.iter().map(|trace| trace.as_ref().map_or(&nothing, |trace| &trace.stroke));
        let chords = Chords::new(strokes, self.tolerances.sag())?;
        let is_attached: Vec<_> =
            self.is_loose.chunks(2).map(|ends| !ends.contains(&true)).collect();
        for (chain, _) in is_attached.iter().enumerate().filter(|(_, is_attached)| !**is_attached) {
            let was_joined = [2 * chain, 2 * chain + 1]
                .iter()
                .any(|&end| self.network.is_loose(end) != self.is_loose[end]);
            let points = &self.network.chains[chain].points;
            if self.is_short(chain, if was_joined { gap } else { self.tolerances.speck }) {
                findings.leave_out(Omission::Speck, &self.drop_chain(chain));
            } else if chords.are_along(points, gap, |chord| is_attached[chord.stroke]) {
                findings.heal(Repair::Doubled, &self.drop_chain(chain));
            }
        }

        for end in self.loose_ends() {
            let place = self.network.place(end);
            let range = chords.of_stroke(end / 2);
            let mut behind: Vec<_> = range.clone().collect();
            if end % 2 == 1 {
                behind.reverse();
            }
            // The line's own last chords are near its end, and are not what it stops short of.
            let is_near =
                |index: &usize| (chords.all[*index].foot(place) - place).norm() <= 2.0 * gap;
            let last_chords = behind.iter().take_while(|index| is_near(index)).count();
            let is_side = |index: &usize| {
                self.traces[chords.all[*index].stroke].is_some()
                    && !(range.contains(index) && index.abs_diff(behind[0]) < last_chords)
            };
            let sides: Vec<_> = chords
                .near([place; 2], gap)
                .filter(is_side)
                .map(|index| &chords.all[index])
                .collect();
            self.tolerances.spend(sides.len())?;
            if let Some(foot) = landing(place, -self.network.inward(end), &sides, gap) {
                self.bridges.push(Stroke::through([place, foot]));
                findings.heal(Repair::Gap, &self.bridges[self.bridges.len() - 1]);
            }
        }
        Ok(())
    }
}

/// Where a loose end meets a side that is within the gap: straight ahead, or else at the nearest point.
fn landing(end: Point, ahead: Point, sides: &[&Chord], gap: f64) -> Option<Point> {
    let distance = |point: &Point| (point - end).norm();
    let foot = sides
        .iter()
        .map(|side| side.foot(end))
        .min_by_value(distance)
        .filter(|foot| distance(foot) <= gap)?;
    let hits = sides.iter().filter_map(|side| side.crossing([end, end + ahead * (2.0 * gap)]));
    Some(hits.min_by_value(distance).unwrap_or(foot))
}
