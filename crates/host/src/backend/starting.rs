//! Starting a backend, and keeping what was measured for `auto`.

use std::io::ErrorKind;
use std::path::Path;

use eigentone_cuda::Gate;
use eigentone_workflow::Error;

use super::compute::{Compute, failure};
use super::{Backend, Record};
use crate::home;

impl Compute {
    /// Starts a backend. Only `cuda` starts the GPU at once, which can take a second or fail.
    pub fn new(backend: Backend, gate: &Gate) -> Result<Self, Error> {
        let mut compute = Self::default();
        compute.backend = backend;
        compute.gate = gate.clone();
        match backend {
            Backend::Auto => {
                match home::folder().map_or(Ok(None), |folder| Record::load(&folder)) {
                    Ok(record) => compute.record = record,
                    Err(error) => compute.add_notice(format!("auto stays on the CPU: {error}")),
                }
            }
            Backend::Cpu => {}
            Backend::Cuda => _ = compute.gpu().map_err(failure)?,
        }
        Ok(compute)
    }
}

const FILE: &str = "gpu.json";

const MAX_BYTES: u64 = 1 << 20;

impl Record {
    /// Reads the record in a folder, or gives `None` if the folder has none.
    pub fn load(folder: &Path) -> Result<Option<Self>, Error> {
        let path = folder.join(FILE);
        let bytes = match crate::home::disk().read(&path, MAX_BYTES) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            read => read.map_err(|error| Error::in_file(&path, error))?,
        };
        serde_json::from_slice(&bytes).map_err(|error| Error::in_file(&path, error))
    }

    pub(super) fn save(&self, folder: &Path) -> Result<(), Error> {
        crate::home::save_json(folder, FILE, self)
    }
}
