//! A line of a drawing, with how it is painted.

use std::sync::Arc;

use super::stroke::Stroke;
use super::{Colour, Omission};

/// One DXF entity, or one subpath of an SVG shape.
#[derive(Debug, Clone)]
pub(super) struct Entity {
    pub(super) stroke: Stroke,
    /// The subpaths of one SVG shape share one allocation.
    pub(super) style: Arc<Style>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Style {
    /// The layers and groups that it lies in, outermost first.
    pub(super) layers: Arc<[String]>,
    /// The colour of its line, if that shows.
    pub(super) line: Option<Colour>,
    /// The width of the line, in the drawing's units.
    pub(super) line_width: f64,
    /// The colour of its inside, if that shows.
    pub(super) fill: Option<Colour>,
    pub(super) is_even_odd: bool,
    /// Why the file itself says that it is not material.
    pub(super) omission: Option<Omission>,
    /// Whether a clip or a mask hides some of the entity.
    pub(super) is_clipped: bool,
}

/// An entity that may be material, and whose shape cannot be read.
#[derive(Debug, Clone)]
pub(super) struct Unreadable {
    /// The entity's type, such as `REGION`.
    pub(super) kind: String,
    pub(super) style: Arc<Style>,
}

impl Style {
    pub(super) fn colours(&self) -> impl Iterator<Item = Colour> + use<> {
        self.line.into_iter().chain(self.fill)
    }

    /// The fill, unless a line of another colour shows round it.
    pub(super) fn plain_fill(&self) -> Option<Colour> {
        self.fill.filter(|&fill| self.line.is_none_or(|line| line == fill))
    }

    /// `name` is in lower case.
    pub(super) fn is_on(&self, name: &str) -> bool {
        self.layers.iter().any(|layer| layer.to_lowercase() == name)
    }
}
