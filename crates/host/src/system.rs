//! The system's threads, clock and default sound device.

use std::time::{Duration, Instant};

use eigentone_speaker::Playback;
use eigentone_synth::Frame;
use eigentone_workflow::host::{SoundDevice, Threads};

pub(crate) struct NativeThreads {
    start: Instant,
}

impl NativeThreads {
    pub(crate) fn new() -> Self {
        Self { start: Instant::now() }
    }
}

impl Threads for NativeThreads {
    fn spawn(&self, work: Box<dyn FnOnce() + Send>) {
        std::thread::spawn(work);
    }

    fn now(&self) -> Duration {
        self.start.elapsed()
    }

    fn sleep(&self, time: Duration) {
        std::thread::sleep(time);
    }
}

struct DefaultDevice(Playback);

impl SoundDevice for DefaultDevice {
    fn rate_hz(&self) -> f64 {
        self.0.rate_hz()
    }

    fn write(&mut self, frames: &[Frame]) -> Result<(), String> {
        self.0.write(frames)
    }

    fn finish(self: Box<Self>) -> Result<(), String> {
        self.0.finish()
    }
}

pub(crate) fn open_speaker() -> Result<Box<dyn SoundDevice>, String> {
    Ok(Box::new(DefaultDevice(Playback::open()?)))
}
