//! From a design and a place to a voice: solve, mix with any cavity, radiate, and project on the place.

mod bridge;
mod cavity;
mod couplings;
mod ears;
mod radiation;
pub mod resonators;
mod strain;
mod unsolved;
mod vibration;
mod voice;

use std::sync::Arc;

use eigentone_geometry::{Part, SoundBudget};
use eigentone_modal::{Force, Mode, Request, Solved, Wanted};
use eigentone_model::{DEFAULT_A4_HZ, Design, Strike};
use eigentone_solver::Job;

pub(crate) use couplings::Couplings;
pub use radiation::Radiation;
pub(crate) use radiation::{Effort, MAX_PANELS};
pub(crate) use resonators::ResonatorCoupling;
pub(crate) use strain::COUPLED_MODES;
pub(crate) use unsolved::typed_rows;
pub use unsolved::{default_pick, unsolved};
pub use vibration::Vibration;
pub use voice::PlacedVoice;
pub(crate) use voice::TouchPlaces;

use crate::cache::CacheKey;
use crate::striking::{self, Region};
use crate::{Error, numbering};

/// The top of hearing.
pub const AUDIBLE_HZ: f64 = 20_000.0;

/// Where one part is played. Without a place, a strike lands where the lowest modes are woken.
#[derive(Clone, Copy, Default)]
pub struct VoiceRequest<'a> {
    /// The places to make a voice for.
    pub strikes: &'a [Option<&'a Strike>],
    /// The direction of the force, in place of each strike's own.
    pub direction: Option<[f64; 3]>,
    /// The area that each strike is spread over, if it is not at a point.
    pub region: Option<Region>,
    /// Where a damper lands, if not where the part is struck.
    pub damper: Option<&'a Strike>,
    /// The cap on the number of modes, in place of the default for the shape.
    pub max_modes: Option<usize>,
    /// After each strike, this many more from places near it.
    pub more_takes: usize,
}

/// A voice, and what is to be said of it.
pub struct VoiceReport {
    /// The voice, as it is struck and heard.
    pub placed: PlacedVoice,
    /// The modes of the struck part, in rising order.
    pub modes: Vec<Mode>,
    /// Where the body is struck; a body with no shape has no place.
    pub strike: Option<Strike>,
    /// The highest mode, if the cap on their number left audible ones above it.
    pub capped_at_hz: Option<f64>,
    /// How many modes have their radiation solved, and not estimated.
    pub radiation_solved: usize,
    /// A body with no shape has none.
    pub vibration: Option<Arc<Vibration>>,
}

/// A voice for each of some strikes on one part, from one solve.
pub fn of_design(
    design: &Design,
    places: VoiceRequest<'_>,
    job: Job<'_>,
) -> Result<Vec<VoiceReport>, Error> {
    if design.body.has_shape() {
        let parts = Part::all_of(design).map_err(Error::Document)?;
        return Ok(of_parts(design, &parts, places, job)?);
    }
    let takes = 1 + places.more_takes;
    let report = |(strike, take): (Option<&Strike>, usize)| {
        let mut strike = strike.cloned().unwrap_or_else(default_pick);
        strike.at[0] += striking::WANDERING * striking::wander(take, takes);
        let (voice, modes) = unsolved(design, &strike, places.damper, usize::MAX)?;
        let placed = PlacedVoice::unsolved(voice);
        let strike = None;
        let capped_at_hz = None;
        let vibration = None;
        Some(VoiceReport { placed, modes, strike, capped_at_hz, radiation_solved: 0, vibration })
    };
    let each = places.strikes.iter().flat_map(|&strike| (0..takes).map(move |take| (strike, take)));
    Ok(each.filter_map(report).collect())
}

