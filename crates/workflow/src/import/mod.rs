//! Making a design from a drawing or a mesh.

mod body;
mod mesh;
mod plot;
mod preview;
mod report;
mod words;

use std::path::{Path, PathBuf};

pub use body::BodyOptions;
use eigentone_model::{Design, Document};
pub use eigentone_outline::drawing::{
    AxisChoice, Caveat, Choices, Colour, DrawingFault, Findings, Mark, Omission, Pick, Remedy,
    Repair, Role, Target,
};
use itertools::Itertools;
pub use mesh::{
    ImportedMesh, MeshFile, MeshOptions, MeshReport, import_mesh, is_mesh, mesh_extensions,
};
pub use preview::{DrawingFile, Imported, KERF_MM, Preview};
pub use report::{ImportReport, UNITS};
pub use words::{plain_remedy, with_remedies};

use crate::opened::Opened;
use crate::output::{Kind, PendingFile};
use crate::{Error, Host, Job};

/// What a drawing does not say, or says wrongly, and how to answer.
#[derive(Debug, Clone)]
pub struct ImportOptions {
    /// The body to make of the drawing.
    pub body: BodyOptions,
    /// Which lines to take from the drawing, and at what scale.
    pub choices: Choices,
    /// Where to draw what was taken and what was left out.
    pub plot: Option<PathBuf>,
    /// Words a remedy for a fault in the front end's terms.
    pub word_remedy: fn(&Remedy) -> String,
}

/// Reads an SVG or DXF file, and writes it as a design. The plot is written even if the drawing is
/// refused, since it shows where the fault lies.
pub fn import(
    path: &Path,
    options: &ImportOptions,
    output: &Path,
    host: &Host,
    job: Job<'_>,
) -> Result<ImportReport, Error> {
    let pending = PendingFile::create(output, Kind::Design, &[path], host)?;
    let pending_plot = PendingFile::for_plot(options.plot.as_deref(), &[path], host)?;
    let file = DrawingFile::open(path, options.word_remedy, host)?;
    let preview = file.preview(&options.body, &options.choices, job)?;
    let draw = || pending_plot.map(|plot| plot.draw(&plot::picture(path, &preview)));
    match &preview.outcome {
        Ok(imported) => {
            pending.check()?;
            draw().transpose()?;
            pending.save(Document::Design(Box::new(imported.design.clone())))?;
            Ok(ImportReport::new(imported, &preview.findings, options.word_remedy))
        }
        Err(fault) => {
            let mut cause = with_remedies(&fault.cause, &fault.remedies, options.word_remedy);
            if let (Some(Ok(())), Some(plot)) = (draw(), &options.plot) {
                cause += &format!("; see {}", plot.display());
            }
            Err(Error::in_file(path, cause))
        }
    }
}

/// A drawing as a design that is not written, and what was found in it.
pub fn read_drawing(
    path: &Path,
    body: &BodyOptions,
    choices: &Choices,
    host: &Host,
    job: Job<'_>,
) -> Result<(Design, ImportReport), Error> {
    let preview = DrawingFile::open(path, plain_remedy, host)?.preview(body, choices, job)?;
    let imported = preview.outcome.map_err(|fault| refusal(path, &fault))?;
    let report = ImportReport::new(&imported, &preview.findings, plain_remedy);
    Ok((imported.design, report))
}

fn refusal(path: &Path, fault: &DrawingFault) -> Error {
    Error::in_file(path, with_remedies(&fault.cause, &fault.remedies, plain_remedy))
}

/// A drawing as a plate to work on, or a mesh as a solid, with no choices made. Its remark says what was assumed.
pub(crate) fn open(path: &Path, host: &Host, job: Job<'_>) -> Result<Opened, Error> {
    let (opened, assumptions): (_, Vec<_>) = if is_mesh(path) {
        let imported = MeshFile::open(path, host, job)?.design(&MeshOptions::default(), job)?;
        (imported.opened(), imported.report.warnings.iter().map(ToString::to_string).collect())
    } else {
        let file = DrawingFile::open(path, plain_remedy, host)?;
        let preview = file.preview(&BodyOptions::default(), &Choices::default(), job)?;
        let opened = preview.opened().map_err(|fault| refusal(path, fault))?;
        (opened, preview.findings.caveats.into_iter().map(|caveat| caveat.words).collect())
    };
    let material = opened.contents.solid_material().name.iter();
    let assumptions = material.map(|name| format!("it is taken to be {name}")).chain(assumptions);
    let remark = format!(
        "{} Check this: {}.",
        opened.remark.as_deref().unwrap_or_default(),
        assumptions.format("; ")
    );
    Ok(Opened { remark: Some(remark), ..opened })
}
