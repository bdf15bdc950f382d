//! Noticing that the document's file has been saved.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use crate::contents::Loaded;
use crate::shared::Shared;

const INTERVAL: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(super) struct Watcher {
    watched: Option<Arc<Loaded>>,
    /// When the file was last seen to have been written.
    modified: Option<SystemTime>,
    looked_at: Duration,
}

impl Watcher {
    /// Opens the file again if it has been saved with other contents. One that had changed before a project was opened
    /// is only remarked on, since the project must sound as it did.
    pub(super) fn step(&mut self, shared: &Shared) {
        let host = &shared.host;
        let (loaded, is_opening) = {
            let locked = shared.lock();
            (locked.contents.loaded.clone(), locked.opening.is_some())
        };
        if !self.watched.as_ref().is_some_and(|watched| Arc::ptr_eq(watched, &loaded)) {
            self.modified = loaded.modified_at;
            self.watched = Some(loaded.clone());
        } else if is_opening || host.threads.now() < self.looked_at + INTERVAL {
            return;
        }
        self.looked_at = host.threads.now();
        let Some(file) = &loaded.file else { return };
        let Some(modified) = host.files.modified(&file.path) else { return };
        let before = self.modified.replace(modified);
        if before == Some(modified) || !file.has_changed(host) {
            return;
        }
        shared.revise(|locked| match before {
            _ if !Arc::ptr_eq(&locked.contents.loaded, &loaded) => {}
            Some(_) => _ = locked.opening.get_or_insert(file.path.clone().into()),
            None => {
                locked.remark = Some(format!(
                    "{} has changed since this project was saved. The project plays its own copy until that file is opened or saved again.",
                    file.path.display()
                ));
            }
        });
    }
}
