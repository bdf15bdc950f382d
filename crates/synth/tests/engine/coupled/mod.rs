//! Strains, bridges and waveguides, against closed forms and for their energy.

mod bridges;
mod waveguides;

use std::f64::consts::{PI, TAU};

use eigentone_synth::{
    Base, ClampedModes, Engine, EngineSettings, Frame, Held, Jet, Load, Mallet, Motor, Partial,
    Pulse, Strain, Stresses, Touch, TouchEvent, Voice, Waveguide,
};
use num_complex::Complex64;
use proptest::prelude::*;

const RATE_HZ: f64 = 48_000.0;
const TAP: Touch = Touch::Pulse(Pulse { impulse_n_s: 1e-3, duration_s: 0.0 });

fn render(voices: &[Voice], events: &[TouchEvent], rate_hz: f64, seconds: f64) -> Vec<Frame> {
    let mut sound = vec![[0.0; 2]; (seconds * rate_hz) as usize];
    Engine::new(voices, EngineSettings::offline(rate_hz, voices))
        .render(&mut events.iter().copied().peekable(), &mut sound);
    sound
}

fn touched(voice: Voice, touch: Touch, rate_hz: f64, seconds: f64) -> Vec<Frame> {
    render(&[voice], &[TouchEvent::new(0, 0, touch)], rate_hz, seconds)
}

/// The left ear's phasor at a frequency, over a stretch of time.
fn phasor(sound: &[Frame], hz: f64, rate_hz: f64, [from_s, span_s]: [f64; 2]) -> Complex64 {
    let [from, span] = [from_s, span_s].map(|time_s| (time_s * rate_hz) as usize);
    let term = |at: usize| {
        let weight = (PI * at as f64 / span as f64).sin().powi(4) / span as f64;
        Complex64::from_polar(
            weight * f64::from(sound[from + at][0]),
            -TAU * hz * (from + at) as f64 / rate_hz,
        )
    };
    (0..span).map(term).sum()
}

/// Measures the one partial near a frequency: its cents above that frequency, and its decay time.
fn heard(sound: &[Frame], hz: f64, rate_hz: f64, from_s: f64) -> [f64; 2] {
    let [span_s, apart_s] = [60.0, 10.0].map(|cycles| (cycles / hz * rate_hz).round() / rate_hz);
    let [early, late] =
        [from_s, from_s + apart_s].map(|at_s| phasor(sound, hz, rate_hz, [at_s, span_s]));
    let change = (late / early).ln() / apart_s;
    [1200.0 * (1.0 + change.im / TAU / hz).log2(), 1000_f64.ln() / -change.re]
}

fn wire(hz: f64) -> Waveguide {
    Waveguide {
        hz,
        t60_s: 3.0,
        halving_hz: 1500.0,
        stiffness: 1e-4,
        mass_kg: 0.25 / hz,
        places: [0.13; 2],
        ears: [1.0; 2],
        load: None,
        jet: None,
    }
}

fn pipe(hz: f64, vibrato: f64) -> Waveguide {
    let jet = Some(Jet { speaking: 0.1, noise: 0.0, vibrato, vibrato_hz: 5.0 });
    Waveguide { t60_s: 69.0 / hz, halving_hz: 2.5 * hz, stiffness: 0.0, jet, ..wire(hz) }
}

/// An ideal string of 2 g, heard by its first mode's velocity.
fn string(hz: f64, t60_s: f64, modes: u32) -> ClampedModes {
    let (root, impedance) = (1e3_f64.sqrt(), 4e-3 * hz);
    let mode = |rank: u32| {
        let ears = [Complex64::from(f64::from(rank == 1)); 2];
        let rank = f64::from(rank);
        (Partial::new(rank * hz, t60_s, root * (0.3 * PI * rank).sin(), ears), root * impedance)
    };
    ClampedModes { modes: (1..=modes).map(mode).collect(), stiffness: 2.0 * hz * impedance }
}

