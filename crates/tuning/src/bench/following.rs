//! Keeping a design true to its real piece, so that it sounds like that and maps its next cut rightly.

use eigentone_geometry::Part;
use eigentone_instrument::Error;
use eigentone_model::{Design, OneOrThree, Target, cents, in_figures, ratio_of};
use eigentone_solver::Job;
use nalgebra::{DMatrix, DVector};

use super::Needle;
use crate::advice::{CutMap, recutting};

/// How far the stiffness may be out, in cents, and each place, as a share of its greatest cut. Only their ratio counts.
const STIFFNESS_DEVIATION: f64 = 100.0;
const PLACE_DEVIATION: f64 = 0.1;
/// A drawing is solved again after a change of shape that moves a partial by more than this.
const LINEAR_CENTS: f64 = 8.0;
const MAX_SOLVES: usize = 3;

/// Changes a design as little as will give it the pitches of some needles: its stiffness, and a bar's arch or a
/// drum's slits. Returns the map of the last solve, which is of nearly that design.
pub(super) fn fit(design: &mut Design, needles: &[Needle], job: Job<'_>) -> Result<CutMap, Error> {
    let targets: Vec<Target> = needles.iter().map(|needle| needle.target).collect();
    let heard: Vec<_> = needles
        .iter()
        .enumerate()
        .filter_map(|(index, needle)| Some((index, needle.heard_hz()?)))
        .collect();
    let mut solves = 0;
    loop {
        let mut map = CutMap::new(design, 0, &targets, job)?;
        solves += 1;
        let drawn_hz = map.drawn_hz();
        let misses = DVector::from_iterator(
            heard.len(),
            heard.iter().map(|&(index, hz)| cents(hz, drawn_hz[index])),
        );
        let mut places = if heard.len() > 1 { map.places(0.0)? } else { Vec::new() };
        // A bar cannot be drawn thicker than its blank, so only its arch is fitted.
        let is_in_arch = |x_mm: f64| {
            design
                .body
                .undercut()
                .is_none_or(|bar| bar.thickness_mm_at(x_mm) < 0.9 * bar.thickness_mm)
        };
        places.retain(|place| {
            recutting::is_reversible(design, place.action) && is_in_arch(place.at_mm.x)
        });
        let spreads = DMatrix::from_fn(heard.len(), places.len() + 1, |row, column| {
            match places.get(column) {
                Some(place) => place.effects[heard[row].0] * PLACE_DEVIATION * place.max_amount,
                None => STIFFNESS_DEVIATION,
            }
        });
        let covariance =
            &spreads * spreads.transpose() + DMatrix::identity(heard.len(), heard.len()) * 0.01;
        let Some(factor) = covariance.cholesky().filter(|_| !heard.is_empty()) else {
            return Ok(map);
        };
        let moves = spreads.tr_mul(&factor.solve(&misses));
        let mut reshaped = design.clone();
        for (place, moved) in places.iter().zip(&moves) {
            let amount = place.max_amount * (moved * PLACE_DEVIATION).clamp(-0.3, 0.3);
            recutting::draw(&mut reshaped, 0, place.action, place.at_mm, amount);
        }
        if Part::validated(&reshaped).is_ok() {
            *design = reshaped;
        }
        let stiffer_cents = STIFFNESS_DEVIATION * moves[places.len()];
        sharpen(design, stiffer_cents);
        if places.is_empty()
            || misses.add_scalar(-stiffer_cents).amax() < LINEAR_CENTS
            || solves == MAX_SOLVES
        {
            map.heard.iter_mut().for_each(|mode| mode.hz *= ratio_of(stiffer_cents));
            drop_margins(design);
            return Ok(map);
        }
    }
}

/// Raises every mode by one interval. Each frequency goes as the root of the moduli and the tension together.
fn sharpen(design: &mut Design, by_cents: f64) {
    let factor = ratio_of(2.0 * by_cents);
    recutting::scale_tension(design, factor);
    let Some(material) = &mut design.material else { return };
    let scaled = |gpa: f64| in_figures(gpa * factor, 7);
    material.young_gpa = match material.young_gpa {
        OneOrThree::One(gpa) => OneOrThree::One(scaled(gpa)),
        OneOrThree::Three(gpa) => OneOrThree::Three(gpa.map(scaled)),
    };
    material.shear_gpa = material.shear_gpa.map(|gpa| gpa.map(scaled));
}

/// Gives a piece that has been cut the targets that it is to be finished to.
fn drop_margins(design: &mut Design) {
    for contact in &mut design.contacts {
        let ratio = ratio_of(-contact.margin_cents.replace(0.0).unwrap_or(0.0));
        contact.hz = Some(contact.note_hz() * ratio);
        for target in &mut contact.targets {
            target.hz *= ratio;
            target.hz_in_air = target.hz_in_air.map(|hz| hz * ratio);
        }
    }
}
