//! A design as checked shapes in metres, each with its surface and with what is fixed to it.

mod line;
mod loads;
mod revolved;
mod sheet;
mod solid;
pub(crate) mod surface;

use eigentone_model::{Body, Design, Grip, Invalid, Patch, Support};
use nalgebra::Vector3;

pub use line::LineShape;
pub use loads::Load;
pub use revolved::RevolvedShape;
pub use sheet::SheetShape;
pub use solid::{Bore, SolidShape};
pub use surface::{Panel, Surface, SurfacePoint, View};

use crate::{BarShape, Point};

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
}

/// One piece, which rings on its own.
#[derive(Debug, Clone)]
pub struct Part {
    /// With any held boundary.
    pub shape: Shape,
    /// Its added masses and pinned patches.
    pub loads: Vec<Load>,
}

impl Part {
    /// The pieces of a validated design; none for a table. A fault names its field in the design.
    pub fn all_of(design: &Design) -> Result<Vec<Self>, Invalid> {
        let shapes = match &design.body {
            Body::Table(_) => Ok(Vec::new()),
            Body::String(wire) => Ok(vec![Shape::Line(LineShape::of_string(wire))]),
            Body::Beam(beam) => Ok(vec![Shape::Line(LineShape::of_beam(beam))]),
            Body::Bar(bar) => Ok(vec![Shape::Bar(BarShape::new(bar))]),
            Body::Revolved(body) => {
                RevolvedShape::new(body).map(|shape| vec![Shape::Revolved(shape)])
            }
            Body::Solid(solid) => Ok(vec![Shape::Solid(SolidShape::new(solid))]),
            body => SheetShape::all_of(body)
                .map(|shapes| shapes.into_iter().map(Shape::Sheet).collect()),
        };
        let shapes = shapes.map_err(|fault| fault.under("body"))?;
        let mut parts: Vec<_> =
            shapes.into_iter().map(|shape| Self { shape, loads: Vec::new() }).collect();
        Invalid::among("supports", &design.supports, |support| {
            parts[support.part.unwrap_or(0)].hold(support)
        })?;
        Invalid::among("masses", &design.masses, |mass| {
            parts[mass.part.unwrap_or(0)].load(mass.patch(), Some(mass.mass_g / 1e3))
        })?;
        Ok(parts)
    }

    fn hold(&mut self, support: &Support) -> Result<(), Invalid> {
        match (&mut self.shape, support.patch()) {
            (Shape::Line(line), Some(patch)) => {
                line.supports.push((patch.centre_mm[0] / 1e3, support.grip));
                Ok(())
            }
            (Shape::Sheet(sheet), Some(patch))
                if support.grip == Grip::Clamped || sheet.is_membrane() =>
            {
                sheet.region.clamp(patch)
            }
            (Shape::Sheet(SheetShape { region, .. }), None)
            | (Shape::Revolved(RevolvedShape { region, .. }), _) => region.hold(support),
            (_, patch) => {
                self.load(patch.expect("a validated support of this body is a patch"), None)
            }
        }
    }

    /// Adds a mass or, without one, a pin.
    fn load(&mut self, patch: Patch, mass_kg: Option<f64>) -> Result<(), Invalid> {
        let place = |point: Point| -> Option<Vector3<f64>> {
            match &self.shape {
                Shape::Line(_) => Some(Vector3::x() * patch.centre_mm[0] / 1e3),
                Shape::Bar(bar) => {
                    let is_on_top = (0.0..=bar.length_m).contains(&point.x)
                        && (0.0..=bar.width_m).contains(&point.y);
                    is_on_top.then(|| Vector3::new(point.x, point.y - bar.width_m / 2.0, 0.0))
                }
                Shape::Sheet(sheet) => {
                    sheet.region.contains(point).then(|| sheet.mid_surface(point))
                }
                Shape::Revolved(body) => body.region.contains(point).then(|| point.push(0.0)),
                Shape::Solid(solid) => {
                    Some(point.push(solid.size_m[2])).filter(|&top| solid.contains(top))
                }
            }
        };
        let points_m: Vec<_> = loads::spread(patch).filter_map(place).collect();
        if points_m.is_empty() {
            return Err(Invalid::new("at_mm", "is not on the body"));
        }
        self.loads.push(Load { patch, points_m, mass_kg });
        Ok(())
    }

    /// How many of the ways to move without straining its supports leave. `ways` are the indices
    /// of those that its theory has: along x, y and z, and then about them.
    pub fn rigid_modes(&self, ways: &[usize]) -> usize {
        let mut held: Vec<_> =
            self.loads.iter().filter(|load| load.mass_kg.is_none()).map(Load::centre_m).collect();
        if let Shape::Sheet(sheet) = &self.shape {
            let Some(edge) = sheet.pinned_points() else { return 0 };
            held.extend(edge);
        }
        loads::motions_left(&held, self.shape.surface().size_m(), ways)
    }
}
