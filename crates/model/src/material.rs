//! Elastic constants, density and loss.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::invalid::{Invalid, within};
use crate::{Medium, limits};

/// A constant that is either the same every way, or given three times for wood.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number, or a list of three for wood")]
pub enum OneOrThree {
    /// The same every way.
    One(f64),
    /// In the order that the field states.
    Three([f64; 3]),
}

impl OneOrThree {
    /// All three values.
    pub fn each(self) -> [f64; 3] {
        match self {
            Self::One(value) => [value; 3],
            Self::Three(values) => values,
        }
    }
}

/// An isotropic material, or wood with its grain along x and its thickness along z.
///
/// A library name is replaced by its constants on reading, so what is saved never drifts with
/// the library.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, remote = "Self")]
#[schemars(!remote)]
pub struct Material {
    /// A label; it selects nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Mass per volume.
    pub density_kg_m3: f64,
    /// Along x, y and z.
    pub young_gpa: OneOrThree,
    /// In the planes xy, xz and yz; wood only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shear_gpa: Option<[f64; 3]>,
    /// xy, xz and yz, where xy is the contraction along y under load along x.
    pub poisson: OneOrThree,
    /// η = 1/Q: along the grain, across it, and in shear.
    pub loss_factor: OneOrThree,
    /// A metal's further loss, from the heat that flows across it as it bends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thermal: Option<Thermal>,
    /// The medium that `calibrate` allowed for when it fitted these constants.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calibrated_in: Option<Medium>,
}

/// The constants of Zener's thermoelastic loss.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object")]
pub struct Thermal {
    /// Δ = Eα²T/(ρc), the share by which it is stiffer when heat has no time to flow.
    pub relaxation: f64,
    /// The material's thermal diffusivity.
    pub diffusivity_mm2_s: f64,
}

impl Material {
    /// Whether the material is stiffer one way than another, as wood is.
    pub fn has_grain(&self) -> bool {
        self.shear_gpa.is_some()
    }

    /// Shear moduli in the planes xy, xz and yz, given or implied.
    pub fn shear_moduli_gpa(&self) -> [f64; 3] {
        let isotropic = self.young_gpa.each()[0] / (2.0 * (1.0 + self.poisson.each()[0]));
        self.shear_gpa.unwrap_or([isotropic; 3])
    }

    /// Checks every constant against its limits, and that they make a stable material.
    pub fn validate(&self) -> Result<(), Invalid> {
        within("density_kg_m3", self.density_kg_m3, limits::DENSITY_KG_M3)?;
        for young_gpa in self.young_gpa.each() {
            within("young_gpa", young_gpa, limits::MODULUS_GPA)?;
        }
        for loss_factor in self.loss_factor.each() {
            within("loss_factor", loss_factor, limits::LOSS_FACTOR)?;
        }
        if let Some(Thermal { relaxation, diffusivity_mm2_s }) = self.thermal {
            within("thermal.relaxation", relaxation, 0.0..=0.1)?;
            within("thermal.diffusivity_mm2_s", diffusivity_mm2_s, 1e-3..=1e4)?;
            if self.has_grain() {
                return Err(Invalid::new("thermal", "belongs to a material with no grain"));
            }
        }
        let for_wood = "wood needs three values each of young_gpa, shear_gpa and poisson";
        match (self.young_gpa, self.shear_gpa, self.poisson) {
            (OneOrThree::One(_), None, OneOrThree::One(poisson)) => {
                within("poisson", poisson, limits::POISSON)
            }
            (OneOrThree::Three(young), Some(shear), OneOrThree::Three(poisson)) => {
                validate_wood(young, shear, poisson)
            }
            (OneOrThree::One(_), ..) => Err(Invalid::new("young_gpa", for_wood)),
            (_, None, _) => Err(Invalid::new("shear_gpa", for_wood)),
            _ => Err(Invalid::new("poisson", for_wood)),
        }
    }
}

fn validate_wood(young: [f64; 3], shear: [f64; 3], [xy, xz, yz]: [f64; 3]) -> Result<(), Invalid> {
    let stiffest = young.into_iter().chain(shear).fold(0.0, f64::max);
    let min_gpa = (stiffest / limits::ANISOTROPY).max(*limits::MODULUS_GPA.start());
    for (field, moduli) in [("young_gpa", young), ("shear_gpa", shear)] {
        for modulus in moduli {
            within(field, modulus, min_gpa..=*limits::MODULUS_GPA.end())?;
        }
    }
    // The compliance is positive definite when its leading minors are positive.
    let yx = xy * young[1] / young[0];
    let zx = xz * young[2] / young[0];
    let zy = yz * young[2] / young[1];
    let determinant = 1.0 - xy * yx - xz * zx - yz * zy - 2.0 * xy * yz * zx;
    if xy * yx < 1.0 && determinant > 1e-3 {
        return Ok(());
    }
    let cause = "no stable material has these ratios with these moduli; the order is xy, xz, yz";
    Err(Invalid::new("poisson", cause))
}

// `remote = "Self"` makes the derived code inherent functions, which this wraps. `library`
// wraps the reading, since a name may stand for a material.
impl Serialize for Material {
    fn serialize<S: serde::Serializer>(&self, sink: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, sink)
    }
}
