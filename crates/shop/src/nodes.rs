//! Where a free bar or beam is drilled: on the outermost nodes of its note.

use eigentone_export::PointMm;
use eigentone_geometry::Shape;
use eigentone_instrument::{Setting, SettingFault};
use eigentone_model::{Design, MountKind, Section};
use nalgebra::Vector3;

use crate::part_solve::PartSolve;

/// The pieces of the length in which nodes are sought.
const STEPS: usize = 120;
/// Simpson's weights for five stations across the width.
const WEIGHTS: [f64; 5] = [1.0 / 12.0, 4.0 / 12.0, 2.0 / 12.0, 4.0 / 12.0, 1.0 / 12.0];
/// The default diameter of a hole for a cord.
const CORD_HOLE_MM: f64 = 5.0;
/// The default diameter of the hole that a tube hangs by.
const HOOK_HOLE_MM: f64 = 3.0;
/// The greatest share of a body's depth that a default hole takes.
const WIDEST_SHARE: f64 = 0.45;

/// How a body is carried.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Carrier {
    /// Through both nodes, from side to side.
    Cords,
    /// Under both nodes, with no holes.
    Felts,
    /// From the first node, as a chime is.
    Hook,
}

#[derive(Debug, Clone)]
pub(crate) struct Hanging {
    pub(crate) carrier: Carrier,
    /// The outermost nodes of the note.
    pub(crate) nodes: [Node; 2],
    /// The holes' diameter, or `None` where there are felts or the body is too thin to drill.
    pub(crate) hole_mm: Option<f64>,
}

#[derive(Debug, Clone)]
pub(crate) struct Node {
    /// The distance from the first end, to a tenth of a millimetre. A straight hole there moves least.
    pub(crate) along_mm: f64,
    /// The body's thickness at the node.
    pub(crate) depth_mm: f64,
    /// The nodal line in plan, from one side to the other.
    pub(crate) line_mm: [PointMm; 5],
}

impl Hanging {
    /// How a free body is hung, or `None` if its note has under two nodes.
    pub(crate) fn new(
        design: &Design,
        part_solve: &PartSolve,
        hole_mm: Option<f64>,
    ) -> Result<Option<Self>, SettingFault> {
        let Some(nodes) = part_solve.pitch.and_then(|mode| nodes(part_solve, mode)) else {
            return Ok(None);
        };
        let on_felts =
            design.mounts.iter().any(|mount| mount.kind == MountKind::Felt && mount.at.is_none());
        let carrier = match design.body.section() {
            _ if on_felts => Carrier::Felts,
            Some(Section::Tube(_)) => Carrier::Hook,
            _ => Carrier::Cords,
        };
        let depth_mm = nodes[0].depth_mm.min(nodes[1].depth_mm);
        if let Some(hole_mm) = hole_mm.filter(|&mm| mm >= depth_mm) {
            let cause = format!(
                "{hole_mm} would cut through a body that is {depth_mm:.2} mm deep at its node"
            );
            return Err(Setting::HoleMm.fault(cause));
        }
        // Drills come in half millimetres.
        let default_mm = if carrier == Carrier::Hook { HOOK_HOLE_MM } else { CORD_HOLE_MM }
            .min((2.0 * WIDEST_SHARE * depth_mm).floor() / 2.0);
        let hole_mm = hole_mm.or((!on_felts && default_mm >= 1.0).then_some(default_mm));
        Ok(Some(Self { carrier, nodes, hole_mm }))
    }

    /// The nodes that carry the body.
    pub(crate) fn used(&self) -> &[Node] {
        &self.nodes[..if self.carrier == Carrier::Hook { 1 } else { 2 }]
    }
}

/// Motion is taken half way through the depth, where a hole runs.
fn nodes(part_solve: &PartSolve, mode: usize) -> Option<[Node; 2]> {
    let shape = &part_solve.vibration.parts[0].shape;
    let [length_mm, width_mm, whole_mm] = size_mm(shape);
    let depth_mm = |x_mm: f64| {
        shape.underside().map_or(whole_mm, |underside| 1e3 * underside.depth_m(x_mm / 1e3))
    };
    let heights = |places_mm: &[PointMm]| -> Vec<f64> {
        let point = |&[x, y]: &PointMm| match shape.underside() {
            Some(_) => Vector3::new(x, y - width_mm / 2.0, -depth_mm(x) / 2.0) / 1e3,
            None => Vector3::x() * x / 1e3,
        };
        let points_m: Vec<_> = places_mm.iter().map(point).collect();
        part_solve
            .vibration
            .displacements(0, &points_m)
            .iter()
            .map(|motions| motions[mode].z)
            .collect()
    };
    let step_mm = length_mm / STEPS as f64;
    let along: Vec<_> =
        (0..STEPS).map(|step| [(step as f64 + 0.5) * step_mm, width_mm / 2.0]).collect();
    let middle = heights(&along);
    let mut crossings = (1..STEPS).filter(|&at| (middle[at - 1] < 0.0) != (middle[at] < 0.0));
    let node = |after: usize| {
        let ends_mm = [along[after - 1][0], along[after][0]];
        let line_mm = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| {
            let ends = heights(&ends_mm.map(|x| [x, share * width_mm]));
            [ends_mm[0] + step_mm * ends[0] / (ends[0] - ends[1]), share * width_mm]
        });
        let mean_mm: f64 =
            line_mm.iter().zip(WEIGHTS).map(|(point, weight)| point[0] * weight).sum();
        Node { along_mm: (10.0 * mean_mm).round() / 10.0, depth_mm: depth_mm(mean_mm), line_mm }
    };
    let nodes = [crossings.next()?, crossings.next_back()?].map(node);
    nodes.iter().all(|node| (0.0..length_mm).contains(&node.along_mm)).then_some(nodes)
}

/// The size of the box round a shape.
pub(crate) fn size_mm(shape: &Shape) -> [f64; 3] {
    let [low, high] = shape.bounds_m();
    ((high - low) * 1e3).into()
}
