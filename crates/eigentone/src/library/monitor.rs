//! Following a call's progress, and cancelling it.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

type Listener = dyn Fn(Progress) + Send + Sync;

/// A link to the calls whose settings it is given to. Its clones cancel the same calls.
///
/// ```
/// use std::sync::mpsc;
///
/// use eigentone::{Design, ErrorKind, Monitor, Tuning};
///
/// let (sender, stages) = mpsc::channel();
/// let monitor = Monitor::new().on_progress(move |progress| _ = sender.send(progress.stage()));
/// let tuning = Tuning::to("C2..C7").monitor(&monitor);
/// let build = std::thread::spawn(move || Design::open("marimba")?.build(&tuning));
///
/// println!("{}", stages.recv()?);
/// monitor.cancel();
/// assert_eq!(build.join().unwrap().unwrap_err().kind(), ErrorKind::Cancelled);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Monitor {
    pub(super) is_cancelled: Arc<AtomicBool>,
    /// The assertion keeps each type of settings `UnwindSafe`, which a caller may rely on.
    listener: Option<Arc<AssertUnwindSafe<Box<Listener>>>>,
}

impl Monitor {
    /// A monitor that has not cancelled anything, and that reports no progress.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the function that is given each step of progress. It is called from any thread, and should be quick.
    pub fn on_progress(self, listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(AssertUnwindSafe(Box::new(listener)))), ..self }
    }

    /// Ends each call that has this monitor, now or later, with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub(super) fn report(&self, progress: eigentone_workflow::Progress) {
        self.listener.iter().for_each(|listener| (listener.0)(Progress(progress)));
    }
}

impl fmt::Debug for Monitor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Monitor")
            .field("is_cancelled", &self.is_cancelled)
            .finish_non_exhaustive()
    }
}

/// How far one stage of a call has come. See [`Monitor`].
#[derive(Debug, Clone, Copy)]
pub struct Progress(eigentone_workflow::Progress);

impl Progress {
    /// What is being done, such as "Tuning". The wording may change from one release to the next.
    pub fn stage(&self) -> &'static str {
        self.0.stage
    }

    /// The share of the stage that is done, from 0 to 1, or `None` if the stage cannot be divided.
    pub fn fraction(&self) -> Option<f64> {
        self.0.fraction
    }
}
