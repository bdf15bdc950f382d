//! Solving each edit in the background.
//!
//! Previews have threads of their own, so that none queues behind the steps of a refinement. An edit
//! that an exact law covers is not solved at all, and any other learns from the last full solve.

use std::cell::LazyCell;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use eigentone_geometry::Part;
use eigentone_instrument::live::{KeptSolve, SolvedDesign, Stage};
use eigentone_instrument::{Error, guarded};
use eigentone_modal::{PreviousRefinement, Scaling};
use eigentone_model::{Design, Invalid};

use super::keeper::SolveKeeper;
use super::{Reply, Worker};
use crate::Host;
use crate::host::thread_pool;

/// A drag must pause this long before its shape is refined.
const DRAG_DELAY: Duration = Duration::from_millis(120);

/// How many final answers are kept.
const MAX_FINISHED: usize = 3;

/// A stage of a solve, or why the design has none.
pub type Answer = Result<Arc<SolvedDesign>, Invalid>;

/// Answers edits without ever making its caller wait.
pub struct DesignWorker {
    previews: Worker<Edit, Answer>,
    /// The machine on which the next edit is solved.
    pub host: Host,
    is_busy: bool,
    /// Cancels the refinement of the last edit, which even a drag does.
    stop_refining: Arc<AtomicBool>,
}

/// What earlier edits leave to later ones.
#[derive(Default)]
struct EarlierSolves {
    /// The last answer whose modes were solved, and not scaled.
    solved: Option<Arc<SolvedDesign>>,
    previous_refinement: Option<Arc<PreviousRefinement>>,
    /// The last few final answers, the latest first, so that an undo or the other of two sides is heard at once.
    finished: Vec<Arc<SolvedDesign>>,
    /// Stores the latest final answer for the next run, if that is wanted.
    keeper: Option<SolveKeeper>,
}

/// An edit that has had its first answer.
struct Previewed {
    parts: Vec<Part>,
    /// The first answer, if an exact law made it the refined one already.
    scaled: Option<Scaled>,
}

/// A refined answer that an exact law gave.
struct Scaled {
    refined: Arc<SolvedDesign>,
    /// The solved design that `refined` was scaled from.
    earlier: Arc<SolvedDesign>,
    scaling: Scaling,
}

struct Edit {
    design: Design,
    is_dragged: bool,
    stop_refining: Arc<AtomicBool>,
    host: Host,
}

/// An edit that is being solved.
struct Task {
    edit: Edit,
    earlier_solves: Arc<Mutex<EarlierSolves>>,
    reply: Reply<Answer>,
}

impl DesignWorker {
    /// Starts the threads. `notify` is called, from another thread, whenever an answer is ready.
    pub fn new(host: &Host, notify: impl Fn() + Send + Sync + 'static) -> Self {
        Self::start(host, None, notify)
    }

    /// As [`Self::new`], and the latest final answer is also kept in the host's cache, and taken from there.
    pub fn keeping_last_solve(host: &Host, notify: impl Fn() + Send + Sync + 'static) -> Self {
        Self::start(host, Some(SolveKeeper::new(host)), notify)
    }

    fn start(
        host: &Host,
        keeper: Option<SolveKeeper>,
        notify: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let refine = |(task, previewed): (Task, Previewed), _: &Reply<()>| task.refine(previewed);
        let mut refinements = Worker::new(host, || {}, refine);
        let threads = host.threads.clone();
        // The pool is built on the worker's thread, since a browser's window counts only itself as a thread.
        let pool =
            LazyCell::new(move || thread_pool(&*threads, rayon::current_num_threads().min(4)));
        let earlier_solves = Arc::new(Mutex::new(EarlierSolves { keeper, ..Default::default() }));
        let previews = Worker::new(host, notify, move |edit, reply| {
            let task =
                Task { edit, earlier_solves: Arc::clone(&earlier_solves), reply: reply.clone() };
            if let Some(previewed) = pool.install(|| task.preview()) {
                refinements.queue((task, previewed));
            }
        });
        Self { previews, host: host.clone(), is_busy: false, stop_refining: Arc::default() }
    }

    /// Starts on a design, and cancels the work on the last. Within a drag the preview under way is
    /// let finish, or edits that came faster than previews would leave nothing to show.
    pub fn edit(&mut self, design: &Design, is_dragged: bool) {
        self.is_busy = true;
        std::mem::take(&mut self.stop_refining).store(true, Relaxed);
        let stop_refining = self.stop_refining.clone();
        let edit =
            Edit { design: design.clone(), is_dragged, stop_refining, host: self.host.clone() };
        if is_dragged { self.previews.queue(edit) } else { self.previews.replace(edit) }
    }

    /// The next answer that is newer than all before it, if one is ready.
    pub fn answer(&mut self) -> Option<Answer> {
        let answer = self.previews.next_answer()?;
        let is_last = !answer.as_ref().is_ok_and(|solved| solved.stage < Stage::Audible);
        self.is_busy = !(self.previews.is_up_to_date() && is_last);
        Some(answer)
    }

    /// Whether more answers are to come.
    pub fn is_busy(&self) -> bool {
        self.is_busy
    }

    /// How many edits the worker has been asked to solve.
    pub fn edits(&self) -> u64 {
        self.previews.task_count()
    }
}

impl EarlierSolves {
    /// A final answer that serves a design, which then counts as the latest.
    fn finished_for(&mut self, design: &Design) -> Option<Arc<SolvedDesign>> {
        let serves = |solved: &Arc<SolvedDesign>| {
            SolvedDesign::inputs(&solved.design) == SolvedDesign::inputs(design)
        };
        let index = self.finished.iter().position(serves)?;
        let solved = self.finished.remove(index);
        self.finish(solved.clone(), false);
        Some(solved)
    }

