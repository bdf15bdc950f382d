//! Notes by velocities by places, as samples, and the maps that play them.

use std::io::BufWriter;
use std::ops::{Range, RangeInclusive};

use eigentone_export::{Encoding, SfzRegion, WavWriter, sfz};
use eigentone_instrument::ensemble::SingleNote;
use eigentone_instrument::{Setting, message, striking};
use eigentone_model::{Tool, cents, ratio_of};
use eigentone_music::{BodyNote, Route};
use eigentone_synth::Touch;
use itertools::Itertools;

use super::SolvedSelection;
use super::maps::{self, Key, Map};
use super::sample::{HELD_S, Sample};
use crate::Error;
use crate::export::{Export, ExportOptions, ExportReport};
use crate::output::PendingFolder;
use crate::recording::MAX_KEPT_FRAMES;

/// The peak of the loudest sample, which is −1 dBFS.
const FULL_SCALE: f32 = 0.891;
const MAX_BYTES: f64 = 32e9;

/// One sample to make.
struct Take {
    source: BodyNote,
    layer: u8,
    turn: usize,
    /// What a sampler adds, so that a body which is off still sounds its key.
    tune_cents: i32,
    seconds: f64,
    is_held: bool,
    is_cut: bool,
    release_s: Option<f64>,
    name: String,
}

struct Library<'a> {
    chosen: SolvedSelection,
    options: &'a ExportOptions,
    /// The name of the main map, without its extension.
    stem: String,
}

/// Writes the maps and the samples, and returns their names with the main map first.
pub(in crate::export) fn library(
    export @ Export { selection, options, host, job }: Export<'_>,
    folder: &PendingFolder<'_>,
    report: &mut ExportReport,
) -> Result<Vec<String>, Error> {
    let mut chosen = SolvedSelection::new(export, options.takes.into(), report)?;
    if chosen.tools().contains(&Tool::Sweep) {
        return Err(Setting::Tool.fault("a sweep is no note, so it cannot be sampled").into());
    }
    let maps = maps::of(&chosen, &selection.name);
    let is_unplayed = |source: &mut BodyNote| maps.iter().all(|map| !map.keys.contains_key(source));
    let unplayed = chosen.sources.extract_if(.., is_unplayed).map(|source| source.note).join(", ");
    if chosen.sources.is_empty() {
        return Err(Error::in_document("no key plays any body"));
    } else if !unplayed.is_empty() {
        report
            .shop
            .warnings
            .push(format!("left out, since no key plays them: bodies for {unplayed}"));
    }
    let library = Library { chosen, options, stem: maps[0].stem.clone() };
    let takes = job.map_parallel("Planning", &library.chosen.sources, |&source| {
        Ok::<_, Error>(library.takes(source))
    })?;
    let takes: Vec<_> = takes.into_iter().flatten().flatten().collect();
    library.chosen.check_heard(
        &takes.iter().map(|take| take.source).collect(),
        options.rate_hz.into(),
        report,
    )?;
    let seconds: f64 = takes.iter().map(|take| take.seconds).sum();
    check_size(seconds, options.rate_hz, host.files.max_output_bytes())?;

    let map_names = maps.iter().map(|map| format!("{}.sfz", map.stem));
    let names: Vec<_> = map_names.chain(takes.iter().map(|take| take.name.clone())).collect();
    folder.check(&names)?;

    // A large library is rendered twice, so that it needs no more memory.
    let is_kept = seconds * f64::from(options.rate_hz) <= 2.0 * MAX_KEPT_FRAMES as f64;
    let recorded = job.map_parallel("Finding levels", &takes, |take| {
        let sample = library.record(take);
        Ok::<_, Error>((take, sample.peak(), is_kept.then_some(sample)))
    })?;
    let peaks: Vec<_> = recorded.iter().map(|&(_, peak, _)| peak).collect();
    let gain = FULL_SCALE / peaks.iter().copied().fold(1e-30, f32::max);
    let loops = job.map_parallel("Writing samples", &recorded, |(take, _, kept)| {
        let Sample { mut frames, looped } = kept.clone().unwrap_or_else(|| library.record(take));
        frames.as_flattened_mut().iter_mut().for_each(|sample| *sample *= gain);
        folder.write(&take.name, |file| {
            let mut wav = WavWriter::new(BufWriter::new(file), options.rate_hz, Encoding::Pcm24)?;
            frames.chunks(1 << 15).try_for_each(|block| wav.write(block))?;
            wav.finish(&format!(
                "{}, velocity {}",
                take.source.note,
                library.velocities(take.layer).end()
            ))
        })?;
        Ok::<_, Error>(looped)
    })?;

    for (map, name) in maps.iter().zip(&names) {
        folder.write_map(name, sfz(&map.title, &library.regions(map, &takes, &peaks, &loops)))?;
    }
    report.seconds = Some(seconds);
    if takes.iter().any(|take| take.is_cut) {
        let seconds = options.seconds;
        report.shop.warnings.push(message![
            format!("notes that ring past {seconds} s are faded out there; "),
            Setting::Seconds,
            " moves that"
        ]);
    }
    Ok(names)
}

