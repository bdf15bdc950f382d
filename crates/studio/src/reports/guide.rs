//! Where to hold and strike a piece for its calibration.

use eframe::egui::{RichText, Ui};
use eigentone_tuning::calibration::GuidedTap;
use eigentone_workflow::Prompt;

use super::diagram;
use crate::theme;

/// What a calibration that is listening has last asked for.
#[derive(Default)]
pub(crate) struct Prompts {
    /// The tap, its number, and how many are wanted at its place.
    asked: Option<(GuidedTap, [usize; 2])>,
    trouble: Option<&'static str>,
}

impl Prompts {
    pub(crate) fn take(&mut self, prompt: Prompt) {
        match prompt {
            Prompt::Tap(tap, counts) => *self = Self { asked: Some((tap, counts)), trouble: None },
            Prompt::Heard => *self = Self::default(),
            Prompt::Trouble(words) => self.trouble = Some(words),
        }
    }

    pub(crate) fn ui(&self, ui: &mut Ui, inches: bool) {
        let Some((tap, [number, count])) = &self.asked else {
            return theme::remark_ui(ui, "Wait a moment, and do not tap.");
        };
        ui.label(
            RichText::new(format!("Tap {number} of {count}, two seconds apart"))
                .size(20.0)
                .color(theme::AMBER),
        );
        self.trouble.iter().for_each(|&words| _ = ui.colored_label(theme::RED, words));
        tap_ui(ui, tap, inches);
    }
}

/// Every tap of a guide, side by side.
pub(crate) fn ui(ui: &mut Ui, taps: &[GuidedTap], inches: bool) {
    ui.columns(taps.len().max(1), |columns| {
        columns
            .iter_mut()
            .zip(taps)
            .for_each(|(ui, tap)| _ = ui.vertical(|ui| tap_ui(ui, tap, inches)))
    });
}

fn tap_ui(ui: &mut Ui, tap: &GuidedTap, inches: bool) {
    ui.label(tap.told(inches));
    diagram::ui(ui, &tap.diagram, inches);
}
