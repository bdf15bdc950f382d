//! The junction against closed forms, an independent simulation's figures, and the law of energy.

use std::f64::consts::{PI, TAU};

use eigentone_synth::{
    Bow, Engine, EngineSettings, Held, Mallet, Motor, Partial, Pluck, Swing, Touch, TouchEvent,
    Voice, contact_s,
};
use num_complex::Complex64;
use proptest::prelude::*;

const RATE_HZ: f64 = 48_000.0;

fn render(voice: &Voice, touches: &[(f64, Touch)], seconds: f64, hop: usize) -> Vec<[f64; 2]> {
    let mut engine = Engine::new(
        std::slice::from_ref(voice),
        EngineSettings { hop, ..EngineSettings::live(RATE_HZ) },
    );
    let event = |&(time_s, touch): &(f64, Touch)| TouchEvent {
        frame: (time_s * RATE_HZ) as u64,
        voice: 0,
        place: 0,
        touch,
    };
    let mut frames = vec![[0.0; 2]; (seconds * RATE_HZ) as usize];
    engine.render(&mut touches.iter().map(event).peekable(), &mut frames);
    frames.into_iter().map(|frame| frame.map(f64::from)).collect()
}

/// A mode whose left ear hears the touched place's velocity.
fn mode(hz: f64, quality: f64, input: f64, right: f64) -> Partial {
    Partial::new(hz, 1000_f64.ln() * quality / (PI * hz), input, [input.into(), right.into()])
}

/// 0.33 m of 3 g/m at 196 Hz, with 40 modes. The right ear hears the rate of the bridge's force.
fn string(share: f64) -> Voice {
    let scale = (2.0 / (0.003 * 0.33_f64)).sqrt();
    let partial =
        |n: f64| mode(196.0 * n, 500.0 / (1.0 + n / 10.0), scale * (n * PI * share).sin(), n);
    Voice::new((1..=40).map(f64::from).map(partial).collect())
}

/// A free, thin beam of some mass, touched at a share of its length.
fn bar(hz: f64, mass_kg: f64, quality: f64, share: f64) -> Voice {
    let partial = |n: i32| {
        let root = [4.730_041, 7.853_205, 10.995_608]
            .get(n as usize)
            .copied()
            .unwrap_or((f64::from(n) + 1.5) * PI);
        let (x, decayed) = (root * share, |x: f64| (-x).exp());
        // cosh − σ·sinh, written so that it does not cancel.
        let sigma = (root.cosh() - root.cos()) / (root.sinh() - root.sin());
        let rising = (root.cos() - root.sin() - decayed(root))
            / (1.0 - decayed(2.0 * root) - 2.0 * root.sin() * decayed(root));
        let shape = x.cos() - sigma * x.sin()
            + (1.0 + sigma) / 2.0 * decayed(x)
            + rising * decayed(root - x);
        mode(hz * (root / 4.730_041).powi(2), quality, shape / mass_kg.sqrt(), 1.0)
    };
    let recoil_per_kg = (1.0 + 12.0 * (share - 0.5).powi(2)) / mass_kg;
    Voice { recoil_per_kg, ..Voice::new((0..10).map(partial).collect()) }
}

fn amplitude(frames: &[[f64; 2]], ear: usize, hz: f64) -> f64 {
    let count = frames.len() as f64;
    let term = |(index, frame): (usize, &[f64; 2])| {
        Complex64::cis(TAU * hz * index as f64 / RATE_HZ)
            * frame[ear]
            * (PI * index as f64 / count).sin().powi(2)
    };
    frames.iter().enumerate().map(term).sum::<Complex64>().norm() * 4.0 / count
}

fn elastic(mallet: Mallet, speed_m_s: f64) -> Touch {
    Touch::Swing(Swing { mallet: Mallet { loss: 0.0, ..mallet }, speed_m_s })
}

#[test]
fn on_a_heavy_body_a_mallet_stays_for_hertzs_time_and_gives_twice_its_momentum() {
    let heavy = Voice::new(vec![mode(0.5, 1e6, 1e-3, 1.0)]);
    for mallet in [Mallet::YARN, Mallet::RUBBER, Mallet::PLASTIC, Mallet::METAL] {
        for speed_m_s in [0.25, 1.0, 4.0_f64] {
            let exact_s =
                3.218 * (mallet.mass_kg / mallet.stiffness).powf(0.4) * speed_m_s.powf(-0.2);
            let touch = elastic(mallet, speed_m_s);
            assert!((contact_s(&heavy, touch, 3e6) / exact_s - 1.0).abs() < 0.01);
            let impulse = render(&heavy, &[(0.0, touch)], 0.004, 128).last().unwrap()[1] / 1e-3;
            assert!(
                (impulse / (2.0 * mallet.mass_kg * speed_m_s) - 1.0).abs() < 1e-3,
                "{mallet:?}"
            );
        }
    }
}

