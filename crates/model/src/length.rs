//! Lengths as people type and read them, in millimetres or in inches with fractions.

use serde_json::Value;

/// The millimetres in an inch.
pub const MM_PER_INCH: f64 = 25.4;
/// The finest fraction of an inch that is written as a fraction.
const FINEST_DENOMINATOR: u32 = 64;

/// Parses a length such as `3mm`, `3/4in`, `1 1/2"` or `2' 6"`. A bare number is in inches if `inches`
/// is set, and otherwise in millimetres.
pub fn parse_mm(typed: &str, inches: bool) -> Option<f64> {
    let typed = typed.trim().to_lowercase();
    let feet_and_rest = ["ft", "'", "′"].iter().find_map(|mark| typed.split_once(mark));
    if let Some((feet, rest)) = feet_and_rest {
        let rest = rest.trim_start_matches(['-', ' ']);
        let rest_mm = if rest.is_empty() { 0.0 } else { without_feet_mm(rest, true)? };
        return Some(crate::in_figures(12.0 * MM_PER_INCH * parse_number(feet)? + rest_mm, 12));
    }
    without_feet_mm(&typed, inches)
}

fn without_feet_mm(typed: &str, inches: bool) -> Option<f64> {
    let digits =
        typed.trim_end_matches(|letter: char| letter.is_alphabetic() || "\"″”".contains(letter));
    let unit_mm = match &typed[digits.len()..] {
        "" if inches => MM_PER_INCH,
        // Only inches are given as fractions, so a bare one is more likely a slip than a part of a millimetre.
        "" if digits.contains('/') => return None,
        "" | "mm" => 1.0,
        "cm" => 10.0,
        "m" => 1000.0,
        "in" | "inch" | "inches" | "\"" | "″" | "”" => MM_PER_INCH,
        _ => return None,
    };
    // Rounding keeps 7/8 in at 22.225 mm, and not 22.224999999999998.
    Some(crate::in_figures(parse_number(digits)? * unit_mm, 12))
}

/// Parses a decimal with a point or a comma, a fraction, or a whole number and a fraction.
pub fn parse_number(typed: &str) -> Option<f64> {
    let decimal = |text: &str| text.trim().replace(',', ".").parse::<f64>().ok();
    let Some((before, under)) = typed.split_once('/') else {
        // "1,200" could be either.
        let is_grouped = typed
            .trim()
            .split_once(',')
            .is_some_and(|(whole, rest)| rest.len() == 3 && decimal(whole) != Some(0.0));
        return decimal(typed).filter(|_| !is_grouped);
    };
    let (sign, before) =
        before.trim().strip_prefix('-').map_or((1.0, before.trim()), |rest| (-1.0, rest));
    let (whole, over) = before.split_once([' ', '-']).unwrap_or(("0", before));
    Some(sign * (decimal(whole)? + decimal(over)? / decimal(under)?))
}

/// The name of the unit.
pub fn unit(inches: bool) -> &'static str {
    if inches { "in" } else { "mm" }
}

/// A length without its unit, to some `decimals` of a millimetre. Inches get one more decimal, or a
/// fraction where that is as exact.
pub fn number(mm: f64, inches: bool, decimals: usize) -> String {
    if !inches {
        return trimmed(mm, decimals);
    }
    let size_in = mm.abs() / MM_PER_INCH;
    let steps = (size_in * f64::from(FINEST_DENOMINATOR)).round();
    let error_in = (size_in - steps / f64::from(FINEST_DENOMINATOR)).abs();
    let (whole, over) =
        (steps as u64 / u64::from(FINEST_DENOMINATOR), steps as u32 % FINEST_DENOMINATOR);
    if over == 0 || error_in > 5e-5 {
        return trimmed(mm / MM_PER_INCH, decimals + 1);
    }
    let sign = if mm < 0.0 { "-" } else { "" };
    let whole = if whole > 0 { format!("{whole} ") } else { String::new() };
    let halvings = over.trailing_zeros();
    format!("{sign}{whole}{}/{}", over >> halvings, FINEST_DENOMINATOR >> halvings)
}

/// The [`number`] of a length, with its unit.
pub fn text(mm: f64, inches: bool, decimals: usize) -> String {
    format!("{} {}", number(mm, inches, decimals), unit(inches))
}

/// A place as it is read from a rule: to a millimetre, or to a sixteenth of an inch.
pub fn on_rule(mm: f64, inches: bool) -> String {
    let step_mm = if inches { MM_PER_INCH / 16.0 } else { 1.0 };
    text((mm / step_mm).round() * step_mm, inches, 0)
}

/// A number to some decimals, without the zeros at its end.
pub fn trimmed(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    let text = if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    if text == "-0" { "0".into() } else { text.into() }
}

/// Turns each length that a document gives with its unit, such as `"width_mm": "2 1/4 in"`, into a number.
/// Returns how many there were.
pub(crate) fn convert_units(value: &mut Value, is_length: bool) -> usize {
    match value {
        Value::Object(fields) => {
            fields.iter_mut().map(|(key, field)| convert_units(field, key.ends_with("_mm"))).sum()
        }
        Value::Array(items) => items.iter_mut().map(|item| convert_units(item, is_length)).sum(),
        Value::String(typed) if is_length => {
            let [metric, imperial] = [false, true].map(|inches| parse_mm(typed, inches));
            let has_unit = |mm: &f64| mm.is_normal() && metric == imperial;
            metric.filter(has_unit).map(|mm| *value = mm.into()).into_iter().count()
        }
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn lengths_are_read_as_makers_write_them() {
        for (typed, mm) in [
            ("3mm", 3.0),
            ("3/4in", 19.05),
            ("1 1/2\"", 38.1),
            ("1-1/2 IN", 38.1),
            ("2' 6\"", 762.0),
            ("8ft", 2438.4),
            ("1,5 cm", 15.0),
            ("12", 12.0),
            ("1e2", 100.0),
        ] {
            assert!((parse_mm(typed, false).unwrap() - mm).abs() < 1e-9, "{typed}");
        }
        for (typed, mm) in [("12,5 MM", 12.5), ("0,125", 3.175), ("2", 50.8), ("-1-1/2", -38.1)] {
            assert!((parse_mm(typed, true).unwrap() - mm).abs() < 1e-9, "{typed}");
        }
        for typed in ["", "in", "1/2", "1,200", "3 yd", "1/", "1/2/3", "nan"] {
            assert_eq!(parse_mm(typed, false), None, "{typed}");
        }
        assert_eq!(
            [57.15, 22.225, 254.0, 10.0].map(|mm| text(mm, true, 2)),
            ["2 1/4 in", "7/8 in", "10 in", "0.394 in"]
        );
        assert_eq!([false, true].map(|inches| on_rule(200.3, inches)), ["200 mm", "7 7/8 in"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn a_written_length_reads_back(sixty_fourths in -5000..5000, off_mm in prop_oneof![Just(0.0), 0.0..0.4], inches: bool) {
            let mm = f64::from(sixty_fourths) * MM_PER_INCH / 64.0 + off_mm;
            prop_assert!((parse_mm(&text(mm, inches, 3), !inches).unwrap() - mm).abs() < 0.002);
        }
    }
}
