//! The table of modes.

use eframe::egui::{
    Align2, Color32, FontId, Rect, Role, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2,
};
use eigentone_instrument::live::{Instrument, Stage};
use eigentone_modal::{Kind, Mode};

use super::audible_modes;
use crate::design::pitch::nearest_note;
use crate::theme;

const ROW_HEIGHT: f32 = 20.0;
/// Each column's heading, where it is anchored from the left, and how.
const COLUMNS: [(&str, f32, Align2); 8] = [
    ("#", 24.0, Align2::RIGHT_CENTER),
    ("Hz", 94.0, Align2::RIGHT_CENTER),
    ("Note", 112.0, Align2::LEFT_CENTER),
    ("Cents", 184.0, Align2::RIGHT_CENTER),
    ("Error", 244.0, Align2::RIGHT_CENTER),
    ("Decay", 304.0, Align2::RIGHT_CENTER),
    ("Kind", 324.0, Align2::LEFT_CENTER),
    ("Woken", 430.0, Align2::LEFT_CENTER),
];
const LEGEND: &str = "Note and Cents: the nearest note, and how far the mode is from it.\n\
    Error: the bound on the solve, in cents. It says nothing of how well the material fits a real piece.\n\
    Decay: the time to fall by 60 dB, with mounts, resonators and, once all is solved, the air.\n\
    Kind: its name, if makers have one for it, or else how it moves.\n\
    Woken: its motion where it is struck, against its greatest.";

/// Shows the table with one mode chosen, and returns any that is clicked.
pub(super) fn ui(ui: &mut Ui, instrument: &Instrument, chosen: usize) -> Option<usize> {
    let solved = instrument.solved();
    let (headings, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), 14.0), Sense::hover());
    paint_row(ui, headings, &COLUMNS.map(|column| column.0.into()), theme::SMALL, theme::FAINT);
    response.on_hover_text(format!(
        "{LEGEND}\nRadiation is solved for {} of the modes, and estimated for the rest.",
        solved.radiation_solved()
    ));
    let mut clicked = None;
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        ROW_HEIGHT,
        audible_modes(&solved.modes).len(),
        |ui, rows| {
            for index in rows {
                let (row, response) =
                    ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
                response.widget_info(|| {
                    WidgetInfo::labeled(Role::Button, true, format!("Mode {}", index + 1))
                });
                if chosen == index || response.hovered() {
                    ui.painter().rect_filled(
                        row,
                        4.0,
                        if chosen == index {
                            ui.visuals().selection.bg_fill
                        } else {
                            theme::RAISED
                        },
                    );
                }
                let colour =
                    if solved.stage == Stage::Preview { theme::FAINT } else { theme::TEXT };
                let has_parts = solved.design.body.part_count() > 1;
                paint_row(
                    ui,
                    row,
                    &cells(
                        index,
                        &Mode { t60_s: instrument.t60_s(index), ..solved.modes[index] },
                        has_parts,
                    ),
                    FontId::proportional(12.0),
                    colour,
                );
                if let Some(excitability) = instrument.excitability(index) {
                    let bar = |share: f32| {
                        Rect::from_min_size(
                            pos2(row.left() + COLUMNS[7].1, row.center().y - 3.0),
                            vec2(80.0 * share, 6.0),
                        )
                    };
                    ui.painter().rect_filled(bar(1.0), 2.0, theme::CANVAS);
                    ui.painter().rect_filled(bar(excitability as f32), 2.0, theme::BLUE);
                }

                clicked = clicked.or(response.clicked().then_some(index));
            }
        },
    );
    clicked
}

fn paint_row(ui: &Ui, row: Rect, cells: &[String; 8], font: FontId, colour: Color32) {
    for (cell, (_, across, anchor)) in cells.iter().zip(COLUMNS) {
        ui.painter().text(
            row.left_center() + vec2(across, 0.0),
            anchor,
            cell,
            font.clone(),
            colour,
        );
    }
}

pub(super) fn cells(index: usize, mode: &Mode, has_parts: bool) -> [String; 8] {
    let figures = |value: f64, figures: usize| {
        format!("{value:.*}", figures.saturating_sub(value.max(1.0).log10() as usize + 1))
    };
    let [note, offset] = nearest_note(mode.hz, 0).unwrap_or_default();
    let error = match mode.error_cents {
        _ if matches!(mode.kind, Kind::Typed | Kind::Wave) => String::new(),
        cents if cents < 1000.0 => {
            format!("±{}", figures(cents.max(0.01), if cents < 1.0 { 3 } else { 2 }))
        }
        _ => "?".into(),
    };
    let decay = if mode.t60_s < 0.1 {
        format!("{:.0} ms", mode.t60_s * 1e3)
    } else {
        format!("{} s", figures(mode.t60_s, 2))
    };
    let kind = match mode.name {
        _ if has_parts => format!("part {}", mode.part + 1),
        Some(name) => name.to_string(),
        None => mode.kind.to_string(),
    };
    [(index + 1).to_string(), figures(mode.hz, 5), note, offset, error, decay, kind, String::new()]
}
