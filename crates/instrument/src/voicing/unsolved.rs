//! Voices for the bodies that have no shape: tables, wires and pipes.

use eigentone_modal::{Kind, Mode};
use eigentone_model::{Body, Design, Strike};
use eigentone_synth::{Jet, Partial, Voice, Waveguide};
use num_complex::Complex64;

use super::bridge;

/// Where a wire is plucked, unless it says otherwise.
pub fn default_pick() -> Strike {
    Strike::at(vec![0.13, 0.5])
}

/// The pressure of each newton on a wire's end. Nothing radiates it, so this is nominal, as is a pipe's.
const WIRE_PA_PER_N: f64 = 0.15;
const PIPE_PA: f64 = 0.2;
/// A bore loses this much of its first partial on each trip, in nepers, and twice as much at this
/// many times its pitch.
const BORE_LOSS: f64 = 0.1;
const BORE_HALVING: f64 = 2.5;
/// What a mallet feels of a pipe.
const BORE_KG: f64 = 0.01;

/// The voice and the modes of a table, a wire or a pipe. Any other body gives `None`.
pub fn unsolved(
    design: &Design,
    strike: &Strike,
    damper: Option<&Strike>,
    max_rows: usize,
) -> Option<(Voice, Vec<Mode>)> {
    let places = [strike, damper.unwrap_or(strike)].map(|place| place.at[0].clamp(0.01, 0.99));
    let guide = match &design.body {
        Body::Table(table) => {
            let rows = &table.rising()[..max_rows.min(table.modes.len())];
            let each = rows
                .iter()
                .map(|row| Partial::new(row.hz, row.t60_s, row.gain, [Complex64::ONE; 2]));
            return Some((Voice::rigid(each.collect()), rows.iter().map(Mode::from).collect()));
        }
        Body::Wire(wire) => {
            let [halving_hz, stiffness, impedance] = wire.voicing();
            Waveguide {
                hz: wire.hz,
                t60_s: wire.t60_s,
                halving_hz,
                stiffness,
                mass_kg: impedance / (2.0 * wire.hz),
                places,
                ears: [WIRE_PA_PER_N * impedance; 2],
                load: design
                    .bridge
                    .as_ref()
                    .and_then(|bridge| bridge.load)
                    .map(|load| bridge::load(load, impedance)),
                jet: None,
            }
        }
        Body::Pipe(pipe) => {
            let [speaking, noise, vibrato, vibrato_hz] = pipe.voicing();
            Waveguide {
                hz: pipe.hz,
                t60_s: 1000_f64.ln() / (BORE_LOSS * pipe.hz),
                halving_hz: BORE_HALVING * pipe.hz,
                stiffness: 0.0,
                mass_kg: BORE_KG,
                places,
                ears: [PIPE_PA; 2],
                load: None,
                jet: Some(Jet { speaking, noise, vibrato, vibrato_hz }),
            }
        }
        _ => return None,
    };
    let mode = |partial: &Partial| Mode {
        hz: partial.hz(),
        error_cents: 0.0,
        t60_s: partial.t60_s(),
        kind: Kind::Wave,
        part: 0,
        bends_lengthwise: false,
    };
    let voice = guide.voice();
    let modes = voice.partials.iter().map(mode).collect();
    Some((voice, modes))
}
