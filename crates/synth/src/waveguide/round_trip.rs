//! One round trip of a waveguide, fitted so that its first partial has its pitch and its decay.

use std::f64::consts::TAU;

use super::filters::FirstOrderFilter;
use super::parameters::Waveguide;

/// The most all-pass filters that give stiffness, and the partial whose frequency they are fitted
/// to.
const MAX_ALL_PASSES: usize = 8;
const FITTED_RANK: f64 = 8.0;
/// The all-pass filters delay the first partial by at most this share of its cycle.
const MAX_DISPERSION_SHARE: f64 = 0.4;
/// The low-pass filter takes at most this from the first partial on each trip, in nepers.
const MAX_LOW_PASS_NEPERS: f64 = 0.5;

/// All that a wave meets on one round trip: a delay of whole samples, some filters and a gain.
pub(super) struct RoundTrip {
    pub(super) samples: usize,
    /// The all-passes that give stiffness, then the low-pass, and then the fractional delay.
    pub(super) filters: Vec<FirstOrderFilter>,
    pub(super) gain: f64,
}

impl RoundTrip {
    /// The shortest cycle that can be tuned, in samples.
    pub(super) const MIN_CYCLE: f64 = 4.5;

    pub(super) fn new(waveguide: &Waveguide, rate_hz: f64) -> Self {
        let cycle = rate_hz / waveguide.hz;
        let angle = TAU * waveguide.hz / rate_hz;
        let low_pass = low_pass(waveguide, 1.0, angle);
        let rank = (cycle / 5.0).floor().min(FITTED_RANK);
        let is_stiff = waveguide.stiffness > 0.0 && rank >= 2.0;
        let count = if is_stiff { MAX_ALL_PASSES.min((cycle / 8.0) as usize) } else { 0 };
        let tuned = |delay_each: f64| {
            let mut filters = vec![FirstOrderFilter::fractional_delay(delay_each, angle); count];
            filters.push(low_pass);
            let mut trip = Self { samples: 0, filters, gain: 1.0 };
            let remaining = cycle - trip.lag(angle) / angle;
            trip.samples = (remaining - 0.5) as usize;
            trip.filters
                .push(FirstOrderFilter::fractional_delay(remaining - trip.samples as f64, angle));
            trip
        };

        // The longer the all-passes' delay, the more of it a high partial is spared.
        let (mut short, mut long) = (0.5, MAX_DISPERSION_SHARE * cycle / count.max(1) as f64);
        for _ in 0..if is_stiff { 30 } else { 0 } {
            let delay_each = (short + long) / 2.0;
            let is_flat =
                tuned(delay_each).lag(TAU * waveguide.partial_hz(rank) / rate_hz) > TAU * rank;
            if is_flat {
                short = delay_each;
            } else {
                long = delay_each;
            }
        }
        let mut trip = tuned(short);
        trip.fit_gain(waveguide, 1.0, rate_hz);
        trip
    }

    /// Multiplies the first partial's decay time by a factor, and keeps its pitch and the waves in the filters.
    pub(super) fn sustain(&mut self, waveguide: &Waveguide, factor: f64, rate_hz: f64) {
        let angle = TAU * waveguide.hz / rate_hz;
        let last = self.filters.len() - 1;
        // A darker filter would need more delay than the fractional one has to give up.
        self.filters[last - 1].retune(low_pass(waveguide, factor.max(1.0), angle));
        let other_lag = self.lag(angle) + self.filters[last].response(angle).arg();
        self.filters[last]
            .retune(FirstOrderFilter::fractional_delay((TAU - other_lag) / angle, angle));
        self.fit_gain(waveguide, factor, rate_hz);
    }

    /// Sets the gain that gives the first partial its decay time, times a factor.
    fn fit_gain(&mut self, waveguide: &Waveguide, factor: f64, rate_hz: f64) {
        let angle = TAU * waveguide.hz / rate_hz;
        let [min_decay, decay] = [0.0, waveguide.hz].map(|hz| waveguide.decay(hz) / factor);
        let low_pass = self.filters[self.filters.len() - 2];
        // A partial's envelope goes round at the group delay.
        let group = (self.lag(angle * 1.0001) - self.lag(angle * 0.9999)) / (2e-4 * angle);
        let gain = (-decay * group / rate_hz).exp() / low_pass.response(angle).norm();
        self.gain = gain.min((-0.5 * min_decay / waveguide.hz).exp());
    }

    /// The phase lag of the whole trip at `angle`, in radians.
    fn lag(&self, angle: f64) -> f64 {
        let filters: f64 = self.filters.iter().map(|filter| filter.response(angle).arg()).sum();
        self.samples as f64 * angle - filters
    }
}

/// The filter that makes high partials die sooner, for decay times that are multiplied by a factor.
fn low_pass(waveguide: &Waveguide, factor: f64, angle: f64) -> FirstOrderFilter {
    let nepers = (waveguide.decay(waveguide.hz) - waveguide.decay(0.0)) / waveguide.hz;
    FirstOrderFilter::low_pass(nepers.min(MAX_LOW_PASS_NEPERS) / factor, angle)
}
