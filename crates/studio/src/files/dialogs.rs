//! The questions that the studio stops to ask.

use std::path::{Path, PathBuf};

use eframe::egui::{Align, Button, Context, Frame, Id, Layout, Modal, Ui};
use eigentone_workflow::earlier_stem;
use eigentone_workflow::editing::Found;
use eigentone_workflow::ensemble::Stems;
use eigentone_workflow::home::Rescued;

use super::path_prompt::{PathPrompt, ending_in};
use super::{Intent, Paper};
use crate::design::gallery::Gallery;
use crate::{Studio, theme};

const WIDTH: f32 = 480.0;
/// Its formats stand beside their choices, which would otherwise overrun the smallest window.
const EXPORT_WIDTH: f32 = 640.0;

pub(crate) enum Dialog {
    Gallery(Gallery),
    Path(PathPrompt, Purpose),
    Export(PathPrompt),
    /// A file that was dropped on an ensemble.
    Dropped(PathBuf),
    Unsaved(Paper, Intent),
    /// The last is offered first.
    Rescue(Vec<Rescued>),
}

/// What a path is asked for.
pub(crate) enum Purpose {
    Open,
    AddSet,
    Score,
    /// With what is to be done once it is saved.
    Save(Paper, Option<Intent>),
    Mix(Option<Stems>),
    SceneSound,
}

impl Studio {
    pub(crate) fn dialog_ui(&mut self, context: &Context) {
        let Some(dialog) = self.dialog.take() else { return };
        let frame = Frame::popup(&context.global_style()).inner_margin(18.0).corner_radius(10);
        let id = Id::unique(("dialog", std::mem::discriminant(&dialog)));
        let modal = Modal::new(id).frame(frame).show(context, |ui| {
            ui.set_width(if matches!(dialog, Dialog::Export(_)) { EXPORT_WIDTH } else { WIDTH });
            ui.spacing_mut().item_spacing.y = 10.0;
            self.answer_ui(ui, dialog)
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
            Dialog::Export(prompt) => return self.export_ui(ui, prompt),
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
            Dialog::Unsaved(paper, intent) => {
                ui.heading("Save your changes?");
                ui.label(format!("{} has changes that are not saved.", self.filed(paper).title()));
                match buttons_ui(ui, &["Save", "Don't save", "Cancel"]) {
                    Some("Save") => self.save(&context, paper, Some(intent)),
                    // Until the last question is answered, quitting may still be called off.
                    Some("Don't save") if matches!(intent, Intent::Quit(_)) => {
                        self.intend(&context, Intent::Quit(paper as usize + 1))
                    }
                    Some("Don't save") => {
                        self.filed(paper).forget_changes();
                        self.intend(&context, intent);
                    }
                    answer => return answer.is_none().then_some(Dialog::Unsaved(paper, intent)),
                }
            }
            Dialog::Rescue(mut rescued) => {
                ui.heading("Recover unsaved work?");
                let document = &rescued.last()?.document;
                let name = document
                    .name()
                    .map_or(format!("an untitled {}", document.kind()), String::from);
                ui.label(format!("The studio ended with unsaved changes to {name}."));
                match buttons_ui(ui, &["Recover", "Discard", "Ask next time"]) {
                    Some("Recover") => {
                        let taken = rescued.pop()?;
                        let kind = std::mem::discriminant(&taken.document);
                        rescued.retain(|own| std::mem::discriminant(&own.document) != kind);
                        self.recover(&context, taken);
                    }
                    Some("Discard") => rescued.pop()?.recovery.keep(None),
                    Some(_) => return None,
                    None => {}
                }
                return (!rescued.is_empty()).then_some(Dialog::Rescue(rescued));
            }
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
            Purpose::Save(Paper::Design, _) => ("Save the design as", &["json"]),
            Purpose::Save(Paper::Ensemble, _) => ("Save the ensemble as", &["json"]),
            Purpose::Save(Paper::Scene, _) => ("Save the scene as", &["json"]),
            Purpose::SceneSound => ("Export the scene's sound as", &["wav"]),
            Purpose::Mix(None) => ("Export the mix as", &["wav"]),
            Purpose::Mix(Some(_)) => ("Export the mix, with its stems beside it, as", &["wav"]),
        };
        ui.heading(heading);
        let is_saving =
            matches!(purpose, Purpose::Save(..) | Purpose::Mix(_) | Purpose::SceneSound);
        let Some(mut path) = prompt.ui(ui, extensions, is_saving)? else {
            return Some(Dialog::Path(prompt, purpose));
        };
        if is_saving {
            path = ending_in(path, extensions[0]);
            let is_own = matches!(purpose, Purpose::Save(paper, _)
                if path.canonicalize().is_ok_and(|found| Some(&*found) == self.filed(paper).path()));
            let has_stems = matches!(purpose, Purpose::Mix(Some(_)));
            let stem = (has_stems && !path.exists()).then(|| earlier_stem(&path)).flatten();
            if !is_own && !prompt.may_write(stem.as_ref().unwrap_or(&path)) {
                return Some(Dialog::Path(prompt, purpose));
            }
        }
        prompt.complaint = match purpose {
            Purpose::Open => self.open(ui.ctx(), &path).err(),
            Purpose::Score => self.music.choose_score(&path).err().map(|error| error.to_string()),
            Purpose::Save(paper, _) => self.save_to(paper, &path).err(),
            Purpose::AddSet => {
                self.music.add_file(&path);
                None
            }
            Purpose::SceneSound => self.start_export(ui.ctx(), self.stage.export(path)).err(),
            Purpose::Mix(stems) => {
                self.start_export(ui.ctx(), self.music.export(path, stems)).err()
            }
        };
        if prompt.complaint.is_some() {
            return Some(Dialog::Path(prompt, purpose));
        } else if let Purpose::Save(_, Some(intent)) = purpose {
            self.intend(ui.ctx(), intent);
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
