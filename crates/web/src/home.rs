//! The settings and the recovery copies, which the page's scripts store.
//!
//! A recovery copy is one line of JSON that says where the work belongs and how to undo it, and then the document.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::mpsc::{self, Sender};

use eigentone_model::Document;
use eigentone_workflow::Error;
use eigentone_workflow::home::{Home, Settings};
use eigentone_workflow::host::Threads;
use eigentone_workflow::recovery::{CopyHeader, RecoveredWork, Recovery, UnsavedWork};

use crate::{Tell, Topic};

/// A recovery copy's key, and what the copy is to hold.
type Change = (String, Option<UnsavedWork>);

/// What a browser keeps for the studio.
pub struct PageHome {
    settings: Settings,
    /// The copies that no open tab owns, each with its key.
    left_behind: RefCell<Vec<(String, Vec<u8>)>>,
    /// The start of the key of each new copy, which no other tab has.
    tab: String,
    copy_count: Cell<usize>,
    /// The way to the thread that writes the copies, since a mesh's would stall the page.
    changes: Sender<Change>,
    tell: Tell,
}

impl PageHome {
    /// A home with the stored settings, and with no copies to recover.
    pub fn new(tab: String, settings: &[u8], threads: &dyn Threads, tell: Tell) -> Self {
        let (changes, asked) = mpsc::channel::<Change>();
        let store = tell.clone();
        threads.spawn(Box::new(move || {
            while let Ok(first) = asked.recv() {
                // One that could not be opened again leaves the last copy in place.
                let can_open = |(_, work): &Change| {
                    work.as_ref().is_none_or(|work| work.document.validate().is_ok())
                };
                let latest: BTreeMap<_, _> =
                    [first].into_iter().chain(asked.try_iter()).filter(can_open).collect();
                for (key, work) in latest {
                    store(Topic::KeepRecovery, &key, &work.map(encode).unwrap_or_default());
                }
            }
        }));
        let settings = Settings::from_json(settings);
        Self { settings, left_behind: RefCell::default(), tab, copy_count: 0.into(), changes, tell }
    }

    /// Adds a copy that an earlier visit left.
    pub fn restore(&mut self, key: String, copy: Vec<u8>) {
        self.left_behind.get_mut().push((key, copy));
    }

    fn recovery(&self, key: String) -> Box<dyn Recovery> {
        Box::new(StoredCopy { key, changes: self.changes.clone() })
    }
}

fn encode(UnsavedWork { document, origin, undo_steps }: UnsavedWork) -> Vec<u8> {
    let header = serde_json::to_string(&CopyHeader::new(origin, undo_steps)).unwrap_or_default();
    format!("{header}\n{}", document.to_json()).into_bytes()
}

fn decode(copy: &[u8]) -> Option<(Document, CopyHeader)> {
    let (header, document) = copy.split_at(copy.iter().position(|&byte| byte == b'\n')?);
    Some((Document::parse(document).ok()?, serde_json::from_slice(header).unwrap_or_default()))
}

impl Home for PageHome {
    fn load_settings(&self) -> Settings {
        self.settings.clone()
    }

    fn save_settings(&self, settings: &Settings) -> Result<(), Error> {
        let text = serde_json::to_vec(settings)
            .map_err(|error| Error::in_file(Path::new("settings"), error))?;
        (self.tell)(Topic::KeepSettings, "", &text);
        Ok(())
    }

    fn new_recovery(&self) -> Result<Box<dyn Recovery>, Error> {
        let number = self.copy_count.replace(self.copy_count.get() + 1);
        Ok(self.recovery(format!("{}/{number}", self.tab)))
    }

    fn recover(&self) -> Vec<RecoveredWork> {
        let work = |(key, copy): (String, Vec<u8>)| {
            let (document, header) = decode(&copy)?;
            Some(header.recovered(document, self.recovery(key)))
        };
        let mut recovered: Vec<_> = self.left_behind.take().into_iter().filter_map(work).collect();
        recovered.sort_by_key(|work| work.origin.role);
        recovered
    }
}

struct StoredCopy {
    key: String,
    changes: Sender<Change>,
}

impl Recovery for StoredCopy {
    fn keep(&mut self, work: Option<UnsavedWork>) {
        let _ = self.changes.send((self.key.clone(), work));
    }

    /// The scripts do the storing, and warn of its failures themselves.
    fn failure(&mut self) -> Option<Error> {
        None
    }
}
