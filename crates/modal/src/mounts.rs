//! The loss that cords and felts add: σ = Σ c·φ²/2.

use eigentone_geometry::{Kind, Part, Shape};
use eigentone_model::Mount;
use nalgebra::Vector3;

use crate::solved::Solved;

/// The pieces of a length in which nodes are sought.
const STEPS: usize = 200;

impl Solved {
    /// For each mode, the part of its decay rate that one of the design's mounts takes.
    pub fn mount_decays(&self, mount: &Mount, parts: &[Part]) -> Vec<f64> {
        let part = mount.part.unwrap_or(0);
        let [resistance, width_mm] = mount.resistance_and_width();
        let shape = &parts[part].shape;
        let (points_m, direction, share) = match mount.place() {
            Some(place) => {
                let point = shape.nearest(place.fractions());
                (vec![point.position_m], point.normal, 1.0)
            }
            None => {
                // Gauss's two points each way, over the strip that it touches.
                let [low, high] = shape.bounds_m();
                let gauss = 12_f64.sqrt().recip();
                let strip = |x: f64| {
                    [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]].map(|[along, across]| {
                        let x = (x + along * gauss * width_mm / 1e3).clamp(low.x, high.x);
                        Vector3::new(x, across * gauss * (high.y - low.y), high.z)
                    })
                };
                (nodes_m(shape, self).into_iter().flat_map(strip).collect(), Vector3::z(), 0.25)
            }
        };
        let motions = self.displacements(part, &points_m);
        let squares = |mode: usize| {
            motions.iter().map(|motions| motions[mode].dot(&direction).powi(2)).sum::<f64>()
        };
        (0..self.modes().len()).map(|mode| resistance * share * squares(mode) / 2.0).collect()
    }
}

/// Where a bar's or beam's first bending mode changes sign.
fn nodes_m(shape: &Shape, solved: &Solved) -> Vec<f64> {
    let first = solved
        .modes()
        .iter()
        .position(|mode| mode.bends_lengthwise || mode.kind == Kind::Transverse);
    let Some(first) = first else { return Vec::new() };
    let [_, high] = shape.bounds_m();
    let step_m = high.x / STEPS as f64;
    let points_m: Vec<_> =
        (0..STEPS).map(|step| Vector3::new((step as f64 + 0.5) * step_m, 0.0, high.z)).collect();
    let heights: Vec<_> =
        solved.displacements(0, &points_m).iter().map(|motions| motions[first].z).collect();
    let crossings =
        heights.windows(2).zip(points_m).filter(|(ends, _)| (ends[0] < 0.0) != (ends[1] < 0.0));
    crossings.map(|(ends, point_m)| point_m.x + step_m * ends[0] / (ends[0] - ends[1])).collect()
}
