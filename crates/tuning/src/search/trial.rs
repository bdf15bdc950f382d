//! Solving one setting of the parameters, and finding the tuned modes in it.

use std::sync::Arc;

use eigentone_geometry::Part;
use eigentone_instrument::Error;
use eigentone_instrument::numbering::{self, Counting};
use eigentone_modal::{Kind, Mode, Request, Solved, Wanted};
use eigentone_model::Design;
use nalgebra::DVector;

use super::contours::narrowest;
use super::fillets::round_corners;
use super::variation::{Variation, rounded};
use super::{BodySearch, SearchLog};
use crate::outcome::CONFIRMING_CENTS;
use crate::{Picking, TunedPartial};

/// Modes beyond the highest that is followed, any of which may cross it.
const SPARE_MODES: usize = 4;
/// A followed mode that is less like its earlier shape than this is another mode. Unrelated shapes reach
/// about 0.3, and one of a round plate's pair, turned, is at least 0.7 like one of the new pair.
const MIN_LIKENESS: f64 = 0.45;
/// A mode that is lost is sought among this many times as many.
const WIDER_SEARCH: usize = 4;
/// The places at which two shapes are compared.
const PLACES: u32 = 120;

/// A design that has been solved.
#[derive(Clone)]
pub(super) struct Trial {
    pub(super) settings: DVector<f64>,
    pub(super) design: Design,
    pub(super) solved: Arc<Solved>,
    /// Whether it has error bars. Only then may it be called tuned.
    pub(super) is_refined: bool,
    /// The tuned modes and any guard, as indices.
    pub(super) modes: Vec<usize>,
    /// Their motion at some places, if they are followed by shape.
    shapes: Vec<DVector<f64>>,
}

impl Trial {
    /// Whether it was solved by finite cells.
    pub(super) fn has_cells(&self) -> bool {
        self.design.body.facets().is_some() || self.design.body.form().is_some()
    }

    pub(super) fn log_hz(&self) -> DVector<f64> {
        DVector::from_iterator(
            self.modes.len(),
            self.modes.iter().map(|&mode| self.solved.modes()[mode].hz.ln()),
        )
    }

    pub(super) fn partials(&self, targets_hz: &[f64]) -> Vec<TunedPartial> {
        let modes = self.solved.modes();

        let partial = |(&index, &target_hz): (&usize, &f64)| {
            let (mode, name) = numbering::stored_as(&self.design, modes, index);
            let Mode { hz, error_cents, .. } = modes[index];
            TunedPartial { mode, name, target_hz, hz, error_cents, air_error_cents: 0.0 }
        };
        self.modes.iter().zip(targets_hz).map(partial).collect()
    }
}

