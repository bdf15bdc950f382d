//! Changing a body's type.

use eigentone_model::{
    Bar, Beam, Body, BodyKind, Contour, Design, Dome, Flat, Grain, Grip, Pipe, Rectangle, Revolved,
    Section, Sheet, Solid, StiffString, Table, Tool, WireGuide, library,
};

use crate::{Chain, ContourId, Facing, Mm, Plan, hold_rim};

/// Each `type` that can be chosen, with what it is for.
pub const KINDS: [(BodyKind, &str); 11] = [
    (BodyKind::Plate, "A flat sheet that bends"),
    (BodyKind::Shell, "A shallow dome, such as a gong"),
    (BodyKind::Membrane, "A stretched skin"),
    (BodyKind::Planar, "A sheet that moves in its own plane"),
    (BodyKind::Bar, "A keyboard bar, with an undercut"),
    (BodyKind::Beam, "A tine, rod or tube"),
    (BodyKind::String, "A stretched string, solved from its dimensions"),
    (BodyKind::Revolved, "A bell or bowl, turned from its profile"),
    (BodyKind::Solid, "A block with tunnels"),
    (BodyKind::Wire, "A plucked waveguide, given by its sound"),
    (BodyKind::Pipe, "A blown waveguide, given by its sound"),
];

/// Makes a design one of [`KINDS`]. A sheet keeps its drawing as any other sheet; every other
/// change starts from a plain example, with nothing fixed to it.
pub fn convert(design: &mut Design, kind: BodyKind) {
    let kept = design.body.sheet().cloned();
    let outline =
        Contour::Rectangle(Rectangle { width_mm: 200.0, height_mm: 140.0, origin_mm: [0.0; 2] });
    let plain = Sheet { thickness_mm: Some(2.0), outline: Some(outline), ..Sheet::default() };
    let sheet =
        Sheet { theory: None, tension_n_m: None, dome: None, ..kept.clone().unwrap_or(plain) };
    let bowl = [[0, 0], [45, 0], [80, 35], [80, 80], [77, 80], [77, 36], [44, 3], [0, 3]];
    design.body = match kind {
        _ if kind == design.body.kind() => return,
        BodyKind::Table => return,
        BodyKind::Plate => Body::Plate(sheet),
        BodyKind::Planar => Body::Planar(sheet),
        BodyKind::Shell => Body::Shell(sheet),
        BodyKind::Membrane => Body::Membrane(Sheet { tension_n_m: Some(3000.0), ..sheet }),
        BodyKind::Bar => Body::Bar(Bar {
            length_mm: 350.0,
            width_mm: 50.0,
            thickness_mm: 20.0,
            undercut_mm: Vec::new(),
        }),
        BodyKind::Beam => {
            let section = Section::Rectangle(Flat { width_mm: 30.0, thickness_mm: 8.0 });
            Body::Beam(Beam { length_mm: 250.0, section, theory: None })
        }
        BodyKind::String => {
            Body::String(StiffString { length_mm: 600.0, diameter_mm: 0.5, tension_n: 100.0 })
        }
        BodyKind::Wire => Body::Wire(WireGuide {
            hz: 220.0,
            t60_s: 5.0,
            halving_hz: None,
            stiffness: None,
            impedance_n_s_m: None,
        }),
        BodyKind::Pipe => Body::Pipe(Pipe {
            hz: 440.0,
            speaking: None,
            noise: None,
            vibrato: None,
            vibrato_hz: None,
        }),
        BodyKind::Revolved => {
            let corners = bowl.map(|corner| Mm::from(corner.map(f64::from)));
            Body::Revolved(Revolved { profile: Chain::through(&corners).to_contour() })
        }
        BodyKind::Solid => Body::Solid(Solid { size_mm: [300.0, 60.0, 40.0], tunnels: Vec::new() }),
    };
    design.contacts.clear();
    design.bridge = None;
    design.nonlinear &= design.body.can_stretch();
    if kept.is_none() || design.body.sheet().is_none() {
        design.supports.clear();
        design.masses.clear();
        design.strike = None;
        design.grain_deg = None;
        design.mounts.clear();
    }
    let is_lid = design.body.capabilities().can_seal_cavity && kept.is_some();
    design
        .resonators
        .retain(|resonator| is_lid || (!resonator.is_sealed() && resonator.part.is_none()));
    if !design.body.has_shape() {
        design.material = None;
        design.resonators.clear();
        design.sound.iter_mut().for_each(|sound| sound.tool = None);
        return;
    }
    let is_wood = design.has_grain();
    if design.material.is_none()
        || (is_wood && design.body.capabilities().grain == Grain::Forbidden)
    {
        design.material = library::find("bronze").ok();
    }

    let [low, high] = Plan::of(design, Facing::Top).bounds;
    match &mut design.body {
        Body::Shell(sheet) => {
            sheet.dome = Some(Dome { radius_mm: (3.0 * (high - low).norm()).ceil() })
        }
        Body::Membrane(_) if design.supports.is_empty() => {
            for part in 0..design.body.part_count() {
                hold_rim(design, ContourId::outline(part), Grip::Pinned);
            }
        }
        _ => {}
    }
}

/// The design that a new document starts as: a plain plate.
pub fn new_design() -> Design {
    let mut design = Design::new(Body::Table(Table { modes: Vec::new() }), None);
    convert(&mut design, BodyKind::Plate);
    design
}

/// Makes a waveguide the body that it resembles, so that it can be drawn.
pub fn convert_for_drawing(design: &mut Design) {
    if design.body.guide_hz().is_some() {
        convert(
            design,
            if design.tool() == Tool::Blow { BodyKind::Beam } else { BodyKind::String },
        );
    }
}
