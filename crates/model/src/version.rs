//! The version of the document format.

use crate::Invalid;

/// The format version that this release writes, and the highest that it reads.
pub const FORMAT_VERSION: u32 = 1;

pub(crate) fn check_version(version: u64) -> Result<(), Invalid> {
    if version == u64::from(FORMAT_VERSION) {
        return Ok(());
    }
    let cause = format!("{version} is not known to this release, which reads {FORMAT_VERSION}");
    Err(Invalid::new("version", cause))
}
