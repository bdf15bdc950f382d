//! From a piece's drawing and its measured partials to the advice for it.

use eigentone_instrument::{Error, Setting};
use eigentone_modal::Kind;
use eigentone_model::{Action, Layout, Note, cents, ratio_of};

use super::choosing::{Gap, choose};
use super::pairing::UNLIKE_CENTS;
use super::places::{Place, usual_actions};
use super::{AdviseReport, CutMap, GapReport, TrimReport, ZoneReport, diagram};

/// An overtone may be this many times as far from its target as a note.
const OVERTONE_LENIENCE: f64 = 2.5;
/// Unusual actions are advised only if the usual ones do less than this share of what they can.
const USUAL_SHARE: f64 = 0.6;
/// Thinning, other cuts and weights are each tried only if the best so far removes less than this share of the miss.
const ENOUGH_GAIN: [f64; 3] = [0.6, 0.35, 0.2];
/// A partial is too flat if taking this share of the thickness from every zone that raises it would not save it,
/// nor twice the thinning that is advised.
const SPARE_SHARE: f64 = 0.05;
/// A gap beyond this is more likely a slip than a plan.
const ASTRAY_CENTS: f64 = 700.0;

/// What a maker allows of the advice, and how it is worded.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Limits {
    /// The least thickness to leave.
    pub floor_mm: Option<f64>,
    /// The only actions to advise. With none, the usual ones come first.
    pub actions: Vec<Action>,
    /// Whether lengths are given in inches.
    pub inches: bool,
}

/// One tuned partial of a real piece.
pub(crate) struct PartialState {
    pub(crate) name: String,
    pub(crate) mode: usize,
    pub(crate) target_hz: f64,
    pub(crate) heard_hz: Option<f64>,
    pub(crate) doubt_cents: f64,
    pub(crate) tolerance_cents: f64,
    pub(crate) is_note: bool,
}

/// All that the advice depends on.
pub(crate) struct Situation<'a> {
    pub(crate) map: &'a CutMap,
    pub(crate) partials: Vec<PartialState>,
    /// How much the maker's cuts have done, over what the map said.
    pub(crate) heaviness: f64,
    pub(crate) limits: &'a Limits,
}

/// What one partial of a note is called, from 0. The note's name is given if the body has several.
pub(crate) fn partial_name(note: Option<Note>, index: usize) -> String {
    match (note, index) {
        (Some(note), _) => note.to_string(),
        (None, 0) => "the note".into(),
        (None, _) => format!("partial {}", index + 1),
    }
}

/// A partial's tolerance, given a note's.
pub(crate) fn tolerance_cents(note_cents: f64, is_note: bool) -> f64 {
    if is_note { note_cents } else { OVERTONE_LENIENCE * note_cents }
}

