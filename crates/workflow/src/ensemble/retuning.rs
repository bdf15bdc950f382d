//! Making bodies sound their notes: those that have drifted, and those that were borrowed.

use std::collections::{BTreeMap, BTreeSet};

use eigentone_instrument::ensemble::{
    PlaySettings, SolvedNotes, TuningStatus, bodies, other_tuning, playable, unequal_steps,
};
use eigentone_instrument::{Error, Setting, Technique};
use eigentone_model::{Design, Ensemble, Fit, Member, Note, Pitch, Temperament, limits, ratio_of};
use eigentone_music::{BodyNote, Origin, Route};
use eigentone_tuning::{BodyTuning, TuneOptions};
use serde::Serialize;

use crate::Job;

/// One note that a body was sought for.
#[derive(Debug, Clone, Serialize)]
pub struct RemadeNote {
    /// The name of the note's set.
    pub set: String,
    /// The note's key.
    pub note: Note,
    /// Whether a fresh solve found the note in tune. If not, the ensemble was left as it was.
    pub reached: bool,
    /// Why no body was made for the note.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
}

/// A body, or why there is none.
type Outcome = Result<Design, String>;

impl RemadeNote {
    /// A warning, if the note was missed.
    pub fn warning(&self) -> Option<String> {
        Some(format!("{} of {} was not made: {}", self.note, self.set, self.cause.as_ref()?))
    }

    fn new(ensemble: &Ensemble, set: usize, note: Note, outcome: &Outcome) -> Self {
        let set = ensemble.sets[set].name.clone();
        let cause = outcome.as_ref().err().cloned();
        Self { set, note, reached: cause.is_none(), cause }
    }
}

/// Solves every note, and tunes again each body that is off.
pub fn retune(ensemble: &mut Ensemble, job: Job<'_>) -> Result<Vec<RemadeNote>, Error> {
    let solved = SolvedNotes::of(ensemble, BodyNote::all_of(ensemble), Technique::default(), job)?;
    let off = solved
        .iter()
        .filter(|(_, note)| note.status == TuningStatus::Off)
        .map(|(source, _)| source)
        // A piece that has been cut is tuned at the bench, and its design must stay true to it.
        .filter(|source| source.member_in(ensemble).is_some_and(|member| !member.is_cut()));
    let parts = bodies(ensemble, off);
    let members: Vec<_> =
        parts.chunk_by(|a, b| (a[0].set, a[0].member) == (b[0].set, b[0].member)).collect();
    let outcomes = job.map_parallel("Retuning", &members, |parts| {
        let mut design = playable(ensemble, parts[0][0]).design.clone();
        for notes in *parts {
            let first = playable(ensemble, notes[0]);
            let keys = notes.iter().map(|&source| (source.note, playable(ensemble, source).hz()));
            // One key of a body that has several is still tuned with the others.
            let other_contacts =
                design.contacts_on(first.part()).filter(|_| first.contact.is_some());
            let keys = keys.chain(other_contacts.map(|contact| (contact.note, contact.heard_hz())));
            let keys: BTreeMap<_, _> = keys.collect();
            match tune_part(design, first.part(), keys.into_iter().collect(), job.quiet())? {
                Ok(tuned) => design = tuned,
                missed => return Ok(missed),
            }
        }
        Ok::<_, Error>(Ok(design))
    })?;
    let mut remade = Vec::new();
    for (parts, outcome) in members.into_iter().zip(outcomes) {
        remade.extend(
            parts
                .iter()
                .flatten()
                .map(|source| RemadeNote::new(ensemble, source.set, source.note, &outcome)),
        );
        if let (Ok(design), BodyNote { set, member, .. }) = (outcome, parts[0][0]) {
            ensemble.sets[set].members[member].design = design;
        }
    }
    Ok(remade)
}

/// Designs a body for each pitch that a set would borrow within its range. A set with no limit ends at its
/// outermost body. Warns of each set that the new bodies will not match.
pub fn solve_missing(
    ensemble: &mut Ensemble,
    temperament: Option<Temperament>,
    job: Job<'_>,
) -> Result<(Vec<RemadeNote>, Vec<String>), Error> {
    let settings = PlaySettings { temperament, ..PlaySettings::default() };
    let mut layered = ensemble.clone();
    layered.rules.layer = true;
    layered.rules.fit = Fit::Nearest;
    let is_missing = |route: &Route| {
        let set = &ensemble.sets[route.source.set];
        let range =
            set.span().map(|[low, high]| set.lowest.unwrap_or(low)..=set.highest.unwrap_or(high));
        let has_body = |other: Route| other.source.set == route.source.set && !other.is_borrowed();
        range.is_some_and(|range| range.contains(&route.note))
            && !eigentone_music::route(&layered, Origin::default(), route.note)
                .into_iter()
                .any(has_body)
    };
    let routes = Note::all().flat_map(|note| settings.routes(&layered, Origin::default(), note));
    let mut routes: Vec<_> = routes.filter(is_missing).collect();
    // A scale gives the finished pitch, so the new body takes its lender's margin on top.
    for route in routes.iter_mut().filter(|_| settings.temperament.is_some()) {
        let lender = playable(ensemble, route.source);
        if route.source.member_in(ensemble).is_some_and(|member| member.piece.is_none()) {
            route.ratio *= lender.hz() / lender.finished_hz();
        }
    }
    let lending: BTreeSet<_> = routes.iter().map(|route| route.source.set).collect();
    let warning = |set: usize| match &settings.temperament {
        Some(temperament) => other_tuning(&ensemble.sets[set], temperament),
        None => unequal_steps(&ensemble.sets[set]),
    };
    let warnings = lending.into_iter().filter_map(warning).collect();
    Ok((design_borrowed(ensemble, routes, job)?, warnings))
}

