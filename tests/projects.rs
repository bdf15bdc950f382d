//! Planning a whole instrument, and keeping its project.

use eigentone_model::{Contour, State};
use serde_json::Value;

use crate::folder::{Folder, text};
use crate::making::planned;
use crate::workshop::FrontEnd;

fn each(list: &Value, key: &str) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|item| item[key].as_f64().unwrap()).collect()
}

fn refusal(folder: &Folder, line: &str) -> String {
    let output = folder.run(line);
    assert!(matches!(output.status.code(), Some(1 | 2)), "{line}");
    text(&output.stderr).into()
}

#[test]
fn a_graded_keyboard_falls_in_length_lies_on_straight_cords_and_is_drawn_whole() {
    let (folder, report) = planned(
        "bar --length 450 --width 55 --thickness 22 --resonator",
        "--notes F5..G6 --ratios 1:4:10 --widths 52..44",
    );
    let lengths_mm = each(&report["notes"], "length_mm");
    assert!(lengths_mm.is_sorted_by(|a, b| a > b), "{lengths_mm:?}");
    let misses_mm = each(&report["cords"], "worst_mm");
    assert!(misses_mm.len() == 2 && misses_mm.iter().all(|&mm| mm < 2.0), "{misses_mm:?}");
    let widths_mm: Vec<_> = folder.project().sets[0]
        .members
        .iter()
        .map(|member| member.design.body.undercut().unwrap().width_mm)
        .collect();
    assert_eq!([widths_mm[0], widths_mm[7], widths_mm[14]], [52.0, 48.0, 44.0]);

    let exported = folder.report("export project.json --to svg --stock-mm 4ft -o all.svg");
    let boards = exported["boards"].as_f64().unwrap();
    assert_eq!(boards, ((lengths_mm.iter().sum::<f64>() + 3.0 * 15.0) / 1219.2).ceil());
    for title in ["frame of naturals", "frame of accidentals", "tubes of naturals", "length 1 of"] {
        assert!(text(&folder.read("all.svg")).contains(title), "{title}");
    }

    for notes in ["F5", "F#5", "F5,A5"] {
        let part =
            folder.report(&format!("export project.json --notes {notes} --to svg -o part.svg"));
        let row = usize::from(!notes.contains('#'));
        assert_eq!(each(&part["cords"], "angle_deg"), [each(&exported["cords"], "angle_deg")[row]]);
    }
}

/// A free strip has its nodes 22.4 % of its length from each end.
#[test]
fn a_key_gets_a_mounting_hole_on_each_nodal_line_and_keeps_its_note() {
    let (folder, report) = planned(
        "plate --length 150 --width 30 --thickness 3",
        "--notes C5 --mounting-holes-mm 3/16in",
    );
    assert_eq!(report["reached"], true);
    let design = &folder.project().sets[0].members[0].design;
    let sheet = design.body.sheet().unwrap();
    let (Some(Contour::Rectangle(outline)), [Contour::Circle(first), Contour::Circle(second)]) =
        (&sheet.outline, &sheet.holes[..])
    else {
        panic!()
    };
    let shares =
        [first, second].map(|hole| (hole.center_mm[0] - outline.origin_mm[0]) / outline.width_mm);
    assert!(
        (shares[0].min(shares[1]) - 0.224).abs() < 0.006
            && (shares[0] + shares[1] - 1.0).abs() < 0.006,
        "{shares:?}"
    );
    assert!((first.radius_mm - 2.38125).abs() < 1e-3);
}

#[test]
fn temperature_is_allowed_for_in_a_bar_and_in_its_tube() {
    let (folder, _) = planned(
        "bar --material aluminium --length 300 --width 38 --thickness 12 --resonator",
        "--notes A4",
    );
    let report = folder.report("bench project.json --hz 440 --temperature-c 50F");
    // Aluminium's modulus falls by about 0.04 % for each degree, and the speed of sound goes as the root of the kelvins.
    let cents = report["needles"][0]["cents"].as_f64().unwrap();
    assert!((-5.0..-2.5).contains(&cents), "{cents}");
    assert!(
        (report["tube"]["hz"].as_f64().unwrap() - 440.0 * (283.15_f64 / 293.15).sqrt()).abs()
            < 0.05
    );
}

