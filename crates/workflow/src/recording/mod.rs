//! Writing a performance to a WAV file, or playing it aloud.

mod dry_sound;
mod mixing;
mod settings;
mod sound_output;

pub use settings::Recording;
pub use sound_output::Recorded;
