//! A thread that works on the newest task it has been given, and skips those that it overtook.

use std::sync::mpsc::{self, Sender};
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
