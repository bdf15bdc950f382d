//! The plain kernel, which defines what the engine must output.

use num_complex::Complex64;

use crate::{TouchEvent, Voice};

/// Renders one mode and one sample at a time, in f64. It is slow, and allocates. It has no
/// junction, so each touch counts as its [`Voice::equivalent_pulse`].
pub fn render_reference(
    voices: &[Voice],
    events: &[TouchEvent],
    rate_hz: f64,
    frames: usize,
) -> Vec<[f64; 2]> {
    let mut output = vec![[0.0; 2]; frames];
    for (index, voice) in voices.iter().enumerate() {
        let voice = &voice.sampled_at(rate_hz);
        let mut impulses = vec![0.0; frames];
        for event in events.iter().filter(|event| event.voice == index) {
            let from_onset = impulses.iter_mut().skip(event.frame as usize);
            from_onset
                .zip(voice.equivalent_pulse(event.touch).samples(rate_hz))
                .for_each(|(sum, impulse)| *sum += impulse);
        }
        for partial in voice.partials.iter().filter(|partial| partial.sounds_at(rate_hz)) {
            let step = (partial.pole / rate_hz).exp();
            let mut state = Complex64::ZERO;
            for (frame, impulse) in output.iter_mut().zip(&impulses) {
                state += partial.input * impulse;
                *frame = [0, 1].map(|ear| frame[ear] + (partial.ears[ear] * state).re);
                state *= step;
            }
        }
    }
    output
}
