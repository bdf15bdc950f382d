//! The table of shapes. Each has a folder here, and no other code in this crate names one.

pub(crate) mod bar;
pub(crate) mod formed;
pub(crate) mod line;
pub(crate) mod mesh;
pub(crate) mod revolved;
pub(crate) mod sheet;
pub(crate) mod solid;

use std::ops::{Deref, DerefMut};

use bar::shape::BarShape;
use eigentone_model::{Body, Invalid};
use line::shape::LineShape;
use mesh::shape::MeshShape;
use revolved::shape::RevolvedShape;
use sheet::shape::SheetShape;
use solid::shape::SolidShape;

use crate::traits::Geometry;

macro_rules! shapes {
    ($($variant:ident($type:ty),)+) => {
        /// The shape of one connected piece. It dereferences to its [`Geometry`].
        #[derive(Debug, Clone)]
        #[allow(missing_docs, reason = "each type is documented")]
        pub enum Shape { $($variant($type)),+ }

        impl Deref for Shape {
            type Target = dyn Geometry;

            fn deref(&self) -> &Self::Target {
                match self { $(Self::$variant(shape) => shape),+ }
            }
        }

        impl DerefMut for Shape {
            fn deref_mut(&mut self) -> &mut Self::Target {
                match self { $(Self::$variant(shape) => shape),+ }
            }
        }
    };
}

shapes! {
    Line(LineShape),
    Bar(BarShape),
    Sheet(SheetShape),
    Revolved(RevolvedShape),
    Solid(SolidShape),
    Mesh(MeshShape),
}

impl Shape {
    /// The pieces of a validated body; none if it is given by its sound.
    pub(crate) fn all_of(body: &Body) -> Result<Vec<Self>, Invalid> {
        Ok(match body {
            Body::String(string) => vec![Self::Line(LineShape::of_string(string))],
            Body::Beam(beam) => vec![Self::Line(LineShape::of_beam(beam))],
            Body::Bar(bar) => vec![Self::Bar(BarShape::new(bar))],
            Body::Membrane(sheet)
            | Body::Planar(sheet)
            | Body::Plate(sheet)
            | Body::Shell(sheet) => {
                SheetShape::all_of(body, sheet)?.into_iter().map(Self::Sheet).collect()
            }
            Body::Formed(sheet) => vec![Self::Mesh(
                MeshShape::new(formed::boundary(sheet)?)
                    .map_err(|cause| Invalid::new("thickness_mm", cause))?,
            )],
            Body::Revolved(revolved) => vec![Self::Revolved(RevolvedShape::new(revolved)?)],
            Body::Solid(solid) => vec![Self::Solid(SolidShape::new(solid))],
            Body::Mesh(facets) => MeshShape::all_of(facets)?.into_iter().map(Self::Mesh).collect(),
            Body::Table(_) | Body::Wire(_) | Body::Pipe(_) => Vec::new(),
        })
    }
}
