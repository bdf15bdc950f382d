//! The particular bodies that other code builds as tools. A new body needs nothing here.

use crate::{
    Bar, Beam, Body, BodyKind, Contour, Path, Revolved, Section, Segment, Sheet, Table, TableMode,
};

impl Body {
    /// The body that is given by some triangles.
    pub fn of_facets(facets: crate::Facets) -> Self {
        Self::Mesh(facets)
    }

    /// A beam in the default theory.
    pub fn beam(length_mm: f64, section: Section) -> Self {
        Self::Beam(Beam { length_mm, section, theory: None })
    }

    /// A bar with no undercut.
    pub fn bar([length_mm, width_mm, thickness_mm]: [f64; 3]) -> Self {
        Self::Bar(Bar { length_mm, width_mm, thickness_mm, undercut_mm: Vec::new() })
    }

    /// A solid sphere that stands on the origin.
    pub fn sphere(diameter_mm: f64) -> Self {
        let arc = Segment { to_mm: [0.0, diameter_mm], bulge: Some(1.0), controls_mm: None };
        let profile = Contour::Path(Path { start_mm: [0.0; 2], segments: vec![arc] });
        Self::Revolved(Revolved { profile })
    }

    /// A flat plate.
    pub fn plate(sheet: Sheet) -> Self {
        Self::Plate(sheet)
    }

    /// A membrane, from a sheet that has a tension.
    pub fn membrane(sheet: Sheet) -> Self {
        Self::Membrane(sheet)
    }

    /// A body that is given by its modes.
    pub fn of_modes(modes: Vec<TableMode>) -> Self {
        Self::Table(Table { modes })
    }
}

impl BodyKind {
    /// The type that a new design has, and a drawing unless another is asked for.
    pub const DEFAULT: Self = Self::Plate;
}
