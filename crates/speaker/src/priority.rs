//! Real-time priority for a device's thread on Linux. Other systems' audio libraries see to that themselves.
//!
//! A device that is not paced, such as a file, would spin a core at that priority and starve the machine. So the
//! thread is promoted only once its callbacks have been seen to keep time.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::stream::PriorityOutcome;

/// The callbacks are watched for this long.
const WATCHED: Duration = Duration::from_millis(500);
/// A paced device runs no further than this ahead of the clock, even with the longest buffers.
const MAX_LEAD_S: f64 = 4.0;

/// The state that a stream's callback and its watcher share.
pub(crate) struct Priority {
    rate_hz: u32,
    started: Instant,
    frames: AtomicU64,
    #[cfg(target_os = "linux")]
    thread: OnceLock<Option<audio_thread_priority::RtPriorityThreadInfo>>,
    outcome: OnceLock<PriorityOutcome>,
}

impl Priority {
    pub(crate) fn new(rate_hz: u32) -> Self {
        Self {
            rate_hz,
            started: Instant::now(),
            frames: 0.into(),
            #[cfg(target_os = "linux")]
            thread: OnceLock::new(),
            outcome: OnceLock::new(),
        }
    }

    /// Counts a callback's frames, on the device's thread.
    pub(crate) fn on_callback(&self, frames: usize) {
        self.frames.fetch_add(frames as u64, Relaxed);
        #[cfg(target_os = "linux")]
        self.thread.get_or_init(|| audio_thread_priority::get_current_thread_info().ok());
    }

    /// Promotes the device's thread once it has kept time, from any other thread, and says what has come of that.
    pub(crate) fn watch(&self) -> Option<PriorityOutcome> {
        let elapsed = self.started.elapsed();
        if self.outcome.get().is_none() && elapsed > WATCHED {
            let lead_s =
                self.frames.load(Relaxed) as f64 / f64::from(self.rate_hz) - elapsed.as_secs_f64();
            let outcome = if lead_s < MAX_LEAD_S {
                self.promote()?
            } else {
                Err("the device does not keep time")
            };
            let _ = self.outcome.set(outcome);
        }
        self.outcome.get().copied()
    }

    #[cfg(target_os = "linux")]
    fn promote(&self) -> Option<PriorityOutcome> {
        // The thread keeps its priority until it ends, so the handle that would demote it is not needed.
        let promoted = audio_thread_priority::promote_thread_to_real_time(
            (*self.thread.get()?)?,
            0,
            self.rate_hz,
        );
        Some(
            promoted
                .map(drop)
                .map_err(|_| "this user has no rtprio limit, which the audio group usually gives"),
        )
    }

    #[cfg(not(target_os = "linux"))]
    fn promote(&self) -> Option<PriorityOutcome> {
        None
    }
}

#[test]
fn a_device_that_runs_ahead_of_the_clock_is_never_promoted() {
    let priority = Priority { started: Instant::now() - 2 * WATCHED, ..Priority::new(48_000) };
    priority.on_callback(48_000 * 60);
    assert_eq!(priority.watch(), Some(Err("the device does not keep time")));
}
