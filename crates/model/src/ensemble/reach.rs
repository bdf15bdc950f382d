//! The pitches that a set or a member may play.

use crate::invalid::{Invalid, check_count};
use crate::{Note, NoteName, limits};

/// Each limit is inclusive, and none when it is absent.
#[derive(Debug, Clone, Copy)]
pub struct Reach<'a> {
    pub(super) lowest: Option<Note>,
    pub(super) highest: Option<Note>,
    pub(super) names: Option<&'a [NoteName]>,
    pub(super) most_shift: Option<u8>,
}

impl Reach<'_> {
    /// Whether a pitch may be played by the body for a note.
    pub fn allows(&self, pitch: Note, source: Note) -> bool {
        self.lowest.is_none_or(|lowest| lowest <= pitch)
            && self.highest.is_none_or(|highest| pitch <= highest)
            && self.names.is_none_or(|names| names.contains(&pitch.name()))
            && self.most_shift.is_none_or(|max_shift| pitch.above(source).abs() <= max_shift.into())
    }

    pub(super) fn validate(&self) -> Result<(), Invalid> {
        if let (Some(lowest), Some(highest)) = (self.lowest, self.highest)
            && lowest > highest
        {
            return Err(Invalid::new("lowest", format!("{lowest} is above highest, {highest}")));
        }
        check_count("names", self.names.map_or(0, <[_]>::len), limits::LISTED)
    }
}
