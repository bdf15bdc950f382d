//! What a maker takes to the workshop: drawings, cut lists and solids of a [`Selection`] of bodies.

mod assembly;
mod cut_list;
mod figures;
mod holding;
mod keyboard;
mod nesting;
mod nodes;
mod options;
mod part_solve;
mod plan;
mod report;
mod selection;
mod solids;
mod stock;
mod tongues;
mod unwrapping;

pub use cut_list::cut_list;
use eigentone_export::ShopDrawing;
use eigentone_instrument::Error;
use eigentone_solver::Job;
use keyboard::plans;
pub use options::{ShopOptions, Stock};
use plan::Plan;
pub use report::{CordReport, ShopReport};
pub use selection::{Piece, Selection};
pub use solids::solids;
pub use stock::StockReport;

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
        Ok((plan.piece.label(), figures::of(plan, keyboard::key_of(&rows, index), options)?))
    };
    let parts: Vec<_> = plans.iter().enumerate().map(part).collect::<Result<_, Error>>()?;
    let nests = nesting::nest(&plans, &parts, options)?;
    report.boards = Some(nests.boards.len() + nests.sheets.len()).filter(|&count| count > 0);
    let loose = parts
        .into_iter()
        .zip(nests.is_on_sheet)
        .filter(|(_, is_on_sheet)| !is_on_sheet)
        .map(|(part, _)| part);
    Ok(ShopDrawing {
        title: selection.name.clone(),
        parts: loose.chain(nests.sheets).collect(),
        assemblies: assembly::figures(&plans, &rows, options)
            .into_iter()
            .chain(nests.boards)
            .collect(),
        is_in_inches: options.inches,
    })
}

/// Reports how near straight cords come to the nodes of each keyboard.
pub fn fit_cords(
    selection: &Selection,
    options: &ShopOptions,
    report: &mut ShopReport,
    job: Job<'_>,
) -> Result<(), Error> {
    plans(selection, options, report, job).map(drop)
}
