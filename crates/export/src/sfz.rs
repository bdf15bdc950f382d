//! A sampler's map, in opcodes of SFZ version 1.

use std::ops::{Range, RangeInclusive};

use crate::text::harmless;

/// The longest release that the format allows.
const LONGEST_RELEASE_S: f64 = 100.0;

/// One sample, and when it plays.
#[derive(Debug, Clone)]
pub struct Region {
    /// From the map's folder, with no spaces.
    pub sample: String,
    /// MIDI numbers.
    pub keys: RangeInclusive<u8>,
    /// The key at which it is not transposed.
    pub own_key: u8,
    /// What it is transposed by there.
    pub tune_cents: i32,
    /// It was recorded at the highest.
    pub velocities: RangeInclusive<u8>,
    /// The level of the layer below, over its own.
    pub softer_share: f64,
    /// Its turn, from 0, and the number of turns.
    pub turn: [usize; 2],
    /// The frames that repeat while the key is down.
    pub looped: Option<Range<usize>>,
    /// The time to fall silent once the key is up; without one it rings to its end.
    pub release_s: Option<f64>,
}

/// Each region stands alone, so that a simple reader needs no inheritance.
pub fn sfz(name: &str, regions: &[Region]) -> String {
    let heading = format!("// {}\n// Rendered by eigentone.\n\n", harmless(name));
    heading + &regions.iter().map(Region::line).collect::<String>()
}

impl Region {
    fn line(&self) -> String {
        let Self { sample, own_key, tune_cents, softer_share, turn: [turn, turns], .. } = self;
        let ((lowest, highest), (softest, loudest)) =
            (self.keys.clone().into_inner(), self.velocities.clone().into_inner());
        // `tune` reaches a semitone each way.
        let tuning = match *tune_cents {
            cents @ -100..=100 => format!("tune={cents}"),
            cents => format!("transpose={} tune={}", cents / 100, cents % 100),
        };
        let mut opcodes = vec![
            format!("lokey={lowest} hikey={highest} pitch_keycenter={own_key} {tuning}"),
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
        let release_s = self.release_s.map(|own| own.min(LONGEST_RELEASE_S));
        opcodes.extend(release_s.map(|own| format!("ampeg_release={own:.3}")));
        format!("<region> {} sample={sample}\n", opcodes.join(" "))
    }
}
