//! Full-size drawings, in millimetres with y upward, as DXF, SVG or tiled PDF.

mod dxf;
mod figure;
mod pdf;
mod svg;

pub use figure::{Figure, Layer, PointMm};
pub use pdf::Paper;

use crate::in_columns;

/// The gap between figures.
const GAP_MM: f64 = 15.0;

/// The parts of one instrument.
#[derive(Debug, Clone)]
pub struct ShopDrawing {
    /// The drawing's title, which may be any text.
    pub title: String,
    /// Each part's name and figure.
    pub parts: Vec<(String, Figure)>,
    /// Figures of how the parts go together. Templates leave these out.
    pub assemblies: Vec<Figure>,
    /// Whether the scale bar is in inches.
    pub is_in_inches: bool,
}

impl ShopDrawing {
    /// Everything on one sheet. A lone part keeps its own coordinates.
    fn sheet(&self) -> Figure {
        let boxes: Vec<_> = self.parts.iter().map(|(_, part)| part.bounds()).collect();
        let mut sheet = Figure::default();
        for ((_, part), shift) in self.parts.iter().zip(in_columns(&boxes, GAP_MM)) {
            sheet.add(part.clone().moved(shift));
        }
        self.assemblies.iter().for_each(|assembly| sheet.add_below(assembly.clone(), GAP_MM));
        let mut foot = self.scale_bar();
        foot.text([0.0, -7.0], 3.0, &format!("{}, drawn at 1:1", self.title));
        sheet.add_below(foot, GAP_MM);
        sheet
    }

    fn scale_bar(&self) -> Figure {
        let (steps, step_mm, words) =
            if self.is_in_inches { (4, 25.4, "4 in") } else { (10, 10.0, "100 mm") };
        let mut bar = Figure::default();
        let length_mm = f64::from(steps) * step_mm;
        bar.line([[0.0, 0.0], [length_mm, 0.0]]);
        for x in (0..=steps).map(|step| f64::from(step) * step_mm) {
            bar.line([[x, 0.0], [x, 2.5]]);
        }
        bar.text([length_mm + 2.0, 0.0], 2.5, words);
        bar
    }
}
