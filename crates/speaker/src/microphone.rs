//! Sound in from a device, through cpal.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, ErrorKind, FromSample, SampleFormat, SizedSample, StreamConfig};
use eigentone_synth::Frame;
use rtrb::{Consumer, RingBuffer};

use crate::device::{STALL_TIMEOUT, describe, is_real, short_buffer, silence_alsa};
use crate::stream::{Device, Input};

/// How much sound can wait while its reader is busy.
const QUEUE_S: f64 = 20.0;
/// How long to wait for a device to close, so that it can be opened again.
const CLOSING_TIMEOUT: Duration = Duration::from_millis(500);

/// An open microphone, which records until it is dropped.
pub struct Microphone {
    stream: Option<cpal::Stream>,
    device: Device,
    rate_hz: u32,
    queue: Consumer<Frame>,
    faults: Arc<Faults>,
    last_heard: Instant,
}

#[derive(Default)]
struct Faults {
    has_gap: AtomicBool,
    is_gone: AtomicBool,
}

/// The devices that sound can be taken from. Finding them may take seconds.
pub fn microphones() -> Vec<Device> {
    silence_alsa();
    let devices = cpal::default_host().input_devices().into_iter().flatten();
    devices.filter_map(|device| describe(&device).ok()).filter(is_real).collect()
}

impl Drop for Microphone {
    /// A stream whose sound server has died may never finish closing, so another thread waits for that.
    fn drop(&mut self) {
        let (closed, has_closed) = mpsc::channel::<()>();
        let stream = self.stream.take();
        std::thread::spawn(move || drop((stream, closed)));
        let _ = has_closed.recv_timeout(CLOSING_TIMEOUT);
    }
}

impl Microphone {
    /// Opens the first device whose id or name holds some text, or else the system's default.
    pub fn open(wanted: Option<&str>) -> Result<Self, String> {
        silence_alsa();
        let host = cpal::default_host();
        let device = match wanted.map(str::to_lowercase) {
            None => host.default_input_device().ok_or("none was found")?,
            Some(text) => {
                let is_wanted = |found: Device| {
                    is_real(&found)
                        && [found.id, found.name]
                            .iter()
                            .any(|words| words.to_lowercase().contains(&text))
                };
                let mut devices = host.input_devices().into_iter().flatten();
                devices
                    .find(|device| describe(device).is_ok_and(is_wanted))
                    .ok_or(format!("none is named {text:?}"))?
            }
        };
        let default = device
            .default_input_config()
            .map_err(|error| format!("none could be opened ({error})"))?;
        let start = match default.sample_format() {
            SampleFormat::I8 => Self::start::<i8>,
            SampleFormat::U8 => Self::start::<u8>,
            SampleFormat::I16 => Self::start::<i16>,
            SampleFormat::U16 => Self::start::<u16>,
            SampleFormat::I24 => Self::start::<cpal::I24>,
            SampleFormat::I32 => Self::start::<i32>,
            SampleFormat::F64 => Self::start::<f64>,
            _ => Self::start::<f32>,
        };
        let config = |buffer_size| StreamConfig { buffer_size, ..default.config() };
        let started = start(&device, config(short_buffer(&default)))
            .or_else(|_| start(&device, config(BufferSize::Default)));
        started.map_err(|error| format!("it could not be opened ({error})"))
    }

    fn start<T: SizedSample>(
        device: &cpal::Device,
        config: StreamConfig,
    ) -> Result<Self, cpal::Error>
    where
        f32: FromSample<T>,
    {
        let rate_hz = config.sample_rate;
        let channels = usize::from(config.channels).max(1);
        let (mut producer, queue) = RingBuffer::new((QUEUE_S * f64::from(rate_hz)) as usize);
        let faults = Arc::<Faults>::default();
        let (in_callback, on_error) = (faults.clone(), faults.clone());
        let stream = device.build_input_stream(
            config,
            move |samples: &[T], _| {
                let frame = |samples: &[T]| {
                    [0, channels.min(2) - 1].map(|channel| samples[channel].to_sample::<f32>())
                };
                let is_full = samples
                    .chunks_exact(channels)
                    .any(|samples| producer.push(frame(samples)).is_err());
                in_callback.has_gap.fetch_or(is_full, Relaxed);
            },
            move |error| {
                on_error.has_gap.store(true, Relaxed);
                on_error.is_gone.fetch_or(
                    matches!(
                        error.kind(),
                        ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated
                    ),
                    Relaxed,
                );
            },
            Some(STALL_TIMEOUT),
        )?;
        stream.play()?;
        Ok(Self {
            stream: Some(stream),
            device: describe(device)?,
            rate_hz,
            queue,
            faults,
            last_heard: Instant::now(),
        })
    }

    /// The device's sample rate.
    pub fn rate_hz(&self) -> u32 {
        self.rate_hz
    }

    /// The frames that have come since the last call, with no waiting. It fails once the device has gone.
    pub fn read(&mut self) -> Result<Input, String> {
        let frames: Vec<_> = (0..self.queue.slots()).map_while(|_| self.queue.pop().ok()).collect();
        if !frames.is_empty() {
            self.last_heard = Instant::now();
        } else if self.faults.is_gone.load(Relaxed) || self.last_heard.elapsed() > STALL_TIMEOUT {
            return Err(format!("{} has stopped; was it unplugged?", self.device.name));
        }
        Ok(Input { frames, has_gap: self.faults.has_gap.swap(false, Relaxed) })
    }
}
