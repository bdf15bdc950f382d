//! Six instruments, each from nothing to its last cut on the command line, with no file edited.

use eigentone_model::{Document, Ensemble, State, cents};
use itertools::Itertools;
use serde_json::Value;

use crate::folder::{Folder, text};
use crate::workshop::{FrontEnd, RealPiece, finish, finish_all, finished_hz};

impl FrontEnd for Folder {
    fn project(&self) -> Ensemble {
        let Ok(Document::Ensemble(project)) = Document::parse(&self.read("project.json")) else {
            panic!()
        };
        *project
    }

    fn tap(&mut self, set: usize, member: usize, heard_hz: &[f64]) {
        let note = self.project().sets[set].members[member].playable().next().unwrap().note;
        self.report(&format!(
            "bench project.json --only {} --note {note} --hz {}",
            set + 1,
            typed(heard_hz)
        ));
    }
}

fn typed(hz: &[f64]) -> String {
    hz.iter().join(",")
}

/// A folder with a project that is planned from a new design, and the plan's report.
pub fn planned(new: &str, plan: &str) -> (Folder, Value) {
    let folder = Folder::new();
    folder.report(&format!("new {new} -o stock.json"));
    let report = folder.report(&format!("plan stock.json {plan} -o project.json"));
    (folder, report)
}

/// Measures a sample of each set's stock, which is the blank of its first piece.
fn sample(folder: &Folder, partials: usize, stiffer: f64) {
    for (set, number) in folder.project().sets.iter().zip(1..) {
        let first = &set.members[0];
        let heard_hz = typed(&RealPiece::blank(first.planned(), stiffer).heard_hz(partials));
        let note = first.playable().next().unwrap().note;
        folder.report(&format!(
            "blank project.json --only {number} --note {note} --sample --hz {heard_hz}"
        ));
    }
}

#[test]
fn a_marimba_is_made_from_blanks_that_each_differ() {
    let (mut folder, _) = planned(
        "bar --length 19in --width 2-1/4in --thickness 7/8in --resonator",
        "--notes C4..E4:major --ratios 1:4:10 --widths 60..54",
    );
    let stiffer = |index: usize| [0.85, 1.2, 1.0][index];
    // The blanks come in no order, and each finds its note.
    for index in [2, 0, 1] {
        let member = folder.project().sets[0].members[index].clone();
        let bar = member.design.body.undercut().unwrap();
        let sizes =
            format!("--length {} --width {} --thickness 7/8in", bar.length_mm, bar.width_mm);
        let heard_hz = typed(&RealPiece::blank(&member.design, stiffer(index)).heard_hz(3));
        let report = folder.report(&format!(
            "blank project.json {sizes} --name no.{index} --hz {heard_hz} --pairing 1"
        ));
        assert_eq!(report["piece"]["notes"][0], member.note.unwrap().number());
        let measured = &folder.project().sets[0].members[index];
        assert!(
            measured.state() == State::Measured
                && measured.design.body.undercut().unwrap().length_mm == bar.length_mm
        );
    }
    finish_all(&mut folder, stiffer);

    let (sound, _) = folder.record("sound project.json@D4 --seconds 1 --dry");
    assert!(sound.cents_from(293.665, 0.4..0.9).abs() < 3.0);
    folder.report("export project.json --to csv -o cuts.csv");
    assert_eq!(text(&folder.read("cuts.csv")).matches(",finished,no.").count(), 3);
}

