//! What is done with an ensemble: combining, solving and retuning it, and giving it notes to play.
//!
//! A [`Roster`] holds its solved notes. A score is arranged on those, and [`Keys`] play them live.
//! A [`Bandstand`] keeps both ready while the ensemble is being changed.

mod arranging;
mod bandstand;
mod combining;
mod keying;
mod keys;
mod levels;
mod listening;
mod phrasing;
mod retuning;
mod roster;
mod rules;
mod scales;
mod seating;
mod soloist;

pub(crate) use arranging::MOST_STRIKES;
pub use arranging::Stems;
pub(crate) use arranging::{Arrangement, Parts};
pub use bandstand::{Bandstand, Bulletin, Lineup, Programme};
pub use combining::{CombineOptions, CombineReport, SetReport, combine};
pub use keying::set_of;
pub use keys::Keys;
pub use levels::balance;
pub use listening::{ListenReport, listen};
pub(crate) use retuning::design_borrowed;
pub use retuning::{Remade, retune, solve_missing};
pub(crate) use roster::technique_of;
pub use roster::{Portrait, Roster, Solo, Standing};
pub use rules::RuleOptions;
pub(crate) use rules::set_named;
pub(crate) use scales::unequal_steps;
pub(crate) use seating::Direction;
pub(crate) use soloist::Soloist;
