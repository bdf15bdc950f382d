//! Whether a design still sounds what it was tuned to.

use eigentone_modal::Mode;
use eigentone_model::{Contact, Design, Target, cents};

use crate::numbering::target_modes;

/// A tuned partial lies within this of its target.
pub const TUNED_CENTS: f64 = 1.0;

/// A warning, if modes as they are heard miss one of a contact's targets by more than their error allows.
pub fn warning(design: &Design, contact: &Contact, modes: &[Mode]) -> Option<String> {
    missed(design, contact, modes, |target| Some(target.heard_hz()))
}

/// The same for modes in vacuum. A target that is only known in air is not judged.
pub fn warning_in_vacuum(design: &Design, contact: &Contact, modes: &[Mode]) -> Option<String> {
    let is_known = |target: &Target| target.hz_in_air.is_some() || !design.sounds_in_air();
    missed(design, contact, modes, |target| is_known(target).then_some(target.hz))
}

fn missed(
    design: &Design,
    contact: &Contact,
    modes: &[Mode],
    target_hz: impl Fn(&Target) -> Option<f64>,
) -> Option<String> {
    let mut targets = contact.targets.iter().zip(target_modes(design, contact, modes));
    targets.find_map(|(target, index)| {
        let mode = modes[index?];
        let off = cents(mode.hz, target_hz(target)?);
        let hz = target.heard_hz();
        is_off(design, &mode, off).then(|| {
            format!(
                "the tuning of {} is out of date, or was missed: a partial is {off:+.1} cents from its target of {hz:.1} Hz",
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
