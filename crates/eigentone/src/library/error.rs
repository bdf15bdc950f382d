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
pub struct Error(String);

impl Error {
    pub(crate) fn new(cause: impl Display) -> Self {
        Self(cause.to_string())
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
