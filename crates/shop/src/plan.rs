//! What a drawing and a cut list both need to know of one body.

use eigentone_export::{Figure, Layer};
use eigentone_geometry::Part;
use eigentone_instrument::Error;
use eigentone_instrument::key_layout::KeySize;
use eigentone_instrument::voicing::resonators;
use eigentone_model::{Body, Contour, Resonator};
use eigentone_sketch::Mm;
use eigentone_solver::Job;

use crate::Piece;
use crate::holding::HoldPoint;
use crate::nodes::{Hanging, size_mm};
use crate::part_solve::{PartSolve, Purpose};
use crate::unwrapping::Unwrapping;

/// A body, and where it can be held.
pub(crate) struct Plan<'a> {
    pub(crate) piece: Piece<'a>,
    pub(crate) parts: Vec<Part>,
    /// The length, width and thickness of each part.
    pub(crate) blanks_mm: Vec<[f64; 3]>,
    /// How the body hangs, if it is a free bar or beam.
    pub(crate) hanging: Option<Hanging>,
    /// Where to hold each part that is a free plate, dome or block.
    pub(crate) hold_points: Vec<Option<HoldPoint>>,
    pub(crate) warnings: Vec<String>,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(piece: Piece<'a>, job: Job<'_>) -> Result<Self, Error> {
        let design = piece.design;
        let parts = piece.parts()?;
        let mut hanging = None;
        let mut hold_points = vec![None; parts.len()];
        let mut warnings = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let is_free = design.supports.iter().all(|support| support.part.unwrap_or(0) != index)
                && !design.is_loaded()
                && design.body.tension().is_none();
            let part_solve = || PartSolve::new(piece, &parts, index, Purpose::Shapes, job);
            if is_free && part.shape.is_slender() {
                let part_solve = part_solve()?;
                hanging = Hanging::new(design, &part_solve);
                let length_mm = size_mm(&part.shape)[0];
                warnings.extend(hanging.as_ref().and_then(|hanging| hanging.off_node(length_mm)));
                warnings.extend(part_solve.warnings);
            } else if is_free && design.body.profile().is_none() {
                let part_solve = part_solve()?;
                hold_points[index] = HoldPoint::new(design, &part_solve, index);
                warnings.extend(part_solve.warnings);
            } else if !design.contacts.is_empty() {
                warnings.extend(part_solve()?.warnings);
            }
        }
        let blanks_mm = blanks_mm(&design.body, &parts);
        Ok(Self { piece, parts, blanks_mm, hanging, hold_points, warnings })
    }

    /// What decides the body's place in a keyboard. It must have a note.
    pub(crate) fn key_size(&self) -> KeySize {
        let note = self.piece.notes()[0];
        let planned = self.piece.member.planned().body.undercut().map(|bar| bar.width_mm);
        KeySize {
            note: note.note,
            hz: note.finished_hz(),
            width_mm: planned.unwrap_or(self.blanks_mm[0][1]),
        }
    }

    /// A key's two mounting holes, from left to right and from the lower left of its box, if its plan gave it any.
    pub(crate) fn mounting_holes_mm(&self) -> Option<[Mm; 2]> {
        let holes = &self
            .piece
            .design
            .body
            .sheet()
            .filter(|_| self.piece.set_plan().is_some_and(|plan| plan.has_mounting_holes))?
            .holes;
        let [.., Contour::Circle(first), Contour::Circle(second)] = &holes[..] else { return None };
        let corner_mm = self.parts[0].shape.bounds_m()[0].xy() * 1e3;
        let [a, b] = [first, second].map(|hole| Mm::from(hole.center_mm) - corner_mm);
        Some(if a.x <= b.x { [a, b] } else { [b, a] })
    }

    /// The first tube or box under a part, as it is to be made. Any size that the design leaves open is tuned to a frequency.
    pub(crate) fn resonator(&self, part: usize, hz: f64) -> Option<Resonator> {
        let mut all = self.piece.design.resonators.iter();
        let under =
            all.find(|resonator| !resonator.is_sealed() && resonator.part.unwrap_or(0) == part)?;
        let sized = resonators::sized(under, 1e3 * self.parts[part].shape.breadth_m()[0], hz);
        Some(
            self.piece.set_plan().map_or(sized.clone(), |plan| {
                resonators::at_temperature(&sized, plan.temperature_c)
            }),
        )
    }

    /// How a part is laid flat, if it is a dome.
    pub(crate) fn unwrapping(&self, part: usize) -> Option<Unwrapping> {
        Unwrapping::of(&self.parts[part], self.blanks_mm[part][2])
    }
}

/// The box round each part. A sheet's is its true outline's, unwrapped if it is domed.
fn blanks_mm(body: &Body, parts: &[Part]) -> Vec<[f64; 3]> {
    let bounds = |contour: &Contour| {
        let mut figure = Figure::default();
        figure.contour(Layer::Cut, contour);
        figure.bounds()
    };
    let of_sheet = |(drawn, part): (eigentone_model::Part, &Part)| {
        let thickness_mm = drawn.thickness_mm.unwrap_or_default();
        let unwrapped = Unwrapping::of(part, thickness_mm).map(|dome| dome.outline(&drawn.outline));
        let [low, high] = bounds(&unwrapped.unwrap_or(drawn.outline));
        [high[0] - low[0], high[1] - low[1], thickness_mm]
    };
    match body.sheet() {
        Some(sheet) => sheet.each_part().into_iter().zip(parts).map(of_sheet).collect(),
        None => parts.iter().map(|part| size_mm(&part.shape)).collect(),
    }
}
