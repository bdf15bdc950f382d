//! A design or an ensemble as files for the shop, the sequencer and the game.

mod context;
mod format;
mod mode_table;
mod options;
mod report;
mod selection;
mod sequencer;

use std::path::Path;

use context::Export;
pub use eigentone_export::Paper;
use eigentone_model::Document;
use eigentone_shop::{self as shop};
pub use eigentone_shop::{CordReport, ShopReport, Stock, StockReport};
pub use format::Format;
pub use options::ExportOptions;
pub use report::ExportReport;
use report::UNCOUPLED;

use crate::output::{PendingFile, PendingFolder};
use crate::{Error, Host, InFile, Job};

/// Writes a file or, for a sample library, a folder. `path` names the document.
pub fn export(
    path: &Path,
    document: Document,
    options: &ExportOptions,
    output: &Path,
    host: &Host,
    job: Job<'_>,
) -> Result<ExportReport, Error> {
    options.validate()?;
    let (mut selection, left_out) = selection::select(path, document, options, job)?;
    let mut report = ExportReport { bodies: selection.pieces().count(), ..ExportReport::default() };
    report.shop.warnings.extend(options.unused_settings());
    report.shop.warnings.extend(left_out);
    let is_for_shop = !matches!(options.format, Format::Sfz | Format::Faust | Format::Modes);
    if is_for_shop && selection.pieces().any(|piece| piece.design.bridge.is_some()) {
        let warning =
            "any board and sympathetic strings are left out; export a board as a design of its own";
        report.shop.warnings.push(warning);
    }
    if is_for_shop {
        selection.drill(options.hole_mm, job).in_file(path)?;
    }
    let export = Export { selection: &selection, options, host, job };
    export.write(path, output, &mut report).in_file(path)?;
    report.shop.warnings.dedup();
    Ok(report)
}

impl Export<'_> {
    fn write(self, source: &Path, output: &Path, report: &mut ExportReport) -> Result<(), Error> {
        let Self { selection, options, host, job } = self;
        if options.format == Format::Sfz {
            let folder = PendingFolder::create(output, host)?;
            let names = sequencer::library(self, &folder, report)?;
            job.check_cancelled()?;
            report.files = folder.commit(&names)?;
            return Ok(());
        }
        let pending = PendingFile::create(output, options.format.kind(), &[source], host)?;
        pending.check()?;
        let mut drawing = || shop::drawing(selection, &options.for_shop(), &mut report.shop, job);
        let bytes = match options.format {
            Format::Svg => drawing()?.to_svg().into_bytes(),
            Format::Dxf => {
                let drawing = drawing()?;
                in_memory(|bytes| drawing.write_dxf(bytes))
            }
            Format::Pdf => {
                let (bytes, pages) =
                    drawing()?.to_pdf(options.paper).map_err(Error::in_document)?;
                report.pages = Some(pages);
                bytes
            }
            Format::Csv => {
                let rows = shop::cut_list(selection, &options.for_shop(), &mut report.shop, job)?;
                in_memory(|bytes| eigentone_export::write_csv(&rows, bytes))
            }
            Format::Stl => {
                let solids = shop::solids(selection, &mut report.shop, job)?;
                in_memory(|bytes| solids.write(bytes))
            }
            Format::Faust => sequencer::faust(self, report)?,
            Format::Modes => mode_table::json(self, report)?,
            Format::Sfz => unreachable!("a library is a folder, and was written above"),
        };
        job.check_cancelled()?;
        pending.write(bytes)?;
        report.files.push(output.display().to_string());
        Ok(())
    }
}

/// What a writer gives, which cannot fail in memory.
fn in_memory(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(&mut bytes).expect("memory takes any bytes");
    bytes
}
