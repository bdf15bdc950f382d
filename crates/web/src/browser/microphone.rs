//! The microphone, whose sound comes through the audio worklet.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use eigentone_synth::Frame;
use eigentone_workflow::host::{Microphones, SoundInput};
use rtrb::{Consumer, Producer, RingBuffer};
use web_time::Instant;

use super::lock;
use super::messages::{ask, ask_text, tell};
use crate::Topic;

/// How much sound can wait while its reader is busy.
const QUEUE_S: usize = 20;
/// A microphone that gives no sound for this long has stopped.
const STALL_TIMEOUT: Duration = Duration::from_secs(3);

/// The frames from the worklet, and their sample rate.
static QUEUE: Mutex<Option<(Consumer<Frame>, u32)>> = Mutex::new(None);
static HAS_GAP: AtomicBool = AtomicBool::new(false);
/// How often a microphone has been opened. There is one queue, which only the last opening reads.
static OPENINGS: Mutex<u64> = Mutex::new(0);

/// Starts the queue for a new worklet, and gives that worklet's end.
pub(super) fn new_queue(rate_hz: u32) -> Producer<Frame> {
    let (producer, consumer) = RingBuffer::new(QUEUE_S * rate_hz as usize);
    *lock(&QUEUE) = Some((consumer, rate_hz));
    producer
}

/// Queues some frames, on the audio thread.
pub(super) fn record(queue: &mut Producer<Frame>, mut frames: impl Iterator<Item = Frame>) {
    HAS_GAP.fetch_or(frames.any(|frame| queue.push(frame).is_err()), Relaxed);
}

fn take_queued(frames: &mut Vec<Frame>) -> Option<u32> {
    let mut queue = lock(&QUEUE);
    let (consumer, rate_hz) = queue.as_mut()?;
    frames.extend((0..consumer.slots()).map_while(|_| consumer.pop().ok()));
    Some(*rate_hz)
}

pub(super) struct PageMicrophones;

impl Microphones for PageMicrophones {
    fn names(&self) -> Vec<String> {
        serde_json::from_slice(&ask(Topic::ListMicrophones, "")).unwrap_or_default()
    }

    fn open(&self, name: Option<&str>) -> Result<Box<dyn SoundInput>, String> {
        let mut openings = lock(&OPENINGS);
        *openings += 1;
        let rate_hz = take_queued(&mut Vec::new()).ok_or("the page has no sound")?;
        HAS_GAP.store(false, Relaxed);
        ask_text(Topic::OpenMicrophone, name.unwrap_or_default()).map_or(Ok(()), Err)?;
        Ok(Box::new(OpenMicrophone { opening: *openings, rate_hz, last_heard: Instant::now() }))
    }
}

struct OpenMicrophone {
    opening: u64,
    rate_hz: u32,
    last_heard: Instant,
}

impl SoundInput for OpenMicrophone {
    fn rate_hz(&self) -> u32 {
        self.rate_hz
    }

    fn read(&mut self, frames: &mut Vec<Frame>) -> Result<bool, String> {
        if *lock(&OPENINGS) != self.opening {
            return Err("another part of the studio has taken the microphone".into());
        }
        let before = frames.len();
        take_queued(frames);
        if frames.len() > before {
            self.last_heard = Instant::now();
        } else if self.last_heard.elapsed() > STALL_TIMEOUT {
            return Err(
                "the microphone has stopped; was it unplugged, or the screen locked?".into()
            );
        }
        Ok(!HAS_GAP.swap(false, Relaxed))
    }
}

impl Drop for OpenMicrophone {
    fn drop(&mut self) {
        let openings = lock(&OPENINGS);
        if *openings == self.opening {
            tell(Topic::CloseMicrophone, "", &[]);
        }
    }
}
