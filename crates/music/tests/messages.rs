//! What each MIDI message does to a score's notes, by the figures in the specifications.

use eigentone_music::{Action, Receiver, Score};
use proptest::prelude::*;

const A4_ON: &[u8] = &[0x90, 69, 100];
const A4_OFF: &[u8] = &[0x80, 69, 0];
const GM_ON: &[u8] = &[0xf0, 0x7e, 0x7f, 9, 1, 0xf7];

/// Messages as a port would give them, or meta events, each with its time in seconds.
type Track<'a> = &'a [(u8, &'a [u8])];

/// A tick is a second, and each track ends at 20 s. A message may hold several of three bytes.
fn score(tracks: &[Track<'_>]) -> Score {
    let mut bytes = [&b"MThd\0\0\0\x06\0\x01\0"[..], &[tracks.len() as u8, 0, 1]].concat();
    for track in tracks {
        let mut events = vec![0, 0xff, 0x51, 3, 0x0f, 0x42, 0x40];
        let mut now_s = 0;
        for &(time_s, message) in track.iter().chain([&(20, &[0xff, 0x2f, 0][..])]) {
            events.push(time_s - std::mem::replace(&mut now_s, time_s));
            events.extend(match message {
                [0xf0, rest @ ..] => {
                    [&[0xf0, 0x80 | (rest.len() >> 7) as u8, rest.len() as u8 & 0x7f], rest]
                        .concat()
                }
                [0xff, ..] => message.to_vec(),
                _ => message.chunks(3).collect::<Vec<_>>().join(&0),
            });
        }
        bytes.extend([b"MTrk", &(events.len() as u32).to_be_bytes(), &events[..]].concat());
    }
    let score = Score::parse(&bytes).unwrap();
    assert_eq!(score.warnings, [""; 0]);
    score
}

fn rpn(channel: u8, number: u8, high: u8, low: u8) -> Vec<u8> {
    [[101, 0], [100, number], [6, high], [38, low]].map(|[a, b]| [0xb0 | channel, a, b]).concat()
}

fn gs(address_and_data: &[u8]) -> Vec<u8> {
    let sum = address_and_data.iter().fold(0_u8, |sum, byte| sum.wrapping_sub(*byte));
    [&[0xf0, 0x41, 0x10, 0x42, 0x12], address_and_data, &[sum & 0x7f, 0xf7]].concat()
}

/// A note's pitch at a time, in cents above A4, on an instrument in equal temperament.
fn cents_at(score: &Score, note: usize, time_s: f64) -> f64 {
    let onset = &score.onsets[note];
    let hz = onset.note.default_hz();
    let (_, ratio) = score.bends(onset, hz).take_while(|bend| bend.0 <= time_s).last().unwrap();
    (120_000.0 * (hz * ratio / 440.0).log2()).round() / 100.0
}

fn drums(score: &Score) -> Vec<bool> {
    score.onsets.iter().map(|onset| onset.is_drum).collect()
}

#[test]
fn each_tuning_message_gives_its_pitch() {
    let name = [b' '; 16];
    let table: Vec<_> = (0..128).flat_map(|key| [key, 0x10, 0]).collect();
    let two_bytes = [[0x60, 0]; 12].concat();
    let cases: [(Vec<u8>, f64); 19] = [
        (vec![0xe0, 0, 0], -200.0),
        ([rpn(0, 0, 12, 50), vec![0xe0, 0, 0x60]].concat(), 625.0),
        ([rpn(0, 0, 1, 99), vec![0xb0, 96, 0, 0xe0, 0, 0]].concat(), -200.0),
        (rpn(0, 1, 0x50, 0), 25.0),
        (rpn(0, 2, 52, 0), -1200.0),
        ([rpn(0, 2, 64, 0), vec![0xb0, 99, 0, 0xb0, 98, 2, 0xb0, 6, 70]].concat(), 0.0),
        ([rpn(0, 2, 65, 0), vec![0xe0, 0, 0, 0xb0, 121, 0, 0xb0, 6, 70]].concat(), 100.0),
        (rpn(0, 2, 127, 0), 6300.0),
        (vec![0xf0, 0x7f, 0x7f, 4, 3, 0, 0x20, 0xf7], -50.0),
        (vec![0xf0, 0x7f, 0x7f, 4, 4, 0, 67, 0xf7], 300.0),
        (vec![0xf0, 0x7f, 0, 8, 2, 0, 1, 69, 30, 0x40, 0, 0xf7], -3850.0),
        (vec![0xf0, 0x7f, 0, 8, 2, 0, 1, 69, 0x7f, 0x7f, 0x7f, 0xf7], 0.0),
        ([&[0xf0, 0x7e, 0, 8, 1, 0][..], &name, &table, &[0, 0xf7]].concat(), 12.5),
        ([&[0xf0, 0x7e, 0, 8, 5, 0, 0][..], &name, &[50; 12], &[0, 0xf7]].concat(), -14.0),
        ([&[0xf0, 0x7e, 0, 8, 8, 0, 0, 1][..], &[64; 9], &[80, 64, 64, 0xf7]].concat(), 16.0),
        ([&[0xf0, 0x7e, 0, 8, 9, 3, 0x7f, 0x7e][..], &two_bytes, &[0xf7]].concat(), 0.0),
        (gs(&[0x40, 0, 0, 0, 4, 4, 0x0f]), 7.9),
        (gs(&[&[0x40, 0x11, 0x40][..], &[14; 12]].concat()), -50.0),
        (vec![0xf0, 0x43, 0x10, 0x4c, 8, 0, 8, 66, 0xf7], 200.0),
    ];
    for (message, cents) in cases {
        assert_eq!(
            cents_at(&score(&[&[(0, &message), (1, A4_ON)]]), 0, 1.0),
            cents,
            "{message:x?}"
        );
    }
}

#[test]
fn a_channel_takes_the_tuning_program_that_it_selects() {
    let tuned = [0xf0, 0x7e, 0, 8, 7, 2, 5, 1, 69, 70, 0, 0, 0xf7];
    let select = [rpn(0, 4, 2, 0), rpn(0, 3, 5, 0)].concat();
    let score = score(&[&[(0, &tuned), (1, A4_ON), (2, &select), (3, &[0x91, 69, 100])]]);
    assert_eq!(
        [cents_at(&score, 0, 1.0), cents_at(&score, 0, 2.0), cents_at(&score, 1, 3.0)],
        [0.0, 100.0, 0.0]
    );
}

#[test]
fn bends_and_real_time_tuning_reach_a_note_whose_key_is_up_and_other_tuning_does_not() {
    let tune = |kind: u8, pitch: u8| [0xf0, kind, 0, 8, 7, 0, 0, 1, 69, pitch, 0, 0, 0xf7];
    let score = score(&[&[
        (0, A4_ON),
        (1, A4_OFF),
        (2, &[0xe0, 0, 0x60]),
        (3, &tune(0x7e, 72)),
        (4, &tune(0x7f, 71)),
        (5, &[0xe1, 0, 0]),
    ]]);
    assert_eq!(
        [1.0, 2.0, 3.0, 4.0, 5.0].map(|s| cents_at(&score, 0, s)),
        [0.0, 100.0, 100.0, 300.0, 300.0]
    );
}

#[test]
fn ports_keep_their_controllers_and_their_resets_apart() {
    let names = [[0xff, 0x21, 1, 0], [0xff, 0x21, 1, 5], [0xff, 9, 1, b'A'], [0xff, 9, 1, b'B']];
    for ports in names.chunks(2) {
        let first: Track<'_> = &[(0, &ports[0]), (0, &[0xb0, 64, 127]), (1, A4_ON), (4, A4_OFF)];
        let second: Track<'_> = &[
            (0, &ports[1]),
            (0, GM_ON),
            (0, &[0xb0, 7, 0, 0xe0, 0, 0]),
            (1, A4_ON),
            (3, &[0xb0, 120, 0]),
        ];
        let score = score(&[first, second]);
        let [kept, muted] = [0, 1].map(|note| score.onsets[note]);
        assert_eq!(score.parts[kept.part].fader.gains(96_000, 48e3), [1.0; 2]);
        assert_eq!(score.parts[muted.part].fader.gains(96_000, 48e3), [0.0; 2]);
        assert_eq!(
            [kept.damped_s, kept.silenced_s, muted.silenced_s],
            [f64::INFINITY, f64::INFINITY, 3.0]
        );
        assert!(score.bend_group(&kept).is_none() && cents_at(&score, 1, 1.0) == -200.0);
    }
}

#[test]
fn a_reset_restores_the_defaults_but_spares_other_tracks_at_its_own_tick() {
    let notes: Track<'_> = &[(0, &[0xe0, 0, 0]), (0, A4_ON), (6, A4_ON)];
    let score = score(&[notes, &[(0, GM_ON), (5, GM_ON)]]);
    assert_eq!(
        [cents_at(&score, 0, 0.0), score.onsets[0].end_s, cents_at(&score, 1, 6.0)],
        [-200.0, 5.0, 0.0]
    );
}

#[test]
fn sostenuto_holds_only_the_keys_that_were_down_and_hands_them_to_the_sustain_pedal() {
    let score = score(&[&[
        (0, A4_ON),
        (1, &[0xb0, 66, 127]),
        (2, &[0x90, 72, 100, 0xb0, 66, 100]),
        (3, &[0x80, 69, 0, 0x80, 72, 0]),
        (4, &[0xb0, 64, 127]),
        (5, &[0xb0, 66, 0]),
        (6, &[0xb0, 64, 0]),
    ]]);
    assert_eq!([0, 1].map(|note| score.onsets[note].damped_s), [6.0, 3.0]);
}

#[test]
fn a_sustain_pedal_that_goes_down_as_a_key_comes_up_is_for_the_next_note() {
    assert_eq!(score(&[&[(0, A4_ON), (1, &[0xb0, 64, 127]), (1, A4_OFF)]]).onsets[0].damped_s, 1.0);
}

#[test]
fn mode_messages_let_up_every_tracks_keys_and_only_all_sound_off_beats_the_pedal() {
    for controller in [120, 123, 124, 125, 126, 127] {
        let controls: Track<'_> =
            &[(0, &[0xb0, 64, 127]), (2, &[0xb0, controller, 0]), (4, &[0xb0, 64, 0])];
        let score = score(&[&[(1, A4_ON), (1, &[0x91, 69, 100])], controls]);
        let silenced_s = if controller == 120 { 2.0 } else { f64::INFINITY };
        let [note, other] = [0, 1].map(|note| score.onsets[note]);
        assert_eq!(
            [note.end_s, note.damped_s, note.silenced_s, other.end_s],
            [2.0, 4.0, silenced_s, 20.0]
        );
    }
}

#[test]
fn in_mono_mode_each_note_stops_the_last() {
    let score = score(&[&[
        (0, &[0xb0, 126, 1]),
        (1, A4_ON),
        (2, &[0x90, 72, 100]),
        (3, &[0xb0, 127, 0]),
        (4, A4_ON),
    ]]);
    assert_eq!([0, 1].map(|note| score.onsets[note].silenced_s), [2.0, f64::INFINITY]);
}

#[test]
fn an_mpe_zone_bends_each_note_alone_and_follows_its_master() {
    let score = score(&[&[
        (0, &rpn(15, 6, 7, 0)),
        (1, &[0x99, 69, 100, 0x9a, 69, 100, 0xbf, 64, 127]),
        (2, &[0xe9, 0, 0x48]),
        (3, &[0xef, 0, 0x60]),
        (4, &[0x89, 69, 0, 0xe9, 0, 0x40]),
        (5, &[rpn(12, 0, 12, 0), vec![0xea, 0, 0]].concat()),
        (6, &[0xbf, 64, 0]),
    ]]);
    let [first, second] = [0, 1].map(|note| score.onsets[note]);
    assert_eq!((drums(&score), first.channel, first.damped_s), (vec![false; 2], 16, 6.0));
    assert_ne!(score.bend_group(&first), score.bend_group(&second));
    assert_eq!([2.0, 3.0, 5.0].map(|s| cents_at(&score, 0, s)), [600.0, 700.0, 700.0]);
    assert_eq!([2.0, 3.0, 5.0].map(|s| cents_at(&score, 1, s)), [0.0, 100.0, -1100.0]);
}

#[test]
fn a_zone_gives_channel_ten_back_when_it_shrinks() {
    let drum: &[u8] = &[0x99, 36, 100];
    let [all, few, upper] = [rpn(0, 6, 15, 0), rpn(0, 6, 3, 0), rpn(15, 6, 6, 0)];
    let score =
        score(&[&[(0, &all), (1, drum), (2, &few), (3, drum), (4, &all), (4, &upper), (5, drum)]]);
    assert_eq!(drums(&score), [false, true, false]);
    assert_eq!(score.onsets.iter().map(|onset| onset.channel).collect::<Vec<_>>(), [1, 10, 16]);
}

#[test]
fn gs_gm2_and_xg_choose_the_drum_parts() {
    let notes: &[u8] = &[0x90, 36, 100, 0x99, 36, 100, 0x9a, 36, 100];
    let after = |messages: &[&[u8]]| {
        let track: Vec<_> = messages.iter().chain([&notes]).map(|&message| (0, message)).collect();
        drums(&score(&[&track]))
    };
    let xg_on: &[u8] = &[0xf0, 0x43, 0x10, 0x4c, 0, 0, 0x7e, 0, 0xf7];
    let [eleven, not_ten, reset] =
        [&[0x40, 0x1a, 0x15, 2], &[0x40, 0x10, 0x15, 0], &[0x40, 0, 0x7f, 0]]
            .map(|bytes| gs(bytes));
    assert_eq!(after(&[&eleven, &not_ten]), [false, false, true]);
    assert_eq!(after(&[&eleven, &not_ten, &reset]), [false, true, false]);
    assert_eq!(after(&[&[0xb0, 0, 120, 0xc0, 0], &[0xb9, 0, 121, 0xc9, 0]]), [true, false, false]);
    assert_eq!(after(&[&[0xb0, 0, 120]]), [false, true, false], "a bank waits for its program");
    assert_eq!(after(&[&[0xb0, 0, 127, 0xc0, 0]]), [false, true, false], "GS has pitches there");
    assert_eq!(
        after(&[xg_on, &[0xb0, 0, 127, 0xc0, 0], &[0xb9, 0, 0, 0xc9, 0]]),
        [true, true, false]
    );
    assert_eq!(after(&[&[0xf0, 0x43, 0x10, 0x4c, 8, 10, 7, 1, 0xf7]]), [false, true, true]);
}

#[test]
fn a_live_port_does_not_allocate_however_many_notes_its_pedals_hold() {
    let mut receiver = Receiver::with_live_ports(2);
    let mut damped = vec![0; 5000];
    let mut send = |bytes: [u8; 3]| {
        receiver.take_live(1, &bytes, |action| {
            if let Action::Damp(number) = action {
                damped[number] += 1;
            }
        })
    };
    let counted = allocation_counter::measure(|| {
        send([0xb0, 64, 127]);
        for key in (0..128).cycle().take(5000) {
            send([0x90, key, 100]);
            send([0xb0, 66, key]);
        }
        send([0xb0, 123, 0]);
        send([0xb0, 121, 0]);
    });
    assert_eq!((counted.count_total, counted.count_current), (0, 0));
    assert!(damped.iter().all(|&times| times == 1));
}

fn any_message() -> impl Strategy<Value = Vec<u8>> {
    let channel = || prop::sample::select(&[0, 1, 9, 15_u8][..]);
    let controller = prop::sample::select(&[6, 64, 66, 96, 120, 121, 123, 126, 127_u8][..]);
    let sysex = (
        prop::sample::select(vec![
            &[0x7f, 0, 8][..],
            &[0x41, 0, 0x42, 0x12, 0x40],
            &[0x43, 0x10, 0x4c, 8],
        ]),
        prop::collection::vec(prop_oneof![0..10_u8, 0..128_u8], 0..40),
    );
    prop_oneof![
        4 => (channel(), 60..63_u8, 0..3_u8).prop_map(|(channel, key, velocity)| vec![0x90 | channel, key, velocity]),
        3 => (channel(), controller, 0..128_u8).prop_map(|(channel, number, value)| vec![0xb0 | channel, number, value]),
        1 => (channel(), 0..7_u8, 0..128_u8).prop_map(|(channel, number, value)| rpn(channel, number, value, 0)),
        1 => (channel(), 0..128_u8).prop_map(|(channel, value)| vec![0xe0 | channel, 0, value]),
        1 => sysex.prop_map(|(head, rest)| [&[0xf0], head, &rest, &[0xf7]].concat()),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn whatever_is_played_a_reset_leaves_every_note_released_and_then_damped_once(
        messages in prop::collection::vec(any_message(), 0..80),
    ) {
        let mut receiver = Receiver::with_live_ports(1);
        let single = messages.iter().flat_map(|bytes| bytes.chunks(if bytes[0] == 0xf0 { bytes.len() } else { 3 }));
        let mut stages = Vec::new();
        let mut actions = Vec::with_capacity(10_000);
        for bytes in single.chain([GM_ON]) {
            let counted = allocation_counter::measure(|| receiver.take_live(0, bytes, |action| actions.push(action)));
            prop_assert!(bytes[0] == 0xf0 || (counted.count_total, counted.count_current) == (0, 0), "{bytes:x?}");
        }
        for action in actions {
            match action {
                Action::Press(press) => {
                    prop_assert!(press.number == stages.len() && press.tuning.ratio(440.0, press.bend_semitones).is_normal());
                    stages.push("down");
                }
                Action::Release(number) => prop_assert_eq!(std::mem::replace(&mut stages[number], "up"), "down"),
                Action::Damp(number) => prop_assert_eq!(std::mem::replace(&mut stages[number], "damped"), "up"),
                _ => {}
            }
        }
        prop_assert!(stages.iter().all(|&stage| stage == "damped"));
    }
}