#[test]
fn a_wooden_bar_pushes_back_as_in_an_independent_simulation() {
    // 360 × 50 × 20 mm, 16 GPa and 900 kg/m³, with no recoil.
    let wood = Voice { recoil_per_kg: 0.0, ..bar(668.8, 0.324, 1e3, 0.43) };
    for (mallet, times_ms) in [
        (Mallet::YARN, [2.70, 2.07, 1.59]),
        (Mallet::RUBBER, [0.81, 0.61, 0.46]),
        (Mallet::PLASTIC, [0.36, 0.27, 0.21]),
    ] {
        for (speed_m_s, time_ms) in [0.25, 1.0, 4.0].into_iter().zip(times_ms) {
            let found_ms = 1e3 * contact_s(&wood, elastic(mallet, speed_m_s), 1e6);
            assert!((found_ms / time_ms - 1.0).abs() < 0.04, "{found_ms} ms, not {time_ms}");
        }
    }
}

#[test]
fn a_bowed_string_shows_helmholtz_motion_and_rings_on() {
    for force_n in [0.5, 0.8, 1.2] {
        let bow = Held::Bow(Bow::steady(0.2, force_n));
        let heard = render(&string(0.13), &[(0.0, Touch::Held(bow, 2.0))], 2.3, 128);
        let steady = &heard[72_000..96_000];
        // The ear hears the velocity after each sample's impulse, and the bow the mean of two.
        let is_slipping: Vec<_> = steady.iter().map(|frame| frame[0] < -0.4).collect();
        let slips = is_slipping.windows(2).filter(|pair| pair == &[false, true]).count();
        let share = is_slipping.iter().filter(|&&is| is).count() as f64 / steady.len() as f64;
        assert!(
            slips.abs_diff(98) <= 1 && (share - 0.13).abs() < 0.03,
            "{force_n} N: {slips}, {share}"
        );

        let near = (-150..=50).map(|tenths| 196.0 * (f64::from(tenths) / 12_000.0).exp2());
        let hz = near
            .max_by(|&a, &b| amplitude(steady, 1, a).total_cmp(&amplitude(steady, 1, b)))
            .unwrap();
        assert!((1200.0 * (hz / 196.0).log2()).abs() < 6.0, "{hz} Hz");
        // A sawtooth's rate has equal harmonics.
        let levels = [1.0, 2.0, 3.0, 4.0].map(|n| amplitude(steady, 1, n * hz));
        assert!(levels.iter().all(|level| (level / levels[0] - 1.0).abs() < 0.1), "{levels:?}");
        assert!(amplitude(&heard[100_000..], 1, 196.0) > 0.5 * levels[0]);
    }
}

#[test]
fn a_bowed_bar_grows_at_the_predicted_rate_to_the_bows_speed() {
    let mut metal = bar(240.5, 0.2916, 1.0 / 3e-4, 0.0);
    metal.partials.truncate(1);
    let (bow, Partial { pole, input, .. }) = (Bow::steady(0.1, 0.5), metal.partials[0]);
    let heard = render(&metal, &[(0.0, Touch::Held(Held::Bow(bow), 4.0))], 4.0, 512);
    let at = |time_s: f64| amplitude(&heard[(time_s * RATE_HZ) as usize..][..2400], 0, 240.5);
    let predicted = 0.5 * Bow::slope(0.1) * input * input / 2.0 + pole.re;
    assert!((predicted - 4.06).abs() < 0.01);
    assert!(((at(0.4) / at(0.1)).ln() / 0.3 / predicted - 1.0).abs() < 0.03);
    assert!((at(3.5) / 0.1 - 1.01).abs() < 0.02);
}

