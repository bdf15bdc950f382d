//! A body's type, and the dimensions that are not drawn.

use eframe::egui::{ComboBox, Ui};
use eigentone_model::{Body, BodyKind, Design, Layout, Sheet, Theory, limits};
use eigentone_sketch::{KINDS, arch, convert, set_extent};

use crate::fields::{FIELD_WIDTH, either_ui, given_ui, length_ui, number_ui, row_ui};
use crate::forms::section;

pub(super) fn ui(ui: &mut Ui, design: &mut Design, inches: bool) {
    let mut kind = design.body.kind();
    row_ui(ui, "Type", |ui| {
        let list = ComboBox::from_id_salt("type")
            .width(FIELD_WIDTH)
            .height(340.0)
            .selected_text(kind.to_string());
        list.show_ui(ui, |ui| {
            KINDS.map(|(choice, about)| {
                ui.selectable_value(&mut kind, choice, choice.to_string()).on_hover_text(about)
            })
        })
        .response
    });
    if kind != design.body.kind() {
        convert(design, kind);
    }

    let extents = match design.body.layout() {
        Layout::Line { length_mm, .. } => vec![length_mm],
        Layout::Box(size_mm) => size_mm.into(),
        Layout::Plan | Layout::Profile | Layout::Unshaped => Vec::new(),
    };
    for (axis, mut mm) in extents.into_iter().enumerate() {
        if length_ui(ui, ["Length", "Width", "Thickness"][axis], &mut mm, limits::SIZE_MM, inches) {
            set_extent(design, axis, mm);
        }
    }
    match &mut design.body {
        Body::String(wire) => {
            length_ui(ui, "Diameter", &mut wire.diameter_mm, limits::THICKNESS_MM, inches);
            number_ui(ui, "Tension", &mut wire.tension_n, limits::TENSION, "N");
        }
        Body::Beam(beam) => {
            section::ui(ui, &mut beam.section, inches);
            theory_ui(ui, &mut beam.theory);
        }
        Body::Wire(wire) => {
            let [halving_hz, stiffness, impedance] = wire.voicing();
            number_ui(ui, "Pitch", &mut wire.hz, limits::GUIDE_HZ, "Hz");
            number_ui(ui, "T60", &mut wire.t60_s, limits::GUIDE_T60_S, "s");
            given_ui(ui, "Halved at", &mut wire.halving_hz, halving_hz, limits::HALVING_HZ, "Hz");
            given_ui(ui, "Stiffness", &mut wire.stiffness, stiffness, limits::GUIDE_STIFFNESS, "");
            given_ui(
                ui,
                "Impedance",
                &mut wire.impedance_n_s_m,
                impedance,
                limits::IMPEDANCE_N_S_M,
                "N·s/m",
            );
        }
        Body::Pipe(pipe) => {
            let [speaking, noise, vibrato, vibrato_hz] = pipe.voicing();
            number_ui(ui, "Pitch", &mut pipe.hz, limits::GUIDE_HZ, "Hz");
            given_ui(ui, "Speaks at", &mut pipe.speaking, speaking, limits::SPEAKING, "");
            given_ui(ui, "Noise", &mut pipe.noise, noise, 0.0..=1.0, "");
            given_ui(ui, "Vibrato", &mut pipe.vibrato, vibrato, limits::VIBRATO, "");
            given_ui(ui, "Its rate", &mut pipe.vibrato_hz, vibrato_hz, limits::VIBRATO_HZ, "Hz");
        }
        Body::Bar(bar) => {
            let is_cut = !bar.undercut_mm.is_empty();
            let about = "Double-click the side view to add a point to it";
            match (
                ui.button(if is_cut { "Remove the undercut" } else { "Add an undercut" })
                    .on_hover_text(about)
                    .clicked(),
                is_cut,
            ) {
                (true, true) => bar.undercut_mm.clear(),
                (true, false) => arch(bar),
                _ => {}
            }
        }
        Body::Membrane(sheet) | Body::Planar(sheet) | Body::Plate(sheet) | Body::Shell(sheet) => {
            sheet_ui(ui, sheet, kind, inches)
        }
        Body::Revolved(_) | Body::Solid(_) | Body::Table(_) => {}
    }
}

fn sheet_ui(ui: &mut Ui, sheet: &mut Sheet, kind: BodyKind, inches: bool) {
    if let Some(mm) = &mut sheet.thickness_mm {
        length_ui(ui, "Thickness", mm, limits::THICKNESS_MM, inches);
    }
    if let Some(tension) = &mut sheet.tension_n_m {
        number_ui(ui, "Tension", tension, limits::TENSION, "N/m");
    }
    if let Some(dome) = &mut sheet.dome {
        length_ui(ui, "Dome radius", &mut dome.radius_mm, limits::DOME_MM, inches);
    }
    if kind == BodyKind::Plate {
        theory_ui(ui, &mut sheet.theory);
    }
}

fn theory_ui(ui: &mut Ui, theory: &mut Option<Theory>) {
    let mut is_thin = *theory == Some(Theory::Thin);
    if either_ui(ui, "Theory", &mut is_thin, ["thick", "thin"]) {
        *theory = is_thin.then_some(Theory::Thin);
    }
}
