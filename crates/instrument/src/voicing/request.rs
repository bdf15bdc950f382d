//! What is asked of a voice, and the solve that a voice needs.

use eigentone_geometry::{Part, SoundBudget};
use eigentone_modal::{Force, Request, Solved, Wanted};
use eigentone_model::{Design, Strike};
use eigentone_solver::Job;

use crate::cache::CacheKey;
use crate::striking::Region;

/// The top of hearing.
pub const AUDIBLE_HZ: f64 = 20_000.0;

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
    /// The cap on the number of modes, in place of the default for the shape.
    pub max_modes: Option<usize>,
    /// How many more voices to make for each strike, at places near it.
    pub more_takes: usize,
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
    let cache_key = cache_key
        .filter(|_| !solved.is_dense())
        .inspect(|cache_key| cache_key.store(&solved.snapshot(), job));
    Ok((solved, cache_key))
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
