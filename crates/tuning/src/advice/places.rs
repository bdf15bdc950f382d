//! The places where a hand can change a piece, each with its effect on the tuned partials.

use eigentone_geometry::{Morph, Spot};
use eigentone_instrument::Error;
use eigentone_modal::{Change, Kind};
use eigentone_model::{Action, Design, Layout};
use eigentone_sketch::{Mm, Tongues};
use nalgebra::DVector;

use super::map::{CutMap, TO_CENTS_PER_MM};
use super::recutting;

/// One change takes at most this share of a slit's or a bar's length, or this many percent of a tension.
const LONGEST: f64 = 0.06;
const MOST_PERCENT: f64 = 15.0;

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
    pub(super) fn new(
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
