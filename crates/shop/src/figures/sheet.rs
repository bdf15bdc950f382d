//! Plates, domes and membranes.

use eigentone_export::{Figure, Layer, in_columns};
use eigentone_geometry::{Formulation, Shape};
use eigentone_model::Sheet;

use super::{FigureBuilder, GAP_MM, SMALL_MM};
use crate::plan::overlap;

impl FigureBuilder<'_> {
    /// Draws a sheet's parts where they were drawn, or side by side if they overlap.
    pub(crate) fn sheet(&mut self, sheet: &Sheet) {
        let design = self.plan.piece.design;
        let parts = sheet.each_part();
        let mut figures = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let mut figure = self.fixtures(index);
            [&part.outline]
                .into_iter()
                .chain(&part.holes)
                .for_each(|contour| figure.contour(Layer::Cut, contour));
            let shape = &self.plan.parts[index].shape;
            let [low, high] = self.plan.parts[index].shape.bounds_m();
            let size = self.lengths(&self.plan.blanks_mm[index], " × ");
            if parts.len() > 1 {
                figure.text(
                    [1e3 * low.x, 1e3 * low.y - 4.0],
                    SMALL_MM,
                    &format!("Part {index}: {size}"),
                );
            } else {
                self.remarks.push(size);
            }
            if let Shape::Sheet(sheet_shape) = shape
                && let Formulation::Shell { dome, .. } = sheet_shape.formulation
                && parts.len() == 1
            {
                let radius = 1e3 * dome.radius_m;
                let top = 1e3 * dome.top.x;
                let drop = |x: f64| (radius.powi(2) - (x - top).powi(2)).sqrt() - radius;
                let across = (0..=60).map(|step| 1e3 * low.lerp(&high, f64::from(step) / 60.0).x);
                figure.line(across.map(|x| [x, 1e3 * low.y - GAP_MM + drop(x)]));
            }
            figures.push(figure);
        }
        let boxes: Vec<_> = figures.iter().map(Figure::bounds).collect();
        let shifts = if overlap(&self.plan.parts) {
            in_columns(&boxes, GAP_MM)
        } else {
            vec![[0.0; 2]; boxes.len()]
        };
        figures
            .into_iter()
            .zip(shifts)
            .for_each(|(figure, shift)| self.figure.add(figure.moved(shift)));

        let is_wood = design.has_grain();
        let grain = design.grain_deg.unwrap_or(0.0);
        let remarks = [
            sheet.dome.map(|dome| {
                format!(
                    "The plan of a dome of radius {}, not its flat blank",
                    self.lengths(&[dome.radius_mm], "")
                )
            }),
            sheet.tension_n_m.map(|tension_n_m| format!("Stretched to {tension_n_m} N/m")),
            is_wood.then(|| format!("The grain runs {grain}° anticlockwise from left to right")),
        ];
        self.remarks.extend(remarks.into_iter().flatten());
    }
}
