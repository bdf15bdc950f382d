//! Fitting a design's material to the real piece.

mod evidence;
mod fit;
mod guide;
mod report;
mod rivals;
mod solving;

use eigentone_geometry::Part;
use eigentone_instrument::{Error, Setting, SettingFault, message};
use eigentone_model::{Design, Medium, in_figures, limits};
use eigentone_solver::Job;
pub use evidence::PlacedTap;
pub use fit::Measured;
use fit::{Alternative, Fit};
pub use guide::{GuidedTap, guide};
pub use report::{CalibrateReport, Certainty, ConstantReport, MatchReport};
use report::{odd_density, unexplained};
pub use rivals::{RivalConstant, RivalMatch, RivalReport, TapReport};
use solving::{MAX_MODES, PieceSolver, is_in_air};

/// The lowest partials at least this strong are used, among this many modes.
const FAINTEST_DB: f64 = -45.0;
const MAX_PARTIALS: usize = 24;

/// What is known of the piece.
#[derive(Debug, Clone, Default)]
pub struct CalibrateOptions {
    /// Which mode each typed partial is, from 1, as `solve` lists the modes of its part.
    pub modes: Option<Vec<usize>>,
    /// Which of the pairings that an earlier report listed is right, from 1.
    pub pairing: Option<usize>,
    /// The piece's weight, with nothing fixed to it.
    pub mass_g: Option<f64>,
    /// What the piece rang in; air when absent.
    pub medium: Option<Medium>,
}

/// Fits the constants that the partials of a piece's `taps` can tell, and returns the design with those.
/// A fault in the partials is that of the setting `hz`.
pub fn calibrate(
    mut original: Design,
    taps: &[PlacedTap],
    options: &CalibrateOptions,
    job: Job<'_>,
) -> Result<(Design, CalibrateReport), Error> {
    if !original.body.has_shape() {
        let cause = format!("a {} has no material to fit", original.body.kind());
        return Err(Error::in_body(cause));
    } else if original.has_shared_cavity() {
        return Err(Error::in_document("parts that share a cavity cannot be calibrated"));
    }
    let medium = options.medium.unwrap_or(Medium::Air);
    original.material.iter_mut().for_each(|material| material.calibrated_in = Some(medium));
    original.medium = options.medium.or(original.medium).or(Some(medium));
    let parts = Part::validated(&original).map_err(Error::Document)?;
    let part = original.default_strike().and_then(|strike| strike.part).unwrap_or(0);

    let given = weighed(&original, &parts[part], options.mass_g)?;
    let partials = options.usable(evidence::merged(taps))?;

    let densities = given.material.as_ref().zip(original.material.as_ref());
    let density_ratio = densities.map_or(1.0, |(now, was)| now.density_kg_m3 / was.density_kg_m3);
    let fit = Fit::new(&given, &partials, density_ratio);
    let solver = PieceSolver::new(&given, &parts, part, &partials, job)?;

    let mut pairings = fit.pairings(&solver)?;
    evidence::weigh(&mut pairings, &parts, part, &partials, taps);
    let mut alternatives = Alternative::all_of(pairings);
    if alternatives[0].best().modes.iter().all(Option::is_none) {
        let weight = if options.mass_g.is_some() { " at that weight" } else { "" };
        let mass = options.mass_g.map_or("".into(), |_| message![", ", Setting::MassG]);
        let lowest = format!(
            "no partial fits a mode of the design, whose lowest{weight} is {:.1} Hz",
            solver.lowest_hz
        );
        return Err(Setting::Hz
            .fault(message![lowest, "; check its dimensions", mass, " and material"])
            .into());
    }
    // The first constant decides the pitch, so the next tap should settle a dispute over that one.
    let (likeliest, others) = alternatives.split_at_mut(1);
    others.sort_by_key(|other| !other.best().disputes(likeliest[0].best(), 0));
    if let Some(number) = options.pairing {
        let listed = 1 + rivals::listed(&alternatives).count();
        Setting::Pairing.check(number as f64, 1.0..=listed as f64)?;
        let index = rivals::listed(&alternatives).nth(number.wrapping_sub(2)).unwrap_or(0);
        alternatives = vec![alternatives.swap_remove(index)];
    }
    let chosen = fit.settled(&solver, alternatives[0].best().clone())?;
    alternatives[0].pairings[0] = chosen.clone();
    let mut design = chosen.solution().design.clone();

    let mut report = CalibrateReport::new(&original, &fit, &chosen, &alternatives, &partials);
    let next_tap = rivals::next_tap(&parts, part, &alternatives, &partials);
    report.add_rivals(rivals::reports(&fit, &alternatives, &partials), next_tap);
    report.warnings.extend(report.ambiguity());
    report.warnings.extend(odd_density(&original, &given));
    report.warnings.extend(unexplained(&design, part, &report.partials));

    report.constants[0].measured = options.mass_g.is_some();
    if let Some(material) = &mut design.material {
        if partials.iter().any(|partial| partial.t60_s.is_some())
            && let Some((losses, doubts)) = fit.losses(&chosen, &solver.in_air(chosen.solution())?)
        {
            report.add_losses(material.loss_factor.each(), losses.each(), &doubts);
            material.loss_factor = losses;
        }
        let name = material
            .name
            .take()
            .map(|name| name.trim_end_matches(", calibrated").to_owned() + ", ");
        material.name = Some(name.unwrap_or_default() + "calibrated");
    }
    job.check_cancelled()?;
    Ok((design, report))
}

impl CalibrateOptions {
    /// The partials that are fitted, in rising order, each with any mode that the user named.
    fn usable(&self, mut partials: Vec<Measured>) -> Result<Vec<Measured>, Error> {
        if let Some(modes) = &self.modes {
            modes
                .iter()
                .try_for_each(|&mode| Setting::Modes.check(mode as f64, 1.0..=MAX_MODES as f64))?;
            let is_repeated = (1..modes.len()).any(|at| modes[..at].contains(&modes[at]));
            if modes.len() != partials.len() || is_repeated {
                return Err(Setting::Modes
                    .fault(message!["must name a different mode for each of ", Setting::Hz])
                    .into());
            }
            partials
                .iter_mut()
                .zip(modes)
                .for_each(|(partial, mode)| partial.mode = Some(mode - 1));
        }
        partials.retain(|partial| partial.level_db.is_none_or(|db| db >= FAINTEST_DB));
        partials.sort_by(|a, b| a.hz.total_cmp(&b.hz));
        partials.truncate(MAX_PARTIALS);
        if partials.is_empty() {
            return Err(Setting::Hz.fault("is needed, since no tap was given").into());
        }
        Ok(partials)
    }
}

/// A design with the density that gives one of its parts a mass.
fn weighed(design: &Design, part: &Part, mass_g: Option<f64>) -> Result<Design, SettingFault> {
    let mut design = design.clone();
    if let Some((material, mass_g)) = design.material.as_mut().zip(mass_g) {
        material.density_kg_m3 = in_figures(mass_g / 1e3 / part.shape.volume_m3(), 5);
        Setting::MassG.check_aspect(
            "the density that it gives, in kg/m³",
            material.density_kg_m3,
            limits::DENSITY_KG_M3,
        )?;
    }
    Ok(design)
}
