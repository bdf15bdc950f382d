//! What tuning one note came to, in words.

use eframe::egui::{Color32, RichText, Ui};
use eigentone_model::{in_figures, signed};
use eigentone_tuning::{Figure, NoteReport, Verdict};

use crate::fields::length_text;
use crate::{labels, theme};

pub(crate) const COLOURS: [Color32; 5] =
    [theme::AMBER, theme::BLUE, theme::GREEN, theme::RED, theme::TEXT];

/// What a line about a partial starts with: its number in the list of modes, if that is known.
fn mode_label(listed_number: Option<usize>) -> String {
    listed_number.map_or("Partial".into(), |number| format!("Mode {number}"))
}

pub(crate) fn colour_of(verdict: Verdict) -> Color32 {
    match verdict {
        Verdict::Tuned => theme::GREEN,
        Verdict::InDoubt => theme::AMBER,
        Verdict::Missed => theme::RED,
    }
}

/// Shows the result of tuning one note. `listed_number` takes a target's mode to its number in the
/// list of modes.
pub(crate) fn note_ui(
    ui: &mut Ui,
    report: &NoteReport,
    listed_number: impl Fn(usize) -> Option<usize>,
    inches: bool,
) {
    let verdict = report.verdict();
    let colour = colour_of(verdict);
    let in_vacuum = report.air_cents_estimate.filter(|_| !report.in_air);
    let air = in_vacuum.map_or("in air".into(), |cents| match -cents.round() {
        ..1.0 => "in vacuum; air lowers it by under a cent".into(),
        1.0 => "in vacuum; air lowers it by roughly a cent".into(),
        lower => format!("in vacuum; air lowers it by roughly {lower} cents"),
    });
    ui.label(
        RichText::new(format!("{} is {verdict}, {air}", report.title().replacen("the", "The", 1)))
            .color(colour),
    );
    for (partial, colour) in report.partials.iter().zip(COLOURS.into_iter().cycle()) {
        let span = partial
            .span_hz
            .filter(|_| !partial.reached)
            .map(|[low, high]| format!("; it went from {low:.0} to {high:.0} Hz"));
        let line = format!(
            "{}: {:.2} Hz, {} ± {:.2} cents{}",
            mode_label(partial.name.map_or_else(|| listed_number(partial.mode), |_| None)),
            partial.hz,
            signed(partial.cents, 2),
            partial.error_cents,
            span.unwrap_or_default()
        );
        ui.label(RichText::new(line).color(colour));
    }
    let figure = |figure: &Figure| {
        let name =
            figure.note.map_or(figure.name.clone(), |note| format!("{}, for {note}", figure.name));
        match figure.unit {
            "mm" => format!("{name}: {}", length_text(figure.value, inches)),
            unit => format!("{name}: {} {unit}", in_figures(figure.value, 5)),
        }
    };
    let length = report.length_mm.map(|mm| format!("length: {}", length_text(mm, inches)));
    for line in length.into_iter().chain(report.figures.iter().map(figure)) {
        ui.label(line);
    }
    for remark in report.remarks() {
        ui.label(labels::worded(&remark));
    }
}
