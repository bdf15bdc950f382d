//! All that belongs to a body and is drawn still: supports, masses, cords, resonators, a board and sympathetic strings.

use std::f64::consts::{PI, TAU};

use eigentone_instrument::ModeShapes;
use eigentone_instrument::cord_holes::{Carrier, depth_mm};
use eigentone_instrument::voicing::{resonator_profile_m, resonators};
use eigentone_model::{
    Bridge, Bridging, Design, ExtremeByValue, Grip, MountKind, Resonator, Strike,
};
use eigentone_sketch::{Chain, Facing, FixtureMark, Handle, Mm, Plan};
use nalgebra::{Similarity3, Vector3};

use super::finish::Finish;
use super::mesh::Mesh;

/// The outermost nodes of a plain free bar, where cords go until holes are placed.
const PLAIN_NODES: [f64; 2] = [0.224, 0.776];
/// A mass is drawn as a brass cylinder that is as tall as its radius.
const BRASS_KG_M3: f64 = 8500.0;
/// The vertices of a board, or of all the sympathetic strings.
const VERTICES: usize = 600;
/// A long boundary is drawn in about this many straight pieces.
const RIM_PIECES: usize = 48;

/// A design with its skin.
pub(crate) struct Fittings<'a> {
    design: &'a Design,
    shapes: &'a ModeShapes,
    /// The body's note, which its tubes and sympathetic strings are sized by.
    pitch_hz: f64,
    low_m: Vector3<f64>,
    high_m: Vector3<f64>,
    /// The thickness of a thin fitting, which suits the body's size.
    gauge_m: f64,
}

impl<'a> Fittings<'a> {
    /// The fittings of a valid design, in metres.
    pub(crate) fn of(design: &'a Design, shapes: &'a ModeShapes, pitch_hz: f64) -> Mesh {
        let parts = (0..).map_while(|part| shapes.part_bounds_m(part));
        let bounds = parts.reduce(|a, b| [a[0].inf(&b[0]), a[1].sup(&b[1])]);
        let Some([low_m, high_m]) = bounds.filter(|_| design.body.has_shape()) else {
            return Mesh::default();
        };
        let fittings = Self {
            design,
            shapes,
            pitch_hz,
            low_m,
            high_m,
            gauge_m: 0.01 * (high_m - low_m).norm(),
        };
        let mut mesh = fittings.carriers();
        if !design.supports.is_empty() || !design.masses.is_empty() || design.cavity().is_some() {
            let plan = Plan::of(design, Facing::of_fixtures(&design.body));
            plan.marks.iter().for_each(|mark| mesh.append(fittings.fixture(&plan, mark)));
            design
                .cavity()
                .into_iter()
                .for_each(|cavity| mesh.append(fittings.cavity(&plan, cavity)));
        }
        design
            .resonators
            .iter()
            .filter_map(|resonator| fittings.resonator(resonator))
            .for_each(|tube| mesh.append(tube));
        design.bridge.iter().for_each(|bridge| mesh.append(fittings.bridge(bridge)));
        mesh
    }

    /// A point of the plan, at the bottom and at the top of the body there.
    fn span_m(&self, plan: &Plan, point: Mm) -> [Vector3<f64>; 2] {
        let [across_m, up_m] = ((point - plan.project(Vector3::zeros())) / 1e3).into();
        if plan.facing != Facing::Top {
            return [Vector3::new(across_m, 0.0, up_m); 2];
        }
        let at_m = Vector3::new(across_m, up_m, 0.0);
        let places = || self.shapes.skin.vertices.iter().map(|vertex| vertex.position_m);
        let nearest_m =
            places().map(|place| (place - at_m).xy().norm()).fold(f64::INFINITY, f64::min);
        let heights = || {
            places()
                .filter(|place| (place - at_m).xy().norm() <= nearest_m + 3.0 * self.gauge_m)
                .map(|place| place.z)
        };
        [heights().fold(f64::INFINITY, f64::min), heights().fold(f64::NEG_INFINITY, f64::max)]
            .map(|z| at_m + Vector3::z() * z)
    }

