//! The documents that users write and keep: designs, ensembles, materials and notes.
//!
//! This is the edge of the program, so quantities carry their users' units (mm, GPa) in their
//! names. Everything that [`Document::parse`] returns has been validated.

mod bar;
mod design;
mod document;
mod ensemble;
mod invalid;
mod json;
pub mod library;
pub mod limits;
mod material;
mod note;
mod strike;
mod table;

pub use bar::Bar;
pub use design::{Body, Contact, Design, Mallet, Sound, Target};
pub use document::{Document, FORMAT_VERSION};
pub use ensemble::{Ensemble, Member, Playable, Set};
pub use invalid::{Invalid, nearest_name, within};
pub use material::{Material, OneOrThree};
pub use note::{Note, Pitch, cents, parse_notes};
pub use strike::Strike;
pub use table::{Table, TableMode};
