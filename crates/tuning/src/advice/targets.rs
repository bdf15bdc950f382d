//! What the piece should become.

use eigentone_instrument::staleness::TUNED_CENTS;
use eigentone_instrument::{Error, Setting, SettingFault};
use eigentone_model::{Contact, Design, Note, Pitch, Target, Temperament, cents, limits};

use super::Limits;

const HIGHEST_MODE: f64 = 40.0;
/// A stored target that is further than this from its key may be a margin.
const MARGIN_CENTS: f64 = 10.0;

impl AdviseOptions {
    /// The key of each note, and its frequency.
    pub fn keys(&self, temperament: Option<&Temperament>) -> Result<Vec<(Note, f64)>, Error> {
        let temperament = temperament.cloned().unwrap_or_default();
        let keys: Option<_> = self.notes.iter().map(|&pitch| temperament.place(pitch)).collect();
        Ok(keys.ok_or(Setting::Note.fault("the keymap leaves it out"))?)
    }

    /// Whether the overtones are the design's own, so that the note alone will do if need be.
    pub(super) fn inherits(&self) -> bool {
        self.notes.len() == 1 && self.ratios.is_none() && self.partials.is_none()
    }

    /// The part that is to be cut, which is that of the nearest note, and its targets.
    pub(super) fn targets(
        &self,
        design: &Design,
        temperament: Option<&Temperament>,
        warnings: &mut Vec<String>,
    ) -> Result<(usize, Vec<Target>), Error> {
        let keys = self.notes.iter().zip(self.keys(temperament)?);
        let mut notes_hz: Vec<_> = keys
            .map(|(&pitch, (_, hz))| match temperament {
                Some(_) => hz,
                None => Self::aim_hz(design, pitch, hz, warnings),
            })
            .collect();
        notes_hz.sort_by(f64::total_cmp);
        let is_tuned = |contact: &&Contact| !contact.targets.is_empty();
        let nearest = notes_hz.first().and_then(|&hz| {
            let apart = |contact: &Contact| cents(contact.heard_hz(), hz).abs();
            design.contacts.iter().filter(is_tuned).min_by(|a, b| apart(a).total_cmp(&apart(b)))
        });
        let strike = nearest.map(|contact| contact.strike.clone()).or(design.default_strike());
        let part = strike.and_then(|strike| strike.part).unwrap_or(0);
        let stored = design.contacts_on(part).filter(is_tuned);
        let ratios = self.ratios.clone().unwrap_or(vec![1.0]);
        let targets: Vec<_> = match (&notes_hz[..], nearest) {
            ([], _) if stored.clone().count() == 0 => {
                return Err(Setting::Note
                    .fault("is needed, since the design has not been tuned")
                    .into());
            }
            ([], _) => {
                warnings.extend(stored.clone().find_map(margin));
                stored.flat_map(|contact| moved_to(contact, contact.heard_hz())).collect()
            }
            (&[hz], Some(contact)) if self.inherits() => {
                warnings.extend((stored.count() > 1).then(|| format!("the cut is for its {} alone, and may move its other notes; list them all to spare them", contact.note)));
                moved_to(contact, hz).collect()
            }
            (&[hz], _)
                if self.inherits()
                    && let Some(note_mode) = design.note_mode =>
            {
                let cause = "is needed, since the design gives its note's mode by name and has not been tuned";
                let number = note_mode.mode.number().ok_or(Setting::Partials.fault(cause))?;
                vec![Target::new(number, note_mode.ratio() * hz)]
            }
            (&[hz], _) => self.numbered(design, ratios.iter().map(|ratio| ratio * hz).collect())?,
            _ if self.ratios.is_none() => self.numbered(design, notes_hz)?,
            _ => return Err(Setting::Ratios.fault("are for one note, and not several").into()),
        };
        for &Target { mode, hz, .. } in &targets {
            Setting::Partials.check(mode as f64, 1.0..=HIGHEST_MODE)?;
            Setting::Ratios.check_aspect("each, times the note", hz, limits::FREQUENCY_HZ)?;
        }
        Ok((part, targets))
    }

    /// A key that the design was built for keeps the tuning that it was built in, unless one is given.
    fn aim_hz(design: &Design, pitch: Pitch, default_hz: f64, warnings: &mut Vec<String>) -> f64 {
        let contact = design.contacts.iter().find(|contact| pitch == Pitch::Key(contact.note));
        let Some(contact) = contact else {
            return default_hz;
        };
        let note = contact.note;
        let built_hz = contact.heard_hz();
        contact.finished_hz().unwrap_or_else(|| {
            warnings.extend((cents(built_hz, default_hz).abs() > TUNED_CENTS).then(|| {
                format!("this aims {note} at {default_hz:.2} Hz, but it was built for {built_hz:.2}; unless all of that is a margin, give its tuning or its frequency")
            }));
            default_hz
        })
    }

    fn numbered(&self, design: &Design, targets_hz: Vec<f64>) -> Result<Vec<Target>, SettingFault> {
        // A revolved body's lowest modes come in pairs.
        let step = if design.body.profile().is_some() { 2 } else { 1 };
        let count = targets_hz.len();
        let modes =
            self.partials.clone().unwrap_or_else(|| (1..).step_by(step).take(count).collect());
        if modes.len() != count {
            return Err(Setting::Partials
                .fault(format!("must name as many modes as there are ratios, {count}")));
        }
        Ok(modes.into_iter().zip(targets_hz).map(|(mode, hz)| Target::new(mode, hz)).collect())
    }
}

/// A contact's modes and ratios, on another note.
fn moved_to(contact: &Contact, note_hz: f64) -> impl Iterator<Item = Target> {
    let ratio = note_hz / contact.heard_hz();
    contact.targets.iter().map(move |target| Target { hz: ratio * target.heard_hz(), ..*target })
}

fn margin(contact: &Contact) -> Option<String> {
    let note = contact.note;
    let off = cents(contact.heard_hz(), contact.note.default_hz());
    match contact.margin_cents {
        Some(margin) => (margin != 0.0).then(|| {
            format!("this aims at the margin, {margin:+.0} cents from {note}; name the note to finish it")
        }),
        None => (off.abs() > MARGIN_CENTS).then(|| {
            format!("the design's own target is {off:+.0} cents from {note}; if that is a margin, give the frequency to finish at")
        }),
    }
}

/// A piece as it is, and what it should become.
#[derive(Debug, Clone)]
pub struct AdviseOptions {
    /// The piece's note, or several for its lowest modes. The design's own targets when empty.
    pub notes: Vec<Pitch>,
    /// Each partial's ratio to one note. When absent, those that it was tuned by, or else 1.
    pub ratios: Option<Vec<f64>>,
    /// Which modes those are, from 1; on a bar, among its vertical ones. The lowest when absent.
    pub partials: Option<Vec<usize>>,
    /// What the advice may ask for.
    pub limits: Limits,
}
