//! Making a project's pieces one by one: measuring each blank, and then tapping and cutting it until it is in tune.
//!
//! A piece's design is always worked out again from the design that it was cut to, the cuts since, and its latest
//! taps. So a round can be taken back, and no error builds up.

mod blanks;
mod following;
mod history;
mod needles;
mod station;

pub(crate) use blanks::set_section;
pub use blanks::{
    BlankSizes, Redesigned, blank_design, default_margin_cents, match_blank, redesign,
};
pub use history::{RoundReport, heaviness, history};
pub use needles::{Needle, needles, warming_cents};
pub use station::{Station, Tapping, take_back};
