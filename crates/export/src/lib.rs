//! Files for other programs to read.

mod chart;
mod mode_sheet;
mod picture;
mod wav;

pub use chart::Graph;
pub use mode_sheet::{ModeSheet, Tile};
pub use picture::Picture;
pub use wav::{Encoding, WavWriter};
