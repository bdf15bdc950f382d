//! MIDI files, written out byte by byte from the standard.

use eigentone_music::{MidiError, Score};
use proptest::prelude::*;

const END: &[u8] = &[0, 0xff, 0x2f, 0];
/// 96 ticks a beat.
const BEATS: [u8; 2] = [0, 96];
/// C4 at once, D4 a beat later and, by a note-on of velocity 0, nothing after that.
const TWO_NOTES: &[u8] = &[0, 0x90, 60, 100, 96, 62, 80, 96, 62, 0];

fn file(format: u8, division: [u8; 2], tracks: &[&[u8]]) -> Vec<u8> {
    let mut bytes = [b"MThd\0\0\0\x06\0", &[format, 0, tracks.len() as u8][..], &division].concat();
    for track in tracks {
        bytes.extend([b"MTrk", &(track.len() as u32 + 4).to_be_bytes(), *track, END].concat());
    }
    bytes
}

fn tempo(delta: u8, beat_us: u32) -> Vec<u8> {
    [&[delta, 0xff, 0x51, 3], &beat_us.to_be_bytes()[1..]].concat()
}

fn times_ms(bytes: &[u8]) -> Vec<i64> {
    let score = Score::parse(bytes).unwrap();
    assert_eq!(score.warnings, [""; 0]);
    score.onsets.iter().map(|onset| (onset.time_s * 1e3).round() as i64).collect()
}

#[test]
fn a_tempo_on_any_track_times_them_all() {
    assert_eq!(times_ms(&file(0, BEATS, &[TWO_NOTES])), [0, 500]);
    assert_eq!(times_ms(&file(1, BEATS, &[TWO_NOTES, &tempo(48, 1_000_000)])), [0, 750]);
}

#[test]
fn format_2_tracks_play_in_turn_at_their_own_tempos() {
    let slow = [&tempo(0, 1_000_000), TWO_NOTES].concat();
    assert_eq!(times_ms(&file(2, BEATS, &[&slow, TWO_NOTES])), [0, 1000, 2000, 2500]);
}

#[test]
fn smpte_time_ignores_tempo() {
    let track = [&tempo(0, 100), TWO_NOTES].concat();
    assert_eq!(times_ms(&file(0, [-25_i8 as u8, 40], &[&track])), [0, 96]);
    assert_eq!(times_ms(&file(0, [-29_i8 as u8, 1], &[&track])), [0, 3203]);
}

#[test]
fn rmid_is_unwrapped() {
    let inner = file(0, BEATS, &[TWO_NOTES]);
    let length = |extra: usize| ((inner.len() + extra) as u32).to_le_bytes();
    assert_eq!(
        times_ms(&[b"RIFF", &length(12), &b"RMIDdata"[..], &length(0), &inner].concat()),
        [0, 500]
    );
}

#[test]
fn running_status_carries_across_meta_and_sysex() {
    let track =
        [0, 0x90, 60, 100, 0, 0xff, 1, 1, b'x', 96, 62, 100, 0, 0xf0, 2, 1, 0xf7, 96, 64, 100];
    assert_eq!(times_ms(&file(0, BEATS, &[&track])), [0, 500, 1000]);
}

#[test]
fn channel_ten_is_marked_as_drums() {
    let score = Score::parse(&file(0, BEATS, &[&[0, 0x99, 36, 1, 0, 0x98, 36, 127]])).unwrap();
    assert_eq!(
        score.onsets.iter().map(|onset| (onset.is_drum, onset.velocity)).collect::<Vec<_>>(),
        [(true, 1), (false, 127)]
    );
}

#[test]
fn a_file_cut_anywhere_is_refused_or_warned_of() {
    let whole = file(1, BEATS, &[TWO_NOTES, TWO_NOTES]);
    // The last byte is the length of an empty End of Track, so its loss costs nothing.
    for length in 0..whole.len() - 1 {
        let is_silent = Score::parse(&whole[..length]).is_ok_and(|score| score.warnings.is_empty());
        assert!(!is_silent, "cut at {length}");
    }
    assert_eq!(Score::parse(&whole[..whole.len() - 5]).unwrap().onsets.len(), 4);
}

#[test]
fn an_unreadable_event_is_warned_of_and_the_other_tracks_play() {
    let score = Score::parse(&file(
        1,
        BEATS,
        &[&[0, 0x90, 60, 100, 0, 0xf4, 96, 0x90, 62, 100], TWO_NOTES],
    ))
    .unwrap();
    assert_eq!(score.onsets.len(), 3);
    assert!(score.warnings[0].starts_with("track 1 is damaged"), "{:?}", score.warnings);
}

#[test]
fn a_bad_smpte_offset_costs_nothing_and_a_bad_length_adds_no_note() {
    let offset = [0, 0xff, 0x54, 5, 0x7f, 99, 99, 99, 99];
    assert_eq!(times_ms(&file(0, BEATS, &[&[&offset, TWO_NOTES].concat()])), [0, 500]);
    let mut overlong = file(1, BEATS, &[TWO_NOTES, TWO_NOTES]);
    overlong[21] += 8;
    let score = Score::parse(&overlong).unwrap();
    assert!(score.onsets.len() == 2 && score.warnings.concat().contains("runs on"));
}

