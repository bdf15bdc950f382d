//! From a design and a strike to a voice: solve, project on the strike, radiate to the ears.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use eigentone_acoustics::{DipoleEstimate, MovingSurface, Radiation, SOUND_SPEED_M_S};
use eigentone_geometry::{Part, Shape};
use eigentone_modal::{Force, Mode, Request, Solved, Wanted};
use eigentone_model::{Body, Design, Mallet, Strike, TableMode};
use eigentone_synth::{Partial, Voice};
use nalgebra::Vector3;
use num_complex::Complex64;

use crate::{Error, striking};

/// The top of hearing.
pub(crate) const AUDIBLE_HZ: f64 = 20_000.0;
/// The ears, from the centre of a bar's top. They are as close as recording microphones, since a
/// low bar with no resonator throws little of its fundamental further, and off-centre, where its
/// second partial does not cancel.
const EARS_M: [[f64; 3]; 2] = [[-0.05, 0.05, 0.11], [-0.05, -0.05, 0.11]];

/// A voice, and what it was made from.
pub(crate) struct Voiced {
    pub(crate) voice: Voice,
    /// Those of the struck part, in rising order.
    pub(crate) modes: Vec<Mode>,
    /// Where it is struck; a table has no place.
    pub(crate) strike: Option<Strike>,
    /// The highest mode, if the cap on their number left audible ones above it.
    pub(crate) capped_at_hz: Option<f64>,
}

/// A voice for each of some strikes on one part, from one solve. Without a place, a strike lands
/// where the lowest modes are woken. `path` names the design in errors.
pub(crate) fn of_design(
    path: &Path,
    design: &Design,
    strikes: &[Option<&Strike>],
    cancel: &AtomicBool,
) -> Result<Vec<Voiced>, Error> {
    if let Body::Table(table) = &design.body {
        return Ok(strikes.iter().map(|_| of_table(&table.rising())).collect());
    }
    let parts = Part::all_of(design).map_err(|fault| Error::in_file(path, fault))?;
    let forces: Vec<_> =
        strikes.iter().map(|strike| strike.map(|strike| striking::force(&parts, strike))).collect();
    let (request, most) = request(&parts, &forces);
    let solved = Solved::new(design, &parts, &request, cancel)
        .map_err(|error| Error::in_solving(path, &error))?;
    let voiced = |strike: &Option<&Strike>| {
        let strike = strike.cloned().unwrap_or_else(|| striking::liveliest(&parts, &solved));
        Voiced {
            voice: struck(&parts, &solved, striking::force(&parts, &strike)),
            modes: solved.modes().to_vec(),
            strike: Some(strike),
            capped_at_hz: solved.modes().get(most - 1).map(|mode| mode.hz),
        }
    };
    Ok(strikes.iter().map(voiced).collect())
}

fn of_table(rows: &[TableMode]) -> Voiced {
    let partial = |row: &TableMode| Partial::new(row.hz, row.t60_s, row.gain, [Complex64::ONE; 2]);
    let voice =
        Voice { partials: rows.iter().map(partial).collect(), struck_mass_kg: f64::INFINITY };
    Voiced { voice, modes: rows.iter().map(Mode::from).collect(), strike: None, capped_at_hz: None }
}

fn struck(parts: &[Part], solved: &Solved, force: Force) -> Voice {
    let motions = solved.displacements(force.part, &[force.position_m]).remove(0);
    let inputs: Vec<_> = motions.iter().map(|motion| motion.dot(&force.direction)).collect();
    let ears = ear_gains(&parts[force.part].shape, solved, force);
    let partials = solved
        .modes()
        .iter()
        .zip(&inputs)
        .zip(ears)
        .map(|((mode, &input), ears)| Partial::new(mode.hz, mode.t60_s, input, ears));
    // A mass-normalised mode presents a mass of 1/φ²; the mallet meets the lightest.
    let struck_mass_kg = inputs.iter().map(|input| input * input).fold(0.0, f64::max).recip();
    Voice { partials: partials.collect(), struck_mass_kg }.without_thump()
}

pub(crate) fn mallet_head(mallet: Mallet) -> eigentone_synth::Mallet {
    match mallet {
        Mallet::Soft => eigentone_synth::Mallet::YARN,
        Mallet::Medium => eigentone_synth::Mallet::RUBBER,
        Mallet::Hard => eigentone_synth::Mallet::PLASTIC,
    }
}

