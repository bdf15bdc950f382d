//! A range as a keyboard, whose keys are coloured as their bodies are tuned.

use eframe::egui::{Align2, Color32, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};
use eigentone_model::{DEFAULT_A4_HZ, Note};
use eigentone_tuning::{NoteReport, Verdict};

use super::range::{Range, Request};
use crate::document::Saveable;
use crate::piano::{self, Piano, is_black};
use crate::reports::note::{colour_of, note_ui};
use crate::session::Session;
use crate::theme;

/// No key is wider than this, in points.
const MAX_KEY_WIDTH: f32 = 44.0;

impl Range {
    pub(super) fn ui(&mut self, ui: &mut Ui, session: &Session, inches: bool) -> Option<Request> {
        let request = ui.horizontal(|ui| self.heading_ui(ui)).inner;
        ui.add_space(4.0);
        let notes: Vec<_> = match &self.build {
            Some(build) => {
                build.request.tuning.pitches.iter().map(|pitch| pitch.note(DEFAULT_A4_HZ)).collect()
            }
            None => self.members().iter().filter_map(|member| member.note).collect(),
        };
        let span @ [low, high] = [*notes.iter().min()?, *notes.iter().max()?];
        let (room, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
        let width = (MAX_KEY_WIDTH * (1.0 + high.above(low) as f32 * 7.0 / 12.0)).min(room.width());
        let piano =
            Piano { area: Rect::from_center_size(room.center(), vec2(width, room.height())), span };
        let mut held = None;
        for (note, key) in piano.keys() {
            let [own, ink] = piano::colours(note);
            if !notes.contains(&note) {
                piano::paint_key(
                    ui.painter(),
                    key,
                    if is_black(note) { theme::CANVAS } else { theme::RAISED },
                );
                continue;
            }
            let (verdict, colour) = self.verdict(note);
            let response = ui.interact(key, ui.scope_id().with(note), Sense::click());
            response.widget_info(|| {
                WidgetInfo::labeled(Role::Button, true, format!("{note} {verdict}"))
            });
            let fill = colour.map_or(own.lerp_to_gamma(theme::PANEL, 0.7), |colour| {
                own.lerp_to_gamma(colour, if is_black(note) { 0.4 } else { 0.7 })
            });
            piano::paint_key(
                ui.painter(),
                key,
                if response.is_pointer_button_down_on() { theme::AMBER } else { fill },
            );
            if !is_black(note) && (key.width() > 20.0 || note.number() % 12 == 0) {
                ui.painter().text(
                    key.center_bottom() - vec2(0.0, 3.0),
                    Align2::CENTER_BOTTOM,
                    note,
                    theme::SMALL,
                    colour.map_or(theme::FAINT, |_| ink),
                );
            }
            let index = self
                .members()
                .iter()
                .position(|member| member.note == Some(note))
                .filter(|_| !self.is_building());
            if index.is_some() && index == self.picked {
                ui.painter().rect_stroke(
                    key,
                    3.0,
                    Stroke::new(3.0, theme::BLUE),
                    StrokeKind::Inside,
                );
            }
            if response.clicked() {
                self.picked = index.filter(|_| index != self.picked);
            }
            held = held
                .or((response.is_pointer_button_down_on() || response.clicked()).then_some(note));
            match self.report(note) {
                Some(report) => response.on_hover_ui(|ui| note_ui(ui, report, |_| None, inches)),
                None => response.on_hover_text(format!("{note} {verdict}")),
            };
        }
        if held != self.held {
            let changes = self
                .held
                .map(|note| (note, 0))
                .into_iter()
                .chain(held.map(|note| (note, session.midi_velocity())));
            changes.for_each(|(note, velocity)| {
                session.sound.performer.lock().play_key(note.number(), velocity)
            });
        }
        self.held = held;
        request
    }

    fn heading_ui(&self, ui: &mut Ui) -> Option<Request> {
        if let Some(build) = &self.build {
            ui.label(format!(
                "{} of {} built. They can be played as they come.",
                build.reports.len(),
                build.request.tuning.pitches.len()
            ));
            return None;
        }
        ui.label(match &self.built {
            None => "Recovered. Click a key to solve and hear it.".into(),
            Some((_, report)) if self.is_of_design && self.is_of_form => {
                let tuned =
                    report.notes.iter().filter(|note| note.verdict() == Verdict::Tuned).count();
                let may_beat =
                    report.notes.iter().any(|note| note.reached && !note.clashes.is_empty());
                let remark = if may_beat {
                    "An amber key may beat; point at it to see why."
                } else {
                    "Click a key to hear and see it."
                };
                format!("{tuned} of {} tuned. {remark}", report.notes.len())
            }
            Some(_) => "Out of date: the design or the settings have changed.".into(),
        });
        let saves = ui.button("Save the set…").clicked().then_some(Request::SaveRange);
        let about = "By itself, to play it. To join it to other sets, use Add a set there";
        let opens = ui.button("Open in Music").on_hover_text(about).clicked();
        if !self.document.is_changed() && self.document.path().is_some() {
            ui.label(theme::faint(format!("Saved as {}", self.document.title())));
        }
        saves.or(opens.then_some(Request::OpenRange))
    }

    fn report(&self, note: Note) -> Option<&NoteReport> {
        let built = self.built.as_ref().map(|(_, report)| &report.notes);
        self.build
            .as_ref()
            .map(|build| &build.reports)
            .or(built)?
            .iter()
            .find(|report| report.note == note)
    }

    /// What has become of a note, and its colour unless it has no body yet.
    fn verdict(&self, note: Note) -> (String, Option<Color32>) {
        match self.report(note) {
            None if self.is_building() => ("waiting".into(), None),
            None => ("recovered".into(), Some(theme::FAINT)),
            Some(_) if !(self.is_building() || self.is_of_design && self.is_of_form) => {
                ("out of date".into(), Some(theme::FAINT))
            }
            Some(report) if report.reached && !report.clashes.is_empty() => {
                ("may beat".into(), Some(theme::AMBER))
            }
            Some(report) => (report.verdict().to_string(), Some(colour_of(report.verdict()))),
        }
    }
}
