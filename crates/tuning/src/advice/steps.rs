//! The advised cut as steps that a hand can follow, in figures and in words.

use eigentone_geometry::{Spot, Zone};
use eigentone_model::length::{MM_PER_INCH, on_rule, text};
use eigentone_model::{Action, CutRecord, Layout, Section, SortByValue, in_figures, signed};
use eigentone_sketch::{Mm, Tongues};
use serde::Serialize;

use super::choosing::{Choice, Gap};
use super::map::CutMap;
use super::places::Place;

/// A step is safe if it takes up to this many times its amount.
const MAX_SHARE: f64 = 4.0 / 3.0;

/// One place to cut.
#[derive(Debug, Clone, Serialize)]
pub struct Step {
    /// What to do.
    pub action: Action,
    /// The place's middle: x along a bar or a beam, (x, y) on a sheet, or (r, z) on a profile.
    pub at_mm: [f64; 2],
    /// On a mesh or a formed sheet, the middle in space and the way that the surface faces there.
    #[serde(flatten)]
    pub on_surface: Option<OnSurface>,
    /// The breadth of a hollow, or the diameter of a pocket, and otherwise 0.
    pub size_mm: f64,
    /// How much: a depth or a length in millimetres, a weight in grams, or a tension in percent.
    pub amount: f64,
    /// The most that can be taken without spoiling the piece.
    pub max_amount: f64,
    /// The weight that comes off, if any is known to.
    pub grams: Option<f64>,
    /// The partial that the step moves most for its tolerance, from 1.
    pub stop_partial: usize,
    /// What that partial should read after this step and those before it.
    pub stop_cents: f64,
    /// What the step should do to each partial.
    pub expected_cents: Vec<f64>,
    #[serde(skip)]
    site: Site,
    /// The step as a project keeps it, with the effects that the drawing alone predicts.
    #[serde(skip)]
    pub(crate) record: CutRecord,
}

/// A place on a body that can be ground all over.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct OnSurface {
    /// The place's x, y and z.
    pub position_mm: [f64; 3],
    /// The unit normal, out of the material.
    pub normal: [f64; 3],
}

impl From<Spot> for OnSurface {
    fn from(spot: Spot) -> Self {
        Self {
            position_mm: (spot.position_m * 1e3).map(eigentone_sketch::rounded).into(),
            normal: spot.normal().map(eigentone_sketch::rounded).into(),
        }
    }
}

/// How a step's place is told.
#[derive(Debug, Clone)]
enum Site {
    /// Along a body of this length. A round one is thinned all the way round.
    Line { length_mm: f64, is_round: bool, is_held: bool },
    /// From this lower left corner of a sheet's drawing.
    Sheet { corner_mm: Mm, is_domed: bool },
    /// On a profile whose lowest point is at this height, and which is outside or inside there.
    Profile { foot_mm: f64, is_outside: bool },
    /// This far from the left, the front and the foot of a body's box, on the side that faces some way.
    Surface { from_corner_mm: [f64; 3], facing: &'static str },
    /// At the root of a tongue with this name.
    Tongue(String),
}

impl CutMap {
    /// A choice as steps, from left to right. The places' effects hold the maker's `heaviness`.
    pub(super) fn steps(
        &self,
        places: &[Place],
        choice: &Choice,
        gaps: &[Gap],
        heaviness: f64,
    ) -> Vec<Step> {
        let mut chosen: Vec<_> =
            choice.amounts.iter().map(|&(index, amount)| (&places[index], amount)).collect();
        chosen.sort_rising(|(place, _)| place.at_mm.x);
        let mut cents: Vec<_> = gaps.iter().map(|gap| gap.cents).collect();
        let step = |(place, linear): (&Place, f64)| {
            let amount = in_figures(place.true_amount(linear), 2);
            let expected = &place.effects * (linear * amount / place.true_amount(linear));
            cents.iter_mut().zip(&expected).for_each(|(cents, change)| *cents += change);
            let telling = expected
                .map_with_location(|row, _, change| {
                    change * f64::from(gaps[row].is_heard) / gaps[row].tolerance_cents
                })
                .iamax();
            let at_mm = place.at_mm.map(eigentone_sketch::rounded).into();
            let drawn_cents =
                expected.iter().map(|cents| in_figures(cents / heaviness, 4)).collect();
            Step {
                action: place.action,
                at_mm,
                on_surface: place.spot.map(OnSurface::from),
                size_mm: place.size_mm,
                amount,
                max_amount: in_figures(MAX_SHARE * amount, 2),
                grams: place.grams.map(|grams| in_figures(grams * amount, 2)),
                stop_partial: telling + 1,
                stop_cents: cents[telling],
                expected_cents: expected.data.into(),
                site: self.site(place),
                record: CutRecord {
                    action: place.action,
                    at_mm,
                    amount,
                    expected_cents: drawn_cents,
                },
            }
        };
        chosen.into_iter().map(step).collect()
    }

