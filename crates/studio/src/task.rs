//! Long work on a thread of its own.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use eframe::egui::{Context, Ui};
use eigentone_workflow::backend::Compute;
use eigentone_workflow::{Error, Job, Progress, guarded};

/// What came of an export, and any warnings.
pub(crate) type ExportSummary = (String, Vec<String>);

/// The work of writing some files.
pub(crate) trait Export:
    FnOnce(Job<'_>) -> Result<ExportSummary, Error> + Send + 'static
{
}

impl<F: FnOnce(Job<'_>) -> Result<ExportSummary, Error> + Send + 'static> Export for F {}

/// Work that runs in the background and sends messages. It is cancelled when it is dropped.
pub(crate) struct Task<Message> {
    cancel: Arc<AtomicBool>,
    pub(crate) messages: mpsc::Receiver<Result<Message, Error>>,
    steps: mpsc::Receiver<Progress>,
    progress: Option<Progress>,
}

impl<Message: Send + 'static> Task<Message> {
    /// Starts `run`, which is given a way to send messages on the way, and returns the last one.
    pub(crate) fn start(
        context: &Context,
        compute: Arc<Compute>,
        run: impl FnOnce(Job<'_>, &(dyn Fn(Message) + Sync)) -> Result<Message, Error> + Send + 'static,
    ) -> Self {
        let (sender, messages) = mpsc::channel();
        let (stepper, steps) = mpsc::channel();
        let cancel = Arc::new(AtomicBool::new(false));
        let flag = cancel.clone();
        let context = context.clone();
        std::thread::spawn(move || {
            let tell = |messages| sender.send(messages).map_or((), |()| context.request_repaint());
            let progress = |progress: Progress| _ = stepper.send(progress);
            let job = Job { progress: &progress, ..Job::unwatched(&flag, &compute) };
            tell(guarded(|| run(job, &|messages| tell(Ok(messages)))));
        });
        Self { cancel, messages, steps, progress: None }
    }

    /// Shows the task's progress, and returns whether the user has stopped it.
    pub(crate) fn ui(&mut self, ui: &mut Ui) -> bool {
        self.progress = self.steps.try_iter().last().or(self.progress);
        let is_stopped = ui.button("Stop").clicked();
        ui.spinner();
        ui.label(self.progress.map_or(String::new(), |Progress { stage, done, total }| {
            if total > 1 { format!("{stage}, {}%", 100 * done / total) } else { stage.into() }
        }));
        is_stopped
    }
}

impl<Message> Drop for Task<Message> {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}

#[test]
fn a_panic_is_told_as_an_error() {
    let task = Task::<()>::start(&Context::default(), Arc::default(), |_, _| panic!());
    assert!(task.messages.recv().unwrap().unwrap_err().to_string().contains("a bug"));
}
