//! A polyphonic instrument as Faust source: tables of modes, and a voice that rings them.

use itertools::Itertools;

use crate::text::harmless;

/// The part that is the same for every instrument.
const VOICE: &str = include_str!("voice.dsp");

/// An instrument for Faust: some bodies, and the keys that play them.
#[derive(Debug, Clone)]
pub struct FaustPatch {
    /// The instrument's name, which may be any text.
    pub name: String,
    /// Each body's modes.
    pub bodies: Vec<Vec<FaustMode>>,
    /// For each MIDI key, the bodies that it plays, each with the `freq` at which it is not transposed.
    pub keys: Vec<Vec<(usize, f64)>>,
    /// The value that Faust's `freq` control starts at.
    pub first_hz: f64,
}

/// One mode of a body in a Faust instrument.
#[derive(Debug, Clone, Copy, Default)]
pub struct FaustMode {
    /// The mode's frequency.
    pub hz: f64,
    /// The mode's decay in nepers a second, while the key is down and once it is up.
    pub decays: [f64; 2],
    /// The mode's gain at the left and the right, with its sign.
    pub ears: [f64; 2],
    /// The mode's amplitude after a blow at each of [`FaustPatch::VELOCITIES`].
    pub levels: [f64; 4],
}

impl FaustPatch {
    /// The velocities at which a mode's level is given.
    pub const VELOCITIES: [f64; 4] = [0.25, 0.5, 0.75, 1.0];

    /// The instrument as Faust source.
    pub fn to_faust(&self) -> String {
        let modes = self.bodies.iter().map(Vec::len).max().unwrap_or(0);
        let layers = self.keys.iter().map(Vec::len).max().unwrap_or(0);
        let mode_row = |body: &[FaustMode], rank: usize| {
            let FaustMode { hz, decays, ears, levels } =
                body.get(rank).copied().unwrap_or_default();
            let rest = [&decays[..], &ears, &[0.0], &levels].concat();
            format!("{hz:.4}, ") + &rest.iter().map(|value| format!("{value:.3e}")).join(", ")
        };
        // The first body is silent, for a key that has none.
        let bodies = [&[][..]].into_iter().chain(self.bodies.iter().map(Vec::as_slice));
        let mut mode_rows =
            bodies.flat_map(|body| (0..modes).map(move |rank| mode_row(body, rank)));
        let key_row = |key_layers: &Vec<(usize, f64)>| {
            let layer = |layer: usize| {
                let (body, hz) =
                    key_layers.get(layer).map_or((0, 1.0), |&(body, hz)| (body + 1, hz));
                format!("{body}.0, {hz:.5}")
            };
            (0..layers).map(layer).join(", ")
        };
        format!(
            r#"declare name "{}";
declare description "The solved modes of an instrument, exported by eigentone";
declare options "[midi:on][nvoices:16]";
declare nvoices "16";

MODES = {modes};
LAYERS = {layers};
FIRST_HZ = {:.5};

{VOICE}
// For each key and layer: the body, and the freq at which it is not transposed.
keys = waveform {{
{}
}};

// For each body and mode: hertz; decay a second with the key down and up; left and right gain;
// and amplitude at velocities 0, 0.25, 0.5, 0.75 and 1.
modes = waveform {{
{}
}};
"#,
            Some(harmless(&self.name))
                .filter(|name| !name.is_empty())
                .unwrap_or("eigentone".into()),
            self.first_hz.clamp(1.0, 24_000.0),
            self.keys.iter().map(key_row).join(",\n"),
            mode_rows.join(",\n")
        )
    }
}
