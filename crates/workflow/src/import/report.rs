//! What is said of an imported drawing.

use std::collections::BTreeMap;

use eigentone_instrument::Warnings;
use eigentone_model::BodyKind;
use serde::Serialize;

use super::words::{summary, with_remedies};
use super::{Findings, Imported, Remedy};

/// The units that a drawing may be said to have, with their lengths in mm.
pub const UNITS: [(&str, f64); 7] = [
    ("mm", 1.0),
    ("cm", 10.0),
    ("m", 1000.0),
    ("in", 25.4),
    ("ft", 304.8),
    ("pt", 25.4 / 72.0),
    ("px", 25.4 / 96.0),
];

/// What was found in a drawing.
#[derive(Debug, Clone, Serialize)]
pub struct ImportReport {
    /// The kind of body that the drawing was made into.
    pub body: BodyKind,
    /// The width and height of the box round all the parts, or round a profile.
    pub size_mm: [f64; 2],
    /// The area of the material, less the holes.
    pub area_mm2: f64,
    /// How many holes all the parts have.
    pub holes: usize,
    /// How many separate pieces there are.
    pub parts: usize,
    /// The diameter, if the body is revolved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diameter_mm: Option<f64>,
    /// The unit, if neither the drawing nor the options gave one.
    pub assumed_unit: Option<&'static str>,
    /// How many things were left out for each reason.
    pub left_out: BTreeMap<&'static str, usize>,
    /// How many flaws of each kind were healed.
    pub healed: BTreeMap<&'static str, usize>,
    /// What was assumed, and how to say otherwise.
    pub warnings: Warnings,
    /// What was imported, in millimetres and in inches.
    #[serde(skip)]
    descriptions: [String; 2],
    #[serde(skip)]
    remarks: Vec<String>,
}

impl ImportReport {
    pub(super) fn new(
        imported: &Imported,
        findings: &Findings,
        word_remedy: fn(&Remedy) -> String,
    ) -> Self {
        let Imported { design, cutout, assumed_unit } = imported;
        let unit = assumed_unit.map(|unit| format!("Units assumed: {unit}"));
        Self {
            body: design.body.kind(),
            size_mm: cutout.size_mm,
            area_mm2: cutout.area_mm2,
            holes: imported.holes(),
            parts: cutout.parts.len(),
            diameter_mm: cutout.radius_mm.map(|radius_mm| 2.0 * radius_mm),
            assumed_unit: *assumed_unit,
            left_out: findings
                .left_out
                .iter()
                .map(|(omission, &count)| (omission.key(), count))
                .collect(),
            healed: findings.healed.iter().map(|(repair, &count)| (repair.key(), count)).collect(),
            warnings: findings
                .caveats
                .iter()
                .map(|caveat| with_remedies(&caveat.words, &caveat.remedies, word_remedy))
                .collect(),
            descriptions: [false, true].map(|inches| imported.describe(inches)),
            remarks: summary(findings).into_iter().chain(unit).collect(),
        }
    }

    /// The report in words, without its warnings.
    pub fn lines(&self, inches: bool) -> Vec<String> {
        [&self.descriptions[usize::from(inches)]]
            .into_iter()
            .chain(&self.remarks)
            .cloned()
            .collect()
    }
}
