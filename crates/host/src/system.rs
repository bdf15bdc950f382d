//! The system's threads, clock, default sound device and microphones.

use std::time::{Duration, Instant};

use eigentone_speaker::{Microphone, Playback};
use eigentone_synth::Frame;
use eigentone_workflow::host::{Microphones, SoundDevice, SoundInput, Threads};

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

pub(crate) struct SystemMicrophones;

impl Microphones for SystemMicrophones {
    fn names(&self) -> Vec<String> {
        eigentone_speaker::microphones().into_iter().map(|device| device.name).collect()
    }

    fn open(&self, name: Option<&str>) -> Result<Box<dyn SoundInput>, String> {
        Ok(Box::new(OpenMicrophone(Microphone::open(name)?)))
    }
}

struct OpenMicrophone(Microphone);

impl SoundInput for OpenMicrophone {
    fn rate_hz(&self) -> u32 {
        self.0.rate_hz()
    }

    fn read(&mut self, frames: &mut Vec<Frame>) -> Result<bool, String> {
        let input = self.0.read()?;
        frames.extend(input.frames);
        Ok(!input.has_gap)
    }
}
