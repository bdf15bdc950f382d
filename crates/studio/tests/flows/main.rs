//! The studio, driven as a person drives it. Only the tests of pictures need a graphics adapter.

mod air;
mod bench;
#[cfg(target_os = "linux")]
mod device;
mod importing;
mod keeping;
mod keyboard;
mod limits;
mod monkey;
mod music;
mod person;
mod playing;
mod same_results;
mod scene;
mod snapshots;
mod threads;
mod tune;
mod window;
#[path = "../../../../tests/workshop.rs"]
mod workshop;

use eframe::egui::{Key, Modifiers, Role, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use eigentone_host::home::HomeFolder;
use eigentone_host::on_cpu;
use eigentone_model::{Body, Contour, Design, Note, Rectangle, cents};
use eigentone_workflow::editing;
use eigentone_workflow::home::Home;
use eigentone_workflow::host::Backend;
use person::Person;
use tempfile::TempDir;

fn start() -> (TempDir, Person) {
    let folder = tempfile::tempdir().unwrap();
    let person = Person::at(folder.path(), Harness::builder());
    (folder, person)
}

fn holes(design: &Design) -> &[Contour] {
    &design.body.sheet().unwrap().holes
}

fn size_mm(design: &Design) -> [f64; 2] {
    let Some(Contour::Rectangle(Rectangle { width_mm, height_mm, .. })) =
        design.body.sheet().unwrap().outline
    else {
        panic!()
    };
    [width_mm, height_mm]
}

#[test]
fn a_sketch_gets_a_hole_is_undone_saved_and_reopened() {
    let (folder, mut person) = start();
    person.click("Polygon");
    person.click("Outline");
    for corner in [[0.0, 0.0], [100.0, 0.0], [50.0, 100.0], [50.0, 100.0]] {
        person.draw(corner, corner);
    }
    let triangle = person.studio().design().clone();
    let Some(Contour::Polygon(outline)) = &triangle.body.sheet().unwrap().outline else { panic!() };
    assert_eq!(outline.points_mm, [[100.0, 0.0], [50.0, 100.0], [0.0, 0.0]]);

    person.click("Circle");
    person.draw([50.0, 30.0], [60.0, 30.0]);
    person.fill(Role::SpinButton, "Diameter", "1,200");
    assert!(person.sees("Cannot read \"1,200\""));
    person.fill(Role::SpinButton, "Diameter", "1/2 in");
    assert!(!person.sees("Cannot read"));
    let holed = person.studio().design().clone();
    assert!(
        matches!(holes(&holed), [Contour::Circle(hole)] if hole.radius_mm == 6.35 && hole.center_mm == [50.0, 30.0])
    );

    person.click("Undo");
    person.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(person.studio().design(), &triangle);
    person.click("Redo");
    person.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    person.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    person.give_path("triangle");
    assert_eq!(
        editing::open(&folder.path().join("triangle.json"), &on_cpu()).unwrap().contents,
        holed
    );

    drop(person);
    let mut person = Person::at(folder.path(), Harness::builder());
    person.click("File");
    person.click("triangle.json");
    assert_eq!(person.studio().design(), &holed);
}

#[test]
fn a_drag_is_previewed_changes_the_pitch_by_the_scaling_law_and_is_one_step() {
    let (_folder, mut person) = start();
    let before_hz = person.hz(0);
    let [from, to] = [100.0, 115.0].map(|mm| person.place(mm, mm));
    person.button(from, true);
    person.window.hover_at(from.lerp(to, 0.6));
    person.window.hover_at(to);
    person.window.run_steps(2);
    person.wait_until(|person| person.hz(0) < 0.9 * before_hz);
    person.button(to, false);
    person.wait_for_the_solve();

    assert_eq!(size_mm(person.studio().design()), [115.0; 2]);
    assert!(cents(person.hz(0), before_hz / 1.15_f64.powi(2)).abs() < 1.0);
    person.wait_until(|person| person.sees("Solved"));
    person.click("Undo");
    assert_eq!(size_mm(person.studio().design()), [100.0; 2]);
}

#[test]
fn an_invalid_shape_leaves_the_last_good_one_playing() {
    let (_folder, mut person) = start();
    person.click("Circle");
    person.draw([50.0, 50.0], [60.0, 50.0]);
    person.wait_for_the_solve();
    let good = person.studio().design().clone();
    person.fill(Role::SpinButton, "X", "95");
    person.click("Sound");
    person.wait_for_the_solve();
    assert!(person.sees("Last good shape"));
    assert_eq!(person.studio().instrument().unwrap().solved().design, good);
    assert_loudest_note(&mut person, Key::H, 69);
}

#[track_caller]
fn assert_loudest_note(person: &mut Person, key: Key, number: i64) {
    person.press(Modifiers::NONE, Key::Escape);
    person.click("Restart");
    person.press(Modifiers::NONE, key);
    person.wait_until(|person| person.studio().heard().columns().len() > 25);
    let spectrum = person.studio().heard().latest();
    let power = |number: i64| spectrum.note_band(Note::new(number).unwrap());
    assert!(
        (48..number).all(|lower| power(lower) < 0.1 * power(number))
            && power(number) > 10.0 * power(number + 1)
    );
}

#[test]
fn strikes_and_keys_sound_with_no_solve_and_no_edit() {
    let (_folder, mut person) = start();
    person.click("Sound");
    let solves = person.studio().solve_count();
    let design = person.studio().design().clone();
    assert!(person.sees("No sound device"));
    let view = person.window.get_by_role_and_label(Role::Canvas, "Body").rect();
    let [left, right] = [-60.0, 60.0].map(|across| {
        let place = view.center() + vec2(across, 0.0);
        person.drag(place, place);
        person.studio().instrument().unwrap().strike().at[0]
    });
    assert!(left < 0.4 && right > 0.6, "{left} and {right}");

    // The lowest mode twists, with its nodal lines through the middle.
    person.draw([50.0, 50.0], [50.0, 50.0]);
    assert!(person.studio().instrument().unwrap().excitability(0).unwrap() < 0.01);
    person.draw([90.0, 88.0], [90.0, 88.0]);
    assert!(person.studio().instrument().unwrap().excitability(0).unwrap() > 0.5);
    assert_loudest_note(&mut person, Key::G, 67);
    person.press(Modifiers::NONE, Key::X);
    assert_loudest_note(&mut person, Key::A, 72);
    assert_eq!((person.studio().solve_count(), person.studio().design()), (solves, &design));

    person.click("Pause");
    let held = person.studio().heard().frames().clone();
    person.press(Modifiers::NONE, Key::A);
    person.window.run_steps(5);
    assert_eq!(person.studio().heard().frames(), &held);
}

#[test]
fn work_is_lost_neither_to_another_design_nor_to_a_crash() {
    let (folder, mut person) = start();
    person.fill(Role::SpinButton, "Width", "12 cm");
    let edited = person.studio().design().clone();
    person.click("Gallery");
    person.activate("Kalimba tine");
    assert!(person.sees("Save your changes?"));
    person.click("Cancel");
    assert_eq!(person.studio().design(), &edited);

    drop(person);
    let mut person = Person::at(folder.path(), Harness::builder());
    person.click("Recover");
    assert_eq!(person.studio().design(), &edited);
    assert_eq!(std::fs::read_to_string(folder.path().join("square.json")).unwrap(), person::SQUARE);

    person.click("Gallery");
    person.activate("Kalimba tine");
    person.click("Don't save");
    assert!(matches!(person.studio().design().body, Body::Beam(_)));
    drop(person);
    assert!(!Person::at(folder.path(), Harness::builder()).sees("Recover"));
}

#[test]
fn a_dropped_drawing_opens_and_a_bad_file_changes_nothing() {
    let (folder, mut person) = start();
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" width="80mm" height="80mm" viewBox="0 0 80 80">
        <rect width="80" height="50"/><circle cx="20" cy="20" r="5"/></svg>"#;
    let mut drop_file = |name: &str, text: &str, expected: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        person.drop_file(&folder.path().join(name));
        if person.sees("Import Tag") {
            person.wait_until(|person| person.sees("1 part with 1 hole"));
            person.click("Import");
        }
        assert!(person.sees(expected), "{expected}");
        holes(person.studio().design()).len()
    };
    assert_eq!(drop_file("Tag.SVG", svg, "80.00 × 50.00 mm"), 1);
    assert_eq!(drop_file("broken.json", "{", "broken.json: not valid JSON"), 1);
}

