//! Listing a design's modes.

use std::path::Path;

use eigentone_modal::{CENTS, MOST_MODES, Mode, Modes, Request};
use eigentone_model::{Body, limits, within};
use serde::Serialize;

use crate::{Error, Job, source};

/// A design's lowest modes.
#[derive(Debug, Clone, Serialize)]
pub struct SolveReport {
    /// The design's name.
    pub name: Option<String>,
    /// In rising order, without rigid-body motion.
    pub modes: Vec<ModeReport>,
    /// False for a table, whose modes are only repeated here.
    pub solved: bool,
    /// Whether every error bar is within the tolerance.
    pub converged: bool,
    /// The size of the finest model.
    pub unknowns: usize,
    /// The device that solved it.
    pub backend: &'static str,
}

/// One mode.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct ModeReport {
    /// Undamped, in vacuum.
    pub hz: f64,
    /// Its error bar.
    pub error_cents: f64,
    /// The time to fall by 60 dB.
    pub t60_s: f64,
    /// How it moves.
    pub kind: &'static str,
}

/// Solves the lowest `count` modes of a design, each to within `cents`.
pub fn solve(design: &Path, count: usize, cents: f64, job: Job<'_>) -> Result<SolveReport, Error> {
    let (path, design) = (design, source::design(design)?);
    let most = if matches!(design.body, Body::Table(_)) { limits::TABLE_MODES } else { MOST_MODES };
    within("modes", count as f64, 1.0..=most as f64)?;
    within("cents", cents, CENTS)?;

    job.report("Solving", 0, 1);
    let modes = eigentone_modal::solve(&design, &Request::lowest(count, cents), job.cancel)
        .map_err(|error| Error::in_solving(path, &error))?;
    let row = |Mode { hz, error_cents, t60_s, kind, .. }| ModeReport {
        hz,
        error_cents,
        t60_s,
        kind: kind.name(),
    };
    let rows: Vec<_> = modes.list().into_iter().map(row).collect();
    Ok(SolveReport {
        name: design.name,
        solved: !matches!(modes, Modes::Table(_)),
        converged: rows.iter().all(|mode| mode.error_cents <= cents),
        modes: rows,
        unknowns: modes.unknowns(),
        backend: "cpu",
    })
}
