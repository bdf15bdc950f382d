//! A mesh's mirrors. Its triangles need not mirror, so long as its material all but does.

use std::collections::BTreeMap;

use eigentone_mesh::{Locator, TriangleMesh, Vector};

use super::cell::Cell;
use super::domain::jittered;
use super::fragment::{Fragment, divide};
use super::frame::Frame;
use crate::eigenproblem::class::CENTS_PER_LOG_EIGENVALUE;

/// No triangle's image may lie further from the surface than this share of the wall.
const MAX_MISS: f64 = 0.03;
/// The most triangles whose images are sought.
const MAX_PROBES: usize = 60_000;
/// The share of a difference in volume that moves a pitch as a change of thickness would. The rest cancels, or lies
/// where the mode neither moves nor strains.
const FELT_SHARE: f64 = 0.5;

/// The frame that a body is solved in.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Symmetry {
    pub(crate) frame: Frame,
    /// Whether the body mirrors across each axis of the frame.
    pub(crate) is_mirrored: [bool; 3],
    /// How far a pitch may move because one side of each mirror stands for both.
    pub(crate) cents: f64,
}

impl Symmetry {
    /// The frame with the most mirrors, and then with the most area square to its axes. The mirrors may cost
    /// `max_cents` together, and each must be `allowed` by the material and by what is fixed to the body. `label`
    /// tells triangles that are held from those that are not.
    pub(crate) fn of(
        mesh: &TriangleMesh,
        locator: &Locator,
        max_cents: f64,
        allowed: impl Fn(Frame, usize) -> bool,
        label: impl Fn(usize) -> bool,
    ) -> Self {
        let max_miss_m = MAX_MISS * mesh.mean_thickness();
        let has_images = |frame: Frame, axis: usize, probes: usize| {
            let normal = Vector::from(frame.axes.column(axis));
            (0..mesh.triangles.len()).step_by(mesh.triangles.len().div_ceil(probes)).all(
                |triangle| {
                    let centre_m = mesh.centre(triangle);
                    let image_m =
                        centre_m - normal * (2.0 * normal.dot(&(centre_m - frame.origin_m)));
                    let (other, nearest_m) = locator.nearest(image_m);
                    (nearest_m - image_m).norm() <= max_miss_m && (!label(triangle) || label(other))
                },
            )
        };
        let mut best: Option<(Self, (usize, f64))> = None;
        for frame in Frame::candidates(mesh) {
            let likely = [0, 1, 2].map(|axis| allowed(frame, axis) && has_images(frame, axis, 200));
            // A sliver of area that happens to be square decides nothing.
            let square_share = (20.0 * frame.square_share(mesh)).floor();
            let merit = |is_mirrored: [bool; 3]| {
                (is_mirrored.into_iter().filter(|&is| is).count(), square_share)
            };
            if best.is_some_and(|best| merit(likely) <= best.1) {
                continue;
            }
            let mut found = Self { frame, is_mirrored: [false; 3], cents: 0.0 };
            let volumes =
                if likely.contains(&true) { volumes(mesh, frame) } else { Default::default() };
            for axis in (0..3).filter(|&axis| likely[axis]) {
                let cents = found.cents.hypot(imbalance_cents(&volumes, axis));

                if cents <= max_cents && has_images(frame, axis, MAX_PROBES) {
                    found.is_mirrored[axis] = true;
                    found.cents = cents;
                }
            }
            if best.is_none_or(|best| merit(found.is_mirrored) > best.1) {
                best = Some((found, merit(found.is_mirrored)));
            }
        }
        best.expect("the principal axes are always a candidate").0
    }
}

/// The volume in each box of a grid of four by four by four, by the box's odd steps from the middle.
fn volumes(mesh: &TriangleMesh, frame: Frame) -> BTreeMap<[i32; 3], f64> {
    let local = jittered(mesh.mapped(|point_m| frame.to_local(point_m)));
    let [low, high] = local.bounds();
    let reach_m = high.sup(&-low) * 1.013_7;
    let lines =
        [0, 1, 2].map(|axis| [-1.0, -0.5, 0.0, 0.5, 1.0].map(|share| share * reach_m[axis]));
    let boxes = divide(&local, &Fragment::all_of(&local), lines.each_ref().map(|lines| &lines[..]));
    let measured = |(bounds, fragments): ([Vector; 2], _)| {
        let steps = (bounds[0] + bounds[1])
            .component_div(&reach_m)
            .map(|share| (2.0 * share).round() as i32);
        (steps.into(), Cell::new(&local, bounds, Default::default(), fragments).volume_m3())
    };
    boxes.into_iter().map(measured).collect()
}

/// A wall's pitch goes as its thickness, and one side differs from the mean by half of the difference.
fn imbalance_cents(volumes: &BTreeMap<[i32; 3], f64>, axis: usize) -> f64 {
    let difference = |(steps, volume): (&[i32; 3], &f64)| {
        let mut image = *steps;
        image[axis] *= -1;
        (volume - volumes.get(&image).unwrap_or(&0.0)).abs() / 2.0
    };
    FELT_SHARE * 2.0 * CENTS_PER_LOG_EIGENVALUE * volumes.iter().map(difference).sum::<f64>()
        / volumes.values().sum::<f64>()
}
