//! Named materials, each with the source of its figures.
//!
//! Where a source gives a range, the entry takes a value near its middle. Woods are quartersawn:
//! x is along the grain, y radial and z tangential.

use std::fmt;

use schemars::JsonSchema;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::OneOrThree::{One, Three};
use crate::{Material, Thermal, json};

/// A material, and where its figures come from.
#[derive(Debug, Clone)]
pub struct Entry {
    /// The name that designs use.
    pub name: &'static str,
    /// The material's constants.
    pub material: Material,
    /// The sources, marked where second-hand, estimated or unconfirmed.
    pub source: &'static str,
}

impl Entry {
    /// Adds Zener's thermal constants, which come from recalled handbook values and are
    /// unconfirmed.
    fn conducting(mut self, relaxation: f64, diffusivity_mm2_s: f64) -> Self {
        self.material.thermal = Some(Thermal { relaxation, diffusivity_mm2_s });
        self
    }
}

const ALIASES: [(&str, &str); 7] = [
    ("aluminum", "aluminium"),
    ("bell bronze", "bronze"),
    ("honduras rosewood", "rosewood"),
    ("african padauk", "padauk"),
    ("padouk", "padauk"),
    ("sitka spruce", "spruce"),
    ("sugar maple", "maple"),
];

/// The material with this name, in any letter case.
pub fn find(typed: &str) -> Result<Material, String> {
    let name = typed.trim().to_lowercase().replace(['-', '_'], " ");
    let alias = ALIASES.iter().find(|alias| alias.0 == name);
    let name = alias.map_or(name.as_str(), |alias| alias.1);
    let entries = entries();
    let known: Vec<_> = entries.iter().map(|entry| entry.name).collect();
    let found = entries.into_iter().find(|entry| entry.name == name);
    found.map(|entry| entry.material).ok_or_else(|| json::unknown("material", typed, &known))
}

/// The whole library.
pub fn entries() -> Vec<Entry> {
    const IRVINE: &str = "Irvine, Damping Properties of Materials, rev. C";
    const RECALLED: &str = "typical values, unconfirmed";
    vec![
        isotropic(
            "aluminium",
            [2700.0, 68.9, 0.33, 1e-4],
            "6061-T6 data sheet, glemco.com; loss from Irvine, Damping Properties of Materials, rev. C",
        )
        .conducting(4.4e-3, 69.0),
        isotropic("steel", [7800.0, 210.0, 0.31, 1.5e-4], IRVINE).conducting(2.3e-3, 14.0),
        isotropic("brass", [8500.0, 95.0, 0.33, 6e-4], IRVINE).conducting(3.4e-3, 36.0),
        isotropic(
            "bronze",
            [8600.0, 100.0, 0.34, 3e-4],
            "bell bronze, 20% tin; typical values, unconfirmed",
        )
        .conducting(2.9e-3, 10.0),
        isotropic(
            "glass",
            [2500.0, 69.0, 0.24, 1.3e-3],
            "soda-lime; glassarmonica.com, The Elasticity of Glass; density and loss unconfirmed",
        ),
        isotropic("granite", [2700.0, 55.0, 0.25, 6e-3], RECALLED),
        isotropic(
            "slate",
            [2800.0, 90.0, 0.22, 3.5e-3],
            "along its cleavage, treated as isotropic; unconfirmed",
        ),
        isotropic("nylon", [1140.0, 3.0, 0.40, 3.5e-2], RECALLED),
        isotropic("mylar", [1390.0, 4.2, 0.38, 1e-2], RECALLED),
        wood(
            "rosewood",
            992.0,
            [[24.2, 2.59, 1.55], [1.60, 2.08, 0.68], [0.314, 0.533, 0.600]],
            [0.0045, 0.01],
            "Honduras; density and modulus along the grain from Danihelová et al., Acta Physica \
             Polonica A 127, 106 (2015), second-hand; loss from Hill, Acoustics of the Marimba \
             (2011); the rest estimated from other species",
        ),
        wood(
            "padauk",
            760.0,
            [[13.1, 1.40, 1.14], [1.35, 1.35, 0.37], [0.314, 0.46, 0.600]],
            [0.0048, 0.0101],
            "African; Brémaud et al., Wood Science and Technology 44, 355 (2010), second-hand; \
             radial constants estimated from other species",
        ),
        wood(
            "spruce",
            470.0,
            [[13.0, 1.01, 0.56], [0.83, 0.79, 0.039], [0.372, 0.467, 0.435]],
            [0.007, 0.018],
            "Sitka; Fletcher and Rossing, The Physics of Musical Instruments, with ratios from \
             the USDA Wood Handbook; loss from published averages; all second-hand",
        ),
        wood(
            "maple",
            705.0,
            [[13.9, 1.83, 0.90], [1.54, 0.88, 0.29], [0.424, 0.476, 0.774]],
            [0.010, 0.021],
            "sugar; The Wood Database and the USDA Wood Handbook (static modulus plus 10%); loss \
             from published averages; all second-hand; rolling shear estimated from walnut",
        ),
    ]
}

fn isotropic(
    name: &'static str,
    [density_kg_m3, young_gpa, poisson, loss_factor]: [f64; 4],
    source: &'static str,
) -> Entry {
    let material = Material {
        name: Some(name.into()),
        density_kg_m3,
        young_gpa: One(young_gpa),
        shear_gpa: None,
        poisson: One(poisson),
        loss_factor: One(loss_factor),
        thermal: None,
        calibrated_in: None,
    };
    Entry { name, material, source }
}

/// No source gives the loss across the grain, so it is taken to equal the loss in shear.
fn wood(
    name: &'static str,
    density_kg_m3: f64,
    [young_gpa, shear_gpa, poisson]: [[f64; 3]; 3],
    [loss_along, loss_in_shear]: [f64; 2],
    source: &'static str,
) -> Entry {
    let material = Material {
        name: Some(name.into()),
        density_kg_m3,
        young_gpa: Three(young_gpa),
        shear_gpa: Some(shear_gpa),
        poisson: Three(poisson),
        loss_factor: Three([loss_along, loss_in_shear, loss_in_shear]),
        thermal: None,
        calibrated_in: None,
    };
    Entry { name, material, source }
}

impl<'de> Deserialize<'de> for Material {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_any(NameOrConstants)
    }
}

/// A material's name in the library, or its constants.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it only describes what `NameOrConstants` reads")]
pub(crate) enum NamedOrGiven {
    Named(
        #[schemars(extend("examples" = entries().iter().map(|entry| entry.name).collect::<Vec<_>>()))]
         String,
    ),
    Given(Material),
}

struct NameOrConstants;

impl<'de> Visitor<'de> for NameOrConstants {
    type Value = Material;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a material's name or its constants")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Material, E> {
        find(name).map_err(E::custom)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Material, A::Error> {
        Material::deserialize(de::value::MapAccessDeserializer::new(map))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_is_a_possible_material_and_every_alias_finds_one() {
        for entry in entries() {
            assert_eq!(entry.material.validate(), Ok(()), "{}", entry.name);
        }
        for (alias, name) in ALIASES {
            assert_eq!(find(&alias.to_uppercase()).unwrap().name.as_deref(), Some(name));
        }
    }
}
