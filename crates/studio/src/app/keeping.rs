//! Writing what was just played, and one hit of the design.

use std::path::PathBuf;
use std::sync::Arc;

use eigentone_music::Take;
use eigentone_workflow::{Host, Job, Recording, SoundOptions, sound, take};

use super::state::Studio;
use crate::document::Saveable;
use crate::task::Export;

/// The export of a take, as a WAV file and a MIDI file beside it.
pub(super) fn export_take(kept: Arc<Take>, output: PathBuf) -> impl Export {
    move |host: &Host, _: Job<'_>| {
        let midi = take::save(&kept, &output, host)?
            .and_then(|path| Some(format!(", with its keys in {}", path.file_name()?.display())));
        Ok((
            format!(
                "Kept {:.1} s in {}{}",
                kept.seconds(),
                output.display(),
                midi.unwrap_or_default()
            ),
            Default::default(),
        ))
    }
}

impl Studio {
    /// The export of one hit of the design that is heard, where it was last struck.
    pub(super) fn export_hit(&self, output: PathBuf) -> impl Export + use<> {
        let source = self.document.source();
        let design = self.heard_design().clone();
        let strike = self
            .session
            .instrument
            .as_ref()
            .map(|instrument| instrument.strike().clone())
            .filter(|_| design.body.capabilities().has_places);
        let options = strike.map_or_else(SoundOptions::default, |strike| SoundOptions {
            at: Some(strike.at),
            part: strike.part,
            direction: strike.direction,
            ..SoundOptions::default()
        });
        move |host: &Host, job: Job<'_>| {
            design.validate().map_err(eigentone_workflow::Error::Document)?;
            let recording = Recording { path: Some(output.clone()), ..Recording::default() };
            let report = sound(&source, design, &options, &recording, host, job)?;
            Ok((
                format!("Exported {}, {:.1} s", output.display(), report.recorded.seconds),
                report.warnings,
            ))
        }
    }
}
