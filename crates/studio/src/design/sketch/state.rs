//! The sketch's state, and the order in which its frame is made.

use eframe::egui::{Align2, Pos2, Sense, Ui};
use eigentone_model::Design;
use eigentone_sketch::{Facing, Handle, Mm, Plan, StrokeRole};

use super::drawing::Drawing;
use super::input::{Drag, SketchInput};
use super::tools::Tool;
use crate::notice::Notice;
use crate::session::Session;
use crate::theme;
use crate::viewport::Viewport;

/// The canvas on which the design is drawn and dragged.
pub(crate) struct Sketch {
    pub(crate) tool: Tool,
    pub(crate) selected: Option<Handle>,
    pub(crate) is_mirrored: bool,
    pub(crate) slit_mm: f64,
    pub(crate) tongue_mm: f64,
    /// Whether the sketch shows a proposal, which cannot be edited.
    pub(crate) is_locked: bool,
    pub(super) role: StrokeRole,
    pub(super) snaps: bool,
    pub(super) facing: Facing,
    pub(super) drawing: Option<Drawing>,
    /// The view of the sketch, or `None` until the shape has been fitted.
    pub(super) viewport: Option<Viewport>,
    /// Whether the user has panned or zoomed, so that the view is theirs to keep.
    pub(super) is_view_moved: bool,
    /// The points so far of a shape that is being drawn.
    pub(super) points: Vec<Mm>,
    pub(super) drag: Option<Drag>,
    pub(super) has_dragged: bool,
    pub(super) is_long: bool,
}

impl Default for Sketch {
    fn default() -> Self {
        Self {
            tool: Tool::Select,
            selected: None,
            is_mirrored: false,
            slit_mm: 2.0,
            tongue_mm: 25.0,
            is_locked: false,
            role: StrokeRole::Cut,
            snaps: true,
            facing: Facing::Top,
            drawing: None,
            viewport: None,
            is_view_moved: false,
            points: Vec::new(),
            drag: None,
            has_dragged: false,
            is_long: false,
        }
    }
}

impl Sketch {
    /// Forgets the last design, and keeps the user's choices.
    pub(crate) fn restart(&mut self) {
        let Self { is_mirrored, slit_mm, tongue_mm, snaps, has_dragged, .. } = *self;
        *self = Self { is_mirrored, slit_mm, tongue_mm, snaps, has_dragged, ..Self::default() };
    }

    /// Whether the body is better shown above its view than beside it.
    pub(crate) fn is_long(&mut self, design: &Design) -> bool {
        if self.drawing.is_none() {
            self.plan(design);
        }
        self.is_long
    }

    pub(crate) fn on_screen(&self, place: Mm) -> Pos2 {
        self.viewport.map_or(Pos2::ZERO, |viewport| viewport.on_screen(place))
    }

    /// The plan of the design as it now stands.
    pub(crate) fn plan(&mut self, design: &Design) -> &Plan {
        let kind = self.drawing.as_ref().map(|drawing| drawing.design.body.kind());
        if kind != Some(design.body.kind()) {
            self.restart();
            self.facing = Facing::all_for(&design.body)[0];
        }
        self.drawing
            .take_if(|drawing| drawing.design != *design || drawing.plan.facing != self.facing);
        let plan = &self.drawing.get_or_insert_with(|| Drawing::of(design, self.facing)).plan;
        if kind != Some(design.body.kind()) {
            let size = plan.bounds[1] - plan.bounds[0];
            self.is_long = size.x > 3.0 * size.y && design.body.profile().is_none();
        }
        self.selected.take_if(|handle| plan.place(*handle).is_none());
        plan
    }

    /// Selects a handle, in the view from one side.
    pub(crate) fn show(&mut self, handle: Handle, facing: Facing) {
        self.set_facing(facing);
        self.selected = Some(handle);
    }

    pub(super) fn set_facing(&mut self, facing: Facing) {
        if std::mem::replace(&mut self.facing, facing) != facing {
            self.viewport = None;
            self.selected = None;
        }
    }

    pub(crate) fn ui(
        &mut self,
        ui: &mut Ui,
        design: &mut Design,
        session: &mut Session,
        notice: &mut Notice,
        inches: bool,
        takes_keys: bool,
    ) {
        if !design.body.capabilities().has_places {
            let text = "These modes were typed or measured,\nso there is no shape to draw.\nPlay them on the keys below.";
            ui.painter().text(
                ui.max_rect().center(),
                Align2::CENTER_CENTER,
                text,
                theme::BODY,
                theme::FAINT,
            );
            return;
        }
        theme::toolbar_ui(ui, |ui| {
            if self.is_locked {
                ui.disable();
            }
            self.toolbar_ui(ui, &design.body)
        });
        let (canvas, response) = theme::canvas_ui(ui, "Sketch", Sense::click_and_drag());

        let plan = self.plan(design).clone();
        let bounds = self.drawing.as_ref().map_or(plan.bounds, Drawing::bounds);
        let reach = [bounds[0], plan.place(Handle::Scale).unwrap_or(bounds[1])];
        if let Some(viewport) = &mut self.viewport {
            viewport.canvas = canvas;
        }
        let is_held = self.is_view_moved || self.drag.is_some() || !self.points.is_empty();
        self.viewport.take_if(|viewport| !is_held && !viewport.frames_well(reach));
        self.is_view_moved &= self.viewport.is_some();
        let viewport = *self.viewport.get_or_insert(Viewport::with_margins(canvas, bounds));

        let frame = SketchInput { ui, response: &response, plan: &plan, viewport, inches };
        // In a slow frame, keys that come with a click elsewhere may be for a field.
        let is_leaving = ui.input(|input| input.pointer.any_click()) && !response.clicked();
        let keys = takes_keys && !is_leaving;
        if !self.is_locked {
            let outcome = self
                .handle_pointer(&frame, design, session)
                .and_then(|()| if keys { self.handle_keys(&frame, design) } else { Ok(()) });
            outcome.unwrap_or_else(|cause| notice.warn(cause));
        }
        self.plan(design);
        self.paint(&frame, session);
    }
}
