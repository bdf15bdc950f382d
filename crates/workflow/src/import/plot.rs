//! The picture of what was taken from a drawing and what was left out.

use std::path::Path;

use eigentone_export::{DrawingPlot, Pen, Picture};

use super::words::{healed_line, left_out_line};
use super::{Mark, Preview, Role};

pub(super) fn picture(drawing: &Path, preview: &Preview) -> Picture {
    let line =
        |mark: &Mark| (pen(mark.role), mark.points_mm.iter().map(|&point| point.into()).collect());
    let findings = &preview.findings;
    let (caption, mut legend) = match &preview.outcome {
        Ok(imported) => (imported.describe(false), vec![(Pen::Edge, "The material".into())]),
        Err(fault) => (
            "It was not imported.".into(),
            vec![
                (Pen::Fault, format!("The fault: {fault}")),
                (Pen::Taken, "The lines that were taken".into()),
            ],
        ),
    };
    legend.extend(left_out_line(findings).map(|words| (Pen::LeftOut, words)));
    legend.extend(healed_line(findings).map(|words| (Pen::Healed, words)));
    if findings.marks.iter().any(|mark| mark.role == Role::Axis) {
        legend.push((Pen::Axis, "The axis".into()));
    }
    let plot = DrawingPlot {
        lines: findings.marks.iter().map(line).collect(),
        bounds: preview.bounds_mm().map(Into::into),
        legend,
    };
    plot.picture([&crate::file_names::stem(drawing), &caption])
}

fn pen(role: Role) -> Pen {
    match role {
        Role::Edge => Pen::Edge,
        Role::Line => Pen::Taken,
        Role::LeftOut(_) => Pen::LeftOut,
        Role::Healed(_) => Pen::Healed,
        Role::Axis => Pen::Axis,
        Role::Fault => Pen::Fault,
    }
}
