//! Whether one part is another at a different size.

use std::mem::discriminant;

use eigentone_outline::{Point, Region};
use nalgebra::Vector3;

use super::Shape;
use super::loads::Effect;
use super::part::Part;

/// Places may differ by this share of the size, and other figures by ten times as much of themselves.
/// That passes the rounding of dimensions to 0.0001 mm.
const CLOSE: f64 = 2e-6;

/// How the second of two parts is the first, made larger and moved.
#[derive(Debug, Clone, Copy)]
pub struct Likeness {
    /// What multiplies its lengths.
    pub size: f64,
    /// The same for a sheet's thickness or a line's section, and for any other shape equal to `size`.
    pub thickness: f64,
    /// What is then added to each point.
    pub shift_m: Vector3<f64>,
    /// What multiplies its added masses, if it has any.
    pub masses: Option<f64>,
}

impl Likeness {
    /// Whether two figures are one, as nearly as those of like parts are.
    pub fn is_close(a: f64, b: f64) -> bool {
        (a - b).abs() <= 10.0 * CLOSE * a.abs()
    }

    /// None unless they have one theory and one shape, and are held and weighted alike.
    pub fn of(first: &Part, second: &Part) -> Option<Self> {
        let [(low, reach_m), (other_low, other_reach_m)] = [first, second].map(|part| {
            let [low, high] = part.shape.bounds_m();
            (low, high.x - low.x)
        });
        let size = other_reach_m / reach_m;
        let mut shift_m = other_low - low * size;
        match first.shape {
            Shape::Sheet(_) => shift_m.z = 0.0,
            Shape::Revolved(_) => (shift_m.x, shift_m.y) = (0.0, 0.0),
            _ => shift_m = Vector3::zeros(),
        }
        let is_scaled = |a: f64, b: f64| Self::is_close(a * size, b);
        let is_near = |a: f64, b: f64| (a * size - b).abs() <= CLOSE * other_reach_m;
        let is_moved = |a: Point, b: Point, shift_m: Point| {
            (0..2).all(|at| is_near(a[at], b[at] - shift_m[at]))
        };
        let is_like = |a: &Region, b: &Region, shift_m: Point| {
            all_pairs(&a.rings, &b.rings, |a, b| {
                a.holds == b.holds
                    && all_pairs(&a.points, &b.points, |&a, &b| is_moved(a, b, shift_m))
            })
        };

        let (thickness, is_alike) = match (&first.shape, &second.shape) {
            (Shape::Line(a), Shape::Line(b)) => {
                let thickness = b.across_m[1] / a.across_m[1];
                let is_section = Self::is_close(a.area_m2 * thickness.powi(2), b.area_m2)
                    && Self::is_close(a.second_moment_m4 * thickness.powi(4), b.second_moment_m4);
                let is_held =
                    all_pairs(&a.supports, &b.supports, |a, b| a.1 == b.1 && is_near(a.0, b.0));
                (thickness, is_section && is_held && a.is_thick == b.is_thick)
            }
            (Shape::Sheet(a), Shape::Sheet(b)) => {
                let radii_m = [a, b].map(|own| own.theory.dome().map_or(0.0, |dome| dome.radius_m));
                let [kind, other] =
                    [a, b].map(|own| (discriminant(&own.theory), own.theory.shears()));
                let is_shape = is_scaled(radii_m[0], radii_m[1])
                    && is_like(&a.region, &b.region, shift_m.xy());
                (b.thickness_m / a.thickness_m, kind == other && is_shape)
            }
            (Shape::Revolved(a), Shape::Revolved(b)) => {
                (size, is_like(&a.region, &b.region, shift_m.xz()))
            }
            (Shape::Bar(a), Shape::Bar(b)) => {
                let is_cut = all_pairs(&a.underside, &b.underside, |a, b| {
                    is_near(a[0], b[0]) && is_scaled(a[1], b[1])
                });
                (size, is_cut && a.faces == b.faces && is_scaled(a.width_m, b.width_m))
            }
            (Shape::Solid(a), Shape::Solid(b)) => {
                let is_bored = all_pairs(&a.bores, &b.bores, |a, b| {
                    let is_placed = is_moved(a.centre_m.into(), b.centre_m.into(), Point::zeros());
                    is_placed && a.across == b.across && is_scaled(a.radius_m, b.radius_m)
                });
                (
                    size,
                    is_bored
                        && a.faces == b.faces
                        && all_pairs(&a.size_m, &b.size_m, |&a, &b| is_scaled(a, b)),
                )
            }
            _ => return None,
        };

        let mut masses = None;
        let patch_shift_m =
            if matches!(first.shape, Shape::Revolved(_)) { shift_m.xz() } else { shift_m.xy() };
        let is_loaded = all_pairs(&first.loads, &second.loads, |a, b| {
            let [from, to] = [a, b].map(|load| Point::from(load.patch.centre_m()));
            let is_same = match (a.effect, b.effect) {
                (Effect::Mass(a), Effect::Mass(b)) => {
                    Self::is_close(*masses.get_or_insert(b / a), b / a)
                }
                (Effect::Pin(_), Effect::Pin(_)) | (Effect::Clamp, Effect::Clamp) => true,
                _ => false,
            };
            is_same
                && is_moved(from, to, patch_shift_m)
                && is_scaled(a.patch.radius_mm, b.patch.radius_mm)
        });
        (is_alike && is_loaded).then_some(Self { size, thickness, shift_m, masses })
    }
}

fn all_pairs<T>(first: &[T], second: &[T], mut is_alike: impl FnMut(&T, &T) -> bool) -> bool {
    first.len() == second.len() && first.iter().zip(second).all(|(a, b)| is_alike(a, b))
}