#[test]
fn a_pluck_leaves_each_mode_its_static_deflection() {
    let pluck =
        Pluck { force_n: 2.0, resistance_n_s_m: 0.0, draw_s: 0.2, release_s: 1e-5, roughness: 0.0 };
    let mut wire = string(0.25);
    wire.partials.iter_mut().for_each(|partial| partial.pole.re = -1e-3);
    let heard = render(&wire, &[(0.0, Touch::Pluck(pluck))], 0.5, 512);
    for (partial, n) in wire.partials.iter().zip(1..6) {
        let exact = f64::from(n) * 2.0 * partial.input.abs() / partial.pole.im;
        assert!((amplitude(&heard[12_000..], 1, partial.hz()) - exact).abs() < 5e-4, "{n}");
    }
}

#[test]
fn a_damper_adds_its_share_of_loss_and_spares_a_mode_with_a_node_there() {
    let mut voice = Voice::new(vec![mode(300.0, 1e9, 2.0, 1.0), mode(900.0, 1e9, 2.0, 1.0)]);
    (voice.partials[0].damper_input, voice.partials[1].damper_input) = (3.0, 0.0);
    let felt = Touch::Held(Held::Damper { resistance_n_s_m: 2.0, turns_per_s: 0.0 }, 9.0);
    let heard =
        render(&voice, &[(0.0, Mallet::PLASTIC.pulse(0.5, 1.0).into()), (0.05, felt)], 0.5, 512);
    let decay = |hz: f64| {
        (amplitude(&heard[4800..9600], 1, hz) / amplitude(&heard[14_400..19_200], 1, hz)).ln() / 0.2
    };
    assert!((decay(300.0) / (2.0 * 9.0 / 2.0) - 1.0).abs() < 0.01 && decay(900.0).abs() < 1e-3);
}

#[test]
fn a_tone_and_noise_reach_the_levels_of_linear_theory() {
    let voice = Voice::new(vec![mode(500.0, 20.0, 2.0, 1.0), mode(800.0, 20.0, -1.0, 0.0)]);
    // Far from every mode, the half sample of force that the ears hear would show.
    for hz in [300.0, 500.0, 640.0] {
        let tone = Held::Sweep { force_n: 3.0, hz: [hz; 2], sweep_s: 1.0 };
        let heard = render(&voice, &[(0.0, Touch::Held(tone, 1.0))], 0.5, 512);
        let found = [0, 1].map(|ear| amplitude(&heard[12_000..], ear, hz));
        assert!(
            (found[0].max(found[1]) / (3.0 * voice.response(hz)) - 1.0).abs() < 0.02,
            "{hz} Hz"
        );
    }
    // |z|² settles at φ²·S/2σ, and half of that is heard.
    let noise = Held::Noise { impulse_n_s: 0.1, cutoff_hz: f64::INFINITY, resistance_n_s_m: 0.0 };
    let heard = render(&voice, &[(0.0, Touch::Held(noise, 20.0))], 20.0, 512);
    let power = heard.iter().map(|frame| frame[1] * frame[1]).sum::<f64>() / heard.len() as f64;
    assert!((power / (4.0 * 0.01 / (4.0 * -voice.partials[0].pole.re)) - 1.0).abs() < 0.1);
}

#[test]
fn a_motor_multiplies_its_share_by_a_wave_that_keeps_time_through_every_touch() {
    let plain = Voice::new(vec![mode(440.0, 500.0, 2.0, 1.0)]);
    let motor = Some(Motor { hz: 5.0, partials: plain.clone().amplified(0.5).partials });
    let touches = [
        (0.013, Touch::Swing(Mallet::YARN.swing(0.5))),
        (0.27, Mallet::RUBBER.pulse(0.5, 1.0).into()),
        (0.4, Touch::Held(Held::Damper { resistance_n_s_m: 3.0, turns_per_s: 0.0 }, 0.1)),
    ];
    let steady = render(&plain, &touches, 0.8, 512);
    let pulsing = render(&Voice { motor, ..plain }, &touches, 0.8, 512);
    for (index, (steady, pulsing)) in steady.iter().zip(pulsing).enumerate() {
        let wave = 1.0 + 0.5 * (TAU * 5.0 * index as f64 / RATE_HZ).cos();
        assert!((pulsing[1] - steady[1] * wave).abs() < 1e-6, "{index}");
    }
}

/// Modes with next to no loss, from heavy to absurdly light, and up to half the rate.
fn lossless(random: &mut fastrand::Rng) -> Voice {
    let scale = 1e4_f64.powf(random.f64()) / 10.0;
    let partial = |_| {
        let partial =
            mode(20.0 * 1190_f64.powf(random.f64()), 1e15, scale * (random.f64() - 0.5), 1.0);
        Partial { damper_input: scale * (random.f64() - 0.5), ..partial }
    };
    Voice::new((0..20).map(partial).collect())
}

