//! Designing the pieces of one instrument together.

use eigentone_geometry::Part;
use eigentone_instrument::{Error, Setting, message};
use eigentone_model::{
    Contact, Design, Member, ModeChoice, Order, Pitch, Plan, Strike, Target, Temperament, limits,
};
use eigentone_sketch::Tongues;
use eigentone_solver::Job;

use super::grading::Grading;
use super::keys::{Key, rising_keys};
use super::run::TuningRun;
use super::{BodyTuning, BuildReport, NoteReport, RangeTuning, TuneOptions, mounting};
use crate::Picking;
use crate::bench::set_section;

/// What is asked of an instrument, beyond the tuning of each piece.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PlanOptions {
    /// The length of each bar that is tuned by its arch; whatever suits straight rails when absent.
    pub lengths: Option<Grading>,
    /// The width of each note, or a tube's diameter; the blank's when absent.
    pub widths: Option<Grading>,
    /// The thickness of each note, or a tube's wall; the blank's when absent.
    pub thicknesses: Option<Grading>,
    /// The diameter of two mounting holes in each key that is cut from sheet.
    pub mounting_holes_mm: Option<f64>,
    /// Whether the piece exists already as it is drawn, so that it gets targets and keeps its shape.
    pub is_made: bool,
    /// The settings that the set keeps.
    pub plan: Plan,
}

/// A checked request to design a set.
pub struct SetPlanning<'a> {
    pub(super) blank: Design,
    pitches: Vec<Pitch>,
    pub(super) keys: Vec<Key>,
    temperament: Option<Temperament>,
    pub(super) tuning: TuneOptions,
    pub(super) options: PlanOptions,
    warnings: Vec<String>,
    pub(super) job: Job<'a>,
}

impl<'a> SetPlanning<'a> {
    /// Checks the request. With no `temperament`, keys are twelve equal steps from A4 = 440 Hz.
    pub fn new(
        blank: Design,
        pitches: &[Pitch],
        tuning: &TuneOptions,
        options: &PlanOptions,
        temperament: Option<Temperament>,
        job: Job<'a>,
    ) -> Result<Self, Error> {
        let (keys, warnings) = rising_keys(pitches, tuning, temperament.as_ref(), Setting::Notes)?;
        if !blank.body.has_shape() {
            return Err(Error::in_body(format!("a {} has no shape to make", blank.body.kind())));
        }
        Part::validated(&blank).map_err(Error::Document)?;
        let has_section = blank.body.undercut().is_some() || blank.body.section().is_some();
        let gradings = [
            (Setting::Lengths, &options.lengths, blank.body.undercut().is_some()),
            (Setting::Widths, &options.widths, has_section),
            (
                Setting::Thicknesses,
                &options.thicknesses,
                has_section || blank.body.sheet().is_some(),
            ),
        ];
        for (setting, grading, is_possible) in gradings {
            if grading.is_some() && !is_possible {
                return Err(setting
                    .fault(format!("cannot be given to a {}", blank.body.kind()))
                    .into());
            }
            grading
                .iter()
                .flat_map(Grading::given_mm)
                .try_for_each(|&mm| setting.check(mm, limits::SIZE_MM))?;
        }
        if let Some(Grading::List(lengths_mm)) = &options.lengths
            && lengths_mm.len() != keys.len()
        {
            let cause = format!(
                "needs one length for each of the {} notes, and has {}; or write a range such as 400..250",
                keys.len(),
                lengths_mm.len()
            );
            return Err(Setting::Lengths.fault(cause).into());
        }
        if options.lengths.is_some() && tuning.vary.is_some() {
            let cause =
                message!["leave only the arch to tune each bar by, so leave out ", Setting::Vary];
            return Err(Setting::Lengths.fault(cause).into());
        }
        Setting::MountingHolesMm.check(options.mounting_holes_mm, limits::CORD_HOLE_MM)?;
        let is_free_sheet = blank.body.sheet().is_some_and(|sheet| sheet.parts.is_empty())
            && blank.supports.is_empty();
        if options.mounting_holes_mm.is_some() && !is_free_sheet {
            return Err(Setting::MountingHolesMm
                .fault("are for a free plate or dome; a bar or a tube gets cord holes")
                .into());
        }
        let planning = Self {
            blank,
            pitches: pitches.into(),
            keys,
            temperament,
            tuning: tuning.clone(),
            options: options.clone(),
            warnings,
            job,
        };
        if planning.is_one_body() && planning.options.plan.order != Order::Rising {
            return Err(Setting::Order
                .fault(
                    "is fixed by the tongues that the design has; give it when you start the drum",
                )
                .into());
        }
        Ok(planning)
    }

    /// Whether all the notes are on one body, as on a tongue drum.
    fn is_one_body(&self) -> bool {
        self.keys.len() > 1 && (self.options.is_made || Tongues::of(&self.blank, 0).all.len() > 1)
    }

