//! The folders and files under a typed path.

use std::path::{Path, PathBuf};

use eframe::egui::{Button, Frame, RichText, ScrollArea, Ui};
use eigentone_workflow::Host;
use eigentone_workflow::workers::Worker;

use crate::task::waker;
use crate::theme;

const ROW_HEIGHT: f32 = 20.0;
const ROWS: f32 = 7.0;

/// One thing in a folder. Folders sort first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    is_file: bool,
    lowercase_name: String,
    name: String,
}

/// The contents of the folder that was last typed. A folder may be slow to read, so that is done on another thread.
#[derive(Default)]
pub(super) struct Listing {
    reader: Option<Worker<PathBuf, Vec<Entry>>>,
    folder: Option<PathBuf>,
    entries: Vec<Entry>,
}

/// An entry that was clicked.
pub(super) struct Picked {
    pub(super) path: PathBuf,
    /// Whether it is a file, and was double-clicked.
    pub(super) is_final: bool,
}

impl Listing {
    /// Lists the folders at a path and the files with some endings. If the path `ends_in_name`, its folder is listed,
    /// and only the entries that begin so if there are any.
    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        path: &Path,
        ends_in_name: bool,
        extensions: &[&str],
        host: &Host,
    ) -> Option<Picked> {
        let folder = if ends_in_name { path.parent().unwrap_or(path) } else { path };
        let reader = self.reader.get_or_insert_with(|| {
            let files = host.clone();
            Worker::new(host, waker(ui.ctx()), move |folder: PathBuf, reply| {
                reply.send(read(&folder, &files))
            })
        });
        if self.folder.as_deref() != Some(folder) {
            self.folder = Some(folder.into());
            self.entries.clear();
            reader.replace(folder.into());
        }
        reader.answers().for_each(|entries| self.entries = entries);

        let typed = path
            .file_name()
            .filter(|_| ends_in_name)
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let is_wanted = |entry: &&Entry| {
            !entry.is_file
                || entry
                    .lowercase_name
                    .rsplit_once('.')
                    .is_some_and(|(_, ending)| extensions.contains(&ending))
        };
        let mut shown: Vec<_> = self.entries.iter().filter(is_wanted).collect();
        // A whole name filters nothing, so that the list stays put under a double click.
        let is_begun = |entry: &&Entry| entry.lowercase_name.starts_with(&typed);
        if shown.iter().any(is_begun) && shown.iter().all(|entry| entry.lowercase_name != typed) {
            shown.retain(is_begun);
        }
        let above = host.files.resolve(&folder.join(".."));
        let rows_above = usize::from(above != host.files.resolve(&folder.join(".")));
        let mut picked = None;
        Frame::new().fill(theme::CANVAS).corner_radius(5).inner_margin(4).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.spacing_mut().interact_size.y = ROW_HEIGHT;
            ui.spacing_mut().button_padding.y = 0.0;
            let list = ScrollArea::vertical()
                .id_salt(folder)
                .auto_shrink(false)
                .min_scrolled_height(ROWS * ROW_HEIGHT)
                .max_height(ROWS * ROW_HEIGHT);
            list.show_rows(ui, ROW_HEIGHT, shown.len() + rows_above, |ui, rows| {
                for entry in rows.map(|row| row.checked_sub(rows_above).map(|index| shown[index])) {
                    let (label, path) = match entry {
                        None => (theme::faint("The folder above"), above.join("")),
                        Some(Entry { is_file: true, name, .. }) => (name.into(), folder.join(name)),
                        Some(Entry { name, .. }) => (
                            RichText::new(format!("{name}/")).color(theme::BLUE),
                            folder.join(name).join(""),
                        ),
                    };
                    let button = Button::selectable(
                        entry.is_some_and(|entry| entry.lowercase_name == typed),
                        label,
                    )
                    .right_text("")
                    .truncate();
                    let response =
                        ui.add(button.min_size([ui.available_width(), ROW_HEIGHT].into()));
                    if response.clicked() {
                        picked = Some(Picked {
                            path,
                            is_final: response.double_clicked()
                                && entry.is_some_and(|entry| entry.is_file),
                        });
                    }
                }
            });
        });
        picked
    }
}

/// The entries of a folder that are not hidden, in order.
fn read(folder: &Path, host: &Host) -> Vec<Entry> {
    let entry = |path: PathBuf| {
        let name = path.file_name()?.to_str().filter(|name| !name.starts_with('.'))?.to_owned();
        Some(Entry { is_file: !host.is_folder(&path), lowercase_name: name.to_lowercase(), name })
    };
    let mut entries: Vec<_> =
        host.files.list(&folder.join(".")).into_iter().filter_map(entry).collect();
    entries.sort();
    entries
}
