//! What a body is asked to do.

use eigentone_instrument::{Setting, SettingFault};
use eigentone_model::{Bar, limits};

/// The highest mode that can be tuned on any body but a bar.
const HIGHEST_MODE: usize = 100;

/// Which dimensions may change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Vary {
    /// The length. An undercut that is not varied stretches with it.
    pub length: bool,
    /// The undercut, which is replaced by an arch.
    pub undercut: bool,
}

/// One partial to tune.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Partial {
    /// Counted from 1; on a bar, among the modes that bend it lengthwise.
    pub number: usize,
    /// Its frequency over the note's.
    pub ratio: f64,
}

/// The same demands for every note of a set.
#[derive(Debug, Clone, PartialEq)]
pub struct Brief {
    /// In rising order. The first is always tuned, and comes first when not all can be.
    pub partials: Vec<Partial>,
    /// Those that take their place from some rising frequencies of the note.
    pub registers: Vec<(f64, Vec<Partial>)>,
    /// What may change.
    pub vary: Vary,
    /// The least thickness that an arch may leave.
    pub floor_mm: f64,
    /// Overtones above this are left free.
    pub overtone_limit_hz: f64,
}

/// A frequency for one mode.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Aim {
    /// Counted from 0, among the modes that bend the bar lengthwise.
    pub(crate) mode: usize,
    pub(crate) hz: f64,
}

impl Brief {
    /// How many partials can be tuned, which on a bar is also the highest.
    pub const MAX_PARTIALS: usize = 12;
    /// The default floor, as a share of the blank's thickness.
    pub const FLOOR_SHARE: f64 = 0.2;
    /// The default limit on tuned overtones.
    pub const OVERTONE_LIMIT_HZ: f64 = 4000.0;

    /// Checks it, against its blank if that is a bar.
    pub fn validate(&self, blank: Option<&Bar>) -> Result<(), SettingFault> {
        check(&self.partials, Setting::Ratios, blank)?;
        self.registers.iter().try_for_each(|own| check(&own.1, Setting::RatiosFrom, blank))?;
        if let Some(blank) = blank.filter(|_| self.vary.undercut) {
            let kept_length_mm = if self.vary.length { 0.0 } else { blank.length_mm };
            let largest_mm = blank.width_mm.max(blank.thickness_mm).max(kept_length_mm);
            let least_mm = (largest_mm / limits::SLENDERNESS).max(*limits::SIZE_MM.start());
            Setting::FloorMm.check(self.floor_mm, least_mm..=blank.thickness_mm)?;
        }
        Setting::OvertoneLimitHz.check(self.overtone_limit_hz, limits::FREQUENCY_HZ)
    }

    /// The partials that are tuned for a note, and those that are left free.
    pub fn split(&self, note_hz: f64) -> (&[Partial], &[Partial]) {
        let register = self.registers.iter().rfind(|own| own.0 <= note_hz);
        let partials = register.map_or(&self.partials, |own| &own.1);
        let below = partials.partition_point(|own| own.ratio * note_hz <= self.overtone_limit_hz);
        partials.split_at(below.max(1))
    }

    pub(crate) fn aims(&self, note_hz: f64) -> Vec<Aim> {
        self.split(note_hz)
            .0
            .iter()
            .map(|partial| Aim { mode: partial.number - 1, hz: partial.ratio * note_hz })
            .collect()
    }
}

fn check(partials: &[Partial], setting: Setting, blank: Option<&Bar>) -> Result<(), SettingFault> {
    setting.check_aspect(
        "their number",
        partials.len() as f64,
        1.0..=Brief::MAX_PARTIALS as f64,
    )?;
    for partial in partials {
        setting.check(partial.ratio, 0.01..=1000.0)?;
        let highest = blank.map_or(HIGHEST_MODE, |_| Brief::MAX_PARTIALS);
        Setting::Partials.check(partial.number as f64, 1.0..=highest as f64)?;
    }
    if !partials.is_sorted_by(|a, b| a.ratio < b.ratio) {
        return Err(setting.fault("must rise, as in 1:4:10"));
    }
    if !partials.is_sorted_by(|a, b| a.number < b.number) {
        return Err(Setting::Partials.fault("must rise, as in 1,2,3"));
    }
    Ok(())
}
