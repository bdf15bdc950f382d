//! Solving each edit in the background.
//!
//! Previews have threads of their own, so that none queues behind the steps of a refinement. An edit
//! that an exact law covers is not solved at all, and any other learns from the last full solve.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use eigentone_geometry::Part;
use eigentone_modal::{Means, Precedent, Scaling};
use eigentone_model::{Design, Invalid};

use super::{Ringing, Stage};
use crate::backend::Compute;
use crate::latest::Latest;

/// A drag must rest this long before its shape is refined.
const REST: Duration = Duration::from_millis(120);

/// A stage of a solve, or why the design has none.
pub type Answer = Result<Arc<Ringing>, Invalid>;

/// Answers edits without ever making its caller wait.
pub struct Solver {
    previews: Latest<Task>,
    answers: Receiver<(u64, Answer)>,
    outbox: Outbox,
    memory: Arc<Mutex<Memory>>,
    /// Where the next edit is solved.
    pub compute: Arc<Compute>,
    /// Counted from 1.
    edits: u64,
    /// Answers to edits before this one are of no use.
    oldest: u64,
    is_busy: bool,
    /// One flag serves all the previews of a drag.
    stop_preview: Arc<AtomicBool>,
    stop_refining: Arc<AtomicBool>,
}

#[derive(Clone)]
struct Outbox {
    answers: Sender<(u64, Answer)>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

/// What earlier edits leave to later ones.
#[derive(Default)]
struct Memory {
    /// The last answer whose modes were solved, and not scaled.
    solved: Option<Arc<Ringing>>,
    precedent: Option<Arc<Precedent>>,
}

/// An edit that has had its first answer.
struct Begun {
    parts: Vec<Part>,
    /// If that was already the refined one: itself, what it was scaled from, and how.
    scaled: Option<(Arc<Ringing>, Arc<Ringing>, Scaling)>,
}

struct Task {
    memory: Arc<Mutex<Memory>>,
    edit: u64,
    design: Design,
    is_dragged: bool,
    stop_preview: Arc<AtomicBool>,
    stop_refining: Arc<AtomicBool>,
    outbox: Outbox,
    compute: Arc<Compute>,
}

impl Solver {
    /// `wake` is called, from another thread, whenever an answer is ready.
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        let refinements = Latest::new(|(task, begun): (Task, Begun)| task.refine(begun));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads().min(4));
        let pool = pool.build().expect("a few threads can be started");
        let previews = Latest::new(move |task: Task| {
            if let Some(begun) = pool.install(|| task.preview()) {
                refinements.give((task, begun));
            }
        });
        let (sender, answers) = mpsc::channel();
        Self {
            previews,
            answers,
            outbox: Outbox { answers: sender, wake: Arc::new(wake) },
            memory: Arc::default(),
            compute: Arc::default(),
            edits: 0,
            oldest: 0,
            is_busy: false,
            stop_preview: Arc::default(),
            stop_refining: Arc::default(),
        }
    }

    /// Starts on a design, and cancels the work on the last. Within a drag the preview under way is
    /// let finish, or edits that came faster than previews would leave nothing to show.
    pub fn edit(&mut self, design: &Design, is_dragged: bool) {
        (self.edits, self.is_busy) = (self.edits + 1, true);
        std::mem::take(&mut self.stop_refining).store(true, Relaxed);
        if !is_dragged {
            std::mem::take(&mut self.stop_preview).store(true, Relaxed);
            self.oldest = self.edits;
        }
        self.previews.give(Task {
            memory: self.memory.clone(),
            edit: self.edits,
            design: design.clone(),
            is_dragged,
            stop_preview: self.stop_preview.clone(),
            stop_refining: self.stop_refining.clone(),
            outbox: self.outbox.clone(),
            compute: self.compute.clone(),
        });
    }

    /// The next answer that is newer than all before it, if one is ready.
    pub fn answer(&mut self) -> Option<Answer> {
        let (edit, answer) = self.answers.try_iter().find(|answer| answer.0 >= self.oldest)?;
        let is_last = !answer.as_ref().is_ok_and(|ringing| ringing.stage < Stage::Audible);
        (self.oldest, self.is_busy) = (edit, edit < self.edits || !is_last);
        Some(answer)
    }

    /// Whether more answers are to come.
    pub fn is_busy(&self) -> bool {
        self.is_busy
    }

    /// The edits that it has been asked to solve.
    pub fn edits(&self) -> u64 {
        self.edits
    }
}

