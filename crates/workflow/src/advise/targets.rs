//! What the piece should become.

use eigentone_model::{Body, Contact, Design, Invalid, Note, Pitch, Target, cents, limits, within};

use super::AdviseOptions;
use crate::Error;

const HIGHEST_MODE: f64 = 40.0;
/// A stored target that is further than this from its key may be a margin.
const MARGIN_CENTS: f64 = 10.0;

impl AdviseOptions {
    /// The key of a pitch, and its frequency.
    pub(super) fn place(&self, pitch: Pitch) -> Result<(Note, f64), Error> {
        let key = self.temperament.load()?.place(pitch);
        Ok(key.ok_or(Invalid::new("note", "the keymap leaves it out"))?)
    }

    /// Whether the overtones are the design's own, so that the note alone will do if need be.
    pub(super) fn inherits(&self) -> bool {
        self.notes.len() == 1 && self.ratios.is_none() && self.partials.is_none()
    }

    pub(super) fn targets(
        &self,
        design: &Design,
        part: usize,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Target>, Error> {
        let notes_hz = self.notes.iter().map(|&pitch| Ok(self.place(pitch)?.1));
        let mut notes_hz: Vec<_> = notes_hz.collect::<Result<_, Error>>()?;
        notes_hz.sort_by(f64::total_cmp);
        let stored = design.contacts_on(part).filter(|own| !own.targets.is_empty());
        let ratios = self.ratios.clone().unwrap_or(vec![1.0]);
        let targets: Vec<_> = match (&notes_hz[..], stored.clone().next()) {
            ([], None) => {
                return Err(
                    Invalid::new("note", "is needed, since the design has not been tuned").into()
                );
            }
            ([], Some(_)) => {
                warnings.extend(stored.clone().find_map(margin));
                stored.flat_map(|own| moved_to(own, heard_note_hz(own))).collect()
            }
            (&[hz], Some(own)) if self.inherits() => moved_to(own, hz).collect(),
            (&[hz], _) => self.numbered(design, ratios.iter().map(|ratio| ratio * hz).collect())?,
            _ if self.ratios.is_none() => self.numbered(design, notes_hz)?,
            _ => return Err(Invalid::new("ratios", "are for one note, and not several").into()),
        };
        for &Target { mode, hz, .. } in &targets {
            within("partials", mode as f64, 1.0..=HIGHEST_MODE)?;
            within("ratios (each, times the note)", hz, limits::FREQUENCY_HZ)?;
        }
        Ok(targets)
    }

    fn numbered(&self, design: &Design, targets_hz: Vec<f64>) -> Result<Vec<Target>, Invalid> {
        // A revolved body's lowest modes come in pairs.
        let (step, count) =
            (if matches!(design.body, Body::Revolved(_)) { 2 } else { 1 }, targets_hz.len());
        let modes =
            self.partials.clone().unwrap_or_else(|| (1..).step_by(step).take(count).collect());
        if modes.len() != count {
            return Err(Invalid::new(
                "partials",
                format!("must name as many modes as there are ratios, {count}"),
            ));
        }
        Ok(modes
            .into_iter()
            .zip(targets_hz)
            .map(|(mode, hz)| Target { mode, hz, hz_in_air: None })
            .collect())
    }
}

fn heard_note_hz(contact: &Contact) -> f64 {
    contact.note_hz() * contact.targets[0].heard_hz() / contact.targets[0].hz
}

/// Its modes and ratios, on another note.
fn moved_to(contact: &Contact, note_hz: f64) -> impl Iterator<Item = Target> {
    let ratio = note_hz / heard_note_hz(contact);
    contact.targets.iter().map(move |own| Target { hz: ratio * own.heard_hz(), ..*own })
}

fn margin(contact: &Contact) -> Option<String> {
    let (note, off) = (contact.note, cents(heard_note_hz(contact), contact.note.usual_hz()));
    (off.abs() > MARGIN_CENTS).then(|| {
        format!("the design's own target is {off:+.0} cents from {note}; if that is a margin, name the note to aim at")
    })
}
