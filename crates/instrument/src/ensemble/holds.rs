//! Which notes are down, or have their dampers off.

use super::key_map::{KeyMap, Place};

/// Past this many notes that are down or undamped at once, the oldest is let go.
const MAX_HELD: usize = 8192;

/// The slots that some notes hold. Each is let go with the last note that holds it.
pub(super) struct Holds {
    /// The notes, the oldest first.
    pub(super) notes: Vec<HeldNote>,
    /// By set and slot, how many notes hold the slot.
    pub(super) counts: Vec<Vec<usize>>,
}

pub(super) struct HeldNote {
    /// The number that the receiver gave the note.
    pub(super) number: usize,
    /// The note's key in the key map.
    pub(super) key: usize,
}

impl Holds {
    pub(super) fn new(key_map: &KeyMap) -> Self {
        Self { notes: Vec::with_capacity(MAX_HELD), counts: key_map.for_each_slot(0) }
    }

    /// The oldest note, if there is no room for another.
    pub(super) fn overflow(&self) -> Option<usize> {
        (self.notes.len() == MAX_HELD).then(|| self.notes[0].number)
    }

    /// Forgets a note, and gives its key.
    pub(super) fn remove(&mut self, number: usize) -> Option<usize> {
        let index = self.notes.iter().rposition(|held| held.number == number)?;
        Some(self.notes.remove(index).key)
    }

    /// Takes one note off a slot, and says whether that frees the slot.
    pub(super) fn let_go(&mut self, Place { set, slot }: Place) -> bool {
        self.counts[set][slot] -= 1;
        self.counts[set][slot] == 0
    }
}
