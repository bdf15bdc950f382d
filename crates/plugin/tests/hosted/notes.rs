//! When notes sound, and at which pitch.

use clack_host::events::event_types::NoteExpressionType as Kind;
use eigentone_daw::Parameter;
use eigentone_music::peak;
use serde_json::json;

use crate::daw::Sent::{Choke, Express, Midi, Off, On, SysEx};
use crate::daw::{Daw, MULTI_OUT, STEREO};
use crate::designs::{Folder, ensemble, set, tone};
use crate::listening::{assert_pitch, at, key_hz, level_db, levels_db, t60_s};
use crate::{RATE_HZ, bouncing, entry};

#[test]
fn a_new_instance_is_the_marimba_and_a_bounce_waits_for_its_first_note() {
    let mut daw = Daw::new(&entry(), STEREO);
    daw.activate(RATE_HZ, 256);
    daw.set_offline(true);
    let sound = daw.bounce(&[(0, On(48, 1))], 0.5);
    assert_pitch(&sound, key_hz(48.0), 0.2, 2.0);
    assert_pitch(&sound, 4.0 * key_hz(48.0), 0.02, 2.0);
    assert!((0.05..0.9).contains(&peak(&sound)));
}

#[test]
fn a_note_starts_on_its_sample_at_any_rate_and_no_block_size_changes_any_sample() {
    let folder = Folder::new();
    let mut daw = bouncing(folder.tone());
    let mut random = fastrand::Rng::with_seed(1);
    for rate_hz in [8000.0, 44_100.0, 96_000.0, 192_000.0] {
        let frame = random.usize(..700);
        let events =
            [(frame, On(69, 1)), (frame + 301, Midi([0xe0, 0, 96])), (frame + 302, On(72, 2))];
        daw.activate(rate_hz, 4096);
        let whole = daw.bounce(&events, 0.3);
        let onset = whole.iter().position(|ears| ears[0].abs() > 1e-12);
        assert_eq!(onset, Some(frame), "at {rate_hz} Hz");
        for block in [1, 37, 64, 1000] {
            daw.activate(rate_hz, block);
            assert!(daw.bounce(&events, 0.3) == whole, "blocks of {block} at {rate_hz} Hz");
        }
    }
}

#[test]
fn the_sound_has_died_away_within_the_tail_and_a_reset_ends_it_at_once() {
    let folder = Folder::new();
    let mut daw = bouncing(folder.tone());
    daw.set(Parameter::Room, "100 % hall");
    let sound = daw.bounce(&[(0, On(69, 1))], 14.0);
    let tail_s = daw.tail_s();
    assert!((9.0..13.0).contains(&tail_s) && peak(&sound[at(tail_s)..]) < 1e-3 * peak(&sound));
    daw.bounce(&[(0, Midi([0xb0, 64, 127])), (0, On(69, 1))], 0.5);
    assert_eq!(peak(&daw.bounce(&[], 0.5)), 0.0);
    let again = daw.bounce(&[(0, On(69, 1))], 1.0);
    assert!(crate::listening::difference_db(&again, &sound) < -110.0);
}

#[test]
fn bends_and_mpe_move_only_their_own_notes() {
    let folder = Folder::new();
    let mut daw = bouncing(folder.tone());
    let notes = [(0, Midi([0x91, 60, 100])), (0, Midi([0x92, 72, 100]))];
    // Half of the wheel is a semitone, or 24 on a member channel.
    for (mpe, key) in [("Off", 61.0), ("On", 84.0), ("Off", 61.0)] {
        daw.set(Parameter::Mpe, mpe);
        let sound = daw.bounce(&[&notes[..], &[(at(0.3), Midi([0xe1, 0, 96]))]].concat(), 0.7);
        assert_pitch(&sound, key_hz(60.0), 0.05, 0.01);
        assert_pitch(&sound, key_hz(key), 0.4, 0.01);
        assert_pitch(&sound, key_hz(72.0), 0.4, 0.01);
    }
}

#[test]
fn the_pedal_holds_the_damper_off_and_pressure_lays_a_hand_on() {
    let folder = Folder::new();
    let mut daw =
        bouncing(folder.save(
            "felt.json",
            ensemble(&[set("felt", json!({ "playing": { "damper": "felt" } }))]),
        ));
    let pedal = |time_s: f64, value: u8| (at(time_s), Midi([0xb0, 64, value]));
    let sound =
        daw.bounce(&[pedal(0.0, 127), (0, On(69, 1)), (at(0.1), Off(1)), pedal(1.0, 0)], 1.7);
    assert!((t60_s(&sound, 440.0, 0.2) / 8.0 - 1.0).abs() < 0.01);
    assert!(level_db(&sound, 440.0, 1.4) < level_db(&sound, 440.0, 0.7) - 60.0);
    for pressure in [Midi([0xd0, 127, 0]), Midi([0xa0, 69, 127]), Express(1, Kind::Pressure, 1.0)] {
        let sound = daw.bounce(&[(0, On(69, 1)), (at(0.3), pressure)], 1.0);
        assert!(
            level_db(&sound, 440.0, 0.7) < level_db(&sound, 440.0, 0.05) - 60.0,
            "{pressure:?}"
        );
    }
}

