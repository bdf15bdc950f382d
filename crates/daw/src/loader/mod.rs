//! The thread that keeps an instance's player supplied. The audio thread cannot wake it, so it also looks round at
//! intervals.

mod building;
mod opening;
mod solving;
mod striking;
mod watching;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use building::Builder;
use eigentone_workflow::Job;
use eigentone_workflow::workers::{Reply, Worker};
use opening::Opener;
use rayon::{ThreadPool, ThreadPoolBuilder};
use solving::Solver;
use striking::Striker;
use watching::Watcher;

use crate::contents::Loaded;
use crate::shared::Shared;

const POLL_INTERVAL: Duration = Duration::from_millis(20);
const BUILDING_THREADS: usize = 2;
/// What the user is told when the voices have had to be solved again.
const RESTARTED: &str = "the sound failed, and its bodies are being solved again";
const BROKEN: &str = "the sound has failed twice, which is a bug; open another preset or file";

/// What all of the loader's parts work with.
#[derive(Clone)]
struct Context {
    shared: Arc<Shared>,
    /// The instance's own threads, so that its solves never queue behind another instance's.
    pool: Arc<ThreadPool>,
    /// The threads that build voices, which must not queue behind a solve either.
    building_pool: Arc<ThreadPool>,
}

impl Context {
    /// A worker on the instance's threads, which wakes the loader with each answer.
    fn worker<Task: Send + 'static, Answer: Send + 'static>(
        &self,
        mut work: impl FnMut(Task, Job<'_>) -> Answer + Send + 'static,
    ) -> Worker<Task, Answer> {
        let Self { shared, pool, .. } = self.clone();
        let waker = shared.waker.clone();
        let host = shared.host.clone();
        let run = move |task: Task, reply: &Reply<Answer>| {
            let job = host.job(reply.cancel());
            let work = &mut work;
            reply.send(pool.install(move || work(task, job)));
        };
        Worker::new(&shared.host, move || _ = waker.send(()), run)
    }
}

/// Has the player stop waiting once the loader has gone, however that came about.
struct Running(Arc<Shared>);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.settled_revision.store(u64::MAX, SeqCst);
    }
}

pub(crate) fn start(shared: Arc<Shared>, wakings: Receiver<()>) {
    let threads = shared.host.threads.clone();
    threads.spawn(Box::new(move || {
        let running = Running(shared.clone());
        let pool =
            |threads: usize| ThreadPoolBuilder::new().num_threads(threads).build().map(Arc::new);
        match pool(0).and_then(|solving| Ok((solving, pool(BUILDING_THREADS)?))) {
            Ok((pool, building_pool)) => {
                Loader::new(Context { shared, pool, building_pool }).run(&wakings)
            }
            Err(error) => {
                shared.lock().fault = Some(format!("no thread can be started: {error}").into())
            }
        }
        drop(running);
    }));
}

struct Loader {
    context: Context,
    watcher: Watcher,
    opener: Opener,
    solver: Solver,
    builder: Builder,
    striker: Striker,
    /// The document whose sound has failed, and how often.
    failures: Option<(Arc<Loaded>, usize)>,
}

impl Loader {
    fn new(context: Context) -> Self {
        Self {
            watcher: Watcher::default(),
            opener: Opener::new(&context),
            solver: Solver::new(&context),
            builder: Builder::default(),
            striker: Striker::new(&context),
            failures: None,
            context,
        }
    }

    fn run(mut self, wakings: &Receiver<()>) {
        let shared = self.context.shared.clone();
        while !shared.is_closed.load(SeqCst) {
            // A change that comes after this is seen in the next round.
            let revision = shared.revision.load(SeqCst);
            if shared.has_failed.swap(false, SeqCst) {
                self.recover();
            }

            match catch_unwind(AssertUnwindSafe(|| self.step())) {
                Ok(true) => shared.settled_revision.store(revision, SeqCst),
                Ok(false) => {}
                Err(_) => self.recover(),
            }
            _ = wakings.recv_timeout(POLL_INTERVAL);
            wakings.try_iter().for_each(drop);
        }
    }

    /// Does what is due, and returns whether the player has all that it will get.
    fn step(&mut self) -> bool {
        let context = &self.context;
        self.watcher.step(&context.shared);
        let is_opening = self.opener.step(&context.shared);
        let loaded = context.shared.lock().contents.loaded.clone();
        if self
            .failures
            .as_ref()
            .is_some_and(|(failed, count)| Arc::ptr_eq(failed, &loaded) && *count > 1)
        {
            return !is_opening;
        }
        self.solver.step(context, is_opening);
        let is_built = self.builder.step(context);
        self.striker.step(&context.shared, &mut self.builder);
        is_built && !is_opening
    }

    /// Solves everything again, in case the stored voices were at fault. A second failure leaves the instance silent.
    fn recover(&mut self) {
        self.context.shared.revise(|locked| {
            let loaded = locked.contents.loaded.clone();
            let earlier = self.failures.take().filter(|(failed, _)| Arc::ptr_eq(failed, &loaded));
            let count = earlier.map_or(1, |(_, count)| count + 1);
            self.failures = Some((loaded, count));
            locked.fault = Some(if count > 1 { BROKEN } else { RESTARTED }.into());
            locked.contents.solved = Arc::default();
            locked.contents.level = None;
        });
        self.builder.forget();
    }
}
