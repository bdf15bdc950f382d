//! An ensemble's bodies, laid out as an instrument. Nothing here solves.

use std::f64::consts::FRAC_PI_2;
use std::ops::Range;

use eigentone_instrument::ModeShapes;
use eigentone_instrument::ensemble::NoteView;
use eigentone_model::{DEFAULT_A4_HZ, Design, Ensemble, ExtremeByValue, Note, Set};
use nalgebra::{Isometry3, Similarity3, Vector2, Vector3};

use super::camera::Framing;
use super::finish::Finish;
use super::fittings::Fittings;
use super::mesh::{Mesh, Scale};
use crate::piano::is_black;

/// No more bodies than this are drawn.
pub(crate) const MAX_BODIES: usize = 400;
/// The vertices of a design that is pictured alone.
const LONE_VERTICES: usize = 3000;
/// The gap between two bodies, as a share of their width.
const GAP: f64 = 0.2;
/// Sets are put side by side until they are about this many times as wide as they are deep.
const ASPECT: f64 = 3.0;
/// A set that is far smaller than another is magnified to this share of that set's size, so that it can be seen.
const MIN_SET_SHARE: f64 = 0.6;
/// A set of more bodies than this, with sharps among them, has two rows as a keyboard does.
const MIN_KEYBOARD: usize = 8;
/// The size at which a table of modes, which has no shape, is drawn.
const TABLE_M: [f64; 3] = [0.04, 0.12, 0.008];

/// Some bodies as one mesh with a radius of 1.
pub(crate) struct Layout {
    pub(crate) mesh: Mesh,
    pub(crate) scale: Scale,
    pub(crate) framing: Framing,
    pub(crate) bodies: Vec<PlacedBody>,
}

/// One member of an ensemble, in its place.
pub(crate) struct PlacedBody {
    pub(crate) set: usize,
    pub(crate) member: usize,
    /// From the body's own metres to the layout's.
    pub(crate) placement: Similarity3<f64>,
    /// The vertices of the body's skin in the layout's mesh.
    pub(crate) skin: Range<usize>,
    /// The box round the body's skin, in its own metres.
    pub(crate) bounds_m: [Vector3<f64>; 2],
}

/// A body with its fittings, before it has a place.
struct LooseBody {
    member: usize,
    note: Note,
    mesh: Mesh,
    skin_vertices: usize,
    bounds_m: [Vector3<f64>; 2],
    /// Centres the body and its fittings over the origin, with a long body pointing away from the player.
    upright: Isometry3<f64>,
    /// The width and the depth that the upright body takes up.
    footprint_m: [f64; 2],
}

/// A set's bodies, each with its place from the set's front left corner.
struct LaidSet {
    bodies: Vec<(LooseBody, Vector3<f64>)>,
    /// The set's width and depth.
    size_m: Vector2<f64>,
    /// The factor that has been applied to the places and the size, and is due to each body.
    magnification: f64,
}

impl LaidSet {
    fn new(set: &Set, max_bodies: usize) -> Self {
        let mut loose: Vec<_> = (0..set.members.len())
            .take(max_bodies)
            .filter_map(|member| LooseBody::new(set, member))
            .collect();
        loose.sort_by_key(|body| body.note);
        let places_m = places_m(&loose);
        let corners_m = |side: f64| {
            loose.iter().zip(&places_m).map(move |(body, place_m)| {
                place_m.xy() + Vector2::from(body.footprint_m) * side / 2.0
            })
        };
        let low_m = corners_m(-1.0).reduce(|a, b| a.inf(&b)).unwrap_or_default();
        let high_m = corners_m(1.0).reduce(|a, b| a.sup(&b)).unwrap_or_default();
        let from_corner_m = places_m.into_iter().map(|place_m| place_m - low_m.push(0.0));
        Self {
            bodies: loose.into_iter().zip(from_corner_m).collect(),
            size_m: high_m - low_m,
            magnification: 1.0,
        }
    }

