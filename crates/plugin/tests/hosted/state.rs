//! The state in a project.

use std::io::{Cursor, Read, Write};

use eigentone_daw::{Instance, Parameter, StateError};
use hound::{SampleFormat, WavSpec, WavWriter};
use serde_json::{Value, json};
use zip::{ZipArchive, ZipWriter};

use crate::daw::Sent::{Midi, On};
use crate::daw::{Daw, STEREO};
use crate::designs::{Folder, eventually, tone};
use crate::files::opened;
use crate::listening::{assert_pitch, difference_db, key_hz};
use crate::{RATE_HZ, bouncing, entry};

/// An ensemble with every kind of voice, each on its own channel, in a scale of quarter tones.
const VERSION_1: &[u8] = include_bytes!("../../../../tests/stored/v1-plugin.zip");

fn restored(state: &[u8]) -> Daw {
    let mut daw = Daw::new(&entry(), STEREO);
    assert!(daw.load(state));
    daw.set_offline(true);
    daw.activate(RATE_HZ, 512);
    daw
}

/// Each entry's name and bytes.
fn entries(state: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut archive = ZipArchive::new(Cursor::new(state)).unwrap();
    let entry = |index: usize| {
        let mut entry = archive.by_index(index).unwrap();
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes).unwrap();
        (String::from_utf8(entry.name_raw().into()).unwrap(), bytes)
    };
    (0..ZipArchive::new(Cursor::new(state)).unwrap().len()).map(entry).collect()
}

/// A state with one entry changed, and sound checksums.
fn rewritten(state: &[u8], name: &str, change: impl Fn(&mut Vec<u8>)) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (entry, mut bytes) in entries(state) {
        if entry == name {
            change(&mut bytes);
        }
        archive.start_file(entry, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(&bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_project_sounds_the_same_once_its_design_its_room_and_its_scale_are_gone() {
    let folder = Folder::new();
    let spec = WavSpec {
        channels: 1,
        sample_rate: 44_100,
        bits_per_sample: 16,
        sample_format: SampleFormat::Int,
    };
    let mut room = WavWriter::create(folder.0.path().join("room.wav"), spec).unwrap();
    (0..4000).for_each(|frame| room.write_sample(i16::from(frame % 900 == 0) * 9000).unwrap());
    room.finalize().unwrap();
    let mut design = tone(451.0, 2.0);
    design["sound"] = json!({ "effects": { "room": "room.wav", "room_mix": 0.5 } });
    let mut daw = bouncing(folder.save("sketch.json", design));
    daw.open(&folder.save("thirds.scl", "Thirds\n1\n400.0\n"));
    let settings = [
        (Parameter::Room, "20 % dry"),
        (Parameter::Gain, "-7.0 dB"),
        (Parameter::Tool, "Pluck"),
        (Parameter::Mpe, "On"),
    ];
    settings.into_iter().for_each(|(parameter, text)| daw.set(parameter, text));
    let sound = daw.bounce(&[(5, On(62, 1))], 0.5);
    let state = daw.save();
    drop((daw, folder));

    let mut again = restored(&state);
    assert!(again.save() == state && again.bounce(&[(5, On(62, 1))], 0.5) == sound);
    assert_pitch(&sound, key_hz(68.0), 0.2, 0.1);
    settings.into_iter().for_each(|(parameter, text)| assert_eq!(again.get(parameter), text));
}

#[test]
fn a_state_of_version_1_opens_whole_with_no_solve() {
    let instance = Instance::new(eigentone_host::on_cpu());
    instance.restore(VERSION_1).unwrap();
    assert_eq!((instance.status().waiting, instance.status().solved.iter().count()), (0, 5));
    let read = |(name, bytes): (String, Vec<u8>)| {
        serde_json::from_slice::<Value>(&bytes).map_err(|_| (name, bytes))
    };
    let contents = |state: &[u8]| entries(state).into_iter().map(read).collect::<Vec<_>>();
    assert!(contents(&instance.save().unwrap()) == contents(VERSION_1));
    let mut daw = restored(VERSION_1);
    assert_eq!(daw.get(Parameter::Ring), "× 2");
    for channel in 0..5 {
        let sound = daw.bounce(&[(0, Midi([0x90 | channel, 79, 80]))], 0.6);
        assert_pitch(&sound, key_hz(69.5), 0.3, 10.0);
    }
}

#[test]
fn a_damaged_state_is_refused_or_mended_and_never_changes_the_sound() {
    let folder = Folder::new();
    let mut daw = bouncing(folder.tone());
    let note = [(0, On(69, 1))];
    let sound = daw.bounce(&note, 0.1);
    let state = daw.save();
    let mut random = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for trial in 0..120 {
        let mut damaged = state.clone();
        match trial % 4 {
            0 => damaged.truncate(random.usize(..state.len())),
            _ => damaged[random.usize(..state.len())] ^= random.u8(1..),
        }
        refused += usize::from(!daw.load(&damaged));
        assert!(difference_db(&daw.bounce(&note, 0.1), &sound) < -110.0, "trial {trial}");
    }
    assert!(refused > 50);
    let instance = opened(&folder.tone());
    assert!(matches!(instance.restore(b"RIFF"), Err(StateError::Damaged(_))));
    assert!(instance.status().fault.unwrap().to_string().contains("damaged"));
}

#[test]
fn voices_that_are_nonsense_but_pass_their_checksum_never_reach_the_host() {
    let folder = Folder::new();
    let mut daw = bouncing(folder.tone());
    daw.bounce(&[], 0.01);
    let state = daw.save();
    for start in (0..entries(&state)[2].1.len()).step_by(3) {
        assert!(daw.load(&rewritten(&state, "voices.bin", |bytes| {
            bytes[start..].iter_mut().take(2).for_each(|byte| *byte = 0xff)
        })));
        let sound = daw.bounce(&[(0, On(69, 1))], 0.05);
        assert!(sound.as_flattened().iter().all(|sample| sample.abs() < 1.0), "from byte {start}");
    }
}

#[test]
fn a_state_from_a_later_release_is_saved_again_untouched() {
    let folder = Folder::new();
    let instance = opened(&folder.tone());
    let later = rewritten(VERSION_1, "settings.json", |bytes| {
        *bytes = json!({ "version": 2, "name": {} }).to_string().into()
    });
    assert_eq!(instance.restore(&later), Err(StateError::Newer(2)));
    assert!(instance.status().name == "tone" && instance.save().unwrap() == later);
}

#[test]
fn a_new_instance_saves_a_state_that_it_cannot_read_untouched() {
    let unread =
        rewritten(VERSION_1, "document.json", |bytes| *bytes = b"{ \"version\": 2 }".into());
    let instance = Instance::new(eigentone_host::on_cpu());
    assert!(instance.restore(&unread).is_err() && instance.save().unwrap() == unread);
}

#[test]
fn the_window_solves_for_shapes_and_leaves_a_projects_voices_as_they_were() {
    let mut daw = bouncing("string");
    daw.bounce(&[], 0.01);
    // The last bit of the note's pitch stands for a solve by another release.
    let state = rewritten(&daw.save(), "voices.bin", |bytes| bytes[4] ^= 1);
    let instance = Instance::new(eigentone_host::on_cpu());
    instance.restore(&state).unwrap();
    instance.set_window_open(true);
    eventually(|| {
        instance.status().solved.iter().all(|(_, solved_note)| solved_note.view.is_some())
    });
    assert!(entries(&instance.save().unwrap()) == entries(&state));
}
