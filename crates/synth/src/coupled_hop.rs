//! One hop of a body that is touched, or whose modes push each other.

use crate::direct::DirectBank;

/// What the coupled kernel reads and writes in one hop.
pub(crate) struct CoupledHop<'a> {
    pub(crate) bank: &'a DirectBank,
    pub(crate) damping: f64,
    /// The first sample to run.
    pub(crate) start: usize,
    pub(crate) impulses: &'a [f64],
    pub(crate) signal: &'a [f32],
    /// Gathers the impulses at the playing place and the damper's, unless it is empty.
    pub(crate) kicks: &'a mut [[f64; 2]],
    pub(crate) output: &'a mut [[f64; 2]],
}
