//! The order in which a frame is made.

use std::path::Path;
use std::time::Duration;

use eframe::egui::{Context, Panel, Ui, ViewportCommand};
use eigentone_workflow::knobs::{Knob, Turnable};

use super::commands::Command;
use super::questions::{DocumentKind, GalleryPurpose, Intent, PathPurpose};
use super::setup::Workspace;
use super::state::Studio;
use crate::design::tune;
use crate::document::Saveable;
use crate::panels::{Panels, Shown};
use crate::shell::Shell;
use crate::{bench, deck, music, page, scene, theme};

/// For this long after the last input, sound or work, the window looks now and then for late news, such as a
/// recovery copy that failed. Then it draws nothing until it is woken.
const SETTLING_S: f64 = 2.0;
const SETTLING_REPAINT: Duration = Duration::from_millis(500);
/// A mode's slow motion pauses after this long with no input, sound or work.
const ANIMATED_S: f64 = 8.0;
/// A knob that a controller turns is one gesture until it has rested this long.
const TURNING_S: f64 = 0.4;
/// The time between frames when there is no renderer to say.
const FRAME_TIME: Duration = Duration::from_millis(16);

impl eframe::App for Studio {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let context = ui.ctx().clone();
        self.session.poll_audio(self.settings.volume, &mut self.notice);
        self.backend.update(&mut self.session, &mut self.settings, &mut self.notice);
        let command = self.read_input(&context);
        if self.is_compact(&context) {
            self.compact_ui(ui);
        } else {
            page::ui(ui, |ui| {
                theme::fixed(Panel::top("top"), 38.0).show(ui, |ui| self.top_bar_ui(ui));
                theme::fixed(Panel::bottom("deck"), deck::HEIGHT)
                    .show(ui, |ui| self.deck_ui(ui, false));
                self.workspace_ui(ui, Shown::All);
            });
        }
        command.into_iter().for_each(|command| self.run_command(&context, command));
        self.dialog_ui(&context);
        self.notice.show(&context, self.dialog.is_some());
        self.end_frame(&context);
    }
}

