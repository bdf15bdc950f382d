//! Someone at the studio, with a pointer and a keyboard.

use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};
use std::time::Duration;

use eframe::egui::{DroppedFile, Event, Key, Modifiers, PointerButton, Pos2, Role};
use egui_kittest::kittest::Queryable;
use egui_kittest::{Harness, HarnessBuilder};
use eigentone_host::backend::{Compute, Gate};
use eigentone_host::home::HomeFolder;
use eigentone_host::on_cpu;
use eigentone_instrument::live::Stage;
use eigentone_sketch::Mm;
use eigentone_speaker::Speaker;
use eigentone_studio::{Platform, Setup, Studio, Workspace};
use eigentone_workflow::home::Home;
use eigentone_workflow::{Host, editing};

use crate::keyboard::Keyboard;
use crate::threads::GatedThreads;
use crate::workshop::Microphone;

/// A free, square plate with few enough audible modes to solve quickly.
pub const SQUARE: &str = r#"{"version": 1, "name": "Square", "material": "steel", "body": {"type": "plate",
    "theory": "thin", "thickness_mm": 5, "outline": {"shape": "rectangle", "width_mm": 100, "height_mm": 100}}}"#;

pub struct Person {
    pub window: Harness<'static, Studio>,
    pub folder: PathBuf,
    pub keyboard: Arc<Keyboard>,
    pub microphone: Microphone,
    pub thread_gate: Arc<RwLock<()>>,
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl Person {
    /// Opens [`SQUARE`], as a file in a folder that also serves as the studio's own.
    pub fn at(folder: &Path, builder: HarnessBuilder<Studio>) -> Self {
        std::fs::write(folder.join("square.json"), SQUARE).unwrap();
        Self::opening(&folder.join("square.json"), folder, builder, Speaker::silent())
    }

    pub fn opening(
        source: &Path,
        folder: &Path,
        builder: HarnessBuilder<Studio>,
        speaker: Speaker,
    ) -> Self {
        let setup = Setup {
            design: editing::open(source, &on_cpu()).unwrap(),
            ensemble: Default::default(),
            scene: Default::default(),
            workspace: Workspace::Design,
            settings: HomeFolder(folder.into()).load_settings(),
            is_backend_given: true,
        };
        Self::with(setup, folder, builder, speaker)
    }

    /// Closes the window, and opens it again with no file.
    pub fn reopened(mut self) -> Self {
        self.window.run_steps(30);
        let folder = self.folder.clone();
        drop(self);
        let setup =
            Setup::new(None, None, HomeFolder(folder.clone()).load_settings(), &on_cpu()).unwrap();
        Self::with(
            Setup { is_backend_given: true, ..setup },
            &folder,
            Harness::builder(),
            Speaker::silent(),
        )
    }

    fn with(
        setup: Setup,
        folder: &Path,
        builder: HarnessBuilder<Studio>,
        speaker: Speaker,
    ) -> Self {
        let keyboard = Arc::<Keyboard>::default();
        let microphone = Microphone::default();
        let thread_gate = Arc::<RwLock<()>>::default();
        let host = on_cpu();
        let threads = Arc::new(GatedThreads { threads: host.threads, gate: thread_gate.clone() });
        let platform = Platform {
            host: Host { microphones: Arc::new(microphone.clone()), threads, ..host },
            home: Some(Box::new(HomeFolder(folder.into()))),
            speaker: Box::new(speaker),
            midi: keyboard.clone(),
            start_backend: Arc::new(|backend| {
                Ok(Arc::new(Compute::new(backend, &Gate::default())?))
            }),
            file_dialog: |_| None,
            web_page: None,
        };
        let builder =
            builder.with_size([1280.0, 720.0]).with_step_dt(0.1).with_render_cursor(false);
        let mut person = Self {
            window: builder.build_eframe(|creation| Studio::new(creation, setup, platform)),
            folder: folder.into(),
            keyboard,
            microphone,
            thread_gate,
        };
        person.wait_for_the_solve();
        person
    }

    pub fn studio(&self) -> &Studio {
        self.window.state()
    }

    pub fn wait_until(&mut self, is_so: impl Fn(&Self) -> bool) {
        for _ in 0..10_000 {
            self.window.step();
            if is_so(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        let nodes = self.window.query_all_by_role(Role::Label);
        let words: Vec<_> = nodes.filter_map(|node| node.value()).collect();
        panic!("it never happened; the window says {words:?}");
    }

    /// Until the design has been refined, or found to be invalid.
    pub fn wait_for_the_solve(&mut self) {
        self.wait_until(|person| {
            let studio = person.studio();
            let solved = person.studio().instrument().map(|instrument| instrument.solved());
            !studio.is_solving()
                || solved.is_some_and(|solved| {
                    solved.stage > Stage::Preview && solved.design.rings_like(studio.design())
                })
        });
        self.window.run_steps(2);
    }

    pub fn wait_for_the_scene(&mut self) {
        self.wait_until(|person| {
            person.studio().scene_snapshot().solved.scene == *person.studio().scene()
        });
    }

    pub fn asks_for_a_frame(&self) -> bool {
        self.window
            .output()
            .viewport_output
            .values()
            .any(|viewport| viewport.repaint_delay < Duration::MAX)
    }

    pub fn drop_file(&mut self, path: &Path) {
        self.window.input_mut().dropped_files.push(Arc::new(Dropped(path.into())));
        self.window.run_steps(3);
    }

    pub fn hz(&self, mode: usize) -> f64 {
        self.studio().instrument().unwrap().solved().modes[mode].hz
    }

    pub fn sees(&self, text: &str) -> bool {
        self.window.query_all_by_label_contains(text).next().is_some()
    }

    pub fn click(&mut self, label: &str) {
        self.window.get_all_by_label(label).last().unwrap().click();
        self.window.run_steps(3);
    }

    /// Presses a button wherever it is, as a screen reader would.
    pub fn activate(&mut self, label: &str) {
        self.window.get_all_by_label(label).next().unwrap().click_accesskit();
        self.window.run_steps(3);
    }

    /// Picks from a list.
    pub fn choose(&mut self, label: &str, choice: &str) {
        self.window.get_by_role_and_label(Role::ComboBox, label).click();
        self.window.run_steps(3);
        self.click(choice);
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.window.key_press_modifiers(modifiers, key);
        self.window.run_steps(3);
    }

    /// A click on any text field and then some keys, as they arrive when a frame is slow.
    pub fn in_one_frame(&mut self, field: Option<&str>, keys: &[Key]) {
        let button = PointerButton::Primary;
        let modifiers = Modifiers::NONE;
        let field = field.map(|label| self.window.get_by_role_and_label(Role::TextInput, label));
        let click = field.map(|field| field.rect().center()).into_iter().flat_map(|pos| {
            [true, false].map(|pressed| Event::PointerButton { pos, button, pressed, modifiers })
        });
        let press = |&key: &Key| {
            [true, false].map(|pressed| Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers,
            })
        };
        self.window.input_mut().events.extend(click.chain(keys.iter().flat_map(press)));
        self.window.run_steps(8);
    }

    /// Replaces what a field holds, and presses Enter.
    pub fn fill(&mut self, role: Role, label: &str, text: &str) {
        self.type_in(role, label, text);
        self.press(Modifiers::NONE, Key::Enter);
    }

    pub fn type_in(&mut self, role: Role, label: &str, text: &str) {
        self.window.get_by_role_and_label(role, label).focus();
        self.window.run_steps(2);
        self.press(Modifiers::COMMAND, Key::A);
        self.window.event(Event::Text(text.into()));
        self.window.run_steps(2);
    }

    /// What a dialog offers as a file's name.
    pub fn offered_name(&self) -> String {
        let path = self.window.get_by_role_and_label(Role::TextInput, "Path").value().unwrap();
        Path::new(&path).file_name().unwrap().to_str().unwrap().into()
    }

    pub fn give_path(&mut self, name: &str) {
        self.fill(Role::TextInput, "Path", &self.folder.join(name).display().to_string());
    }

    pub fn place(&self, x: f64, y: f64) -> Pos2 {
        self.studio().on_screen(Mm::new(x, y))
    }

    pub fn button(&mut self, pos: Pos2, pressed: bool) {
        self.window.hover_at(pos);
        self.window.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
        self.window.step();
    }

    /// Presses and releases, and then waits too long for a double click.
    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.button(from, true);
        self.window.hover_at(from.lerp(to, 0.5));
        self.button(to, false);
        self.window.run_steps(8);
    }

    /// In the sketch's millimetres.
    pub fn draw(&mut self, [x, y]: [f64; 2], [to_x, to_y]: [f64; 2]) {
        self.drag(self.place(x, y), self.place(to_x, to_y));
    }
}
