//! Making a design from a drawing.

use std::path::Path;

use eigentone_geometry::{Cutout, Drawing, Part};
use eigentone_model::{Body, Design, Document, Invalid, Sheet, library, limits, within};
use serde::Serialize;

use crate::editing::Opened;
use crate::output::{Kind, PendingFile};
use crate::{Error, Job, files, source};

/// What a drawing is cut from, until the user says.
const DRAWING_THICKNESS_MM: f64 = 2.0;
const DRAWING_MATERIAL: &str = "aluminium";

/// What a drawing does not say, or says wrongly.
#[derive(Debug, Clone)]
pub struct ImportOptions {
    /// Of the plate.
    pub thickness_mm: f64,
    /// A name in the library.
    pub material: String,
    /// The length of the drawing's unit, whatever it declares.
    pub unit_mm: Option<f64>,
    /// The width to scale it to.
    pub width_mm: Option<f64>,
    /// The only layers to read; when empty, all the visible ones but a shop drawing's notes.
    pub layers: Vec<String>,
}

/// What was found in a drawing.
#[derive(Debug, Clone, Serialize)]
pub struct ImportReport {
    /// The width and height of the box round all the parts.
    pub size_mm: [f64; 2],
    /// Less the holes.
    pub area_mm2: f64,
    /// In all the parts.
    pub holes: usize,
    /// Separate pieces.
    pub parts: usize,
    /// The unit, if neither the drawing nor the options gave one.
    pub assumed_unit: Option<&'static str>,
}

/// Reads an SVG or DXF file, and writes it as a plate.
pub fn import(
    path: &Path,
    options: &ImportOptions,
    output: &Path,
    job: Job<'_>,
) -> Result<ImportReport, Error> {
    let pending = PendingFile::create(output, Kind::Design, &[path], job.overwrite)?;
    let (design, report) = design(path, options)?;
    pending.save(Document::Design(Box::new(design)))?;
    Ok(report)
}

/// A drawing as a plate to work on, with no choices made.
pub(crate) fn open(path: &Path) -> Result<Opened, Error> {
    let options = ImportOptions {
        thickness_mm: DRAWING_THICKNESS_MM,
        material: DRAWING_MATERIAL.into(),
        unit_mm: None,
        width_mm: None,
        layers: Vec::new(),
    };
    let (design, report) = design(path, &options)?;
    let [width, height] = report.size_mm;
    let unit = report.assumed_unit.map(|unit| format!(" Units assumed: {unit}."));
    let remark = format!(
        "Imported at {width:.1} × {height:.1} mm, in {DRAWING_THICKNESS_MM} mm {DRAWING_MATERIAL}.{}",
        unit.unwrap_or_default()
    );
    Ok(Opened { remark: Some(remark), ..Opened::new(design) })
}

fn design(path: &Path, options: &ImportOptions) -> Result<(Design, ImportReport), Error> {
    within("thickness-mm", options.thickness_mm, limits::THICKNESS_MM)?;
    options.width_mm.map_or(Ok(()), |mm| within("resize", mm, limits::SIZE_MM))?;
    let material =
        library::find(&options.material).map_err(|cause| Invalid::new("material", cause))?;
    let read = match files::extension(path).as_str() {
        "svg" => Drawing::from_svg,
        "dxf" => Drawing::from_dxf,
        _ => return Err(Error::in_file(path, "a drawing's name must end in .svg or .dxf")),
    };
    let mut drawing = files::parsed(path, Drawing::MOST_BYTES, read)?;
    if options.layers.is_empty() {
        drawing.drop_notes();
    } else {
        drawing.keep_layers(&options.layers).map_err(|cause| Error::in_file(path, cause))?;
    }
    drawing.unit_mm = options.unit_mm.unwrap_or(drawing.unit_mm);
    let Cutout { mut parts, size_mm, area_mm2 } =
        drawing.cutout(options.width_mm).map_err(|cause| match drawing.layers()[..] {
            [] | [_] => Error::in_file(path, cause),
            ref layers => {
                Error::in_file(path, format!("{cause}; --only-layer can pick among {layers:?}"))
            }
        })?;
    let report = ImportReport {
        size_mm,
        area_mm2,
        holes: parts.iter().map(|part| part.holes.len()).sum(),
        parts: parts.len(),
        assumed_unit: drawing.assumption.filter(|_| options.unit_mm.or(options.width_mm).is_none()),
    };

    let mut sheet = Sheet { thickness_mm: Some(options.thickness_mm), ..Sheet::default() };
    if let Some(only) = parts.pop_if(|_| report.parts == 1) {
        (sheet.outline, sheet.holes) = (Some(only.outline), only.holes);
    }
    let mut design = Design::new(Body::Plate(Sheet { parts, ..sheet }), Some(material));
    design.name = Some(source::stem(path));
    Part::validated(&design).map_err(|fault| {
        let [width, height] = size_mm;
        Error::in_file(path, format!("at {width:.1} × {height:.1} mm it makes no design: {fault}"))
    })?;
    Ok((design, report))
}
