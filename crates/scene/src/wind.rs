//! Gusts, which are the same each time for one seed.

use std::f64::consts::TAU;

/// The number of gusts that are summed, and the frequencies of the slowest and the quickest.
const GUSTS: usize = 12;
const GUST_HZ: [f64; 2] = [0.06, 2.0];
/// The length of the eddy that takes a second to pass.
const EDDY_M: f64 = 0.25;
/// Half the air's density, times a cylinder's drag coefficient.
const DRAG: f64 = 0.7;

pub(crate) struct Wind {
    /// Each gust's speed, angular frequency and phase.
    gusts: Vec<[f64; 3]>,
}

impl Wind {
    /// A wind whose speed is within `strong_m_s` for about 95 % of the time.
    pub(crate) fn new(strong_m_s: f64, seed: u32) -> Self {
        let mut random = fastrand::Rng::with_seed(seed.into());
        let gust = |rank: usize| {
            let share = (rank as f64 + random.f64()) / GUSTS as f64;
            let hz = GUST_HZ[0] * (GUST_HZ[1] / GUST_HZ[0]).powf(share);
            [strong_m_s / (2.0 * GUSTS as f64).sqrt(), TAU * hz, TAU * random.f64()]
        };
        Self { gusts: (0..GUSTS).map(gust).collect() }
    }

    /// The wind's force to the right, on an area at a position.
    pub(crate) fn force_n(&self, time_s: f64, x_m: f64, area_m2: f64) -> f64 {
        let each = self
            .gusts
            .iter()
            .map(|[speed, rate, phase]| speed * (rate * (time_s - x_m / EDDY_M) + phase).sin());
        let speed_m_s: f64 = each.sum();
        DRAG * area_m2 * speed_m_s * speed_m_s.abs()
    }
}
