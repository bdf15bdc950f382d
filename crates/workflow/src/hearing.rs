//! How a part's modes reach two ears.

use eigentone_acoustics::{DipoleEstimate, MovingSurface, Radiation, SOUND_SPEED_M_S};
use eigentone_geometry::Shape;
use eigentone_modal::{Force, Mode};
use eigentone_synth::{Partial, Voice};
use nalgebra::Vector3;

use crate::voice::AUDIBLE_HZ;

/// The panels of a surface that is heard in full.
pub(crate) const MOST_PANELS: f64 = 4000.0;
/// The ears, from the centre of a bar's top. They are as close as recording microphones, since a
/// low bar with no resonator throws little of its fundamental further, and off-centre, where its
/// second partial does not cancel.
const EARS_M: [[f64; 3]; 2] = [[-0.05, 0.05, 0.11], [-0.05, -0.05, 0.11]];

/// A part's moving surface, which is the same wherever it is struck.
pub(crate) struct Hearing(MovingSurface);

impl Hearing {
    /// `displacements` gives each mode's motion at each of some points.
    pub(crate) fn new(
        shape: &Shape,
        modes: &[Mode],
        most_panels: f64,
        displacements: impl FnOnce(&[Vector3<f64>]) -> Vec<Vec<Vector3<f64>>>,
    ) -> Self {
        let (surface, hz) = (shape.surface(), modes.iter().map(|mode| mode.hz).collect::<Vec<_>>());
        // A third of the shortest wavelength in air, and finer than any mode's lobes.
        let wavelength_m = SOUND_SPEED_M_S / hz.last().unwrap_or(&AUDIBLE_HZ);
        let size_m = (wavelength_m / 3.0)
            .min(surface.size_m() / hz.len().max(48) as f64)
            .min(surface.breadth_m()[0] / 6.0);
        let panels = surface.panels(size_m.max((surface.area_m2() / most_panels).sqrt()));

        let centres_m: Vec<_> = panels.iter().map(|panel| panel.centre.position_m).collect();
        let outward = panels.iter().zip(displacements(&centres_m)).map(|(panel, motions)| {
            motions.iter().map(|motion| motion.dot(&panel.centre.normal)).collect()
        });
        Self(MovingSurface { outward: outward.collect(), panels, hz })
    }

    /// The part's voice under a force, where its modes have these `motions`.
    pub(crate) fn voice(
        &self,
        shape: &Shape,
        modes: &[Mode],
        motions: &[Vector3<f64>],
        force: Force,
    ) -> Voice {
        let inputs: Vec<_> = motions.iter().map(|motion| motion.dot(&force.direction)).collect();
        let [width_m, thickness_m] = shape.surface().breadth_m();
        let ears = DipoleEstimate::for_strip(width_m, thickness_m)
            .ear_gains(&self.0, ears_m(shape, force));
        let partials = modes
            .iter()
            .zip(&inputs)
            .zip(ears)
            .map(|((mode, &input), ears)| Partial::new(mode.hz, mode.t60_s, input, ears));
        // A mass-normalised mode presents a mass of 1/φ²; the mallet meets the lightest.
        let struck_mass_kg = inputs.iter().map(|input| input * input).fold(0.0, f64::max).recip();
        Voice { partials: partials.collect(), struck_mass_kg }.without_thump()
    }
}

/// Above a bar's middle. Other bodies' lobes cancel there, so they are heard from beyond the place
/// that is struck or, if they are revolved, from outside the wall at that height.
fn ears_m(shape: &Shape, Force { position_m, direction, .. }: Force) -> [Vector3<f64>; 2] {
    let [_, half_m, range_m] = EARS_M[0];
    let (nearest_m, away) = match shape {
        Shape::Bar(bar) => {
            return EARS_M.map(|ear| Vector3::from(ear) + Vector3::x() * bar.length_m / 2.0);
        }
        Shape::Revolved(body) => (
            Vector3::new(body.region.bounds()[1].x, 0.0, position_m.z),
            Vector3::new(0.8, 0.0, 0.6),
        ),
        Shape::Line(_) | Shape::Solid(_) => (position_m, Vector3::z() - direction * 0.5),
        Shape::Sheet(_) => (position_m, Vector3::z() * 0.5_f64.copysign(-direction.z) - direction),
    };
    let (away, scale) = (away.normalize(), (shape.surface().size_m() / 0.4).max(1.0));
    let across = away.cross(&Vector3::x()).try_normalize(1e-3).unwrap_or(Vector3::y());
    // A little askew, so that no mirror plane of the body silences one ear or makes both the same.
    [1.3, -0.7].map(|side| nearest_m + (away * range_m + across * (side * half_m)) * scale)
}