/// A voice for each strike on a design with a shape.
fn of_parts(
    design: &Design,
    parts: &[Part],
    places: VoiceRequest<'_>,
    job: Job<'_>,
) -> Result<Vec<VoiceReport>, eigentone_modal::Error> {
    let takes = 1 + places.more_takes;
    let aimed =
        |strike: Strike| Strike { direction: places.direction.or(strike.direction), ..strike };
    let force = |strike: &Option<&Strike>| {
        strike.map(|strike| striking::force(parts, &aimed(strike.clone())))
    };
    let (mut request, most) =
        request(parts, &places.strikes.iter().map(force).collect::<Vec<_>>(), places.max_modes);
    let part = request.part.unwrap_or(0);
    let is_drum = design.cavity().is_some();
    request.part.take_if(|_| is_drum);
    // A tuned partial is part of the pitch, however high it is.
    let targets_hz =
        design.contacts.iter().flat_map(|contact| &contact.targets).map(|target| target.hz);
    request.loosens_above_hz = targets_hz.fold(request.loosens_above_hz, f64::max);

    let (solved, entry) = solve(design, parts, &request, job)?;
    job.begin("Solving the air");
    let job = job.quiet();
    let capped_at_hz = solved.modes().get(most - 1).map(|mode| mode.hz);
    let mut vibration = Vibration::new(design, parts, vec![solved.into()], job)?;
    let effort = Effort { modes: None, moves_pitch: design.is_loaded(), entry };
    // Each lobe of the highest mode needs a few panels.
    let panels = MAX_PANELS.max(8.0 * vibration.modes.len() as f64);
    let radiation =
        Radiation::estimated(&vibration, part, panels).solved(&vibration, effort, job)?;
    vibration.modes.clone_from(&radiation.modes);
    let couplings = Couplings::new(design, &vibration, &radiation, usize::MAX, entry, job)?;
    couplings.carry(&mut vibration.modes);
    let vibration = Arc::new(vibration);
    let each_take = |strike: &Option<&Strike>| {
        let strike = aimed(
            strike.cloned().unwrap_or_else(|| striking::liveliest(parts, &vibration.solves[0])),
        );
        (0..takes).map(|take| striking::nearby(parts, &strike, [take, takes])).collect::<Vec<_>>()
    };
    let report = |strike: Strike| {
        let touching =
            TouchPlaces { strike: &strike, region: places.region, damper: places.damper };
        VoiceReport {
            placed: PlacedVoice::new(design, &vibration, &radiation, &couplings, touching).0,
            modes: vibration.modes.clone(),
            strike: Some(strike),
            capped_at_hz,
            radiation_solved: radiation.solved_count(),
            vibration: Some(vibration.clone()),
        }
    };
    Ok(places.strikes.iter().flat_map(each_take).map(report).collect())
}

/// A part with the tubes and boxes under it, of which any that has no size is tuned to its note.
pub(crate) fn resonator_coupling(
    design: &Design,
    vibration: &Vibration,
    radiation: &Radiation,
    part: usize,
) -> ResonatorCoupling {
    let under = design
        .resonators
        .iter()
        .filter(|resonator| !resonator.is_sealed() && resonator.part.unwrap_or(0) == part);
    let pitch = numbering::pitch_mode(design, &radiation.modes, part);
    let pitch_hz = pitch.map(|mode| radiation.modes[mode].hz);
    ResonatorCoupling::new(
        under.filter(|_| pitch.is_some()),
        &vibration.parts[part].shape,
        radiation,
        pitch_hz.unwrap_or(DEFAULT_A4_HZ),
    )
}

/// Solves a design, or takes the solve from the cache, and gives its key there.
pub fn solve(
    design: &Design,
    parts: &[Part],
    request: &Request,
    job: Job<'_>,
) -> Result<(Solved, Option<CacheKey>), eigentone_modal::Error> {
    let entry = CacheKey::new(&(design.mechanics(), format!("{request:?}")), job);
    let kept = entry
        .and_then(|entry| entry.load(job))
        .and_then(|kept| Solved::restore(design, parts, request, kept));
    if let Some(solved) = kept {
        return Ok((solved, entry));
    }
    let solved = Solved::new(design, parts, request, job)?;
    let entry =
        entry.filter(|_| !solved.is_dense()).inspect(|entry| entry.store(&solved.snapshot(), job));
    Ok((solved, entry))
}

/// The audible modes of the struck part, and the cap on their number. The usual one keeps a solve to seconds.
///
/// The low modes carry the pitch; the rest only colour the attack. An error bar is several times
/// the error at these orders, as `docs/internals/accuracy.md` measures.
pub(crate) fn request(
    parts: &[Part],
    forces: &[Option<Force>],
    most: Option<usize>,
) -> (Request, usize) {
    let part = forces[0].map_or(0, |force| force.part);
    // A force in a bar's mirror plane cannot wake the modes that the mirror reverses.
    let is_in_mirror = |force: Force| force.position_m.y == 0.0 && force.direction.y == 0.0;
    let is_central =
        parts[part].loads.is_empty() && forces.iter().all(|force| force.is_some_and(is_in_mirror));
    let SoundBudget { modes, even_modes, other_cents, loosens_above_hz, .. } =
        parts[part].shape.sound_budget();
    let even_modes = even_modes.filter(|_| is_central);
    let most = most.or(even_modes).unwrap_or(modes);
    let request = Request {
        wanted: Wanted::Below { hz: AUDIBLE_HZ, max_count: most },
        other_cents,
        loosens_above_hz,
        even_across_width: even_modes.is_some(),
        part: Some(part),
        ..Request::lowest(most, other_cents.min(3.0))
    };
    (request, most)
}
