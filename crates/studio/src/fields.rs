//! Labelled numbers that can be dragged or typed.

use std::cell::Cell;
use std::ops::RangeInclusive;

use eframe::egui::{
    Align, Button, CollapsingHeader, ComboBox, Context, DragValue, Event, Id, Key, Layout,
    Response, RichText, TextEdit, Ui, Widget, WidgetText,
};

use eigentone_model::length::{self, MM_PER_INCH, parse_mm, parse_number, trimmed};

use crate::theme;

/// The key under which egui's memory says that Enter was pressed for a dialog.
const DEFAULT_BUTTON: &str = "default button";
pub(crate) const FIELD_WIDTH: f32 = 116.0;

/// A label on the left, and a control on the right.
pub(crate) fn row_ui(
    ui: &mut Ui,
    label: &str,
    control: impl FnOnce(&mut Ui) -> Response,
) -> Response {
    let row = |ui: &mut Ui| {
        let label = ui.label(label);
        theme::from_right_ui(ui, control).labelled_by(label.id)
    };
    ui.horizontal(row).inner
}

/// A number with a unit. Returns whether it was changed.
pub(crate) fn number_ui(
    ui: &mut Ui,
    label: &str,
    value: &mut f64,
    limits: RangeInclusive<f64>,
    unit: &str,
) -> bool {
    let show =
        |value: f64| format!("{} {unit}", trimmed(value, if value.abs() < 0.1 { 7 } else { 3 }));
    let read = |typed: &str| parse_number(typed.trim().trim_end_matches(unit));
    field_ui(ui, label, value, limits, show, read)
}

/// An optional number, which shows `default` until it is changed.
pub(crate) fn given_ui(
    ui: &mut Ui,
    label: &str,
    given: &mut Option<f64>,
    default: f64,
    limits: RangeInclusive<f64>,
    unit: &str,
) {
    let mut value = given.unwrap_or(default);
    if number_ui(ui, label, &mut value, limits, unit) {
        *given = Some(value);
    }
}

/// The field for a document's name.
pub(crate) fn name_ui(ui: &mut Ui, given: &mut Option<String>) {
    let mut name = given.clone().unwrap_or_default();
    if text_ui(ui, "Name", &mut name, "").changed() {
        *given = Some(name).filter(|name| !name.is_empty());
    }
}

/// A list of named values. Returns the one that has just been chosen in place of the present.
pub(crate) fn choice_ui<T: Copy + PartialEq>(
    ui: &mut Ui,
    label: &str,
    present: T,
    choices: &[(T, &str)],
) -> Option<T> {
    let mut chosen = present;
    let name = choices.iter().find(|choice| choice.0 == present).map_or("", |choice| choice.1);
    row_ui(ui, label, |ui| {
        let list =
            ComboBox::from_id_salt(label).width(FIELD_WIDTH).height(400.0).selected_text(name);
        list.show_ui(ui, |ui| {
            choices
                .iter()
                .for_each(|&(value, name)| _ = ui.selectable_value(&mut chosen, value, name))
        })
        .response
    });
    (chosen != present).then_some(chosen)
}

/// A list of two choices, whose `names` are for false and true. Returns whether it was changed.
pub(crate) fn either_ui(ui: &mut Ui, label: &str, value: &mut bool, names: [&str; 2]) -> bool {
    let chosen = choice_ui(ui, label, *value, &[(false, names[0]), (true, names[1])]);
    *value = chosen.unwrap_or(*value);
    chosen.is_some()
}

/// A tick box that sets an option to `default` or clears it, and the controls for its value.
pub(crate) fn optional_ui<T>(
    ui: &mut Ui,
    label: &str,
    value: &mut Option<T>,
    default: T,
    controls: impl FnOnce(&mut Ui, &mut T),
) {
    let mut is_on = value.is_some();
    if ui.checkbox(&mut is_on, label).changed() {
        *value = is_on.then_some(default);
    }
    if let Some(value) = value {
        controls(ui, value);
    }
}

pub(crate) fn text_ui(ui: &mut Ui, label: &str, text: &mut String, hint: &str) -> Response {
    widget_ui(ui, label, TextEdit::singleline(text).hint_text(hint))
}

/// A whole number from 1 to `max`.
pub(crate) fn count_ui(ui: &mut Ui, label: &str, count: &mut usize, max: usize) {
    widget_ui(ui, label, DragValue::new(count).speed(0.1).range(1..=max));
}

/// A length, shown in one unit and typed in any.
pub(crate) fn length_ui(
    ui: &mut Ui,
    label: &str,
    mm: &mut f64,
    limits: RangeInclusive<f64>,
    inches: bool,
) -> bool {
    field_ui(ui, label, mm, limits, |mm| length_text(mm, inches), |typed| parse_mm(typed, inches))
}

fn field_ui(
    ui: &mut Ui,
    label: &str,
    value: &mut f64,
    limits: RangeInclusive<f64>,
    show: impl Fn(f64) -> String,
    read: impl Fn(&str) -> Option<f64>,
) -> bool {
    let mut edited = *value;
    // A size changes by the same share for each point dragged, and so its pitch by the same interval.
    let speed = if *limits.start() < 0.0 { 0.2 } else { 0.002 * value.abs().max(1e-4) };
    let error = Cell::new(None);
    let parse = |typed: &str| {
        let read = read(typed).filter(|value| value.is_finite());
        let [low, high] = [*limits.start(), *limits.end()];
        error.set(match read {
            None if typed.trim().is_empty() => None,
            None => Some(format!("Cannot read {typed:?}. Type it like {}", show(*value))),
            Some(read) if limits.contains(&read) => None,
            Some(_) => Some(format!("It goes from {} to {}", show(low), show(high))),
        });
        read
    };
    let field = DragValue::new(&mut edited)
        .speed(speed)
        .range(limits.clone())
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .custom_formatter(|value, _| show(value))
        .custom_parser(parse);
    let field = widget_ui(ui, label, field);
    error_ui(ui, &field, label, error.take());
    // Entering a field and leaving it must not round what it holds.
    let is_changed = show(edited) != show(*value);
    if is_changed {
        *value = (edited * 1e7).round() / 1e7;
    }
    is_changed
}

