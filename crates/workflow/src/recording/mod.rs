//! Writing a performance to a WAV file, or playing it aloud.

mod dry_sound;
mod mixing;
mod settings;
mod sound_output;
mod streaming;

pub(crate) use mixing::MAX_KEPT_FRAMES;
pub use settings::Recording;
pub use sound_output::Recorded;
pub(crate) use sound_output::SoundOutput;
