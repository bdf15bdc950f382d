//! The one way into CUDA, which is shut before the process ends.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

use crate::fault::CudaError;

/// A GPU that has hung must not keep the program from ending.
const SHUT_TIMEOUT: Duration = Duration::from_secs(3);

/// The way into CUDA, which a program shuts before it ends. Its clones are the same gate.
///
/// NVRTC crashes if the process ends while another thread is in it.
#[derive(Debug, Clone, Default)]
pub struct Gate(Arc<State>);

#[derive(Debug, Default)]
struct State {
    is_shut: AtomicBool,
    calls_inside: AtomicUsize,
}

impl Gate {
    /// Waits for the calls that have passed this gate to return, and holds up later ones for good.
    pub fn shut(&self) {
        let State { is_shut, calls_inside } = &*self.0;
        is_shut.store(true, SeqCst);
        let start = Instant::now();
        while calls_inside.load(SeqCst) > 0 && start.elapsed() < SHUT_TIMEOUT {
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Runs calls into CUDA. cudarc looks each function up as it is first called, and panics if a
    /// library lacks it.
    pub(crate) fn guarded<T>(
        &self,
        work: impl FnOnce() -> Result<T, CudaError>,
    ) -> Result<T, String> {
        let State { is_shut, calls_inside } = &*self.0;
        calls_inside.fetch_add(1, SeqCst);
        let outcome = (!is_shut.load(SeqCst)).then(|| catch_unwind(AssertUnwindSafe(work)));
        calls_inside.fetch_sub(1, SeqCst);
        match outcome {
            Some(Ok(outcome)) => outcome.map_err(|CudaError(cause)| cause),
            Some(Err(panic)) => {
                Err(panic.downcast().map_or("a call into CUDA broke down".into(), |words| *words))
            }
            None => loop {
                std::thread::park();
            },
        }
    }
}
