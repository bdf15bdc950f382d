//! Whether a design still sounds what it was tuned to.

use eigentone_modal::{Kind, Mode};
use eigentone_model::{Body, Contact, Design, Target, cents};

/// A tuned partial lies within this of its target.
const TUNED_CENTS: f64 = 1.0;

/// A warning, if solved modes miss one of a contact's targets by more than their error allows.
pub(crate) fn warning(design: &Design, contact: &Contact, modes: &[Mode]) -> Option<String> {
    contact.targets.iter().find_map(|&Target { mode: number, hz }| {
        let mode = modes[counted(design, contact, modes).nth(number - 1)?];
        let off = cents(mode.hz, hz);
        (off.abs() > TUNED_CENTS + mode.error_cents).then(|| {
            format!(
                "the tuning of {} is out of date: mode {number} is {off:+.1} cents from its target",
                contact.note
            )
        })
    })
}

/// The index of the mode that sounds a contact's note: that of its first target.
pub(crate) fn note_mode(design: &Design, contact: &Contact, modes: &[Mode]) -> Option<usize> {
    counted(design, contact, modes).nth(contact.targets.first().map_or(0, |target| target.mode - 1))
}

/// The indices of the modes that a contact's targets are numbered among.
fn counted(design: &Design, contact: &Contact, modes: &[Mode]) -> impl Iterator<Item = usize> {
    (0..modes.len()).filter(|&index| {
        modes[index].part == contact.strike.part.unwrap_or(0)
            && (modes[index].kind == Kind::Vertical || !matches!(design.body, Body::Bar(_)))
    })
}
