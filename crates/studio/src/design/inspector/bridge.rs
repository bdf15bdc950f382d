//! What a string or a tine stands on.

use eframe::egui::Ui;
use eigentone_model::{
    Bridge, Bridging, DEFAULT_A4_HZ, Design, Load, Note, Pitch, limits, parse_notes,
};
use eigentone_workflow::editing;
use eigentone_workflow::presets::INSTRUMENTS;
use itertools::Itertools;

use crate::fields::{choice_ui, given_ui, length_ui, text_ui};
use crate::theme;

#[derive(Clone, Copy, PartialEq)]
enum BridgeKind {
    Rigid,
    Resonance,
    Mass,
    Board,
}

const KINDS: [(BridgeKind, &str); 4] = [
    (BridgeKind::Rigid, "Nothing"),
    (BridgeKind::Resonance, "A resonance"),
    (BridgeKind::Mass, "A mass"),
    (BridgeKind::Board, "A board"),
];

/// The controls for the bridge. `pitch_hz` is the body's pitch.
pub(super) fn ui(ui: &mut Ui, design: &mut Design, pitch_hz: f64, inches: bool) {
    let is_solved = design.body.has_shape();
    if design.supports.is_empty()
        && design.body.capabilities().bridging == Some(Bridging::Supports)
        && design.bridge.is_none()
    {
        theme::remark_ui(ui, "A bridge carries a beam by its supports. Clamp it first.");
        return;
    }
    let kind = match design.bridge.as_ref().map(|bridge| bridge.load) {
        None => BridgeKind::Rigid,
        Some(Some(load)) => {
            if load.mass_g.is_some() {
                BridgeKind::Mass
            } else {
                BridgeKind::Resonance
            }
        }
        Some(None) => BridgeKind::Board,
    };
    if let Some(kind) =
        choice_ui(ui, "Stands on", kind, if is_solved { &KINDS } else { &KINDS[..3] })
    {
        design.bridge = default_bridge(kind, design, pitch_hz);
    }
    let Some(Bridge { load, board, sympathetic }) = &mut design.bridge else { return };
    match load {
        Some(load @ Load { mass_g: Some(_), .. }) => {
            given_ui(ui, "Its mass", &mut load.mass_g, 0.0, limits::LOAD_G, "g");
            given_ui(ui, "Its spring", &mut load.stiffness_n_m, 0.0, limits::SPRING_N_M, "N/m");
            given_ui(
                ui,
                "Its damper",
                &mut load.resistance_n_s_m,
                0.0,
                limits::RESISTANCE_N_S_M,
                "N·s/m",
            );
        }
        Some(load) => {
            given_ui(ui, "Resonance", &mut load.hz, 0.0, limits::LOAD_HZ, "Hz");
            given_ui(ui, "Q", &mut load.q, 0.0, limits::LOAD_Q, "");
            given_ui(ui, "Match", &mut load.matching, 0.0, limits::MATCH, "");
        }
        None => {}
    }
    if let Some(board) = board {
        ui.label(theme::faint(board.name.clone().unwrap_or(format!("A {}", board.body.kind()))));
        if let Some(mm) = board.body.sheet_mut().and_then(|sheet| sheet.thickness_mm.as_mut()) {
            length_ui(ui, "Its thickness", mm, limits::THICKNESS_MM, inches);
        }
    }
    if is_solved {
        sympathetic_ui(ui, sympathetic);
    }
}

/// A new bridge of one kind. A board is copied from the preset with the same type of body.
fn default_bridge(kind: BridgeKind, design: &Design, pitch_hz: f64) -> Option<Bridge> {
    let sympathetic = design.bridge.iter().flat_map(|bridge| bridge.sympathetic.clone()).collect();
    let hz = (1.2 * pitch_hz).round().clamp(*limits::LOAD_HZ.start(), *limits::LOAD_HZ.end());
    let load = match kind {
        BridgeKind::Rigid => return None,
        BridgeKind::Resonance => {
            Load { hz: Some(hz), q: Some(20.0), matching: Some(0.05), ..Load::default() }
        }
        BridgeKind::Mass => Load {
            mass_g: Some(100.0),
            stiffness_n_m: Some(1e5),
            resistance_n_s_m: Some(10.0),
            ..Load::default()
        },
        BridgeKind::Board => {
            let designs = INSTRUMENTS.iter().rev().map(|preset| editing::preset(preset).contents);
            let board = designs
                .filter(|preset| preset.body.kind() == design.body.kind())
                .find_map(|preset| preset.bridge?.board);
            return Some(Bridge { load: None, board, sympathetic });
        }
    };
    Some(Bridge { load: Some(load), board: None, sympathetic })
}

/// The field of sympathetic notes. What is typed is kept as text until the field is left.
fn sympathetic_ui(ui: &mut Ui, notes: &mut Vec<Note>) {
    let id = ui.scope_id().with("sympathetic");

    let mut text = ui.data_mut(|data| data.remove_temp(id)).unwrap_or(notes.iter().join(","));
    let field = text_ui(ui, "Sympathetic", &mut text, "D3,A3")
        .on_hover_text("The notes of more of these, which only listen");
    let pitches = if text.trim().is_empty() { Ok(Vec::new()) } else { parse_notes(&text) };
    match pitches {
        Ok(pitches) if field.lost_focus() => {
            *notes = pitches.into_iter().map(|pitch: Pitch| pitch.note(DEFAULT_A4_HZ)).collect()
        }
        Ok(_) if !field.has_focus() => {}
        pitches => {
            pitches.err().into_iter().for_each(|cause| _ = ui.colored_label(theme::RED, cause));
            ui.data_mut(|data| data.insert_temp(id, text));
        }
    }
}
