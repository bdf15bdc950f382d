//! A change of a bar's undercut, as a layer off its underside.

use eigentone_geometry::{BarShape, Zone};
use eigentone_model::{Bar, Undercut};
use nalgebra::Vector3;

/// What must come off each zone of one bar to make another, with its `stretch` undone.
pub(crate) fn undercut_layers_m(
    before: Undercut<'_>,
    after: Undercut<'_>,
    stretch: Vector3<f64>,
    zones: &[Zone],
) -> Vec<f64> {
    let [before, after] =
        [before, after].map(|Undercut { length_mm, width_mm, thickness_mm, points_mm }| {
            BarShape::new(&Bar {
                length_mm,
                width_mm,
                thickness_mm,
                undercut_mm: points_mm.to_vec(),
            })
        });
    let at = |x: f64| before.thickness_m_at(x) - after.thickness_m_at(x * stretch.x) / stretch.z;
    zones.iter().map(|zone| at(zone.at_m.x)).collect()
}
