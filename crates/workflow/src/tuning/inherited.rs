//! What a tuned design asks of its next tuning: the same modes, at the same ratios to the note.

use std::path::Path;

use eigentone_geometry::Part;
use eigentone_modal::{Request, Solved};
use eigentone_model::{Body, Contact, Design};
use eigentone_tuning::{Brief, Dimension, Partial};

use super::TuneOptions;
use crate::voicing::AUDIBLE_HZ;
use crate::{Error, Job, numbering};

/// Fine enough to keep a bar's modes in their order.
const ORDERING_CENTS: f64 = 1.0;

/// The request that a design was last tuned by.
pub(super) struct Inherited {
    /// Numbered as [`TuneOptions::partials`] are.
    pub(super) partials: Vec<Partial>,
    /// A limit that keeps its overtones, if one was tuned above the default limit.
    pub(super) overtone_limit_hz: Option<f64>,
    /// A warning, if what may vary cannot hold its overtones.
    pub(super) dropped_overtones: Option<String>,
}

impl Inherited {
    /// `None` if the part was never tuned, or the options name other ratios or modes.
    pub(super) fn of(
        path: &Path,
        design: &Design,
        part: usize,
        options: &TuneOptions,
        job: Job<'_>,
    ) -> Result<Option<Self>, Error> {
        let names_others = options.ratios.is_some()
            || options.partials.is_some()
            || options.strongest_s.is_some()
            || options.first.is_some();
        let contact = design.contacts_on(part).next().filter(|contact| !contact.targets.is_empty());
        let Some(contact) = contact.filter(|_| !names_others) else { return Ok(None) };

        let is_bar = matches!(design.body, Body::Bar(_));
        let numbers = if is_bar {
            bending_numbers(path, design, contact, job)?
        } else {
            contact.targets.iter().map(|target| target.mode).collect()
        };
        let ratios = contact.targets.iter().map(|target| target.heard_hz() / contact.heard_hz());
        let mut partials: Vec<_> = numbers
            .into_iter()
            .zip(ratios)
            .map(|(number, ratio)| Partial { number, ratio })
            .collect();

        let keeps_undercut = options.vary.as_ref().is_some_and(|varied| {
            varied.iter().all(|varied| varied.dimension != Dimension::Undercut)
        });
        let dropped_overtones = (is_bar && keeps_undercut && partials.len() > 1).then(|| {
            partials.truncate(1);
            "its overtones are no longer tuned, since its undercut is not varied".into()
        });
        let was_limit_raised =
            contact.targets[1..].iter().any(|target| target.heard_hz() > Brief::OVERTONE_LIMIT_HZ);
        let overtone_limit_hz = (is_bar && was_limit_raised).then_some(AUDIBLE_HZ);
        Ok(Some(Self { partials, overtone_limit_hz, dropped_overtones }))
    }
}

/// Each of a bar's targets, numbered among the modes that bend the bar lengthwise. A target's `mode`
/// also counts those that bend it across its width, and only a solve tells which those are.
fn bending_numbers(
    path: &Path,
    design: &Design,
    contact: &Contact,
    job: Job<'_>,
) -> Result<Vec<usize>, Error> {
    let modes: Vec<_> = contact.targets.iter().map(|target| target.mode).collect();
    if let Some(stored) = contact.targets.iter().map(|target| target.partial).collect() {
        return Ok(stored);
    } else if modes.iter().copied().eq(1..=modes.len()) {
        return Ok(modes);
    }
    let parts = Part::all_of(design).map_err(|fault| Error::in_file(path, fault))?;
    let highest = modes.iter().copied().max().unwrap_or(1);
    if highest > 2 * Brief::MAX_PARTIALS {
        return Ok(modes);
    }
    let request = Request {
        even_across_width: parts[0].is_mirrored(1),
        ..Request::bending(highest, ORDERING_CENTS)
    };
    let solved = Solved::new(design, &parts, &request, job.means())
        .map_err(|error| Error::in_solving(path, &error))?;
    let vertical: Vec<_> = numbering::counted(design, 0, solved.modes()).collect();
    let number = |&mode: &usize| {
        let below = vertical.iter().take(mode - 1);
        1 + below.filter(|&&index| solved.modes()[index].bends_lengthwise).count()
    };
    Ok(modes.iter().map(number).collect())
}
