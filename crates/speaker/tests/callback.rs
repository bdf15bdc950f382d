//! The audio callback, as a device would call it.

use std::f64::consts::TAU;
use std::sync::mpsc;

use eigentone_speaker::{AudioCallback, RenderAhead};
use eigentone_synth::{Frame, Held, Partial, Player, Pulse, Touch, Voice};
use num_complex::Complex64;

const TAP: Pulse = Pulse { impulse_n_s: 0.25, duration_s: 0.0 };

fn tone(hz: f64, t60_s: f64) -> Voice {
    let ears = [Complex64::ONE, Complex64::from(0.5)];
    Voice::rigid(vec![Partial::new(hz, t60_s, 1.0, ears)])
}

#[test]
fn the_callback_neither_allocates_nor_frees() {
    let (player, mut handle) = Player::new(48_000.0);
    let (mut callback, mut buffer, mut loudest) =
        (AudioCallback::new(player, 2), vec![0.0; 2 * 1500], 0.0_f32);
    let mut voice = tone(100.0, 3.0);
    voice.partials.extend((2..400).flat_map(|n| tone(50.0 * f64::from(n), 0.02).partials));
    // More notes than there are slots, in bursts longer than the queue.
    for burst in [1, 1, 40, 0, 3, 600, 600, 0, 1] {
        let notes: Vec<_> = (0..burst).filter_map(|_| handle.start_note(&voice, TAP)).collect();
        notes.first().into_iter().for_each(|&note| handle.damp(note));
        handle.set_volume(0.5);
        let counted = allocation_counter::measure(|| callback.fill(&mut buffer, |sample| sample));
        assert_eq!((counted.count_total, counted.count_current), (0, 0));
        loudest = buffer.iter().fold(loudest, |peak, sample| peak.max(sample.abs()));
    }
    assert!((0.1..1.0).contains(&loudest), "{loudest}");
}

#[test]
fn the_last_32_notes_ring_together() {
    let (mut player, mut handle) = Player::new(48_000.0);
    let notes: Vec<_> =
        (0..33).map(|_| handle.start_note(&tone(440.0, 100.0), TAP).unwrap()).collect();
    (0..100).for_each(|_| player.render(&mut [[0.0; 2]; 480]));
    let amplitude = |&note| handle.amplitudes(note).unwrap().next().unwrap();
    let amplitudes: Vec<_> = notes.iter().map(amplitude).collect();
    assert!(
        amplitudes[0] < 0.01 && amplitudes[1..].iter().all(|&amplitude| amplitude > 0.2),
        "{amplitudes:?}"
    );
}

#[test]
fn a_damped_note_gives_up_its_place_among_the_32() {
    let (mut player, mut handle) = Player::new(48_000.0);
    let voice = tone(440.0, 100.0);
    let notes: Vec<_> = (0..31).map(|_| handle.start_note(&voice, TAP).unwrap()).collect();
    for _ in 0..100 {
        let tap = handle.start_note(&voice, TAP).unwrap();
        player.render(&mut [[0.0; 2]; 480]);
        handle.damp(tap);
    }
    let amplitude = |&note| handle.amplitudes(note).unwrap().next().unwrap();
    let amplitudes: Vec<_> = notes.iter().map(amplitude).collect();
    assert!(amplitudes.iter().all(|&amplitude| amplitude > 0.2), "{amplitudes:?}");
}

#[test]
fn a_note_that_is_damped_before_its_scheduled_start_does_not_ring() {
    let (mut player, mut handle) = Player::new(48_000.0);
    handle.schedule(Some(2400));
    let [damped, left] = [(); 2].map(|()| handle.start_note(&tone(440.0, 100.0), TAP).unwrap());
    handle.schedule(None);
    handle.damp(damped);
    (0..100).for_each(|_| player.render(&mut [[0.0; 2]; 480]));
    let amplitude = |note| handle.amplitudes(note).unwrap().next().unwrap();
    assert!(amplitude(damped) < 0.01 && amplitude(left) > 0.2, "{}", amplitude(damped));
}

