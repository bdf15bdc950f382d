//! The triangles of a block with tunnels, for drawing and for printing.

use std::f64::consts::TAU;

use eigentone_outline::{Fineness, Point, fill, spaced, steps};
use manifold_rust::linalg::Vec3;
use manifold_rust::manifold::Manifold;
use nalgebra::Vector3;

use super::shape::{Bore, SolidShape};
use crate::surface::casting::Triangles;
use crate::surface::panels::{SIDES, SurfacePoint, equal_area_factor, rectangle};
use crate::surface::skin::{Corner, Sample, SkinBuilder};

pub(super) fn add_block(builder: &mut SkinBuilder, block: &SolidShape, fineness: Fineness) {
    let size_m = Vector3::from(block.size_m);
    let corner = |position_m: Vector3<f64>, normal: Vector3<f64>| {
        let position_m = position_m.sup(&Vector3::zeros()).inf(&size_m);
        Corner {
            point: SurfacePoint { position_m, normal },
            fractions: position_m.component_div(&size_m),
            sample: Sample::upright(position_m),
        }
    };
    let sides = (TAU / (2.0 * fineness.turn).min(0.4)) as usize;
    let rim = |bore: &Bore, step: usize| {
        let (sin, cos) = (TAU * (step % sides) as f64 / sides as f64).sin_cos();
        Point::from(bore.centre_m) + Point::new(cos, sin) * bore.radius_m
    };

    for (axis, across) in [[1, 2], [0, 2], [0, 1]].into_iter().enumerate() {
        let in_block = |point: Point, depth_m: f64| {
            Vector3::ith(across[0], point.x)
                + Vector3::ith(across[1], point.y)
                + Vector3::ith(axis, depth_m)
        };
        let far = Point::from(across.map(|other| size_m[other]));
        let (along, crossing): (Vec<_>, Vec<&Bore>) =
            block.bores.iter().partition(|bore| bore.across == across);

        for (side, depth_m) in [(-1.0, 0.0), (1.0, size_m[axis])] {
            let mut rings = vec![spaced(&rectangle(Point::zeros(), far), fineness)];
            let mouth = |bore: &&Bore| {
                (0..sides).map(|step| rim(bore, step).sup(&Point::zeros()).inf(&far)).collect()
            };
            rings.extend(along.iter().map(mouth));
            // A tunnel that breaks through this face leaves a slot in it.
            for (bore, way) in crossing.iter().flat_map(|bore| [(bore, 0), (bore, 1)]) {
                for edge_m in bore.chord(across[way], axis, depth_m).into_iter().flatten() {
                    let from = Point::ith(way, edge_m);
                    let to = from + Point::ith(1 - way, far[1 - way]);
                    rings.push(steps(from, to, fineness.size_m).chain([to]).collect());
                }
            }
            let (points, triangles) =
                fill(&rings, fineness.size_m, |point| block.contains(in_block(point, depth_m)));
            let on_face =
                |&point: &Point| corner(in_block(point, depth_m), Vector3::ith(axis, side));
            builder.face(&points.iter().map(on_face).collect::<Vec<_>>(), triangles);
        }

        let pieces = (2.0 * size_m[axis] / fineness.size_m).ceil();
        for bore in along {
            let centre = Point::from(bore.centre_m);
            let on_wall = |step: usize, piece: usize| {
                let point = rim(bore, step);
                let depth_m = size_m[axis] * piece as f64 / pieces;
                corner(in_block(point, depth_m), in_block(centre - point, 0.0) / bore.radius_m)
            };
            let is_wall = |middle_m: Vector3<f64>| {
                let outward = Point::from(across.map(|other| middle_m[other])) - centre;
                let behind = centre + outward.normalize() * (1.001 * bore.radius_m);
                // Wall that lay outside the block has been pressed flat on it, and would be a lid.
                outward.norm() > 0.95 * bore.radius_m
                    && block.contains(in_block(behind, middle_m[axis]))
            };
            builder.grid([sides + 1, pieces as usize + 1], on_wall, is_wall);
        }
    }
}

/// The block as one closed surface, with its tunnels taken out of it.
pub(super) fn drilled(block: &SolidShape) -> Triangles {
    let [x, y, z] = block.size_m;
    let mut solid = Manifold::cube(Vec3::new(x, y, z), false);
    for (index, bore) in block.bores.iter().enumerate() {
        let axis = 3 - bore.across[0] - bore.across[1];
        let length_m = block.size_m[axis];
        let radius_m = bore.radius_m * equal_area_factor(SIDES);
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
