//! The pitch, the line spectrum and the list of modes. Pointing at a mode in one lights it in the other.

use eframe::egui::{
    Align, Align2, Color32, FontId, Layout, Rect, RichText, Role, ScrollArea, Sense, Stroke, Ui,
    WidgetInfo, pos2, vec2,
};
use eigentone_instrument::live::{Instrument, Stage};
use eigentone_modal::{Kind, Mode};
use eigentone_model::{Design, Note};

use super::analysis::chart::{self, Chart};
use crate::session::Session;
use crate::theme;

const ROW_HEIGHT: f32 = 20.0;
/// Each column's heading, where it is anchored from the left, and how.
const COLUMNS: [(&str, f32, Align2); 8] = [
    ("#", 19.0, Align2::RIGHT_CENTER),
    ("Hz", 73.0, Align2::RIGHT_CENTER),
    ("Note", 81.0, Align2::LEFT_CENTER),
    ("", 134.0, Align2::RIGHT_CENTER),
    ("Error", 173.0, Align2::RIGHT_CENTER),
    ("Decay", 214.0, Align2::RIGHT_CENTER),
    ("Kind", 222.0, Align2::LEFT_CENTER),
    ("Woken", 286.0, Align2::LEFT_CENTER),
];
const LEGEND: &str = "Note: the nearest, and cents from it.\n\
    Error: the bound on the solve, in cents. It says nothing of how well the material fits a real piece.\n\
    Decay: the time to fall by 60 dB, with mounts, resonators and, once all is solved, the air.\n\
    Kind: its name, if makers have one for it, or else how it moves.\n\
    Woken: its motion where it is struck, against its greatest.";

#[derive(Default)]
pub(crate) struct ModesPanel {
    hovered: Option<usize>,
    /// A mode that was chosen in the spectrum, and that the list must scroll to.
    scroll_to: Option<usize>,
}

impl ModesPanel {
    pub(crate) fn ui(&mut self, ui: &mut Ui, session: &mut Session) {
        pitch_ui(ui, session);
        let (Some(instrument), Some(blow)) = (&session.instrument, session.blow()) else { return };
        let hovered = self.hovered.take();
        let modes = &instrument.solved().modes;
        let in_spectrum = self.spectrum_ui(ui, modes, &blow.levels(), hovered, Some(session.mode));
        self.scroll_to = self.scroll_to.or(in_spectrum);

        let (headings, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), 14.0), Sense::hover());
        paint_row(ui, headings, &COLUMNS.map(|column| column.0.into()), theme::SMALL, theme::FAINT);
        let radiating = instrument.solved().radiation_solved();
        response.on_hover_text(format!(
            "{LEGEND}\nRadiation is solved for {radiating} of the modes, and estimated for the rest."
        ));
        let in_list = self.list_ui(ui, instrument, hovered, Some(session.mode));
        in_spectrum.or(in_list).into_iter().for_each(|mode| session.choose(mode));
    }

    fn spectrum_ui(
        &mut self,
        ui: &mut Ui,
        modes: &[Mode],
        levels: &[f64],
        hovered: Option<usize>,
        chosen: Option<usize>,
    ) -> Option<usize> {
        let (area, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), 92.0), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Line spectrum"));
        let low_hz = modes[0].hz / 1.3;
        let high_hz = (modes[modes.len() - 1].hz * 1.1).max(20e3);
        let share = |hz: f64| (hz / low_hz).log(high_hz / low_hz) as f32;
        let chart = Chart::new(ui, area, &chart::hz_ticks(share), &chart::db_ticks());
        let lines = 0..modes.len();
        let marked = [hovered, chosen].into_iter().flatten();
        for index in lines.chain(marked.filter(|&index| index < modes.len())) {
            let across = share(modes[index].hz);
            let up = chart::db_share(levels[index].powi(2) as f32).max(0.03);
            let colour = [(chosen, theme::AMBER), (hovered, theme::TEXT)]
                .into_iter()
                .find(|mark| mark.0 == Some(index));
            let stroke =
                colour.map_or(Stroke::new(1.0, theme::BLUE), |mark| Stroke::new(2.0, mark.1));
            chart.painter.line_segment([chart.at(across, 0.0), chart.at(across, up)], stroke);
        }
        let pointer = response.hover_pos()?;
        let offset = |index: &usize| (chart.at(share(modes[*index].hz), 0.0).x - pointer.x).abs();
        self.hovered = (0..modes.len())
            .min_by(|a, b| offset(a).total_cmp(&offset(b)))
            .filter(|index| offset(index) < 12.0);
        self.hovered.filter(|_| response.clicked())
    }

    fn list_ui(
        &mut self,
        ui: &mut Ui,
        instrument: &Instrument,
        hovered: Option<usize>,
        chosen: Option<usize>,
    ) -> Option<usize> {
        let solved = instrument.solved();
        let mut clicked = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut list = ScrollArea::vertical().auto_shrink(false);
        if let Some(index) = self.scroll_to.take() {
            list = list.vertical_scroll_offset(
                (index as f32 * ROW_HEIGHT - ui.available_height() / 2.0).max(0.0),
            );
        }
        list.show_rows(ui, ROW_HEIGHT, solved.modes.len(), |ui, rows| {
            for index in rows {
                let (row, response) =
                    ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
                response.widget_info(|| {
                    WidgetInfo::labeled(Role::Button, true, format!("Mode {}", index + 1))
                });
                if chosen == Some(index) || hovered == Some(index) {
                    ui.painter().rect_filled(
                        row,
                        4.0,
                        if chosen == Some(index) {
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
                            vec2(30.0 * share, 6.0),
                        )
                    };
                    ui.painter().rect_filled(bar(1.0), 2.0, theme::CANVAS);
                    ui.painter().rect_filled(bar(excitability as f32), 2.0, theme::BLUE);
                }
                self.hovered = self.hovered.or(response.hovered().then_some(index));
                clicked = clicked.or(response.clicked().then_some(index));
            }
        });
        clicked
    }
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

