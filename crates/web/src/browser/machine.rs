//! The page as a [`Host`].

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use eigentone_music::Performance;
use eigentone_solver::DenseSolver;
use eigentone_studio::FileRequest;
use eigentone_synth::Accelerator;
use eigentone_workflow::host::{Accelerators, Backend};
use eigentone_workflow::{Host, Overwrite};
use nalgebra::DMatrix;
use wasm_bindgen::prelude::wasm_bindgen;

use super::cache::PageCache;
use super::lock;
use super::messages::{ask_text, tell};
use super::microphone::PageMicrophones;
use super::threads::Workers;
use crate::{PageFiles, Topic};

const NO_CUDA: &str = "a browser has no CUDA";

pub(super) static FILES: LazyLock<PageFiles> = LazyLock::new(|| PageFiles::new(Arc::new(tell)));
static CACHE: LazyLock<Arc<PageCache>> = LazyLock::new(Arc::default);

pub(super) fn host() -> Host {
    Host {
        files: Arc::new(FILES.clone()),
        overwrite: Overwrite::default(),
        cache: CACHE.clone(),
        threads: Arc::new(Workers),
        accelerators: Arc::new(CpuOnly),
        open_speaker: || Err("a page has only the studio's live sound".into()),
        microphones: Arc::new(PageMicrophones),
    }
}

/// Shows the browser's picker, and waits for the file.
pub(super) fn pick_file(request: FileRequest) -> Option<PathBuf> {
    let endings: Vec<_> = request.extensions.iter().map(|ending| format!(".{ending}")).collect();
    ask_text(Topic::PickFile, &endings.join(",")).map(PathBuf::from)
}

/// Puts back a file that an earlier visit kept.
#[wasm_bindgen(js_name = restoreFile)]
pub fn restore_file(name: String, bytes: &[u8]) {
    FILES.restore(name, bytes);
}

/// Notes that an earlier visit kept a solve.
#[wasm_bindgen(js_name = restoreSolve)]
pub fn restore_solve(key: String) {
    lock(&CACHE.keys).insert(key);
}

/// Takes in a file that was picked or dropped, and gives its name in the page.
#[wasm_bindgen(js_name = addFile)]
pub fn add_file(name: &str, bytes: &[u8]) -> Result<String, String> {
    FILES.add(name, bytes).map(|path| path.display().to_string()).map_err(|error| error.to_string())
}

pub(super) struct CpuOnly;

impl DenseSolver for CpuOnly {
    fn takes(&self, _: usize) -> bool {
        false
    }

    fn solve(&self, _: DMatrix<f64>, _: DMatrix<f64>) -> Result<(Vec<f64>, DMatrix<f64>), String> {
        Err(NO_CUDA.into())
    }

    fn fall_back(&self, _: String) -> Result<(), String> {
        Ok(())
    }
}

impl Accelerators for CpuOnly {
    fn backend(&self) -> Backend {
        Backend::Cpu
    }

    fn take_notices(&self) -> Vec<String> {
        Vec::new()
    }

    fn takes_sound(&self, _: &Performance, _: f64) -> bool {
        false
    }

    fn accelerator(&self) -> Result<Box<dyn Accelerator>, String> {
        Err(NO_CUDA.into())
    }
}
