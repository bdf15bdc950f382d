//! All that an instance plays, and that a DAW's project keeps beside the parameters.

use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use eigentone_instrument::ensemble::{SolvedNotes, reference_notes};
use eigentone_model::{Document, Ensemble, Keymap, Scale, Temperament, Tool};
use eigentone_music::BodyNote;
use eigentone_workflow::output::SourceFile;
use eigentone_workflow::presets;

const FIRST_PRESET: &str = "marimba";

/// A document, with all that it needs from other files.
pub(crate) struct Loaded {
    pub(crate) name: String,
    /// The document as it was read.
    pub(crate) document: Document,
    /// The ensemble that plays the document.
    pub(crate) ensemble: Arc<Ensemble>,
    /// The file that the document was read from, as it then was.
    pub(crate) file: Option<SourceFile>,
    /// When that file had last been written as it was opened. A document from a project has no such time.
    pub(crate) modified_at: Option<SystemTime>,
    /// The sound file of the room that the document names.
    pub(crate) room: Option<Arc<[u8]>>,
}

/// A Scala file, with what it says.
#[derive(Clone)]
pub(crate) struct ScalaFile<T> {
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
    pub(crate) parsed: T,
}

/// The tuning that the keys are shifted to. With neither file, each body keeps its own.
#[derive(Clone, Default)]
pub(crate) struct Tuning {
    pub(crate) scale: Option<ScalaFile<Scale>>,
    pub(crate) keymap: Option<ScalaFile<Keymap>>,
}

/// The pressure that is full scale with one tool. Finding it takes a render of several notes.
#[derive(Clone, Copy)]
pub(crate) struct Level {
    pub(crate) tool: Option<Tool>,
    pub(crate) full_scale_pa: f64,
}

/// What an instance plays. It is cheap to clone.
#[derive(Clone)]
pub(crate) struct Contents {
    pub(crate) loaded: Arc<Loaded>,
    pub(crate) tuning: Arc<Tuning>,
    pub(crate) solved: Arc<SolvedNotes>,
    /// The level, once every body is solved.
    pub(crate) level: Option<Level>,
}

impl Default for Contents {
    fn default() -> Self {
        let document = presets::named(Path::new(FIRST_PRESET)).expect("it is built in").document();
        let Document::Ensemble(ensemble) = &document else { unreachable!("it is a keyboard") };
        let ensemble = Arc::new(Ensemble::clone(ensemble));
        let loaded = Loaded {
            name: FIRST_PRESET.into(),
            document,
            ensemble,
            file: None,
            modified_at: None,
            room: None,
        };
        Self { loaded: loaded.into(), tuning: Arc::default(), solved: Arc::default(), level: None }
    }
}

impl Contents {
    /// Whether a note has been solved, or has been found to be at fault.
    pub(crate) fn is_done(&self, source: BodyNote) -> bool {
        self.solved.last(source).is_some()
            || self.solved.fault(&self.loaded.ensemble, source).is_some()
    }

    /// How many notes are still to be solved.
    pub(crate) fn waiting(&self) -> usize {
        self.loaded.notes().filter(|&source| !self.is_done(source)).count()
    }
}

impl Loaded {
    /// Every note that is switched on.
    pub(crate) fn notes(&self) -> impl Iterator<Item = BodyNote> {
        BodyNote::all_of(&self.ensemble).filter(|&source| self.is_on(source))
    }

    /// The notes that the level is judged by.
    pub(crate) fn reference_notes(&self) -> impl Iterator<Item = BodyNote> {
        let sets = 0..self.ensemble.sets.len();
        sets.flat_map(|set| reference_notes(&self.ensemble, set))
            .filter(|&source| self.is_on(source))
    }

    /// The middle note of the first set, which is solved first, and which the audio input drives when no key chooses.
    pub(crate) fn middle_note(&self) -> Option<BodyNote> {
        let set = self.notes().next()?.set;
        let mut notes: Vec<_> = self.notes().take_while(|source| source.set == set).collect();
        notes.sort_by_key(|source| source.note);
        Some(notes[notes.len() / 2])
    }

    fn is_on(&self, source: BodyNote) -> bool {
        let set = &self.ensemble.sets[source.set];
        !set.disabled && !set.members[source.member].disabled
    }
}

impl Tuning {
    pub(crate) fn temperament(&self) -> Option<Temperament> {
        (self.scale.is_some() || self.keymap.is_some()).then(|| Temperament {
            scale: self.scale.as_ref().map(|file| file.parsed.clone()),
            keymap: self.keymap.as_ref().map(|file| file.parsed.clone()),
            ..Temperament::default()
        })
    }
}
