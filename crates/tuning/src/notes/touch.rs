//! Where a tuned body is struck and held, so that its note is the one that is heard, and its partials have
//! any levels and decays that were asked.

use eigentone_geometry::Part;
use eigentone_instrument::voicing::{self, Vibration, VoiceReport, VoiceRequest};
use eigentone_instrument::{Error, Setting, SettingFault, message, numbering, striking};
use eigentone_model::{Design, Mount, MountKind, Strike, Target, cents, in_figures, limits};

use super::loudness::{Ringing, firm_blow};
use super::run::TuningRun;
use super::{NoteReport, TuneOptions};

/// The modes that may rival a note. Higher ones die too soon.
const RIVALS: usize = 16;
/// The time after the blow in which a pitch is judged.
const HEARD_S: [f64; 2] = [0.05, 1.0];
/// A note is clear when it is this far above every partial that is not tuned.
const CLEAR_DB: f64 = 3.0;
/// Modes this close are heard as one partial.
const TWIN_CENTS: f64 = 20.0;
/// How near a level must be to its target, in dB, and a decay time, as a ratio.
const LEVEL_MET_DB: f64 = 2.0;
const DECAY_MET: f64 = 1.15;
/// The steps each way of the places at which a strike is tried, and a mount.
const STRIKE_STEPS: u32 = 20;
const MOUNT_STEPS: u32 = 80;

/// The levels and the decays that are asked of a note's partials. Each list is empty if none is.
#[derive(Debug, Clone, Default)]
pub(super) struct Timbre {
    levels_db: Vec<f64>,
    decays_s: Vec<f64>,
}

/// A tuned body's modes, as they ring from each of some strikes.
struct Hearing {
    strikes: Vec<Strike>,
    ringing: Vec<Vec<Ringing>>,
    /// The index of each tuned partial's mode.
    tuned: Vec<usize>,
}

impl Timbre {
    /// What is asked of some number of partials: by the options, or else by the design's last tuning.
    pub(super) fn new(
        design: &Design,
        options: &TuneOptions,
        partials: usize,
    ) -> Result<Self, SettingFault> {
        let contact = design.contacts_on(options.part_of(design)).next();
        let targets = contact.map_or(&[][..], |contact| &contact.targets);
        let asked =
            |given: &[f64], setting: Setting, stored: fn(&Target) -> Option<f64>| match given.len()
            {
                0 if options.names_modes() => Ok(Vec::new()),
                0 => Ok(targets.iter().map_while(stored).collect()),
                count if count == partials => Ok(given.to_vec()),
                _ => {
                    Err(setting.fault(format!("must give one for each ratio, which is {partials}")))
                }
            };
        let levels_db = asked(&options.levels_db, Setting::LevelsDb, |target| target.level_db)?;
        let decays_s = asked(&options.decays_s, Setting::DecaysS, |target| target.t60_s)?;
        levels_db.iter().try_for_each(|&db| Setting::LevelsDb.check(db, limits::GAIN_DB))?;
        decays_s.iter().try_for_each(|&s| Setting::DecaysS.check(s, limits::T60_S))?;
        Ok(Self { levels_db, decays_s })
    }

    fn is_asked(&self) -> bool {
        !(self.levels_db.is_empty() && self.decays_s.is_empty())
    }

    /// By how many dB each tuned partial misses its level, beside the first.
    fn level_misses(&self, tuned: &[Ringing]) -> Vec<f64> {
        let misses: Vec<_> = tuned
            .iter()
            .zip(&self.levels_db)
            .map(|(partial, db)| partial.level_db() - db)
            .collect();
        misses.iter().map(|miss| miss - misses[0]).collect()
    }

    /// The logarithm of each tuned partial's decay time over its target.
    fn decay_misses(&self, tuned: &[Ringing]) -> Vec<f64> {
        tuned.iter().zip(&self.decays_s).map(|(partial, s)| (partial.t60_s() / s).ln()).collect()
    }
}

impl Hearing {
    /// The tuned partials, each with the modes that ring at its pitch.
    fn partials(&self, ringing: &[Ringing]) -> Vec<Ringing> {
        let partial = |&mode: &usize| {
            let twins = ringing.iter().filter(|other| are_twins(other, &ringing[mode]));
            let onset = twins.clone().map(|twin| twin.onset).fold(0.0, f64::hypot);
            let loudest = twins.max_by(|a, b| a.onset.total_cmp(&b.onset));
            Ringing { onset, ..*loudest.unwrap_or(&ringing[mode]) }
        };
        self.tuned.iter().map(partial).collect()
    }

    /// The loudest partial that is not tuned, and how many dB the note is above it.
    fn rival(&self, ringing: &[Ringing]) -> Option<(Ringing, f64)> {
        let is_free =
            |other: &&Ringing| self.tuned.iter().all(|&mode| !are_twins(other, &ringing[mode]));
        let louder =
            |a: &&Ringing, b: &&Ringing| a.loudness(HEARD_S).total_cmp(&b.loudness(HEARD_S));
        let rival = *ringing.iter().filter(is_free).max_by(louder)?;
        let note = self.partials(ringing)[0];
        Some((rival, 10.0 * (note.loudness(HEARD_S) / rival.loudness(HEARD_S)).log10()))
    }

