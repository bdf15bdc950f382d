//! One row for each note, and for each part and each tongue that has none.

use eigentone_export::CsvCell;

use eigentone_instrument::{Error, numbering, staleness, tongues};
use eigentone_modal::Mode;
use eigentone_model::{Layout, Playable, cents};
use eigentone_sketch::{Chain, Mm, Tongues};
use eigentone_solver::Job;

use super::keyboard::{self, Key};
use super::{Plan, plans, stock};
use crate::holding::HoldPoint;
use crate::part_solve::{PartSolve, Purpose, UNTUNED_PARTIALS};
use crate::tongues::ListedTongue;
use crate::{Selection, ShopOptions, ShopReport};

/// One note of one part, as it was solved.
struct PartNote<'a> {
    part: usize,
    note: Option<Playable<'a>>,
    /// Each partial's target, and its solved mode.
    partials: Vec<(Option<f64>, Option<Mode>)>,
    pitch_hz: Option<f64>,
    /// The number of the tongue, and the length of each of its slits.
    tongue: Option<(usize, Vec<f64>)>,
    warnings: Vec<String>,
}

/// Headings and their cells.
struct Row {
    cells: Vec<(String, CsvCell)>,
    has_inches: bool,
}

/// A row of headings and cells for each note, and for each part and each tongue that has no note.
pub fn cut_list(
    selection: &Selection,
    options: &ShopOptions,
    report: &mut ShopReport,
    job: Job<'_>,
) -> Result<Vec<Vec<(String, CsvCell)>>, Error> {
    let (plans, keyboards) = plans(selection, options, report, job)?;
    let solve = |plan| solve_notes(plan, job).map_err(|error| plan.piece.blamed(error));
    let notes_by_plan = job.map_parallel("Solving bodies", &plans, solve)?;
    let max_partials =
        notes_by_plan.iter().flatten().map(|part_note| part_note.partials.len()).max().unwrap_or(0);
    let has_tongues = notes_by_plan.iter().flatten().any(|part_note| part_note.tongue.is_some());
    let is_project = plans
        .iter()
        .any(|plan| plan.piece.set_plan().is_some() || plan.piece.member.piece.is_some());
    let mut rows = Vec::new();
    for (index, (plan, part_notes)) in plans.iter().zip(&notes_by_plan).enumerate() {
        let mut sawn = vec![false; plan.parts.len()];
        for part_note in part_notes {
            let mut row = Row { cells: Vec::new(), has_inches: options.inches };
            row.body(plan, part_note);
            row.holes(plan, part_note.part, keyboard::key_of(&keyboards, index));
            row.resonator(plan, part_note);
            row.partials(part_note, max_partials);
            if has_tongues {
                row.tongue(part_note);
            }
            if is_project {
                row.text("state", plan.piece.member.state());
                row.text(
                    "blank",
                    plan.piece
                        .member
                        .piece
                        .as_ref()
                        .and_then(|piece| piece.blank.as_ref()?.name.clone())
                        .unwrap_or_default(),
                );
            }
            // A body with several notes is sawn once.
            let is_new = !std::mem::replace(&mut sawn[part_note.part], true);
            let design = plan.piece.design;
            let size_mm = plan.blanks_mm[part_note.part];
            let stock = is_new
                .then(|| stock::take(&mut report.stock, design, size_mm, options.saw_kerf_mm()));
            row.length("stock", stock.flatten());
            rows.push(row.cells);
            report.warnings.extend(part_note.warnings.clone());
        }
    }
    Ok(rows)
}

