//! Choosing what to take from a drawing.

use std::path::Path;

use eframe::egui::{Key, Modifiers, Pos2, Rect, Role, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use eigentone_model::BodyKind;

use crate::person::Person;

/// A lid of 160 × 90 mm with a hole, a dashed guide, a tongue that is one red line, and blue engraving.
const LID: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="200mm" height="130mm" viewBox="0 0 200 130">
    <g fill="none" stroke="red">
    <rect x="20" y="20" width="160" height="90"/><rect x="30" y="30" width="20" height="20"/>
    <rect x="30" y="70" width="10" height="10" stroke-dasharray="2 1"/><path d="M70 50H170V80H70"/>
    <path d="M70 95H120" stroke="blue"/></g></svg>"#;

impl Person {
    fn preview(&mut self, name: &str, drawing: &str) {
        std::fs::write(self.folder.join(name), drawing).unwrap();
        self.press(Modifiers::COMMAND, Key::O);
        self.give_path(name);
    }

    /// Clicks at a place in [`LID`], whose width fills 85 % of the picture.
    fn click_lid_at(&mut self, x: f32, y: f32) {
        let canvas = self.window.get_by_role_and_label(Role::Canvas, "The drawing").rect();
        let scale = 0.85 * (canvas.size() / vec2(160.0, 90.0)).min_elem();
        let place = canvas.center() + vec2(x - 100.0, y - 65.0) * scale;
        self.button(place, true);
        self.button(place, false);
        self.window.run_steps(8);
    }

    fn wait_to_see(&mut self, text: &str) {
        self.wait_until(|person| person.sees(text));
        self.window.run_steps(2);
    }

    fn may_import(&self) -> bool {
        self.window.query_by_role_and_label(Role::Button, "Import").is_some()
    }
}

fn start(folder: &Path) -> Person {
    let mut person = Person::at(folder, Harness::builder());
    person.window.set_size(vec2(1024.0, 640.0));
    person
}

#[test]
fn contours_are_clicked_in_and_out_and_the_design_is_what_was_shown() {
    let folder = tempfile::tempdir().unwrap();
    let mut person = start(folder.path());
    person.preview("lid.svg", LID);
    person.wait_to_see("An open line lies within the material");
    assert!(!person.may_import() && !person.sees("--"));

    person.click("red #ff0000");
    person.click("Cut along open and shared lines");
    // 14,400 less the hole's 400, and less 230 mm of a kerf of 0.2 mm.
    person.wait_to_see("1 part with 2 holes, 13954.0 mm²");
    person.click_lid_at(50.0, 40.0);
    person.wait_to_see("1 part with 1 hole, 14354.0 mm²");
    person.click_lid_at(40.0, 75.0);
    person.wait_to_see("1 part with 2 holes, 14254.0 mm²");
    assert!(person.sees("1 line of another colour, 1 line that you picked"));
    person.choose("Drawn in", "cm");
    person.wait_to_see("1600.00 × 900.00 mm: 1 part with 2 holes");
    person.choose("Drawn in", "As saved");
    person.fill(Role::SpinButton, "Sheet thickness", "4");
    person.wait_to_see("14254.0 mm²");

    let window = Rect::from_min_size(Pos2::ZERO, vec2(1024.0, 640.0));
    for (role, label) in
        [(Role::Canvas, "The drawing"), (Role::Button, "Import"), (Role::ComboBox, "Make it a")]
    {
        assert!(
            window.contains_rect(person.window.get_by_role_and_label(role, label).rect()),
            "{label}"
        );
    }
    assert_eq!(person.studio().design().name.as_deref(), Some("Square"));
    person.click("Import");
    let sheet = person.studio().design().body.sheet().unwrap();
    assert_eq!((sheet.thickness_mm, sheet.holes.len()), (Some(4.0), 2));
    assert_eq!(person.studio().design().name.as_deref(), Some("lid"));
}

#[test]
fn a_profile_becomes_a_bell_and_a_bad_file_or_a_tiny_window_costs_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut person = start(folder.path());
    person.preview("broken.dxf", "<html>");
    person.wait_to_see("not a DXF file");
    assert!(!person.may_import());
    person.click("Cancel");
    assert_eq!(person.studio().design().name.as_deref(), Some("Square"));

    let cup = r#"<svg width="200mm" height="200mm" viewBox="0 0 200 200"><path d="M100 100H140V50H136V94H100Z"/></svg>"#;
    person.preview("cup.svg", cup);
    person.wait_to_see("40.00 × 50.00 mm");
    for [width, height] in
        [[1.0, 1.0], [40.0, 900.0], [3000.0, 30.0], [480.0, 320.0], [1024.0, 640.0]]
    {
        person.window.set_size(vec2(width, height));
        person.window.run_steps(4);
    }
    person.choose("Make it a", "revolved");
    person.wait_to_see("80.00 mm across and 50.00 mm high");
    person.click("Import");
    assert_eq!(person.studio().design().body.kind(), BodyKind::Revolved);
}

#[test]
fn a_dropped_surface_is_given_a_thickness_and_then_rings_as_a_plate_does() {
    let folder = tempfile::tempdir().unwrap();
    let mut person = start(folder.path());
    let path = folder.path().join("strip.obj");
    std::fs::write(&path, "v 0 0 0\nv 200 0 0\nv 200 20 0\nv 0 20 0\nf 1 2 3 4\n").unwrap();
    person.drop_file(&path);
    person.wait_to_see("the surface is open");
    assert!(!person.may_import() && !person.sees("--"));
    person.click("It is the middle of a wall");
    person.fill(Role::SpinButton, "Sheet thickness", "4");
    person.wait_to_see("200 × 20 × 4 mm that weighs 43.2 g");
    person.click("Import");
    person.wait_for_the_solve();
    // Euler and Bernoulli's beam, which is some cents sharp.
    let beam_hz = 1.028 * 0.004 / 0.04 * (68.9e9_f64 / 2700.0).sqrt();
    assert!(eigentone_model::cents(person.hz(0), beam_hz).abs() < 5.0, "{}", person.hz(0));
}

#[test]
fn a_design_is_opened_before_its_room_and_a_dropped_room_is_not_taken_for_a_tap() {
    let folder = tempfile::tempdir().unwrap();
    let mut person = start(folder.path());
    let [design, room] = ["roomy.json", "hall.wav"].map(|name| folder.path().join(name));
    let text = r#"{"version": 1, "name": "Roomy", "sound": {"effects": {"room": "hall.wav"}},
        "body": {"type": "table", "modes": [{"hz": 440, "t60_s": 1, "gain": 1}]}}"#;
    std::fs::write(&design, text).unwrap();
    let context = person.window.ctx.clone();
    person.window.state_mut().take_dropped(&context, vec![design, room.clone()]);
    person.wait_to_see("hall.wav");
    assert_eq!(person.studio().design().name.as_deref(), Some("Roomy"));

    person.drop_file(&room);
    assert!(!person.sees("Calibrate"));
}

#[test]
fn a_mesh_that_is_opened_with_no_dialog_says_what_was_assumed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("wedge.obj");
    std::fs::write(&path, include_str!("../../../../fuzz/seeds/tetrahedron.obj")).unwrap();
    let opened = eigentone_workflow::editing::open(&path, &eigentone_host::on_cpu()).unwrap();
    let remark = opened.remark.unwrap();
    assert!(remark.contains("taken to be aluminium") && remark.contains("millimetres"), "{remark}");
}
