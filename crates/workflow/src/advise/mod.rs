//! Where to cut a half-finished piece next.

mod choosing;
mod painted;
pub(crate) mod picture;

use std::path::Path;

use eigentone_geometry::Part;

use eigentone_model::{DEFAULT_A4_HZ, Design};
use eigentone_tuning::advice::{self, AdviseOptions, AdviseReport};

use crate::output::PendingFile;
use crate::{Error, Host, InFile, Job, Measurement, TemperamentOptions, file_names};

/// A piece as it is, and what it should become.
#[derive(Debug, Clone)]
pub struct AdviseRequest {
    /// The piece's partials.
    pub measurement: Measurement,
    /// The piece's targets.
    pub options: AdviseOptions,
    /// The frequency of each key.
    pub temperament: TemperamentOptions,
}

impl AdviseRequest {
    /// Maps what thinning does to each partial, and suggests a cut that overshoots none.
    pub fn advise(
        &self,
        design: &Design,
        host: &Host,
        job: Job<'_>,
    ) -> Result<AdviseReport, Error> {
        let temperament = self.temperament.load(host)?;
        let mut warnings = Vec::new();
        let a4_hz = temperament.as_ref().map_or(DEFAULT_A4_HZ, |temperament| temperament.a4_hz);
        let measured = self.measurement.taps(a4_hz, &mut warnings, host)?.concat();
        let mut report =
            advice::advise(design, &measured, &self.options, temperament.as_ref(), job)
                .map_err(|error| self.measurement.blame(error))?;
        report.warnings.extend(warnings);
        Ok(report)
    }

    /// Advises on the design at `source`, or on an ensemble's body for the note, and draws any `plot`.
    pub fn advise_file(
        &self,
        source: &Path,
        plot: Option<&Path>,
        host: &Host,
        job: Job<'_>,
    ) -> Result<AdviseReport, Error> {
        let (design, warning) =
            choosing::body(source, &self.options, &self.temperament, host, job)?;
        let pending = PendingFile::for_plot(plot, &[source], host)?;
        let mut report = self.advise(&design, host, job).in_file(source)?;
        report.warnings.extend(warning);
        if let Some(pending) = pending {
            let parts = Part::all_of(&design).map_err(|fault| Error::in_file(source, fault))?;
            let title = file_names::name(design.name.as_deref(), source);
            pending.draw(&picture::of(
                &report,
                &title,
                &parts[report.part].shape,
                self.options.limits.inches,
            ))?;
        }
        Ok(report)
    }
}