fn key_hz(key: u8) -> f64 {
    440.0 * ((f64::from(key) - 69.0) / 12.0).exp2()
}

#[test]
fn a_bend_moves_a_ringing_wire_a_blown_pipe_and_a_bridged_string_by_its_ratio() {
    let base = Base { modes: Vec::new(), load: Some(Load::matched(300.0, 5.0, 0.01, 0.88)) };
    let cases = [
        (wire(220.0).voice(), TAP),
        (pipe(220.0, 0.0).voice(), Touch::Held(Held::Breath(0.8), 9.0)),
        (base.voice(&string(220.0, 4.0, 6), &[]), TAP),
    ];
    for (index, (voice, touch)) in cases.into_iter().enumerate() {
        let played = |ratio: f64| {
            let events =
                [TouchEvent::new(0, 0, touch), TouchEvent::new(24_000, 0, Touch::Bend(ratio))];
            let sound = render(std::slice::from_ref(&voice), &events, RATE_HZ, 1.6);
            heard(&sound, 220.0 * ratio, RATE_HZ, 0.8)[0]
        };
        let unbent_cents = played(1.0);
        for ratio in [0.5, 0.97, 1.122, 2.0] {
            let cents = played(ratio) - unbent_cents;
            assert!(cents.abs() < 0.2, "case {index}, by {ratio}: {cents} cents");
        }
    }
}

#[test]
fn one_stretched_mode_follows_duffing_s_law_and_then_returns_to_its_pitch() {
    let mode = |t60_s| Voice::new(vec![Partial::new(200.0, t60_s, 1e3, [Complex64::ONE; 2])]);
    for stretch in [0.05, 0.3, 1.0_f64] {
        let stretched =
            |t60_s| Voice { strain: Some(Strain::Uniform([stretch].into())), ..mode(t60_s) };
        let hardness = (1.0 + 4.0 * stretch * stretch).sqrt();
        let mean = (0..8).fold([1.0, (0.5 + 0.5 / hardness).sqrt()], |[a, b], _| {
            [(a + b) / 2.0, (a * b).sqrt()]
        })[0];
        let exact_hz = 200.0 * hardness.sqrt() * mean;
        let [cents, _] = heard(&touched(stretched(1e9), TAP, RATE_HZ, 0.5), exact_hz, RATE_HZ, 0.1);
        assert!(cents.abs() < 0.3, "{cents} cents from {exact_hz} Hz");
        let [cents, _] = heard(&touched(stretched(2.0), TAP, RATE_HZ, 2.0), 200.0, RATE_HZ, 1.6);
        assert!(cents.abs() < 0.05, "the tail is {cents} cents off");
    }
}

/// A random number that is spread evenly in its logarithm.
fn between(random: &mut fastrand::Rng, min: f64, max: f64) -> f64 {
    min * (max / min).powf(random.f64())
}

