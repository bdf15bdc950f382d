//! One message at a time, over the workspace.

use std::time::Duration;

use eframe::egui::{
    Align2, Area, Color32, Context, Frame, Id, Label, Order, RichText, Sense, Stroke, vec2,
};
use eigentone_instrument::Warnings;
use eigentone_workflow::Error;
use itertools::Itertools;
use web_time::Instant;

use crate::{labels, theme};

/// A message stays for this long, and for as long again for each 60 characters.
const SHOWN: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(crate) struct Notice(Option<(String, Color32, Instant)>);

impl Notice {
    pub(crate) fn info(&mut self, text: impl ToString) {
        self.0 = Some((text.to_string(), theme::TEXT, Instant::now()));
    }

    pub(crate) fn warn(&mut self, text: impl Into<String>) {
        self.0 = Some((text.into(), theme::RED, Instant::now()));
    }

    pub(crate) fn error(&mut self, error: Error) {
        self.warn(labels::error_text(error));
    }

    /// Shows what was done, with the first few of any warnings.
    pub(crate) fn report(&mut self, words: String, warnings: Warnings) {
        const SHOWN: usize = 4;
        if warnings.is_empty() {
            return self.info(words);
        }
        let more = (warnings.len() > SHOWN).then(|| format!("and {} more", warnings.len() - SHOWN));
        let mut lines =
            [words].into_iter().chain(warnings.iter().take(SHOWN).map(labels::worded)).chain(more);
        self.warn(lines.join("\n"));
    }

    /// Draws the present message, clear of any dialog's buttons.
    pub(crate) fn show(&mut self, context: &Context, has_dialog: bool) {
        let Some((text, colour, since)) = &self.0 else { return };
        let left = SHOWN.mul_f64(1.0 + text.len() as f64 / 60.0).saturating_sub(since.elapsed());
        let frame = Frame::popup(&context.global_style())
            .inner_margin(10.0)
            .stroke(Stroke::new(1.0, *colour));
        let (anchor, down) =
            if has_dialog { (Align2::CENTER_TOP, 8.0) } else { (Align2::CENTER_BOTTOM, -96.0) };
        let area =
            Area::new(Id::unique("notice")).order(Order::Tooltip).anchor(anchor, vec2(0.0, down));
        let label = area.show(context, |ui| {
            ui.set_max_width(560.0_f32.min(context.content_rect().width() - 24.0).max(80.0));
            frame
                .show(ui, |ui| {
                    ui.add(Label::new(RichText::new(text).color(*colour)).sense(Sense::click()))
                })
                .inner
        });
        context.request_repaint_after(left);
        if label.inner.clicked() || (left.is_zero() && !label.inner.hovered()) {
            self.0 = None;
        }
    }
}
