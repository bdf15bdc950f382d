//! How loud each mode of a struck body is.

use std::f64::consts::LN_10;

use eigentone_instrument::voicing::VoiceReport;
use eigentone_instrument::{Exciter, Technique};
use eigentone_model::Design;
use eigentone_synth::Pulse;

/// One mode after a blow.
#[derive(Debug, Clone, Copy)]
pub(super) struct Ringing {
    pub(super) hz: f64,
    /// The amplitude at the ears just after the blow.
    pub(super) onset: f64,
    /// The rate at which the amplitude falls, per second.
    pub(super) decay: f64,
}

/// A firm blow of the design's mallet on a voice.
pub(super) fn firm_blow(design: &Design, VoiceReport { placed, .. }: &VoiceReport) -> Pulse {
    Exciter::new(placed.voice.clone(), placed.pitch_hz(), design, Technique::default(), true)
        .pulse(0.8)
}

impl Ringing {
    /// Each of a voice's modes after a blow.
    pub(super) fn all_of(
        VoiceReport { placed, modes, .. }: &VoiceReport,
        blow: Pulse,
    ) -> Vec<Self> {
        let each = placed.voice.partials.iter().zip(placed.voice.onset_amplitudes(blow));
        let ringing =
            each.map(|(partial, onset)| Self { hz: partial.hz(), onset, decay: -partial.pole.re });
        ringing.take(modes.len()).collect()
    }

    /// The energy between two times after the blow, with the ear's A weighting.
    pub(super) fn loudness(self, [from_s, to_s]: [f64; 2]) -> f64 {
        let rate = 2.0 * self.decay;
        let span_s = (to_s - from_s).max(1e-6);
        (self.onset * a_weight(self.hz)).powi(2)
            * (-rate * from_s).exp()
            * -(-rate * span_s).exp_m1()
            / rate
    }

    pub(super) fn level_db(self) -> f64 {
        20.0 * self.onset.max(f64::MIN_POSITIVE).log10()
    }

    pub(super) fn t60_s(self) -> f64 {
        3.0 * LN_10 / self.decay
    }
}

/// IEC 61672's, less its constant.
fn a_weight(hz: f64) -> f64 {
    let [a, b, c, d] = [20.6, 107.7, 737.9, 12_194.0].map(|corner| hz.hypot(corner));
    hz.powi(4) / (a * a * b * c * d * d)
}
