//! The large note over the body, and how far it can be trusted.

use eframe::egui::{Color32, RichText, Ui};
use eigentone_instrument::live::{Instrument, Stage};
use eigentone_model::{Note, in_figures, signed};

use super::modes::audible_modes;
use crate::session::Session;
use crate::theme;

/// The nearest note's name and the cents from it, if the frequency is within MIDI's range.
pub(super) fn nearest_note(hz: f64, decimals: usize) -> Option<[String; 2]> {
    let (note, offset) = Note::naming(hz);
    (offset.abs() <= 50.0).then(|| [note.to_string(), signed(offset, decimals)])
}

pub(super) fn ui(ui: &mut Ui, session: &Session) {
    ui.set_max_width(ui.available_width().min(200.0));
    ui.spacing_mut().item_spacing.y = 0.0;
    let (status, colour, about) = status(session);
    let mut size = 1.0;
    if let Some(instrument) = &session.instrument {
        let solved = instrument.solved();
        let mode = solved.modes[session.played_mode(instrument)];
        let hz = mode.hz
            * solved.design.note_mode.map_or(1.0, |_| solved.design.note_over_mode(mode.part));
        let is_accurate = session.is_current() && mode.error_cents <= 1.0;
        let ink = if is_final(session, instrument) { theme::TEXT } else { theme::FAINT };
        let [note, offset] = nearest_note(hz, usize::from(is_accurate)).unwrap_or_default();
        ui.horizontal(|ui| {
            ui.label(RichText::new(note).size(44.0).color(ink));
            ui.vertical(|ui| {
                ui.add_space(11.0);
                let offset = match (&*offset, is_accurate) {
                    (_, true) => format!("{offset} cents"),
                    ("" | "0", false) => String::new(),
                    (_, false) => format!("about {offset} cents"),
                };
                ui.label(RichText::new(offset).color(ink));
                ui.label(
                    RichText::new(format!("{hz:.*} Hz", if is_accurate { 2 } else { 0 }))
                        .color(ink),
                );
            });
        });
        size = instrument.macros().size;
    }
    let label = ui.label(RichText::new(status).color(colour));
    let staleness =
        session.solved().filter(|_| session.is_current()).and_then(|solved| solved.staleness());
    if session.fault.is_some() {
        ui.label(theme::faint(about));
    } else {
        label.on_hover_text(about);
        if let Some(warning) = staleness {
            let cause = theme::capitalised(warning.rsplit(": ").next().unwrap_or_default());
            ui.label(theme::faint("No longer tuned")).on_hover_text(cause + ".");
        }
    }
    if size != 1.0 {
        ui.colored_label(
            theme::AMBER,
            format!("This is as drawn. You hear it at {} times the size.", in_figures(size, 3)),
        );
    }
}

/// Whether the large note is within a cent, or as near as it will come.
fn is_final(session: &Session, instrument: &Instrument) -> bool {
    let solved = instrument.solved();
    let error_cents = solved.modes[session.played_mode(instrument)].error_cents;
    session.is_current() && (error_cents <= 1.0 || solved.stage == Stage::Audible)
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
    let about = match (solved.stage, solved.capped_at_hz) {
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
            format!("{} modes can be heard.", audible_modes(&solved.modes).len())
        }
        _ => "Solving the higher modes, for the sound…".into(),
    };

    let is_pending =
        session.instrument.as_ref().is_some_and(|instrument| !is_final(session, instrument));
    match (is_typed, solved.is_converged()) {
        (true, _) => ("Typed, not solved", theme::AMBER, about),
        (_, true) if is_pending => ("Solving the air…", theme::AMBER, about),
        (_, true) => ("Solved", theme::GREEN, about),
        _ => ("Short of a cent", theme::AMBER, about),
    }
}
