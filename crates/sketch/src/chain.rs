//! Any contour as a closed run of pieces that can be moved, split and joined.

use std::f64::consts::FRAC_PI_8;

use eigentone_model::{Circle, Contour, ExtremeByValue, Path, Polygon, Segment};
use eigentone_outline::{bounds, nearest_share, on_arc};
use itertools::Itertools;

use crate::{Mm, stored};

/// The number of chords that approximate a curved piece.
const CHORDS: usize = 32;
/// A piece shorter than this counts as having no length.
const MIN_LENGTH_MM: f64 = 1e-3;

/// How a piece runs between its ends.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Bend {
    /// A line.
    Straight,
    /// A circular arc with this bulge: the tangent of a quarter of its angle.
    Arc(f64),
    /// A cubic Bézier curve with these control points.
    Cubic([Mm; 2]),
}

/// A line, an arc or a cubic curve.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Piece {
    /// The piece's start.
    pub from: Mm,
    /// The piece's end.
    pub to: Mm,
    /// How the piece runs between its ends.
    pub bend: Bend,
}

impl Piece {
    /// The length along the piece.
    pub fn length_mm(&self) -> f64 {
        self.points().tuple_windows().map(|(from, to)| (to - from).norm()).sum()
    }

    pub(crate) fn line(from: Mm, to: Mm) -> Self {
        Self { from, to, bend: Bend::Straight }
    }

    /// The point at parameter `share`, from 0 at the piece's start to 1 at its end.
    pub fn at(&self, share: f64) -> Mm {
        match self.bend {
            Bend::Straight => self.from.lerp(&self.to, share),
            Bend::Arc(bulge) => on_arc(self.from, self.to, bulge, share),
            Bend::Cubic(controls) => self.blossom(controls, [share; 3]),
        }
    }

    /// Points from the piece's start to its end, evenly spaced in its parameter.
    pub fn points(&self) -> impl ExactSizeIterator<Item = Mm> {
        let chords = if self.bend == Bend::Straight { 1 } else { CHORDS };
        (0..chords + 1).map(move |step| self.at(step as f64 / chords as f64))
    }

    /// The part of the piece between two values of its parameter.
    pub(crate) fn between(&self, start: f64, end: f64) -> Self {
        let bend = match self.bend {
            Bend::Straight => Bend::Straight,
            Bend::Arc(bulge) => Bend::Arc((bulge.atan() * (end - start)).tan()),
            Bend::Cubic(controls) => {
                Bend::Cubic([start, end].map(|middle| self.blossom(controls, [start, middle, end])))
            }
        };
        Self { from: self.at(start), to: self.at(end), bend }
    }

    /// The cubic's blossom: de Casteljau's construction, with another parameter at each level.
    fn blossom(&self, [first, second]: [Mm; 2], shares: [f64; 3]) -> Mm {
        let mut points = [self.from, first, second, self.to];
        for share in shares {
            (0..3).for_each(|at| points[at] = points[at].lerp(&points[at + 1], share));
        }
        points[0]
    }
}

/// A closed curve, in which each piece starts where the one before it ends.
#[derive(Debug, Clone, PartialEq)]
pub struct Chain(pub Vec<Piece>);

impl Chain {
    /// The chain of a contour. A circle has four pieces, and a rectangle starts at its lower left
    /// corner.
    pub fn of(contour: &Contour) -> Self {
        if let Contour::Circle(Circle { radius_mm, center_mm }) = *contour {
            let rim = [Mm::x(), Mm::y(), -Mm::x(), -Mm::y()]
                .map(|direction| Mm::from(center_mm) + direction * radius_mm);
            let quarter = |line: Piece| Piece { bend: Bend::Arc(FRAC_PI_8.tan()), ..line };
            return Self(Self::through(&rim).0.into_iter().map(quarter).collect());
        }
        let Path { start_mm, segments } = contour.to_path();
        let mut from = Mm::from(start_mm);
        let piece = |Segment { to_mm, bulge, controls_mm }| Piece {
            from: std::mem::replace(&mut from, to_mm.into()),
            to: to_mm.into(),
            bend: match (bulge.filter(|bulge| bulge.abs() > 1e-9), controls_mm) {
                (Some(bulge), _) => Bend::Arc(bulge),
                (_, Some(controls)) => Bend::Cubic(controls.map(Mm::from)),
                _ => Bend::Straight,
            },
        };
        Self(segments.into_iter().chain([Segment::line(start_mm)]).map(piece).collect()).welded()
    }

