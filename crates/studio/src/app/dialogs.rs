//! Showing the open dialog, and acting on its answer.

use std::path::Path;

use eframe::egui::{Context, Frame, Id, Modal, ScrollArea, Ui, Vec2, vec2};
use eigentone_workflow::editing::OpenedDocument;
use eigentone_workflow::output::SourceFile;

use super::questions::{Dialog, DocumentKind, Intent, PathPurpose};
use super::state::Studio;
use crate::design::gallery::Gallery;
use crate::dialogs::importing::{self, ImportDialog};
use crate::dialogs::path_prompt::{PathPrompt, ending_in};
use crate::fields::buttons_ui;
use crate::labels::error_text;

const WIDTH: f32 = 480.0;
/// The export dialog's width. Its formats stand beside their choices, to fit the smallest window.
const EXPORT_WIDTH: f32 = 640.0;
/// The minimum gap between a dialog's contents and the window's edge.
const MARGIN: f32 = 24.0;

impl Studio {
    pub(crate) fn dialog_ui(&mut self, context: &Context) {
        let Some(dialog) = self.dialog.take() else { return };
        let frame = Frame::popup(&context.global_style()).inner_margin(18.0).corner_radius(10);
        let id = Id::unique(("dialog", std::mem::discriminant(&dialog)));
        let modal = Modal::new(id).frame(frame).show(context, |ui| {
            let room = (context.content_rect().size() - Vec2::splat(2.0 * MARGIN)).max(Vec2::ONE);
            let bar = ui.spacing().scroll.allocated_width();
            let width = match dialog {
                Dialog::Gallery(_) => Gallery::width_within(room.x - bar),
                Dialog::Export(..) => EXPORT_WIDTH,
                Dialog::Import(_) => importing::width_within(room.x - bar),
                _ => WIDTH,
            };
            ui.set_max_size(vec2((width + bar).min(room.x), room.y));
            let contents = ScrollArea::both().max_width(room.x).max_height(room.y).show(ui, |ui| {
                ui.set_width(width);
                ui.spacing_mut().item_spacing.y = 10.0;
                self.answer_ui(ui, dialog)
            });
            contents.inner
        });
        let is_dismissed = modal.should_close();
        self.dialog = self.dialog.take().or(modal.inner.filter(|_| !is_dismissed));
    }

    /// Shows a dialog and acts on its answer. Returns the dialog if it is still unanswered.
    fn answer_ui(&mut self, ui: &mut Ui, dialog: Dialog) -> Option<Dialog> {
        let context = ui.ctx().clone();
        match dialog {
            Dialog::Gallery(gallery) => {
                let is_adding = self.document_kind() == DocumentKind::Ensemble;
                let verb = if is_adding { "add as a set" } else { "start from" };
                match gallery.ui(ui, &format!("Pick an instrument to {verb}")) {
                    Some((preset, _)) if is_adding => self.music.add_file(Path::new(preset.name)),
                    Some((_, opened)) => self.request_intent(
                        &context,
                        Intent::Open(OpenedDocument::Design(opened.into())),
                    ),
                    None => {
                        return buttons_ui(ui, &["Close"])
                            .is_none()
                            .then_some(Dialog::Gallery(gallery));
                    }
                }
            }
            Dialog::Path(prompt, purpose) => return self.path_ui(ui, prompt, purpose),
            Dialog::Export(prompt, subject) => return self.export_ui(ui, prompt, subject),
            Dialog::Import(importing) => return self.import_ui(ui, importing),
            Dialog::Dropped(path) => {
                ui.heading("Add it to this ensemble?");
                ui.label(path.display().to_string());
                match buttons_ui(ui, &["Add as a set", "Open instead", "Cancel"]) {
                    Some("Add as a set") => self.music.add_file(&path),
                    Some("Open instead") => {
                        self.open_or_warn(&context, &path);
                    }
                    answer => return answer.is_none().then_some(Dialog::Dropped(path)),
                }
            }
            Dialog::Unsaved(kind, mut pending) => {
                let title = self.saveable(kind).title();
                let (heading, text) = match kind {
                    DocumentKind::Proposal if self.panels.tune.shows_improvement() => (
                        "Save the proposal?",
                        "has not been accepted. Saving accepts it, in place of the design",
                    ),
                    DocumentKind::Proposal => {
                        ("Save the proposal?", "has been neither accepted nor saved")
                    }
                    DocumentKind::Range => ("Save the range?", "was built, and is not saved"),
                    _ => ("Save your changes?", "has changes that are not saved"),
                };
                ui.heading(heading);
                ui.label(format!("{title} {text}."));
                match buttons_ui(ui, &["Save", "Don't save", "Cancel"]) {
                    Some("Save") => self.save(&context, kind, Some(pending)),
                    Some("Don't save") => {
                        pending.discarded.push(kind);
                        self.resume_intent(&context, pending);
                    }
                    answer => return answer.is_none().then_some(Dialog::Unsaved(kind, pending)),
                }
            }
            Dialog::StopTask(text, mut pending) => {
                ui.heading("Stop the work?");
                ui.label(format!("{text} What it has done so far would be lost."));
                match buttons_ui(ui, &["Let it finish", "Stop it"]) {
                    Some("Stop it") => {
                        pending.may_stop = true;
                        self.resume_intent(&context, pending);
                    }
                    answer => return answer.is_none().then_some(Dialog::StopTask(text, pending)),
                }
            }
            Dialog::ChangedOnDisk(kind, path, then) => {
                ui.heading("The file has changed on disk");
                ui.label(format!(
                    "Another program has changed {} since it was opened or saved here. Replacing it loses those changes.",
                    path.display()
                ));
                match buttons_ui(ui, &["Save as…", "Replace it", "Cancel"]) {
                    Some("Save as…") => self.ask_for_path(PathPurpose::Save(kind, then)),
                    Some("Replace it") => self.replace(&context, kind, path, then),
                    answer => {
                        return answer.is_none().then_some(Dialog::ChangedOnDisk(kind, path, then));
                    }
                }
            }
            Dialog::Recover(recovered) => return self.recover_ui(ui, recovered),
        }
        None
    }

