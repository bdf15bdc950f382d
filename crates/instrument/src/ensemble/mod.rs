//! Playing an ensemble.
//!
//! [`SolvedNotes`] holds the notes that have been solved. A score is routed to those and arranged on
//! voices, and [`Keys`] play them live.

mod arranging;
mod key_map;
mod keys;
mod levels;
mod phrasing;
mod prepared;
mod rules;
mod scales;
mod settings;
mod single_note;
mod solved_notes;
mod voice_pool;

pub use arranging::{Arrangement, MAX_STRIKES, OverLimit, RoutedScore, Stems};
pub use keys::Keys;
pub use levels::{balance, live_full_scale_pa, reference_notes};
pub(crate) use phrasing::MIN_HOLD_S;
pub use prepared::{PlayRequest, PreparedEnsemble};
pub use rules::{RuleOptions, set_named};
pub use scales::{other_tuning, unequal_steps};
pub use settings::{PlaySettings, SolvedEnsemble};
pub use single_note::SingleNote;
pub(crate) use solved_notes::ensemble_technique;
pub use solved_notes::{
    NoteView, SolvedNote, SolvedNotes, TuningStatus, bodies, playable, technique_of,
};
pub(crate) use voice_pool::with_gain_and_pan;
