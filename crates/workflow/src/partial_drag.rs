//! Moving one partial of a solved design to a pitch, as a request for the tuner.

use eigentone_instrument::live::SolvedDesign;
use eigentone_instrument::numbering::{self, Counting};
use eigentone_modal::Mode;
use eigentone_model::{Contact, Design, ModeChoice, Note, Pitch, SortByValue, cents};
use eigentone_tuning::TuneOptions;

use crate::{TemperamentOptions, TuneRequest};

impl TuneRequest {
    /// The request that takes a mode to `hz`, and keeps the note and any tuned partials where they are. Moving the
    /// note itself takes those partials along.
    pub fn moving_partial(
        solved: &SolvedDesign,
        design: &Design,
        mode: usize,
        hz: f64,
    ) -> Result<Self, String> {
        let modes = &solved.modes;
        let part = modes[mode].part;
        let note_mode = numbering::pitch_mode(design, modes, part).unwrap_or(0);
        let contacts: Vec<_> = design.contacts_on(part).collect();
        let mut options =
            TuneOptions { part: design.body.has_shape().then_some(part), ..TuneOptions::default() };
        let pitches = if contacts.len() > 1 {
            let is_moved =
                |contact: &Contact| numbering::note_mode(design, contact, modes) == Some(mode);
            if !contacts.iter().any(|contact| is_moved(contact)) {
                return Err("On a body with several notes, only those notes can be moved.".into());
            }
            let key = |hz: f64| Note::naming(hz).0;
            if contacts
                .iter()
                .any(|contact| !is_moved(contact) && key(contact.heard_hz()) == key(hz))
            {
                return Err(format!("This body already has {}. Drag to another note.", key(hz)));
            }
            contacts
                .iter()
                .map(|contact| pitch(if is_moved(contact) { hz } else { contact.heard_hz() }))
                .collect()
        } else {
            let note_hz = modes[note_mode].hz * design.note_over_mode(part);
            if mode == note_mode {
                vec![pitch(note_hz * hz / modes[mode].hz)]
            } else {
                let targets = contacts.iter().flat_map(|contact| &contact.targets);
                let tuned = targets
                    .filter_map(|target| numbering::target_mode(design, part, target, modes));
                let kept = tuned
                    .chain([note_mode])
                    .filter(|&other| other != mode)
                    .map(|other| (other, modes[other].hz));
                let mut partials: Vec<_> = kept.chain([(mode, hz)]).collect();
                partials.sort_rising(|partial| partial.1);
                partials.dedup_by_key(|partial| partial.0);
                let choices = partials.iter().map(|partial| mode_choice(design, modes, partial.0));
                options.named_partials = Some(choices.collect::<Result<_, _>>()?);
                options.ratios = Some(partials.iter().map(|partial| partial.1 / note_hz).collect());
                vec![pitch(note_hz)]
            }
        };
        Ok(Self { pitches, options, temperament: TemperamentOptions::default() })
    }
}

/// A mode, as the tuner names it.
pub fn mode_choice(design: &Design, modes: &[Mode], mode: usize) -> Result<ModeChoice, String> {
    if design.is_loaded() || !design.body.has_shape() {
        return Err("Only the note can be tuned on a cavity, on a bridge or in a waveguide.".into());
    } else if design.body.capabilities().is_tuned_by_bending && !modes[mode].bends_lengthwise {
        return Err(
            "A bar is tuned by a mode that bends it up and down; choose a vertical one.".into()
        );
    }
    Ok(match numbering::stored_as(design, &modes[..=mode], mode) {
        (_, Some(name)) => ModeChoice::Name(name),
        _ => ModeChoice::Number(Counting::Partials.name(design, &modes[..=mode], mode).number),
    })
}

/// A frequency as its key, if it is within a cent of one.
fn pitch(hz: f64) -> Pitch {
    let (note, _) = Note::naming(hz);
    if cents(hz, note.default_hz()).abs() < 1.0 { Pitch::Key(note) } else { Pitch::Hz(hz) }
}
