//! What the pointer and the keys do on the sketch.

use eframe::egui::{CursorIcon, Key, PointerButton};
use eigentone_model::{Body, Design};
use eigentone_sketch::{self as edits, ContourId, Handle, Mm, Plan, Stroke, StrokeRole};

use super::input::{Drag, SketchInput};
use super::state::Sketch;
use super::tools::Tool;
use crate::fields::is_pressed;
use crate::session::Session;

/// The finest step of the grid that the pointer snaps to.
const MIN_GRID_STEP_PT: f64 = 1.0;
/// How near the pointer must be to the line of another point to snap to it.
const SNAP_RADIUS_PT: f64 = 3.0;

type EditResult = Result<(), &'static str>;

impl Sketch {
    pub(super) fn handle_pointer(
        &mut self,
        frame: &SketchInput<'_>,
        design: &mut Design,
        session: &mut Session,
    ) -> EditResult {
        let response = frame.response;
        let plan = frame.plan;
        let outcome = match (self.tool, frame.pointer()) {
            (_, None) => Ok(()),
            (Tool::Select, Some(pointer)) => {
                self.select(frame, pointer, design, session);
                Ok(())
            }
            (Tool::Fix(fixture), Some(pointer)) if response.clicked() => {
                let place = self.snapped(frame, plan, pointer, None);
                let attached =
                    edits::attach(design, plan, fixture, place, frame.reach(), self.is_mirrored);
                attached.map(|handle| {
                    self.selected = Some(handle);
                    self.tool = Tool::Select;
                })
            }
            (Tool::Polygon | Tool::Curve, Some(pointer)) if response.clicked() => {
                let ends = [self.points.first(), self.points.last()];
                if ends.into_iter().flatten().any(|end| (end - pointer).norm() < frame.reach()) {
                    return self.finish(plan, design);
                }
                self.points.push(self.snapped(frame, plan, pointer, None));
                Ok(())
            }
            (Tool::Rectangle | Tool::Circle | Tool::Slit | Tool::Tongue, _) => {
                // Two clicks do as well as a drag.
                let start = frame.button(true).filter(|_| self.points.is_empty());
                self.points.extend(start.map(|point| self.snapped(frame, plan, point, None)));
                let is_apart = |end: &Mm| {
                    self.points.first().is_some_and(|start| {
                        (end - start).norm() > frame.viewport.mm(2.0 * SNAP_RADIUS_PT)
                    })
                };
                let end = frame.button(false).filter(is_apart);
                self.points.extend(end.map(|point| self.snapped(frame, plan, point, None)));
                if self.points.len() == 2 { self.finish(plan, design) } else { Ok(()) }
            }
            _ => Ok(()),
        };
        self.pan_and_zoom(frame);
        self.drag.take_if(|_| !frame.ui.input(|input| input.pointer.primary_down()));
        outcome
    }

    pub(super) fn handle_keys(
        &mut self,
        SketchInput { ui, plan, .. }: &SketchInput<'_>,
        design: &mut Design,
    ) -> EditResult {
        if is_pressed(ui, Key::Escape) {
            self.drag.take().into_iter().for_each(|drag| *design = drag.design);
            self.tool = Tool::Select;
            self.selected = None;
            self.points = Vec::new();
        } else if is_pressed(ui, Key::Enter) && !self.points.is_empty() {
            return self.finish(plan, design);
        } else if (is_pressed(ui, Key::Delete) || is_pressed(ui, Key::Backspace))
            && self.points.pop().is_none()
            && self.drag.is_none()
        {
            return self
                .selected
                .take()
                .map_or(Ok(()), |handle| edits::delete(design, plan, handle, self.is_mirrored));
        }
        Ok(())
    }

    /// Whether a handle is drawn, and so can be picked.
    pub(super) fn is_shown(&self, plan: &Plan, handle: Handle) -> bool {
        match (handle, self.selected) {
            (Handle::Side(..) | Handle::Whole(_), _) => false,
            (Handle::Point(id, _), selected) => {
                id.hole.is_none() || selected.and_then(Handle::figure) == Some(id)
            }
            (Handle::Control(id, piece, end), Some(Handle::Point(selected_id, node))) => {
                id == selected_id && node_of(plan, id, piece, end) == node
            }
            (
                Handle::Control(id, piece, end),
                Some(Handle::Control(selected_id, other, selected_end)),
            ) => {
                id == selected_id
                    && node_of(plan, id, piece, end) == node_of(plan, id, other, selected_end)
            }
            (Handle::Control(..), _) => false,
            _ => true,
        }
    }

    pub(super) fn pick(&self, frame: &SketchInput<'_>, place: Mm) -> Option<Handle> {
        frame.plan.pick(place, frame.reach(), |handle| self.is_shown(frame.plan, handle))
    }

