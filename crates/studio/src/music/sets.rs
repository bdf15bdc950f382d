//! The panel of an ensemble's sets: their list, what is done to them all, and the chosen one.

use std::collections::BTreeSet;

use eframe::egui::{Button, Checkbox, RichText, TextStyle, Ui, vec2};
use eigentone_instrument::ensemble::TuningStatus;
use eigentone_model::{Design, Ensemble, Set};
use eigentone_music::{BodyNote, Score};
use eigentone_workflow::presets::ENSEMBLES;

use super::limits::{self, toggle};
use super::rules;
use super::selection::colour;
use super::state::{MusicWorkspace, Request};
use super::tasks::EnsembleAction;
use crate::document::{OpenDocument, Saveable};
use crate::fields::{button_ui, folded_ui, text_ui};
use crate::forms::{effects, temperament};
use crate::theme;

impl MusicWorkspace {
    /// Shows the panel of sets. `built` is the Tune workspace's last range.
    pub(super) fn sets_ui(
        &mut self,
        ui: &mut Ui,
        design: &OpenDocument<Design>,
        built: &mut OpenDocument<Ensemble>,
    ) {
        theme::form_ui(ui, |ui| {
            theme::heading_ui(ui, "Sets");
            self.list_ui(ui);
            ui.horizontal(|ui| {
                ui.menu_button("Add a set", |ui| self.add_menu_ui(ui, design, built));
                ui.menu_button("Start from", |ui| {
                    for preset in ENSEMBLES {
                        if button_ui(ui, preset.name, preset.about) {
                            self.request = Some(Request::Open(preset.name));
                        }
                    }
                });
            });
            // Two rows whatever they hold, so that a solve that ends moves nothing under the pointer.
            ui.vertical(|ui| {
                let row = ui.spacing().interact_size.y.max(
                    ui.text_style_height(&TextStyle::Button) + 2.0 * ui.spacing().button_padding.y,
                );
                ui.set_min_height(2.0 * row + ui.spacing().item_spacing.y);
                ui.horizontal_wrapped(|ui| self.actions_ui(ui));
            });
            let ensemble = &self.document.contents;
            if !ensemble.sets.is_empty() {
                temperament::if_ticked_ui(ui, "Solve missing on a scale", &mut self.temperament);
            }
            if !ensemble.rules.layer && ensemble.sets.len() > 1 {
                theme::remark_ui(
                    ui,
                    "Each note goes to one set, unless you layer them under Rules.",
                );
            }
            if let Some(set) = self.document.contents.sets.get_mut(self.selection.set) {
                ui.separator();
                text_ui(ui, "Name", &mut set.name, "");
                limits::manner_ui(ui, &mut set.playing, "Each body's");
                limits::range_ui(ui, &mut set.lowest, &mut set.highest);
                limits::borrowing_ui(ui, &mut set.names, &mut set.most_shift);
                folded_ui(ui, "Tracks and channels", |ui| {
                    origins_ui(ui, set, &self.coverage.score)
                });
                ui.horizontal(|ui| self.order_ui(ui));
            }
            ui.separator();
            let ensemble = &mut self.document.contents;
            folded_ui(ui, "Rules", |ui| rules::ui(ui, &mut ensemble.rules));
            folded_ui(ui, "Effects", |ui| effects::ui(ui, &mut ensemble.effects));
        });
    }

    fn list_ui(&mut self, ui: &mut Ui) {
        for (index, set) in self.document.contents.sets.iter_mut().enumerate() {
            ui.horizontal(|ui| {
                let mut is_on = !set.disabled;
                ui.add(Checkbox::without_text(&mut is_on))
                    .accessible_name(format!("{} plays", set.name));
                set.disabled = !is_on;
                let span = set.span().map_or(String::new(), |[low, high]| {
                    if low == high { low.to_string() } else { format!("{low} to {high}") }
                });
                let button = Button::selectable(
                    index == self.selection.set,
                    RichText::new(&set.name).color(colour(index)),
                );
                let button = button
                    .right_text(theme::faint(span))
                    .truncate()
                    .min_size(vec2(ui.available_width(), 0.0));
                if ui.add(button).accessible_name(format!("The set {}", set.name)).clicked() {
                    self.selection.set = index;
                }
            });
        }
    }

