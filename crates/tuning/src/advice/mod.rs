//! Where to cut a half-finished piece next.

mod ends;
mod next_cut;
mod pairing;
mod report;
mod targets;

use eigentone_geometry::{Part, Zone};
use eigentone_instrument::numbering;
use eigentone_instrument::{Error, Setting};
use eigentone_modal::{Request, Solved};
use eigentone_model::{Design, Layout, Temperament, cents, limits, ratio_of};
use eigentone_solver::Job;
pub use ends::TrimReport;
pub use next_cut::NextCut;
use pairing::{UNLIKE_CENTS, paired};
pub use report::{AdviseReport, GapReport, ZoneReport};
pub use targets::AdviseOptions;

use crate::calibration::Measured;

/// One cut takes at most this share of the thickness, over which its effect stays nearly linear.
const DEEPEST: f64 = 0.05;
/// A gap beyond this is more likely a slip than a plan.
const ASTRAY_CENTS: f64 = 700.0;

/// Maps what thinning does to each of a piece's `measured` partials, and suggests a cut that overshoots
/// none. A fault in the partials is that of the setting `hz`.
pub fn advise(
    design: &Design,
    measured: &[Measured],
    options: &AdviseOptions,
    temperament: Option<&Temperament>,
    job: Job<'_>,
) -> Result<AdviseReport, Error> {
    let parts = Part::validated(design).map_err(Error::Document)?;
    let mut warnings = Vec::new();
    let (part, mut targets) = options.targets(design, temperament, &mut warnings)?;
    let zones = parts.get(part).map(|part| part.shape.thinning_zones()).unwrap_or_default();
    // A tube has no zones, but can be sawn shorter.
    if zones.is_empty() && design.body.section().is_none() {
        let cause = "only a bar, a beam, a plate or a revolved body can be cut by a map";
        return Err(Error::in_body(cause));
    }
    let shape = &parts[part].shape;
    Setting::FloorMm.check(options.floor_mm, limits::THICKNESS_MM)?;

    job.begin("Solving");
    let by_bending = design.body.capabilities().is_tuned_by_bending;
    let top = targets.iter().map(|target| target.mode).max().unwrap_or(1);
    // Its other modes are wanted only so that none is taken for a tuned one.
    let bending =
        Request { even_across_width: false, other_cents: 30.0, ..Request::bending(top + 1, 1.0) };
    let lowest =
        Request { wanted: numbering::wanted_up_to(design, top + 3), ..Request::lowest(1, 1.0) };
    let request = Request { part: Some(part), ..if by_bending { bending } else { lowest } };
    let solved = Solved::new(design, &parts, &request, job.quiet())?;

    let modes: Option<Vec<_>> = targets
        .iter()
        .map(|target| numbering::target_mode(design, part, target, solved.modes()))
        .collect();
    let mut modes = modes.ok_or_else(|| Error::in_body(format!("it has no mode {top} to tune")))?;
    let mut measured_hz = paired(solved.modes(), &modes, measured);
    if measured_hz.is_err() && options.inherits() && modes.len() > 1 {
        modes.truncate(1);
        targets.truncate(1);
        measured_hz = paired(solved.modes(), &modes, measured);
        warnings
            .push("its overtones were not all measured, so the cut takes no care of them".into());
    }
    let measured_hz = measured_hz.map_err(|cause| Setting::Hz.fault(cause))?;
    let drawn_hz: Vec<_> = modes.iter().map(|&mode| solved.modes()[mode].hz).collect();

    let to_cents_per_mm = cents(std::f64::consts::E, 1.0) / 1e3;
    let effects = solved.thinning_sensitivities(design, part, &modes, &zones) * to_cents_per_mm;
    let gaps: Vec<_> =
        measured_hz.iter().zip(&targets).map(|(&hz, target)| cents(hz, target.hz)).collect();
    let max_mm = |zone: &Zone| {
        (1e3 * DEEPEST * zone.thickness_m)
            .min(1e3 * zone.thickness_m - options.floor_mm.unwrap_or(0.0))
            .max(0.0)
    };
    let each_end = solved.shortening_sensitivities(design, shape, &modes);
    let each_end = each_end.map(|end| end.iter().map(|rise| rise * to_cents_per_mm).collect());
    let mut trim = TrimReport::new(each_end, &gaps);
    let mut cut = NextCut::new(&effects, &gaps, &zones.iter().map(max_mm).collect::<Vec<_>>());
    // One cut at a time. The saw is for what thinning cannot do.
    match &mut trim {
        Some(trim)
            if trim.cut_mm > 0.0 && (zones.is_empty() || cut.is_too_flat.contains(&true)) =>
        {
            cut.depths_mm.fill(0.0);
            let each = gaps.iter().zip(&trim.cents_per_mm);
            cut.after_cents = each.map(|(gap, rate)| gap + rate * trim.cut_mm).collect();
        }
        trim => trim.iter_mut().for_each(|trim| trim.cut_mm = 0.0),
    }
    let gap = |index: usize| GapReport {
        mode: targets[index].mode,
        target_hz: targets[index].hz,
        measured_hz: measured_hz[index],
        cents: gaps[index],
        expected_cents: cut.after_cents[index],
        too_flat: cut.is_too_flat[index] && !zones.is_empty(),
    };
    let zone = |(index, zone): (usize, &Zone)| ZoneReport {
        at_mm: (zone.at_m * 1e3).into(),
        size_mm: zone.size_m * 1e3,
        cents_per_tenth_mm: effects.column(index).iter().map(|effect| effect / 10.0).collect(),
        cut_mm: cut.depths_mm[index],
    };
    let partials: Vec<_> = (0..targets.len()).map(gap).collect();
    // A plate's pitch goes as the inverse square of its plan, and a body's as the inverse of its size.
    let power = if shape.plan().is_some() { 2.0 } else { 1.0 };
    let smaller_percent = |cents: f64| 100.0 * (1.0 - ratio_of(cents / power));
    let lost = partials.iter().enumerate().filter(|(_,partial)| partial.too_flat).map(|(index, partial)| {
        let remedy = trim.as_ref().map(|trim| trim.remedy((index, partial), options.inches));
        format!(
            "the partial for {:.1} Hz is {:.0} cents flat, which is too flat to save by thinning; {}",
            partial.target_hz,
            -partial.cents,
            remedy.unwrap_or(format!(
                "making it about {:.1} % smaller would",
                smaller_percent(partial.cents)
            ))
        )
    });
    let unlike = drawn_hz
        .iter()
        .zip(&measured_hz)
        .any(|(&drawn, &hz)| cents(hz, drawn).abs() > UNLIKE_CENTS);
    let unlike = unlike.then(|| "the piece is far from its drawing, so the map is rough; draw it as it now is, and calibrate it".into());
    warnings.extend(partials.iter().find(|partial| partial.cents.abs() > ASTRAY_CENTS).map(|partial| {
        format!(
            "the partial for {:.1} Hz is {:.0} semitones from that; check the note, and which mode sounds it",
            partial.target_hz,
            partial.cents.abs() / 100.0
        )
    }));
    let report = AdviseReport {
        part,
        zone: match design.body.layout() {
            Layout::Plan => "square",
            Layout::Profile => "ring",
            Layout::Line { .. } | Layout::Box(_) | Layout::Unshaped => "strip",
        },
        warnings: lost.chain(unlike).chain(warnings).collect(),
        zones: zones.iter().enumerate().map(zone).collect(),
        partials,
        trim,
    };
    job.check_cancelled()?;
    Ok(report)
}
