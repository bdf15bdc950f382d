//! Each body's modes, with their gains at some points.

use eigentone_instrument::voicing::{self, VoiceReport, VoiceRequest};
use eigentone_instrument::{Error, Setting, SettingFault, Warnings, message, staleness, striking};
use eigentone_model::{Note, SortByValue, Strike};
use eigentone_shop::Piece;
use serde::Serialize;

use super::{Export, ExportOptions, ExportReport, UNCOUPLED};
use crate::Job;

const MAX_GAINS: usize = 10_000_000;
/// About as many as a part has by default.
const DEFAULT_MODES: usize = 150;
const VERSION: u32 = 1;

#[derive(Serialize)]
struct File<'a, Contents> {
    version: u32,
    name: &'a str,
    #[serde(flatten)]
    contents: Contents,
}

#[derive(Serialize)]
struct Bodies<'a> {
    bodies: Vec<Member<'a>>,
}

#[derive(Serialize)]
struct Member<'a> {
    set: &'a str,
    name: &'a str,
    #[serde(flatten)]
    table: Table,
}

#[derive(Serialize, Default)]
struct Table {
    notes: Vec<Note>,
    solved: bool,
    points: Vec<StrikePoint>,
    modes: Vec<Row>,
    #[serde(skip)]
    warnings: Warnings,
}

#[derive(Serialize)]
struct StrikePoint {
    #[serde(flatten)]
    strike: Strike,
    position_mm: [f32; 3],
}

#[derive(Serialize)]
struct Row {
    hz: f64,
    t60_s: f32,
    /// For each point, the pascals at the louder ear after 1 N·s there.
    gains: Vec<f32>,
    /// For each point, the mass-normalised motion along the force.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shapes: Vec<f32>,
}

pub(super) fn json(
    Export { selection, options, job, .. }: Export<'_>,
    report: &mut ExportReport,
) -> Result<Vec<u8>, crate::Error> {
    let table_of = |piece: Piece<'_>| table(piece, options, job);
    let mut tables = selection.each("Solving bodies", job, table_of)?;
    report.shop.warnings.extend(tables.iter().flat_map(|table| table.warnings.clone()));
    let version = VERSION;
    let name = &*selection.name;
    let text = if selection.is_design {
        serde_json::to_string_pretty(&File { version, name, contents: tables.remove(0) })
    } else {
        let named = selection.pieces().zip(tables);
        let bodies =
            named.map(|(piece, table)| Member { set: piece.set_name(), name: piece.name(), table });
        serde_json::to_string_pretty(&File {
            version,
            name,
            contents: Bodies { bodies: bodies.collect() },
        })
    };
    Ok((text.expect("its keys are text") + "\n").into_bytes())
}

fn table(piece: Piece<'_>, options: &ExportOptions, job: Job<'_>) -> Result<Table, Error> {
    let design = piece.design;
    let notes = piece.notes();
    let parts = piece.parts()?;
    let mut table = Table {
        notes: notes.iter().map(|note| note.note).collect(),
        solved: !parts.is_empty(),
        ..Table::default()
    };
    let has_places = design.body.capabilities().has_places;
    if !has_places && !options.points.is_empty() {
        table.warnings.push(message!["a table has no shape, so ", Setting::At, " changes nothing"]);
    }
    // Each mode has a gain at every point of every part.
    let each = options.points.len().max(1) * options.max_modes.unwrap_or(DEFAULT_MODES);
    if parts.len().pow(2) * each > MAX_GAINS {
        let cause = format!(
            "its {} parts need more than the limit of {MAX_GAINS} gains; give fewer ",
            parts.len()
        );
        return Err(Error::Unsuited(message![cause, Setting::Modes, " or ", Setting::At]));
    }
    let mut count = 0;
    for part in 0..parts.len().max(1) {
        let on_part =
            |at: &Vec<f64>| Strike { part: (part > 0).then_some(part), ..Strike::at(at.clone()) };
        let mut strikes: Vec<_> = options.points.iter().map(on_part).collect();
        strikes
            .iter()
            .try_for_each(|strike| strike.validate(&design.body))
            .map_err(|fault| SettingFault::of_field(fault, Setting::At))?;
        if strikes.is_empty() {
            let known = notes
                .iter()
                .filter_map(|note| note.strike())
                .chain(design.default_strike().filter(|_| notes.is_empty()));
            strikes.extend(known.filter(|strike| strike.part.unwrap_or(0) == part));
        }
        strikes.extend((strikes.is_empty() && part > 0).then(|| on_part(&Strike::off_centre().at)));
        let mut strikes: Vec<_> = strikes.iter().map(Some).collect();
        strikes.resize(if has_places { strikes.len().max(1) } else { 1 }, None);
        let request = VoiceRequest::ideal(&strikes);
        let voices = voicing::of_design(design, request, job.quiet())?;

        table.warnings.extend(voices[0].placed.voice.is_coupled().then_some(UNCOUPLED));
        let contacts = design.contacts_on(part);
        table.warnings.extend(
            contacts.filter_map(|contact| staleness::warning(design, contact, &voices[0].modes)),
        );
        let mut part_rows: Vec<_> = rows(&voices, count).collect();
        part_rows.sort_rising(|row| row.hz);
        table.modes.extend(part_rows.into_iter().take(options.max_modes.unwrap_or(usize::MAX)));
        count += voices.len();
        table.points.extend(voices.into_iter().filter_map(|voiced| voiced.strike).map(|strike| {
            StrikePoint {
                position_mm: (striking::force(&parts, &strike).position_m * 1e3).cast().into(),
                strike,
            }
        }));
    }
    table.modes.sort_rising(|row| row.hz);
    for row in &mut table.modes {
        row.gains.resize(count, 0.0);
        row.shapes.resize(if table.solved { count } else { 0 }, 0.0);
    }
    Ok(table)
}

/// The audible modes of one part. `before` counts the points on earlier parts, at which its gains are zero.
fn rows(voices: &[VoiceReport], before: usize) -> impl Iterator<Item = Row> {
    let partials = voices[0].placed.voice.partials.iter().enumerate();
    let heard = partials.filter(|(_, partial)| partial.ears.iter().any(|ear| ear.norm() > 0.0));
    heard.map(move |(index, partial)| {
        let each = |of: fn(&eigentone_synth::Partial) -> f64| {
            let values =
                voices.iter().map(|voiced| of(&voiced.placed.voice.partials[index]) as f32);
            std::iter::repeat_n(0.0, before).chain(values).collect()
        };
        Row {
            hz: partial.hz(),
            t60_s: partial.t60_s() as f32,
            gains: each(|partial| partial.amplitude()),
            shapes: each(|partial| partial.input),
        }
    })
}
