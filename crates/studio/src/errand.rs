//! Long work on a thread of its own.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use eframe::egui::{Context, Ui};
use eigentone_workflow::backend::Compute;
use eigentone_workflow::{Error, Job, Progress, guarded};

/// It stops when it is dropped.
pub(crate) struct Errand<News> {
    cancel: Arc<AtomicBool>,
    pub(crate) news: mpsc::Receiver<Result<News, Error>>,
    steps: mpsc::Receiver<Progress>,
    progress: Option<Progress>,
}

impl<News: Send + 'static> Errand<News> {
    /// `work` is given a way to tell of its steps, and returns its last news.
    pub(crate) fn start(
        context: &Context,
        compute: Arc<Compute>,
        work: impl FnOnce(Job<'_>, &(dyn Fn(News) + Sync)) -> Result<News, Error> + Send + 'static,
    ) -> Self {
        let ((sender, news), (stepper, steps)) = (mpsc::channel(), mpsc::channel());
        let cancel = Arc::new(AtomicBool::new(false));
        let (own, context) = (cancel.clone(), context.clone());
        std::thread::spawn(move || {
            let tell = |news| sender.send(news).map_or((), |()| context.request_repaint());
            let progress = |progress: Progress| _ = stepper.send(progress);
            let job = Job { progress: &progress, ..Job::unwatched(&own, &compute) };
            tell(guarded(|| work(job, &|news| tell(Ok(news)))));
        });
        Self { cancel, news, steps, progress: None }
    }

    /// Shows how far it has come, and returns whether the user has stopped it.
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

impl<News> Drop for Errand<News> {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}

#[test]
fn a_panic_is_told_as_an_error() {
    let errand = Errand::<()>::start(&Context::default(), Arc::default(), |_, _| panic!());
    assert!(errand.news.recv().unwrap().unwrap_err().to_string().contains("a bug"));
}
