//! The triangles of a formed sheet's plan, which are small where it curves tightly.

use eigentone_model::{Brace, Invalid};
use eigentone_outline::{Point, distance_to};
use itertools::Itertools;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation, mitigate_underflow};

use super::relief::Relief;

/// A triangle of size w on a curvature κ keeps w²κ under this share of the thickness. Its ripple then moves a pitch
/// by about 0.1 cent.
const RIPPLE: f64 = 0.09;
/// The largest triangles are the plan's size over this, and the smallest are 2⁶ times smaller.
const MIN_ACROSS: f64 = 48.0;
const MAX_HALVINGS: i32 = 6;
const MAX_POINTS: usize = 250_000;
/// A brace's sides lean in by twice this share of its width, which keeps its area.
const BRACE_DRAFT: f64 = 0.01;

pub(super) struct Layout {
    pub(super) places_m: Vec<Point>,
    pub(super) triangles: Vec<[u32; 3]>,
    /// For each place, the ring of the region that it lies on.
    pub(super) rings: Vec<Option<usize>>,
    /// The places round the outline, anticlockwise.
    pub(super) outline: Vec<u32>,
    /// Each place under a brace, with that brace and the share of its height there.
    pub(super) braced: Vec<(usize, usize, f64)>,
    /// The rows of triangles down the straight part of any wall.
    pub(super) wall_rows: usize,
}

/// A brace's rectangle, grown by a share of its width on every side.
fn footprint(brace: &Brace, growth: f64) -> [Point; 4] {
    let [from, to] = [brace.from_mm, brace.to_mm].map(|mm| Point::from(mm) / 1e3);
    let along = (to - from).normalize() * brace.width_mm / 1e3;
    let across = Point::new(-along.y, along.x) * (0.5 + growth);
    let [from, to] = [from - along * growth, to + along * growth];
    [from - across, to - across, to + across, from + across]
}

/// The share of a brace's height that stands at a place.
fn brace_share(brace: &Brace, place_m: Point) -> f64 {
    let inside = footprint(brace, BRACE_DRAFT)
        .into_iter()
        .circular_tuple_windows()
        .map(|(a, b)| (b - a).normalize().perp(&(place_m - a)));
    (inside.fold(f64::MAX, f64::min) / (2.0 * BRACE_DRAFT * brace.width_mm / 1e3)).clamp(0.0, 1.0)
}

/// The greatest curvature of a function near a place, by differences over a step.
fn curvature(function: impl Fn(Point) -> f64, place_m: Point, step_m: f64) -> f64 {
    let middle = function(place_m);
    let along = |[x, y]: [f64; 2]| {
        let step = Point::new(x, y) * step_m;
        (function(place_m + step) + function(place_m - step) - 2.0 * middle).abs()
            / step.norm_squared()
    };
    [[1.0, 0.0], [0.0, 1.0], [0.7, 0.7], [0.7, -0.7]].map(along).into_iter().fold(0.0, f64::max)
}

fn is_fine(relief: &Relief, place_m: Point, size_m: f64) -> bool {
    let bend = curvature(|at| relief.height_m(at), place_m, size_m / 2.0)
        + 2.0 * curvature(|at| relief.thickness_m(at), place_m, size_m / 2.0);
    size_m * size_m * bend <= RIPPLE * relief.thickness_m(place_m)
        || size_m * 2_f64.powi(MAX_HALVINGS) * MIN_ACROSS <= relief.region.size_m()
}

