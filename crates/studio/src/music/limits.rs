//! The controls that a set and a member share: the pitches that it may play, and how.

use eframe::egui::{Button, DragValue, Ui, vec2};
use eigentone_model::{Damper, Manner, Note, NoteName, limits};

use crate::fields::{number_ui, optional_ui, select_ui, widget_ui};
use crate::forms::{MALLETS, TOOLS};

/// The text that is shown in place of a limit that is absent.
const ANY: &str = "any";

/// The fields for the lowest and highest note. `None` stands for the end of MIDI's range.
pub(super) fn range_ui(ui: &mut Ui, lowest: &mut Option<Note>, highest: &mut Option<Note>) {
    let number = |limit: Option<Note>, end: u8| limit.map_or(end, Note::number);
    let low = number(*lowest, 0);
    let high = number(*highest, 127);
    for (label, limit, end, range) in
        [("Lowest", lowest, 0, 0..=high), ("Highest", highest, 127, low..=127)]
    {
        let limit_at =
            |number: f64| Note::new(number.round() as i64).filter(|note| note.number() != end);
        let mut edited = number(*limit, end);
        let field = DragValue::new(&mut edited)
            .speed(0.15)
            .range(range)
            .update_while_editing(false)
            .custom_formatter(|number, _| {
                limit_at(number).map_or(ANY.into(), |note| note.to_string())
            })
            .custom_parser(|typed| match typed.trim() {
                "" | ANY => Some(end.into()),
                typed => typed.parse().ok().map(|note: Note| note.number().into()),
            });
        if widget_ui(ui, label, field).changed() {
            *limit = limit_at(edited.into());
        }
    }
}

pub(super) fn borrowing_ui(
    ui: &mut Ui,
    names: &mut Option<Vec<NoteName>>,
    max_shift: &mut Option<u8>,
) {
    optional_ui(ui, "Only some note names", names, NoteName::all().collect(), |ui, names| {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
            ui.spacing_mut().button_padding.x = 2.0;
            for name in NoteName::all() {
                let button = Button::new(name.to_string()).min_size(vec2(33.0, 20.0));
                if ui.add(button.selected(names.contains(&name))).clicked() {
                    toggle(names, name);
                }
            }
        });
    });
    optional_ui(ui, "Limit the shift", max_shift, 12, |ui, max| {
        widget_ui(ui, "Semitones", DragValue::new(max).speed(0.1).range(0..=127));
    });
}

/// The controls for tool, mallet, damper and gain. `otherwise` names what applies where nothing is
/// chosen.
pub(super) fn manner_ui(ui: &mut Ui, manner: &mut Manner, otherwise: &str) {
    fn inherited_ui<T: Copy + PartialEq>(
        ui: &mut Ui,
        label: &str,
        value: &mut Option<T>,
        none: &str,
        choices: &[(T, &str)],
    ) {
        let given = choices.iter().map(|&(value, name)| (Some(value), name));
        let choices: Vec<_> = [(None, none)].into_iter().chain(given).collect();
        select_ui(ui, label, value, &choices);
    }
    inherited_ui(ui, "Tool", &mut manner.tool, otherwise, &TOOLS);
    inherited_ui(ui, "Mallet", &mut manner.mallet, otherwise, &MALLETS);
    inherited_ui(
        ui,
        "Key up",
        &mut manner.damper,
        "Rings on",
        &[(Damper::Finger, "Finger"), (Damper::Felt, "Felt")],
    );
    let mut gain_db = manner.gain_db.unwrap_or(0.0);
    if number_ui(ui, "Gain", &mut gain_db, limits::GAIN_DB, "dB") {
        manner.gain_db = (gain_db != 0.0).then_some(gain_db);
    }
}

/// Takes a value out of a sorted list, or puts it in.
pub(super) fn toggle<T: Ord>(list: &mut Vec<T>, value: T) {
    if list.contains(&value) {
        list.retain(|other| *other != value);
    } else {
        list.push(value);
        list.sort();
    }
}
