//! Six instruments, each from nothing to its last cut in the studio alone; and the Bench's microphone.

use eframe::egui::{Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;
use eigentone_model::{Ensemble, State, cents, ratio_of};
use eigentone_workflow::editing;
use itertools::Itertools;
use tempfile::TempDir;

use crate::person::Person;
use crate::workshop::{FrontEnd, RealPiece, finish, finish_all, finished_hz, tap_frames};

impl FrontEnd for Person {
    fn project(&self) -> Ensemble {
        self.studio().ensemble().clone()
    }

    fn tap(&mut self, set: usize, member: usize, heard_hz: &[f64]) {
        pick(self, set, member);
        self.click("Taps");
        self.fill(Role::TextInput, "Its tap", &heard_hz.iter().join(" "));
        work(self, "Add it");
    }
}

/// Presses a button, and waits for the task that it starts.
fn work(person: &mut Person, button: &str) {
    person.activate(button);
    person.wait_until(|person| person.window.query_all_by_label("Stop").next().is_none());
    person.window.run_steps(3);
}

fn pick(person: &mut Person, set: usize, member: usize) {
    person.click("Pieces");
    let earlier: usize = person.project().sets[..set].iter().map(|set| set.members.len()).sum();
    let is_row = |label: &str| {
        ["planned", "measured", "roughed", "finished"].iter().any(|state| label.ends_with(state))
    };
    let rows = person.window.query_all_by(|node| {
        node.role() == Role::Button && node.label().is_some_and(|label| is_row(&label))
    });
    rows.skip(earlier + member).take(1).for_each(|row| row.click());
    person.window.run_steps(3);
}

/// Goes to the Bench, and starts a design of some kind with what `fill` gives it.
fn started(
    kind: &str,
    sizes: &[(&str, &str)],
    fill: impl FnOnce(&mut Person),
) -> (TempDir, Person) {
    let (folder, mut person) = crate::start();
    person.click("Bench");
    person.click("New from sizes…");
    person.choose("Kind", kind);
    sizes.iter().for_each(|(label, size)| person.fill(Role::SpinButton, label, size));
    fill(&mut person);
    person.click("Start");
    (folder, person)
}

fn plan(person: &mut Person, fields: &[(&str, &str)]) {
    fields.iter().for_each(|(label, text)| person.fill(Role::TextInput, label, text));
    work(person, "Plan it");
    assert!(!person.project().sets.is_empty());
}

/// Measures the blank of one piece, for a purpose.
fn measure(
    person: &mut Person,
    [set, member]: [usize; 2],
    purpose: &str,
    partials: usize,
    stiffer: f64,
) {
    pick(person, set, member);
    person.click("Blank");
    person.choose("It is for", purpose);
    let heard_hz = RealPiece::blank(person.project().sets[set].members[member].planned(), stiffer)
        .heard_hz(partials);
    person.fill(Role::TextInput, "Its tap", &heard_hz.iter().join(" "));
    work(person, "Measure it");
    if person.sees("Use pairing 1") {
        work(person, "Use pairing 1");
    }
    assert_eq!(person.project().sets[set].members[member].state(), State::Measured);
}

#[test]
fn a_marimba_is_made_from_blanks_that_each_differ_and_is_saved() {
    let (folder, mut person) =
        started("Bar", &[("Thickness", "7/8 in")], |person| person.click("A tube stands under it"));
    plan(&mut person, &[("Notes", "C4..E4:major"), ("Ratios", "1:4:10"), ("Widths", "60..54")]);
    assert!(person.sees("3 of 3 pieces") && person.sees("Straight cords pass within"));
    let stiffer = |index: usize| [0.85, 1.2, 1.0][index];
    for (index, purpose) in ["Its best note", "This note", "This note"].into_iter().enumerate() {
        measure(&mut person, [0, index], purpose, 3, stiffer(index));
    }
    finish_all(&mut person, stiffer);
    assert!(person.sees("3 of 3 finished") && person.sees("set the stopper"));
    person.click("History");
    assert!(person.sees("The cut did"));

    person.press(Modifiers::COMMAND, Key::S);
    person.give_path("marimba");
    let saved =
        editing::open_document(&folder.path().join("marimba.json"), &eigentone_host::on_cpu());
    assert_eq!(saved.unwrap().into_ensemble().unwrap().contents, person.project());
}

#[test]
fn a_vibraphone_is_corrected_by_its_pilot() {
    let (_folder, mut person) =
        started("Bar", &[("Thickness", "1/2 in")], |person| person.choose("Material", "aluminium"));
    person.click("The workshop");
    person.activate("Allow for a cutter");
    plan(
        &mut person,
        &[
            ("Notes", "A4,C5"),
            ("Ratios", "1:4:10"),
            ("Ratios from", "C5=1:4"),
            ("Widths", "1-3/4in,1-1/2in"),
        ],
    );
    measure(&mut person, [0, 0], "A sample", 2, 1.03);
    let pilot = person.project().sets[0].members[0].clone();
    finish(&mut person, 0, 0, RealPiece::new(&pilot.design, pilot.planned(), 1.02));
    person.click("More");
    work(&mut person, "Share its material");
    let second = person.project().sets[0].members[1].clone();
    let milled_hz = RealPiece::new(&second.design, second.planned(), 1.02).heard_hz(1);
    assert!((cents(milled_hz[0], 523.251) - 40.0).abs() < 4.0, "{milled_hz:?}");
    finish_all(&mut person, |_| 1.02);
}

#[test]
fn chimes_are_sawn_from_conduit_after_one_trial() {
    let (_folder, mut person) = started("Tube", &[], |person| person.choose("Pipe", "emt-3/4"));
    plan(&mut person, &[("Notes", "C5..G5:pentatonic")]);
    measure(&mut person, [0, 0], "A sample", 2, 0.93);
    finish_all(&mut person, |_| 0.93);
}

#[test]
fn a_pair_of_metallophones_beats_at_one_rate() {
    let (_folder, mut person) = started("Bar", &[("Width", "45"), ("Thickness", "8")], |person| {
        person.choose("Material", "bronze")
    });
    person.click("length");
    person.activate("The whole instrument");
    person.activate("A partner that beats");
    plan(&mut person, &[("Notes", "404hz,428hz")]);
    (0..2).for_each(|set| measure(&mut person, [set, 0], "A sample", 2, 1.1));
    finish_all(&mut person, |_| 1.1);
    assert!((finished_hz(&person.project().sets[1].members[1])[0] - 434.0).abs() < 1e-3);
}

#[test]
fn a_tongue_drum_is_brought_down_to_its_notes() {
    let notes = |person: &mut Person| {
        person.window.get_all_by_role_and_label(Role::TextInput, "Notes").last().unwrap().focus();
        person.window.run_steps(2);
        person.window.event(eframe::egui::Event::Text("C4,E4,G4".into()));
    };
    let (_folder, mut person) = started("Tongue drum", &[("Length", "150")], notes);
    plan(&mut person, &[]);
    finish_all(&mut person, |_| 1.05);
}

#[test]
fn a_flat_bar_is_repaired() {
    let arch = |person: &mut Person| person.click("It has an arch already");
    let (_folder, mut person) = started("Bar", &[("Length", "340")], arch);
    person.click("It exists already");
    plan(&mut person, &[("Notes", "C4")]);
    let drawn = person.project().sets[0].members[0].design.clone();
    let stiffer = (261.626 * 0.985 / RealPiece::new(&drawn, &drawn, 1.0).heard_hz(1)[0]).powi(2);
    finish(&mut person, 0, 0, RealPiece::new(&drawn, &drawn, stiffer));
}

#[test]
fn the_microphone_guides_a_blank_moves_the_needles_and_loses_no_tap_when_it_is_unplugged() {
    let (_folder, mut person) = started("Rod", &[], |_| {});
    plan(&mut person, &[("Notes", "A4")]);
    let blank_hz = RealPiece::blank(&person.project().sets[0].members[0].design, 0.9).heard_hz(2);
    person.activate("Guide and listen");
    for mode in ["bending", "bending-2"] {
        for number in 1..=3 {
            person.wait_until(|person| {
                person.sees(&format!("Tap {number} of 3"))
                    && person.sees(&format!("For the {mode} mode"))
            });
            person.microphone.queue(tap_frames(&blank_hz, 0.4));
        }
    }
    person.wait_until(|person| person.sees("The blank is for A4"));

    person.click("Taps");
    person.activate("Listen");
    // The studio's own tap on the new design has only just been damped, and counts as an echo for up to 3 s.
    let since = std::time::Instant::now();
    person.wait_until(|_| since.elapsed().as_secs() >= 5);
    let flat_hz = [440.0 * ratio_of(-25.0), 1210.0];
    person.microphone.queue(tap_frames(&flat_hz, 0.4)[..40_000].into());
    person.wait_until(|person| person.sees("the note: -25.0"));
    assert!(
        person.project().sets[0].members[0].piece.as_ref().unwrap().rounds.is_empty(),
        "it is still ringing"
    );
    person.microphone.queue(
        [&tap_frames(&flat_hz, 0.4)[40_000..], &tap_frames(&flat_hz, 0.2)[..60_000]].concat(),
    );
    person.microphone.unplug();
    person.wait_until(|person| person.sees("unplugged") && person.sees("from 2 taps"));
    assert_eq!(person.project().sets[0].members[0].piece.as_ref().unwrap().rounds[0].taps.len(), 2);

    work(&mut person, "Next cut");
    assert!(person.sees("off the length, half from each end"));
    work(&mut person, "Hear the tap, then the model");
    person.wait_to_hear(69);
    let spectrum = person.studio().heard().latest();
    let power = |number: i64| spectrum.note_band(eigentone_model::Note::new(number).unwrap());
    assert!(power(69) > 10.0 * power(65));

    person.click("Undo");
    person.click("Gallery");
    person.activate("Marimba");
    assert!(person.sees("Save your changes?"));
}
