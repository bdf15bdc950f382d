//! Files for other programs to read.

mod wav;

pub use wav::{Encoding, WavWriter};
