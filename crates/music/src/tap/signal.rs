//! Small tools for measuring a sound.

use std::f64::consts::TAU;

/// Blackman's window, whose side lobes fall quickly.
pub(super) fn blackman(at: usize, size: usize) -> f64 {
    let angle = TAU * at as f64 / size as f64;
    0.42 - 0.5 * angle.cos() + 0.08 * (2.0 * angle).cos()
}

pub(super) fn quantile(values: &[f64], share: f64) -> f64 {
    let mut values = values.to_vec();
    let rank = (share * values.len() as f64) as usize;
    let (_, value, _) = values.select_nth_unstable_by(rank, f64::total_cmp);
    *value
}

pub(super) fn decibels(power: f64) -> f64 {
    10.0 * power.max(1e-30).log10()
}
