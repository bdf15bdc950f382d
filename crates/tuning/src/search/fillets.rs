//! The corners of an undercut, as a round cutter leaves them.

use eigentone_model::Body;
use eigentone_outline::angle_between;
use eigentone_sketch::Mm;

/// A fillet that adds less than this is left out.
const MIN_MM: f64 = 0.005;

/// Puts three points of an arc in place of each hollow corner. Returns whether the cutter fits them all.
pub(super) fn round_corners(body: &mut Body, radius_mm: f64) -> bool {
    let Some(undercut) = body.undercut() else { return true };
    let mut points: Vec<_> = undercut.notch_mm().into_iter().map(Mm::from).collect();
    if points.is_empty() {
        return true;
    }
    points.dedup();
    let mut rounded = vec![points[0]];
    for three in points.windows(3) {
        let corner = three[1];
        let [before, after] = [three[1] - three[0], three[2] - three[1]];
        // Thickness is measured toward the cutter, so a hollow corner turns left.
        let half = angle_between(before, after) / 2.0;
        let reach_mm = radius_mm * half.tan();
        let rise_mm = radius_mm * (half.cos().recip() - 1.0);
        let room = reach_mm / (before.norm().min(after.norm()) / 2.0);
        if half <= 0.0 || rise_mm < MIN_MM || (0.95..1.1).contains(&room) {
            // One that just fills its sides is already a point of such an arc.
            rounded.push(corner);
        } else if room < 1.0 {
            let [back, on] = [-before.normalize(), after.normalize()];
            rounded.extend(
                [back * reach_mm, (back + on).normalize() * rise_mm, on * reach_mm]
                    .map(|step| corner + step),
            );
        } else {
            return false;
        }
    }
    body.set_undercut(rounded.into_iter().chain(points.pop()).map(Into::into).collect());
    true
}
