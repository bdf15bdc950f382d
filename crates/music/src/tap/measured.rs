//! One measured partial.

/// A partial this far under a close neighbour is left out.
const MASKED_DB: f64 = 27.0;
/// A lossy codec hides its errors this far under a partial's energy, and within this many hertz or half its pitch.
const CODEC_ERROR_DB: f64 = 30.0;
const CODEC_ERROR_HZ: f64 = 300.0;

/// The share of its bandwidth by which a partial may be pulled. `tests/taps.rs` holds it against known tones.
const PULL_SHARE: f64 = 0.02;
const MIN_DOUBT_CENTS: f64 = 0.1;

/// One decaying tone that was measured in a recording.
#[derive(Debug, Clone, PartialEq)]
pub struct MeasuredPartial {
    /// The tone's frequency.
    pub hz: f64,
    /// The tone's level at the blow, against the strongest tone's.
    pub level_db: f64,
    /// The time to fall by 60 dB, from a line through the first 30 dB of the fall, or as much as
    /// stands clear of the noise.
    pub t60_s: f64,
    /// The stretch that was fitted, as points of seconds since the blow and level in dB.
    pub envelope: Vec<[f64; 2]>,
}

impl MeasuredPartial {
    /// The distance within which the true frequency should lie.
    ///
    /// Noise moves a tone's phase by as many radians as it moves its level by nepers, and a frequency is the slope
    /// of that phase. The blow itself also pulls a short partial, by a small share of its bandwidth.
    pub fn doubt_cents(&self) -> f64 {
        let misses_db: Vec<_> =
            self.envelope.iter().map(|&[time_s, db]| db + 60.0 * time_s / self.t60_s).collect();
        let mean_db = misses_db.iter().sum::<f64>() / misses_db.len() as f64;
        let scatter_db = (misses_db.iter().map(|db| (db - mean_db).powi(2)).sum::<f64>()
            / misses_db.len() as f64)
            .sqrt();
        let span_s = self.envelope[self.envelope.len() - 1][0] - self.envelope[0][0];
        let noise_hz = 2.0 * scatter_db / 8.686 * 2_f64.sqrt() / (std::f64::consts::TAU * span_s);
        let bandwidth_hz = 2.2 / self.t60_s;
        eigentone_model::cents(self.hz + noise_hz.hypot(PULL_SHARE * bandwidth_hz), self.hz)
            .max(MIN_DOUBT_CENTS)
    }

    /// The level where the fitted stretch starts. After clipping, the level at the blow is only extrapolated.
    pub(super) fn heard_db(&self) -> f64 {
        self.level_db - 60.0 * self.envelope[0][0] / self.t60_s
    }

    /// Whether another partial is so faint and so near that it is only this one's leakage, wobble
    /// or codec noise.
    pub(super) fn masks(&self, other: &Self, is_lossy: bool) -> bool {
        let under_db = self.level_db - other.level_db;
        // A codec's error is a burst at the blow, which is brief beside the tone that hides it.
        let briefer_db = 10.0 * (self.t60_s / other.t60_s).max(1.0).log10();
        let apart_hz = (other.hz - self.hz).abs();
        (under_db > MASKED_DB && apart_hz < 0.07 * self.hz)
            || (is_lossy
                && under_db + briefer_db > CODEC_ERROR_DB
                && apart_hz < CODEC_ERROR_HZ.max(self.hz / 2.0))
    }
}