    pub(crate) fn through(points: &[Mm]) -> Self {
        Self(
            points
                .iter()
                .circular_tuple_windows()
                .map(|(&from, &to)| Piece::line(from, to))
                .collect(),
        )
    }

    /// The chain without its pieces of no length.
    pub(crate) fn welded(mut self) -> Self {
        self.0.retain(|piece| {
            (piece.to - piece.from).norm().max((piece.at(0.5) - piece.from).norm()) > MIN_LENGTH_MM
        });
        self
    }

    /// The chain as a polygon if every piece is straight, and otherwise as a path.
    pub(crate) fn to_contour(&self) -> Contour {
        if self.0.iter().all(|piece| piece.bend == Bend::Straight) {
            let points_mm = self.0.iter().map(|piece| stored(piece.to)).collect();
            return Contour::Polygon(Polygon { points_mm });
        }
        let segment = |piece: &Piece| {
            let line = Segment::line(stored(piece.to));
            match piece.bend {
                Bend::Straight => line,
                Bend::Arc(bulge) => Segment { bulge: Some(bulge), ..line },
                Bend::Cubic(controls) => {
                    Segment { controls_mm: Some(controls.map(stored)), ..line }
                }
            }
        };
        let segments: Vec<_> = self.0.iter().map(segment).collect();
        Contour::Path(Path { start_mm: segments[segments.len() - 1].to_mm, segments })
    }

    /// The chords that approximate the chain, each with the places of its two ends, counted in
    /// pieces from the start.
    pub(crate) fn chords(&self) -> impl Iterator<Item = ([Mm; 2], [f64; 2])> {
        self.0.iter().enumerate().flat_map(|(index, piece)| {
            let chords = (piece.points().len() - 1) as f64;
            let place = move |step: usize| index as f64 + step as f64 / chords;
            let ends = piece.points().zip(piece.points().skip(1)).enumerate();
            ends.map(move |(step, (from, to))| ([from, to], [place(step), place(step + 1)]))
        })
    }

    /// The start of each chord.
    pub fn points(&self) -> Vec<Mm> {
        self.chords().map(|chord| chord.0[0]).collect()
    }

    /// The chain's minimum and maximum coordinates.
    pub fn bounds(&self) -> [Mm; 2] {
        if self.0.is_empty() { [Mm::zeros(); 2] } else { bounds(&self.points()) }
    }

    /// The centre of the chain's bounding box.
    pub fn centre(&self) -> Mm {
        let [low, high] = self.bounds();
        (low + high) / 2.0
    }

    /// The index of the piece that comes nearest to a point, its parameter there, and the distance.
    pub fn nearest(&self, point: Mm) -> Option<(usize, f64, f64)> {
        let on_chord = |(ends, [start, end]): ([Mm; 2], [f64; 2])| {
            let share = nearest_share(ends, point);
            let distance = (ends[0].lerp(&ends[1], share) - point).norm();
            (start as usize, start.fract() + share * (end - start), distance)
        };
        self.chords().map(on_chord).min_by_value(|&(.., distance)| distance)
    }

    /// Whether the chain encloses a point.
    pub(crate) fn contains(&self, point: Mm) -> bool {
        let passes_above = |([a, b], _): &([Mm; 2], _)| {
            (a.x <= point.x) != (b.x <= point.x)
                && ((b - a).perp(&(point - a)) < 0.0) == (a.x < b.x)
        };
        self.chords().filter(passes_above).count() % 2 == 1
    }

    /// The same curve, running anticlockwise or not.
    pub(crate) fn wound(&self, is_anticlockwise: bool) -> Self {
        let back = |&Piece { from, to, bend }: &Piece| Piece {
            from: to,
            to: from,
            bend: match bend {
                Bend::Straight => bend,
                Bend::Arc(bulge) => Bend::Arc(-bulge),
                Bend::Cubic([first, second]) => Bend::Cubic([second, first]),
            },
        };
        if (self.area_mm2() > 0.0) == is_anticlockwise {
            self.clone()
        } else {
            Self(self.0.iter().rev().map(back).collect())
        }
    }

    /// The index of the piece before piece `index`.
    pub(crate) fn before(&self, index: usize) -> usize {
        (index + self.0.len() - 1) % self.0.len()
    }

    /// The area within the chain, which is negative if it runs clockwise.
    pub fn area_mm2(&self) -> f64 {
        self.chords().map(|([from, to], _)| from.perp(&to) / 2.0).sum()
    }

    /// The length round the chain.
    pub fn perimeter_mm(&self) -> f64 {
        self.0.iter().map(Piece::length_mm).sum()
    }
}
