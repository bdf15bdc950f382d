//! Drawings, from their files to their meshes.

use std::sync::Arc;

use eigentone_geometry::{Elasticity, Elements, Formulation, PlaneElements, PlaneMeshing};
use eigentone_model::library;
use eigentone_outline::Region;
use eigentone_outline::drawing::{AxisChoice, Choices, Drawing, DrawingFault, Pick, Target};

pub(crate) fn svg(bytes: &[u8]) {
    regions(Drawing::from_svg(bytes), &Choices::default());
}

pub(crate) fn dxf(bytes: &[u8]) {
    regions(Drawing::from_dxf(bytes), &Choices::default());
}

/// The first byte picks the choices.
pub(crate) fn chaining(bytes: &[u8]) {
    let Some((&flags, bytes)) = bytes.split_first() else { return };
    let is_set = |bit: u8| flags >> bit & 1 == 1;
    let picks = [Target::OpenLines, Target::LineAt([80.0, -80.0])].map(Pick::LeaveOut);
    let choices = Choices {
        kerf_mm: is_set(0).then_some(if is_set(1) { 3.0 } else { 0.2 }),
        width_mm: is_set(2).then_some(500.0),
        axis: is_set(3).then_some(AxisChoice::AsDrawn),
        picks: picks[..usize::from(is_set(4)) + usize::from(is_set(5))].to_vec(),
        ..Choices::default()
    };
    let paint = if is_set(6) { "stroke" } else { "fill" };
    let text = scribble(bytes).replace("stroke", paint);
    regions(Drawing::from_svg(text.as_bytes()), &choices);
}

/// The cells cover the material once, with none inside out. The first byte picks the settings.
pub(crate) fn mesher(bytes: &[u8]) {
    let Some((&flags, bytes)) = bytes.split_first() else { return };
    let steel = Elasticity::new(&library::find("steel").expect("it is in the library"));
    for region in regions(Drawing::from_svg(scribble(bytes).as_bytes()), &Choices::default()) {
        let is_set = |bit: u8| flags >> bit & 1 == 1;
        let meshing = PlaneMeshing {
            largest_m: region.size_m() / if is_set(0) { 8.0 } else { 2.0 },
            corner_cents: if is_set(1) { 1.0 } else { 10.0 },
            is_even: is_set(2),
            is_sparse: is_set(3),
            edge_layers_m: Vec::from_iter(is_set(4).then(|| region.size_m() / 300.0)),
            ..PlaneMeshing::default()
        };
        let Ok(mesh) = meshing.mesh(&region) else { continue };
        let theory = Formulation::PlaneStress { thickness_m: 1.0 };
        let elements = PlaneElements::new(Arc::new(mesh), theory, 4);
        if elements.count() > 2000 {
            continue;
        }
        let roots = (0..elements.count()).flat_map(|cell| elements.samples(cell, &steel).weights);
        let area_m2: f64 = roots.map(|root| root * root).sum();
        assert!((area_m2 / region.area_m2() - 1.0).abs() < 1e-4, "{area_m2} for {region:?}");
    }
}

/// The parts that a drawing is said to have are parts, with the area that is said.
fn regions(drawing: Result<Drawing, DrawingFault>, choices: &Choices) -> Vec<Region> {
    let Ok(cutout) = drawing.and_then(|drawing| drawing.read(choices).cutout) else {
        return Vec::new();
    };
    // `import` checks them again, once they are rounded, and refuses what then touches.
    let parts = cutout.parts.iter().map(|part| Region::new("", &part.outline, &part.holes));
    let Ok(regions) = parts.collect::<Result<Vec<_>, _>>() else { return Vec::new() };
    let area_mm2 = 1e6 * regions.iter().map(Region::area_m2).sum::<f64>();
    let doubt_mm2 = 1e-5 * cutout.size_mm[0].hypot(cutout.size_mm[1]).powi(2);
    assert!((area_mm2 - cutout.area_mm2).abs() <= doubt_mm2, "{area_mm2} for {}", cutout.area_mm2);
    regions
}

/// An SVG path on a lattice, where lines often coincide, graze and end on each other. Each three
/// bytes are a command, an x and a y, whose high bits may nudge it.
fn scribble(bytes: &[u8]) -> String {
    const NUDGES_MM: [f64; 8] = [0.0, 0.0, 0.0, 0.0, 1e-5, 1e-3, 0.02, 0.3];
    const COMMANDS: [&str; 8] =
        ["L", "L", "M", "ZM", "A90 90 0 0 0 ", "A1 1 0 0 1 ", "Q80 80 ", "S0 0 "];
    let mm = |byte: u8| f64::from(byte % 32) * 5.0 + NUDGES_MM[usize::from(byte / 32)];
    let step = |&[command, x, y]: &[u8; 3]| {
        format!("{}{} {}", COMMANDS[usize::from(command % 8)], mm(x), mm(y))
    };
    let path: String = bytes.as_chunks().0.iter().map(step).collect();
    format!(
        r#"<svg width="300mm" height="300mm" viewBox="0 0 300 300"><path stroke="red" d="M0 0{path}Z"/></svg>"#
    )
}
