//! What is asked of a voice, and the solve that a voice needs.

use std::sync::Arc;

use eigentone_geometry::{Part, SoundBudget};
use eigentone_modal::{Force, Request, Solved, Wanted};
use eigentone_model::{Design, Strike};
use eigentone_solver::Job;

use crate::cache::CacheKey;
use crate::striking::Region;

/// The top of hearing.
pub const AUDIBLE_HZ: f64 = 20_000.0;

/// The modes that are solved apart, when twice as many or more are wanted.
const LOWER_BAND_MODES: usize = 250;

/// Where one part is played. Without a place, a strike lands where it excites the lowest modes.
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
    /// The cap on the number of solved modes, in place of the default for the shape.
    pub max_modes: Option<usize>,
    /// How many more voices to make for each strike, at places near it.
    pub more_takes: usize,
    /// Whether the voice holds the solved modes of the even body alone, as a measurement needs. Otherwise it
    /// also has statistical modes, the body's unevenness and the sound of the blow.
    pub is_ideal: bool,
    /// Whether each voice gets a path for the touch to slide on.
    pub has_path: bool,
    /// Whether the air of each voice's note is made ready to draw.
    pub draws_air: bool,
}

impl<'a> VoiceRequest<'a> {
    /// A request for [ideal](Self::is_ideal) voices at some places.
    pub fn ideal(strikes: &'a [Option<&'a Strike>]) -> Self {
        Self { strikes, is_ideal: true, ..Self::default() }
    }

    /// A strike, in the direction that is asked for if one is.
    pub(super) fn aimed(&self, strike: Strike) -> Strike {
        Strike { direction: self.direction.or(strike.direction), ..strike }
    }
}

/// Solves a design, or takes the solve from the cache, and gives its key there.
pub fn solve(
    design: &Design,
    parts: &[Part],
    request: &Request,
    job: Job<'_>,
) -> Result<(Solved, Option<CacheKey>), eigentone_modal::Error> {
    let cache_key = CacheKey::new(&(design.mechanics(), format!("{request:?}")), job);
    let kept = cache_key
        .and_then(|cache_key| cache_key.load(job))
        .and_then(|kept| Solved::restore(design, parts, request, kept));
    if let Some(solved) = kept {
        return Ok((solved, cache_key));
    }
    let solved = Solved::new(design, parts, request, job)?;
    let cache_key = cache_key.filter(|_| !solved.is_dense());
    if let Some((cache_key, snapshot)) = cache_key.and_then(|key| Some((key, solved.snapshot()?))) {
        cache_key.store(&snapshot, job);
    }
    Ok((solved, cache_key))
}

/// Solves a sound's modes, and gives the key in the cache of the last solve.
///
/// A mesh that is fine enough for very many modes costs too much to refine for the sake of the lowest, so
/// those are solved apart.
pub(super) fn solve_in_bands(
    design: &Design,
    parts: &[Part],
    request: &Request,
    job: Job<'_>,
) -> Result<(Vec<Arc<Solved>>, Option<CacheKey>), eigentone_modal::Error> {
    let mut solves = Vec::new();
    let mut request = *request;
    if let Wanted::Below { hz, max_count } = request.wanted
        && max_count >= 2 * LOWER_BAND_MODES
    {
        let wanted = Wanted::Below { hz, max_count: LOWER_BAND_MODES };
        let (lower, cache_key) = solve(design, parts, &Request { wanted, ..request }, job)?;
        let top_hz = lower.modes().get(LOWER_BAND_MODES - 1).map(|mode| mode.hz);
        solves.push(lower.into());
        let Some(top_hz) = top_hz else { return Ok((solves, cache_key)) };
        request.known_below_hz = top_hz;
    }
    let (solved, cache_key) = solve(design, parts, &request, job)?;
    solves.push(solved.into());
    Ok((solves, cache_key))
}

/// The request for the struck part's audible modes, and the cap on their number. The default cap keeps a
/// solve to seconds.
///
/// The low modes carry the pitch; the rest only colour the attack. An error bar is several times
/// the error at these orders, as `docs/internals/accuracy.md` measures.
pub(crate) fn request(
    parts: &[Part],
    forces: &[Option<Force>],
    max_modes: Option<usize>,
) -> (Request, usize) {
    let part = forces[0].map_or(0, |force| force.part);
    // A force in a bar's mirror plane cannot excite the modes that the mirror reverses.
    let is_in_mirror = |force: Force| force.position_m.y == 0.0 && force.direction.y == 0.0;
    let is_central =
        parts[part].loads.is_empty() && forces.iter().all(|force| force.is_some_and(is_in_mirror));
    let SoundBudget { modes, even_modes, other_cents, loosens_above_hz, .. } =
        parts[part].shape.sound_budget();
    let even_modes = even_modes.filter(|_| is_central);
    let max_modes = max_modes.or(even_modes).unwrap_or(modes);
    let request = Request {
        wanted: Wanted::Below { hz: AUDIBLE_HZ, max_count: max_modes },
        other_cents,
        loosens_above_hz,
        even_across_width: even_modes.is_some(),
        part: Some(part),
        ..Request::lowest(max_modes, other_cents.min(3.0))
    };
    (request, max_modes)
}

/// A [`request`] for a solve that gives a design's pitches as well as its colour.
pub(super) fn as_made(mut request: Request, design: &Design) -> Request {
    // A cavity couples all the parts.
    request.part.take_if(|_| design.cavity().is_some());
    if design.is_drilled() {
        // Round a hole the error is most of the error bar. High modes keep their tolerance.
        let cents = request.cents.min(1.0);
        request.loosens_above_hz *= (cents / request.cents).cbrt();
        request.cents = cents;
    }
    // A tuned partial is part of the pitch, however high it is.
    let targets_hz =
        design.contacts.iter().flat_map(|contact| &contact.targets).map(|target| target.hz);
    Request { loosens_above_hz: targets_hz.fold(request.loosens_above_hz, f64::max), ..request }
}
