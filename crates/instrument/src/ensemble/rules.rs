//! Changes to an ensemble's rules, as a user asks for them.

use eigentone_model::{Ensemble, Fit, Note, PitchFrom, limits};

use crate::{Setting, SettingFault};

/// Changes to an ensemble's rules. Where a field is absent, the ensemble's own rule stands.
#[derive(Debug, Clone, Default)]
pub struct RuleOptions {
    /// How a missing pitch borrows a body.
    pub fit: Option<Fit>,
    /// Whether every set plays each note, rather than the best one.
    pub layer: Option<bool>,
    /// What a body's shift is reckoned from.
    pub pitch_from: Option<PitchFrom>,
    /// Whether a borrowed body keeps its level.
    pub keep_level: Option<bool>,
    /// Pitches that no set plays.
    pub muted: Option<Vec<Note>>,
    /// Whether channel 10 is played, as pitches.
    pub drums: Option<bool>,
    /// How much a repeated note differs, from 0 to 1.
    pub variation: Option<f64>,
    /// The seed of the variation between repeated notes.
    pub seed: Option<u32>,
    /// Tracks, each with a set that is to play it.
    pub tracks: Vec<(u16, String)>,
    /// Channels, each with a set that is to play it.
    pub channels: Vec<(u16, String)>,
}

impl RuleOptions {
    /// Changes an ensemble's rules, and checks the result.
    pub fn apply(&self, ensemble: &mut Ensemble) -> Result<(), SettingFault> {
        let rules = &mut ensemble.rules;
        rules.fit = self.fit.unwrap_or(rules.fit);
        rules.layer = self.layer.unwrap_or(rules.layer);
        rules.pitch_from = self.pitch_from.unwrap_or(rules.pitch_from);
        rules.keep_level = self.keep_level.unwrap_or(rules.keep_level);
        rules.drums = self.drums.unwrap_or(rules.drums);
        rules.variation = self.variation.unwrap_or(rules.variation);
        rules.seed = self.seed.unwrap_or(rules.seed);
        self.muted.iter().for_each(|muted| rules.muted.clone_from(muted));
        rules.validate().map_err(|fault| SettingFault::of_field(fault, Setting::Variation))?;

        for set in &mut ensemble.sets {
            set.tracks.retain(|&track| self.tracks.iter().all(|&(given, _)| given != track));
            set.channels.retain(|&channel| {
                self.channels.iter().all(|&(given, _)| given != u16::from(channel))
            });
        }
        for (track, name) in &self.tracks {
            Setting::Track.check(f64::from(*track), limits::TRACK)?;
            let set = set_named(ensemble, Setting::Track, name)?;
            ensemble.sets[set].tracks.push(*track);
        }
        for (channel, name) in &self.channels {
            Setting::Channel.check(f64::from(*channel), limits::CHANNEL)?;
            let set = set_named(ensemble, Setting::Channel, name)?;
            ensemble.sets[set].channels.push(*channel as u8);
        }
        Ok(())
    }
}

/// The index of the set that has a name, in any letter case, or else a number from 1.
pub fn set_named(
    ensemble: &Ensemble,
    setting: Setting,
    typed: &str,
) -> Result<usize, SettingFault> {
    let names: Vec<_> = ensemble.sets.iter().map(|set| &*set.name).collect();
    let by_name =
        names.iter().position(|name| name.trim().to_lowercase() == typed.trim().to_lowercase());
    let by_number = || typed.parse::<usize>().ok()?.checked_sub(1).filter(|&set| set < names.len());
    let unknown =
        || setting.fault(format!("no set is named {typed:?} (known: {})", names.join(", ")));
    by_name.or_else(by_number).ok_or_else(unknown)
}
