//! The places where a hand can change a piece, each with its effect on the tuned partials.

use eigentone_geometry::{Morph, Spot, Zone};
use eigentone_instrument::Error;
use eigentone_modal::{Change, Kind};
use eigentone_model::{Action, Design, Layout, SortByValue};
use eigentone_sketch::{Mm, Tongues};
use nalgebra::{DMatrix, DVector};

use super::map::{CutMap, TO_CENTS_PER_MM};
use super::recutting;

/// A hollow fades out this many zones from its middle: along a line, round an outline, and across a face.
pub(super) const LINE_REACH: f64 = 3.0;
const FACE_REACH: f64 = 5.0;
/// The same on a body that is ground all over, whose zones are larger.
const PATCH_REACH: f64 = 1.8;
/// A hand may miss a hollow's middle by this share of its reach. On a small piece it is this far instead, up to a zone.
const MISPLACED: f64 = 0.12;
const MISPLACED_MM: f64 = 3.0;
/// One cut takes at most this share of the thickness, of a slit's or a bar's length, or of a tension.
const DEEPEST: f64 = 0.2;
const LONGEST: f64 = 0.06;
const MOST_PERCENT: f64 = 15.0;
/// A pocket goes through at most this share of the thickness, and needs this much to drill into.
const POCKET_SHARE: f64 = 0.5;
const MIN_POCKETED_MM: f64 = 3.0;
/// One weight moves a partial by at most this, over which its effect stays nearly linear.
const MAX_WEIGHT_CENTS: f64 = 100.0;

/// One thing that can be done to a piece, by any amount up to a limit.
#[derive(Debug, Clone)]
pub(crate) struct Place {
    pub(crate) action: Action,
    /// The middle, in the design's own coordinates.
    pub(crate) at_mm: Mm,
    /// The middle as a point in space, on a body that can be ground all over.
    pub(super) spot: Option<Spot>,
    /// The breadth of a hollow, or the diameter of a pocket.
    pub(super) size_mm: f64,
    /// What a unit of the amount does to each partial, in cents.
    pub(crate) effects: DVector<f64>,
    /// How far each of those may be out, beyond a hand's error in the amount.
    pub(super) doubts: DVector<f64>,
    pub(crate) max_amount: f64,
    /// The least amount that a hand can tell from none.
    pub(super) resolution: f64,
    /// The grams that a unit of the amount takes off, if it is known.
    pub(super) grams: Option<f64>,
    /// The thickness that a hollow is cut from, and its share of the depth in each thinning zone.
    pub(super) thickness_mm: f64,
    pub(super) zone_shares: Vec<(usize, f64)>,
    /// The thickness from which a hollow takes stiffness. Beside a steep arch, that is less than at its middle.
    pub(super) bending_mm: f64,
}

impl Place {
    fn new(
        action: Action,
        at_mm: Mm,
        effects: DVector<f64>,
        max_amount: f64,
        resolution: f64,
    ) -> Self {
        Self {
            action,
            at_mm,
            spot: None,
            size_mm: 0.0,
            doubts: &effects * 0.0,
            effects,
            max_amount,
            resolution,
            grams: None,
            thickness_mm: f64::INFINITY,
            zone_shares: Vec::new(),
            bending_mm: f64::INFINITY,
        }
    }

    /// The amount that has the effect which the linear map gives another. Stiffness goes as the cube of the
    /// thickness, so a hollow that lowers a partial does about 1 + 1.2·depth/thickness times its linear effect.
    pub(super) fn true_amount(&self, linear: f64) -> f64 {
        let lowers = self.effects[self.effects.iamax()] < 0.0;
        if lowers { linear / (1.0 + 1.2 * linear / self.bending_mm) } else { linear }
    }

    /// Whether two hollows would run into each other, or two changes undo each other.
    pub(super) fn conflicts(&self, other: &Self) -> bool {
        let pair = |a: Action, b: Action| [[a, b], [b, a]].contains(&[self.action, other.action]);
        let apart_mm =
            self.spot.zip(other.spot).map_or((self.at_mm - other.at_mm).norm(), |(a, b)| {
                1e3 * (a.position_m - b.position_m).norm()
            });
        (self.action == other.action && apart_mm < 0.45 * self.size_mm)
            || pair(Action::Shorten, Action::Lengthen)
            || pair(Action::Tighten, Action::Slacken)
    }
}

