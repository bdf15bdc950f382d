//! Bends and gains on ringing modes, against their closed form.

use std::f64::consts::TAU;

use eigentone_synth::{Engine, EngineSettings, Partial, Touch, TouchEvent, Voice};
use num_complex::Complex64;
use proptest::prelude::*;

use crate::pieces::{RATE_HZ, TAP, error_db};

const HOP: usize = 128;
const HOPS: usize = 300;

/// What holds through one hop.
#[derive(Debug, Clone, Copy)]
struct Setting {
    ratio: f64,
    gain: f32,
}

/// Tapped modes, whose phases are the integrals of their bent frequencies.
fn closed_form(partials: &[Partial], settings: &[Setting]) -> Vec<[f64; 2]> {
    let mut sound = vec![[0.0; 2]; HOP * HOPS];
    for partial in partials {
        let mut phase = 0.0;
        for (at, frame) in sound.iter_mut().enumerate() {
            let [before, now] = [(at / HOP).saturating_sub(1), at / HOP].map(|hop| settings[hop]);
            let [from, to] = [before.gain, now.gain].map(f64::from);
            let gain = from + (to - from) * (at % HOP) as f64 / HOP as f64;
            let turn = partial.pole.im * now.ratio / RATE_HZ;
            let size = gain * (partial.pole.re * (at as f64 + 0.5) / RATE_HZ).exp();
            let state = Complex64::from_polar(size, phase + turn / 2.0);
            *frame = [0, 1].map(|ear| frame[ear] + (partial.ears[ear] * state).re);
            phase += turn;
        }
    }
    sound
}

fn rendered(partials: &[Partial], settings: &[Setting]) -> Vec<[f32; 2]> {
    let mut engine = Engine::new(&[Voice::rigid(partials.to_vec())], EngineSettings::live(RATE_HZ));
    let mut events = [TouchEvent::new(0, 0, TAP.into())].into_iter().peekable();
    let mut sound = vec![[0.0; 2]; HOP * HOPS];
    for (hop, setting) in sound.chunks_mut(HOP).zip(settings) {
        engine.set_gains(0, [setting.gain; 2]);
        engine.touch(0, 0, 0, Touch::Bend(setting.ratio));
        engine.render(&mut events, hop);
    }
    sound
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    // Changes come at any point of a lookahead or a rebuilding, and some bodies have no lookahead.
    #[test]
    fn every_kernel_follows_bends_and_gains_with_no_jump(seed: u64, modes in 1..90_usize) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut unit = || random.f64();
        let partial = |_| {
            let ears = [(); 2].map(|()| Complex64::from_polar(unit(), TAU * unit()));
            Partial::new(1e4 * unit(), 0.3 * 100_f64.powf(unit()), 1.0, ears)
        };
        let partials: Vec<_> = (0..modes).map(partial).collect();
        let mut setting = Setting { ratio: 1.0, gain: 1.0 };
        let next = |_| {
            match random.u8(..40) {
                0 => setting.ratio = (2.0 * random.f64() - 1.0).exp2(),
                1 => setting.gain = random.f32(),
                _ => {}
            }
            setting
        };
        let settings: Vec<_> = (0..HOPS).map(next).collect();
        let error = error_db(&rendered(&partials, &settings), &closed_form(&partials, &settings));
        prop_assert!(error < -116.0, "{error:.1} dB");
    }
}

#[test]
fn a_mode_that_is_bent_past_half_the_rate_is_silent_until_it_comes_back() {
    let partials = [Partial::new(15_000.0, 9.0, 1.0, [Complex64::ONE; 2])];
    let ratio = |hop: usize| if (100..200).contains(&hop) { 2.0 } else { 1.0 };
    let settings: Vec<_> = (0..HOPS).map(|hop| Setting { ratio: ratio(hop), gain: 1.0 }).collect();
    let sound = rendered(&partials, &settings);
    let peak = |from: usize| {
        sound[HOP * from..][..100 * HOP].iter().fold(0.0, |peak, frame| frame[0].abs().max(peak))
    };
    assert_eq!(peak(100), 0.0);
    assert!((peak(200) / 1000_f32.powf(-200.0 * 128.0 / 48e3 / 9.0) - 1.0).abs() < 0.02);
}