impl Situation<'_> {
    pub(crate) fn advise(&self) -> Result<AdviseReport, Error> {
        let Self { map, limits, heaviness, .. } = *self;
        let drawn_hz = map.drawn_hz();
        let now_hz = |index: usize| self.partials[index].heard_hz.unwrap_or(drawn_hz[index]);
        let gap = |(index, partial): (usize, &PartialState)| Gap {
            cents: cents(now_hz(index), partial.target_hz),
            tolerance_cents: partial.tolerance_cents,
            is_note: partial.is_note,
            is_heard: partial.heard_hz.is_some(),
        };
        let gaps: Vec<_> = self.partials.iter().enumerate().map(gap).collect();
        let is_in_tune = |index: usize| {
            gaps[index].cents.abs() + self.partials[index].doubt_cents
                <= gaps[index].tolerance_cents
        };

        let mut places = map.places(limits.floor_mm.unwrap_or(0.0))?;
        places.iter_mut().for_each(|place| place.effects *= heaviness);
        if let Some(lacking) =
            limits.actions.iter().find(|&&action| places.iter().all(|place| place.action != action))
        {
            return Err(Setting::By.fault(format!("this piece has no place for {lacking}")).into());
        }
        // A fork's note lies in its plane, and so does not depend on its thickness.
        let is_in_plane = map.heard[map.modes[0]].kind == Kind::InPlane;
        let usual =
            if is_in_plane { &[Action::Edge] } else { usual_actions(&map.design, map.part) };
        let needs_cut = (0..gaps.len()).any(|index| gaps[index].is_heard && !is_in_tune(index));
        let among = |actions: &[Action]| {
            choose(&places, &gaps, |place: &Place| {
                needs_cut && (actions.is_empty() || actions.contains(&place.action))
            })
        };
        let mut choice = among(if limits.actions.is_empty() { usual } else { &limits.actions });
        // Thinning comes before anything that is added, and a weight is the last resort.
        let with_thinning = [usual, &[Action::Thin]].concat();
        let without_weights =
            [usual, &[Action::Thin, Action::Edge, Action::Shorten, Action::Pocket, Action::Slit]]
                .concat();
        for (wider, enough) in
            [&with_thinning[..], &without_weights, &[]].into_iter().zip(ENOUGH_GAIN)
        {
            if limits.actions.is_empty() && choice.gain < enough {
                choice = Some(among(wider))
                    .filter(|other| choice.gain < USUAL_SHARE * other.gain)
                    .unwrap_or(choice);
            }
        }
        let steps = map.steps(&places, &choice, &gaps, heaviness);

        let best_rise = |index: usize| {
            let each = map.effects.row(index);
            each.iter()
                .zip(&map.zones)
                .map(|(effect, zone)| effect.max(0.0) * 1e3 * SPARE_SHARE * zone.thickness_m)
                .sum::<f64>()
        };
        let thinned_rise = |index: usize| {
            steps
                .iter()
                .filter(|step| step.action == Action::Thin)
                .map(|step| step.expected_cents[index])
                .sum::<f64>()
        };
        let report = |(index, partial): (usize, &PartialState)| GapReport {
            mode: partial.mode,
            name: partial.name.clone(),
            target_hz: partial.target_hz,
            measured_hz: now_hz(index),
            cents: gaps[index].cents,
            expected_cents: gaps[index].cents
                + steps.iter().map(|step| step.expected_cents[index]).sum::<f64>(),
            heard: gaps[index].is_heard,
            in_tune: gaps[index].is_heard && is_in_tune(index),
            too_flat: usual == [Action::Thin]
                && gaps[index].is_heard
                && gaps[index].cents + best_rise(index).max(2.0 * thinned_rise(index))
                    < -gaps[index].tolerance_cents,
        };
        let partials: Vec<_> = self.partials.iter().enumerate().map(report).collect();

        let mut depths_mm = vec![0.0; map.zones.len()];
        for &(index, amount) in &choice.amounts {
            let place = &places[index];
            place
                .zone_shares
                .iter()
                .for_each(|&(zone, share)| depths_mm[zone] += share * place.true_amount(amount));
        }
        let is_all_over = map.parts[map.part].shape.has_zones_all_over();
        let zone = |(index, cut_mm): (usize, f64)| ZoneReport {
            at_mm: (map.zones[index].at_m * 1e3).into(),
            size_mm: map.zones[index].size_m * 1e3,
            on_surface: is_all_over.then(|| map.zones[index].spots[0].into()),
            cents_per_tenth_mm: map
                .effects
                .column(index)
                .iter()
                .map(|effect| effect / 10.0)
                .collect(),
            cut_mm,
        };
        let sawn = steps.iter().find(|step| step.action == Action::Shorten);
        let trim = TrimReport::new(map.end_effects(), sawn.map_or(0.0, |step| step.amount));
        Ok(AdviseReport {
            part: map.part,
            zone: match map.design.body.layout() {
                _ if is_all_over => "patch",
                Layout::Plan => "square",
                Layout::Profile => "ring",
                Layout::Line { .. } | Layout::Box(_) | Layout::Unshaped => "strip",
            },
            warnings: self.warnings(&partials, trim.as_ref()).into_iter().collect(),
            zones: depths_mm.into_iter().enumerate().map(zone).collect(),
            diagram: diagram::of_cut(
                &map.design,
                map.part,
                &map.parts[map.part].shape,
                &steps,
                limits.inches,
            ),
            partials,
            steps,
            trim,
        })
    }

    fn warnings(&self, partials: &[GapReport], trim: Option<&TrimReport>) -> Vec<String> {
        // A plate's pitch goes as the inverse square of its plan, and a body's as the inverse of its size.
        let power = if self.map.design.body.sheet().is_some() { 2.0 } else { 1.0 };
        let too_flat = |(index, partial): (usize, &GapReport)| {
            let smaller = format!(
                "making it about {:.1} % smaller would save it",
                100.0 * (1.0 - ratio_of(partial.cents / power))
            );
            let remedy =
                trim.map_or(smaller, |trim| trim.remedy(index, -partial.cents, self.limits.inches));
            format!(
                "the partial for {:.1} Hz is {:.0} cents flat, which is too flat to save by thinning; {remedy}",
                partial.target_hz, -partial.cents
            )
        };
        let mut warnings: Vec<_> = partials
            .iter()
            .enumerate()
            .filter(|(_, partial)| partial.too_flat)
            .map(too_flat)
            .collect();
        if self
            .map
            .drawn_hz()
            .into_iter()
            .zip(partials)
            .any(|(hz, partial)| cents(partial.measured_hz, hz).abs() > UNLIKE_CENTS)
        {
            warnings.push("the piece is far from its drawing, so the map is rough; draw it as it now is, and calibrate it".into());
        }
        warnings.extend(partials.iter().find(|partial| partial.cents.abs() > ASTRAY_CENTS).map(|partial| {
            format!("the partial for {:.1} Hz is {:.0} semitones from that; check the note, and which mode sounds it", partial.target_hz, partial.cents.abs() / 100.0)
        }));
        warnings
    }
}
