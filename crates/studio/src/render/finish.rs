//! How a material looks.

use eigentone_model::Material;

/// A surface's colour and texture.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Finish {
    /// Linear red, green and blue.
    pub(crate) colour: [f32; 3],
    /// How much the surface mirrors the lamps, from 0 to 1.
    pub(crate) metal: f32,
    /// The angle of a wood's grain from x, in radians.
    pub(crate) grain_rad: Option<f32>,
}

/// The finish of each material whose name holds some word.
const NAMED: [(&str, Finish); 12] = [
    ("brass", Finish::BRASS),
    ("bronze", Finish::plain([0.5, 0.27, 0.09], 1.0)),
    ("copper", Finish::COPPER),
    ("steel", Finish::plain([0.26, 0.29, 0.34], 1.0)),
    ("glass", Finish::plain([0.25, 0.52, 0.5], 0.85)),
    ("slate", Finish::plain([0.1, 0.115, 0.14], 0.15)),
    ("granite", Finish::plain([0.3, 0.28, 0.28], 0.2)),
    ("mylar", Finish::plain([0.7, 0.66, 0.56], 0.1)),
    ("nylon", Finish::plain([0.66, 0.64, 0.58], 0.2)),
    ("rosewood", Finish::plain([0.22, 0.062, 0.028], 0.2)),
    ("padauk", Finish::plain([0.5, 0.12, 0.035], 0.2)),
    ("spruce", Finish::plain([0.7, 0.52, 0.28], 0.12)),
];

impl Finish {
    pub(crate) const BRASS: Self = Self::plain([0.6, 0.41, 0.11], 1.0);
    pub(crate) const COPPER: Self = Self::plain([0.6, 0.25, 0.13], 1.0);
    pub(crate) const ALUMINIUM: Self = Self::plain([0.43, 0.45, 0.49], 1.0);
    pub(crate) const CLAMP: Self = Self::plain([0.07, 0.2, 0.12], 0.5);
    pub(crate) const TUBE: Self = Self::plain([0.5, 0.42, 0.26], 0.6);
    pub(crate) const CORD: Self = Self::plain([0.6, 0.56, 0.46], 0.0);
    pub(crate) const FELT: Self = Self::plain([0.3, 0.03, 0.04], 0.0);

    const fn plain(colour: [f32; 3], metal: f32) -> Self {
        Self { colour, metal, grain_rad: None }
    }

    /// The finish of a material, whose grain is turned by an angle.
    pub(crate) fn of(material: Option<&Material>, grain_deg: Option<f64>) -> Self {
        let name = material.and_then(|material| material.name.as_deref()).unwrap_or_default();
        let is_wood = material.is_some_and(Material::has_grain);
        let other = if is_wood { Self::plain([0.6, 0.39, 0.18], 0.15) } else { Self::ALUMINIUM };
        let finish =
            NAMED.iter().find(|named| name.contains(named.0)).map_or(other, |named| named.1);
        Self { grain_rad: is_wood.then(|| grain_deg.unwrap_or(0.0).to_radians() as f32), ..finish }
    }
}
