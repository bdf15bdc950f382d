//! From a measured blank to the piece that is to be cut from it.

use eigentone_geometry::Part;
use eigentone_instrument::key_layout::Cords;
use eigentone_instrument::{Error, Setting, message};
use eigentone_model::{
    Action, Body, Contour, Design, Material, Pitch, Plan, Rectangle, Role, Section, Set, Sheet,
    SortByValue, limits, ratio_of,
};
use eigentone_solver::Job;

use crate::advice::usual_actions;
use crate::{BodyTuning, Dimension, NoteReport, Rail, TuneOptions};

/// A blank that is no more than this share wider or thicker than its plan is not planed down.
const UNPLANED_SHARE: f64 = 0.05;
/// The notes that are designed from a blank before it is called unsuited to any.
const MAX_TRIED: usize = 8;

/// A blank's length, width and thickness, each as planned when absent. A round one's width is its diameter, and
/// a tube's thickness is its wall.
pub type BlankSizes = [Option<f64>; 3];

/// A piece that has been designed again from what was measured.
pub struct Redesigned {
    /// The design to cut it to.
    pub design: Design,
    /// How near that comes to its targets.
    pub report: NoteReport,
    /// Its length, width and thickness.
    pub size_mm: [f64; 3],
    /// Whether it is a bar that could be tuned only with its nodes away from the planned cords.
    pub is_off_rails: bool,
}

/// How far from its note a piece is left for finishing. Sawing raises a pitch and other cuts lower it, and wood
/// is less even than metal. The figures follow makers' practice, but for wood's, which the finishing benchmark set.
pub fn default_margin_cents(design: &Design) -> f64 {
    match usual_actions(design, 0) {
        [Action::Shorten] => -30.0,
        [Action::Thin] if design.has_grain() => 120.0,
        [Action::Thin] => 40.0,
        [Action::Slit] => 60.0,
        _ => 0.0,
    }
}

/// The length, width and thickness of what a design is cut from.
fn sizes_mm(design: &Design) -> Result<[f64; 3], Error> {
    let [low, high] = Part::all_of(design).map_err(Error::Document)?[0].shape.bounds_m();
    let [length_mm, width_mm, depth_mm]: [f64; 3] =
        (high - low).map(|m| eigentone_sketch::rounded(1e3 * m)).into();
    let sheet_mm = design.body.sheet().and_then(|sheet| sheet.part(0)?.thickness_mm);
    let wall_mm = design.body.section().and_then(Section::wall_mm);
    Ok([length_mm, width_mm, sheet_mm.or(wall_mm).unwrap_or(depth_mm)])
}

/// Gives a bar, a beam or a sheet another width and thickness. A sheet takes the thickness alone.
pub(crate) fn set_section(design: &mut Design, [width_mm, thickness_mm]: [Option<f64>; 2]) {
    let set = |field: &mut f64, mm: Option<f64>| *field = mm.unwrap_or(*field);
    match design.body.section_mut() {
        Some(Section::Rectangle(flat)) => {
            set(&mut flat.width_mm, width_mm);
            set(&mut flat.thickness_mm, thickness_mm);
        }
        Some(Section::SquareTube(tube)) => {
            set(&mut tube.width_mm, width_mm);
            set(&mut tube.wall_mm, thickness_mm);
        }
        Some(Section::Tube(tube)) => {
            let is_rod = 2.0 * tube.wall_mm == tube.outer_diameter_mm;
            set(&mut tube.outer_diameter_mm, width_mm);
            set(
                &mut tube.wall_mm,
                if is_rod { Some(tube.outer_diameter_mm / 2.0) } else { thickness_mm },
            );
        }
        None => {
            for (axis, mm) in [(1, width_mm), (2, thickness_mm)] {
                mm.into_iter().for_each(|mm| eigentone_sketch::set_extent(design, axis, mm));
            }
        }
    }
    if let Some((sheet, thickness_mm)) = design.body.sheet_mut().zip(thickness_mm) {
        sheet.thickness_mm = Some(thickness_mm);
    }
}

