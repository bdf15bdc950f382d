//! One output, from the naming of its file to its arrival.

use std::path::{Path, PathBuf};

use eigentone_export::Picture;
use eigentone_model::{Document, limits};

use super::rule::HOLDS_MEASUREMENTS;
use super::{Fingerprint, Kind, checksum, objection};
use crate::host::{Draft, WriteSeek};
use crate::{Error, Host, Job, Overwrite, paths};

/// An output that takes its name only once it is whole, and vanishes if it is dropped before.
///
/// It is created before the work, so that a bad path is reported at once. What it would replace is
/// judged when it is committed, and earlier too by [`Self::check`].
pub struct PendingFile<'a> {
    /// The output, as the user named it.
    path: PathBuf,
    draft: Box<dyn Draft>,
    kind: Kind,
    host: &'a Host,
    /// The action's reason to keep the file that is there, beyond those of [`objection`].
    reason_to_keep: Option<String>,
    /// The lock and the fingerprint of a document that is updated in place.
    update: Option<Update>,
}

struct Update {
    _lock: Box<dyn Send>,
    /// The file as it was before it was read.
    before: Option<Fingerprint>,
}

impl<'a> PendingFile<'a> {
    /// An output that is to replace none of the action's `inputs`.
    pub fn create(
        path: &Path,
        kind: Kind,
        inputs: &[&Path],
        host: &'a Host,
    ) -> Result<Self, Error> {
        if path.extension().is_some() && crate::file_names::extension(path) != kind.extension() {
            let cause = format!("the name of this output must end in .{}", kind.extension());
            return Err(Error::in_file(path, cause));
        }
        let is_input = inputs.iter().any(|input| host.are_same(input, path));
        let draft = host.files.draft(path).map_err(|error| Error::cannot_write(path, &error))?;
        let reason_to_keep = is_input.then(|| "is an input of this same action".into());
        Ok(Self { path: path.into(), draft, kind, host, reason_to_keep, update: None })
    }

    /// A document that may replace the file that it is made from. If `is_in_place`, this waits for any
    /// other run that is updating the file, so call it before the file is read.
    pub fn for_document(
        path: &Path,
        kind: Kind,
        is_in_place: bool,
        host: &'a Host,
        job: Job<'_>,
    ) -> Result<Self, Error> {
        let mut pending = Self::create(path, kind, &[], host)?;
        if is_in_place {
            let _lock = host.files.lock(path, job)?;
            pending.update = Some(Update { _lock, before: Fingerprint::of(path, host) });
        }
        Ok(pending)
    }

    /// The output for a plot, if one is asked for: SVG if its name says so, and otherwise PNG.
    pub(crate) fn for_plot(
        path: Option<&Path>,
        inputs: &[&Path],
        host: &'a Host,
    ) -> Result<Option<Self>, Error> {
        let create = |path: &Path| match crate::file_names::extension(path).as_str() {
            "svg" => Self::create(path, Kind::Svg, inputs, host),
            "png" | "" => Self::create(path, Kind::Png, inputs, host),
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
        if self.host.overwrite == Overwrite::Anything {
            return Ok(());
        }
        let has_changed = self
            .update
            .as_ref()
            .is_some_and(|update| update.before != Fingerprint::of(&self.path, self.host));
        let reason = (has_changed.then(|| "was changed by another program meanwhile".into()))
            .or_else(|| self.reason_to_keep.clone())
            .or_else(|| {
                objection(&self.path, self.kind, self.host)
                    .filter(|reason| self.update.is_none() || reason != HOLDS_MEASUREMENTS)
            });
        reason.map_or(Ok(()), |reason| Err(Error::Kept { path: self.path.clone(), reason }))
    }

    pub(crate) fn file(&mut self) -> &mut dyn WriteSeek {
        self.draft.file()
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Puts the draft in place.
    pub(crate) fn commit(self) -> Result<(), Error> {
        self.check()?;
        self.draft.commit().map_err(|error| Error::cannot_write(&self.path, &error))
    }

    /// Writes a document and puts it in place. A document that could not be opened again is refused.
    pub(crate) fn save(self, mut document: Document) -> Result<(), Error> {
        let invalid = |fault| Error::in_file(&self.path, format!("was not saved: {fault}"));
        document.validate().map_err(invalid)?;
        paths::make_relative(&mut document, &self.path, self.host);
        let text = document.to_json();
        if text.len() as u64 > limits::DOCUMENT_BYTES {
            let cause = format!(
                "was not saved: it would be larger than the limit of {} MiB; use a mesh with fewer triangles, or fewer notes",
                limits::DOCUMENT_BYTES >> 20
            );
            return Err(Error::in_file(&self.path, cause));
        }
        self.write(text.into_bytes())
    }

    pub(crate) fn draw(self, picture: &Picture) -> Result<(), Error> {
        let is_svg = self.kind == Kind::Svg;
        self.write(if is_svg { picture.to_svg().into_bytes() } else { picture.to_png() })
    }

    /// Writes the whole file and puts it in place. It may be the user's own work, unlike a sound
    /// that can be rendered again, so it reaches the disk before it replaces anything.
    pub fn write(mut self, bytes: Vec<u8>) -> Result<(), Error> {
        let bytes = checksum::sign(self.kind, bytes);
        let written = self.file().write_all(&bytes).and_then(|()| self.draft.sync());
        written.map_err(|error| Error::cannot_write(&self.path, &error))?;
        self.commit()
    }
}
