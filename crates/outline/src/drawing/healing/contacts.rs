//! Which strokes are closed contours that touch nothing, and so need no healing.

use crate::drawing::DrawingFault;
use crate::drawing::chords::Chords;
use crate::drawing::nesting::is_simple;
use crate::drawing::stroke::Stroke;
use crate::drawing::tolerances::Tolerances;

/// The two sides of a cusp lie within the weld of each other for up to this share of the size.
pub(super) const CUSP_LENGTH: f64 = 0.01;

/// For each stroke, whether it is open, or comes near an open one, or touches any.
pub(super) fn entangled(
    strokes: &[Stroke],
    tolerances: &Tolerances,
) -> Result<Vec<bool>, DrawingFault> {
    let chords = Chords::new(strokes, tolerances.sag())?;
    let mut is_entangled: Vec<_> = strokes.iter().map(|stroke| !stroke.is_closed()).collect();
    for (index, stroke) in strokes.iter().enumerate() {
        if stroke.is_closed() {
            is_entangled[index] =
                is_entangled[index] || touches(index, stroke, &chords, tolerances)?;
            continue;
        }
        for end in stroke.ends() {
            for chord in chords.within(end, tolerances.gap) {
                tolerances.spend(1)?;
                is_entangled[chord.stroke] = true;
            }
        }
    }
    Ok(is_entangled)
}

/// Whether a contour, which has this index among the chords' strokes, touches itself or another.
fn touches(
    stroke: usize,
    contour: &Stroke,
    chords: &Chords,
    tolerances: &Tolerances,
) -> Result<bool, DrawingFault> {
    let range = chords.of_stroke(stroke);
    let mut distances = vec![0.0];
    for chord in &chords.all[range.clone()] {
        distances.push(distances[distances.len() - 1] + chord.length());
    }
    // With three chords or fewer, each is next to every other.
    let mut may_cross_itself = range.len() <= 3;
    for (step, chord) in chords.all[range.clone()].iter().enumerate() {
        for index in chords.near(chord.ends, tolerances.weld) {
            tolerances.spend(1)?;
            let distance = chord.distance(&chords.all[index]);
            if distance > tolerances.weld {
                continue;
            } else if !range.contains(&index) {
                return Ok(true);
            }
            let other_step = index - range.start;
            if other_step > step {
                let ahead = distances[other_step] - distances[step + 1];
                let behind = distances[range.len()] - (distances[other_step + 1] - distances[step]);
                if ahead.min(behind) > 2.0 * CUSP_LENGTH * tolerances.size {
                    return Ok(true);
                }
                may_cross_itself |= ahead.min(behind) > 2.0 * distance + tolerances.rounding;
            }
        }
    }
    Ok(may_cross_itself && !is_simple(contour))
}
