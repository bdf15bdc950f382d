//! The bar along the top: files, history, and where the sound goes.

use eframe::egui::{Button, Label, RichText, Slider, Ui};
use eigentone_speaker::Device;

use super::commands::Command;
use super::questions::DocumentKind;
use super::setup::Workspace;
use super::state::Studio;
use crate::document::Saveable;
use crate::fields::button_ui;
use crate::theme;

impl Studio {
    pub(crate) fn top_bar_ui(&mut self, ui: &mut Ui) {
        ui.horizontal_centered(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.spacing_mut().button_padding.x = 7.0;
            for workspace in Workspace::ALL {
                ui.selectable_value(&mut self.workspace, workspace, workspace.name());
            }
            ui.separator();
            ui.menu_button("File", |ui| self.file_menu_ui(ui));
            ui.menu_button("View", |ui| self.view_menu_ui(ui));
            let can_undo = self.history().can_undo();
            let can_redo = self.history().can_redo();
            self.command_ui(ui, Command::Undo, Button::new("Undo"), can_undo);
            self.command_ui(ui, Command::Redo, Button::new("Redo"), can_redo);
            ui.separator();
            self.command_ui(ui, Command::Gallery, Button::new("Gallery"), true);
            self.command_ui(ui, Command::Previous, Button::new("<"), true);
            self.command_ui(ui, Command::Next, Button::new(">"), true);
            ui.separator();
            self.sides_ui(ui);
            theme::from_right_ui(ui, |ui| {
                self.device_ui(ui);
                ui.spacing_mut().slider_width = 64.0;
                ui.add(Slider::new(&mut self.settings.volume, 0.0..=1.0).show_value(false))
                    .on_hover_text("Volume")
                    .accessible_name("Volume");

                if self.web_page.is_none() {
                    self.backend.ui(ui, self.session.host());
                }
                self.export_progress_ui(ui);
                let (title, is_changed) = self.title();
                ui.centered_and_justified(|ui| {
                    ui.add(
                        Label::new(title + if is_changed { "  (edited)" } else { "" }).truncate(),
                    )
                });
            });
        });
    }

    /// The title of the workspace's document, and whether that has unsaved changes.
    pub(super) fn title(&mut self) -> (String, bool) {
        match self.link.as_ref().filter(|_| self.document_kind() == DocumentKind::Design) {
            Some(link) => {
                (link.title(), self.music.document.is_changed() || self.document.is_changed())
            }
            None => {
                let document = self.saveable(self.document_kind());
                (document.title(), document.is_changed())
            }
        }
    }

    pub(super) fn command_ui(
        &mut self,
        ui: &mut Ui,
        command: Command,
        button: Button<'_>,
        is_enabled: bool,
    ) {
        let about =
            format!("{} ({})", command.label(), ui.ctx().format_shortcut(&command.shortcut()));
        if ui
            .add_enabled(is_enabled, button)
            .on_hover_text(about)
            .accessible_name(command.label())
            .clicked()
        {
            self.run_command(&ui.ctx().clone(), command);
        }
    }

    fn sides_ui(&mut self, ui: &mut Ui) {
        let keys = ui.ctx().format_shortcut(&Command::SwitchSides.shortcut());
        for (name, is_b) in [("A", false), ("B", true)] {
            let is_shown = self.history().is_b() == is_b;
            let about = format!(
                "Hold two versions and switch between them ({keys}). B starts as a copy of A, and Save writes the one that is shown."
            );
            if ui
                .add(Button::new(name).selected(is_shown))
                .on_hover_text(about)
                .accessible_name(format!("Side {name}"))
                .clicked()
                && !is_shown
            {
                self.switch_sides();
            }
        }
    }

    fn view_menu_ui(&mut self, ui: &mut Ui) {
        ui.set_width(220.0);
        for &name in &self.panel_names {
            let is_folded =
                &mut self.settings.window.panels.entry(name.into()).or_default().is_folded;
            *is_folded ^= ui.checkbox(&mut !*is_folded, name).changed();
        }
        theme::remark_ui(
            ui,
            "Drag the edge of a panel to resize it, or double-click the edge to fold it.",
        );
    }

    pub(super) fn file_menu_ui(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        ui.set_min_width(200.0);
        for command in [
            Command::New,
            Command::NewFromSizes,
            Command::Open,
            Command::Save,
            Command::SaveAs,
            Command::Export,
        ]
        .into_iter()
        .chain(self.web_page.is_none().then_some(Command::Quit))
        {
            if ui
                .add(
                    Button::new(command.label())
                        .shortcut_text(self.shortcut_text(&context, command)),
                )
                .clicked()
            {
                self.run_command(&context, command);
            }
        }
        if let Some(page) = self.web_page
            && button_ui(
                ui,
                "Copy a link",
                "The link holds the whole document, and opens it for anyone",
            )
        {
            self.copy_link(&context, page);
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
        let (label, about) = match &sound.device {
            Some(Ok(device)) => (
                RichText::new(theme::shortened(&device.name, 20)),
                format!(
                    "Playing at {} Hz{}",
                    sound.heard.rate_hz(),
                    match sound.speaker.priority() {
                        Some(Ok(())) => ", with real-time priority.".into(),
                        Some(Err(cause)) => format!(", without real-time priority: {cause}."),
                        None => ".".into(),
                    }
                ),
            ),
            Some(Err(cause)) => (
                RichText::new("No sound device").color(theme::RED),
                format!("Everything else works, and sound starts when a device appears.\n{cause}"),
            ),
            None => (theme::faint("Looking for sound…"), String::new()),
        };
        let mut chosen = self.settings.device.clone();
        let menu = ui.menu_button(label, |ui| {
            ui.set_width(340.0);
            let listing = self.device_lists.get_or_insert_with(|| sound.speaker.list());
            listing.try_iter().for_each(|devices| self.devices = devices);
            ui.radio_value(&mut chosen, None, "The system's default");
            for Device { id, name } in &self.devices {
                ui.radio_value(&mut chosen, Some(id.clone()), short(name))
                    .on_hover_text(format!("{name}\n{id}"));
            }
            // This grows once the priority is known, and must not move the devices from under the pointer.
            ui.separator();
            theme::remark_ui(ui, about);
        });
        self.device_lists.take_if(|_| menu.inner.is_none());
        if chosen != self.settings.device {
            sound.speaker.choose(chosen.clone());
            self.settings.device = chosen;
        }
    }
}
