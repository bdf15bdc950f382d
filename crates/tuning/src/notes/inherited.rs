//! What a tuned design asks of its next tuning: the same modes, at the same ratios to the note.

use eigentone_geometry::Part;
use eigentone_instrument::Error;
use eigentone_instrument::numbering::Counting;
use eigentone_instrument::voicing::AUDIBLE_HZ;
use eigentone_modal::{Request, Solved};
use eigentone_model::{Contact, Design, ModeChoice, Note, Target};
use eigentone_solver::Job;

use super::{Key, TuneOptions};
use crate::{Dimension, Partial, TuningProblem, Varied, default_dimensions};

/// Fine enough to keep a bar's modes in their order.
const ORDERING_CENTS: f64 = 1.0;

/// The request that a design was last tuned by.
pub(super) struct Inherited {
    /// Numbered as [`TuneOptions::partials`] are.
    pub(super) partials: Vec<Partial>,
    /// The mode of each partial.
    pub(super) choices: Vec<ModeChoice>,
    /// The dimensions that hold the partials, if the user does not say what may vary.
    pub(super) varied: Vec<Varied>,
    /// A limit that keeps its overtones, if one was tuned above the default limit.
    pub(super) overtone_limit_hz: Option<f64>,
    /// A warning, if some of its partials cannot be held.
    pub(super) dropped_overtones: Option<String>,
}

impl Inherited {
    /// `None` if the part was never tuned, or the options name other ratios or modes. A single
    /// target also gives way to the mode that the design names as its note.
    pub(super) fn of(
        design: &Design,
        part: usize,
        options: &TuneOptions,
        job: Job<'_>,
    ) -> Result<Option<Self>, Error> {
        let contacts = tuned_contacts(design, part);
        let Some(&lowest) = contacts.first().filter(|_| !options.names_modes()) else {
            return Ok(None);
        };
        // The notes of a chord become the partials of its lowest.
        let ratios = contacts.iter().flat_map(|&contact| {
            let interval = finished_hz(contact) / finished_hz(lowest);
            contact
                .targets
                .iter()
                .map(move |target| interval * target.heard_hz() / contact.heard_hz())
        });
        let targets: Vec<_> = contacts.iter().flat_map(|contact| &contact.targets).collect();
        if targets.len() == 1 && design.note_mode.is_some() {
            return Ok(None);
        }
        let by_bending = design.body.capabilities().is_tuned_by_bending;
        let numbers = if by_bending {
            bending_numbers(design, &targets, job)?
        } else {
            targets.iter().map(|target| target.partial.unwrap_or(target.mode)).collect()
        };
        let mut partials: Vec<_> = numbers
            .into_iter()
            .zip(ratios)
            .map(|(number, ratio)| Partial { number, ratio })
            .collect();

        let keeps_undercut = options.vary.as_ref().is_some_and(|varied| {
            varied.iter().all(|varied| varied.dimension != Dimension::Undercut)
        });
        let (kept, cause) = if by_bending && keeps_undercut {
            (1, "its undercut is not varied")
        } else {
            (TuningProblem::MAX_PARTIALS, "no more can be tuned for one note")
        };
        let dropped_overtones = (partials.len() > kept).then(|| {
            format!("only {kept} of its {} partials stayed tuned, since {cause}", partials.len())
        });
        partials.truncate(kept);
        let choice = |(partial, target): (&Partial, &&Target)| {
            target.name.map_or(ModeChoice::Number(partial.number), ModeChoice::Name)
        };
        let choices = partials.iter().zip(&targets).map(choice).collect();
        let was_limit_raised =
            targets[1..].iter().any(|target| target.heard_hz() > TuningProblem::OVERTONE_LIMIT_HZ);
        Ok(Some(Self {
            varied: dimensions(design, part, contacts.len(), partials.len()),
            partials,
            choices,
            overtone_limit_hz: (by_bending && was_limit_raised).then_some(AUDIBLE_HZ),
            dropped_overtones,
        }))
    }
}

/// For a part with several notes that is given only its lowest: all of its keys, moved by one
/// interval, and the options that take it there.
pub(super) fn transposed_chord(
    design: &Design,
    lowest: Key,
    options: &TuneOptions,
) -> Option<(Vec<Key>, TuneOptions)> {
    let part = options.part_of(design);
    let contacts = tuned_contacts(design, part);
    let is_chord = contacts.len() > 1 && contacts.iter().all(|contact| contact.targets.len() == 1);
    if !is_chord || options.names_modes() || !options.registers.is_empty() {
        return None;
    }
    let key = |contact: &&Contact| {
        let semitones = contact.note.above(contacts[0].note);
        let note = Note::new(i64::from(lowest.note.number()) + i64::from(semitones))?;
        let hz = lowest.hz * finished_hz(contact) / finished_hz(contacts[0]);
        Some(Key { note, hz, ..lowest })
    };
    let vary = options.vary.clone().unwrap_or_else(|| dimensions(design, part, contacts.len(), 1));
    let options = TuneOptions { vary: Some(vary), ..options.clone() };
    Some((contacts.iter().map(key).collect::<Option<_>>()?, options))
}

/// A part's contacts that have targets, in rising order.
fn tuned_contacts(design: &Design, part: usize) -> Vec<&Contact> {
    let mut contacts: Vec<_> =
        design.contacts_on(part).filter(|contact| !contact.targets.is_empty()).collect();
    contacts.sort_by(|a, b| a.note_hz().total_cmp(&b.note_hz()));
    contacts
}

fn finished_hz(contact: &Contact) -> f64 {
    contact.finished_hz().unwrap_or(contact.heard_hz())
}

/// The usual dimensions, with the scale where those alone could not move all the partials together.
fn dimensions(design: &Design, part: usize, notes: usize, partials: usize) -> Vec<Varied> {
    let mut dimensions = default_dimensions(design, part, notes, partials);
    if dimensions.contains(&Dimension::Slits) {
        dimensions.push(Dimension::Scale);
    } else if design.body.section().is_some() && notes * partials > 1 {
        dimensions = vec![Dimension::Scale];
    }
    dimensions.into_iter().map(Varied::from).collect()
}

/// Each of a bar's targets, numbered among the modes that bend the bar lengthwise. A target's `mode`
/// also counts those that bend it across its width, and only a solve tells which those are.
fn bending_numbers(
    design: &Design,
    targets: &[&Target],
    job: Job<'_>,
) -> Result<Vec<usize>, Error> {
    let modes: Vec<_> = targets.iter().map(|target| target.mode).collect();
    if let Some(stored) = targets.iter().map(|target| target.partial).collect() {
        return Ok(stored);
    } else if modes.iter().copied().eq(1..=modes.len()) {
        return Ok(modes);
    }
    let parts = Part::all_of(design).map_err(Error::Document)?;
    let highest = modes.iter().copied().max().unwrap_or(1);
    if highest > 2 * TuningProblem::MAX_PARTIALS {
        return Ok(modes);
    }
    let request = Request {
        even_across_width: parts[0].is_mirrored(1),
        ..Request::bending(highest, ORDERING_CENTS)
    };
    let solved = Solved::new(design, &parts, &request, job.quiet())?;
    let number = |&mode: &usize| {
        let index = Counting::Targets.mode(0, mode).index(design, solved.modes());
        index.map_or(mode, |index| Counting::Partials.name(design, solved.modes(), index).number)
    };
    Ok(modes.iter().map(number).collect())
}
