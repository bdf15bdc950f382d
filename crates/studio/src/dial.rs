//! A knob on the screen, whatever it turns.

use std::f32::consts::PI;

use eframe::egui::accesskit::{Action, ActionData};
use eframe::egui::{
    Align2, CursorIcon, EventFilter, Key, Pos2, Response, Sense, Stroke, Ui, Vec2, WidgetInfo,
    lerp, vec2,
};

use crate::theme;

/// A knob's width in points, where there is room.
pub(crate) const WIDTH: f32 = 60.0;
const RADIUS: f32 = 19.0;
/// A drag of this many points turns a knob from end to end. Shift makes it four times as fine.
const TRAVEL_PT: f32 = 200.0;
/// An arrow key turns a knob by this much, which is one step of the place knob.
const ARROW_STEP: f64 = 1.0 / 16.0;

/// One knob, whose position runs from 0 to 1.
pub(crate) struct Dial<'a> {
    pub(crate) name: &'a str,
    /// What the knob does.
    pub(crate) about: &'a str,
    pub(crate) default_position: f64,
    /// Why the knob changes nothing on what is played, if it does not.
    pub(crate) idle: Option<&'a str>,
}

impl Dial<'_> {
    /// Takes room for the knob, and gives any position that it has just been turned to.
    pub(crate) fn interact(
        &self,
        ui: &mut Ui,
        width: f32,
        position: f64,
    ) -> (Response, Option<f64>) {
        let response =
            ui.allocate_response(vec2(width, ui.available_height()), Sense::click_and_drag());
        let moved = moved_to(ui, &response, self.default_position, position);
        (response, moved.filter(|_| self.idle.is_none()))
    }

    /// Paints the knob with its value's text. `advice` says how to use it, and a knob that `is_marked` is lit.
    pub(crate) fn show(
        &self,
        ui: &Ui,
        response: Response,
        position: f64,
        text: &str,
        advice: &str,
        is_marked: bool,
    ) {
        response.widget_info(|| WidgetInfo::slider(self.idle.is_none(), position, self.name));
        let mut painter = ui.painter().clone();
        painter.multiply_opacity(if self.idle.is_some() { 0.4 } else { 1.0 });
        let area = response.rect;
        let is_lit = response.hovered() || response.dragged() || response.has_focus() || is_marked;

        let centre = area.center() + vec2(0.0, 1.0);
        let at = |position: f64, radius: f32| {
            centre + radius * Vec2::angled(PI * (0.75 + 1.5 * position as f32))
        };
        let arc = |from: f64, to: f64| -> Vec<Pos2> {
            (0..=32).map(|step| at(lerp(from..=to, f64::from(step) / 32.0), RADIUS)).collect()
        };
        let is_centred = self.default_position == 0.5;
        painter.line(arc(0.0, 1.0), Stroke::new(3.5, theme::CANVAS));
        painter.line(
            arc(if is_centred { 0.5 } else { 0.0 }, position),
            Stroke::new(3.5, theme::AMBER),
        );
        painter.circle_filled(
            centre,
            RADIUS - 5.0,
            theme::RAISED.lerp_to_gamma(theme::TEXT, if is_lit { 0.2 } else { 0.08 }),
        );
        painter.line_segment(
            [at(position, 5.0), at(position, RADIUS - 6.0)],
            Stroke::new(2.0, theme::TEXT),
        );
        painter.text(area.center_top(), Align2::CENTER_TOP, self.name, theme::SMALL, theme::TEXT);
        theme::caption(
            &painter,
            area.center_bottom() + vec2(0.0, 1.0),
            Align2::CENTER_BOTTOM,
            text,
        );

        response.on_hover_cursor(CursorIcon::ResizeVertical).on_hover_text(format!(
            "{}\n{}",
            self.about,
            self.idle.unwrap_or(advice)
        ));
    }
}

/// Paints the dot that says a MIDI controller turns a knob.
pub(crate) fn controller_mark(ui: &Ui, response: &Response) {
    ui.painter().circle_filled(
        response.rect.center() + vec2(RADIUS + 3.0, -RADIUS + 3.0),
        2.5,
        theme::GREEN,
    );
}

/// The position that the pointer, the arrow keys or a screen reader has just given a knob.
fn moved_to(ui: &Ui, response: &Response, default: f64, position: f64) -> Option<f64> {
    if response.double_clicked() {
        return Some(default);
    } else if response.dragged_by(eframe::egui::PointerButton::Primary) {
        // Some knobs move in steps, so the drag keeps a finer position of its own.
        let travel = TRAVEL_PT * if ui.input(|input| input.modifiers.shift) { 4.0 } else { 1.0 };
        let change = f64::from((response.drag_delta().x - response.drag_delta().y) / travel);
        return Some(ui.data_mut(|data| {
            let held = data.get_temp_mut_or(response.id, position);
            *held = (*held + change).clamp(0.0, 1.0);
            *held
        }));
    }
    ui.data_mut(|data| data.remove_temp::<f64>(response.id));
    let mut steps = 0.0;
    if response.has_focus() {
        let filter = EventFilter { vertical_arrows: true, ..EventFilter::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
        steps = ui.input(|input| {
            input.num_presses(Key::ArrowUp) as f64 - input.num_presses(Key::ArrowDown) as f64
        });
    }
    let given = ui.input(|input| {
        input.accesskit_action_requests(response.id, Action::SetValue).find_map(|request| {
            match request.data {
                Some(ActionData::NumericValue(value)) => Some(value),
                _ => None,
            }
        })
    });
    given.or((steps != 0.0).then_some(position + steps * ARROW_STEP))
}
