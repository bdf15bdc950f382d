//! Threads that a test can hold back, so that background work lasts as long as the test needs.

use std::sync::{Arc, RwLock};
use std::time::Duration;

use eigentone_workflow::host::Threads;

pub struct GatedThreads {
    pub threads: Arc<dyn Threads>,
    /// A new thread does not begin while this is locked for writing.
    pub gate: Arc<RwLock<()>>,
}

impl Threads for GatedThreads {
    fn spawn(&self, work: Box<dyn FnOnce() + Send>) {
        let gate = self.gate.clone();
        self.threads.spawn(Box::new(move || {
            drop(gate.read());
            work();
        }));
    }

    fn now(&self) -> Duration {
        self.threads.now()
    }

    fn sleep(&self, time: Duration) {
        self.threads.sleep(time);
    }
}
