//! Keeping what was just played.

use eigentone_music::{Score, TakeRecorder};

const RATE_HZ: f64 = 1000.0;

/// Gives a recorder some tenths of a second at one level.
fn hear(recorder: &mut TakeRecorder, tenths: usize, level: f32) {
    (0..tenths).for_each(|_| _ = recorder.hear(&[[level; 2]; 100]));
}

fn play_note(recorder: &mut TakeRecorder, key: u8) {
    recorder.play(&[0x90, key, 100]);
    hear(recorder, 5, 0.5);
    recorder.play(&[0x80, key, 0]);
    hear(recorder, 5, 0.1);
}

fn notes(recorder: &TakeRecorder, is_whole: bool) -> Vec<(u8, i64, i64)> {
    let score = Score::parse(&recorder.take(is_whole).to_midi().unwrap()).unwrap();
    assert_eq!(score.warnings, [""; 0]);
    let ms = |time_s: f64| (1e3 * time_s).round() as i64;
    score
        .onsets
        .iter()
        .map(|onset| (onset.note.number(), ms(onset.time_s), ms(onset.end_s)))
        .collect()
}

#[test]
fn a_pause_ends_a_phrase_and_is_shortened_alike_in_the_sound_and_the_keys() {
    let mut recorder = TakeRecorder::new(RATE_HZ);
    hear(&mut recorder, 50, 0.0);
    assert!(recorder.is_empty());
    play_note(&mut recorder, 60);
    hear(&mut recorder, 600, 0.0);
    play_note(&mut recorder, 62);
    hear(&mut recorder, 10, 0.0);
    play_note(&mut recorder, 64);
    hear(&mut recorder, 600, 0.0);
    assert_eq!(notes(&recorder, false), [(62, 0, 500), (64, 2000, 2500)]);
    assert_eq!(recorder.take(false).seconds(), 3.0);
    assert_eq!(notes(&recorder, true), [(60, 0, 500), (62, 4100, 4600), (64, 6100, 6600)]);
    assert_eq!(recorder.take(true).seconds(), 7.1);
}

#[test]
fn only_five_minutes_are_kept_and_a_sound_with_no_keys_has_no_midi() {
    let mut recorder = TakeRecorder::new(RATE_HZ);
    play_note(&mut recorder, 60);
    hear(&mut recorder, 4000, 0.5);
    let take = recorder.take(true);
    assert_eq!((take.seconds(), take.to_midi()), (300.0, None));
}
