//! A source that may wait, rendered ahead on its own thread so that the audio callback never does.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use eigentone_synth::Frame;
use rtrb::{Consumer, RingBuffer};

use crate::AudioSource;

/// Frames rendered at once.
const BLOCK: usize = 256;
/// The lead starts at about two device buffers, and doubles after each dropout.
const FIRST_LEAD_S: f64 = 0.022;
const MAX_LEAD_S: f64 = 0.75;
const POLL_INTERVAL: Duration = Duration::from_millis(1);

/// A source that is rendered ahead on its own thread, which ends when this is dropped.
pub struct RenderAhead {
    queue: Consumer<Frame>,
    /// The frames to keep queued.
    lead: Arc<AtomicUsize>,
    /// Whether the lead has been reached since the last dropout.
    is_primed: bool,
}

impl RenderAhead {
    /// Starts the thread. `start` runs there, and returns what fills each block.
    pub fn new<R: FnMut(&mut [Frame])>(
        rate_hz: f64,
        start: impl FnOnce() -> R + Send + 'static,
    ) -> Self {
        let frames = |seconds: f64| ((seconds * rate_hz) as usize).max(2 * BLOCK);
        let (mut producer, queue) = RingBuffer::new(frames(MAX_LEAD_S) + BLOCK);
        let lead = Arc::new(AtomicUsize::new(frames(FIRST_LEAD_S)));
        let wanted = lead.clone();
        std::thread::spawn(move || {
            let mut render = start();
            let mut block = [[0.0; 2]; BLOCK];
            while !producer.is_abandoned() {
                if producer.buffer().capacity() - producer.slots() < wanted.load(Relaxed) {
                    render(&mut block);
                    let _ = block.iter().try_for_each(|&frame| producer.push(frame));
                } else {
                    std::thread::sleep(POLL_INTERVAL);
                }
            }
        });
        Self { queue, lead, is_primed: false }
    }
}

impl AudioSource for RenderAhead {
    fn render(&mut self, output: &mut [Frame]) {
        let queued = self.queue.slots();
        let lead = self.lead.load(Relaxed);
        if !self.is_primed && queued < lead {
            return output.fill([0.0; 2]);
        }
        self.is_primed = queued >= output.len();
        if !self.is_primed {
            self.lead.store((2 * lead).min(self.queue.buffer().capacity() - BLOCK), Relaxed);
        }
        self.queue.render(output);
    }
}
