//! The controls over the roll: the transport, the score, MIDI in and export.

use std::path::Path;

use eframe::egui::{Button, Ui};
use eigentone_instrument::ensemble::Stems;
use eigentone_workflow::Host;
use eigentone_workflow::presets::SCORES;

use super::roll::clock;
use super::state::{MusicWorkspace, Request};
use crate::fields::button_ui;
use crate::notice::Notice;
use crate::theme;

/// The width of the score's button without its title, in points.
const SCORE_LABEL_WIDTH: f32 = 66.0;
/// The width of a wide letter of the score's title, in points.
const LETTER_WIDTH: f32 = 7.5;

impl MusicWorkspace {
    pub(super) fn toolbar_ui(&mut self, ui: &mut Ui, notice: &mut Notice, host: &Host) {
        let transport = self.playback.transport.clone();
        let length_s = self.score.length_s();
        let is_playing = transport.is_playing();
        let play =
            Button::new(if is_playing { "Pause" } else { "Play" }).min_size([58.0, 0.0].into());
        if ui.add(play.selected(is_playing)).on_hover_text("Space").clicked() {
            transport.set_playing(!is_playing);
        }
        let looped = transport.loop_s();
        if ui.button("To start").clicked() {
            transport.seek(looped.map_or(0.0, |ends_s| ends_s[0].into()));
        }
        let about = "Drag along the strip below to loop a stretch";
        if ui.add(Button::new("Loop").selected(looped.is_some())).on_hover_text(about).clicked() {
            transport.set_loop(looped.is_none().then_some([0.0, length_s as f32]));
        }
        ui.add_space(6.0);
        ui.label(theme::faint(format!("{} of {}", clock(transport.position_s()), clock(length_s))));

        theme::from_right_ui(ui, |ui| {
            ui.menu_button("Export", |ui| self.export_menu_ui(ui));
            let ports = self.playback.midi_in.as_ref().map(|open| open.names.join("\n"));
            let button = ui.add(Button::new("MIDI in").selected(ports.is_some()));
            if button.on_hover_text(ports.unwrap_or("Play it from a keyboard".into())).clicked()
                && self.playback.midi_in.take().is_none()
            {
                self.playback
                    .open_ports(ui.ctx())
                    .unwrap_or_else(|cause| notice.warn(format!("MIDI in: {cause}")));
            }
            let letters = (ui.available_width() - SCORE_LABEL_WIDTH) / LETTER_WIDTH;
            let title = theme::shortened(&self.score_title(), (letters as usize).min(32));
            ui.menu_button(format!("Score: {title}"), |ui| self.score_menu_ui(ui, notice, host));
        });
    }

    fn score_menu_ui(&mut self, ui: &mut Ui, notice: &mut Notice, host: &Host) {
        if ui.button("A MIDI file…").clicked() {
            self.request = Some(Request::ChooseScore);
        }
        let again = (self.score_name.clone(), "Read this one again");
        for (name, label) in
            [again].into_iter().chain(SCORES.map(|preset| (preset.name.into(), preset.about)))
        {
            if ui.button(label).clicked() {
                self.choose_score(Path::new(&name), host)
                    .unwrap_or_else(|error| notice.error(error));
            }
        }
    }

    fn export_menu_ui(&mut self, ui: &mut Ui) {
        for (label, stems) in [
            ("WAV…", None),
            ("WAV, with stems by track…", Some(Stems::Track)),
            ("WAV, with stems by channel…", Some(Stems::Channel)),
            ("WAV, with stems by set…", Some(Stems::Set)),
        ] {
            if button_ui(ui, label, "48 kHz and 24 bits, with full tails") {
                self.request = Some(Request::ExportMix(stems));
            }
        }
        if ui.button("Drawings, samples and more…").clicked() {
            self.request = Some(Request::Export);
        }
        if ui.button("Ensemble…").clicked() {
            self.request = Some(Request::SaveAs);
        }
    }
}
