//! Lists, as they are typed on the command line and in the studio.

use eigentone_model::BodyKind;

use crate::import::{BodyOptions, Target, UNITS};

use std::collections::BTreeSet;

use eigentone_model::{DEFAULT_A4_HZ, Note, Pitch, length, parse_notes};
use eigentone_shop::Stock;
use eigentone_tuning::Register;

/// Parses notes such as `C2..B2,F#4`, each as its nearest key.
pub fn keys(typed: &str) -> Result<Vec<Note>, String> {
    let keys: BTreeSet<_> =
        parse_notes(typed)?.iter().map(|pitch| pitch.note(DEFAULT_A4_HZ)).collect();
    Ok(keys.into_iter().collect())
}

/// Parses a frequency such as `135.4`, or a tuner's reading such as `C3+60`.
pub fn reading(typed: &str) -> Result<Pitch, String> {
    typed.trim().parse().map(Pitch::Hz).or_else(|_| typed.parse())
}

/// Parses a length in millimetres, or in any unit that it names, such as `3/4in`.
pub fn length_mm(typed: &str) -> Result<f64, String> {
    // A number that is not finite is left for the setting's limits to refuse.
    length::parse_mm(typed, false)
        .or(typed.parse().ok())
        .ok_or(format!("{typed:?} is not a length; write it as 19.5, 3mm, 3/4in or 1-1/2in, with its unit if it is a fraction"))
}

/// Parses a board's length, or a sheet's length and width, such as `8ft` or `1200x600`.
pub fn stock(typed: &str, inches: bool) -> Result<Stock, String> {
    let size_mm = |text: &str| {
        length::parse_mm(text, inches)
            .ok_or(format!("{typed:?} is not a size; write it as 2400, 8ft or 1200x600"))
    };
    let (length, width) = typed
        .split_once(['x', 'X', '×'])
        .map_or((typed, None), |(length, width)| (length, Some(width)));
    Ok(Stock { length_mm: size_mm(length)?, width_mm: width.map(size_mm).transpose()? })
}

/// Parses a temperature in °C, or in °F if it says so.
pub fn temperature_c(typed: &str) -> Result<f64, String> {
    let text = typed.trim().to_lowercase();
    let degrees = length::parse_number(text.trim_end_matches(['c', 'f', '°', ' ']))
        .ok_or(format!("{typed:?} is not a temperature; write it as 21 or 70F"))?;
    Ok(if text.ends_with('f') { (degrees - 32.0) / 1.8 } else { degrees })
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

/// The type of body that a drawing is to be made into.
pub fn body_kind(typed: &str) -> Result<BodyKind, String> {
    let named = BodyOptions::kinds()
        .into_iter()
        .find(|kind| kind.to_string().eq_ignore_ascii_case(typed.trim()));
    named.ok_or_else(|| format!("a drawing can be one of {}", BodyOptions::kind_names()))
}

/// The length of a named unit.
pub fn unit_mm(typed: &str) -> Result<f64, String> {
    let typed = typed.trim().to_lowercase();
    let name = if ["inch", "inches"].contains(&typed.as_str()) { "in" } else { &typed };
    let unit = UNITS.iter().find(|(known, _)| *known == name);
    unit.map(|&(_, mm)| mm).ok_or("the units are mm, cm, m, in, ft, pt and px".into())
}

/// The lines of a drawing to leave out.
pub fn target_to_leave_out(typed: &str) -> Result<Target, String> {
    let is_default = |target: &Target| matches!(target, Target::Guides | Target::Hidden);
    let target = typed.parse().ok().filter(|target| !is_default(target));
    target.ok_or(
        "needs a place in mm, such as 12.5,-30, or one of border, open and unreadable".into(),
    )
}

/// The lines of a drawing to keep.
pub fn target_to_keep(typed: &str) -> Result<Target, String> {
    let is_impossible = |target: &Target| matches!(target, Target::OpenLines | Target::Unreadable);
    let target = typed.parse().ok().filter(|target| !is_impossible(target));
    target
        .ok_or("needs a place in mm, such as 12.5,-30, or one of border, guides and hidden".into())
}
