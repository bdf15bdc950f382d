//! Where a strike lands on a body.

use eigentone_geometry::{Panel, Part, SurfacePoint};
use eigentone_modal::{Force, Kind, Mode, Solved};
use eigentone_model::Strike;
use nalgebra::Vector3;

/// How many of the lowest modes a chosen place should excite.
const EXCITED_MODES: usize = 8;

/// A unit force at the point of the surface that is nearest to a strike.
pub fn force(parts: &[Part], strike: &Strike) -> Force {
    let part = strike.part.unwrap_or(0);
    let SurfacePoint { position_m, normal } = parts[part].shape.nearest(strike.fractions());
    Force {
        part,
        position_m,
        direction: strike.direction.map_or(-normal, |way| Vector3::from(way).normalize()),
    }
}

/// An area over which a strike is spread.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Region {
    /// The region's radius, or `None` for an eighth of the body's size.
    pub(crate) radius_mm: Option<f64>,
}

impl Region {
    /// The region's radius on a body of some size.
    pub(crate) fn radius_m(self, size_m: f64) -> f64 {
        self.radius_mm.map_or(size_m / 8.0, |mm| mm / 1e3)
    }
}

/// A strike as forces whose sizes sum to one. Over a region they fall away as a raised cosine, on
/// the face that is struck.
pub(crate) fn spread(parts: &[Part], strike: &Strike, region: Option<Region>) -> Vec<Force> {
    const MAX_PANELS: f64 = 20_000.0;
    let centre = force(parts, strike);
    let Some(region) = region else { return vec![centre] };
    let surface = &parts[centre.part].shape;
    let radius_m = region.radius_m(surface.size_m());
    let facing = surface.nearest(strike.fractions()).normal;
    let size_m =
        (radius_m.min(surface.size_m() / 8.0) / 10.0).max((surface.area_m2() / MAX_PANELS).sqrt());
    let share = |Panel { centre: SurfacePoint { position_m, normal }, area_m2 }| {
        let off = (position_m - centre.position_m).norm() / radius_m;
        let direction = if strike.direction.is_some() { centre.direction } else { -normal };
        let weight = area_m2 * (1.0 + (std::f64::consts::PI * off).cos());
        (off < 1.0 && normal.dot(&facing) > 0.3).then_some(Force {
            position_m,
            direction: direction * weight,
            ..centre
        })
    };
    let mut forces: Vec<_> = surface.panels(size_m).into_iter().filter_map(share).collect();
    let total: f64 = forces.iter().map(|force| force.direction.norm()).sum();
    forces.iter_mut().for_each(|force| force.direction /= total);
    if forces.len() < 4 { vec![centre] } else { forces }
}

/// The share of a body's size within which its takes land.
pub(crate) const TAKE_SPREAD: f64 = 0.03;

/// How far one of some takes lands from the strike, from −1 to 1. The first take has 0, and no two have the
/// same size.
pub fn take_offset(take: usize, takes: usize) -> f64 {
    take as f64 / (takes.max(2) - 1) as f64 * if take % 2 == 1 { 1.0 } else { -1.0 }
}

/// Where one of some takes lands: a little along a slender body, and each way on any other.
pub(crate) fn nearby(parts: &[Part], strike: &Strike, take: usize, takes: usize) -> Strike {
    let is_slender = parts[0].shape.is_slender();
    let mut moved = strike.clone();
    let step = TAKE_SPREAD * take_offset(take, takes);
    for (at, step) in moved.at.iter_mut().zip([step, if is_slender { 0.0 } else { -0.7 * step }]) {
        *at += if (0.0..=1.0).contains(&(*at + step)) { step } else { -step };
    }
    moved
}

/// Places on one part, in some steps each way.
pub fn grid(part: usize, steps: u32) -> impl Iterator<Item = Strike> {
    let place = move |index: u32| {
        [index % (steps + 1), index / (steps + 1)].map(|step| f64::from(step) / f64::from(steps))
    };
    let part = (part > 0).then_some(part);
    (0..(steps + 1).pow(2)).map(move |index| Strike { part, ..Strike::at(place(index).into()) })
}

/// Places on one part from which some of its modes can be excited: a [`grid`] on its top and, if any
/// moves it from side to side, another on its sides.
pub fn places(parts: &[Part], part: usize, steps: u32, modes: &[Mode]) -> Vec<Strike> {
    let has_sideways = modes.iter().any(|mode| is_sideways(&parts[part], mode));
    grid(part, steps).chain(side_grid(part, steps).filter(|_| has_sideways)).collect()
}

fn side_grid(part: usize, steps: u32) -> impl Iterator<Item = Strike> {
    grid(part, steps).map(|top| Strike { at: vec![top.at[0], top.at[1], 0.5], ..top })
}

