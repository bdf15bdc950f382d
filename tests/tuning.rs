//! Tuning bodies whose answers are closed forms, and playing in any tuning.

use std::f64::consts::PI;

use serde_json::{Value, json};

use crate::folder::{Folder, text};
use crate::listening::key_hz;

fn cents(hz: f64, target_hz: f64) -> f64 {
    1200.0 * (hz / target_hz).log2()
}

/// A thin, pinned steel plate of 200 × 150 × 2 mm.
fn with_plate() -> Folder {
    let outline = json!({ "shape": "rectangle", "width_mm": 200, "height_mm": 150 });
    let body = json!({ "type": "plate", "theory": "thin", "thickness_mm": 2, "outline": outline });
    let supports = json!([{ "type": "pinned", "edge": "outer" }]);
    let folder = Folder::new();
    folder.save(
        "plate.json",
        json!({ "version": 1, "material": "steel", "body": body, "supports": supports })
            .to_string(),
    );
    folder
}

fn written(folder: &Folder) -> Value {
    serde_json::from_slice(&folder.read("out.json")).unwrap()
}

/// Navier's solution, in vacuum, for the plate that was written.
fn navier_hz(folder: &Folder, waves: [f64; 2]) -> f64 {
    let body = &written(folder)["body"];
    let [width, height, thickness] =
        [&body["outline"]["width_mm"], &body["outline"]["height_mm"], &body["thickness_mm"]]
            .map(|mm| mm.as_f64().unwrap() / 1e3);
    let speed_m_s = (210e9 / (12.0 * 7800.0 * (1.0 - 0.31_f64.powi(2)))).sqrt();
    PI / 2.0 * thickness * speed_m_s * ((waves[0] / width).powi(2) + (waves[1] / height).powi(2))
}

#[test]
fn every_search_brings_a_plate_to_its_note_and_steps_need_six_solves_at_most() {
    let folder = with_plate();
    for flags in
        ["scale", "thickness", "width", "width --search sweep", "width,height --search bayes"]
    {
        let report = folder
            .report(&format!("tune plate.json --in-vacuum --note A4 --vary {flags} -o out.json"));
        assert!(cents(navier_hz(&folder, [1.0, 1.0]), 440.0).abs() < 1.0, "{flags}");
        assert!(
            flags.contains("search") || report["solves"].as_u64().unwrap() <= 6,
            "{flags}: {report}"
        );
    }
}

#[test]
fn a_named_mode_is_followed_through_a_crossing_and_the_lowest_are_not() {
    let folder = with_plate();
    // Mode 3 has two half waves up the plate. Once the plate is taller than wide, that is mode 2.
    let report = folder
        .report("tune plate.json --in-vacuum --note 400hz --partials 3 --vary height -o out.json");
    assert!(
        cents(navier_hz(&folder, [1.0, 2.0]), 400.0).abs() < 1.0
            && report["partials"][0]["mode"] == 2
    );

    folder.report(
        "tune plate.json --in-vacuum --note A4 --ratios 1:1.5 --vary width,height -o out.json",
    );
    let second_hz = navier_hz(&folder, [2.0, 1.0]).min(navier_hz(&folder, [1.0, 2.0]));
    assert!(
        cents(navier_hz(&folder, [1.0, 1.0]), 440.0).abs().max(cents(second_hz, 660.0).abs()) < 1.0
    );
}

#[test]
fn a_miss_keeps_the_note_or_the_bound_and_says_what_can_be_reached() {
    let folder = with_plate();
    let missed = folder
        .run("tune plate.json --in-vacuum --note A4 --ratios 1:9 --vary thickness -o out.json");
    assert!(
        missed.status.code() == Some(3) && cents(navier_hz(&folder, [1.0, 1.0]), 440.0).abs() < 1.0
    );

    let missed =
        folder.run("tune plate.json --in-vacuum --note A5 --vary thickness=1:3 -o out.json --json");
    let span =
        serde_json::from_slice::<Value>(&missed.stdout).unwrap()["partials"][0]["span_hz"].clone();
    let top_hz = navier_hz(&folder, [1.0, 1.0]);
    assert!(
        written(&folder)["body"]["thickness_mm"] == 3.0
            && text(&missed.stderr).contains("upper bound")
    );
    assert!(
        [top_hz / 3.0, top_hz].iter().enumerate().all(|(end, &hz)| cents(
            span[end].as_f64().unwrap(),
            hz
        )
        .abs()
            < 20.0)
    );
}

