//! The one path from a design to its voices.

use std::sync::Arc;

use eigentone_geometry::Part;
use eigentone_modal::{Kind, Mode};
use eigentone_model::{Design, Medium, Strike};
use eigentone_solver::Job;
use eigentone_synth::{Base, Load, Voice};
use rayon::prelude::*;

use super::couplings::Couplings;
use super::mode_air::{ModeAir, PartAir};
use super::radiation::{Effort, MAX_PANELS, Radiation, RadiationDetail};
use super::request::{VoiceRequest, as_made, solve_in_bands};
use super::unsolved::default_pick;
use super::vibration::Vibration;
use super::voice::{PlacedVoice, TouchPlaces};
use super::{request, statistical, unsolved};
use crate::cache::{CacheKey, DerivedResults, cached};
use crate::{Error, striking};

/// A voice, and what is to be said of it.
pub struct VoiceReport {
    /// The voice, as it is struck and heard.
    pub placed: PlacedVoice,
    /// The modes of the struck part, in rising order.
    pub modes: Vec<Mode>,
    /// Where the body is struck; a body with no shape has no place.
    pub strike: Option<Strike>,
    /// The highest solved mode, if there are audible ones above it.
    pub capped_at_hz: Option<f64>,
    /// How many modes have their radiation solved, and not estimated.
    pub radiation_solved: usize,
    /// The modes' motion at any point, or `None` for a body with no shape.
    pub vibration: Option<Arc<Vibration>>,
    /// The air of the note's mode, if that was asked for and the body has a shape.
    pub air: Option<ModeAir>,
}

/// A voice for each of some strikes on one part, from one solve.
pub fn of_design(
    design: &Design,
    asked: VoiceRequest<'_>,
    job: Job<'_>,
) -> Result<Vec<VoiceReport>, Error> {
    if design.body.has_shape() {
        let parts = Part::all_of(design).map_err(Error::Document)?;
        return Ok(of_parts(design, &parts, asked, job)?);
    }
    let takes = 1 + asked.more_takes;
    let report = |(strike, take): (Option<&Strike>, usize)| {
        let mut strike = strike.cloned().unwrap_or_else(default_pick);
        strike.at[0] += striking::TAKE_SPREAD * striking::take_offset(take, takes);
        let (voice, modes) = unsolved(design, &strike, asked.damper, usize::MAX)?;
        Some(VoiceReport {
            placed: PlacedVoice::unsolved(voice),
            modes,
            strike: None,
            capped_at_hz: None,
            radiation_solved: 0,
            vibration: None,
            air: None,
        })
    };
    let each = asked.strikes.iter().flat_map(|&strike| (0..takes).map(move |take| (strike, take)));
    Ok(each.filter_map(report).collect())
}

/// A voice for each strike on a design with a shape.
pub(super) fn of_parts(
    design: &Design,
    parts: &[Part],
    asked: VoiceRequest<'_>,
    job: Job<'_>,
) -> Result<Vec<VoiceReport>, eigentone_modal::Error> {
    let solved = SolvedPart::new(design, parts, asked, job)?;
    let takes = 1 + asked.more_takes;
    let each_take = |strike: &Option<&Strike>| {
        let liveliest = || striking::liveliest(parts, &solved.vibration.solves[0]);
        let strike = asked.aimed(strike.cloned().unwrap_or_else(liveliest));
        (0..takes).map(|take| striking::nearby(parts, &strike, take, takes)).collect::<Vec<_>>()
    };
    Ok(asked
        .strikes
        .iter()
        .flat_map(each_take)
        .map(|strike| solved.voice_at(design, strike, asked))
        .collect())
}

/// One part of a design, solved and in its air, from which a voice for any place is quick to make.
pub(crate) struct SolvedPart {
    vibration: Arc<Vibration>,
    radiation: Radiation,
    couplings: Couplings,
    capped_at_hz: Option<f64>,
    /// Whether only the modes that a blow on the centre line excites were solved.
    pub(crate) is_central: bool,
}

impl SolvedPart {
    /// Solves the modes that some strikes need.
    pub(crate) fn new(
        design: &Design,
        parts: &[Part],
        asked: VoiceRequest<'_>,
        job: Job<'_>,
    ) -> Result<Self, eigentone_modal::Error> {
        let force = |strike: &Option<&Strike>| {
            strike.map(|strike| striking::force(parts, &asked.aimed(strike.clone())))
        };
        let (request, max_modes) =
            request(parts, &asked.strikes.iter().map(force).collect::<Vec<_>>(), asked.max_modes);
        let part = request.part.unwrap_or(0);
        let request = as_made(request, design);

        let (solves, cache_key) = solve_in_bands(design, parts, &request, job)?;
        job.begin("Solving the air");
        let job = job.quiet();
        let is_capped = solves.iter().any(|solved| solved.modes().len() >= max_modes);
        let mut vibration = Vibration::new(design, parts, solves, job)?;
        // Each lobe of the highest mode needs a few panels.
        let panels = MAX_PANELS.max(8.0 * vibration.modes.len() as f64);
        let has_statistical = is_capped && !asked.is_ideal;
        let detail = Detail {
            panels,
            effort: Effort::Fields,
            max_coupled: usize::MAX,
            has_statistical,
            cache_key,
            derived: None,
        };
        let (radiation, couplings) =
            surround(design, &mut vibration, part..part + 1, detail, job)?.remove(0);
        let elastic = vibration.modes.iter().filter(|mode| mode.kind != Kind::Air && is_capped);
        let capped_at_hz = elastic.map(|mode| mode.hz).reduce(f64::max);
        let is_central = request.even_across_width;
        Ok(Self { vibration: Arc::new(vibration), radiation, couplings, capped_at_hz, is_central })
    }

