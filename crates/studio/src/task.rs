//! One piece of long work in the background, with its progress and a button that stops it.

use std::sync::{Arc, Mutex, PoisonError};

use eframe::egui::{Context, Id, Ui};
use eigentone_instrument::{Warnings, guarded};
use eigentone_workflow::host::thread_pool;
use eigentone_workflow::workers::Worker;
use eigentone_workflow::{Error, Host, Job, Progress};

/// The name under which egui keeps the host's way to have the window drawn.
const WAKE: &str = "wake";

/// A sentence that says what some work did, and any warnings.
pub(crate) type Summary = (String, Warnings);

/// The work of writing some files.
pub(crate) trait Export:
    FnOnce(&Host, Job<'_>) -> Result<Summary, Error> + Send + 'static
{
}
impl<F: FnOnce(&Host, Job<'_>) -> Result<Summary, Error> + Send + 'static> Export for F {}

/// A [`Worker`] with one job, which sends messages. The job is cancelled when this is dropped.
pub(crate) struct Task<Message> {
    worker: Worker<(), Result<Message, Error>>,
    progress: Arc<Mutex<Option<Progress>>>,
}

/// A function that has the window drawn again, for a worker to call when it has an answer.
pub(crate) fn waker(context: &Context) -> impl Fn() + Clone + Send + Sync + 'static {
    let context = context.clone();
    let wake = context.data(|data| data.get_temp::<fn()>(Id::unique(WAKE)));
    move || wake.map_or_else(|| context.request_repaint(), |wake| wake())
}

/// Has every later [`waker`] call a function of the host's.
pub(crate) fn wake_with(context: &Context, wake: fn()) {
    context.data_mut(|data| data.insert_temp(Id::unique(WAKE), wake));
}

impl<Message: Send + 'static> Task<Message> {
    /// Starts `run`, which is given a way to send messages on the way, and returns the last one.
    pub(crate) fn start(
        context: &Context,
        host: &Host,
        run: impl FnOnce(&Host, Job<'_>, &(dyn Fn(Message) + Sync)) -> Result<Message, Error>
        + Send
        + 'static,
    ) -> Self {
        let progress = Arc::new(Mutex::new(None));
        let latest = progress.clone();
        let report =
            move |step| *latest.lock().unwrap_or_else(PoisonError::into_inner) = Some(step);
        let mut run = Some((run, host.clone()));
        let mut worker = Worker::new(host, waker(context), move |(), reply| {
            let Some((run, host)) = run.take() else { return };
            let job = Job { progress: Some(&report), ..host.job(reply.cancel()) };
            // In the shared pool, the design's solves would queue until the whole task had ended.
            let pool = thread_pool(&*host.threads, rayon::current_num_threads());
            let send = |message| reply.send(Ok(message));
            reply.send(pool.install(|| guarded(|| run(&host, job, &send))));
        });
        worker.queue(());
        Self { worker, progress }
    }

    /// The next message, if one has arrived.
    pub(crate) fn next_message(&mut self) -> Option<Result<Message, Error>> {
        self.worker.next_answer()
    }

    /// Shows the task's progress, and returns whether the user has stopped it.
    pub(crate) fn ui(&self, ui: &mut Ui) -> bool {
        let is_stopped = ui.button("Stop").clicked();
        ui.spinner();
        let progress = *self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        ui.label(progress.map_or(String::new(), |Progress { stage, fraction }| {
            fraction.map_or(stage.into(), |done| format!("{stage}, {:.0}%", (100.0 * done).floor()))
        }));
        is_stopped
    }
}

#[test]
fn a_panic_is_told_as_an_error() {
    let mut task =
        Task::<()>::start(&Context::default(), &eigentone_host::on_cpu(), |_, _, _| panic!());
    task.worker.finish();
    assert!(task.next_message().unwrap().unwrap_err().to_string().contains("a bug"));
}

#[test]
fn a_task_that_holds_all_of_its_threads_lets_other_solves_run() {
    let barrier = Arc::new(std::sync::Barrier::new(rayon::current_num_threads() + 1));
    let held = barrier.clone();
    let mut task = Task::start(&Context::default(), &eigentone_host::on_cpu(), move |_, _, _| {
        rayon::broadcast(|_| (held.wait(), held.wait()));
        Ok(())
    });
    barrier.wait();
    let (sender, answer) = std::sync::mpsc::channel();
    rayon::spawn(move || _ = sender.send(()));
    let has_run = answer.recv_timeout(std::time::Duration::from_secs(60)).is_ok();
    barrier.wait();
    task.worker.finish();
    assert!(has_run);
}
