//! The flags and the report of `import`.

use std::path::PathBuf;

use clap::Args;
use eigentone_instrument::{Setting, Warnings};
use eigentone_model::BodyKind;
use eigentone_workflow::import::{
    self, AxisChoice, BodyOptions, Choices, ImportOptions, ImportReport, MeshOptions, MeshReport,
    Pick, Remedy, Target,
};

use eigentone_workflow::{Error, Host, Job, typed};

use super::report::{Outcome, Report, Style, Unit};

/// A message names no more layers or colours than this.
const MAX_LISTED: usize = 20;

/// Make a design from a drawing, a mesh or a STEP file
#[derive(Debug, Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Examples:
  eigentone import leaf.svg --thickness-mm 2 --material brass -o leaf.json --plot taken.png
  eigentone import top.dxf --only-layer cut --units in --thickness-mm 3 --material steel -o top.json
  eigentone import lid.svg --kerf-mm 0.2 --thickness-mm 3 --material steel -o lid.json
  eigentone import bell.svg --as revolved --material bronze -o bell.json
  eigentone import cowbell.stl --material steel -o cowbell.json
  eigentone import pan.obj --thickness-mm 1 --units cm --material steel -o pan.json"
)]
pub(super) struct ImportFlags {
    /// An SVG or DXF drawing, a mesh as STL, OBJ, 3MF, PLY or glTF, or a STEP file
    #[arg(value_name = "FILE")]
    drawing: PathBuf,
    /// Where to write the design
    #[arg(short, long, value_name = "DESIGN")]
    output: PathBuf,
    /// Draw what was taken and what was left out, as PNG or SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// The sheet's thickness, or that of the wall that a mesh is the middle of; a revolved body or a closed mesh needs none
    #[arg(long, value_name = "LENGTH", value_parser = typed::length_mm)]
    thickness_mm: Option<f64>,
    /// The material, by a name that `eigentone materials` lists
    #[arg(long)]
    material: String,
    /// The body to make: plate (the default), membrane, planar, shell, or revolved from a profile
    #[arg(long = "as", value_name = "BODY", value_parser = typed::body_kind)]
    body: Option<BodyKind>,
    /// A membrane's tension
    #[arg(long, value_name = "N/M")]
    tension_n_m: Option<f64>,
    /// The radius of a shell's dome
    #[arg(long, value_name = "LENGTH", value_parser = typed::length_mm)]
    dome_radius_mm: Option<f64>,
    /// The axis of a revolved body: left, right, or its x in mm
    #[arg(long, value_name = "WHERE")]
    axis: Option<AxisChoice>,
    /// The file's unit, in place of any that it gives: mm, cm, m, in, ft, pt or px
    #[arg(long, value_name = "UNIT", value_parser = typed::unit_mm)]
    units: Option<f64>,
    /// Scale the drawing or the mesh to this width, along x
    #[arg(long, value_name = "LENGTH", value_parser = typed::length_mm, conflicts_with = "units")]
    resize: Option<f64>,
    /// Take only this piece of a mesh, from 0 for the largest
    #[arg(long, value_name = "N")]
    part: Option<usize>,
    /// Read only this layer or group; may be repeated
    #[arg(long, value_name = "NAME")]
    only_layer: Vec<String>,
    /// Read only the strokes and fills of this colour, by name or as #rrggbb; may be repeated
    #[arg(long, value_name = "COLOUR", alias = "only-color")]
    only_colour: Vec<String>,
    /// Turn single lines into cuts of this width: open lines inside the material, and lines that two parts share
    #[arg(long, value_name = "LENGTH", value_parser = typed::length_mm)]
    kerf_mm: Option<f64>,
    /// Leave out the line nearest to X,Y in mm, or all of one kind: border, open or unreadable; may be repeated
    #[arg(long, value_name = "WHAT", allow_hyphen_values = true, value_parser = typed::target_to_leave_out)]
    leave_out: Vec<Target>,
    /// Keep the line nearest to X,Y in mm, or all of one kind: border, guides or hidden; may be repeated
    #[arg(long, value_name = "WHAT", allow_hyphen_values = true, value_parser = typed::target_to_keep)]
    keep: Vec<Target>,
}

