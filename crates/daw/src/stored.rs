//! The state in a DAW's project: a ZIP archive, whose checksums find any damage. `docs/reference/plugin.md` lists
//! its entries.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{Cursor, Read, Write};
use std::sync::Arc;

use eigentone_instrument::ensemble::SolvedNotes;
use eigentone_model::{Document, Ensemble, Keymap, Scale, Tool, limits};
use eigentone_music::Clip;
use eigentone_workflow::output::SourceFile;
use serde::{Deserialize, Serialize};
use zip::result::{ZipError, ZipResult};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::Parameter;
use crate::contents::{Contents, Level, Loaded, ScalaFile, Tuning};

const VERSION: u64 = 1;
/// The size of the largest state that is read.
pub const MAX_STATE_BYTES: u64 = 1 << 30;
const MAX_SETTINGS_BYTES: u64 = 1 << 20;

const SETTINGS: &str = "settings.json";
const DOCUMENT: &str = "document.json";
const ENSEMBLE: &str = "ensemble.json";
const VOICES: &str = "voices.bin";
const ROOM: &str = "room";
const SCALE: &str = "scale.scl";
const KEYMAP: &str = "keymap.kbm";

/// Why a state was not taken.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum StateError {
    /// The bytes are not a state, or are no longer whole.
    #[error("the project's copy of this instrument is damaged ({0}), so the last sound is kept")]
    Damaged(String),
    /// A later release saved the state.
    #[error(
        "the project's copy of this instrument has format {0}, from a later eigentone; it is kept as it is until you open something else"
    )]
    Newer(u64),
}

/// A whole state.
pub(crate) struct State {
    pub(crate) contents: Contents,
    /// The position of each parameter, in the order of their numbers.
    pub(crate) positions: Vec<f64>,
}

#[derive(Deserialize)]
struct Heading {
    version: u64,
}

#[derive(Serialize, Deserialize)]
struct Settings {
    version: u64,
    name: String,
    file: Option<SourceFile>,
    parameters: BTreeMap<String, f64>,
    scale_name: Option<String>,
    keymap_name: Option<String>,
    full_scale_pa: Option<f64>,
    /// The tool that the full scale was found for.
    full_scale_tool: Option<Tool>,
}

