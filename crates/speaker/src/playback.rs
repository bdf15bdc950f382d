//! Playing a stream that is rendered ahead of the device.

use std::thread::sleep;
use std::time::Duration;

use eigentone_synth::Frame;
use rtrb::{Consumer, Producer, RingBuffer};

use crate::stream::Opened;
use crate::{AudioSource, device};

/// How far the stream may run ahead.
const AHEAD_S: f64 = 0.5;
/// The silence after the stream, which pushes its end through the device's buffers.
const TAIL_S: f64 = 0.25;
const POLL_INTERVAL: Duration = Duration::from_millis(10);

impl AudioSource for Consumer<Frame> {
    fn render(&mut self, output: &mut [Frame]) {
        output.fill_with(|| self.pop().unwrap_or_default());
    }
}

/// The default device, playing what is written to it.
pub struct Playback {
    opened: Opened<Producer<Frame>>,
    rate_hz: f64,
}

impl Playback {
    /// Opens the default device, or says why it cannot.
    pub fn open() -> Result<Self, String> {
        let queue = |rate_hz: f64| {
            let (producer, consumer) = RingBuffer::new((AHEAD_S * rate_hz) as usize);
            (consumer, (producer, rate_hz))
        };
        let Opened { stream, device, control: (control, rate_hz) } = device::open(None, queue)?;
        Ok(Self { opened: Opened { stream, device, control }, rate_hz })
    }

    /// The device's sample rate.
    pub fn rate_hz(&self) -> f64 {
        self.rate_hz
    }

    /// Waits until there is room for the frames. It fails if the device has gone.
    pub fn write(&mut self, frames: &[Frame]) -> Result<(), String> {
        for &frame in frames {
            while self.opened.control.push(frame).is_err() {
                if !self.opened.stream.is_alive() {
                    return Err(format!("{} stopped playing", self.opened.device.name));
                }
                sleep(POLL_INTERVAL);
            }
        }
        Ok(())
    }

    /// Waits until all that was written has been heard.
    pub fn finish(mut self) -> Result<(), String> {
        self.write(&vec![[0.0; 2]; ((AHEAD_S + TAIL_S) * self.rate_hz()) as usize])
    }
}
