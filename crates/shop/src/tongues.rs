//! A part's tongues, as a drawing labels them and a cut list measures them.

use eigentone_model::Playable;
use eigentone_sketch::{Mm, Tongue, Tongues};

use crate::Plan;

/// One tongue.
pub(crate) struct ListedTongue<'a> {
    /// The tongue's number on its part, from 1.
    pub(crate) number: usize,
    pub(crate) shape: Tongue,
    /// The notes whose strikes land on the tongue.
    pub(crate) notes: Vec<Playable<'a>>,
    /// The length of each slit beside the tongue, along the outside of any dome.
    pub(crate) slits_mm: Vec<f64>,
}

impl<'a> Plan<'a> {
    pub(crate) fn tongues(&self, part: usize) -> Vec<ListedTongue<'a>> {
        let tongues = Tongues::of(self.piece.design, part);
        let unwrapping = self.unwrapping(part);
        let length_mm = |&[end, level]: &[Mm; 2]| {
            unwrapping.map_or((level - end).norm(), |dome| dome.distance_mm(end, level))
        };
        let listed = |(index, tongue): (usize, &Tongue)| {
            let mut notes = self.piece.notes();
            notes.retain(|note| {
                note.strike().and_then(|strike| tongues.under(&strike)) == Some(index)
            });
            let slits_mm = tongue.slits.iter().map(length_mm).collect();
            ListedTongue { number: index + 1, shape: tongue.clone(), notes, slits_mm }
        };
        tongues.all.iter().enumerate().map(listed).collect()
    }
}
