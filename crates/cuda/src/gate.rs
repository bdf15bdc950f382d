//! The one way into CUDA, which is shut before the process ends.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use crate::fault::CudaError;

/// A GPU that has hung must not keep the program from ending.
const PATIENCE: Duration = Duration::from_secs(3);

static IS_SHUT: AtomicBool = AtomicBool::new(false);
static INSIDE: AtomicUsize = AtomicUsize::new(0);

/// Waits for calls into CUDA to return, and holds up later ones for good. NVRTC crashes if the
/// process ends while another thread is in it.
pub fn shut() {
    IS_SHUT.store(true, SeqCst);
    let start = Instant::now();
    while INSIDE.load(SeqCst) > 0 && start.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// Runs calls into CUDA. cudarc looks each function up as it is first called, and panics if a
/// library lacks it.
pub(crate) fn guarded<T>(work: impl FnOnce() -> Result<T, CudaError>) -> Result<T, String> {
    INSIDE.fetch_add(1, SeqCst);
    let outcome = (!IS_SHUT.load(SeqCst)).then(|| catch_unwind(AssertUnwindSafe(work)));
    INSIDE.fetch_sub(1, SeqCst);
    match outcome {
        Some(Ok(outcome)) => outcome.map_err(|fault| fault.0),
        Some(Err(panic)) => {
            Err(panic.downcast().map_or("a call into CUDA broke down".into(), |words| *words))
        }
        None => loop {
            std::thread::park();
        },
    }
}
