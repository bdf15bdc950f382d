//! What a maker takes to the workshop: drawings, cut lists and solids of a [`Selection`] of bodies.

mod cut_list;
mod figures;
mod holding;
mod keyboard;
mod nodes;
mod options;
mod part_solve;
mod plan;
mod selection;
mod solids;
mod stock;

use eigentone_export::ShopDrawing;
use eigentone_instrument::Error;
use eigentone_instrument::Warnings;
use eigentone_solver::Job;
use serde::Serialize;

pub use cut_list::cut_list;
pub use keyboard::CordReport;
use keyboard::Row;
pub use options::ShopOptions;
use plan::Plan;
pub use selection::{Piece, Selection};
pub use solids::solids;
pub use stock::StockReport;

/// What a maker should know of a drawing, a cut list or a solid.
#[derive(Debug, Clone, Default, Serialize)]
pub struct ShopReport {
    /// How well the straight cords fit each row of each keyboard.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cords: Vec<CordReport>,
    /// What a cut list is sawn from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stock: Vec<StockReport>,
    /// What the user should know.
    pub warnings: Warnings,
}

/// Draws every body at full size, with its notes, and each keyboard with its cords.
pub fn drawing(
    selection: &Selection,
    options: &ShopOptions,
    report: &mut ShopReport,
    job: Job<'_>,
) -> Result<ShopDrawing, Error> {
    let (plans, rows) = plans(selection, options, report, job)?;
    report.warnings.extend(plans.iter().flat_map(|plan| plan.warnings.clone()));
    let part = |(index, plan): (usize, &Plan<'_>)| {
        (plan.piece.label(), figures::of(plan, keyboard::key_of(&rows, index), options))
    };
    Ok(ShopDrawing {
        title: selection.name.clone(),
        parts: plans.iter().enumerate().map(part).collect(),
        assemblies: rows.iter().map(|row| row.figure(&plans, options)).collect(),
        is_in_inches: options.inches,
    })
}

/// Each body's plan, and the rows that the keyboards among them make.
fn plans<'a>(
    selection: &'a Selection,
    options: &ShopOptions,
    report: &mut ShopReport,
    job: Job<'_>,
) -> Result<(Vec<Plan<'a>>, Vec<Row>), Error> {
    let plans = selection.each("Finding nodes", job, |piece| Plan::new(piece, options, job))?;
    let rows = keyboard::rows(&plans, options.gap_mm);
    report.cords = rows.iter().map(|row| row.report(&plans)).collect();
    Ok((plans, rows))
}
