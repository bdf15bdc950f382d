//! The panel that shows a sound: one blow on the solved modes, or all that is heard.

pub(crate) mod chart;
mod plots;
mod response;

use eframe::egui::{Align2, Button, Context, Sense, TextureHandle, Ui};
use eigentone_instrument::live::Excitation;
use eigentone_music::analysis::Analysis;
use eigentone_workflow::Host;
use eigentone_workflow::workers::Worker;
use plots::Plots;
use response::Curve;

use crate::fields::button_ui;
use crate::session::Session;
use crate::task::waker;
use crate::theme;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Plot {
    Waveform,
    Spectrum,
    Spectrogram,
    Waterfall,
    Cochleagram,
    Notes,
    Response,
}

const PLOTS: [(Plot, &str, &str); 7] = [
    (Plot::Waveform, "Waveform", "Both ears, beside the envelope of each of the strongest modes"),
    (
        Plot::Spectrum,
        "Fine spectrum",
        "The first third of a second of a blow, or the last of what is heard",
    ),
    (Plot::Spectrogram, "Spectrogram", "Pitch against time; brighter is louder, over 80 dB"),
    (Plot::Waterfall, "Waterfall", "The spectrum at each moment, with later ones in front"),
    (
        Plot::Cochleagram,
        "Cochleagram",
        "The spectrogram through the ear's own filters, which merge close partials",
    ),
    (Plot::Notes, "Notes", "The power within half a semitone of each note"),
    (
        Plot::Response,
        "Response",
        "The steady sound of a tone at each frequency, against the loudest",
    ),
];

pub(crate) struct AnalysisPanel {
    plot: Plot,
    shows_heard: bool,
    analysis_worker: Worker<Excitation, Analysis>,
    solved: Option<Analysis>,
    /// The session's revision when a blow was last sent to be analysed.
    revision: Option<u64>,
    texture: Option<TextureHandle>,
    response_worker: Worker<Excitation, Curve>,
    curve: Curve,
    /// The session's revision when the response curve was last asked for.
    curve_revision: Option<u64>,
}

impl AnalysisPanel {
    pub(crate) fn new(context: &Context, host: &Host) -> Self {
        Self {
            plot: Plot::Spectrogram,
            shows_heard: false,
            analysis_worker: Worker::new(host, waker(context), |blow: Excitation, reply| {
                reply.send(blow.analysis())
            }),
            response_worker: Worker::new(host, waker(context), |blow: Excitation, reply| {
                reply.send(Curve::new(&blow.voice))
            }),
            solved: None,
            revision: None,
            texture: None,
            curve: Curve::default(),
            curve_revision: None,
        }
    }

    pub(crate) fn ui(&mut self, ui: &mut Ui, session: &mut Session) {
        let needs_blow = !self.shows_heard || self.plot == Plot::Response;
        let blow = if needs_blow { session.blow() } else { None };
        if self.plot == Plot::Response {
            if session.tone_hz.is_none()
                && self.curve_revision.replace(session.revision) != Some(session.revision)
            {
                match blow {
                    Some(blow) => self.response_worker.queue(blow),
                    None => self.curve = Curve::default(),
                }
            }
            self.response_worker.answers().last().into_iter().for_each(|curve| self.curve = curve);
            let (area, response) = theme::canvas_ui(ui, "Response curve", Sense::drag());
            return self.curve.ui(ui, area, &response, session);
        }
        if !self.shows_heard && !session.sound.is_paused {
            if self.revision.replace(session.revision) != Some(session.revision) {
                blow.iter().for_each(|blow| self.analysis_worker.queue(blow.clone()));
            }
            self.solved = self
                .analysis_worker
                .answers()
                .last()
                .or(self.solved.take())
                .filter(|_| blow.is_some());
        }

        let (area, _) = theme::canvas_ui(ui, "Analysis", Sense::hover());
        let analysis =
            if self.shows_heard { Some(&session.sound.heard) } else { self.solved.as_ref() };
        let Some(analysis) = analysis.filter(|analysis| !analysis.columns().is_empty()) else {
            let advice =
                if self.shows_heard { "Play something, and its sound appears here." } else { "" };
            ui.painter().rect_filled(area, 3.0, theme::CANVAS);
            ui.painter().text(
                area.center(),
                Align2::CENTER_CENTER,
                advice,
                theme::BODY,
                theme::FAINT,
            );
            return;
        };
        let plots = Plots { ui, area, analysis, is_live: self.shows_heard };
        match self.plot {
            Plot::Waveform if self.shows_heard => {
                plots.waveform_and_envelopes(session.sound.last_blow.as_ref())
            }
            Plot::Waveform => plots.waveform_and_envelopes(blow.as_ref()),
            Plot::Spectrum => plots.spectrum(),
            Plot::Spectrogram => plots.spectrogram(&mut self.texture),
            Plot::Waterfall => plots.waterfall(),
            Plot::Cochleagram => plots.cochleagram(&mut self.texture),
            Plot::Notes | Plot::Response => plots.note_bands(),
        }
    }

    /// Shows the choice of plot. Unless the panel `has_design`, it only follows what is heard.
    pub(crate) fn controls_ui(&mut self, ui: &mut Ui, session: &mut Session, has_design: bool) {
        self.shows_heard |= !has_design;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            ui.spacing_mut().button_padding.x = 4.0;
            if ui.available_width() < 680.0 {
                let list = eframe::egui::ComboBox::from_id_salt("plot").selected_text(
                    PLOTS.iter().find(|plot| plot.0 == self.plot).map_or("", |plot| plot.1),
                );
                list.show_ui(ui, |ui| self.choice_ui(ui, has_design));
            } else {
                self.choice_ui(ui, has_design);
            }
            theme::from_right_ui(ui, |ui| {
                let sound = &mut session.sound;
                if button_ui(ui, "Restart", "Clear the picture and start again") {
                    sound.heard.clear();
                    sound.is_paused = false;
                    self.solved = None;
                    self.revision = None;
                }
                sound.is_paused ^= ui
                    .add(Button::new("Pause").selected(sound.is_paused))
                    .on_hover_text("Hold the picture")
                    .clicked();
                if !has_design {
                    return;
                }
                ui.separator();
                ui.selectable_value(&mut self.shows_heard, true, "Heard")
                    .on_hover_text("All that you play, as it leaves the studio");
                ui.selectable_value(&mut self.shows_heard, false, "Modes")
                    .on_hover_text("One blow on the solved modes, at the strike point");
            });
        });
    }

    fn choice_ui(&mut self, ui: &mut Ui, has_design: bool) {
        for (plot, name, about) in
            PLOTS.into_iter().filter(|plot| has_design || plot.0 != Plot::Response)
        {
            ui.selectable_value(&mut self.plot, plot, name).on_hover_text(about);
        }
    }
}
