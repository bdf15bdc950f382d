//! One output, from the naming of its file to its arrival.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use eigentone_export::Picture;
use eigentone_model::Document;
use tempfile::NamedTempFile;

use super::lock::UpdateLock;
use super::{Fingerprint, Kind, Overwrite, cannot_write, checksum, drafts, objection};
use crate::{Error, Job, files, paths};

/// An output that takes its name only once it is whole, and vanishes if it is dropped before.
///
/// It is created before the work, so that a bad path is reported at once. What it would replace is
/// judged when it is committed, and earlier too by [`Self::check`].
pub(crate) struct PendingFile {
    /// As the user gave it.
    path: PathBuf,
    /// With links followed, so that a link stays one.
    target: PathBuf,
    draft: NamedTempFile,
    kind: Kind,
    overwrite: Overwrite,
    /// The action's own reason to keep the file that is there.
    reason_to_keep: Option<String>,
    /// Present for a document that is updated in place, with its file as it was before it was read.
    update: Option<(UpdateLock, Option<Fingerprint>)>,
}

impl PendingFile {
    /// An output that is to replace none of the action's `inputs`.
    pub(crate) fn create(
        path: &Path,
        kind: Kind,
        inputs: &[&Path],
        overwrite: Overwrite,
    ) -> Result<Self, Error> {
        if path.extension().is_some() && files::extension(path) != kind.extension() {
            let cause = format!("the name of this output must end in .{}", kind.extension());
            return Err(Error::in_file(path, cause));
        }
        let is_input = inputs.iter().any(|input| files::are_same(input, path));
        let (target, draft) = draft_for(path).map_err(|error| cannot_write(path, &error))?;
        let reason_to_keep = is_input.then(|| "is an input of this same action".into());
        Ok(Self { path: path.into(), target, draft, kind, overwrite, reason_to_keep, update: None })
    }

    /// A document that may replace the file that it is made from. If `is_in_place`, this waits for any
    /// other run that is updating the file, so call it before the file is read.
    pub(crate) fn for_document(
        path: &Path,
        kind: Kind,
        is_in_place: bool,
        job: Job<'_>,
    ) -> Result<Self, Error> {
        let mut pending = Self::create(path, kind, &[], job.overwrite)?;
        if is_in_place {
            let lock = UpdateLock::acquire(&pending.target, job)?;
            pending.update = Some((lock, Fingerprint::of(&pending.target)));
        }
        Ok(pending)
    }

    /// For a picture, if one is asked for: SVG if its name says so, and otherwise PNG.
    pub(crate) fn for_plot(
        path: Option<&Path>,
        inputs: &[&Path],
        overwrite: Overwrite,
    ) -> Result<Option<Self>, Error> {
        let create = |path: &Path| match files::extension(path).as_str() {
            "svg" => Self::create(path, Kind::Svg, inputs, overwrite),
            "png" | "" => Self::create(path, Kind::Png, inputs, overwrite),
            _ => Err(Error::in_file(path, "the name of this output must end in .png or .svg")),
        };
        path.map(create).transpose()
    }

    /// Keeps the file that is there, unless anything may be replaced. `reason` follows its name.
    pub(crate) fn keep_existing(&mut self, reason: impl Into<String>) {
        self.reason_to_keep = Some(reason.into());
    }

    /// Refuses now what would be refused at the end. Call it once the input is known to be sound,
    /// and before any long work or any other output of the action.
    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.overwrite == Overwrite::Anything {
            return Ok(());
        }
        let has_changed =
            self.update.as_ref().is_some_and(|(_, read)| *read != Fingerprint::of(&self.target));
        let reason = (has_changed.then(|| "was changed by another program meanwhile".into()))
            .or_else(|| self.reason_to_keep.clone())
            .or_else(|| objection(&self.target, self.kind));
        reason.map_or(Ok(()), |reason| Err(Error::Kept { path: self.path.clone(), reason }))
    }

    pub(crate) fn file(&self) -> &File {
        self.draft.as_file()
    }

    pub(crate) fn failure(&self, error: &io::Error) -> Error {
        cannot_write(&self.path, error)
    }

    /// Puts the draft in place.
    pub(crate) fn commit(self) -> Result<(), Error> {
        self.check()?;
        self.draft
            .persist(&self.target)
            .map(drop)
            .map_err(|failure| cannot_write(&self.path, &failure.error))
    }

    /// A document that could not be opened again is refused.
    pub(crate) fn save(self, mut document: Document) -> Result<(), Error> {
        let unfit = |fault| Error::in_file(&self.path, format!("was not saved: {fault}"));
        document.validate().map_err(unfit)?;
        paths::release(&mut document, &self.path);
        self.write(document.to_json().into_bytes())
    }

    pub(crate) fn draw(self, picture: &Picture) -> Result<(), Error> {
        let is_svg = self.kind == Kind::Svg;
        self.write(if is_svg { picture.to_svg().into_bytes() } else { picture.to_png() })
    }

    /// Writes the whole file and puts it in place. It may be the user's own work, unlike a sound
    /// that can be rendered again, so it reaches the disk before it replaces anything.
    pub(crate) fn write(self, bytes: Vec<u8>) -> Result<(), Error> {
        let bytes = checksum::sign(self.kind, bytes);
        let written = self.file().write_all(&bytes).and_then(|()| self.file().sync_all());
        written.map_err(|error| self.failure(&error))?;
        self.commit()
    }
}

/// The file that a path leads to, and an empty draft beside that file.
fn draft_for(path: &Path) -> io::Result<(PathBuf, NamedTempFile)> {
    let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let existing = fs::metadata(&target).ok();
    let is_replaceable =
        existing.as_ref().is_none_or(|file| file.is_file() && !file.permissions().readonly());
    let folder = target
        .parent()
        .filter(|_| is_replaceable)
        .ok_or_else(|| io::Error::other("it is read-only, or not a plain file"))?;
    // `File::create_new` gives the usual permissions, where a temporary file's are private.
    let draft = tempfile::Builder::new()
        .prefix(drafts::PREFIX)
        .make_in(folder, |draft| File::create_new(draft))?;
    drafts::register(draft.path());
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    Ok((target, draft))
}

#[test]
fn a_document_that_changes_during_its_update_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("plank.json");
    let plank = include_str!("../../../../instruments/plank.json");
    fs::write(&path, plank).unwrap();
    let pending = PendingFile::for_document(&path, Kind::Design, true, Job::plain()).unwrap();
    let edited = plank.replace("padauk", "maple");
    fs::write(&path, &edited).unwrap();
    let refusal = pending.write(plank.into()).unwrap_err().to_string();
    assert!(refusal.contains("changed by another program"), "{refusal}");
    assert_eq!(fs::read_to_string(&path).unwrap(), edited);
}
