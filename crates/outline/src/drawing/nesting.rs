//! Which contours are outlines and which are holes: each is the opposite of the one round it.

use eigentone_model::{Contour, ExtremeByValue, SortByValue};

use super::DrawingFault;
use super::chords::{MAX_DRAWING_POINTS, too_many_points};
use super::fault::place;
use super::stroke::{Stroke, box_round, diagonal};
use super::tolerances::Tolerances;
use crate::sides::crossing;
use crate::{Point, Ring, SideTree};

/// No part is solved whose mean width is under this share of its size.
const MIN_WIDTH: f64 = 1e-4;

/// Closed contours that neither cross nor touch, sorted into parts.
pub(super) struct Nest {
    pub(super) contours: Vec<Stroke>,
    /// Within each contour.
    pub(super) areas_mm2: Vec<f64>,
    /// The separate parts, largest first.
    pub(super) parts: Vec<NestedPart>,
    /// The contours flattened, in metres.
    rings: Vec<Ring>,
    sides: SideTree,
}

/// Indices of contours.
pub(super) struct NestedPart {
    pub(super) outline: usize,
    pub(super) holes: Vec<usize>,
}

impl Nest {
    pub(super) fn new(
        contours: Vec<Stroke>,
        tolerances: &Tolerances,
    ) -> Result<Self, DrawingFault> {
        let rings = rings(&contours)?;
        let sides = SideTree::new(&rings);
        if let Some(([first, second], place_m)) =
            Some(&rings).filter(|rings| !rings.is_empty()).and_then(|rings| crossing(rings, &sides))
        {
            let other = if first == second { "itself" } else { "another" };
            return Err(crossing_fault(other, place_m * 1e3));
        }

        let areas_mm2: Vec<_> = rings.iter().map(|ring| ring.moments().0.abs() * 1e6).collect();
        let mut parts: Vec<_> = rings.iter().map(|_| None).collect();
        for (index, ring) in rings.iter().enumerate() {
            let start = ring.points()[0];
            tolerances.spend(sides.above(start).count())?;
            let enclosing = sides.enclosing(start, index);
            let parent = enclosing.iter().min_by_value(|&&index| areas_mm2[index]);
            let outline = parent.copied().filter(|_| enclosing.len() % 2 == 1).unwrap_or(index);
            let part = parts[outline].get_or_insert(NestedPart { outline, holes: Vec::new() });
            if outline != index {
                part.holes.push(index);
            } else if is_hairline(ring) {
                let cause = format!("the contour at {} is a hairline", place(start * 1e3));
                return Err(DrawingFault::new(cause).at(start * 1e3).or_leave_out(start * 1e3));
            }
        }
        let mut parts: Vec<_> = parts.into_iter().flatten().collect();
        parts.sort_falling(|part| areas_mm2[part.outline]);
        Ok(Self { contours, areas_mm2, parts, rings, sides })
    }

    pub(super) fn area_mm2(&self) -> f64 {
        let area = |part: &NestedPart| {
            self.areas_mm2[part.outline]
                - part.holes.iter().map(|&hole| self.areas_mm2[hole]).sum::<f64>()
        };
        self.parts.iter().map(area).sum()
    }

    pub(super) fn bounds(&self) -> [Point; 2] {
        let bounds_m = box_round(self.rings.iter().map(Ring::bounds)).unwrap_or_default();
        bounds_m.map(|corner| corner * 1e3)
    }

    /// The contours round a point, innermost first. An odd number of them makes it material.
    pub(super) fn enclosing(
        &self,
        point_mm: Point,
        tolerances: &Tolerances,
    ) -> Result<Vec<usize>, DrawingFault> {
        if self.rings.is_empty() {
            return Ok(Vec::new());
        }
        tolerances.spend(self.sides.above(point_mm / 1e3).count())?;
        let mut enclosing = self.sides.enclosing(point_mm / 1e3, usize::MAX);
        enclosing.sort_rising(|&index| self.areas_mm2[index]);
        Ok(enclosing)
    }
}

/// `other` is what the contour crosses: `itself` or `another`.
pub(super) fn crossing_fault(other: &str, place_mm: Point) -> DrawingFault {
    DrawingFault::new(format!("a contour crosses or touches {other} at {}", place(place_mm)))
        .at(place_mm)
        .or_edit("trim or unite the contours there")
}

/// Whether a closed stroke bounds an area without crossing or touching itself.
pub(super) fn is_simple(contour: &Stroke) -> bool {
    rings(std::slice::from_ref(contour))
        .is_ok_and(|rings| crossing(&rings, &SideTree::new(&rings)).is_none())
}

fn rings(contours: &[Stroke]) -> Result<Vec<Ring>, DrawingFault> {
    let mut points = 0;
    let ring = |contour: &Stroke| {
        let start = contour.ends()[0];
        let ring = Ring::new(&Contour::Path(contour.path.clone()), false).map_err(|fault| {
            DrawingFault::new(format!("the contour at {} {fault}", place(start)))
                .at(start)
                .or_leave_out(start)
        })?;
        points += ring.points().len();
        if points > MAX_DRAWING_POINTS { Err(too_many_points()) } else { Ok(ring) }
    };
    contours.iter().map(ring).collect()
}

fn is_hairline(ring: &Ring) -> bool {
    2.0 * ring.moments().0.abs() / ring.perimeter_m() < MIN_WIDTH * diagonal(ring.bounds())
}