/// Says why a field did not take what was typed, until the next click.
fn error_ui(ui: &mut Ui, field: &Response, label: &str, new: Option<String>) {
    let id = field.id.with(label);
    let has_moved_on = ui.input(|input| input.pointer.any_click()) || field.has_focus();
    let error = ui.data_mut(|data| {
        let error = new.or(data.remove_temp::<String>(id).filter(|_| !has_moved_on))?;
        data.insert_temp(id, error.clone());
        Some(error)
    });
    if let Some(error) = error {
        ui.label(RichText::new(error).font(theme::SMALL).color(theme::RED));
    }
}

pub(crate) fn length_text(mm: f64, inches: bool) -> String {
    length::text(mm, inches, 3)
}

pub(crate) fn unit_mm(inches: bool) -> f64 {
    if inches { MM_PER_INCH } else { 1.0 }
}

/// A rule and a heading, which start a section of a panel.
pub(crate) fn section_ui(ui: &mut Ui, heading: &str) {
    ui.add_space(2.0);
    ui.separator();
    theme::heading_ui(ui, heading);
}

/// A dialog's buttons, laid out from the right. The first of several is the default, which Enter presses. Returns the
/// label that was clicked.
pub(crate) fn buttons_ui(ui: &mut Ui, labels: &[&'static str]) -> Option<&'static str> {
    let row = |ui: &mut Ui| {
        let button = |label: &'static str| Button::new(label).min_size([84.0, 26.0].into());
        let is_entered =
            ui.data_mut(|data| data.remove_temp(Id::unique(DEFAULT_BUTTON))) == Some(true);
        let mut clicked = (is_entered && labels.len() > 1).then(|| labels[0]);
        for (index, &label) in labels.iter().enumerate() {
            let fill = if index == 0 && labels.len() > 1 {
                ui.visuals().selection.bg_fill
            } else {
                theme::RAISED
            };
            clicked = clicked.or(ui.add(button(label).fill(fill)).clicked().then_some(label));
        }
        clicked
    };
    ui.allocate_ui_with_layout(
        [ui.available_width(), 26.0].into(),
        Layout::right_to_left(Align::Center),
        row,
    )
    .inner
}

/// A row whose control has the width of every field.
pub(crate) fn widget_ui(ui: &mut Ui, label: &str, widget: impl Widget) -> Response {
    row_ui(ui, label, |ui| ui.add_sized([FIELD_WIDTH, 22.0], widget))
}

/// A list that sets a value.
pub(crate) fn select_ui<T: Copy + PartialEq>(
    ui: &mut Ui,
    label: &str,
    value: &mut T,
    choices: &[(T, &str)],
) {
    *value = choice_ui(ui, label, *value, choices).unwrap_or(*value);
}

/// A button that explains itself on hover. Returns whether it was clicked.
pub(crate) fn button_ui(ui: &mut Ui, label: &str, about: impl Into<WidgetText>) -> bool {
    ui.button(label).on_hover_text(about).clicked()
}

/// A button as wide as its panel, which is highlighted if it is the usual next step.
pub(crate) fn wide_button_ui(
    ui: &mut Ui,
    label: &str,
    is_next: bool,
    is_enabled: bool,
) -> Response {
    let button = Button::new(label).selected(is_next && is_enabled);
    ui.add_enabled_ui(is_enabled, |ui| ui.add_sized([ui.available_width(), 28.0], button)).inner
}

/// Fields under a heading that starts folded.
pub(crate) fn folded_ui(ui: &mut Ui, heading: &str, fields: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(heading).show_unindented(ui, fields);
}

/// Whether a key went down in this frame.
pub(crate) fn is_pressed(ui: &Ui, key: Key) -> bool {
    ui.input(|input| input.key_pressed(key))
}

/// Whether a key has come up in this frame and stayed up, or the window can no longer tell.
pub(crate) fn is_released(ui: &Ui, held_key: Key) -> bool {
    let is_up = |event: &Event| match *event {
        Event::Key { key, physical_key, pressed, .. }
            if physical_key.unwrap_or(key) == held_key =>
        {
            Some(!pressed)
        }
        Event::WindowFocused(false) => Some(true),
        _ => None,
    };
    ui.input(|input| input.events.iter().rev().find_map(is_up)).unwrap_or(false)
}

/// Whether Space alone went down in this frame, with no control to take it.
pub(crate) fn is_space_pressed(ui: &Ui) -> bool {
    let is_press = |event: &Event| matches!(event, Event::Key { key: Key::Space, pressed: true, repeat: false, modifiers, .. } if modifiers.is_none());
    ui.memory(|memory| memory.focused().is_none())
        && ui.input(|input| input.events.iter().any(is_press))
}

/// Lets Enter press the default button of the dialog that follows, unless a control has the focus and so takes it.
pub(crate) fn arm_default_button(context: &Context) {
    let is_press = |event: &Event| {
        matches!(event, Event::Key { key: Key::Enter, pressed: true, repeat: false, .. })
    };
    let is_entered = context.memory(|memory| memory.focused().is_none())
        && context.input(|input| input.events.iter().any(is_press));
    context.data_mut(|data| data.insert_temp(Id::unique(DEFAULT_BUTTON), is_entered));
}
