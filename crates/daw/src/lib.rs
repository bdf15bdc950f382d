//! An instrument as a DAW holds it. It knows nothing of CLAP, VST3 or windows.
//!
//! An [`Instance`] keeps a document, its solved voices and its [`Parameter`]s, and saves them all as one state.
//! Its loader, on a thread of its own, opens files, solves bodies and builds voices, which it delivers to a
//! [`Player`] on the audio thread.

mod contents;
mod delivery;
mod instance;
mod loader;
mod parameter;
mod player;
mod shared;
mod stored;
mod values;

pub use instance::{Instance, Status};
pub use parameter::Parameter;
pub use player::Player;
pub use stored::{MAX_STATE_BYTES, StateError, check_state};
pub use values::{Edit, Values};