#[test]
fn a_vibraphone_is_corrected_by_its_pilot() {
    let plan = "--notes A4,C5 --ratios 1:4:10 --ratios-from C5=1:4 --widths 1-1/2in,1-3/4in --cutter-mm 6 --floor-mm 3";
    let (mut folder, _) =
        planned("bar --material aluminium --length 300 --width 38 --thickness 1/2in", plan);
    // The offcut is a little stiffer than the bars.
    sample(&folder, 2, 1.03);
    let pilot = folder.project().sets[0].members[0].clone();
    let real = RealPiece::new(&pilot.design, pilot.planned(), 1.02);
    folder.tap(0, 0, &real.heard_hz(finished_hz(&pilot).len()));
    folder.report("bench project.json --note A4 --share-material --margin-cents 0");
    finish(&mut folder, 0, 0, real);

    let second = folder.project().sets[0].members[1].clone();
    let milled_hz = RealPiece::new(&second.design, second.planned(), 1.02).heard_hz(2);
    assert!(
        cents(milled_hz[0], 523.251).abs() < 2.0 && cents(milled_hz[1], 2093.0).abs() < 5.0,
        "{milled_hz:?}"
    );
    finish_all(&mut folder, |_| 1.02);
}

#[test]
fn chimes_are_sawn_from_conduit_after_one_trial() {
    let (mut folder, report) =
        planned("tube --pipe emt-3/4 --length 2ft", "--notes C5..G5:pentatonic");
    assert_eq!(report["notes"].as_array().unwrap().len(), 4);
    sample(&folder, 2, 0.93);
    finish_all(&mut folder, |_| 0.93);
}

#[test]
fn a_pair_of_metallophones_beats_at_one_rate() {
    let (mut folder, _) = planned(
        "bar --material bronze --length 250 --width 45 --thickness 8",
        "--notes 404hz,428hz --partner-hz 6 --vary length",
    );
    sample(&folder, 2, 1.1);
    finish_all(&mut folder, |_| 1.1);
    let notes_hz: Vec<_> =
        folder.project().sets.iter().flat_map(|set| &set.members).flat_map(finished_hz).collect();
    assert!(
        notes_hz
            .iter()
            .zip([404.0, 428.0, 410.0, 434.0])
            .all(|(hz, wanted)| (hz - wanted).abs() < 1e-3),
        "{notes_hz:?}"
    );
}

#[test]
fn a_tongue_drum_and_a_kalimba_are_brought_down_to_their_notes() {
    let notes = "--notes C4,E4,G4";
    let (mut drum, _) = planned(
        &format!(
            "tongue-drum --length 150 --width 130 --thickness 2.5 {notes} --order alternating"
        ),
        notes,
    );
    finish_all(&mut drum, |_| 1.05);
    let (mut kalimba, _) = planned(
        "tine --length 60 --width 5 --thickness 1.2",
        &format!("{notes} --order alternating"),
    );
    finish_all(&mut kalimba, |index| [1.05, 0.95, 1.0][index]);
}

#[test]
fn a_flat_bar_is_repaired_and_a_sharp_plate_takes_a_magnet() {
    let (mut folder, _) = planned(
        "bar --length 360 --width 50 --thickness 22 --arch-thickness 9",
        "--notes C4 --as-made",
    );
    let drawn = folder.project().sets[0].members[0].design.clone();
    let stiffer = (261.626 * 0.985 / RealPiece::new(&drawn, &drawn, 1.0).heard_hz(1)[0]).powi(2);
    finish(&mut folder, 0, 0, RealPiece::new(&drawn, &drawn, stiffer));

    let (folder, _) = planned("plate --length 200 --width 140 --thickness 3", "--notes A4");
    let drawn = folder.project().sets[0].members[0].design.clone();
    let mut real = RealPiece::new(&drawn, &drawn, 1.02);
    let before_hz = real.heard_hz(1)[0];
    let advice =
        &folder.report(&format!("bench project.json --hz {before_hz} --by weight"))["advice"];
    real.cut(
        folder.project().sets[0].members[0].piece.as_ref().unwrap().rounds[0].cut.as_ref().unwrap(),
    );
    let expected_cents = advice["steps"][0]["expected_cents"][0].as_f64().unwrap();
    // The workshop's first cut is a quarter too light.
    assert!(
        expected_cents < -8.0
            && (cents(real.heard_hz(1)[0], before_hz) - 0.75 * expected_cents).abs() < 1.0,
        "{advice}"
    );
}

