//! What the pointer does in the view: it turns the body, plays it and damps it.

use eframe::egui::{CursorIcon, PointerButton, Response, Ui, Vec2};
use eigentone_model::{Strike, Tool};

use super::state::View;
use crate::render::camera::{Camera, Projection};
use crate::session::{NoteTrigger, Session};

impl View {
    /// Handles the pointer on the view. A click plays the body. A continuous tool plays while the
    /// button is down, and follows the pointer; the other button lays a finger on it. Any other
    /// drag turns it.
    pub(super) fn handle_pointer(
        &mut self,
        ui: &Ui,
        response: &Response,
        tool: Tool,
        session: &mut Session,
    ) -> Option<Projection> {
        let model = self.model.as_ref()?;
        let camera = self.camera.get_or_insert(Camera::facing(&model.framing));
        let projection = |camera: &Camera| camera.projection(response.rect, &model.framing);

        // A wire is too thin to hit squarely.
        let pointer = response.interact_pointer_pos();
        let mut near = [0.0, 3.0, -3.0, 6.0, -6.0]
            .into_iter()
            .filter_map(|down| projection(camera).ray(pointer? + Vec2::DOWN * down));
        let is_turning = response.dragged_by(PointerButton::Primary)
            && self.held_at.is_none()
            && !tool.is_continuous();
        let hit = if is_turning { None } else { near.find_map(|ray| model.intersect(ray)) };
        let place: Option<Strike> =
            hit.map(|(triangle, weights, _)| model.solved.shapes.strike(triangle, weights));
        let is_pressed = ui.input(|input| input.pointer.primary_pressed());
        let is_down = ui.input(|input| input.pointer.primary_down());
        let is_other_down = ui.input(|input| input.pointer.secondary_down());
        let has_moved = ui.input(|input| input.pointer.delta() != Vec2::ZERO);
        if !is_other_down || has_moved || session.finger.is_none() {
            session.lay_finger(place.clone().filter(|_| is_other_down));
        }

        let starts = if tool.is_continuous() { is_pressed } else { response.clicked() };
        match hit.zip(place) {
            Some(((.., point), place)) if starts => {
                // Every strike on a revolved body is taken at y = 0, so the eye moves round to match.
                if model.solved.design.body.profile().is_some() {
                    camera.yaw -= point.y.atan2(point.x);
                }
                session.aim(place.clone());
                session.press(NoteTrigger::Body);
                self.held_at = Some(place);
            }
            Some((_, place)) if has_moved && self.held_at.is_some() => {
                session.slide(place.clone());
                self.held_at = Some(place);
            }
            _ if self.held_at.is_none() && response.dragged_by(PointerButton::Primary) => {
                camera.orbit(response.drag_delta())
            }
            _ => {}
        }
        if let Some(place) = self.held_at.take_if(|_| !is_down) {
            session.release(NoteTrigger::Body);
            session.aim(place);
        }

        if response.hovered() {
            camera.zoom(ui);
            let is_turning = response.dragged() && self.held_at.is_none() && !is_other_down;
            ui.ctx().set_cursor_icon(if is_turning {
                CursorIcon::Grabbing
            } else {
                CursorIcon::PointingHand
            });
        }
        Some(projection(camera))
    }
}
