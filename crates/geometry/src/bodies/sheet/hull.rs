//! A sheet's hull: one thin layer of facets, or two faces and walls.
//!
//! The counts and shares of cells are empirical. acoustics' `open_air` tests hold them, against
//! closed forms.

use eigentone_outline::Point;

use super::shape::SheetShape;
use crate::fem::plane::formulation::Formulation;
use crate::surface::Surface;
use crate::surface::grid_hull::{Grid, INSET, THICK_CELLS, cell_size_m, layers};
use crate::surface::hull::Hull;

/// The cells of a sheet that is taken as thin.
const THIN_CELLS: f64 = 700.0;

/// A sheet is thin up to this share of its breadth, where that costs about 0.3 dB.
const THIN: f64 = 0.1;

pub(crate) fn sheet_hull(sheet: &SheetShape) -> Hull {
    let region = &sheet.region;
    let half_m = sheet.thickness_m / 2.0;
    let is_thin = !matches!(sheet.formulation, Formulation::PlaneStress { .. })
        && sheet.thickness_m < THIN * sheet.breadth_m()[0];
    let (cells, half_m) = if is_thin { (THIN_CELLS, 0.0) } else { (THICK_CELLS, half_m) };
    let size_m = cell_size_m(region, cells, 2.0 * half_m);
    let grid =
        Grid::over(region, size_m, if is_thin || half_m < size_m / 8.0 { INSET } else { 0.0 });
    let [low, high] = region.bounds();
    let is_centred = [0, 1].map(|axis| {
        let middle_m = (low[axis] + high[axis]) / 2.0;
        sheet
            .formulation
            .dome()
            .is_none_or(|dome| (dome.top[axis] - middle_m).abs() < 0.01 * size_m)
    });
    let faces_m = |place: Point| {
        [-half_m, half_m].map(|off_m| sheet.mid_surface(region.nearest(place)).z + off_m)
    };
    let mut hull =
        grid.hull(faces_m, if is_thin { 0 } else { layers(2.0 * half_m, size_m) }, is_centred);
    for facet in &mut hull.facets {
        facet.moved_by_m = Some(region.nearest(facet.centre_m.xy()).push(facet.centre_m.z));
    }
    hull
}
