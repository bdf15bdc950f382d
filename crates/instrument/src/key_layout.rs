//! Where each piece of a set lies, from the player's left, and the straight cords under a row of bars.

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

/// Two straight cords that mirror each other along a row of bars.
#[derive(Debug, Clone, Copy)]
pub struct Cords {
    /// Half the distance between the cords at the start of the keyboard.
    first_mm: f64,
    /// How much half the distance between the cords grows with each mm along the keyboard.
    pub slope: f64,
}

impl Cords {
    /// A planned set's cords should pass this near to every node.
    pub const MAX_MISS_MM: f64 = 2.0;

    /// Fits cords to two or more bars, from each bar's place along the keyboard and half the distance between its
    /// nodes. In the least squares, a miss counts as a share of its bar's span, as the motion under a cord does.
    pub fn fitted(across_mm: &[f64], half_spans_mm: &[f64]) -> Self {
        let sum = |of: &dyn Fn(f64, f64) -> f64| {
            let bars = across_mm.iter().zip(half_spans_mm);
            bars.map(|(&at_mm, &half_mm)| of(at_mm, half_mm) / half_mm.powi(2)).sum::<f64>()
        };
        let mean = |of: &dyn Fn(f64, f64) -> f64| sum(of) / sum(&|_, _| 1.0);
        let centre_mm = mean(&|at_mm, _| at_mm);
        let slope = mean(&|at_mm, half_mm| (at_mm - centre_mm) * half_mm)
            / mean(&|at_mm, _| (at_mm - centre_mm).powi(2));
        Self { first_mm: mean(&|_, half_mm| half_mm) - slope * centre_mm, slope }
    }

    /// Half the distance between the cords, at a place along the keyboard.
    pub fn half_span_mm(self, across_mm: f64) -> f64 {
        self.first_mm + self.slope * across_mm
    }
}