    fn path_ui(
        &mut self,
        ui: &mut Ui,
        mut prompt: PathPrompt,
        purpose: PathPurpose,
    ) -> Option<Dialog> {
        let (heading, extensions): (_, &[_]) = match purpose {
            PathPurpose::Open => (
                "Open a design, a drawing, an ensemble, a scene or a score",
                &["json", "svg", "dxf", "mid", "midi"],
            ),
            PathPurpose::AddSet => {
                ("Add a design or an ensemble as a set", &["json", "svg", "dxf"])
            }
            PathPurpose::Score => ("Open a MIDI file", &["mid", "midi"]),
            PathPurpose::Save(DocumentKind::Proposal, _) => ("Save the proposal as", &["json"]),
            PathPurpose::Save(DocumentKind::Range, _) => ("Save the range as", &["json"]),
            PathPurpose::SaveNote => ("Save this note of the range as", &["json"]),
            PathPurpose::Save(DocumentKind::Design, _) => ("Save the design as", &["json"]),
            PathPurpose::Save(DocumentKind::Ensemble, _) => ("Save the ensemble as", &["json"]),
            PathPurpose::Save(DocumentKind::Scene, _) => ("Save the scene as", &["json"]),
            PathPurpose::SceneSound => ("Export the scene's sound as", &["wav"]),
            PathPurpose::Mix(None) => ("Export the mix as", &["wav"]),
            PathPurpose::Mix(Some(_)) => ("Export the mix, with its stems beside it, as", &["wav"]),
        };
        ui.heading(heading);
        let host = self.session.host().clone();
        let output = purpose.output();
        let Some(mut path) = prompt.ui(ui, extensions, output.is_some())? else {
            return Some(Dialog::Path(prompt, purpose));
        };
        if let Some(output) = output {
            path = ending_in(path, extensions[0]);
            let is_same_file = matches!(purpose, PathPurpose::Save(kind, _)
                if self.saveable(kind).file().is_some_and(|file| SourceFile::at(&path, &host).as_ref() == Some(file)));
            let has_stems = matches!(purpose, PathPurpose::Mix(Some(_)));
            let stem =
                (has_stems && !host.exists(&path)).then(|| host.earlier_stem(&path)).flatten();
            if !is_same_file && !prompt.may_write(stem.as_ref().unwrap_or(&path), output) {
                return Some(Dialog::Path(prompt, purpose));
            }
        }
        prompt.error = match purpose {
            PathPurpose::Open => self.open(ui.ctx(), &path).err(),
            PathPurpose::Score => self.music.choose_score(&path, &host).err().map(error_text),
            PathPurpose::Save(kind, _) => self.save_to(kind, &path).err(),
            PathPurpose::SaveNote => self.save_note_to(&path).err(),
            PathPurpose::AddSet => {
                self.music.add_file(&path);
                None
            }
            PathPurpose::SceneSound => {
                self.start_export(ui.ctx(), self.scene.export(path), &prompt).err()
            }
            PathPurpose::Mix(stems) => {
                self.start_export(ui.ctx(), self.music.export(path, stems), &prompt).err()
            }
        };
        if prompt.error.is_some() {
            return Some(Dialog::Path(prompt, purpose));
        } else if let PathPurpose::Save(_, Some(pending)) = purpose {
            self.resume_intent(ui.ctx(), pending);
        }
        None
    }

    /// Shows the import dialog. Returns the dialog if it is still unanswered.
    fn import_ui(&mut self, ui: &mut Ui, mut importing: Box<ImportDialog>) -> Option<Dialog> {
        importing.ui(ui, self.settings.inches);
        let ready = importing.preview().filter(|preview| preview.outcome.is_ok());
        let labels: &[_] = if ready.is_some() { &["Import", "Cancel"] } else { &["Cancel"] };
        match buttons_ui(ui, labels) {
            None => Some(Dialog::Import(importing)),
            Some("Import") => {
                let opened = ready?.opened().ok()?;
                self.request_intent(
                    &ui.ctx().clone(),
                    Intent::Open(OpenedDocument::Design(opened.into())),
                );
                None
            }
            Some(_) => None,
        }
    }
}
