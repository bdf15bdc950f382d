//! The nodal lines of a free plate's note, and the place where it can be held.

use eigentone_export::{PointMm, zero_lines};
use eigentone_instrument::{numbering, striking};
use eigentone_modal::Kind;
use eigentone_model::{Design, cents};
use eigentone_outline::{Point, bounds};
use nalgebra::Vector3;

use crate::part_solve::PartSolve;

const SAMPLES: f64 = 12_000.0;
/// A fingertip's radius.
const FINGER_MM: f64 = 8.0;
/// The greatest share of a body's size that a fingertip's radius is taken to be.
const FINGER_SHARE: f64 = 0.035;
/// Modes this close ring as one, in the pattern that the strike gives them.
const TWIN_CENTS: f64 = 5.0;
/// What each other tuned partial counts for, beside the note.
const OTHERS: f64 = 0.3;

#[derive(Debug, Clone)]
pub(crate) struct HoldPoint {
    /// Where a fingertip takes least from the note and the other tuned partials.
    pub(crate) at_mm: PointMm,
    pub(crate) radius_mm: f64,
    pub(crate) lines_mm: Vec<Vec<PointMm>>,
}

/// Samples at the middles of cells, row by row from the bottom of a plan.
struct Grid {
    low: Point,
    step: Point,
    counts: [usize; 2],
}

impl Grid {
    /// A grid of about [`SAMPLES`] cells over a box, with an odd number each way.
    fn over(low: Point, size: Point) -> Self {
        let counts = [size.x / size.y, size.y / size.x]
            .map(|ratio| (SAMPLES * ratio).sqrt().clamp(15.0, 799.0) as usize | 1);
        let step = size.component_div(&Point::from(counts.map(|count| count as f64)));
        Self { low, step, counts }
    }

    /// The point at a column and a row, where the middle of the first cell is at a half.
    fn place(&self, [column, row]: [f64; 2]) -> Point {
        self.low + self.step.component_mul(&Point::new(column, row))
    }

    fn middle(&self, at: usize) -> Point {
        self.place([at % self.counts[0], at / self.counts[0]].map(|index| index as f64 + 0.5))
    }

    /// The lines along which a value for each cell is zero, cut off where they leave the material.
    fn zero_lines_mm(
        &self,
        values: &[f64],
        is_material: impl Fn(Point) -> bool,
    ) -> Vec<Vec<PointMm>> {
        let mut lines_mm = Vec::new();
        for line in zero_lines(values, self.counts[0]) {
            let line: Vec<_> = line.into_iter().map(|point| self.place(point)).collect();
            let runs = line.split(|&place| !is_material(place)).filter(|run| run.len() > 1);
            lines_mm.extend(
                runs.map(|run| run.iter().map(|&place| PointMm::from(place * 1e3)).collect()),
            );
        }
        lines_mm
    }

    /// The cells within a distance of a cell, with `None` for each that is off the grid.
    fn near(&self, at: usize, radius: f64) -> impl Iterator<Item = Option<usize>> {
        let [columns, rows] = self.counts;
        let step = self.step;
        let [across, up] = [step.x, step.y].map(|step| (radius / step) as isize);
        let offsets = (-up..=up).flat_map(move |y| (-across..=across).map(move |x| (x, y)));
        let within =
            offsets.filter(move |&(x, y)| (x as f64 * step.x).hypot(y as f64 * step.y) <= radius);
        within.map(move |(x, y)| {
            let column = (at % columns).checked_add_signed(x).filter(|&column| column < columns)?;
            Some((at / columns).checked_add_signed(y).filter(|&row| row < rows)? * columns + column)
        })
    }
}

