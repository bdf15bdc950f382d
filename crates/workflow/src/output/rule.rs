//! The one rule for what an output may replace: an earlier output of its kind, and nothing that a
//! person made.

use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use eigentone_model::{Document, Ensemble, limits};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::checksum::{self, Verdict};
use super::kind::Kind;
use crate::Host;
use crate::host::Entry;

/// The largest file that is read for its checksum. The largest export, an STL of ten million triangles, is
/// smaller.
const MAX_SIGNED_BYTES: u64 = 1 << 29;

/// The objection to replacing a project, which is lifted when that project is itself being updated.
pub(super) const HOLDS_MEASUREMENTS: &str = "is a project that holds measurements of real pieces";

/// Why an output of some kind should not replace the file at a path, as a phrase that follows the
/// file's name. There is no objection if the file is absent or empty. A library's folder is judged by
/// all its maps.
pub fn objection(path: &Path, kind: Kind, host: &Host) -> Option<String> {
    if kind == Kind::Sfz && host.is_folder(path) {
        let entries = host.files.list(path).into_iter();
        return entries
            .filter(|map| host.is_file(map) && crate::file_names::extension(map) == "sfz")
            .find_map(|map| {
                Some(format!(
                    "holds {}, which {}",
                    map.file_name()?.display(),
                    objection(&map, kind, host)?
                ))
            });
    }
    host.files.entry(path).filter(|&entry| entry == Entry::File { is_empty: false })?;
    let foreign = || format!("is {} that lacks eigentone's mark", kind.noun());
    let found = match kind {
        Kind::Settings => Ok(None),
        Kind::Design | Kind::Ensemble | Kind::Scene | Kind::ModeTable => {
            host.read(path, MAX_SIGNED_BYTES).map(|bytes| other_document(&bytes, kind))
        }
        // A take cannot be played again, so no score is replaced unasked.
        Kind::Midi => Ok(Some("is a score".into())),
        Kind::Wav => is_our_wav(path, host).map(|is_ours| (!is_ours).then(foreign)),
        Kind::CutList => host.read(path, limits::DOCUMENT_BYTES).map(|bytes| {
            (!is_cut_list(&bytes)).then(|| "is not a cut list as eigentone writes one".into())
        }),
        Kind::Svg | Kind::Dxf | Kind::Pdf | Kind::Png | Kind::Stl | Kind::Sfz | Kind::Faust => {
            host.read(path, MAX_SIGNED_BYTES).map(|bytes| match checksum::verify(kind, &bytes) {
                Verdict::Right => None,
                Verdict::Wrong => Some("has been edited since eigentone wrote it".into()),
                Verdict::Absent => Some(foreign()),
            })
        }
    };
    found.unwrap_or_else(|error| Some(format!("cannot be read to see what it holds ({error})")))
}

/// The keys at the top of a mode table, which has either of the last two.
#[derive(Deserialize)]
struct ModeTableKeys {
    version: Option<IgnoredAny>,
    modes: Option<IgnoredAny>,
    bodies: Option<IgnoredAny>,
}

/// Why a JSON file is not a document of some kind. A file that does not open is kept too, since it may have
/// a typing slip or be from a later release.
fn other_document(bytes: &[u8], kind: Kind) -> Option<String> {
    let is_table =
        |keys: ModeTableKeys| keys.version.is_some() && keys.modes.or(keys.bodies).is_some();
    let found = if serde_json::from_slice(bytes).is_ok_and(is_table) {
        Kind::ModeTable
    } else if let Ok(document) = Document::parse(bytes) {
        let has_work = |ensemble: &Ensemble| {
            ensemble.sets.iter().flat_map(|set| &set.members).any(|member| member.piece.is_some())
        };
        if kind == Kind::Ensemble
            && matches!(&document, Document::Ensemble(ensemble) if has_work(ensemble))
        {
            return Some(HOLDS_MEASUREMENTS.into());
        }
        Kind::of(&document)
    } else {
        return Some(format!("does not open as {}", kind.noun()));
    };
    (found != kind).then(|| format!("is {}, not {}", found.noun(), kind.noun()))
}

/// CSV has no comments to hold a checksum, so a cut list is known by its first and last headings.
fn is_cut_list(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let headings = text.lines().next().unwrap_or_default();
    headings.starts_with("\u{feff}note,name,")
        && (headings.ends_with(",stock_mm") || headings.ends_with(",stock_in"))
}

/// Whether the chunk after a WAV file's samples names this program as its software.
fn is_our_wav(path: &Path, host: &Host) -> io::Result<bool> {
    const RIFF_HEADER_BYTES: u64 = 12;
    const SOFTWARE: &[u8; 22] = b"INFOISFT\x0a\0\0\0eigentone\0";
    // Ours has three: the format, the samples and the tags.
    const MAX_CHUNKS: usize = 8;
    let mut file = host.files.open(path)?;
    file.seek(SeekFrom::Start(RIFF_HEADER_BYTES))?;
    let mut chunk = [0; 8];
    for _ in 0..MAX_CHUNKS {
        if file.read_exact(&mut chunk).is_err() {
            break;
        } else if chunk.starts_with(b"LIST") {
            let mut tag = [0; SOFTWARE.len()];
            return Ok(file.read_exact(&mut tag).is_ok() && tag == *SOFTWARE);
        }
        let length = u32::from_le_bytes([chunk[4], chunk[5], chunk[6], chunk[7]]);
        file.seek_relative(u64::from(length).next_multiple_of(2) as i64)?;
    }
    Ok(false)
}
