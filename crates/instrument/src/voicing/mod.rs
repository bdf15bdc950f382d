//! From a design and a place to a voice: solve, mix with any cavity, radiate, and project on the place.

mod bridge;
mod cavity;
mod couplings;
mod ears;
mod from_design;
mod impact;
mod mode_air;
mod radiation;
mod request;
pub mod resonators;
mod sheet_air;
mod statistical;
mod strain;
mod unevenness;
mod unsolved;
mod vibration;
mod voice;

pub(crate) use couplings::Couplings;
pub(crate) use from_design::{Detail, SolvedPart, board, surround};
pub use from_design::{VoiceReport, of_design};
pub(crate) use mode_air::PartAir;
pub use mode_air::{ModeAir, PressureVertex, resonator_profile_m};
pub use radiation::Radiation;
pub(crate) use radiation::{Effort, MAX_PANELS, RadiationDetail};
pub(crate) use request::request;
pub use request::{AUDIBLE_HZ, VoiceRequest, solve};
pub(crate) use resonators::{ResonatorCoupling, resonator_coupling};
pub(crate) use strain::COUPLED_MODES;
pub(crate) use unsolved::typed_rows;
pub use unsolved::{default_pick, unsolved};
pub use vibration::Vibration;
pub use voice::PlacedVoice;
pub(crate) use voice::TouchPlaces;