/// The actions by which makers usually finish a design.
pub fn usual_actions(design: &Design, part: usize) -> &'static [Action] {
    let is_uncut = design.body.undercut().is_some_and(|bar| bar.points_mm.is_empty());
    let has_one_target =
        design.contacts_on(part).map(|contact| contact.targets.len()).sum::<usize>() == 1;
    match design.body.section() {
        _ if design.body.tension().is_some() => &[Action::Tighten, Action::Slacken],
        _ if !Tongues::of(design, part).all.is_empty() && design.contacts_on(part).count() > 1 => {
            &[Action::Slit]
        }
        Some(_) if !design.supports.is_empty() => &[Action::Shorten, Action::Lengthen],
        Some(section) if has_one_target || section.wall_mm().is_some() => &[Action::Shorten],
        None if is_uncut && has_one_target => &[Action::Shorten],
        _ => &[Action::Thin],
    }
}

impl CutMap {
    /// Every place that the piece has. None thins it below `floor_mm`.
    pub(crate) fn places(&self, floor_mm: f64) -> Result<Vec<Place>, Error> {
        let mut places = self.hollows(Action::Thin, &self.zones, &self.effects, floor_mm);
        places.extend(self.pockets(&places));
        places.extend(self.weights(&places));
        if self.design.supports.iter().all(|support| support.at_mm.is_some()) {
            let is_in_plane = self.heard[self.modes[0]].kind == Kind::InPlane;
            let zones = self.parts[self.part].shape.edge_zones(is_in_plane);
            let effects =
                self.solved.thinning_sensitivities(&self.design, self.part, &self.modes, &zones);
            places.extend(self.hollows(Action::Edge, &zones, &(effects * TO_CENTS_PER_MM), 0.0));
        }
        places.extend(self.ends());
        places.extend(self.slits_and_tension()?);
        places.retain(|place| {
            place.max_amount > place.resolution
                && place.effects.iter().all(|cents| cents.is_finite())
        });
        Ok(places)
    }

    fn grams_per_mm(&self, zone: &Zone) -> f64 {
        self.design.solid_material().density_kg_m3 * zone.area_m2()
    }