fn solve_notes<'a>(plan: &'a Plan<'_>, job: Job<'_>) -> Result<Vec<PartNote<'a>>, Error> {
    let piece = plan.piece;
    let mut part_notes = Vec::new();
    for part in 0..plan.parts.len() {
        let part_solve = PartSolve::new(piece, &plan.parts, part, Purpose::Pitches, job)?;
        let design = piece.design;
        let modes = &part_solve.vibration.modes;
        let mut notes: Vec<_> =
            piece.notes().into_iter().filter(|note| note.part() == part).map(Some).collect();
        notes.resize(notes.len().max(1), None);
        let tongues = plan.tongues(part);
        let measured = |tongue: &ListedTongue<'_>| (tongue.number, tongue.slits_mm.clone());
        let tongue_modes = tongue_modes(plan, part, &part_solve);
        let pitch_hz = part_solve.pitch.map(|mode| modes[mode].hz);
        for note in notes {
            let plays = |tongue: &&ListedTongue<'_>| {
                tongue.notes.iter().any(|other| Some(other.note) == note.map(|note| note.note))
            };
            let tongue = tongues.iter().find(plays);
            let partials: Vec<_> = match note
                .and_then(|note| note.contact)
                .filter(|contact| !contact.targets.is_empty())
            {
                Some(contact)
                    if let Some(mode) =
                        tongue.and_then(|tongue| *tongue_modes.get(tongue.number - 1)?) =>
                {
                    vec![(Some(contact.targets[0].hz), Some(modes[mode]))]
                }
                Some(contact) => {
                    let found = numbering::target_modes(design, contact, modes)
                        .map(|index| index.map(|at| modes[at]));
                    contact
                        .targets
                        .iter()
                        .map(|target| Some(target.heard_hz()))
                        .zip(found)
                        .collect()
                }
                None => {
                    let lowest = numbering::Counting::Targets
                        .indices(design, part, modes)
                        .take(UNTUNED_PARTIALS);
                    lowest.map(|at| (None, Some(modes[at]))).collect()
                }
            };
            part_notes.push(PartNote {
                part,
                note,
                partials,
                pitch_hz,
                tongue: tongue.map(measured),
                warnings: part_solve.warnings.clone(),
            });
        }
        part_notes.extend(tongues.iter().filter(|tongue| tongue.notes.is_empty()).map(|tongue| {
            PartNote {
                part,
                note: None,
                partials: Vec::new(),
                pitch_hz: None,
                tongue: Some(measured(tongue)),
                warnings: Vec::new(),
            }
        }));
    }
    Ok(part_notes)
}

/// Each tongue's mode, if a part's notes are on tongues and off their targets. An edit may then have
/// changed the order of the modes, so that the targets' numbers name other tongues.
fn tongue_modes(plan: &Plan<'_>, part: usize, part_solve: &PartSolve) -> Vec<Option<usize>> {
    let found = Tongues::of(plan.piece.design, part);
    if part_solve.warnings.is_empty() || tongues::played(plan.piece.design, part, &found).is_none()
    {
        return Vec::new();
    }
    tongues::own_modes(&found, &plan.parts, |points_m| {
        part_solve.vibration.displacements(part, points_m)
    })
}

impl Row {
    fn text(&mut self, heading: &str, words: impl ToString) {
        self.cells.push((heading.into(), CsvCell::Text(words.to_string())));
    }

    fn number(&mut self, heading: &str, value: Option<f64>, decimals: usize) {
        self.cells.push((heading.into(), CsvCell::Number(value, decimals)));
    }

    fn length(&mut self, heading: &str, mm: Option<f64>) {
        self.number(&format!("{heading}_mm"), mm, 2);
        if self.has_inches {
            self.number(
                &format!("{heading}_in"),
                mm.map(|mm| mm / eigentone_model::length::MM_PER_INCH),
                4,
            );
        }
    }

    fn body(&mut self, plan: &Plan<'_>, part_note: &PartNote<'_>) {
        let design = plan.piece.design;
        let shape = &plan.parts[part_note.part].shape;
        let [length, width, thickness] = plan.blanks_mm[part_note.part];
        let note = part_note.note.map(|playable| playable.note);
        self.number("note", note.map(|note| note.number().into()), 0);
        self.text("name", plan.piece.name());
        self.length("length", Some(length));
        self.length("width", Some(width));
        self.length("thickness", Some(thickness));
        let min_thickness = match (design.body.undercut(), design.body.layout()) {
            (Some(bar), _) => Some(bar.min_thickness_mm()),
            (None, Layout::Box(_) | Layout::Profile) => None,
            (None, Layout::Line { .. } | Layout::Plan | Layout::Unshaped) => {
                stock::wall_mm(&design.body).or(Some(thickness))
            }
        };
        self.length("least_thickness", min_thickness);
        self.text("key", note.map(|note| note.to_string()).unwrap_or_default());
        let contact = part_note.note.and_then(|playable| playable.contact);
        self.number(
            "key_cents",
            contact.map(|contact| cents(contact.heard_hz(), contact.note.default_hz())),
            1,
        );
        self.text("set", plan.piece.set_name());
        self.number("part", Some(part_note.part as f64), 0);
        self.text("body", design.body.kind().to_string());
        let material = design.material.as_ref();
        self.text(
            "material",
            material.and_then(|material| material.name.clone()).unwrap_or_default(),
        );
        self.number(
            "mass_g",
            material.map(|material| 1e3 * material.density_kg_m3 * shape.volume_m3()),
            2,
        );
    }