/// The audible modes of the struck part, and the cap on their number, which keeps a solve to seconds.
///
/// The low modes carry the pitch; the rest only colour the attack. An error bar is several times
/// the error at these orders, as `docs/accuracy.md` measures.
fn request(parts: &[Part], forces: &[Option<Force>]) -> (Request, usize) {
    let part = forces[0].map_or(0, |force| force.part);
    // A force in a bar's mirror plane cannot wake the modes that the mirror reverses.
    let is_in_mirror = |force: Force| force.position_m.y == 0.0 && force.direction.y == 0.0;
    let is_central =
        parts[part].loads.is_empty() && forces.iter().all(|force| force.is_some_and(is_in_mirror));
    let (most, other_cents, loosens_above_hz) = match parts[part].shape {
        Shape::Bar(_) => (if is_central { 24 } else { 48 }, 60.0, 3000.0),
        Shape::Line(_) => (300, 1.0, 4000.0),
        Shape::Sheet(_) => (150, 3.0, 1000.0),
        Shape::Revolved(_) => (200, 3.0, 1500.0),
        Shape::Solid(_) => (40, 3.0, 2000.0),
    };
    let request = Request {
        wanted: Wanted::Below { hz: AUDIBLE_HZ, most },
        other_cents,
        loosens_above_hz,
        even_across_width: is_central && matches!(parts[part].shape, Shape::Bar(_)),
        part: Some(part),
        ..Request::lowest(most, other_cents.min(3.0))
    };
    (request, most)
}

fn ear_gains(shape: &Shape, solved: &Solved, force: Force) -> Vec<[Complex64; 2]> {
    const MOST_PANELS: f64 = 4000.0;
    let (surface, hz) =
        (shape.surface(), solved.modes().iter().map(|mode| mode.hz).collect::<Vec<_>>());
    // A third of the shortest wavelength in air, and finer than any mode's lobes.
    let wavelength_m = SOUND_SPEED_M_S / hz.last().unwrap_or(&AUDIBLE_HZ);
    let [width_m, thickness_m] = surface.breadth_m();
    let size_m =
        (wavelength_m / 3.0).min(surface.size_m() / hz.len().max(48) as f64).min(width_m / 6.0);
    let panels = surface.panels(size_m.max((surface.area_m2() / MOST_PANELS).sqrt()));

    let motions = solved.displacements(
        force.part,
        &panels.iter().map(|panel| panel.centre.position_m).collect::<Vec<_>>(),
    );
    let outward = panels.iter().zip(motions).map(|(panel, motions)| {
        motions.iter().map(|motion| motion.dot(&panel.centre.normal)).collect()
    });
    let moving = MovingSurface { outward: outward.collect(), panels, hz };
    DipoleEstimate::for_strip(width_m, thickness_m).ear_gains(&moving, ears_m(shape, force))
}

/// Above a bar's middle. Other bodies' lobes cancel there, so they are heard from beyond the place
/// that is struck or, if they are revolved, from outside the wall at that height.
fn ears_m(shape: &Shape, Force { position_m, direction, .. }: Force) -> [Vector3<f64>; 2] {
    let [_, half_m, range_m] = EARS_M[0];
    let (nearest_m, away) = match shape {
        Shape::Bar(bar) => {
            return EARS_M.map(|ear| Vector3::from(ear) + Vector3::x() * bar.length_m / 2.0);
        }
        Shape::Revolved(body) => (
            Vector3::new(body.region.bounds()[1].x, 0.0, position_m.z),
            Vector3::new(0.8, 0.0, 0.6),
        ),
        Shape::Line(_) | Shape::Solid(_) => (position_m, Vector3::z() - direction * 0.5),
        Shape::Sheet(_) => (position_m, Vector3::z() * 0.5_f64.copysign(-direction.z) - direction),
    };
    let (away, scale) = (away.normalize(), (shape.surface().size_m() / 0.4).max(1.0));
    let across = away.cross(&Vector3::x()).try_normalize(1e-3).unwrap_or(Vector3::y());
    // A little askew, so that no mirror plane of the body silences one ear or makes both the same.
    [1.3, -0.7].map(|side| nearest_m + (away * range_m + across * (side * half_m)) * scale)
}