impl Layout {
    pub(super) fn new(relief: &Relief) -> Result<Self, Invalid> {
        let region = &relief.region;
        let max_m = region.size_m() / MIN_ACROSS;
        let mut plane = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
        let too_fine = || {
            Invalid::new(
                "form",
                format!(
                    "curves so tightly for its thickness that it needs more than the limit of {MAX_POINTS} points"
                ),
            )
        };
        let mut add_ring = |corners: &[Point]| {
            let mut ends = Vec::new();
            let mut pending: Vec<(Point, Point)> =
                corners.iter().copied().circular_tuple_windows().collect();
            pending.reverse();
            while let Some((from, to)) = pending.pop() {
                let middle = (from + to) / 2.0;
                if (to - from).norm() > max_m || !is_fine(relief, middle, (to - from).norm()) {
                    pending.extend([(middle, to), (from, middle)]);
                } else {
                    ends.push(
                        plane
                            .insert(mitigate_underflow(Point2::new(from.x, from.y)))
                            .map_err(|_| too_fine())?,
                    );
                }
            }
            for (&from, &to) in ends.iter().circular_tuple_windows() {
                plane.add_constraint_and_split(from, to, |crossing| crossing);
            }
            Ok::<_, Invalid>(ends.into_iter().map(|end| end.index()).collect::<Vec<_>>())
        };
        let rims = region
            .rings
            .iter()
            .map(|ring| add_ring(ring.points()))
            .collect::<Result<Vec<_>, _>>()?;
        let mut brace_sides = Vec::new();
        for (index, brace) in relief.form.braces.iter().enumerate() {
            check_brace(relief, brace)
                .map_err(|fault| fault.under(&format!("form.braces[{index}]")))?;
            add_ring(&footprint(brace, BRACE_DRAFT))?;
            add_ring(&footprint(brace, -BRACE_DRAFT))?;
            brace_sides.extend(
                footprint(brace, 0.0)
                    .into_iter()
                    .circular_tuple_windows()
                    .map(|(a, b)| ([a, b], brace.width_mm / 1e3)),
            );
        }
        // The squares lie evenly about the middle, so that they keep the sheet's mirrors.
        let [low, high] = region.bounds();
        let counts = ((high - low) / (2.0 * max_m)).map(|count| count.ceil() as i32);
        let steps = (-counts.x..counts.x).cartesian_product(-counts.y..counts.y);
        let mut squares: Vec<_> = steps
            .map(|(x, y)| {
                (
                    (low + high) / 2.0 + Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5) * max_m,
                    max_m,
                )
            })
            .collect();
        while let Some((centre_m, size_m)) = squares.pop() {
            let clearance_m = (region.nearest_boundary(centre_m).0 - centre_m).norm()
                * if region.contains(centre_m) { 1.0 } else { -1.0 };
            let is_off_braces = || {
                brace_sides.iter().all(|&(side, width_m)| {
                    distance_to(side, centre_m) > 0.4 * size_m + 2.0 * BRACE_DRAFT * width_m
                })
            };
            if clearance_m > -0.7 * size_m && !is_fine(relief, centre_m, size_m) {
                squares.extend(
                    [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]]
                        .map(|way| (centre_m + Point::from(way) * (size_m / 4.0), size_m / 2.0)),
                );
            } else if clearance_m > 0.4 * size_m && is_off_braces() {
                check_bend(relief, centre_m, size_m)?;
                plane
                    .insert(mitigate_underflow(Point2::new(centre_m.x, centre_m.y)))
                    .ok()
                    .filter(|point| point.index() < MAX_POINTS)
                    .ok_or_else(too_fine)?;
            }
        }
        let places_m: Vec<_> = plane
            .vertices()
            .map(|vertex| Point::from(<[f64; 2]>::from(vertex.position())))
            .collect();
        let mut rings = vec![None; places_m.len()];
        for (ring, rim) in rims.iter().enumerate() {
            rim.iter().for_each(|&place| rings[place] = Some(ring));
        }
        let under = (0..places_m.len()).cartesian_product(relief.form.braces.iter().enumerate());
        let braced = under
            .map(|(place, (index, brace))| (place, index, brace_share(brace, places_m[place])));
        Ok(Self {
            triangles: on_material(&plane, &rims),
            rings,
            outline: rims[0].iter().map(|&place| place as u32).collect(),
            braced: braced.filter(|found| found.2 > 1e-6).collect(),
            wall_rows: wall_rows(relief, max_m)?,
            places_m,
        })
    }
}

