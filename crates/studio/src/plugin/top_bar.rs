//! Choosing what the plug-in plays, and in which tuning.

use std::path::{Path, PathBuf};

use eframe::egui::{Button, Context, Frame, Id, Label, Modal, RichText, ScrollArea, Ui};
use eigentone_daw::{Instance, Status};
use eigentone_workflow::{Error, presets};

use crate::dialogs::path_prompt::PathPrompt;
use crate::fields::{arm_default_button, button_ui};
use crate::file_dialog::file_dialog;
use crate::notice::Notice;
use crate::theme;

const DIALOG_WIDTH: f32 = 480.0;
const NAME_LETTERS: usize = 28;

/// What a file is being chosen for.
struct Asking {
    title: &'static str,
    extensions: &'static [&'static str],
    prompt: PathPrompt,
}

pub(super) struct TopBar {
    asking: Option<Asking>,
    /// The folder of the last file that was chosen.
    folder: Option<PathBuf>,
    open_in_studio: fn(&Instance) -> Result<(), Error>,
}

impl TopBar {
    pub(super) fn new(open_in_studio: fn(&Instance) -> Result<(), Error>) -> Self {
        Self { asking: None, folder: None, open_in_studio }
    }

    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        instance: &Instance,
        status: &Status,
        notice: &mut Notice,
    ) {
        ui.horizontal_centered(|ui| {
            ui.menu_button("Presets", |ui| presets_ui(ui, instance, status));
            if button_ui(
                ui,
                "Open…",
                "Play a design or an ensemble from a file, and again each time that it is saved",
            ) {
                self.ask("Open a design or an ensemble", &["json"], instance, status);
            }
            ui.menu_button("Tuning", |ui| {
                if button_ui(ui, "Scala scale…", "Shift every key to the scale in a .scl file") {
                    self.ask("Open a Scala scale", &["scl"], instance, status);
                }
                if button_ui(
                    ui,
                    "Keyboard map…",
                    "Say which key plays which degree, with a .kbm file",
                ) {
                    self.ask("Open a Scala keyboard map", &["kbm"], instance, status);
                }
                if ui
                    .add_enabled(
                        !status.tuning_names.is_empty(),
                        Button::new("As the bodies are tuned"),
                    )
                    .clicked()
                {
                    instance.clear_tuning();
                }
            });
            ui.add_space(8.0);
            let name =
                ui.label(RichText::new(theme::shortened(&status.name, NAME_LETTERS)).size(15.0));
            if let Some(path) = &status.path {
                name.on_hover_text(path.display().to_string());
            }
            theme::from_right_ui(ui, |ui| {
                if button_ui(
                    ui,
                    "Open in the studio",
                    "Reshape and tune it there. Each time that you save, the change is heard here.",
                ) {
                    match (self.open_in_studio)(instance) {
                        Ok(()) => {
                            notice.info("The studio is opening. Save there to hear a change here.")
                        }
                        Err(error) => notice.error(error),
                    }
                }
                ui.add(Label::new(theme::faint(status.tuning_names.join(", "))).truncate());
            });
        });
    }

    fn ask(
        &mut self,
        title: &'static str,
        extensions: &'static [&'static str],
        instance: &Instance,
        status: &Status,
    ) {
        let beside = status.path.as_deref().and_then(Path::parent).map(Path::to_owned);
        let folder = self
            .folder
            .clone()
            .or(beside)
            .or(instance.host().files.home_folder())
            .unwrap_or_default();
        let prompt = PathPrompt::new(&folder.join(""), instance.host(), file_dialog);
        self.asking = Some(Asking { title, extensions, prompt });
    }

    /// Shows any dialog, and returns whether there is one.
    pub(super) fn dialog_ui(&mut self, context: &Context, instance: &Instance) -> bool {
        let Some(Asking { title, extensions, prompt }) = &mut self.asking else { return false };
        arm_default_button(context);
        let frame = Frame::popup(&context.global_style()).inner_margin(18.0).corner_radius(10);
        let modal = Modal::new(Id::unique("file")).frame(frame).show(context, |ui| {
            ui.set_width(DIALOG_WIDTH);
            ui.spacing_mut().item_spacing.y = 10.0;
            ui.heading(*title);
            prompt.ui(ui, extensions, false)
        });
        if let Some(Some(path)) = &modal.inner {
            instance.open(path);
            self.folder = path.parent().map(Path::to_owned);
        }
        self.asking.take_if(|_| modal.inner != Some(None) || modal.should_close());
        true
    }
}

fn presets_ui(ui: &mut Ui, instance: &Instance, status: &Status) {
    for (group, names) in presets::GROUPS {
        ui.menu_button(group, |ui| {
            ScrollArea::vertical().show(ui, |ui| {
                for preset in names.iter().filter_map(|name| presets::named(Path::new(name))) {
                    let is_present = status.path.is_none()
                        && status.name.replace(' ', "-").eq_ignore_ascii_case(preset.name);
                    let button = Button::selectable(is_present, preset.name)
                        .right_text(theme::faint(preset.about));
                    if ui.add(button).clicked() {
                        instance.open(Path::new(preset.name));
                    }
                }
            });
        });
    }
}
