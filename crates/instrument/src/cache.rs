//! Results that are kept in a job's cache, under a hash of what they were computed from.

use eigentone_solver::Job;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Names one result in a cache.
#[derive(Debug, Clone, Copy)]
pub struct CacheKey([u8; 32]);

impl CacheKey {
    /// The key of what is computed from some inputs, or `None` if the job has no cache.
    pub(crate) fn new(inputs: &impl Serialize, job: Job<'_>) -> Option<Self> {
        job.cache.and_then(|_| Self([0; 32]).then(inputs))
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
