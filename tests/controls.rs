//! The large controls, the stored touch, the controllers that act on them, and the mix of tracks.

use serde_json::{Value, json};

use crate::folder::{Folder, bar, table};
use crate::listening::{Sound, key_hz};

const NOTE_ON: (u32, [u8; 3]) = (0, [0x90, 69, 100]);

fn with_sound(mut design: Value, sound: Value) -> String {
    design["sound"] = sound;
    design.to_string()
}

/// An ensemble in which a design plays A4.
fn ensemble(design: Value) -> Value {
    json!({ "version": 1, "sets": [{ "name": "Tone", "members": [{ "note": "A4", "design": design }] }] })
}

/// The first two bending modes of a bar, in Hz.
fn bending_hz(folder: &Folder, name: &str) -> [f64; 2] {
    let report = folder.report(&format!("solve {name} --modes 2"));
    [0, 1].map(|mode| report["modes"][mode]["hz_in_air"].as_f64().unwrap())
}

/// Plays one track on `design.json`, with no room and no scaling of the level.
fn play(folder: &Folder, messages: &[(u32, [u8; 3])]) -> Sound {
    folder.save_tracks("score.mid", &[messages]);
    let design: Value = serde_json::from_slice(&folder.read("design.json")).unwrap();
    folder.save("band.json", ensemble(design).to_string());
    folder.record("play score.mid --ensemble band.json --dry --variation 0 --seconds 1").0
}

#[test]
fn the_size_control_gives_the_pitch_of_a_body_that_is_drawn_so_large() {
    let folder = Folder::new();
    let small = bar("aluminium", [150.0, 20.0, 6.0]);
    folder.save(
        "turned.json",
        with_sound(small, json!({ "macros": { "size": 2 }, "mallet": "metal" })),
    );
    folder.save("large.json", bar("aluminium", [300.0, 40.0, 12.0]).to_string());
    let (sound, _) = folder.record("sound turned.json --dry --seconds 1 --at 0.02,0.5");
    for hz in bending_hz(&folder, "large.json") {
        assert!(sound.cents_from(hz, 0.05..1.0).abs() < 1.0, "{hz} Hz");
    }
}

#[test]
fn the_ring_control_multiplies_every_decay_time() {
    let folder = Folder::new();
    let modes = [(440.0, 2.0), (1300.0, 0.8)];
    folder.save(
        "design.json",
        with_sound(table(&modes), json!({ "macros": { "ring": 3 }, "mallet": "metal" })),
    );
    let (sound, _) = folder.record("sound design.json --dry --seconds 1.1");
    for (hz, t60_s) in modes {
        assert!((sound.t60_s(hz, 0.5) / (3.0 * t60_s) - 1.0).abs() < 0.01, "{hz} Hz");
    }
}

#[test]
fn the_mod_wheel_at_its_top_is_the_hardness_control_at_four() {
    let folder = Folder::new();
    let brightness_db = |hardness: f64, wheel: u8| {
        let design = table(&[(440.0, 2.0), (2200.0, 2.0)]);
        folder
            .save("design.json", with_sound(design, json!({ "macros": { "hardness": hardness } })));
        let sound = play(&folder, &[(0, [0xb0, 1, wheel]), NOTE_ON]);
        sound.level_db(2200.0, 0.05..0.5) - sound.level_db(440.0, 0.05..0.5)
    };
    let [plain, turned, wheeled] =
        [(1.0, 0), (4.0, 0), (1.0, 127)].map(|(hardness, wheel)| brightness_db(hardness, wheel));
    // A short pulse loses decibels as the square of its length.
    assert!(
        (plain / turned / 16.0 - 1.0).abs() < 0.1 && (wheeled - turned).abs() < 0.1,
        "{plain}, {turned} and {wheeled} dB"
    );
}

