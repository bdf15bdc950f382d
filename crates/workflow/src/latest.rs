//! A thread that works on the newest task it has been given, and skips those that it overtook.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

pub(crate) struct Latest<T> {
    tasks: Sender<T>,
    thread: JoinHandle<()>,
}

impl<T: Send + 'static> Latest<T> {
    pub(crate) fn new(mut work: impl FnMut(T) + Send + 'static) -> Self {
        let (tasks, given) = mpsc::channel();
        let thread = std::thread::spawn(move || {
            while let Ok(first) = given.recv() {
                work(given.try_iter().last().unwrap_or(first));
            }
        });
        Self { tasks, thread }
    }

    pub(crate) fn give(&self, task: T) {
        let _ = self.tasks.send(task);
    }

    /// Waits for the last task. If it is dropped instead, the thread ends in its own time.
    pub(crate) fn finish(self) {
        drop(self.tasks);
        let _ = self.thread.join();
    }
}

/// The same for work that has an answer, which a window can ask for in each frame.
pub struct Answerer<Task, Answer> {
    tasks: Latest<Task>,
    answers: Receiver<Answer>,
}

impl<Task: Send + 'static, Answer: Send + 'static> Answerer<Task, Answer> {
    /// `wake` is called, from another thread, whenever an answer is ready.
    pub fn new(
        mut work: impl FnMut(Task) -> Answer + Send + 'static,
        wake: impl Fn() + Send + 'static,
    ) -> Self {
        let (answered, answers) = mpsc::channel();
        let tasks = Latest::new(move |task| answered.send(work(task)).map_or((), |()| wake()));
        Self { tasks, answers }
    }

    /// Starts on a task, in place of any that is waiting.
    pub fn give(&self, task: Task) {
        self.tasks.give(task);
    }

    /// The newest answer, if there has been one since the last call.
    pub fn answer(&self) -> Option<Answer> {
        self.answers.try_iter().last()
    }
}