#[test]
fn notes_after_an_early_end_of_track_still_play() {
    assert_eq!(
        times_ms(&file(0, BEATS, &[&[TWO_NOTES, END, TWO_NOTES].concat()])),
        [0, 500, 1000, 1500]
    );
}

#[test]
fn impossible_files_are_refused() {
    assert!(matches!(Score::parse(b"<html>"), Err(MidiError::NotMidi(_))));
    assert!(matches!(Score::parse(&file(0, [0x80, 4], &[TWO_NOTES])), Err(MidiError::NotMidi(_))));
    assert_eq!(Score::parse(&file(0, [0, 0], &[TWO_NOTES])), Err(MidiError::NoDivision));
    let years = file(0, [0, 1], &[&[0xff, 0xff, 0xff, 0x7f, 0x90, 60, 64]]);
    assert!(matches!(Score::parse(&years), Err(MidiError::TooLong(_))));
}

#[test]
fn names_stay_readable_in_any_encoding() {
    let names: [(&[u8], &str); 5] = [
        ("Glöckchen ♪".as_bytes(), "Glöckchen ♪"),
        (b"Fl\xfbte \xe0 bec", "Flûte à bec"),
        (b"\x83\x7d\x83\x8a\x83\x93\x83\x6f", "マリンバ"),
        (b"\xca\xee\xeb\xee\xea\xee\xeb\xfc\xf7\xe8\xea\xe8", "Колокольчики"),
        (b"Bells\0", "Bells"),
    ];
    for (bytes, name) in names {
        let track = [&[0, 0xff, 3, bytes.len() as u8], bytes, TWO_NOTES].concat();
        assert_eq!(Score::parse(&file(0, BEATS, &[&track])).unwrap().tracks[0].name, name);
    }
}

#[test]
fn a_system_message_may_come_in_packets_or_as_an_escape() {
    let drums = [0x41, 0x10, 0x42, 0x12, 0x40, 0x11, 0x15, 0x01, 0x19, 0xf7];
    let in_packets = [&[0, 0xf0, 4], &drums[..4], &[0, 0xf7, 6], &drums[4..]].concat();
    let escaped = [&[0, 0xf7, 11, 0xf0], &drums[..]].concat();
    for events in [in_packets, escaped] {
        let score = Score::parse(&file(0, BEATS, &[&[&events, TWO_NOTES].concat()])).unwrap();
        assert!(score.onsets.len() == 2 && score.onsets.iter().all(|onset| onset.is_drum));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn corrupt_bytes_give_an_error_or_ordered_finite_times(changes in prop::collection::vec((0..1000_usize, any::<u8>()), 1..5)) {
        let mut bytes = file(1, BEATS, &[&tempo(3, 400_000), TWO_NOTES, TWO_NOTES]);
        let length = bytes.len();
        changes.into_iter().for_each(|(place, byte)| bytes[place % length] = byte);
        if let Ok(score) = Score::parse(&bytes) {
            prop_assert!(score.onsets.iter().all(|onset| onset.time_s.is_finite()));
            prop_assert!(score.onsets.is_sorted_by_key(|onset| onset.time_s));
        }
    }
}

#[test]
fn bars_and_beats_follow_the_time_signatures_and_the_tempo() {
    // A bar of 3/4, and then 6/8 at half the speed.
    let three_four = [0, 0xff, 0x58, 4, 3, 2, 24, 8];
    let six_eight = [0x82, 0x20, 0xff, 0x58, 4, 6, 3, 24, 8];
    let track =
        [&three_four[..], &six_eight, &tempo(0, 1_000_000), &[0, 0x90, 60, 100, 0x82, 0x20, 60, 0]]
            .concat();
    let beats = Score::parse(&file(0, BEATS, &[&track])).unwrap().beats;
    let marks: Vec<_> = beats
        .iter()
        .map(|beat| (beat.bar, beat.number, (beat.time_s * 1e3).round() as i64))
        .collect();
    assert_eq!(marks[..5], [(1, 1, 0), (1, 2, 500), (1, 3, 1000), (2, 1, 1500), (2, 2, 2000)]);
    assert_eq!(marks.last(), Some(&(3, 1, 4500)));
}

#[test]
fn each_note_of_an_mpe_zone_has_its_own_slide_and_pressure() {
    let zone = [0, 0xb0, 101, 0, 0, 100, 6, 0, 6, 15, 0, 1, 127];
    let first = [0, 0xb1, 74, 127, 0, 0x91, 60, 100];
    let second = [0, 0xb2, 74, 0, 0, 0x92, 62, 100, 96, 0xd2, 90, 96, 0x82, 62, 0, 0, 0xd2, 10];
    let score = Score::parse(&file(0, BEATS, &[&[&zone[..], &first, &second].concat()])).unwrap();
    let [first, second] = score.onsets[..] else { panic!() };
    assert_eq!(
        [first, second].map(|onset| (onset.expression.place(), onset.expression.hardness())),
        [(1.0, 4.0), (-1.0, 4.0)]
    );
    assert_eq!([score.pressures(&first), score.pressures(&second)], [&[][..], &[(0.5, 90)]]);
}
