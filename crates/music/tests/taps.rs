//! Taps that are sums of known decaying tones, in a noisy room.

use std::f64::consts::TAU;

use eigentone_model::cents;
use eigentone_music::{Clip, Heard, Tap, TapListener};
use proptest::prelude::*;

/// A frequency, an amplitude and a T60.
type Tone = (f64, f64, f64);

/// Three seconds, with hiss at −66 dB and hum at −46 dB. Each blow has a time and a strength.
fn room(rate_hz: u32, blows: &[(f64, f64)], tones: &[Tone]) -> Clip {
    let mut random = fastrand::Rng::with_seed(1);
    let frame = |at: u32| {
        let time_s = f64::from(at) / f64::from(rate_hz);
        let ringing = |&(onset_s, strength): &(f64, f64)| {
            let age_s = (time_s - onset_s).max(0.0);
            let tone = |&(hz, size, t60_s): &Tone| {
                size * (TAU * hz * age_s).sin() * 1e-3_f64.powf(age_s / t60_s)
            };
            strength * tones.iter().map(tone).sum::<f64>()
        };
        let hum: f64 = [60.0, 180.0].iter().map(|hz| 0.005 * (TAU * hz * time_s).sin()).sum();
        let sample = blows.iter().map(ringing).sum::<f64>() + hum + 0.0017 * (random.f64() - 0.5);
        // The ears are opposed, so their sum is silent.
        [sample as f32, -sample as f32]
    };
    Clip { frames: (0..3 * rate_hz).map(frame).collect(), rate_hz, is_lossy: false }
}

fn assert_heard(tap: &Tap, tones: &[Tone]) {
    let found: Vec<_> =
        tap.partials.iter().map(|partial| (partial.hz, partial.level_db, partial.t60_s)).collect();
    assert_eq!(found.len(), tones.len(), "{found:?}");
    let loudest = tones.iter().map(|tone| tone.1).fold(0.0, f64::max);
    for (&(hz, level_db, t60_s), tone) in found.iter().zip(tones) {
        assert!(cents(hz, tone.0).abs() < 0.5, "{found:?}");
        assert!((level_db - 20.0 * (tone.1 / loudest).log10()).abs() < 1.5, "{found:?}");
        assert!((t60_s / tone.2 - 1.0).abs() < 0.1, "{found:?}");
    }
}

/// For a tap whose levels are not those of one clean blow.
fn assert_pitches_and_decays(tap: &Tap, tones: &[Tone], decay_share: f64) {
    let found: Vec<_> =
        tap.partials.iter().map(|heard| (heard.hz, heard.level_db, heard.t60_s)).collect();
    assert_eq!(found.len(), tones.len(), "{found:?}");
    for (&(hz, _, t60_s), tone) in found.iter().zip(tones) {
        assert!(
            cents(hz, tone.0).abs() < 0.5 && (t60_s / tone.2 - 1.0).abs() < decay_share,
            "{found:?}"
        );
    }
}

#[test]
fn the_loudest_of_several_blows_is_taken_up_to_the_next() {
    let tones = [(310.0, 0.3, 0.5), (1270.0, 0.5, 0.3)];
    let tap = Tap::analyze(&room(44_100, &[(0.1, 0.3), (1.0, 1.0), (2.2, 0.6)], &tones));
    assert!((tap.onset_s - 1.0).abs() < 0.002 && (tap.length_s - 1.2).abs() < 0.01);
    assert_heard(&tap, &tones);
}

#[test]
fn a_tone_that_another_piece_left_ringing_is_not_the_taps() {
    let tones = [(400.0, 0.4, 1.5), (1100.0, 0.2, 0.7)];
    let mut clip = room(48_000, &[(0.9, 1.0)], &tones);
    let other = room(48_000, &[(0.2, 1.0)], &[(490.0, 0.3, 3.0)]);
    for (frame, other) in clip.frames.iter_mut().zip(other.frames) {
        *frame = [frame[0] + other[0], frame[1] + other[1]];
    }
    assert_heard(&Tap::analyze(&clip), &tones);
}