    fn magnify_to(&mut self, min_size_m: f64) {
        if self.bodies.is_empty() {
            return;
        }
        self.magnification = (min_size_m / self.size_m.max()).max(1.0);
        self.size_m *= self.magnification;
        self.bodies.iter_mut().for_each(|(_, place_m)| *place_m *= self.magnification);
    }
}

impl Layout {
    /// One design, if it has something to draw.
    pub(crate) fn of_design(design: &Design) -> Option<Self> {
        let shapes = ModeShapes::at_rest(design, LONE_VERTICES)?;
        let pitch_hz = design.contacts.first().map_or(DEFAULT_A4_HZ, |contact| contact.heard_hz());
        let mut mesh = Mesh::skin(&shapes, Finish::of(design.material.as_ref(), design.grain_deg));
        mesh.append(Fittings::of(design, &shapes, pitch_hz));
        Self::new(mesh, Vec::new())
    }

    /// An ensemble's sets side by side, in as many rows as suit a wide picture, unless it has none.
    pub(crate) fn of_ensemble(ensemble: &Ensemble) -> Option<Self> {
        let mut room = MAX_BODIES;
        let lay_out = |set: &Set| {
            let laid = LaidSet::new(set, room);
            room -= laid.bodies.len();
            laid
        };
        let mut sets: Vec<_> = ensemble.sets.iter().map(lay_out).collect();
        let largest_m = sets.iter().map(|set| set.size_m.max()).fold(0.0, f64::max);
        sets.iter_mut().for_each(|set| set.magnify_to(MIN_SET_SHARE * largest_m));
        let widest_m = sets.iter().map(|set| set.size_m.x).fold(0.0, f64::max);
        let deepest_m = sets.iter().map(|set| set.size_m.y).fold(0.0, f64::max);
        let area_m2: f64 = sets.iter().map(|set| set.size_m.x * set.size_m.y).sum();
        let row_m = (ASPECT * area_m2).sqrt().max(widest_m).max(ASPECT * deepest_m);
        let gap_m = GAP * deepest_m;
        let mut mesh = Mesh::default();
        let mut bodies = Vec::new();
        let mut corner_m = Vector3::zeros();
        let mut back_m = 0.0;
        for (index, set) in sets.into_iter().enumerate() {
            if corner_m.x > 0.0 && corner_m.x + set.size_m.x > row_m {
                corner_m = Vector3::y() * (back_m + gap_m);
            }
            for (body, place_m) in set.bodies {
                let placement =
                    Similarity3::from_isometry((corner_m + place_m).into(), set.magnification)
                        * body.upright;
                let skin = mesh.vertices.len()..mesh.vertices.len() + body.skin_vertices;
                mesh.append(body.mesh.placed(&placement));
                bodies.push(PlacedBody {
                    set: index,
                    member: body.member,
                    placement,
                    skin,
                    bounds_m: body.bounds_m,
                });
            }
            back_m = f64::max(back_m, corner_m.y + set.size_m.y);
            corner_m.x += set.size_m.x + gap_m;
        }
        Self::new(mesh, bodies)
    }

    fn new(mut mesh: Mesh, bodies: Vec<PlacedBody>) -> Option<Self> {
        let scale = Scale::round(mesh.bounds()?);
        mesh.scale(scale);
        Some(Self { framing: Framing::of(&mesh)?, mesh, scale, bodies })
    }

    /// The first body whose box a line meets, given the line's two ends in the mesh.
    pub(crate) fn body_at(&self, ends: [Vector3<f32>; 2]) -> Option<&PlacedBody> {
        let entered = self.bodies.iter().filter_map(|body| Some((body, self.entry(body, ends)?)));
        entered.min_by_value(|hit| hit.1).map(|hit| hit.0)
    }

