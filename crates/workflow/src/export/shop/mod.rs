//! Drawings, cut lists and solids.

mod cut_list;
mod figures;
mod keyboard;
mod nodes;
mod quiet;
mod solids;
mod stock;
mod survey;

use eigentone_export::{Figure, Layer, ShopDrawing};
use eigentone_geometry::{Part, Shape};
use eigentone_model::{Body, Contour};

pub(super) use cut_list::cut_list;
pub use keyboard::CordReport;
use keyboard::Row;
use nodes::Hanging;
use quiet::Grip;
pub(super) use solids::solids;
pub use stock::StockReport;
use survey::{Effort, Survey};

use super::selection::{Piece, Selection};
use super::{ExportOptions, ExportReport, Format, Made, in_memory};
use crate::{Error, Job};

/// A body, and where it can be held.
struct Plan<'a> {
    piece: Piece<'a>,
    parts: Vec<Part>,
    /// The length, width and thickness of each.
    blanks_mm: Vec<[f64; 3]>,
    /// A free bar's or beam's.
    hanging: Option<Hanging>,
    /// For each part that is a free plate, dome or block.
    grips: Vec<Option<Grip>>,
    warnings: Vec<String>,
}

impl<'a> Plan<'a> {
    fn new(piece: Piece<'a>, options: &ExportOptions, job: Job<'_>) -> Result<Self, Error> {
        let (design, parts) = (piece.design, piece.parts()?);
        let (mut hanging, mut grips, mut warnings) = (None, vec![None; parts.len()], Vec::new());
        for (index, part) in parts.iter().enumerate() {
            let is_free = design.supports.iter().all(|own| own.part.unwrap_or(0) != index)
                && !design.is_loaded()
                && !matches!(design.body, Body::Membrane(_) | Body::String(_));
            let survey = || Survey::new(piece, (&parts, index), Effort::Shapes, job);
            match &part.shape {
                Shape::Bar(_) | Shape::Line(_) if is_free => {
                    let survey = survey()?;
                    hanging = Hanging::new(design, &survey, options.hole_mm)?;
                    warnings.extend(survey.warnings);
                }
                Shape::Sheet(_) | Shape::Solid(_) if is_free => {
                    let survey = survey()?;
                    grips[index] = Grip::new(design, &survey, index);
                    warnings.extend(survey.warnings);
                }
                _ if design.contacts.is_empty() => {}
                _ => warnings.extend(survey()?.warnings),
            }
        }
        let blanks_mm = blanks_mm(&design.body, &parts);
        Ok(Self { piece, parts, blanks_mm, hanging, grips, warnings })
    }
}

/// Each body's plan, and the rows that the keyboards among them make.
fn plans<'a>(
    selection: &'a Selection<'_>,
    options: &ExportOptions,
    report: &mut ExportReport,
    job: Job<'_>,
) -> Result<(Vec<Plan<'a>>, Vec<Row>), Error> {
    let plans = selection.each(("Finding nodes", job), |piece| Plan::new(piece, options, job))?;
    let rows = keyboard::rows(&plans, options.gap_mm);
    report.cords = rows.iter().map(|row| row.report(&plans)).collect();
    Ok((plans, rows))
}

pub(super) fn drawing(
    selection: &Selection<'_>,
    options: &ExportOptions,
    report: &mut ExportReport,
    job: Job<'_>,
) -> Made {
    let (plans, rows) = plans(selection, options, report, job)?;
    report.warnings.extend(plans.iter().flat_map(|plan| plan.warnings.clone()));
    let part = |(index, plan): (usize, &Plan<'_>)| {
        (plan.piece.label(), figures::of(plan, keyboard::key_of(&rows, index), options))
    };
    let drawing = ShopDrawing {
        title: selection.name.clone(),
        parts: plans.iter().enumerate().map(part).collect(),
        assemblies: rows.iter().map(|row| row.figure(&plans, options)).collect(),
        is_in_inches: options.inches,
    };
    Ok(match options.format {
        Format::Svg => drawing.to_svg().into_bytes(),
        Format::Pdf => {
            let (bytes, pages) = drawing
                .to_pdf(options.paper)
                .map_err(|cause| Error::in_file(selection.path, cause))?;
            report.pages = Some(pages);
            bytes
        }
        _ => in_memory(|bytes| drawing.write_dxf(bytes)),
    })
}

/// The box round each part. A sheet's is its true outline's, and as thick as it is however it is domed.
fn blanks_mm(body: &Body, parts: &[Part]) -> Vec<[f64; 3]> {
    let bounds = |contour: &Contour| {
        let mut figure = Figure::default();
        figure.contour(Layer::Cut, contour);
        figure.bounds()
    };
    let of_sheet = |part: eigentone_model::Part| {
        let [low, high] = bounds(&part.outline);
        [high[0] - low[0], high[1] - low[1], part.thickness_mm.unwrap_or_default()]
    };
    match body.sheet() {
        Some(sheet) => sheet.each_part().into_iter().map(of_sheet).collect(),
        None => parts.iter().map(|part| size_mm(&part.shape)).collect(),
    }
}

/// Of the box round a shape.
fn size_mm(shape: &Shape) -> [f64; 3] {
    let [low, high] = shape.bounds_m();
    ((high - low) * 1e3).into()
}

/// Whether any two parts of a sheet were drawn on top of each other.
fn overlap(parts: &[Part]) -> bool {
    let region = |index: usize| match &parts[index].shape {
        Shape::Sheet(sheet) => Some(&sheet.region),
        _ => None,
    };
    let pairs = (0..parts.len()).flat_map(|first| (0..first).map(move |second| (first, second)));
    pairs.filter_map(|(first, second)| region(first).zip(region(second))).any(|(a, b)| a.meets(b))
}