/// Σ|z|²/2 at a time, from one run for each mode, in which it alone is heard.
fn energy(voice: &Voice, touches: &[(f64, Touch)], times_s: &[f64]) -> Vec<f64> {
    let mut energies = vec![0.0; times_s.len()];
    for index in 0..voice.partials.len() {
        let mut alone = voice.clone();
        alone.partials.iter_mut().for_each(|partial| partial.ears = [1e-30.into(); 2]);
        alone.partials[index].ears = [Complex64::ONE, Complex64::I];
        let heard = render(&alone, touches, 0.1, 128);
        for (energy, time_s) in energies.iter_mut().zip(times_s) {
            *energy += heard[(time_s * RATE_HZ) as usize]
                .iter()
                .map(|part| part * part / 2.0)
                .sum::<f64>();
        }
    }
    energies
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_mallet_gives_no_more_energy_than_it_brings(seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let voice = lossless(&mut random);
        let mut power = |min: f64, max: f64| min * (max / min).powf(random.f64());
        let mallet = Mallet { mass_kg: power(1e-5, 10.0), stiffness: power(1e3, 1e13), loss: power(1e-6, 2.0) };
        let speed_m_s = power(0.01, 10.0);
        let given = energy(&voice, &[(0.0, Touch::Swing(Swing { mallet, speed_m_s }))], &[0.09])[0];
        prop_assert!(given > 0.0 && given <= 1.0001 * mallet.mass_kg * speed_m_s * speed_m_s / 2.0, "{given} J from {mallet:?}");
    }

    #[test]
    fn still_bows_and_dampers_only_take_energy(seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let (voice, mut touches) = (lossless(&mut random), vec![(0.0, Mallet::METAL.pulse(1.0, 1.0).into())]);
        for index in 1..12 {
            let [firm, twist_mobility] = [(); 2].map(|()| 1e-4 * 1e8_f64.powf(random.f64()));
            let bow = Held::Bow(Bow { speed_m_s: 0.0, force_n: firm, twist_mobility: twist_mobility * f64::from(index % 2), drift: 0.1, turns_per_s: 0.0 });
            let held = if random.bool() { bow } else { Held::Damper { resistance_n_s_m: firm, turns_per_s: 0.0 } };
            touches.push((0.002 * f64::from(index), Touch::Held(held, 0.08 * random.f64())));
        }
        let energies = energy(&voice, &touches, &(1..99).map(|ms| f64::from(ms) / 1e3).collect::<Vec<_>>());
        prop_assert!(energies.windows(2).all(|pair| pair[1] <= 1.0001 * pair[0] + 1e-9 * energies[0]), "{energies:?}");
    }

    #[test]
    fn a_bow_gives_no_more_than_its_friction_can_and_the_hop_changes_nothing(seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let voice = lossless(&mut random);
        let bow = Bow::steady(random.f64(), 1e-3 * 1e7_f64.powf(random.f64()));
        let touches = [(0.0013, Touch::Held(Held::Bow(bow), 1.0))];
        prop_assert!(energy(&voice, &touches, &[0.09])[0] <= 0.8 * bow.force_n * bow.speed_m_s * 0.09);
        prop_assert!(render(&voice, &touches, 0.1, 32) == render(&voice, &touches, 0.1, 4096));
    }
}

#[test]
fn a_rough_finger_scrapes_just_before_it_lets_go() {
    let voice = Voice::new(vec![mode(3000.0, 0.02, 2.0, 1.0)]);
    let scrape = |roughness: f64, during: std::ops::Range<usize>| {
        let pluck =
            Pluck { force_n: 2.0, resistance_n_s_m: 0.0, draw_s: 0.2, release_s: 1e-3, roughness };
        amplitude(&render(&voice, &[(0.0, Touch::Pluck(pluck))], 0.2, 512)[during], 1, 3000.0)
    };
    let [smooth, rough, rougher] = [0.0, 0.1, 0.2].map(|roughness| scrape(roughness, 9120..9600));
    assert!(
        rough > 30.0 * smooth && (rougher / rough - 2.0).abs() < 0.05,
        "{smooth}, {rough} and {rougher}"
    );
    assert!(scrape(0.1, 480..960) < rough / 30.0);
}
