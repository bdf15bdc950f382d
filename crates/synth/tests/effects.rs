//! The output chain against closed forms.

use std::f64::consts::TAU;

use eigentone_synth::{EffectChain, Effects, Frame, ReverbSettings, RoomSettings};

const RATE_HZ: f64 = 48_000.0;

fn passed(effects: &Effects, mut frames: Vec<Frame>) -> Vec<Frame> {
    let mut chain = EffectChain::new(effects, RATE_HZ);
    let counted = allocation_counter::measure(|| {
        frames.chunks_mut(777).for_each(|chunk| chain.process(chunk));
    });
    assert_eq!(counted.count_total, 0);
    frames
}

fn signal(seconds: f64, sample: impl Fn(f64) -> f64) -> Vec<Frame> {
    let frame = |index: u32| [sample(f64::from(index) / RATE_HZ) as f32; 2];
    (0..(seconds * RATE_HZ) as u32).map(frame).collect()
}

fn level_db(frames: &[Frame], [from_s, to_s]: [f64; 2]) -> f64 {
    let frames = &frames[(from_s * RATE_HZ) as usize..(to_s * RATE_HZ) as usize];
    let power: f64 = frames.iter().map(|frame| f64::from(frame[0]).powi(2)).sum();
    10.0 * (power / frames.len() as f64).log10()
}

#[test]
fn the_cuts_are_butterworths() {
    let effects =
        Effects { low_cut_hz: Some(100.0), high_cut_hz: Some(1000.0), ..Effects::default() };
    for hz in [25.0, 100.0, 300.0, 1000.0, 2000.0_f64] {
        let exact_db = -10.0 * ((1.0 + (100.0 / hz).powi(4)) * (1.0 + (hz / 1e3).powi(4))).log10();
        let heard =
            passed(&effects, signal(1.0, |time_s| 2_f64.sqrt() * (TAU * hz * time_s).sin()));
        assert!((level_db(&heard, [0.6, 1.0]) - exact_db).abs() < 0.1, "{hz} Hz");
    }
}

#[test]
fn the_gate_passes_a_note_whole_until_it_falls_below_the_threshold() {
    let note = signal(2.0, |time_s| 0.01_f64.powf(time_s) * (TAU * 200.0 * time_s).sin());
    let heard = passed(&Effects { gate_db: Some(-40.0), ..Effects::default() }, note.clone());
    assert!(heard[48..46_000] == note[48..46_000]);
    assert!(heard[54_000..].iter().all(|frame| *frame == [0.0; 2]));
}

#[test]
fn the_reverb_keeps_its_decay_time_and_its_ears_differ() {
    for t60_s in [0.7, 3.0] {
        let effects = Effects {
            reverb: Some(ReverbSettings { mix: 1.0, t60_s }),
            high_cut_hz: Some(500.0),
            ..Effects::default()
        };
        let heard = passed(&effects, signal(t60_s, |time_s| f64::from(time_s == 0.0)));
        // Schroeder's integral, of all that is still to come.
        let left_db = |share: f64| {
            let rest = heard[(share * t60_s * RATE_HZ) as usize..].as_flattened();
            10.0 * rest.iter().map(|&sample| f64::from(sample).powi(2)).sum::<f64>().log10()
        };
        let [early, late] = [0.2, 0.7].map(left_db);
        assert!((early - late - 30.0).abs() < 1.5, "{} dB", early - late);
        let sum = |term: fn(&Frame) -> f32| heard.iter().map(term).sum::<f32>();
        assert!(sum(|frame| frame[0] * frame[1]).abs() < 0.2 * sum(|frame| frame[0] * frame[0]));
    }
}

#[test]
fn the_room_is_the_plain_sum_of_its_echoes() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut noise =
        |count: usize| (0..count).map(|_| [(); 2].map(|()| random.f32() - 0.5)).collect::<Vec<_>>();
    let (response, dry) = (noise(9000), noise(20_000));
    let heard = passed(
        &Effects {
            room: Some(RoomSettings { mix: 1.0, response: response.clone().into() }),
            ..Effects::default()
        },
        dry.clone(),
    );
    for (index, ear) in (0..dry.len()).step_by(131).flat_map(|index| [(index, 0), (index, 1)]) {
        let echoes = dry[..=index].iter().rev().zip(&response);
        let exact: f32 = echoes.map(|(dry, echo)| dry[ear] * echo[ear]).sum();
        assert!((heard[index][ear] - exact).abs() < 1e-3);
    }
}

#[test]
fn the_small_room_dies_in_its_time_and_widens_the_sound_without_changing_its_sum() {
    let effects = Effects { has_small_room: true, ..Effects::default() };
    let burst = |time_s: f64| {
        let tones = (0..200).map(|tone| (TAU * (300.0 + 5.3 * f64::from(tone)) * time_s).cos());
        tones.sum::<f64>() * (-(time_s * 1e3).powi(2)).exp()
    };
    let dry = signal(0.8, burst);
    let heard = passed(&effects, dry.clone());
    let fall_db = level_db(&heard, [0.15, 0.3]) - level_db(&heard, [0.45, 0.6]);
    assert!((fall_db - 30.0).abs() < 1.5, "{fall_db}");

    let energy = |of: fn(f32, f32, f32) -> f32| {
        heard
            .iter()
            .zip(&dry)
            .map(|([left, right], dry)| of(*left, *right, dry[0]).powi(2))
            .sum::<f32>()
    };
    let direct = energy(|_, _, dry| dry);
    assert!(energy(|left, right, dry| (left + right) / 2.0 - dry) < 0.02 * direct);
    assert!((0.1..0.25).contains(&(energy(|left, right, _| (left - right) / 2.0) / direct)));
}