/// Adds a member for each of some routes that borrows, unless an override asked for that.
pub(crate) fn design_borrowed(
    ensemble: &mut Ensemble,
    mut routes: Vec<Route>,
    job: Job<'_>,
) -> Result<Vec<RemadeNote>, Error> {
    let mut seen = BTreeSet::new();
    routes.retain(|route| {
        route.is_borrowed() && !route.is_override && seen.insert((route.source.set, route.note))
    });
    let spare_members =
        limits::MEMBERS - ensemble.sets.iter().map(|set| set.members.len()).sum::<usize>();
    if routes.len() > spare_members {
        let cause =
            format!("would take the ensemble past its limit of {} members", limits::MEMBERS);
        return Err(Setting::SolveMissing.fault(cause).into());
    }
    let outcomes = job.map_parallel("Designing", &routes, |route| {
        let lender = playable(ensemble, route.source);
        // A new body is like its lender's plan, and has neither that one's wood nor its margin.
        let member = &ensemble.sets[route.source.set].members[route.source.member];
        let mut design = member.planned().clone();
        design.contacts.retain(|contact| {
            lender.contact.is_none_or(|lent| {
                lent.note == contact.note && lent.strike.part == contact.strike.part
            })
        });
        let hz = if member.piece.is_some() { lender.finished_hz() } else { lender.hz() };
        tune_part(design, lender.part(), vec![(route.note, hz * route.ratio)], job.quiet())
    })?;
    let mut remade = Vec::new();
    for (Route { note, source, .. }, outcome) in routes.into_iter().zip(outcomes) {
        remade.push(RemadeNote::new(ensemble, source.set, note, &outcome));
        let members = &mut ensemble.sets[source.set].members;
        let lender = Member {
            note: Some(note),
            overrides: Vec::new(),
            piece: None,
            ..members[source.member].clone()
        };
        members.extend(outcome.ok().map(|design| Member { design, ..lender }));
    }
    Ok(remade)
}

/// Tunes one part to some keys, by the modes and the ratios that it was last tuned by. Each frequency is
/// as it is heard, with any margin.
fn tune_part(
    design: Design,
    part: usize,
    mut keys: Vec<(Note, f64)>,
    job: Job<'_>,
) -> Result<Outcome, Error> {
    if !design.body.capabilities().has_places {
        return Ok(Err(format!("a {} has no shape to tune", design.body.kind())));
    }
    keys.sort_by(|(_, a), (_, b)| a.total_cmp(b));
    let contacts = || design.contacts_on(part);
    let finished = |&(note, hz): &(Note, f64)| {
        let contact = contacts().find(|contact| contact.note == note).or(contacts().next());
        let margin_cents = contact.and_then(|contact| contact.margin_cents);
        (Pitch::Hz(hz / ratio_of(margin_cents.unwrap_or(0.0))), margin_cents)
    };
    let (pitches, margins): (Vec<_>, Vec<_>) = keys.iter().map(finished).unzip();

    let options = TuneOptions {
        part: Some(part),
        margins_cents: margins.iter().map(|margin| margin.unwrap_or(0.0)).collect(),

        ..TuneOptions::default()
    };
    let was_named = design.name.is_some()
        && design.name == contacts().next().map(|contact| contact.note.to_string());
    match BodyTuning::new(design, &pitches, &options, None, job)
        .and_then(|tuning| tuning.run(&|_, _| {}))
    {
        Ok((mut design, report)) if report.reached => {
            // The tuner names each by the nearest key, which in another scale is not its own.
            for ((contact, &(note, _)), margin_cents) in
                design.contacts.iter_mut().zip(&keys).zip(margins)
            {
                contact.note = note;
                contact.margin_cents = margin_cents;
            }
            design.name = was_named.then(|| keys[0].0.to_string()).or(design.name);
            Ok(Ok(design))
        }
        Ok((_, report)) => Ok(Err(report.miss())),
        Err(Error::Cancelled) => Err(Error::Cancelled),
        Err(Error::Setting(fault)) => {
            Ok(Err(fault.message().worded(|setting| setting.key().into())))
        }
        Err(error) => Ok(Err(error.to_string())),
    }
}
