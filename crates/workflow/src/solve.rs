//! Listing a design's modes.

use std::path::{Path, PathBuf};

use eigentone_geometry::{OrientedMaterial, Part};
use eigentone_instrument::in_air::AirReport;
use eigentone_instrument::voicing::{default_pick, unsolved};
use eigentone_instrument::{
    Setting, SettingFault, Warnings, cautions, in_air, message, mounts, numbering, staleness,
    striking,
};
use eigentone_modal::{CENTS, MAX_MODES, Mode, Request, Solved, Step};
use eigentone_model::{Design, Medium, ModeName, Strike, limits};
use serde::Serialize;

use crate::output::PendingFile;
use crate::{Error, Host, InFile, Job, plot};

/// The most modes that are drawn.
const MAX_SHOWN: usize = 300;

/// Which modes to solve, and what to report of them.
#[derive(Debug, Clone)]
pub struct SolveOptions {
    /// How many of the lowest modes to solve.
    pub count: usize,
    /// The widest error bar that is accepted.
    pub cents: f64,
    /// Whether to report each step of refinement.
    pub convergence: bool,
    /// With vacuum, what the air makes of each mode is left out. When absent it is added if there is a shape.
    pub medium: Option<Medium>,
    /// Where to draw the modes, as PNG or SVG.
    pub plot: Option<PathBuf>,
}

/// A design's lowest modes.
#[derive(Debug, Clone, Serialize)]
pub struct SolveReport {
    /// The design's name, or else its file's.
    pub name: String,
    /// The theory that was solved, in words.
    pub theory: &'static str,
    /// Whether only one is listed of each pair of equal modes, as on a tube.
    pub pairs_listed_once: bool,
    /// The modes in rising order, without rigid-body motion.
    pub modes: Vec<ModeReport>,
    /// False for a table or a waveguide, whose modes are only repeated here.
    pub solved: bool,
    /// Whether every error bar is within the tolerance.
    pub converged: bool,
    /// The number of unknowns in the finest models.
    pub unknowns: usize,
    /// How many separate pieces the design has.
    pub parts: usize,
    /// `cuda` if the GPU gave every mode, and otherwise `cpu`.
    pub backend: &'static str,
    /// Where the steps' strike weights are taken.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strike: Option<Strike>,
    /// What the user should know.
    pub warnings: Warnings,
}

/// One solved mode.
#[derive(Debug, Clone, Serialize)]
pub struct ModeReport {
    /// The undamped frequency, in vacuum.
    pub hz: f64,
    /// The frequency's error bar.
    pub error_cents: f64,
    /// For a thin or a thick plate or beam, an estimate of the most by which that theory lies from 3-D
    /// elasticity. It is not in the error bar.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub theory_cents_estimate: Option<f64>,
    /// For a mesh, an estimate of how far its flat facets put the mode above that of the smooth surface through their
    /// corners. It is not in the error bar.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub facet_cents_estimate: Option<f64>,
    /// The time to fall by 60 dB, by the losses in the material and the mounts.
    pub t60_s: f64,
    /// The pitch and the decay in air, unless the solve was in vacuum.
    #[serde(flatten)]
    pub in_air: Option<AirReport>,
    /// How the mode moves.
    pub kind: String,
    /// What makers call the mode, or null if they have no name for it.
    pub name: Option<ModeName>,
    /// Which piece moves, from 0.
    pub part: usize,
    /// Each step of the mode's refinement, if that was asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
}

/// Solves the lowest modes of a valid design, afresh. `path` names the design.
pub fn solve(
    path: &Path,
    design: Design,
    options: &SolveOptions,
    host: &Host,
    job: Job<'_>,
) -> Result<SolveReport, Error> {
    let &SolveOptions { count, cents, .. } = options;
    let job = Job { cache: None, ..job };
    Setting::Cents.check(cents, CENTS)?;
    let name = crate::file_names::name(design.name.as_deref(), path);
    if let Some((_, modes)) = unsolved(&design, &default_pick(), None, count.max(1)) {
        return Ok(unsolved_report(name, &design, &modes, options)?);
    }
    Setting::Modes.check(count as f64, 1.0..=MAX_MODES as f64)?;
    let is_in_air = options.medium != Some(Medium::Vacuum);
    if options.plot.is_some() {
        Setting::Modes.check_aspect(
            message!["with ", Setting::Plot],
            count as f64,
            1.0..=MAX_SHOWN as f64,
        )?;
    }
    let parts = Part::all_of(&design).map_err(|fault| Error::in_file(path, fault))?;
    let pending = PendingFile::for_plot(options.plot.as_deref(), &[path], host)?;
    pending.iter().try_for_each(PendingFile::check)?;

    job.begin("Solving");
    let solve = |request: Request| Solved::new(&design, &parts, &request, job).in_file(path);
    let strike = match design.default_strike() {
        _ if !options.convergence => None,
        None => Some(striking::liveliest(
            &parts,
            &solve(Request { part: Some(0), ..Request::lowest(12, 30.0) })?,
        )),
        strike => strike,
    };
    let solved = solve(Request {
        probe: strike.as_ref().map(|strike| striking::force(&parts, strike)),
        ..Request::lowest(count, cents)
    })?;

    let mut drawn = pending.map(|pending| {
        job.begin("Drawing");
        (pending, plot::mode_sheet(&name, &design, &parts, &solved))
    });
    let mut report = SolveReport {
        unknowns: solved.unknowns(),
        backend: crate::host::backend_name(solved.is_dense()),
        strike,
        ..SolveReport::new(name, &design, solved.modes(), cents)
    };
    report.add_theory(&design, &parts);
    report.warnings.extend(cautions::of(&design, &parts));
    report.add_facets(&design, &parts, &solved);
    let notes =
        (0..parts.len()).filter_map(|part| numbering::pitch_mode(&design, solved.modes(), part));
    report.warnings.extend(
        notes.flat_map(|mode| mounts::warnings(&design, &parts, &solved, &design.mounts, mode)),
    );
    if design.body.undercut().is_some_and(|bar| bar.length_mm < bar.thickness_mm) {
        report.warnings.push("this bar is shorter than it is thick; is its length in mm?");
    }
    if design.bridge.is_some() && !is_in_air {
        report.warnings.push("these are its modes on a rigid bridge");
    }
    if options.convergence {
        report
            .modes
            .iter_mut()
            .zip(solved.steps())
            .for_each(|(mode, steps)| mode.steps.clone_from(steps));
    }
    if is_in_air {
        job.begin("Solving the air");
        let in_air = in_air::reports(&design, &parts, solved.into(), job.quiet()).in_file(path)?;
        drawn.iter_mut().for_each(|(_, sheet)| plot::label_in_air(sheet, &in_air));
        report.modes.iter_mut().zip(in_air).for_each(|(mode, in_air)| mode.in_air = Some(in_air));
    }
    job.check_cancelled()?;
    drawn.map(|(pending, sheet)| pending.draw(&sheet.picture())).transpose()?;
    Ok(report)
}

