//! Whether the clips and masks round a shape hide any of it. Many programs clip to the page.

use clipper2_rust::{
    ClipType, Clipper64, EndType, FillRule, JoinType, Paths64, area_paths, inflate_paths_64,
    union_subjects_64,
};
use nalgebra::Matrix3;
use usvg::{Group, MaskType, Node};

use super::conversion::{colour, matrix, subpaths};
use crate::Point;
use crate::drawing::Colour;
use crate::drawing::overlay::Grid;
use crate::drawing::stroke::{Stroke, box_contains, box_round, diagonal};

/// A shape may pass a clip's edge by this share of the clip's size, and count as within it.
const SLACK: f64 = 5e-4;
/// Points of clips and shapes that may be compared. Past it, a clip is taken to hide something.
const MAX_WORK: usize = 2_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Visibility {
    Whole,
    Partial,
    Hidden,
}

/// The clips of the groups that are being read, outermost first. `None` is one that is too
/// intricate to follow, such as a mask of several shades.
#[derive(Default)]
pub(super) struct Clips {
    windows: Vec<Option<ClipRegion>>,
    work: usize,
}

/// The region that one clip lets through.
struct ClipRegion {
    bounds: [Point; 2],
    grid: Grid,
    region: Paths64,
    is_rectangle: bool,
}

/// One shape of a clip or a mask.
struct ClipShape {
    strokes: Vec<Stroke>,
    rule: FillRule,
    colour: Option<Colour>,
}

impl Clips {
    /// Adds a group's clips and mask, and returns what [`Self::leave`] needs to remove them.
    pub(super) fn enter(&mut self, group: &Group, map: &Matrix3<f64>) -> usize {
        let outer = self.windows.len();
        for clip in std::iter::successors(group.clip_path(), |clip| clip.clip_path()) {
            let clip_shapes = self.clip_shapes(clip.root(), &(map * matrix(clip.transform())));
            self.windows.push(clip_shapes.as_deref().and_then(ClipRegion::new));
        }
        if let Some(mask) = group.mask() {
            let is_clear = |clip_shape: &ClipShape| {
                clip_shape
                    .colour
                    .is_some_and(|colour| colour.is_white() || mask.kind() == MaskType::Alpha)
            };
            let clip_shapes = self
                .clip_shapes(mask.root(), map)
                .filter(|clip_shapes| clip_shapes.iter().all(is_clear));
            self.windows.push(clip_shapes.as_deref().and_then(ClipRegion::new));
        }
        outer
    }

    pub(super) fn leave(&mut self, outer: usize) {
        self.windows.truncate(outer);
    }

    fn clip_shapes(&mut self, group: &Group, outer_map: &Matrix3<f64>) -> Option<Vec<ClipShape>> {
        let map = outer_map * matrix(group.transform());
        let mut clip_shapes = Vec::new();
        for node in group.children() {
            match node {
                _ if self.work > MAX_WORK => return None,
                Node::Group(inner) if inner.clip_path().is_none() => {
                    clip_shapes.extend(self.clip_shapes(inner, &map)?)
                }
                Node::Path(path) => {
                    self.work += 4 * path.data().len();
                    let is_even_odd =
                        path.fill().is_some_and(|fill| fill.rule() == usvg::FillRule::EvenOdd);
                    clip_shapes.push(ClipShape {
                        strokes: subpaths(path.data(), &map),
                        rule: if is_even_odd { FillRule::EvenOdd } else { FillRule::NonZero },
                        colour: path.fill().and_then(|fill| colour(fill.paint())),
                    });
                }
                _ => return None,
            }
        }
        Some(clip_shapes)
    }

    pub(super) fn visibility(&mut self, shape: &[Stroke], is_filled: bool) -> Visibility {
        let each = self.windows.iter().map(|window| match window {
            Some(window) => window.visibility(shape, is_filled, &mut self.work),
            None => Visibility::Partial,
        });
        each.max().unwrap_or(Visibility::Whole)
    }
}

impl ClipRegion {
    fn new(clip_shapes: &[ClipShape]) -> Option<Self> {
        let bounds = box_round(
            clip_shapes.iter().flat_map(|clip_shape| &clip_shape.strokes).map(Stroke::rough_bounds),
        )?;
        let slack = Some(SLACK * diagonal(bounds)).filter(|slack| slack.is_normal())?;
        let grid = Grid::over(bounds);
        let pane_region = |clip_shape: &ClipShape| {
            union_subjects_64(&polygons(&grid, &clip_shape.strokes, slack), clip_shape.rule)
        };
        let region = union_subjects_64(
            &clip_shapes.iter().flat_map(pane_region).collect(),
            FillRule::NonZero,
        );
        let box_area = ((bounds[1] - bounds[0]) * grid.steps_per_unit).product();
        Some(Self {
            bounds,
            is_rectangle: area_paths(&region).abs() > (1.0 - 1e-6) * box_area,
            region: inflate_paths_64(
                &region,
                slack * grid.steps_per_unit,
                JoinType::Miter,
                EndType::Polygon,
                2.0,
                0.0,
            ),
            grid,
        })
    }

    fn visibility(&self, shape: &[Stroke], is_filled: bool, work: &mut usize) -> Visibility {
        let slack = SLACK * diagonal(self.bounds);
        let is_in_box = |stroke: &Stroke| box_contains(self.bounds, stroke.rough_bounds(), slack);
        if self.is_rectangle && shape.iter().all(is_in_box) {
            return Visibility::Whole;
        } else if *work > MAX_WORK {
            return Visibility::Partial;
        }
        let subject = polygons(&self.grid, shape, slack);
        *work += subject.iter().chain(&self.region).map(Vec::len).sum::<usize>();
        let leaves_something = |operation: ClipType| {
            let mut clipper = Clipper64::new();
            if is_filled {
                clipper.add_subject(&subject)
            } else {
                clipper.add_open_subject(&subject)
            }
            clipper.add_clip(&self.region);
            let mut areas = Paths64::new();
            let mut lines = Paths64::new();
            clipper.execute(operation, FillRule::EvenOdd, &mut areas, Some(&mut lines));
            !areas.is_empty() || !lines.is_empty()
        };
        if !leaves_something(ClipType::Difference) {
            Visibility::Whole
        } else if leaves_something(ClipType::Intersection) {
            Visibility::Partial
        } else {
            Visibility::Hidden
        }
    }
}

fn polygons(grid: &Grid, strokes: &[Stroke], slack: f64) -> Paths64 {
    strokes.iter().map(|stroke| grid.polygon(&stroke.points(slack / 4.0))).collect()
}
