//! Where sampled values change sign.

use contour::ContourBuilder;

/// The lines on which a grid of values, in rows of some `columns`, is zero. Their unit is one cell,
/// and the first cell's middle is at (0.5, 0.5).
pub fn zero_lines(values: &[f64], columns: usize) -> Vec<Vec<[f64; 2]>> {
    let rows = values.len() / columns;
    let found =
        ContourBuilder::new(columns, rows, true).lines(values, &[0.0]).expect("the grid is whole");
    let mut lines = Vec::new();
    for ring in found.iter().flat_map(|level| level.geometry()) {
        let points: Vec<_> = ring.coords().map(|at| [at.x, at.y]).collect();
        // Rings are closed along the grid's border.
        let is_border =
            |&[x, y]: &[f64; 2]| x <= 0.0 || y <= 0.0 || x >= columns as f64 || y >= rows as f64;
        lines.extend(points.split(is_border).filter(|run| run.len() > 1).map(<[_]>::to_vec));
    }
    lines
}
