//! How loud each set is.

use eigentone_model::{Ensemble, limits};
use eigentone_music::{BodyNote, Performance, Route};
use eigentone_solver::Job;
use eigentone_synth::TouchEvent;

use super::voice_pool::{Variation, VoicePool};
use super::{PlaySettings, SolvedEnsemble, SolvedNotes};
use crate::{Error, Technique};

const RATE_HZ: f64 = 48_000.0;
const VELOCITY: u8 = 90;
/// How long a note is rendered to measure it. A bow needs this long to speak.
const HEARD_S: f64 = 1.5;
/// About the time over which the ear sums a sound.
const SUMMED_FRAMES: usize = 8192;

/// Live, a firm note of the loudest set peaks near this share of full scale.
const LIVE_PEAK: f64 = 0.22;

/// One firm note's pressure.
#[derive(Debug, Clone, Copy)]
struct Loudness {
    peak_pa: f64,
    /// The root mean square of the note's loudest moment.
    summed_pa: f64,
}

/// Gives each set the gain that makes it as loud as the first.
pub fn balance(ensemble: &mut Ensemble, job: Job<'_>) -> Result<(), Error> {
    let sets = 0..ensemble.sets.len();
    let wanted = sets.clone().flat_map(|set| reference_notes(ensemble, set));
    let solved = SolvedNotes::of(ensemble, wanted, Technique::default(), job)?;
    let levels: Vec<_> = sets
        .map(|set| {
            loudness(
                SolvedEnsemble { ensemble, solved: &solved, settings: &PlaySettings::default() },
                set,
            )
        })
        .collect();
    let Some(first) = levels.iter().flatten().next().copied() else { return Ok(()) };
    for (set, level) in ensemble.sets.iter_mut().zip(levels) {
        let change_db =
            level.map_or(0.0, |level| 20.0 * (first.summed_pa / level.summed_pa).log10());
        let gain_db = (set.playing.gain_db.unwrap_or(0.0) + change_db).round();
        let gain_db = gain_db.clamp(*limits::GAIN_DB.start(), *limits::GAIN_DB.end());
        set.playing.gain_db = (gain_db != 0.0).then_some(gain_db);
    }
    Ok(())
}

/// The pressure that is full scale when an ensemble is played live, by the loudest set whose
/// [`reference_notes`] are solved.
pub fn live_full_scale_pa(
    solved_ensemble @ SolvedEnsemble { ensemble, .. }: SolvedEnsemble<'_>,
) -> f64 {
    let sets = (0..ensemble.sets.len()).filter(|&set| !ensemble.sets[set].disabled);
    let peaks_pa = sets.filter_map(|set| Some(loudness(solved_ensemble, set)?.peak_pa));
    peaks_pa.reduce(f64::max).map_or(1.0, |pa| pa / LIVE_PEAK)
}

/// The same with the ensemble's macros left out. They would otherwise be evened out, and a softer mallet would be no
/// quieter.
pub fn unturned_full_scale_pa(solved_ensemble: SolvedEnsemble<'_>) -> f64 {
    let mut unturned = solved_ensemble.ensemble.clone();
    unturned.macros = Default::default();
    live_full_scale_pa(SolvedEnsemble { ensemble: &unturned, ..solved_ensemble })
}

/// The notes that a set's loudness is judged by: its quartiles.
pub fn reference_notes(ensemble: &Ensemble, set: usize) -> Vec<BodyNote> {
    let mut all: Vec<_> = BodyNote::all_in(ensemble, set).collect();
    all.sort_by_key(|source| source.note);
    let mut reference_notes: Vec<_> =
        (1..4).filter_map(|quarter| all.get(quarter * all.len() / 4).copied()).collect();
    reference_notes.dedup();
    reference_notes
}

/// The mean loudness of a set's reference notes that are solved and make a sound, with the set's tool and
/// gain.
fn loudness(solved_ensemble: SolvedEnsemble<'_>, set: usize) -> Option<Loudness> {
    let heard = |source: BodyNote| {
        let mut pool = VoicePool::default();
        let slot = pool.slot(solved_ensemble, Route::direct(source), RATE_HZ)?;
        let events = vec![TouchEvent::new(
            0,
            0,
            pool.slots[slot].touch(VELOCITY, HEARD_S, Variation::default()),
        )];
        let performance =
            Performance { voices: pool.voices, events, rate_hz: RATE_HZ, signal: None };
        let frames = performance.dry((HEARD_S * RATE_HZ) as usize);
        let sound: Vec<_> = frames.as_flattened().iter().map(|&pa| f64::from(pa).powi(2)).collect();
        let windows = sound
            .chunks(2 * SUMMED_FRAMES)
            .map(|window| window.iter().sum::<f64>() / window.len() as f64);
        let squares = [sound.iter().copied().fold(0.0, f64::max), windows.fold(0.0, f64::max)];
        squares[1].is_normal().then_some(squares.map(f64::sqrt))
    };
    let each: Vec<_> =
        reference_notes(solved_ensemble.ensemble, set).into_iter().filter_map(heard).collect();
    let [peak_pa, summed_pa] = [0, 1].map(|kind| {
        each.iter().map(|pressures_pa| pressures_pa[kind]).sum::<f64>() / each.len() as f64
    });
    (!each.is_empty()).then_some(Loudness { peak_pa, summed_pa })
}
