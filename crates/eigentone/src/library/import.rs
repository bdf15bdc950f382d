//! Making a design from a drawing, a mesh or a STEP file.

use std::path::Path;

use eigentone_model::BodyKind;
use eigentone_workflow::import::{self, BodyOptions, Choices, MeshFile, MeshOptions, Pick};
use eigentone_workflow::typed;

use super::{parsed, run};
use crate::{Design, Error, ErrorKind, Monitor};

/// What a drawing or a mesh does not say. Each setting is one of the flags of `eigentone import`.
///
/// ```
/// use eigentone::{Design, Import};
///
/// # let folder = tempfile::tempdir()?;
/// # let svg = folder.path().join("disc.svg");
/// std::fs::write(&svg, r#"<svg xmlns="http://www.w3.org/2000/svg"><circle r="50"/></svg>"#)?;
/// let imported = Design::import(&svg, &Import::of("brass").thickness_mm(2.0).width_mm(120.0))?;
/// assert!(imported.summary()[0].contains("120"));
/// assert!(imported.into_design().to_json().contains("plate"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Import {
    /// The settings that a drawing and a mesh share, and a mesh's part.
    shared: MeshOptions,
    units: Option<String>,
    drawing: DrawingSettings,
    monitor: Monitor,
}

/// The settings that only a drawing takes.
#[derive(Debug, Clone, Default, PartialEq)]
struct DrawingSettings {
    body: Option<String>,
    tension_n_m: Option<f64>,
    dome_radius_mm: Option<f64>,
    axis: Option<String>,
    layers: Vec<String>,
    colours: Vec<String>,
    kerf_mm: Option<f64>,
    kept: Vec<String>,
    left_out: Vec<String>,
}

impl Import {
    /// An import in a material that `eigentone materials` lists.
    pub fn of(material: &str) -> Self {
        let shared = MeshOptions { material: material.into(), ..MeshOptions::default() };
        Self { shared, units: None, drawing: DrawingSettings::default(), monitor: Monitor::new() }
    }

    /// Sets the thickness of a sheet, or of the wall that a mesh is the middle of.
    pub fn thickness_mm(mut self, mm: f64) -> Self {
        self.shared.thickness_mm = Some(mm);
        self
    }

    /// Sets the file's unit, in place of any that it gives: `mm`, `cm`, `m`, `in`, `ft`, `pt` or `px`.
    pub fn units(self, name: &str) -> Self {
        Self { units: Some(name.into()), ..self }
    }

    /// Scales the drawing or the mesh to this width, along x.
    pub fn width_mm(mut self, mm: f64) -> Self {
        self.shared.width_mm = Some(mm);
        self
    }

    /// Takes only this piece of a mesh, from 0 for the largest.
    pub fn part(mut self, index: usize) -> Self {
        self.shared.part = Some(index);
        self
    }

    /// Sets the type of body that a drawing becomes, as `--as` names it.
    pub fn body(mut self, name: &str) -> Self {
        self.drawing.body = Some(name.into());
        self
    }

    /// Sets a membrane's tension.
    pub fn tension_n_m(mut self, tension_n_m: f64) -> Self {
        self.drawing.tension_n_m = Some(tension_n_m);
        self
    }

    /// Sets the radius of a shell's dome.
    pub fn dome_radius_mm(mut self, mm: f64) -> Self {
        self.drawing.dome_radius_mm = Some(mm);
        self
    }

    /// Sets the axis of a revolved body: `left`, `right`, or its x in mm.
    pub fn axis(mut self, place: &str) -> Self {
        self.drawing.axis = Some(place.into());
        self
    }

    /// Reads only this layer of a drawing, and any others that are named in this way.
    pub fn only_layer(mut self, name: &str) -> Self {
        self.drawing.layers.push(name.into());
        self
    }

    /// Reads only this colour of a drawing, by name or as `#rrggbb`, and any others that are named in this way.
    pub fn only_colour(mut self, colour: &str) -> Self {
        self.drawing.colours.push(colour.into());
        self
    }

