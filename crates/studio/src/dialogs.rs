//! The questions that the studio stops to ask.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};

use eframe::egui::{Align, Button, Context, Frame, Id, Key, Layout, Modal, RichText, TextEdit, Ui};
use eigentone_workflow::home::Rescued;

use crate::filing::Intent;
use crate::gallery::Gallery;
use crate::{Studio, theme};

const WIDTH: f32 = 480.0;

pub(crate) enum Dialog {
    Gallery(Gallery),
    Open(PathPrompt),
    /// With what is to be done once it is saved.
    SaveAs(PathPrompt, Option<Intent>),
    Unsaved(Intent),
    /// The last is offered first.
    Rescue(Vec<Rescued>),
}

/// A path that can be typed, or found with the desktop's own dialog where it has one.
pub(crate) struct PathPrompt {
    text: String,
    pub(crate) complaint: Option<String>,
    /// An existing file that the user has been warned of.
    doomed: Option<PathBuf>,
    browsing: Option<Receiver<Option<PathBuf>>>,
    is_new: bool,
}

impl Studio {
    pub(crate) fn dialog_ui(&mut self, context: &Context) {
        let Some(dialog) = self.dialog.take() else { return };
        let frame = Frame::popup(&context.global_style()).inner_margin(18.0).corner_radius(10);
        let id = Id::unique(("dialog", std::mem::discriminant(&dialog)));
        let modal = Modal::new(id).frame(frame).show(context, |ui| {
            ui.set_width(WIDTH);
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
            Dialog::Gallery(gallery) => match gallery.ui(ui) {
                Some(opened) => self.intend(&context, Intent::Take(opened.into())),
                None => {
                    return buttons_ui(ui, &["Close"])
                        .is_none()
                        .then_some(Dialog::Gallery(gallery));
                }
            },
            Dialog::Open(mut prompt) => {
                ui.heading("Open a design, or an SVG or DXF drawing");
                let Some(path) = prompt.ui(ui, false)? else { return Some(Dialog::Open(prompt)) };
                prompt.complaint = Some(self.open(&context, &path).err()?);
                return Some(Dialog::Open(prompt));
            }
            Dialog::SaveAs(mut prompt, then) => {
                ui.heading("Save the design as");
                let Some(mut path) = prompt.ui(ui, true)? else {
                    return Some(Dialog::SaveAs(prompt, then));
                };
                if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
                {
                    path.as_mut_os_string().push(".json");
                }
                let is_another =
                    path.canonicalize().is_ok_and(|found| Some(found) != self.work.path);
                if is_another && prompt.doomed.as_ref() != Some(&path) {
                    (prompt.complaint, prompt.doomed) =
                        (Some(format!("{} already exists.", path.display())), Some(path));
                } else if let Err(cause) = self.save_to(&path) {
                    prompt.complaint = Some(cause);
                } else {
                    then.into_iter().for_each(|intent| self.intend(&context, intent));
                    return None;
                }
                return Some(Dialog::SaveAs(prompt, then));
            }
            Dialog::Unsaved(intent) => {
                ui.heading("Save your changes?");
                ui.label(format!("{} has changes that are not saved.", self.work.title()));
                match buttons_ui(ui, &["Save", "Don't save", "Cancel"]) {
                    Some("Save") => self.save(&context, Some(intent)),
                    Some("Don't save") => {
                        self.work.forget_changes();
                        self.intend(&context, intent);
                    }
                    answer => return answer.is_none().then_some(Dialog::Unsaved(intent)),
                }
            }
            Dialog::Rescue(mut rescued) => {
                let design = &rescued.last()?.design;
                ui.heading("Recover unsaved work?");
                let name = design.name.as_deref().unwrap_or("an untitled design");
                ui.label(format!("The studio ended with unsaved changes to {name}."));
                match buttons_ui(ui, &["Recover", "Discard", "Ask next time"]) {
                    Some("Recover") => self.recover(rescued.pop()?),
                    Some("Discard") => {
                        rescued.pop()?.recovery.keep(None);
                        return (!rescued.is_empty()).then_some(Dialog::Rescue(rescued));
                    }
                    answer => return answer.is_none().then_some(Dialog::Rescue(rescued)),
                }
            }
        }
        None
    }
}

/// From the right. The first of several is the usual answer.
fn buttons_ui(ui: &mut Ui, labels: &[&'static str]) -> Option<&'static str> {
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

impl PathPrompt {
    pub(crate) fn new(path: &Path) -> Self {
        Self {
            text: path.display().to_string(),
            complaint: None,
            doomed: None,
            browsing: None,
            is_new: true,
        }
    }

    /// `None` if it was cancelled, and otherwise the path if one has just been given.
    fn ui(&mut self, ui: &mut Ui, is_saving: bool) -> Option<Option<PathBuf>> {
        let field = ui
            .add(TextEdit::singleline(&mut self.text).desired_width(WIDTH).margin(6.0))
            .accessible_name("Path");
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if std::mem::take(&mut self.is_new) || is_entered {
            field.request_focus();
        } else if field.changed() {
            (self.complaint, self.doomed) = (None, None);
        }
        if let Some(complaint) = &self.complaint {
            ui.label(RichText::new(complaint).color(theme::RED));
        }
        if let Some(answer) = self.browsing.as_ref().and_then(|browsing| browsing.try_recv().ok()) {
            // The desktop's dialog has asked about replacing it.
            (self.browsing, self.doomed) = (None, answer.clone());
            self.complaint =
                answer.is_none().then(|| "No file was chosen. You can also type its path.".into());
            return Some(answer);
        }
        let verb = [["Open"; 2], ["Save", "Replace"]][usize::from(is_saving)]
            [usize::from(self.doomed.is_some())];
        match buttons_ui(ui, &[verb, "Browse…", "Cancel"]) {
            Some("Cancel") => None,
            Some("Browse…") => {
                self.browsing = Some(browse(ui.ctx().clone(), &self.path(), is_saving));
                Some(None)
            }
            answer => Some(
                Some(self.path()).filter(|path| (answer.is_some() || is_entered) && !path.is_dir()),
            ),
        }
    }

    /// As a shell would read it: without quotes, and with `~` for the home folder.
    fn path(&self) -> PathBuf {
        let typed = Path::new(self.text.trim().trim_matches(['"', '\'']));
        let in_home = typed.strip_prefix("~").ok().zip(std::env::home_dir());
        in_home.map_or(typed.into(), |(rest, home)| home.join(rest))
    }
}

fn browse(context: Context, path: &Path, is_saving: bool) -> Receiver<Option<PathBuf>> {
    let folder = path.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new("."));
    let dialog = rfd::AsyncFileDialog::new().set_directory(folder);
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let (answer, answered) = mpsc::channel();
    std::thread::spawn(move || {
        let file = if is_saving {
            pollster::block_on(
                dialog.add_filter("Designs", &["json"]).set_file_name(name).save_file(),
            )
        } else {
            pollster::block_on(
                dialog
                    .add_filter("Designs and drawings", &["json", "svg", "dxf", "SVG", "DXF"])
                    .pick_file(),
            )
        };
        let _ = answer.send(file.map(|file| file.path().to_owned()));
        context.request_repaint();
    });
    answered
}
