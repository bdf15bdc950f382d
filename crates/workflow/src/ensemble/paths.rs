//! The files that an ensemble names, which must still be found when it moves to another folder.

use std::path::{Path, PathBuf};

use eigentone_model::{Design, Ensemble};

use crate::presets::SCORES;

/// Makes each path absolute, for an ensemble that was read from a file.
pub fn anchor(ensemble: &mut Ensemble, file: &Path) {
    let folder = folder(file);
    paths(ensemble).for_each(|path| *path = folder.join(&*path).display().to_string());
}

/// Makes the path of a design's room absolute, for one that was read from a file.
pub fn anchor_design(design: &mut Design, file: &Path) {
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
    let is_file =
        |name: &&mut String| SCORES.iter().all(|own| !own.name.eq_ignore_ascii_case(name));
    rooms.chain(&mut ensemble.effects.room).chain(ensemble.score.as_mut().filter(is_file))
}

fn room(design: &mut Design) -> Option<&mut String> {
    design.sound.as_mut()?.effects.room.as_mut()
}
