//! Cut lines that allow for the width of the cutter.

use eigentone_export::{Figure, Layer};
use eigentone_instrument::{Setting, SettingFault};
use eigentone_model::{Circle, Contour};
use eigentone_outline::{TooNarrow, cutter_paths};

use super::FigureBuilder;

impl FigureBuilder<'_> {
    /// Adds an outline or a hole to a figure's `CUT` layer, offset for any kerf.
    pub(super) fn cut(
        &self,
        figure: &mut Figure,
        contour: &Contour,
        is_hole: bool,
    ) -> Result<(), SettingFault> {
        let kerf_mm = self.options.cutter_kerf_mm();
        let growth_mm = if is_hole { -kerf_mm / 2.0 } else { kerf_mm / 2.0 };
        match *contour {
            _ if kerf_mm == 0.0 => figure.contour(Layer::Cut, contour),
            Contour::Circle(Circle { radius_mm, center_mm }) if radius_mm + growth_mm > 0.0 => {
                figure.circle(Layer::Cut, center_mm, radius_mm + growth_mm);
            }
            _ => {
                let fault = |TooNarrow { at_mm: [x, y] }| {
                    Setting::KerfMm.fault(format!(
                        "{kerf_mm} is wider than a {} near ({x:.1}, {y:.1}) mm in {:?}; widen that to the kerf, and tune it again",
                        if is_hole { "slit or hole" } else { "notch" },
                        self.plan.piece.name(),
                    ))
                };
                for path in cutter_paths(contour, is_hole, kerf_mm).map_err(fault)? {
                    figure.polyline(Layer::Cut, path.into_iter().map(Into::into));
                }
            }
        }
        Ok(())
    }

    /// Offsets every cut line that has been drawn, each of which is the outline of one view.
    pub(super) fn offset_views(&mut self) -> Result<(), SettingFault> {
        let mut figure = std::mem::take(&mut self.figure);
        for outline in figure.remove_contours(Layer::Cut) {
            self.cut(&mut figure, &outline, false)?;
        }
        self.figure = figure;
        Ok(())
    }
}
