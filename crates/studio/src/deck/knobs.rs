//! The large controls, and the level meter beside them.

use std::f32::consts::PI;

use eframe::egui::accesskit::{Action, ActionData};
use eframe::egui::{
    Align2, Color32, CursorIcon, EventFilter, Key, Painter, Pos2, Rect, Response, Role, Sense,
    Stroke, Ui, Vec2, WidgetInfo, lerp, pos2, vec2,
};
use eigentone_workflow::home::Settings;
use eigentone_workflow::knobs::{Knob, Turnable};

use crate::session::Session;
use crate::theme;

const WIDTH: f32 = 60.0;
const RADIUS: f32 = 19.0;
/// A drag of this many points turns a knob from end to end. Shift makes it four times as fine.
const TRAVEL_PT: f32 = 200.0;
/// An arrow key turns a knob by this much, which is one step of the place knob.
const ARROW_STEP: f64 = 1.0 / 16.0;
/// The meter shows this much below full scale.
const METER_DB: f32 = 54.0;

/// The documents that the knobs turn.
pub(crate) struct KnobTargets<'a> {
    pub(crate) played: &'a mut dyn Turnable,
    /// The document whose room is heard, if that is another.
    pub(crate) room: Option<&'a mut dyn Turnable>,
    /// The knobs that change nothing on what is played, each with the reason.
    pub(crate) idle: Vec<(Knob, &'static str)>,
}

impl KnobTargets<'_> {
    fn of(&mut self, knob: Knob) -> &mut dyn Turnable {
        match &mut self.room {
            Some(room) if knob == Knob::Room => *room,
            _ => self.played,
        }
    }
}

/// Shows the knobs and the meter, and returns whether a controller has turned a knob.
pub(super) fn ui(
    ui: &mut Ui,
    targets: &mut KnobTargets<'_>,
    session: &Session,
    settings: &mut Settings,
) -> bool {
    let mut performer = session.sound.performer.lock();
    let turned = std::mem::take(&mut performer.turned);
    let learning = performer.learning;
    settings.controllers.clone_from(&performer.controllers);
    drop(performer);
    ui.spacing_mut().item_spacing.x = 0.0;
    ui.add_space(6.0);
    for knob in Knob::ALL {
        let idle = targets.idle.iter().find(|idle| idle.0 == knob).map(|idle| idle.1);
        let target = targets.of(knob);
        let (area, response) =
            ui.allocate_exact_size(vec2(WIDTH, ui.available_height()), Sense::click_and_drag());
        let moved = turned.get(&knob).copied().or(moved_to(
            ui,
            &response,
            knob,
            target.knobs().position(knob),
        ));
        moved
            .filter(|_| idle.is_none())
            .into_iter()
            .for_each(|position| target.turn(knob, position));
        let knobs = target.knobs();
        let position = knobs.position(knob);
        response.widget_info(|| WidgetInfo::slider(idle.is_none(), position, knob.name()));
        let controller = settings.controllers.get(&knob).copied();
        let mut painter = ui.painter().clone();
        painter.multiply_opacity(if idle.is_some() { 0.4 } else { 1.0 });
        let text = if learning == Some(knob) { "move a CC".into() } else { knobs.text(knob) };
        let is_lit = response.hovered()
            || response.dragged()
            || response.has_focus()
            || learning == Some(knob);
        paint(&painter, area, knob, position, &text, is_lit);
        if controller.is_some() {
            painter.circle_filled(
                area.center() + vec2(RADIUS + 3.0, -RADIUS + 3.0),
                2.5,
                theme::GREEN,
            );
        }
        response.context_menu(|ui| learning_ui(ui, knob, controller, session));
        let advice = "Drag to turn it, double-click to put it back, or right-click to give it a MIDI controller.";
        response.on_hover_cursor(CursorIcon::ResizeVertical).on_hover_text(format!(
            "{}\n{}",
            knob.about(),
            idle.unwrap_or(advice)
        ));
    }
    ui.add_space(6.0);
    meter_ui(ui, if session.sound.is_sounding() { session.sound.peaks } else { [0.0; 2] });
    ui.add_space(10.0);
    !turned.is_empty()
}

