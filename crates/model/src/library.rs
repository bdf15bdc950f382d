//! Named materials, each with the source of its figures.
//!
//! Where a source gives a range, the entry takes a value near its middle. Woods are quartersawn:
//! x is along the grain, y radial and z tangential.

use std::sync::LazyLock;

use std::fmt;

use schemars::JsonSchema;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::OneOrThree::{One, Three};
use crate::{ExtremeByValue, Material, Thermal, json};

/// A material, and where its figures come from.
#[derive(Debug, Clone)]
pub struct Entry {
    /// The name that designs use.
    pub name: &'static str,
    /// The material's constants.
    pub material: Material,
    /// The sources, marked where second-hand, estimated or unconfirmed.
    pub source: &'static str,
    /// The least and the greatest Young's modulus that pieces commonly have, along any grain.
    pub young_range_gpa: [f64; 2],
    /// How far a piece's pitch moves as it warms by 1 °C.
    pub cents_per_c: f64,
}

/// The modulus of a metal varies by about this share between alloys and tempers. It is an estimate.
const METAL_SPREAD: f64 = 0.03;
/// One standard deviation of clear wood's modulus within a species, as recalled from the USDA Wood Handbook.
const WOOD_SPREAD: f64 = 0.22;
/// Measured on rosewood bars (supermediocre.org, 2016), and taken for every wood.
const WOOD_CENTS_PER_C: f64 = -0.9;

impl Entry {
    /// How far below and above the entry's pitch a piece may sound, in cents, by its modulus alone.
    pub fn spread_cents(&self) -> [f64; 2] {
        self.young_range_gpa.map(|gpa| crate::cents(gpa, self.material.young_gpa.each()[0]) / 2.0)
    }

    /// Replaces the estimated range of the modulus by a published one.
    fn ranging(self, young_range_gpa: [f64; 2]) -> Self {
        Self { young_range_gpa, ..self }
    }

    /// Sets the change of pitch with temperature. The figures are recalled, and unconfirmed.
    fn warming(self, cents_per_c: f64) -> Self {
        Self { cents_per_c, ..self }
    }

    /// Adds Zener's thermal constants, which come from recalled handbook values and are
    /// unconfirmed.
    fn conducting(mut self, relaxation: f64, diffusivity_mm2_s: f64) -> Self {
        self.material.thermal = Some(Thermal { relaxation, diffusivity_mm2_s });
        self
    }
}

const ALIASES: [(&str, &str); 13] = [
    ("stainless", "stainless steel"),
    ("western red cedar", "cedar"),
    ("black walnut", "walnut"),
    ("black cherry", "cherry"),
    ("honduras mahogany", "mahogany"),
    ("engelmann", "engelmann spruce"),
    ("hard maple", "maple"),
    ("aluminum", "aluminium"),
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

/// The entry that is most like a material in grain, density and stiffness.
pub fn nearest(material: &Material) -> &'static Entry {
    // The Bench asks for every round of every piece, at each frame.
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(entries);
    let unlikeness = |entry: &&Entry| {
        let [density, young] = [
            entry.material.density_kg_m3 / material.density_kg_m3,
            entry.material.young_gpa.each()[0] / material.young_gpa.each()[0],
        ];
        10.0 * f64::from(entry.material.has_grain() != material.has_grain())
            + density.ln().hypot(young.ln())
    };
    ENTRIES.iter().min_by_value(unlikeness).expect("the library is not empty")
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
        .conducting(4.4e-3, 69.0).warming(-0.4),
        isotropic("steel", [7800.0, 210.0, 0.31, 1.5e-4], IRVINE).conducting(2.3e-3, 14.0).warming(-0.2),
   isotropic("stainless steel", [8000.0, 193.0, 0.29, 3e-4], "type 304; typical values, unconfirmed").conducting(4.2e-3, 4.0),
   isotropic("copper", [8940.0, 117.0, 0.34, 1e-3], "hard-drawn pipe; typical values, unconfirmed").conducting(2.9e-3, 99.0).ranging([110.0, 130.0]),
        isotropic("brass", [8500.0, 95.0, 0.33, 6e-4], IRVINE).conducting(3.4e-3, 36.0).ranging([95.0, 110.0]),
        bronze("bronze"), bronze("bell bronze"),
        isotropic(
            "glass",
            [2500.0, 69.0, 0.24, 1.3e-3],
            "soda-lime; glassarmonica.com, The Elasticity of Glass; density and loss unconfirmed",).warming(-0.1),
        isotropic("granite", [2700.0, 55.0, 0.25, 6e-3], RECALLED).ranging([40.0, 70.0]),
        isotropic(
            "slate",
            [2800.0, 90.0, 0.22, 3.5e-3],
            "along its cleavage, treated as isotropic; unconfirmed",).ranging([70.0, 110.0]),
        isotropic("nylon", [1140.0, 3.0, 0.40, 3.5e-2], RECALLED).ranging([1.5, 3.5]),
        isotropic("mylar", [1390.0, 4.2, 0.38, 1e-2], RECALLED).ranging([3.5, 5.0]),
        wood(
            "rosewood",
            992.0,
            [[24.2, 2.59, 1.55], [1.60, 2.08, 0.68], [0.314, 0.533, 0.600]],
            [0.0045, 0.01],
            "Honduras; density and modulus along the grain from Danihelová et al., Acta Physica \
             Polonica A 127, 106 (2015), second-hand; loss from Hill, Acoustics of the Marimba \
             (2011); the rest estimated from other species; range from supermediocre.org",).ranging([17.0, 26.0]),
        wood(
            "padauk",
            760.0,
            [[13.1, 1.40, 1.14], [1.35, 1.35, 0.37], [0.314, 0.46, 0.600]],
            [0.0048, 0.0101],
            "African; Brémaud et al., Wood Science and Technology 44, 355 (2010), second-hand; \
             radial constants estimated from other species; range from Chaigne and Doutaut (1997) and \
             the CIRAD Tropical Timber Atlas, second-hand",).ranging([9.54, 15.87]),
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
        by_ratios("cherry", [560.0, 10.3], CHERRY, 0.009, "black; The Wood Database; ratios recalled from the USDA Wood Handbook; loss and rolling shear estimated"),
        by_ratios("walnut", [610.0, 11.6], WALNUT, 0.009, "black; modulus from a published table of U.S. hardwoods; density and the USDA Wood Handbook's ratios recalled; loss estimated"),
        by_ratios("wenge", [870.0, 17.59], MAHOGANY, 0.006, "The Wood Database; ratios borrowed from mahogany; loss estimated"),
        by_ratios("purpleheart", [905.0, 20.3], MAHOGANY, 0.006, "recalled from The Wood Database, unconfirmed; ratios borrowed from mahogany; loss estimated"),
        by_ratios("mahogany", [590.0, 10.1], MAHOGANY, 0.008, "Honduras; recalled from The Wood Database and the USDA Wood Handbook, unconfirmed; loss estimated"),
        by_ratios("cedar", [370.0, 7.7], CEDAR, 0.005, "western red; recalled from The Wood Database and the USDA Wood Handbook, unconfirmed; loss estimated"),
        by_ratios("redwood", [415.0, 8.4], REDWOOD, 0.006, "coast; recalled from The Wood Database and the USDA Wood Handbook, unconfirmed; loss estimated"),
        by_ratios("engelmann spruce", [385.0, 9.4], ENGELMANN, 0.007, "recalled from The Wood Database and the USDA Wood Handbook, unconfirmed; loss as Sitka's"),
    ]
}