impl HoldPoint {
    pub(crate) fn new(design: &Design, part_solve: &PartSolve, part: usize) -> Option<Self> {
        let vibration = &part_solve.vibration;
        let pitch = part_solve.pitch?;
        let shape = &vibration.parts[part].shape;
        let modes = &vibration.modes;
        let [low, high] = bounds(&shape.view().rings[0]);
        let size = high - low;
        let grid = Grid::over(low, size);
        let cells = 0..grid.counts[0] * grid.counts[1];
        let is_material = |place: Point| match shape.plan() {
            Some(plan) => plan.region.contains(place),
            None => (shape.seen_at(place).0.xy() - place).norm() < 1e-9,
        };
        let (points_m, ways): (Vec<_>, Vec<_>) =
            cells.clone().map(|at| shape.seen_at(grid.middle(at))).unzip();
        let motions = vibration.displacements(part, &points_m);
        let twins = |mode: usize| {
            (0..modes.len())
                .filter(move |&other| cents(modes[other].hz, modes[mode].hz).abs() < TWIN_CENTS)
        };

        let contact = design.contacts_on(part).next();
        let strike = contact.map(|contact| &contact.strike).or(design.strike.as_ref());
        let strike = strike.filter(|strike| strike.part.unwrap_or(0) == part).cloned();
        let strike =
            strike.unwrap_or_else(|| striking::liveliest(&vibration.parts, &vibration.solves[0]));
        let inputs = vibration.inputs(&[striking::force(&vibration.parts, &strike)]);
        // A strike that excites nothing leaves the mode as it was solved.
        let excited = |at: usize, mode: usize| -> Vector3<f64> {
            twins(mode).map(|twin| motions[at][twin] * inputs[twin]).sum::<Vector3<f64>>()
                + motions[at][mode] * 1e-9
        };
        let tuned =
            contact.into_iter().flat_map(|contact| numbering::target_modes(design, contact, modes));
        let mut losses = vec![0.0; cells.len()];
        for (mode, weight) in
            tuned.flatten().map(|mode| (mode, OTHERS)).chain([(pitch, 1.0 - OTHERS)])
        {
            let squares: Vec<_> =
                cells.clone().map(|at| excited(at, mode).norm_squared()).collect();
            let total: f64 = squares.iter().sum();
            losses
                .iter_mut()
                .zip(squares)
                .for_each(|(loss, square)| *loss += weight * square / total);
        }
        let inside: Vec<_> = cells.clone().map(|at| is_material(grid.middle(at))).collect();
        let quietest = |radius: f64| {
            let loss = |at: usize| {
                let each = grid
                    .near(at, radius)
                    .map(|cell| cell.filter(|&cell| inside[cell]).map(|cell| losses[cell]));
                Some((at, each.sum::<Option<f64>>()?))
            };
            let all: Vec<_> = cells.clone().filter_map(loss).collect();
            // Of places that are about as quiet, the nearest to the middle is taken.
            let min_loss = all.iter().map(|&(_, loss)| loss).fold(f64::INFINITY, f64::min);
            let off_um = |at: usize| (1e6 * (grid.middle(at) - (low + high) / 2.0).norm()) as u64;
            let quiet =
                all.iter().filter(|&&(_, loss)| loss <= 1.05 * min_loss).map(|&(cell, _)| cell);
            quiet.min_by_key(|&at| off_um(at)).map(|at| (at, radius))
        };
        let finger = (FINGER_MM / 1e3).min(FINGER_SHARE * size.norm());
        let (at, radius) =
            [1.0, 0.5, 0.25, 0.0].into_iter().find_map(|share| quietest(share * finger))?;

        // Motion within the plane has still points, and no lines.
        let heights: Vec<_> =
            cells.clone().map(|at| excited(at, pitch).dot(&ways[at][0])).collect();
        let all: f64 = cells.map(|at| excited(at, pitch).norm_squared()).sum();
        let is_across = modes[pitch].kind != Kind::InPlane
            && heights.iter().map(|height| height * height).sum::<f64>() > all / 2.0;
        let lines_mm =
            if is_across { grid.zero_lines_mm(&heights, is_material) } else { Vec::new() };
        Some(Self {
            at_mm: PointMm::from(grid.middle(at) * 1e3),
            radius_mm: 1e3 * radius,
            lines_mm,
        })
    }
}
