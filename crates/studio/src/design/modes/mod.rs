//! The panel under the body: its modes as a spectrum, a table or their convergence, and its sound.

mod convergence;
mod spectrum;
mod table;

use eframe::egui::{Context, Ui};
use eigentone_instrument::voicing::AUDIBLE_HZ;
use eigentone_modal::Mode;
use eigentone_workflow::Host;
pub(super) use spectrum::MovedPartial;
use spectrum::Spectrum;

use crate::analysis::AnalysisPanel;
use crate::panels::tabs_ui;
use crate::session::Session;
use crate::theme;

const TABS: [(&str, &str); 4] = [
    ("Spectrum", "Each mode as a line, as tall as the strike makes it"),
    ("Table", "Each mode's pitch, error, decay and kind"),
    ("Convergence", "How far each mode's frequency can be trusted"),
    ("Sound", "The waveform, the spectrogram and more"),
];

pub(super) struct ModesPanel {
    spectrum: Spectrum,
    analysis: AnalysisPanel,
}

/// The modes that are listed: those that can be heard, or else the lowest alone.
pub(crate) fn audible_modes(modes: &[Mode]) -> &[Mode] {
    &modes[..modes
        .iter()
        .rposition(|mode| mode.hz <= AUDIBLE_HZ)
        .map_or(modes.len().min(1), |last| last + 1)]
}

impl ModesPanel {
    pub(super) fn new(context: &Context, host: &Host) -> Self {
        Self { spectrum: Spectrum::default(), analysis: AnalysisPanel::new(context, host) }
    }

    /// Shows the panel, with some targets on its spectrum. If `may_move`, returns a partial that has been dragged.
    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        tab: &mut String,
        session: &mut Session,
        targets_hz: &[f64],
        may_move: bool,
    ) -> Option<MovedPartial> {
        let heading = ui.horizontal(|ui| {
            let tab = tabs_ui(ui, tab, &TABS);
            if tab == "Sound" {
                ui.separator();
                self.analysis.controls_ui(ui, session, true);
            } else if tab == "Spectrum" && may_move && ui.available_width() > 400.0 {
                theme::from_right_ui(ui, |ui| {
                    theme::remark_ui(ui, "Click a partial to hear it alone, or drag it to a pitch.")
                });
            }
            tab
        });
        match heading.inner {
            "Sound" => self.analysis.ui(ui, session),
            "Convergence" => convergence::ui(ui, session),
            "Table" => table::ui(ui, session.instrument.as_ref()?, session.mode)
                .into_iter()
                .for_each(|mode| session.choose(mode)),
            _ => return self.spectrum.ui(ui, session, targets_hz, may_move),
        }
        None
    }

    /// Where a frequency is on the screen, in the spectrum as it was last drawn.
    pub(super) fn on_screen(&self, hz: f64) -> eframe::egui::Pos2 {
        self.spectrum.on_screen(hz)
    }
}
