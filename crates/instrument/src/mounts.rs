//! Whether the place where a body is held kills its ring.

use eigentone_geometry::Part;
use eigentone_modal::Solved;
use eigentone_model::{Design, Mount};

/// A mount is near a nodal line while the square of the motion under it is within this share of the mean.
const NEAR_NODE: f64 = 0.1;

/// A warning for each mount that lies off the nodal lines of a mode, and at least halves its decay time.
/// `solved_mounts` are those that the solve had, which may differ from the design's.
pub fn warnings(
    design: &Design,
    parts: &[Part],
    solved: &Solved,
    solved_mounts: &[Mount],
    mode: usize,
) -> Vec<String> {
    let [old, new] = [solved_mounts, &design.mounts].map(|mounts| {
        mounts.iter().map(|mount| solved.mount_decays(mount, parts)[mode]).sum::<f64>()
    });
    let note = solved.modes()[mode];
    let note = note.decaying(note.decay() - old + new);
    let density_kg_m3 = design.material.as_ref().map_or(0.0, |material| material.density_kg_m3);
    let warning = |(index, mount): (usize, &Mount)| {
        let decay = solved.mount_decays(mount, parts)[mode];
        let square = 2.0 * decay / mount.resistance_and_width()[0];
        let mass_kg = || density_kg_m3 * parts[note.part].shape.volume_m3();
        (2.0 * decay > note.decay() && square * mass_kg() > NEAR_NODE).then(|| {
            format!(
                "mounts[{index}] cuts the note's ring from {:.1} s to {:.2} s; move it onto a nodal line of that mode",
                note.decaying(note.decay() - decay).t60_s,
                note.t60_s
            )
        })
    };
    design.mounts.iter().enumerate().filter_map(warning).collect()
}