    fn fixture(&self, plan: &Plan, mark: &FixtureMark) -> Mesh {
        let gauge_m = self.gauge_m;
        let up_m = Vector3::z() * gauge_m;
        let is_line = self.design.body.layout().line_length_mm().is_some();
        if mark.points.len() != 1 && !is_line {
            return self.held_rim(plan, mark);
        }
        let point = mark.points.iter().sum::<Mm>() / mark.points.len() as f64;
        let [bottom_m, top_m] = self.span_m(plan, point);
        let radius_m = (mark.radius_mm / 1e3).max(gauge_m);
        match (mark.handle, mark.grip) {
            (Handle::Mass(index), _) => {
                let size_m = (self.design.masses[index].mass_g / 1e3 / BRASS_KG_M3 / PI)
                    .cbrt()
                    .clamp(gauge_m, 10.0 * gauge_m);
                Mesh::rod([top_m, top_m + Vector3::z() * size_m], size_m, Finish::BRASS)
            }
            _ if plan.facing != Facing::Top => {
                let profile_m = [
                    [0.0, -gauge_m],
                    [top_m.x + gauge_m, -gauge_m],
                    [top_m.x + gauge_m, gauge_m],
                    [0.0, gauge_m],
                ];
                Mesh::turned(Vector3::z() * top_m.z, Vector3::z(), &profile_m, Finish::CLAMP)
            }
            (_, Some(Grip::Clamped)) if is_line => {
                let half_m = Vector3::new(
                    2.0 * gauge_m,
                    (self.high_m - self.low_m).y / 2.0 + 2.0 * gauge_m,
                    2.5 * gauge_m,
                );
                Mesh::cuboid([bottom_m - half_m, top_m + half_m], Finish::CLAMP)
            }
            (_, Some(Grip::Clamped)) => {
                Mesh::rod([bottom_m - 8.0 * up_m, top_m + up_m], radius_m, Finish::CLAMP)
            }
            _ => Mesh::turned(
                bottom_m,
                -Vector3::z(),
                &[[0.0, 0.0], [radius_m + gauge_m / 2.0, 3.0 * gauge_m], [0.0, 3.0 * gauge_m]],
                Finish::CLAMP,
            ),
        }
    }

    /// A hoop along a boundary that is held.
    fn held_rim(&self, plan: &Plan, mark: &FixtureMark) -> Mesh {
        let points = mark
            .points
            .iter()
            .step_by(mark.points.len() / (2 * RIM_PIECES) + 1)
            .chain(mark.points.last());
        let mut points_m: Vec<_> = points
            .map(|&point| self.span_m(plan, point))
            .map(|[bottom, top]| (bottom + top) / 2.0)
            .collect();
        if plan.facing != Facing::Top {
            let Some(&held_m) = points_m.iter().max_by_value(|point| point.x) else {
                return Mesh::default();
            };
            let angles =
                (0..=RIM_PIECES).map(|piece| (TAU * piece as f64 / RIM_PIECES as f64).sin_cos());
            points_m = angles
                .map(|(sin, cos)| Vector3::new(held_m.x * cos, held_m.x * sin, held_m.z))
                .collect();
        }
        points_m.dedup();
        let radius_m = self.gauge_m * if mark.grip == Some(Grip::Clamped) { 1.1 } else { 0.7 };
        let piece = |&[from_m, to_m]: &[Vector3<f64>; 2]| {
            let overlap_m = (to_m - from_m).normalize() * radius_m / 4.0;
            Mesh::turned(
                from_m - overlap_m,
                to_m - from_m,
                &[[radius_m, 0.0], [radius_m, (to_m - from_m).norm() + radius_m / 2.0]],
                Finish::CLAMP,
            )
        };
        points_m.array_windows().map(piece).collect()
    }

