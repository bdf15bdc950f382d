//! What the pointer and the keys do on the sketch.

use eframe::egui::{CursorIcon, Event, Key, PointerButton, Pos2, Response, Ui};
use eigentone_model::{Body, Design};
use eigentone_sketch::{self as edits, FigureId, Handle, Mm, Plan, Role, Stroke};

use super::{Sketch, Tool};
use crate::session::Session;
use crate::viewport::Viewport;

/// In points of the screen: how near the pointer must be to a handle, the finest step that it snaps
/// to, and how near it must be to the line of another point.
const REACH: f64 = 9.0;
const LEAST_STEP: f64 = 1.0;
const PULL: f64 = 3.0;

/// A drag, with all as it was at the start.
pub(super) struct Grab {
    pub(super) handle: Handle,
    design: Design,
    plan: Plan,
    /// Where the pointer and the handle were.
    starts: [Mm; 2],
    /// Whether it is more than a click.
    has_moved: bool,
}

/// One frame's input.
pub(super) struct Gesture<'a> {
    pub(super) ui: &'a Ui,
    pub(super) response: &'a Response,
    pub(super) plan: &'a Plan,
    pub(super) viewport: Viewport,
    pub(super) inches: bool,
}

impl Gesture<'_> {
    pub(super) fn pointer(&self) -> Option<Mm> {
        let latest = self
            .ui
            .input(|input| input.pointer.latest_pos())
            .filter(|_| self.response.contains_pointer());
        self.place(self.response.interact_pointer_pos().or(latest))
    }

    /// Where the main button went down on the canvas, or came up anywhere, in this frame. A slow
    /// frame can hold a whole drag, which egui would not report as one.
    fn button(&self, is_down: bool) -> Option<Mm> {
        let found = |event: &Event| match *event {
            Event::PointerButton { pos, button: PointerButton::Primary, pressed, .. }
                if pressed == is_down =>
            {
                Some(pos)
            }
            _ => None,
        };
        let is_on_canvas =
            |place: &Pos2| self.response.contains_pointer() && self.response.rect.contains(*place);
        self.place(
            self.ui
                .input(|input| input.events.iter().find_map(found))
                .filter(|place| !is_down || is_on_canvas(place)),
        )
    }

    fn place(&self, on_screen: Option<Pos2>) -> Option<Mm> {
        on_screen.map(|place| self.viewport.in_mm(place))
    }

    fn reach(&self) -> f64 {
        self.viewport.mm(REACH)
    }
}

type Outcome = Result<(), &'static str>;

impl Sketch {
    pub(super) fn take_gesture(
        &mut self,
        gesture: &Gesture<'_>,
        design: &mut Design,
        session: &mut Session,
    ) -> Outcome {
        let (response, plan) = (gesture.response, gesture.plan);
        let outcome = match (self.tool, gesture.pointer()) {
            (_, None) => Ok(()),
            (Tool::Select, Some(pointer)) => {
                self.select(gesture, pointer, design, session);
                Ok(())
            }
            (Tool::Fix(fixture), Some(pointer)) if response.clicked() => {
                let place = (self.snapped(gesture, plan, pointer, None), gesture.reach());
                let attached = edits::attach(design, plan, fixture, place, self.is_mirrored);
                attached.map(|handle| (self.selected, self.tool) = (Some(handle), Tool::Select))
            }
            (Tool::Polygon | Tool::Curve, Some(pointer)) if response.clicked() => {
                let ends = [self.points.first(), self.points.last()];
                if ends.into_iter().flatten().any(|end| (end - pointer).norm() < gesture.reach()) {
                    return self.finish(plan, design);
                }
                self.points.push(self.snapped(gesture, plan, pointer, None));
                Ok(())
            }
            (Tool::Rectangle | Tool::Circle | Tool::Slit | Tool::Tongue, _) => {
                // Two clicks do as well as a drag.
                let start = gesture.button(true).filter(|_| self.points.is_empty());
                self.points.extend(start.map(|point| self.snapped(gesture, plan, point, None)));
                let is_apart = |end: &Mm| {
                    self.points
                        .first()
                        .is_some_and(|start| (end - start).norm() > gesture.viewport.mm(2.0 * PULL))
                };
                let end = gesture.button(false).filter(is_apart);
                self.points.extend(end.map(|point| self.snapped(gesture, plan, point, None)));
                if self.points.len() == 2 { self.finish(plan, design) } else { Ok(()) }
            }
            _ => Ok(()),
        };
        self.steer(gesture);
        self.grab.take_if(|_| !gesture.ui.input(|input| input.pointer.primary_down()));
        outcome
    }

