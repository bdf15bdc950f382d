//! Lists, as they are typed on the command line and in the studio.

use std::collections::BTreeSet;

use eigentone_model::{DEFAULT_A4_HZ, Note, parse_notes};
use eigentone_tuning::Register;

/// Parses notes such as `C2..B2,F#4`, each as its nearest key.
pub fn keys(typed: &str) -> Result<Vec<Note>, String> {
    let keys: BTreeSet<_> =
        parse_notes(typed)?.iter().map(|pitch| pitch.note(DEFAULT_A4_HZ)).collect();
    Ok(keys.into_iter().collect())
}

/// Parses ratios such as `1:4:10`.
pub fn ratios(typed: &str) -> Result<Vec<f64>, String> {
    numbers(typed, ':', "1:4:10")
}

/// A register's first note and its ratios, such as `C5=1:4`.
pub fn register(typed: &str) -> Result<Register, String> {
    let (from, typed_ratios) =
        typed.split_once('=').ok_or("needs a note and its ratios, as in C5=1:4")?;
    Ok(Register { from: from.parse()?, ratios: ratios(typed_ratios)? })
}

/// Parses fractions such as `0.45,0.5`.
pub fn fractions(typed: &str) -> Result<Vec<f64>, String> {
    numbers(typed, ',', "0.45,0.5")
}

/// A list of numbers. An error shows the example.
pub fn numbers(typed: &str, separator: char, example: &str) -> Result<Vec<f64>, String> {
    let number = |item: &str| {
        item.trim()
            .parse()
            .map_err(|_| format!("{item:?} is not a number; write them as {example}"))
    };
    typed.split(separator).map(number).collect()
}
