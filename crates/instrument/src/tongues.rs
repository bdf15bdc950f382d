//! Which mode is which tongue's.

use eigentone_geometry::Part;
use eigentone_model::{Contact, Design, SortByValue};
use eigentone_sketch::Tongues;
use nalgebra::Vector3;

use crate::striking;

/// Gives each tongue the mode that keeps most of its energy there, and no mode to two tongues.
/// `displacements` gives the modes' motion at points of the part. With too few modes, some have none.
pub fn own_modes(
    tongues: &Tongues,
    parts: &[Part],
    displacements: impl FnOnce(&[Vector3<f64>]) -> Vec<Vec<Vector3<f64>>>,
) -> Vec<Option<usize>> {
    let spots = tongues.all.iter().map(|tongue| tongues.strike_at(tongue.spot()));
    let points_m: Vec<_> = spots.map(|spot| striking::force(parts, &spot).position_m).collect();
    let mut pairs = Vec::new();
    for (index, (tongue, motions)) in tongues.all.iter().zip(displacements(&points_m)).enumerate() {
        // The modes are mass-normalised, so this is in proportion to a share of the kinetic energy.
        let energy =
            |motion: &Vector3<f64>| motion.z.powi(2) * tongue.length_mm() * tongue.width_mm;
        pairs
            .extend(motions.iter().enumerate().map(|(mode, motion)| (index, mode, energy(motion))));
    }
    pairs.sort_falling(|&(.., energy)| energy);
    let mut modes = vec![None; tongues.all.len()];
    for (tongue, mode, _) in pairs {
        if modes[tongue].is_none() && !modes.contains(&Some(mode)) {
            modes[tongue] = Some(mode);
        }
    }
    modes
}

/// A part's contacts in rising order with their tongues, if it has several notes and each has a
/// tongue to itself.
pub fn played<'a>(
    design: &'a Design,
    part: usize,
    tongues: &Tongues,
) -> Option<Vec<(&'a Contact, usize)>> {
    let mut played = Vec::new();
    for contact in design.contacts_on(part) {
        let tongue = tongues.under(&contact.strike)?;
        if contact.targets.len() > 1 || played.iter().any(|&(_, other)| other == tongue) {
            return None;
        }
        played.push((contact, tongue));
    }
    played.sort_rising(|(contact, _)| contact.note_hz());
    (played.len() > 1).then_some(played)
}
