//! Why a call failed.

use std::fmt::{self, Display};

/// A call that wrote nothing. Its message names the file or the setting, the field and the cause.
///
/// The wording may change from one release to the next.
///
/// ```
/// let error = eigentone::Design::open("marimbah").unwrap_err();
/// assert!(error.to_string().contains("did you mean \"marimba\"?"));
/// ```
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The kind of an [`Error`], for a program that handles some errors apart. More kinds may be added.
///
/// ```
/// use eigentone::{Design, ErrorKind, Solving};
///
/// assert_eq!(Design::open("marimbah").unwrap_err().kind(), ErrorKind::File);
/// let error = Design::open("chime-tube")?.solve(&Solving::lowest(0)).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Setting);
/// # Ok::<(), eigentone::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file or a document cannot be read, used or written.
    File,
    /// A setting of the call is not valid, or does not suit the design.
    Setting,
    /// An output would have replaced a file that is not an earlier output of its kind.
    NotReplaced,
    /// The tuner missed a note, and [`Tuned::in_tune`](crate::Tuned::in_tune) was called.
    NotInTune,
    /// A calibration is only a guess, and [`Calibrated::settled`](crate::Calibrated::settled) was called.
    Ambiguous,
    /// The call's [`Monitor`](crate::Monitor) cancelled it.
    Cancelled,
}

impl Error {
    pub(super) fn new(kind: ErrorKind, cause: impl Display) -> Self {
        Self { kind, message: cause.to_string() }
    }

    /// The kind of the error, which stays the same when the wording changes.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
