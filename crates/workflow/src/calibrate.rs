//! Fitting a design's material to the real piece.

use std::path::Path;
use std::sync::Arc;

use eigentone_geometry::Part;
use eigentone_modal::{Mode, Request, Solved};
use eigentone_model::{
    Body, Contact, Design, Document, Invalid, cents, in_figures, limits, within,
};
use eigentone_tuning::learning::{Fit, Measured};
use serde::Serialize;

use crate::{Error, Job, Measurement, in_air, source};

/// The lowest partials at least this strong are used, among this many modes.
const FAINTEST_DB: f64 = -45.0;
const MOST_PARTIALS: usize = 24;
const MOST_MODES: usize = 30;
const MOST_SOLVES: usize = 10;
const SETTLED_CENTS: f64 = 0.1;
/// With this many of the lowest partials within these cents, no other pairing is tried.
const SURE_PARTIALS: usize = 6;
const SURE_CENTS: f64 = 2.0;
/// Another pairing that is this near in ln likelihood is warned of.
const RIVALRY: f64 = 2.5;
/// A partial that is still this far from its mode is warned of.
const POOR_CENTS: f64 = 30.0;

/// What is known of the piece.
#[derive(Debug, Clone)]
pub struct CalibrateOptions {
    /// Its partials.
    pub measurement: Measurement,
    /// Which mode each typed one is, from 1, as `solve` lists those of its part.
    pub modes: Option<Vec<usize>>,
    /// Its weight, with nothing fixed to it.
    pub mass_g: Option<f64>,
}

/// A calibration, as it was written.
#[derive(Debug, Clone, Serialize)]
pub struct CalibrateReport {
    /// Those that were matched to a mode.
    pub partials: Vec<MatchReport>,
    /// Those that were not.
    pub unmatched_hz: Vec<f64>,
    /// All that were fitted.
    pub constants: Vec<ConstantReport>,
    /// Whether each `hz` is the pitch in air. Otherwise the moduli take up the air's few cents.
    pub in_air: bool,
    /// What the user should know.
    pub warnings: Vec<String>,
}

/// One partial, and its mode.
#[derive(Debug, Clone, Serialize)]
pub struct MatchReport {
    /// On the real piece.
    pub measured_hz: f64,
    /// From a solve of what was written.
    pub hz: f64,
    /// How sharp that is of the real piece.
    pub cents: f64,
    /// From 1, as `solve` lists those of its part.
    pub mode: usize,
    /// How it moves.
    pub kind: String,
}

/// One constant.
#[derive(Debug, Clone, Serialize)]
pub struct ConstantReport {
    /// In words.
    pub name: String,
    /// Of the next two.
    pub unit: &'static str,
    /// In the design as it was given.
    pub before: f64,
    /// As it was written.
    pub after: f64,
    /// One standard deviation, given the dimensions and the density; none for the density itself.
    pub doubt_percent: Option<f64>,
    /// Whether the measurement told it. Otherwise it is the design's own, moved along with its kin.
    pub measured: bool,
}

/// A fit that has stopped moving, with its last solve.
struct Settled<'a> {
    fit: Fit<'a>,
    design: Design,
    solved: Arc<Solved>,
    /// Each mode, in air if that is what was fitted.
    heard: Vec<Mode>,
}

impl Settled<'_> {
    fn is_sure(&self, partials: &[Measured]) -> bool {
        let is_close = |(mode, own): &(&Option<usize>, &Measured)| {
            mode.is_some_and(|mode| cents(self.heard[mode].hz, own.hz).abs() < SURE_CENTS)
        };
        self.fit.modes.iter().zip(partials).take(SURE_PARTIALS).filter(is_close).count()
            == SURE_PARTIALS
    }
}

