//! Showing the open dialog, and acting on its answer.

use eframe::egui::{Context, Frame, Id, Modal, ScrollArea, Ui, Vec2, vec2};
use eigentone_workflow::editing::{self, Opened, OpenedDocument};
use eigentone_workflow::editing::{DRAWING_EXTENSIONS, SCORE_EXTENSIONS};
use eigentone_workflow::output::SourceFile;
use eigentone_workflow::take;

use super::keeping::export_take;
use super::questions::{Dialog, DocumentKind, GalleryPurpose, Intent, PathPurpose};
use super::state::Studio;
use crate::dialogs::importing::{self, ImportDialog};
use crate::dialogs::path_prompt::{PathPrompt, ending_in};
use crate::fields::{arm_default_button, buttons_ui};
use crate::gallery;
use crate::theme;

const WIDTH: f32 = 480.0;
/// The export dialog's width. Its formats stand beside their choices, to fit the smallest window.
const EXPORT_WIDTH: f32 = 640.0;
/// The minimum gap between a dialog's contents and the window's edge.
const MARGIN: f32 = 24.0;

impl Studio {
    pub(crate) fn dialog_ui(&mut self, context: &Context) {
        let Some(dialog) = self.dialog.take() else { return };
        arm_default_button(context);
        let frame = Frame::popup(&context.global_style()).inner_margin(18.0).corner_radius(10);
        let id = Id::unique(("dialog", std::mem::discriminant(&dialog)));
        let modal = Modal::new(id).frame(frame).show(context, |ui| {
            let room = (context.content_rect().size() - Vec2::splat(2.0 * MARGIN)).max(Vec2::ONE);
            let bar = ui.spacing().scroll.allocated_width();
            let width = match dialog {
                Dialog::Gallery(_) => gallery::width_within(room.x - bar),
                Dialog::Export(..) => EXPORT_WIDTH,
                Dialog::Import(_) => importing::width_within(room.x - bar),
                _ => WIDTH,
            };
            let width = if self.is_compact(context) { width.min(room.x - bar) } else { width };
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
        if !matches!(self.dialog, Some(Dialog::Gallery(_))) {
            self.gallery.close();
        }
    }

    /// Shows a dialog and acts on its answer. Returns the dialog if it is still unanswered.
    fn answer_ui(&mut self, ui: &mut Ui, dialog: Dialog) -> Option<Dialog> {
        let context = ui.ctx().clone();
        match dialog {
            Dialog::Gallery(purpose) => return self.gallery_ui(ui, purpose),
            Dialog::HiddenSide(kind, mut pending) => {
                let side = if self.history_of(kind)?.is_b() { "A" } else { "B" };
                ui.heading(format!("Side {side} is not saved"));
                ui.label(format!("You are comparing two sides of {}, and the one that is not shown has changes too.", self.saveable(kind).title()));
                match buttons_ui(ui, &["Show it", "Discard it", "Cancel"]) {
                    Some("Show it") => {
                        self.workspace = kind.workspace();
                        self.switch_sides();
                    }
                    Some("Discard it") => {
                        pending.hidden_discarded.push(kind);
                        self.resume_intent(&context, pending);
                    }
                    answer => return answer.is_none().then_some(Dialog::HiddenSide(kind, pending)),
                }
            }
            Dialog::Path(prompt, purpose) => return self.path_ui(ui, prompt, purpose),
            Dialog::Export(prompt, subject) => return self.export_ui(ui, prompt, subject),
            Dialog::Import(importing) => return self.import_ui(ui, importing),
            Dialog::ImportMesh(mut importing) => {
                importing.ui(ui, self.settings.inches);
                let labels: &[_] = if importing.imported().is_some() {
                    &["Import", "Cancel"]
                } else {
                    &["Cancel"]
                };
                match buttons_ui(ui, labels) {
                    Some("Import") => self.request_intent(
                        &context,
                        Intent::Open(OpenedDocument::Design(importing.imported()?.opened().into())),
                    ),
                    answer => return answer.is_none().then_some(Dialog::ImportMesh(importing)),
                }
            }
            Dialog::Start(mut starting) => {
                starting.ui(ui, &mut self.settings.inches);
                match buttons_ui(ui, &["Start", "Cancel"]).map(|answer| (answer, starting.design()))
                {
                    Some(("Start", Ok(design))) => {
                        self.bench.offer_notes(starting.notes());
                        self.request_intent(
                            &context,
                            Intent::Open(OpenedDocument::Design(Opened::new(design).into())),
                        );
                    }
                    Some(("Start", Err(cause))) => {
                        starting.error = Some(cause);
                        return Some(Dialog::Start(starting));
                    }
                    answer => return answer.is_none().then_some(Dialog::Start(starting)),
                }
            }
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

    /// Shows the gallery. Returns the dialog if it is still unanswered.
    fn gallery_ui(&mut self, ui: &mut Ui, purpose: GalleryPurpose) -> Option<Dialog> {
        let heading = ui.horizontal(|ui| {
            ui.heading(match purpose {
                _ if self.is_compact(ui.ctx()) => "Gallery",
                GalleryPurpose::Open => "Pick an instrument to start from",
                GalleryPurpose::AddSet => "Pick an instrument to add as a set",
                GalleryPurpose::AddThing => "Pick a design to put in the scene",
            });
            theme::from_right_ui(ui, |ui| ui.button("Close").clicked())
        });
        let Some(source) = self.gallery.ui(ui, &mut self.session) else {
            return (!heading.inner).then_some(Dialog::Gallery(purpose));
        };
        match purpose {
            GalleryPurpose::Open => self.open_or_warn(&ui.ctx().clone(), &source),
            GalleryPurpose::AddSet => self.music.add_file(&source),
            GalleryPurpose::AddThing => match editing::open(&source, self.session.host()) {
                Ok(opened) => self.scene.choose_design(opened.contents),
                Err(error) => self.notice.error(error),
            },
        }
        None
    }

    fn path_ui(
        &mut self,
        ui: &mut Ui,
        mut prompt: PathPrompt,
        purpose: PathPurpose,
    ) -> Option<Dialog> {
        let bodies: Vec<_> = ["json"]
            .into_iter()
            .chain(DRAWING_EXTENSIONS)
            .chain(eigentone_workflow::import::mesh_extensions())
            .collect();
        let openable = [&bodies[..], &SCORE_EXTENSIONS].concat();
        let (heading, extensions): (_, &[_]) = match purpose {
            PathPurpose::Open => {
                ("Open a design, a drawing, a mesh, an ensemble, a scene or a score", &openable)
            }
            PathPurpose::AddSet => ("Add a design or an ensemble as a set", &bodies),
            PathPurpose::Score => ("Open a MIDI file", &SCORE_EXTENSIONS),
            PathPurpose::Save(DocumentKind::Proposal, _) => ("Save the proposal as", &["json"]),
            PathPurpose::Save(DocumentKind::Range, _) => ("Save the range as", &["json"]),
            PathPurpose::SaveNote => ("Save this note of the range as", &["json"]),
            PathPurpose::Save(DocumentKind::Design, _) => ("Save the design as", &["json"]),
            PathPurpose::Save(DocumentKind::Ensemble, _) => ("Save the ensemble as", &["json"]),
            PathPurpose::Save(DocumentKind::Scene, _) => ("Save the scene as", &["json"]),
            PathPurpose::SceneSound => ("Export the scene's sound as", &["wav"]),
            PathPurpose::Take(_) => ("Keep what was played as", &["wav"]),
            PathPurpose::Hit => ("Export one hit as", &["wav"]),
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
            let midi = take::midi_path(&path);
            if matches!(purpose, PathPurpose::Take(_)) && host.exists(&midi) {
                prompt.error = Some(format!(
                    "{} already exists, and a take never replaces a score. Choose another name.",
                    midi.display()
                ));
                return Some(Dialog::Path(prompt, purpose));
            }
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
            PathPurpose::Score => self.choose_score(&path).err(),
            PathPurpose::Take(ref kept) => {
                self.start_export(ui.ctx(), export_take(kept.clone(), path), &prompt).err()
            }
            PathPurpose::Hit => self.start_export(ui.ctx(), self.export_hit(path), &prompt).err(),
            PathPurpose::Save(kind, _) => self.save_to(kind, &path).err(),
            PathPurpose::SaveNote => self.save_note_to(&path).err(),
            PathPurpose::AddSet => {
                self.music.add_file(&path);
                None
            }
            PathPurpose::SceneSound => {
                self.start_export(ui.ctx(), self.scene.export(path), &prompt).err()
            }
            PathPurpose::Mix(stems) => self
                .start_export(
                    ui.ctx(),
                    self.music.export(&self.session.score, path, stems),
                    &prompt,
                )
                .err(),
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
