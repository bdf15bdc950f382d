//! The objects of a DXF file that are referred to before they are written.

use super::writer::Handle;

/// Model space or paper space: its entry in the table of blocks, and its layout.
pub(super) struct Space {
    pub(super) block_name: &'static str,
    pub(super) layout_name: &'static str,
    pub(super) record: Handle,
    pub(super) layout: Handle,
}

pub(super) struct Skeleton {
    /// Model space, and then paper space.
    pub(super) spaces: [Space; 2],
    pub(super) plot_style: Handle,
}
