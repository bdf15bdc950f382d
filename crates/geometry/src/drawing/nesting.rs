//! Which contours are outlines and which are holes: each is the opposite of the one round it.

use eigentone_model::Contour;

use super::stroke::Stroke;
use crate::Ring;
use crate::outline::{SideTree, crossing, in_mm};

/// No part is solved whose mean width is under this share of its size.
const LEAST_WIDTH: f64 = 1e-4;

/// For each part, largest first, the indices of its outline and its holes; and their area in mm².
pub(super) fn nest(contours: &[Stroke]) -> Result<(Vec<Vec<usize>>, f64), String> {
    let ring = |stroke: &Stroke| {
        let place = in_mm(stroke.ends()[0] / 1e3);
        Ring::new(&Contour::Path(stroke.path.clone()), false)
            .map_err(|fault| format!("the contour at {place} {fault}"))
    };
    let rings: Vec<_> = contours.iter().map(ring).collect::<Result<_, _>>()?;
    if rings.is_empty() {
        return Err("has no closed contour".into());
    }
    let sides = SideTree::new(&rings);
    if let Some(([first, second], place)) = crossing(&rings, &sides) {
        let other = if first == second { "itself" } else { "another" };
        return Err(format!("a contour crosses or touches {other} at {}", in_mm(place)));
    }

    let areas_mm2: Vec<_> = rings.iter().map(|ring| ring.moments().0.abs() * 1e6).collect();
    let (mut groups, mut area_mm2): (Vec<Vec<_>>, _) = (vec![Vec::new(); rings.len()], 0.0);
    for (index, ring) in rings.iter().enumerate() {
        let round_it = sides.enclosing(ring.points()[0], index);
        match round_it.iter().min_by(|&&a, &&b| areas_mm2[a].total_cmp(&areas_mm2[b])) {
            Some(&outline) if round_it.len() % 2 == 1 => {
                groups[outline].push(index);
                area_mm2 -= areas_mm2[index];
            }
            _ if is_hairline(ring) => {
                let place = in_mm(ring.points()[0]);
                return Err(format!(
                    "the contour at {place} is a hairline; is one line drawn twice?"
                ));
            }
            _ => {
                groups[index].insert(0, index);
                area_mm2 += areas_mm2[index];
            }
        }
    }
    groups.retain(|group| !group.is_empty());
    groups.sort_by(|a, b| areas_mm2[b[0]].total_cmp(&areas_mm2[a[0]]));
    Ok((groups, area_mm2))
}

fn is_hairline(ring: &Ring) -> bool {
    let [low, high] = ring.bounds();
    2.0 * ring.moments().0.abs() / ring.perimeter_m() < LEAST_WIDTH * (high - low).norm()
}
