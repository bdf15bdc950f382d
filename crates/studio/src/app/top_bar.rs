//! The bar along the top: files, history, and where the sound goes.

use eframe::egui::{Button, Label, RichText, Slider, Ui};
use eigentone_speaker::Device;

use super::commands::Command;
use super::state::{Studio, Workspace};
use crate::theme;

impl Studio {
    pub(crate) fn top_bar_ui(&mut self, ui: &mut Ui) {
        ui.horizontal_centered(|ui| {
            ui.label(RichText::new("eigentone").size(19.0).color(theme::AMBER));
            ui.add_space(8.0);
            ui.selectable_value(&mut self.workspace, Workspace::Design, "Design");
            ui.selectable_value(&mut self.workspace, Workspace::Tune, "Tune");
            ui.selectable_value(&mut self.workspace, Workspace::Music, "Music");
            ui.selectable_value(&mut self.workspace, Workspace::Scene, "Scene");
            ui.separator();
            ui.menu_button("File", |ui| self.file_menu_ui(ui));
            let can_undo = self.history().can_undo();
            let can_redo = self.history().can_redo();
            for (command, is_enabled) in
                [(Command::Gallery, true), (Command::Undo, can_undo), (Command::Redo, can_redo)]
            {
                let keys = ui.ctx().format_shortcut(&command.shortcut());
                if ui
                    .add_enabled(is_enabled, Button::new(command.label()))
                    .on_hover_text(keys)
                    .clicked()
                {
                    self.run_command(&ui.ctx().clone(), command);
                }
            }
            theme::from_right_ui(ui, |ui| {
                self.device_ui(ui);
                ui.add(Slider::new(&mut self.settings.volume, 0.0..=1.0).show_value(false))
                    .accessible_name("Volume");
                theme::remark_ui(ui, "Volume");
                self.backend.ui(ui, self.session.host());
                self.export_progress_ui(ui);
                let document = self.saveable(self.document_kind());
                let edited = if document.is_changed() { "  (edited)" } else { "" };
                ui.centered_and_justified(|ui| {
                    ui.add(Label::new(document.title() + edited).truncate())
                });
            });
        });
    }

    fn file_menu_ui(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        ui.set_min_width(200.0);
        for command in [
            Command::New,
            Command::Open,
            Command::Save,
            Command::SaveAs,
            Command::Export,
            Command::Quit,
        ] {
            if ui
                .add(
                    Button::new(command.label())
                        .shortcut_text(context.format_shortcut(&command.shortcut())),
                )
                .clicked()
            {
                self.run_command(&context, command);
            }
        }
        if !self.settings.recent.is_empty() {
            ui.separator();
            theme::heading_ui(ui, "Recent");
        }
        for path in self.settings.recent.clone() {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if ui.button(name).on_hover_text(path.display().to_string()).clicked() {
                self.open_or_warn(&context, &path);
            }
        }
    }

    fn device_ui(&mut self, ui: &mut Ui) {
        let sound = &self.session.sound;
        let short = |name: &str| theme::shortened(name, 32);
        let (label, about) = match sound.device() {
            Some(Ok(device)) => (
                RichText::new(short(&device.name)),
                format!("Playing at {} Hz", sound.heard.rate_hz()),
            ),
            Some(Err(cause)) => (
                RichText::new("No sound device").color(theme::RED),
                format!("Everything else works, and sound starts when a device appears.\n{cause}"),
            ),
            None => (theme::faint("Looking for sound…"), String::new()),
        };
        let mut chosen = self.settings.device.clone();
        let menu = ui.menu_button(label, |ui| {
            ui.set_max_width(340.0);
            let listing = self.device_lists.get_or_insert_with(|| sound.speaker.list());
            listing.try_iter().for_each(|devices| self.devices = devices);
            theme::remark_ui(ui, about);
            ui.separator();
            ui.radio_value(&mut chosen, None, "The system's default");
            for Device { id, name } in &self.devices {
                ui.radio_value(&mut chosen, Some(id.clone()), short(name))
                    .on_hover_text(format!("{name}\n{id}"));
            }
        });
        self.device_lists.take_if(|_| menu.inner.is_none());
        if chosen != self.settings.device {
            sound.speaker.choose(chosen.clone());
            self.settings.device = chosen;
        }
    }
}
