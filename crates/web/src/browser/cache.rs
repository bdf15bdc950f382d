//! The solves that the page's scripts keep between visits.

use std::collections::BTreeSet;
use std::sync::Mutex;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use eigentone_solver::Cache;

use super::messages::{ask, tell};
use super::{lock, threads};
use crate::Topic;

#[derive(Default)]
pub(super) struct PageCache {
    /// The keys that have been stored, so that a miss need not wait for the scripts.
    pub(super) keys: Mutex<BTreeSet<String>>,
}

impl Cache for PageCache {
    fn load(&self, key: &[u8; 32]) -> Option<Vec<u8>> {
        let key = URL_SAFE_NO_PAD.encode(key);
        let is_stored = lock(&self.keys).contains(&key);
        is_stored.then(|| ask(Topic::LoadSolve, &key)).filter(|bytes| !bytes.is_empty())
    }

    fn store(&self, key: &[u8; 32], bytes: &[u8]) {
        let key = URL_SAFE_NO_PAD.encode(key);
        // Only a worker has a way to the storage of solves.
        if threads::is_worker() {
            tell(Topic::KeepSolve, &key, bytes);
            lock(&self.keys).insert(key);
        }
    }

    fn forget(&self, key: &[u8; 32]) {
        let key = URL_SAFE_NO_PAD.encode(key);
        if threads::is_worker() && lock(&self.keys).remove(&key) {
            tell(Topic::KeepSolve, &key, &[]);
        }
    }
}
