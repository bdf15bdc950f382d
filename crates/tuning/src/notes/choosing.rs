//! Which modes are tuned, and to what ratios.

use eigentone_instrument::numbering::{self, Counting};
use eigentone_instrument::voicing::{self, VoiceRequest};
use eigentone_instrument::{Error, Setting, SettingFault, message};
use eigentone_model::{Design, ModeChoice, NoteMode, Strike};
use eigentone_solver::Job;

use super::inherited::Inherited;
use super::loudness::{Ringing, firm_blow};
use super::naming::Blank;
use super::{Key, Register, TuneOptions};
use crate::{Partial, Picking};

/// The strongest mode is sought among this many of a bar's bending modes.
const BENDING_CANDIDATES: usize = 8;
/// The strongest mode of any other body is sought among this many.
const CANDIDATES: usize = 40;
const MAX_NOTES: f64 = 24.0;

/// The modes to tune and their ratios, for one part that is to play some number of notes.
pub(super) fn partials(
    design: &Design,
    part: usize,
    notes: usize,
    inherited: Option<&Inherited>,
    options: &TuneOptions,
    job: Job<'_>,
) -> Result<(Picking, Vec<Partial>), Error> {
    let numbered = |numbers: Vec<usize>, ratios: Vec<f64>| {
        numbers.into_iter().zip(ratios).map(|(number, ratio)| Partial { number, ratio }).collect()
    };
    Setting::Note.check_aspect("how many", notes as f64, 1.0..=MAX_NOTES)?;
    if notes > 1 {
        if options.ratios.is_some()
            || !options.registers.is_empty()
            || options.choices().is_some()
            || options.strongest_s.is_some()
        {
            let cause = "several notes take the lowest modes, one each, so give them no ratios and pick no modes";
            return Err(Setting::Note.fault(cause).into());
        }
        return Ok((Picking::Lowest, numbered(vec![1], vec![1.0])));
    }
    let blank = Blank { design, part, job };
    if let Some(Inherited { partials, choices, .. }) = inherited {
        let (picking, numbers) = blank.picking(choices)?;
        return Ok((
            picking,
            numbered(numbers, partials.iter().map(|partial| partial.ratio).collect()),
        ));
    }
    let choices = options.choices();
    // A chord that does not start on the note's mode, such as a bell's from its hum up, takes the lowest modes.
    let starts_chord = |note: &NoteMode| {
        options.ratios.as_ref().is_none_or(|ratios| ratios.len() == 1 || ratios[0] == note.ratio())
    };
    let note_mode = design.note_mode.filter(starts_chord).map(|note| note.mode);
    let first = match (&choices, options.strongest_s) {
        (Some(choices), _) => choices.first().copied(),
        (None, Some(window_s)) => Some(strongest(design, part, window_s, job)?),
        (None, None) => match options.first_choice().or(note_mode) {
            None => blank.uncounted_lowest()?.map(ModeChoice::Name),
            first => first,
        },
    };
    let ratios = match (options.ratios.clone(), design.note_mode.zip(first)) {
        (Some(ratios), _) => ratios,
        (None, Some((note, first))) if blank.are_one([note.mode, first])? => vec![note.ratio()],
        (None, _) => vec![1.0],
    };
    let (picking, numbers) = match (choices, first) {
        (Some(choices), _) if choices.len() != ratios.len() => {
            let cause = format!("must name as many modes as there are ratios, {}", ratios.len());
            return Err(Setting::Partials.fault(cause).into());
        }
        (Some(choices), _) => blank.picking(&choices)?,
        (None, Some(first)) => blank.picking_from(first, ratios.len())?,
        (None, None) => (Picking::Lowest, (1..=ratios.len()).collect()),
    };
    Ok((picking, numbered(numbers, ratios)))
}

/// For each register that has a key, the frequency of its first, and its partials. Those are the
/// same modes as the `lowest` register's, and then the next above them.
pub(super) fn registers(
    lowest: &[Partial],
    keys: &[Key],
    options: &TuneOptions,
) -> Result<Vec<(f64, Vec<Partial>)>, SettingFault> {
    let mut asked: Vec<_> = options.registers.iter().collect();
    let mut registers = Vec::new();
    asked.sort_by_key(|register| register.from);
    for Register { from, ratios } in asked {
        if options.choices().is_some() && ratios.len() > lowest.len() {
            return Err(Setting::RatiosFrom.fault(message![
                "has more ratios than ",
                Setting::Partials,
                " has modes"
            ]));
        }
        let numbers = lowest.iter().map(|partial| partial.number);
        let numbers = numbers.clone().chain(numbers.max().unwrap_or(0) + 1..);
        let partials = numbers.zip(ratios).map(|(number, &ratio)| Partial { number, ratio });
        registers.extend(
            keys.iter().find(|key| key.note >= *from).map(|key| (key.hz, partials.collect())),
        );
    }
    Ok(registers)
}

/// The mode that is loudest between two times after a firm blow, with the ear's A weighting.
fn strongest(
    design: &Design,
    part: usize,
    [from_s, to_s]: [f64; 2],
    job: Job<'_>,
) -> Result<ModeChoice, Error> {
    Setting::Strongest.check_aspect("its start", from_s, 0.0..=60.0)?;
    Setting::Strongest.check_aspect("its end", to_s, from_s..=60.0)?;
    let given = design.default_strike().filter(|strike| strike.part.unwrap_or(0) == part);
    let strike = given.or((part > 0).then(|| Strike { part: Some(part), ..Strike::off_centre() }));
    let strikes = [strike.as_ref()];
    let places = VoiceRequest::ideal(&strikes);
    // The modes are numbered without any cavity, and a tube is sized only afterward.
    let mut bare = design.clone();
    bare.resonators.clear();
    let voice = voicing::of_design(&bare, places, job.quiet())?.remove(0);
    let ringing = Ringing::all_of(&voice, firm_blow(design, &voice));
    let powers: Vec<_> = ringing.iter().map(|mode| mode.loudness([from_s, to_s])).collect();
    let modes = voice.modes;
    let candidates = if design.body.capabilities().is_tuned_by_bending {
        BENDING_CANDIDATES
    } else {
        CANDIDATES
    };
    let listed = Counting::Partials.indices(design, part, &modes);
    let numbered = listed.take(candidates).zip((1..).map(ModeChoice::Number));
    let uncounted = modes.iter().enumerate().take(candidates).filter_map(|(index, mode)| {
        let name = mode.name.filter(|_| numbering::is_uncounted(design, mode))?;
        Some((index, ModeChoice::Name(name)))
    });
    let loudest = numbered.chain(uncounted).max_by(|a, b| powers[a.0].total_cmp(&powers[b.0]));
    loudest.map(|(_, choice)| choice).ok_or_else(|| Error::in_body("none of its modes is audible"))
}
