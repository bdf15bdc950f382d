//! Undo and redo.

use std::collections::VecDeque;

/// A document's undo and redo stacks. States are compared whole, so no edit can be missed.
#[derive(Debug, Clone)]
pub struct History<T> {
    past: VecDeque<T>,
    present: T,
    future: Vec<T>,
    max_steps: usize,
}

impl<T: Clone + PartialEq> History<T> {
    /// A history with nothing to undo, which keeps up to `max_steps` steps.
    pub fn new(state: &T, max_steps: usize) -> Self {
        Self { past: VecDeque::new(), present: state.clone(), future: Vec::new(), max_steps }
    }

    /// Makes one step of all that has changed since the last call.
    pub fn commit(&mut self, state: &T) {
        if *state != self.present {
            self.past.push_back(std::mem::replace(&mut self.present, state.clone()));
            self.past.drain(..self.past.len().saturating_sub(self.max_steps));
            self.future.clear();
        }
    }

    /// Takes `state` one step back, if there is a step to undo.
    pub fn undo(&mut self, state: &mut T) {
        self.commit(state);
        if let Some(before) = self.past.pop_back() {
            self.future.push(std::mem::replace(&mut self.present, before));
            state.clone_from(&self.present);
        }
    }

    /// Takes `state` one step forward, if there is a step to redo.
    pub fn redo(&mut self, state: &mut T) {
        self.commit(state);
        if let Some(after) = self.future.pop() {
            self.past.push_back(std::mem::replace(&mut self.present, after));
            state.clone_from(&self.present);
        }
    }

    /// Whether there is a step to undo.
    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    /// Whether there is a step to redo.
    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }
}
