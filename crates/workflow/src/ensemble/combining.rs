//! One ensemble from several files.

use std::path::{Path, PathBuf};

use eigentone_instrument::ensemble::{RuleOptions, balance, set_named};
use eigentone_instrument::{Setting, SettingFault, Warnings, message};
use eigentone_model::{Document, Ensemble, Manner, Note, NoteName, Set, limits};
use serde::Serialize;

use super::{RemadeNote, retune, set_of, solve_missing};
use crate::output::{Kind, PendingFile};
use crate::{Error, Host, InFile, Job, TemperamentOptions, source};

/// How files are combined. The limits and the manner are for the sets that are added or, if none
/// are, for all.
#[derive(Debug, Clone, Default)]
pub struct CombineOptions {
    /// The ensemble's name. With `None`, the output keeps its name, or takes its file's.
    pub name: Option<String>,
    /// Whether the output's sets are kept, before the new ones.
    pub appends: bool,
    /// Whether an ensemble's sets stay apart, rather than become one.
    pub keeps_sets: bool,
    /// The name of a set for all the designs that have one note.
    pub group: Option<String>,
    /// The one set that the limits and the manner are for.
    pub only: Option<String>,
    /// The lowest and the highest pitch that each set may play.
    pub range: Option<[Note; 2]>,
    /// The only note names that each set may play.
    pub names: Option<Vec<NoteName>>,
    /// The most semitones by which each set may shift a borrowed body.
    pub most_shift: Option<u8>,
    /// How each set is played.
    pub playing: Manner,
    /// Changes to the rules of the whole ensemble.
    pub rules: RuleOptions,
    /// Whether bodies that are off their notes are tuned again.
    pub retunes: bool,
    /// Whether bodies are designed for the pitches that each set would borrow.
    pub solves_missing: bool,
    /// The tuning of the bodies that are designed for missing pitches.
    pub temperament: TemperamentOptions,
    /// Whether each set is made as loud as the first.
    pub balances: bool,
}

/// An ensemble, as it was written.
#[derive(Debug, Clone, Serialize)]
pub struct CombineReport {
    /// The sets' names, in order of precedence.
    pub sets: Vec<String>,
    /// A report for each set.
    pub details: Vec<SetReport>,
    /// The notes that were retuned or designed, or could not be.
    pub remade: Vec<RemadeNote>,
    /// What the user should know.
    pub warnings: Warnings,
}

/// One set of an ensemble that was written.
#[derive(Debug, Clone, Serialize)]
pub struct SetReport {
    /// How many members the set has.
    pub bodies: usize,
    /// How many notes the set has a body for.
    pub notes: usize,
    /// The lowest and the highest note that the set has a body for.
    pub span: Option<[Note; 2]>,
    /// The lowest pitch that the set may play.
    pub lowest: Option<Note>,
    /// The highest pitch that the set may play.
    pub highest: Option<Note>,
    /// How the set is played.
    pub playing: Manner,
    /// The tracks that the set is given.
    pub tracks: Vec<u16>,
    /// The channels that the set is given.
    pub channels: Vec<u8>,
}

/// Writes each design and each ensemble as a set. The first ensemble gives the rules and the effects.
/// If the output is among the inputs, its sets stay apart.
pub fn combine(
    inputs: &[PathBuf],
    options: &CombineOptions,
    output: &Path,
    host: &Host,
    job: Job<'_>,
) -> Result<CombineReport, Error> {
    let is_read = inputs.iter().any(|path| host.are_same(path, output));
    let is_in_place = is_read || options.appends;
    let mut pending = PendingFile::for_document(output, Kind::Ensemble, is_in_place, host, job)?;
    let is_output = |path: &Path| host.are_same(path, output) && host.picked_note(path).is_none();
    let is_read_whole = inputs.iter().any(|path| is_output(path));
    if is_read && !is_read_whole && !options.appends {
        pending.keep_existing("would lose every body but those that were picked from it");
    }
    let appended = options.appends && host.exists(output) && !is_read_whole;
    let paths = appended.then_some(output).into_iter().chain(inputs.iter().map(|path| &**path));
    let Gathered { mut combined, old_names, mut warnings } =
        gather(paths, options, is_output, host, job)?;
    combined.name =
        options.name.clone().or(combined.name).or(Some(crate::file_names::stem(output)));
    if let Some(name) = &options.group {
        warnings.extend(
            (!combined.sets.iter().any(Set::is_loose))
                .then(|| message![Setting::Group, " found no set of one note"]),
        );
        combined.group(name.clone());
    }
    options.apply_to_sets(&mut combined, &old_names)?;
    options.rules.apply(&mut combined)?;
    let temperament = options.temperament.load(host)?;
    pending.check()?;

    let mut remade =
        if options.retunes { retune(&mut combined, job).in_file(output)? } else { Vec::new() };
    if options.solves_missing {
        let (designed, tuning_warnings) = solve_missing(&mut combined, temperament, job)?;
        remade.extend(designed);
        warnings.extend(tuning_warnings);
    }
    if options.balances {
        balance(&mut combined, job).in_file(output)?;
    }
    warnings.extend(remade.iter().filter_map(RemadeNote::warning));
    let (sets, details) =
        combined.sets.iter().map(|set| (set.name.clone(), SetReport::new(set))).unzip();
    job.check_cancelled()?;
    pending.save(Document::Ensemble(combined.into()))?;
    Ok(CombineReport { sets, details, remade, warnings })
}

