//! The questions that the studio stops to ask.

use std::path::{Path, PathBuf};

use eframe::egui::{Align, Button, Context, Frame, Id, Layout, Modal, ScrollArea, Ui, Vec2, vec2};
use eigentone_workflow::earlier_stem;
use eigentone_workflow::editing::Found;
use eigentone_workflow::ensemble::Stems;
use eigentone_workflow::home::Rescued;
use eigentone_workflow::output::{Kind, SourceFile};

use super::exporting::Subject;
use super::importing::{self, Importing};
use super::intents::Pending;
use super::path_prompt::{PathPrompt, ending_in};
use super::{Intent, Paper};
use crate::design::gallery::Gallery;
use crate::{Studio, theme};

const WIDTH: f32 = 480.0;
/// Its formats stand beside their choices, which would otherwise overrun the smallest window.
const EXPORT_WIDTH: f32 = 640.0;
/// Between a dialog's contents and the window's edge, at the least.
const MARGIN: f32 = 24.0;

pub(crate) enum Dialog {
    Gallery(Gallery),
    Path(PathPrompt, Purpose),
    Export(PathPrompt, Box<Subject>),
    Import(Box<Importing>),
    /// A file that was dropped on an ensemble.
    Dropped(PathBuf),
    Unsaved(Paper, Pending),
    /// With what is being worked out, in words.
    UnderWay(&'static str, Pending),
    /// A file that another program has changed, and what is to be done once a paper is saved.
    ChangedOnDisk(Paper, PathBuf, Option<Pending>),
    /// The first is offered first.
    Rescue(Vec<Rescued>),
}

/// What a path is asked for.
pub(crate) enum Purpose {
    Open,
    AddSet,
    Score,
    /// With what is to be done once it is saved.
    Save(Paper, Option<Pending>),
    /// The note of the range that is shown.
    SaveNote,
    Mix(Option<Stems>),
    SceneSound,
}

impl Purpose {
    /// The kind of file that is written, if one is.
    fn output(&self) -> Option<Kind> {
        match self {
            Self::Open | Self::AddSet | Self::Score => None,
            Self::Save(Paper::Proposal | Paper::Design, _) | Self::SaveNote => Some(Kind::Design),
            Self::Save(Paper::Range | Paper::Ensemble, _) => Some(Kind::Ensemble),
            Self::Save(Paper::Scene, _) => Some(Kind::Scene),
            Self::Mix(_) | Self::SceneSound => Some(Kind::Wav),
        }
    }
}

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

