//! Stereo WAV, written as a stream.

use std::io::{self, Seek, SeekFrom, Write};

use hound::{SampleFormat, WavSpec};

/// How samples are stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    /// 24-bit integers, in which 1 is full scale.
    Pcm24,
    /// 32-bit floats, which hold any level.
    Float32,
}

impl Encoding {
    /// The most frames in one file, whose length in bytes is a 32-bit number.
    pub fn max_frames(self) -> u64 {
        /// The room that is left for the header and the comment.
        const OTHER_BYTES: u64 = 4 << 20;
        (u64::from(u32::MAX) - OTHER_BYTES) / u64::from(2 * self.bits() / 8)
    }

    fn bits(self) -> u16 {
        match self {
            Self::Pcm24 => 24,
            Self::Float32 => 32,
        }
    }
}

/// A file being written. It is valid once [`Self::finish`] has returned.
///
/// Hound makes the header. Its writer takes one sample at a time, which costs as much as ringing a
/// whole marimba does, so the samples go in blocks.
pub struct WavWriter<W: Write + Seek> {
    sink: W,
    encoding: Encoding,
    header_bytes: u64,
    block: Vec<u8>,
}

impl<W: Write + Seek> WavWriter<W> {
    /// Writes the header at the start of an empty `sink`.
    pub fn new(mut sink: W, rate_hz: u32, encoding: Encoding) -> io::Result<Self> {
        let sample_format =
            if encoding == Encoding::Float32 { SampleFormat::Float } else { SampleFormat::Int };
        let spec = WavSpec {
            channels: 2,
            sample_rate: rate_hz,
            bits_per_sample: encoding.bits(),
            sample_format,
        };
        let header = spec.into_header_for_infinite_file();
        sink.write_all(&header)?;
        Ok(Self { sink, encoding, header_bytes: header.len() as u64, block: Vec::new() })
    }

    /// Appends frames.
    pub fn write(&mut self, frames: &[[f32; 2]]) -> io::Result<()> {
        const FULL_SCALE: f64 = 8_388_607.0;
        let samples = frames.as_flattened();
        self.block.resize(samples.len() * usize::from(self.encoding.bits() / 8), 0);
        if self.encoding == Encoding::Float32 {
            for (bytes, sample) in self.block.as_chunks_mut().0.iter_mut().zip(samples) {
                *bytes = sample.to_le_bytes();
            }
        } else {
            for (bytes, sample) in self.block.as_chunks_mut().0.iter_mut().zip(samples) {
                // `round` is a call into libm on plain x86-64.
                let scaled = f64::from(sample.clamp(-1.0, 1.0)) * FULL_SCALE;
                let [low, middle, high, _] =
                    ((scaled + 0.5_f64.copysign(scaled)) as i32).to_le_bytes();
                *bytes = [low, middle, high];
            }
        }
        self.sink.write_all(&self.block)
    }

    /// Writes a comment after the samples and the lengths into the header, and flushes.
    pub fn finish(mut self, comment: &str) -> io::Result<()> {
        let samples_end = self.sink.stream_position()?;
        let tags =
            [chunk(b"ISFT", b"eigentone\0"), chunk(b"ICMT", &[comment.as_bytes(), b"\0"].concat())];
        self.sink.write_all(&chunk(b"LIST", &[b"INFO", &*tags.concat()].concat()))?;
        // The file's and the data's length each count the bytes that follow it.
        for (at, end) in [(4, self.sink.stream_position()?), (self.header_bytes - 4, samples_end)] {
            let length = u32::try_from(end - at - 4).map_err(io::Error::other)?;
            self.sink.seek(SeekFrom::Start(at))?;
            self.sink.write_all(&length.to_le_bytes())?;
        }
        self.sink.flush()
    }
}

/// A RIFF chunk, padded to an even length.
fn chunk(name: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [name, &(body.len() as u32).to_le_bytes()[..], body, &[0][..body.len() % 2]].concat()
}
