//! Threads, each of which is a worker that shares the page's memory.
//!
//! A worker takes tens of milliseconds to start, so it is kept for later work, and one is always spare.

use std::cell::Cell;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, LazyLock, Mutex, PoisonError};
use std::time::Duration;

use eigentone_workflow::host::Threads;
use rayon::ThreadPoolBuilder;
use wasm_bindgen::prelude::wasm_bindgen;
use web_time::Instant;

use super::messages::tell;
use super::{failures, lock};
use crate::Topic;

/// Each of the solver's threads holds memory, of which a page has little.
const MAX_SOLVER_THREADS: usize = 8;

struct Pool {
    waiting: VecDeque<Box<dyn FnOnce() + Send>>,
    /// The pieces of work that are waiting or under way.
    unfinished: usize,
    /// The workers that have been asked for.
    workers: usize,
}

static POOL: Mutex<Pool> = Mutex::new(Pool { waiting: VecDeque::new(), unfinished: 0, workers: 0 });
static HAS_WORK: Condvar = Condvar::new();
static START: LazyLock<Instant> = LazyLock::new(Instant::now);

thread_local! {
    static IS_WORKER: Cell<bool> = const { Cell::new(false) };
}

pub(super) fn is_worker() -> bool {
    IS_WORKER.get()
}

pub(super) struct Workers;

impl Threads for Workers {
    fn spawn(&self, work: Box<dyn FnOnce() + Send>) {
        let mut pool = lock(&POOL);
        pool.waiting.push_back(work);
        pool.unfinished += 1;
        let missing = (pool.unfinished + 1).saturating_sub(pool.workers);
        pool.workers += missing;
        drop(pool);
        HAS_WORK.notify_one();
        (0..missing).for_each(|_| tell(Topic::StartWorker, "", &[]));
    }

    fn now(&self) -> Duration {
        START.elapsed()
    }

    fn sleep(&self, time: Duration) {
        std::thread::sleep(time);
    }
}

/// Does the pool's work for as long as the page is open. Each worker calls it once.
#[wasm_bindgen]
pub fn work() {
    IS_WORKER.set(true);
    loop {
        let pool = HAS_WORK.wait_while(lock(&POOL), |pool| pool.waiting.is_empty());
        let work = pool.unwrap_or_else(PoisonError::into_inner).waiting.pop_front();
        // The panic's hook has logged it, and the worker goes on to other work.
        let _ = work.map(|work| catch_unwind(AssertUnwindSafe(work)));
        lock(&POOL).unfinished -= 1;
    }
}

/// Starts the solver's threads, and sends [`Topic::Ready`] once they run.
#[wasm_bindgen(js_name = startThreads)]
pub fn start_threads(cores: usize) {
    failures::set_hooks();
    // The window may not wait for the solver's threads, so it does its parallel work alone.
    std::mem::forget(ThreadPoolBuilder::new().num_threads(1).use_current_thread().build());
    Workers.spawn(Box::new(move || {
        let built = ThreadPoolBuilder::new()
            .num_threads(cores.clamp(1, MAX_SOLVER_THREADS))
            .spawn_handler(|thread| {
                Workers.spawn(Box::new(|| thread.run()));
                Ok(())
            })
            .build_global();
        match built {
            Ok(()) => tell(Topic::Ready, "", &[]),
            Err(error) => tell(Topic::Failed, &error.to_string(), &[]),
        }
    }));
}
