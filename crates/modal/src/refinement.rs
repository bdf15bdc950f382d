//! Refines each class until every wanted mode's error bar meets the request.

use eigentone_geometry::{Kind, Request, SolveError, SymmetryClass, Wanted};
use eigentone_solver::Job;

use crate::previous::PreviousRefinement;
use crate::progress::{
    ASSEMBLING, ESTIMATING_LOWER_ORDERS, PROVING, SOLVING, map_with_progress, stage_of_order,
};
use crate::ranked::RankedMode;
use crate::track::ClassRefinement;

/// Solving up to this many modes in 3-D costs less than refining all of a sound's modes for their sake.
const MAX_SOLVED_AGAIN: usize = 40;
/// The widest error bar on any of the others, whatever their tolerance.
const MAX_UNREFINED_CENTS: f64 = 30.0;

/// A wanted mode: its class, its rank there, and which of a degenerate pair it is.
#[derive(Debug, Clone, Copy, serde::Serialize, serde::Deserialize)]
pub(crate) struct ModeIndex {
    pub(crate) class: usize,
    pub(crate) rank: usize,
    pub(crate) copy: usize,
}

/// Returns the classes at their last levels, and the wanted modes in rising order.
///
/// `further` yields a round body's higher harmonics, which are taken only as they are needed.
pub(crate) fn refine(
    mut classes: Vec<SymmetryClass>,
    mut further: impl Iterator<Item = SymmetryClass>,
    request: &Request,
    previous: Option<&PreviousRefinement>,
    job: Job<'_>,
) -> Result<(Vec<ClassRefinement>, Vec<ModeIndex>), SolveError> {
    // Modes cannot change class where there is only one, so its count is known.
    let is_counted = match (&mut classes[..], request.wanted) {
        ([only], Wanted::Lowest(count) | Wanted::Transverse(count)) if !request.is_preview => {
            only.expected_modes = count + 1;
            true
        }
        ([only], Wanted::Below { max_count, .. }) => {
            only.expected_modes = only.expected_modes.min(max_count + 1);
            false
        }
        _ => false,
    };
    let first = classes.iter().map(|class| ClassRefinement::first_order(class, request)).max();
    let mut job = Job { stage: stage_of_order(first.unwrap_or(0)), ..job };
    let start = |(index, class): (usize, SymmetryClass), job: Job<'_>| {
        ClassRefinement::new(
            class,
            previous.and_then(|all| all.0.get(index)?.clone()),
            request,
            job,
        )
    };
    let mut tracks = map_with_progress(classes.into_iter().enumerate(), job, ASSEMBLING, start)?;
    loop {
        let unsolved = tracks.iter_mut().filter(|track| !track.is_solved());
        map_with_progress(unsolved, job, SOLVING, |track, job| track.solve(request, job))?;
        let (chosen, ceiling_hz) = choose(&tracks, request.wanted);

        let mut is_short = false;
        for track in tracks.iter_mut().filter(|track| !track.is_exhausted()) {
            let modes = &track.current.modes;
            if modes.last().is_none_or(|mode| mode.hz < ceiling_hz) {
                track.count = modes.len() + 1 + modes.len() / 2;
                is_short = true;
            }
        }
        if is_short {
            continue;
        }
        if needs_another(&tracks, ceiling_hz)
            && let Some(class) = further.next()
        {
            tracks.push(start((tracks.len(), class), job.quiet())?);
            continue;
        }
        if request.is_preview {
            return Ok((tracks, chosen));
        }

        map_with_progress(
            tracks.iter_mut().filter(|track| track.has_skipped_orders()),
            job,
            ESTIMATING_LOWER_ORDERS,
            |track, job| track.estimate_lower_orders(request, job),
        )?;
        let wanted = |class: usize| {
            chosen.iter().filter(|mode| mode.class == class && mode.copy == 0).count()
        };
        let excess = |class: usize, track: &ClassRefinement| {
            excess(&track.current.modes, wanted(class), ceiling_hz, request)
        };
        let is_done = |(class, track): (usize, &ClassRefinement)| {
            track.is_final
                || excess(class, track) <= 1.0
                || is_left_to_3d(track, wanted(class), request)
        };
        if !tracks.iter().enumerate().all(is_done) {
            let unfinished: Vec<_> = tracks
                .iter_mut()
                .enumerate()
                .filter(|(class, track)| !is_done((*class, track)))
                .collect();
            let next_order =
                unfinished.iter().map(|(_, track)| track.current.level.order + 1).max();
            job.stage = stage_of_order(next_order.unwrap_or(0));
            map_with_progress(unfinished, job, ASSEMBLING, |(class, track), job| {
                // One spare mode shows that a class has no more to give. Frequencies move as the
                // order rises, so long lists carry more, to have their history if they come in.
                track.count = wanted(class) + 1 + if is_counted { 0 } else { wanted(class) / 6 };
                track.refine(excess(class, track), wanted(class), request, job)
            })?;
        } else if tracks.iter().all(|track| track.current.is_proven) {
            return Ok((tracks, chosen));
        } else {
            let unproven = tracks.iter_mut().filter(|track| !track.current.is_proven);
            map_with_progress(unproven, job, PROVING, |track, job| {
                track.prove(ceiling_hz, request, job)
            })?;
        }
    }
}

