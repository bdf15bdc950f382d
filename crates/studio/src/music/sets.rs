//! The panel of an ensemble's sets: their list, what is done to them all, and the chosen one.

use std::collections::BTreeSet;

use eframe::egui::{Button, Checkbox, CollapsingHeader, RichText, ScrollArea, TextStyle, Ui, vec2};
use eigentone_model::{Design, Ensemble, Set};
use eigentone_music::{Score, Source};
use eigentone_workflow::ensemble::Standing;
use eigentone_workflow::presets::ENSEMBLES;

use super::chores::Remedy;
use super::limits::{self, toggle};
use super::{Music, Wish, colour, rules};
use crate::commands::Command;
use crate::fields::text_ui;
use crate::files::dialogs::Purpose;
use crate::files::work::{Filed, Work};
use crate::forms::{effects, tempering};
use crate::theme;

impl Music {
    /// `built` is the Tune workspace's last range.
    pub(super) fn sets_ui(
        &mut self,
        ui: &mut Ui,
        design: &Work<Design>,
        built: &mut Work<Ensemble>,
    ) {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            theme::heading_ui(ui, "Sets");
            self.list_ui(ui);
            ui.horizontal(|ui| {
                ui.menu_button("Add a set", |ui| self.add_menu_ui(ui, design, built));
                ui.menu_button("Start from", |ui| {
                    for preset in ENSEMBLES {
                        if ui.button(preset.name).on_hover_text(preset.about).clicked() {
                            self.wish = Some(Wish::Open(preset.name));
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
                ui.horizontal_wrapped(|ui| self.remedies_ui(ui));
            });
            let ensemble = &self.work.contents;
            if !ensemble.sets.is_empty() {
                tempering::if_ticked_ui(ui, "Solve missing on a scale", &mut self.tempering);
            }
            if !ensemble.rules.layer && ensemble.sets.len() > 1 {
                ui.label(theme::faint(
                    "Each note goes to one set, unless you layer them under Rules.",
                ));
            }
            if let Some(set) = self.work.contents.sets.get_mut(self.choice.set) {
                ui.separator();
                text_ui(ui, "Name", &mut set.name, "");
                limits::manner_ui(ui, &mut set.playing, "Each body's");
                limits::range_ui(ui, &mut set.lowest, &mut set.highest);
                limits::borrowing_ui(ui, &mut set.names, &mut set.most_shift);
                CollapsingHeader::new("Tracks and channels")
                    .default_open(true)
                    .show_unindented(ui, |ui| origins_ui(ui, set, &self.score.1));
                ui.horizontal(|ui| self.order_ui(ui));
            }
            ui.separator();
            let ensemble = &mut self.work.contents;
            CollapsingHeader::new("Rules")
                .show_unindented(ui, |ui| rules::ui(ui, &mut ensemble.rules));
            CollapsingHeader::new("Effects")
                .show_unindented(ui, |ui| effects::ui(ui, &mut ensemble.effects));
        });
    }

    fn list_ui(&mut self, ui: &mut Ui) {
        for (index, set) in self.work.contents.sets.iter_mut().enumerate() {
            ui.horizontal(|ui| {
                let mut is_on = !set.disabled;
                ui.add(Checkbox::without_text(&mut is_on))
                    .accessible_name(format!("{} plays", set.name));
                set.disabled = !is_on;
                let span = set.span().map_or(String::new(), |[low, high]| {
                    if low == high { low.to_string() } else { format!("{low} to {high}") }
                });
                let button = Button::selectable(
                    index == self.choice.set,
                    RichText::new(&set.name).color(colour(index)),
                );
                let button = button
                    .right_text(theme::faint(span))
                    .truncate()
                    .min_size(vec2(ui.available_width(), 0.0));
                if ui.add(button).accessible_name(format!("The set {}", set.name)).clicked() {
                    self.choice.set = index;
                }
            });
        }
    }

    fn add_menu_ui(&mut self, ui: &mut Ui, design: &Work<Design>, built: &mut Work<Ensemble>) {
        if ui.button("The open design").clicked() {
            self.add_design(design);
        }
        let range = ui
            .add_enabled(!built.contents.sets.is_empty(), Button::new("The built range"))
            .on_disabled_hover_text("Build one in Tune");
        if range.clicked() {
            self.add_built(built.contents.sets[0].clone());
            // The ensemble now holds it, and is asked about in its place.
            built.forget_changes();
        }
        if ui.button("A preset…").clicked() {
            self.wish = Some(Wish::Command(Command::Gallery));
        }
        if ui.button("A file…").clicked() {
            self.wish = Some(Wish::Path(Purpose::AddSet));
        }
    }

    fn remedies_ui(&mut self, ui: &mut Ui) {
        if self.chores.errand.is_some() {
            if self.chores.errand.as_mut().is_some_and(|errand| errand.ui(ui)) {
                self.chores.stop();
            }
            return;
        }
        let (ensemble, roster) = (self.coverage.ensemble.clone(), &self.players.roster);
        let is_stale = |&source: &Source| {
            roster.last(source).is_some_and(|solo| {
                solo.standing == Standing::Off || roster.current(&ensemble, source).is_none()
            })
        };
        let stale = Source::all_of(&ensemble).filter(is_stale).count();
        let retune = RichText::new(format!("Retune {stale}")).color(theme::RED);
        for (remedy, label, about, is_offered) in [
            (Remedy::Retune, retune, "Bring each body that is off back to its note", stale > 0),
            (
                Remedy::SolveMissing,
                "Solve missing".into(),
                "Design a body for each pitch that a set borrows within its range",
                !ensemble.sets.is_empty(),
            ),
            (
                Remedy::Balance,
                "Balance".into(),
                "Make each set as loud as the first",
                ensemble.sets.len() > 1,
            ),
        ] {
            if is_offered
                && ui
                    .add_enabled(self.players.fault.is_none(), Button::new(label))
                    .on_hover_text(about)
                    .clicked()
            {
                self.remake(remedy);
            }
        }
        if ensemble.sets.iter().filter(|set| set.is_loose()).count() > 1
            && ui
                .button("Group")
                .on_hover_text("Make one set of those that have a single note")
                .clicked()
        {
            self.work.contents.group("group".into());
            self.choice.body = None;
        }
    }

    fn order_ui(&mut self, ui: &mut Ui) {
        let (sets, choice) = (&mut self.work.contents.sets, &mut self.choice);
        let later = Some(choice.set + 1).filter(|&next| next < sets.len());
        for (label, other) in [("Earlier", choice.set.checked_sub(1)), ("Later", later)] {
            let button = ui
                .add_enabled(other.is_some(), Button::new(label))
                .on_hover_text("The earlier set wins a tie");
            if let Some(other) = other.filter(|_| button.clicked()) {
                sets.swap(choice.set, other);
                (choice.set, choice.body) = (other, None);
            }
        }
        if ui.button("Remove").clicked() {
            sets.remove(choice.set);
            choice.body = None;
        }
    }
}

/// The score's own, and any others that the set is given.
fn origins_ui(ui: &mut Ui, set: &mut Set, score: &Score) {
    let tracks: BTreeSet<_> =
        score.tracks.iter().map(|staff| staff.number).chain(set.tracks.clone()).collect();
    for track in tracks {
        let staff = score.tracks.iter().find(|staff| staff.number == track);
        let name = theme::shortened(staff.map_or("(no notes)", |staff| &staff.name), 20);
        if ui
            .checkbox(&mut set.tracks.contains(&track), format!("Track {track} {name}").trim())
            .changed()
        {
            toggle(&mut set.tracks, track);
        }
    }
    ui.horizontal_wrapped(|ui| {
        (ui.spacing_mut().item_spacing, ui.spacing_mut().button_padding.x) = (vec2(2.0, 2.0), 2.0);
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
        ui.label(theme::faint("It plays whatever no set is given."));
    }
}
