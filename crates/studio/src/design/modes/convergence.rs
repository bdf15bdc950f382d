//! How far each mode's frequency can be trusted: its error bound, and how far refining moved it.

use eframe::egui::Ui;
use egui_plot::{Corner, GridMark, HLine, Legend, LineStyle, Plot, Points};
use eigentone_instrument::live::Stage;
use eigentone_model::{cents, in_figures};

use super::audible_modes;
use crate::session::Session;
use crate::theme;

/// The plot's height runs from a thousandth of a cent to a thousand cents, as powers of ten.
const DECADES: f64 = 3.0;

pub(super) fn ui(ui: &mut Ui, session: &Session) {
    let Some(solved) = session.solved() else { return };
    let modes = audible_modes(&solved.modes);
    let point =
        |mode: usize, cents: f64| [(mode + 1) as f64, cents.abs().log10().clamp(-DECADES, DECADES)];
    let bounded = modes
        .iter()
        .enumerate()
        .filter(|(_, mode)| mode.error_cents.is_finite() && solved.design.body.has_shape());
    let bounds: Vec<_> = bounded.map(|(index, mode)| point(index, mode.error_cents)).collect();
    if bounds.is_empty() {
        let remark = if solved.stage == Stage::Preview {
            "A preview has no error bounds. They come as it is refined."
        } else {
            "These modes have no error bounds, since they were not solved, or a bridge or a cavity has mixed them."
        };
        ui.centered_and_justified(|ui| theme::remark_ui(ui, remark));
        return;
    }
    let previewed = session.preview.iter().zip(modes).enumerate();
    let moves: Vec<_> =
        previewed.map(|(index, (coarse, fine))| point(index, cents(coarse.hz, fine.hz))).collect();
    let plot = Plot::new("convergence")
        .legend(Legend::default().position(Corner::RightBottom))
        .include_x(0.0)
        .default_y_bounds(-DECADES - 0.5, DECADES + 0.5)
        .grid_color(theme::BORDER)
        .y_axis_min_width(64.0)
        .y_grid_spacer(|_| {
            [-2.0, 0.0, 2.0].into_iter().map(|value| GridMark { value, step_size: 3.0 }).collect()
        })
        .y_axis_formatter(|mark, _| {
            format!("{} cents", in_figures(10_f64.powf(mark.value), 1)).replace("1 cents", "1 cent")
        })
        .x_axis_formatter(|mark, _| {
            if mark.value >= 1.0 && mark.value.fract() == 0.0 {
                format!("mode {}", mark.value)
            } else {
                String::new()
            }
        })
        .show_x(false)
        .show_y(false)
        .allow_scroll(false);
    plot.show(ui, |plot| {
        plot.hline(HLine::new("", 0.0).color(theme::GREEN).style(LineStyle::dashed_loose()));
        plot.points(Points::new("How far the preview was", moves).radius(2.5).color(theme::FAINT));
        plot.points(Points::new("Error bound", bounds).radius(2.5).color(theme::BLUE));
    });
}
