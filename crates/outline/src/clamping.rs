//! Taking a clamped disc out of the region that moves.

use std::f64::consts::TAU;

use eigentone_model::{ExtremeByValue, Invalid, Patch};

use crate::flatten::round_centre;
use crate::point::{Point, distance_to, in_mm};
use crate::region::{Region, circle_cuts};
use crate::ring::{BoundaryCondition, Ring};
use crate::sides::{SideTree, crossing};

/// A rim that passes this share of its radius from a point of the boundary, or grazes a side, is
/// moved out until it cuts cleanly.
const GRAZE: f64 = 1e-4;

/// Points along a boundary, each with what holds the side that starts there.
type Chain = Vec<(Point, BoundaryCondition)>;

impl Region {
    /// Cuts out a disc, and clamps the rim that it leaves. The disc may cross any boundary.
    pub fn clamp(&mut self, patch: Patch) -> Result<(), Invalid> {
        let centre = Point::from(patch.centre_m());
        let radius = self.clear_radius(centre, patch.radius_m());
        let rim = |from: Point, turn: f64| {
            round_centre(centre, from, -turn)
                .into_iter()
                .map(|point| (point, BoundaryCondition::Clamped))
        };
        let first = centre + Point::x() * radius;
        let whole_rim =
            || [(first, BoundaryCondition::Clamped)].into_iter().chain(rim(first, TAU)).collect();
        // One that is clear of every boundary leaves the rest as it is.
        if self.sides_near(centre, radius).next().is_none() && self.contains(centre) {
            self.rings.push(whole_rim());
            self.sides.add_last(&self.rings);
            return Ok(());
        }

        let mut chains = Vec::new();
        let mut rings = Vec::new();
        for ring in &self.rings {
            let outside = chains_outside(ring, centre, radius);
            if outside.is_empty() && (ring.points[0] - centre).norm() > radius {
                rings.push(ring.clone());
            }
            chains.extend(outside);
        }
        if chains.is_empty() && self.contains(first) {
            rings.push(whole_rim());
        } else if chains.is_empty() {
            let is_all = rings.is_empty();
            let cause =
                if is_all { "its patch holds the whole body" } else { "is not on the body" };
            if rings.len() == self.rings.len() || is_all {
                return Err(Invalid::new("at_mm", cause));
            }
        }

        // With the material on its left, a boundary follows the rim clockwise to the next way out.
        let angle = |point: Point| (point.y - centre.y).atan2(point.x - centre.x);
        while let Some(mut ring) = chains.pop() {
            loop {
                let end = ring[ring.len() - 1].0;
                let turn = |chain: &Chain| (angle(end) - angle(chain[0].0)).rem_euclid(TAU);
                let turns = chains.iter().chain([&ring]).map(turn).enumerate();
                let (next, turn) = turns.min_by_value(|&(_, turn)| turn).expect("it can close");
                ring.extend(rim(end, turn));
                if next == chains.len() {
                    break;
                }
                ring.extend(chains.swap_remove(next));
            }
            rings.push(ring.into_iter().collect());
        }
        // Outlines wind anticlockwise, and come first.
        rings.sort_by_cached_key(|ring| ring.moments().0 < 0.0);
        self.sides = SideTree::new(&rings);
        self.rings = rings;
        crossing(&self.rings, &self.sides).map_or(Ok(()), |(_, place)| {
            let cause = format!("its rim grazes an edge at {}; change radius_mm", in_mm(place));
            Err(Invalid::new("at_mm", cause))
        })
    }

    fn sides_near(&self, centre: Point, radius: f64) -> impl Iterator<Item = [Point; 2]> {
        let [low, high] = [-1.1, 1.1].map(|reach| centre.add_scalar(reach * radius));
        self.sides.within(low, high).map(|side| side.0)
    }

    fn clear_radius(&self, centre: Point, radius: f64) -> f64 {
        let is_clear = |&radius: &f64| {
            self.sides_near(centre, radius).all(|side| {
                let distances = [distance_to(side, centre), (side[0] - centre).norm()];
                distances.iter().all(|distance| (distance / radius - 1.0).abs() > GRAZE)
            })
        };
        let mut radii = (0..8).map(|step| radius * (1.0 + 1.5 * GRAZE * f64::from(step)));
        radii.find(is_clear).unwrap_or(radius)
    }
}

/// The stretches of a ring from where it leaves a disc to where it next enters, whose last point
/// starts the rim.
fn chains_outside(ring: &Ring, centre: Point, radius: f64) -> Vec<Chain> {
    // Each piece of a side: its ends, its hold, and whether it is outside.
    let mut pieces = Vec::new();
    for (side @ [a, b], &hold) in ring.sides().zip(&ring.holds) {
        let points: Vec<_> =
            [a].into_iter().chain(circle_cuts(side, centre, radius)).chain([b]).collect();
        pieces.extend(
            points
                .array_windows()
                .map(|&[a, b]| ([a, b], hold, ((a + b) / 2.0 - centre).norm() > radius)),
        );
    }
    let Some(inside) = pieces.iter().position(|piece| !piece.2) else { return Vec::new() };
    pieces.rotate_left(inside);
    let chain = |run: &[([Point; 2], BoundaryCondition, bool)]| {
        let last = (run[run.len() - 1].0[1], BoundaryCondition::Clamped);
        run.iter().map(|piece| (piece.0[0], piece.1)).chain([last]).collect()
    };
    pieces.split(|piece| !piece.2).filter(|run| !run.is_empty()).map(chain).collect()
}