/// The free, uncut blank of a planned design, and its sizes. A body that is cast, turned or stretched is its own blank.
pub fn blank_design(planned: &Design, given_mm: BlankSizes) -> Result<(Design, [f64; 3]), Error> {
    for (setting, mm) in
        [Setting::Length, Setting::Width, Setting::Thickness].into_iter().zip(given_mm)
    {
        setting.check(mm, limits::SIZE_MM)?;
    }
    let planned_mm = sizes_mm(planned)?;
    let size_mm @ [length_mm, width_mm, thickness_mm] =
        [0, 1, 2].map(|axis| given_mm[axis].unwrap_or(planned_mm[axis]));
    let body = match (planned.body.section(), planned.body.sheet()) {
        _ if planned.body.undercut().is_some() => Body::bar(size_mm),
        (Some(section), _) => Body::beam(length_mm, section),
        (_, Some(_)) if planned.body.tension().is_none() => {
            let outline = Contour::Rectangle(Rectangle {
                width_mm: length_mm,
                height_mm: width_mm,
                origin_mm: [0.0; 2],
            });
            Body::plate(Sheet {
                thickness_mm: Some(thickness_mm),
                outline: Some(outline),
                ..Sheet::default()
            })
        }
        _ if given_mm != [None; 3] => {
            return Err(Error::in_body(
                "is not cut from a blank, so it is measured as it is drawn; give no sizes",
            ));
        }
        _ => return Ok((planned.clone(), size_mm)),
    };
    let mut blank = Design::new(body, planned.material.clone());
    blank.grain_deg = planned.grain_deg;
    blank.medium = planned.medium;
    set_section(&mut blank, [Some(width_mm), Some(thickness_mm)]);
    Part::validated(&blank).map_err(Error::Document)?;
    Ok((blank, size_mm))
}

/// Designs a planned piece again in a measured material, with a margin for finishing. With the sizes of a blank, it
/// takes that blank's width and thickness, unless the blank is large enough to plane down. A bar with an arch keeps its
/// length and, if it can, its place on the rails.
pub fn redesign(
    planned: &Design,
    material: &Material,
    blank_mm: Option<[f64; 3]>,
    margin_cents: Option<f64>,
    plan: &Plan,
    job: Job<'_>,
) -> Result<Redesigned, Error> {
    let planned_mm = sizes_mm(planned)?;
    let mut design = planned.clone();
    design.material = Some(material.clone());
    let is_planed = |axis: usize, mm: f64| {
        planned.body.section().is_none_or(|section| section.wall_mm().is_none())
            && mm > (1.0 + UNPLANED_SHARE) * planned_mm[axis]
    };
    set_section(
        &mut design,
        [1, 2].map(|axis| blank_mm.map(|size_mm| size_mm[axis]).filter(|&mm| !is_planed(axis, mm))),
    );
    let has_arch = planned.body.undercut().is_some() && usual_actions(planned, 0) == [Action::Thin];
    if let Some(length_mm) =
        blank_mm.map(|size_mm| size_mm[0]).filter(|&mm| has_arch && mm < planned_mm[0])
    {
        if length_mm < 0.99 * planned_mm[0] {
            return Err(Setting::Length
                .fault(format!("is shorter than the planned {:.1} mm", planned_mm[0]))
                .into());
        }
        eigentone_sketch::set_extent(&mut design, 0, length_mm);
    }
    let pitches: Vec<_> = planned
        .contacts
        .iter()
        .map(|contact| Pitch::Hz(contact.finished_hz().unwrap_or(contact.heard_hz())))
        .collect();
    let rail_mm = Rail::half_span_mm_of(planned).filter(|_| has_arch);
    let is_sawn = usual_actions(planned, 0).contains(&Action::Shorten);
    let dimension =
        if has_arch { Some(Dimension::Undercut) } else { is_sawn.then_some(Dimension::Length) };
    let has_tongues = usual_actions(planned, 0) == [Action::Slit];
    let margin_cents = margin_cents.unwrap_or_else(|| default_margin_cents(planned));
    // The margin must not lift a planned overtone past the limit, nor bring another under it.
    let top_hz = planned
        .contacts
        .iter()
        .flat_map(|contact| &contact.targets)
        .map(|target| target.heard_hz())
        .reduce(f64::max);
    let tune = |rail: Option<Rail>| {
        let options = TuneOptions {
            vary: dimension
                .or(has_tongues.then_some(Dimension::Slits))
                .map(|dimension| vec![dimension.into()]),
            floor_mm: plan.floor_mm.filter(|_| has_arch),
            cutter_mm: plan.cutter_mm,
            margins_cents: vec![margin_cents],
            overtone_limit_hz: top_hz
                .filter(|_| has_arch)
                .map(|hz| hz * ratio_of(margin_cents + 50.0)),
            rail,
            ..TuneOptions::default()
        };
        BodyTuning::new(design.clone(), &pitches, &options, None, job)?.run(&|_, _| {})
    };
    let on_rails = |slack_mm: f64| rail_mm.map(|half_span_mm| Rail { half_span_mm, slack_mm });
    let (mut design, mut report) = tune(on_rails(Rail::SLACK_MM))?;
    for rail in [on_rails(Rail::WIDE_SLACK_MM), None] {
        if !report.reached && rail_mm.is_some() {
            (design, report) = tune(rail)?;
        }
    }
    let miss_mm = rail_mm
        .zip(Rail::half_span_mm_of(&design))
        .map(|(rail_mm, nodes_mm)| (nodes_mm - rail_mm).abs());
    let off_rails_mm = miss_mm.filter(|&mm| report.reached && mm > Cords::MAX_MISS_MM);
    report.warnings.extend(off_rails_mm.map(|mm| {
        message![
            format!(
                "in this stock, {} can be tuned only with its nodes {mm:.1} mm off the planned cords, which shortens its ring; try a blank that is nearer to the plan, or a smaller ",
                planned.contacts[0].note
            ),
            Setting::MarginCents
        ]
    }));
    // The tuner names each note by its nearest key, which in another scale is not its own.
    design
        .contacts
        .iter_mut()
        .zip(&planned.contacts)
        .for_each(|(contact, earlier)| contact.note = earlier.note);
    design.name.clone_from(&planned.name);
    report.note = design.contacts[0].note;
    report.longer_than_blank = blank_mm
        .zip(design.body.parameter(Role::Extent(0)))
        .is_some_and(|(size_mm, length)| length.value() > size_mm[0] + 0.01);
    Ok(Redesigned {
        size_mm: sizes_mm(&design)?,
        is_off_rails: off_rails_mm.is_some(),
        design,
        report,
    })
}

