//! Pieces laid out on their boards or sheets, with a kerf between each two.
//!
//! The widest and longest go first, each into the first strip along the stock that has room. No piece is turned, so any
//! grain stays along it.

use eigentone_export::{Figure, Layer};
use eigentone_instrument::{Setting, SettingFault};
use eigentone_model::{Material, SortByValue};

use crate::{Plan, ShopOptions, Stock, stock};

/// The length of a board, unless one is given or a piece is longer.
const BOARD_MM: f64 = 2400.0;
/// The material that is left between the cut lines of two parts of a sheet.
const WEB_MM: f64 = 3.0;

/// One piece to nest.
struct Item<'a> {
    plan: &'a Plan<'a>,
    size_mm: [f64; 2],
    /// The lines that a cutter follows, from the lower left corner, if it is cut from a sheet.
    cuts: Option<Figure>,
}

/// The drawings of the stock.
#[derive(Default)]
pub(crate) struct Nests {
    /// Boards, all as notes.
    pub(crate) boards: Vec<Figure>,
    /// Sheets with their cut lines, which stand in place of the parts that are on them.
    pub(crate) sheets: Vec<(String, Figure)>,
    /// Whether each plan's part is on one of those sheets.
    pub(crate) is_on_sheet: Vec<bool>,
}

/// What pieces have in common if they can be cut from one board or sheet.
#[derive(PartialEq)]
struct StockKind<'a> {
    name: String,
    /// Tells apart materials that have no name.
    unnamed: Option<&'a Material>,
    is_sheet: bool,
}

/// Nests every piece that is cut from stock and has no blank of its own yet. `parts` are their drawings.
pub(crate) fn nest(
    plans: &[Plan<'_>],
    parts: &[(String, Figure)],
    options: &ShopOptions,
) -> Result<Nests, SettingFault> {
    let mut nests = Nests { is_on_sheet: vec![false; plans.len()], ..Nests::default() };
    let mut groups: Vec<(StockKind<'_>, Vec<Item<'_>>)> = Vec::new();
    for (index, plan) in plans.iter().enumerate() {
        let body = &plan.piece.design.body;
        let is_wanted =
            options.stock.is_some() || (plan.piece.set_plan().is_some() && plans.len() > 1);
        if !is_wanted || !plan.piece.member.is_unbegun() || body.profile().is_some() {
            continue;
        }
        let [length_mm, width_mm, _] = plan.blanks_mm[0];
        let mut item = Item { plan, size_mm: [length_mm, width_mm], cuts: None };
        if options.stock.is_some() && body.sheet().is_some() {
            let cuts = parts[index].1.clone().without(Layer::Notes);
            let [low, high] = cuts.bounds();
            item = Item {
                plan,
                size_mm: [high[0] - low[0], high[1] - low[1]],
                cuts: Some(cuts.moved(low.map(|mm| -mm))),
            };
            nests.is_on_sheet[index] = true;
        }
        let kind = StockKind {
            name: stock_name(plan, options),
            unnamed: plan.piece.design.material.as_ref().filter(|material| material.name.is_none()),
            is_sheet: item.cuts.is_some(),
        };
        match groups.iter_mut().find(|group| group.0 == kind) {
            Some(group) => group.1.push(item),
            None => groups.push((kind, vec![item])),
        }
    }
    for (StockKind { name, is_sheet, .. }, items) in groups {
        let boards = draw(items, options)?;
        let count = boards.len();
        for (mut figure, number) in boards.into_iter().zip(1..) {
            let title = format!(
                "{name}: {} {number} of {count}",
                if is_sheet { "sheet" } else { "length" }
            );
            let [[left, _], [_, top]] = figure.bounds();
            figure.text([left, top + 3.0], 4.0, &title);
            if is_sheet { nests.sheets.push((title, figure)) } else { nests.boards.push(figure) }
        }
    }
    Ok(nests)
}

/// The material and the section. Flat pieces of any width can be ripped from one thickness.
fn stock_name(plan: &Plan<'_>, options: &ShopOptions) -> String {
    let design = plan.piece.design;
    let material = design
        .material
        .as_ref()
        .and_then(|material| material.name.clone())
        .unwrap_or("stock".into());
    let [_, width, thickness] = plan.blanks_mm[0].map(|mm| options.length(mm));
    let unit = options.unit();
    match stock::wall_mm(&design.body) {
        Some(wall_mm) => format!(
            "{material}, {width} {unit} across with a wall of {} {unit}",
            options.length(wall_mm)
        ),
        None => format!("{material}, {thickness} {unit} thick"),
    }
}

/// A strip along a board.
struct Strip {
    board: usize,
    foot_mm: f64,
    width_mm: f64,
    used_mm: f64,
}

fn draw(mut items: Vec<Item<'_>>, options: &ShopOptions) -> Result<Vec<Figure>, SettingFault> {
    items.sort_falling(|item| item.size_mm[0]);
    items.sort_falling(|item| item.size_mm[1]);
    let longest_mm = items.iter().map(|item| item.size_mm[0]).fold(0.0, f64::max);
    let Stock { length_mm, width_mm } =
        options.stock.unwrap_or(Stock { length_mm: BOARD_MM.max(longest_mm), width_mm: None });
    let space_mm = if items[0].cuts.is_some() { WEB_MM } else { options.saw_kerf_mm() };
    let mut boards: Vec<Figure> = Vec::new();
    let mut strips: Vec<Strip> = Vec::new();
    for Item { plan, size_mm: [long_mm, wide_mm], cuts } in items {
        if long_mm > length_mm || width_mm.is_some_and(|mm| wide_mm > mm + 1e-6) {
            let [long, wide] = [long_mm, wide_mm].map(|mm| options.length(mm));
            return Err(Setting::StockMm.fault(format!(
                "is too small for {}, which is {long} × {wide} {}",
                plan.piece.label(),
                options.unit()
            )));
        }
        let index = strips
            .iter()
            .position(|strip| strip.used_mm + long_mm <= length_mm)
            .unwrap_or(strips.len());
        if index == strips.len() {
            let beside =
                strips.last().map(|last| (last.board, last.foot_mm + last.width_mm + space_mm));
            let (board, foot_mm) = beside
                .filter(|&(_, foot_mm)| width_mm.is_some_and(|mm| foot_mm + wide_mm <= mm))
                .unwrap_or((boards.len(), 0.0));
            if board == boards.len() {
                let board_mm = width_mm.unwrap_or(wide_mm);
                let mut figure = Figure::default();
                figure.rectangle(Layer::Notes, [0.0; 2], [length_mm, board_mm]);
                let [long, wide, space] =
                    [length_mm, board_mm, space_mm].map(|mm| options.length(mm));
                figure.text(
                    [0.0, -5.0],
                    3.0,
                    &format!(
                        "{long} × {wide} {0}, with {space} {0} between pieces",
                        options.unit()
                    ),
                );
                boards.push(figure);
            }
            strips.push(Strip { board, foot_mm, width_mm: wide_mm, used_mm: 0.0 });
        }
        let strip = &mut strips[index];
        let [x, y] = [strip.used_mm, strip.foot_mm];
        let board = &mut boards[strip.board];
        match cuts {
            Some(cuts) => board.add(cuts.moved([x, y])),
            None => board.rectangle(Layer::Notes, [x, y], [x + long_mm, y + wide_mm]),
        }
        let height_mm = (wide_mm / 3.0).min(8.0);
        board.label(
            [x + long_mm / 2.0, y + (wide_mm - height_mm) / 2.0],
            height_mm,
            &plan.piece.label(),
        );
        strip.used_mm += long_mm + space_mm;
    }
    Ok(boards)
}
