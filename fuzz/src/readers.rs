//! Documents, tunings, scores, recordings, meshes, links and the plug-in's state.

use eigentone_geometry::Part;
use eigentone_mesh::reading::Format;
use eigentone_model::{Document, Keymap, Note, Pitch, Scale, Temperament};
use eigentone_music::{Clip, MAX_LENGTH_S, Score, Tap};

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

/// The bytes are tried as every format. Whatever is mended holds material.
pub(crate) fn mesh(bytes: &[u8]) {
    for (_, format) in Format::EXTENSIONS {
        let Ok(contents) = format.read(bytes, &|_| Err(String::new())) else { continue };
        for part in
            eigentone_mesh::mend(&contents.mesh, false).map_or(Vec::new(), |mended| mended.parts)
        {
            assert!(part.volume() > 0.0 && part.open_edges().is_empty());
        }
    }
}

/// A link that opens gives a document, under a name that leads to no other folder.
pub(crate) fn link(bytes: &[u8]) {
    if let Ok((name, json)) = eigentone_web::link::file(String::from_utf8_lossy(bytes).trim()) {
        assert!(!name.contains(['/', '\\']) && Document::parse(&json).is_ok());
    }
}

/// The state that a DAW's project holds is taken or refused.
pub(crate) fn state(bytes: &[u8]) {
    let _ = eigentone_daw::check_state(bytes);
}