impl CombineOptions {
    /// Gives the limits and the manner to the sets that they are for. `old_names` are the sets that the
    /// output had.
    fn apply_to_sets(
        &self,
        ensemble: &mut Ensemble,
        old_names: &[String],
    ) -> Result<(), SettingFault> {
        Setting::GainDb.check(self.playing.gain_db, limits::GAIN_DB)?;
        let only = self
            .only
            .as_deref()
            .map(|name| set_named(ensemble, Setting::Only, name))
            .transpose()?;
        let has_new = ensemble.sets.iter().any(|set| !old_names.contains(&set.name));
        for (index, set) in ensemble.sets.iter_mut().enumerate() {
            if only.map_or(!has_new || !old_names.contains(&set.name), |only| only == index) {
                if let Some([lowest, highest]) = self.range {
                    set.lowest = Some(lowest);
                    set.highest = Some(highest);
                }
                set.names = self.names.clone().or(set.names.take());
                set.most_shift = self.most_shift.or(set.most_shift);
                set.playing = self.playing.or(set.playing);
            }
        }
        Ok(())
    }
}

impl SetReport {
    fn new(set: &Set) -> Self {
        Self {
            bodies: set.members.len(),
            notes: set.playable().count(),
            span: set.span(),
            lowest: set.lowest,
            highest: set.highest,
            playing: set.playing,
            tracks: set.tracks.clone(),
            channels: set.channels.clone(),
        }
    }
}

/// The sets of some files, before any option is applied to them.
struct Gathered {
    combined: Ensemble,
    /// The names of the sets that came from the output's own file.
    old_names: Vec<String>,
    warnings: Warnings,
}

/// Reads each file as one or more sets, in order.
fn gather<'a>(
    paths: impl Iterator<Item = &'a Path>,
    options: &CombineOptions,
    is_output: impl Fn(&Path) -> bool,
    host: &Host,
    job: Job<'_>,
) -> Result<Gathered, Error> {
    let mut combined = Ensemble::default();
    let mut warnings = Warnings::default();
    let mut old_names = Vec::new();
    let mut has_rules = false;
    for path in paths {
        let sets = match source::document(path, host, job)? {
            Document::Scene(scene) => crate::things::ensemble(path, &scene, job)?.sets,
            Document::Design(design) => {
                let (set, warning) = set_of(path, *design, host, job)?;
                warnings.extend(warning.filter(|_| !options.retunes));
                vec![set]
            }
            Document::Ensemble(added) => {
                if !std::mem::replace(&mut has_rules, true) || is_output(path) {
                    combined.rules = added.rules.clone();
                    combined.effects = added.effects.clone();
                    combined.score = added.score.clone();
                }
                if is_output(path) {
                    combined.name.clone_from(&added.name);
                } else if added.sets.len() > 1 && !options.keeps_sets {
                    let merged = format!(
                        "the {} sets of {} became one, in which they are not layered; ",
                        added.sets.len(),
                        path.display()
                    );
                    warnings.push(message![merged, Setting::KeepSets, " keeps them apart"]);
                }
                if options.keeps_sets || is_output(path) {
                    added.sets
                } else {
                    vec![added.into_set(&crate::file_names::stem(path))]
                }
            }
        };
        for set in sets {
            combined.append(set);
            old_names.extend(
                combined.sets.last().filter(|_| is_output(path)).map(|set| set.name.clone()),
            );
        }
        if combined.sets.iter().map(|set| set.members.len()).sum::<usize>() > limits::MEMBERS {
            let cause = format!("takes the ensemble past its limit of {} members", limits::MEMBERS);
            return Err(Error::in_file(path, cause));
        }
    }
    Ok(Gathered { combined, old_names, warnings })
}
