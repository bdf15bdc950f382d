//! Files that are saved while the DAW plays, and files that are at fault.

use std::path::Path;

use eigentone_daw::Instance;
use serde_json::json;

use crate::bouncing;
use crate::daw::Sent::On;
use crate::designs::{Folder, ensemble, eventually, tone};
use crate::listening::{assert_pitch, level_db};

/// An A4 whose body has a second partial.
fn with_overtone(hz: f64) -> serde_json::Value {
    let mut design = tone(440.0, 8.0);
    design["body"]["modes"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "hz": hz, "t60_s": 8, "gain": 1 }));
    ensemble(&[json!({ "name": "pair", "members": [{ "note": "A4", "design": design }] })])
}

pub fn opened(path: &Path) -> Instance {
    let instance = Instance::new(eigentone_host::on_cpu());
    instance.open(path);
    instance.set_window_open(true);
    eventually(|| instance.status().opening.is_none());
    instance
}

#[test]
fn a_saved_file_is_picked_up_in_real_time_and_a_bad_save_keeps_the_sound() {
    let folder = Folder::new();
    let mut daw = bouncing(folder.save("pair.json", with_overtone(700.0)));
    assert_pitch(&daw.bounce(&[(0, On(69, 1))], 0.3), 700.0, 0.05, 0.01);
    daw.set_offline(false);
    folder.save("pair.json", with_overtone(900.0));

    eventually(|| level_db(&daw.render(&[(0, On(45, 2))], &[], 10_000)[0], 225.0, 0.0) > -60.0);
    assert_eq!(daw.heap_uses, 0);
    folder.save("pair.json", "{ \"version\": 1, \"sets\": [");
    daw.open(&folder.0.path().join("pair.json"));
    daw.set_offline(true);
    assert_pitch(&daw.bounce(&[(0, On(69, 1))], 0.3), 900.0, 0.05, 0.01);
}

#[test]
fn a_bad_file_gives_a_message_that_names_it_and_changes_nothing() {
    let folder = Folder::new();
    let instance = opened(&folder.tone());
    let mut off = with_overtone(700.0);
    off["sets"][0]["disabled"] = true.into();
    let mut roomless = tone(440.0, 1.0);
    roomless["sound"] = json!({ "effects": { "room": "hall.wav" } });
    let cases = [
        (folder.save("thin.json", tone(-1.0, 1.0)), "thin.json: body.modes[0].hz"),
        (folder.save("off.json", off), "off.json: has no body that is switched on"),
        (folder.save("roomless.json", roomless), "hall.wav"),
        (folder.save("scale.scl", "A scale\n2\n3/2\n"), "scale.scl: "),
        (folder.0.path().join("gone.json"), "gone.json: no such file"),
    ];
    for (path, expected) in cases {
        instance.open(&path);
        eventually(|| instance.status().opening.is_none());
        let status = instance.status();
        let fault = status.fault.unwrap().to_string();
        assert!(
            fault.contains(expected) && status.name == "tone" && status.tuning_names.is_empty(),
            "{fault}"
        );
    }
}

#[test]
fn a_project_keeps_its_copy_of_a_file_that_has_changed_until_that_is_saved_again() {
    let folder = Folder::new();
    let state = opened(&folder.save("pair.json", with_overtone(700.0))).save().unwrap();
    let mut renamed = with_overtone(900.0);
    renamed["name"] = "later".into();
    folder.save("pair.json", &renamed);
    let instance = Instance::new(eigentone_host::on_cpu());
    instance.restore(&state).unwrap();
    instance.set_window_open(true);
    eventually(|| instance.status().remark.is_some());
    assert!(instance.status().name == "pair" && !instance.is_dirty());
    eventually(|| {
        folder.save("pair.json", &renamed);
        instance.status().name == "later"
    });
    assert!(instance.take_dirty());
}

#[test]
fn the_studio_is_given_the_documents_own_file_or_else_a_new_copy_that_is_watched() {
    let folder = Folder::new();
    let files = eigentone_host::on_cpu().files;
    let path = files.resolve(&folder.tone());
    let instance = opened(&path);
    assert_eq!(instance.file_to_edit(folder.0.path()).unwrap(), path);
    instance.open("wire".as_ref());
    eventually(|| instance.status().path.is_none());
    let earlier =
        folder.save(&format!("{}.json", instance.status().name.replace(' ', "-")), "earlier work");
    let copy = instance.file_to_edit(folder.0.path()).unwrap();
    assert!(copy.to_str().unwrap().ends_with("-2.json"));
    eventually(|| instance.status().path == Some(files.resolve(&copy)));
    assert_eq!(std::fs::read(earlier).unwrap(), b"earlier work");
}
