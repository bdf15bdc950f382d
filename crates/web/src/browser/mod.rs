//! The parts of the host that exist only in a browser.
//!
//! All threads share one memory, so the state that the scripts reach is in statics. The window's thread and the audio
//! thread may not wait, and `eigentone-site` rewrites their waits as spins.

mod app;
mod audio;
mod cache;
mod failures;
mod inspection;
mod machine;
mod messages;
mod microphone;
mod midi;
mod threads;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks some state that is whole after every statement, so that a panic cannot spoil it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