    /// Takes note of an answer, for later edits to learn from.
    fn add(&mut self, solved: &Arc<SolvedDesign>, is_from_cache: bool) {
        if !solved.is_scaled {
            let refinement = solved.previous_refinement().cloned().map(Arc::new);
            self.previous_refinement = refinement.or(self.previous_refinement.take());
            self.solved = Some(solved.clone());
        }
        if solved.stage == Stage::Audible {
            self.finish(solved.clone(), is_from_cache);
        }
    }

    fn finish(&mut self, solved: Arc<SolvedDesign>, is_from_cache: bool) {
        self.keeper.iter_mut().for_each(|keeper| keeper.keep(solved.clone(), is_from_cache));
        self.finished.insert(0, solved);
        self.finished.truncate(MAX_FINISHED);
    }
}

impl Drop for DesignWorker {
    fn drop(&mut self) {
        self.stop_refining.store(true, Relaxed);
    }
}

impl Task {
    /// Sends an edit's first answer, and gives `None` if there is no more to solve.
    fn preview(&self) -> Option<Previewed> {
        let parts = self.attempt(|| {
            self.edit.design.validate().and_then(|()| Part::all_of(&self.edit.design))
        })?;
        if let Some(unsolved) = SolvedDesign::unsolved(&self.edit.design) {
            self.reply.send(Ok(unsolved.into()));
            return None;
        }
        if let Some(finished) = self.earlier_solves().finished_for(&self.edit.design) {
            self.reply.send(Ok(finished));
            return None;
        }
        let job = self.edit.host.job(self.reply.cancel());
        let earlier = self.earlier_solves().solved.clone();
        if let Some(earlier) = earlier
            && let Some(scaling) = earlier.scaling(&self.edit.design, &parts)
        {
            let scaled =
                || earlier.scaled(&scaling, &self.edit.design, &parts, Stage::Refined, job);
            if let Ok(refined) = self.attempt(|| Ok(scaled().map(Arc::new)))? {
                self.reply.send(Ok(refined.clone()));
                return Some(Previewed {
                    parts,
                    scaled: Some(Scaled { refined, earlier, scaling }),
                });
            }
        }
        // A shape that is beyond the coarse mesh may yet be refined, so a failure is not passed on.
        let preview = self.attempt(|| Ok(SolvedDesign::preview(&self.edit.design, &parts, job)))?;
        preview.into_iter().for_each(|solved| self.reply.send(Ok(solved.into())));
        Some(Previewed { parts, scaled: None })
    }

    fn refine(&self, Previewed { parts, scaled }: Previewed) {
        self.edit.host.threads.sleep(if self.edit.is_dragged {
            DRAG_DELAY
        } else {
            Duration::ZERO
        });
        let cancel = &self.edit.stop_refining;
        let stage = |solve: &dyn Fn() -> Result<SolvedDesign, eigentone_modal::Error>| {
            let solve = || match (!cancel.load(Relaxed)).then(solve) {
                Some(Ok(solved)) => Ok(Some(Arc::new(solved))),
                Some(Err(error)) if !error.is_cancelled() => {
                    Err(Invalid::new("body", error.to_string()))
                }
                _ => Ok(None),
            };
            let solved = self.attempt(solve).flatten()?;
            self.earlier_solves().add(&solved, false);
            self.reply.send(Ok(solved.clone()));
            Some(solved)
        };
        let design = &self.edit.design;
        let job = self.edit.host.job(cancel);
        let refined = match scaled {
            Some(Scaled { earlier, scaling, .. }) if earlier.stays_audible(&scaling) => {
                stage(&|| earlier.scaled(&scaling, design, &parts, Stage::Audible, job));
                None
            }
            Some(Scaled { refined, .. }) => Some(refined),
            None if let Some(restored) = self.restored(&parts) => {
                self.earlier_solves().add(&restored, true);
                return self.reply.send(Ok(restored));
            }
            None => {
                let previous_refinement = self.earlier_solves().previous_refinement.clone();
                stage(&|| {
                    SolvedDesign::refined(design, &parts, previous_refinement.as_deref(), job)
                })
            }
        };
        refined.and_then(|refined| stage(&|| refined.audible(job)));
    }

    /// The final answer that an earlier run kept for this design.
    fn restored(&self, parts: &[Part]) -> Option<Arc<SolvedDesign>> {
        let Edit { design, stop_refining, host, .. } = &self.edit;
        let job = host.job(stop_refining);
        self.earlier_solves().keeper.as_ref()?;
        // An entry that cannot be restored is solved again.
        let restore = || {
            Ok::<_, Error>(
                KeptSolve::of(design, job).and_then(|kept| kept.restore(design, parts, job)),
            )
        };
        guarded(restore).ok()?.map(Arc::new)
    }

    fn earlier_solves(&self) -> MutexGuard<'_, EarlierSolves> {
        self.earlier_solves.lock().expect("nothing panics while it is held")
    }

    /// Runs some work, and sends any failure as the answer.
    fn attempt<T>(&self, work: impl FnOnce() -> Result<T, Invalid>) -> Option<T> {
        match guarded(|| work().map_err(Error::Document)) {
            Ok(value) => return Some(value),
            Err(Error::Document(fault)) => self.reply.send(Err(fault)),
            Err(Error::Cancelled) => {}
            Err(error) => self.reply.send(Err(Invalid::new("", error.to_string()))),
        }
        None
    }
}
