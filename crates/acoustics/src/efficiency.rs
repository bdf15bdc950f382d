//! How well a sheet's many modes radiate on average.
//!
//! A bending wave that is shorter than sound of its frequency radiates only at the sheet's edges, since
//! elsewhere its crests and troughs cancel. With α the ratio of the wavenumber in air to the sheet's k, P the
//! perimeter and A the area, Maidanik's efficiency is
//!
//! P·α/(2π·A·k) · ((1 − α²)·ln((1 + α)/(1 − α)) + 2α)/(1 − α²)^1.5.
//!
//! That is for pinned edges in a baffle, where a test holds it against the radiation integral, so
//! for any other sheet it is an estimate.

use std::f64::consts::TAU;

/// The [`sheet_efficiency`] without its peak at α = 1. There the sound leaves along the sheet, and passes by a
/// listener who faces it.
pub fn facing_efficiency(hz: f64, sheet_wavenumber: f64, breadth_m: f64) -> f64 {
    let ratio = crate::wavenumber(hz) / sheet_wavenumber;
    8.0 * ratio * ratio / (TAU * breadth_m * sheet_wavenumber)
}

/// The power that a sheet radiates, over that of a piston with the same motion which is large beside the
/// wavelength. `breadth_m` is twice the sheet's area over its perimeter.
pub fn sheet_efficiency(hz: f64, sheet_wavenumber: f64, breadth_m: f64) -> f64 {
    let ratio = crate::wavenumber(hz) / sheet_wavenumber;
    let lag = 1.0 - ratio * ratio;
    if lag <= 0.0 {
        return 1.0;
    }
    let edges = 2.0 * (lag * ratio.atanh() + ratio) / lag.powf(1.5);
    (2.0 * ratio * edges / (TAU * breadth_m * sheet_wavenumber)).min(1.0)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::{FRAC_PI_2, PI};

    use super::*;
    use crate::SOUND_SPEED_M_S;

    /// Wallace's integral for one mode of a pinned unit square in a baffle, at a wavenumber in air.
    fn exact([m, n]: [i32; 2], k: f64) -> f64 {
        let line = |order: i32, phase: f64| {
            let lobe = if order % 2 == 1 { (phase / 2.0).cos() } else { (phase / 2.0).sin() };
            lobe / ((phase / (f64::from(order) * PI)).powi(2) - 1.0) / f64::from(order)
        };
        let angles = || (0..120).map(|step| (f64::from(step) + 0.5) * FRAC_PI_2 / 120.0);
        let power = |up: f64, round: f64| {
            (line(m, k * up.sin() * round.cos()) * line(n, k * up.sin() * round.sin())).powi(2)
                * up.sin()
        };
        let sum: f64 = angles().flat_map(|up| angles().map(move |round| power(up, round))).sum();
        64.0 * k * k / PI.powi(6) * sum * (FRAC_PI_2 / 120.0).powi(2)
    }

    #[test]
    fn it_is_the_mean_over_the_modes_of_a_pinned_plate() {
        let orders = (1..32).flat_map(|m| (1..32).map(move |n| [m, n]));
        let ring: Vec<_> =
            orders.filter(|[m, n]| (29 * 29..31 * 31).contains(&(m * m + n * n))).collect();
        for ratio in [0.3, 0.5, 0.7] {
            let k = ratio * 30.0 * PI;
            let mean = ring.iter().map(|&mode| exact(mode, k)).sum::<f64>() / ring.len() as f64;
            let found = sheet_efficiency(k * SOUND_SPEED_M_S / TAU, 30.0 * PI, 0.5);
            assert!((10.0 * (found / mean).log10()).abs() < 1.0, "{found}, not {mean}");
        }
    }
}
