//! When each channel's sustain pedal is down.

use crate::Gesture;

/// For each channel, the ticks at which its pedal goes down and comes up, in turn.
pub(crate) struct Pedals([Vec<u64>; 16]);

impl Pedals {
    /// From moves in order, each with its tick and its channel.
    pub(crate) fn new(moves: &[(u64, u8, Gesture)]) -> Self {
        let mut pedals = Self(Default::default());
        for &(tick, channel, gesture) in moves {
            let is_down = match gesture {
                Gesture::Pedal(is_down) => is_down,
                Gesture::Reset => false,
                _ => continue,
            };
            let ticks = &mut pedals.0[usize::from(channel)];
            ticks.extend((is_down == ticks.len().is_multiple_of(2)).then_some(tick));
        }
        pedals
    }

    /// The first tick from this one at which the pedal is up, if it ever is.
    pub(crate) fn up_from(&self, channel: u8, tick: u64) -> Option<u64> {
        let ticks = &self.0[usize::from(channel)];
        // A pedal that goes down just as a key comes up is meant for the next note.
        let moved = ticks.partition_point(|&at| at < tick);
        if moved.is_multiple_of(2) { Some(tick) } else { ticks.get(moved).copied() }
    }
}