#[test]
fn every_type_of_body_shows_every_plot() {
    let (_folder, mut person) = start();
    person.click("Sound");
    for kind in eigentone_model::BodyKind::offered().into_iter().rev() {
        person.window.get_by_role_and_label(Role::ComboBox, "Type").click();
        person.window.run_steps(3);
        person.click(&kind.to_string());
        person.wait_until(|person| {
            person.studio().instrument().unwrap().solved().design.body.kind() == kind
        });
        for view in [
            "Waveform",
            "Fine spectrum",
            "Waterfall",
            "Cochleagram",
            "Notes",
            "Spectrogram",
            "Sounding",
            "Mesh",
            "Spectrum",
            "Table",
            "Convergence",
            "Sound",
        ] {
            person.click(view);
        }
        let picture = &person.studio().instrument().unwrap().solved().shapes;
        assert!(
            picture.mesh_edges_m.is_empty() != person.studio().design().body.has_shape()
                && picture.peaks.iter().all(|peak| *peak > 0.0),
            "{kind}"
        );
    }
}

#[test]
fn sand_gathers_where_the_nodal_lines_are_inked() {
    let folder = tempfile::tempdir().unwrap();
    let mut person = Person::at(folder.path(), Harness::builder().wgpu());
    person.wait_until(|person| !person.studio().is_solving());
    let view =
        person.window.get_by_role_and_label(Role::Canvas, "Body").rect().shrink2(vec2(0.0, 40.0));
    let mut pixels = |showing: &str, frames: usize, is_wanted: fn([u8; 4]) -> bool| {
        person.click(showing);
        person.window.run_steps(frames);
        let picture = person.window.render().unwrap();
        let found = picture.enumerate_pixels().filter(|pixel| is_wanted(pixel.2.0));
        found
            .map(|(x, y, _)| [x as f32, y as f32].into())
            .filter(|&at| view.contains(at))
            .collect::<Vec<_>>()
    };
    let ink = pixels("Nodes", 0, |[red, green, blue, _]| red == green && green == blue && red < 40);
    let sand = pixels("Sand", 30, |[red, _, blue, _]| red > 200 && red - 15 > blue);
    assert!(ink.len() > 200 && sand.len() > 500, "{} and {}", ink.len(), sand.len());
    let near =
        sand.iter().filter(|grain| ink.iter().any(|line| line.distance(**grain) < 12.0)).count();
    assert!(3 * near > 2 * sand.len(), "{near} of {}", sand.len());
}

