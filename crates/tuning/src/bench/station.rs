//! One piece on the bench: taking in its taps, and advising on its next cut.

use eigentone_geometry::Part;
use eigentone_instrument::{Error, Setting};
use eigentone_model::{
    Design, Member, Note, Plan, Reading, Round, State, TapRecord, Target, cents, in_figures,
    limits, ratio_of,
};
use eigentone_solver::Job;

use super::following;
use super::history::{UNMADE_SHARE, history};
use super::needles::{Needle, needles, warming_cents};
use crate::advice::pairing::{Expectation, NEAR_CENTS, UNLIKE_CENTS};
use crate::advice::{AdviseReport, CutMap, Limits, PartialState, Situation, recutting};
use crate::calibration::Measured;

/// A note may lie this far outside the span from where it was last heard to its target, before its tap is taken for
/// another piece's. The first tap on a piece that was designed from its own blank may lie further out.
const STRAY_CENTS: f64 = 60.0;
const FIRST_STRAY_CENTS: f64 = 150.0;
/// Two taps whose frequencies agree this well have no cut between them, whatever temperatures they were given.
const UNCHANGED_CENTS: f64 = 0.7;

/// How a tap was made.
#[derive(Debug, Clone, Copy)]
pub struct Tapping {
    /// The piece's temperature.
    pub temperature_c: f64,
    /// Whether the piece has been changed otherwise than as advised, so that it may be far from where it was.
    pub is_recut: bool,
}

/// Where a piece's modes were when it was last solved, which is all that is needed to pair its taps.
#[derive(Debug, Clone)]
pub struct Station {
    plan: Plan,
    /// The frequency of every solved mode, and the indices of the tuned ones.
    all_hz: Vec<f64>,
    tuned: Vec<usize>,
}

impl Station {
    /// What is said of a sound in which [`Self::read`] finds no tuned partial.
    pub const NOT_THIS_PIECE: &str =
        "That sound has no partial near where this piece's note should be, so it was left out.";

    /// Solves a member's design, which must have been tuned.
    pub fn new(member: &Member, plan: &Plan, job: Job<'_>) -> Result<Self, Error> {
        let design = &member.design;
        let targets: Vec<Target> =
            needles(design, plan, &[]).iter().map(|needle| needle.target).collect();
        if targets.is_empty() {
            return Err(Error::in_document(
                "has no targets to finish it by; plan it or tune it first",
            ));
        } else if design.body.part_count() > 1 {
            return Err(Error::in_body(
                "has several separate parts, and the bench takes one piece at a time",
            ));
        }
        let map = CutMap::new(design, 0, &targets, job)?;
        Ok(Self {
            plan: plan.clone(),
            all_hz: map.heard.iter().map(|mode| mode.hz).collect(),
            tuned: map.modes,
        })
    }

    /// The tuned partials among those of one tap, or `None` if it has none of them. Each is sought where it was last
    /// heard, or part of the way to where the last cut should have taken it.
    pub fn read(
        &self,
        member: &Member,
        measured: &[Measured],
        Tapping { temperature_c, is_recut }: Tapping,
    ) -> Result<Option<TapRecord>, Error> {
        Setting::TemperatureC.check(temperature_c, limits::TEMPERATURE_C)?;
        let design = &member.design;
        let warming = ratio_of(warming_cents(design, &self.plan, temperature_c));
        let last = member.rounds().last();
        let known = needles(design, &self.plan, last.map_or(&[], |round| &round.taps));
        let cut = last.and_then(|round| round.cut.as_deref()).unwrap_or_default();
        let change_cents = |partial: usize| {
            cut.iter().filter_map(|place| place.expected_cents.get(partial)).sum::<f64>()
        };
        let expected_hz = |partial: usize| {
            Some(known[partial].heard_hz()? * ratio_of(0.7 * change_cents(partial)))
        };
        let is_one_note = design.contacts.len() == 1;
        let shift = expected_hz(0)
            .filter(|_| is_one_note)
            .map_or(1.0, |hz| hz / self.all_hz[self.tuned[0]]);
        let mut all_hz: Vec<_> = self.all_hz.iter().map(|hz| hz * shift * warming).collect();
        for (partial, &mode) in self.tuned.iter().enumerate() {
            all_hz[mode] = expected_hz(partial).map_or(all_hz[mode], |hz| hz * warming);
        }
        let reach_cents = if expected_hz(0).is_some() {
            UNLIKE_CENTS + change_cents(0).abs()
        } else {
            NEAR_CENTS
        };
        let expectation =
            Expectation { all_hz: &all_hz, tuned: &self.tuned, is_one_note, reach_cents };
        let is_typed_in_full = measured.len() == self.tuned.len()
            && measured.iter().all(|partial| partial.level_db.is_none());
        let found = match is_typed_in_full {
            true => expectation.typed(measured).map_err(|cause| Setting::Hz.fault(cause))?,
            false => expectation.recorded(measured),
        };
        let readings: Vec<_> = found
            .into_iter()
            .enumerate()
            .filter_map(|(partial, index)| Some(reading(partial, &measured[index?])))
            .collect();
        let tap = (!readings.is_empty()).then_some(TapRecord { temperature_c, readings });
        Ok(tap.filter(|tap| is_recut || !self.is_stray(member, &known, tap)))
    }