    /// The set's members, misses included. A piece that is made already has no report.
    pub fn run(self) -> Result<(Vec<Member>, BuildReport), Error> {
        let (members, notes): (Vec<_>, Vec<_>) = if self.options.is_made {
            (vec![self.as_made()?], Vec::new())
        } else if self.is_one_body() {
            let tuning = BodyTuning::new(
                self.blank_for(0),
                &self.pitches,
                &self.tuning,
                self.temperament.as_ref(),
                self.job,
            )?;
            let (design, report) = tuning.run(&|_, _| {})?;
            (vec![Member::new(None, design)], vec![report])
        } else {
            let member = |(mut design, report): (Design, NoteReport)| {
                design.name = Some(report.note.to_string());
                (Member::new(Some(report.note), design), report)
            };
            self.mounted(self.pieces()?)?.into_iter().map(member).unzip()
        };
        self.job.check_cancelled()?;
        let reached = notes.iter().all(|note| note.reached);
        Ok((members, BuildReport { reached, notes, warnings: self.warnings.into_iter().collect() }))
    }

    /// The blank with one note's sizes.
    pub(super) fn blank_for(&self, index: usize) -> Design {
        let mut blank = self.blank.clone();
        let size_mm =
            |grading: &Option<Grading>| Some(grading.as_ref()?.size_mm(index, self.keys.len()));
        set_section(&mut blank, [&self.options.widths, &self.options.thicknesses].map(size_mm));
        if let Some(lengths) = &self.options.lengths {
            let length_mm = lengths.length_mm(index, self.keys.len());
            eigentone_sketch::set_extent(&mut blank, 0, length_mm);
        }
        blank
    }

    pub(super) fn tuning_run(
        &self,
        blank: Design,
        options: TuneOptions,
    ) -> Result<TuningRun<'a>, Error> {
        let run = TuningRun::new(blank, &self.keys, 1, options, self.job.quiet())?;
        run.check(&self.keys)?;
        Ok(run)
    }

    pub(super) fn tune(
        &self,
        blank: Design,
        key: Key,
        options: TuneOptions,
    ) -> Result<(Design, NoteReport), Error> {
        let run = self.tuning_run(blank, options)?;
        let (design, mut report) = run.finish(run.tuner().tune(&[key.hz])?, &[key])?;
        // The plan says what stock to get, so no piece is too long for it.
        report.longer_than_blank = false;
        Ok((design, report))
    }

    pub(super) fn indices(&self) -> Vec<usize> {
        (0..self.keys.len()).collect()
    }

    fn pieces(&self) -> Result<Vec<(Design, NoteReport)>, Error> {
        if let Some(bars) = self.arched_bars()? {
            return Ok(bars);
        }
        if self.options.widths.is_some() || self.options.thicknesses.is_some() {
            return self.job.map_parallel("Tuning", &self.indices(), |&index| {
                self.tune(self.blank_for(index), self.keys[index], self.tuning.clone())
            });
        }
        let range = RangeTuning::new(
            self.blank.clone(),
            &self.pitches,
            &self.tuning,
            self.temperament.as_ref(),
            self.job,
        )?;
        let (members, report) = range.run(&|_, _| {})?;
        let piece = |(member, report): (Member, NoteReport)| {
            (member.design, NoteReport { longer_than_blank: false, ..report })
        };
        Ok(members.into_iter().zip(report.notes).map(piece).collect())
    }

    /// Gives each key any mounting holes, and tunes it again with them.
    fn mounted(
        &self,
        pieces: Vec<(Design, NoteReport)>,
    ) -> Result<Vec<(Design, NoteReport)>, Error> {
        let Some(diameter_mm) = self.options.mounting_holes_mm else { return Ok(pieces) };
        let pieces: Vec<_> = pieces.into_iter().zip(&self.keys).collect();
        self.job.map_parallel("Drilling", &pieces, |((design, _), key)| {
            let mut design = design.clone();
            mounting::drill(&mut design, diameter_mm, self.job)?;
            // The key keeps the modes and the ratios that it was just tuned by.
            let options = TuneOptions {
                vary: self.tuning.vary.clone(),
                least_mm: self.tuning.least_mm,
                cutter_mm: self.tuning.cutter_mm,
                ..TuneOptions::default()
            };
            let (mut design, report) = self.tune(design, **key, options)?;
            mounting::restore_diameter(&mut design, diameter_mm);
            Ok((design, report))
        })
    }

    /// The blank as it is, with a target for each partial that was asked for.
    fn as_made(&self) -> Result<Member, Error> {
        let mut design = self.blank.clone();
        let run = TuningRun::new(
            design.clone(),
            &self.keys,
            self.keys.len(),
            self.tuning.clone(),
            self.job,
        )?;
        let strike = design.default_strike().unwrap_or_else(Strike::off_centre);
        let contact = |(index, key): (usize, &Key)| {
            let (partials, _) = run.problem.split(key.hz);
            let targets = partials.iter().zip(index..).map(|(partial, place)| {
                let counted = Target::new(partial.number + index, partial.ratio * key.hz);
                match &run.problem.picking {
                    Picking::Named { choices, among } => match choices[place] {
                        ModeChoice::Name(name) => {
                            Target { mode: *among, name: Some(name), ..counted }
                        }
                        ModeChoice::Number(mode) => Target { mode, ..counted },
                    },
                    _ => counted,
                }
            });
            let strike =
                self.blank.contacts.get(index).map_or(&strike, |contact| &contact.strike).clone();
            Contact {
                note: key.note,
                hz: Some(key.hz),
                margin_cents: Some(key.margin_cents),
                strike,
                targets: targets.collect(),
            }
        };
        design.contacts = self.keys.iter().enumerate().map(contact).collect();
        design.medium = run.design.medium;
        design.strike = None;
        Ok(Member::new(Some(self.keys[0].note).filter(|_| self.keys.len() == 1), design))
    }
}
