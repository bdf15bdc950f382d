//! Fitting a design's material to the real piece.

use std::path::Path;

use eigentone_model::{Design, Document};
use eigentone_tuning::calibration::{self, CalibrateOptions, CalibrateReport};

use crate::{Error, Host, InFile, Job, Measurement, source};

/// All that is known of a real piece.
#[derive(Debug, Clone)]
pub struct CalibrateRequest {
    /// The piece's partials.
    pub measurement: Measurement,
    /// The piece's weight, and which modes the partials are.
    pub options: CalibrateOptions,
}

impl CalibrateRequest {
    /// Fits the constants of a design's material to the piece's partials.
    pub fn calibrate(
        &self,
        design: Design,
        host: &Host,
        job: Job<'_>,
    ) -> Result<(Design, CalibrateReport), Error> {
        let mut warnings = Vec::new();
        let partials = self.measurement.partials(&mut warnings, host)?;
        let (fitted, mut report) = calibration::calibrate(design, partials, &self.options, job)
            .map_err(|error| self.measurement.blame(error))?;
        report.warnings.extend(warnings);
        Ok((fitted, report))
    }

    /// Calibrates the design at `source`, and writes it. A guess is written too, but not over its blank.
    pub fn calibrate_file(
        &self,
        source: &Path,
        output: &Path,
        host: &Host,
        job: Job<'_>,
    ) -> Result<CalibrateReport, Error> {
        let (given, mut pending) = source::design_to_rewrite(source, output, host, job)?;
        let (fitted, report) = self.calibrate(given, host, job).in_file(source)?;
        // The pairings are numbered from the design's constants, so a guess must not become those.
        if let Some(ambiguity) = report.ambiguity().filter(|_| report.is_ambiguous)
            && host.are_same(source, output)
        {
            pending.keep_existing(format!(
                "is the blank of a calibration that is a guess ({ambiguity})"
            ));
        }
        pending.save(Document::Design(fitted.into()))?;
        Ok(report)
    }
}
