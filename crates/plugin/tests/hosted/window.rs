//! The window, as a person uses it.

use std::sync::Arc;

use eframe::egui::{Event, PointerButton, Pos2, Role, vec2};
use egui_kittest::kittest::Queryable;
use egui_kittest::{Harness, SnapshotOptions};
use eigentone_daw::{Edit, Instance, Parameter, Player};
use eigentone_music::peak;
use eigentone_studio::PluginWindow;
use eigentone_workflow::Error;

use crate::RATE_HZ;
use crate::daw::Frame;
use crate::designs::{Folder, eventually};
use crate::listening::level_db;

/// Graphics adapters differ in the pixels along a shape's edges. This many are fewer than a button has.
const EDGE_PIXELS: usize = 600;

struct Person {
    window: Harness<'static, Option<PluginWindow>>,
    instance: Arc<Instance>,
    player: Player,
}

impl Person {
    fn new(preset: &str) -> Self {
        let instance = Arc::new(Instance::new(eigentone_host::on_cpu()));
        instance.open(preset.as_ref());
        instance.set_window_open(true);
        instance.set_offline(true);
        let shown = instance.clone();
        let no_studio = |_: &Instance| Err(Error::Window("no studio here".into()));
        let builder = Harness::builder().with_size(PluginWindow::FIRST_SIZE).wgpu();
        let frame = move |ui: &mut eframe::egui::Ui, window: &mut Option<PluginWindow>| {
            window
                .get_or_insert_with(|| PluginWindow::new(ui.ctx(), shown.clone(), no_studio))
                .ui(ui)
        };
        let mut person = Self {
            window: builder.build_ui_state(frame, None),
            player: instance.player(RATE_HZ, 1),
            instance,
        };
        person.listen(1);
        person
    }

    fn listen(&mut self, hops: usize) -> Vec<Frame> {
        let mut hop = |_| {
            self.player.advance(128);
            self.player.output(0).to_vec()
        };
        (0..hops).flat_map(&mut hop).collect()
    }

    fn click(&mut self, label: &str) {
        self.window.run_steps(3);
        self.window.get_by_label_contains(label).click();
        self.window.run_steps(3);
    }

    fn press(&mut self, place: Pos2, is_down: bool) {
        self.window.event(Event::PointerMoved(place));
        self.window.event(Event::PointerButton {
            pos: place,
            button: PointerButton::Primary,
            pressed: is_down,
            modifiers: Default::default(),
        });
        self.window.step();
    }

    /// Clicks the picture at shares of its width and its height until that has been laid out, and gives the sound.
    fn strike(&mut self, shares: [f32; 2]) -> Vec<Frame> {
        let picture = self.window.get_by_label("Instrument").rect();
        let place = picture.lerp_inside(shares);
        eventually(|| {
            self.window.event(Event::PointerMoved(place));
            self.window.step();
            self.window.output().platform_output.cursor_icon
                == eframe::egui::CursorIcon::PointingHand
        });
        self.player.reset();
        self.press(place, true);
        self.press(place, false);
        eventually(|| peak(&self.listen(1)) > 0.0);
        self.listen(120)
    }
}

#[test]
fn a_click_strikes_the_body_where_it_lands_and_the_body_then_moves() {
    let mut person = Person::new("glockenspiel@C6");
    let status = person.instance.status();
    let (_, solved_note) = status.solved.iter().next().unwrap();
    let mut bending =
        solved_note.modes.iter().filter(|mode| mode.bends_lengthwise).map(|mode| mode.hz);
    let [first_hz, second_hz] = [(); 2].map(|()| bending.next().unwrap());
    let mut balance_db = |shares| {
        let sound = person.strike(shares);
        level_db(&sound, second_hz, 0.0) - level_db(&sound, first_hz, 0.0)
    };
    // The second mode has a node at the middle of the bar, where the first moves most.
    let [middle_db, aside_db] = [[0.486, 0.32], [0.546, 0.495]].map(&mut balance_db);
    assert!(aside_db > middle_db + 12.0, "{middle_db} and {aside_db}");
    let [before, after] = [(); 2].map(|()| {
        person.window.run_steps(1);
        person.window.render().unwrap()
    });
    assert!(before.pixels().zip(after.pixels()).filter(|(a, b)| a != b).count() > 5000);
    assert!(person.window.query_by_label("Level: silent").is_none());
}

#[test]
fn a_drag_on_a_knob_is_one_gesture_for_the_daw() {
    let mut person = Person::new("wire");
    let knob = person.window.get_by_role_and_label(Role::Slider, "Ring").rect().center();
    let mut edits = Vec::new();
    for (up, is_down) in [(0.0, true), (20.0, true), (50.0, true), (50.0, false)] {
        let place = knob - vec2(0.0, up);
        if up == 0.0 || !is_down {
            person.press(place, is_down);
        } else {
            person.window.event(Event::PointerMoved(place));
            person.window.step();
        }
        person.instance.values().take_edits(|parameter, edit| edits.push((parameter, edit)));
    }
    assert_eq!(Parameter::Ring.text(person.instance.values().get(Parameter::Ring)), "× 4");
    let ends: Vec<_> = edits.into_iter().filter(|edit| !matches!(edit.1, Edit::Move(_))).collect();
    assert_eq!(ends, [(Parameter::Ring, Edit::Begin), (Parameter::Ring, Edit::End)]);
}

#[test]
fn presets_and_files_are_opened_from_the_top_bar_and_a_fault_is_shown() {
    let folder = Folder::new();
    let mut person = Person::new("wire");
    ["Presets", "Waveguides", "a blown waveguide"]
        .into_iter()
        .for_each(|label| person.click(label));
    eventually(|| person.instance.status().name.to_lowercase().contains("pipe"));
    person.click("Open…");
    person.window.key_press_modifiers(eframe::egui::Modifiers::COMMAND, eframe::egui::Key::A);
    person.window.get_by_label("Path").type_text(folder.save("torn.json", "{").to_str().unwrap());
    person.window.run_steps(2);
    person.window.get_by_label("Open").click();
    eventually(|| {
        person.window.step();
        person.window.query_by_label_contains("torn.json: not valid JSON").is_some()
    });
    person.click("torn.json: not valid JSON");
    assert!(person.instance.status().fault.is_none());
    person.click("Open in the studio");
    person.window.get_by_label_contains("no studio here");
}

#[test]
fn plugin() {
    let mut person = Person::new("glockenspiel");
    person.strike([0.3, 0.55]);
    person.player.reset();
    person.window.remove_cursor();
    person.window.run_steps(40);
    person.window.snapshot_options(
        "plugin",
        &SnapshotOptions::new().threshold(4.0).max_failed_pixels(EDGE_PIXELS),
    );
}

#[test]
fn a_drag_on_the_corner_asks_for_another_size() {
    let mut person = Person::new("wire");
    let corner = person.window.get_by_label("Resize").rect().center();
    person.press(corner, true);
    person.window.event(Event::PointerMoved(corner + vec2(-40.0, -30.0)));
    person.window.run_steps(2);
    // The harness leaves a margin of 8 points.
    assert_eq!(
        person.window.ctx.content_rect().size(),
        vec2(880.0 - 16.0 - 40.0, 520.0 - 16.0 - 30.0)
    );
}
