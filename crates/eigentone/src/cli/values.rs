//! Lists of numbers in one flag.

/// `1:4:10`.
pub(super) fn ratios(typed: &str) -> Result<Vec<f64>, String> {
    numbers(typed, ':', "1:4:10")
}

/// `0.45,0.5`.
pub(super) fn fractions(typed: &str) -> Result<Vec<f64>, String> {
    numbers(typed, ',', "0.45,0.5")
}

fn numbers(typed: &str, separator: char, example: &str) -> Result<Vec<f64>, String> {
    let number = |item: &str| {
        item.trim()
            .parse()
            .map_err(|_| format!("{item:?} is not a number; write them as {example}"))
    };
    typed.split(separator).map(number).collect()
}
