//! The gain that makes each design about as loud as the next, when it is played alone.

use eigentone_music::Performance;
use eigentone_synth::{EffectChain, Effects, Mechanism, Touch, TouchEvent, Voice};

const RATE_HZ: f64 = 48_000.0;
/// The time over which a note's loudness is judged, as in a momentary loudness meter.
const HEARD_S: f64 = 0.4;
/// The root mean square of a firm note over that time, as a share of full scale.
const FIRM_RMS: f64 = 0.06;
/// A short or a very low sound is left quieter than that, so that it peaks no higher than this. The limiter
/// takes the last 3 dB, which only the blow's first moment reaches.
const MAX_PEAK: f64 = 1.3;
/// Below this the ear's weighting falls by 12 dB an octave.
const BASS_HZ: f64 = 70.0;

/// The gain from pascals to full scale, for a voice and a firm touch on it.
pub(super) fn even_gain(voice: Voice, touch: Touch) -> f64 {
    // A strain or a bridge would take tens of milliseconds to render, and the partials alone are near enough.
    let mechanism =
        voice.mechanism.filter(|mechanism| matches!(mechanism, Mechanism::Waveguide(_)));
    let voices = vec![Voice { strain: None, cascade: None, mechanism, ..voice }];
    let events = vec![TouchEvent::new(0, 0, touch)];
    let mut sound = Performance { voices, events, rate_hz: RATE_HZ, signal: None }
        .dry((HEARD_S * RATE_HZ) as usize);
    let peak_pa = sound.as_flattened().iter().fold(0.0, |peak: f32, pa| peak.max(pa.abs()));

    let weighting = Effects { low_cut_hz: Some(BASS_HZ), ..Effects::default() };
    EffectChain::new(&weighting, RATE_HZ).process(&mut sound);
    let squares: f64 = sound.as_flattened().iter().map(|&pa| f64::from(pa).powi(2)).sum();
    let rms_pa = (squares / (2 * sound.len()) as f64).sqrt();
    if peak_pa.is_normal() { (FIRM_RMS / rms_pa).min(MAX_PEAK / f64::from(peak_pa)) } else { 1.0 }
}