    /// Gives the dialog back, if it is still unanswered.
    fn answer_ui(&mut self, ui: &mut Ui, dialog: Dialog) -> Option<Dialog> {
        let context = ui.ctx().clone();
        match dialog {
            Dialog::Gallery(gallery) => {
                let is_adding = self.paper() == Paper::Ensemble;
                let verb = if is_adding { "add as a set" } else { "start from" };
                match gallery.ui(ui, &format!("Pick an instrument to {verb}")) {
                    Some((preset, _)) if is_adding => self.music.add_file(Path::new(preset.name)),
                    Some((_, opened)) => {
                        self.intend(&context, Intent::Take(Found::Design(opened.into())))
                    }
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
                        self.open(&context, &path).unwrap_or_else(|cause| self.notice.warn(cause));
                    }
                    answer => return answer.is_none().then_some(Dialog::Dropped(path)),
                }
            }
            Dialog::Unsaved(paper, mut pending) => {
                let title = self.filed(paper).title();
                let (heading, words) = match paper {
                    Paper::Proposal if self.bench.tune.shows_improvement() => (
                        "Save the proposal?",
                        "has not been accepted. Saving accepts it, in place of the design",
                    ),
                    Paper::Proposal => {
                        ("Save the proposal?", "has been neither accepted nor saved")
                    }
                    Paper::Range => ("Save the range?", "was built, and is not saved"),
                    _ => ("Save your changes?", "has changes that are not saved"),
                };
                ui.heading(heading);
                ui.label(format!("{title} {words}."));
                match buttons_ui(ui, &["Save", "Don't save", "Cancel"]) {
                    Some("Save") => self.save(&context, paper, Some(pending)),
                    Some("Don't save") => {
                        pending.given_up.push(paper);
                        self.pursue(&context, pending);
                    }
                    answer => return answer.is_none().then_some(Dialog::Unsaved(paper, pending)),
                }
            }
            Dialog::UnderWay(words, mut pending) => {
                ui.heading("Stop the work?");
                ui.label(format!("{words} What it has done so far would be lost."));
                match buttons_ui(ui, &["Let it finish", "Stop it"]) {
                    Some("Stop it") => {
                        pending.may_stop = true;
                        self.pursue(&context, pending);
                    }
                    answer => return answer.is_none().then_some(Dialog::UnderWay(words, pending)),
                }
            }
            Dialog::ChangedOnDisk(paper, path, then) => {
                ui.heading("The file has changed on disk");
                ui.label(format!(
                    "Another program has changed {} since it was opened or saved here. Replacing it loses those changes.",
                    path.display()
                ));
                match buttons_ui(ui, &["Save as…", "Replace it", "Cancel"]) {
                    Some("Save as…") => self.ask_for_path(Purpose::Save(paper, then)),
                    Some("Replace it") => self.replace(&context, paper, path, then),
                    answer => {
                        return answer
                            .is_none()
                            .then_some(Dialog::ChangedOnDisk(paper, path, then));
                    }
                }
            }
            Dialog::Rescue(rescued) => return self.rescue_ui(ui, rescued),
        }
        None
    }

    fn path_ui(&mut self, ui: &mut Ui, mut prompt: PathPrompt, purpose: Purpose) -> Option<Dialog> {
        let (heading, extensions): (_, &[_]) = match purpose {
            Purpose::Open => (
                "Open a design, a drawing, an ensemble, a scene or a score",
                &["json", "svg", "dxf", "mid", "midi"],
            ),
            Purpose::AddSet => ("Add a design or an ensemble as a set", &["json", "svg", "dxf"]),
            Purpose::Score => ("Open a MIDI file", &["mid", "midi"]),
            Purpose::Save(Paper::Proposal, _) => ("Save the proposal as", &["json"]),
            Purpose::Save(Paper::Range, _) => ("Save the range as", &["json"]),
            Purpose::SaveNote => ("Save this note of the range as", &["json"]),
            Purpose::Save(Paper::Design, _) => ("Save the design as", &["json"]),
            Purpose::Save(Paper::Ensemble, _) => ("Save the ensemble as", &["json"]),
            Purpose::Save(Paper::Scene, _) => ("Save the scene as", &["json"]),
            Purpose::SceneSound => ("Export the scene's sound as", &["wav"]),
            Purpose::Mix(None) => ("Export the mix as", &["wav"]),
            Purpose::Mix(Some(_)) => ("Export the mix, with its stems beside it, as", &["wav"]),
        };
        ui.heading(heading);
        let kind = purpose.output();
        let Some(mut path) = prompt.ui(ui, extensions, kind.is_some())? else {
            return Some(Dialog::Path(prompt, purpose));
        };
        if let Some(kind) = kind {
            path = ending_in(path, extensions[0]);
            let is_own = matches!(purpose, Purpose::Save(paper, _)
                if self.filed(paper).file().is_some_and(|file| SourceFile::at(&path).as_ref() == Some(file)));
            let has_stems = matches!(purpose, Purpose::Mix(Some(_)));
            let stem = (has_stems && !path.exists()).then(|| earlier_stem(&path)).flatten();
            if !is_own && !prompt.may_write(stem.as_ref().unwrap_or(&path), kind) {
                return Some(Dialog::Path(prompt, purpose));
            }
        }
        prompt.complaint = match purpose {
            Purpose::Open => self.open(ui.ctx(), &path).err(),
            Purpose::Score => self.music.choose_score(&path).err().map(|error| error.to_string()),
            Purpose::Save(paper, _) => self.save_to(paper, &path).err(),
            Purpose::SaveNote => self.save_note_to(&path).err(),
            Purpose::AddSet => {
                self.music.add_file(&path);
                None
            }
            Purpose::SceneSound => {
                self.start_export(ui.ctx(), self.stage.export(path), &prompt).err()
            }
            Purpose::Mix(stems) => {
                self.start_export(ui.ctx(), self.music.export(path, stems), &prompt).err()
            }
        };
        if prompt.complaint.is_some() {
            return Some(Dialog::Path(prompt, purpose));
        } else if let Purpose::Save(_, Some(pending)) = purpose {
            self.pursue(ui.ctx(), pending);
        }
        None
    }
}

/// From the right. The first of several is the usual answer.
pub(crate) fn buttons_ui(ui: &mut Ui, labels: &[&'static str]) -> Option<&'static str> {
    let row = |ui: &mut Ui| {
        let button = |label: &'static str| Button::new(label).min_size([84.0, 26.0].into());
        let mut clicked = None;
        for (index, &label) in labels.iter().enumerate() {
            let fill = if index == 0 && labels.len() > 1 {
                ui.visuals().selection.bg_fill
            } else {
                theme::RAISED
            };
            clicked = clicked.or(ui.add(button(label).fill(fill)).clicked().then_some(label));
        }
        clicked
    };
    ui.allocate_ui_with_layout(
        [ui.available_width(), 26.0].into(),
        Layout::right_to_left(Align::Center),
        row,
    )
    .inner
}
