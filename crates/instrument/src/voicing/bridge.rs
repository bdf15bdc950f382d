//! A string or a tine on its bridge: the board or the load, and the others that stand there.

use std::f64::consts::TAU;

use eigentone_acoustics::AIR_DENSITY_KG_M3;
use eigentone_geometry::{BridgedLine, Part};
use eigentone_modal::{Error, Kind, Mode, Request, Solved, Wanted};
use eigentone_model::{self as model, Design, Note};
use eigentone_sketch::{Anchors, set_extent};
use eigentone_solver::Job;
use eigentone_synth::{Base, ClampedModes, Load, Partial, Voice};
use nalgebra::Vector3;
use num_complex::Complex64;

use super::{AUDIBLE_HZ, Vibration};

/// The area of the baffled piston that stands for a load, which has no shape.
const PISTON_M2: f64 = 0.01;
/// The distance from which a load is heard.
const RANGE_M: f64 = 0.15;
/// The most modes of each sympathetic string.
const SYMPATHETIC_MODES: usize = 24;

/// All that a design's bridge adds to it.
pub(super) struct BridgeCoupling {
    base: Base,
    line_coupling: LineCoupling,
    others: Vec<ClampedModes>,
}

/// How a line is carried: each mode's ∫μχφ, and its stiffness under a slow push.
struct LineCoupling {
    shares: Vec<f64>,
    stiffness: f64,
}

impl BridgeCoupling {
    /// The coupling of a design's bridge, or `None` if it has no bridge.
    pub(super) fn new(
        design: &Design,
        vibration: &Vibration,
        board: Option<Base>,
        job: Job<'_>,
    ) -> Result<Option<Self>, Error> {
        let first = vibration.modes.iter().position(|mode| mode.kind == Kind::Transverse);
        let (Some(bridge), Some(line), Some(first)) =
            (&design.bridge, vibration.parts[0].shape.bridged_line(), first)
        else {
            return Ok(None);
        };
        let line_coupling = LineCoupling::new(
            design,
            line,
            |points_m| vibration.displacements(0, points_m),
            vibration.modes.len(),
        );
        let first_hz = vibration.modes[first].hz;
        let base = match (board, bridge.load) {
            (Some(board), _) => board,
            (None, given) => {
                // That of the string whose first mode would pull as hard, c² = 4·f·Z.
                let beam = (TAU * line_coupling.shares[first]).powi(2) * first_hz / 4.0;
                let string = (line.tension_n * mass_kg_m(design, line)).sqrt();
                let impedance = if string > 0.0 { string } else { beam.max(1e-9) };
                Base { modes: Vec::new(), load: given.map(|given| load(given, impedance)) }
            }
        };
        let sympathetic_string =
            |&note: &Note| sympathetic_string(design, line, first_hz, note, &base, job);
        let others =
            bridge.sympathetic.iter().filter_map(|note| sympathetic_string(note).transpose());
        Ok(Some(Self { others: others.collect::<Result<_, _>>()?, base, line_coupling }))
    }

    /// The body's own voice, on the bridge.
    pub(super) fn carrying(&self, voice: Voice) -> Voice {
        let carried = self
            .base
            .voice(&self.line_coupling.clamped(voice.partials.iter().copied()), &self.others);
        Voice { partials: carried.partials, mechanism: carried.mechanism, motor: None, ..voice }
    }

    /// Moves the body's modes to where they ring on the bridge.
    pub(super) fn carry(&self, modes: &mut [Mode]) {
        let clamped = self.line_coupling.clamped(modes.iter().map(silent_partial));
        for (index, mode) in modes.iter_mut().enumerate() {
            let carried = self.base.loaded_partial(&clamped, index);
            mode.hz = carried.hz();
            mode.t60_s = carried.t60_s();
            mode.error_cents = f64::INFINITY;
        }
    }
}