    /// The voice at one place. The request's own strikes are not used.
    pub(crate) fn voice_at(
        &self,
        design: &Design,
        strike: Strike,
        asked: VoiceRequest<'_>,
    ) -> VoiceReport {
        let Self { vibration, radiation, couplings, .. } = self;
        let places = TouchPlaces {
            has_recoil: true,
            strike: &strike,
            region: asked.region,
            damper: asked.damper,
            is_ideal: asked.is_ideal,
            has_path: asked.has_path,
        };
        let (placed, coupling) = PlacedVoice::new(design, vibration, radiation, couplings, places);
        let air = PartAir { vibration, radiation, coupling: &coupling };
        VoiceReport {
            air: asked.draws_air.then(|| air.of_mode(placed.pitch)),
            placed,
            modes: vibration.modes.clone(),
            strike: Some(strike),
            capped_at_hz: self.capped_at_hz,
            radiation_solved: radiation.solved_count(),
            vibration: Some(vibration.clone()),
        }
    }
}

/// How finely a body's surroundings are modelled.
#[derive(Clone, Copy)]
pub(crate) struct Detail<'a> {
    /// The most panels on which each part's radiation is estimated.
    pub(crate) panels: f64,
    /// How much of the air round the lowest modes is solved.
    pub(crate) effort: Effort,
    /// The most modes of a plate or a shell that stretching couples.
    pub(crate) max_coupled: usize,
    /// Whether modes are drawn above the solved ones.
    pub(crate) has_statistical: bool,
    /// The solve's key in the cache.
    pub(crate) cache_key: Option<CacheKey>,
    /// The cache for what is computed from the solve, in place of the job's.
    pub(crate) derived: Option<&'a DerivedResults>,
}

/// Puts some parts in the air and on any bridge, which moves and damps their modes. Every voice of a
/// body with a shape is made from what this gives, in a file or live.
pub(crate) fn surround(
    design: &Design,
    vibration: &mut Vibration,
    parts: std::ops::Range<usize>,
    Detail { panels, effort, max_coupled, has_statistical, cache_key, derived }: Detail<'_>,
    job: Job<'_>,
) -> Result<Vec<(Radiation, Couplings)>, eigentone_modal::Error> {
    let board = board(design, job)?;
    let job = derived.map_or(job, |derived| Job { cache: Some(derived), ..job });
    let moves_pitch = design.sounds_in_air() && !design.has_air_in_moduli();
    let radiation_detail = RadiationDetail { modes: None, effort, moves_pitch, cache_key };
    let material = design.solid_material();
    let radiate = |part: usize| {
        let radiation = Radiation::estimated(vibration, part, panels).solved(
            vibration,
            material,
            radiation_detail,
            job,
        )?;
        let statistical =
            has_statistical.then(|| statistical::draw(material, vibration, &radiation));
        Ok::<_, eigentone_modal::Error>((radiation, statistical.unwrap_or_default()))
    };
    let radiations = parts.into_par_iter().map(radiate).collect::<Result<Vec<_>, _>>()?;
    for (&index, mode) in
        radiations.iter().flat_map(|(radiation, _)| radiation.indices.iter().zip(&radiation.modes))
    {
        vibration.modes[index] = *mode;
    }
    let couple = |(radiation, statistical)| {
        let mut couplings = Couplings::new(
            design,
            vibration,
            &radiation,
            board.clone(),
            max_coupled,
            cache_key,
            job,
        )?;
        couplings.statistical = statistical;
        Ok((radiation, couplings))
    };
    let surroundings =
        radiations.into_iter().map(couple).collect::<Result<Vec<_>, eigentone_modal::Error>>()?;
    let (_, couplings) = &surroundings[0];
    couplings.carry(&mut vibration.modes);
    Ok(surroundings)
}

/// The modes of the board that a design's bridge stands on, if it has one.
pub(crate) fn board(design: &Design, job: Job<'_>) -> Result<Option<Base>, eigentone_modal::Error> {
    let Some(board) = design.solved_board() else {
        return Ok(None);
    };
    // Under a design that was tuned without a medium, the board keeps its pitches in vacuum.
    let medium = if design.was_tuned_without_medium() { Medium::Vacuum } else { Medium::Air };
    let mut board = board.into_owned();
    board.medium.get_or_insert(medium);
    let board = &board;
    // A keyboard's notes share one board, and a drag on a tine keeps it.
    cached(CacheKey::new(&("board", board), job), job, || {
        let parts = Part::all_of(board).expect("the parts of what stands on it were made");
        let strike = board.default_strike();
        let strikes = [strike.as_ref()];
        let asked = VoiceRequest::ideal(&strikes);
        let Voice { partials, recoil_per_kg, .. } =
            of_parts(board, &parts, asked, job.quiet())?.remove(0).placed.voice;
        let whole =
            Load { mass_kg: recoil_per_kg.recip(), hz: 0.0, resistance_n_s_m: 0.0, ears: [0.0; 2] };
        let modes = partials.into_iter().filter(|partial| partial.input != 0.0).collect();
        Ok(Some(Base { modes, load: whole.mass_kg.is_finite().then_some(whole) }))
    })
}
