//! Random edits, strikes, bows and keys. `MONKEY_GESTURES` and `MONKEY_SEED` make a longer or another run.

use cap::Cap;
use eframe::egui::{Key, Modifiers, Pos2, Rect, Role, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use fastrand::Rng;
use mimalloc::MiMalloc;

use crate::person::Person;
use crate::start;

/// The program's own allocator, with a count of the bytes in use, which its spare pages would hide.
#[global_allocator]
static HEAP: Cap<MiMalloc> = Cap::new(MiMalloc, usize::MAX);

/// After this many gestures, the heap is printed with new documents open.
const ROUND: u64 = 500;
/// Those that reach beyond the window, to files or devices.
const SKIPPED_LABELS: [&str; 8] =
    ["File", "Browse", "Export", "Save", "MIDI in", "sound device", "Compute", "…"];
const TYPED: [&str; 10] = ["0", "-1", "0.05", "1", "3", "12", "40", "150", "1e9", "x"];
const KEYS: [Key; 8] =
    [Key::A, Key::G, Key::K, Key::Z, Key::X, Key::Space, Key::Delete, Key::Escape];

fn within(random: &mut Rng, rect: Rect) -> Pos2 {
    rect.lerp_inside(vec2(random.f32(), random.f32()))
}

impl Person {
    fn any_of(&self, random: &mut Rng, roles: &'static [Role]) -> Option<(String, Rect)> {
        let nodes = self.window.query_all_by(|node| roles.contains(&node.role()));
        let named =
            nodes.map(|node| (node.accesskit_node().label().unwrap_or_default(), node.rect()));
        let free =
            named.filter(|control| !SKIPPED_LABELS.iter().any(|word| control.0.contains(word)));
        random.choice(free.collect::<Vec<_>>())
    }

    /// Starts a new document of each kind, and waits for all work to end.
    fn start_afresh(&mut self) {
        for workspace in ["Scene", "Music", "Bench", "Design"] {
            (0..2).for_each(|_| self.press(Modifiers::NONE, Key::Escape));
            self.window.get_all_by_label(workspace).next().unwrap().click_accesskit();
            self.window.run_steps(3);
            self.press(Modifiers::COMMAND, Key::N);
            while let Some(way_on) =
                ["Stop it", "Discard it", "Don't save"].into_iter().find(|label| self.sees(label))
            {
                self.click(way_on);
            }
        }
        assert!(*self.studio().design() == eigentone_sketch::new_design());
        assert!(self.studio().ensemble().sets.is_empty());
        // The last three solves are kept, however large, so small ones take their places. They are dropped,
        // since the gestures may have folded any panel away.
        for material in ["brass", "aluminium", "steel"] {
            let path = self.folder.join(format!("{material}.json"));
            std::fs::write(&path, crate::person::SQUARE.replace("steel", material)).unwrap();
            let before = self.studio().design().clone();
            self.drop_file(&path);
            self.wait_until(|person| *person.studio().design() != before);
            self.wait_until(|person| !person.studio().is_solving());
        }
        // A job that was stopped holds its memory until its thread has ended.
        let mut last_mb = 0;
        while std::mem::replace(&mut last_mb, HEAP.allocated() >> 20) != last_mb {
            self.window.run_steps(3);
            std::thread::sleep(std::time::Duration::from_secs(2));
        }
    }

    /// Returns what it did.
    fn random_gesture(&mut self, random: &mut Rng) -> Option<String> {
        for way_out in ["Don't save", "Cancel"] {
            if self.window.query_all_by_label(way_out).next().is_some() {
                self.click(way_out);
                return Some(way_out.into());
            }
        }
        match random.u8(0..10) {
            0..4 => {
                let roles = &[Role::Button, Role::CheckBox, Role::ComboBox, Role::Slider];
                let (label, rect) = self.any_of(random, roles)?;
                let at = within(random, rect.shrink(2.0));
                self.drag(at, at);
                Some(label)
            }
            4..8 => {
                let (label, rect) = self.any_of(random, &[Role::Canvas])?;
                let [from, to] = [(); 2].map(|()| within(random, rect));
                self.drag(from, if random.bool() { from } else { to });
                Some(format!("{label} from {from} to {to}"))
            }
            8 => {
                let (label, _) = self.any_of(random, &[Role::SpinButton])?;
                let text = random.choice(TYPED)?;
                self.window.query_all_by_role_and_label(Role::SpinButton, &label).next()?.focus();
                self.window.run_steps(2);
                self.press(Modifiers::COMMAND, Key::A);
                self.window.event(eframe::egui::Event::Text(text.into()));
                self.press(Modifiers::NONE, Key::Enter);
                Some(format!("{label} = {text}"))
            }
            _ => {
                let key = random.choice(KEYS)?;
                self.press(Modifiers::NONE, key);
                Some(format!("{key:?}"))
            }
        }
    }
}

#[test]
fn no_gesture_causes_a_panic_or_a_sample_that_is_not_a_number() {
    let setting = |name: &str, default: u64| {
        std::env::var(name).map_or(default, |text| text.parse().unwrap())
    };
    let (_folder, mut person) = start();
    let mut random = Rng::with_seed(setting("MONKEY_SEED", 1));
    person.choose("Tool", "Bow");
    for index in 0..setting("MONKEY_GESTURES", 100) {
        println!("{index}: {:?}", person.random_gesture(&mut random));
        assert!(person.studio().heard().frames().iter().flatten().all(|sample| sample.is_finite()));
        if (index + 1) % ROUND == 0 {
            person.start_afresh();
            println!("At rest after {}: {} kB", index + 1, HEAP.allocated() / 1000);
        }
    }
}