    fn clarity_db(&self, ringing: &[Ringing]) -> f64 {
        self.rival(ringing).map_or(f64::MAX, |(_, db)| db)
    }
}

fn are_twins(a: &Ringing, b: &Ringing) -> bool {
    cents(a.hz, b.hz).abs() < TWIN_CENTS
}

/// The first of some choices that has the highest score.
fn best<T>(choices: impl Iterator<Item = T>, score: impl Fn(&T) -> f64) -> Option<T> {
    let scored =
        choices.map(|choice| (score(&choice), choice)).filter(|(score, _)| !score.is_nan());
    scored
        .reduce(|best, next| if next.0 > best.0 + 1e-6 { next } else { best })
        .map(|(_, choice)| choice)
}

impl TuningRun<'_> {
    /// Moves the strike of a design that has one note, and adds a mount, as far as that is allowed and
    /// helps. The report says what is still not as it should be.
    pub(super) fn choose_touch(
        &self,
        design: &mut Design,
        parts: &[Part],
        report: &mut NoteReport,
    ) -> Result<(), Error> {
        let part = self.problem.part;
        let timbre = &self.timbre;
        // A slender body's strike is a matter of custom, and its overtones are far from its note.
        if !timbre.is_asked() && (parts[part].shape.is_slender() || !report.reached) {
            return Ok(());
        }
        let had_strike = self.design.default_strike().is_some();
        let may_move = !had_strike || self.options.moves_strike || !timbre.levels_db.is_empty();
        let (hearing, vibration) = self.hear(design, parts, may_move)?;
        if hearing.tuned.is_empty() {
            return Ok(());
        }
        let squares = |misses: Vec<f64>| misses.iter().map(|miss| miss * miss).sum::<f64>();
        // Of strikes that serve alike, the one that gives the note most is taken.
        let loudest_db = |ringing: &[Ringing]| hearing.partials(ringing)[0].level_db();
        let score = |&place: &usize| match &hearing.ringing[place] {
            ringing if timbre.levels_db.is_empty() => {
                hearing.clarity_db(ringing).min(2.0 * CLEAR_DB) + 0.2 * loudest_db(ringing)
            }
            ringing => {
                0.1 * (loudest_db(ringing) + hearing.clarity_db(ringing).min(CLEAR_DB))
                    - squares(timbre.level_misses(&hearing.partials(ringing)))
            }
        };
        let is_clear =
            timbre.levels_db.is_empty() && hearing.clarity_db(&hearing.ringing[0]) >= CLEAR_DB;
        let place = best(0..hearing.strikes.len(), score).filter(|_| !is_clear).unwrap_or(0);
        design.contacts[0].strike = hearing.strikes[place].clone();
        report.strikes[0] = hearing.strikes[place].clone();

        let mut ringing = hearing.ringing[place].clone();
        let is_unheld = design.supports.is_empty() && design.mounts.is_empty();
        let held = if !timbre.decays_s.is_empty() {
            let resistances = (-30..=30).map(|step| in_figures(1.2_f64.powi(step), 2));
            let score =
                |ringing: &[Ringing]| -squares(timbre.decay_misses(&hearing.partials(ringing)));
            best_mount(&vibration, part, &ringing, resistances, DECAY_MET.ln().powi(2) / 4.0, score)
        } else if is_unheld && !had_strike && hearing.clarity_db(&ringing) < CLEAR_DB {
            let score = |held: &[Ringing]| {
                let kept = hearing.partials(held).into_iter().zip(hearing.partials(&ringing));
                let is_kept = kept.into_iter().all(|(held, free)| held.decay < 1.5 * free.decay);
                if is_kept { hearing.clarity_db(held) } else { f64::MIN }
            };
            best_mount(&vibration, part, &ringing, [0.3, 1.0, 3.0].into_iter(), CLEAR_DB, score)
        } else {
            None
        };
        if let Some((mount, held)) = held {
            design.mounts.push(mount.clone());
            report.mount = Some(mount);
            ringing = held;
        }
        self.report_touch(&hearing, &ringing, may_move, report);
        for (index, target) in design.contacts[0].targets.iter_mut().enumerate() {
            target.level_db = timbre.levels_db.get(index).copied();
            target.t60_s = timbre.decays_s.get(index).copied();
        }
        Ok(())
    }

    /// The design from its own strike and, if that `may_move`, from each place of a grid.
    fn hear(
        &self,
        design: &Design,
        parts: &[Part],
        may_move: bool,
    ) -> Result<(Hearing, std::sync::Arc<Vibration>), Error> {
        let contact = &design.contacts[0];
        let like = |place: Strike| {
            let at = place.at.into_iter().chain(contact.strike.at.get(2).copied());
            Strike {
                at: at.map(|fraction| in_figures(fraction, 3)).collect(),
                ..contact.strike.clone()
            }
        };
        // Only the place along a slender body matters, so it is tried as often as a whole grid is.
        let steps = STRIKE_STEPS.pow(2);
        let along = |step: u32| Strike::at(vec![f64::from(step) / f64::from(steps), 0.5]);
        let places: Vec<_> = match parts[self.problem.part].shape.is_slender() {
            true => (0..=steps).map(along).collect(),
            false => striking::grid(self.problem.part, STRIKE_STEPS).collect(),
        };
        let grid = places.into_iter().filter(|_| may_move).map(like);
        let strikes: Vec<_> = std::iter::once(contact.strike.clone()).chain(grid).collect();
        let highest = contact.targets.iter().map(|target| target.mode).max().unwrap_or(1);
        let request = VoiceRequest {
            is_ideal: true,
            strikes: &strikes.iter().map(Some).collect::<Vec<_>>(),
            max_modes: Some(RIVALS.max(5 * highest)),
            ..VoiceRequest::default()
        };
        let reports = voicing::of_design(design, request, self.job.quiet())?;
        let VoiceReport { modes, vibration, .. } = &reports[0];
        let blow = firm_blow(design, &reports[0]);
        let hearing = Hearing {
            ringing: reports.iter().map(|report| Ringing::all_of(report, blow)).collect(),
            tuned: numbering::target_modes(design, contact, modes).map_while(|mode| mode).collect(),
            strikes,
        };
        Ok((hearing, vibration.clone().expect("a body that was searched has a shape")))
    }

    fn report_touch(
        &self,
        hearing: &Hearing,
        ringing: &[Ringing],
        may_move: bool,
        report: &mut NoteReport,
    ) {
        let partials = hearing.partials(ringing);
        for (row, partial) in report.partials.iter_mut().zip(&partials) {
            row.level_db =
                Some((10.0 * (partial.level_db() - partials[0].level_db())).round() / 10.0);
            row.t60_s = Some(in_figures(partial.t60_s(), 3));
        }
        let mut levels = self.timbre.level_misses(&partials).into_iter().zip(&partials);
        report
            .warnings
            .extend(levels.find(|(db, _)| db.abs() > LEVEL_MET_DB).map(|(db, partial)| {
            format!(
                "no strike gives those levels; the partial at {:.0} Hz is {db:+.0} dB from its own",
                partial.hz
            )
        }));
        let mut decays = self.timbre.decay_misses(&partials).into_iter().zip(&partials);
        report.warnings.extend(decays.find(|(miss, _)| miss.abs() > DECAY_MET.ln()).map(|(_, partial)| {
            format!(
                "no felt gives those decays, since one can only shorten them; the partial at {:.0} Hz lasts {:.2} s",
                partial.hz,
                partial.t60_s()
            )
        }));
        if let Some((rival, db)) = hearing.rival(ringing).filter(|&(_, db)| db < -1.0) {
            let rules = format!(
                "a partial at {:.0} Hz is {:.0} dB louder than the note, and may be heard as the pitch; ",
                rival.hz, -db
            );
            report.warnings.push(match may_move {
                true => message![rules, Setting::Strongest, " tunes that one"],
                false => message![rules, Setting::MoveStrike, " may help"],
            });
        }
    }
}