#[test]
fn a_faint_blow_and_a_short_low_tone_are_still_found() {
    let tones = [(220.0, 0.3, 2.0), (880.5, 0.2, 1.0)];
    let faint = Tap::analyze(&room(44_100, &[(1.0, 0.08)], &tones));
    assert!((faint.onset_s - 1.0).abs() < 0.01);
    assert_heard(&faint, &tones);
    let low = [(130.8, 0.5, 0.3)];
    assert_heard(&Tap::analyze(&room(44_100, &[(0.5, 1.0)], &low)), &low);
}

#[test]
fn a_pair_that_beats_is_two_partials() {
    let tones = [(440.0, 0.4, 6.0), (445.0, 0.3, 5.0)];
    assert_heard(&Tap::analyze(&room(8000, &[(0.2, 1.0)], &tones)), &tones);
}

#[test]
fn hum_hiss_a_steady_tone_and_a_scrap_have_no_partials() {
    let steady = room(22_050, &[(-1.0, 1.0)], &[(700.0, 0.5, 1e9)]);
    let scraps =
        [1, 2, 50, 400].map(|count| Clip { frames: steady.frames[..count].into(), ..steady });
    for clip in [room(22_050, &[], &[]), steady].into_iter().chain(scraps) {
        assert_eq!(Tap::analyze(&clip).partials, []);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn the_last_of_several_quick_taps_has_every_partial(
        hz in 150.0..900.0, count in 1..=3_usize, gaps_s in prop::array::uniform3(0.2..0.4),
    ) {
        let tones = &[(hz, 0.2, 2.5), (2.76 * hz, 0.1, 1.2), (5.4 * hz, 0.05, 0.6)][..count];
        let times_s = [0, 1, 2, 3].map(|taps| 0.2 + gaps_s[..taps].iter().sum::<f64>());
        let tap = Tap::analyze(&room(44_100, &times_s.map(|time_s| (time_s, 1.0)), tones));
        prop_assert!((tap.onset_s - times_s[3]).abs() < 0.015 && tap.other_taps_s.len() == 3, "{tap:?}");
        assert_pitches_and_decays(&tap, tones, 0.1);
    }

    #[test]
    fn a_click_that_is_louder_than_the_tap_is_passed_over(hz in 150.0..900.0, click_s in 0.05..2.9_f64) {
        prop_assume!((click_s - 0.8).abs() > 0.15);
        let tones = [(hz, 0.1, 1.6), (2.76 * hz, 0.05, 0.8)];
        let mut clip = room(48_000, &[(0.8, 1.0)], &tones);
        let mut random = fastrand::Rng::with_seed(2);
        for frame in &mut clip.frames[(48e3 * click_s) as usize..][..288] {
            *frame = frame.map(|sample| sample + 1.2 * (random.f32() - 0.5));
        }
        let tap = Tap::analyze(&clip);
        prop_assert!(tap.other_taps_s.is_empty() && (tap.clicks_s[0] - click_s).abs() < 0.015);
        prop_assert!(tap.length_s > 2.1 && tap.clipped_s.is_none());
        assert_heard(&tap, &tones);
    }

    #[test]
    fn clipping_that_was_rounded_and_turned_down_is_found_and_adds_no_partial(
        hz in 150.0..900.0, drive in 2.5..5.0_f32, is_hard: bool,
    ) {
        // A tone on the room's hum is one sinusoid with it, whose decay is not the tone's.
        prop_assume!(!(178.0..182.0).contains(&hz));
        let tones = [(hz, 0.7, 2.0), (2.76 * hz, 0.3, 1.5)];
        let mut clip = room(48_000, &[(0.3, 1.0)], &tones);
        let mut smoothed = 0.0;
        for frame in &mut clip.frames {
            let driven = drive * frame[0];
            smoothed += 0.6 * (if is_hard { driven.clamp(-1.0, 1.0) } else { driven.tanh() } - smoothed);
            *frame = [0.4 * smoothed; 2];
        }
        let tap = Tap::analyze(&clip);
        prop_assert!(tap.clipped_s.is_some());
        assert_pitches_and_decays(&tap, &tones, 0.15);
    }

    #[test]
    fn a_bars_partials_are_found_after_any_silence(
        hz in 90.0..600.0, loss in 0.001..0.006, onset_s in 0.0..1.0,
        sizes in prop::array::uniform3(0.08..0.3), rate_hz in prop::sample::select(&[22_050, 48_000][..]),
    ) {
        let tones: Vec<_> = [1.0, 2.76, 5.4].into_iter().zip(sizes).map(|(ratio, size)| (ratio * hz, size, 2.2 / (loss * ratio * hz))).collect();
        assert_heard(&Tap::analyze(&room(rate_hz, &[(onset_s, 1.0)], &tones)), &tones);
    }
}

/// Three taps on a random bar, fed in as a sound card gives them.
#[test]
fn a_live_tap_is_read_within_a_third_of_a_second_and_its_doubt_holds_the_truth() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut errors = Vec::new();
    for _ in 0..40 {
        let note_hz = 110.0 * 16_f64.powf(random.f64());
        let tone = |ratio: f64| {
            (
                ratio * note_hz,
                0.02 + 0.2 * random.f64(),
                (150.0 + 300.0 * random.f64()) / (ratio * note_hz),
            )
        };
        let tones = [1.0, 3.9, 9.7].map(tone);
        let onsets_s = [0.6, 1.4, 2.2];
        let clip = room(44_100, &onsets_s.map(|onset_s| (onset_s, 1.0)), &tones);
        let mut listener = TapListener::new(clip.rate_hz);
        let mut first_readings_s = Vec::new();
        for (block, count) in clip.frames.chunks(441).zip(1..) {
            for heard in listener.push(block) {
                let tap = match heard {
                    Heard::FirstReading(tap) => {
                        first_readings_s.push(0.01 * f64::from(count));
                        tap
                    }
                    Heard::Tap(tap, _) => tap,
                    trouble => panic!("{trouble:?}"),
                };
                for &(hz, ..) in tones.iter().filter(|tone| tone.0 < 5000.0) {
                    let partial =
                        tap.partials.iter().find(|partial| cents(partial.hz, hz).abs() < 20.0);
                    errors.push(
                        partial
                            .map(|partial| (cents(partial.hz, hz).abs(), partial.doubt_cents()))
                            .unwrap_or_else(|| panic!("{hz} of {tones:?}")),
                    );
                }
            }
        }
        assert!(
            first_readings_s.len() == 3
                && first_readings_s
                    .iter()
                    .zip(onsets_s)
                    .all(|(read_s, onset_s)| read_s - onset_s < 0.33),
            "{first_readings_s:?}"
        );
    }
    let held = errors.iter().filter(|(error, doubt)| error <= doubt).count();
    let mean_doubt = errors.iter().map(|(_, doubt)| doubt).sum::<f64>() / errors.len() as f64;
    assert!(
        20 * held >= 19 * errors.len() && mean_doubt < 1.0,
        "{held} of {}, with {mean_doubt}",
        errors.len()
    );
}

#[test]
fn a_live_tap_is_heard_after_some_handling_and_if_it_beats_and_hardly_falls() {
    let bowl = [(184.0, 0.2, 40.0), (185.1, 0.03, 40.0), (1603.0, 0.05, 0.4)];
    let mut clip = room(48_000, &[(1.0, 1.0)], &bowl);
    let mut random = fastrand::Rng::with_seed(3);
    clip.frames[43_000..48_000]
        .iter_mut()
        .for_each(|frame| frame[0] += 0.05 * (random.f32() - 0.5));
    let heard = TapListener::new(48_000).push(&clip.frames);
    let Some(Heard::Tap(tap, _)) = heard.last() else { panic!("{} events", heard.len()) };
    let found_hz: Vec<_> = tap.partials.iter().map(|partial| partial.hz).collect();
    assert!(
        found_hz.len() == 2
            && (found_hz[0] - 184.0).abs() < 0.3
            && (found_hz[1] - 1603.0).abs() < 0.3,
        "{found_hz:?}"
    );
}
