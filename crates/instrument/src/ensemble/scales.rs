//! Whether a set is in the tuning that its other keys will take. A file does not record its scale.

use eigentone_model::{Ensemble, Note, Pitch, Set, Temperament, cents};
use eigentone_music::{Origin, route};

use super::PlaySettings;
use super::solved_notes::playable;
use crate::staleness::TUNED_CENTS;

/// A set whose notes spread this far about equal steps is in another scale.
const UNEQUAL_CENTS: f64 = 5.0;

/// A warning for a set in another scale, whose other keys are borrowed by equal steps.
pub fn unequal_steps(set: &Set) -> Option<String> {
    let offs = || set.playable().map(|note| cents(note.finished_hz(), note.note.default_hz()));
    (offs().fold(f64::MIN, f64::max) - offs().fold(f64::MAX, f64::min) > UNEQUAL_CENTS).then(|| {
        format!(
            "{} is not in equal steps, but each other key is whole semitones from one of its own; \
             give its scale",
            set.name
        )
    })
}

/// A warning for a set that was built in another tuning than this.
pub fn other_tuning(set: &Set, temperament: &Temperament) -> Option<String> {
    set.playable().find_map(|built| {
        let (_, key_hz) = temperament.place(Pitch::Key(built.note))?;
        let off = cents(built.finished_hz(), key_hz);
        (off.abs() > TUNED_CENTS).then(|| {
            format!("{} of {} was built {off:+.0} cents from that tuning", built.note, set.name)
        })
    })
}

impl PlaySettings {
    /// A warning for layers that were built to beat, if its tuning shifts them to one pitch.
    pub fn lost_beat(&self, ensemble: &Ensemble) -> Option<String> {
        self.temperament.as_ref()?;
        Note::all().find_map(|note| {
            let layers = route(ensemble, Origin::default(), note).into_iter();
            let mut direct = layers.filter(|layer| !layer.is_borrowed()).map(|layer| {
                (&ensemble.sets[layer.source.set].name, playable(ensemble, layer.source).finished_hz())
            });
            let (first, first_hz) = direct.next()?;
            let (other, hz) = direct.find(|&(_,hz)| cents(hz, first_hz).abs() > TUNED_CENTS)?;
            Some(format!(
                "{first} and {other} were built {:.1} Hz apart at {note}, but a tuning system shifts \
                 both to one pitch, so they will not beat",
                (hz - first_hz).abs()
            ))
        })
    }
}
