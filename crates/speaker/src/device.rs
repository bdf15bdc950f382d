//! Devices, through cpal.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{
    BufferSize, ErrorKind, FromSample, SampleFormat, SizedSample, StreamConfig,
    SupportedBufferSize, SupportedStreamConfig,
};

use crate::priority::Priority;
use crate::stream::{Device, Opened, PriorityOutcome, Stream};
use crate::{AudioCallback, AudioSource};

/// The buffer asked for. A shorter one drops out through a sound server, and the default can be
/// seconds long.
const BUFFER_S: f64 = 0.0106;
/// A device that asks for no sound in this time has gone, whether or not it says so.
pub(crate) const STALL_TIMEOUT: Duration = Duration::from_secs(3);
/// A device that gives nothing but errors for this long has gone. A sound server may give a few as
/// it starts.
const ERROR_TIMEOUT: Duration = Duration::from_millis(500);
/// ALSA lists these filters as devices. The first is not paced, and would spin a core.
const ALSA_FILTERS: [&str; 7] =
    ["null", "lavrate", "samplerate", "speexrate", "speex", "upmix", "vdownmix"];

/// The devices that sound can be sent to. Finding them may take seconds.
pub fn devices() -> Vec<Device> {
    silence_alsa();
    let devices = cpal::default_host().output_devices().into_iter().flatten();

    devices.filter_map(|device| describe(&device).ok()).filter(is_real).collect()
}

/// Starts the device with an id, or the system's default. `make` builds a source for its rate.
pub(crate) fn open<S: AudioSource, T>(
    id: Option<&str>,
    make: impl Fn(f64) -> (S, T),
) -> Result<Opened<T>, String> {
    silence_alsa();
    let host = cpal::default_host();
    let device = match id {
        // cpal's `device_by_id` adds `,DEV=0` to an ALSA id, and so misses one that is listed without it.
        Some(id) => {
            let has_id =
                |device: &cpal::Device| device.id().is_ok_and(|found| found.to_string() == id);
            host.devices().into_iter().flatten().find(has_id)
        }
        None => host.default_output_device(),
    };
    let device = device.ok_or("none was found")?;
    let default_config = device.default_output_config().map_err(|error| error.to_string())?;
    let rate_hz = f64::from(default_config.sample_rate());

    let start = |buffer_size: BufferSize| {
        let (source, control) = make(rate_hz);
        let config = StreamConfig { buffer_size, ..default_config.config() };
        let start = match default_config.sample_format() {
            SampleFormat::I8 => start::<i8, S>,
            SampleFormat::U8 => start::<u8, S>,
            SampleFormat::I16 => start::<i16, S>,
            SampleFormat::U16 => start::<u16, S>,
            SampleFormat::I24 => start::<cpal::I24, S>,
            SampleFormat::U24 => start::<cpal::U24, S>,
            SampleFormat::I32 => start::<i32, S>,
            SampleFormat::U32 => start::<u32, S>,
            SampleFormat::F64 => start::<f64, S>,
            _ => start::<f32, S>,
        };
        let stream = Box::new(start(&device, config, source)?);
        Ok(Opened { stream, device: describe(&device)?, control })
    };
    start(short_buffer(&default_config))
        .or_else(|_: cpal::Error| start(BufferSize::Default))
        .map_err(|error| error.to_string())
}

#[derive(Default)]
struct Health {
    callbacks: AtomicU64,
    has_failed: AtomicBool,
}

struct Running {
    _stream: cpal::Stream,
    health: Arc<Health>,
    priority: Arc<Priority>,
    /// The count of callbacks when the stream was last checked.
    seen_callbacks: Cell<u64>,
    /// When the count of callbacks was last seen to change.
    seen_at: Cell<Instant>,
}

impl Stream for Running {
    fn priority(&self) -> Option<PriorityOutcome> {
        self.priority.watch()
    }

    fn is_alive(&self) -> bool {
        self.priority.watch();
        let callbacks = self.health.callbacks.load(Relaxed);
        if callbacks != self.seen_callbacks.replace(callbacks) {
            self.seen_at.set(Instant::now());
        }
        !self.health.has_failed.load(Relaxed) && self.seen_at.get().elapsed() < STALL_TIMEOUT
    }
}

fn start<T: SizedSample + FromSample<f32>, S: AudioSource>(
    device: &cpal::Device,
    config: StreamConfig,
    source: S,
) -> Result<Running, cpal::Error> {
    let mut callback = AudioCallback::new(source, config.channels.into());
    let health = Arc::<Health>::default();
    let (in_callback, on_error) = (health.clone(), health.clone());
    let priority = Arc::new(Priority::new(config.sample_rate));
    let counted = priority.clone();
    let channels = usize::from(config.channels);
    let mut first_error: Option<(u64, Instant)> = None;
    let stream = device.build_output_stream(
        config,
        move |samples: &mut [T], _| {
            callback.fill(samples, T::from_sample);
            counted.on_callback(samples.len() / channels);
            in_callback.callbacks.fetch_add(1, Relaxed);
        },
        move |error| {
            let callbacks = on_error.callbacks.load(Relaxed);
            first_error.take_if(|(seen, _)| *seen != callbacks);
            let (_, first_at) = first_error.get_or_insert((callbacks, Instant::now()));
            let is_gone = matches!(
                error.kind(),
                ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated
            );
            on_error.has_failed.fetch_or(is_gone || first_at.elapsed() > ERROR_TIMEOUT, Relaxed);
        },
        Some(STALL_TIMEOUT),
    )?;
    stream.play()?;
    Ok(Running {
        _stream: stream,
        health,
        priority,
        seen_callbacks: 0.into(),
        seen_at: Instant::now().into(),
    })
}

/// Whether a device is more than one of ALSA's filters.
pub(crate) fn is_real(device: &Device) -> bool {
    !ALSA_FILTERS.iter().any(|name| device.id == format!("alsa:{name}"))
}

/// The buffer to ask of a device first.
pub(crate) fn short_buffer(config: &SupportedStreamConfig) -> BufferSize {
    let frames = ((BUFFER_S * f64::from(config.sample_rate())) as u32).next_power_of_two();
    BufferSize::Fixed(match *config.buffer_size() {
        SupportedBufferSize::Range { min, max } => frames.max(min).min(max),
        SupportedBufferSize::Unknown => frames,
    })
}

pub(crate) fn describe(device: &cpal::Device) -> Result<Device, cpal::Error> {
    Ok(Device { id: device.id()?.to_string(), name: device.description()?.name().into() })
}

/// Keeps ALSA from printing a page on standard error each time that this thread finds no card.
pub(crate) fn silence_alsa() {
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
}
