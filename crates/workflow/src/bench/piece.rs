//! One piece of a project: its taps, its history and its next cut.

use std::path::Path;

use eigentone_geometry::Part;
use eigentone_instrument::voicing::resonators;
use eigentone_instrument::{Setting, Warnings, message};
use eigentone_model::{
    Blank, Design, Ensemble, Note, Pitch, ResonatorKind, State, cents, in_figures, length, limits,
    signed,
};
use eigentone_tuning::advice::{AdviseReport, Limits};
use eigentone_tuning::bench::{self, Needle, RoundReport, Station, Tapping};
use eigentone_tuning::calibration::Measured;
use serde::Serialize;

use super::{PieceId, PieceRow};
use crate::output::PendingFile;
use crate::{Error, Host, Job, Measurement};

/// All that is known of one piece.
#[derive(Debug, Clone, Serialize)]
pub struct PieceReport {
    /// Which piece it is, and how far it has come.
    #[serde(flatten)]
    pub row: PieceRow,
    /// The blank that it is cut from, if that was measured.
    pub measured_blank: Option<Blank>,
    /// Each tuned partial, as the last round of taps found it.
    pub needles: Vec<Needle>,
    /// Every round, the earliest first.
    pub history: Vec<RoundReport>,
    /// What the next cut is expected to do, over what the drawing predicts, from how earlier cuts went.
    pub heaviness: f64,
    /// The next cut, if it has been worked out.
    pub advice: Option<AdviseReport>,
    /// The tube under the piece, if it has one.
    pub tube: Option<TubeReport>,
    /// What the user should know.
    pub warnings: Warnings,
}

/// A resonator tube that is to be in tune at the plan's temperature.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct TubeReport {
    /// Its length inside.
    pub length_mm: f64,
    /// Its bore.
    pub bore_mm: f64,
    /// The temperature of the workshop.
    pub temperature_c: f64,
    /// What the tube should sound there.
    pub hz: f64,
    /// How far that is above the finished note.
    pub cents: f64,
}

impl TubeReport {
    /// The tube in a whole sentence.
    fn told(&self, inches: bool) -> String {
        let Self { temperature_c, hz, .. } = self;
        let length = length::text(self.length_mm, inches, 1);
        format!(
            "Its tube is {length} deep. At {temperature_c:.0} °C, set the stopper so that the tube sounds {hz:.1} Hz ({} cents).",
            signed(self.cents, 0)
        )
    }
}

impl PieceReport {
    /// The piece's state and its blank, in whole sentences.
    pub fn summary(&self, inches: bool) -> String {
        let mut summary =
            format!("{} of {} is {}.", self.row.title(), self.row.set, self.row.state);
        summary.extend(self.measured_blank.iter().map(|blank| {
let [length, width, _] = blank.size_mm.map(|mm| length::number(mm, inches, 2));
let thickness = length::text(blank.size_mm[2], inches, 2);
let young_gpa = in_figures(blank.material.young_gpa.each()[0], 3);
format!(" Its blank was {length} × {width} × {thickness}, at {:.0} kg/m³ and {young_gpa} GPa.", blank.material.density_kg_m3)
}));
        summary
    }

    /// What follows the advice: how it allows for the maker's hand, and the tube.
    pub fn remarks(&self, inches: bool) -> Vec<String> {
        let has_steps = self.advice.as_ref().is_some_and(|advice| !advice.steps.is_empty());
        let hand = (has_steps && (self.heaviness - 1.0).abs() > 0.05).then(|| {
            format!(
                "Your cuts do about {:.0} % of what is asked, and this one allows for that.",
                100.0 * self.heaviness
            )
        });
        hand.into_iter().chain(self.tube.map(|tube| tube.told(inches))).collect()
    }
}

/// What is known of a piece with no solve. The workshop is at `temperature_c`, or else as it was at the last tap.
pub fn report(ensemble: &Ensemble, id: PieceId, temperature_c: Option<f64>) -> PieceReport {
    let member = &ensemble.sets[id.set].members[id.member];
    let plan = id.plan(ensemble);
    let taps = member.rounds().last().map_or(&[][..], |round| &round.taps);
    let temperature_c =
        temperature_c.or(taps.last().map(|tap| tap.temperature_c)).unwrap_or(plan.temperature_c);
    let needles = bench::needles(&member.design, &plan, taps);
    let tube = member
        .design
        .resonators
        .iter()
        .find(|resonator| resonator.kind == ResonatorKind::Tube)
        .zip(needles.first());
    let tube = tube.and_then(|(tube, note)| {
        let hz = note.target_hz * resonators::speed_ratio(temperature_c)
            / resonators::speed_ratio(plan.temperature_c);
        let length_mm = resonators::at_temperature(tube, plan.temperature_c).length_mm?;
        Some(TubeReport {
            length_mm,
            bore_mm: tube.bore_mm?,
            temperature_c,
            hz,
            cents: cents(hz, note.target_hz),
        })
    });
    PieceReport {
        row: PieceRow::of(ensemble, id),
        measured_blank: member.piece.as_ref().and_then(|piece| piece.blank.clone()),
        needles,
        history: bench::history(member, &plan),
        heaviness: bench::heaviness(&ensemble.sets[id.set], id.member),
        advice: None,
        tube,
        warnings: Warnings::default(),
    }
}

