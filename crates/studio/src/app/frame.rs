//! The order in which a frame is made.

use std::path::Path;
use std::time::Duration;

use eframe::egui::{Context, Panel, Ui, ViewportCommand};
use eigentone_workflow::editing::OpenedDocument;

use super::commands::Command;
use super::questions::{DocumentKind, Intent, PathPurpose};
use super::state::{Studio, Workspace};
use crate::design::tune;
use crate::document::Saveable;
use crate::shell::Shell;
use crate::{music, page, scene, theme};

/// For this long after the last input, sound or work, the window looks now and then for late news, such as a
/// recovery copy that failed. Then it draws nothing until it is woken.
const SETTLING_S: f64 = 2.0;
const SETTLING_REPAINT: Duration = Duration::from_millis(500);
/// A mode's slow motion pauses after this long with no input, sound or work.
const ANIMATED_S: f64 = 8.0;

impl eframe::App for Studio {
    fn clear_color(&self, _: &eframe::egui::Visuals) -> [f32; 4] {
        theme::PANEL.to_normalized_gamma_f32()
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let context = ui.ctx().clone();
        self.session.poll_audio(self.settings.volume, &mut self.notice);
        self.backend.update(&mut self.session, &mut self.settings, &mut self.notice);
        let command = self.read_input(&context);
        page::ui(ui, |ui| {
            theme::fixed(Panel::top("top"), 38.0).show(ui, |ui| self.top_bar_ui(ui));
            self.workspace_ui(ui);
        });
        command.into_iter().for_each(|command| self.run_command(&context, command));
        self.dialog_ui(&context);
        self.notice.show(&context, self.dialog.is_some());
        self.end_frame(&context);
    }
}

impl Studio {
    /// Lays out the present workspace, and does what it asks.
    fn workspace_ui(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        let shell = Shell {
            session: &mut self.session,
            notice: &mut self.notice,
            inches: &mut self.settings.inches,
            takes_keys: self.dialog.is_none(),
        };
        match self.workspace {
            Workspace::Design | Workspace::Tune => {
                let is_tuning = self.workspace == Workspace::Tune;
                match self.panels.ui(ui, &mut self.document, shell, is_tuning) {
                    Some(tune::Request::Build(request)) => {
                        self.request_intent(&context, Intent::Build(request))
                    }
                    Some(tune::Request::SaveRange) => {
                        self.ask_for_path(PathPurpose::Save(DocumentKind::Range, None))
                    }
                    Some(tune::Request::OpenRange) => {
                        self.request_intent(&context, Intent::OpenRange)
                    }
                    None => {}
                }
            }
            Workspace::Music => {
                let range = &mut self.panels.tune.range.document;
                if let Some(request) = self.music.ui(ui, &self.document, range, shell) {
                    self.grant_music_request(&context, request);
                }
            }
            Workspace::Scene => match self.scene.ui(ui, shell) {
                Some(scene::Request::Export) => self.ask_for_path(PathPurpose::SceneSound),
                Some(scene::Request::Open(preset)) => {
                    self.open_or_warn(&context, Path::new(preset))
                }
                None => {}
            },
        }
    }

    fn grant_music_request(&mut self, context: &Context, request: music::Request) {
        match request {
            music::Request::ChooseScore => self.ask_for_path(PathPurpose::Score),
            music::Request::AddPreset => self.run_command(context, Command::Gallery),
            music::Request::AddFile => self.ask_for_path(PathPurpose::AddSet),
            music::Request::ExportMix(stems) => self.ask_for_path(PathPurpose::Mix(stems)),
            music::Request::Export => self.run_command(context, Command::Export),
            music::Request::SaveAs => self.run_command(context, Command::SaveAs),
            music::Request::Open(preset) => self.open_or_warn(context, Path::new(preset)),
            music::Request::OpenDesign(opened) => {
                self.request_intent(context, Intent::Open(OpenedDocument::Design(opened)))
            }
        }
    }

    /// Acts on whatever the panels changed: solves, commits to the history, and asks for the next
    /// frame.
    fn end_frame(&mut self, context: &Context) {
        let is_dragging = context.input(|input| input.pointer.any_down());
        self.panels.tune.update(&self.document.contents, &mut self.notice);
        let heard = self.panels.tune.heard().filter(|_| self.workspace == Workspace::Tune);
        if !matches!(self.workspace, Workspace::Design | Workspace::Tune) {
            self.session.cancel_repeat();
        }
        self.session.update(heard.unwrap_or(&self.document.contents), is_dragging);
        let is_music = self.workspace == Workspace::Music;
        let is_settled = !is_dragging && !context.text_edit_focused();
        self.music.update(&mut self.session, &mut self.notice, is_music, is_settled);
        self.scene.update(&mut self.session, self.workspace == Workspace::Scene, is_settled);
        if is_settled {
            self.document.commit();
            self.panels.tune.proposal.commit(self.document.file());
            self.panels.tune.range.document.commit();
            let (effects, folder) = match self.workspace {
                Workspace::Music => {
                    (self.music.document.contents.all_effects(), self.music.document.folder())
                }
                Workspace::Scene => {
                    (self.scene.document.contents.effects.clone(), self.scene.document.folder())
                }
                _ => (self.document.contents.effects(), self.document.folder()),
            };
            self.session
                .sound
                .set_effects(effects, folder)
                .unwrap_or_else(|error| self.notice.error(error));
            if let Some((home, stored)) = self.home.as_mut().filter(|home| home.1 != self.settings)
            {
                stored.clone_from(&self.settings);
                home.save_settings(stored).unwrap_or_else(|error| self.notice.error(error));
            }
        }
        let failures = [
            self.document.backup.failure(),
            self.panels.tune.proposal.backup.failure(),
            self.panels.tune.range.document.backup.failure(),
            self.music.document.backup.failure(),
            self.scene.document.backup.failure(),
        ];
        if let Some(error) = failures.into_iter().flatten().next() {
            self.notice.warn(format!("No copy of your work is kept against a crash. {error}"));
        }
        let document = self.saveable(self.document_kind());
        let title = format!(
            "{}{} - eigentone",
            document.title(),
            if document.is_changed() { " *" } else { "" }
        );
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        let (is_playing, is_busy) = match self.workspace {
            Workspace::Music => (self.music.is_playing(), self.music.is_busy()),
            Workspace::Scene => {
                (self.scene.is_playing || self.scene.is_busy(), self.scene.is_busy())
            }
            _ => (false, self.session.solver().is_busy()),
        };
        let is_playing = is_playing || self.session.is_active();
        let (now_s, has_input) = context.input(|input| (input.time, !input.events.is_empty()));
        if is_playing || is_busy || has_input {
            self.last_active_s = now_s;
        }
        let is_animated = matches!(self.workspace, Workspace::Design | Workspace::Tune)
            && self.panels.view.is_moving()
            && now_s < self.last_active_s + ANIMATED_S;
        if is_playing || is_animated {
            context.request_repaint_after(self.panels.view.frame_time());
        } else if now_s < self.last_active_s + SETTLING_S {
            context.request_repaint_after(SETTLING_REPAINT);
        }
        if let Some(screenshot) = &mut self.screenshot {
            screenshot.update(context, !is_busy && self.session.sound.device().is_some());
        }
    }
}
