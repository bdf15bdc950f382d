//! A thread that works on the newest task that it has been given, and skips those that were overtaken.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, Sender};

use crate::Host;

/// Gives tasks to a background thread, and takes their answers. Dropping it cancels the task under way.
pub struct Worker<Task, Answer> {
    tasks: Option<Sender<(Task, Reply<Answer>)>>,
    answers: Receiver<(u64, Answer)>,
    /// The reply of the newest task.
    reply: Reply<Answer>,
    /// Answers to tasks with a lower number than this are dropped.
    oldest: u64,
    /// A channel that disconnects when the thread ends.
    ended: Receiver<()>,
}

/// A task's link to the worker's owner.
pub struct Reply<Answer> {
    /// The task's number, from 1.
    number: u64,
    cancel: Arc<AtomicBool>,
    answers: Sender<(u64, Answer)>,
    notify: Arc<dyn Fn() + Send + Sync>,
}

impl<Answer> Clone for Reply<Answer> {
    fn clone(&self) -> Self {
        let Self { number, cancel, answers, notify } = self;
        Self {
            number: *number,
            cancel: cancel.clone(),
            answers: answers.clone(),
            notify: notify.clone(),
        }
    }
}

impl<Answer> Reply<Answer> {
    /// Passes on an answer. A task may have several.
    pub fn send(&self, answer: Answer) {
        if self.answers.send((self.number, answer)).is_ok() {
            (self.notify)();
        }
    }

    /// The flag that is raised once the task's answers are no longer wanted.
    pub fn cancel(&self) -> &AtomicBool {
        &self.cancel
    }
}

impl<Task: Send + 'static, Answer: Send + 'static> Worker<Task, Answer> {
    /// Starts the thread. `notify` is called, from there, whenever an answer is ready.
    pub fn new(
        host: &Host,
        notify: impl Fn() + Send + Sync + 'static,
        mut work: impl FnMut(Task, &Reply<Answer>) + Send + 'static,
    ) -> Self {
        let (tasks, given) = mpsc::channel();
        let (answered, answers) = mpsc::channel();
        let (running, ended) = mpsc::channel();
        host.threads.spawn(Box::new(move || {
            let _running = running;
            while let Ok(first) = given.recv() {
                let (task, reply) = given.try_iter().last().unwrap_or(first);
                // A panic costs its task, and the thread goes on to the next.
                let _ = catch_unwind(AssertUnwindSafe(|| work(task, &reply)));
            }
        }));
        let reply = Reply {
            number: 0,
            cancel: Arc::default(),
            answers: answered,
            notify: Arc::new(notify),
        };
        Self { tasks: Some(tasks), answers, reply, oldest: 0, ended }
    }

    /// Gives a task in place of any that is waiting. The task under way is let finish.
    pub fn queue(&mut self, task: Task) {
        self.reply.number += 1;
        if let Some(tasks) = &self.tasks {
            let _ = tasks.send((task, self.reply.clone()));
        }
    }

    /// Gives a task, cancels all earlier ones, and drops their answers.
    pub fn replace(&mut self, task: Task) {
        std::mem::take(&mut self.reply.cancel).store(true, Relaxed);
        self.queue(task);
        self.oldest = self.reply.number;
    }

    /// The next answer that is no older than those before it, if one is ready.
    pub fn next_answer(&mut self) -> Option<Answer> {
        let (number, answer) =
            self.answers.try_iter().find(|(number, _)| *number >= self.oldest)?;
        self.oldest = number;
        Some(answer)
    }

    /// Every answer that is ready, the oldest first.
    pub fn answers(&mut self) -> impl Iterator<Item = Answer> {
        std::iter::from_fn(|| self.next_answer())
    }

    /// Whether the last answer that was taken is to the newest task.
    pub(super) fn is_up_to_date(&self) -> bool {
        self.oldest == self.reply.number
    }

    /// How many tasks have been given.
    pub(super) fn task_count(&self) -> u64 {
        self.reply.number
    }

    /// Waits for the last task to end. No later task is done.
    pub fn finish(&mut self) {
        self.tasks = None;
        let _ = self.ended.recv();
    }
}

impl<Task, Answer> Drop for Worker<Task, Answer> {
    fn drop(&mut self) {
        self.reply.cancel.store(true, Relaxed);
    }
}
