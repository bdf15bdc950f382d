//! A queue to the audio thread that may refuse what starts a sound, and never refuses what ends
//! one.
//!
//! Each item is sent with the frame at which it is due, by the receiver's clock. Items
//! arrive in the order that they were sent, so one that is not yet due holds up those behind it.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rtrb::{Consumer, Producer, RingBuffer};

enum Entry<T> {
    /// An item, after the frame at which it is due.
    Item(u64, T),
    /// The last entry of a full ring, and the ring in which the queue goes on.
    Continue(Consumer<Entry<T>>),
}

/// The sending end of a [`queue`], which may allocate.
pub struct QueueSender<T> {
    ring: Producer<Entry<T>>,
    /// Full rings, kept until they have been read so that the audio thread is not the one to free
    /// them.
    full_rings: Vec<Producer<Entry<T>>>,
    clock: Arc<AtomicU64>,
}

/// The audio thread's end of a [`queue`], which never allocates, locks or waits.
pub struct QueueReceiver<T> {
    ring: Consumer<Entry<T>>,
    /// The frame at which the next block starts.
    clock: Arc<AtomicU64>,
}

/// A queue that takes offers while fewer than `capacity` items wait in it.
pub fn queue<T>(capacity: usize) -> (QueueSender<T>, QueueReceiver<T>) {
    let (ring, consumer) = RingBuffer::new(capacity + 1);
    let clock = Arc::<AtomicU64>::default();
    let receiver = QueueReceiver { ring: consumer, clock: clock.clone() };
    (QueueSender { ring, full_rings: Vec::new(), clock }, receiver)
}

impl<T> QueueSender<T> {
    /// The frame at which the receiver's next block starts.
    pub fn next_frame(&self) -> u64 {
        self.clock.load(Relaxed)
    }

    /// Sends an item for a frame, unless the receiver is a whole queue behind, and returns whether it did.
    pub fn offer_for(&mut self, frame: u64, item: T) -> bool {
        self.full_rings.retain(|ring| !ring.is_abandoned());
        let has_room = self.full_rings.is_empty() && self.ring.slots() > 1;
        has_room && self.ring.push(Entry::Item(frame, item)).is_ok()
    }

    /// Sends an item for a frame, however far behind the receiver is.
    pub fn send_for(&mut self, frame: u64, item: T) {
        if self.ring.is_abandoned() {
            return;
        } else if self.ring.slots() == 1 {
            let (next, consumer) = RingBuffer::new(self.ring.buffer().capacity());
            let mut full = std::mem::replace(&mut self.ring, next);
            let _ = full.push(Entry::Continue(consumer));
            self.full_rings.push(full);
        }
        let _ = self.ring.push(Entry::Item(frame, item));
    }
}

impl<T> QueueReceiver<T> {
    /// Takes the oldest item if it is due before the end of `hop`, with its offset into that hop.
    /// An item that is overdue has an offset of 0.
    pub fn pop(&mut self, hop: Range<u64>) -> Option<(usize, T)> {
        loop {
            if matches!(self.ring.peek().ok()?, Entry::Item(frame, _) if *frame >= hop.end) {
                return None;
            }
            match self.ring.pop().ok()? {
                Entry::Item(frame, item) => {
                    return Some((frame.saturating_sub(hop.start) as usize, item));
                }
                Entry::Continue(next) => self.ring = next,
            }
        }
    }

    /// Says that a block of some frames has been output.
    pub fn advance(&mut self, frames: usize) {
        self.clock.fetch_add(frames as u64, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_that_is_sent_or_accepted_arrives_in_order_and_the_receiver_frees_nothing() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut sender, mut receiver) = queue(4);
        let mut waiting = std::collections::VecDeque::new();
        let mut refused = 0;
        for item in 0..5000 {
            if random.bool() {
                sender.send_for(0, item);
                waiting.push_back(item);
            } else if sender.offer_for(0, item) {
                waiting.push_back(item);
            } else {
                assert!(!waiting.is_empty());
                refused += 1;
            }
            let pops = if random.u8(..20) == 0 { random.usize(..60) } else { 0 };
            let counted = allocation_counter::measure(|| {
                (0..pops).for_each(|_| {
                    assert_eq!(receiver.pop(0..1), waiting.pop_front().map(|item| (0, item)))
                });
            });
            assert_eq!((counted.count_total, counted.count_current), (0, 0));
        }
        assert!(refused > 100);
    }
}
