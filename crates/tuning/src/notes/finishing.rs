//! From a search's result to the design that is written, and its report.

use std::sync::Arc;

use std::ops::RangeInclusive;

use eigentone_geometry::Part;
use eigentone_instrument::numbering::{self, Counting};
use eigentone_instrument::voicing::{self, Radiation, Vibration, VoiceRequest, resonators};
use eigentone_instrument::{Error, Setting, Warnings, message, mounts, striking};
use eigentone_modal::{Request, Solved, Wanted};
use eigentone_model::{
    Contact, Design, Mount, MountKind, Resonator, ResonatorKind, Strike, Target, cents, in_figures,
    limits, ratio_of,
};

use super::inspecting::{self, CLASH_CENTS, Excitations, FAINT};
use super::run::TuningRun;
use super::{Key, NoteReport, PartialReport};
use crate::{PartFigure, Tuned, TunedPartial, Tuner, Verdict};

const ESTIMATE_PANELS: f64 = 600.0;
/// A body whose mass changes by less than this share keeps its felts.
const MIN_FELT_CHANGE: f64 = 0.1;

impl TuningRun<'_> {
    pub(super) fn finish(
        &self,
        mut tuned: Tuned,
        keys: &[Key],
    ) -> Result<(Design, NoteReport), Error> {
        let is_loaded = self.design.is_loaded();
        if self.options.avoids_clashes
            && let Some(widened) = self.clear_of_clashes(&tuned.design, &tuned.partials)?
        {
            tuned =
                Tuner { blank: &widened, ..self.tuner() }.trim(&super::notes_hz(keys), &tuned)?;
        }
        let mut design = tuned.design.clone();
        eigentone_sketch::keep_notes_on_tongues(&self.design, &mut design);
        let mut stored = tuned.partials.clone();
        let mut report = NoteReport::new(keys[0], &tuned, self);
        let parts = self.parts(&design)?;
        self.scale_felts(&mut design, &parts);
        let by_bending = design.body.capabilities().is_tuned_by_bending;
        let (solved, modes) = if by_bending {
            self.survey_bar(&design, &parts, &stored)?
        } else {
            (tuned.solved.clone(), tuned.modes.clone())
        };
        report.warnings.extend(self.warnings.clone());
        report.warnings.extend(tuned.heard().iter().find(|partial| partial.verdict() == Verdict::InDoubt).map(|partial| {
            format!(
                "the air's mass is only known well enough to put the partial at {:.0} Hz within {:.1} cents; finish it by ear",
                partial.hz,
                partial.cents().abs() + partial.whole_error_cents()
            )
        }));
        report.measure(design.body.layout(), &self.blank_parts, &parts, self.problem.part);
        let figure = |PartFigure { name, value, unit, partial }| {
            // Several notes have one partial each. An overtone of one note goes by the key at its interval.
            let ratio = stored[partial].target_hz / stored[0].target_hz;
            let overtone = || eigentone_model::Note::naming(keys[0].note.default_hz() * ratio).0;
            let note = Some(keys.get(partial).map_or_else(overtone, |key| key.note));
            super::Figure { name, value, unit, note }
        };
        report.figures.extend(tuned.each.iter().cloned().map(figure));
        let wolf =
            "a resonance of its bridge may lie at the note, and push the pitch to either side";
        report.obstacles.extend((!report.reached && design.bridge.is_some()).then(|| wolf.into()));
        let is_rounded = !report.reached && design.body.undercut().is_some();
        report.obstacles.extend(self.options.cutter_mm.filter(|_| is_rounded).map(|mm| {
            format!("its corners are rounded for a cutter of radius {mm} mm, and a smaller one or none may do")
        }));
        report.clashes = inspecting::clashes(solved.modes(), &modes, CLASH_CENTS);
        let solved_mounts = if by_bending { &design.mounts } else { &tuned.design.mounts };
        let grips = modes
            .first()
            .map(|&mode| mounts::warnings(&design, &parts, &solved, solved_mounts, mode));
        report.warnings.extend(grips.into_iter().flatten());
        let mut strikes =
            self.strikes(&design, &parts, &solved, &modes, keys, &mut report.warnings)?;
        super::tongues::aim(&mut strikes, &design, &parts, &solved, &modes);
        report.strikes.clone_from(&strikes);
        match tuned.in_air {
            None => report.air_cents_estimate = self.air_cents(&design, &parts, solved, &modes)?,
            // Its sound carries the air too, and has modes of its own.
            Some(heard) if is_loaded => stored = self.among_mixed(&design, &strikes[0], heard)?,
            Some(_) => {}
        }

        super::rename(&mut design, keys[0].note);

        let is_aired = report.in_air && !is_loaded;
        let target = |(partial, heard): (&TunedPartial, &PartialReport)| Target {
            hz_in_air: is_aired.then_some(heard.target_hz),
            name: partial.name,
            ..Target::new(partial.mode, partial.target_hz)
        };
        let mut targets: Vec<_> = stored.iter().zip(&report.partials).map(target).collect();
        let skips_a_mode = !targets.iter().map(|target| target.mode).eq(1..=targets.len());
        if by_bending && keys.len() == 1 && skips_a_mode {
            for (target, partial) in targets.iter_mut().zip(self.problem.split(keys[0].hz).0) {
                target.partial = Some(partial.number);
            }
        }
        // A cavity's own modes count among the stored numbers, and the next search solves the lid alone.
        for (target, bare) in
            targets.iter_mut().zip(&tuned.partials).filter(|_| design.cavity().is_some())
        {
            target.partial = (bare.mode != target.mode).then_some(bare.mode);
        }
        let contact = |((key, strike), targets): ((&Key, Strike), &[Target])| Contact {
            note: key.note,
            margin_cents: Some(key.margin_cents),
            hz: Some(targets[0].hz / self.problem.split(keys[0].hz).0[0].ratio),
            strike,
            targets: targets.into(),
        };
        let part = self.problem.part;
        let key_targets = targets.chunks(targets.len() / keys.len());
        design.contacts.retain(|contact| contact.strike.part.unwrap_or(0) != part);
        design.contacts.splice(..0, keys.iter().zip(strikes).zip(key_targets).map(contact));
        design.strike = None;
        // The mode that was asked for is now the note, and its contact says so.
        let is_picked = self.options.choices().is_some()
            || self.options.first_choice().is_some()
            || self.options.strongest_s.is_some();
        design.note_mode.take_if(|_| is_picked && targets.len() == 1);
        // The body will be brought to its note by hand, and its resonators will not.
        let finished_hz = report.partials[0].target_hz / ratio_of(keys[0].margin_cents);
        for resonator in design
            .resonators
            .iter_mut()
            .filter(|resonator| !resonator.is_sealed() && resonator.part.unwrap_or(0) == part)
        {
            let length_mm = resonator.length_mm.filter(|_| resonator.kind != ResonatorKind::Tube);
            let untuned = Resonator { length_mm, volume_l: None, ..resonator.clone() };
            let width_mm = (1e7 * parts[part].shape.breadth_m()[0]).round() / 1e4;
            *resonator = resonators::sized(&untuned, width_mm, finished_hz);
            report.resonators.push(resonator.clone());
        }
        if keys.len() == 1 {
            self.choose_touch(&mut design, &parts, &mut report)?;
        }
        Ok((design, report))
    }

    /// Gives a body that has changed its size felts to match. A felt's stiffness k grows with the weight on it, and
    /// with a loss factor η its resistance is η·k/ω. A body's ω goes as its thickness over the square of its size.
    fn scale_felts(&self, design: &mut Design, parts: &[Part]) {
        let part = self.problem.part;
        let [tuned, blank] = [parts, &self.blank_parts].map(|parts| &parts[part].shape);
        let mass_ratio = tuned.volume_m3() / blank.volume_m3();
        if mass_ratio.ln().abs() < MIN_FELT_CHANGE {
            return;
        }
        let [tuned_pitch, blank_pitch] =
            [tuned, blank].map(|shape| shape.breadth_m()[1] / shape.size_m().powi(2));
        let is_felt =
            |mount: &&mut Mount| mount.kind == MountKind::Felt && mount.part.unwrap_or(0) == part;
        let scaled = |value: f64, limits: RangeInclusive<f64>| {
            in_figures(value, 3).clamp(*limits.start(), *limits.end())
        };
        for felt in design.mounts.iter_mut().filter(is_felt) {
            let [resistance, width_mm] = felt.resistance_and_width();
            felt.resistance_n_s_m = Some(scaled(
                resistance * mass_ratio * blank_pitch / tuned_pitch,
                limits::RESISTANCE_N_S_M,
            ));
            felt.width_mm = felt
                .at
                .is_none()
                .then(|| scaled(width_mm * tuned.size_m() / blank.size_m(), limits::SIZE_MM));
        }
    }

    pub(super) fn parts(&self, design: &Design) -> Result<Vec<Part>, Error> {
        Part::all_of(design).map_err(Error::Document)
    }

    /// A coarse solve of a bar's modes of every kind, and the indices of its tuned ones in that.
    pub(super) fn survey_bar(
        &self,
        design: &Design,
        parts: &[Part],
        partials: &[TunedPartial],
    ) -> Result<(Arc<Solved>, Vec<usize>), Error> {
        const MOST: usize = 40;
        let wanted = Wanted::Below { hz: 1.25 * partials[partials.len() - 1].hz, max_count: MOST };
        let request = Request { wanted, ..Request::preview(MOST) };
        let solved = Solved::new(design, parts, &request, self.job.quiet())?;

        let modes = partials
            .iter()
            .map_while(|partial| {
                Counting::Targets.mode(0, partial.mode).index(design, solved.modes())
            })
            .collect();
        Ok((solved.into(), modes))
    }

    /// One for each key: its own place, unless that hardly wakes its note and may be moved.
    fn strikes(
        &self,
        design: &Design,
        parts: &[Part],
        solved: &Solved,
        modes: &[usize],
        keys: &[Key],
        warnings: &mut Warnings,
    ) -> Result<Vec<Strike>, Error> {
        let part = self.problem.part;
        let known = design
            .contacts
            .iter()
            .map(|contact| contact.strike.clone())
            .chain(design.default_strike());
        let mut given: Vec<_> = known.filter(|strike| strike.part.unwrap_or(0) == part).collect();
        let may_move = self.options.moves_strike || given.is_empty() || keys.len() > 1;
        if given.is_empty() {
            let request = Request { part: Some(part), ..Request::preview(12) };
            let coarse = Solved::new(design, parts, &request, self.job.quiet())?;
            given.push(striking::liveliest(parts, &coarse));
        }
        if modes.len() < keys.len() {
            return Ok(vec![given.remove(0); keys.len()]);
        }
        let count = if keys.len() > 1 { given.len() } else { 1 };
        let excitations = Excitations::new(parts, part, solved, modes, given);
        let of_key = |(index, key): (usize, &Key)| {
            // A note wants its own overtones, and none of the other notes.
            let score = |shares: &[f64]| {
                let others =
                    (0..shares.len()).filter(|&other| other != index).map(|other| shares[other]);
                shares[index]
                    + if keys.len() > 1 {
                        -others.sum::<f64>()
                    } else {
                        0.3 * others.map(f64::sqrt).sum::<f64>()
                    }
            };
            let [kept, best] =
                [count, usize::MAX].map(|count| excitations.best(count, score).unwrap_or(0));
            let share = excitations.shares[kept][index];
            let is_faint = share < FAINT * if keys.len() > 1 { 2.0 } else { 1.0 };
            if is_faint && !may_move {
                let faint = format!(
                    "its strike wakes {} only {:.0} % as much as the best place would; ",
                    key.note,
                    100.0 * share
                );
                warnings.push(message![faint, Setting::MoveStrike, " moves it"]);
            }
            excitations.strikes[if is_faint && may_move { best } else { kept }].clone()
        };
        Ok(keys.iter().enumerate().map(of_key).collect())
    }

    /// Roughly how far the air moves the first tuned mode.
    fn air_cents(
        &self,
        design: &Design,
        parts: &[Part],
        solved: Arc<Solved>,
        modes: &[usize],
    ) -> Result<Option<f64>, Error> {
        let vibration = Vibration::new(design, parts, vec![solved], self.job.quiet())?;
        let loaded_hz =
            Radiation::estimated(&vibration, self.problem.part, ESTIMATE_PANELS).estimated_hz();
        Ok(modes
            .first()
            .map(|&mode| (10.0 * cents(loaded_hz[mode], vibration.modes[mode].hz)).round() / 10.0))
    }

    /// The same partials, numbered among the modes that a body makes with its cavity or its bridge.
    fn among_mixed(
        &self,
        design: &Design,
        strike: &Strike,
        mut partials: Vec<TunedPartial>,
    ) -> Result<Vec<TunedPartial>, Error> {
        let strikes = [Some(strike)];
        let places = VoiceRequest::ideal(&strikes);
        let modes = voicing::of_design(design, places, self.job.quiet())?.remove(0).modes;
        for partial in &mut partials {
            let apart = |mode: usize| cents(modes[mode].hz, partial.hz).abs();
            (partial.mode, partial.name) = (0..modes.len())
                .min_by(|&a, &b| apart(a).total_cmp(&apart(b)))
                .map_or((partial.mode, partial.name), |mode| {
                    numbering::stored_as(design, &modes, mode)
                });
        }
        Ok(partials)
    }
}
