//! Strings on a load or a board.

use super::*;

#[test]
fn a_string_on_a_broad_resonance_decays_by_its_reflection() {
    let (hz, matching) = (200.0, 0.01_f64);
    let exact_s = 1000_f64.ln() / (hz * ((1.0 + matching) / (1.0 - matching)).ln());
    let load = |impedance: f64| Some(Load::matched(hz, 0.05, matching, impedance));
    let modal = Base { modes: Vec::new(), load: load(0.8) }.voice(&string(hz, 1e9, 100), &[]);
    let looped = Waveguide { t60_s: 1e9, load: load(0.5), ..wire(hz) }.voice();
    for voice in [modal, looped] {
        let foretold_s = voice.partials[0].t60_s();
        let [_, t60_s] = heard(&touched(voice, TAP, RATE_HZ, 0.5), hz, RATE_HZ, 0.05);
        assert!(
            [t60_s, foretold_s].iter().all(|found_s| (found_s / exact_s - 1.0).abs() < 0.005),
            "{t60_s} {foretold_s} {exact_s}"
        );
    }
}

// Two resonances in unison part by √(2·match/(π·Q)) of their frequency.
#[test]
fn a_string_in_unison_with_a_light_body_howls_as_a_wolf() {
    let (hz, q, matching) = (180.0, 200.0, 0.3);
    let apart_hz = hz * (2.0 * matching / (PI * q)).sqrt();
    let load = Load::matched(hz, q, matching, 4e-3 * hz);
    let board = Partial::new(hz, 2.2 * q / hz, load.mass_kg.powf(-0.5), [Complex64::ZERO; 2]);
    let voices = [
        Base { modes: Vec::new(), load: Some(load) }.voice(&string(hz, 20.0, 60), &[]),
        Base { modes: vec![board], load: None }.voice(&string(hz, 20.0, 60), &[]),
        Waveguide { t60_s: 20.0, load: Some(Load::matched(hz, q, matching, 0.5)), ..wire(hz) }
            .voice(),
    ];
    for voice in voices {
        let sound = touched(voice, TAP, RATE_HZ, 3.0);
        let size = |off_hz: f64| phasor(&sound[..], hz + off_hz, RATE_HZ, [0.0, 3.0]).norm();
        let peak = |side: f64| {
            (20..50)
                .map(|step| side * 0.1 * f64::from(step))
                .max_by(|&a, &b| size(a).total_cmp(&size(b)))
                .unwrap()
        };
        let [low, high] = [-1.0, 1.0].map(peak);
        assert!(
            ((high - low) / apart_hz - 1.0).abs() < 0.04,
            "{low} and {high} Hz, for {apart_hz}"
        );
        assert!(size(0.0) < 0.1 * size(low).min(size(high)));
    }
}

#[test]
fn a_bridge_moves_a_pitch_as_it_foretells_and_passes_it_to_a_string_in_sympathy() {
    let board = [170.0, 260.0, 410.0].map(|hz| Partial::new(hz, 0.3, 3.0, [Complex64::ZERO; 2]));
    let base = Base { modes: board.into(), load: None };
    let voice = base.voice(&string(220.0, 5.0, 80), &[]);
    let lowest = voice.partials[0];
    assert!((1200.0 * (lowest.hz() / 220.0).log2()).abs() > 1.0);
    let [cents, t60_s] = heard(&touched(voice, TAP, RATE_HZ, 1.5), lowest.hz(), RATE_HZ, 1.0);
    assert!(
        cents.abs() < 0.02 && (t60_s / lowest.t60_s() - 1.0).abs() < 0.01,
        "{cents} cents, {t60_s} s"
    );

    let left = |listener_hz: f64| {
        let voice = base.voice(&string(220.0, 5.0, 20), &[string(listener_hz, 5.0, 20)]);
        let mut engine = Engine::new(&[voice], EngineSettings::live(RATE_HZ));
        engine.render(
            &mut [TouchEvent::new(0, 0, TAP)].into_iter().peekable(),
            &mut vec![[0.0; 2]; 24_000],
        );
        engine.amplitudes(0).find_map(|(index, size)| (index == 20).then_some(size)).unwrap()
    };
    assert!(left(220.0) > 10.0 * left(247.0));
}

// With ÿ + ω²(y + 2h²y³) = 0 from a speed v, the period is an elliptic integral.