    fn site(&self, place: &Place) -> Site {
        let shape = &self.parts[self.part].shape;
        let [low, high] = shape.bounds_m().map(|corner| corner * 1e3);
        match self.design.body.layout() {
            Layout::Plan if place.action == Action::Slit => {
                let tongues = Tongues::of(&self.design, self.part);
                let index = tongues.all.iter().position(|tongue| tongue.root == place.at_mm);
                let contact = self
                    .design
                    .contacts_on(self.part)
                    .find(|contact| tongues.under(&contact.strike) == index);
                let note =
                    contact.map(|contact| format!(" ({})", contact.note)).unwrap_or_default();
                Site::Tongue(format!("tongue {}{note}", index.unwrap_or(0) + 1))
            }
            _ if let Some(spot) = place.spot => {
                let axis = spot.normal().iamax();
                let ways = [["left", "right"], ["the front", "the back"], ["down", "up"]];
                Site::Surface {
                    from_corner_mm: (spot.position_m * 1e3 - low).into(),
                    facing: ways[axis][usize::from(spot.normal()[axis] > 0.0)],
                }
            }
            Layout::Plan => Site::Sheet {
                corner_mm: low.xy(),
                is_domed: shape.plan().is_some_and(|plan| plan.dome().is_some()),
            },
            Layout::Profile => {
                let is_level =
                    |zone: &&Zone| (1e3 * zone.at_m.y - place.at_mm.y).abs() < place.size_mm / 6.0;
                let radii_mm: Vec<_> =
                    self.zones.iter().filter(is_level).map(|zone| 1e3 * zone.at_m.x).collect();
                Site::Profile {
                    foot_mm: low.z,
                    is_outside: place.at_mm.x * radii_mm.len() as f64 >= radii_mm.iter().sum(),
                }
            }
            _ => Site::Line {
                length_mm: high.x - low.x,
                is_round: matches!(self.design.body.section(), Some(Section::Tube(_))),
                is_held: !self.design.supports.is_empty(),
            },
        }
    }
}

impl Step {
    /// Whether the step cuts material, and so leaves the piece warm and flat for a while.
    pub(super) fn warms_the_piece(&self) -> bool {
        match self.action {
            Action::Thin | Action::Edge | Action::Pocket | Action::Slit => true,
            Action::Shorten => !matches!(self.site, Site::Line { is_held: true, .. }),
            Action::Lengthen | Action::Weight | Action::Tighten | Action::Slacken => false,
        }
    }

    /// An amount of the step's action, with its unit.
    fn amount_text(&self, amount: f64, inches: bool) -> String {
        match self.action {
            Action::Weight => format!("{amount} g"),
            Action::Tighten | Action::Slacken => format!("{amount} %"),
            _ if inches => format!("{} in", in_figures(amount / MM_PER_INCH, 2)),
            _ => text(amount, false, 3),
        }
    }

    /// The step's amount in a word or two, for each of some marks that share it.
    pub(super) fn label(&self, marks: usize, inches: bool) -> String {
        self.amount_text(self.amount / marks as f64, inches)
    }

    fn place_text(&self, inches: bool) -> String {
        let [x, y] = self.at_mm;
        let rule = |mm: f64| on_rule(mm, inches);
        match &self.site {
            Site::Line { length_mm, .. } if x > length_mm / 2.0 => {
                format!("{} from the right end", rule(length_mm - x))
            }
            Site::Line { .. } => format!("{} from the left end", rule(x)),
            Site::Sheet { corner_mm, .. } => {
                format!("{} from the left and {} up", rule(x - corner_mm.x), rule(y - corner_mm.y))
            }
            Site::Profile { foot_mm, .. } => format!(
                "{} above its lowest point and {} from its axis",
                rule(y - foot_mm),
                rule(x)
            ),
            Site::Surface { from_corner_mm: [x, y, z], .. } => format!(
                "{} from the left, {} from the front and {} up",
                rule(*x),
                rule(*y),
                rule(*z)
            ),
            Site::Tongue(name) => name.clone(),
        }
    }

    /// The step in whole sentences. `partial_names` has a name for each partial.
    pub fn told(&self, partial_names: &[String], inches: bool) -> String {
        let amount = self.label(1, inches);
        let place = self.place_text(inches);
        let size = on_rule(self.size_mm, inches);
        let grams = self.grams.map(|grams| format!(" ({grams} g)")).unwrap_or_default();
        let hollow = |what: &str| {
            format!("Take {amount}{grams} off {what}, {place}, in a hollow {size} across.")
        };
        let work = match (self.action, &self.site) {
            (Action::Thin, Site::Line { is_round: true, .. }) => {
                hollow("the outside, all the way round")
            }
            (Action::Thin, Site::Sheet { is_domed: true, .. }) => hollow("the inside"),
            (Action::Thin, Site::Profile { is_outside: true, .. }) => {
                hollow("the outside, all the way round")
            }
            (Action::Thin, Site::Profile { .. }) => hollow("the inside, all the way round"),
            (Action::Thin, Site::Surface { facing, .. }) => {
                hollow(&format!("the side that faces {facing}"))
            }
            (Action::Thin, _) => hollow("the underside"),
            (Action::Edge, _) => hollow("the edge"),
            (Action::Shorten, Site::Line { is_held: true, .. }) => {
                format!("Shorten the free length by {amount}.")
            }
            (Action::Shorten, _) => format!("Take {amount} off the length, half from each end."),
            (Action::Lengthen, _) => format!("Slide it out by {amount}."),
            (Action::Slit, _) => format!("Lengthen each slit of {place} by {amount}, at its root."),
            (Action::Weight, _) => format!("Fix a magnet or a weight of {amount}, {place}."),
            (Action::Pocket, _) => format!(
                "Drill a pocket {size} across and {amount} deep{grams} in the underside, {place}."
            ),
            (Action::Tighten, _) => format!("Raise the tension by {amount}."),
            (Action::Slacken, _) => format!("Lower the tension by {amount}."),
        };
        format!(
            "{work} Stop when {} reads {} cents, or at {}.",
            partial_names[self.stop_partial - 1],
            signed(self.stop_cents, usize::from(self.stop_cents.abs() < 10.0)),
            self.amount_text(self.max_amount, inches)
        )
    }
}