    /// Hollows that are deepest at one zone, and fade out evenly from there, as sanding leaves them.
    fn hollows(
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
    fn pockets(&self, hollows: &[Place]) -> Vec<Place> {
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

    fn weights(&self, places: &[Place]) -> Vec<Place> {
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

    /// Sawing a free end or, for a tine, sliding it through its clamp. Two free ends are sawn alike, and their place is the middle.
    fn ends(&self) -> Vec<Place> {
        let each = self.end_effects().map(DVector::from_vec);
        let length_mm = 1e3 * self.parts[self.part].shape.bounds_m()[1].x;
        let (at_mm, effects) = match each.each_ref().map(|end| end.sum() > 1e-3) {
            [true, true] => (length_mm / 2.0, (&each[0] + &each[1]) / 2.0),
            [true, false] => (0.0, each[0].clone()),
            [false, true] => (length_mm, each[1].clone()),
            [false, false] => return Vec::new(),
        };
        let place = |action, effects| {
            Place::new(action, Mm::x() * at_mm, effects, LONGEST * length_mm, 2e-4 * length_mm)
        };
        let slides = matches!(self.design.body.layout(), Layout::Line { .. })
            && !self.design.supports.is_empty();
        slides
            .then(|| place(Action::Lengthen, -&effects))
            .into_iter()
            .chain([place(Action::Shorten, effects)])
            .collect()
    }

    /// The changes whose effect comes from moving the mesh a little each way.
    fn slits_and_tension(&self) -> Result<Vec<Place>, Error> {
        const STEP: f64 = 1e-3;
        let unknown = || DVector::zeros(0);
        let tongues = Tongues::of(&self.design, self.part).all.into_iter();
        let mut places: Vec<_> = tongues
            .map(|tongue| {
                Place::new(Action::Slit, tongue.root, unknown(), LONGEST * tongue.length_mm(), 0.02)
            })
            .collect();
        if self.design.body.tension().is_some() {
            places = [Action::Tighten, Action::Slacken]
                .map(|action| Place::new(action, Mm::zeros(), unknown(), MOST_PERCENT, 0.02))
                .into();
        }
        for place in &mut places {
            let morph = |amount: f64| {
                let mut after = self.design.clone();
                recutting::draw(&mut after, self.part, place.action, place.at_mm, amount);
                Morph::new(&self.design, &after, self.part).ok()
            };
            let Some((more, less)) = morph(STEP).zip(morph(-STEP)) else { continue };
            if let Some(rises) = self
                .solved
                .frequency_shifts(&self.modes, &[Change::Shape(&more), Change::Shape(&less)])?
            {
                place.effects = (rises.column(0) - rises.column(1)) / (2.0 * STEP * crate::CENT);
                place.doubts = &place.effects * 0.0;
            }
        }
        places.retain(|place| !place.effects.is_empty());
        Ok(places)
    }
}

#[cfg(test)]
mod tests {
    use eigentone_model::{Document, Target, cents};
    use eigentone_solver::Job;

    use super::*;

    fn map(material: &str, body: &str) -> CutMap {
        let text = format!(
            r#"{{"version": 1, "material": "{material}", "medium": "vacuum", "body": {{{body}}}}}"#
        );
        let Ok(Document::Design(design)) = Document::parse(text.as_bytes()) else {
            panic!("{text}")
        };
        CutMap::new(&design, 0, &[Target::new(1, 440.0)], Job::default()).unwrap()
    }

    /// Taking the same depth from every zone is a change of sizes, which a second solve can check.
    #[test]
    fn the_zones_of_each_body_add_up_to_a_solve_of_the_smaller_body() {
        let tube = |mm: f64| {
            format!(
                r#""type": "beam", "length_mm": 400, "section": {{"shape": "tube", "outer_diameter_mm": {}, "wall_mm": {}}}"#,
                20.0 - 2.0 * mm,
                2.0 - mm
            )
        };
        let dome = |mm: f64| {
            format!(
                r#""type": "shell", "dome": {{"radius_mm": 300}}, "thickness_mm": {}, "outline": {{"shape": "circle", "radius_mm": 80}}"#,
                2.0 - mm
            )
        };
        let plate = |mm: f64| {
            format!(
                r#""type": "plate", "thickness_mm": 3, "outline": {{"shape": "rectangle", "width_mm": {}, "height_mm": {}}}"#,
                200.0 - 2.0 * mm,
                50.0 - 2.0 * mm
            )
        };
        // It is deeper than it is wide, so its lowest mode lies in its plane, as a fork's does.
        let prong = |mm: f64| {
            format!(
                r#""type": "plate", "thickness_mm": 8, "outline": {{"shape": "rectangle", "width_mm": {}, "height_mm": {}}}"#,
                120.0 - 2.0 * mm,
                5.0 - 2.0 * mm
            )
        };
        let cases: [(&dyn Fn(f64) -> String, bool); 4] =
            [(&tube, false), (&dome, false), (&plate, true), (&prong, true)];
        for (body, is_edge) in cases {
            let [before, after] = [0.0, 0.05].map(|mm| map("steel", &body(mm)));
            let is_in_plane = before.heard[before.modes[0]].kind == Kind::InPlane;
            let zones = if is_edge {
                before.parts[0].shape.edge_zones(is_in_plane)
            } else {
                before.zones.clone()
            };
            let effects =
                before.solved.thinning_sensitivities(&before.design, 0, &before.modes, &zones)
                    * 0.05
                    * TO_CENTS_PER_MM;
            let mapped = effects.sum();
            let solved = cents(after.drawn_hz()[0], before.drawn_hz()[0]);
            // Lost stiffness and lost mass nearly cancel, so the error is judged against the zones' own sizes.
            assert!(
                (mapped - solved).abs() < 0.05 * effects.abs().sum() && mapped * solved > 0.0,
                "{mapped} for {solved}: {}",
                body(0.0)
            );
        }
    }
}
