//! Rendering must be safe on an audio thread.

use eigentone_synth::{
    Bow, Cascade, Engine, EngineSettings, Held, Limiter, Mallet, Motor, Pair, Partial, Player,
    Strain, Stresses, Touch, TouchEvent, Voice,
};
use num_complex::Complex64;

#[test]
fn rendering_and_limiting_do_not_allocate() {
    let partial = |index| {
        Partial::new(
            100.0 * f64::from(index),
            2.0 / f64::from(index * index),
            1.0,
            [Complex64::ONE; 2],
        )
    };
    let motor = Some(Motor { hz: 5.0, partials: vec![partial(1)] });
    let voices = [Voice { motor, ..Voice::new((1..200).map(partial).collect()) }];
    let touches = [
        Mallet::RUBBER.pulse(0.8, 1.0).into(),
        Touch::Swing(Mallet::YARN.swing(0.8)),
        Touch::Held(Held::Bow(Bow::steady(0.1, 1.0)), 9.0),
        Touch::Held(Held::Damper { resistance_n_s_m: 1.0, turns_per_s: 0.0 }, 9.0),
        Touch::Bend(1.1),
    ];
    let (mut engine, mut limiter) =
        (Engine::new(&voices, EngineSettings::offline(48_000.0, &voices)), Limiter::new(48_000.0));
    let mut events = (0..20)
        .map(|index| TouchEvent::new(2000 * index, 0, touches[index as usize % 5]))
        .peekable();
    let mut output = vec![[0.0; 2]; 48_000];

    let counted = allocation_counter::measure(|| {
        engine.render(&mut events, &mut output);
        limiter.process(&mut output);
    });
    assert_eq!(counted.count_total, 0);
    assert!(output.iter().any(|frame| frame[0] != 0.0));
}

#[test]
fn nor_does_a_body_that_is_struck_while_it_is_ahead() {
    let partial = |index| Partial::new(100.0 * f64::from(index), 2.0, 1.0, [Complex64::ONE; 2]);
    let voices = [Voice::rigid((1..200).map(partial).collect())];
    let mut engine = Engine::new(&voices, EngineSettings::live(48_000.0));
    let blow = Mallet::RUBBER.pulse(0.8, 1.0).into();
    let mut events = (0..20).map(|index| TouchEvent::new(2100 * index, 0, blow)).peekable();
    let mut output = vec![[0.0; 2]; 48_000];

    let counted = allocation_counter::measure(|| engine.render(&mut events, &mut output));
    assert_eq!(counted.count_total, 0);
    assert!(output[47_999][0] != 0.0);
}

#[test]
fn nor_does_one_whose_tables_are_rebuilt_for_a_bend_and_a_gain() {
    let partial = |index| Partial::new(100.0 * f64::from(index), 2.0, 1.0, [Complex64::ONE; 2]);
    let voices = [Voice::rigid((1..200).map(partial).collect())];
    let mut engine = Engine::new(&voices, EngineSettings::live(48_000.0));
    let blow = Mallet::RUBBER.pulse(0.8, 1.0).into();
    let mut events = [TouchEvent::new(0, 0, blow), TouchEvent::new(9000, 0, Touch::Bend(1.5))]
        .into_iter()
        .peekable();
    let mut output = vec![[0.0; 2]; 48_000];

    let counted = allocation_counter::measure(|| {
        engine.set_gains(0, [0.5, 0.0]);
        engine.render(&mut events, &mut output);
    });
    assert_eq!(counted.count_total, 0);
    assert!(output[47_999][0] != 0.0 && output[47_999][1] == 0.0);
}

#[test]
fn a_players_timed_touch_and_lift_land_on_their_samples() {
    let voice = Voice::rigid(vec![Partial::new(440.0, 1.0, 1.0, [Complex64::ONE; 2])]);
    let noise = Held::Noise { impulse_n_s: 0.01, cutoff_hz: 5000.0, resistance_n_s_m: 0.0 };
    let played = |touch: Touch, start: usize, lift: Option<usize>| {
        let (mut player, mut handle) = Player::new(48_000.0);
        let mut sound = vec![[0.0; 2]; 2000];
        player.render(&mut sound[..300]);
        let note = handle.start_note_at(start, &voice, touch).unwrap();
        lift.into_iter().for_each(|offset| handle.lift_at(offset, note));
        let counted = allocation_counter::measure(|| {
            sound.chunks_mut(331).for_each(|block| player.render(block))
        });
        assert_eq!(counted.count_total, 0);
        sound.split_off(Limiter::DELAY)
    };
    for start in [84, 85, 211, 212, 1001] {
        let sound = played(Mallet::RUBBER.pulse(0.1, 1.0).into(), start, None);
        assert_eq!(sound.iter().position(|frame| frame[0] != 0.0), Some(start));
    }
    // A tool comes off smoothly, so the sound differs only just after the lift.
    let [held, lifted] = [None, Some(777)].map(|lift| played(Touch::Held(noise, 9.0), 100, lift));
    let first_change = held.iter().zip(&lifted).position(|(held, lifted)| held != lifted);
    assert!((778..785).contains(&first_change.unwrap()), "{first_change:?}");
}

#[test]
fn a_cascade_and_a_travelling_bow_do_not_allocate() {
    let partial = |index| Partial::new(30.0 * f64::from(index), 2.0, 1.0, [Complex64::ONE; 2]);
    let patterns = [[vec![1e-3; 10], vec![0.0; 4]]];
    let voices = [Voice {
        strain: Some(Strain::Sheet(Stresses::new((0..4).collect(), &patterns).into())),
        cascade: Some(Cascade { receivers: (4..299).collect(), energy_scale_j: 1e-3 }),
        pairs: vec![Pair { partials: [0, 1], waves: 2.0 }],
        ..Voice::new((1..300).map(partial).collect())
    }];
    let bow = Bow { drift: 0.1, turns_per_s: 1.0, ..Bow::steady(0.1, 10.0) };
    let mut engine = Engine::new(&voices, EngineSettings::live(48_000.0));
    let mut events =
        [TouchEvent::new(0, 0, Touch::Held(Held::Bow(bow), 0.2))].into_iter().peekable();
    let mut output = vec![[0.0; 2]; 24_000];

    let counted = allocation_counter::measure(|| engine.render(&mut events, &mut output));
    assert_eq!(counted.count_total, 0);
    assert!(output[23_999][0] != 0.0);
}
