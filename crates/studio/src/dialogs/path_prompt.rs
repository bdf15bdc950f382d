//! Asking for a file.

use std::path::{Path, PathBuf};

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{Id, Key, RichText, TextEdit, Ui};
use eigentone_workflow::output::{Kind, objection};
use eigentone_workflow::{Host, Overwrite};

use super::listing::Listing;
use crate::fields::{buttons_ui, is_pressed};
use crate::platform::FileRequest;
use crate::task::Task;
use crate::theme;

/// A path that can be typed, or found with the desktop's own dialog where it has one.
pub(crate) struct PathPrompt {
    text: String,
    pub(crate) error: Option<String>,
    /// An existing file that the user has been warned of.
    confirmed_path: Option<PathBuf>,
    browsing: Option<Task<Option<PathBuf>>>,
    host: Host,
    file_dialog: fn(FileRequest) -> Option<PathBuf>,
    /// Whether a saved file is downloaded, so that there is no folder to browse for.
    is_download: bool,
    is_new: bool,
    listing: Listing,
}

impl PathPrompt {
    pub(crate) fn new(
        path: &Path,
        host: &Host,
        file_dialog: fn(FileRequest) -> Option<PathBuf>,
    ) -> Self {
        Self {
            text: path.display().to_string(),
            error: None,
            confirmed_path: None,
            browsing: None,
            host: host.clone(),
            file_dialog,
            is_download: false,
            is_new: true,
            listing: Listing::default(),
        }
    }

    /// The same prompt, in a page that saves by downloading or in a window that does not.
    pub(crate) fn downloading(self, is_download: bool) -> Self {
        Self { is_download, ..self }
    }

    /// Shows the prompt. Returns `None` if it was cancelled, and otherwise the path if one has just
    /// been given.
    pub(crate) fn ui(
        &mut self,
        ui: &mut Ui,
        extensions: &[&str],
        is_saving: bool,
    ) -> Option<Option<PathBuf>> {
        let field = ui
            .add(TextEdit::singleline(&mut self.text).desired_width(f32::INFINITY).margin(6.0))
            .accessible_name("Path");
        let is_entered = field.lost_focus() && is_pressed(ui, Key::Enter);
        // On a phone, a field with the focus raises the keyboard over the buttons.
        let is_touched = ui.input(|input| input.has_touch_screen());
        if (std::mem::take(&mut self.is_new) && !is_touched) || is_entered {
            field.request_focus();
        } else if field.changed() {
            self.error = None;
            self.confirmed_path = None;
        }
        let path = self.path();
        let is_typing_name = !self.text.trim_end().ends_with(std::path::is_separator);
        let is_download = self.is_download && is_saving;
        let mut is_picked = false;
        if !is_download
            && let Some(picked) = self.listing.ui(ui, &path, is_typing_name, extensions, &self.host)
        {
            self.text = picked.path.display().to_string();
            self.error = None;
            self.confirmed_path = None;
            is_picked = picked.is_final && !is_saving;
            field.request_focus();
            move_cursor_to_end(ui, field.id, &self.text);
        }
        if let Some(error) = &self.error {
            ui.label(RichText::new(error).color(theme::RED));
        }
        if let Some(answer) = self.browsing.as_mut().and_then(Task::next_message) {
            let answer = answer.ok().flatten();
            // The desktop's dialog has asked about replacing it.
            self.browsing = None;
            self.confirmed_path = answer.clone();
            if let Some(path) = &answer {
                self.text = path.display().to_string();
            }
            self.error =
                answer.is_none().then(|| "No file was chosen. You can also type its path.".into());
            return Some(answer);
        }
        let verb = match self.confirmed_path {
            _ if !is_saving => "Open",
            Some(_) => "Replace",
            None if is_download => "Download",
            None => "Save",
        };
        let labels: &[_] =
            if is_download { &[verb, "Cancel"] } else { &[verb, "Browse…", "Cancel"] };
        match buttons_ui(ui, labels) {
            Some("Cancel") => None,
            Some("Browse…") => {
                self.browse(ui, extensions, is_saving);
                Some(None)
            }
            answer => Some(Some(self.path()).filter(|path| {
                (answer.is_some() || is_entered || is_picked)
                    && (is_folder(extensions) || !self.host.is_folder(path))
            })),
        }
    }