    /// The cords or felts under a bar's nodes, and a pad for each mount that has a place.
    fn carriers(&self) -> Mesh {
        let &Self { design, low_m, high_m, gauge_m, .. } = self;
        let holes = design.cord_holes.as_ref().filter(|_| design.is_drilled());
        let is_carried = holes.is_some() || design.mounts.iter().any(|mount| mount.at.is_none());
        let carrier = Carrier::of(design).filter(|_| is_carried);
        let nodes =
            holes.map_or(&PLAIN_NODES[..carrier.map_or(0, Carrier::node_count)], |holes| &holes.at);
        let radius_m = holes.map_or(0.002, |holes| holes.diameter_mm / 2.5e3).min(gauge_m);
        let at_node = |&node: &f64| {
            let x = low_m.x + node * (high_m - low_m).x;
            let depth_m = depth_mm(design, node) / 1e3;
            let ends_m = [low_m.y - 0.008, high_m.y + 0.008]
                .map(|y| Vector3::new(x, y, high_m.z - depth_m / 2.0));
            Some(match carrier? {
                Carrier::Cords => Mesh::rod(ends_m, radius_m, Finish::CORD),
                Carrier::Felts => {
                    let corners_m = [
                        ends_m[0] - Vector3::new(0.005, 0.0, depth_m / 2.0 + 0.006),
                        ends_m[1] + Vector3::new(0.005, 0.0, -depth_m / 2.0),
                    ];
                    Mesh::cuboid(corners_m, Finish::FELT)
                }
                Carrier::Hook => {
                    let hook_m = Vector3::new(
                        low_m.x - 6.0 * gauge_m,
                        (low_m + high_m).y / 2.0,
                        ends_m[0].z,
                    );
                    [ends_m, [ends_m[0], hook_m], [ends_m[1], hook_m]]
                        .into_iter()
                        .map(|ends_m| Mesh::rod(ends_m, radius_m, Finish::CORD))
                        .collect()
                }
            })
        };
        let pads = design.mounts.iter().filter_map(|mount| {
            let at_m = place_m(self.shapes, &mount.place()?)?;
            let finish = if mount.kind == MountKind::Felt { Finish::FELT } else { Finish::CORD };
            Some(Mesh::rod(
                [at_m - Vector3::z() * gauge_m, at_m + Vector3::z() * gauge_m],
                2.0 * gauge_m,
                finish,
            ))
        });
        nodes.iter().filter_map(at_node).chain(pads).collect()
    }

    /// A tube or a box under its part. It lies just inside the walls that the pressure is painted on.
    fn resonator(&self, resonator: &Resonator) -> Option<Mesh> {
        let [low_m, high_m] = self
            .shapes
            .part_bounds_m(resonator.part.unwrap_or(0))
            .filter(|_| !resonator.is_sealed())?;
        let sized = resonators::sized(resonator, 1e3 * (high_m - low_m).xy().min(), self.pitch_hz);
        let [x, y] = resonator.at.unwrap_or([0.5; 2]);
        let mouth_m = low_m + (high_m - low_m).component_mul(&Vector3::new(x, y, 0.0))
            - Vector3::z() * sized.gap_mm? / 1e3;
        let mut profile_m: Vec<_> = resonator_profile_m(&sized, (self.high_m - self.low_m).norm())
            .iter()
            .map(|point| [0.97 * point[0], point[1]])
            .collect();
        let is_straight = |[a, b, c]: &[[f64; 2]; 3]| a[0] == b[0] && b[0] == c[0];
        while let Some(index) = profile_m.array_windows().position(is_straight) {
            profile_m.remove(index + 1);
        }
        Some(Mesh::turned(mouth_m, -Vector3::z(), &profile_m, Finish::TUBE))
    }

    /// The walls and the floor of a cavity.
    fn cavity(&self, plan: &Plan, cavity: &Resonator) -> Mesh {
        let [low, high] = plan.bounds;
        let outline = match (&cavity.outline, plan.figures.first()) {
            (Some(contour), _) => Chain::of(contour).points(),
            (None, Some(figure)) if self.design.body.part_count() == 1 => figure.points.clone(),
            _ => vec![low, Mm::new(high.x, low.y), high, Mm::new(low.x, high.y)],
        };
        let origin = plan.project(Vector3::zeros());
        let middle = (low + high) / 2.0;
        let ring = |share: f64, depth_m: f64| -> Vec<_> {
            // A corner is given twice, so that its two walls are shaded apart.
            let points = outline.iter().flat_map(|&point| {
                std::iter::repeat_n(point, if outline.len() < 12 { 2 } else { 1 })
            });
            points
                .map(|point| {
                    ((middle + (point - middle) * share - origin) / 1e3)
                        .push(self.low_m.z - depth_m)
                })
                .collect()
        };
        let depth_m = cavity.depth_mm.unwrap_or_default() / 1e3;
        let finish = if self.design.has_grain() {
            Finish { colour: [0.25, 0.11, 0.05], ..Finish::of(self.design.material.as_ref(), None) }
        } else {
            Finish::COPPER
        };
        [[ring(0.99, 0.0), ring(0.99, depth_m)], [ring(0.99, depth_m), ring(0.0, depth_m)]]
            .into_iter()
            .map(|rings| Mesh::band(rings, finish))
            .collect()
    }

