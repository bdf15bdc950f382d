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
    let mut targets =
        contact.targets.iter().zip(sounding_modes(design, contact, modes, &target_hz));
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

/// The index of the mode that sounds each of a contact's targets.
///
/// An edit may take one tongue past another, so that their numbers trade. Where a part has several notes,
/// each therefore has the nearest of all their modes that is not on another's target.
pub(crate) fn sounding_modes(
    design: &Design,
    contact: &Contact,
    modes: &[Mode],
    target_hz: impl Fn(&Target) -> Option<f64>,
) -> Vec<Option<usize>> {
    let numbered = || target_modes(design, contact, modes).collect();
    let contacts = || design.contacts_on(contact.strike.part.unwrap_or(0));
    let ([target], true) = (&contact.targets[..], contacts().count() > 1) else {
        return numbered();
    };
    let Some(hz) = target_hz(target) else { return numbered() };
    let is_on = |mode: usize, hz: f64| !is_off(design, &modes[mode], cents(modes[mode].hz, hz));
    let all_hz: Vec<_> =
        contacts().flat_map(|contact| &contact.targets).filter_map(&target_hz).collect();
    let is_free =
        |&mode: &usize| is_on(mode, hz) || !all_hz.iter().any(|&other| is_on(mode, other));
    let apart = |&mode: &usize| cents(modes[mode].hz, hz).abs();
    let candidates = contacts().flat_map(|contact| target_modes(design, contact, modes));
    match candidates.collect::<Option<Vec<_>>>() {
        Some(all) => {
            vec![all.into_iter().filter(is_free).min_by(|a, b| apart(a).total_cmp(&apart(b)))]
        }
        None => numbered(),
    }
}

/// Whether a mode that is some cents from its target misses it by more than its error allows.
pub(crate) fn is_off(design: &Design, mode: &Mode, off_cents: f64) -> bool {
    // With a cavity or a bridge a mode has no error bar, and is taken as it is.
    let error_cents = if design.is_loaded() { 0.0 } else { mode.error_cents };
    off_cents.abs() > TUNED_CENTS + error_cents
}

#[cfg(test)]
mod tests {
    use eigentone_modal::Kind;
    use eigentone_model::{Document, TableMode};

    use super::*;

    #[test]
    fn a_tongue_that_is_cut_past_another_is_the_only_one_out_of_date() {
        let Ok(Document::Design(drum)) =
            Document::parse(include_bytes!("../../../instruments/tongue-drum.json"))
        else {
            panic!()
        };
        let mut all_hz: Vec<_> =
            drum.contacts.iter().map(|contact| contact.targets[0].heard_hz()).collect();
        // D4 becomes 50 cents sharp of E4.
        all_hz[1] = all_hz[2] * (50.0 / 1200.0_f64).exp2();
        all_hz.sort_by(f64::total_cmp);
        let mode = |hz: f64| Mode {
            kind: Kind::Transverse,
            ..Mode::from(&TableMode { hz, t60_s: 1.0, gain: 1.0 })
        };
        let modes: Vec<_> = all_hz.into_iter().map(mode).collect();
        let warnings: Vec<_> =
            drum.contacts.iter().filter_map(|contact| warning(&drum, contact, &modes)).collect();
        assert!(
            warnings.len() == 1 && warnings[0].contains("of D4") && warnings[0].contains("+250.0"),
            "{warnings:?}"
        );
    }
}