#[test]
fn a_number_still_being_typed_is_saved_and_survives_a_drag_and_a_reopening() {
    let (folder, mut person) = start();
    let thickness_mm = |design: &Design| design.body.sheet().unwrap().thickness_mm.unwrap();
    let on_disk = || {
        thickness_mm(
            &editing::open(&folder.path().join("square.json"), &on_cpu()).unwrap().contents,
        )
    };
    person.type_in(Role::SpinButton, "Thickness", "7");
    person.press(Modifiers::COMMAND, Key::S);
    assert_eq!(on_disk(), 7.0);

    person.type_in(Role::SpinButton, "Thickness", "9");
    person.draw([100.0, 100.0], [110.0, 110.0]);
    let edited = person.studio().design().clone();
    assert_eq!((thickness_mm(&edited), size_mm(&edited)), (9.0, [110.0; 2]));

    person.click("File");
    person.click("square.json");
    person.click("Save");
    assert_eq!((on_disk(), person.studio().design()), (9.0, &edited));
}

#[test]
fn the_choice_of_backend_is_remembered() {
    let (folder, mut person) = start();
    person.click("Compute: CPU");
    person.click("CPU");
    person.wait_until(|person| {
        HomeFolder(person.folder.to_path_buf()).load_settings().backend == Backend::Cpu
    });
    person.click("Compute: CPU");
    person.click("Auto");
    person.wait_until(|person| person.sees("Compute: Auto"));
    assert_eq!(HomeFolder(folder.path().to_path_buf()).load_settings().backend, Backend::Auto);
}

