//! A sampler's map, in opcodes of SFZ version 1.

use std::ops::{Range, RangeInclusive};

use crate::text::harmless;

/// The longest release that the format allows.
const MAX_RELEASE_S: f64 = 100.0;

/// One sample, and when it plays.
#[derive(Debug, Clone)]
pub struct SfzRegion {
    /// The sample's path from the map's folder, with no spaces.
    pub sample: String,
    /// The MIDI keys that play the sample.
    pub keys: RangeInclusive<u8>,
    /// The key at which the sample is not transposed.
    pub root_key: u8,
    /// The sample's fine tuning at the root key.
    pub tune_cents: i32,
    /// The velocities that play the sample, which was rendered at the highest.
    pub velocities: RangeInclusive<u8>,
    /// The level of the next softer layer, over this one's.
    pub softer_share: f64,
    /// The sample's turn in its round robin, from 0.
    pub turn: usize,
    /// The number of samples in the round robin.
    pub turns: usize,
    /// The frames that repeat while the key is down.
    pub looped: Option<Range<usize>>,
    /// The time to fall silent once the key is up; without one the sample plays to its end.
    pub release_s: Option<f64>,
}

/// The text of an SFZ map. Each region stands alone, so that a simple reader needs no inheritance.
pub fn sfz(name: &str, regions: &[SfzRegion]) -> String {
    let heading = format!("// {}\n// Rendered by eigentone.\n\n", harmless(name));
    heading + &regions.iter().map(SfzRegion::line).collect::<String>()
}

impl SfzRegion {
    fn line(&self) -> String {
        let Self { sample, root_key, tune_cents, softer_share, turn, turns, .. } = self;
        let (lowest, highest) = self.keys.clone().into_inner();
        let (softest, loudest) = self.velocities.clone().into_inner();
        // `tune` reaches a semitone each way.
        let tuning = match *tune_cents {
            cents @ -100..=100 => format!("tune={cents}"),
            cents => format!("transpose={} tune={}", cents / 100, cents % 100),
        };
        let mut opcodes = vec![
            format!("lokey={lowest} hikey={highest} pitch_keycenter={root_key} {tuning}"),
            format!("lovel={softest} hivel={loudest}"),
            // The level runs on from the layer below, with no step.
            format!("amp_velcurve_{}={softer_share:.4} amp_velcurve_{loudest}=1", softest - 1),
            format!("seq_length={turns} seq_position={}", turn + 1),
        ];
        opcodes.push(match (&self.looped, self.release_s) {
            (Some(Range { start, end }), _) => {
                format!("loop_mode=loop_continuous loop_start={start} loop_end={}", end - 1)
            }
            (None, Some(_)) => "loop_mode=no_loop".into(),
            (None, None) => "loop_mode=one_shot".into(),
        });
        let release_s = self.release_s.map(|release_s| release_s.min(MAX_RELEASE_S));
        opcodes.extend(release_s.map(|release_s| format!("ampeg_release={release_s:.3}")));
        format!("<region> {} sample={sample}\n", opcodes.join(" "))
    }
}
