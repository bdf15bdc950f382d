//! Reading a sound file.

use std::io::{Cursor, ErrorKind};

use eigentone_model::limits;
use eigentone_synth::Frame;
use rubato::audioadapter_buffers::owned::InterleavedOwned;
use rubato::{Fft, FixedSync, Resampler};
use symphonia::core::codecs::audio::well_known::{
    CODEC_ID_AAC, CODEC_ID_FLAC, CODEC_ID_MP3, CODEC_ID_VORBIS,
};
use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;
use symphonia::default::{get_codecs, get_probe};

use crate::sound_formats::{unread_codec, unread_format, unreadable_cause, with_remedy};

/// A recording that is not silent. A file's is scaled to a peak of one. One channel serves both ears.
#[derive(Debug, Clone, PartialEq)]
pub struct Clip {
    /// The recording's samples.
    pub frames: Vec<Frame>,
    /// The sample rate.
    pub rate_hz: u32,
    /// Whether a codec has thrown part of the sound away.
    pub is_lossy: bool,
}

impl Clip {
    /// The size of the largest file that is read.
    pub const MAX_BYTES: u64 = 128 << 20;

    /// The frames at another sample rate.
    pub fn frames_at(&self, rate_hz: f64) -> Vec<Frame> {
        const VALID: &str = "the rates are within the limits, and there are two ears";
        if f64::from(self.rate_hz) == rate_hz {
            return self.frames.clone();
        }
        let recorded =
            InterleavedOwned::new_from(self.frames.clone().into_flattened(), 2, self.frames.len());
        let mut resampler =
            Fft::new(self.rate_hz as usize, rate_hz as usize, 4096, 2, FixedSync::Both)
                .expect(VALID);
        let samples = resampler.process_all(&recorded.expect(VALID), self.frames.len(), None);
        samples.expect(VALID).take_data().as_chunks().0.to_vec()
    }

    /// Reads a WAV, AIFF, CAF, FLAC, M4A, MP3 or Ogg Vorbis file of one or two channels, or a video's sound.
    pub fn parse(bytes: &[u8], max_length_s: u32) -> Result<Self, String> {
        // The search for MP3 frames can mistake other files' samples for some.
        if let Some(format) = unread_format(bytes) {
            return Err(with_remedy(&format!("is {format} sound, which cannot be read")));
        }
        let unreadable = |_: Error| with_remedy(&unreadable_cause(bytes));
        let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), <_>::default());
        let mut file = get_probe()
            .probe(&<_>::default(), stream, <_>::default(), <_>::default())
            .map_err(unreadable)?;
        let track = file.default_track(TrackType::Audio).ok_or("holds no sound")?;
        let track_id = track.id;
        let stated_frames = track.num_frames;
        let codec = track.codec_params.as_ref().and_then(|codec| codec.audio());
        let codec = codec.ok_or_else(|| with_remedy(&unreadable_cause(bytes)))?;
        if let Some(name) = unread_codec(codec.codec) {
            return Err(with_remedy(&format!("holds {name} sound, which cannot be read")));
        }
        codec.channels.iter().try_for_each(|channels| check_channels(channels.count()))?;
        let is_lossy = [CODEC_ID_AAC, CODEC_ID_MP3, CODEC_ID_VORBIS].contains(&codec.codec);
        let is_flac = codec.codec == CODEC_ID_FLAC;
        let mut rate_hz = codec.sample_rate.unwrap_or(0);
        check_rate(rate_hz)?;

        let mut decoder =
            get_codecs().make_audio_decoder(codec, &<_>::default()).map_err(unreadable)?;
        let mut frames = Vec::new();
        let mut samples = Vec::<f32>::new();
        let mut packet_frames = 0;
        loop {
            let packet = match file.next_packet() {
                Ok(Some(packet)) if packet.track_id != track_id => continue,
                Ok(Some(packet)) => packet,
                // An Ogg file may go on with another recording.
                Ok(None) | Err(Error::ResetRequired) => break,
                Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => break,
                Err(error) => return Err(unreadable(error)),
            };
            // The decoder knows the rate and the channels better than a container does.
            let sound = decoder.decode(&packet).map_err(unreadable)?;
            let channels = sound.spec().channels().count();
            rate_hz = sound.spec().rate();
            check_channels(channels).and(check_rate(rate_hz))?;
            packet_frames = sound.frames().max(packet_frames);
            sound.copy_to_vec_interleaved(&mut samples);
            frames.extend(samples.chunks_exact(channels).map(|ears| [ears[0], ears[channels - 1]]));
            if frames.len() as u64 > u64::from(max_length_s) * u64::from(rate_hz) {
                return Err(format!("is longer than the limit of {max_length_s} s"));
            }
        }
        // A file that was written to a pipe states no length, or a huge one, and a lossy one's may be an
        // estimate. A tag after a FLAC stream costs its last packet.
        let found_frames = (frames.len() + if is_flac { packet_frames } else { 0 }) as u64;
        let possible = found_frames + 1..=u64::from(max_length_s) * u64::from(rate_hz);
        if !is_lossy && stated_frames.is_some_and(|stated| possible.contains(&stated)) {
            return Err(with_remedy("is cut short of the length that it states"));
        }

        let samples = frames.as_flattened_mut();
        let peak = samples.iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
        if samples.iter().any(|sample| !sample.is_finite()) {
            return Err("holds samples that are not numbers".into());
        } else if !peak.is_normal() {
            return Err("is silent".into());
        }
        samples.iter_mut().for_each(|sample| *sample /= peak);
        Ok(Self { frames, rate_hz, is_lossy })
    }
}

fn check_channels(channels: usize) -> Result<(), String> {
    let fault =
        || format!("has {channels} channels, and the limit is 2; save it as mono or stereo");
    (1..=2).contains(&channels).then_some(()).ok_or_else(fault)
}

fn check_rate(rate_hz: u32) -> Result<(), String> {
    let rates = limits::RATE_HZ;
    let fault = || format!("is at {rate_hz} Hz, outside {} to {}", rates.start(), rates.end());
    rates.contains(&rate_hz.into()).then_some(()).ok_or_else(fault)
}
