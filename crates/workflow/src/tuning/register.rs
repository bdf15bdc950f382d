//! Ratios that change along a keyboard.

use std::str::FromStr;

use eigentone_model::Note;

/// The ratios for one key and all above it, up to the next register.
#[derive(Debug, Clone, PartialEq)]
pub struct Register {
    /// Its first key.
    pub from: Note,
    /// Each target over the note.
    pub ratios: Vec<f64>,
}

/// `C5=1:4`.
impl FromStr for Register {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let (from, ratios) =
            typed.split_once('=').ok_or("needs a note and its ratios, as in C5=1:4")?;
        Ok(Self { from: from.parse()?, ratios: crate::typed::ratios(ratios)? })
    }
}
