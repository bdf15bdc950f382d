//! When each channel's sustain pedal is down.

/// For each channel, the ticks at which its pedal goes down and comes up, in turn.
pub(crate) struct Pedals([Vec<u64>; 16]);

impl Pedals {
    /// From moves in any order: each one's tick, its channel, and whether it is down.
    pub(crate) fn new(moves: impl Iterator<Item = (u64, u8, bool)>) -> Self {
        let (mut moves, mut pedals): (Vec<_>, _) = (moves.collect(), Self(Default::default()));
        moves.sort_by_key(|moved| moved.0);
        for (tick, channel, is_down) in moves {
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
