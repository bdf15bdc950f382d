//! From the pitches that a user names to keys and their frequencies.

use eigentone_instrument::staleness::TUNED_CENTS;
use eigentone_instrument::{Error, Setting};
use eigentone_model::{Design, Note, Pitch, Temperament, cents, limits, ratio_of};

use super::TuneOptions;

/// A note to tune to.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Key {
    pub(super) note: Note,
    /// The target frequency, with its margin.
    pub(super) hz: f64,
    pub(super) margin_cents: f64,
}

/// The frequency of each key.
pub(super) fn notes_hz(keys: &[Key]) -> Vec<f64> {
    keys.iter().map(|key| key.hz).collect()
}

/// Each key once, in order of frequency, and a warning of any that the keymap leaves silent.
pub(super) fn rising_keys(
    pitches: &[Pitch],
    options: &TuneOptions,
    temperament: Option<&Temperament>,
    setting: Setting,
) -> Result<(Vec<Key>, Vec<String>), Error> {
    let temperament = temperament.cloned().unwrap_or_default();
    let margins = &options.margins_cents;
    margins
        .iter()
        .try_for_each(|&cents| Setting::MarginCents.check(cents, limits::MARGIN_CENTS))?;
    if margins.len() > 1 && margins.len() != pitches.len() {
        let cause = format!("needs one number, or one for each of the {} notes", pitches.len());
        return Err(Setting::MarginCents.fault(cause).into());
    }
    let mut keys = Vec::new();
    let mut silent = Vec::new();
    for (index, &pitch) in pitches.iter().enumerate() {
        let margin_cents = *margins.get(index).or(margins.first()).unwrap_or(&0.0);
        match temperament.place(pitch) {
            Some((note, hz)) => {
                setting.check_aspect(
                    format!("the frequency of {note}"),
                    hz,
                    limits::FREQUENCY_HZ,
                )?;
                keys.push(Key { note, hz: hz * ratio_of(margin_cents), margin_cents });
            }
            None => silent.push(pitch.note(temperament.a4_hz).to_string()),
        }
    }
    let mut warnings = Vec::from_iter(
        (!silent.is_empty()).then(|| format!("the keymap leaves out {}", silent.join(", "))),
    );
    if keys.is_empty() {
        return Err(setting.fault(warnings.pop().unwrap_or("names none".into())).into());
    }
    keys.sort_by(|a, b| a.note.cmp(&b.note).then(a.hz.total_cmp(&b.hz)));
    keys.dedup_by_key(|key| (key.note, key.hz));
    // A measured scale can have a step of under a semitone.
    for index in 1..keys.len() {
        let below = keys[index - 1].note;
        let Key { note: nearest, hz, .. } = keys[index];
        if nearest <= below {
            let fault = || setting.fault(format!("no key is left for {hz:.2} Hz"));
            keys[index].note = Note::new(i64::from(below.number()) + 1).ok_or_else(fault)?;
            warnings
                .push(format!("{hz:.2} Hz is on {}, since {nearest} is taken", keys[index].note));
        }
    }
    keys.sort_by(|a, b| a.hz.total_cmp(&b.hz));
    Ok((keys, warnings))
}

/// A warning, if a design's own key is asked for at its usual pitch, and it was made for another.
pub(super) fn left_tuning(design: &Design, pitches: &[Pitch]) -> Option<String> {
    design.contacts.iter().filter(|contact| pitches.contains(&Pitch::Key(contact.note))).find_map(|contact| {
        let note = contact.note;
        let made_hz = contact.finished_hz()?;
        let default_hz = contact.note.default_hz();
        (cents(made_hz, default_hz).abs() > TUNED_CENTS).then(|| {
            format!("its {note} was made for {made_hz:.2} Hz, and is now {default_hz:.2}; to keep that, give its tuning or its frequency")
        })
    })
}

/// A body that `build` named after its note must not keep that name at another.
pub(super) fn rename(design: &mut Design, note: Note) {
    if design.name.is_some()
        && design.name == design.contacts.first().map(|contact| contact.note.to_string())
    {
        design.name = Some(note.to_string());
    }
}