    fn browse(&mut self, ui: &Ui, extensions: &[&str], is_saving: bool) {
        let path = self.path();
        let folder = path.ancestors().find(|folder| self.host.is_folder(folder));
        let request = FileRequest {
            folder: folder.unwrap_or(Path::new(".")).into(),
            extensions: extensions
                .iter()
                .filter(|ending| !ending.is_empty())
                .map(|&ending| ending.into())
                .collect(),
            save_as: is_saving
                .then(|| path.file_name().unwrap_or_default().to_string_lossy().into()),
        };
        let file_dialog = self.file_dialog;
        self.browsing =
            Some(Task::start(ui.ctx(), &self.host, move |_, _, _| Ok(file_dialog(request))));
    }

    /// Whether a file may be written: it is new, or the user has been warned of it and has gone on.
    pub(crate) fn may_write(&mut self, path: &Path, kind: Kind) -> bool {
        let may_write = !self.host.exists(path) || self.confirmed_path.as_deref() == Some(path);
        if !may_write {
            let reason = objection(path, kind, &self.host).map(|reason| format!(", and {reason}"));
            let scope = if self.host.is_folder(path) {
                " Its files of the same names will be replaced."
            } else {
                ""
            };
            self.error = Some(format!(
                "{} already exists{}.{scope}",
                path.display(),
                reason.unwrap_or_default()
            ));
            self.confirmed_path = Some(path.into());
        }
        may_write
    }

    /// What the user has agreed to replace.
    pub(crate) fn overwrite(&self) -> Overwrite {
        let has_agreed = self.confirmed_path.as_deref().is_some_and(|path| self.host.exists(path));
        if has_agreed { Overwrite::Anything } else { Overwrite::EarlierOutput }
    }

    /// The typed path as a shell would read it: without quotes, and with `~` for the home folder.
    pub(crate) fn path(&self) -> PathBuf {
        let typed = Path::new(self.text.trim().trim_matches(['"', '\'']));
        let in_home = typed.strip_prefix("~").ok().zip(self.host.files.home_folder());
        in_home.map_or(typed.into(), |(rest, home)| home.join(rest))
    }
}

/// `path`, with `extension` added unless it has that in some letter case. A folder's extension is
/// empty.
pub(crate) fn ending_in(mut path: PathBuf, extension: &str) -> PathBuf {
    let has_extension = path.extension().is_some_and(|typed| typed.eq_ignore_ascii_case(extension));
    if !has_extension && !extension.is_empty() {
        path.as_mut_os_string().push(format!(".{extension}"));
    }
    path
}

fn move_cursor_to_end(ui: &Ui, field: Id, text: &str) {
    if let Some(mut state) = TextEdit::load_state(ui.ctx(), field) {
        state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(text.chars().count()))));
        state.store(ui.ctx(), field);
    }
}

fn is_folder(extensions: &[&str]) -> bool {
    extensions == [""]
}

#[test]
fn a_file_that_is_browsed_to_takes_the_place_of_the_typed_one() {
    use egui_kittest::kittest::Queryable;

    let folder = tempfile::tempdir().unwrap();
    let [typed, chosen] = ["typed.json", "chosen.json"].map(|name| folder.path().join(name));
    [&typed, &chosen].into_iter().for_each(|path| std::fs::write(path, "").unwrap());
    let file_dialog = |request: FileRequest| Some(request.folder.join("chosen.json"));
    let mut prompt = PathPrompt::new(&typed, &eigentone_host::on_cpu(), file_dialog);
    assert!(!prompt.may_write(&typed, Kind::Design));
    let mut window = egui_kittest::Harness::new_ui_state(
        |ui, prompt: &mut PathPrompt| _ = prompt.ui(ui, &["json"], true),
        prompt,
    );
    window.get_by_label("Browse…").click();
    window.run_steps(3);
    while window.state().browsing.is_some() {
        window.step();
    }
    let prompt = window.state_mut();
    assert!(prompt.path() == chosen && prompt.may_write(&chosen, Kind::Design));
    assert!(!prompt.may_write(&typed, Kind::Design));
}