#[test]
fn a_strike_on_a_node_is_warned_of_and_moved_on_request() {
    let folder = with_plate();
    let mut design: Value = serde_json::from_slice(&folder.read("plate.json")).unwrap();
    design["strike"] = json!({ "at": [0.5, 0.5] });
    folder.save("plate.json", design.to_string());
    let line = "tune plate.json --in-vacuum --note A5 --partials 2 -o out.json";
    assert!(folder.report(line)["warnings"][0].as_str().unwrap().contains("--move-strike"));
    let at = &folder.report(&format!("{line} --move-strike"))["strikes"][0]["at"];
    assert!((2.0 * PI * at[0].as_f64().unwrap()).sin().abs() > 0.9);
}

#[test]
fn the_strongest_mode_is_an_overtone_at_the_blow_and_the_lowest_once_that_has_died() {
    let folder = with_plate();
    let mut design: Value = serde_json::from_slice(&folder.read("plate.json")).unwrap();
    design["strike"] = json!({ "at": [0.5, 0.5] });
    design["sound"] = json!({ "ears_mm": [[0, 65, 110], [0, -35, 110]] });
    folder.save("plate.json", design.to_string());
    // The centre wakes only odd numbers of half waves: by Navier, 343.7 Hz and then 1333.6 Hz.
    let (blank, _) = folder.record("sound plate.json --dry --seconds 1");
    // The A weighting of IEC 61672 is +0.7 and −5.9 dB there.
    assert!(blank.level_db(1333.6, 0.0..0.3) + 0.7 > blank.level_db(343.7, 0.0..0.3) - 5.9);
    for (flag, waves) in [("--strongest", [3.0, 1.0]), ("--strongest=20:21", [1.0, 1.0])] {
        folder.report(&format!(
            "tune plate.json --in-vacuum --note A5 --vary thickness {flag} -o out.json"
        ));
        assert!(cents(navier_hz(&folder, waves), 880.0).abs() < 1.0, "{flag}");
    }
}

#[test]
fn a_margin_leaves_the_note_that_sharp() {
    let folder = with_plate();
    folder.report(
        "tune plate.json --in-vacuum --note A4 --vary thickness --margin-cents 15 -o out.json",
    );
    assert!((cents(navier_hz(&folder, [1.0, 1.0]), 440.0) - 15.0).abs() < 1.0);
}

#[test]
fn a_hole_is_sized_as_an_annulus_needs_but_stops_at_the_least_feature() {
    let folder = Folder::new();
    let circle = |mm: f64| json!({ "shape": "circle", "radius_mm": mm });
    let body = json!({
        "type": "membrane", "outline": circle(100.0), "holes": [circle(40.0)],
        "thickness_mm": 0.1, "tension_n_m": 780,
    });
    let material =
        json!({ "density_kg_m3": 780, "young_gpa": 4, "poisson": 0.3, "loss_factor": 0.01 });
    let supports = json!([{ "type": "pinned", "edge": "outer" }, { "type": "pinned", "hole": 0 }]);
    let design = json!({ "version": 1, "material": material, "body": body, "supports": supports });
    folder.save("ring.json", design.to_string());
    let hole_mm = || 2.0 * written(&folder)["body"]["holes"][0]["radius_mm"].as_f64().unwrap();

    // Waves run at 100 m/s. With radii a and 5a, J₀(ka)Y₀(5ka) = J₀(5ka)Y₀(ka) at ka = 0.76319.
    let hz = 100.0 * 0.76319 / (2.0 * PI * 0.02);
    let line = format!("tune ring.json --in-vacuum --note {hz:.3}hz --vary holes -o out.json");
    folder.report(&line);
    assert!((hole_mm() - 40.0).abs() < 0.1, "{}", hole_mm());
    assert_eq!(folder.run(&format!("{line} --least-mm 50")).status.code(), Some(3));
    assert!((0.999 * 50.0..50.5).contains(&hole_mm()), "{}", hole_mm());
}

