//! The [`Similarity`] between two parts, with all that is fixed to them.

use eigentone_outline::Point;

use super::Part;
use crate::fem::loads::Effect;
use crate::similarity::{Enlargement, ShapeMatch, Similarity, all_pairs};

impl Similarity {
    /// How `second` is `first` at another size; none unless they have one formulation and one shape,
    /// and are held and weighted alike.
    pub fn of(first: &Part, second: &Part) -> Option<Self> {
        let enlargement = Enlargement::between(first.shape.bounds_m(), second.shape.bounds_m());
        let ShapeMatch { thickness, shift_m, patch_shift_m } =
            first.shape.match_with(&*second.shape, enlargement)?;
        let mut masses = None;
        let is_loaded_alike = all_pairs(&first.loads, &second.loads, |a, b| {
            let [from, to] = [a, b].map(|load| Point::from(load.patch.centre_m()));
            let is_same = match (a.effect, b.effect) {
                (Effect::Mass(a), Effect::Mass(b)) => {
                    Self::is_close(*masses.get_or_insert(b / a), b / a)
                }
                (Effect::Pin(_), Effect::Pin(_)) | (Effect::Clamp, Effect::Clamp) => true,
                _ => false,
            };
            is_same
                && enlargement.moves(from, to, patch_shift_m)
                && enlargement.scales(a.patch.radius_mm, b.patch.radius_mm)
        });
        is_loaded_alike.then_some(Self { size: enlargement.size, thickness, shift_m, masses })
    }
}
