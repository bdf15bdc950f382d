//! The desktop's own dialog for choosing a file.

use std::path::PathBuf;

use crate::platform::FileRequest;

pub(crate) fn file_dialog(
    FileRequest { folder, extensions, save_as }: FileRequest,
) -> Option<PathBuf> {
    let dialog = rfd::AsyncFileDialog::new().set_directory(folder);
    let file = if extensions.is_empty() {
        pollster::block_on(dialog.pick_folder())
    } else {
        let cases = extensions.iter().flat_map(|ending| [ending.clone(), ending.to_uppercase()]);
        let dialog = dialog.add_filter(extensions.join(", "), &cases.collect::<Vec<_>>());
        match save_as {
            Some(name) => pollster::block_on(dialog.set_file_name(name).save_file()),
            None => pollster::block_on(dialog.pick_file()),
        }
    };
    Some(file?.path().to_owned())
}
