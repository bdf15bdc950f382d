//! How a caller stops a solve, follows it, and lends it a device.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Dense, Error};

/// What a solve has to work with.
#[derive(Clone, Copy)]
pub struct Means<'a> {
    /// Raise it, from any thread, to stop the solve.
    pub cancel: &'a AtomicBool,
    /// Has the first offer of each problem.
    pub dense: Option<&'a dyn Dense>,
    /// Is told, from any thread, the `step` and roughly what share of it is done.
    pub progress: Option<&'a (dyn Fn(usize, f64) + Sync)>,
    /// Which of the caller's steps this is.
    pub step: usize,
}

impl<'a> From<&'a AtomicBool> for Means<'a> {
    fn from(cancel: &'a AtomicBool) -> Self {
        Self { cancel, dense: None, progress: None, step: 0 }
    }
}

impl Means<'_> {
    /// An error, if the caller has raised the flag.
    pub fn go_on(&self) -> Result<(), Error> {
        if self.cancel.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Passes on the share that is done.
    pub fn tell(&self, share: f64) {
        self.progress.inspect(|progress| progress(self.step, share.min(1.0)));
    }

    /// The same, for work that is too small a part to report on.
    #[must_use]
    pub fn quiet(self) -> Self {
        Self { progress: None, ..self }
    }

    /// Does some work that stands for a stretch of the whole.
    pub fn within<T>(self, stretch: Range<f64>, work: impl FnOnce(Means<'_>) -> T) -> T {
        let tell = |_, share: f64| self.tell(stretch.start + share * (stretch.end - stretch.start));
        work(Means { progress: self.progress.and(Some(&tell)), ..self })
    }
}