/// Fits the constants that the partials can tell, and writes the design with them.
pub fn calibrate(
    design: &Path,
    options: &CalibrateOptions,
    output: &Path,
    job: Job<'_>,
) -> Result<CalibrateReport, Error> {
    let (given, pending) = source::design_to_rewrite(design, output, job)?;
    let (design, report) = calibrated((design, given), options, job)?;
    pending.save(Document::Design(design.into()))?;
    Ok(report)
}

/// The same for a design in hand, whose path names it in errors.
pub fn calibrated(
    (path, original): (&Path, Design),
    options: &CalibrateOptions,
    job: Job<'_>,
) -> Result<(Design, CalibrateReport), Error> {
    if !original.body.has_shape() {
        let cause = format!("body: a {} has no material to fit", original.body.kind());
        return Err(Error::in_file(path, cause));
    } else if original.has_shared_cavity() {
        return Err(Error::in_file(path, "parts that share a cavity cannot be calibrated"));
    }
    let parts = Part::validated(&original).map_err(|fault| Error::in_file(path, fault))?;
    let part = original.default_strike().and_then(|strike| strike.part).unwrap_or(0);
    let mut warnings = Vec::new();
    let (given, partials) =
        (weighed(&original, &parts[part], options.mass_g)?, options.partials(&mut warnings)?);

    let failure = |error| Error::in_solving(path, &error);
    let request = request(&given, &parts, part, &partials, job).map_err(failure)?;
    let in_air = matches!(given.body, Body::Plate(_) | Body::Membrane(_) | Body::Shell(_));
    let aired = |design: &Design, parts: &[Part], solved: &Arc<Solved>| {
        let reports =
            in_air::reports(design, parts, solved.clone(), job.means()).map_err(failure)?;
        let each = solved.modes().iter().zip(reports);
        Ok::<Vec<_>, Error>(
            each.map(|(mode, air)| Mode { hz: air.hz_in_air, t60_s: air.t60_in_air_s, ..*mode })
                .collect(),
        )
    };
    let unfit = |fault: Invalid| {
        options
            .measurement
            .fault(format!("fits no possible material; check the dimensions ({fault})"))
    };
    let settle = |fit| {
        let (mut fit, mut round): (Fit<'_>, _) = (fit, 0);
        loop {
            round += 1;
            job.report("Fitting", 0, 1);
            let design = fit.design();
            let parts = Part::validated(&design).map_err(unfit)?;
            let solved =
                Arc::new(Solved::new(&design, &parts, &request, job.means()).map_err(failure)?);
            let heard =
                if in_air { aired(&design, &parts, &solved)? } else { solved.modes().to_vec() };
            let heard_hz: Vec<_> = heard.iter().map(|mode| mode.hz).collect();
            if fit.improve(&solved, &heard_hz, &partials).map_err(failure)? < SETTLED_CENTS
                || round == MOST_SOLVES
            {
                return Ok::<_, Error>(Settled { fit, design, solved, heard });
            }
        }
    };
    let first = settle(Fit::new(&given))?;
    let rivals = if first.is_sure(&partials) { Vec::new() } else { first.fit.rivals() };
    let mut fits = vec![first];
    fits.extend(rivals.into_iter().filter_map(|rival| settle(rival).ok()));
    fits.sort_by(|a, b| b.fit.evidence.total_cmp(&a.fit.evidence));
    let Settled { fit, mut design, solved, heard } = fits.remove(0);
    if fit.modes.iter().all(Option::is_none) {
        let (weight, mass) =
            if options.mass_g.is_some() { (" at that weight", ", --mass-g") } else { ("", "") };
        return Err(options.measurement.fault(format!(
            "no partial fits a mode of {}, whose lowest{weight} is {:.1} Hz; check its dimensions{mass} and material",
            path.display(),
            heard[0].hz
        )));
    } else if fits
        .iter()
        .any(|own| own.fit.differs_from(&fit) && own.fit.evidence > fit.evidence - RIVALRY)
    {
        warnings.push("these partials could well be other modes; measure more, or name them with --hz and --modes".into());
    }

    let mut report = CalibrateReport::new([&original, &design], &fit, &heard, &partials, in_air);
    let odd = [odd_density(&original, &given), unexplained(&design, part, &report.partials)];
    report.warnings.extend(warnings.into_iter().chain(odd.into_iter().flatten()));
    report.constants[0].measured = options.mass_g.is_some();
    let is_recorded = matches!(options.measurement, Measurement::Recording(_));
    let decaying = if is_recorded && !in_air { aired(&design, &parts, &solved)? } else { heard };
    if let Some(material) = &mut design.material {
        if let Some((losses, doubts)) = fit.losses(&decaying, &partials) {
            let ways = if doubts.len() > 1 {
                [" along the grain", " across it", " in shear"]
            } else {
                [""; 3]
            };
            report.constants.extend(doubts.iter().enumerate().map(|(way, doubt)| ConstantReport {
                name: format!("Loss factor{}", ways[way]),
                unit: "",
                before: material.loss_factor.each()[way],
                after: losses.each()[way],
                doubt_percent: Some(100.0 * doubt),
                measured: *doubt < 0.3,
            }));
            material.loss_factor = losses;
        }
        let name = material
            .name
            .take()
            .map(|name| name.trim_end_matches(", calibrated").to_owned() + ", ");
        material.name = Some(name.unwrap_or_default() + "calibrated");
    }
    job.go_on().map(|()| (design, report))
}

impl CalibrateOptions {
    /// In rising order.
    fn partials(&self, warnings: &mut Vec<String>) -> Result<Vec<Measured>, Error> {
        let mut partials = self.measurement.partials(warnings)?;
        if let Some(modes) = &self.modes {
            modes
                .iter()
                .try_for_each(|&mode| within("modes", mode as f64, 1.0..=MOST_MODES as f64))?;
            let is_repeated = (1..modes.len()).any(|at| modes[..at].contains(&modes[at]));
            if modes.len() != partials.len() || is_repeated {
                return Err(
                    Invalid::new("modes", "must name a different mode for each of --hz").into()
                );
            }
            partials
                .iter_mut()
                .zip(modes)
                .for_each(|(partial, mode)| partial.mode = Some(mode - 1));
        }
        partials.retain(|partial| partial.level_db.is_none_or(|db| db >= FAINTEST_DB));
        partials.sort_by(|a, b| a.hz.total_cmp(&b.hz));
        partials.truncate(MOST_PARTIALS);
        Ok(partials)
    }
}

/// With the density that gives one of its parts a mass.
fn weighed(design: &Design, part: &Part, mass_g: Option<f64>) -> Result<Design, Invalid> {
    let mut design = design.clone();
    if let Some((material, mass_g)) = design.material.as_mut().zip(mass_g) {
        material.density_kg_m3 = in_figures(mass_g / 1e3 / part.shape.volume_m3(), 5);
        within(
            "mass-g (the density that it gives, in kg/m³)",
            material.density_kg_m3,
            limits::DENSITY_KG_M3,
        )?;
    }
    Ok(design)
}

/// A warning, if the weight is more than pieces of one material differ by.
fn odd_density(before: &Design, after: &Design) -> Option<String> {
    let [was, is] =
        [before.material.as_ref()?, after.material.as_ref()?].map(|own| own.density_kg_m3);
    ((is / was).max(was / is) > if before.has_grain() { 1.35 } else { 1.1 }).then(|| {
        format!("that weight gives {is:.0} kg/m³, far from {was:.0}; is it this piece's, as it is drawn?")
    })
}

/// A warning, if some of a part's several notes are off in a way that no material explains.
fn unexplained(design: &Design, part: usize, matches: &[MatchReport]) -> Option<String> {
    let off = |own: &Contact| {
        let mode = own.targets.first()?.mode;
        Some(matches.iter().find(|own| own.mode == mode)?.cents)
    };
    let offs: Vec<_> = design.contacts_on(part).map(off).collect::<Option<_>>()?;
    let worst = offs.iter().map(|off| off.abs()).fold(0.0, f64::max);
    let each: Vec<_> = offs.iter().map(|off| format!("{off:.1}")).collect();
    // A bar's targets are not numbered as its modes are listed.
    (offs.len() > 1 && worst > SURE_CENTS && !matches!(design.body, Body::Bar(_))).then(|| {
        format!(
            "a note is {worst:.0} cents from the drawing's, and will be as far off after tuning, \
             unless that is given --margin-cents={}",
            each.join(",")
        )
    })
}

/// The modes up to well past the highest partial.
fn request(
    design: &Design,
    parts: &[Part],
    part: usize,
    partials: &[Measured],
    job: Job<'_>,
) -> Result<Request, eigentone_modal::Error> {
    let coarse = Solved::new(
        design,
        parts,
        &Request { part: Some(part), ..Request::preview(MOST_MODES) },
        job.means(),
    )?;
    let reach_hz = 1.4 * partials[partials.len() - 1].hz;
    let named = partials.iter().filter_map(|partial| Some(partial.mode? + 1));
    let count =
        named.fold(coarse.modes().partition_point(|mode| mode.hz < reach_hz).max(4), usize::max);
    let is_bar = matches!(design.body, Body::Bar(_));
    Ok(Request {
        part: Some(part),
        other_cents: if is_bar { 3.0 } else { 0.5 },
        loosens_above_hz: coarse.modes().get(5).map_or(f64::INFINITY, |mode| mode.hz),
        ..Request::lowest(count, 0.5)
    })
}

impl CalibrateReport {
    fn new(
        [before, after]: [&Design; 2],
        fit: &Fit<'_>,
        heard: &[Mode],
        partials: &[Measured],
        in_air: bool,
    ) -> Self {
        let pairs = || fit.modes.iter().copied().zip(partials);
        let matched = |(mode, partial): (Option<usize>, &Measured)| {
            let Mode { hz, kind, .. } = heard[mode?];
            Some(MatchReport {
                measured_hz: partial.hz,
                hz,
                cents: cents(hz, partial.hz),
                mode: mode? + 1,
                kind: kind.to_string(),
            })
        };
        let [was, is] = [before, after]
            .map(|design| design.material.as_ref().map_or(0.0, |own| own.density_kg_m3));
        let density = ConstantReport {
            name: "Density".into(),
            unit: "kg/m³",
            before: was,
            after: is,
            doubt_percent: None,
            measured: false,
        };
        let fitted = fit.constants.iter().enumerate().map(|(index, constant)| {
            let ((name, unit), [doubt, prior]) = (constant.name(after), fit.doubts(index));
            let [before, after] = [before, after].map(|design| constant.value(design));
            ConstantReport {
                name,
                unit,
                before,
                after,
                doubt_percent: Some(100.0 * doubt),
                measured: doubt < 0.35 * prior,
            }
        });
        let matches: Vec<_> = pairs().filter_map(matched).collect();
        let worst = matches.iter().map(|own| own.cents.abs()).fold(0.0, f64::max);
        let is_missed = |(mode, own): &(Option<usize>, &Measured)| {
            mode.is_none()
                && own.level_db.is_none_or(|db| db > -6.0)
                && own.hz < heard[heard.len() - 1].hz
        };
        let warnings = [
            (worst > POOR_CENTS).then(|| format!("a partial is still {worst:.0} cents from its mode; the piece is uneven, or not as it is drawn")),
            pairs().find(is_missed).map(|own| format!("the partial at {:.1} Hz fits no mode", own.1.hz)),
            (fit.strangeness() > 3.0).then(|| "the constants are far from the design's own; check its dimensions and its material".into()),
        ];
        Self {
            partials: matches,
            unmatched_hz: pairs().filter(|own| own.0.is_none()).map(|own| own.1.hz).collect(),
            constants: std::iter::once(density).chain(fitted).collect(),
            in_air,
            warnings: warnings.into_iter().flatten().collect(),
        }
    }
}
