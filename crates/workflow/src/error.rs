//! Why an action failed.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use eigentone_instrument::{self as instrument, Message, SettingFault, message};
use eigentone_model::Invalid;
use eigentone_solver::Cancelled;

/// Why an action wrote nothing.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A fault in a file or preset, or in reading or writing it.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file, as the user named it.
        path: PathBuf,
        /// The field, where there is one, and the cause.
        cause: Message,
    },
    /// A fault in a document whose file is not known here. [`InFile::in_file`] names the file.
    #[error("{0}")]
    Document(Invalid),
    /// A valid file that holds something other than the action needs.
    #[error("{}: {mismatch}", path.display())]
    WrongFile {
        /// The file, as the user named it.
        path: PathBuf,
        /// What the file holds.
        mismatch: Mismatch,
    },
    /// An output would have replaced a file that may be the user's work.
    #[error("{}: {reason}, so it was not replaced", path.display())]
    Kept {
        /// The output, as the user named it.
        path: PathBuf,
        /// What the file is, as a phrase that follows its name.
        reason: String,
    },
    /// A fault in a setting of the action.
    #[error("{0}")]
    Setting(#[from] SettingFault),
    /// A valid document that cannot be used with the action's settings.
    #[error("{0}")]
    Unsuited(Message),
    /// Sound could not be played aloud.
    #[error("cannot play aloud: {0}")]
    Speaker(String),
    /// The microphone is missing, or has stopped.
    #[error("cannot listen to the microphone: {0}")]
    Microphone(String),
    /// The studio has nowhere to draw.
    #[error("cannot open a window: {0}")]
    Window(String),
    /// The user stopped the action.
    #[error("cancelled; nothing was written")]
    Cancelled,
}

/// What a file holds in place of what an action needs. Each front end adds its own remedy.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the message of each says what it is")]
pub enum Mismatch {
    #[error("is a score, not a design")]
    ScoreForDesign,
    #[error("is a design, not a scene")]
    DesignForScene,
    #[error("is an ensemble, not a scene")]
    EnsembleForScene,
    #[error("is a design with no note to play; tune it")]
    UntunedDesign,
    #[error("is a scene with no thing that is cut to a note")]
    UntunedScene,
}

impl Mismatch {
    /// The error for the file at a path.
    pub(crate) fn of_file(self, path: &Path) -> Error {
        Error::WrongFile { path: path.into(), mismatch: self }
    }
}

impl Error {
    /// A fault in a file.
    pub fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::File { path: path.to_owned(), cause: cause.to_string().into() }
    }

    /// The whole error, for a front end to word with its own names for settings.
    pub fn message(&self) -> Message {
        match self {
            Self::File { path, cause } => message![format!("{}: ", path.display()), cause.clone()],
            Self::Setting(fault) => fault.message(),
            Self::Unsuited(cause) => cause.clone(),
            other => other.to_string().into(),
        }
    }

    /// A fault in a document as a whole, whose file is not known here.
    pub(crate) fn in_document(cause: impl Display) -> Self {
        instrument::Error::in_document(cause).into()
    }

    /// A failure to write a file.
    pub fn cannot_write(path: &Path, error: &std::io::Error) -> Self {
        Self::in_file(path, format!("cannot be written: {error}"))
    }

    /// The same error, with any fault of a document attributed to the file at a path.
    #[must_use]
    fn with_source(self, path: &Path) -> Self {
        match self {
            Self::Document(fault) => Self::in_file(path, fault),
            Self::Unsuited(cause) => Self::File { path: path.into(), cause },
            other => other,
        }
    }
}

/// Names the file of the document that some work failed on.
pub trait InFile<T> {
    /// The same result, with any fault of the document attributed to the file at a path.
    fn in_file(self, path: &Path) -> Result<T, Error>;
}

impl<T, E: Into<Error>> InFile<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T, Error> {
        self.map_err(|error| error.into().with_source(path))
    }
}

impl From<instrument::Error> for Error {
    fn from(error: instrument::Error) -> Self {
        match error {
            instrument::Error::Document(fault) => Self::Document(fault),
            instrument::Error::Setting(fault) => Self::Setting(fault),
            instrument::Error::Unsuited(cause) => Self::Unsuited(cause),
            instrument::Error::Cancelled => Self::Cancelled,
        }
    }
}

impl From<eigentone_modal::Error> for Error {
    fn from(error: eigentone_modal::Error) -> Self {
        instrument::Error::from(error).into()
    }
}

impl From<Cancelled> for Error {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}
