//! Whether a design still sounds what it was tuned to.

use eigentone_modal::{Kind, Mode};
use eigentone_model::{Body, Contact, Design, Target, cents};

/// A tuned partial lies within this of its target.
pub(crate) const TUNED_CENTS: f64 = 1.0;

/// A warning, if solved modes miss one of a contact's targets by more than their error allows.
pub(crate) fn warning(design: &Design, contact: &Contact, modes: &[Mode]) -> Option<String> {
    let mut targets = contact.targets.iter().zip(target_modes(design, contact, modes));
    targets.find_map(|(&Target { mode: number, hz, .. }, index)| {
        let mode = modes[index?];
        let off = cents(mode.hz, hz);
        is_off(design, &mode, off).then(|| {
            format!(
                "the tuning of {} is out of date, or was missed: mode {number} is {off:+.1} cents from its target",
                contact.note
            )
        })
    })
}

/// Whether a mode that is some cents from its target misses it by more than its error allows.
pub(crate) fn is_off(design: &Design, mode: &Mode, off_cents: f64) -> bool {
    // With a cavity or a bridge a mode has no error bar, and is taken as it is.
    let error_cents = if design.is_loaded() { 0.0 } else { mode.error_cents };
    off_cents.abs() > TUNED_CENTS + error_cents
}

/// The index of the mode that sounds a contact's note: that of its first target.
pub(crate) fn note_mode(design: &Design, contact: &Contact, modes: &[Mode]) -> Option<usize> {
    counted(design, contact.strike.part.unwrap_or(0), modes)
        .nth(contact.targets.first().map_or(0, |target| target.mode - 1))
}

/// The index of the mode of each of a contact's targets, if it is among these.
pub(crate) fn target_modes(
    design: &Design,
    contact: &Contact,
    modes: &[Mode],
) -> impl Iterator<Item = Option<usize>> {
    contact
        .targets
        .iter()
        .map(|target| counted(design, contact.strike.part.unwrap_or(0), modes).nth(target.mode - 1))
}

/// The mode that gives a part its pitch: the one that it was tuned by, or else a bar's first
/// bending mode, or else the lowest.
pub(crate) fn pitch_mode(design: &Design, modes: &[Mode], part: usize) -> Option<usize> {
    let contact = design.contacts.iter().find(|contact| contact.strike.part.unwrap_or(0) == part);
    contact
        .and_then(|contact| note_mode(design, contact, modes))
        .or_else(|| modes.iter().position(|mode| mode.bends_lengthwise))
        .or_else(|| modes.iter().position(|mode| mode.part == part))
}

/// The indices of the modes that a part's targets are numbered among.
pub(crate) fn counted(design: &Design, part: usize, modes: &[Mode]) -> impl Iterator<Item = usize> {
    (0..modes.len()).filter(move |&index| {
        modes[index].part == part
            && (modes[index].kind == Kind::Vertical || !matches!(design.body, Body::Bar(_)))
    })
}
