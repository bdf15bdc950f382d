//! What makes a sound like a recording: statistical modes, bloom, beats, friction on a rim, the blow and the room.

use std::f64::consts::{PI, TAU};
use std::ops::Range;

use serde_json::{Value, json};

use crate::folder::{Folder, bar};
use crate::listening::{Sound, key_hz};

/// The mean power at both ears of 80 frequencies across a band.
fn band_db(sound: &Sound, [low_hz, high_hz]: [f64; 2], during_s: Range<f64>) -> f64 {
    let hz = (0..80).map(|step| low_hz + (high_hz - low_hz) * f64::from(step) / 80.0);
    let powers = hz.flat_map(|hz| sound.amplitudes(hz, during_s.clone()).map(|pa| pa * pa));
    10.0 * (powers.sum::<f64>() / 160.0).log10()
}

/// The greatest level of a partial at the left ear less its least, in steps of 50 ms.
fn swing_db(sound: &Sound, hz: f64, Range { start, end }: Range<f64>) -> f64 {
    let times_s =
        (0..).map(|step| start + 0.05 * f64::from(step)).take_while(|&time_s| time_s < end);
    let sizes: Vec<_> =
        times_s.map(|time_s| sound.amplitudes(hz, time_s..time_s + 0.05)[0]).collect();
    20.0 * (sizes.iter().copied().fold(0.0, f64::max)
        / sizes.iter().copied().fold(f64::MAX, f64::min))
    .log10()
}

fn partials_hz(report: &Value) -> Vec<f64> {
    report["partials"]
        .as_array()
        .unwrap()
        .iter()
        .map(|partial| partial["hz"].as_f64().unwrap())
        .collect()
}

#[test]
fn statistical_modes_are_as_many_as_naviers_and_as_loud_as_solved_ones() {
    let folder = Folder::new();
    let outline = json!({ "shape": "rectangle", "width_mm": 310, "height_mm": 230 });
    let body =
        json!({ "type": "plate", "theory": "thin", "thickness_mm": 1.5, "outline": outline });
    let supports = json!([{ "type": "pinned", "edge": "outer" }]);
    folder.save(
        "plate.json",
        json!({ "version": 1, "material": "steel", "body": body, "supports": supports })
            .to_string(),
    );
    let line = "sound plate.json --at 0.37,0.29 --mallet metal --mallet-g 2 --dry --seconds 0.3";
    let (drawn, report) = folder.record(&format!("{line} --modes 60"));
    let (solved, _) = folder.record(&format!("{line} --modes 240"));

    let speed_m_s = (210e9 / (12.0 * 7800.0 * (1.0 - 0.31_f64.powi(2)))).sqrt();
    let hz =
        |m: f64, n: f64| PI / 2.0 * 0.0015 * speed_m_s * ((m / 0.31).powi(2) + (n / 0.23).powi(2));
    let all = (1..40).flat_map(|m| (1..40).map(move |n| hz(m.into(), n.into())));
    let audible = all.filter(|&hz| hz < 20e3).count() as f64;
    let [modes, statistical] =
        ["modes", "statistical_modes"].map(|key| report[key].as_f64().unwrap());
    // Above 14 kHz, each drawn mode may stand for more than one.
    assert!((0.8..1.1).contains(&((modes + statistical) / audible)), "{statistical} of {audible}");
    assert!(modes <= 60.0 && partials_hz(&report).len() == modes as usize);
    assert!(
        report["statistical_above_hz"].as_f64().unwrap() < 5500.0
            && report["warnings"] == json!([])
    );

    for band_hz in [[5500.0, 9000.0], [9000.0, 15_000.0]] {
        let [drawn_db, solved_db] =
            [&drawn, &solved].map(|sound| band_db(sound, band_hz, 0.002..0.022));
        assert!((drawn_db - solved_db).abs() < 6.0, "{band_hz:?}: {drawn_db} and {solved_db}");
    }
    assert_eq!(drawn.frames, folder.record(&format!("{line} --modes 60")).0.frames);
}

#[test]
fn a_gong_blooms_more_the_harder_it_is_struck() {
    let folder = Folder::new();
    let rise_db = |flags: &str| {
        let (sound, _) = folder.record(&format!("sound wind-gong {flags} --dry --seconds 1.2"));
        let [start, later] =
            [0.03..0.08, 1.0..1.05].map(|during_s| band_db(&sound, [3000.0, 6000.0], during_s));
        later - start
    };
    let [linear, soft, hard] = ["--linear", "--velocity 0.3", "--velocity 1"].map(rise_db);
    assert!(linear < 0.0 && soft < 0.0 && hard > 15.0, "{linear}, {soft} and {hard}");
}

