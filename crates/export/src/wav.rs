//! Stereo WAV, written as a stream.

use std::io::{self, Seek, Write};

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
    pub fn most_frames(self) -> u64 {
        const HEADER_BYTES: u64 = 128;
        (u64::from(u32::MAX) - HEADER_BYTES) / u64::from(2 * self.bits() / 8)
    }

    fn bits(self) -> u16 {
        match self {
            Self::Pcm24 => 24,
            Self::Float32 => 32,
        }
    }
}

/// A file being written. It is valid once [`Self::finish`] has returned.
pub struct WavWriter<W: Write + Seek> {
    file: hound::WavWriter<W>,
    encoding: Encoding,
}

impl<W: Write + Seek> WavWriter<W> {
    /// Writes the header. `sink` should be buffered.
    pub fn new(sink: W, rate_hz: u32, encoding: Encoding) -> io::Result<Self> {
        let sample_format =
            if encoding == Encoding::Float32 { SampleFormat::Float } else { SampleFormat::Int };
        let spec = WavSpec {
            channels: 2,
            sample_rate: rate_hz,
            bits_per_sample: encoding.bits(),
            sample_format,
        };
        Ok(Self { file: hound::WavWriter::new(sink, spec).map_err(io::Error::other)?, encoding })
    }

    /// Appends frames.
    pub fn write(&mut self, frames: &[[f32; 2]]) -> io::Result<()> {
        const FULL_SCALE: f64 = 8_388_607.0;
        let mut samples = frames.as_flattened().iter();
        match self.encoding {
            Encoding::Float32 => samples.try_for_each(|&sample| self.file.write_sample(sample)),
            Encoding::Pcm24 => samples.try_for_each(|sample| {
                // `round` is a call into libm on plain x86-64.
                let scaled = f64::from(sample.clamp(-1.0, 1.0)) * FULL_SCALE;
                self.file.write_sample((scaled + 0.5_f64.copysign(scaled)) as i32)
            }),
        }
        .map_err(io::Error::other)
    }

    /// Writes the lengths into the header, and flushes.
    pub fn finish(self) -> io::Result<()> {
        self.file.finalize().map_err(io::Error::other)
    }
}
