//! The engine against the plain kernel and against closed forms.

mod bends;
mod controls;
mod coupled;
mod pieces;

use std::f64::consts::TAU;

use eigentone_synth::{
    Engine, EngineSettings, Frame, Mallet, Partial, Pulse, Swing, Touch, TouchEvent, Voice,
    render_reference,
};
use num_complex::Complex64;
use pieces::{RATE_HZ, TAP, error_db, piece, sine, tapped_sine};
use proptest::prelude::*;
use pulp::Arch;

fn render(
    voices: &[Voice],
    events: &[TouchEvent],
    hop: usize,
    arch: Arch,
    frames: usize,
    buffer: usize,
) -> Vec<Frame> {
    let mut engine = Engine::new(voices, EngineSettings { rate_hz: RATE_HZ, hop, arch });
    let (mut events, mut output) = (events.iter().copied().peekable(), vec![[0.0; 2]; frames]);
    output.chunks_mut(buffer).for_each(|chunk| engine.render(&mut events, chunk));
    output
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    // Each within −116 dB of the plain kernel, so any two agree to −110 dB.
    #[test]
    fn every_hop_and_instruction_set_matches_the_plain_kernel(seed: u64) {
        let (voices, events) = piece(seed, 40_000);
        let exact = render_reference(&voices, &events, RATE_HZ, 40_000);
        for hop in [32, 128, 512, 4096] {
            for arch in [Arch::Scalar, Arch::new()] {
                let error = error_db(&render(&voices, &events, hop, arch, 40_000, 1000), &exact);
                prop_assert!(error < -116.0, "{error:.1} dB with a hop of {hop} on {arch:?}");
            }
        }
    }

    #[test]
    fn large_bodies_that_are_rendered_ahead_may_be_touched_at_any_time(seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        // The last body has modes that are too damped for lookahead.
        let mut body = |min_t60_s: f64| {
            let mut unit = || random.f64();
            let partial = |_| {
                let ears = [(); 2].map(|()| Complex64::from_polar(unit(), TAU * unit()));
                Partial::new(2e4 * unit(), min_t60_s * 1e3_f64.powf(unit()), unit() - 0.5, ears)
            };
            Voice::new((0..70).map(partial).collect())
        };
        let voices = [0.2, 0.2, 0.003].map(&mut body);
        let mut frames: Vec<_> = (0..16).map(|_| random.u64(..50_000)).collect();
        frames.sort_unstable();
        // Some fall within the lookahead that the last one cut short.
        let events = |touch: Touch| {
            let pair = |(index, &frame): (usize, &u64)| {
                [frame, frame + 130].map(|frame| TouchEvent::new(frame, [0, 1, 0, 1, 0, 2][index % 6], touch))
            };
            let mut all: Vec<_> = frames.iter().enumerate().flat_map(pair).collect();
            all.sort_by_key(|event| event.frame);
            all
        };
        let pulses = events(Mallet::PLASTIC.pulse(0.5, 0.2).into());
        let exact = render_reference(&voices, &pulses, RATE_HZ, 54_000);
        let swings = events(Touch::Swing(Swing { mallet: Mallet::PLASTIC, speed_m_s: 1.0 }));
        let long = render(&voices, &swings, 256, Arch::new(), 54_000, 1000);
        let long: Vec<_> = long.iter().map(|frame| frame.map(f64::from)).collect();
        for hop in [32, 128] {
            for (events, exact, max_db) in [(&pulses, &exact, -116.0), (&swings, &long, -110.0)] {
                let error = error_db(&render(&voices, events, hop, Arch::new(), 54_000, 1000), exact);
                prop_assert!(error < max_db, "{error:.1} dB with a hop of {hop}");
            }
        }
    }

    #[test]
    fn the_callers_buffer_size_changes_no_sample(seed: u64) {
        let (voices, events) = piece(seed, 9000);
        let whole = render(&voices, &events, 128, Arch::new(), 9000, 9000);
        for buffer in [1, 128, 279, 4096] {
            prop_assert!(render(&voices, &events, 128, Arch::new(), 9000, buffer) == whole);
        }
    }
}

#[test]
fn a_mode_is_a_damped_sinusoid_from_either_end_of_the_spectrum_for_thirty_seconds() {
    for hz in [0.5, 27.5, 3000.0, 23_999.0] {
        let heard = render(
            &sine(hz, 30.0),
            &[TouchEvent::new(0, 0, TAP.into())],
            512,
            Arch::new(),
            1_440_000,
            4096,
        );
        for (frame, sample) in heard.iter().enumerate().step_by(97) {
            let time_s = frame as f64 / RATE_HZ;
            let exact = tapped_sine(hz, 30.0, time_s);
            let found = Complex64::new(sample[0].into(), sample[1].into());
            assert!((found / exact - 1.0).norm() < 3e-6, "{hz} Hz at {time_s} s");
        }
    }
}

