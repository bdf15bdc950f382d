//! The zones of MIDI Polyphonic Expression (MPE), in which each note has a channel to itself.

/// The master channels of the lower and the upper zone, from 0.
const LOWER_MASTER: usize = 0;
const UPPER_MASTER: usize = 15;

/// How many member channels each zone has. One with none is off.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Zones {
    lower: usize,
    upper: usize,
}

impl Zones {
    /// The zones after an MPE Configuration Message, if that came on a master channel. The other
    /// zone gives up any channels that this one takes.
    pub(super) fn configured(self, channel: usize, members: u8) -> Option<Self> {
        let members = usize::from(members).min(15);
        let left = if members == 0 { 15 } else { 14_usize.saturating_sub(members) };
        match channel {
            LOWER_MASTER => Some(Self { lower: members, upper: self.upper.min(left) }),
            UPPER_MASTER => Some(Self { lower: self.lower.min(left), upper: members }),
            _ => None,
        }
    }

    /// The master of the zone that a channel is in, if it is in one.
    pub(super) fn master_of(self, channel: usize) -> Option<usize> {
        if self.lower > 0 && channel <= self.lower {
            Some(LOWER_MASTER)
        } else {
            (self.upper > 0 && channel >= UPPER_MASTER - self.upper).then_some(UPPER_MASTER)
        }
    }

    /// The channel whose bend, pedals and controls a channel's notes follow.
    pub(super) fn leader_of(self, channel: usize) -> usize {
        self.master_of(channel).unwrap_or(channel)
    }

    pub(super) fn is_member(self, channel: usize) -> bool {
        self.leader_of(channel) != channel
    }
}