#[test]
fn a_round_body_beats_about_its_note_unless_it_is_even() {
    let folder = Folder::new();
    for (name, note_hz) in [("singing-bowl", key_hz(62)), ("chime-tube", key_hz(72))] {
        let line = format!("sound {name} --dry --seconds 1.1 --unevenness-cents");
        let (even, report) = folder.record(&format!("{line} 0"));
        let near = |report: &Value| {
            Vec::from_iter(
                partials_hz(report).into_iter().filter(|hz| (hz / note_hz - 1.0).abs() < 0.02),
            )
        };
        let even_hz = near(&report)[0];
        let (uneven, report) = folder.record(&format!("{line} 20"));
        let [first, second] = near(&report)[..] else { panic!("{report}") };
        let [first, second] = [first, second].map(|hz| 1200.0 * (hz / even_hz).log2());
        assert!(
            first * second < 0.0 && (12.0..=28.0).contains(&(first - second).abs()),
            "{first}, {second}"
        );
        assert!(first.abs().min(second.abs()) < 0.3 * (first - second).abs());
        let [even_db, uneven_db] = [even, uneven].map(|sound| swing_db(&sound, note_hz, 0.2..0.7));
        assert!(even_db < 1.5 && uneven_db > 3.0, "{name}: {even_db} and {uneven_db}");
    }
}

#[test]
fn a_rubbed_glass_sings_its_note_and_wavers_as_the_finger_travels() {
    let folder = Folder::new();
    let line = "sound wine-glass --tool rub --hold 3 --seconds 3 --dry";
    let (travelling, _) = folder.record(line);
    let (still, _) = folder.record(&format!("{line} --turns-per-second 0 --unevenness-cents 0"));
    assert!(still.cents_from(880.0, 2.0..3.0).abs() < 5.0);
    assert!(still.level_db(880.0, 2.0..2.1) > band_db(&still, [1000.0, 1600.0], 2.0..2.1) + 50.0);
    assert!(
        swing_db(&still, 880.0, 1.5..2.9) < 1.0 && swing_db(&travelling, 880.0, 1.5..2.9) > 8.0
    );
}

/// Two waves round a rim have four crests, which pass an ear in each turn.
#[test]
fn the_waver_comes_four_times_a_turn() {
    let line = "sound wine-glass --tool bow --hold 4 --seconds 4 --dry --unevenness-cents 0 --turns-per-second 0.5";
    let (sound, _) = Folder::new().record(line);
    let power = |step: u32| {
        let time_s = 1.9 + 0.025 * f64::from(step);
        (time_s, sound.amplitudes(880.0, time_s..time_s + 0.025)[0].powi(2))
    };
    let powers: Vec<_> = (0..80).map(power).collect();
    let depth = |hz: f64| {
        let [sin, cos] = [f64::sin, f64::cos].map(|wave| {
            powers.iter().map(|(time_s, power)| power * wave(TAU * hz * time_s)).sum::<f64>()
        });
        sin.hypot(cos)
    };
    assert!([0.5, 1.0, 1.5, 2.5, 3.0].into_iter().all(|hz| depth(2.0) > 4.0 * depth(hz)));
}

#[test]
fn a_bar_on_cords_knocks_its_frame_under_a_mallet_and_not_under_a_bow() {
    let folder = Folder::new();
    let mut design = bar("aluminium", [130.0, 35.0, 10.0]);
    folder.save("free.json", design.to_string());
    design["mounts"] = json!([{ "type": "cord" }]);
    folder.save("hung.json", design.to_string());
    let [free, hung, bowed] = ["free.json", "hung.json", "hung.json --tool bow"].map(|body| {
        let (sound, report) = folder.record(&format!("sound {body} --dry --seconds 0.1"));
        assert!(partials_hz(&report)[0] > 2500.0);
        band_db(&sound, [120.0, 600.0], 0.01..0.05)
    });
    assert!(hung > free + 30.0 && hung > bowed + 30.0, "{free}, {hung} and {bowed}");
}