#[test]
fn an_onset_falls_on_its_sample() {
    for frame in [0, 1, 511, 512, 513, 70_001] {
        let event = TouchEvent::new(frame, 0, Mallet::YARN.pulse(0.5, 1.0).into());
        let heard = render(&sine(440.0, 1.0), &[event], 512, Arch::new(), 71_000, 300);
        assert_eq!(heard.iter().position(|sample| sample[0] != 0.0), Some(frame as usize));
    }
}

#[test]
fn thousands_of_overlapping_strikes_add_up() {
    let (voices, _) = piece(7, 2);
    let event = |index: u64| TouchEvent {
        frame: 3 * index,
        voice: 0,
        place: 0,
        touch: Mallet::YARN.pulse(0.1 + (index % 7) as f64 / 8.0, 0.2).into(),
    };
    let events: Vec<_> = (0..5000).map(event).collect();
    let mut sum = vec![[0.0; 2]; 20_000];
    for few in events.chunks(500) {
        let alone = render_reference(&voices, few, RATE_HZ, 20_000);
        sum.as_flattened_mut()
            .iter_mut()
            .zip(alone.as_flattened())
            .for_each(|(sum, sample)| *sum += sample);
    }
    assert!(error_db(&render(&voices, &events, 128, Arch::new(), 20_000, 256), &sum) < -116.0);
}

#[test]
fn a_mode_above_half_the_rate_is_silent() {
    let heard = render(
        &sine(27_000.0, 1.0),
        &[TouchEvent::new(0, 0, TAP.into())],
        128,
        Arch::new(),
        1000,
        100,
    );
    assert!(heard.iter().all(|&frame| frame == [0.0; 2]));
}

#[test]
fn modes_far_above_a_slow_pulse_pass_no_thump_whatever_their_phase() {
    let events = [TouchEvent::new(0, 0, Mallet::YARN.pulse(0.5, 1.0).into())];
    // The peak during the contact, over that of the ringing after it.
    let thump = |voice: Voice| {
        let heard = render_reference(&[voice], &events, RATE_HZ, 2000);
        let peak = |frames: &[[f64; 2]]| {
            frames.as_flattened().iter().fold(0.0, |peak, pa| pa.abs().max(peak))
        };
        peak(&heard[..200]) / peak(&heard[200..])
    };
    for ear in [Complex64::ONE, Complex64::I] {
        let partial = |index| {
            Partial::new(
                4000.0 + 370.0 * f64::from(index),
                1.0,
                1.0,
                [ear, Complex64::from_polar(0.5, 1.5) * ear],
            )
        };
        let radiated = Voice::rigid((0..20).map(partial).collect());
        let mut turned = radiated.clone();
        for (partial, turn) in turned.partials.iter_mut().zip(radiated.anti_thump_rotations()) {
            partial.ears = [0, 1].map(|ear| partial.ears[ear] * turn[ear]);
        }
        for Partial { ears: [left, right], .. } in &turned.partials {
            assert!((left.norm() - 1.0).abs() < 1e-12);
            assert!((right.norm() - 0.5).abs() < 1e-12);
        }
        assert!(thump(radiated) > 2.0);
        assert!(thump(turned) < 1.5);
    }
}

#[test]
fn a_slow_force_passes_only_its_slope_to_an_ear_that_hears_velocity() {
    // Far below a mode, its velocity is F′/ω², and F′ is at most a few times I/T².
    let (hz, duration_s) = (15_000.0, 0.008);
    let voice = Voice::rigid(vec![Partial::new(hz, 1.0, 1.0, [Complex64::ONE; 2])]);
    let event = TouchEvent::new(0, 0, Pulse { impulse_n_s: 1.0, duration_s }.into());
    let heard = render(&[voice], &[event], 128, Arch::new(), 1000, 100);
    let peak = heard.iter().fold(0.0, |peak, frame| frame[0].abs().max(peak));
    assert!(f64::from(peak) < 20.0 / (TAU * hz * duration_s).powi(2), "{peak}");
}

#[test]
fn a_low_mode_keeps_its_difference_in_phase_between_the_ears() {
    let ears = [Complex64::cis(1.0), 0.5 * Complex64::cis(2.0)];
    let [left, right] =
        Voice::rigid(vec![Partial::new(500.0, 1.0, 1.0, ears)]).anti_thump_rotations()[0];
    assert!(((ears[1] * right / (ears[0] * left)).arg() - 1.0).abs() < 1e-12);
}
