//! Why an action failed, in words for its user.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use eigentone_model::Invalid;

use crate::backend;

/// An action that wrote nothing.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A fault in a file or preset, or in reading or writing it.
    #[error("{}: {cause}", path.display())]
    File {
        /// As the user gave it.
        path: PathBuf,
        /// The field, where there is one, and the cause.
        cause: String,
    },
    /// An output would have replaced a file that may be the user's work.
    #[error("{}: {reason}, so it was not replaced", path.display())]
    Kept {
        /// The output, as the user gave it.
        path: PathBuf,
        /// What the file is, as a phrase that follows its name.
        reason: String,
    },
    /// A fault in an option, which is named as on the command line.
    #[error("{0}")]
    Option(#[from] Invalid),
    /// Sound could not be played aloud.
    #[error("cannot play aloud: {0}; to write a file, give -o FILE.wav")]
    Speaker(String),
    /// The studio has nowhere to draw.
    #[error("cannot open a window: {0}")]
    Window(String),
    /// The user stopped it.
    #[error("cancelled; nothing was written")]
    Cancelled,
}

impl Error {
    pub(crate) fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::File { path: path.to_owned(), cause: cause.to_string() }
    }

    /// In words, without the name of any file.
    pub(crate) fn into_cause(self) -> String {
        if let Self::File { cause, .. } = self { cause } else { self.to_string() }
    }

    /// The same fault, in a design that is a field of its file.
    pub(crate) fn within(self, field: &str) -> Self {
        match self {
            Self::File { path, cause } => Self::File { path, cause: format!("{field}.{cause}") },
            other => other,
        }
    }

    pub(crate) fn in_solving(path: &Path, error: &eigentone_modal::Error) -> Self {
        use eigentone_modal::Error::Solver;
        use eigentone_solver::Error::{Device, NotConverged, Singular};
        match error {
            _ if error.is_cancelled() => Self::Cancelled,
            Solver(Device(cause)) => backend::failure(cause.clone()),
            Solver(Singular | NotConverged) => {
                let cause = "some part of it may be too thin or narrow for its size";
                Self::in_file(path, format!("body: {error}; {cause}"))
            }
            _ => Self::in_file(path, format!("body: {error}")),
        }
    }
}
