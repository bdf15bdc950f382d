//! Results that are kept in a job's cache, under a hash of what they were computed from.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use eigentone_solver::{Cache, Job};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Names one result in a cache.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CacheKey(pub(crate) [u8; 32]);

impl CacheKey {
    /// The key of no inputs.
    pub(crate) const ROOT: Self = Self([0; 32]);

    /// The key of what is computed from some inputs, or `None` if the job has no cache.
    pub(crate) fn new(inputs: &impl Serialize, job: Job<'_>) -> Option<Self> {
        job.cache.and_then(|_| Self::ROOT.then(inputs))
    }

    /// The key of what is computed from this key's result and some more inputs.
    pub(crate) fn then(self, inputs: &impl Serialize) -> Option<Self> {
        Some(Self(blake3::keyed_hash(&self.0, &serde_json::to_vec(inputs).ok()?).into()))
    }

    pub(crate) fn load<T: DeserializeOwned>(self, job: Job<'_>) -> Option<T> {
        postcard::from_bytes(&job.cache?.load(&self.0)?).ok()
    }

    pub(crate) fn store(self, value: &impl Serialize, job: Job<'_>) {
        if let Some(cache) = job.cache
            && let Ok(bytes) = postcard::to_allocvec(value)
        {
            cache.store(&self.0, &bytes);
        }
    }
}

/// The result that is cached under a key, or else a new one, which is then stored.
pub(crate) fn cached<T: Serialize + DeserializeOwned, E>(
    key: Option<CacheKey>,
    job: Job<'_>,
    compute: impl FnOnce() -> Result<T, E>,
) -> Result<T, E> {
    let Some(key) = key else { return compute() };
    key.load(job).map_or_else(|| compute().inspect(|value| key.store(value, job)), Ok)
}

/// A cache in memory for what is computed from one solve. Those results depend on the signs of the solve's vectors, so
/// they are only ever kept together with the vectors.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct DerivedResults(Mutex<BTreeMap<[u8; 32], Vec<u8>>>);

impl DerivedResults {
    fn entries(&self) -> MutexGuard<'_, BTreeMap<[u8; 32], Vec<u8>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Cache for DerivedResults {
    fn load(&self, key: &[u8; 32]) -> Option<Vec<u8>> {
        self.entries().get(key).cloned()
    }

    fn store(&self, key: &[u8; 32], bytes: &[u8]) {
        self.entries().insert(*key, bytes.into());
    }
}
