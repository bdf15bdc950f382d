//! The plain kernel, which defines what the engine must output.

use num_complex::Complex64;

use crate::{Strike, Voice};

/// Renders one mode and one sample at a time, in f64. It is slow, and allocates. It has no
/// junction, so each touch counts as its [`crate::Touch::like_pulse`].
pub fn render_reference(
    voices: &[Voice],
    strikes: &[Strike],
    rate_hz: f64,
    frames: usize,
) -> Vec<[f64; 2]> {
    let mut output = vec![[0.0; 2]; frames];
    for (index, voice) in voices.iter().enumerate() {
        let voice = &voice.sampled_at(rate_hz);
        let mut impulses = vec![0.0; frames];
        for strike in strikes.iter().filter(|strike| strike.voice == index) {
            let from_onset = impulses.iter_mut().skip(strike.frame as usize);
            from_onset
                .zip(strike.touch.like_pulse(voice).samples(rate_hz))
                .for_each(|(sum, impulse)| *sum += impulse);
        }
        for partial in voice.partials.iter().filter(|partial| partial.sounds_at(rate_hz)) {
            let (step, mut state) = ((partial.pole / rate_hz).exp(), Complex64::ZERO);
            for (frame, impulse) in output.iter_mut().zip(&impulses) {
                state += partial.input * impulse;
                *frame = [0, 1].map(|ear| frame[ear] + (partial.ears[ear] * state).re);
                state *= step;
            }
        }
    }
    output
}
