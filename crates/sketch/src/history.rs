//! Undo and redo.

use std::collections::VecDeque;

/// The states that a document has rested in. It compares them whole, so no edit can escape it.
#[derive(Debug, Clone)]
pub struct History<T> {
    past: VecDeque<T>,
    present: T,
    future: Vec<T>,
    most_steps: usize,
}

impl<T: Clone + PartialEq> History<T> {
    /// With nothing to undo.
    pub fn new(state: &T, most_steps: usize) -> Self {
        Self { past: VecDeque::new(), present: state.clone(), future: Vec::new(), most_steps }
    }

    /// Makes one step of all that has changed since the last call.
    pub fn settle(&mut self, state: &T) {
        if *state != self.present {
            self.past.push_back(std::mem::replace(&mut self.present, state.clone()));
            self.past.drain(..self.past.len().saturating_sub(self.most_steps));
            self.future.clear();
        }
    }

    /// Takes it one step back, if it can go.
    pub fn undo(&mut self, state: &mut T) {
        self.settle(state);
        if let Some(before) = self.past.pop_back() {
            self.future.push(std::mem::replace(&mut self.present, before));
            state.clone_from(&self.present);
        }
    }

    /// Takes it one step forward again, if it can go.
    pub fn redo(&mut self, state: &mut T) {
        self.settle(state);
        if let Some(after) = self.future.pop() {
            self.past.push_back(std::mem::replace(&mut self.present, after));
            state.clone_from(&self.present);
        }
    }

    /// Whether there is a step to undo.
    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    /// Whether there is one to redo.
    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }
}