impl Drop for Solver {
    fn drop(&mut self) {
        self.stop_preview.store(true, Relaxed);
        self.stop_refining.store(true, Relaxed);
    }
}

impl Task {
    /// None if there is no more to solve.
    fn preview(&self) -> Option<Begun> {
        let parts =
            self.attempt(|| self.design.validate().and_then(|()| Part::all_of(&self.design)))?;
        if let Some(unsolved) = Ringing::unsolved(&self.design) {
            self.send(Ok(unsolved.into()));
            return None;
        }
        let (means, earlier) = (self.means(&self.stop_preview), self.memory().solved.clone());
        if let Some(earlier) = earlier
            && let Some(scaling) = earlier.scaling(&self.design, &parts)
        {
            let scaled = || earlier.scaled(&scaling, (&self.design, &parts), Stage::Refined, means);
            if let Ok(refined) = self.attempt(|| Ok(scaled().map(Arc::new)))? {
                self.send(Ok(refined.clone()));
                return Some(Begun { parts, scaled: Some((refined, earlier, scaling)) });
            }
        }
        // A shape that is beyond the coarse mesh may yet be refined, so a failure is not passed on.
        let preview = self.attempt(|| Ok(Ringing::preview(&self.design, &parts, means)))?;
        preview.into_iter().for_each(|ringing| self.send(Ok(ringing.into())));
        Some(Begun { parts, scaled: None })
    }

    fn refine(&self, Begun { parts, scaled }: Begun) {
        std::thread::sleep(if self.is_dragged { REST } else { Duration::ZERO });
        let cancel = &self.stop_refining;
        let stage = |solve: &dyn Fn() -> Result<Ringing, eigentone_modal::Error>| {
            let solve = || match (!cancel.load(Relaxed)).then(solve) {
                Some(Ok(ringing)) => Ok(Some(Arc::new(ringing))),
                Some(Err(error)) if !error.is_cancelled() => {
                    Err(Invalid::new("body", error.to_string()))
                }
                _ => Ok(None),
            };
            let ringing = self.attempt(solve).flatten()?;
            if !ringing.is_scaled {
                let mut memory = self.memory();
                memory.precedent =
                    ringing.precedent().cloned().map(Arc::new).or(memory.precedent.take());
                memory.solved = Some(ringing.clone());
            }
            self.send(Ok(ringing.clone()));
            Some(ringing)
        };
        let (design, means) = (&self.design, self.means(cancel));
        let refined = match scaled {
            Some((_, earlier, scaling)) if earlier.stays_audible(&scaling) => {
                stage(&|| earlier.scaled(&scaling, (design, &parts), Stage::Audible, means));
                None
            }
            Some((refined, ..)) => Some(refined),
            None => {
                let precedent = self.memory().precedent.clone();
                stage(&|| Ringing::refined(design, &parts, precedent.as_deref(), means))
            }
        };
        refined.and_then(|refined| stage(&|| refined.audible(means)));
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().expect("nothing panics while it is held")
    }

    fn means<'a>(&'a self, cancel: &'a AtomicBool) -> Means<'a> {
        Means { dense: Some(&*self.compute), ..cancel.into() }
    }

    /// Sends any failure as the answer.
    fn attempt<T>(&self, work: impl FnOnce() -> Result<T, Invalid>) -> Option<T> {
        crate::guarded(work).map_err(|fault| self.send(Err(fault))).ok()
    }

    fn send(&self, answer: Answer) {
        if self.outbox.answers.send((self.edit, answer)).is_ok() {
            (self.outbox.wake)();
        }
    }
}