#[test]
fn a_full_queue_loses_no_release() {
    let noise = Held::Noise { impulse_n_s: 0.1, cutoff_hz: 1000.0, resistance_n_s_m: 0.0 };
    for is_damped in [false, true] {
        let (mut player, mut handle) = Player::new(48_000.0);
        let note =
            handle.start_note(&tone(440.0, 0.05), Touch::Held(noise, f64::INFINITY)).unwrap();
        let mut sound = vec![[0.0; 2]; 48_000];
        player.render(&mut sound);
        assert!(sound[47_999][0] != 0.0);
        (0..1000).for_each(|_| handle.adjust(note, noise));
        if is_damped {
            handle.damp(note)
        } else {
            handle.lift(note)
        }
        let counted = allocation_counter::measure(|| player.render(&mut sound));
        assert_eq!((counted.count_total, counted.count_current), (0, 0));
        assert_eq!(sound[47_999], [0.0; 2]);
    }
}

#[test]
fn any_rate_buffer_and_number_of_channels_plays_the_damped_cosine() {
    for (rate_hz, frames, channels) in [(8e3, 1, 1), (44.1e3, 441, 2), (192e3, 4096, 6)] {
        let (player, mut handle) = Player::new(rate_hz);
        let note = handle.start_note(&tone(440.0, 2.0), TAP).unwrap();
        let (mut callback, mut samples) =
            (AudioCallback::new(player, channels), vec![9.0; 8192 * channels]);
        samples.chunks_mut(frames * channels).for_each(|buffer| callback.fill(buffer, f64::from));

        let envelope = |time_s: f64| 0.25 * 1000_f64.powf(-time_s / 2.0);
        let gains = if channels == 1 { [0.75, 0.0] } else { [1.0, 0.5] };
        for (index, frame) in
            samples.chunks(channels).skip(eigentone_synth::Limiter::DELAY).enumerate()
        {
            let time_s = index as f64 / rate_hz;
            // The tap is in the middle of the step that ends on the first sample.
            let exact = envelope(time_s) * (TAU * 440.0 * (time_s + 0.5 / rate_hz)).cos();
            for (channel, sample) in frame.iter().enumerate() {
                assert!((sample - exact * gains.get(channel).unwrap_or(&0.0)).abs() < 1e-4);
            }
        }
        let shown = handle.amplitudes(note).unwrap().next().unwrap();
        assert!((f64::from(shown) / envelope(8192.0 / rate_hz) - 1.0).abs() < 1e-3);
        assert_eq!(handle.take_output().len(), 8192.min(rate_hz as usize));
    }
}

#[test]
fn a_damped_note_fades_to_silence_without_a_click() {
    let (player, mut handle) = Player::new(48_000.0);
    let (mut callback, mut samples) = (AudioCallback::new(player, 1), vec![0.0; 20_000]);
    let note = handle.start_note(&tone(100.0, 60.0), TAP).unwrap();
    callback.fill(&mut samples[..5000], f64::from);
    handle.damp(note);
    callback.fill(&mut samples[5000..], f64::from);

    let steepest = 0.25 * 0.75 * TAU * 100.0 / 48_000.0;
    assert!(samples[1000..].windows(2).all(|pair| (pair[1] - pair[0]).abs() < 1.05 * steepest));
    assert!(samples[5200..5700].iter().any(|sample| sample.abs() > 0.05));
    assert!(samples[12_000..].iter().all(|&sample| sample == 0.0));
}

#[test]
fn a_source_that_stalls_is_rendered_ahead_and_never_holds_up_the_callback() {
    let (allow, allowed) = mpsc::channel();
    let start = move || {
        let mut count = 0.0;
        move |block: &mut [Frame]| {
            let _ = allowed.recv();
            for frame in block {
                count += 1.0;
                *frame = [count; 2];
            }
        }
    };
    let (mut callback, mut heard) =
        (AudioCallback::new(RenderAhead::new(48_000.0, start), 1), Vec::new());
    let mut listen_until = |frames: usize| loop {
        let mut buffer = [-1.0; 700];
        let counted = allocation_counter::measure(|| callback.fill(&mut buffer, |sample| sample));
        assert_eq!(counted.count_total, 0);
        heard.extend(buffer.into_iter().filter(|&sample| sample != 0.0));
        if heard.len() >= frames {
            return heard.len();
        }
        std::thread::yield_now();
    };
    assert_eq!(listen_until(0), 0);
    (0..5).for_each(|_| allow.send(()).unwrap());
    assert_eq!(listen_until(1280), 1280);
    drop(allow);
    listen_until(20_000);
    assert!(heard.iter().zip(1..).all(|(&sample, count)| sample == count as f32));
}
