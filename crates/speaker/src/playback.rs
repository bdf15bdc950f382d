//! Playing a stream that is rendered ahead of the device.

use std::thread::sleep;
use std::time::Duration;

use eigentone_synth::Frame;
use rtrb::{Consumer, Producer, RingBuffer};

use crate::{Opened, Source, device};

/// How far the stream may run ahead.
const AHEAD_S: f64 = 0.5;
/// The silence after it, which pushes its end through the device's own buffers.
const TAIL_S: f64 = 0.25;
const NAP: Duration = Duration::from_millis(10);

impl Source for Consumer<Frame> {
    fn render(&mut self, output: &mut [Frame]) {
        output.fill_with(|| self.pop().unwrap_or_default());
    }
}

/// The default device, playing what is written to it.
pub struct Playback(Opened<(Producer<Frame>, f64)>);

impl Playback {
    /// Opens the default device, or says why it cannot.
    pub fn open() -> Result<Self, String> {
        let queue = |rate_hz: f64| {
            let (producer, consumer) = RingBuffer::new((AHEAD_S * rate_hz) as usize);
            (consumer, (producer, rate_hz))
        };
        device::open(None, queue).map(Self)
    }

    /// The device's samples a second.
    pub fn rate_hz(&self) -> f64 {
        self.0.control.1
    }

    /// Waits until there is room for the frames. It fails if the device has gone.
    pub fn write(&mut self, frames: &[Frame]) -> Result<(), String> {
        for &frame in frames {
            while self.0.control.0.push(frame).is_err() {
                if !self.0.stream.is_alive() {
                    return Err(format!("{} stopped playing", self.0.device.name));
                }
                sleep(NAP);
            }
        }
        Ok(())
    }

    /// Waits until all of it has been heard.
    pub fn finish(mut self) -> Result<(), String> {
        self.write(&vec![[0.0; 2]; ((AHEAD_S + TAIL_S) * self.rate_hz()) as usize])
    }
}