    /// A tap in which each partial is that of one note, on a body that has several. It is `None` unless the body has all
    /// those notes.
    pub fn read_notes(
        member: &Member,
        notes: &[(Note, Measured)],
        temperature_c: f64,
    ) -> Option<TapRecord> {
        let contacts = &member.design.contacts;
        let of_note = |(note, measured): &(Note, Measured)| {
            let index = contacts.iter().position(|contact| contact.note == *note)?;
            Some(reading(
                contacts[..index].iter().map(|contact| contact.targets.len()).sum(),
                measured,
            ))
        };
        let readings =
            notes.iter().map(of_note).collect::<Option<_>>().filter(|_| contacts.len() > 1)?;
        Some(TapRecord { temperature_c, readings })
    }

    /// Whether a tap's note is so far from where the piece can be that it is more likely a neighbour's. `known` is from
    /// the last round.
    fn is_stray(&self, member: &Member, known: &[Needle], tap: &TapRecord) -> bool {
        let ([contact], Some(piece)) = (&member.design.contacts[..], &member.piece) else {
            return false;
        };
        let Some(cents) = needles(&member.design, &self.plan, std::slice::from_ref(tap))[0].cents
        else {
            return false;
        };
        match known[0].cents {
            Some(last) => {
                !(last.min(0.0) - STRAY_CENTS..=last.max(0.0) + STRAY_CENTS).contains(&cents)
            }
            None => {
                piece.blank.is_some()
                    && piece.rounds.is_empty()
                    && (cents - contact.margin_cents.unwrap_or(0.0)).abs() > FIRST_STRAY_CENTS
            }
        }
    }

    /// What a member's needles would show if a tap were kept.
    pub fn needles_with(member: &Member, plan: &Plan, tap: &TapRecord) -> Vec<Needle> {
        needles(
            &member.design,
            plan,
            &[Self::open_taps(member), std::slice::from_ref(tap)].concat(),
        )
    }

    /// The taps since a member's last advice.
    fn open_taps(member: &Member) -> &[TapRecord] {
        let last = member.rounds().last();
        last.filter(|round| round.cut.is_none()).map_or(&[], |round| &round.taps)
    }

    /// Adds a tap to a member's piece. The first after any advice opens a new round.
    pub fn keep(member: &mut Member, tap: TapRecord) -> Result<(), Error> {
        let is_full = Self::open_taps(member).len() >= limits::TAPS;
        let template = member.rounds().is_empty().then(|| member.design.clone());
        let piece = member.piece_mut();
        if is_full || piece.rounds.last().is_none_or(|round| round.cut.is_some()) {
            if piece.rounds.len() >= limits::ROUNDS {
                return Err(Error::in_document(format!(
                    "a piece keeps at most {} rounds of taps",
                    limits::ROUNDS
                )));
            }
            piece.rounds.push(Round { template, ..Round::default() });
        }
        piece.rounds.last_mut().expect("a round is open").taps.push(tap);
        piece.state = State::Roughed;
        Ok(())
    }

    /// Fits a member's design to its latest taps, sets its state, and advises on its next cut. `heaviness` is from
    /// [`super::heaviness`]. Returns no advice if the piece has not been tapped.
    pub fn advise(
        member: &mut Member,
        plan: &Plan,
        heaviness: f64,
        limits: &Limits,
        job: Job<'_>,
    ) -> Result<Option<AdviseReport>, Error> {
        join_uncut_rounds(member, plan);
        let Some((mut design, last)) = as_cut(member, plan) else { return Ok(None) };
        let needles = needles(&member.design, plan, &last.taps);
        let map = following::fit(&mut design, &needles, job)?;
        let state = |needle: &Needle| PartialState {
            name: needle.name.clone(),
            mode: needle.target.mode,
            target_hz: needle.target_hz,
            heard_hz: needle.heard_hz(),
            doubt_cents: needle.doubt_cents,
            tolerance_cents: needle.tolerance_cents,
            is_note: needle.is_note,
        };
        let limits = &Limits { floor_mm: limits.floor_mm.or(plan.floor_mm), ..limits.clone() };
        let report = Situation {
            map: &map,
            partials: needles.iter().map(state).collect(),
            heaviness,
            limits,
        }
        .advise()?;
        design.validate().map_err(Error::Document)?;
        take_mechanics(&mut member.design, design);
        let piece = member.piece_mut();
        piece.state = if report.is_tuned() { State::Finished } else { State::Roughed };
        piece.rounds.last_mut().expect("it was tapped").cut =
            Some(report.steps.iter().map(|step| step.record.clone()).collect());
        Ok(Some(report))
    }
}

