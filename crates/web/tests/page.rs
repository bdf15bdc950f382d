//! The page's files, links and recovery copies, with a list of messages in place of the scripts.

use std::io::{Cursor, Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use base64::Engine;
use eigentone_model::Document;
use eigentone_web::{PageFiles, PageHome, Tell, Topic, link};
use eigentone_workflow::export::{ExportOptions, Format, export};
use eigentone_workflow::home::Home;
use eigentone_workflow::recovery::{Origin, Role, UnsavedWork};
use eigentone_workflow::{Host, editing, presets, source};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

type Messages = Receiver<(Topic, String, Vec<u8>)>;

fn scripts() -> (Tell, Messages) {
    let (sender, messages) = mpsc::channel();
    (
        Arc::new(move |topic, name, bytes| _ = sender.send((topic, name.into(), bytes.into()))),
        messages,
    )
}

fn page() -> (PageFiles, Host, Messages) {
    let (tell, messages) = scripts();
    let files = PageFiles::new(tell);
    (files.clone(), Host { files: Arc::new(files), ..eigentone_host::on_cpu() }, messages)
}

fn preset(name: &str) -> Document {
    presets::named(Path::new(name)).unwrap().document()
}

fn stored(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/stored").join(name))
        .unwrap()
}

fn link_of(json: &[u8]) -> String {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(json).unwrap();
    let letters =
        base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(encoder.finish().unwrap());
    format!("{}{letters}", link::PREFIX)
}

#[test]
fn a_saved_document_is_kept_downloaded_and_opened_again() {
    let (_, host, messages) = page();
    editing::save(preset("chime-tube"), Path::new("any/folder/tube.json"), &host).unwrap();
    let told: Vec<_> = messages.try_iter().map(|(topic, name, _)| (topic, name)).collect();
    assert_eq!(
        told,
        [(Topic::KeepDocument, "tube.json".into()), (Topic::Download, "tube.json".into())]
    );
    let opened = source::document(Path::new("tube.json"), &host, host.plain_job()).unwrap();
    assert_eq!(opened.to_json(), preset("chime-tube").to_json());
}

#[test]
fn a_dropped_document_never_replaces_another_but_a_drawing_does() {
    let (files, host, messages) = page();
    let add = |name, bytes: &[u8]| files.add(name, bytes).unwrap().display().to_string();
    assert_eq!(
        [add("a.JSON", b"1"), add("a.JSON", b"2"), add("a.JSON", b"2")],
        ["a.JSON", "a 2.json", "a 2.json"]
    );
    assert_eq!([add("a.svg", b"1"), add("a.svg", b"2")], ["a.svg", "a.svg"]);
    assert!(messages.try_iter().all(|(topic, ..)| topic == Topic::KeepFile));
    assert_eq!(host.read(Path::new("a.JSON"), 9).unwrap(), b"1");
    assert_eq!(host.read(Path::new(r"C:\drawings\a.svg"), 9).unwrap(), b"2");
    let missing = host.read(Path::new("hall.wav"), 9).unwrap_err();
    assert!(missing.to_string().contains("drop it on the page"));
}

#[test]
fn a_sample_library_is_one_zip_file_whose_map_finds_its_samples() {
    let (_, host, messages) = page();
    let options = ExportOptions::new(Format::Sfz);
    export(Path::new("wire"), preset("wire"), &options, Path::new("mine"), &host, host.plain_job())
        .unwrap();
    let [(Topic::Download, name, bytes)] = &messages.try_iter().collect::<Vec<_>>()[..] else {
        panic!()
    };
    assert_eq!(name, "mine.zip");
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let mut members = std::collections::BTreeMap::new();
    for index in 0..zip.len() {
        let mut member = zip.by_index(index).unwrap();
        let name = member.enclosed_name().unwrap();
        member.read_to_end(members.entry(name).or_default()).unwrap();
    }
    let map = members.iter().find(|member| member.0.extension().unwrap() == "sfz").unwrap();
    let text = String::from_utf8_lossy(map.1);
    let samples: Vec<_> = members.iter().filter(|member| member.0 != map.0).collect();
    assert_eq!(samples.len(), text.matches("sample=").count());
    for (path, bytes) in samples {
        assert!(
            bytes.starts_with(b"RIFF")
                && text.contains(path.file_name().unwrap().to_str().unwrap())
        );
    }
}

#[test]
fn an_output_that_is_abandoned_or_too_large_is_not_downloaded() {
    let (_, host, messages) = page();
    let mut draft = host.files.draft(Path::new("long.wav")).unwrap();
    draft.file().write_all(b"RIFF").unwrap();
    let error = draft.file().write_all(&vec![0; 512 << 20]).unwrap_err();
    assert!(error.to_string().contains("a browser's memory"));
    drop(draft);
    assert_eq!(messages.try_iter().count(), 0);
}

#[test]
fn a_sample_library_that_would_not_fit_is_refused_by_its_size() {
    let (_, host, _messages) = page();
    let options = ExportOptions {
        layers: 16,
        takes: 16,
        rate_hz: 384_000,
        ..ExportOptions::new(Format::Sfz)
    };
    let error = export(
        Path::new("wire"),
        preset("wire"),
        &options,
        Path::new("mine"),
        &host,
        host.plain_job(),
    )
    .unwrap_err();
    assert!(
        error.to_string().contains("MiB, over the limit of 512 in a browser's memory"),
        "{error}"
    );
}

#[test]
fn every_preset_comes_whole_through_a_link() {
    for preset in presets::INSTRUMENTS.iter().chain(&presets::SCENES) {
        let document = preset.document();
        let (_, json) = link::file(&(link::fragment(&document).unwrap() + ").")).unwrap();
        assert_eq!(json, document.to_json().into_bytes(), "{}", preset.name);
    }
}

#[test]
fn a_link_is_refused_if_it_is_cut_short_invalid_or_vast() {
    let whole = link::fragment(&preset("bell-plate")).unwrap();
    for length in 0..whole.len() {
        assert!(link::file(&whole[..length]).is_err(), "{length}");
    }
    let thin = br#"{"version":1,"material":"steel","body":{"type":"bar","length_mm":-4,"width_mm":9,"thickness_mm":9}}"#;
    assert!(link::file(&link_of(thin)).unwrap_err().contains("length_mm"));
    assert!(link::file(&link_of(&vec![b' '; 9 << 20])).unwrap_err().contains("8 MiB"));
}

#[test]
fn the_name_in_a_link_cannot_lead_anywhere() {
    let Document::Design(mut design) = preset("chime-tube") else { panic!() };
    design.name = Some("../../<b>x</b>.exe".into());
    let (name, _) = link::file(&link::fragment(&Document::Design(design)).unwrap()).unwrap();
    assert_eq!(name, "b-x-b-exe.json");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_link_with_one_wrong_letter_never_opens_another_design(place in any::<prop::sample::Index>(), letter in any::<char>()) {
        let document = preset("chime-tube");
        let mut fragment = link::fragment(&document).unwrap();
        let index = place.index(fragment.len());
        fragment.replace_range(index..=index, &letter.to_string());
        if let Ok((_, json)) = link::file(&fragment) {
            prop_assert_eq!(json, document.to_json().into_bytes());
        }
    }
}

#[test]
fn unsaved_work_comes_back_with_its_role_until_it_is_cleared() {
    let (tell, messages) = scripts();
    let threads = eigentone_host::on_cpu().threads;
    let origin = Origin { role: Role::Proposal, file: None };
    let first = PageHome::new("one".into(), b"", &*threads, tell.clone());
    let undo_steps = Box::new([preset("bell-plate")].into_iter());
    let work = UnsavedWork { document: preset("chime-tube"), origin: origin.clone(), undo_steps };
    first.new_recovery().unwrap().keep(Some(work));
    let (topic, key, copy) = messages.recv().unwrap();
    assert_eq!((topic, &*key), (Topic::KeepRecovery, "one/0"));

    let mut second = PageHome::new("two".into(), b"", &*threads, tell);
    second.restore("old/0".into(), b"{}\n{\"version\": 99}".into());
    second.restore(key.clone(), copy);
    let [work] = &mut second.recover()[..] else { panic!() };
    assert!(work.origin == origin && work.document.to_json() == preset("chime-tube").to_json());
    assert_eq!(work.undo_steps, [preset("bell-plate")]);
    work.recovery.keep(None);
    assert_eq!(messages.recv().unwrap(), (Topic::KeepRecovery, key, Vec::new()));
}

#[test]
fn a_link_and_a_recovery_copy_of_version_1_open() {
    let design = Document::parse(&stored("v1-plate.json")).unwrap().to_json();
    let (_, json) = link::file(str::from_utf8(&stored("v1-link.txt")).unwrap().trim()).unwrap();
    assert_eq!(Document::parse(&json).unwrap().to_json(), design);

    let mut home =
        PageHome::new("tab".into(), b"", &*eigentone_host::on_cpu().threads, scripts().0);
    home.restore("old/0".into(), stored("v1-browser-copy.txt"));
    let [work] = &home.recover()[..] else { panic!() };
    assert!(work.document.to_json() == design && work.origin.role == Role::Proposal);
    assert_eq!(work.origin.file.as_ref().unwrap().path, Path::new("plate.json"));
}
