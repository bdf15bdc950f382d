//! A design or an ensemble as files for the shop, the sequencer and the game.

mod mode_table;
mod options;
mod selection;
mod sequencer;
mod shop;

use std::collections::BTreeSet;
use std::path::Path;

use eigentone_model::Document;
use serde::Serialize;

pub use eigentone_export::Paper;
pub use options::{ExportOptions, Format};
use selection::Selection;
pub use shop::{CordReport, StockReport};

use crate::output::{PendingFile, PendingFolder};
use crate::{Error, Job, source};

/// The warning of a format that holds only independent modes.
const UNCOUPLED: &str = "its modes are linear and independent here, with no glide, board or sympathetic string of their own; sfz keeps those";

/// What was exported.
#[derive(Debug, Clone, Default, Serialize)]
pub struct ExportReport {
    /// The main one comes first.
    pub files: Vec<String>,
    /// How many are in it.
    pub bodies: usize,
    /// Of templates.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pages: Option<usize>,
    /// Of all of a library's samples together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    /// For each row of each keyboard.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cords: Vec<CordReport>,
    /// What a cut list is sawn from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stock: Vec<StockReport>,
    /// What the user should know.
    pub warnings: Vec<String>,
}

/// Writes a file or, for a sample library, a folder.
pub fn export(
    source: &Path,
    options: &ExportOptions,
    output: &Path,
    job: Job<'_>,
) -> Result<ExportReport, Error> {
    exported((source, source::document(source, job)?), options, output, job)
}

/// The same for a document in hand, whose path names it in errors.
pub fn exported(
    (path, document): (&Path, Document),
    options: &ExportOptions,
    output: &Path,
    job: Job<'_>,
) -> Result<ExportReport, Error> {
    options.validate()?;
    let selection = Selection::new((path, document), options, job)?;
    let mut report = ExportReport {
        bodies: selection.pieces().count(),
        warnings: options.idle().chain(selection.warnings.clone()).collect(),
        ..ExportReport::default()
    };
    let is_for_shop = !matches!(options.format, Format::Sfz | Format::Faust | Format::Modes);
    if is_for_shop && selection.pieces().any(|own| own.design.bridge.is_some()) {
        let warning =
            "any board and sympathetic strings are left out; export a board as a design of its own";
        report.warnings.push(warning.into());
    }
    type Maker = fn(&Selection<'_>, &ExportOptions, &mut ExportReport, Job<'_>) -> Made;
    let make: Option<Maker> = match options.format {
        Format::Dxf | Format::Svg | Format::Pdf => Some(shop::drawing),
        Format::Csv => Some(shop::cut_list),
        Format::Stl => Some(shop::solids),
        Format::Faust => Some(sequencer::faust),
        Format::Modes => Some(mode_table::json),
        Format::Sfz => None,
    };
    if let Some(make) = make {
        let pending = PendingFile::create(output, options.format.kind(), &[path], job.overwrite)?;
        let bytes = make(&selection, options, &mut report, job)?;
        job.go_on()?;
        pending.write(bytes)?;
        report.files.push(output.display().to_string());
    } else {
        let folder = PendingFolder::create(output, job.overwrite)?;
        let names = sequencer::library(&selection, options, (&folder, &mut report), job)?;
        job.go_on()?;
        report.files = folder.commit(&names)?;
    }
    let mut seen = BTreeSet::new();
    report.warnings.retain(|warning| seen.insert(warning.clone()));
    Ok(report)
}

/// A file's contents.
type Made = Result<Vec<u8>, Error>;

/// What a writer gives, which cannot fail in memory.
fn in_memory(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(&mut bytes).expect("memory takes any bytes");
    bytes
}