fn reading(partial: usize, &Measured { hz, doubt_cents, .. }: &Measured) -> Reading {
    Reading {
        partial: partial + 1,
        hz: in_figures(hz, 7),
        doubt_cents: in_figures(doubt_cents.clamp(0.01, 100.0), 2),
    }
}

/// Takes the shape, the material and the pitches of a fitted design, and leaves how the first is played.
fn take_mechanics(design: &mut Design, mut fitted: Design) {
    for (contact, earlier) in fitted.contacts.iter_mut().zip(&design.contacts) {
        contact.strike = earlier.strike.clone();
    }
    design.body = fitted.body;
    design.material = fitted.material;
    design.supports = fitted.supports;
    design.masses = fitted.masses;
    design.cord_holes = fitted.cord_holes;
    design.contacts = fitted.contacts;
}

/// Joins the last round to the one before, if the cut between them was not made.
fn join_uncut_rounds(member: &mut Member, plan: &Plan) {
    let reports = history(member, plan);
    let ([.., before, after], Some(piece)) = (&reports[..], &mut member.piece) else { return };
    let has_moved = before
        .cents
        .iter()
        .zip(&after.cents)
        .any(|pair| matches!(pair, (Some(a), Some(b)) if (a - b).abs() > plan.tolerance_cents));
    let is_uncut =
        before.outcome.map_or(before.cut.is_empty(), |outcome| outcome.abs() < UNMADE_SHARE)
            && !has_moved;
    let last_taps: Vec<_> =
        piece.rounds.iter().rev().take(2).filter_map(|round| round.taps.last()).collect();
    let is_same = |(a, b): (&Reading, &Reading)| {
        a.partial == b.partial && cents(a.hz, b.hz).abs() < UNCHANGED_CENTS
    };
    let is_uncut = is_uncut
        || matches!(last_taps[..], [a, b] if a.temperature_c != b.temperature_c && a.readings.iter().zip(&b.readings).all(is_same));
    if let Some(last) = piece.rounds.pop_if(|last| {
        is_uncut && last.template.is_none() && before.taps + after.taps <= limits::TAPS
    }) {
        piece.rounds.last_mut().expect("there were two").taps.extend(last.taps);
    }
}

/// A member's last template with every cut since drawn in, and its last round, if that has taps.
fn as_cut(member: &Member, plan: &Plan) -> Option<(Design, Round)> {
    let rounds = member.rounds();
    let last = rounds.last().filter(|round| !round.taps.is_empty())?;
    let first = rounds.iter().rposition(|round| round.template.is_some());
    let mut design = first
        .and_then(|first| rounds[first].template.clone())
        .unwrap_or_else(|| member.design.clone());
    design.contacts.clone_from(&member.design.contacts);
    for report in &history(member, plan)[first.unwrap_or(rounds.len() - 1)..rounds.len() - 1] {
        for (place, share) in report.cut.iter().zip(&report.shares) {
            let mut cut = design.clone();
            recutting::draw(&mut cut, 0, place.action, place.at_mm.into(), place.amount * share);
            if Part::validated(&cut).is_ok() {
                design = cut;
            }
        }
    }
    Some((design, last.clone()))
}

/// Takes back the last round of a member's piece or, if it has none, its blank. Returns whether there was either.
/// If a round is left, the design is true again only after [`Station::advise`].
pub fn take_back(member: &mut Member) -> bool {
    let Some(piece) = &mut member.piece else { return false };
    match piece.rounds.pop() {
        Some(Round { template: Some(template), .. }) if piece.rounds.is_empty() => {
            piece.state = if template == piece.planned { State::Planned } else { State::Measured };
            take_mechanics(&mut member.design, template);
        }
        Some(_) => piece.state = State::Roughed,
        None => {
            member.design = piece.planned.clone();
            member.piece = None;
        }
    }
    true
}
