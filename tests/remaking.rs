//! A body that is made again keeps the ratios and the modes that it was tuned by.

use serde_json::{Value, json};

use crate::folder::{Folder, bar, text};

fn with_a_plank() -> Folder {
    let folder = Folder::new();
    folder.save("plank.json", include_str!("../instruments/plank.json"));
    folder
}

fn document(folder: &Folder, name: &str) -> Value {
    serde_json::from_slice(&folder.read(name)).unwrap()
}

fn note_hz(number: f64) -> f64 {
    440.0 * ((number - 69.0) / 12.0).exp2()
}

/// Asserts by a fresh solve that some modes of one kind, counted from 1, lie at ratios to a note.
#[track_caller]
fn assert_rings(folder: &Folder, design: &str, kind: &str, note: f64, partials: &[(usize, f64)]) {
    let modes = folder.report(&format!("solve {design} --modes 10"))["modes"].take();
    let of_kind =
        modes.as_array().unwrap().iter().filter(|mode| kind == "any" || mode["kind"] == kind);
    let hz: Vec<_> = of_kind.map(|mode| mode["hz_in_air"].as_f64().unwrap()).collect();
    for &(mode, ratio) in partials {
        let cents = 1200.0 * (hz[mode - 1] / (ratio * note_hz(note))).log2();
        assert!(cents.abs() < 1.0, "{design}: mode {mode} is {cents:.1} cents off, among {hz:?}");
    }
}

#[test]
fn a_missing_bar_has_its_neighbours_octave_and_modes() {
    let folder = with_a_plank();
    for (request, missing, note, partials) in [
        ("C3,D3 --ratios 2:8", "C#3", 49.0, [(1, 2.0), (2, 8.0)]),
        ("C4,D4 --ratios 1:7 --partials 1,3", "C#4", 61.0, [(1, 1.0), (3, 7.0)]),
    ] {
        folder.report(&format!("build plank.json --notes {request} -o set.json"));
        folder.report("ensemble set.json --solve-missing -o set.json");
        assert_rings(&folder, &format!("set.json@{missing}"), "vertical", note, &partials);
    }
}

#[test]
fn a_retuned_bar_keeps_an_overtone_that_skips_a_mode() {
    let folder = with_a_plank();
    let partials = [(1, 1.0), (3, 7.0)];
    folder.report("tune plank.json --note C4 --ratios 1:7 --partials 1,3 -o bar.json");
    folder.report("tune bar.json --note D4 -o d4.json");
    assert_rings(&folder, "d4.json", "vertical", 62.0, &partials);

    let mut changed = document(&folder, "bar.json");
    changed["material"] = json!("rosewood");
    for target in changed["contacts"][0]["targets"].as_array_mut().unwrap() {
        // A file without these numbers has them found by a solve.
        target.as_object_mut().unwrap().remove("partial").unwrap();
    }
    folder.save("changed.json", changed.to_string());
    folder.report("ensemble changed.json --retune -o retuned.json");
    assert_rings(&folder, "retuned.json", "vertical", 60.0, &partials);
}

#[test]
fn a_wide_bar_is_retuned_by_its_lengthwise_modes() {
    let folder = Folder::new();
    folder.save("slab.json", bar("spruce", [400.0, 130.0, 12.0]).to_string());
    let modes = |report: Value| {
        let partials = report["partials"].as_array().unwrap().iter();
        partials.map(|partial| partial["mode"].as_u64().unwrap()).collect::<Vec<_>>()
    };
    let first = modes(folder.report("tune slab.json --note C4 --ratios 1:4 -o wide.json"));
    assert!(first[1] > 2, "a crosswise mode should lie between them: {first:?}");
    let stored = text(&folder.read("wide.json")).to_owned();
    folder.save(
        "unnumbered.json",
        stored.replace("\"partial\": 1,", "").replace("\"partial\": 2,", ""),
    );
    let asked = folder.report("tune wide.json --note C#4 --ratios 1:4 -o asked.json");
    for design in ["wide.json", "unnumbered.json"] {
        let inherited = folder.report(&format!("tune {design} --note C#4 -o out.json"));
        assert_eq!(modes(inherited), modes(asked.clone()));
    }
}

#[test]
fn a_bar_that_is_only_shortened_keeps_its_octave_and_says_what_it_gave_up() {
    let folder = with_a_plank();
    folder.report("tune plank.json --note C3 --ratios 2:8 -o bar.json");
    let report = folder.report("tune bar.json --note D3 --vary length -o short.json");
    assert!(report["warnings"].to_string().contains("only 1 of its 2 partials"), "{report}");
    assert_rings(&folder, "short.json", "vertical", 50.0, &[(1, 2.0)]);
}

#[test]
fn an_overtone_that_was_tuned_above_the_usual_limit_stays_tuned() {
    let folder = with_a_plank();
    folder.report("tune plank.json --note F6 --ratios 1:3 --overtone-limit-hz 6000 -o bar.json");
    folder.report("tune bar.json --note F#6 -o next.json");
    assert_rings(&folder, "next.json", "vertical", 90.0, &[(1, 1.0), (2, 3.0)]);
}

#[test]
fn a_chord_plate_keeps_its_chord_however_that_was_asked_for() {
    let folder = Folder::new();
    let triad = [(1, 1.0), (2, (4.0_f64 / 12.0).exp2()), (3, (7.0_f64 / 12.0).exp2())];
    folder.report("tune bell-plate --note C5,E5,G5 -o triad.json");
    folder.report("build triad.json --notes A4 -o range.json");
    assert_rings(&folder, "range.json", "any", 69.0, &triad);

    folder.report("tune triad.json --note D5 -o moved.json");
    assert_rings(&folder, "moved.json", "any", 74.0, &triad);
    let contacts = document(&folder, "moved.json")["contacts"].take();
    assert!(
        contacts.as_array().unwrap().iter().map(|contact| &contact["note"]).eq([74, 78, 81].iter())
    );

    folder.report("tune bell-plate --note G4 --ratios 1:1.5:2 -o chord.json");
    folder.report("build chord.json --notes C5 -o range.json");
    assert_rings(&folder, "range.json", "any", 72.0, &[(1, 1.0), (2, 1.5), (3, 2.0)]);
}

#[test]
fn a_bell_and_a_tube_keep_all_their_partials() {
    let folder = Folder::new();
    folder.report("tune church-bell --note C5 --ratios 0.5:1:1.2 -o bell.json");
    folder.report("tune bell.json --note D5 -o bell.json");
    assert_rings(&folder, "bell.json", "any", 74.0, &[(1, 0.5), (3, 1.0), (5, 1.2)]);

    folder.report("tune chime-tube --note C5 --ratios 1:2.72 --vary length,width -o tube.json");
    folder.report("tune tube.json --note D5 -o tube.json");
    assert_rings(&folder, "tube.json", "any", 74.0, &[(1, 1.0), (2, 2.72)]);
}
