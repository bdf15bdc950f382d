//! Sanded hollows, and the pockets and weights that can go at their middles.

use eigentone_geometry::{Spot, Zone};
use eigentone_model::{Action, SortByValue};
use nalgebra::{DMatrix, DVector};

use super::map::CutMap;
use super::places::Place;

/// A hollow fades out this many zones from its middle: along a line, round an outline, and across a face.
pub(super) const LINE_REACH: f64 = 3.0;
const FACE_REACH: f64 = 5.0;
/// The same on a body that is ground all over, whose zones are larger.
const PATCH_REACH: f64 = 1.8;
/// A hand may miss a hollow's middle by this share of its reach. On a small piece it is this far instead, up to a zone.
const MISPLACED: f64 = 0.12;
const MISPLACED_MM: f64 = 3.0;
/// One hollow takes at most this share of the thickness.
const DEEPEST: f64 = 0.2;
/// A pocket goes through at most this share of the thickness, and needs this much to drill into.
const POCKET_SHARE: f64 = 0.5;
const MIN_POCKETED_MM: f64 = 3.0;
/// One weight moves a partial by at most this, over which its effect stays nearly linear.
const MAX_WEIGHT_CENTS: f64 = 100.0;

impl CutMap {
    fn grams_per_mm(&self, zone: &Zone) -> f64 {
        self.design.solid_material().density_kg_m3 * zone.area_m2()
    }

    /// Hollows that are deepest at one zone, and fade out evenly from there, as sanding leaves them.
    pub(super) fn hollows(
        &self,
        action: Action,
        zones: &[Zone],
        effects: &DMatrix<f64>,
        floor_mm: f64,
    ) -> Vec<Place> {
        let shape = &self.parts[self.part].shape;
        let is_all_over = shape.has_zones_all_over();
        let is_face = action == Action::Thin && (shape.plan().is_some() || is_all_over);
        let is_loop = action == Action::Edge || self.design.body.profile().is_some();
        let face_reach = |zone: &Zone| FACE_REACH.min(shape.breadth_m()[0] / zone.size_m).max(1.5);
        let reach = |zone: &Zone| {
            if is_all_over {
                PATCH_REACH
            } else if is_face {
                face_reach(zone)
            } else {
                LINE_REACH
            }
        };
        let zones_apart = |a: usize, b: usize| match a.abs_diff(b) {
            // The two sides of a wall are near each other, but no one hollow takes in both.
            _ if is_all_over
                && zones[a].spots[0].normal().dot(&zones[b].spots[0].normal()) < 0.3 =>
            {
                f64::INFINITY
            }
            _ if is_all_over => {
                (zones[a].spots[0].position_m - zones[b].spots[0].position_m).norm()
                    / zones[a].size_m
            }
            _ if is_face => (zones[a].at_m - zones[b].at_m).norm() / zones[a].size_m,
            apart if is_loop => apart.min(zones.len() - apart) as f64,
            apart => apart as f64,
        };
        let shares_round = |middle: usize| -> Vec<_> {
            let share =
                |zone: usize| (zone, 1.0 - zones_apart(middle, zone) / reach(&zones[middle]));
            (0..zones.len()).map(share).filter(|&(_, share)| share > 1e-6).collect()
        };
        let sum_round = |middle: usize| -> DVector<f64> {
            shares_round(middle).into_iter().map(|(zone, share)| effects.column(zone) * share).sum()
        };
        let hollow = |middle: usize| {
            let shares = shares_round(middle);
            // A heavy hand must not pass the floor either.
            let room_mm = |&(zone, share): &(usize, f64)| {
                let thickness_mm = 1e3 * zones[zone].thickness_m;
                (DEEPEST * thickness_mm).min(0.7 * (thickness_mm - floor_mm)) / share
            };
            let max_mm = shares.iter().map(room_mm).fold(f64::MAX, f64::min);
            let summed = sum_round(middle);
            let neighbours = (0..zones.len()).filter(|&zone| zones_apart(middle, zone) < 1.1);
            let steepest = neighbours
                .fold(&summed * 0.0, |most, zone| most.sup(&(sum_round(zone) - &summed).abs()));
            let fall =
                |&(zone, share): &(usize, f64)| share * effects.column(zone).min().min(0.0).abs();
            let depth_share =
                |pair: &(usize, f64)| fall(pair) * pair.1 / (1e3 * zones[pair.0].thickness_m);
            Place {
                doubts: steepest
                    * (MISPLACED * reach(&zones[middle]))
                        .max((1e-3 * MISPLACED_MM / zones[middle].size_m).min(1.0)),
                // The mean share of the depth, weighted by itself, is 0.7.
                bending_mm: 0.7 * shares.iter().map(fall).sum::<f64>().max(f64::MIN_POSITIVE)
                    / shares.iter().map(depth_share).sum::<f64>(),
                size_mm: 2e3 * reach(&zones[middle]) * zones[middle].size_m,
                grams: Some(
                    shares
                        .iter()
                        .map(|&(zone, share)| share * self.grams_per_mm(&zones[zone]))
                        .sum(),
                ),
                thickness_mm: 1e3 * zones[middle].thickness_m,
                spot: is_all_over.then(|| zones[middle].spots[0]),
                zone_shares: if action == Action::Thin { shares } else { Vec::new() },
                ..Place::new(
                    action,
                    zones[middle].at_m * 1e3,
                    summed,
                    max_mm,
                    (0.01 * max_mm).min(0.01),
                )
            }
        };
        let mut middles: Vec<_> = (0..zones.len()).collect();
        if is_face {
            // A face has too many zones to try every three, so only the strongest of each neighbourhood is a middle.
            middles.sort_falling(|&zone| effects.column(zone).amax());
            middles = middles.into_iter().fold(Vec::new(), |mut kept, zone| {
                let is_apart =
                    |&other: &usize| zones_apart(zone, other) > 0.5 * reach(&zones[zone]);
                kept.extend(kept.iter().all(is_apart).then_some(zone));
                kept
            });
        }
        middles.into_iter().map(hollow).collect()
    }

