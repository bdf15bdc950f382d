//! What a body rests on, the resonator under it, and the ears that hear it.

use eframe::egui::Ui;
use eigentone_instrument::live::Instrument;
use eigentone_model::{Design, Mount, MountKind, Resonator, ResonatorKind, Strike, limits};

use crate::fields::{choice_ui, length_ui, number_ui, optional_ui};
use crate::theme;

const RESONATORS: [(Option<ResonatorKind>, &str); 4] = [
    (None, "None"),
    (Some(ResonatorKind::Tube), "Tube"),
    (Some(ResonatorKind::Helmholtz), "Box"),
    (Some(ResonatorKind::Cavity), "Cavity"),
];
const MOUNTS: [(Option<MountKind>, &str); 3] =
    [(None, "Nothing"), (Some(MountKind::Cord), "Cord"), (Some(MountKind::Felt), "Felt")];

pub(super) fn ui(ui: &mut Ui, design: &mut Design, instrument: &Instrument, inches: bool) {
    mount_ui(ui, design, instrument.strike());
    let is_lid = design.body.capabilities().can_seal_cavity;
    // Each part has its own, but a cavity is under them all.
    let part = instrument.strike().part.filter(|&part| part > 0);
    let serves_part = |resonator: &Resonator| {
        resonator.is_sealed() || resonator.part.unwrap_or(0) == part.unwrap_or(0)
    };
    let kind = design
        .resonators
        .iter()
        .find(|resonator| serves_part(resonator))
        .map(|resonator| resonator.kind);
    if let Some(kind) =
        choice_ui(ui, "Resonator", kind, if is_lid { &RESONATORS } else { &RESONATORS[..3] })
    {
        let is_cavity = kind == Some(ResonatorKind::Cavity);
        let (depth_mm, part) = if is_cavity { (Some(100.0), None) } else { (None, part) };
        design.resonators.retain(|resonator| !is_cavity && !serves_part(resonator));
        design.resonators.extend(kind.map(|kind| Resonator {
            depth_mm,
            part,
            ..Resonator::new(kind)
        }));
    }
    match (
        design.resonators.iter_mut().find(|resonator| serves_part(resonator)),
        instrument.resonators().next(),
    ) {
        (Some(Resonator { depth_mm: Some(mm), .. }), _) => {
            _ = length_ui(ui, "Depth", mm, limits::RESONATOR_MM, inches)
        }
        (Some(resonator), Some(sized)) if resonator.kind == sized.kind => {
            mouth_ui(ui, resonator, sized, inches)
        }
        _ => {}
    }

    let mut ears_mm = design.sound.as_ref().and_then(|sound| sound.ears_mm);
    optional_ui(
        ui,
        "Place the ears",
        &mut ears_mm,
        instrument.ears_mm().unwrap_or_default(),
        |ui, ears_mm| {
            ui.label(theme::faint("From the middle of the body"));
            for (ear_mm, side) in ears_mm.iter_mut().zip(["Left", "Right"]) {
                for (mm, axis) in ear_mm.iter_mut().zip(["x", "y", "z"]) {
                    length_ui(ui, &format!("{side} {axis}"), mm, limits::EAR_MM, inches);
                }
            }
        },
    );
    if ears_mm != design.sound.as_ref().and_then(|sound| sound.ears_mm) {
        design.sound.get_or_insert_default().ears_mm = ears_mm;
    }
}

/// The controls for a mount. A bar or a beam rests on its nodes. Any other body is touched where it
/// was last struck.
fn mount_ui(ui: &mut Ui, design: &mut Design, struck: &Strike) {
    let has_nodes = design.body.capabilities().finds_nodes;
    let label = if has_nodes { "Rests on" } else { "Muted by" };
    if let Some(kind) = choice_ui(ui, label, design.mounts.first().map(|mount| mount.kind), &MOUNTS)
    {
        let mount = |kind| Mount {
            at: (!has_nodes).then(|| struck.at.clone()),
            part: struck.part,
            ..Mount::new(kind)
        };
        design.mounts = kind.map(mount).into_iter().collect();
    }
    if let Some(mount) = design.mounts.first_mut() {
        let [mut resistance, _] = mount.resistance_and_width();
        if number_ui(ui, "Resistance", &mut resistance, limits::RESISTANCE_N_S_M, "N·s/m") {
            mount.resistance_n_s_m = Some(resistance);
        }
        let about = "Off the note's nodal lines, it shortens the note.";
        if mount.at.is_some() && ui.button("Move it to the strike").on_hover_text(about).clicked() {
            mount.at = Some(struck.at.clone());
            mount.part = struck.part;
        }
    }
}

/// The controls for a tube or a box. `sized` is the same resonator with every dimension filled in.
fn mouth_ui(ui: &mut Ui, resonator: &mut Resonator, sized: &Resonator, inches: bool) {
    let is_tube = resonator.kind == ResonatorKind::Tube;
    let lengths = [
        ("Bore", &mut resonator.bore_mm, sized.bore_mm),
        ("Gap", &mut resonator.gap_mm, sized.gap_mm),
        (if is_tube { "Tube length" } else { "Neck" }, &mut resonator.length_mm, sized.length_mm),
    ];
    for (label, given_mm, sized_mm) in lengths {
        let mut mm = given_mm.or(sized_mm).unwrap_or_default();
        if length_ui(ui, label, &mut mm, limits::RESONATOR_MM, inches) {
            *given_mm = Some(mm);
        }
    }
    let mut volume_l = resonator.volume_l.or(sized.volume_l).unwrap_or_default();
    if !is_tube && number_ui(ui, "Volume", &mut volume_l, limits::VOLUME_L, "l") {
        resonator.volume_l = Some(volume_l);
    }
    let (size, tuned) = if is_tube {
        (&mut resonator.length_mm, sized.length_mm)
    } else {
        (&mut resonator.volume_l, sized.volume_l)
    };
    let mut follows = size.is_none();
    if ui.checkbox(&mut follows, "Keep it tuned to the note").changed() {
        *size = tuned.filter(|_| !follows);
    }
    optional_ui(ui, "Motor", &mut resonator.motor_hz, 5.0, |ui, hz| {
        _ = number_ui(ui, "Pulses", hz, limits::MOTOR_HZ, "Hz")
    });
}
