//! The flags and the report of `import`.

use std::path::PathBuf;

use clap::Args;
use eigentone_workflow::import::{ImportOptions, ImportReport};

use super::report::{Report, counted};

/// Make a plate from an SVG or DXF drawing
#[derive(Debug, Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Examples:
  eigentone import leaf.svg --thickness-mm 2 --material brass -o leaf.json
  eigentone import sheet.dxf --only-layer cut --units in --thickness-mm 3 --material steel -o sheet.json"
)]
pub(super) struct Importing {
    /// An SVG or DXF file
    pub(super) drawing: PathBuf,
    /// Where to write the design
    #[arg(short, long, value_name = "DESIGN")]
    pub(super) output: PathBuf,
    /// The plate's thickness
    #[arg(long, value_name = "MM")]
    thickness_mm: f64,
    /// A name from `eigentone materials`
    #[arg(long)]
    material: String,
    /// What one unit of the drawing is, whatever it declares: mm, cm, m, in, ft, pt or px
    #[arg(long, value_name = "UNIT", value_parser = unit_mm)]
    units: Option<f64>,
    /// Scale the drawing to this width
    #[arg(long, value_name = "MM", conflicts_with = "units")]
    resize: Option<f64>,
    /// Read only this layer or group; may be repeated
    #[arg(long, value_name = "NAME")]
    only_layer: Vec<String>,
}

impl Importing {
    pub(super) fn options(&self) -> ImportOptions {
        ImportOptions {
            thickness_mm: self.thickness_mm,
            material: self.material.clone(),
            unit_mm: self.units,
            width_mm: self.resize,
            layers: self.only_layer.clone(),
        }
    }
}

/// The length of a named unit.
fn unit_mm(typed: &str) -> Result<f64, String> {
    Ok(match typed.trim().to_lowercase().as_str() {
        "mm" => 1.0,
        "cm" => 10.0,
        "m" => 1000.0,
        "in" | "inch" | "inches" => 25.4,
        "ft" => 304.8,
        "pt" => 25.4 / 72.0,
        "px" => 25.4 / 96.0,
        _ => return Err("the units are mm, cm, m, in, ft, pt and px".into()),
    })
}

impl Report for ImportReport {
    fn paragraphs(&self) -> Vec<String> {
        let Self { size_mm: [width, height], area_mm2, holes, parts, assumed_unit } = *self;
        let found = format!(
            "{width:.2} × {height:.2} mm: {} with {}, {area_mm2:.1} mm² of material",
            counted(parts, "part"),
            counted(holes, "hole")
        );
        std::iter::once(found)
            .chain(assumed_unit.map(|unit| format!("Units assumed: {unit}")))
            .collect()
    }

    fn warnings(&self) -> Vec<String> {
        let warning = |_| {
            "the drawing declares no unit, so check its size; --units or --resize corrects it"
                .into()
        };
        self.assumed_unit.map(warning).into_iter().collect()
    }
}