    /// The cents that each partial gains for a gram taken from the middle of a hollow, with no loss of stiffness.
    fn mass_effects(&self, hollow: &Place) -> Option<DVector<f64>> {
        let &(zone, _) = hollow.zone_shares.iter().find(|&&(_, share)| share == 1.0)?;
        let points_m: Vec<_> = self.zones[zone].spots.iter().map(|spot| spot.position_m).collect();
        let motions = self.solved.displacements(self.part, &points_m);
        let mean = |&mode: &usize| {
            motions.iter().map(|at| at[mode].norm_squared()).sum::<f64>() / motions.len() as f64
        };
        Some(
            DVector::from_iterator(self.modes.len(), self.modes.iter().map(mean))
                * (0.5e-3 / crate::CENT),
        )
    }

    /// Blind holes where the piece moves but hardly bends. A round body has none, since they would split its pairs.
    pub(super) fn pockets(&self, hollows: &[Place]) -> Vec<Place> {
        let shape = &self.parts[self.part].shape;
        let [low, high] = shape.bounds_m().map(|corner| corner * 1e3);
        let bit_mm =
            (400.0 * shape.breadth_m()[0]).min(0.06 * (high - low).max()).min(25.0).floor();
        let grams = self.design.solid_material().density_kg_m3
            * 1e-6
            * std::f64::consts::FRAC_PI_4
            * bit_mm
            * bit_mm;
        let is_solid = self.design.body.profile().is_none()
            && !shape.has_zones_all_over()
            && self.design.body.section().is_none_or(|section| section.wall_mm().is_none());
        let pocket = |hollow: &Place| {
            let per_gram = self.mass_effects(hollow)?;
            let is_unstrained =
                (&hollow.effects / hollow.grams? - &per_gram).amax() < 0.3 * per_gram.amax();
            let is_inside = match shape.plan() {
                Some(plan) => {
                    1e3 * (plan.region.nearest_boundary(hollow.at_mm / 1e3).0 - hollow.at_mm / 1e3)
                        .norm()
                        > 0.7 * bit_mm
                }
                None => (hollow.at_mm.x - low.x).min(high.x - hollow.at_mm.x) > 0.7 * bit_mm,
            };
            (is_solid && is_unstrained && is_inside && hollow.thickness_mm >= MIN_POCKETED_MM).then(
                || Place {
                    size_mm: bit_mm,
                    grams: Some(grams),
                    ..Place::new(
                        Action::Pocket,
                        hollow.at_mm,
                        per_gram * grams,
                        POCKET_SHARE * hollow.thickness_mm,
                        0.1,
                    )
                },
            )
        };
        let mut pockets: Vec<_> = hollows.iter().filter_map(pocket).collect();
        // Pockets must stand a whole diameter apart.
        pockets.sort_falling(|pocket| pocket.effects.amax());
        pockets.into_iter().fold(Vec::new(), |mut kept: Vec<Place>, pocket| {
            let is_apart =
                kept.iter().all(|other| (other.at_mm - pocket.at_mm).norm() > 1.2 * bit_mm);
            kept.extend(is_apart.then_some(pocket));
            kept
        })
    }

    pub(super) fn weights(&self, places: &[Place]) -> Vec<Place> {
        // A design's masses are placed from above.
        let shape = &self.parts[self.part].shape;
        let [low, high] = shape.bounds_m();
        let is_on_top = |spot: &Spot| {
            let fractions = (spot.position_m - low).component_div(&(high - low));
            spot.normal().z > 0.5
                && (shape.nearest([fractions.x, fractions.y, 1.0]).position_m - spot.position_m)
                    .norm()
                    < 1e-3 * shape.size_m()
        };
        let weight = |hollow: &Place| {
            let effects = -self.mass_effects(hollow)?;
            let max_g =
                (MAX_WEIGHT_CENTS / effects.amax()).min(20.0 * hollow.grams? * hollow.thickness_mm);
            Some(Place {
                size_mm: hollow.size_mm,
                spot: hollow.spot,
                ..Place::new(Action::Weight, hollow.at_mm, effects, max_g, 0.005 * max_g)
            })
        };
        let mut weights: Vec<_> = places
            .iter()
            .filter(|_| self.design.body.profile().is_none())
            .filter(|hollow| hollow.spot.is_none_or(|spot| is_on_top(&spot)))
            .filter_map(weight)
            .collect();
        weights.sort_falling(|weight| weight.effects.amax());
        weights.truncate(weights.len() / 2);
        weights
    }
}