impl Library<'_> {
    fn velocities(&self, layer: u8) -> RangeInclusive<u8> {
        let top = |layers: u8| (127 * u16::from(layers) / u16::from(self.options.layers)) as u8;
        top(layer) + 1..=top(layer + 1)
    }

    /// One round robin of a note. Whole cents of its shift are left to the sampler, since some samplers
    /// read no fractions.
    fn single_note(&self, source: BodyNote, tune_cents: i32, turn: usize) -> Option<SingleNote> {
        let route = Route { ratio: ratio_of(-f64::from(tune_cents)), ..Route::direct(source) };
        self.chosen.single_note(route, turn, self.options.rate_hz.into())
    }

    fn touch(&self, single_note: &SingleNote, layer: u8, turn: usize) -> Touch {
        // A table has no places, so its turns differ in hardness.
        let is_placeless = single_note.voice.struck_mass_kg.is_infinite();
        let harder =
            0.5 * striking::take_offset(turn, self.options.takes.into()) * f64::from(is_placeless);
        single_note.touch(*self.velocities(layer).end(), 2.0 * HELD_S, harder)
    }

    /// The samples of one note, or `None` if the note cannot be heard.
    fn takes(&self, source: BodyNote) -> Option<Vec<Take>> {
        let tune_cents =
            cents(self.single_note(source, 0, 0)?.ratio(), 1.0).round().clamp(-100.0, 100.0) as i32;
        let BodyNote { set, member, note } = source;
        let mut takes = Vec::new();
        let is_first = |other: &&BodyNote| (other.set, other.note) == (set, note);
        let twin = self.chosen.sources.iter().find(is_first).filter(|first| first.member != member);
        let body = format!(
            "{}-samples/{}-{:03}-{}{}",
            self.stem,
            set + 1,
            note.number(),
            note.to_string().replace('#', "s"),
            twin.map_or(String::new(), |_| format!("-b{}", member + 1))
        );
        for turn in 0..self.options.takes.into() {
            let single_note = self.single_note(source, tune_cents, turn)?;
            for layer in 0..self.options.layers {
                let touch = self.touch(&single_note, layer, turn);
                let is_held = matches!(touch, Touch::Held(..));
                let ring_s = single_note.performance(touch).natural_length_s();
                takes.push(Take {
                    source,
                    layer,
                    turn,
                    tune_cents,
                    seconds: if is_held { HELD_S } else { ring_s.min(self.options.seconds) },
                    is_held,
                    is_cut: !is_held && ring_s > self.options.seconds,
                    release_s: (is_held || single_note.damper().is_some())
                        .then(|| single_note.release_s()),
                    name: format!("{body}-v{}-r{}.wav", layer + 1, turn + 1),
                });
            }
        }
        Some(takes)
    }

    fn record(
        &self,
        &Take { source, layer, turn, tune_cents, seconds, is_held, .. }: &Take,
    ) -> Sample {
        let single_note =
            self.single_note(source, tune_cents, turn).expect("it was heard when it was planned");
        Sample::record(
            &single_note.performance(self.touch(&single_note, layer, turn)),
            seconds,
            is_held,
        )
    }

    fn regions(
        &self,
        Map { keys, .. }: &Map,
        takes: &[Take],
        peaks: &[f32],
        loops: &[Option<Range<usize>>],
    ) -> Vec<SfzRegion> {
        let mut regions = Vec::new();
        for (index, take) in takes.iter().enumerate() {
            let is_next = |a: &Key, b: &Key| (a.number + 1, a.off_cents) == (b.number, b.off_cents);
            let runs = keys.get(&take.source).into_iter().flat_map(|keys| keys.chunk_by(is_next));
            let softer =
                if take.layer > 0 { peaks[index - 1] / peaks[index].max(1e-30) } else { 0.0 };
            regions.extend(runs.map(|run| SfzRegion {
                sample: take.name.clone(),
                keys: run[0].number..=run[run.len() - 1].number,
                root_key: take.source.note.number(),
                tune_cents: take.tune_cents + run[0].off_cents,
                velocities: self.velocities(take.layer),
                softer_share: softer.min(1.0).into(),
                turn: take.turn,
                turns: self.options.takes.into(),
                looped: loops[index].clone(),
                release_s: take.release_s,
            }));
        }
        regions
    }
}

/// Refuses a library whose samples, of some length in all, are over the limit.
fn check_size(seconds: f64, rate_hz: u32, max_in_memory: Option<usize>) -> Result<(), Error> {
    let bytes = 6.0 * seconds * f64::from(rate_hz);
    let cause = match max_in_memory {
        Some(max) if bytes > max as f64 => format!(
            "its samples need {:.0} MiB, over the limit of {} in a browser's memory; lower ",
            bytes / f64::from(1 << 20),
            max >> 20
        ),
        _ if bytes > MAX_BYTES => format!(
            "its samples need {:.0} GB, over the limit of {}; lower ",
            bytes / 1e9,
            MAX_BYTES / 1e9
        ),
        _ => return Ok(()),
    };
    Err(Error::Unsuited(message![
        cause,
        Setting::Seconds,
        ", ",
        Setting::Layers,
        " or ",
        Setting::Takes
    ]))
}
