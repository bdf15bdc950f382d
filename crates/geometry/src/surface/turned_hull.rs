//! Hulls that are a profile turned about an axis.

use std::f64::consts::PI;

use eigentone_outline::Point;
use nalgebra::Vector3;

use super::hull::{Facet, Hull, Symmetry};
use super::panels::equal_area_factor;

/// The piece straddles the plane of the axis and the next coordinate.
pub(crate) fn about(axis: usize, profile: &[Point], count: usize) -> Hull {
    let angle = PI / count as f64;
    let widening = equal_area_factor(count);
    let corner = |place: Point, side: f64| {
        let (sin, cos) = (side * angle).sin_cos();
        Vector3::ith(axis, place.y)
            + (Vector3::ith((axis + 1) % 3, cos) + Vector3::ith((axis + 2) % 3, sin))
                * (place.x * widening)
    };
    let facet = |ends: &[Point]| {
        Facet::new([
            corner(ends[0], -1.0),
            corner(ends[0], 1.0),
            corner(ends[1], 1.0),
            corner(ends[1], -1.0),
        ])
    };
    let off_axis =
        profile.windows(2).filter(|ends| ends[0] != ends[1] && ends[0].x + ends[1].x > 0.0);
    Hull {
        facets: off_axis.map(facet).collect(),
        symmetry: Symmetry::Turns { axis, count },
        is_thin: false,
        within_m: Vec::new(),
        girth_m: 0.0,
    }
}

impl Hull {
    /// A profile in (r, z), with the air on its right, turned about z in `count` steps. It gives
    /// the tests spheres and pistons, whose fields are known.
    pub fn of_profile(profile: &[Point], count: usize) -> Self {
        about(2, profile, count)
    }
}