impl SolveReport {
    /// Says what the theory of a design with a shape leaves out.
    fn add_theory(&mut self, design: &Design, parts: &[Part]) {
        let elasticity = OrientedMaterial::of(design).elasticity;
        let errors: Vec<_> =
            parts.iter().map(|part| part.shape.theory_error(&part.loads, &elasticity)).collect();
        for mode in &mut self.modes {
            mode.theory_cents_estimate = errors[mode.part].as_ref().map(|cents| cents(mode.hz));
        }
        self.pairs_listed_once = design
            .material
            .as_ref()
            .is_some_and(|material| parts[0].shape.lists_pairs_once(material));
    }

    /// Says what a mesh's facets do to each mode. Going from the smooth surface to them takes off a thin layer.
    fn add_facets(&mut self, design: &Design, parts: &[Part], solved: &Solved) {
        for (index, zone) in parts
            .iter()
            .enumerate()
            .filter_map(|(index, part)| Some((index, part.shape.facet_zone()?)))
        {
            let on_part: Vec<_> =
                (0..self.modes.len()).filter(|&mode| self.modes[mode].part == index).collect();
            for (&mode, rise) in
                on_part.iter().zip(&solved.thinning_sensitivities(design, index, &on_part, &[zone]))
            {
                self.modes[mode].facet_cents_estimate =
                    Some(eigentone_model::cents(rise.exp(), 1.0));
            }
        }
    }

    fn new(name: String, design: &Design, modes: &[Mode], cents: f64) -> Self {
        let row = |&Mode { hz, error_cents, t60_s, kind, name, part, .. }| ModeReport {
            theory_cents_estimate: None,
            facet_cents_estimate: None,
            name,
            hz,
            error_cents,
            t60_s,
            in_air: None,
            kind: kind.to_string(),
            part,
            steps: Vec::new(),
        };
        let converged = modes.iter().all(|mode| mode.error_cents <= cents);
        let limit = match design.is_drilled() && design.body.section().is_some() {
            true => "what is known of the holes' effect",
            false => "the limits of size",
        };
        let short = (!converged).then(|| {
            format!("the tolerance was not met within {limit}; the error bars say what was")
        });
        Self {
            name,
            theory: design.solved_body().theory(),
            modes: modes.iter().map(row).collect(),
            pairs_listed_once: false,
            solved: true,
            converged,
            unknowns: 0,
            parts: design.body.part_count(),
            backend: crate::host::backend_name(false),
            strike: None,
            warnings: design
                .contacts
                .iter()
                .filter(|_| !design.is_loaded())
                .filter_map(|contact| staleness::warning_in_vacuum(design, contact, modes))
                .chain(short)
                .collect(),
        }
    }
}

/// The report on a body with no shape, whose modes are only repeated.
fn unsolved_report(
    name: String,
    design: &Design,
    modes: &[Mode],
    options: &SolveOptions,
) -> Result<SolveReport, SettingFault> {
    let &SolveOptions { count, cents, .. } = options;
    let kind = design.body.kind();
    Setting::Modes.check(count as f64, 1.0..=limits::TABLE_MODES as f64)?;
    if options.plot.is_some() {
        return Err(Setting::Plot.fault(format!("a {kind} has no shape to draw")));
    } else if options.medium == Some(Medium::Air) {
        return Err(Setting::InAir.fault(format!("a {kind} has no shape to move the air")));
    }
    let modes = &modes[..count.min(modes.len())];
    Ok(SolveReport { solved: false, ..SolveReport::new(name, design, modes, cents) })
}