#[test]
fn an_expression_reaches_the_note_that_it_names_and_no_later_one() {
    let folder = Folder::new();
    let mut daw = bouncing(folder.tone());
    let mut with = |event| {
        daw.bounce(&[(0, On(69, 7)), (0, On(81, 8)), (at(0.1), event), (at(0.6), On(69, 9))], 1.0)
    };
    let plain = with(Express(7, Kind::Vibrato, 1.0));
    let change_db = |sound: &[_], hz: f64| {
        let [now, before] = [sound, &plain].map(|sound| levels_db(sound, hz, 0.3));
        [0, 1].map(|ear| (10.0 * (now[ear] - before[ear]).max(-99.0)).round() / 10.0)
    };
    let tuned = with(Express(7, Kind::Tuning, -3.25));
    assert_pitch(&tuned, key_hz(65.75), 0.3, 0.01);
    assert_pitch(&tuned, 440.0, 0.7, 0.01);
    let changes = [
        (Express(7, Kind::Volume, 0.5), [-6.0; 2]),
        (Express(7, Kind::Expression, 0.5), [-12.0; 2]),
        (Express(7, Kind::Pan, 0.0), [3.0, -99.0]),
        (Choke(7), [-99.0; 2]),
    ];
    for (event, expected_db) in changes {
        let sound = with(event);
        assert_eq!(
            [440.0, 880.0].map(|hz| change_db(&sound, hz)),
            [expected_db, [0.0; 2]],
            "{event:?}"
        );
    }
}

#[test]
fn a_scala_file_and_a_tuning_message_retune_the_keys() {
    let folder = Folder::new();
    let mut daw = bouncing(folder.tone());
    // Key 69 becomes key 70 and a half.
    let message = SysEx(&[0xf0, 0x7f, 0x7f, 8, 2, 0, 1, 69, 70, 64, 0, 0xf7]);
    assert_pitch(&daw.bounce(&[(0, On(69, 1)), (10, message)], 0.4), key_hz(70.5), 0.1, 0.01);
    daw.open(&folder.save("Just.SCL", "\u{feff}! just\r\nJust\r\n3\r\n5/4\r\n3/2\r\n2/1\r\n"));
    let sound = daw.bounce(&[(0, On(61, 1)), (0, On(65, 2))], 0.4);
    [1.25, 3.0].into_iter().for_each(|ratio| assert_pitch(&sound, ratio * key_hz(60.0), 0.1, 0.01));
    daw.open(&folder.save("low.kbm", "0\n0\n127\n60\n60\n200.0\n3\n"));
    assert_pitch(&daw.bounce(&[(0, On(62, 1))], 0.4), 300.0, 0.1, 0.01);
}

#[test]
fn a_design_that_was_never_tuned_plays_every_key_in_tune() {
    let folder = Folder::new();
    let sound = bouncing(folder.save("sketch.json", tone(451.0, 3.0)))
        .bounce(&[(0, On(69, 1)), (0, On(57, 2))], 0.4);
    [440.0, 220.0].into_iter().for_each(|hz| assert_pitch(&sound, hz, 0.1, 0.01));
}

#[test]
fn each_set_has_its_own_output_and_together_they_are_the_stereo_sound() {
    let folder = Folder::new();
    let sets: Vec<_> = (1..=9)
        .map(|channel| set(&format!("set {channel}"), json!({ "channels": [channel] })))
        .collect();
    let path = folder.save("nine.json", ensemble(&sets));
    let events =
        [(0, 60), (2, 64), (8, 67)].map(|(channel, key)| (0, Midi([0x90 | channel, key, 80])));
    let mut daw = Daw::new(&entry(), MULTI_OUT);
    daw.open(&path);
    daw.set_offline(true);
    daw.activate(RATE_HZ, 100);
    let outputs = daw.bounce_all(&events, &[], 0.4);
    let sounding: Vec<_> =
        (0..outputs.len()).filter(|&index| peak(&outputs[index]) > 0.0).collect();
    assert_eq!((outputs.len(), sounding), (8, vec![0, 2, 7]));
    assert_pitch(&outputs[2], key_hz(64.0), 0.15, 2.0);
    assert!(level_db(&outputs[2], key_hz(60.0), 0.15) < -70.0);
    let mut stereo = bouncing(path);
    stereo.set(Parameter::Room, "as set");
    for (frame, mixed) in stereo.bounce(&events, 0.4).into_iter().enumerate() {
        assert!(
            (outputs.iter().map(|output| output[frame][1]).sum::<f32>() - mixed[1]).abs() < 1e-5
        );
    }
}

#[test]
fn a_bend_range_outlasts_a_restart_and_the_mpe_parameter_outlasts_a_reset_message() {
    let folder = Folder::new();
    let mut daw = bouncing(folder.tone());
    daw.bounce(
        &[[101, 0], [100, 0], [6, 12]].map(|[number, value]| (0, Midi([0xb0, number, value]))),
        0.01,
    );
    daw.activate(crate::RATE_HZ, 64);
    let bent =
        |channel: u8| [(9, Midi([0xe0 | channel, 0, 96])), (9, Midi([0x90 | channel, 69, 100]))];
    assert_pitch(&daw.bounce(&bent(0), 0.4), key_hz(75.0), 0.1, 0.1);
    daw.set(eigentone_daw::Parameter::Mpe, "On");
    daw.bounce(&[(0, SysEx(&[0xf0, 0x7e, 0x7f, 9, 1, 0xf7]))], 0.01);
    assert_pitch(&daw.bounce(&bent(1), 0.4), key_hz(93.0), 0.1, 0.5);
}
