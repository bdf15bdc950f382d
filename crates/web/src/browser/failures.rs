//! What a panic and a failed allocation do.

use std::cell::Cell;

use eigentone_solver::OutOfMemory;

use super::messages::tell;
use crate::Topic;

thread_local! {
    static IS_SILENT: Cell<bool> = const { Cell::new(false) };
}

/// Has both unwind, so that each costs one piece of work.
pub(super) fn set_hooks() {
    std::panic::set_hook(Box::new(|panic| {
        if !IS_SILENT.get() {
            tell(Topic::Log, &panic.to_string(), &[]);
        }
    }));
    // The panic's hook is skipped, since it allocates more.
    std::alloc::set_alloc_error_hook(|_| std::panic::resume_unwind(Box::new(OutOfMemory)));
}

/// Keeps this thread's panics out of the log. An audio worklet cannot decode text.
pub(super) fn silence_this_thread() {
    IS_SILENT.set(true);
}
