//! A source that may wait, rendered ahead on its own thread so that the audio callback never does.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use eigentone_synth::Frame;
use rtrb::{Consumer, RingBuffer};

use crate::Source;

/// Frames rendered at once.
const BLOCK: usize = 256;
/// The lead starts at two of the usual device buffers, and doubles after each dropout.
const FIRST_LEAD_S: f64 = 0.022;
const MOST_LEAD_S: f64 = 0.75;
const NAP: Duration = Duration::from_millis(1);

/// The callback's end of the queue. The thread ends when this is dropped.
pub struct Ahead {
    queue: Consumer<Frame>,
    /// The frames to keep queued.
    lead: Arc<AtomicUsize>,
    /// Whether the lead has been reached since the last dropout.
    is_primed: bool,
}

impl Ahead {
    /// `start` runs on the new thread, and returns what fills each block there.
    pub fn new<R: FnMut(&mut [Frame])>(
        rate_hz: f64,
        start: impl FnOnce() -> R + Send + 'static,
    ) -> Self {
        let frames = |seconds: f64| ((seconds * rate_hz) as usize).max(2 * BLOCK);
        let (mut producer, queue) = RingBuffer::new(frames(MOST_LEAD_S) + BLOCK);
        let lead = Arc::new(AtomicUsize::new(frames(FIRST_LEAD_S)));
        let wanted = lead.clone();
        std::thread::spawn(move || {
            let (mut render, mut block) = (start(), [[0.0; 2]; BLOCK]);
            while !producer.is_abandoned() {
                if producer.buffer().capacity() - producer.slots() < wanted.load(Relaxed) {
                    render(&mut block);
                    let _ = block.iter().try_for_each(|&frame| producer.push(frame));
                } else {
                    std::thread::sleep(NAP);
                }
            }
        });
        Self { queue, lead, is_primed: false }
    }
}

impl Source for Ahead {
    fn render(&mut self, output: &mut [Frame]) {
        let (queued, lead) = (self.queue.slots(), self.lead.load(Relaxed));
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