/// A voice of one of seven kinds, with figures from all over the documents' limits.
fn any_voice(random: &mut fastrand::Rng, kind: usize) -> Voice {
    let mut any = |min: f64, max: f64| between(random, min, max);
    let load = match any(0.5, 2.0) > 1.0 {
        true => Load::matched(any(10.0, 2e4), any(0.01, 1e4), any(1e-6, 1e3), any(1e-3, 1e3)),
        false => Load {
            mass_kg: any(1e-6, 1e4),
            hz: any(1e-3, 1e8),
            resistance_n_s_m: any(1e-9, 1e4),
            ears: [1.0; 2],
        },
    };
    let hz = any(8.0, 9000.0);
    let modes: Vec<_> = (0..12)
        .map(|_| Partial::new(any(10.0, 3e4), any(0.01, 1e4), any(0.1, 100.0), [Complex64::ONE; 2]))
        .collect();
    let strength = any(0.01, 1e4);
    let mut entries =
        |count: usize, size: f64| (0..count).map(|_| size * any(0.5, 2.0).ln()).collect::<Vec<_>>();
    let patterns: Vec<_> =
        (0..9).map(|_| [entries(78, strength), entries(12, 0.2 * f64::from(kind == 2))]).collect();
    match kind {
        0 => Voice { strain: Some(Strain::Uniform([strength; 12].into())), ..Voice::new(modes) },
        1 | 2 => Voice {
            strain: Some(Strain::Sheet(Stresses::new((0..12).collect(), &patterns).into())),
            ..Voice::new(modes)
        },
        3 => {
            Base { modes: Vec::new(), load: Some(load) }.voice(&string(hz, any(0.1, 1e4), 20), &[])
        }
        4 => {
            let voice = Base { modes, load: None }
                .voice(&string(hz, 9.0, 20), &[string(any(8.0, 9000.0), 9.0, 9)]);
            Voice { strain: Some(Strain::Uniform([strength; 20].into())), ..voice }
        }
        _ => Waveguide {
            t60_s: any(0.02, 1000.0),
            halving_hz: any(10.0, 1e6),
            stiffness: any(1e-7, 3e-3),
            places: [any(0.01, 0.99); 2],
            load: (kind == 6).then_some(load),
            ..wire(hz)
        }
        .voice(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn with_no_source_energy_never_rises(seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        for kind in 0..7 {
            let (voice, rate_hz) = (any_voice(&mut random, kind), between(&mut random, 8000.0, 384_000.0));
            let impulse_n_s = between(&mut random, 1e-4, 10.0);
            let given: f64 = voice.partials.iter().map(|partial| (partial.input * impulse_n_s).powi(2) / 2.0).sum();
            let mut engine = Engine::new(&[voice], EngineSettings::live(rate_hz));
            engine.touch(0,0, 0, Touch::Pulse(Pulse { impulse_n_s, duration_s: 0.0 }));
            let (mut sound, mut energies) = ([[0.0; 2]; 128], Vec::new());
            for hop in 0..80 {
                if hop == 40 {
                    engine.touch(0,0, 0, Touch::Held(Held::Damper { resistance_n_s_m: between(&mut random, 1e-3, 20.0), turns_per_s: 0.0 }, 9.0));
                }
                engine.render(&mut std::iter::empty().peekable(), &mut sound);
                energies.push(engine.energy(0).max(0.0));
                prop_assert!(sound.as_flattened().iter().all(|sample| sample.is_finite()));
                // A dome's modes may hold more than the whole, by what its stretching gives back.
                let modes: f64 = engine.amplitudes(0).map(|(_, size)| f64::from(size).powi(2) / 2.0).sum();
                prop_assert!(kind > 4 || modes <= if kind == 2 { 3.001 } else { 1.101 } * given, "kind {kind}");
            }
            let rise = energies.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f64::max);
            prop_assert!(rise <= 1e-9 * energies[0], "kind {kind} rose by {}", rise / energies[0]);
        }
    }
}

#[test]
fn none_of_them_allocates_or_depends_on_the_hop() {
    let voices: Vec<_> = (0..7)
        .map(|kind| any_voice(&mut fastrand::Rng::with_seed(5), kind))
        .chain([pipe(440.0, 0.1).voice()])
        .collect();
    let soft = Touch::Swing(Mallet::YARN.no_heavier_than(1e-5).swing(0.01));
    let event = |voice: usize| {
        TouchEvent::new(
            301 * voice as u64,
            voice,
            if voice == 7 { Touch::Held(Held::Breath(0.5), 0.1) } else { soft },
        )
    };
    let [short, long] = [128, 2048].map(|hop| {
        let mut engine =
            Engine::new(&voices, EngineSettings { hop, ..EngineSettings::live(RATE_HZ) });
        let (mut events, mut sound) = ((0..8).map(event).peekable(), vec![[0.0; 2]; 9600]);
        assert_eq!(
            allocation_counter::measure(|| engine.render(&mut events, &mut sound)).count_total,
            0
        );
        sound
    });
    let peak = short.as_flattened().iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
    assert!(
        peak > 0.0
            && short
                .as_flattened()
                .iter()
                .zip(long.as_flattened())
                .all(|(a, b)| (a - b).abs() < 1e-4 * peak)
    );
}

#[test]
fn a_faded_body_falls_silent_and_can_be_struck_again_as_before() {
    for voice in [
        wire(220.0).voice(),
        Voice::new(string(220.0, 9.0, 9).modes.into_iter().map(|(partial, _)| partial).collect()),
    ] {
        let events = [(0, TAP), (4096, Touch::Fade), (16_384, TAP)]
            .map(|(frame, touch)| TouchEvent::new(frame, 0, touch));
        let sound = render(&[voice], &events, RATE_HZ, 0.5);
        assert!(sound[12_000..16_384].iter().all(|frame| frame[0] == 0.0) && sound[4000][0] != 0.0);
        assert!(
            sound[..4096]
                .iter()
                .zip(&sound[16_384..])
                .all(|(first, again)| (first[0] - again[0]).abs() < 1e-6)
        );
    }
}

#[test]
fn a_live_engine_lets_the_oldest_go_when_it_has_too_much_to_do() {
    let voices: Vec<_> = (0..128).map(|key| wire(100.0 + f64::from(key)).voice()).collect();
    let mut engine = Engine::new(&voices, EngineSettings::live(RATE_HZ)).budgeted();
    let mut events =
        (0..128).map(|voice| TouchEvent::new(128 * voice as u64, voice, TAP)).peekable();
    engine.render(&mut events, &mut vec![[0.0; 2]; 24_000]);
    let is_ringing: Vec<_> = (0..128).map(|voice| engine.energy(voice) > 0.0).collect();
    assert!(is_ringing.is_sorted() && !is_ringing[0] && is_ringing[64]);
}

#[test]
fn engines_side_by_side_keep_no_more_than_one_would() {
    let voices: Vec<_> = (0..128).map(|key| wire(100.0 + f64::from(key)).voice()).collect();
    let ringing = |count: usize| {
        let mut engines: Vec<_> =
            (0..count).map(|_| Engine::new(&voices, EngineSettings::live(RATE_HZ))).collect();
        for hop in 0..200 {
            Engine::share_budget(&mut engines, |engine| engine);
            for engine in &mut engines {
                let mut events =
                    (hop < 128).then(|| TouchEvent::new(0, hop, TAP)).into_iter().peekable();
                engine.render(&mut events, &mut [[0.0; 2]; 128]);
            }
        }
        engines
            .iter()
            .map(|engine| (0..128).filter(|&voice| engine.energy(voice) > 0.0).count())
            .sum::<usize>()
    };
    assert!(ringing(1) > 32 && ringing(3) <= ringing(1) + 1);
}

#[test]
fn a_voice_that_is_saved_and_restored_renders_the_same_samples() {
    let plain =
        Voice::new(vec![Partial::new(440.0, 1.0, 2.0, [Complex64::I, Complex64::cis(1.0)])]);
    let motor = Some(Motor { hz: 5.0, partials: plain.partials.clone() });
    let pulsing = Voice { motor, extra_inputs: vec![vec![0.5]], ..plain };
    let coupled = (0..7).map(|kind| any_voice(&mut fastrand::Rng::with_seed(5), kind));
    for voice in coupled.chain([pulsing, pipe(440.0, 0.1).voice()]) {
        let restored: Voice = postcard::from_bytes(&postcard::to_stdvec(&voice).unwrap()).unwrap();
        assert_eq!(restored, voice);
        let events =
            [TAP, Touch::Held(Held::Breath(0.5), 0.1)].map(|touch| TouchEvent::new(0, 0, touch));
        let [first, again] = [voice, restored].map(|voice| render(&[voice], &events, RATE_HZ, 0.1));
        assert!(first == again && first.iter().any(|frame| frame[0] != 0.0));
    }
}
