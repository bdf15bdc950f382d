//! Undo and redo.

use std::collections::VecDeque;
use std::sync::Arc;

/// A document's undo and redo stacks. States are compared whole, so no edit can be missed.
#[derive(Debug, Clone)]
pub struct History<T> {
    /// The earliest state first. They are shared with the thread that writes a recovery copy.
    past: VecDeque<Arc<T>>,
    present: T,
    future: Vec<T>,
    max_steps: usize,
}

impl<T: Clone + PartialEq> History<T> {
    /// A history with nothing to undo, which keeps up to `max_steps` steps.
    pub fn new(state: &T, max_steps: usize) -> Self {
        Self { past: VecDeque::new(), present: state.clone(), future: Vec::new(), max_steps }
    }

    /// The same history after some earlier states, which are given the latest first.
    #[must_use]
    pub fn after(self, earlier: impl Iterator<Item = T>) -> Self {
        let mut past: VecDeque<_> = earlier.take(self.max_steps).map(Arc::new).collect();
        past.make_contiguous().reverse();
        Self { past, ..self }
    }

    /// The states that undoing would lead to, the latest first.
    pub fn earlier_states(&self) -> Vec<Arc<T>> {
        self.past.iter().rev().cloned().collect()
    }

    /// Makes one step of all that has changed since the last call.
    pub fn commit(&mut self, state: &T) {
        if *state != self.present {
            self.past.push_back(std::mem::replace(&mut self.present, state.clone()).into());
            self.past.drain(..self.past.len().saturating_sub(self.max_steps));
            self.future.clear();
        }
    }

    /// Takes `state` one step back, if there is a step to undo.
    pub fn undo(&mut self, state: &mut T) {
        self.commit(state);
        if let Some(before) = self.past.pop_back() {
            self.future.push(std::mem::replace(&mut self.present, Arc::unwrap_or_clone(before)));
            state.clone_from(&self.present);
        }
    }

    /// Takes `state` one step forward, if there is a step to redo.
    pub fn redo(&mut self, state: &mut T) {
        self.commit(state);
        if let Some(after) = self.future.pop() {
            self.past.push_back(std::mem::replace(&mut self.present, after).into());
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