/// Whether a mode is excited from a part's sides, and not from its top.
pub(crate) fn is_sideways(part: &Part, mode: &Mode) -> bool {
    part.shape.has_sides_to_strike() && matches!(mode.kind, Kind::InPlane | Kind::Lateral)
}

/// The force of each of some strikes on one part, and each mode's motion where that lands.
pub fn probed(
    parts: &[Part],
    part: usize,
    solved: &Solved,
    strikes: &[Strike],
) -> (Vec<Force>, Vec<Vec<Vector3<f64>>>) {
    let forces: Vec<_> = strikes.iter().map(|strike| force(parts, strike)).collect();
    let points_m: Vec<_> = forces.iter().map(|force| force.position_m).collect();
    (forces, solved.displacements(part, &points_m))
}

/// The place on a grid over the first solved part at which its lowest modes all move well. It is on
/// the sides only if the lowest mode needs that.
pub fn liveliest(parts: &[Part], solved: &Solved) -> Strike {
    let part = solved.modes().iter().map(|mode| mode.part).min().unwrap_or(0);
    let mut modes: Vec<_> =
        solved.modes().iter().enumerate().filter(|(_, mode)| mode.part == part).collect();
    let mut lowest = modes.iter().take_while(|(_, mode)| mode.hz < 1.001 * modes[0].1.hz);
    let is_on_side = !modes.is_empty() && lowest.all(|(_, mode)| is_sideways(&parts[part], mode));
    modes.retain(|(_, mode)| is_sideways(&parts[part], mode) == is_on_side);
    let strikes: Vec<_> =
        if is_on_side { side_grid(part, 20).collect() } else { grid(part, 20).collect() };
    let (forces, motions) = probed(parts, part, solved, &strikes);

    // Modes of one frequency are excited together, however they happen to be turned.
    let mut scores = vec![0.0; strikes.len()];
    for (rank, cluster) in
        modes.chunk_by(|(_, a), (_, b)| b.hz < 1.001 * a.hz).take(EXCITED_MODES).enumerate()
    {
        let square = |(motions, force): (&Vec<Vector3<f64>>, &Force)| {
            cluster.iter().map(|&(index, _)| motions[index].dot(&force.direction).powi(2)).sum()
        };
        let squares: Vec<f64> = motions.iter().zip(&forces).map(square).collect();
        // A mode that cannot be excited from anywhere has no say.
        let floor = 1e-4
            * motions
                .iter()
                .map(|motions| motions[cluster[0].0].norm_squared())
                .fold(f64::MIN_POSITIVE, f64::max);
        scores
            .iter_mut()
            .zip(squares)
            .for_each(|(score, square)| *score += (square + floor).ln() / (1.0 + rank as f64));
    }
    // Of places that mirror each other, rounding must not choose.
    let best = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    strikes[scores.iter().position(|&score| score > best - 0.02).unwrap_or(0)].clone()
}

#[cfg(test)]
mod tests {
    use eigentone_modal::Request;
    use eigentone_model::Document;
    use eigentone_solver::Job;

    use super::*;
    use crate::voicing::{Radiation, Vibration};

    /// A square rod is the same from its top and from its side, and so carries as much air each way.
    #[test]
    fn a_blow_on_a_side_sounds_a_sideways_mode_as_one_on_the_top_sounds_its_twin() {
        let text =
            br#"{"version": 1, "material": "steel", "body": {"type": "beam", "length_mm": 200,
            "section": {"shape": "rectangle", "width_mm": 8, "thickness_mm": 8}}}"#;
        let Ok(Document::Design(design)) = Document::parse(text) else { panic!() };
        let parts = Part::all_of(&design).unwrap();
        let solved =
            Solved::new(&design, &parts, &Request::lowest(2, 1.0), Job::default()).unwrap();
        let vibration =
            &Vibration::new(&design, &parts, vec![solved.into()], Job::default()).unwrap();
        let air_hz = Radiation::estimated(vibration, 0, 600.0).estimated_hz();
        let [top, side] = [(Kind::Transverse, [0.5, 0.5, 1.0]), (Kind::Lateral, [0.5, 1.0, 0.5])]
            .map(|(kind, at)| {
                let mode = vibration.modes.iter().position(|mode| mode.kind == kind).unwrap();
                let input = vibration.inputs(&[force(&parts, &Strike::at(at.into()))])[mode];
                [input.abs(), vibration.modes[mode].hz - air_hz[mode]]
            });
        for (top, side) in top.into_iter().zip(side) {
            assert!(top > 0.0 && (side / top - 1.0).abs() < 0.01, "{top} and {side}");
        }
    }
}