/// The index of the member that a blank suits best, among those that have no blank or taps yet, and its design. That is
/// the one which wastes least of the blank, of those that it can be tuned to, on the rails if possible.
pub fn match_blank(
    set: &Set,
    material: &Material,
    blank_mm: [f64; 3],
    margin_cents: Option<f64>,
    job: Job<'_>,
) -> Result<(usize, Redesigned), Error> {
    let mut candidates = Vec::new();
    for (index, member) in set.members.iter().enumerate().filter(|(_, member)| member.is_unbegun())
    {
        let planned_mm = sizes_mm(member.planned())?;
        let ratios = [0, 1, 2].map(|axis| blank_mm[axis] / planned_mm[axis]);
        if ratios[0] >= 0.99 && ratios[1].min(ratios[2]) >= 1.0 - UNPLANED_SHARE {
            candidates.push((index, ratios.iter().map(|ratio| ratio.ln().abs()).sum::<f64>()));
        }
    }
    candidates.sort_rising(|&(_, waste)| waste);
    let plan = set.plan.clone().unwrap_or_default();
    let mut off_rails = None;
    for &(index, _) in candidates.iter().take(MAX_TRIED) {
        let redesigned = redesign(
            set.members[index].planned(),
            material,
            Some(blank_mm),
            margin_cents,
            &plan,
            job,
        )?;
        if redesigned.report.reached && !redesigned.report.longer_than_blank {
            if !redesigned.is_off_rails {
                return Ok((index, redesigned));
            }
            off_rails.get_or_insert((index, redesigned));
        }
    }
    off_rails.ok_or_else(|| {
        Error::in_document(match candidates.len() {
            0 => "the blank is too small for every note that still lacks one".into(),
            count => format!(
                "the blank cannot be tuned to any of the {} largest notes that it would make",
                count.min(MAX_TRIED)
            ),
        })
    })
}