    /// The bridge, any board under it, and the sympathetic strings or tines beside the played one.
    fn bridge(&self, bridge: &Bridge) -> Mesh {
        let &Self { design, low_m, high_m, gauge_m, .. } = self;
        let is_tine = design.body.capabilities().bridging == Some(Bridging::Supports);
        let held_m = design
            .supports
            .first()
            .and_then(|support| support.patch())
            .map_or(low_m.x, |patch| patch.centre_m()[0]);
        let root_m = Vector3::new(
            if is_tine { held_m } else { high_m.x },
            (low_m + high_m).y / 2.0,
            low_m.z,
        );
        let spacing_m = (1.6 * (high_m - low_m).y).max(2.5 * gauge_m);
        let sympathetic = ModeShapes::at_rest(design, VERTICES / bridge.sympathetic.len().max(1))
            .filter(|_| !bridge.sympathetic.is_empty());
        let mut mesh = Mesh::default();
        for (shapes, (index, note)) in
            sympathetic.iter().cycle().zip(bridge.sympathetic.iter().enumerate())
        {
            // A string's pitch goes as one over its length, and a tine's as the square of that.
            let stretch = (self.pitch_hz / note.default_hz()).powf(if is_tine { 0.5 } else { 1.0 });
            let placed = |at_m: Vector3<f64>| {
                Vector3::new(
                    root_m.x + (at_m.x - root_m.x) * stretch,
                    at_m.y + (index + 1) as f64 * spacing_m,
                    at_m.z,
                )
            };
            let points_m = shapes.skin.vertices.iter().map(|vertex| placed(vertex.position_m));
            mesh.append(Mesh::surface(
                points_m,
                shapes.skin.triangles.clone(),
                Finish::of(design.material.as_ref(), None),
            ));
        }
        let height_m = 4.0 * gauge_m;
        let far_m = Vector3::new(gauge_m, (bridge.sympathetic.len() as f64 + 0.7) * spacing_m, 0.0);
        let near_m = Vector3::new(gauge_m, 0.7 * spacing_m, height_m);
        mesh.append(Mesh::cuboid([root_m - near_m, root_m + far_m], Finish::CORD));
        if let Some(board) = &bridge.board
            && let Some(shapes) = ModeShapes::at_rest(board, VERTICES)
            && let Some(foot_m) =
                place_m(&shapes, &board.default_strike().unwrap_or_else(Strike::off_centre))
        {
            let mut board_mesh =
                Mesh::skin(&shapes, Finish::of(board.material.as_ref(), board.grain_deg));
            board_mesh.append(Fittings::of(board, &shapes, self.pitch_hz));
            mesh.append(board_mesh.placed(&Similarity3::from_isometry(
                (root_m - Vector3::z() * height_m - foot_m).into(),
                1.0,
            )));
        }
        mesh
    }
}

/// The vertex that is nearest to a strike, which needs no solve.
fn place_m(shapes: &ModeShapes, strike: &Strike) -> Option<Vector3<f64>> {
    let [low_m, high_m] = shapes.part_bounds_m(strike.part.unwrap_or(0))?;
    let on_part = shapes
        .skin
        .vertices
        .iter()
        .filter(|vertex| vertex.position_m >= low_m && vertex.position_m <= high_m);
    let nearest = on_part
        .min_by_value(|vertex| (vertex.fractions - Vector3::from(strike.fractions())).norm());
    nearest.map(|vertex| vertex.position_m)
}
