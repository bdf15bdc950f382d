//! A body as one closed surface that is true to size, for printing or milling.

use std::collections::HashSet;
use std::f64::consts::TAU;

use eigentone_outline::{Fineness, Point, fill_within, spaced};
use manifold_rust::linalg::Vec3;
use manifold_rust::manifold::Manifold;
use nalgebra::Vector3;

use crate::shape::Shape;
use crate::shape::revolved::RevolvedShape;
use crate::shape::sheet::SheetShape;
use crate::shape::solid::SolidShape;
use crate::shape::surface::{SIDES, circle, rectangle, swell, turned};

/// The side of a triangle on a dome, over its radius and over the size of its plan.
const DOME_STEP: [f64; 2] = [0.02, 0.02];

/// Anticlockwise, seen from outside. Neighbours have equal corners.
pub type Triangles = Vec<[Vector3<f64>; 3]>;

impl Shape {
    /// At least how many triangles its casting has. A sheet has two on its wall and two on its
    /// faces for each point of its edge.
    pub fn least_casting_count(&self) -> usize {
        let Self::Sheet(sheet) = self else { return 0 };
        (4 * crate::Surface::view(sheet).rings.iter().map(Vec::len).sum::<usize>())
            .saturating_sub(4)
    }

    /// Its material as it was drawn, whatever holds it.
    pub fn casting_m(&self) -> Triangles {
        match self {
            Self::Sheet(sheet) => of_sheet(sheet),
            Self::Revolved(body) => of_revolved(body),
            Self::Solid(block) => of_block(block),
            Self::Bar(bar) => prism(&[bar.side_view_m()], f64::INFINITY, |place, share| {
                Vector3::new(place.x, (0.5 - share) * bar.width_m, place.y)
            }),
            Self::Line(line) => {
                let half_m = Point::from(line.across_m) / 2.0;
                let round = |share: f64| circle(Point::zeros(), share * half_m.x * swell(SIDES));
                let rings = match line.hollow {
                    None => vec![rectangle(-half_m, half_m)],
                    Some(bore) if bore < 1e-4 => vec![round(1.0)],
                    Some(bore) => vec![round(1.0), round(bore)],
                };
                prism(&rings, f64::INFINITY, |place, share| {
                    Vector3::new(share * line.length_m, place.x, place.y)
                })
            }
        }
    }
}

/// A figure, swept from 0 to 1 by a map that keeps its handedness.
fn prism(rings: &[Vec<Point>], size_m: f64, map: impl Fn(Point, f64) -> Vector3<f64>) -> Triangles {
    let (points, faces) = fill_within(rings, size_m);
    let sides = || faces.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let all: HashSet<_> = sides().collect();
    let ends = faces
        .iter()
        .flat_map(|&[a, b, c]| [[(a, 1.0), (b, 1.0), (c, 1.0)], [(c, 0.0), (b, 0.0), (a, 0.0)]]);
    let walls = sides()
        .filter(|&[a, b]| !all.contains(&[b, a]))
        .flat_map(|[a, b]| [[(a, 0.0), (b, 0.0), (b, 1.0)], [(a, 0.0), (b, 1.0), (a, 1.0)]]);
    ends.chain(walls).map(|own| own.map(|(at, share)| map(points[at], share))).collect()
}

fn of_sheet(sheet: &SheetShape) -> Triangles {
    let (mut rings, dome) = (crate::Surface::view(sheet).rings, sheet.theory.dome());
    let size_m = dome.map_or(f64::INFINITY, |dome| {
        (DOME_STEP[0] * dome.radius_m).min(DOME_STEP[1] * sheet.region.size_m())
    });
    if dome.is_some() {
        rings = rings.iter().map(|ring| spaced(ring, Fineness { size_m, turn: 0.0 })).collect();
    }
    prism(&rings, size_m, |place, share| {
        let up = sheet.theory.normal(place);
        sheet.mid_surface(place) + up * ((share - 0.5) * sheet.thickness_m)
    })
}

fn of_revolved(body: &RevolvedShape) -> Triangles {
    let corner = |place: Point, step: usize| {
        turned(
            Point::new(place.x * swell(SIDES), place.y),
            TAU * (step % SIDES) as f64 / SIDES as f64,
        )
    };
    let band = |[from, to]: [Point; 2]| {
        (0..SIDES).flat_map(move |step| {
            let [a, b, c, d] = [(from, step), (from, step + 1), (to, step + 1), (to, step)]
                .map(|(place, step)| corner(place, step));
            [(from.x > 0.0).then_some([a, b, c]), (to.x > 0.0).then_some([a, c, d])]
        })
    };
    body.sides().into_iter().flat_map(band).flatten().collect()
}

fn of_block(block: &SolidShape) -> Triangles {
    let [x, y, z] = block.size_m;
    let mut solid = Manifold::cube(Vec3::new(x, y, z), false);
    for (index, bore) in block.bores.iter().enumerate() {
        let axis = 3 - bore.across[0] - bore.across[1];
        let (length_m, radius_m) = (block.size_m[axis], bore.radius_m * swell(SIDES));
        // Each is turned by its own odd angle, so that no corner lies on a face or on another's.
        let twist_deg = 360.0 / SIDES as f64 * (0.381_966 * (index + 1) as f64).fract();
        let mut middle_m = [length_m / 2.0; 3];
        (middle_m[bore.across[0]], middle_m[bore.across[1]]) = (bore.centre_m[0], bore.centre_m[1]);
        let [x_deg, y_deg] = [[0.0, 90.0], [90.0, 0.0], [0.0, 0.0]][axis];
        let drill =
            Manifold::cylinder_centered(2.0 * length_m, radius_m, radius_m, SIDES as i32, true)
                .rotate(0.0, 0.0, twist_deg)
                .rotate(x_deg, y_deg, 0.0)
                .translate(Vec3::new(middle_m[0], middle_m[1], middle_m[2]));
        solid = solid.difference(&drill);
    }
    let mesh = solid.get_mesh_gl64(-1);
    let corner = |at: u64| Vector3::from_row_slice(&mesh.vert_properties[3 * at as usize..][..3]);
    mesh.tri_verts.as_chunks().0.iter().map(|corners: &[u64; 3]| corners.map(corner)).collect()
}