/// Adds recorded or typed taps to a piece, and returns any warnings. On a body with several notes, a typed reading is
/// for the note that it names, and a single frequency is for any `note` that is given.
pub fn add_taps(
    ensemble: &mut Ensemble,
    id: PieceId,
    measurement: &Measurement,
    note: Option<Note>,
    tapping: Tapping,
    host: &Host,
    job: Job<'_>,
) -> Result<Vec<String>, Error> {
    Setting::TemperatureC.check(tapping.temperature_c, limits::TEMPERATURE_C)?;
    let plan = id.plan(ensemble);
    let member = id.member_mut(ensemble);
    let mut warnings = Vec::new();
    let taps = measurement.taps(plan.a4_hz, &mut warnings, host)?;
    if let Measurement::Typed(pitches) = measurement {
        let named = |(pitch, measured): (&Pitch, &Measured)| match *pitch {
            Pitch::Reading(named, _) => Some((named, *measured)),
            _ => Some((note.filter(|_| pitches.len() == 1)?, *measured)),
        };
        let notes: Option<Vec<_>> = pitches.iter().zip(&taps[0]).map(named).collect();
        if let Some(tap) =
            notes.and_then(|notes| Station::read_notes(member, &notes, tapping.temperature_c))
        {
            Station::keep(member, tap)?;
            return Ok(warnings);
        }
    }
    let station = Station::new(member, &plan, job)?;
    for (index, partials) in taps.iter().enumerate() {
        let Some(tap) = station.read(member, partials, tapping)? else {
            let cause = message![
                "holds no partial near where this piece's note should be. Is it another piece's? If this one has really changed so much, use ",
                Setting::Recut
            ];
            return Err(match measurement {
                Measurement::Recordings(paths) => Error::File { path: paths[index].clone(), cause },
                Measurement::Typed(_) => Setting::Hz.fault(cause).into(),
            });
        };
        Station::keep(member, tap)?;
    }
    Ok(warnings)
}

/// Fits a piece's design to its taps, and advises on its next cut if it has any.
pub fn advise(
    ensemble: &mut Ensemble,
    id: PieceId,
    limits: &Limits,
    job: Job<'_>,
) -> Result<PieceReport, Error> {
    let plan = id.plan(ensemble);
    let heaviness = bench::heaviness(&ensemble.sets[id.set], id.member);
    let advice = Station::advise(id.member_mut(ensemble), &plan, heaviness, limits, job)?;
    let warnings = advice.iter().flat_map(|advice| advice.warnings.clone()).collect();
    Ok(PieceReport { advice, warnings, ..report(ensemble, id, None) })
}

/// Draws a piece's next cut.
pub fn draw(
    ensemble: &Ensemble,
    report: &PieceReport,
    plot: &Path,
    inches: bool,
    host: &Host,
) -> Result<(), Error> {
    let advice = report
        .advice
        .as_ref()
        .ok_or(Setting::Plot.fault("shows the next cut, and this piece has not been tapped"))?;
    let id = report.row.id;
    let parts =
        Part::all_of(&ensemble.sets[id.set].members[id.member].design).map_err(Error::Document)?;
    let picture = crate::advise::picture::of(
        advice,
        &format!("{} of {}", report.row.title(), report.row.set),
        &parts[0].shape,
        inches,
    );
    PendingFile::for_plot(Some(plot), &[], host)?.map_or(Ok(()), |pending| pending.draw(&picture))
}

/// Puts a design in a piece's place. If it was not tuned to the piece's notes, it takes the plan's targets.
pub fn place(ensemble: &mut Ensemble, id: PieceId, mut design: Design) -> Result<(), Error> {
    let member = id.member_mut(ensemble);
    let notes = |design: &Design| {
        design
            .contacts
            .iter()
            .map(|contact| (contact.note, contact.targets.len()))
            .collect::<Vec<_>>()
    };
    if design.body.kind() != member.design.body.kind() {
        return Err(Error::Unsuited(
            format!(
                "a {} cannot take the place of a {}",
                design.body.kind(),
                member.design.body.kind()
            )
            .into(),
        ));
    } else if notes(&design) != notes(&member.design) {
        design.contacts.clone_from(&member.planned().contacts);
        design.medium = member.planned().medium;
    }
    design.name.clone_from(&member.design.name);
    if design.resonators.is_empty() {
        design.resonators.clone_from(&member.design.resonators);
    }
    let note = member.playable().next().expect("a member has a note").note;
    let piece = member.piece_mut();
    piece.state = if piece.rounds.is_empty() { State::Measured } else { State::Roughed };
    member.redesign(design, note);
    Ok(())
}

/// Takes back a piece's last round of taps or, if it has none, its blank.
pub fn take_back(ensemble: &mut Ensemble, id: PieceId) -> Result<(), Error> {
    bench::take_back(id.member_mut(ensemble))
        .then_some(())
        .ok_or(Error::Unsuited("nothing has been done to that piece yet".into()))
}