#[test]
fn a_clamp_on_the_strike_moves_it_to_where_the_body_still_rings() {
    let (_folder, mut person) = start();
    person.click("Clamp rim");
    person.wait_for_the_solve();
    assert!(person.studio().instrument().unwrap().excitability(0).unwrap() > 0.15);
}

#[test]
fn a_backspace_that_a_field_takes_in_one_slow_frame_deletes_nothing_else() {
    let (_folder, mut person) = start();
    person.click("Circle");
    person.draw([30.0, 30.0], [40.0, 30.0]);
    person.window.get_by_role_and_label(Role::SpinButton, "Diameter").focus();
    person.window.run_steps(3);
    person.in_one_frame(None, &[Key::Backspace, Key::Enter]);
    assert_eq!(holes(person.studio().design()).len(), 1);
    person.in_one_frame(Some("Name"), &[Key::Backspace, Key::Enter]);
    assert_eq!(holes(person.studio().design()).len(), 1);
    person.press(Modifiers::NONE, Key::Enter);
    person.in_one_frame(None, &[Key::Backspace]);
    assert!(holes(person.studio().design()).is_empty());
}

#[test]
fn a_circle_inside_a_new_outline_is_a_hole() {
    let (_folder, mut person) = start();
    person.click("Rectangle");
    person.click("Outline");
    person.draw([0.0, 0.0], [90.0, 60.0]);
    person.click("Circle");
    person.draw([40.0, 30.0], [50.0, 30.0]);
    let design = person.studio().design();
    assert_eq!((size_mm(design), holes(design).len()), ([90.0, 60.0], 1));
}

#[test]
fn the_tap_after_an_edit_is_repeated_with_every_audible_mode() {
    let (_folder, mut person) = start();
    person.fill(Role::SpinButton, "Width", "140");
    person.wait_until(|person| !person.studio().is_solving());
    let audible = person.studio().instrument().unwrap().solved().modes.len();
    assert!(audible > 12, "more than are refined first");
    person.wait_until(|person| {
        person.studio().last_blow().is_some_and(|blow| blow.voice.solved().len() == audible)
    });
}

#[test]
fn each_feature_of_a_formed_sheet_is_added_and_a_fields_handle_is_dragged() {
    let (_folder, mut person) = start();
    person.choose("Type", "formed");
    let plain = person.studio().design().clone();
    for feature in ["Profile", "Taper", "Wall", "Arch", "Thickness point", "Brace"] {
        person.click(feature);
        person.wait_until(|person| {
            person.studio().instrument().unwrap().solved().design == *person.studio().design()
        });
        assert!(*person.studio().design() != plain, "{feature}");
        person.press(Modifiers::COMMAND, Key::Z);
    }
    person.click("Note field");
    person.window.run_steps(30);
    let field = |person: &Person| person.studio().design().body.form().unwrap().fields[0].clone();
    let before = field(&person);
    let ([x, y], radius_mm) = (before.center_mm, before.radii_mm[1]);
    person.draw([x, y + radius_mm], [x, y + radius_mm + 12.0]);
    let after = field(&person);
    assert!(
        (after.radii_mm[1] - radius_mm - 12.0).abs() < 3.0 && after.center_mm == before.center_mm,
        "{after:?}"
    );
}
