//! Each note's modes, with the levels at which its own blows leave them.

use eigentone_export::{FaustMode, FaustPatch};
use eigentone_instrument::ensemble::{SingleNote, technique_of};
use eigentone_instrument::{Setting, message};
use eigentone_model::{ExtremeByValue, Note, SortByValue, Tool};
use eigentone_music::{BodyNote, Origin, Route};
use eigentone_synth::{Partial, excited_amplitudes};

use super::SolvedSelection;
use crate::Error;
use crate::export::{Export, ExportReport, UNCOUPLED};

const RATE_HZ: f64 = 48_000.0;
const DEFAULT_MODES: usize = 48;
/// The most modes of one Faust voice, in all its layers.
const MAX_MODES: usize = 1000;
/// The level to which the sum of the loudest blow's partials is scaled.
const FULL_SCALE: f64 = 0.7;
/// The share of a blow's energy whose loss is worth a warning.
const MAX_UNWARNED_LOSS: f64 = 0.01;
/// Modes that are nearer than this are heard as one partial that beats.
const MAX_BEAT_HZ: f64 = 20.0;

/// One note, as Faust will ring it.
struct FaustNote {
    source: BodyNote,
    /// The ratio by which the body was shifted to its key.
    ratio: f64,
    has_motor: bool,
    is_coupled: bool,
    /// The modes that give the most sound in all, in rising order.
    modes: Vec<FaustMode>,
    /// The share of a hard blow's energy in the modes that were left out.
    lost: f64,
}

impl FaustNote {
    fn new(source: BodyNote, single_note: &SingleNote, max_modes: usize) -> Self {
        let mut modes = modes(single_note);
        let total: f64 = modes.iter().map(energy).sum();
        modes.sort_falling(energy);
        modes.truncate(max_modes);
        modes.sort_rising(|(_, mode)| mode.hz);
        let lost = 1.0 - modes.iter().map(energy).sum::<f64>() / total;
        Self {
            source,
            ratio: single_note.ratio(),
            has_motor: single_note.voice.motor.is_some(),
            is_coupled: single_note.voice.is_coupled(),
            modes: with_signs(&modes),
            lost,
        }
    }
}

pub(in crate::export) fn faust(
    export @ Export { selection, options, job, .. }: Export<'_>,
    report: &mut ExportReport,
) -> Result<Vec<u8>, Error> {
    let mut chosen = SolvedSelection::new(export, 1, report)?;
    strike_all(&mut chosen, report);
    let max_modes = options.max_modes.unwrap_or(DEFAULT_MODES);
    let voiced = job.map_parallel("Striking", &chosen.sources, |&source| {
        let single_note = chosen.single_note(Route::direct(source), 0, RATE_HZ);
        Ok::<_, Error>(single_note.map(|note| FaustNote::new(source, &note, max_modes)))
    })?;
    let voiced: Vec<_> = voiced.into_iter().flatten().collect();
    chosen.check_heard(&voiced.iter().map(|note| note.source).collect(), RATE_HZ, report)?;
    if voiced.iter().any(|note| note.has_motor) {
        report.shop.warnings.push("the resonators' fans stand half open, and do not turn");
    }
    report.shop.warnings.extend(voiced.iter().any(|note| note.is_coupled).then_some(UNCOUPLED));
    let lost = voiced.iter().map(|note| note.lost).fold(0.0, f64::max);
    if lost > MAX_UNWARNED_LOSS {
        let percent = 100.0 * lost;
        report.shop.warnings.push(message![
            format!("{max_modes} modes leave out {percent:.0} % of a hard blow's sound; "),
            Setting::Modes,
            " keeps more"
        ]);
    }

    let index = |source: BodyNote| voiced.iter().position(|note| note.source == source);
    let layers = |key: Note| {
        let routes = chosen.settings.routes(&chosen.ensemble, Origin::default(), key).into_iter();
        routes
            .filter_map(|route| Some((index(route.source)?, key.default_hz() / route.ratio)))
            .collect()
    };
    let keys: Vec<Vec<_>> = Note::all().map(layers).collect();
    let FaustNote { source: middle, ratio, .. } = voiced[voiced.len() / 2];
    let mut bodies: Vec<_> = voiced.into_iter().map(|note| note.modes).collect();
    let layers = keys.iter().map(Vec::len).max();
    let modes = bodies.iter().map(Vec::len).max();
    let cause = match layers.unwrap_or(0) * modes.unwrap_or(0) {
        0 => Some("no key plays any body".into()),
        count if count > MAX_MODES => Some(message![
            format!("a key rings {count} modes, over the limit of {MAX_MODES}; lower "),
            Setting::Modes
        ]),
        _ => None,
    };
    cause.map_or(Ok(()), |cause| Err(Error::Unsuited(cause)))?;

    let sum =
        |&(body, _): &(usize, f64)| bodies[body].iter().map(|mode| mode.levels[3]).sum::<f64>();
    let loudest =
        keys.iter().map(|layers| layers.iter().map(sum).sum()).fold(f64::MIN_POSITIVE, f64::max);
    for mode in bodies.iter_mut().flatten() {
        mode.levels = mode.levels.map(|level| FULL_SCALE * level / loudest);
    }
    let first_hz = middle.note.default_hz() / ratio;
    Ok(FaustPatch { name: selection.name.clone(), bodies, keys, first_hz }.to_faust().into_bytes())
}

