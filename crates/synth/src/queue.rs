//! A queue to the audio thread that may refuse what starts a sound, and never refuses what ends one.

use rtrb::{Consumer, Producer, RingBuffer};

enum Entry<T> {
    Item(T),
    /// The last entry of a full ring, and the ring in which the queue goes on.
    Continue(Consumer<Entry<T>>),
}

/// The sending end of a [`queue`], which may allocate.
pub struct QueueSender<T> {
    ring: Producer<Entry<T>>,
    /// Full rings, kept until they have been read so that the audio thread is not the one to free
    /// them.
    full_rings: Vec<Producer<Entry<T>>>,
}

/// The audio thread's end of a [`queue`], which never allocates, locks or waits.
pub struct QueueReceiver<T>(Consumer<Entry<T>>);

/// A queue that takes offers while fewer than `capacity` items wait in it.
pub fn queue<T>(capacity: usize) -> (QueueSender<T>, QueueReceiver<T>) {
    let (ring, consumer) = RingBuffer::new(capacity + 1);
    (QueueSender { ring, full_rings: Vec::new() }, QueueReceiver(consumer))
}

impl<T> QueueSender<T> {
    /// Sends an item unless the receiver is a whole queue behind, and returns whether it did.
    pub fn offer(&mut self, item: T) -> bool {
        self.full_rings.retain(|ring| !ring.is_abandoned());
        let has_room = self.full_rings.is_empty() && self.ring.slots() > 1;
        has_room && self.ring.push(Entry::Item(item)).is_ok()
    }

    /// Sends an item however far behind the receiver is.
    pub fn send(&mut self, item: T) {
        if self.ring.is_abandoned() {
            return;
        } else if self.ring.slots() == 1 {
            let (next, consumer) = RingBuffer::new(self.ring.buffer().capacity());
            let mut full = std::mem::replace(&mut self.ring, next);
            let _ = full.push(Entry::Continue(consumer));
            self.full_rings.push(full);
        }
        let _ = self.ring.push(Entry::Item(item));
    }
}

impl<T> QueueReceiver<T> {
    /// The oldest item that waits.
    pub fn pop(&mut self) -> Option<T> {
        loop {
            match self.0.pop().ok()? {
                Entry::Item(item) => return Some(item),
                Entry::Continue(next) => self.0 = next,
            }
        }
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
                sender.send(item);
                waiting.push_back(item);
            } else if sender.offer(item) {
                waiting.push_back(item);
            } else {
                assert!(!waiting.is_empty());
                refused += 1;
            }
            let pops = if random.u8(..20) == 0 { random.usize(..60) } else { 0 };
            let counted = allocation_counter::measure(|| {
                (0..pops).for_each(|_| assert_eq!(receiver.pop(), waiting.pop_front()));
            });
            assert_eq!((counted.count_total, counted.count_current), (0, 0));
        }
        assert!(refused > 100);
    }
}
