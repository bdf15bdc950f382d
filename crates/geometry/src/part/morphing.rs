//! The [`Morph`] between two versions of a design.

use eigentone_model::{Circle, Contour, Design, Invalid, Segment};
use eigentone_outline::{Point, on_arc, on_cubic};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Line};

use super::Part;
use crate::fem::morph::Morph;

/// The chords that stand for a curved segment.
const CHORDS: u32 = 24;

impl Morph {
    /// Both designs must have been validated.
    pub fn new(before: &Design, after: &Design, part: usize) -> Result<Self, Invalid> {
        let mut chords = Vec::new();
        for (old, new) in contours(before, part).iter().zip(&contours(after, part)) {
            let [old, new] = [old, new].map(points_m);
            let chord = |(old, new): (&[Point], &[Point])| {
                let line = Line::new(old[0].into(), old[1].into());
                (old[0] != old[1])
                    .then(|| GeomWithData::new(line, [0, 1].map(|end| new[end] - old[end])))
            };
            chords.extend(old.windows(2).zip(new.windows(2)).filter_map(chord));
        }
        Ok(Self {
            element_parameters: Part::all_of(after)?[part].shape.element_parameters(),
            chords: RTree::bulk_load(chords),
        })
    }
}

/// A part's contours and the rims of its patches, which the mesh must carry along too.
fn contours(design: &Design, part: usize) -> Vec<Contour> {
    let mut contours = design.body.contours(part);
    if design.body.sheet().is_none() {
        return contours;
    }
    let held = design.supports.iter().map(|support| (support.part, support.patch()));
    let patches = held.chain(design.masses.iter().map(|mass| (mass.part, Some(mass.patch()))));
    let on_part = patches.filter(|patch| patch.0.unwrap_or(0) == part).filter_map(|patch| patch.1);
    contours.extend(on_part.map(|patch| {
        Contour::Circle(Circle { radius_mm: patch.radius_mm, center_mm: patch.centre_mm })
    }));
    contours
}

/// A contour as a closed polyline, with as many points as any other contour of the same segments.
fn points_m(contour: &Contour) -> Vec<Point> {
    let path = contour.to_path();
    let mut points = vec![Point::from(path.start_mm)];
    for Segment { to_mm, bulge, controls_mm } in path.segments {
        let to = Point::from(to_mm);
        let from = points[points.len() - 1];
        let shares = (1..CHORDS).map(|step| f64::from(step) / f64::from(CHORDS));
        if let Some([a, b]) = controls_mm.map(|controls| controls.map(Point::from)) {
            points.extend(shares.map(|share| on_cubic([from, a, b, to], share)));
        } else if let Some(bulge) = bulge.filter(|bulge| bulge.abs() > 1e-9 && from != to) {
            points.extend(shares.map(|share| on_arc(from, to, bulge, share)));
        }
        points.push(to);
    }
    points.push(points[0]);
    points.into_iter().map(|point| point / 1e3).collect()
}