/// The position that the pointer, the arrow keys or a screen reader has just given a knob.
fn moved_to(ui: &Ui, response: &Response, knob: Knob, position: f64) -> Option<f64> {
    if response.double_clicked() {
        return Some(knob.default_position());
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

fn learning_ui(ui: &mut Ui, knob: Knob, controller: Option<u8>, session: &Session) {
    let performer = || session.sound.performer.lock();
    let is_learning = performer().learning == Some(knob);
    if ui.button(if is_learning { "Stop learning" } else { "Learn a MIDI controller" }).clicked() {
        performer().learning = (!is_learning).then_some(knob);
    }
    if controller
        .is_some_and(|controller| ui.button(format!("Forget controller {controller}")).clicked())
    {
        performer().controllers.remove(&knob);
    }
}

fn paint(painter: &Painter, area: Rect, knob: Knob, position: f64, text: &str, is_lit: bool) {
    let centre = area.center() + vec2(0.0, 1.0);
    let at = |position: f64, radius: f32| {
        centre + radius * Vec2::angled(PI * (0.75 + 1.5 * position as f32))
    };
    let arc = |from: f64, to: f64| -> Vec<Pos2> {
        (0..=32).map(|step| at(lerp(from..=to, f64::from(step) / 32.0), RADIUS)).collect()
    };
    let is_centred = knob.default_position() == 0.5;
    painter.line(arc(0.0, 1.0), Stroke::new(3.5, theme::CANVAS));
    painter.line(arc(if is_centred { 0.5 } else { 0.0 }, position), Stroke::new(3.5, theme::AMBER));
    painter.circle_filled(
        centre,
        RADIUS - 5.0,
        theme::RAISED.lerp_to_gamma(theme::TEXT, if is_lit { 0.2 } else { 0.08 }),
    );
    painter.line_segment(
        [at(position, 5.0), at(position, RADIUS - 6.0)],
        Stroke::new(2.0, theme::TEXT),
    );
    painter.text(area.center_top(), Align2::CENTER_TOP, knob.name(), theme::SMALL, theme::TEXT);
    theme::caption(painter, area.center_bottom() + vec2(0.0, 1.0), Align2::CENTER_BOTTOM, text);
}

/// Shows the peak at each ear. It turns amber 12 dB below full scale, and red where the limiter works.
fn meter_ui(ui: &mut Ui, peaks: [f32; 2]) {
    let (area, response) =
        ui.allocate_exact_size(vec2(13.0, ui.available_height()), Sense::hover());
    let peak_db = 20.0 * peaks[0].max(peaks[1]).log10();
    let reading = if peak_db > -METER_DB {
        format!("{:.0} dB below full scale", peak_db.abs())
    } else {
        "silent".into()
    };
    response.widget_info(|| WidgetInfo::labeled(Role::Meter, true, format!("Level: {reading}")));
    let y = |db: f32| lerp(area.bottom()..=area.top(), (1.0 + db / METER_DB).clamp(0.0, 1.0));
    let bands: [(f32, f32, Color32); 3] =
        [(-METER_DB, -12.0, theme::GREEN), (-12.0, -2.0, theme::AMBER), (-2.0, 0.0, theme::RED)];
    for (peak, left) in peaks.into_iter().zip([area.left(), area.left() + 7.0]) {
        let bar = |from_db: f32, to_db: f32| {
            Rect::from_two_pos(pos2(left, y(from_db)), pos2(left + 6.0, y(to_db)))
        };
        ui.painter().rect_filled(bar(-METER_DB, 0.0), 1.0, theme::CANVAS);
        for (from_db, to_db, colour) in bands {
            ui.painter().rect_filled(
                bar(from_db, (20.0 * peak.log10()).clamp(from_db, to_db)),
                0.0,
                colour,
            );
        }
    }
    response.on_hover_text(format!("Level: {reading}"));
}
