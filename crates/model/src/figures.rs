//! Numbers as they are written down.

/// Rounded to some significant figures.
pub fn in_figures(value: f64, figures: usize) -> f64 {
    format!("{value:.*e}", figures - 1).parse().unwrap_or(value)
}

/// A number with its sign and some decimals. One that rounds to zero has no sign.
pub fn signed(value: f64, decimals: usize) -> String {
    let digits = format!("{:.decimals$}", value.abs());
    let is_zero = digits.bytes().all(|digit| matches!(digit, b'0' | b'.'));
    format!(
        "{}{digits}",
        if is_zero {
            ""
        } else if value < 0.0 {
            "-"
        } else {
            "+"
        }
    )
}

#[test]
fn zero_has_no_sign() {
    assert_eq!(
        [-0.004, -0.006, 0.004, 1.0].map(|value| signed(value, 2)),
        ["0.00", "-0.01", "0.00", "+1.00"]
    );
}
