//! Keeping each of several notes on one tongue, however the tongues' pitches cross.

use eigentone_geometry::Part;
use eigentone_instrument::numbering::{Counting, wanted_up_to};
use eigentone_instrument::{Error, striking, tongues};
use eigentone_modal::{Request, Solved};
use eigentone_model::{Contact, Design, Strike};
use eigentone_sketch::Tongues;
use eigentone_solver::Job;

use super::Key;
use crate::Picking;

/// Fine enough to keep the modes in their order.
const ORDERING_CENTS: f64 = 1.0;
/// The modes that are solved beyond one for each tongue, since the frame and twisting have some too.
const SPARE_MODES: usize = 4;
/// A tongue must move at least this share as much as the place that a strike would leave for it.
const LIVELY: f64 = 0.3;

/// The modes of the tongues that are to play some rising keys, if the part's notes are on tongues.
pub(super) fn picking(
    design: &Design,
    parts: &[Part],
    part: usize,
    keys: &[Key],
    job: Job<'_>,
) -> Result<Option<Picking>, Error> {
    let found = Tongues::of(design, part);
    let Some(played) =
        tongues::played(design, part, &found).filter(|played| played.len() >= keys.len())
    else {
        return Ok(None);
    };
    let chosen = chosen(&played, keys);
    let request = Request {
        part: Some(part),
        wanted: wanted_up_to(design, found.all.len() + SPARE_MODES),
        ..Request::lowest(1, ORDERING_CENTS)
    };
    let solved = Solved::new(design, parts, &request, job.quiet())?;
    let modes = tongues::own_modes(&found, parts, |points_m| solved.displacements(part, points_m));
    let number = |tongue: usize| {
        Some(Counting::Partials.name(design, solved.modes(), modes[tongue]?).number)
    };
    Ok(chosen.into_iter().map(number).collect::<Option<_>>().map(Picking::Numbered))
}

/// The tongue for each of some rising keys, out of those that are `played` in rising order.
///
/// Each key keeps its tongue, and one new key takes the nearest that is left. For a new scale, or the
/// same one transposed, the tongues keep their order.
fn chosen(played: &[(&Contact, usize)], keys: &[Key]) -> Vec<usize> {
    let has_key = |contact: &Contact| keys.iter().any(|key| key.note == contact.note);
    let tongue_for = |key: &Key| {
        let is_free =
            |(contact, _): &&(&Contact, usize)| contact.note == key.note || !has_key(contact);
        let nearest = played
            .iter()
            .filter(is_free)
            .min_by_key(|(contact, _)| key.note.above(contact.note).abs());
        nearest.map(|&(_, tongue)| tongue)
    };
    let kept = played.iter().filter(|(contact, _)| has_key(contact)).count();
    let shifts: Vec<_> =
        keys.iter().zip(played).map(|(key, (contact, _))| key.note.above(contact.note)).collect();
    let is_transposed =
        keys.len() == played.len() && shifts.iter().all(|&shift| shift == shifts[0]);
    let keeps_notes = kept + 1 >= keys.len() && !is_transposed;
    let by_note = keys.iter().map(tongue_for).collect::<Option<_>>().filter(|_| keeps_notes);
    by_note.unwrap_or_else(|| played[..keys.len()].iter().map(|&(_, tongue)| tongue).collect())
}

/// Moves the strike of each of several tuned `modes` onto that mode's tongue, unless it is there.
pub(super) fn aim(
    strikes: &mut [Strike],
    design: &Design,
    parts: &[Part],
    solved: &Solved,
    modes: &[usize],
) {
    let part = strikes[0].part.unwrap_or(0);
    let found = Tongues::of(design, part);
    if strikes.len() < 2 || found.all.len() < strikes.len() {
        return;
    }
    let tuned = |motions: Vec<_>| modes.iter().map(|&mode| motions[mode]).collect();
    let owners = tongues::own_modes(&found, parts, |points_m| {
        solved.displacements(part, points_m).into_iter().map(tuned).collect()
    });
    for (tongue, key) in owners.into_iter().enumerate() {
        let Some(key) = key.filter(|&key| found.under(&strikes[key]) != Some(tongue)) else {
            continue;
        };
        let spot = found.strike_at(found.all[tongue].spot());
        let (_, motions) =
            striking::probed(parts, part, solved, &[strikes[key].clone(), spot.clone()]);
        if motions[1][modes[key]].norm() > LIVELY * motions[0][modes[key]].norm() {
            strikes[key] = spot;
        }
    }
}