    fn select(
        &mut self,
        frame: &SketchInput<'_>,
        pointer: Mm,
        design: &mut Design,
        session: &mut Session,
    ) {
        let &SketchInput { response, plan, .. } = frame;
        let picked = self.pick(frame, pointer);
        if let Some(start) = frame.button(true) {
            // One of several parts is moved by its inside.
            let part = plan.part_at(start).filter(|_| design.body.part_count() > 1);
            let handle = self
                .pick(frame, start)
                .or(part.map(|part| Handle::Whole(ContourId { part, hole: None })));
            let drag = |handle| {
                Some(Drag {
                    handle,
                    design: design.clone(),
                    plan: plan.clone(),
                    pointer_start: start,
                    handle_start: plan.place(handle)?,
                    has_moved: false,
                })
            };
            self.drag = handle.and_then(drag);
        }
        if let Some(drag) = &mut self.drag {
            drag.has_moved |=
                (pointer - drag.pointer_start).norm() > frame.viewport.mm(SNAP_RADIUS_PT);
        }
        if let Some(drag) = self.drag.as_ref().filter(|drag| drag.has_moved) {
            let to = self.snapped(
                frame,
                &drag.plan,
                drag.handle_start + pointer - drag.pointer_start,
                Some(drag.handle),
            );
            *design = edits::drag(&drag.design, &drag.plan, drag.handle, to, self.is_mirrored);
            self.selected = Some(drag.handle);
            self.has_dragged = true;
            return frame.ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        } else if response.double_clicked()
            && matches!(picked, None | Some(Handle::Side(..) | Handle::Whole(_)))
        {
            self.selected =
                edits::add_point(design, plan, pointer, frame.reach(), self.is_mirrored).or(picked);
        }
        if response.clicked() && !(response.double_clicked() && self.selected.is_some()) {
            self.selected = picked;
            let strike = plan.strike_at(pointer, frame.reach() / 2.0).filter(|_| picked.is_none());
            strike.into_iter().for_each(|strike| session.sample(strike));
        }
        if picked.is_some() {
            frame.ui.ctx().set_cursor_icon(CursorIcon::Grab);
        }
    }

    /// Pans and zooms the sketch.
    fn pan_and_zoom(&mut self, SketchInput { ui, response, .. }: &SketchInput<'_>) {
        let Some(viewport) = &mut self.viewport else { return };
        let is_drawing = self.tool != Tool::Select && response.dragged_by(PointerButton::Primary);
        if response.dragged() && self.drag.is_none() && !is_drawing {
            viewport.pan(response.drag_delta());
            self.is_view_moved = true;
        }
        let factor =
            ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 400.0).exp());
        if let Some(pointer) = response.hover_pos().filter(|_| factor != 1.0) {
            viewport.zoom(pointer, factor);
            self.is_view_moved = true;
        }
    }

    pub(super) fn snapped(
        &self,
        frame: &SketchInput<'_>,
        plan: &Plan,
        place: Mm,
        moving: Option<Handle>,
    ) -> Mm {
        if !self.snaps || frame.ui.input(|input| input.modifiers.alt) {
            return place;
        }
        plan.snap(
            place,
            frame.viewport.step_mm(MIN_GRID_STEP_PT, frame.inches),
            frame.viewport.mm(SNAP_RADIUS_PT),
            moving,
        )
    }

    /// The shape that the tool makes of some points, what it is for, and the part that it is on.
    pub(super) fn stroke(&self, body: &Body, points: &[Mm]) -> Option<(Stroke, StrokeRole, usize)> {
        let ends = [*points.first()?, *points.last()?];
        let stroke = match self.tool {
            Tool::Rectangle => Stroke::Rectangle(ends),
            Tool::Circle => Stroke::Circle(ends),
            Tool::Slit => Stroke::Slit(ends, self.slit_mm),
            Tool::Tongue => {
                Stroke::Tongue { ends, width_mm: self.tongue_mm, slit_mm: self.slit_mm }
            }
            Tool::Polygon => Stroke::Polygon(points.into()),
            _ => Stroke::Curve(points.into()),
        };
        let role = if matches!(self.tool, Tool::Slit | Tool::Tongue) || body.tunnels().is_some() {
            StrokeRole::Cut
        } else {
            self.role
        };
        let under = self.drawing.as_ref().and_then(|drawing| drawing.plan.part_at(ends[0]));
        Some((
            stroke,
            role,
            under.or(self.selected.and_then(Handle::figure).map(|id| id.part)).unwrap_or(0),
        ))
    }

    fn finish(&mut self, plan: &Plan, design: &mut Design) -> EditResult {
        let points = std::mem::take(&mut self.points);
        let Some((stroke, role, part)) = self.stroke(&design.body, &points) else { return Ok(()) };
        let made = edits::draw(design, plan, &stroke, role, part, self.is_mirrored)?;
        self.selected = Some(Handle::Whole(made));
        // What is drawn next is most likely inside it, where an outline or a part would be a slip.
        self.role = StrokeRole::Cut;
        // The next slit often starts where this one ends, which would otherwise drag that end.
        if self.tool != Tool::Slit {
            self.tool = Tool::Select;
        }
        Ok(())
    }
}

/// The point that a control point belongs to.
pub(super) fn node_of(plan: &Plan, id: ContourId, piece: usize, end: usize) -> usize {
    (piece + end) % plan.figure(id).map_or(1, |figure| figure.chain.0.len())
}