/// The felt that gives the highest score, with the modes as it leaves them, if it gains enough.
fn best_mount(
    vibration: &Vibration,
    part: usize,
    ringing: &[Ringing],
    resistances: impl Iterator<Item = f64> + Clone,
    min_gain: f64,
    score: impl Fn(&[Ringing]) -> f64,
) -> Option<(Mount, Vec<Ringing>)> {
    let places: Vec<_> = striking::grid(part, MOUNT_STEPS).collect();
    let forces: Vec<_> =
        places.iter().map(|place| striking::force(&vibration.parts, place)).collect();
    let points_m: Vec<_> = forces.iter().map(|force| force.position_m).collect();
    let motions = vibration.displacements(part, &points_m);
    let held = |&(place, resistance): &(usize, f64)| -> Vec<_> {
        let damped = |(mode, motion): (&Ringing, &nalgebra::Vector3<f64>)| Ringing {
            decay: mode.decay + resistance * motion.dot(&forces[place].direction).powi(2) / 2.0,
            ..*mode
        };
        ringing.iter().zip(&motions[place]).map(damped).collect()
    };
    let choices = (0..places.len())
        .flat_map(|place| resistances.clone().map(move |resistance| (place, resistance)));
    let choice @ (place, resistance) = best(choices, |choice| score(&held(choice)))?;
    let Strike { at, part, .. } = places[place].clone();
    let mount = Mount {
        kind: MountKind::Felt,
        at: Some(at),
        part,
        resistance_n_s_m: Some(resistance),
        width_mm: None,
    };
    Some((mount, held(&choice))).filter(|(_, held)| score(held) > score(ringing) + min_gain)
}
