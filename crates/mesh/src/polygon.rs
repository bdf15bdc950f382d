//! The triangles of a polygon in space.

use itertools::Itertools;
use manifold_rust::linalg::Vec2;

use crate::Vector;

/// A polygon with less area than this share of its perimeter squared is a crack, and lies in no one plane.
const CRACK: f64 = 1e-4;

/// A polygon's normal, as long as its area.
pub(crate) fn area_vector(points: &[Vector], corners: &[u32]) -> Vector {
    let from_first = corners.iter().map(|&at| points[at as usize] - points[corners[0] as usize]);
    from_first.tuple_windows().map(|(a, b)| a.cross(&b) / 2.0).sum()
}

/// Whether a polygon is too narrow to be anything but a crack.
pub(crate) fn is_crack(points: &[Vector], corners: &[u32]) -> bool {
    let sides = corners.iter().map(|&at| points[at as usize]).circular_tuple_windows();
    let perimeter: f64 = sides.map(|(a, b)| (b - a).norm()).sum();
    area_vector(points, corners).norm() <= CRACK * perimeter * perimeter
}

/// Triangles whose outer sides are just the polygon's.
pub(crate) fn triangulated(points: &[Vector], corners: &[u32]) -> Vec<[u32; 3]> {
    match *corners {
        [] | [_] | [_, _] => return Vec::new(),
        [a, b, c] => return vec![[a, b, c]],
        _ if is_crack(points, corners) => return zipped(points, corners),
        _ => {}
    }
    let normal = area_vector(points, corners).normalize();
    let across = normal.cross(&Vector::ith(normal.iamin(), 1.0)).normalize();
    let flat = |&at: &u32| {
        Vec2::new(across.dot(&points[at as usize]), normal.cross(&across).dot(&points[at as usize]))
    };
    let triangles =
        manifold_rust::polygon::triangulate(&vec![corners.iter().map(flat).collect()], -1.0, true);
    if triangles.len() + 2 != corners.len() {
        return zipped(points, corners);
    }
    triangles
        .iter()
        .map(|triangle| [triangle.x, triangle.y, triangle.z].map(|at| corners[at as usize]))
        .collect()
}

/// Joins a polygon's two banks from its sharpest corner, always by the shorter rung.
fn zipped(points: &[Vector], corners: &[u32]) -> Vec<[u32; 3]> {
    let count = corners.len();
    let point = |place: usize| points[corners[place % count] as usize];
    let sharpness = |place: usize| {
        (point(place + 1) - point(place)).angle(&(point(place + count - 1) - point(place)))
    };
    let tip = (0..count).min_by(|&a, &b| sharpness(a).total_cmp(&sharpness(b))).unwrap_or(0);
    let (mut ahead, mut behind) = (tip + 1, tip + count - 1);
    let mut triangles = vec![[behind, tip, ahead]];
    while ahead + 1 < behind {
        if (point(ahead + 1) - point(behind)).norm() < (point(behind - 1) - point(ahead)).norm() {
            triangles.push([behind, ahead, ahead + 1]);
            ahead += 1;
        } else {
            triangles.push([behind, ahead, behind - 1]);
            behind -= 1;
        }
    }
    triangles.into_iter().map(|triangle| triangle.map(|place| corners[place % count])).collect()
}