#[test]
fn outlines_profiles_and_slits_reach_their_chords_by_a_finer_solve() {
    let folder = Folder::new();
    let c4 = key_hz(60);
    let cases: [(&str, &[(usize, f64)]); 3] = [
        ("bell-plate --note C4 --ratios 1:1.5:2", &[(0, c4), (1, 1.5 * c4), (2, 2.0 * c4)]),
        ("church-bell --note C4 --ratios 1:2:2.5", &[(0, c4), (2, 2.0 * c4), (4, 2.5 * c4)]),
        ("tongue-drum --note C4,D#4,F4", &[(0, c4), (1, key_hz(63)), (2, key_hz(65))]),
    ];
    for (flags, targets) in cases {
        folder.report(&format!("tune {flags} -o out.json"));
        let solved = folder.report("solve out.json --modes 6 --cents 0.3");
        assert!(
            targets.iter().all(|&(mode, hz)| cents(
                solved["modes"][mode]["hz_in_air"].as_f64().unwrap(),
                hz
            )
            .abs()
                < 1.0),
            "{flags}"
        );
    }
    // Each tongue's key sounds its own tongue.
    folder.save_score("score.mid", &[(0, 0, 63)]);
    let (sound, _) = folder.record("play score.mid --ensemble out.json --seconds 1 --dry");
    assert!(
        [60, 65].iter().all(|&key| sound.level_db(key_hz(63), 0.1..0.9)
            > sound.level_db(key_hz(key), 0.1..0.9) + 10.0)
    );
}

#[test]
fn in_air_a_drumhead_is_tightened_until_its_pitch_there_is_the_note() {
    let folder = Folder::new();
    let report = folder.report("tune drumhead --note C3 -o out.json");
    assert_eq!(report["partials"][0]["verdict"], "tuned");
    let mode = &folder.report("solve out.json --modes 1")["modes"][0];
    let [in_air, in_vacuum] =
        ["hz_in_air", "hz"].map(|key| cents(mode[key].as_f64().unwrap(), key_hz(48)));
    assert!(in_air.abs() < 1.0 && in_vacuum > 200.0);
}

#[test]
fn a_drum_whose_air_is_over_a_cent_in_doubt_is_not_called_tuned() {
    let output = Folder::new().run("tune kettledrum --note D3 -o out.json");
    let said = crate::folder::text(&output.stdout);
    assert!(
        output.status.success() && said.contains("D3 in doubt") && !said.contains("tuned"),
        "{said}"
    );
}

#[test]
fn a_set_in_a_scale_sounds_its_degrees_and_borrows_on_them() {
    let folder = Folder::new();
    folder.save("five.scl", "!\nFive equal steps\n5\n240.\n480.\n720.\n960.\n2/1\n");
    let tuning = "--scale five.scl --beat-hz 4";
    folder.report(&format!("build chime-tube --notes 60..62 {tuning} -o set.json"));
    for (key, flags) in [(62, ""), (62, tuning), (68, tuning)] {
        folder.save_score("score.mid", &[(0, 0, key)]);
        let (sound, _) = folder.record(
            format!(
                "play score.mid --ensemble set.json --unevenness-cents 0 --seconds 1 --dry {flags}"
            )
            .trim(),
        );
        let hz = key_hz(60) * (f64::from(key - 60) / 5.0).exp2() + 4.0;
        assert!(sound.cents_from(hz, 0.2..1.0).abs() < 1.0, "{key} {flags}");
    }
}

