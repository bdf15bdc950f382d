//! Undo and redo.

use std::collections::VecDeque;

use eigentone_model::Design;

const MOST_STEPS: usize = 500;

/// The states that a design has rested in. It compares whole designs, so no edit can escape it.
#[derive(Debug, Clone)]
pub struct History {
    past: VecDeque<Design>,
    present: Design,
    future: Vec<Design>,
}

impl History {
    /// With nothing to undo.
    pub fn new(design: &Design) -> Self {
        Self { past: VecDeque::new(), present: design.clone(), future: Vec::new() }
    }

    /// Makes one step of all that has changed since the last call.
    pub fn settle(&mut self, design: &Design) {
        if *design != self.present {
            self.past.push_back(std::mem::replace(&mut self.present, design.clone()));
            self.past.drain(..self.past.len().saturating_sub(MOST_STEPS));
            self.future.clear();
        }
    }

    /// Takes a design one step back, if it can go.
    pub fn undo(&mut self, design: &mut Design) {
        self.settle(design);
        if let Some(before) = self.past.pop_back() {
            self.future.push(std::mem::replace(&mut self.present, before));
            design.clone_from(&self.present);
        }
    }

    /// Takes it one step forward again, if it can go.
    pub fn redo(&mut self, design: &mut Design) {
        self.settle(design);
        if let Some(after) = self.future.pop() {
            self.past.push_back(std::mem::replace(&mut self.present, after));
            design.clone_from(&self.present);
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
