//! What the pointer does in the view: it turns the body, plays it and damps it.

use eframe::egui::{CursorIcon, PointerButton, Response, Ui, Vec2};
use eigentone_model::{Body, Strike, Tool};
use nalgebra::Vector3;

use super::View;
use super::camera::{Camera, Lens};
use crate::session::Session;
use crate::session::holding::Holder;

impl View {
    /// A click plays the body. A continuous tool plays while the button is down, and follows the
    /// pointer; the other button lays a finger on it. Any other drag turns it.
    pub(super) fn steer(
        &mut self,
        ui: &Ui,
        response: &Response,
        tool: Tool,
        session: &mut Session,
    ) -> Option<Lens> {
        let model = self.model.as_ref()?;
        let camera = self.camera.get_or_insert(Camera::for_box(model.half));
        let walls = self
            .air
            .walls
            .iter()
            .step_by(7)
            .map(|wall| Vector3::from_row_slice(&wall.position[..3]));
        let hull: Vec<_> = model.hull.iter().copied().chain(walls).collect();
        let lens = |camera: &Camera| camera.lens(response.rect, model.half, &hull);

        // A wire is too thin to hit squarely.
        let pointer = response.interact_pointer_pos();
        let mut near = [0.0, 3.0, -3.0, 6.0, -6.0]
            .into_iter()
            .filter_map(|down| lens(camera).ray(pointer? + Vec2::DOWN * down));
        let met = near.find_map(|ray| model.meet(ray));
        let place: Option<Strike> =
            met.map(|(triangle, weights, _)| model.ringing.picture.strike(triangle, weights));
        let (is_pressed, is_down, is_other_down, has_moved) = ui.input(|input| {
            let pointer = &input.pointer;
            (
                pointer.primary_pressed(),
                pointer.primary_down(),
                pointer.secondary_down(),
                pointer.delta() != Vec2::ZERO,
            )
        });
        if !is_other_down || has_moved || session.finger.is_none() {
            session.lay_finger(place.clone().filter(|_| is_other_down));
        }

        let starts = if tool.is_continuous() { is_pressed } else { response.clicked() };
        match met.zip(place) {
            Some(((.., point), place)) if starts => {
                // Every strike on a revolved body is taken at y = 0, so the eye moves round to match.
                if matches!(model.ringing.design.body, Body::Revolved(_)) {
                    camera.yaw -= point.y.atan2(point.x);
                }
                session.aim(place.clone());
                session.press(Holder::Body);
                self.holding = Some(place);
            }
            Some((_, place)) if has_moved && self.holding.is_some() => {
                session.slide(place.clone());
                self.holding = Some(place);
            }
            _ if self.holding.is_none() && response.dragged_by(PointerButton::Primary) => {
                camera.orbit(response.drag_delta())
            }
            _ => {}
        }
        if let Some(place) = self.holding.take_if(|_| !is_down) {
            session.release(Holder::Body);
            session.aim(place);
        }

        if response.hovered() {
            camera.zoom_by(
                ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 400.0).exp()),
            );
            let is_turning = response.dragged() && self.holding.is_none() && !is_other_down;
            ui.ctx().set_cursor_icon(if is_turning {
                CursorIcon::Grabbing
            } else {
                CursorIcon::PointingHand
            });
        }
        Some(lens(camera))
    }
}
