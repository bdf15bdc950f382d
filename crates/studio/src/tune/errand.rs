//! A search or a fit on a thread of its own.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use eframe::egui::Context;
use eigentone_model::{Design, Member};
use eigentone_workflow::backend::Compute;
use eigentone_workflow::{
    AdviseReport, BuildReport, CalibrateReport, Error, Job, NoteReport, Progress,
};

/// What it has to tell.
pub(super) enum News {
    Progress(Progress),
    /// A design on the way, and how sharp each of its partials is.
    Step(Design, Vec<f64>),
    Tuned(Design, NoteReport),
    Built(Vec<Member>, BuildReport),
    Calibrated(Design, CalibrateReport),
    Advised(AdviseReport),
    Failed(Error),
}

/// It stops when it is dropped.
pub(super) struct Errand {
    cancel: Arc<AtomicBool>,
    pub(super) news: mpsc::Receiver<News>,
    pub(super) progress: Option<Progress>,
}

impl Errand {
    /// `work` is given a way to tell of its steps, and returns its last news.
    pub(super) fn start(
        context: &Context,
        compute: Arc<Compute>,
        work: impl FnOnce(Job<'_>, &(dyn Fn(News) + Sync)) -> Result<News, Error> + Send + 'static,
    ) -> Self {
        let (cancel, (sender, news)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
        let (own, context) = (cancel.clone(), context.clone());
        std::thread::spawn(move || {
            let tell = |news: News| sender.send(news).map_or((), |()| context.request_repaint());
            let progress = |progress: Progress| tell(News::Progress(progress));
            let job = Job { cancel: &own, progress: &progress, compute: &compute };
            tell(work(job, &tell).unwrap_or_else(News::Failed));
        });
        Self { cancel, news, progress: None }
    }
}

impl Drop for Errand {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}
