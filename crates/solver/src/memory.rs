//! How the limits on a solve's size follow the memory that the machine can address.

/// A browser addresses 4 GB at most, in which previews, sound and the page must fit as well.
const IS_BROWSER: bool = cfg!(target_arch = "wasm32");

/// The words that end a refusal for size, and say where a larger job can be done.
pub const MEMORY_REMARK: &str =
    if IS_BROWSER { " in a browser's memory; the desktop program takes larger jobs" } else { "" };

/// A desktop's limit on some size, as it holds on this machine.
pub const fn memory_limit(on_desktop: usize) -> usize {
    if IS_BROWSER { on_desktop / 4 } else { on_desktop }
}

/// What a host panics with when an allocation fails, so that only the work which asked is lost.
#[derive(Debug, Clone, Copy, thiserror::Error)]
#[error("there is no room for this job{MEMORY_REMARK}")]
pub struct OutOfMemory;
