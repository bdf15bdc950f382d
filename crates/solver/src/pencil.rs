//! K and M with their symbolic factorisation, which several eigenproblems may share.

use std::sync::Mutex;

use crate::layout::{self, Panel};
use crate::{Error, SymmetricMatrix};

/// The matrices of K x = λ M x.
pub struct Pencil {
    pub(crate) stiffness: SymmetricMatrix,
    pub(crate) mass: SymmetricMatrix,
    pub(crate) panels: Vec<Panel>,
    /// The first panels, which are alike in the factors of every problem on this pencil.
    pub(crate) shared_panels: usize,
    /// The last factor that was finished with, if any panels are shared.
    pub(crate) spare: Mutex<Option<crate::factor::Entries>>,
}

impl Pencil {
    /// Takes the lower triangles of K and M, in which M's pattern must lie inside K's.
    /// Unknowns are eliminated as they are numbered; see [`crate::elimination_order`].
    ///
    /// K may have more rows than M. Each is the force in a spring: it holds the spring's stretch c
    /// for each unknown, and minus its compliance 1/k on the diagonal. That acts as k·c·cᵀ would,
    /// without joining all those unknowns to each other.
    pub fn new(stiffness: SymmetricMatrix, mass: SymmetricMatrix) -> Result<Self, Error> {
        let panels = layout::panels(&stiffness)?;
        Ok(Self { stiffness, mass, panels, shared_panels: 0, spare: Mutex::default() })
    }

    /// The pencil for problems that hold different unknowns, but none of the first `count`. That much
    /// of a factor is then made once for them all.
    #[must_use]
    pub fn sharing(self, count: usize) -> Self {
        let shared_panels = self.panels.partition_point(|panel| panel.columns.end <= count);
        Self { shared_panels, ..self }
    }

    pub(crate) fn factor_entries(&self) -> usize {
        self.panels.last().map_or(0, |last| last.entries().end)
    }
}
