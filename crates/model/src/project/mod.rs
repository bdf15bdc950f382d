//! What makes an ensemble a maker's project: each set's plan, and what has been done to each real piece.

mod piece;
mod plan;
mod round;

pub use piece::{Blank, Piece, State};
pub use plan::{Order, Plan};
pub use round::{Action, CutRecord, Reading, Round, TapRecord};