impl LineCoupling {
    fn new(
        design: &Design,
        line: BridgedLine,
        displacements: impl Fn(&[Vector3<f64>]) -> Vec<Vec<Vector3<f64>>>,
        modes: usize,
    ) -> Self {
        // Two Gauss points in each of many pieces, and then the added masses.
        let pieces = 4 * modes + 32;
        let span_m = line.last_span_m;
        let piece_m = line.length_m / pieces as f64;
        let gauss = (0..pieces)
            .flat_map(|piece| [-1.0, 1.0].map(|side| piece as f64 + 0.5 + side / 12_f64.sqrt()));
        let distributed = gauss.map(|at| (at * piece_m, mass_kg_m(design, line) * piece_m / 2.0));
        let added =
            design.masses.iter().map(|mass| (mass.patch().centre_m()[0], mass.mass_g / 1e3));
        let (points_m, masses_kg): (Vec<_>, Vec<_>) =
            distributed.chain(added).map(|(x, kg)| (Vector3::x() * x, kg)).unzip();
        let follows = |x: f64| {
            if line.tension_n > 0.0 { (1.0 - (line.length_m - x) / span_m).max(0.0) } else { 1.0 }
        };
        let mut shares = vec![0.0; modes];
        for ((motions, point_m), kg) in
            displacements(&points_m).iter().zip(&points_m).zip(masses_kg)
        {
            shares
                .iter_mut()
                .zip(motions)
                .for_each(|(sum, motion)| *sum += kg * follows(point_m.x) * motion.z);
        }
        Self { shares, stiffness: line.tension_n / span_m }
    }

    /// Some partials, each with its pull on the bridge. Partials beyond the line's modes are the air's, and
    /// pull on nothing.
    fn clamped(&self, partials: impl Iterator<Item = Partial>) -> ClampedModes {
        let shares = self.shares.iter().copied().chain(std::iter::repeat(0.0));
        let modes = partials.zip(shares).map(|(partial, share)| (partial, share * partial.pole.im));
        ClampedModes { modes: modes.collect(), stiffness: self.stiffness }
    }
}

/// A bridge's load, for a string of some impedance.
pub(super) fn load(given: model::Load, impedance: f64) -> Load {
    let ears = [AIR_DENSITY_KG_M3 * PISTON_M2 / (TAU * RANGE_M); 2];
    if let (Some(hz), Some(q), Some(matching)) = (given.hz, given.q, given.matching) {
        return Load { ears, ..Load::matched(hz, q, matching, impedance) };
    }
    let mass_kg = given.mass_g.expect("a validated load has one form or the other") / 1e3;
    let hz = (given.stiffness_n_m.unwrap_or(0.0) / mass_kg).sqrt() / TAU;
    Load { mass_kg, hz, resistance_n_s_m: given.resistance_n_s_m.unwrap_or(0.0), ears }
}

/// The modes of the played body at the length for another note, brought exactly to that note on the bridge,
/// as a peg would. `None` if the string cannot be heard.
fn sympathetic_string(
    played: &Design,
    line: BridgedLine,
    played_hz: f64,
    note: Note,
    base: &Base,
    job: Job<'_>,
) -> Result<Option<ClampedModes>, Error> {
    let mut design = played.clone();
    let hz = note.default_hz();
    let power = if line.tension_n > 0.0 { 1.0 } else { 0.5 };
    let length_mm = 1e3 * line.length_m;
    let free_mm = Anchors::of(played, 0).map_or(length_mm, |anchors| anchors.free_length_mm());
    set_extent(&mut design, 0, length_mm + free_mm * ((played_hz / hz).powf(power) - 1.0));
    design.bridge = None;
    let Ok(parts) = Part::validated(&design) else { return Ok(None) };
    let wanted = Wanted::Below { hz: AUDIBLE_HZ, max_count: SYMPATHETIC_MODES };
    let solved = Solved::new(
        &design,
        &parts,
        &Request { wanted, only_transverse: true, ..Request::lowest(SYMPATHETIC_MODES, 1.0) },
        job.quiet(),
    )?;
    let (Some(line), modes @ [first, ..]) = (parts[0].shape.bridged_line(), solved.modes()) else {
        return Ok(None);
    };
    let line_coupling =
        LineCoupling::new(&design, line, |points_m| solved.displacements(0, points_m), modes.len());
    let at = |ratio: f64| {
        line_coupling.clamped(
            modes.iter().map(|mode| silent_partial(&Mode { hz: mode.hz * ratio, ..*mode })),
        )
    };
    let retune = |ratio: f64, _| ratio * hz / base.loaded_partial(&at(ratio), 0).hz();
    Ok(Some(at((0..4).fold(hz / first.hz, retune))))
}

/// A mode as a partial that no touch excites and no ear hears.
pub(super) fn silent_partial(mode: &Mode) -> Partial {
    Partial::new(mode.hz, mode.t60_s, 0.0, [Complex64::ZERO; 2])
}

fn mass_kg_m(design: &Design, line: BridgedLine) -> f64 {
    design.material.as_ref().map_or(0.0, |material| material.density_kg_m3) * line.area_m2
}
