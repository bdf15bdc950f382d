//! A design as checked shapes in metres, each with its surface and with what is fixed to it.

pub(crate) mod faces;
pub(crate) mod likeness;
pub(crate) mod line;
pub(crate) mod loads;
pub(crate) mod part;
pub(crate) mod patches;
pub(crate) mod revolved;
pub(crate) mod sheet;
pub(crate) mod solid;
pub(crate) mod surface;

use nalgebra::Vector3;

use crate::bar::BarShape;

pub use faces::Faces;
pub use likeness::Likeness;
pub use line::LineShape;
pub use loads::Load;
pub use part::Part;
pub use revolved::RevolvedShape;
pub use sheet::SheetShape;
pub use solid::SolidShape;
pub use surface::{Panel, Surface, SurfacePoint, View};

/// The shape of one connected piece.
#[derive(Debug, Clone)]
#[allow(missing_docs, reason = "each type is documented")]
pub enum Shape {
    Line(LineShape),
    Bar(BarShape),
    Sheet(SheetShape),
    Revolved(RevolvedShape),
    Solid(SolidShape),
}

impl Shape {
    /// Its outside.
    pub fn surface(&self) -> &dyn Surface {
        match self {
            Self::Line(shape) => shape,
            Self::Bar(shape) => shape,
            Self::Sheet(shape) => shape,
            Self::Revolved(shape) => shape,
            Self::Solid(shape) => shape,
        }
    }

    /// The low and the high corner of its bounding box.
    pub fn bounds_m(&self) -> [Vector3<f64>; 2] {
        match self {
            Self::Line(line) => {
                let [width_m, depth_m] = line.across_m.map(|across_m| across_m / 2.0);
                [
                    Vector3::new(0.0, -width_m, -depth_m),
                    Vector3::new(line.length_m, width_m, depth_m),
                ]
            }
            Self::Bar(bar) => {
                let depth_m = bar.underside.iter().map(|point| point[1]).fold(0.0, f64::max);
                [
                    Vector3::new(0.0, -bar.width_m / 2.0, -depth_m),
                    Vector3::new(bar.length_m, bar.width_m / 2.0, 0.0),
                ]
            }
            Self::Sheet(sheet) => {
                let ([low, high], rim) = (sheet.region.bounds(), sheet.region.rings[0].points());
                let foot_m =
                    rim.iter().map(|&point| sheet.mid_surface(point).z).fold(0.0, f64::min);
                [low.push(foot_m - sheet.thickness_m / 2.0), high.push(sheet.thickness_m / 2.0)]
            }
            Self::Revolved(body) => {
                let [low, high] = body.region.bounds();
                [Vector3::new(-high.x, -high.x, low.y), Vector3::new(high.x, high.x, high.y)]
            }
            Self::Solid(solid) => [Vector3::zeros(), solid.size_m.into()],
        }
    }

    /// Of its material, less any clamped discs. A block's tunnels are sampled, to about 0.01 %.
    pub fn volume_m3(&self) -> f64 {
        match self {
            Self::Line(line) => line.area_m2 * line.length_m,
            Self::Bar(bar) => bar.length_m * bar.width_m * bar.mean_thickness_m(),
            Self::Sheet(sheet) => {
                let tilt = sheet.theory.dome().map_or(1.0, |_| {
                    let panels = sheet.panels(sheet.size_m() / 100.0);
                    let sum = |of: fn(&Panel) -> f64| panels.iter().map(of).sum::<f64>();
                    sum(|own| own.area_m2) / sum(|own| own.area_m2 * own.centre.normal.z.abs())
                });
                sheet.region.area_m2() * sheet.thickness_m * tilt
            }
            Self::Revolved(body) => {
                std::f64::consts::TAU * body.region.rings[0].moments().1.x.abs()
            }
            Self::Solid(solid) => {
                const POINTS: u32 = 500_000;
                let inside = self.points_inside(POINTS).count();
                solid.size_m.iter().product::<f64>() * inside as f64 / f64::from(POINTS)
            }
        }
    }

    /// Points on each end of a bar or a beam, with the area that each stands for.
    pub fn end_faces(&self) -> [Vec<(Vector3<f64>, f64)>; 2] {
        [0.0, 1.0].map(|share| match self {
            Self::Line(line) => vec![(Vector3::x() * share * line.length_m, line.area_m2)],
            Self::Bar(bar) => {
                let x = share * bar.length_m;
                let (depth_m, gauss) = (bar.thickness_m_at(x), 12_f64.sqrt().recip());
                let point = |[y, z]: [f64; 2]| {
                    let place =
                        Vector3::new(x, y * gauss * bar.width_m, (z * gauss - 0.5) * depth_m);
                    (place, bar.width_m * depth_m / 4.0)
                };
                [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]].map(point).into()
            }
            _ => Vec::new(),
        })
    }

    /// Those of some points spread through a bar's or a block's bounding box that lie in its material.
    pub fn points_inside(&self, count: u32) -> impl Iterator<Item = Vector3<f64>> {
        // Steps by the roots of unlike primes fill a box evenly.
        let ([low, high], step) = (self.bounds_m(), Vector3::new(2.0, 3.0, 5.0).map(f64::sqrt));
        let point = move |at: u32| {
            low + (step * f64::from(at)).map(f64::fract).component_mul(&(high - low))
        };
        (1..=count).map(point).filter(move |point| match self {
            Self::Bar(bar) => -point.z <= bar.thickness_m_at(point.x),
            Self::Solid(solid) => solid.contains(*point),
            _ => false,
        })
    }
}