fn cells(index: usize, mode: &Mode, has_parts: bool) -> [String; 8] {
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

/// The nearest note's name and the cents from it, if the frequency is within MIDI's range.
fn nearest_note(hz: f64, decimals: usize) -> Option<[String; 2]> {
    let (note, offset) = Note::naming(hz);
    let step = 10_f64.powi(decimals as i32);
    (offset.abs() <= 50.0).then(|| {
        [note.to_string(), format!("{:+.decimals$}", (offset * step).round() / step + 0.0)]
    })
}

/// The pitch that is heard over that of its mode. It is 1 unless the design names its note's mode.
fn heard_over_mode(design: &Design, mode: &Mode) -> f64 {
    design.note_mode.map_or(1.0, |_| design.note_over_mode(mode.part))
}

fn pitch_ui(ui: &mut Ui, session: &Session) {
    let (status, colour, about) = status(session);
    let mode = session.instrument.as_ref().map(|instrument| {
        let mode = instrument.solved().modes[instrument.pitch_mode()];
        Mode { hz: mode.hz * heard_over_mode(&instrument.solved().design, &mode), ..mode }
    });
    let is_accurate = session.is_current() && mode.is_some_and(|mode| mode.error_cents <= 1.0);
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), 46.0),
        Layout::left_to_right(Align::Center),
        |ui| {
            ui.set_min_height(46.0);
            if let Some(Mode { hz, .. }) = mode {
                let [note, offset] =
                    nearest_note(hz, if is_accurate { 1 } else { 0 }).unwrap_or_default();
                let (about, ink) =
                    if is_accurate { ("", theme::TEXT) } else { ("about ", theme::FAINT) };
                ui.label(RichText::new(note).size(36.0).color(ink));
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 2.0;
                    ui.add_space(7.0);
                    let offset =
                        if offset.is_empty() { offset } else { format!("{about}{offset} cents") };
                    ui.label(RichText::new(offset).color(ink));
                    ui.label(
                        RichText::new(format!("{hz:.*} Hz", if is_accurate { 2 } else { 0 }))
                            .color(ink),
                    );
                });
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.label(RichText::new(status).color(colour).size(14.0));
            });
        },
    );
    // Its height is fixed, so that the list stays put while the words change.
    ui.allocate_ui(vec2(ui.available_width(), 30.0), |ui| {
        ui.set_min_height(30.0);
        ui.label(theme::faint(about));
    });
}

/// How far the figures can be trusted: in a word, and in a sentence.
fn status(session: &Session) -> (&'static str, Color32, String) {
    let Some(solved) = session.solved() else {
        let fault = session
            .fault
            .as_ref()
            .map(|_| ("Not solved", theme::RED, "The sketch shows what is wrong.".into()));
        return fault.unwrap_or(("Solving…", theme::FAINT, String::new()));
    };
    let is_typed = !solved.design.body.has_shape();
    let mut about = match (solved.stage, solved.capped_at_hz) {
        _ if session.fault.is_some() => {
            return (
                "Last good shape",
                theme::RED,
                "It keeps sounding until the sketch is mended.".into(),
            );
        }
        (Stage::Refined | Stage::Audible, _) if !session.is_current() => {
            return ("Solving…", theme::AMBER, "These modes are from before the last edit.".into());
        }
        (Stage::Preview, _) => {
            return ("Preview", theme::AMBER, "A coarse solve, with no error bars yet.".into());
        }
        _ if solved.design.body.guide_hz().is_some() => {
            return (
                "Waveguide",
                theme::AMBER,
                "Not solved: its filters aim at these partials.".into(),
            );
        }
        (Stage::Audible, _) if solved.design.bridge.is_some() => {
            return (
                "On its bridge",
                theme::AMBER,
                "These modes move that too, and have no error bars.".into(),
            );
        }
        (Stage::Audible, _) if solved.design.cavity().is_some() => {
            return (
                "With its cavity",
                theme::AMBER,
                "These modes hold the air too, and have no error bars.".into(),
            );
        }
        _ if solved.design.cavity().is_some() => {
            return (
                "Preview",
                theme::AMBER,
                "The air outside is still to come, and will lower it.".into(),
            );
        }
        _ if solved.modes[0].hz > 20e3 => "No mode is low enough to hear.".into(),
        (Stage::Audible, Some(hz)) => {
            let rest = if is_typed { "left out" } else { "statistical" };
            format!("{} modes; those above {:.1} kHz are {rest}.", solved.modes.len(), hz / 1e3)
        }
        (Stage::Audible, None) => {
            format!("{} modes. Click one to see and hear it alone.", solved.modes.len())
        }
        _ => "Solving the higher modes, for the sound…".into(),
    };
    if let Some(warning) = solved.staleness() {
        about = format!(
            "{about} No longer tuned: {}.",
            warning.rsplit(": ").next().unwrap_or_default()
        );
    }
    match (is_typed, solved.is_converged()) {
        (true, _) => ("Typed, not solved", theme::AMBER, about),
        (_, true) => ("Solved", theme::GREEN, about),
        _ => ("Short of a cent", theme::AMBER, about),
    }
}
