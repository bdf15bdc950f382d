//! Telling a bounce from its speed. Some VST3 hosts, such as Ardour 7, mark one only on each block, and clap-wrapper
//! does not pass that on.

use std::time::{Duration, Instant};

/// A host that stays this far ahead of twice real time is not playing aloud.
const MIN_LEAD: Duration = Duration::from_secs(1);
/// The margin keeps a sound card's fast clock from ever adding up to a lead.
const SPEED: u32 = 2;

/// A block that takes this long has waited.
const MIN_WAIT: Duration = Duration::from_millis(200);

pub(crate) struct Pace {
    last_block: Instant,
    lead: Duration,
}

impl Pace {
    pub(crate) fn new(now: Instant) -> Self {
        Self { last_block: now, lead: Duration::ZERO }
    }

    /// Counts a block of sound, and returns whether the host is bouncing. That ends soon after the host slows down.
    pub(crate) fn is_bouncing(&mut self, block: Duration, now: Instant) -> bool {
        let passed = now - std::mem::replace(&mut self.last_block, now);
        self.lead = (self.lead + block).saturating_sub(SPEED * passed).min(2 * MIN_LEAD);
        self.lead > MIN_LEAD
    }

    /// Leaves out the time of a block that waited for a solve, which says nothing of the host.
    pub(crate) fn end_block(&mut self, now: Instant) {
        if self.lead > MIN_LEAD && now - self.last_block > MIN_WAIT {
            self.last_block = now;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_within_a_block_does_not_end_a_bounce() {
        let start = Instant::now();
        let mut pace = Pace::new(start);
        assert!(pace.is_bouncing(2 * MIN_LEAD, start));
        let later = start + Duration::from_secs(9);
        pace.end_block(later);
        assert!(pace.is_bouncing(Duration::ZERO, later));
    }

    #[test]
    fn only_a_second_of_sound_that_comes_at_once_is_a_bounce() {
        let mut now = Instant::now();
        let mut pace = Pace::new(now);
        let mut bouncing_blocks = |count: usize, interval_us: u64| {
            let is_bouncing = |_: &usize| {
                now += Duration::from_micros(interval_us);
                pace.is_bouncing(Duration::from_millis(10), now)
            };
            (0..count).filter(is_bouncing).count()
        };
        // An hour on a fast clock, and then half a second to fill a buffer.
        assert_eq!(bouncing_blocks(360_000, 9_900) + bouncing_blocks(50, 0), 0);
        assert_eq!(bouncing_blocks(100, 10_000), 0);
        assert_eq!(bouncing_blocks(10_000, 0), 9_900);
        assert_eq!(bouncing_blocks(10_000, 10_000), 99);
    }
}
