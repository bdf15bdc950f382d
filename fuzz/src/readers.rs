//! Documents, tunings, scores, recordings, meshes, links and the plug-in's state.

use std::io::{Cursor, Write};

use eigentone_geometry::Part;
use eigentone_mesh::reading::Format;
use eigentone_model::{Document, Keymap, Note, Pitch, Scale, Temperament};
use eigentone_music::{Clip, MAX_LENGTH_S, Score, Tap};
use eigentone_web::link;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

const STATE: &[u8] = include_bytes!("../../tests/stored/v1-plugin.zip");
const RELATIONSHIPS: &[u8] =
    br#"<Relationships><Relationship Type="/3dmodel" Target="/3D/a.model"/></Relationships>"#;

/// What is read can be saved and read again, and makes shapes or is refused.
pub(crate) fn document(bytes: &[u8]) {
    let Ok(document) = Document::parse(bytes) else { return };
    assert_eq!(Document::parse(document.to_json().as_bytes()).as_ref(), Ok(&document));
    match &document {
        Document::Design(design) => {
            for part in Part::all_of(design).unwrap_or_default() {
                let [low, high] = part.shape.bounds_m();
                assert!((high - low).norm().is_normal());
            }
        }
        Document::Ensemble(ensemble) => {
            let mut notes = ensemble.sets.iter().flat_map(|set| set.playable());
            assert!(notes.all(|note| note.hz().is_normal()));
        }
        Document::Scene(_) => {}
    }
}

/// A scale, and after a zero byte a keyboard mapping. A key may be out of hearing, but has a number.
pub(crate) fn scala(bytes: &[u8]) {
    let mut files = bytes.splitn(2, |&byte| byte == 0);
    let scale = files.next().and_then(|file| Scale::parse(file).ok());
    let keymap = files.next().and_then(|file| Keymap::parse(file).ok());
    let temperament = Temperament { scale, keymap, ..Temperament::default() };
    for (_, hz) in Note::all().filter_map(|note| temperament.place(Pitch::Key(note))) {
        assert!(hz >= 0.0, "{hz}");
    }
}

/// Every note is counted, in order, and ends after it begins.
pub(crate) fn midi(bytes: &[u8]) {
    let Ok(score) = Score::parse(bytes) else { return };
    assert_eq!(score.tracks.iter().map(|staff| staff.notes).sum::<usize>(), score.onsets.len());
    assert!(score.onsets.is_sorted_by_key(|onset| onset.time_s));
    for onset in &score.onsets {
        assert!((0.0..=MAX_LENGTH_S).contains(&onset.time_s), "{onset:?}");
        assert!([onset.time_s, onset.end_s, onset.damped_s].is_sorted(), "{onset:?}");
        assert!(onset.end_s.is_finite() && (1..=127).contains(&onset.velocity), "{onset:?}");
        assert!(onset.silenced_s >= onset.time_s && onset.part < score.parts.len(), "{onset:?}");
        assert!(
            score.bends(onset, 440.0).take(100).all(|(_, ratio)| ratio.is_normal()),
            "{onset:?}"
        );
    }
}

/// Any partial that is heard has a pitch, a level and a decay.
pub(crate) fn recording(bytes: &[u8]) {
    let Ok(clip) = Clip::parse(bytes, 1) else { return };
    for heard in Tap::analyze(&clip).partials {
        assert!(heard.hz > 0.0 && heard.level_db <= 0.0 && heard.t60_s > 0.0, "{heard:?}");
    }
}

/// The bytes are tried as every format, and as the model in a 3MF package. Whatever is mended holds material.
pub(crate) fn mesh(bytes: &[u8]) {
    let package = zipped(None, &[("_rels/.rels", RELATIONSHIPS), ("3D/a.model", bytes)]);
    let files = Format::EXTENSIONS.map(|(_, format)| (format, bytes));
    for (format, bytes) in files.into_iter().chain([(Format::ThreeMf, &*package)]) {
        let Ok(contents) = format.read(bytes, &|_| Err(String::new())) else { continue };
        for part in
            eigentone_mesh::mend(&contents.mesh, false).map_or(Vec::new(), |mended| mended.parts)
        {
            assert!(part.volume() > 0.0 && part.open_edges().is_empty());
        }
    }
}

/// The bytes are tried as a link, and as the document in one. A link that opens gives a document, under a name that
/// leads to no other folder.
pub(crate) fn link(bytes: &[u8]) {
    let linked = Document::parse(bytes).ok().and_then(|document| link::fragment(&document).ok());
    let fragment = linked.unwrap_or_else(|| String::from_utf8_lossy(bytes).trim().into());
    if let Ok((name, json)) = link::file(&fragment) {
        assert!(!name.contains(['/', '\\']) && Document::parse(&json).is_ok());
    }
}

/// The bytes are tried as the state that a DAW's project holds, and as its settings or its voices. Each is taken or
/// refused.
pub(crate) fn state(bytes: &[u8]) {
    let _ = eigentone_daw::check_state(bytes);
    let entry = if bytes.starts_with(b"{") { "settings.json" } else { "voices.bin" };
    let _ = eigentone_daw::check_state(&zipped(Some(STATE), &[(entry, bytes)]));
}

/// A zip file of some entries, and of any others that `rest` has. Its checksums are right, so it is read to the end.
fn zipped(rest: Option<&[u8]>, entries: &[(&str, &[u8])]) -> Vec<u8> {
    let write = || -> zip::result::ZipResult<Vec<u8>> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        for (name, bytes) in entries {
            archive.start_file(name, stored)?;
            archive.write_all(bytes)?;
        }
        if let Some(mut rest) = rest.map(|bytes| ZipArchive::new(Cursor::new(bytes))).transpose()? {
            let replaced: Vec<_> =
                entries.iter().map(|(name, _)| rest.index_for_name(name)).collect();
            for index in (0..rest.len()).filter(|&index| !replaced.contains(&Some(index))) {
                archive.raw_copy_file(rest.by_index_raw(index)?)?;
            }
        }
        Ok(archive.finish()?.into_inner())
    };
    write().expect("a zip file can be written to memory")
}
