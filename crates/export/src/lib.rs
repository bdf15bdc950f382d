//! Files for other programs to read.

mod mode_sheet;
mod wav;

pub use mode_sheet::{ModeSheet, Tile};
pub use wav::{Encoding, WavWriter};