impl State {
    pub(crate) fn to_bytes(&self) -> ZipResult<Vec<u8>> {
        let Contents { loaded, tuning, solved, level } = &self.contents;
        let keys = Parameter::ALL.iter().map(|parameter| <&str>::from(parameter).into());
        let settings = Settings {
            version: VERSION,
            name: loaded.name.clone(),
            // JSON cannot hold a path that is not text. The document itself is kept all the same.
            file: loaded.file.clone().filter(|file| file.path.to_str().is_some()),
            parameters: keys.zip(self.positions.iter().copied()).collect(),
            scale_name: tuning.scale.as_ref().map(|file| file.name.clone()),
            keymap_name: tuning.keymap.as_ref().map(|file| file.name.clone()),
            full_scale_pa: level.map(|level| level.full_scale_pa),
            full_scale_tool: level.and_then(|level| level.tool),
        };
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        let mut put = |name: &str, bytes: &[u8]| {
            // Numbers and sound hardly shrink, and would be slow to read back.
            let method = if name.ends_with(".json") {
                CompressionMethod::Deflated
            } else {
                CompressionMethod::Stored
            };
            archive.start_file(name, SimpleFileOptions::default().compression_method(method))?;
            ZipResult::Ok(archive.write_all(bytes)?)
        };
        put(SETTINGS, &serde_json::to_vec_pretty(&settings).map_err(std::io::Error::from)?)?;
        put(DOCUMENT, loaded.document.to_json().as_bytes())?;
        if !matches!(loaded.document, Document::Ensemble(_)) {
            put(
                ENSEMBLE,
                Document::Ensemble(Ensemble::clone(&loaded.ensemble).into()).to_json().as_bytes(),
            )?;
        }
        put(VOICES, &solved.to_bytes())?;
        loaded.room.iter().try_for_each(|room| put(ROOM, room))?;
        tuning.scale.iter().try_for_each(|file| put(SCALE, &file.bytes))?;
        tuning.keymap.iter().try_for_each(|file| put(KEYMAP, &file.bytes))?;
        Ok(archive.finish()?.into_inner())
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, StateError> {
        let archive = ZipArchive::new(Cursor::new(bytes));
        let mut archive =
            Archive(archive.map_err(|_| StateError::Damaged("it is not a whole archive".into()))?);
        let Heading { version } =
            archive.needed(SETTINGS, MAX_SETTINGS_BYTES, |bytes| serde_json::from_slice(bytes))?;
        if version > VERSION {
            return Err(StateError::Newer(version));
        }
        let settings: Settings =
            archive.needed(SETTINGS, MAX_SETTINGS_BYTES, |bytes| serde_json::from_slice(bytes))?;
        let document = archive.needed(DOCUMENT, limits::DOCUMENT_BYTES, Document::parse)?;
        let played = match &document {
            Document::Ensemble(_) => document.clone(),
            _ => archive.needed(ENSEMBLE, limits::DOCUMENT_BYTES, Document::parse)?,
        };
        let Document::Ensemble(ensemble) = played else {
            return Err(damaged(ENSEMBLE, "not an ensemble"));
        };
        // Voices can be solved again, so their loss costs only time.
        let voices = archive.bytes(VOICES, MAX_STATE_BYTES).unwrap_or_default();
        let solved = voices.and_then(|bytes| SolvedNotes::from_bytes(&bytes, &ensemble));
        let full_scale_pa = settings.full_scale_pa.filter(|&pa| solved.is_some() && pa > 0.0);
        let tuning = Tuning {
            scale: archive.scala(SCALE, settings.scale_name, Scale::parse)?,
            keymap: archive.scala(KEYMAP, settings.keymap_name, Keymap::parse)?,
        };
        let room = ensemble.all_effects().room.map(|_| {
            archive.needed(ROOM, Clip::MAX_BYTES, |bytes| Ok::<_, String>(Arc::from(bytes)))
        });
        let loaded = Loaded {
            name: settings.name,
            document,
            ensemble: ensemble.into(),
            file: settings.file,
            modified_at: None,
            room: room.transpose()?,
        };
        let position = |parameter: &Parameter| {
            settings
                .parameters
                .get(<&str>::from(parameter))
                .copied()
                .unwrap_or(parameter.default_position())
        };
        Ok(Self {
            contents: Contents {
                loaded: loaded.into(),
                tuning: tuning.into(),
                solved: solved.unwrap_or_default().into(),
                level: full_scale_pa
                    .map(|full_scale_pa| Level { tool: settings.full_scale_tool, full_scale_pa }),
            },
            positions: Parameter::ALL.iter().map(position).collect(),
        })
    }
}

/// Whether some bytes are a state that an instance would take.
pub fn check_state(bytes: &[u8]) -> Result<(), StateError> {
    State::from_bytes(bytes).map(drop)
}

struct Archive<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl Archive<'_> {
    /// The bytes of an entry, if the archive has it.
    fn bytes(&mut self, name: &str, max_bytes: u64) -> Result<Option<Vec<u8>>, StateError> {
        let entry = match self.0.by_name(name) {
            Err(ZipError::FileNotFound) => return Ok(None),
            entry => entry.map_err(|error| damaged(name, error))?,
        };
        let mut bytes = Vec::new();
        entry.take(max_bytes + 1).read_to_end(&mut bytes).map_err(|error| damaged(name, error))?;
        if bytes.len() as u64 > max_bytes {
            return Err(damaged(name, format!("larger than the limit of {} MiB", max_bytes >> 20)));
        }
        Ok(Some(bytes))
    }

    fn needed<T, Fault: Display>(
        &mut self,
        name: &str,
        max_bytes: u64,
        parse: impl FnOnce(&[u8]) -> Result<T, Fault>,
    ) -> Result<T, StateError> {
        let bytes = self.bytes(name, max_bytes)?.ok_or_else(|| damaged(name, "missing"))?;
        parse(&bytes).map_err(|fault| damaged(name, fault))
    }

    /// The Scala file in an entry, if the settings give it a name.
    fn scala<T, Fault: Display>(
        &mut self,
        entry: &str,
        name: Option<String>,
        parse: impl FnOnce(&[u8]) -> Result<T, Fault>,
    ) -> Result<Option<ScalaFile<T>>, StateError> {
        let Some(name) = name else { return Ok(None) };
        let file = |bytes: &[u8]| {
            parse(bytes).map(|parsed| Some(ScalaFile { name, bytes: bytes.into(), parsed }))
        };
        self.needed(entry, Scale::MAX_BYTES, file)
    }
}

fn damaged(entry: &str, cause: impl Display) -> StateError {
    StateError::Damaged(format!("{entry}: {cause}"))
}
