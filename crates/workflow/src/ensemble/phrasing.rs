//! From the notes of one seat to its touches.

use eigentone_music::{LONGEST_S, Onset};
use eigentone_synth::Touch;

use super::seating::Seat;

/// A continuous tool is held for at least this long, as drum tracks end their notes at once.
const LEAST_HOLD_S: f64 = 0.05;
/// A damper starts to lift this long before the next note.
const CLEARING_S: f64 = 0.02;

/// Each touch and its time. The notes are in order of time, each with its whims.
pub(super) fn touches(seat: &Seat, notes: &[(&Onset, [f64; 2])]) -> Vec<(f64, Touch)> {
    let (mut touches, mut held_until_s, mut damped_s) = (Vec::new(), 0.0_f64, 0.0_f64);
    for (index, &(note, whims)) in notes.iter().enumerate() {
        // Of notes that overlap, each takes over from the last, and the one that ends last lets go.
        (held_until_s, damped_s) = (held_until_s.max(note.end_s), damped_s.max(note.damped_s));
        let next_s = notes.get(index + 1).map_or(f64::INFINITY, |next| next.0.time_s);
        let hold_s =
            (held_until_s - note.time_s).clamp(LEAST_HOLD_S, LONGEST_S).min(next_s - note.time_s);
        let touch = seat.touch(note.velocity, hold_s, whims);
        // A pluck sounds as it lets go.
        let lead_s = if let Touch::Pluck(pluck) = touch { pluck.draw_s } else { 0.0 };
        touches.push(((note.time_s - lead_s).max(0.0), touch));

        let landing_s = damped_s.max(note.time_s + LEAST_HOLD_S);
        let stay_s = next_s - lead_s - CLEARING_S - landing_s;
        if stay_s > 0.0 && landing_s < 2.0 * LONGEST_S {
            touches.extend(seat.damper(stay_s).map(|damper| (landing_s, damper)));
        }
    }
    touches
}
