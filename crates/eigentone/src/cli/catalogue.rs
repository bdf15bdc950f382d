//! The lists of what is built in.

use eigentone_model::{Document, Material, library};
use eigentone_workflow::presets::{self, Preset};
use itertools::Itertools;
use serde::Serialize;

use super::report::{Outcome, Report, table};

pub(super) fn schema(of_ensemble: bool, of_scene: bool) -> Outcome {
    let [design, ensemble, scene] = Document::schemas();
    let schema = if of_scene {
        scene
    } else if of_ensemble {
        ensemble
    } else {
        design
    };
    format!("{:#}", schema.as_value()).into()
}

#[derive(Serialize)]
pub(super) struct Presets {
    presets: [Preset; presets::INSTRUMENTS.len()],
    ensembles: [Preset; presets::ENSEMBLES.len()],
    scenes: [Preset; presets::SCENES.len()],
    scores: [Preset; presets::SCORES.len()],
}

impl Presets {
    pub(super) fn new() -> Self {
        Self {
            presets: presets::INSTRUMENTS,
            ensembles: presets::ENSEMBLES,
            scenes: presets::SCENES,
            scores: presets::SCORES,
        }
    }
}

impl Report for Presets {
    fn paragraphs(&self) -> Vec<String> {
        let row = |preset: &Preset| vec![preset.name.into(), preset.about.into()];
        vec![
            table(&["Instrument", ""], self.presets.iter().map(row)),
            "The keyboards' loss factors are fitted to recordings, not taken from handbooks."
                .into(),
            table(&["Ensemble", ""], self.ensembles.iter().map(row)),
            table(&["Scene", ""], self.scenes.iter().map(row)),
            table(&["Score", ""], self.scores.iter().map(row)),
        ]
    }
}

#[derive(Serialize)]
pub(super) struct Materials {
    materials: Vec<Sourced>,
}

#[derive(Serialize)]
struct Sourced {
    #[serde(flatten)]
    material: Material,
    source: &'static str,
}

impl Materials {
    pub(super) fn new() -> Self {
        let sourced = |library::Entry { material, source, .. }| Sourced { material, source };
        Self { materials: library::entries().into_iter().map(sourced).collect() }
    }
}

impl Report for Materials {
    fn paragraphs(&self) -> Vec<String> {
        let name = |entry: &Sourced| entry.material.name.clone().unwrap_or_default();
        let figures = |entry: &Sourced| {
            let Material { density_kg_m3, young_gpa, loss_factor, shear_gpa, .. } = entry.material;
            let grain = if shear_gpa.is_some() { "along the grain" } else { "" };
            vec![
                name(entry),
                density_kg_m3.to_string(),
                young_gpa.each()[0].to_string(),
                loss_factor.each()[0].to_string(),
                grain.into(),
            ]
        };
        let source = |entry: &Sourced| format!("{}: {}", name(entry), entry.source);
        vec![
            table(&["Material", ">kg/m³", ">Young, GPa", "Loss factor", ""], self.materials.iter().map(figures)),
            self.materials.iter().map(source).join("\n"),
            "--json gives every constant. No table predicts a plank: 10 % in stiffness is 83 cents.".into(),
        ]
    }
}
