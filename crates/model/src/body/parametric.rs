//! One description of a body's dimensions, for the tuner, the inspector and the sketch.

use std::ops::RangeInclusive;

use crate::{Contour, Facets, Guide, Section, Sheet, TableMode, Theory, Tunnel, Undercut, limits};

/// What can be read and changed of a body: its numbers, and whichever features it has. A body that
/// lacks a feature gives `None` for it.
pub trait Parametric {
    /// The body's numbers that belong to none of its features, in the order in which they are shown.
    fn parameters(&mut self) -> Vec<Parameter<'_>>;

    /// The body's tension: in N along a line, and in N/m across a sheet.
    fn tension(&self) -> Option<f64> {
        None
    }

    /// The theory that the body names, if any.
    fn named_theory(&self) -> Option<Theory> {
        None
    }

    /// The body's choice of theory, which counts only if it
    /// [can be thin](crate::Capabilities::can_be_thin).
    fn theory_mut(&mut self) -> Option<&mut Option<Theory>> {
        None
    }

    /// The body's cross-section, where that is chosen.
    fn section(&self) -> Option<Section> {
        None
    }

    /// The body's cross-section, to change.
    fn section_mut(&mut self) -> Option<&mut Section> {
        None
    }

    /// The sheet that the body is cut from.
    fn sheet(&self) -> Option<&Sheet> {
        None
    }

    /// The sheet that the body is cut from, to change.
    fn sheet_mut(&mut self) -> Option<&mut Sheet> {
        None
    }

    /// The profile that is turned about z.
    fn profile(&self) -> Option<&Contour> {
        None
    }

    /// The profile that is turned about z, to change.
    fn profile_mut(&mut self) -> Option<&mut Contour> {
        None
    }

    /// The tunnels through a body that can be drilled.
    fn tunnels(&self) -> Option<&[Tunnel]> {
        None
    }

    /// The tunnels through a body that can be drilled, to change.
    fn tunnels_mut(&mut self) -> Option<&mut Vec<Tunnel>> {
        None
    }

    /// The undercut of a body whose underside can be cut, even if it has not been yet.
    fn undercut(&self) -> Option<Undercut<'_>> {
        None
    }

    /// Replaces the points of the body's undercut, if it can have one.
    fn set_undercut(&mut self, _points_mm: Vec<[f64; 2]>) {}

    /// The triangles of a body that is given by them.
    fn facets(&self) -> Option<&Facets> {
        None
    }

    /// The triangles of a body that is given by them, to change.
    fn facets_mut(&mut self) -> Option<&mut Facets> {
        None
    }

    /// The modes of a body that is given by them, in any order.
    fn typed_modes(&self) -> Option<&[TableMode]> {
        None
    }

    /// The waveguide of a body that is given as one.
    fn guide(&self) -> Option<Guide> {
        None
    }

    /// Takes any noise and vibrato out of the body's sound, so that its pitch can be measured.
    fn steady_sound(&mut self) {}
}

/// One number of a body, borrowed from it so that it can be set.
#[derive(Debug)]
pub struct Parameter<'a> {
    /// The parameter's label.
    pub name: &'static str,
    /// The unit of the value and its bounds: "mm" for any length, and empty for a pure number.
    pub unit: &'static str,
    /// The values that may be entered. Validation may refuse some, given the body's other numbers.
    pub bounds: RangeInclusive<f64>,
    /// What the parameter is to the sketch and the tuner. With none, they do not look for it.
    pub role: Option<Role>,
    field: Field<'a>,
}

/// What a [`Parameter`] is to the sketch and the tuner.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The body's size along this axis, which its features and fixtures follow.
    Extent(usize),
    /// The thickness of a wall, or of a line that is the same every way across.
    Thickness,
    /// A radius of curvature, which follows the scale of the whole body.
    Radius,
    /// The body's tension.
    Tension,
    /// The pitch of a waveguide.
    Pitch,
}

#[derive(Debug)]
enum Field<'a> {
    Required(&'a mut f64),
    Optional { given: &'a mut Option<f64>, default: f64 },
}

impl<'a> Parameter<'a> {
    pub(super) fn new(
        name: &'static str,
        value: &'a mut f64,
        bounds: RangeInclusive<f64>,
        unit: &'static str,
    ) -> Self {
        Self { name, unit, bounds, role: None, field: Field::Required(value) }
    }

    /// A parameter that a file may leave out, and that reads as `default` until it is set.
    pub(super) fn optional(
        name: &'static str,
        given: &'a mut Option<f64>,
        default: f64,
        bounds: RangeInclusive<f64>,
        unit: &'static str,
    ) -> Self {
        Self { name, unit, bounds, role: None, field: Field::Optional { given, default } }
    }

    /// The parameters for a body's size along x, and then along y and z if those are given.
    pub(super) fn extents(sizes_mm: impl IntoIterator<Item = &'a mut f64>) -> Vec<Self> {
        let extent = |(axis, mm)| {
            let name = ["Length", "Width", "Thickness"][axis];
            Self::new(name, mm, limits::SIZE_MM, "mm").with_role(Role::Extent(axis))
        };
        sizes_mm.into_iter().enumerate().map(extent).collect()
    }

    pub(super) fn with_role(self, role: Role) -> Self {
        Self { role: Some(role), ..self }
    }

    /// The parameter's value, given or by default.
    pub fn value(&self) -> f64 {
        match &self.field {
            Field::Required(value) => **value,
            Field::Optional { given, default } => given.unwrap_or(*default),
        }
    }

    /// Writes a value into the body, without checking its bounds.
    pub fn set(&mut self, new: f64) {
        match &mut self.field {
            Field::Required(value) => **value = new,
            Field::Optional { given, .. } => **given = Some(new),
        }
    }
}
