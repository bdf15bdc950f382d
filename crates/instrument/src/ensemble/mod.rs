//! Playing an ensemble.
//!
//! [`SolvedNotes`] holds the notes that have been solved. A score is routed to those and arranged on
//! voices, and [`Keys`] play them live.

mod arranging;
mod holds;
mod key_map;
mod keyed;
mod keys;
mod leader;
mod levels;
mod phrasing;
mod prepared;
mod rules;
mod scales;
mod settings;
mod single_note;
mod solved_notes;
mod stored_notes;
mod struck_body;
mod voice_pool;

pub use arranging::{Arrangement, MAX_STRIKES, OverLimit, RoutedScore, Stems};
pub use keyed::{KeyRequest, KeyedEnsemble};
pub use keys::{KeyControls, Keys};
pub use leader::NoteExpression;
pub use levels::{balance, live_full_scale_pa, reference_notes, unturned_full_scale_pa};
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
pub use struck_body::StruckBody;
pub(crate) use voice_pool::with_gain_and_pan;
