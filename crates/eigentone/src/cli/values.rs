//! The values of flags that clap cannot read by itself.

/// `1:4:10`.
pub(super) fn ratios(typed: &str) -> Result<Vec<f64>, String> {
    numbers(typed, ':', "1:4:10")
}

/// `0.45,0.5`.
pub(super) fn fractions(typed: &str) -> Result<Vec<f64>, String> {
    numbers(typed, ',', "0.45,0.5")
}

/// The length of a named unit.
pub(super) fn unit_mm(typed: &str) -> Result<f64, String> {
    Ok(match typed.trim().to_lowercase().as_str() {
        "mm" => 1.0,
        "cm" => 10.0,
        "m" => 1000.0,
        "in" | "inch" | "inches" => 25.4,
        "ft" => 304.8,
        "pt" => 25.4 / 72.0,
        "px" => 25.4 / 96.0,
        _ => return Err("the units are mm, cm, m, in, ft, pt and px".into()),
    })
}

fn numbers(typed: &str, separator: char, example: &str) -> Result<Vec<f64>, String> {
    let number = |item: &str| {
        item.trim()
            .parse()
            .map_err(|_| format!("{item:?} is not a number; write them as {example}"))
    };
    typed.split(separator).map(number).collect()
}