#[test]
fn advice_learns_from_a_heavy_hand() {
    let (folder, _) = planned("tube --length 500 --diameter 25 --wall 1.5", "--notes A4,C5");
    let step = |note: &str, cents: f64| {
        folder.report(&format!("bench project.json --note {note} --hz {note}{cents:+}"))["advice"]["steps"][0].clone()
    };
    let number = |step: &Value, pointer: &str| step.pointer(pointer).unwrap().as_f64().unwrap();
    let first = step("A4", -100.0);
    let left_cents = -100.0 + 1.3 * number(&first, "/expected_cents/0");
    let second = step("A4", left_cents);
    let [before, after] =
        [first, second].map(|step| number(&step, "/expected_cents/0") / number(&step, "/amount"));
    assert!((1.15..1.35).contains(&(after / before)), "{before} and {after}");
    assert!(folder.report("bench project.json --note C5")["heaviness"].as_f64().unwrap() > 1.05);
}

#[test]
fn measurements_are_not_lost_to_a_new_plan_or_to_a_slip_and_can_be_taken_back() {
    let (folder, _) = planned("rod --length 300 --diameter 1/2in", "--notes A4,A5");
    let plan = folder.project();
    folder.report("bench project.json --note A4 --hz A4-40");
    let tapped = folder.read("project.json");
    for (line, cause) in [
        ("plan stock.json --notes A4 -o project.json", "--force"),
        ("bench project.json --note A4 --hz 1900", "--hz"),
        ("bench project.json --hz 440", "--note"),
        ("bench project.json --note B4 --hz 440", "not a note of this project"),
        ("bench project.json --note A4 --hz 440 --temperature-c 400", "--temperature-c"),
        ("blank project.json --note A4 --hz 440", "already has a blank or taps"),
        ("bench project.json --note A4 --hz A#4", "--recut"),
        ("blank project.json --note A5 --hz 900", "too short"),
        ("new bar --length 12in --width 1-3/4 --thickness 5 -o bar.json", "with its unit"),
        (
            "new tongue-drum --length 400 --width 300 --thickness 2 --notes C4,C5 -o drum.json",
            "whole face",
        ),
        ("bench stock.json --hz 440", "stock.json"),
        ("new tube --length 300 -o tube.json", "--diameter"),
        ("new bar --length 3/0in --width 30 --thickness 5 -o bar.json", "--length"),
    ] {
        let said = refusal(&folder, line);
        assert!(said.contains(cause), "{line}: {said}");
    }
    assert_eq!(folder.read("project.json"), tapped);

    // A temperature that is put right is no cut.
    assert_eq!(
        folder.report("bench project.json --note A4 --hz A4-40 --temperature-c 10")["rounds"],
        1
    );
    assert_eq!(folder.report("bench project.json --note A4 --hz A#4 --recut")["rounds"], 2);
    folder.report("bench project.json --note A4 --undo");
    folder.report("bench project.json --note A4 --undo");
    let member = &folder.project().sets[0].members[0];
    assert!(member.state() == State::Planned && member.design == plan.sets[0].members[0].design);
}

#[test]
fn a_calibrated_bar_takes_its_notes_place() {
    let (folder, _) = planned(
        "bar --material aluminium --length 200 --width 30 --thickness 6",
        "--notes A5,C6 --vary length",
    );
    folder.report("calibrate project.json@A5 --hz 870 -o real.json");
    assert_eq!(
        folder.report("bench project.json --note A5 --place real.json")["state"],
        "measured"
    );
    let solved = folder.report("solve project.json@A5 --modes 1");
    assert!((each(&solved["modes"], "hz_in_air")[0] - 870.0).abs() < 0.3);
}

#[test]
fn sizes_go_in_and_come_out_in_inches() {
    let folder = Folder::new();
    let output = folder.run("new square-tube --length 1ft --width 1-1/4in --wall 1/8\" --material stainless-steel --inches -o tube.json");
    assert!(text(&output.stdout).contains("12 × 1 1/4 × 1 1/4 in"), "{}", text(&output.stderr));
    let body = &serde_json::from_slice::<Value>(&folder.read("tube.json")).unwrap()["body"];
    assert_eq!(
        [&body["length_mm"], &body["section"]["width_mm"], &body["section"]["wall_mm"]],
        [304.8, 31.75, 3.175]
    );
}

