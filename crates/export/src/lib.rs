//! Files for other programs to read.

mod chart;
mod diagram;
mod drawing_plot;
mod faust;
mod layout;
mod mode_sheet;
mod picture;
mod sfz;
mod shop;
mod spreadsheet;
mod stl;
mod text;
mod wav;
mod zero_lines;

pub use chart::Graph;
pub use diagram::{Diagram, Mark};
pub use drawing_plot::{DrawingPlot, Pen};
pub use faust::{FaustMode, FaustPatch};
pub use layout::in_columns;
pub use mode_sheet::{ModeSheet, ModeTile};
pub use picture::Picture;
pub use sfz::{SfzRegion, sfz};
pub use shop::{Figure, Layer, Paper, PointMm, ShopDrawing};
pub use spreadsheet::{CsvCell, write_csv};
pub use stl::Stl;
pub use wav::{Encoding, WavWriter};
pub use zero_lines::zero_lines;
