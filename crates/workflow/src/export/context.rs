//! What every format is written from.

use eigentone_shop::Selection;

use super::options::ExportOptions;
use crate::{Host, Job};

/// One export under way.
#[derive(Clone, Copy)]
pub(super) struct Export<'a> {
    pub(super) selection: &'a Selection,
    pub(super) options: &'a ExportOptions,
    pub(super) host: &'a Host,
    pub(super) job: Job<'a>,
}