impl ImportFlags {
    pub(super) fn run(&self, style: Style, host: &Host, job: Job<'_>) -> Result<Outcome, Error> {
        let is_mesh = import::is_mesh(&self.drawing);
        let for_drawings = [
            ("as", self.body.is_some()),
            ("tension-n-m", self.tension_n_m.is_some()),
            ("dome-radius-mm", self.dome_radius_mm.is_some()),
            ("axis", self.axis.is_some()),
            ("only-layer", !self.only_layer.is_empty()),
            ("only-colour", !self.only_colour.is_empty()),
            ("kerf-mm", self.kerf_mm.is_some()),
            ("leave-out", !self.leave_out.is_empty()),
            ("keep", !self.keep.is_empty()),
        ];
        if let Some((flag, _)) = for_drawings.into_iter().find(|&(_, is_given)| is_given && is_mesh)
        {
            return Err(Error::in_file(
                &self.drawing,
                format!("is a mesh, and --{flag} is for a drawing"),
            ));
        } else if !is_mesh && self.part.is_some() {
            return Err(Setting::Part
                .fault("is for a mesh; pick among a drawing's parts with --leave-out")
                .into());
        } else if !is_mesh {
            return Ok(import::import(&self.drawing, &self.options(), &self.output, host, job)?
                .outcome(style, Some(&self.output)));
        }
        let options = MeshOptions {
            material: self.material.clone(),
            thickness_mm: self.thickness_mm,
            unit_mm: self.units,
            width_mm: self.resize,
            part: self.part,
        };
        Ok(import::import_mesh(
            &self.drawing,
            &options,
            self.plot.as_deref(),
            &self.output,
            host,
            job,
        )?
        .outcome(style, Some(&self.output)))
    }

    fn options(&self) -> ImportOptions {
        let kept = self.keep.iter().copied().map(Pick::Keep);
        ImportOptions {
            body: BodyOptions {
                kind: self.body.unwrap_or(BodyKind::DEFAULT),
                material: self.material.clone(),
                thickness_mm: self.thickness_mm,
                tension_n_m: self.tension_n_m,
                dome_radius_mm: self.dome_radius_mm,
            },
            choices: Choices {
                unit_mm: self.units,
                width_mm: self.resize,
                layers: self.only_layer.clone(),
                colours: self.only_colour.clone(),
                kerf_mm: self.kerf_mm,
                picks: kept.chain(self.leave_out.iter().copied().map(Pick::LeaveOut)).collect(),
                axis: self.axis,
            },
            plot: self.plot.clone(),
            word_remedy,
        }
    }
}

fn word_remedy(remedy: &Remedy) -> String {
    let listed = |mut names: Vec<String>| {
        if names.len() > MAX_LISTED {
            names.splice(MAX_LISTED.., ["others".into()]);
        }
        names.join(", ")
    };
    match remedy {
        Remedy::Unit => "give its unit with --units, or its width with --resize".into(),
        Remedy::Kerf => "if it is a cut, give its width with --kerf-mm".into(),
        Remedy::Axis => "place the axis with --axis".into(),
        Remedy::Layers(layers) => {
            let names = layers.iter().map(|layer| format!("{layer:?}"));
            format!("pick with --only-layer among {}", listed(names.collect()))
        }
        Remedy::Colours(colours) => {
            let names = colours.iter().map(|colour| format!("{colour} ({})", colour.name()));
            format!("pick with --only-colour among {}", listed(names.collect()))
        }
        Remedy::LeaveOut(target) => format!("add --leave-out {target}"),
        Remedy::Keep(target) => format!("add --keep {target}"),
        Remedy::Edit(words) => (*words).into(),
    }
}

impl Report for ImportReport {
    fn paragraphs(&self, unit: Unit) -> Vec<String> {
        vec![self.lines(unit.inches).join("\n")]
    }

    fn warnings(&self) -> Warnings {
        self.warnings.clone()
    }
}

impl Report for MeshReport {
    fn paragraphs(&self, unit: Unit) -> Vec<String> {
        vec![self.lines(unit.inches).join("\n")]
    }

    fn warnings(&self) -> Warnings {
        self.warnings.clone()
    }
}
