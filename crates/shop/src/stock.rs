//! What the pieces are sawn from.

use eigentone_model::{Body, Design, Material};
use serde::Serialize;

/// One material in one section.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct StockReport {
    /// The material's name, if it has one.
    pub material: String,
    /// The stock's width: a tube's or a wire's diameter, or the width of a sheet's widest piece.
    pub width_mm: f64,
    /// The stock's thickness, which for a tube is its diameter.
    pub thickness_mm: f64,
    /// The wall thickness, if the stock is a tube.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wall_mm: Option<f64>,
    /// How many pieces are cut from this stock.
    pub pieces: usize,
    /// The length of the pieces end to end, with one kerf each.
    pub length_mm: f64,
    #[serde(skip)]
    is_sheet: bool,
    /// Tells apart materials that have no name.
    #[serde(skip)]
    unnamed: Option<Material>,
}

/// Takes a piece from the stock that has its section, and returns that stock's length so far.
/// A revolved body is cast or turned, and has none.
pub(crate) fn take(
    all: &mut Vec<StockReport>,
    design: &Design,
    [length_mm, width_mm, thickness_mm]: [f64; 3],
    kerf_mm: f64,
) -> Option<f64> {
    if design.body.profile().is_some() {
        return None;
    }
    let material =
        design.material.as_ref().and_then(|material| material.name.clone()).unwrap_or_default();
    let is_sheet = design.body.sheet().is_some();
    let wall_mm = wall_mm(&design.body);
    let unnamed = design.material.clone().filter(|material| material.name.is_none());
    let is_near = |a: f64, b: f64| (a - b).abs() < 0.005;
    let is_alike = |stock: &StockReport| {
        (&stock.material, stock.is_sheet, stock.wall_mm) == (&material, is_sheet, wall_mm)
            && stock.unnamed == unnamed
            && is_near(stock.thickness_mm, thickness_mm)
            && (is_sheet || is_near(stock.width_mm, width_mm))
    };
    let index = all.iter().position(is_alike).unwrap_or(all.len());
    if index == all.len() {
        all.push(StockReport {
            material,
            width_mm,
            thickness_mm,
            wall_mm,
            pieces: 0,
            length_mm: 0.0,
            is_sheet,
            unnamed,
        });
    }
    let stock = &mut all[index];
    stock.pieces += 1;
    stock.width_mm = stock.width_mm.max(width_mm);
    stock.length_mm += length_mm + kerf_mm;
    Some(stock.length_mm)
}

pub(crate) fn wall_mm(body: &Body) -> Option<f64> {
    body.section()?.wall_mm()
}
