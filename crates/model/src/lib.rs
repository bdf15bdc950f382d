//! The documents that users write and keep: designs, ensembles, scenes, materials and notes.
//!
//! This is the edge of the program, so quantities carry their users' units (mm, GPa) in their
//! names. Everything that [`Document::parse`] returns has been validated.

mod attachment;
mod bar;
mod body;
mod bridge;
mod contour;
mod design;
mod document;
mod ensemble;
mod figures;
mod invalid;
mod json;
pub mod library;
pub mod limits;
mod material;
mod note;
mod scala;
mod scene;
mod setup;
mod sheet;
mod slender;
mod solid;
mod strike;
mod surroundings;
mod table;
mod temperament;
mod waveguide;

pub use attachment::{Edge, Grip, Mass, Patch, Place, Support};
pub use bar::Bar;
pub use body::{Body, BodyKind, Revolved, Theory};
pub use bridge::{Bridge, Load};
pub use contour::{Circle, Contour, Path, Polygon, Rectangle, Segment};
pub use design::{Contact, Design, Target};
pub use document::{Document, FORMAT_VERSION};
pub use ensemble::{
    Ensemble, Fit, Manner, Member, Override, PitchFrom, Playable, Reach, Rules, Set,
};
pub use figures::in_figures;
pub use invalid::{Invalid, nearest_name, within, within_if_given};
pub use material::{Material, OneOrThree, Thermal};
pub use note::{Note, NoteName, Pitch, USUAL_A4_HZ, cents, parse_notes, ratio_of};
pub use scala::{Keymap, Scale};
pub use scene::{Scene, Thing, ThingKind};
pub use setup::{Damper, Effects, Layer, Mallet, Sound, Tool, View};
pub use sheet::{Dome, Part, Sheet};
pub use slender::{Beam, Flat, Section, StiffString, Tube};
pub use solid::{Axis, Solid, Tunnel};
pub use strike::Strike;
pub use surroundings::{Mount, MountKind, Resonator, ResonatorKind};
pub use table::{Table, TableMode};
pub use temperament::Temperament;
pub use waveguide::{Pipe, WireGuide};
