//! Where a free bar or beam is drilled: on the outermost nodes of its note.

use eigentone_geometry::Shape;
use eigentone_modal::Solved;
use eigentone_model::{CordHoles, Design, Layout, MountKind, Section};
use nalgebra::Vector3;

use crate::{Setting, SettingFault};

/// The pieces of the length in which nodes are sought.
const STEPS: usize = 60;
/// Simpson's weights for five stations across the width.
const WEIGHTS: [f64; 5] = [1.0 / 12.0, 4.0 / 12.0, 2.0 / 12.0, 4.0 / 12.0, 1.0 / 12.0];
/// The default diameter of a hole for a cord.
const CORD_HOLE_MM: f64 = 5.0;
/// The default diameter of the hole that a tube hangs by.
const HOOK_HOLE_MM: f64 = 3.0;
/// The greatest share of a body's depth that a default hole takes.
const WIDEST_SHARE: f64 = 0.45;
/// A hole within this share of the length of a node is on it.
pub const ON_NODE: f64 = 0.0015;

/// How a body is carried.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Carrier {
    /// Through both nodes, from side to side.
    Cords,
    /// Under both nodes, with no holes.
    Felts,
    /// From the first node, as a chime is.
    Hook,
}

impl Carrier {
    /// What carries a design's body, if that is a free bar or beam.
    pub fn of(design: &Design) -> Option<Self> {
        let is_free = design.supports.is_empty() && design.bridge.is_none();
        let on_felts =
            design.mounts.iter().any(|mount| mount.kind == MountKind::Felt && mount.at.is_none());
        (is_free && design.body.capabilities().finds_nodes).then(|| match design.body.section() {
            _ if on_felts => Self::Felts,
            Some(Section::Tube(_)) => Self::Hook,
            _ => Self::Cords,
        })
    }

    /// How many of the two outermost nodes carry the body.
    pub fn node_count(self) -> usize {
        if self == Self::Hook { 1 } else { 2 }
    }

    /// The holes on some nodes, given as fractions of the length. With no diameter, they take one that suits
    /// the body, or there are none if it rests on felts or is too thin to drill.
    pub fn holes(
        self,
        design: &Design,
        nodes: [f64; 2],
        diameter_mm: Option<f64>,
    ) -> Result<Option<CordHoles>, SettingFault> {
        let [first, last] = nodes.map(|fraction| (1e4 * fraction).round());
        // Holes that mirror each other keep a symmetric bar's solve at half the size.
        let last = if (first + last - 1e4).abs() <= 2.0 { 1e4 - first } else { last };
        let at = [first / 1e4, last / 1e4][..self.node_count()].to_vec();
        let depth_mm = at.iter().map(|&at| depth_mm(design, at)).fold(f64::MAX, f64::min);
        if let Some(hole_mm) = diameter_mm.filter(|&mm| mm >= depth_mm) {
            let cause = format!(
                "{hole_mm} would cut through a body that is {depth_mm:.2} mm deep at its node"
            );
            return Err(Setting::HoleMm.fault(cause));
        }
        // Drills come in half millimetres.
        let default_mm = if self == Self::Hook { HOOK_HOLE_MM } else { CORD_HOLE_MM }
            .min((2.0 * WIDEST_SHARE * depth_mm).floor() / 2.0);
        let diameter_mm =
            diameter_mm.or((self != Self::Felts && default_mm >= 1.0).then_some(default_mm));
        Ok(diameter_mm.map(|diameter_mm| CordHoles {
            diameter_mm,
            at: if diameter_mm > 0.0 { at } else { Vec::new() },
        }))
    }
}

/// The diameter that a design's holes must keep. Holes that have the size that would be chosen for them
/// give `None`, so that a range made from the design chooses for each of its bodies.
pub fn chosen_diameter_mm(design: &Design) -> Option<f64> {
    let holes = design.cord_holes.as_ref()?;
    let usual = Carrier::of(design).zip(holes.at.first().zip(holes.at.last())).and_then(
        |(carrier, (&first, &last))| carrier.holes(design, [first, last], None).ok().flatten(),
    );
    usual.is_none_or(|usual| usual.diameter_mm != holes.diameter_mm).then_some(holes.diameter_mm)
}

/// The depth of a bar or a beam at a fraction of its length.
pub fn depth_mm(design: &Design, fraction: f64) -> f64 {
    match (design.body.undercut(), design.body.layout()) {
        (Some(bar), _) => bar.thickness_mm_at(fraction * bar.length_mm),
        (None, Layout::Line { depth_mm, .. }) => depth_mm,
        _ => 0.0,
    }
}

/// A line across a bar or a beam that a mode leaves still, half way through the depth.
#[derive(Debug, Clone)]
pub struct NodalLine {
    /// The line's mean place as a fraction of the length. A straight hole there moves least.
    pub fraction: f64,
    /// The line in plan, from one side to the other.
    pub points_mm: [[f64; 2]; 5],
}

/// The first and the last nodal line of one mode of a bar or a beam, if it has two.
pub fn outer_nodes(shape: &Shape, solved: &Solved, mode: usize) -> Option<[NodalLine; 2]> {
    let [low, high] = shape.bounds_m();
    let [length_m, width_m, _] = (high - low).into();
    let heights = |places_m: &[[f64; 2]]| -> Vec<f64> {
        let point = |&[x, y]: &[f64; 2]| match shape.underside() {
            Some(underside) => Vector3::new(x, y - width_m / 2.0, -underside.depth_m(x) / 2.0),
            None => Vector3::x() * x,
        };
        let points_m: Vec<_> = places_m.iter().map(point).collect();
        solved.displacements(0, &points_m).iter().map(|motions| motions[mode].z).collect()
    };
    let step_m = length_m / STEPS as f64;
    let along: Vec<_> =
        (0..STEPS).map(|step| [(step as f64 + 0.5) * step_m, width_m / 2.0]).collect();
    let middle = heights(&along);
    let mut crossings = (1..STEPS).filter(|&at| (middle[at - 1] < 0.0) != (middle[at] < 0.0));
    let node = |after: usize| {
        let ends_m = [along[after - 1][0], along[after][0]];
        let points_mm = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| {
            let ends = heights(&ends_m.map(|x| [x, share * width_m]));
            [1e3 * (ends_m[0] + step_m * ends[0] / (ends[0] - ends[1])), 1e3 * share * width_m]
        });
        let mean_mm: f64 =
            points_mm.iter().zip(WEIGHTS).map(|(point, weight)| point[0] * weight).sum();
        NodalLine { fraction: mean_mm / (1e3 * length_m), points_mm }
    };
    let nodes = [crossings.next()?, crossings.next_back()?].map(node);
    nodes.iter().all(|node| (0.0..1.0).contains(&node.fraction)).then_some(nodes)
}