/// Changes each held tool to a strike, since the Faust voice has no bow.
fn strike_all(chosen: &mut SolvedSelection, report: &mut ExportReport) {
    let asked = chosen.settings.technique;
    for &source in &chosen.sources {
        let tool = technique_of(&chosen.ensemble, source, asked).tool;
        let held = tool.filter(|tool| !matches!(tool, Tool::Strike | Tool::Region | Tool::Pluck));
        report
            .shop
            .warnings
            .extend(held.map(|tool| format!("Faust strikes what is otherwise played by {tool}")));
        let member = &mut chosen.ensemble.sets[source.set].members[source.member];
        member.playing.tool = held.map_or(tool, |_| Some(Tool::Strike));
    }
    chosen.settings.technique.tool = None;
}

/// The energy that a hard blow leaves to be heard in a mode.
fn energy((_, mode): &(&Partial, FaustMode)) -> f64 {
    mode.levels[3].powi(2) / mode.decays[0]
}

/// Gives each of some rising modes a sign at each ear, since Faust starts every mode in one phase.
///
/// Modes that beat together take the sign that they have beside the strongest of them, so that the beat starts loud or
/// quiet as ours does. Such groups alternate, so that the partials do not add up to a click.
fn with_signs(modes: &[(&Partial, FaustMode)]) -> Vec<FaustMode> {
    let groups = modes.chunk_by(|(lower, _), (upper, _)| upper.hz() - lower.hz() < MAX_BEAT_HZ);
    let mut signed = Vec::new();
    for (group, group_sign) in groups.zip([1.0, -1.0].into_iter().cycle()) {
        let (strongest, _) =
            group.iter().max_by_value(|mode| energy(mode)).expect("no group is empty");
        signed.extend(group.iter().map(|&(partial, mode)| {
            let inputs = strongest.input * partial.input;
            let sign =
                |ear: usize| (strongest.ears[ear].conj() * partial.ears[ear] * inputs).re.signum();
            FaustMode { ears: [0, 1].map(|ear| group_sign * sign(ear) * mode.ears[ear]), ..mode }
        }));
    }
    signed
}

/// Each partial that can be heard, and its mode with no signs.
fn modes(single_note: &SingleNote) -> Vec<(&Partial, FaustMode)> {
    let touch = |velocity: f64| single_note.touch((127.0 * velocity).round() as u8, 0.0, 0.0);
    let states = FaustPatch::VELOCITIES
        .map(|velocity| excited_amplitudes(&single_note.voice, touch(velocity), RATE_HZ));
    let damped = single_note.damped();

    let mode = |index: usize, partial: &Partial| {
        let ears = partial.ears.map(|ear| ear.norm());
        let louder = ears[0].max(ears[1]);
        FaustMode {
            hz: partial.hz(),
            decays: [-partial.pole.re, -damped.partials[index].pole.re],
            ears: ears.map(|ear| ear / louder),
            levels: states.each_ref().map(|state| state[index] * louder),
        }
    };
    single_note
        .voice
        .solved()
        .iter()
        .enumerate()
        .filter(|(_, partial)| partial.sounds_at(RATE_HZ))
        .map(|(index, partial)| (partial, mode(index, partial)))
        .collect()
}
