//! How long work on a mesh fails, or is stopped.

/// Why a shape could not be divided into elements.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum MeshError {
    /// Some feature is too fine for the arithmetic.
    #[error("the outline all but touches itself, or has a spike too sharp to mesh")]
    Degenerate,
    /// It needs too many points.
    #[error("the outline is so intricate or narrow that its mesh is over the limit of {0} points")]
    TooIntricate(usize),
    /// Its [`Pace`] said not to go on.
    #[error("cancelled")]
    Stopped,
}

/// Is told roughly what share of some long work is done, and fails to stop it.
pub type Pace<'a> = &'a (dyn Fn(f64) -> Result<(), MeshError> + Sync);
