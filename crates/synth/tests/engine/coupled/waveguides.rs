//! Wires and pipes.

use super::*;

#[test]
fn a_bend_does_not_shorten_a_breath() {
    let events = [Touch::Bend(2.0), Touch::Held(Held::Breath(0.8), 1.0)]
        .map(|touch| TouchEvent::new(0, 0, touch));
    let sound = render(&[pipe(220.0, 0.0).voice()], &events, RATE_HZ, 1.6);
    let [early, last, after] =
        [0.4, 0.9, 1.5].map(|at_s| phasor(&sound, 440.0, RATE_HZ, [at_s, 0.09]).norm());
    assert!((last / early - 1.0).abs() < 0.05 && after < 0.01 * early, "{early} {last} {after}");
}

#[test]
fn a_wire_has_its_pitch_and_its_decay_from_a1_to_a7() {
    for (key, rate_hz) in
        (33..=105).flat_map(|key| [44_100.0, 48_000.0].map(|rate_hz| (key, rate_hz)))
    {
        let hz = key_hz(key);
        let sound = touched(wire(hz).voice(), TAP, rate_hz, 0.02 + 71.0 / hz);
        let [cents, t60_s] = heard(&sound, hz, rate_hz, 0.01);
        assert!(
            cents.abs() < 0.05 && (t60_s / 3.0 - 1.0).abs() < 0.01,
            "key {key}: {cents} cents, {t60_s} s"
        );
    }
}

#[test]
fn a_wire_s_stiffness_stretches_its_partials_and_its_pick_leaves_one_out() {
    for (hz, stiffness) in [(55.0, 2e-4), (220.0, 4e-4), (440.0, 1e-3)] {
        let sound = touched(Waveguide { stiffness, ..wire(hz) }.voice(), TAP, RATE_HZ, 1.0);
        for rank in [2.0, 4.0, 6.0_f64] {
            let stiff_hz = hz * rank * ((1.0 + stiffness * rank * rank) / (1.0 + stiffness)).sqrt();
            let [cents, _] = heard(&sound, stiff_hz, RATE_HZ, 0.02);
            let stretch = 1200.0 * (stiff_hz / (hz * rank)).log2();
            assert!(
                cents.abs() < 0.2 * stretch,
                "{hz} Hz, partial {rank}: {cents} of {stretch} cents"
            );
        }
    }
    let sound = touched(
        Waveguide { stiffness: 0.0, places: [0.25; 2], ..wire(100.0) }.voice(),
        TAP,
        RATE_HZ,
        0.5,
    );
    let [third, fourth] = [300.0, 400.0].map(|hz| phasor(&sound, hz, RATE_HZ, [0.0, 0.4]).norm());
    assert!(fourth < 0.01 * third);
}

#[test]
fn a_pipe_holds_its_pitch_from_c4_to_g6_and_is_silent_below_its_speaking_pressure() {
    let blown = |hz: f64, breath: f64| {
        touched(pipe(hz, 0.0).voice(), Touch::Held(Held::Breath(breath), 9.0), RATE_HZ, 1.3)
    };
    for (hz, breath) in (60..=91)
        .step_by(3)
        .chain([91])
        .flat_map(|key| [0.2, 0.6, 1.0].map(|breath| (key_hz(key), breath)))
    {
        let sound = blown(hz, breath);
        let [cents, _] = heard(&sound, hz, RATE_HZ, 1.0);
        let [first, second] =
            [hz, 2.0 * hz].map(|hz| phasor(&sound, hz, RATE_HZ, [1.0, 0.2]).norm());
        assert!(
            cents.abs() < 1.0 && first > 0.01 * breath && first > second,
            "{hz} Hz at {breath}: {cents} cents, {first}"
        );
    }
    assert!(blown(440.0, 0.101).as_flattened().iter().any(|&sample| sample != 0.0));
    assert!(blown(440.0, 0.099).as_flattened().iter().all(|&sample| sample == 0.0));
}

#[test]
fn breath_vibrato_swings_a_pipe_s_level_and_its_pitch() {
    let sound =
        touched(pipe(880.0, 0.2).voice(), Touch::Held(Held::Breath(0.8), 9.0), RATE_HZ, 2.2);
    let [below, carrier, above] =
        [875.0, 880.0, 885.0].map(|hz| phasor(&sound, hz, RATE_HZ, [0.7, 1.5]).norm());
    assert!(
        below.max(above) > 0.1 * carrier && below.max(above) < carrier,
        "{below} {carrier} {above}"
    );
}

#[test]
fn retuning_one_wire_leaves_the_tail_of_another_as_it_was() {
    let voices =
        [wire(220.0).voice().balanced([1.0, 0.0]), wire(330.0).voice().balanced([0.0, 1.0])];
    let events = [0, 1].map(|voice| TouchEvent::new(0, voice, TAP));
    let mut engine = Engine::new(&voices, EngineSettings::live(RATE_HZ));
    let mut sound = vec![[0.0; 2]; 9600];
    engine.render(&mut events.into_iter().peekable(), &mut sound[..4800]);
    engine.set_voice(1, &voices[1].clone().transposed(1.5));
    engine.touch(0, 1, 0, TAP);
    engine.render(&mut std::iter::empty().peekable(), &mut sound[4800..]);
    let undisturbed = render(&voices, &events, RATE_HZ, 0.2);
    assert!(sound.iter().zip(&undisturbed).all(|(heard, other)| heard[0] == other[0]));
    assert!(sound[9599][1] != undisturbed[9599][1]);
}

// A wave comes back f times a second, so the string decays at f·ln((1 + match)/(1 − match)).

#[test]
fn the_ring_control_changes_a_wires_decay_and_not_its_pitch() {
    for (key, ring) in [33, 57, 81, 100]
        .into_iter()
        .flat_map(|key| [0.125, 0.5, 3.0, 16.0].map(|ring| (key, ring)))
    {
        let hz = key_hz(key);
        let mut engine = Engine::new(&[wire(hz).voice()], EngineSettings::live(RATE_HZ));
        engine.set_controls(eigentone_synth::BodyControls { ring, ..Default::default() });
        let mut sound = vec![[0.0; 2]; ((0.02 + 71.0 / hz) * RATE_HZ) as usize];
        engine.render(&mut [TouchEvent::new(0, 0, TAP)].into_iter().peekable(), &mut sound);
        let [cents, t60_s] = heard(&sound, hz, RATE_HZ, 0.01);
        assert!(
            cents.abs() < 0.1 && (t60_s / (3.0 * ring) - 1.0).abs() < 0.02,
            "key {key} × {ring}: {cents} cents, {t60_s} s"
        );
    }
}