/// Whether a class of a sound is left unrefined, since its lowest mode is to be solved again, and the few that
/// miss their tolerance can be solved with that one.
fn is_left_to_3d(track: &ClassRefinement, wanted: usize, request: &Request) -> bool {
    let modes = &track.current.modes[..wanted];
    let is_met = |mode: &RankedMode| {
        mode.error_cents <= request.cents_at(mode.hz, false).min(MAX_UNREFINED_CENTS)
    };
    request.loosens_above_hz.is_finite()
        && request.known_below_hz == 0.0
        && wanted > 2 * MAX_SOLVED_AGAIN
        && track
            .class
            .stand_in_cents
            .as_ref()
            .is_some_and(|cents| cents(modes[0].hz) > request.stand_in_cents_at(modes[0].hz))
        && modes[MAX_SOLVED_AGAIN..].iter().all(is_met)
}

/// Whether the last harmonic holds wanted modes, or the lowest of each is still falling.
fn needs_another(tracks: &[ClassRefinement], ceiling_hz: f64) -> bool {
    let lowest_hz =
        |track: &ClassRefinement| track.current.modes.first().map_or(f64::INFINITY, |mode| mode.hz);
    let [.., before, last] = tracks else { return false };
    lowest_hz(last) <= ceiling_hz || lowest_hz(last) < lowest_hz(before)
}

/// The wanted modes among those found, and the frequency that every class must reach.
fn choose(tracks: &[ClassRefinement], wanted: Wanted) -> (Vec<ModeIndex>, f64) {
    let mut all = Vec::new();
    for (class, track) in tracks.iter().enumerate() {
        for (rank, mode) in track.current.modes.iter().enumerate() {
            all.extend(
                (0..track.class.copies()).map(|copy| (mode, ModeIndex { class, rank, copy })),
            );
        }
    }
    all.sort_by(|a, b| a.0.hz.total_cmp(&b.0.hz));
    let (count, limit_hz) = match wanted {
        Wanted::Lowest(count) => (count, f64::INFINITY),
        Wanted::Below { hz, max_count } => (max_count, hz),
        Wanted::Bending(count) | Wanted::Transverse(count) => {
            let is_counted = |mode: &RankedMode| match wanted {
                Wanted::Bending(_) => mode.bends_lengthwise,
                _ => mode.kind == Kind::Transverse,
            };
            let last = (0..all.len()).filter(|&place| is_counted(all[place].0)).nth(count - 1);
            // A squat block may never bend like a beam, so the search for such modes is bounded.
            (last.map_or(20 * count, |place| place + 1), f64::INFINITY)
        }
    };
    let ceiling_hz = all.get(count - 1).map_or(limit_hz, |last| last.0.hz.min(limit_hz));
    let chosen = all.into_iter().take(count).filter(|found| found.0.hz <= limit_hz);
    (chosen.map(|found| found.1).collect(), ceiling_hz)
}

/// The worst error bar over its tolerance, among a class's `wanted` lowest modes and the next one
/// too, if that could yet fall below the ceiling.
fn excess(modes: &[RankedMode], wanted: usize, ceiling_hz: f64, request: &Request) -> f64 {
    // A bar that is mostly rounding is as narrow as it will get.
    let tolerance = |mode: &RankedMode| {
        request.cents_at(mode.hz, mode.bends_lengthwise).max(1.5 * mode.rounding_cents)
    };
    let could_fall = |mode: &&RankedMode| {
        // One that has only just been sought is as well resolved as its neighbours.
        let is_judged = mode.error_cents.is_finite() || modes[0].error_cents.is_infinite();
        is_judged && eigentone_model::cents(mode.hz, ceiling_hz) < mode.error_cents
    };
    // A sound does not mind which of two modes is its last.
    let max_cents = if request.loosens_above_hz.is_finite() { f64::INFINITY } else { 100.0 };
    let next = modes
        .get(wanted)
        .filter(could_fall)
        .map(|mode| mode.error_cents / tolerance(mode).min(max_cents));
    // `max` passes over the NaN of an unknown error that has no tolerance to meet.
    modes[..wanted]
        .iter()
        .map(|mode| mode.error_cents / tolerance(mode))
        .chain(next)
        .fold(0.0, f64::max)
}
