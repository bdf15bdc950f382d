//! What lies under the pointer, and where it snaps to.

use eigentone_model::{ExtremeByValue, Strike};
use eigentone_outline::bounds;

use crate::{ContourId, Facing, Figure, Handle, Mm, Plan, reflected};

impl Plan {
    /// The nearest handle within reach that `is_shown`, or else a side, or a hole from inside.
    pub fn pick(
        &self,
        point: Mm,
        reach_mm: f64,
        is_shown: impl Fn(Handle) -> bool,
    ) -> Option<Handle> {
        let shown = self.handles.iter().filter(|found| is_shown(found.0));
        let near = shown.map(|&(handle, place)| (handle, (place - point).norm()));
        let nearest = near.filter(|near| near.1 <= reach_mm).min_by_value(|near| near.1);
        let on_side = || {
            let (figure, piece, _) =
                self.boundary_near(point, 0.6 * reach_mm).filter(|found| found.0.is_contour)?;
            let side = Some(Handle::Side(figure.id, piece)).filter(|&side| {
                is_shown(Handle::Point(figure.id, piece)) && self.place(side).is_some()
            });
            side.or(Some(Handle::Whole(figure.id)))
        };
        let mut holes = self.figures.iter().filter(|figure| figure.id.hole.is_some());
        let hole = holes.find(|hole| hole.chain.contains(point));
        // A small hole lies wholly within reach of its rim, and must still be movable.
        let is_central = |hole: &&Figure| {
            let [low, high] = hole.chain.bounds();
            (point - (low + high) / 2.0).norm() < (high - low).min() / 4.0
        };
        let whole = |hole: &Figure| Handle::Whole(hole.id);
        let central = hole.filter(is_central).map(whole);
        central.or(nearest.map(|near| near.0)).or_else(on_side).or(hole.map(whole))
    }

    /// The figure that passes nearest to a point, if within reach, with the index of its nearest
    /// piece and the parameter there.
    pub(crate) fn boundary_near(&self, point: Mm, reach_mm: f64) -> Option<(&Figure, usize, f64)> {
        let near =
            self.figures.iter().filter_map(|figure| Some((figure, figure.chain.nearest(point)?)));
        let (figure, (piece, share, distance)) = near.min_by_value(|near| near.1.2)?;
        (distance <= reach_mm).then_some((figure, piece, share))
    }

    /// The part whose outline encloses a point.
    pub fn part_at(&self, point: Mm) -> Option<usize> {
        let mut outlines = self.figures.iter().rev().filter(|figure| figure.id.hole.is_none());
        outlines.find(|figure| figure.chain.contains(point)).map(|figure| figure.id.part)
    }

    /// The strike at a point that is on the body or within reach of it.
    pub fn strike_at(&self, point: Mm, reach_mm: f64) -> Option<Strike> {
        let part =
            self.part_at(point).or_else(|| Some(self.boundary_near(point, reach_mm)?.0.id.part))?;
        let [low, high] = bounds(&self.figure(ContourId::outline(part))?.points);
        let share = |share: f64| crate::rounded(share.clamp(0.0, 1.0));
        let [across, up] = (point - low).component_div(&(high - low)).map(share).into();
        let at = match self.facing {
            Facing::Front if self.is_struck_all_over => vec![across, 0.0, up],
            Facing::End => vec![1.0, across, up],
            Facing::Front if !self.is_profile => vec![across, 0.5],
            Facing::Front | Facing::Top => vec![across, up],
        };
        Some(Strike { part: (part > 0).then_some(part), ..Strike::at(at) })
    }

    /// The upright line that a part is mirrored in: through the middle of its outline. A profile has none.
    pub fn mirror_x(&self, part: usize) -> Option<f64> {
        let outline = self.figure(ContourId::outline(part)).filter(|_| !self.is_profile)?;
        Some(outline.chain.centre().x)
    }

    /// The handle of the same kind at a handle's mirror image, which may be the handle itself, and
    /// the mirror's x.
    pub(crate) fn mirror_image(&self, handle: Handle) -> Option<(Handle, f64)> {
        if matches!(
            handle,
            Handle::Extent(_)
                | Handle::Scale
                | Handle::Form(_)
                | Handle::Whole(ContourId { hole: None, .. })
        ) {
            return None;
        }
        let axis_x = self.mirror_x(handle.figure().unwrap_or_default().part)?;
        let image = reflected(self.place(handle)?, axis_x);
        let [low, high] = self.bounds;
        let handle_kind = |handle: Handle| {
            (std::mem::discriminant(&handle), handle.figure().map(|id| id.hole.is_some()))
        };
        let alike = self.handles.iter().filter(|other| handle_kind(other.0) == handle_kind(handle));
        let (mirror_image, distance) =
            alike.map(|other| (other.0, (other.1 - image).norm())).min_by_value(|near| near.1)?;
        (distance < 2e-4 * (high - low).norm()).then_some((mirror_image, axis_x))
    }

    /// A point moved to the nearest lines of a grid or, within reach, into line with a corner other
    /// than `moving`, or with the mirror.
    pub fn snap(&self, point: Mm, grid_mm: f64, reach_mm: f64, moving: Option<Handle>) -> Mm {
        let is_moved = |corner: Handle| match (moving, corner) {
            (Some(Handle::Whole(id) | Handle::Side(id, _)), Handle::Point(corner_id, _)) => {
                id == corner_id
            }
            _ => moving == Some(corner),
        };
        let corners = self.handles.iter().filter(|found| {
            matches!(found.0, Handle::Point(..) | Handle::Undercut(_)) && !is_moved(found.0)
        });
        Mm::from_fn(|axis, _| {
            let mirror = self.mirror_x(0).filter(|_| axis == 0);
            let lines = corners.clone().map(|found| found.1[axis]).chain(mirror);
            let off = |line: &f64| (line - point[axis]).abs();
            let nearest = lines.filter(|line| off(line) <= reach_mm).min_by_value(off);
            nearest.unwrap_or((point[axis] / grid_mm).round() * grid_mm)
        })
    }
}