    /// Turns a drawing's single lines into cuts of this width.
    pub fn kerf_mm(mut self, mm: f64) -> Self {
        self.drawing.kerf_mm = Some(mm);
        self
    }

    /// Keeps the line nearest to a place such as `12.5,-30`, or all of one kind: `border`, `guides` or `hidden`.
    pub fn keep(mut self, lines: &str) -> Self {
        self.drawing.kept.push(lines.into());
        self
    }

    /// Leaves out the line nearest to a place, or all of one kind: `border`, `open` or `unreadable`.
    pub fn leave_out(mut self, lines: &str) -> Self {
        self.drawing.left_out.push(lines.into());
        self
    }

    /// Has a monitor follow the import.
    pub fn monitor(self, monitor: &Monitor) -> Self {
        Self { monitor: monitor.clone(), ..self }
    }

    pub(super) fn read(&self, path: &Path) -> Result<Imported, Error> {
        let refusal =
            |cause| Err(Error::new(ErrorKind::Setting, format!("{}: {cause}", path.display())));
        let unit_mm =
            self.units.as_ref().map(|name| parsed("units", name, typed::unit_mm)).transpose()?;
        let shared = MeshOptions { unit_mm, ..self.shared.clone() };
        let (contents, summary, warnings) = match import::is_mesh(path) {
            _ if unit_mm.and(shared.width_mm).is_some() => {
                return refusal("give its units or its width, and not both");
            }
            true if self.drawing != DrawingSettings::default() => {
                return refusal("is a mesh, and some of the settings are for a drawing");
            }
            false if shared.part.is_some() => {
                return refusal("is a drawing, and part is for a mesh");
            }
            true => {
                let mesh = run(&self.monitor, |host, job| {
                    MeshFile::open(path, host, job)?.design(&shared, job)
                })?;
                (mesh.design, mesh.report.lines(false), mesh.report.warnings)
            }
            false => {
                let (body, choices) = self.drawing.options(shared)?;
                let (design, report) = run(&self.monitor, |host, job| {
                    import::read_drawing(path, &body, &choices, host, job)
                })?;
                (design, report.lines(false), report.warnings)
            }
        };
        let warnings = warnings.iter().map(super::worded).collect();
        Ok(Imported { design: Design { path: path.into(), contents }, summary, warnings })
    }
}

impl DrawingSettings {
    fn options(&self, shared: MeshOptions) -> Result<(BodyOptions, Choices), Error> {
        let kind =
            self.body.as_ref().map(|name| parsed("body", name, typed::body_kind)).transpose()?;
        let kept = self
            .kept
            .iter()
            .map(|lines| parsed("keep", lines, typed::target_to_keep).map(Pick::Keep));
        let left_out = self.left_out.iter().map(|lines| {
            parsed("leave_out", lines, typed::target_to_leave_out).map(Pick::LeaveOut)
        });
        let body = BodyOptions {
            kind: kind.unwrap_or(BodyKind::DEFAULT),
            material: shared.material,
            thickness_mm: shared.thickness_mm,
            tension_n_m: self.tension_n_m,
            dome_radius_mm: self.dome_radius_mm,
        };
        let choices = Choices {
            unit_mm: shared.unit_mm,
            width_mm: shared.width_mm,
            layers: self.layers.clone(),
            colours: self.colours.clone(),
            kerf_mm: self.kerf_mm,
            picks: kept.chain(left_out).collect::<Result<_, _>>()?,
            axis: self.axis.as_ref().map(|place| parsed("axis", place, str::parse)).transpose()?,
        };
        Ok((body, choices))
    }
}

/// A design that was made from a file, and how that file was read. See [`Import`].
#[derive(Debug, Clone)]
#[must_use]
pub struct Imported {
    design: Design,
    summary: Vec<String>,
    warnings: Vec<String>,
}

impl Imported {
    /// Lines that give the size, and say what was left out, mended or assumed.
    pub fn summary(&self) -> &[String] {
        &self.summary
    }

    /// What a person should be told.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The design.
    pub fn into_design(self) -> Design {
        self.design
    }
}
