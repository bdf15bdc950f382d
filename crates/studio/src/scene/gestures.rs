//! Dropping, drawing, dragging and throwing.

use eframe::egui::{Response, Ui};
use eigentone_model::{Design, ExtremeByValue, Thing, ThingKind, limits};
use eigentone_scene::{Pose, SceneCommand, ThingState};
use eigentone_sketch::Mm;
use nalgebra::Rotation2;

use super::state::{Drag, SceneWorkspace};
use crate::viewport::Viewport;

/// A thing is picked from this near, and a shorter drag is a click, in points.
const PICK_RADIUS_PT: f64 = 7.0;
/// A thrown ball covers the length of its drag in this time.
const THROW_S: f64 = 0.12;

impl SceneWorkspace {
    pub(super) fn handle_pointer(
        &mut self,
        ui: &Ui,
        response: &Response,
        viewport: Viewport,
        open: &Design,
    ) {
        let Some(at) = response.interact_pointer_pos().map(|at| viewport.in_mm(at)) else {
            return self.end_drag();
        };
        if self.drag.is_none() {
            let from = ui
                .input(|input| input.pointer.press_origin())
                .map_or(at, |from| viewport.in_mm(from));
            self.drag = Some(self.start_drag(from, viewport.mm(PICK_RADIUS_PT)));
        }
        let is_over = !response.is_pointer_button_down_on();
        match self.drag {
            Some(Drag::Placing(index, offset)) if response.dragged() => {
                let at_mm = self.clamp_to_scene(at + offset);
                if let Some(thing) = self.document.contents.things.get_mut(index) {
                    thing.at_mm = at_mm;
                }
            }
            Some(Drag::Carrying(index, offset)) => {
                self.send(SceneCommand::Hold { thing: index, at_mm: (at + offset).into() })
            }
            Some(Drag::Adding(from)) if is_over => {
                self.add(
                    from,
                    Some(at - from).filter(|drag| drag.norm() > viewport.mm(PICK_RADIUS_PT)),
                    open,
                );
            }
            _ => {}
        }
        if is_over {
            self.end_drag();
        }
    }

    fn end_drag(&mut self) {
        if let Some(Drag::Carrying(..)) = self.drag.take() {
            self.send(SceneCommand::Release);
        }
    }

    fn start_drag(&mut self, at: Mm, reach_mm: f64) -> Drag {
        let shown = self.snapshot.solved.things().zip(&self.snapshot.things).enumerate();
        let apart = shown.filter_map(|(index, ((thing, timbre), &ThingState { pose, .. }))| {
            // One that is off stage is picked where it will start.
            let placed @ Pose { at_mm, angle_rad } =
                pose.unwrap_or(Pose::initial(thing, timbre.size_mm));
            let off = (Rotation2::new(-angle_rad) * (at - Mm::from(at_mm))).abs();
            let outside = off - Mm::new(timbre.size_mm, timbre.thickness_mm) / 2.0;
            (outside.max() < reach_mm).then_some((
                outside.max(),
                index,
                placed,
                pose.is_some(),
                thing,
            ))
        });
        let nearest = apart.min_by_value(|near| near.0);
        let picked = nearest.and_then(|(_, index, pose, is_on, shown)| {
            // While the scene has a fault, an earlier one is shown, whose things may be numbered otherwise.
            let things = &self.document.contents.things;
            let is_alike = things.len() == self.snapshot.things.len();
            let index =
                if is_alike { index } else { things.iter().position(|thing| thing == shown)? };
            Some((index, &things[index], pose, is_on && is_alike))
        });
        self.selected = picked.map(|picked| picked.0);
        match picked {
            Some((index, thing, pose, true)) if self.is_playing && !thing.is_fixed() => {
                Drag::Carrying(index, Mm::from(pose.at_mm) - at)
            }
            Some((index, thing, ..)) => Drag::Placing(index, Mm::from(thing.at_mm) - at),
            None => Drag::Adding(at),
        }
    }

    fn add(&mut self, from: Mm, drag: Option<Mm>, open: &Design) {
        let mut thing = Thing::new(self.tool, self.clamp_to_scene(from));
        match (self.tool, drag) {
            (ThingKind::Design, _) => {
                thing.design = Some(self.design.as_ref().unwrap_or(open).clone().into())
            }
            (ThingKind::Ball, _) => {
                let thrown =
                    drag.map(|drag| (drag / 1e3 / THROW_S).cap_magnitude(0.99 * limits::SPEED_M_S));
                thing.velocity_m_s = thrown
                    .map(|velocity| velocity.map(|part| (100.0 * part).round() / 100.0).into());
                self.play(true);
            }
            (ThingKind::Ramp | ThingKind::Bar, Some(drag)) => {
                thing.at_mm = self.clamp_to_scene(from + drag / 2.0);
                thing.angle_deg =
                    Some((10.0 * (drag.y / drag.x).atan().to_degrees()).round() / 10.0);
                thing.length_mm = Some(
                    drag.norm().round().clamp(*limits::THING_MM.start(), *limits::THING_MM.end()),
                );
            }
            _ => {}
        }
        let things = &mut self.document.contents.things;
        if things.len() < limits::THINGS {
            self.selected = Some(things.len());
            things.push(thing);
        }
    }

    fn clamp_to_scene(&self, at: Mm) -> [f64; 2] {
        at.sup(&Mm::zeros()).inf(&self.document.contents.size_mm.into()).map(f64::round).into()
    }

    pub(super) fn remove_selected(&mut self) {
        let things = &mut self.document.contents.things;
        if let Some(index) = self.selected.take().filter(|&index| index < things.len()) {
            things.remove(index);
        }
    }
}
