//! Why an eigensolve fails.

use crate::{Cancelled, MEMORY_REMARK};

/// Why no eigenpairs were returned.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The caller raised the flag.
    #[error("cancelled")]
    Cancelled,
    /// The factor would not fit.
    #[error("the stiffness matrix is too large to factorise{MEMORY_REMARK}")]
    TooLarge,
    /// K − σM has a zero pivot, or a negative one though σ is below the spectrum.
    #[error("the stiffness matrix is too ill-conditioned to factorise")]
    Singular,
    /// The iteration did not settle.
    #[error("the eigenvalues did not converge")]
    NotConverged,
    /// The dense solver failed, and would not let Lanczos take over.
    #[error("{0}")]
    Device(String),
}

impl From<Cancelled> for Error {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}
