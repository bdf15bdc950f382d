//! The lists of what is built in.

use eigentone_model::{Document, Material, PipeSize, library, pipe_sizes};
use eigentone_workflow::presets::{self, Preset};
use itertools::Itertools;
use serde::Serialize;

use super::report::{Outcome, Report, Unit, table};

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
    fn paragraphs(&self, _: Unit) -> Vec<String> {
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
    spreads: Vec<Spread>,
    pipes: Vec<PipeSize>,
}

#[derive(Serialize)]
struct Sourced {
    #[serde(flatten)]
    material: Material,
    source: &'static str,
}

/// How far pieces of one material differ, and how their pitch follows their temperature.
#[derive(Serialize)]
struct Spread {
    name: &'static str,
    young_gpa: [f64; 2],
    cents: [f64; 2],
    cents_per_c: f64,
}

impl Materials {
    pub(super) fn new() -> Self {
        let sourced = |library::Entry { material, source, .. }| Sourced { material, source };
        let spread = |entry: &library::Entry| Spread {
            name: entry.name,
            young_gpa: entry.young_range_gpa,
            cents: entry.spread_cents(),
            cents_per_c: entry.cents_per_c,
        };
        Self {
            materials: library::entries().into_iter().map(sourced).collect(),
            spreads: library::entries().iter().map(spread).collect(),
            pipes: pipe_sizes(),
        }
    }
}

impl Report for Materials {
    fn paragraphs(&self, unit: Unit) -> Vec<String> {
        let name = |entry: &Sourced| entry.material.name.clone().unwrap_or_default();
        let figures = |(entry, spread): (&Sourced, &Spread)| {
            let Material { density_kg_m3, young_gpa, loss_factor, shear_gpa, .. } = entry.material;
            let grain = if shear_gpa.is_some() { "along the grain" } else { "" };
            vec![
                name(entry),
                density_kg_m3.to_string(),
                young_gpa.each()[0].to_string(),
                format!("{} to {}", spread.young_gpa[0], spread.young_gpa[1]),
                format!("{:+.0} to {:+.0}", spread.cents[0], spread.cents[1]),
                spread.cents_per_c.to_string(),
                loss_factor.each()[0].to_string(),
                grain.into(),
            ]
        };
        let pipe = |pipe: &PipeSize| {
            vec![
                pipe.name.clone(),
                pipe.material.into(),
                unit.number(pipe.section.outer_diameter_mm, 2),
                unit.number(pipe.section.wall_mm, 2),
            ]
        };
        let source = |entry: &Sourced| format!("{}: {}", name(entry), entry.source);
        vec![
            table(&["Material", ">kg/m³", ">Young, GPa", "Spread, GPa", "Spread, cents", ">Cents a °C", "Loss factor", ""], self.materials.iter().zip(&self.spreads).map(figures)),
            self.materials.iter().map(source).join("\n"),
            "A spread with no source is an estimate: 22 % for wood, and otherwise 3 %. No table predicts a plank.\n--json gives every constant.".into(),
 table(&["Pipe", "Usually of", &format!(">Outside, {unit}"), &format!(">Wall, {unit}")], self.pipes.iter().map(pipe)),
        ]
    }
}
