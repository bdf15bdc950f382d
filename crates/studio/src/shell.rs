//! What the application lends to a workspace for one frame.

use crate::notice::Notice;
use crate::panels::Panels;
use crate::session::Session;

/// The parts of the application that every workspace uses.
pub(crate) struct Shell<'a> {
    pub(crate) session: &'a mut Session,
    pub(crate) notice: &'a mut Notice,
    pub(crate) panels: Panels<'a>,
    /// Whether lengths are shown in inches.
    pub(crate) inches: &'a mut bool,
    /// Whether the workspace has the keyboard, which it has unless a dialog is open.
    pub(crate) takes_keys: bool,
}
