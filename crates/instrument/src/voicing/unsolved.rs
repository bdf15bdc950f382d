//! Voices for the bodies that have no shape: tables, wires and pipes.

use eigentone_modal::{Kind, Mode};
use eigentone_model::{Breath, Design, Strike};
use eigentone_synth::{Jet, Partial, Voice, Waveguide};
use num_complex::Complex64;

use super::bridge;

/// Where a wire is plucked, unless it says otherwise.
pub fn default_pick() -> Strike {
    Strike::at(vec![0.13, 0.5])
}

/// The voice and the modes of a body that is given by its sound. Any other gives `None`.
pub fn unsolved(
    design: &Design,
    strike: &Strike,
    damper: Option<&Strike>,
    max_rows: usize,
) -> Option<(Voice, Vec<Mode>)> {
    if let Some(typed) = design.body.typed_modes() {
        let mut rows = typed.to_vec();
        rows.sort_by(|a, b| a.hz.total_cmp(&b.hz));
        rows.truncate(max_rows);
        let each =
            rows.iter().map(|row| Partial::new(row.hz, row.t60_s, row.gain, [Complex64::ONE; 2]));
        return Some((Voice::rigid(each.collect()), rows.iter().map(Mode::from).collect()));
    }
    let given = design.body.guide()?;
    let load = design.bridge.as_ref().and_then(|bridge| bridge.load);
    let guide = Waveguide {
        hz: given.hz,
        t60_s: given.t60_s,
        halving_hz: given.halving_hz,
        stiffness: given.stiffness,
        mass_kg: given.mass_kg,
        places: [strike, damper.unwrap_or(strike)].map(|place| place.at[0].clamp(0.01, 0.99)),
        ears: [given.gain_pa; 2],
        load: load
            .zip(given.impedance_n_s_m)
            .map(|(load, impedance)| bridge::load(load, impedance)),
        jet: given.breath.map(|Breath { speaking, noise, vibrato, vibrato_hz }| Jet {
            speaking,
            noise,
            vibrato,
            vibrato_hz,
        }),
    };
    let mode = |partial: &Partial| Mode {
        hz: partial.hz(),
        error_cents: 0.0,
        t60_s: partial.t60_s(),
        kind: Kind::Wave,
        part: 0,
        name: None,
        bends_lengthwise: false,
    };
    let voice = guide.voice();
    let modes = voice.partials.iter().map(mode).collect();
    Some((voice, modes))
}

/// The number of modes that a design lists, which is zero unless it is a table.
pub(crate) fn typed_rows(design: &Design) -> usize {
    design.body.typed_modes().map_or(0, <[_]>::len)
}
