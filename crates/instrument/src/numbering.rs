//! Which solved mode is which note or partial.

use eigentone_modal::{Kind, Mode};
use eigentone_model::{Contact, Design};

/// The list in which a mode has its number. The lists differ only on a bar, which is played through
/// few of its modes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Counting {
    /// The modes that a stored target and `advise` count: on a bar, the vertical ones.
    Targets,
    /// The modes that a tuning request counts: on a bar, those that bend it lengthwise.
    Partials,
}

/// The name of one mode of a design. Every conversion between lists of modes goes through this.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ModeId {
    /// The piece that moves, from 0.
    pub part: usize,
    /// The list that the number is in.
    pub counting: Counting,
    /// The mode's place in that list, from 1.
    pub number: usize,
}

impl Counting {
    /// The indices of the solved modes of a part that this list holds.
    pub fn indices(
        self,
        design: &Design,
        part: usize,
        modes: &[Mode],
    ) -> impl Iterator<Item = usize> {
        let by_bending = design.body.capabilities().is_tuned_by_bending;
        let is_listed = move |mode: &Mode| match self {
            Self::Targets => !by_bending || mode.kind == Kind::Vertical,
            Self::Partials => !by_bending || mode.bends_lengthwise,
        };
        (0..modes.len()).filter(move |&index| modes[index].part == part && is_listed(&modes[index]))
    }

    /// The mode of a part that has a number in this list.
    pub fn mode(self, part: usize, number: usize) -> ModeId {
        ModeId { part, counting: self, number }
    }

    /// The name in this list of the solved mode at an index, or of the next listed mode above it.
    pub fn name(self, design: &Design, modes: &[Mode], index: usize) -> ModeId {
        let part = modes[index].part;
        self.mode(part, 1 + self.indices(design, part, &modes[..index]).count())
    }
}

impl ModeId {
    /// The mode's index among some solved modes, if it is among them.
    pub fn index(self, design: &Design, modes: &[Mode]) -> Option<usize> {
        self.counting.indices(design, self.part, modes).nth(self.number.checked_sub(1)?)
    }
}

/// The index of the mode that sounds a contact's note: that of its first target.
pub fn note_mode(design: &Design, contact: &Contact, modes: &[Mode]) -> Option<usize> {
    let number = contact.targets.first().map_or(1, |target| target.mode);
    Counting::Targets.mode(contact.strike.part.unwrap_or(0), number).index(design, modes)
}

/// The index of the mode of each of a contact's targets, if it is among these.
pub fn target_modes(
    design: &Design,
    contact: &Contact,
    modes: &[Mode],
) -> impl Iterator<Item = Option<usize>> {
    let part = contact.strike.part.unwrap_or(0);
    contact
        .targets
        .iter()
        .map(move |target| Counting::Targets.mode(part, target.mode).index(design, modes))
}

/// The mode that gives a part its pitch: the one that it was tuned by, or else a bar's first
/// bending mode, or else the lowest.
pub fn pitch_mode(design: &Design, modes: &[Mode], part: usize) -> Option<usize> {
    let contact = design.contacts_on(part).next();
    contact
        .and_then(|contact| note_mode(design, contact, modes))
        .or_else(|| modes.iter().position(|mode| mode.bends_lengthwise))
        .or_else(|| modes.iter().position(|mode| mode.part == part && mode.kind != Kind::Air))
}
