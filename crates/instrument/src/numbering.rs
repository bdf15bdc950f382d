//! Which solved mode is which note or partial.

use eigentone_modal::{Kind, Mode, Wanted};
use eigentone_model::{Contact, Design, ModeChoice, ModeName, Target, Theory, cents};

/// The list in which a mode has its number. The lists differ only on a bar, which is played through
/// few of its modes. Neither holds a mode that [`is_uncounted`].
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
            _ if !by_bending => !is_uncounted(design, mode),
            Self::Targets => mode.kind == Kind::Vertical,
            Self::Partials => mode.bends_lengthwise,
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

/// The index of the mode that a person has chosen on a part, if it is among these.
pub fn chosen_mode(
    design: &Design,
    part: usize,
    choice: ModeChoice,
    modes: &[Mode],
) -> Option<usize> {
    match choice {
        ModeChoice::Number(number) => Counting::Partials.mode(part, number).index(design, modes),
        ModeChoice::Name(name) => {
            modes.iter().position(|mode| mode.part == part && mode.name == Some(name))
        }
    }
}

/// The index of the mode that a target on a part points at, if it is among these.
pub fn target_mode(design: &Design, part: usize, target: &Target, modes: &[Mode]) -> Option<usize> {
    match target.name {
        Some(name) => chosen_mode(design, part, ModeChoice::Name(name), modes),
        None => Counting::Targets.mode(part, target.mode).index(design, modes),
    }
}

/// The [`Target::mode`] and the [`Target::name`] that point at the solved mode at an index.
pub fn stored_as(design: &Design, modes: &[Mode], index: usize) -> (usize, Option<ModeName>) {
    let mode = &modes[index];
    match mode.name.filter(|_| is_uncounted(design, mode)) {
        None => (Counting::Targets.name(design, modes, index).number, None),
        name => (modes[..=index].iter().filter(|below| below.part == mode.part).count(), name),
    }
}

/// The modes of every kind, up to one that has this number in a target.
pub fn wanted_up_to(design: &Design, number: usize) -> Wanted {
    if design.theory() == Some(Theory::Elasticity) {
        Wanted::Transverse(number)
    } else {
        Wanted::Lowest(number)
    }
}

/// Whether a mode is one that a plate or a beam has only in 3-D. Those are known by name alone, so
/// that a number means one mode in every theory.
pub fn is_uncounted(design: &Design, mode: &Mode) -> bool {
    !matches!(mode.kind, Kind::Transverse | Kind::Air) && design.body.capabilities().can_be_thin
}

/// The index of the mode that sounds a contact's note: that of its first target.
pub fn note_mode(design: &Design, contact: &Contact, modes: &[Mode]) -> Option<usize> {
    let part = contact.strike.part.unwrap_or(0);
    match contact.targets.first() {
        Some(target) => target_mode(design, part, target, modes),
        None => untuned_pitch_mode(design, modes, part),
    }
}

/// The index of the mode of each of a contact's targets, if it is among these.
pub fn target_modes(
    design: &Design,
    contact: &Contact,
    modes: &[Mode],
) -> impl Iterator<Item = Option<usize>> {
    let part = contact.strike.part.unwrap_or(0);
    contact.targets.iter().map(move |target| target_mode(design, part, target, modes))
}

/// The mode that gives a part its pitch: the one that it was tuned by, or else the one that its
/// design names, or else a bar's first bending mode, or else the lowest.
pub fn pitch_mode(design: &Design, modes: &[Mode], part: usize) -> Option<usize> {
    let contact = design.contacts_on(part).next();
    contact
        .and_then(|contact| note_mode(design, contact, modes))
        .or_else(|| untuned_pitch_mode(design, modes, part))
}

fn untuned_pitch_mode(design: &Design, modes: &[Mode], part: usize) -> Option<usize> {
    (design.note_mode.and_then(|note| chosen_mode(design, part, note.mode, modes)))
        .or_else(|| modes.iter().position(|mode| mode.bends_lengthwise))
        .or_else(|| lowest_mode(design, modes, part))
}

/// The index of a part's lowest mode. A square beam bends both ways at one pitch, and then the
/// counted mode is taken.
pub fn lowest_mode(design: &Design, modes: &[Mode], part: usize) -> Option<usize> {
    const EQUAL_CENTS: f64 = 1.0;
    let lowest = modes.iter().position(|mode| mode.part == part && mode.kind != Kind::Air)?;
    let counted = Counting::Partials.indices(design, part, modes).next();
    counted.filter(|&index| cents(modes[index].hz, modes[lowest].hz) < EQUAL_CENTS).or(Some(lowest))
}
