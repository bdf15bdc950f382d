//! A sheet whose height and thickness vary. It is made into a closed mesh, and solved as any other.

mod curves;
mod layout;
pub(crate) mod relief;
mod solid;

use std::any::Any;
use std::sync::Arc;

use eigentone_mesh::Vector;
use eigentone_model::{Invalid, Sheet};
use layout::Layout;
use relief::Relief;

use crate::boundary::{Boundary, Source};
use crate::fem::morph::Morph;

struct OfForm {
    relief: Arc<Relief>,
    layout: Layout,
}

/// The surface of a validated formed sheet.
pub(super) fn boundary(sheet: &Sheet) -> Result<Boundary, Invalid> {
    let relief = Arc::new(Relief::new(sheet)?);
    let layout = Layout::new(&relief)?;
    let (middle, faces) = solid::middle_and_faces(&relief, &layout, &layout.places_m);
    let mut rims = middle.rims();
    let mesh = middle.between(faces);
    // A rim's first point is on the front, where the wall's points follow those of the plan.
    let ring = |rim: &Vec<usize>| {
        layout.rings.get(mesh.triangles[rim[0]][0] as usize).copied().flatten().unwrap_or(0)
    };
    rims.sort_by_key(ring);
    Ok(Boundary { mesh, rims, is_faceted: false, source: Box::new(OfForm { relief, layout }) })
}

impl Source for OfForm {
    fn parameters(&self) -> Box<dyn Any + Send + Sync> {
        Box::new(self.relief.clone())
    }

    /// The layout is kept. Its boundary follows the contours, and the rest is stretched evenly.
    fn points_after(&self, morph: &Morph) -> Option<Vec<Vector>> {
        let after: &Arc<Relief> = morph.element_parameters.downcast_ref()?;
        let [[low, high], [new_low, new_high]] =
            [&self.relief, after].map(|relief| relief.region.bounds());
        let stretch = (new_high - new_low).component_div(&(high - low)).add_scalar(-1.0);
        let moved = |(&place_m, ring): (_, &Option<usize>)| match ring {
            Some(_) => place_m + morph.shift_m(place_m),
            None => place_m + (new_low - low) + stretch.component_mul(&(place_m - low)),
        };
        let places_m: Vec<_> =
            self.layout.places_m.iter().zip(&self.layout.rings).map(moved).collect();
        Some(solid::middle_and_faces(after, &self.layout, &places_m).1.concat())
    }
}
