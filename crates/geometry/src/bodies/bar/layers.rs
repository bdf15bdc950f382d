//! A change of a bar's undercut, as a layer off its underside.

use eigentone_model::Undercut;
use nalgebra::Vector3;

use super::shape::BarShape;
use crate::surface::zones::Zone;

/// What must come off each zone of one undercut to make another, with its `stretch` undone.
pub fn undercut_layers_m(
    before: Undercut<'_>,
    after: Undercut<'_>,
    stretch: Vector3<f64>,
    zones: &[Zone],
) -> Vec<f64> {
    let [before, after] = [before, after].map(BarShape::of_undercut);
    let at = |x: f64| before.thickness_m_at(x) - after.thickness_m_at(x * stretch.x) / stretch.z;
    zones.iter().map(|zone| at(zone.at_m.x)).collect()
}
