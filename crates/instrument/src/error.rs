//! Why some work on a document failed. The caller knows the document's name, and adds that.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use eigentone_model::Invalid;
use eigentone_solver::{Cancelled, OutOfMemory};

use crate::{Message, Setting, SettingFault};

/// Why a document could not be solved, tuned, voiced or drawn.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    /// A fault in a field of the document.
    #[error("{0}")]
    Document(Invalid),
    /// A fault in a setting of the action.
    #[error("{0}")]
    Setting(#[from] SettingFault),
    /// A document that is sound in itself, but cannot be used with the action's settings.
    #[error("{0}")]
    Unsuited(Message),
    /// The caller stopped the work.
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    /// A fault in the document as a whole.
    pub fn in_document(cause: impl Display) -> Self {
        Self::Document(Invalid::new("", cause.to_string()))
    }

    /// A fault in a design's body.
    pub fn in_body(cause: impl Display) -> Self {
        Self::Document(Invalid::new("body", cause.to_string()))
    }

    /// The whole error, for a front end to word with its own names for settings.
    pub(crate) fn message(&self) -> Message {
        match self {
            Self::Setting(fault) => fault.message(),
            Self::Unsuited(cause) => cause.clone(),
            other => other.to_string().into(),
        }
    }

    /// A GPU's failure, as the fault of the setting that asked for the GPU.
    pub fn of_gpu(cause: String) -> Self {
        Setting::Backend.fault(format!("cannot use cuda: {cause}")).into()
    }

    /// The same fault, in a design that is the field `parent` of a larger document.
    #[must_use]
    pub fn under(self, parent: &str) -> Self {
        match self {
            Self::Document(fault) => Self::Document(fault.under(parent)),
            other => other,
        }
    }
}

impl From<Cancelled> for Error {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

impl From<eigentone_modal::Error> for Error {
    fn from(error: eigentone_modal::Error) -> Self {
        use eigentone_modal::Error::Solver;
        use eigentone_solver::Error::{Device, NotConverged, Singular};
        match error {
            _ if error.is_cancelled() => Self::Cancelled,
            Solver(Device(cause)) => Self::of_gpu(cause),
            Solver(Singular | NotConverged) => Self::in_body(format!(
                "{error}; some part of it may be too thin or narrow for its size"
            )),
            _ => Self::in_body(error),
        }
    }
}

/// Turns a panic into an error, so that a bug in some work costs that work and not the user's.
pub fn guarded<T, Fault: From<Error>>(work: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let error = match payload.downcast_ref::<OutOfMemory>() {
            Some(cause) => Error::in_body(cause),
            None => Error::in_body("the work on this shape failed, which is a bug"),
        };
        Err(error.into())
    })
}