    fn add_menu_ui(
        &mut self,
        ui: &mut Ui,
        design: &OpenDocument<Design>,
        built: &mut OpenDocument<Ensemble>,
    ) {
        if ui.button("The open design").clicked() {
            self.add_design(design);
        }
        let range = ui
            .add_enabled(!built.contents.sets.is_empty(), Button::new("The built range"))
            .on_disabled_hover_text("Build one in Tune");
        if range.clicked() {
            self.add_built(built.contents.sets[0].clone());
            // The ensemble now holds it, and is asked about in its place.
            built.mark_saved();
        }
        if ui.button("A preset…").clicked() {
            self.request = Some(Request::AddPreset);
        }
        if ui.button("A file…").clicked() {
            self.request = Some(Request::AddFile);
        }
    }

    fn actions_ui(&mut self, ui: &mut Ui) {
        if self.tasks.task.is_some() {
            if self.tasks.task.as_mut().is_some_and(|task| task.ui(ui)) {
                self.tasks.stop();
            }
            return;
        }
        let ensemble = self.coverage.ensemble.clone();
        let solved_notes = &self.playback.solved_notes;
        let is_stale = |&source: &BodyNote| {
            solved_notes.last(source).is_some_and(|solved| {
                solved.status == TuningStatus::Off
                    || solved_notes.current(&ensemble, source).is_none()
            })
        };
        let stale = BodyNote::all_of(&ensemble).filter(is_stale).count();
        let retune = RichText::new(format!("Retune {stale}")).color(theme::RED);
        for (action, label, about, is_offered) in [
            (
                EnsembleAction::Retune,
                retune,
                "Bring each body that is off back to its note",
                stale > 0,
            ),
            (
                EnsembleAction::SolveMissing,
                "Solve missing".into(),
                "Design a body for each pitch that a set borrows within its range",
                !ensemble.sets.is_empty(),
            ),
            (
                EnsembleAction::Balance,
                "Balance".into(),
                "Make each set as loud as the first",
                ensemble.sets.len() > 1,
            ),
        ] {
            if is_offered
                && ui
                    .add_enabled(self.playback.fault.is_none(), Button::new(label))
                    .on_hover_text(about)
                    .clicked()
            {
                self.remake(action);
            }
        }
        if ensemble.sets.iter().filter(|set| set.is_loose()).count() > 1
            && button_ui(ui, "Group", "Make one set of those that have a single note")
        {
            self.document.contents.group("group".into());
            self.selection.body = None;
        }
    }

    fn order_ui(&mut self, ui: &mut Ui) {
        let sets = &mut self.document.contents.sets;
        let selection = &mut self.selection;
        let later = Some(selection.set + 1).filter(|&next| next < sets.len());
        for (label, other) in [("Earlier", selection.set.checked_sub(1)), ("Later", later)] {
            let button = ui
                .add_enabled(other.is_some(), Button::new(label))
                .on_hover_text("The earlier set wins a tie");
            if let Some(other) = other.filter(|_| button.clicked()) {
                sets.swap(selection.set, other);
                selection.set = other;
                selection.body = None;
            }
        }
        if ui.button("Remove").clicked() {
            sets.remove(selection.set);
            selection.body = None;
        }
    }
}

/// Tick boxes for the score's tracks, any others that the set is given, and the channels.
fn origins_ui(ui: &mut Ui, set: &mut Set, score: &Score) {
    let tracks: BTreeSet<_> =
        score.tracks.iter().map(|track| track.number).chain(set.tracks.clone()).collect();
    for number in tracks {
        let track = score.tracks.iter().find(|track| track.number == number);
        let name = theme::shortened(track.map_or("(no notes)", |track| &track.name), 20);
        if ui
            .checkbox(&mut set.tracks.contains(&number), format!("Track {number} {name}").trim())
            .changed()
        {
            toggle(&mut set.tracks, number);
        }
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
        ui.spacing_mut().button_padding.x = 2.0;
        for channel in 1..=16 {
            let button = Button::new(channel.to_string())
                .min_size(vec2(25.0, 20.0))
                .selected(set.channels.contains(&channel));
            let name = format!("Channel {channel}");
            if ui.add(button).on_hover_text(&name).accessible_name(name).clicked() {
                toggle(&mut set.channels, channel);
            }
        }
    });
    if set.tracks.is_empty() && set.channels.is_empty() {
        theme::remark_ui(ui, "It plays whatever no set is given.");
    }
}