    fn holes(&mut self, plan: &Plan<'_>, part: usize, key: Option<Key>) {
        let hanging = plan.hanging.as_ref();
        let hold_point = plan.hold_points[part].as_ref();
        for index in 0..2 {
            let node = hanging.and_then(|hanging| hanging.places.get(index));
            self.length(
                &format!("hole_{}", index + 1),
                node.map(|node| node.along_mm)
                    .or(plan.mounting_holes_mm().map(|holes| holes[index].x)),
            );
        }
        self.length("hole_diameter", hanging.and_then(|hanging| hanging.hole_mm));
        self.length("across", key.map(|key| key.across_mm));
        self.length("cord_1", key.map(|key| key.cords_mm[0]));
        self.length("cord_2", key.map(|key| key.cords_mm[1]));
        self.number("cord_deg", key.map(|key| key.slope.abs().atan().to_degrees()), 1);
        let from_corner = |hold_point: &HoldPoint| match plan.unwrapping(part) {
            Some(dome) => {
                let outline = dome.outline(&plan.piece.design.body.contours(part)[0]);
                dome.place(hold_point.at_mm.into()) - Chain::of(&outline).bounds()[0]
            }
            None => Mm::from(hold_point.at_mm) - plan.parts[part].shape.bounds_m()[0].xy() * 1e3,
        };
        let hold_mm = hold_point.map(from_corner);
        self.length("hold_x", hold_mm.map(|place| place.x));
        self.length("hold_y", hold_mm.map(|place| place.y));
    }

    /// Adds the first resonator under a part. Any size that the design leaves open is tuned to the note.
    fn resonator(&mut self, plan: &Plan<'_>, part_note: &PartNote<'_>) {
        let sized = part_note.pitch_hz.and_then(|hz| plan.resonator(part_note.part, hz));
        self.length("resonator_length", sized.as_ref().and_then(|resonator| resonator.length_mm));
        self.length("resonator_bore", sized.as_ref().and_then(|resonator| resonator.bore_mm));
        self.number("resonator_volume_l", sized.and_then(|resonator| resonator.volume_l), 4);
    }

    fn tongue(&mut self, part_note: &PartNote<'_>) {
        let tongue = part_note.tongue.as_ref();
        self.number("tongue", tongue.map(|&(number, _)| number as f64), 0);
        for side in 0..2 {
            let slit_mm = tongue.and_then(|(_, slits_mm)| slits_mm.get(side).copied());
            self.length(&format!("slit_{}", side + 1), slit_mm);
        }
    }

    fn partials(&mut self, part_note: &PartNote<'_>, count: usize) {
        let mut verdict = "";
        for index in 0..count {
            let (target_hz, mode) = part_note.partials.get(index).copied().unwrap_or_default();
            let number = index + 1;
            let off = target_hz.zip(mode).map(|(hz, mode)| cents(mode.hz, hz));
            self.number(&format!("target_{number}_hz"), target_hz, 3);
            self.number(&format!("solved_{number}_hz"), mode.map(|mode| mode.hz), 3);
            self.number(&format!("off_{number}_cents"), off, 2);
            let is_met = off.is_some_and(|off| off.abs() <= staleness::TUNED_CENTS);
            if target_hz.is_some() && verdict != "no" {
                verdict = if is_met { "yes" } else { "no" };
            }
        }
        self.text("in_tune", verdict);
    }
}
