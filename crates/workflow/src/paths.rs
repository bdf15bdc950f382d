//! The files that a document names, which must still be found when it moves to another folder.

use std::path::{MAIN_SEPARATOR, Path};

use eigentone_model::{Design, Document};

use crate::Host;
use crate::presets::SCORES;

/// Makes each path absolute, for a document that was read from a file.
pub(crate) fn make_absolute(document: &mut Document, file: &Path, host: &Host) {
    prefix_folder(paths(document), file, host);
}

/// Makes absolute the path of a room that was typed into a design.
pub fn make_paths_absolute(design: &mut Design, file: &Path, host: &Host) {
    prefix_folder(room(design), file, host);
}

fn prefix_folder<'a>(paths: impl IntoIterator<Item = &'a mut String>, file: &Path, host: &Host) {
    let folder = host.folder_of(file);
    paths.into_iter().for_each(|path| *path = folder.join(&*path).display().to_string());
}

/// Makes relative each path that is in or below the folder of the file that it will be written to.
pub(crate) fn make_relative(document: &mut Document, file: &Path, host: &Host) {
    let folder = host.folder_of(file);
    for path in paths(document) {
        if let Ok(rest) = Path::new(path).strip_prefix(&folder) {
            // Every system reads a path with slashes, and only Windows reads its own.
            *path = rest.display().to_string().replace(MAIN_SEPARATOR, "/");
        }
    }
}

fn paths(document: &mut Document) -> Vec<&mut String> {
    let ensemble = match document {
        Document::Design(design) => return Vec::from_iter(room(design)),
        Document::Scene(scene) => return Vec::from_iter(&mut scene.effects.room),
        Document::Ensemble(ensemble) => &mut **ensemble,
    };
    let members = ensemble.sets.iter_mut().flat_map(|set| &mut set.members);
    let rooms = members.filter_map(|member| room(&mut member.design));
    let is_file =
        |name: &&mut String| SCORES.iter().all(|score| !score.name.eq_ignore_ascii_case(name));
    rooms.chain(&mut ensemble.effects.room).chain(ensemble.score.as_mut().filter(is_file)).collect()
}

fn room(design: &mut Design) -> Option<&mut String> {
    design.sound.as_mut()?.effects.room.as_mut()
}
