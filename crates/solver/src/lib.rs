//! The lowest eigenpairs of K x = λ M x, for sparse symmetric K and M.
//!
//! Both matrices may be semi-definite, so long as they share no null vector. [`Eigensolver::lowest`]
//! runs Lanczos on (K − σM)⁻¹M, in slices of the spectrum if many are wanted, and
//! [`Eigensolver::complete`] proves by an inertia count that it skipped nothing. A small problem can
//! go to a [`DenseSolver`] solver instead.

mod basis;
mod block;
mod dense;
mod dense_solver;
mod eigensolver;
mod elimination;
mod error;
mod factor;
mod job;
mod lanczos;
mod layout;
mod memory;
mod ordering;
mod pencil;
mod search;
mod slices;
pub mod small;
mod substitution;
mod symmetric;

pub use dense_solver::DenseSolver;
pub use eigensolver::{Eigensolver, MAX_GUESSES};
pub use error::Error;
pub use job::{Cache, Cancelled, Job, Progress};
pub use layout::MAX_FACTOR_ENTRIES;
pub use memory::{MEMORY_REMARK, OutOfMemory, memory_limit};
pub use ordering::{elimination_order, factor_entries};
pub use pencil::Pencil;
pub use search::{Eigenpairs, Search};
pub use symmetric::SymmetricMatrix;