    pub(super) fn take_keys(
        &mut self,
        Gesture { ui, plan, .. }: &Gesture<'_>,
        design: &mut Design,
    ) -> Outcome {
        let pressed = |key: Key| ui.input(|input| input.key_pressed(key));
        if pressed(Key::Escape) {
            self.grab.take().into_iter().for_each(|grab| *design = grab.design);
            (self.tool, self.selected, self.points) = (Tool::Select, None, Vec::new());
        } else if pressed(Key::Enter) && !self.points.is_empty() {
            return self.finish(plan, design);
        } else if (pressed(Key::Delete) || pressed(Key::Backspace))
            && self.points.pop().is_none()
            && self.grab.is_none()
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
            (Handle::Control(id, piece, end), Some(Handle::Point(own, node))) => {
                id == own && node_of(plan, id, piece, end) == node
            }
            (Handle::Control(id, piece, end), Some(Handle::Control(own, other, its_end))) => {
                id == own && node_of(plan, id, piece, end) == node_of(plan, id, other, its_end)
            }
            (Handle::Control(..), _) => false,
            _ => true,
        }
    }

    pub(super) fn pick(&self, gesture: &Gesture<'_>, place: Mm) -> Option<Handle> {
        gesture.plan.pick(place, gesture.reach(), |handle| self.is_shown(gesture.plan, handle))
    }

    fn select(
        &mut self,
        gesture: &Gesture<'_>,
        pointer: Mm,
        design: &mut Design,
        session: &mut Session,
    ) {
        let (&Gesture { response, plan, .. }, picked) = (gesture, self.pick(gesture, pointer));
        if let Some(start) = gesture.button(true) {
            // One of several parts is moved by its inside.
            let part = plan.part_at(start).filter(|_| design.body.part_count() > 1);
            let handle = self
                .pick(gesture, start)
                .or(part.map(|part| Handle::Whole(FigureId { part, hole: None })));
            let grab = |handle| {
                Some(Grab {
                    handle,
                    design: design.clone(),
                    plan: plan.clone(),
                    starts: [start, plan.place(handle)?],
                    has_moved: false,
                })
            };
            self.grab = handle.and_then(grab);
        }
        if let Some(grab) = &mut self.grab {
            grab.has_moved |= (pointer - grab.starts[0]).norm() > gesture.viewport.mm(PULL);
        }
        if let Some(grab) = self.grab.as_ref().filter(|grab| grab.has_moved) {
            let to = self.snapped(
                gesture,
                &grab.plan,
                grab.starts[1] + pointer - grab.starts[0],
                Some(grab.handle),
            );
            *design = edits::drag(&grab.design, &grab.plan, grab.handle, to, self.is_mirrored);
            (self.selected, self.has_dragged) = (Some(grab.handle), true);
            return gesture.ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        } else if response.double_clicked()
            && matches!(picked, None | Some(Handle::Side(..) | Handle::Whole(_)))
        {
            self.selected =
                edits::add_point(design, plan, pointer, gesture.reach(), self.is_mirrored)
                    .or(picked);
        }
        if response.clicked() && !(response.double_clicked() && self.selected.is_some()) {
            self.selected = picked;
            let strike =
                plan.strike_at(pointer, gesture.reach() / 2.0).filter(|_| picked.is_none());
            strike.into_iter().for_each(|strike| session.sample(strike));
        }
        if picked.is_some() {
            gesture.ui.ctx().set_cursor_icon(CursorIcon::Grab);
        }
    }

    /// Pans and zooms.
    fn steer(&mut self, Gesture { ui, response, .. }: &Gesture<'_>) {
        let Some(viewport) = &mut self.viewport else { return };
        let is_drawing = self.tool != Tool::Select && response.dragged_by(PointerButton::Primary);
        if response.dragged() && self.grab.is_none() && !is_drawing {
            viewport.pan(response.drag_delta());
            self.is_steered = true;
        }
        let factor =
            ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 400.0).exp());
        if let Some(pointer) = response.hover_pos().filter(|_| factor != 1.0) {
            viewport.zoom(pointer, factor);
            self.is_steered = true;
        }
    }

    pub(super) fn snapped(
        &self,
        gesture: &Gesture<'_>,
        plan: &Plan,
        place: Mm,
        moving: Option<Handle>,
    ) -> Mm {
        if !self.snaps || gesture.ui.input(|input| input.modifiers.alt) {
            return place;
        }
        plan.snap(
            place,
            gesture.viewport.step_mm(LEAST_STEP, gesture.inches),
            gesture.viewport.mm(PULL),
            moving,
        )
    }

    /// The shape that the tool makes of some points, what it is for, and the part that it is on.
    pub(super) fn stroke(&self, body: &Body, points: &[Mm]) -> Option<(Stroke, Role, usize)> {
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
        let role =
            if matches!(self.tool, Tool::Slit | Tool::Tongue) || matches!(body, Body::Solid(_)) {
                Role::Cut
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

    fn finish(&mut self, plan: &Plan, design: &mut Design) -> Outcome {
        let points = std::mem::take(&mut self.points);
        let Some((stroke, role, part)) = self.stroke(&design.body, &points) else { return Ok(()) };
        let made = edits::draw(design, plan, &stroke, (role, part), self.is_mirrored)?;
        self.selected = Some(Handle::Whole(made));
        // What is drawn next is most likely inside it, where an outline or a part would be a slip.
        self.role = Role::Cut;
        // The next slit often starts where this one ends, which would otherwise drag that end.
        if self.tool != Tool::Slit {
            self.tool = Tool::Select;
        }
        Ok(())
    }
}

/// The point that a control point belongs to.
pub(super) fn node_of(plan: &Plan, id: FigureId, piece: usize, end: usize) -> usize {
    (piece + end) % plan.figure(id).map_or(1, |figure| figure.chain.0.len())
}
