//! Whether a set is in the tuning that its other keys will take. A file does not record its scale.

use eigentone_model::{Pitch, Set, Temperament, cents};

use crate::staleness::TUNED_CENTS;

/// A set whose notes spread this far about equal steps is in another scale.
const UNEQUAL_CENTS: f64 = 5.0;

/// A warning for a set in another scale, whose other keys are borrowed by equal steps.
pub(crate) fn unequal_steps(set: &Set) -> Option<String> {
    let offs = || set.playable().map(|own| cents(own.finished_hz(), own.note.usual_hz()));
    (offs().fold(f64::MIN, f64::max) - offs().fold(f64::MAX, f64::min) > UNEQUAL_CENTS).then(|| {
        format!(
            "{} is not in equal steps, but each other key is whole semitones from one of its own; \
             give its scale",
            set.name
        )
    })
}

/// A warning for a set that was built in another tuning than this.
pub(super) fn other_tuning(set: &Set, temperament: &Temperament) -> Option<String> {
    set.playable().find_map(|own| {
        let off = cents(own.finished_hz(), temperament.place(Pitch::Key(own.note))?.1);
        (off.abs() > TUNED_CENTS).then(|| {
            format!("{} of {} was built {off:+.0} cents from that tuning", own.note, set.name)
        })
    })
}
