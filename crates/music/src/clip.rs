//! Reading a sound file.

use std::io::{Cursor, ErrorKind};

use eigentone_model::limits;
use eigentone_synth::Frame;
use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;
use symphonia::default::{get_codecs, get_probe};

/// A recording that is not silent, scaled to a peak of one. One channel serves both ears.
#[derive(Debug, Clone, PartialEq)]
pub struct Clip {
    /// Its samples.
    pub frames: Vec<Frame>,
    /// How many make a second.
    pub rate_hz: u32,
}

impl Clip {
    /// The largest file that is read.
    pub const MOST_BYTES: u64 = 128 << 20;

    /// Whether its peaks are flat, as those of a microphone that was overdriven.
    pub fn is_clipped(&self) -> bool {
        let is_flat = |run: &&[Frame]| {
            (0..2).any(|ear| {
                run.iter().all(|frame| frame[ear].abs() > 0.999 && frame[ear] == run[0][ear])
            })
        };
        self.frames.windows(4).filter(is_flat).nth(3).is_some()
    }

    /// Reads a WAV, AIFF or FLAC file of one or two channels.
    pub fn parse(bytes: &[u8], longest_s: u32) -> Result<Self, String> {
        let unreadable = |error: Error| format!("cannot be read as WAV, AIFF or FLAC: {error}");
        let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), <_>::default());
        let mut file = get_probe()
            .probe(&<_>::default(), stream, <_>::default(), <_>::default())
            .map_err(unreadable)?;
        let track = file.default_track(TrackType::Audio).ok_or("holds no sound")?;
        let codec = track.codec_params.as_ref().and_then(|codec| codec.audio());
        let (codec, stated_frames) = (codec.ok_or("holds no sound")?, track.num_frames);
        let channels = codec.channels.as_ref().map_or(0, |channels| channels.count());
        let (rate_hz, rates) = (codec.sample_rate.unwrap_or(0), limits::RATE_HZ);
        if !(1..=2).contains(&channels) {
            return Err(format!("has {channels} channels, and the limit is 2"));
        } else if !rates.contains(&rate_hz.into()) {
            return Err(format!(
                "is at {rate_hz} Hz, outside {} to {}",
                rates.start(),
                rates.end()
            ));
        }

        let mut decoder =
            get_codecs().make_audio_decoder(codec, &<_>::default()).map_err(unreadable)?;
        let (mut frames, mut samples) = (Vec::new(), Vec::<f32>::new());
        let most_frames = u64::from(longest_s) * u64::from(rate_hz);
        loop {
            let packet = match file.next_packet() {
                Ok(Some(packet)) => packet,
                Ok(None) => break,
                Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => break,
                Err(error) => return Err(unreadable(error)),
            };
            decoder.decode(&packet).map_err(unreadable)?.copy_to_vec_interleaved(&mut samples);
            frames.extend(samples.chunks_exact(channels).map(|ears| [ears[0], ears[channels - 1]]));
            if frames.len() as u64 > most_frames {
                return Err(format!("is longer than the limit of {longest_s} s"));
            }
        }
        // A file that was written to a pipe states no length, or a huge one.
        if stated_frames.is_some_and(|stated| stated <= most_frames && stated > frames.len() as u64)
        {
            return Err("is cut short of the length that it states".into());
        }

        let samples = frames.as_flattened_mut();
        let peak = samples.iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
        if samples.iter().any(|sample| !sample.is_finite()) {
            return Err("holds samples that are not numbers".into());
        } else if !peak.is_normal() {
            return Err("is silent".into());
        }
        samples.iter_mut().for_each(|sample| *sample /= peak);
        Ok(Self { frames, rate_hz })
    }
}