impl Studio {
    /// Lays out the present workspace, and does what it asks.
    pub(super) fn workspace_ui(&mut self, ui: &mut Ui, shown: Shown) {
        let context = ui.ctx().clone();
        self.panel_names.clear();
        let shell = Shell {
            panels: Panels {
                settings: &mut self.settings.window.panels,
                names: &mut self.panel_names,
                shown,
            },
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
            Workspace::Bench => {
                match self.bench.ui(ui, &mut self.music.document.contents, &self.document, shell) {
                    Some(bench::Request::StartFromSizes) => {
                        self.run_command(&context, Command::NewFromSizes)
                    }
                    Some(bench::Request::Export) => self.run_command(&context, Command::Export),
                    None => {}
                }
            }
            Workspace::Music => {
                let range = &mut self.panels.tune.range.document;
                if let Some(request) = self.music.ui(ui, &self.document, range, shell) {
                    self.grant_music_request(&context, request);
                }
            }
            Workspace::Scene => match self.scene.ui(ui, &self.document.contents, shell) {
                Some(scene::Request::ChooseDesign) => self.open_gallery(GalleryPurpose::AddThing),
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
            music::Request::AddPreset => self.open_gallery(GalleryPurpose::AddSet),
            music::Request::AddFile => self.ask_for_path(PathPurpose::AddSet),
            music::Request::ExportMix(stems) => self.ask_for_path(PathPurpose::Mix(stems)),
            music::Request::Export => self.run_command(context, Command::Export),
            music::Request::SaveAs => self.run_command(context, Command::SaveAs),
            music::Request::Open(preset) => self.open_or_warn(context, Path::new(preset)),
            music::Request::EditBody(source) => {
                self.request_intent(context, Intent::EditBody(source))
            }
        }
    }

    /// Acts on whatever the panels changed: solves, commits to the history, and asks for the next
    /// frame.
    fn end_frame(&mut self, context: &Context) {
        let (now_s, is_dragging) = context.input(|input| (input.time, input.pointer.any_down()));
        let is_reshaping = self.panels.reshape(&mut self.document.contents, &mut self.notice);
        if std::mem::take(&mut self.session.has_new_place) {
            self.document.contents.turn(Knob::Place, Knob::Place.default_position());
        }
        let is_settled = !is_dragging
            && !is_reshaping
            && !context.text_edit_focused()
            && now_s > self.last_turned_s + TURNING_S;
        if is_settled {
            self.follow_link();
        }
        self.panels.tune.update(&self.document.contents, &mut self.notice);
        if self.document_kind() != DocumentKind::Design {
            self.session.cancel_repeat();
        }
        let heard = self.panels.tune.heard().filter(|_| self.workspace == Workspace::Tune);
        // A design that has not been shown yet waits for the ensemble, which needs the cores.
        let waits = self.workspace == Workspace::Music
            && self.session.instrument.is_none()
            && !self.session.solver().is_busy()
            && self.music.playback.waiting.is_some();
        if !waits {
            self.session
                .update(heard.unwrap_or(&self.document.contents), is_dragging || is_reshaping);
        }
        self.bench.update(
            &mut self.music.document.contents,
            &self.session,
            &mut self.notice,
            self.workspace == Workspace::Bench,
        );
        if let Some(project) = self.bench.planned.take_if(|_| self.dialog.is_none()) {
            self.request_intent(context, Intent::OpenPlan(project));
        }
        self.follow_lead(is_settled);
        self.music.update(
            &self.session,
            &mut self.notice,
            self.workspace == Workspace::Music,
            is_settled,
        );
        self.scene.update(&self.session, self.workspace == Workspace::Scene, is_settled);
        if is_settled {
            self.document.commit();
            self.panels.tune.proposal.commit(self.document.file());
            self.panels.tune.range.document.commit();
            self.follow_effects();
            self.remember_window(context);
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
        let (title, is_changed) = self.title();
        let title = format!("{title}{} - eigentone", if is_changed { " *" } else { "" });
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        self.ask_for_next_frame(context, is_reshaping);
    }

    /// Notes how the window stands, and saves the settings if they have changed.
    fn remember_window(&mut self, context: &Context) {
        let window = &mut self.settings.window;
        window.workspace = self.workspace.name().into();
        window.design = self.document.origin().map(String::from);
        window.ensemble = self.music.document.origin().map(String::from);
        window.scene = self.scene.document.origin().map(String::from);
        window.score = Some(self.session.score.name.clone());
        window.loop_s = self.session.score.transport.loop_s();
        window.is_maximized = context.input(|input| input.viewport().maximized).unwrap_or(false);
        let size = Some((context.content_rect().size() * context.zoom_factor()).round().into());
        // A window that is being resized is not saved at every frame.
        if !window.is_maximized && std::mem::replace(&mut window.size, size) != size {
            return context.request_repaint_after(SETTLING_REPAINT);
        }
        if let Some((home, stored)) = self.home.as_mut().filter(|home| home.1 != self.settings) {
            stored.clone_from(&self.settings);
            home.save_settings(stored).unwrap_or_else(|error| self.notice.error(error));
        }
    }

    fn ask_for_next_frame(&mut self, context: &Context, is_reshaping: bool) {
        let (is_playing, is_busy) = match self.workspace {
            Workspace::Music => (false, self.music.is_busy()),
            Workspace::Bench => (false, self.bench.has_task()),
            Workspace::Scene => {
                (self.scene.is_playing || self.scene.is_busy(), self.scene.is_busy())
            }
            _ => (false, self.session.solver().is_busy() || is_reshaping),
        };
        let is_playing = is_playing || self.session.is_active();
        let (now_s, has_input) = context.input(|input| (input.time, !input.events.is_empty()));
        if is_playing || is_busy || has_input || now_s == self.last_turned_s {
            self.last_active_s = now_s;
        }
        let is_animated = matches!(self.workspace, Workspace::Design | Workspace::Tune)
            && self.panels.view.is_moving()
            && now_s < self.last_active_s + ANIMATED_S;
        if is_playing || is_animated {
            context.request_repaint_after(
                self.renderer.as_ref().map_or(FRAME_TIME, |renderer| renderer.frame_time()),
            );
        } else if now_s < self.last_active_s + SETTLING_S {
            context.request_repaint_after(SETTLING_REPAINT);
        }
        if let Some(screenshot) = &mut self.screenshot {
            screenshot.update(context, !is_busy && self.session.sound.device.is_some());
        }
    }
}
