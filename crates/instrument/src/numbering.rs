//! Which solved mode is which note or partial.

use eigentone_modal::{Kind, Mode};
use eigentone_model::{Body, Contact, Design};

/// The index of the mode that sounds a contact's note: that of its first target.
pub fn note_mode(design: &Design, contact: &Contact, modes: &[Mode]) -> Option<usize> {
    counted(design, contact.strike.part.unwrap_or(0), modes)
        .nth(contact.targets.first().map_or(0, |target| target.mode - 1))
}

/// The index of the mode of each of a contact's targets, if it is among these.
pub fn target_modes(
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
pub fn pitch_mode(design: &Design, modes: &[Mode], part: usize) -> Option<usize> {
    let contact = design.contacts_on(part).next();
    contact
        .and_then(|contact| note_mode(design, contact, modes))
        .or_else(|| modes.iter().position(|mode| mode.bends_lengthwise))
        .or_else(|| modes.iter().position(|mode| mode.part == part))
}

/// The indices of the modes that a part's targets are numbered among.
pub fn counted(design: &Design, part: usize, modes: &[Mode]) -> impl Iterator<Item = usize> {
    (0..modes.len()).filter(move |&index| {
        modes[index].part == part
            && (modes[index].kind == Kind::Vertical || !matches!(design.body, Body::Bar(_)))
    })
}
