//! The queue of tasks on the ensemble, which run one at a time.

use eframe::egui::Context;
use eigentone_model::{Ensemble, Set};
use eigentone_workflow::ensemble::RemadeNote;
use eigentone_workflow::{Error, Host, Job};

use crate::task::Task;

pub(super) type QueuedTask = Box<dyn FnOnce(&Host, Job<'_>) -> Result<Message, Error> + Send>;

pub(super) struct TaskQueue {
    pub(super) context: Context,
    pub(super) task: Option<Task<Message>>,
    /// The tasks that have yet to start, in order.
    pub(super) waiting: Vec<QueuedTask>,
}

pub(super) enum Message {
    /// A set to add, with any warning.
    Set(Box<Set>, Option<String>),
    /// The ensemble before and after an action, the bodies that were tuned if any were sought, and
    /// warnings.
    Remade(Box<[Ensemble; 2]>, Option<Vec<RemadeNote>>, Vec<String>),
}

impl TaskQueue {
    pub(super) fn new(context: &Context) -> Self {
        Self { context: context.clone(), task: None, waiting: Vec::new() }
    }

    pub(super) fn stop(&mut self) {
        self.task = None;
        self.waiting.clear();
    }

    pub(super) fn add(
        &mut self,
        task: impl FnOnce(&Host, Job<'_>) -> Result<Message, Error> + Send + 'static,
    ) {
        self.waiting.push(Box::new(task));
    }
}