#[test]
fn the_place_control_and_controller_74_reach_the_node_in_a_bars_middle() {
    let folder = Folder::new();
    let mut design = bar("aluminium", [266.4, 30.0, 6.0]);
    design["strike"] = json!({ "at": [0.3, 0.5] });
    let second_db = |place: f64, slide: u8| {
        folder.save(
            "design.json",
            with_sound(design.clone(), json!({ "macros": { "place": place }, "mallet": "metal" })),
        );
        let [first_hz, second_hz] = bending_hz(&folder, "design.json");
        let sound = play(&folder, &[(0, [0xb0, 74, slide]), NOTE_ON]);
        sound.level_db(second_hz, 0.02..0.12) - sound.level_db(first_hz, 0.02..0.12)
    };
    let [plain, turned, slid] =
        [(0.0, 64), (-1.0, 64), (0.0, 0)].map(|(place, slide)| second_db(place, slide));
    assert!(turned.max(slid) < plain - 40.0, "{plain}, {turned} and {slid} dB");
}

#[test]
fn pressure_damps_a_struck_note_and_swells_a_bowed_one() {
    let folder = Folder::new();
    let change_db = |tool: &str, pressure: [u8; 3]| {
        folder.save(
            "design.json",
            with_sound(bar("aluminium", [266.4, 30.0, 6.0]), json!({ "tool": tool })),
        );
        let growth_db = |press: &[(u32, [u8; 3])]| {
            let sound = play(&folder, &[&[NOTE_ON], press, &[(1000, [0x80, 69, 0])]].concat());
            sound.level_db(440.0, 0.8..0.95) - sound.level_db(440.0, 0.2..0.35)
        };
        growth_db(&[(400, pressure)]) - growth_db(&[])
    };
    assert!(change_db("strike", [0xa0, 69, 127]) < -20.0);
    assert!(change_db("strike", [0xa0, 70, 127]).abs() < 0.01, "another key's pressure");
    assert!(change_db("bow", [0xa0, 69, 127]) > 2.0);
}

#[test]
fn a_stored_touch_sounds_as_its_flags_do() {
    let folder = Folder::new();
    let design = bar("aluminium", [266.4, 30.0, 6.0]);
    folder.save("plain.json", design.to_string());
    for (stored, flags) in [
        (
            json!({ "tool": "bow", "pressure": 0.7, "velocity": 0.4, "damper": "felt" }),
            "--tool bow --pressure 0.7 --velocity 0.4 --damper felt",
        ),
        (json!({ "tool": "bow", "no_contact": true }), "--tool bow --no-contact"),
        (json!({ "tool": "repeat", "per_second": 17 }), "--tool repeat --per-second 17"),
        (json!({ "tool": "region", "radius_mm": 12 }), "--tool region --radius-mm 12"),
    ] {
        folder.save("stored.json", with_sound(design.clone(), stored));
        let [flagged, saved] = [format!("plain.json {flags}"), "stored.json".into()]
            .map(|source| folder.record(&format!("sound {source} --hold 0.3 --seconds 0.5")).0);
        assert!(flagged.frames == saved.frames && saved.peak() > 0.01, "{flags}");
    }
}

#[test]
fn each_track_is_muted_soloed_levelled_and_panned() {
    let folder = Folder::new();
    folder.save_tracks("duet.mid", &[&[NOTE_ON], &[(0, [0x91, 76, 100])]]);
    let heard = |mix: Value| {
        let mut band = ensemble(table(&[(440.0, 2.0)]));
        band["mix"] = mix;
        folder.save("band.json", band.to_string());
        let (sound, _) =
            folder.record("play duet.mid --ensemble band.json --dry --variation 0 --seconds 0.5");
        [69, 76].map(|key| sound.amplitudes(key_hz(key), 0.05..0.45))
    };
    let balance_db = |[first, second]: [[f64; 2]; 2]| {
        20.0 * (second[0].hypot(second[1]) / first[0].hypot(first[1])).log10()
    };
    let plain_db = balance_db(heard(json!([])));
    assert!(balance_db(heard(json!([{ "track": 2, "mute": true }]))) < -80.0);
    assert!(balance_db(heard(json!([{ "track": 2, "solo": true }]))) > 80.0);
    assert!(
        (balance_db(heard(json!([{ "track": 2, "gain_db": -9 }]))) - plain_db + 9.0).abs() < 0.05
    );
    let [first, second] = heard(json!([{ "track": 2, "pan": 1 }]));
    assert!(second[0] < 1e-3 * second[1] && first[0] > 0.3 * first[1]);
}
