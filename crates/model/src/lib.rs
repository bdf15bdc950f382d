//! The documents that users write and keep: designs, ensembles, scenes, materials and notes.
//!
//! This is the edge of the program, so quantities carry their users' units (mm, GPa) in their
//! names. Everything that [`Document::parse`] returns has been validated.

mod attachment;
mod body;
mod bridge;
mod contact;
mod contour;
mod cord_holes;
mod design;
mod document;
mod ensemble;
mod figures;
mod invalid;
mod json;
pub mod length;
pub mod library;
pub mod limits;
mod macros;
mod material;
mod mode_name;
mod named_scales;
mod note;
mod ordering;
mod pipes;
mod project;
mod scala;
mod scene;
mod setup;
mod strike;
mod surroundings;
mod temperament;
mod version;

pub use attachment::{Edge, Grip, Mass, Patch, Place, Support};
pub use body::bar::Bar;
pub use body::beam::Beam;
pub use body::capabilities::{Bridging, Capabilities, Grain, Layout, Stiffness, Theory};
pub use body::features::facets::Facets;
pub use body::features::form::{Brace, Form, FormGroup, NoteField};
pub use body::features::mesh_part::MeshPart;
pub use body::features::section::{Flat, Section, SquareTube, Tube};
pub use body::features::sheet::{Dome, Part, Sheet};
pub use body::features::sound::{Breath, Guide, TableMode};
pub use body::features::tunnel::{Axis, Tunnel};
pub use body::features::undercut::Undercut;
pub use body::parametric::{Parameter, Parametric, Role};
pub use body::pipe::Pipe;
pub use body::revolved::Revolved;
pub use body::solid::Solid;
pub use body::string::StiffString;
pub use body::table::Table;
pub use body::wire::WireGuide;
pub use body::{Body, BodyKind, MenuEntry};
pub use bridge::Load;
pub use contact::{Contact, Target};
pub use contour::{Circle, Contour, Path, Polygon, Rectangle, Segment};
pub use cord_holes::CordHoles;
pub use design::{Bridge, Design};
pub use document::Document;
pub use ensemble::{
    Ensemble, Fit, Manner, Member, Override, PitchFrom, Playable, Reach, Rules, Set, TrackMix,
};
pub use figures::{in_figures, signed};
pub use invalid::{Invalid, nearest_name, within, within_if_given};
pub use macros::Macros;
pub use material::{Material, OneOrThree, Thermal};
pub use mode_name::{Family, ModeChoice, ModeName, NoteMode};
pub use note::{DEFAULT_A4_HZ, Note, NoteName, Pitch, cents, parse_notes, ratio_of};
pub use ordering::{ExtremeByValue, SortByValue};
pub use pipes::{PipeSize, pipe_sizes};
pub use project::{Action, Blank, CutRecord, Order, Piece, Plan, Reading, Round, State, TapRecord};
pub use scala::{Keymap, Scale};
pub use scene::{Scene, Thing, ThingKind};
pub use setup::{Damper, Effects, Layer, Mallet, Sound, Tool, View};
pub use strike::Strike;
pub use surroundings::{Medium, Mount, MountKind, Resonator, ResonatorKind};
pub use temperament::Temperament;
pub use version::FORMAT_VERSION;
