//! A change of a bar's undercut, as a layer off its underside.

use eigentone_geometry::{BarShape, Zone};
use eigentone_model::Bar;
use nalgebra::Vector3;

/// What must come off each zone of one bar to make another, with its `stretch` undone.
pub(crate) fn undercut_layers_m(
    before: &Bar,
    after: &Bar,
    stretch: Vector3<f64>,
    zones: &[Zone],
) -> Vec<f64> {
    let [before, after] = [before, after].map(BarShape::new);
    let at = |x: f64| before.thickness_m_at(x) - after.thickness_m_at(x * stretch.x) / stretch.z;
    zones.iter().map(|zone| at(zone.at_m.x)).collect()
}
