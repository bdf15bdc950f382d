//! Small windows, and large zooms.

use eframe::egui::{Key, Modifiers, Pos2, Rect, Role, Vec2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};

use crate::person::Person;

const WORKSPACES: [&str; 5] = ["Tune", "Bench", "Music", "Scene", "Design"];

impl Person {
    /// With something to draw in every panel.
    fn fill_every_workspace(&mut self) {
        self.click("Tune");
        self.fill(Role::TextInput, "Note", "A4");
        self.click("Tune it");
        self.wait_until(|person| person.sees("Accept"));
        self.click("Music");
        self.click("Add a set");
        self.click("The open design");
        self.wait_until(|person| person.sees("Added Square"));
        self.window.get_by_label_contains("Added Square").click();
        self.click("Design");
    }

    /// Asserts that no button or label lies over another, but for those that are skipped.
    #[track_caller]
    fn assert_nothing_overlaps(&self, is_skipped: impl Fn(Rect) -> bool) {
        let nodes =
            self.window.query_all_by(|node| [Role::Button, Role::Label].contains(&node.role()));
        let mut rects: Vec<_> = nodes.map(|node| node.rect().shrink(0.5)).collect();
        rects.retain(|&rect| !is_skipped(rect));
        for (index, rect) in rects.iter().enumerate() {
            let under = rects[..index].iter().find(|earlier| earlier.intersects(*rect));
            assert!(under.is_none(), "{rect} lies over {under:?}");
        }
    }

    /// Asserts that no control runs off the window's sides, nor its bottom unless it may scroll there.
    #[track_caller]
    fn assert_fits(&self, size: Vec2, may_scroll: impl Fn(Rect) -> bool) {
        let window = Rect::from_min_size(Pos2::ZERO, size).expand(0.5);
        let roles = [Role::Button, Role::ComboBox, Role::Slider, Role::TextInput, Role::Canvas];
        for node in self.window.query_all_by(|node| roles.contains(&node.role())) {
            let rect = node.rect();
            let label = node.accesskit_node().label();
            let is_within = window.contains_rect(rect)
                || (may_scroll(rect) && window.x_range().contains(rect.right()));
            assert!(is_within && rect.is_positive(), "{label:?} is at {rect}");
        }
    }
}

#[test]
fn no_size_or_zoom_causes_a_panic() {
    let folder = tempfile::tempdir().unwrap();
    let mut person = Person::at(folder.path(), Harness::builder());
    person.fill_every_workspace();
    let visit = |person: &mut Person| {
        WORKSPACES.into_iter().for_each(|workspace| person.activate(workspace));
        for dialog in [Key::G, Key::E, Key::O] {
            person.press(Modifiers::COMMAND, dialog);
            person.press(Modifiers::NONE, Key::Escape);
        }
        person.wait_until(|person| person.sees("Solved"));
    };
    for [width, height] in [[720, 450], [1, 1], [40, 900], [3000, 30], [999, 559], [1000, 560]] {
        person.window.set_size(vec2(width as f32, height as f32));
        visit(&mut person);
    }
    person.window.set_size(vec2(1280.0, 720.0));
    for zoom in [0.2, 1.7, 5.0] {
        person.window.ctx.set_zoom_factor(zoom);
        visit(&mut person);
    }
}

#[test]
fn every_workspace_and_dialog_fits_1024_by_640() {
    let folder = tempfile::tempdir().unwrap();
    let mut person = Person::at(folder.path(), Harness::builder());
    let size = vec2(1024.0, 640.0);
    person.window.set_size(size);
    person.fill_every_workspace();
    let is_in_a_side_panel = |rect: Rect| rect.right() < 250.0 || rect.left() > 670.0;
    for workspace in WORKSPACES {
        person.click(workspace);
        person.assert_fits(size, is_in_a_side_panel);
        person.assert_nothing_overlaps(is_in_a_side_panel);
    }
    for canvas in ["Sketch", "Body"] {
        let canvas = person.window.get_by_role_and_label(Role::Canvas, canvas).rect();
        assert!(canvas.size().min_elem() > 200.0, "{canvas}");
    }
    person.draw([100.0, 100.0], [110.0, 110.0]);
    assert!(crate::size_mm(person.studio().design())[0] > 105.0);
    for dialog in [Key::G, Key::E, Key::O] {
        person.press(Modifiers::COMMAND, dialog);
        person.assert_fits(size, |rect| dialog == Key::G || is_in_a_side_panel(rect));
        person.press(Modifiers::NONE, Key::Escape);
    }
}

#[test]
fn a_window_that_is_left_alone_asks_for_no_more_frames() {
    let folder = tempfile::tempdir().unwrap();
    let mut person = Person::at(folder.path(), Harness::builder());

    assert!(person.asks_for_a_frame());
    person.wait_until(|person| !person.studio().is_solving());
    // Each step is a tenth of a second, and an answer from a worker may still wake the window.
    assert!((0..600).any(|_| {
        person.window.step();
        !person.asks_for_a_frame()
    }));
}

#[test]
fn the_body_is_the_largest_thing_and_a_dragged_panel_keeps_its_size() {
    let folder = tempfile::tempdir().unwrap();
    let mut person = Person::at(folder.path(), Harness::builder());
    let canvas = |person: &Person, name: &str| {
        person.window.get_by_role_and_label(Role::Canvas, name).rect()
    };
    let body = canvas(&person, "Body");
    assert!(
        person
            .window
            .query_all_by_role(Role::Canvas)
            .all(|other| other.rect().area() <= body.area())
    );

    let sketch = canvas(&person, "Sketch");
    let edge = sketch.left_center();
    person.drag(edge, edge - vec2(100.0, 0.0));
    let widened = canvas(&person, "Sketch").width();
    assert!((widened - sketch.width() - 100.0).abs() < 3.0, "{widened}");
    assert_eq!(canvas(&person.reopened(), "Sketch").width(), widened);
}
