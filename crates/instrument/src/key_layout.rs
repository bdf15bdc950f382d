//! Where each piece of a set lies, from the player's left.

use eigentone_model::{Note, Order, cents};

/// One piece that is to be laid out.
#[derive(Debug, Clone, Copy)]
pub struct KeySize {
    /// The piece's key.
    pub note: Note,
    /// The frequency of its note.
    pub hz: f64,
    /// Its width.
    pub width_mm: f64,
}

/// The place of one piece.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct KeyPlace {
    /// The piece's middle, from the start of the keyboard.
    pub across_mm: f64,
    /// Whether it is in the further row, as the sharps and flats of a chromatic set are.
    pub is_raised: bool,
}

/// Whether some rising keys are a semitone apart. A pelog scale's keys are also consecutive, but its pitches are not theirs.
pub fn is_chromatic(keys: &[KeySize]) -> bool {
    let off_cents = |key: &KeySize| cents(key.hz, key.note.default_hz());
    keys.windows(2).all(|two| {
        two[1].note.above(two[0].note) == 1
            && (off_cents(&two[1]) - off_cents(&two[0])).abs() < 45.0
    })
}

/// The place of each of some rising keys: in two rows if they are chromatic and in rising order, and otherwise in one.
pub fn places(keys: &[KeySize], gap_mm: f64, order: Order) -> Vec<KeyPlace> {
    let has_two_rows = order == Order::Rising && is_chromatic(keys);
    let mut places = vec![KeyPlace { across_mm: 0.0, is_raised: false }; keys.len()];
    let mut edge_mm = 0.0;
    for index in order.arranged(keys.len()) {
        let KeySize { note, width_mm, .. } = keys[index];
        let is_raised = has_two_rows && [1, 3, 6, 8, 10].contains(&(note.number() % 12));
        let across_mm = if is_raised { edge_mm - gap_mm / 2.0 } else { edge_mm + width_mm / 2.0 };
        edge_mm += if is_raised { 0.0 } else { width_mm + gap_mm };
        places[index] = KeyPlace { across_mm, is_raised };
    }
    places
}
