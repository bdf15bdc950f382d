//! A design's pieces, each with what is fixed to it.

use eigentone_model::{Body, Contour, Design, Grip, Invalid, Patch, Rectangle, Support, limits};
use eigentone_outline::{Point, Region, bounds};
use nalgebra::Vector3;

use super::Shape;
use super::faces::Faces;
use super::line::LineShape;
use super::loads::{Effect, Load};
use super::revolved::RevolvedShape;
use super::sheet::SheetShape;
use super::solid::SolidShape;
use super::{loads, patches};
use crate::bar::BarShape;

/// One piece, which rings on its own.
#[derive(Debug, Clone)]
pub struct Part {
    /// With any held boundary.
    pub shape: Shape,
    /// Its added masses and held patches.
    pub loads: Vec<Load>,
}

impl Part {
    /// [`Self::all_of`] a design that has yet to be validated.
    pub fn validated(design: &Design) -> Result<Vec<Self>, Invalid> {
        design.validate().and_then(|()| Self::all_of(design))
    }

    /// The pieces of a validated design; none if it has no shape. A fault names its field in the design.
    pub fn all_of(design: &Design) -> Result<Vec<Self>, Invalid> {
        let shapes = match &design.body {
            Body::Table(_) | Body::Wire(_) | Body::Pipe(_) => Ok(Vec::new()),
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
        // A clamped disc is cut out of a sheet, which would renumber the holes if it came first.
        for is_cut in [false, true] {
            Invalid::among("supports", &design.supports, |support| {
                let part = &mut parts[support.part.unwrap_or(0)];
                match (part.cut_out(support), &mut part.shape) {
                    (Some(patch), Shape::Sheet(sheet)) if is_cut => sheet.region.clamp(patch),
                    (None, _) if !is_cut => part.hold(support),
                    _ => Ok(()),
                }
            })?;
        }
        Invalid::among("masses", &design.masses, |mass| {
            let (part, patch) = (&mut parts[mass.part.unwrap_or(0)], mass.patch());
            let points = patches::on_surface(&part.shape, patch);
            part.loads.push(Load::new(patch, Effect::Mass(mass.mass_g / 1e3), points)?);
            Ok(())
        })?;
        Self::cavity_plan(design, &parts)?;
        for part in parts.iter().filter(|_| design.nonlinear) {
            if let Shape::Sheet(sheet) = &part.shape {
                sheet.check_shallow()?;
            }
        }
        if let Some(board) = design.bridge.as_ref().and_then(|bridge| bridge.board.as_ref()) {
            Self::all_of(board)
                .map_err(|fault| Invalid { at_mm: None, ..fault.under("bridge.board") })?;
        }
        Ok(parts)
    }

    /// The outline of a design's cavity, if it has one, and the region within that.
    pub fn cavity_plan(
        design: &Design,
        parts: &[Self],
    ) -> Result<Option<(Contour, Region)>, Invalid> {
        let (Some(cavity), Some(sheet)) = (design.cavity(), design.body.sheet()) else {
            return Ok(None);
        };
        let corners = parts.iter().flat_map(|part| part.shape.bounds_m());
        let [low, high] = bounds(&corners.map(|corner_m| corner_m.xy() * 1e3).collect::<Vec<_>>());
        let round_all = Rectangle {
            width_mm: high.x - low.x,
            height_mm: high.y - low.y,
            origin_mm: low.into(),
        };
        let only = sheet.each_part().pop().filter(|_| parts.len() == 1).map(|part| part.outline);
        let outline = cavity.outline.clone().or(only).unwrap_or(Contour::Rectangle(round_all));
        let plan =
            Region::new("outline", &outline, &[]).map_err(|fault| fault.under("resonators[0]"))?;
        if !(*limits::RESONATOR_MM.start()..=2.0 * limits::RESONATOR_MM.end())
            .contains(&(plan.size_m() * 1e3))
        {
            return Err(Invalid::new("resonators[0].outline", "is outside the limits of size"));
        }
        Ok(Some((outline, plan)))
    }

    /// The disc of a sheet that a support keeps wholly still, if there is one.
    fn cut_out(&self, support: &Support) -> Option<Patch> {
        let Shape::Sheet(sheet) = &self.shape else { return None };
        support.patch().filter(|_| support.grip == Grip::Clamped || sheet.is_membrane())
    }

    fn hold(&mut self, support: &Support) -> Result<(), Invalid> {
        let patch = match (&mut self.shape, support.patch()) {
            (Shape::Line(line), patch) => {
                line.supports.extend(patch.map(|patch| (patch.centre_m()[0], support.grip)));
                return Ok(());
            }
            (Shape::Sheet(SheetShape { region, .. }), None)
            | (Shape::Revolved(RevolvedShape { region, .. }), _) => return region.hold(support),
            (Shape::Solid(solid), None) => {
                return solid.faces.hold(support, [solid.size_m[0], solid.size_m[1]]);
            }
            (Shape::Bar(bar), None) => {
                bar.faces.hold(support, [bar.length_m, bar.width_m])?;
                let cause = "a bar's long sides cannot be held; hold an end with from_mm and \
                             to_mm, or make it a plate or a solid";
                return if bar.faces.is_free(1) { Ok(()) } else { Err(Invalid::new("", cause)) };
            }
            (_, Some(patch)) => patch,
        };
        let mut pivot_m = None;
        if let Shape::Bar(bar) = &mut self.shape {
            let [x, y] = patch.centre_m();
            bar.marks_m.extend([x - patch.radius_m(), x + patch.radius_m()]);
            pivot_m = Some([x, y - bar.width_m / 2.0]);
        }
        let effect =
            if support.grip == Grip::Clamped { Effect::Clamp } else { Effect::Pin(pivot_m) };
        self.loads.push(Load::new(patch, effect, patches::gripped(&self.shape, patch))?);
        Ok(())
    }

    /// For a bar or a block, the size of its box, the middle of that, and its held faces.
    fn boxed(&self) -> Option<(Vector3<f64>, Vector3<f64>, Faces)> {
        match &self.shape {
            Shape::Bar(bar) => {
                let size_m = Vector3::new(bar.length_m, bar.width_m, bar.mean_thickness_m());
                Some((size_m, Vector3::new(size_m.x, 0.0, -size_m.z) / 2.0, bar.faces))
            }
            Shape::Solid(solid) => {
                Some((solid.size_m.into(), Vector3::from(solid.size_m) / 2.0, solid.faces))
            }
            _ => None,
        }
    }

    /// Whether a bar or a block, with all that is fixed to it, mirrors across the middle of an axis.
    pub fn is_mirrored(&self, axis: usize) -> bool {
        let Some((size_m, _, faces)) = self.boxed() else { return false };
        let alike = |own: &Load, place_mm: f64| {
            let mut centre_mm = Point::from(own.patch.centre_mm);
            centre_mm[axis] = place_mm;
            let is_alike = |other: &&Load| {
                (Point::from(other.patch.centre_mm) - centre_mm).norm() < 1e-9
                    && other.patch.radius_mm == own.patch.radius_mm
                    && matches!((own.effect, other.effect), (Effect::Pin(_), Effect::Pin(_)))
                        | (own.effect == other.effect)
            };
            self.loads.iter().filter(is_alike).count()
        };
        let has_twin = |load: &Load| match load.patch.centre_mm.get(axis) {
            Some(&mm) => alike(load, mm) == alike(load, size_m[axis] * 1e3 - mm),
            None => !load.is_mass(),
        };
        let is_shaped = match &self.shape {
            Shape::Solid(solid) => solid.is_mirrored(axis),
            Shape::Bar(bar) => axis == 1 || (axis == 0 && bar.is_mirrored()),
            _ => false,
        };
        is_shaped && faces.is_mirrored(axis) && self.loads.iter().all(has_twin)
    }

    /// How many of the ways to move without straining its supports leave. `ways` are the indices
    /// of those that its theory or its class has: along x, y and z, and then about them.
    pub fn rigid_modes(&self, ways: &[usize]) -> usize {
        if self.loads.iter().any(|load| load.effect == Effect::Clamp) {
            return 0;
        }
        let mut pinned: Vec<_> =
            self.loads.iter().filter(|load| !load.is_mass()).map(Load::pivot_m).collect();
        if let Shape::Sheet(sheet) = &self.shape {
            let Some(edge) = sheet.pinned_points() else { return 0 };
            pinned.extend(edge);
        }
        // A class's turns are about a point on its mirrors.
        let (origin_m, mut held) = match self.boxed() {
            Some((size_m, middle_m, faces)) => (middle_m, faces.held_corners(size_m)),
            None => (pinned.first().copied().unwrap_or_default(), Vec::new()),
        };
        held.extend(pinned.iter().flat_map(|point| [0, 1, 2].map(|axis| (point - origin_m, axis))));
        loads::motions_left(&held, self.shape.surface().size_m(), ways)
    }
}