#[test]
fn a_sound_is_in_a_small_room_unless_it_has_no_reverb() {
    let folder = Folder::new();
    let [room, none] = ["", " --reverb 0"]
        .map(|flags| folder.record(&format!("sound xylophone@C6 --seconds 0.3{flags}")).0);
    let apart = |sound: &Sound| {
        sound.frames[4800..].iter().map(|[left, right]| (left - right).abs()).fold(0.0, f64::max)
    };
    assert!(apart(&room) > 10.0 * apart(&none));
    let [room_db, none_db] = [room, none].map(|sound| band_db(&sound, [1500.0, 2500.0], 0.1..0.2));
    assert!(room_db > none_db + 15.0, "{room_db} and {none_db}");
}

#[test]
fn a_keyboard_is_panned_across_its_width() {
    let folder = Folder::new();
    let keys = [79, 93, 108];
    folder.save_score("keys.mid", &[(0, 0, keys[0]), (0, 0, keys[1]), (0, 0, keys[2])]);
    let (sound, _) = folder.record("play keys.mid --ensemble glockenspiel --dry --seconds 0.3");
    let [low, middle, high] = keys.map(|key| {
        let [left, right] = sound.amplitudes(key_hz(key), 0.05..0.25);
        20.0 * (right / left).log10()
    });
    assert!(
        low < -10.0 && middle.abs() < 1.0 && (high + low).abs() < 0.1,
        "{low}, {middle} and {high}"
    );
}

#[test]
fn a_bowl_that_is_tuned_up_an_octave_keeps_its_ring() {
    let folder = Folder::new();
    folder.report("tune singing-bowl --note D5 -o small.json");
    let [large_s, small_s] = ["singing-bowl", "small.json"].map(|name| {
        folder.record(&format!("sound {name} --seconds 0.1")).1["partials"][0]["t60_s"]
            .as_f64()
            .unwrap()
    });
    assert!(small_s > 0.6 * large_s && small_s > 15.0, "{large_s} and {small_s}");
}

#[test]
fn a_felt_stops_both_modes_of_each_pair() {
    let folder = Folder::new();
    for (name, hz) in [("singing-bowl", key_hz(62)), ("chime-tube", key_hz(72))] {
        let (sound, _) =
            folder.record(&format!("sound {name} --damper felt --hold 0.6 --seconds 3 --dry"));
        assert!(sound.level_db(hz, 2.8..2.9) < sound.level_db(hz, 0.1..0.2) - 50.0, "{name}");
    }
}

#[test]
fn a_kettledrums_fifth_is_as_strong_as_recorded_ones() {
    let (sound, report) =
        Folder::new().record("sound kettledrum --dry --velocity 0.9 --seconds 0.5");
    let [note_db, fifth_db] = [1.0, 1.5].map(|ratio| sound.level_db(ratio * key_hz(50), 0.0..0.5));
    // Recorded timpani have it between 10 dB under the note and 4 dB over.
    assert!((-10.0..4.0).contains(&(fifth_db - note_db)), "{} dB", fifth_db - note_db);
    assert!(report["contact_ms"].as_f64().unwrap() < 6.0);
}

#[test]
fn neighbouring_keys_of_a_xylophone_are_about_as_loud_and_as_bright() {
    let folder = Folder::new();
    let keys = 72..85;
    let notes: Vec<_> = keys.clone().zip(0..).map(|(key, index)| (1000 * index, 0, key)).collect();
    folder.save_score("scale.mid", &notes);
    let (sound, _) = folder.record("play scale.mid --ensemble xylophone --dry --variation 0");
    let levels_db = |(key, start_s): (u8, u8)| {
        let during_s = f64::from(start_s)..f64::from(start_s) + 0.1;
        [1.0, 3.0].map(|ratio| sound.level_db(ratio * key_hz(key), during_s.clone()))
    };
    let levels_db: Vec<_> = keys.zip(0..).map(levels_db).collect();
    for pair in levels_db.windows(2) {
        assert!(
            (0..2).all(|partial| (pair[0][partial] - pair[1][partial]).abs() < 3.0),
            "{pair:?}"
        );
    }
}

#[test]
fn a_bowing_hand_drifts_by_under_a_decibel() {
    let folder = Folder::new();
    folder.save("bar.json", bar("aluminium", [266.4, 30.0, 6.0]).to_string());
    let (sound, report) = folder.record("sound bar.json --tool bow --dry --hold 8 --seconds 8");
    let drift_db = swing_db(&sound, partials_hz(&report)[0], 4.0..7.5);
    assert!((0.05..1.0).contains(&drift_db), "{drift_db} dB");
}
