//! Opening a document in the background. It takes the last one's place only once a note of it can be played.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use eigentone_instrument::ensemble::{SolvedNotes, bodies};
use eigentone_instrument::guarded;
use eigentone_music::{Clip, Room};
use eigentone_workflow::output::SourceFile;
use eigentone_workflow::workers::Worker;
use eigentone_workflow::{Error, Host, Job, ensemble, file_names, source};

use super::Context;
use crate::contents::{Contents, Loaded};
use crate::shared::Shared;

/// A document, with those of its notes that are solved.
type Opened = Result<(Loaded, SolvedNotes), Error>;

pub(super) struct Opener {
    /// Each task is a path, or none just to cancel the last, and the present contents.
    worker: Worker<Option<(Arc<PathBuf>, Contents)>, Option<Opened>>,
    given: Option<Arc<PathBuf>>,
}

impl Opener {
    pub(super) fn new(context: &Context) -> Self {
        let host = context.shared.host.clone();
        let worker = context.worker(move |task: Option<(Arc<PathBuf>, Contents)>, job| {
            task.map(|(path, present)| guarded(|| open(&path, &present, &host, job)))
        });
        Self { worker, given: None }
    }

    /// Returns whether a document is still being opened.
    pub(super) fn step(&mut self, shared: &Shared) -> bool {
        let mut locked = shared.lock();
        if locked.opening.as_ref().map(Arc::as_ptr) != self.given.as_ref().map(Arc::as_ptr) {
            self.given.clone_from(&locked.opening);
            self.worker.replace(self.given.clone().map(|path| (path, locked.contents.clone())));
        }
        match self.worker.next_answer().flatten() {
            Some(Ok((loaded, solved))) => {
                let tuning = locked.contents.tuning.clone();
                locked.replace(Contents {
                    loaded: loaded.into(),
                    tuning,
                    solved: solved.into(),
                    level: None,
                });
                shared.is_dirty.store(true, SeqCst);
            }
            Some(Err(error)) => {
                locked.opening = None;
                locked.fault = Some(error.message());
            }
            None => {}
        }
        locked.opening.is_some()
    }
}

/// Opens a file or a preset. Bodies that the `present` contents have too are not solved again.
fn open(path: &Path, present: &Contents, host: &Host, job: Job<'_>) -> Opened {
    // The file is noted before it is read, so that a save in between is seen as a change.
    let modified_at = host.files.modified(path);
    let file = SourceFile::at(path, host);
    let document = source::document(path, host, job)?;
    let ensemble = ensemble::playable(path, document.clone(), host, job)?;
    let room =
        ensemble.all_effects().room.map(|name| room(name, &present.loaded, host)).transpose()?;
    let name = file_names::name(document.name(), path);
    let loaded = Loaded { name, document, ensemble: ensemble.into(), file, modified_at, room };

    let ensemble = &loaded.ensemble;
    let first = loaded
        .middle_note()
        .ok_or_else(|| Error::in_file(path, "has no body that is switched on"))?;
    let mut solved = present.solved.kept_for(ensemble);
    if solved.last(first).is_none() {
        solved.add(ensemble, &bodies(ensemble, [first]), job);
        job.check_cancelled()?;
    }
    match solved.fault(ensemble, first) {
        Some(cause) => Err(Error::File { path: path.into(), cause: cause.clone() }),
        None => Ok((loaded, solved)),
    }
}

/// A room's sound file. On a machine that lacks it, the copy that came with the project serves.
fn room(name: String, present: &Loaded, host: &Host) -> Result<Arc<[u8]>, Error> {
    let path = Path::new(&name);
    match &present.room {
        Some(kept)
            if !host.exists(path)
                && present.ensemble.all_effects().room.as_ref() == Some(&name) =>
        {
            Ok(kept.clone())
        }
        _ => host.parse(path, Clip::MAX_BYTES, |bytes| Room::parse(bytes).map(|_| bytes.into())),
    }
}
