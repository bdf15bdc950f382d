//! Each note's modes, with the levels at which its own blows leave them.

use eigentone_export::{Patch, PatchMode};
use eigentone_model::{Note, Tool};
use eigentone_music::{Origin, Route, Source, route};
use eigentone_synth::{Held, Touch, woken};

use super::Players;
use crate::ensemble::{Soloist, technique_of};
use crate::export::selection::{Selection, counted};
use crate::export::{ExportOptions, ExportReport, Made};
use crate::{Error, Job};

const RATE_HZ: f64 = 48_000.0;
const USUAL_MODES: usize = 48;
/// Of one voice, in all its layers. Faust takes minutes over more.
const MOST_MODES: usize = 1000;
/// The sum of the loudest blow's partials.
const FULL_SCALE: f64 = 0.7;

pub(in crate::export) fn faust(
    selection: &Selection<'_>,
    options: &ExportOptions,
    report: &mut ExportReport,
    job: Job<'_>,
) -> Made {
    let mut players = Players::new(selection, (options.technique, 1), report, job)?;
    strike_all(&mut players, report);
    let most = options.most_modes.unwrap_or(USUAL_MODES);
    let voiced = counted(&players.sources, ("Striking", job), |&source| {
        let soloist = players.soloist(Route::own(source), 0, RATE_HZ);
        Ok(soloist.map(|own| (source, own.ratio(), own.voice.motor.is_some(), modes(&own, most))))
    })?;
    let voiced: Vec<_> = voiced.into_iter().flatten().collect();
    players.check_heard(&voiced.iter().map(|own| own.0).collect(), (selection, report))?;
    if voiced.iter().any(|own| own.2) {
        report.warnings.push("the resonators' fans stand half open, and do not turn".into());
    }

    let index = |source: Source| voiced.iter().position(|own| own.0 == source);
    let layers = |key: Note| {
        let routes = route(&players.ensemble, Origin::default(), key).into_iter();
        routes.filter_map(|own| Some((index(own.source)?, own.source.note.hz(440.0)))).collect()
    };
    let keys: Vec<Vec<_>> = Note::all().map(layers).collect();
    let (middle, ratio, ..) = voiced[voiced.len() / 2];
    let mut bodies: Vec<_> = voiced.into_iter().map(|own| own.3).collect();
    let [layers, modes] = [keys.iter().map(Vec::len).max(), bodies.iter().map(Vec::len).max()];
    let cause = match layers.unwrap_or(0) * modes.unwrap_or(0) {
        0 => Some("no key plays any body".into()),
        count if count > MOST_MODES => Some(format!(
            "a key rings {count} modes, over the limit of {MOST_MODES}; lower --modes"
        )),
        _ => None,
    };
    cause.map_or(Ok(()), |cause| Err(Error::in_file(selection.path, cause)))?;

    let sum = |&(body, _): &(usize, f64)| bodies[body].iter().map(|own| own.levels[3]).sum::<f64>();
    let loudest =
        keys.iter().map(|own| own.iter().map(sum).sum()).fold(f64::MIN_POSITIVE, f64::max);
    for mode in bodies.iter_mut().flatten() {
        mode.levels = mode.levels.map(|level| FULL_SCALE * level / loudest);
    }
    let first_hz = middle.note.hz(440.0) / ratio;
    Ok(Patch { name: selection.name.clone(), bodies, keys, first_hz }.to_faust().into_bytes())
}

/// Its voice has no bow, so whatever is held is struck.
fn strike_all(players: &mut Players, report: &mut ExportReport) {
    let asked = players.direction.technique;
    for &source in &players.sources {
        let tool = technique_of(&players.ensemble, source, asked).tool;
        let held = tool.filter(|tool| !matches!(tool, Tool::Strike | Tool::Region | Tool::Pluck));
        report.warnings.extend(
            held.map(|tool| format!("Faust strikes what is played by {tool}; sfz keeps that")),
        );
        let member = &mut players.ensemble.sets[source.set].members[source.member];
        member.playing.tool = held.map_or(tool, |_| Some(Tool::Strike));
    }
    players.direction.technique.tool = None;
}

/// The strongest, in rising order.
fn modes(soloist: &Soloist, most: usize) -> Vec<PatchMode> {
    let touch = |velocity: f64| soloist.touch((127.0 * velocity).round() as u8, 0.0, 0.0);
    let states = Patch::VELOCITIES.map(|own| woken(&soloist.voice, touch(own), RATE_HZ));
    let resistance = match soloist.damper() {
        Some(Touch::Held(Held::Damper { resistance }, _)) => resistance,
        _ => 0.0,
    };
    let heard = soloist.voice.partials.iter().enumerate().filter(|own| own.1.sounds_at(RATE_HZ));
    let mut modes: Vec<_> = heard
        .map(|(index, partial)| {
            let (ears, decay) = (partial.ears.map(|ear| ear.norm()), -partial.pole.re);
            let louder = ears[0].max(ears[1]);
            PatchMode {
                hz: partial.hz(),
                decays: [decay, decay + resistance * partial.other_input.powi(2) / 2.0],
                ears: ears.map(|ear| ear / louder),
                levels: states.each_ref().map(|own| own[index] * louder),
            }
        })
        .collect();
    modes.sort_by(|a, b| b.levels[3].total_cmp(&a.levels[3]));
    modes.truncate(most);
    modes.sort_by(|a, b| a.hz.total_cmp(&b.hz));
    modes
}
