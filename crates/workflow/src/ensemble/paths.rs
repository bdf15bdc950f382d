//! The files that an ensemble names, which must still be found when it moves to another folder.

use std::path::{Path, PathBuf};

use eigentone_model::{Design, Ensemble};

/// Makes each path absolute, for an ensemble that was read from a file.
pub(crate) fn anchor(ensemble: &mut Ensemble, file: &Path) {
    let folder = folder(file);
    paths(ensemble).for_each(|path| *path = folder.join(&*path).display().to_string());
}

/// The same for a design.
pub(crate) fn anchor_design(design: &mut Design, file: &Path) {
    room(design)
        .into_iter()
        .for_each(|path| *path = folder(file).join(&*path).display().to_string());
}

/// Makes relative each path that is in or below the folder of the file that it will be written to.
pub(crate) fn release(ensemble: &mut Ensemble, file: &Path) {
    let folder = folder(file);
    for path in paths(ensemble) {
        if let Ok(rest) = Path::new(path).strip_prefix(&folder) {
            *path = rest.display().to_string();
        }
    }
}

fn folder(file: &Path) -> PathBuf {
    let file = std::path::absolute(file).unwrap_or(file.into());
    let folder = file.parent().unwrap_or(Path::new(""));
    folder.canonicalize().unwrap_or(folder.into())
}

fn paths(ensemble: &mut Ensemble) -> impl Iterator<Item = &mut String> {
    let members = ensemble.sets.iter_mut().flat_map(|set| &mut set.members);
    let rooms = members.filter_map(|member| room(&mut member.design));
    rooms.chain(&mut ensemble.effects.room).chain(&mut ensemble.score)
}

fn room(design: &mut Design) -> Option<&mut String> {
    design.sound.as_mut()?.effects.room.as_mut()
}
