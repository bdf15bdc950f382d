//! One frame's pointer input on the sketch, and a drag that lasts over several.

use eframe::egui::{Event, PointerButton, Pos2, Response, Ui};
use eigentone_model::Design;
use eigentone_sketch::{Handle, Mm, Plan};

use crate::viewport::Viewport;

/// How near the pointer must be to a handle to pick it.
const PICK_RADIUS_PT: f64 = 9.0;

/// A drag of a handle, with the design and the plan as they were at its start.
pub(super) struct Drag {
    pub(super) handle: Handle,
    pub(super) design: Design,
    pub(super) plan: Plan,
    pub(super) pointer_start: Mm,
    pub(super) handle_start: Mm,
    /// Whether the pointer has moved too far for a click.
    pub(super) has_moved: bool,
}

/// One frame's input on the sketch.
pub(super) struct SketchInput<'a> {
    pub(super) ui: &'a Ui,
    pub(super) response: &'a Response,
    pub(super) plan: &'a Plan,
    pub(super) viewport: Viewport,
    pub(super) inches: bool,
}

impl SketchInput<'_> {
    pub(super) fn pointer(&self) -> Option<Mm> {
        let latest = self
            .ui
            .input(|input| input.pointer.latest_pos())
            .filter(|_| self.response.contains_pointer());
        self.place(self.response.interact_pointer_pos().or(latest))
    }

    /// Where the main button went down on the canvas, or came up anywhere, in this frame. A slow
    /// frame can hold a whole drag, which egui would not report as one.
    pub(super) fn button(&self, is_down: bool) -> Option<Mm> {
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

    pub(super) fn reach(&self) -> f64 {
        self.viewport.mm(PICK_RADIUS_PT)
    }
}
