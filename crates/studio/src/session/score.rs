//! The score that plays in every workspace.

use std::path::Path;
use std::sync::Arc;

use eigentone_model::ExtremeByValue;
use eigentone_music::{Onset, Score, Transport};
use eigentone_workflow::{Error, Host, source};

/// The open score, and where it is being played.
#[derive(Default)]
pub(crate) struct OpenScore {
    /// The score's path, or its preset's name.
    pub(crate) name: String,
    pub(crate) contents: Arc<Score>,
    pub(crate) transport: Arc<Transport>,
}

/// A score's name as it is stored: a file's whole path, or a preset's name.
pub(crate) fn score_name(source: &Path, host: &Host) -> String {
    let whole = host.exists(source).then(|| host.files.resolve(source));
    whole.as_deref().unwrap_or(source).display().to_string()
}

impl OpenScore {
    /// The score that is played until another is chosen.
    pub(crate) const DEFAULT: &str = "prelude";

    /// Reads a score afresh, even if it is the present one. One that cannot be read changes nothing.
    pub(crate) fn open(&mut self, source: &Path, host: &Host) -> Result<(), Error> {
        self.contents = source::score(source, host)?.into();
        self.name = score_name(source, host);
        self.transport.set_loop(None);
        self.transport.seek(0.0);
        Ok(())
    }

    pub(crate) fn title(&self) -> String {
        Path::new(&self.name).file_stem().unwrap_or_default().to_string_lossy().into()
    }

    pub(crate) fn play_or_pause(&self) {
        self.transport.set_playing(!self.transport.is_playing());
    }

    /// The notes that have begun within some time, each with its age, if the score is playing.
    pub(crate) fn just_played(&self, within_s: f64) -> impl Iterator<Item = (&Onset, f64)> {
        let now_s = self.transport.position_s();
        let onsets = &self.contents.onsets;
        let [from, to] = [now_s - within_s, now_s]
            .map(|time_s| onsets.partition_point(|onset| onset.time_s <= time_s));
        onsets[from..to]
            .iter()
            .filter(|_| self.transport.is_playing())
            .map(move |onset| (onset, now_s - onset.time_s))
    }

    /// The time of the beat that is nearest to a time, if the score has beats.
    pub(crate) fn nearest_beat_s(&self, time_s: f64) -> f64 {
        let beats = &self.contents.beats;
        let after = beats.partition_point(|beat| beat.time_s < time_s);
        let around = beats[after.saturating_sub(1)..beats.len().min(after + 1)]
            .iter()
            .map(|beat| beat.time_s);
        around.min_by_value(|beat_s| (beat_s - time_s).abs()).unwrap_or(time_s)
    }
}
