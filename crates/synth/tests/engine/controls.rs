//! Controls that change while a body rings, and a signal that drives one, against closed forms.

use eigentone_synth::{BodyControls, Held, Pair};

use super::*;

const HOP: usize = EngineSettings::LIVE_HOP;

fn live(voices: &[Voice]) -> Engine {
    Engine::new(voices, EngineSettings::live(RATE_HZ))
}

fn hops(engine: &mut Engine, count: usize) -> Vec<Frame> {
    let mut sound = vec![[0.0; 2]; count * HOP];
    engine.render(&mut std::iter::empty().peekable(), &mut sound);
    sound
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    // Each mode's state is e^(∫λ dt), whichever kernel has it and however long it has been kept alive.
    #[test]
    fn a_body_follows_its_ring_and_pitch_through_any_changes(seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let partial = |_| Partial::new(50.0 + 9000.0 * random.f64(), 0.1 * 30_f64.powf(random.f64()), 1.0, [Complex64::ONE; 2]);
        let partials: Vec<_> = (0..70).map(partial).collect();
        let mut engine = live(&[Voice::rigid(partials.clone())]);
        let mut states = vec![Complex64::ZERO; partials.len()];
        let (mut heard, mut exact) = (Vec::new(), Vec::new());
        for change in 0..8 {
            // A gliding control never shortens the ring by more than this at once.
            let ring = [16.0, 16.0, 8.0, 4.0, 1.0, 0.3, 0.1, 16.0][change];
            let pitch = 0.5 + random.f64();
            engine.set_controls(BodyControls { pitch, ring, ..BodyControls::default() });
            if change % 3 == 0 {
                engine.touch(0, 0, 0, TAP.into());
                states.iter_mut().for_each(|state| *state += 1.0);
            }
            let count = random.usize(1..250);
            heard.extend(hops(&mut engine, count));
            let steps: Vec<_> = partials.iter().map(|partial| (Complex64::new(partial.pole.re / ring, partial.pole.im * pitch) / RATE_HZ).exp()).collect();
            let ears: Vec<_> = partials.iter().map(|partial| (Complex64::new(partial.pole.re, partial.pole.im * pitch) / (2.0 * RATE_HZ)).exp()).collect();
            for _ in 0..count * HOP {
                exact.push([states.iter().zip(&ears).map(|(state, ear)| (state * ear).re).sum(); 2]);
                states.iter_mut().zip(&steps).for_each(|(state, step)| *state *= step);
            }
        }
        let error = error_db(&heard, &exact);
        prop_assert!(error < -100.0, "{error:.1} dB");
    }
}

#[test]
fn unevenness_widens_a_pair_about_its_mean() {
    let pair = |cents: f64| {
        let partial = |(share, input): (f64, f64)| {
            Partial::new(500.0 * (share * cents / 1200.0).exp2(), 3.0, input, [Complex64::ONE; 2])
        };
        // The energies are as 1 to 4, so the first is four fifths of the way from the mean.
        let voice = Voice::rigid([(-0.8, 1.0), (0.2, 2.0)].map(partial).into());
        [Voice { pairs: vec![Pair { partials: [0, 1], waves: 2.0 }], ..voice }]
    };
    let mut engine = live(&pair(5.0));
    engine.set_controls(BodyControls { unevenness: 6.0, ..BodyControls::default() });
    engine.touch(0, 0, 0, TAP.into());
    let exact =
        render_reference(&pair(30.0), &[TouchEvent::new(0, 0, TAP.into())], RATE_HZ, 300 * HOP);
    assert!(error_db(&hops(&mut engine, 300), &exact) < -110.0);
}

#[test]
fn a_signal_holds_a_mode_at_its_steady_response() {
    let voices = sine(700.0, 0.1);
    for hz in [650.0, 700.0, 1400.0] {
        let signal: Vec<_> =
            (0..400 * HOP).map(|frame| (TAU * hz * frame as f64 / RATE_HZ).cos() as f32).collect();
        let mut engine = live(&voices).with_signal(Some(signal.into()));
        engine.touch(0, 0, 0, Touch::Held(Held::Signal { force_n: 3.0 }, 9.0));
        let sound = hops(&mut engine, 400);
        let peak = sound[200 * HOP..]
            .as_flattened()
            .iter()
            .fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
        assert!((f64::from(peak) / (3.0 * voices[0].response(hz)) - 1.0).abs() < 0.005, "{hz} Hz");
    }
}

#[test]
fn an_engine_that_is_reset_plays_as_a_new_one_does() {
    let (voices, events) = piece(5, 9000);
    let play = |engine: &mut Engine| {
        for event in &events {
            engine.touch(event.frame as usize % HOP, event.voice, 0, event.touch);
            hops(engine, 3);
        }
        hops(engine, 20)
    };
    let mut engine = live(&voices);
    let first = play(&mut engine);
    engine.touch(0, 0, 0, Touch::Bend(1.5));
    engine.touch(0, 1, 0, Touch::Fade);
    hops(&mut engine, 2);
    engine.reset();
    assert!(
        engine.is_silent()
            && hops(&mut engine, 8).as_flattened().iter().all(|&sample| sample == 0.0)
    );
    let first: Vec<_> = first.iter().map(|frame| frame.map(f64::from)).collect();
    assert!(error_db(&play(&mut engine), &first) < -110.0);
}
