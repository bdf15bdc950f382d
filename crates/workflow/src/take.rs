//! Saving what was just played.

use std::io::BufWriter;
use std::path::{Path, PathBuf};

use eigentone_export::{Encoding, WavWriter};
use eigentone_music::Take;

use crate::output::{Kind, PendingFile};
use crate::{Error, Host};

/// A take is brought to this peak, −1 dB, whatever the volume was.
const PEAK: f32 = 0.891;

/// Where the MIDI file of a take goes, beside its WAV file.
pub fn midi_path(wav: &Path) -> PathBuf {
    wav.with_extension(Kind::Midi.extension())
}

/// Writes a take as a WAV file and, if notes were played by hand, a MIDI file. Returns the path of that.
pub fn save(take: &Take, path: &Path, host: &Host) -> Result<Option<PathBuf>, Error> {
    let mut sound = PendingFile::create(path, Kind::Wav, &[], host)?;
    let midi = take
        .to_midi()
        .map(|bytes| {
            PendingFile::create(&midi_path(path), Kind::Midi, &[], host).map(|file| (file, bytes))
        })
        .transpose()?;
    midi.iter().map(|(file, _)| file).chain([&sound]).try_for_each(PendingFile::check)?;
    let samples = take.blocks.iter().flat_map(|block| block.as_flattened());
    let gain = PEAK / samples.fold(f32::MIN_POSITIVE, |peak, sample| peak.max(sample.abs()));
    let mut write = || {
        let mut wav =
            WavWriter::new(BufWriter::new(sound.file()), take.rate_hz as u32, Encoding::Pcm24)?;
        for block in &take.blocks {
            wav.write(
                &block.iter().map(|frame| frame.map(|sample| sample * gain)).collect::<Vec<_>>(),
            )?;
        }
        wav.finish(r#"{"take":true}"#)
    };
    write().map_err(|error| Error::cannot_write(path, &error))?;
    sound.commit()?;
    midi.map(|(file, bytes)| file.write(bytes).map(|()| midi_path(path))).transpose()
}
