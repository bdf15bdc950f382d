//! From a design and a strike to a voice: solve, project on the strike, radiate to the ears.

use std::path::Path;

use eigentone_geometry::{Part, Shape};
use eigentone_modal::{Force, Means, Mode, Request, Solved, Wanted};
use eigentone_model::{Body, Design, Mallet, Strike, TableMode};
use eigentone_synth::{Partial, Voice};
use num_complex::Complex64;

use crate::hearing::{Hearing, MOST_PANELS};
use crate::{Error, striking};

/// The top of hearing.
pub(crate) const AUDIBLE_HZ: f64 = 20_000.0;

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
    means: Means<'_>,
) -> Result<Vec<Voiced>, Error> {
    if let Body::Table(table) = &design.body {
        return Ok(strikes.iter().map(|_| of_table(&table.rising())).collect());
    }
    let parts = Part::all_of(design).map_err(|fault| Error::in_file(path, fault))?;
    let forces: Vec<_> =
        strikes.iter().map(|strike| strike.map(|strike| striking::force(&parts, strike))).collect();
    let (request, most) = request(&parts, &forces);
    let solved = Solved::new(design, &parts, &request, means)
        .map_err(|error| Error::in_solving(path, &error))?;
    let part = request.part.unwrap_or(0);
    let (shape, displacements) =
        (&parts[part].shape, |points_m: &[_]| solved.displacements(part, points_m));
    let hearing = Hearing::new(shape, solved.modes(), MOST_PANELS, displacements);
    let voiced = |strike: &Option<&Strike>| {
        let strike = strike.cloned().unwrap_or_else(|| striking::liveliest(&parts, &solved));
        let force = striking::force(&parts, &strike);
        Voiced {
            voice: hearing.voice(
                shape,
                solved.modes(),
                &displacements(&[force.position_m])[0],
                force,
            ),
            modes: solved.modes().to_vec(),
            strike: Some(strike),
            capped_at_hz: solved.modes().get(most - 1).map(|mode| mode.hz),
        }
    };
    Ok(strikes.iter().map(voiced).collect())
}

pub(crate) fn of_table(rows: &[TableMode]) -> Voiced {
    let partial = |row: &TableMode| Partial::new(row.hz, row.t60_s, row.gain, [Complex64::ONE; 2]);
    let voice =
        Voice { partials: rows.iter().map(partial).collect(), struck_mass_kg: f64::INFINITY };
    Voiced { voice, modes: rows.iter().map(Mode::from).collect(), strike: None, capped_at_hz: None }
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
pub(crate) fn request(parts: &[Part], forces: &[Option<Force>]) -> (Request, usize) {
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