    /// The share of a line at which it enters a body's box, if it does.
    pub(crate) fn entry(&self, body: &PlacedBody, ends: [Vector3<f32>; 2]) -> Option<f64> {
        let ends_m = ends.map(|end| end.cast() * self.scale.radius_m + self.scale.centre_m);
        let [from_m, to_m] =
            ends_m.map(|end_m| body.placement.inverse_transform_point(&end_m.into()).coords);
        let [low, high] =
            body.bounds_m.map(|corner_m| (corner_m - from_m).component_div(&(to_m - from_m)));
        Some(low.inf(&high).max()).filter(|&entry| entry <= low.sup(&high).min())
    }

    /// Where a point of one body is in the mesh.
    pub(crate) fn place(&self, body: &PlacedBody, position_m: Vector3<f64>) -> Vector3<f32> {
        self.scale.of(body.placement.transform_point(&position_m.into()).coords)
    }
}

impl LooseBody {
    fn new(set: &Set, index: usize) -> Option<Self> {
        let member = &set.members[index];
        let design = &member.design;
        let first = member.playable().next()?;
        let finish = Finish::of(design.material.as_ref(), design.grain_deg);
        let shapes = ModeShapes::at_rest(design, NoteView::VERTICES);
        let mut mesh = shapes.as_ref().map_or_else(
            || Mesh::cuboid([Vector3::zeros(), TABLE_M.into()], finish),
            |shapes| Mesh::skin(shapes, finish),
        );
        let bounds_m @ [low_m, high_m] = mesh.bounds()?;
        let skin_vertices = mesh.vertices.len();
        shapes.iter().for_each(|shapes| mesh.append(Fittings::of(design, shapes, first.hz())));
        if set.disabled || member.disabled {
            mesh.vertices.iter_mut().for_each(|vertex| vertex.colour = [0.03, 0.03, 0.035, 0.0]);
        }
        // Cords reach across to the next bar, so only a board adds to the room that a body needs.
        let [near_m, far_m] = if design.bridge.is_some() { mesh.bounds()? } else { bounds_m };
        let is_long = (high_m - low_m).x > 2.0 * (high_m - low_m).y;
        let centred = Isometry3::from(-((near_m + far_m) / 2.0).xy().push(high_m.z));
        let upright =
            Isometry3::rotation(Vector3::z() * if is_long { -FRAC_PI_2 } else { 0.0 }) * centred;
        let footprint_m = (upright.rotation * (far_m - near_m)).xy().abs().into();
        Some(Self {
            member: index,
            note: first.note,
            mesh,
            skin_vertices,
            bounds_m,
            upright,
            footprint_m,
        })
    }
}

/// The middle of the top of each of a set's bodies, which are in rising order.
fn places_m(bodies: &[LooseBody]) -> Vec<Vector3<f64>> {
    let sharps = bodies.iter().filter(|body| is_black(body.note)).count();
    let is_keyboard = bodies.len() > MIN_KEYBOARD && (1..=bodies.len() / 2).contains(&sharps);
    let mut next_m = 0.0;
    let mut follows_sharp = false;
    let place = |body: &LooseBody| {
        let [width_m, depth_m] = body.footprint_m;
        // A string is given room for a finger.
        let step_m = ((1.0 + GAP) * width_m).max(depth_m / 25.0);
        let is_sharp = is_keyboard && is_black(body.note);
        if std::mem::replace(&mut follows_sharp, is_sharp) && is_sharp {
            next_m += step_m;
        }
        if is_sharp {
            let thickness_m = (body.bounds_m[1] - body.bounds_m[0]).z;
            return Vector3::new(next_m, depth_m / 2.0 + 0.1 * step_m, thickness_m);
        }
        next_m += step_m;
        Vector3::new(next_m - step_m / 2.0, if is_keyboard { -depth_m / 2.0 } else { 0.0 }, 0.0)
    };
    bodies.iter().map(place).collect()
}