#[test]
fn a_clash_is_named_and_moved_and_a_cutter_rounds_the_arch_that_is_solved() {
    let folder = Folder::new();
    folder.save("plank.json", crate::folder::bar("padauk", [500.0, 55.0, 22.0]).to_string());
    let built = folder.report("build plank.json --notes C3,E3,G3,C4 --ratios 1:4:10 -o set.json");
    let clashing =
        built["notes"].as_array().unwrap().iter().find(|note| note["clashes"] != json!([]));
    let key = clashing.unwrap()["note"].as_u64().unwrap() as u8;
    let flags = "--ratios 1:4:10 --avoid-clashes --cutter-mm 20";
    folder.report(&format!("tune plank.json --note {key} {flags} -o out.json"));
    let solved = folder.report("solve out.json --modes 10 --cents 0.5");
    for ratio in [1.0, 4.0, 10.0] {
        let off =
            |mode: &Value| cents(mode["hz_in_air"].as_f64().unwrap(), ratio * key_hz(key)).abs();
        let near: Vec<_> =
            solved["modes"].as_array().unwrap().iter().filter(|mode| off(mode) < 70.0).collect();
        assert!(near.len() == 1 && off(near[0]) < 1.0, "{near:?}");
    }
    // No three points in a row lie on a hollow circle that is tighter than the cutter.
    let arch: Vec<[f64; 2]> =
        serde_json::from_value(written(&folder)["body"]["undercut_mm"].clone()).unwrap();
    assert!(arch.len() > 12);
    for three in arch.windows(3) {
        let [[a, b], [c, d], [e, f]] = [(0, 1), (1, 2), (0, 2)]
            .map(|(from, to)| [0, 1].map(|axis| three[to][axis] - three[from][axis]));
        assert!(2.0 * (a * d - b * c) / (a.hypot(b) * c.hypot(d) * e.hypot(f)) < 1.01 / 20.0);
    }
}

#[test]
fn rounding_for_a_cutter_keeps_a_bar_within_its_blank() {
    let folder = Folder::new();
    folder.save("stock.json", crate::folder::bar("aluminium", [255.0, 45.0, 13.0]).to_string());
    let flags = "--note F4 --ratios 1:4:10 --cutter-mm 6 --floor-mm 3";
    let tuned = folder.report(&format!("tune stock.json {flags} -o out.json"));
    assert_eq!(tuned["reached"], true);
    assert!(written(&folder)["body"]["length_mm"].as_f64().unwrap() <= 255.0);
}

#[test]
fn a_register_has_its_own_ratios_and_a_crowded_frequency_takes_the_next_key() {
    let folder = Folder::new();
    folder.save("plank.json", crate::folder::bar("padauk", [500.0, 55.0, 22.0]).to_string());
    let flags = "--notes 255hz,268hz --ratios 1:4 --ratios-from C#4=1:3:6.5";
    let built = folder.report(&format!("build plank.json {flags} -o out.json"));
    assert!(built["warnings"][0].as_str().unwrap().contains("is on C#4"));
    for (member, hz) in [vec![255.0, 1020.0], vec![268.0, 804.0, 1742.0]].iter().enumerate() {
        folder
            .save("one.json", written(&folder)["sets"][0]["members"][member]["design"].to_string());
        let solved = folder.report("solve one.json --modes 8");
        let modes = solved["modes"].as_array().unwrap().iter();
        let vertical = modes.filter(|mode| mode["kind"] == "vertical");
        assert!(
            vertical
                .zip(hz)
                .all(|(mode, &hz)| cents(mode["hz_in_air"].as_f64().unwrap(), hz).abs() < 1.5)
        );
    }
}

#[test]
fn one_figure_of_any_body_takes_six_solves_at_most() {
    let folder = Folder::new();
    let cases =
        ["marimba --note E4 --vary thickness", "tunnelled-block --note A5", "gong --note F4"];
    for flags in cases {
        let report = folder.report(&format!("tune {flags} -o out.json"));
        assert!(report["solves"].as_u64().unwrap() <= 6, "{flags}: {report}");
    }
}