/// The blank's first twisting mode lies among its bending ones, so one tap is not enough.
#[test]
fn guided_taps_settle_a_pairing_that_one_tap_leaves_in_doubt() {
    let folder = Folder::new();
    folder.report("new bar --length 190 --width 48 --thickness 21 -o blank.json");
    let mut real: Value = serde_json::from_slice(&folder.read("blank.json")).unwrap();
    real["material"]["young_gpa"][0] = 9.5.into();
    real["material"]["shear_gpa"] = serde_json::json!([1.9, 1.5, 0.5]);
    folder.save("real.json", real.to_string());
    let guide = folder.report("calibrate blank.json --guide --plot guide.svg");
    let taps = guide["taps"].as_array().unwrap();
    assert!(taps.iter().map(|tap| &tap["name"]).eq(["long", "long-2", "twist"].iter()), "{guide}");
    let held_mm = taps[0]["hold_mm"][0][0].as_f64().unwrap();
    assert!((held_mm / 190.0 - 0.224).abs() < 0.02, "{held_mm}");

    for (tap, number) in taps.iter().zip(1..) {
        folder.report(&format!(
            "sound real.json --at {},{} --mallet hard --dry --seconds 1 -o {number}.wav",
            tap["at"][0], tap["at"][1]
        ));
    }
    let report = folder.report("calibrate blank.json --guided 1.wav 2.wav 3.wav -o measured.json");
    assert!(
        (report["constants"][1]["after"].as_f64().unwrap() / 9.5 - 1.0).abs() < 0.03,
        "{report}"
    );
    assert!(report["rivals"].as_array().is_none_or(Vec::is_empty), "{report}");
}

#[test]
fn a_reading_goes_to_the_tongue_that_it_names() {
    let notes = "--notes C4,D4";
    let (folder, _) = planned(
        &format!("tongue-drum --length 110 --width 120 --thickness 2.5 {notes}"),
        &format!("{notes} --as-made"),
    );
    for reading in ["--hz C4+120", "--note C4 --hz 280.4"] {
        let needles = &folder.report(&format!("bench project.json {reading}"))["needles"];
        assert!(
            (needles[0]["cents"].as_f64().unwrap() - 120.0).abs() < 0.1
                && needles[1]["cents"].is_null(),
            "{needles}"
        );
    }
}

#[test]
fn a_new_note_is_like_the_plan_and_not_like_its_roughed_neighbour() {
    let (folder, _) = planned("rod --length 300 --diameter 12", "--notes A4,B4");
    folder.report("blank project.json --sample --length 300 --hz 570");
    folder.report("bench project.json --note A4 --hz A4-40");
    folder.report("ensemble project.json --solve-missing -o project.json");
    let project = folder.project();
    let added = &project.sets[0].members[2].design;
    assert_eq!(added.material, project.sets[0].members[0].planned().material);
    assert!((added.contacts[0].heard_hz() - 466.164).abs() < 0.01);
    let exported = folder.report("export project.json --to csv -o cuts.csv");
    assert!(
        exported["warnings"] == serde_json::json!([])
            && text(&folder.read("cuts.csv")).contains(",440.000,"),
        "{exported}"
    );
}

#[test]
fn a_fork_that_exists_is_taken_by_the_mode_in_its_plane_and_filed_on_its_edge() {
    let folder = Folder::new();
    let half = [[0, 8], [40, 8], [40, 0], [140, 0], [140, 5], [50, 5]];
    let points: Vec<_> =
        half.into_iter().chain(half.into_iter().rev().map(|[x, y]| [x, 20 - y])).collect();
    let body = serde_json::json!({ "type": "plate", "thickness_mm": 6, "outline": { "shape": "polygon", "points_mm": points } });
    folder.save(
        "fork.json",
        serde_json::json!({ "version": 1, "material": "steel", "body": body }).to_string(),
    );
    let hz = each(&folder.report("solve fork.json --modes 1")["modes"], "hz_in_air")[0];
    folder.report(&format!("plan fork.json --notes {}hz --as-made -o project.json", 0.985 * hz));
    let advice = &folder.report(&format!("bench project.json --hz {hz}"))["advice"];
    assert_eq!(advice["steps"][0]["action"], "edge");
    assert!(each(&advice["partials"], "expected_cents")[0] < 13.0, "{}", advice["steps"]);
}