/// A species' radial and tangential moduli and its three shear moduli, each over its modulus along the
/// grain, and then its Poisson's ratios.
type Ratios = ([f64; 2], [f64; 3], [f64; 3]);
const CHERRY: Ratios = ([0.197, 0.086], [0.147, 0.097, 0.021], [0.392, 0.428, 0.695]);
const WALNUT: Ratios = ([0.106, 0.056], [0.085, 0.062, 0.021], [0.495, 0.632, 0.718]);
const MAHOGANY: Ratios = ([0.107, 0.064], [0.066, 0.086, 0.028], [0.314, 0.533, 0.600]);
const CEDAR: Ratios = ([0.081, 0.055], [0.087, 0.086, 0.005], [0.378, 0.296, 0.484]);
const REDWOOD: Ratios = ([0.087, 0.089], [0.066, 0.077, 0.011], [0.360, 0.346, 0.373]);
const ENGELMANN: Ratios = ([0.128, 0.059], [0.124, 0.120, 0.010], [0.422, 0.462, 0.530]);

/// A wood from its density and its modulus in a static test. That test includes shear, so the true modulus
/// is a tenth higher. The loss in shear is about twice that along the grain, as in the measured woods.
fn by_ratios(
    name: &'static str,
    [density_kg_m3, static_gpa]: [f64; 2],
    ([radial, tangential], shears, poisson): Ratios,
    loss_along: f64,
    source: &'static str,
) -> Entry {
    let gpa = |ratio: f64| crate::in_figures(1.1 * static_gpa * ratio, 3);
    let constants = [[1.0, radial, tangential].map(gpa), shears.map(gpa), poisson];
    wood(name, density_kg_m3, constants, [loss_along, 2.0 * loss_along], source)
}

fn bronze(name: &'static str) -> Entry {
    isotropic(
        name,
        [8600.0, 100.0, 0.34, 3e-4],
        "bell bronze, 20% tin; typical values, unconfirmed",
    )
    .conducting(2.9e-3, 10.0)
    .ranging([90.0, 110.0])
}

fn range_gpa(young_gpa: f64, spread: f64) -> [f64; 2] {
    [1.0 - spread, 1.0 + spread].map(|factor| crate::in_figures(factor * young_gpa, 3))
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
    Entry {
        name,
        material,
        source,
        young_range_gpa: range_gpa(young_gpa, METAL_SPREAD),
        cents_per_c: -0.3,
    }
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
    Entry {
        name,
        material,
        source,
        young_range_gpa: range_gpa(young_gpa[0], WOOD_SPREAD),
        cents_per_c: WOOD_CENTS_PER_C,
    }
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
