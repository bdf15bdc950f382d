//! Gongs that bloom, bodies on bridges, wires and pipes.

use serde_json::{Value, json};

use crate::folder::{Folder, text};
use crate::listening::{Sound, key_hz};

fn preset(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// The share of the power of its slope that its second slope has, which rises with its brightness.
fn brightness(sound: &Sound, during_s: [f64; 2]) -> f64 {
    let [from, to] = during_s.map(|time_s| (48e3 * time_s) as usize);
    let slopes: Vec<_> =
        sound.frames[from..to].windows(2).map(|pair| pair[1][0] - pair[0][0]).collect();
    let power =
        |samples: &mut dyn Iterator<Item = f64>| samples.map(|sample| sample * sample).sum::<f64>();
    power(&mut slopes.iter().copied())
        / power(&mut sound.frames[from..to].iter().map(|frame| frame[0]))
}

#[test]
fn a_hard_blow_sends_a_gong_s_energy_up_unless_it_is_linear() {
    let folder = Folder::new();
    let heard = |flags: &str| {
        folder.record(&format!("sound wind-gong --modes 48 --dry --seconds 0.6 {flags}")).0
    };
    let [soft, hard] = ["0.02", "1"].map(|velocity| {
        let [bent, linear] =
            ["", " --linear"].map(|flag| heard(&format!("--velocity {velocity}{flag}")));
        brightness(&bent, [0.2, 0.6]) / brightness(&linear, [0.2, 0.6])
    });
    assert!((soft - 1.0).abs() < 0.05 && hard > 3.0, "{soft} and {hard} times as bright");
}

#[test]
fn a_drumhead_glides_down_to_its_note_when_it_is_nonlinear() {
    let folder = Folder::new();
    let line = "sound drumhead --modes 12 --velocity 1 --at 0.5,0.5 --dry --seconds 1";
    let [linear, bent] = ["", " --nonlinear"].map(|flag| folder.record(&format!("{line}{flag}")).0);
    let hz = key_hz(48);
    assert!(linear.cents_from(hz, 0.02..0.3).abs() < 0.3);
    assert!(bent.cents_from(hz, 0.02..0.3) > 3.0 && bent.cents_from(hz, 0.7..1.0).abs() < 0.3);
    let idle = folder.report("sound chime-tube --nonlinear --seconds 0.1 -o out.wav");
    assert!(idle["warnings"].to_string().contains("--nonlinear changes nothing"));
}

#[test]
fn a_tine_is_tuned_with_its_box_and_is_heard_through_it() {
    let folder = Folder::new();
    let tuned = folder.report("tune kalimba --note G5 -o g5.json");
    assert_eq!(tuned["reached"], true);
    let (boxed, report) = folder.record("sound g5.json --dry --seconds 1");
    let tuned_hz = tuned["partials"][0]["hz"].as_f64().unwrap();
    assert!(eigentone_model::cents(tuned_hz, key_hz(79)).abs() <= 0.3);
    assert!(
        boxed.cents_from(tuned_hz, 0.1..0.9).abs() < 0.3 && report["warnings"] == json!([]),
        "{report}"
    );

    let mut design: Value = serde_json::from_slice(&folder.read("g5.json")).unwrap();
    design.as_object_mut().unwrap().remove("bridge");
    folder.save("bare.json", design.to_string());
    let (bare, report) = folder.record("sound bare.json --dry --seconds 1");
    assert!(report["warnings"].to_string().contains("out of date"));
    assert!(boxed.peak() > 5.0 * bare.peak());
    assert!(
        text(&folder.run("solve g5.json --modes 1 --in-vacuum").stderr)
            .contains("on a rigid bridge")
    );
}

#[test]
fn sympathetic_strings_ring_on_after_the_played_one_is_damped() {
    let folder = Folder::new();
    let mut design = preset(include_str!("../instruments/string.json"));
    let levels = [json!([]), json!(["Bb4"]), json!(["A4"])].map(|notes| {
        design["bridge"] = json!({ "load": { "hz": 600, "q": 2, "match": 0.005 }, "sympathetic": notes });
        folder.save("string.json", design.to_string());
        let line = "sound string.json --tool pluck --damper felt --damper-at 0.3,0.5 --hold 0.4 --dry --seconds 1.5";
        folder.record(line).0.level_db(440.0, 1.0..1.5)
    });
    assert!(levels[2] > levels[0].max(levels[1]) + 30.0, "{levels:?}");
}

#[test]
fn wires_and_pipes_are_built_into_sets_and_play_a_score_in_tune() {
    let folder = Folder::new();
    for (name, notes) in [("wire", "A2,A3"), ("pipe", "C5,G5")] {
        assert_eq!(
            folder.report(&format!("build {name} --notes {notes} -o {name}s.json"))["reached"],
            true
        );
    }
    folder.report("ensemble wires.json pipes.json -o both.json");
    for (key, max_cents) in [(45, 0.1), (33, 0.1), (72, 1.0), (91, 1.0)] {
        folder.save_tracks("note.mid", &[&[(0, [0x90, key, 90]), (1500, [0x80, key, 0])]]);
        let (sound, report) = folder.record("play note.mid --ensemble both.json --dry --seconds 2");
        let off = sound.cents_from(key_hz(key), 0.3..1.4);
        assert!(
            off.abs() < max_cents && report["warnings"] == json!([]),
            "{key}: {off} cents, {report}"
        );
        let fall_db = sound.level_db(key_hz(key), 1.2..1.4) - sound.level_db(key_hz(key), 1.8..2.0);
        assert_eq!(fall_db > 60.0, key > 60);
    }
    let (silence, report) = folder.record("sound pipe --velocity 0.09 --dry --seconds 0.5");
    assert!(silence.peak() == 0.0 && report["warnings"].to_string().contains("speaks only above"));
}

#[test]
fn a_wire_on_a_load_is_tuned_with_it() {
    let folder = Folder::new();
    let mut design = preset(include_str!("../instruments/wire.json"));
    design["bridge"] = json!({ "load": { "mass_g": 20, "resistance_n_s_m": 1 } });
    folder.save("loaded.json", design.to_string());
    folder.report("tune loaded.json --note A3 -o a3.json");
    let tuned: Value = serde_json::from_slice(&folder.read("a3.json")).unwrap();
    // A mass m sharpens a string by Z/(π·m·ω) of its pitch.
    let pull = 0.5 / (std::f64::consts::PI * 0.02 * std::f64::consts::TAU * 220.0);
    assert!(
        ((220.0 / tuned["body"]["hz"].as_f64().unwrap() - 1.0) / pull - 1.0).abs() < 0.03,
        "{tuned}"
    );
    let (sound, report) = folder.record("sound a3.json --dry --seconds 1");
    assert!(sound.cents_from(220.0, 0.1..0.9).abs() < 0.2 && report["warnings"] == json!([]));
}

#[test]
fn what_cannot_be_is_refused_by_name() {
    let folder = Folder::new();
    let [tine, gong, wire] = [
        include_str!("../instruments/kalimba-tine.json"),
        include_str!("../instruments/gong.json"),
        include_str!("../instruments/wire.json"),
    ];
    let load = json!({ "load": { "mass_g": 9 } });
    let deep = json!({ "type": "shell", "thickness_mm": 2, "dome": { "radius_mm": 150 }, "outline": { "shape": "circle", "radius_mm": 90 } });
    let cases = [
        (tine, "nonlinear", json!(true), "nonlinear: is for a string"),
        (tine, "bridge", json!({}), "bridge: needs one of load and board"),
        (tine, "bridge", json!({ "load": { "hz": 200, "q": 9 } }), "bridge.load: needs mass_g"),
        (
            tine,
            "bridge",
            json!({ "load": { "hz": 200, "q": 9, "match": 0 } }),
            "bridge.load.match: 0 is outside",
        ),
        (
            tine,
            "bridge",
            json!({ "board": preset(wire) }),
            "bridge.board.body: a wire has no shape",
        ),
        (gong, "bridge", load, "bridge: carries a string, a beam or a wire, not a shell"),
        (gong, "coupled_modes", json!(97), "coupled_modes: 97 is outside the limits, 1 to 96"),
        (gong, "body", deep, "nonlinear: is for a shallow dome; this one's rim slopes at 37°"),
        (
            wire,
            "body",
            json!({ "type": "wire", "hz": 1e4, "t60_s": 1 }),
            "body.hz: 10000 is outside",
        ),
        (
            wire,
            "body",
            json!({ "type": "pipe", "hz": 440, "vibratto": 0 }),
            "did you mean \"vibrato\"",
        ),
    ];
    for (blank, key, value, cause) in cases {
        let mut design = preset(blank);
        design[key] = value;
        folder.save("bad.json", design.to_string());
        let output = folder.run("sound bad.json -o out.wav");
        assert!(
            output.status.code() == Some(1) && text(&output.stderr).contains(cause),
            "{}",
            text(&output.stderr)
        );
    }
    for (line, cause) in [
        ("tune wire --note A4 --ratios 1:2 -o out.json", "--ratios: a wire has one pitch"),
        ("tune pipe --note G9 -o out.json", "outside the limits"),
        ("export pipe --to faust -o out.dsp", "export it as sfz"),
        ("advise wire --hz 220", "a wire has no shape to cut"),
    ] {
        let output = folder.run(line);
        assert!(
            output.status.code() == Some(1) && text(&output.stderr).contains(cause),
            "{}",
            text(&output.stderr)
        );
    }
}