#[test]
fn bars_keep_the_lengths_that_a_frame_has_fixed() {
    let (folder, report) = planned(
        "bar --length 400 --width 50 --thickness 22",
        "--notes C4..F4:major --ratios 1:4 --lengths 360..330",
    );
    let project = folder.project();
    let lengths_mm = project.sets[0]
        .members
        .iter()
        .map(|member| member.design.body.undercut().unwrap().length_mm);
    assert_eq!(lengths_mm.collect::<Vec<_>>(), [360.0, 350.0, 340.0, 330.0]);
    assert!(report["cords"][0]["worst_mm"].as_f64().unwrap() < 2.0, "{}", report["cords"]);
    let heard_hz =
        RealPiece::new(&project.sets[0].members[1].design, &project.sets[0].members[1].design, 1.0)
            .heard_hz(2);
    assert!(
        cents(heard_hz[0], 293.665).abs() < 1.0 && cents(heard_hz[1], 1174.66).abs() < 1.0,
        "{heard_hz:?}"
    );

    let refused =
        folder.run("plan stock.json --notes C4,D4 --lengths 360..330 --vary length -o other.json");
    assert!(text(&refused.stderr).contains("leave out --vary"), "{}", text(&refused.stderr));
}

#[test]
fn listed_lengths_go_to_the_notes_in_their_order_and_none_is_shared() {
    let (folder, _) =
        planned("bar --length 400 --width 50 --thickness 22", "--notes C4,C#4 --lengths 350,355");
    let members = &folder.project().sets[0].members;
    let lengths_mm = members.iter().map(|member| member.design.body.undercut().unwrap().length_mm);
    assert_eq!(lengths_mm.collect::<Vec<_>>(), [350.0, 355.0]);

    let refused = folder.run("plan stock.json --notes C4,D4,E4 --lengths 360,330 -o other.json");
    assert!(text(&refused.stderr).contains("each of the 3 notes"), "{}", text(&refused.stderr));
}

#[test]
fn a_pair_is_listed_by_set_and_a_piece_is_named_by_its_frequency() {
    let folder = Folder::new();
    folder.report("new bar --material bronze --length 250 --width 45 --thickness 8 -o stock.json");
    let plan = folder
        .run("plan stock.json --notes 404hz,428hz --partner-hz 6 --vary length -o project.json");
    let (lower, upper) = text(&plan.stdout).split_once("The upper set").unwrap();
    assert!(
        lower.contains("The lower set")
            && lower.contains("428.0")
            && !lower.contains("434.0")
            && upper.contains("434.0")
    );

    let tapped =
        folder.run("bench project.json --only upper --note 434hz --hz 430 --plot next.png");
    assert!(
        text(&tapped.stdout).contains("Wrote project.json\nWrote next.png"),
        "{}",
        text(&tapped.stderr)
    );
    assert_eq!(folder.project().sets[1].members[1].state(), State::Roughed);
    let astray = folder.run("bench project.json --only upper --note 500hz");
    assert!(text(&astray.stderr).contains("500 Hz is not near any note"));
}

#[test]
fn a_blank_that_takes_a_bar_off_its_rails_says_so() {
    let (folder, _) = planned(
        "bar --length 19in --width 2-1/4in --thickness 7/8in",
        "--notes C3..E3:major --ratios 1:4:10",
    );
    // This blank has under half of the plan's stiffness.
    let blank = folder.run("blank project.json --note C3 --hz 370");
    assert!(text(&blank.stderr).contains("mm off the planned cords"), "{}", text(&blank.stderr));
    let export = folder.run("export project.json --to csv -o cuts.csv");
    assert!(text(&export.stderr).contains("try another blank"), "{}", text(&export.stderr));
}
