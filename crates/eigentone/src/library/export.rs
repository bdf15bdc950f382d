//! Files for a workshop or another program.

use std::path::{Path, PathBuf};

use eigentone_model::Document;
use eigentone_workflow::export::{self, ExportOptions};

use super::run;
use crate::{Error, Monitor, Written};

/// What an [`Export`] writes.
///
/// ```
/// use eigentone::{Design, Export, Format};
///
/// let folder = tempfile::tempdir()?;
/// let plate = Design::open("bell-plate")?;
/// for (format, name) in [(Format::Svg, "plate.svg"), (Format::Stl, "plate.stl")] {
///     plate.export(&Export::to(format, folder.path().join(name)))?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A drawing for CAD and cutting machines.
    Dxf,
    /// A drawing at full size.
    Svg,
    /// Templates, tiled over A4 pages.
    Pdf,
    /// Watertight solids.
    Stl,
    /// A cut list.
    Csv,
    /// A sample library, in a folder.
    Sfz,
    /// The source of a polyphonic instrument, as `.dsp`.
    Faust,
    /// A table of modes, as `.json`.
    Modes,
}

/// A file or a folder to be written.
///
/// ```
/// use eigentone::{Design, Export, Format};
///
/// # let folder = tempfile::tempdir()?;
/// # let csv = folder.path().join("cuts.csv");
/// Design::open("chime-tube")?.export(&Export::to(Format::Csv, &csv).inches())?;
/// assert!(std::fs::read_to_string(&csv)?.contains("length_in"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Export {
    path: PathBuf,
    options: ExportOptions,
    monitor: Monitor,
}

impl Export {
    /// An export with the settings that `eigentone export` has by default.
    pub fn to(format: Format, path: impl AsRef<Path>) -> Self {
        let format = match format {
            Format::Dxf => export::Format::Dxf,
            Format::Svg => export::Format::Svg,
            Format::Pdf => export::Format::Pdf,
            Format::Stl => export::Format::Stl,
            Format::Csv => export::Format::Csv,
            Format::Sfz => export::Format::Sfz,
            Format::Faust => export::Format::Faust,
            Format::Modes => export::Format::Modes,
        };
        Self {
            path: path.as_ref().into(),
            options: ExportOptions::new(format),
            monitor: Monitor::new(),
        }
    }

    /// Gives a drawing's notes in inches, and adds columns in inches to a cut list.
    pub fn inches(mut self) -> Self {
        self.options.inches = true;
        self
    }

    /// Offsets a drawing for a cutter that takes this width, so that the part comes out at its size.
    /// A cut list adds it to each piece, in place of 3 mm.
    ///
    /// ```
    /// use eigentone::{Design, Export, Format};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let svg = folder.path().join("drum.svg");
    /// Design::open("tongue-drum")?.export(&Export::to(Format::Svg, &svg).kerf_mm(0.2))?;
    /// assert!(std::fs::read_to_string(&svg)?.contains("a kerf of 0.2 mm"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn kerf_mm(mut self, kerf_mm: f64) -> Self {
        self.options.kerf_mm = Some(kerf_mm);
        self
    }

    /// Has a monitor follow the export.
    pub fn monitor(self, monitor: &Monitor) -> Self {
        Self { monitor: monitor.clone(), ..self }
    }

    pub(super) fn write(&self, source: &Path, document: Document) -> Result<Written, Error> {
        let report = run(&self.monitor, |host, job| {
            export::export(source, document, &self.options, &self.path, host, job)
        })?;
        let files = report.files.into_iter().map(PathBuf::from).collect();
        Ok(Written { files, warnings: report.shop.warnings.iter().map(super::worded).collect() })
    }
}
