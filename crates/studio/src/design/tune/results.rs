//! Under the body: how a search converges, or what it or a calibration came to.

use eframe::egui::{
    Align2, Rect, ScrollArea, Sense, Shape, Stroke, Ui, UiBuilder, lerp, pos2, vec2,
};
use eigentone_model::{Design, signed};

use super::range::Request;
use super::state::{Outcome, TunePanel};
use crate::reports::note::{COLOURS, note_ui};
use crate::reports::{calibration, next_cut};
use crate::session::Session;
use crate::theme;

/// How much of the panel under the body a result needs.
pub(crate) enum ResultWidth {
    None,
    Part,
    Whole,
}

impl TunePanel {
    pub(crate) fn result_width(&self) -> ResultWidth {
        match self.outcome {
            _ if self.range.is_shown => ResultWidth::Whole,
            _ if !self.is_current => ResultWidth::None,
            Outcome::None if self.steps.is_empty() => ResultWidth::None,
            Outcome::Advised(_) | Outcome::Prompted(_) | Outcome::Calibrated(..) => {
                ResultWidth::Whole
            }
            _ => ResultWidth::Part,
        }
    }

    pub(crate) fn results_ui(
        &mut self,
        ui: &mut Ui,
        design: &Design,
        session: &Session,
        inches: bool,
    ) -> Option<Request> {
        ui.spacing_mut().item_spacing.y = 2.0;
        if self.range.is_shown {
            return self.range.ui(ui, session, inches);
        }
        let solved = self.shown().unwrap_or(design);
        let listed = |part: usize, mode: usize| session.listed_number(solved, part, mode);
        match &self.outcome {
            Outcome::Recovered => {
                _ = ui.centered_and_justified(|ui| {
                    ui.label(theme::faint("This was recovered. Its modes are on the left."))
                })
            }
            Outcome::Advised(report) => next_cut::ui(ui, report, &[], inches),
            Outcome::Prompted(prompts) => prompts.ui(ui, inches),
            Outcome::Calibrated(request, report) => {
                // Pairings are numbered from the blank, which accepting a proposal replaces.
                let may_choose = self.proposal.design.is_some() && request.can_be_repeated();
                if let Some(pairing) = calibration::ui(ui, report, may_choose) {
                    let mut request = request.clone();
                    request.options.pairing = Some(pairing);
                    self.calibrate(ui.ctx(), design, session, request);
                }
            }
            outcome => {
                let (chart, words) = ui.max_rect().split_left_right_at_fraction(0.38);
                steps_ui(&mut ui.new_child(UiBuilder::new().max_rect(chart)), &self.steps);
                let words = &mut ui.new_child(UiBuilder::new().max_rect(words).id_salt("words"));
                let last = self.steps.last().into_iter().flatten().map(|cents| signed(*cents, 0));
                match outcome {
                    Outcome::Tuned(report) => {
                        let part =
                            report.strikes.first().and_then(|strike| strike.part).unwrap_or(0);
                        let number = |mode: usize| listed(part, mode);
                        ScrollArea::vertical().show(words, |ui| {
                            ui.vertical(|ui| note_ui(ui, report, number, inches))
                        });
                    }
                    _ if self.task.is_some() => {
                        _ = words
                            .label(format!("About {} cents", last.collect::<Vec<_>>().join(", ")))
                    }
                    _ => {
                        _ = words.label(
                            "Stopped, and not tuned. This is the nearest shape that was tried.",
                        )
                    }
                }
            }
        }
        None
    }
}

/// Plots each partial's error by step, on a scale that is linear near zero and logarithmic beyond.
fn steps_ui(ui: &mut Ui, steps: &[Vec<f64>]) {
    let (whole, painter) = ui.allocate_painter(ui.available_size(), Sense::hover());
    let plot =
        Rect::from_min_max(whole.rect.min + vec2(44.0, 6.0), whole.rect.max - vec2(8.0, 18.0));
    let y = |cents: f64| {
        plot.center().y
            - (cents.asinh() / 2400_f64.asinh()).clamp(-1.0, 1.0) as f32 * plot.height() / 2.0
    };
    let x = |step: usize| {
        lerp(plot.x_range(), step as f32 / steps.len().saturating_sub(1).max(1) as f32)
    };
    painter.rect_filled(plot, 2.0, theme::CANVAS);
    for cents in [-1000.0, -10.0, 0.0, 10.0, 1000.0] {
        painter.hline(
            plot.x_range(),
            y(cents),
            Stroke::new(1.0, if cents == 0.0 { theme::FAINT } else { theme::BORDER }),
        );
        painter.text(
            pos2(plot.left() - 5.0, y(cents)),
            Align2::RIGHT_CENTER,
            cents,
            theme::SMALL,
            theme::FAINT,
        );
    }
    let caption = format!("Cents, over {} steps", steps.len());
    painter.text(
        plot.center_bottom() + vec2(0.0, 3.0),
        Align2::CENTER_TOP,
        caption,
        theme::SMALL,
        theme::FAINT,
    );
    for (partial, colour) in (0..steps.first().map_or(0, Vec::len)).zip(COLOURS.into_iter().cycle())
    {
        let points = steps
            .iter()
            .enumerate()
            .filter_map(|(step, cents)| Some(pos2(x(step), y(*cents.get(partial)?))));
        painter.add(Shape::line(points.collect(), Stroke::new(1.5, colour)));
    }
}
