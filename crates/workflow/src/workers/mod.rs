//! Work in the background, for an editor that must never wait.
//!
//! There is one [`Worker`]. The others here are each a worker with the task of keeping one kind of
//! document solved while it is being changed. The [`Performer`] plays what they have solved.

mod ahead;
mod design;
mod ensemble;
mod keeper;
mod performer;
mod scene;
mod worker;

pub(crate) use ahead::AheadSolver;
pub use design::{Answer, DesignWorker};
pub use ensemble::{EnsembleWorker, SolveUpdate};
pub use performer::{Performer, PerformerState};
pub use scene::{SceneAnswer, SceneWorker};
pub use worker::{Reply, Worker};