/// The triangles that are reached from the left of the rims without crossing one.
fn on_material(
    plane: &ConstrainedDelaunayTriangulation<Point2<f64>>,
    rims: &[Vec<usize>],
) -> Vec<[u32; 3]> {
    let sides: std::collections::HashSet<(usize, usize)> =
        rims.iter().flat_map(|rim| rim.iter().copied().circular_tuple_windows()).collect();
    let is_side = |edge: &spade::handles::DirectedEdgeHandle<'_, _, _, _, _>| {
        sides.contains(&(edge.from().index(), edge.to().index()))
    };
    let mut pending: Vec<_> = plane.directed_edges().filter(is_side).collect();
    let mut is_reached = vec![false; plane.num_all_faces()];
    let mut triangles = Vec::new();
    while let Some(edge) = pending.pop() {
        if let Some(face) = edge.face().as_inner()
            && !std::mem::replace(&mut is_reached[face.index()], true)
        {
            triangles.push(face.vertices().map(|vertex| vertex.index() as u32));
            pending.extend(
                face.adjacent_edges()
                    .into_iter()
                    .filter(|edge| !is_side(edge))
                    .map(|edge| edge.rev()),
            );
        }
    }
    triangles
}

fn check_brace(relief: &Relief, brace: &Brace) -> Result<(), Invalid> {
    let corners = footprint(brace, 3.0 * BRACE_DRAFT);
    let outline = eigentone_model::Contour::Polygon(eigentone_model::Polygon {
        points_mm: corners.map(|corner| (corner * 1e3).into()).into(),
    });
    let rectangle = eigentone_outline::Region::new("", &outline, &[])?;
    let rims = relief.region.rings.iter().flat_map(eigentone_outline::Ring::sides);
    let mut rim_points =
        rims.flat_map(|[from, to]| eigentone_outline::steps(from, to, brace.width_mm / 4e3));
    match corners.iter().all(|&corner| relief.contains(corner))
        && !rim_points.any(|point| rectangle.contains(point))
    {
        true => Ok(()),
        false => Err(Invalid::new(
            "",
            "must lie wholly under the sheet, clear of its outline and its holes",
        )
        .at(brace.from_mm)),
    }
}

/// The inner face of a bend whose radius is under half of the thickness would fold over.
fn check_bend(relief: &Relief, place_m: Point, size_m: f64) -> Result<(), Invalid> {
    let slope = [Point::x(), Point::y()].map(|way| {
        (relief.height_m(place_m + way * size_m / 2.0)
            - relief.height_m(place_m - way * size_m / 2.0))
            / size_m
    });
    let bend = curvature(|at| relief.height_m(at), place_m, size_m / 2.0)
        / (1.0 + Point::from(slope).norm_squared()).powf(1.5);
    match bend * relief.thickness_m(place_m) < 1.6 {
        true => Ok(()),
        false => Err(Invalid::new(
            "form",
            format!("bends too sharply for its thickness at {}", eigentone_outline::in_mm(place_m)),
        )
        .at((place_m * 1e3).into())),
    }
}

fn wall_rows(relief: &Relief, max_m: f64) -> Result<usize, Invalid> {
    let Some(wall_mm) = relief.form.wall_mm else { return Ok(0) };
    let outline = &relief.region.rings[0];
    let thickest_mm = outline
        .points()
        .iter()
        .map(|&place_m| 1e3 * relief.thickness_m(place_m))
        .fold(0.0, f64::max);
    let min_mm = (2.0 * super::solid::BEND_RADIUS + 0.5) * thickest_mm;
    if (0..outline.points().len()).any(|index| !(-1e-3..1.7).contains(&outline.turn_at(index))) {
        Err(Invalid::new(
            "form.wall_mm",
            "needs an outline with no inward curve, and no corner sharper than a right angle",
        ))
    } else if wall_mm < min_mm {
        Err(Invalid::new(
            "form.wall_mm",
            format!(
                "must be at least {min_mm:.2} mm, to hold the bend; a lower rim belongs in profile_mm"
            ),
        ))
    } else {
        Ok((wall_mm / 1e3 / max_m).ceil().min(200.0) as usize)
    }
}
