//! The layout for a phone or a small page, which has room for the picture and for one panel or the deck.

use eframe::egui::{Button, Context, Label, Panel, ScrollArea, Ui};

use super::commands::Command;
use super::setup::Workspace;
use super::state::Studio;
use crate::panels::Shown;
use crate::{deck, page, theme};

/// The height of a button that a finger presses, in points.
const BUTTON_HEIGHT: f32 = 32.0;
const BAR_HEIGHT: f32 = BUTTON_HEIGHT + 12.0;
/// From this width in points, the menus and the tabs share a bar, and the deck is as on a desktop.
const WIDE: f32 = 760.0;

impl Workspace {
    /// The panel that a small screen starts with, where the picture alone offers nothing to do.
    pub(super) fn first_compact_panel(self) -> Option<&'static str> {
        match self {
            Self::Tune => Some("Settings"),
            Self::Bench => Some("Project"),
            Self::Design | Self::Music | Self::Scene => None,
        }
    }
}

impl Studio {
    /// Whether the studio is in a page that is too small for all of its panels.
    pub(super) fn is_compact(&self, context: &Context) -> bool {
        self.web_page.is_some() && !page::fits(context.content_rect().size())
    }

    pub(super) fn compact_ui(&mut self, ui: &mut Ui) {
        ui.painter().rect_filled(ui.max_rect(), 0.0, theme::PANEL);
        let is_wide = ui.available_width() >= WIDE;
        // A small phone on its side has room for one bar, the picture and the keys.
        let is_low = !is_wide && ui.available_height() < ui.available_width();
        let has_one_bar = is_wide || is_low;
        bar_ui(ui, "menus", |ui| {
            self.compact_menus_ui(ui);
            if has_one_bar {
                ui.separator();
                self.panel_tabs_ui(ui);
            }
            ui.add(Label::new(theme::faint(self.title().0)).truncate());
        });
        if !has_one_bar {
            bar_ui(ui, "tabs", |ui| self.panel_tabs_ui(ui));
        }
        if self.export_task.is_some() {
            bar_ui(ui, "export", |ui| self.export_progress_ui(ui));
        }
        let chosen = self.compact_panels[self.workspace as usize];
        let has_panel = chosen.is_some_and(|name| self.panel_names.contains(&name));
        let has_deck = !has_panel && self.workspace != Workspace::Bench;
        if has_deck && is_low {
            theme::fixed(Panel::bottom("deck"), deck::ROW_HEIGHT).show(ui, |ui| self.keys_ui(ui));
        } else if has_deck {
            let height = if is_wide { deck::HEIGHT } else { deck::STACKED_HEIGHT };
            theme::fixed(Panel::bottom("deck"), height).show(ui, |ui| self.deck_ui(ui, !is_wide));
        }
        let names = self.panel_names.clone();
        self.workspace_ui(ui, Shown::Only(chosen));
        if names != self.panel_names {
            ui.ctx().request_repaint();
        }
    }

    fn compact_menus_ui(&mut self, ui: &mut Ui) {
        ui.menu_button(self.workspace.name(), |ui| {
            ui.spacing_mut().interact_size.y = BUTTON_HEIGHT;
            for workspace in Workspace::ALL {
                ui.selectable_value(&mut self.workspace, workspace, workspace.name());
            }
        })
        .response
        .accessible_name("Workspace");
        ui.menu_button("File", |ui| {
            ui.spacing_mut().interact_size.y = BUTTON_HEIGHT;
            ScrollArea::vertical().show(ui, |ui| self.file_menu_ui(ui));
        });
        let can_undo = self.history().can_undo();
        let can_redo = self.history().can_redo();
        self.command_ui(ui, Command::Gallery, Button::new("Gallery"), true);
        self.command_ui(ui, Command::Undo, Button::new("Undo"), can_undo);
        self.command_ui(ui, Command::Redo, Button::new("Redo"), can_redo);
    }

    fn panel_tabs_ui(&mut self, ui: &mut Ui) {
        let chosen = &mut self.compact_panels[self.workspace as usize];
        let picture = if self.workspace == Workspace::Bench { "Needles" } else { "Play view" };
        ui.selectable_value(chosen, None, picture);
        for &name in &self.panel_names {
            ui.selectable_value(chosen, Some(name), name);
        }
    }
}

/// A row of large buttons along the top.
fn bar_ui(ui: &mut Ui, name: &'static str, contents: impl FnOnce(&mut Ui)) {
    theme::fixed(Panel::top(name), BAR_HEIGHT).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = BUTTON_HEIGHT;
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.horizontal_centered(contents);
    });
}
