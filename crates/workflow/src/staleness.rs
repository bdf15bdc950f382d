//! Whether a design still sounds what it was tuned to.

use eigentone_modal::{Kind, Mode};
use eigentone_model::{Body, Contact, Design, Target, cents};

/// A tuned partial lies within this of its target.
const TUNED_CENTS: f64 = 1.0;

/// A warning, if solved modes miss one of a contact's targets by more than their error allows.
pub(crate) fn warning(design: &Design, contact: &Contact, modes: &[Mode]) -> Option<String> {
    let is_counted = |mode: &&Mode| {
        mode.part == contact.strike.part.unwrap_or(0)
            && (mode.kind == Kind::Vertical || !matches!(design.body, Body::Bar(_)))
    };
    contact.targets.iter().find_map(|&Target { mode: number, hz }| {
        let mode = modes.iter().filter(is_counted).nth(number - 1)?;
        let off = cents(mode.hz, hz);
        (off.abs() > TUNED_CENTS + mode.error_cents).then(|| {
            format!(
                "the tuning of {} is out of date: mode {number} is {off:+.1} cents from its target",
                contact.note
            )
        })
    })
}