impl BodySearch<'_> {
    pub(super) fn design(&self, settings: &DVector<f64>) -> Design {
        Variation { parameters: &self.parameters, settings, floor_mm: self.floor_mm }
            .of(self.blank, self.part)
    }

    /// Its parts, or why it cannot be made.
    fn check(&self, design: &Design) -> Result<Vec<Part>, String> {
        let parts = Part::validated(design).map_err(|fault| fault.to_string())?;
        // A gap that was set to just the least must pass, whatever its rounding.
        if self.least_mm > 0.0
            && narrowest(design, self.part, self.least_mm) < 0.999 * self.least_mm
        {
            return Err(format!("a feature would be narrower than {:.3} mm", self.least_mm));
        }
        Ok(parts)
    }

    /// Solves the design at some settings. Modes are followed from the trial that it is `like`.
    pub(super) fn try_settings(
        &self,
        settings: DVector<f64>,
        is_refined: bool,
        like: Option<&Trial>,
    ) -> Result<Option<Trial>, Error> {
        self.try_design(self.design(&settings), settings, is_refined, like)
    }

    /// Solves a design as it will be made, or gives `None` if it cannot be made or solved.
    pub(super) fn try_design(
        &self,
        mut design: Design,
        settings: DVector<f64>,
        is_refined: bool,
        like: Option<&Trial>,
    ) -> Result<Option<Trial>, Error> {
        let refuse = |cause: String| {
            self.record.borrow_mut().refusal = Some(cause);
            Ok(None)
        };

        if let Some(radius_mm) = self.cutter_mm
            && !round_corners(&mut design.body, radius_mm)
        {
            return refuse(format!("a cutter of radius {radius_mm} mm does not fit the undercut"));
        }
        // The beam's search has no settings here, and rounds its own dimensions.
        let design =
            if settings.is_empty() && self.cutter_mm.is_none() { design } else { rounded(design) };
        let parts = match self.check(&design) {
            Ok(parts) => parts,
            Err(cause) => return refuse(cause),
        };
        let by_bending = design.body.capabilities().is_tuned_by_bending;
        let follows = !by_bending && !matches!(self.picking, Picking::Lowest);
        let copies = if design.body.profile().is_some() { 2 } else { 1 };
        let count = match (&self.picking, like.filter(|_| follows)) {
            (_, Some(like)) => {
                like.modes.iter().max().map_or(0, |top| top + 1) + copies * SPARE_MODES
            }
            (Picking::Numbered(numbers), _) => numbers.iter().copied().max().unwrap_or(1),
            (Picking::Named { among, .. }, _) => among + copies * SPARE_MODES,
            (Picking::From(first), _) => first + copies * (self.count - 1) + copies - 1,
            (Picking::Lowest, _) => copies * self.count,
        };
        let cents = if is_refined { CONFIRMING_CENTS } else { Request::preview(1).cents };
        let is_among_all =
            (follows && like.is_some()) || matches!(self.picking, Picking::Named { .. });
        let lowest = Request::lowest(count, cents);
        let wanted = match by_bending {
            true => Request::bending(count, cents),
            false if is_among_all => lowest,
            false => Request { wanted: numbering::wanted_up_to(&design, count), ..lowest },
        };
        let is_mirrored = wanted.even_across_width && parts[0].is_mirrored(1);
        let mut request = Request {
            part: Some(self.part),
            is_preview: !is_refined,
            even_across_width: is_mirrored,
            ..wanted
        };

        let (solved, shapes, modes) = loop {
            self.record.borrow_mut().solves += 1;
            let solved = match Solved::new(&design, &parts, &request, self.job) {
                Ok(solved) => solved,
                Err(error) if error.is_cancelled() || like.is_none() => return Err(error.into()),
                Err(error) => return refuse(error.to_string()),
            };
            let shapes = if follows { shapes(&solved, &parts, self.part) } else { Vec::new() };
            let modes = match like.filter(|_| follows) {
                Some(like) => followed(like, solved.modes(), &shapes),
                None => self.picked(&design, solved.modes()),
            };
            // A long step can take a mode past all the spare ones.
            let is_lost = follows && like.is_some() && modes.len() < self.count;
            if !is_lost || request.wanted != lowest.wanted {
                break (solved, shapes, modes);
            }
            request.wanted = Wanted::Lowest(WIDER_SEARCH * count);
        };
        if modes.len() < self.count {
            return refuse("it lacks one of the modes".into());
        }
        let shapes = modes.iter().filter_map(|&mode| shapes.get(mode).cloned()).collect();
        let trial = Trial { settings, design, solved: solved.into(), is_refined, modes, shapes };
        self.record.borrow_mut().note(&trial);
        Ok(Some(trial))
    }

    fn picked(&self, design: &Design, modes: &[Mode]) -> Vec<usize> {
        let listed: Vec<_> = Counting::Partials.indices(design, self.part, modes).collect();
        let first = match &self.picking {
            Picking::Numbered(numbers) => {
                return numbers
                    .iter()
                    .filter_map(|number| listed.get(number - 1).copied())
                    .collect();
            }
            Picking::Named { choices, .. } => {
                let index = |&choice| numbering::chosen_mode(design, self.part, choice, modes);
                return choices.iter().filter_map(index).collect();
            }
            Picking::From(first) => first - 1,
            Picking::Lowest => 0,
        };
        let mut distinct: Vec<_> = listed.into_iter().skip(first).collect();
        distinct.dedup_by(|a, b| are_twins(&modes[*a], &modes[*b]));
        distinct.truncate(self.count);
        distinct
    }
}

/// A revolved body's modes come in pairs that no profile can part.
fn are_twins(a: &Mode, b: &Mode) -> bool {
    matches!(a.kind, Kind::Harmonic(_)) && (a.kind, a.hz) == (b.kind, b.hz)
}

/// Each mode's motion at places that keep their share of the body, scaled to a length of one.
fn shapes(solved: &Solved, parts: &[Part], part: usize) -> Vec<DVector<f64>> {
    let fractions = (1..=PLACES)
        .map(|at| [2.0, 3.0, 5.0_f64].map(|prime| (prime.sqrt() * f64::from(at)).fract()));
    let points_m: Vec<_> =
        fractions.map(|fraction| parts[part].shape.nearest(fraction).position_m).collect();
    let motions = solved.displacements(part, &points_m);
    let shape = |mode: usize| {
        let values = DVector::from_iterator(
            3 * motions.len(),
            motions.iter().flat_map(|at| at[mode].data.0[0]),
        );
        values.try_normalize(0.0).unwrap_or(values)
    };
    (0..solved.modes().len()).map(shape).collect()
}

/// For each of an earlier trial's modes, the most alike of its kind that is still free.
fn followed(like: &Trial, modes: &[Mode], shapes: &[DVector<f64>]) -> Vec<usize> {
    let mut found = Vec::new();
    for (&earlier, shape) in like.modes.iter().zip(&like.shapes) {
        let is_free = |&mode: &usize| {
            let is_second = mode > 0 && are_twins(&modes[mode - 1], &modes[mode]);
            modes[mode].kind == like.solved.modes()[earlier].kind
                && !is_second
                && !found.contains(&mode)
        };
        // A pair's second mode is its first, turned.
        let likeness = |mode: usize| {
            let pair = (mode..modes.len().min(mode + 2))
                .filter(|&twin| twin == mode || are_twins(&modes[mode], &modes[twin]));
            pair.map(|twin| shapes[twin].dot(shape).abs()).fold(0.0, f64::max)
        };
        let best =
            (0..modes.len()).filter(is_free).max_by(|&a, &b| likeness(a).total_cmp(&likeness(b)));
        found.extend(best.filter(|&mode| likeness(mode) >= MIN_LIKENESS));
    }
    found
}

impl SearchLog {
    pub(super) fn note(&mut self, trial: &Trial) {
        self.spans_hz.resize(trial.modes.len(), [f64::MAX, 0.0]);
        for ([low, high], log_hz) in self.spans_hz.iter_mut().zip(&trial.log_hz()) {
            *low = low.min(log_hz.exp());
            *high = high.max(log_hz.exp());
        }
    }
}
