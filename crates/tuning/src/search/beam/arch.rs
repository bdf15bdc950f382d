//! A bar's free dimensions as a point to search over.
//!
//! ```text
//!  ┌──────────────────────────────────────┐
//!  │       .─•──•──•──•─•──•──•──•─.      │   twelve points, mirrored;
//!  └──────•                          •────┘   the outer two are at full thickness
//!         ├────────── span ──────────┤
//! ```

use eigentone_model::{Undercut, limits};
use nalgebra::SVector;

use crate::{Dimension, Obstacle, TuningProblem};

/// The logarithms of the length in mm, of the arch's span over the length, and of its thickness
/// over the blank's at each of the inner [`STATIONS`].
pub(crate) type Point = SVector<f64, 7>;
pub(crate) const LENGTH: usize = 0;
pub(crate) const SPAN: usize = 1;
const CENTRE: usize = 2;

/// The arch's points, as shares of the way from its centre to its end.
const STATIONS: [f64; 6] = [0.1, 0.3, 0.5, 0.68, 0.85, 1.0];
const SPANS: [f64; 2] = [0.15, 0.97];
/// Leaves full thickness at the nodes, where the cords go.
pub(crate) const DEFAULT_SPAN: f64 = 0.55;
/// The steepest slope of an arch. Any steeper, and it is a notch that is hard to cut, and whose
/// shoulders carry no load.
const STEEPEST: f64 = 1.2;
/// Any shorter, in thicknesses, and it is a block that does not bend like a bar.
const SHORTEST: f64 = 3.0;

/// What is cut from a blank, whose width and thickness it keeps.
#[derive(Debug, Clone)]
pub(crate) struct Cut {
    pub(crate) length_mm: f64,
    /// `[x, remaining thickness]` along the undercut.
    pub(crate) points_mm: Vec<[f64; 2]>,
}

/// The ways in which one blank may be cut.
#[derive(Debug, Clone)]
pub(crate) struct Arch<'a> {
    blank: Undercut<'a>,
    /// The least thickness, if the undercut is varied.
    floor_mm: Option<f64>,
    /// The least and greatest point. A dimension that may not vary has both the same.
    pub(crate) bounds: [Point; 2],
}

impl<'a> Arch<'a> {
    pub(crate) fn new(blank: Undercut<'a>, problem: &TuningProblem) -> Self {
        let floor_mm = problem.varies(Dimension::Undercut).then_some(problem.floor_mm);
        let mut bounds = [Point::zeros(); 2];
        let mut set = |index: usize, range: [f64; 2]| {
            [bounds[0][index], bounds[1][index]] = range.map(f64::ln)
        };
        if let Some(floor_mm) = floor_mm {
            set(SPAN, SPANS);
            (CENTRE..CENTRE + 5).for_each(|index| set(index, [floor_mm / blank.thickness_mm, 1.0]));
        }
        let thinnest_mm = floor_mm.unwrap_or(blank.min_thickness_mm()).min(blank.width_mm);
        let longest_mm = 0.999 * (limits::SLENDERNESS * thinnest_mm).min(*limits::SIZE_MM.end());
        let shortest_mm = (SHORTEST * blank.thickness_mm).max(blank.width_mm / 2.0).min(longest_mm);
        let length = problem.varied.iter().find(|varied| varied.dimension == Dimension::Length);
        let lengths_mm = match length.map(|length| length.bounds) {
            None => [blank.length_mm; 2],
            Some(None) => [shortest_mm, longest_mm],
            Some(Some(given_mm)) => given_mm.map(|mm| mm.min(longest_mm)),
        };
        set(LENGTH, lengths_mm);
        Self { blank, floor_mm, bounds }
    }

    /// The same cuts, but none longer than the blank.
    pub(crate) fn within_blank(&self) -> Self {
        let mut arch = self.clone();
        // Less a little, so that rounding cannot pass it.
        let longest = (self.blank.length_mm - 1e-3).ln();
        arch.bounds[1][LENGTH] = longest.clamp(self.bounds[0][LENGTH], self.bounds[1][LENGTH]);
        arch
    }

    pub(crate) fn clamped(&self, point: Point) -> Point {
        point.sup(&self.bounds[0]).inf(&self.bounds[1])
    }

    /// A smooth arch, half as thick as the blank at its centre.
    pub(crate) fn start(&self, length_mm: f64, span: f64) -> Point {
        let mut point =
            Point::from_fn(|index, _| 0.5_f64.ln() * default_depth(index.saturating_sub(CENTRE)));
        point[LENGTH] = length_mm.ln();
        point[SPAN] = span.ln();
        self.clamped(point)
    }

    /// The blank with a cut made in it.
    pub(crate) fn undercut<'b>(&self, cut: &'b Cut) -> Undercut<'b> {
        let Undercut { width_mm, thickness_mm, .. } = self.blank;
        Undercut { length_mm: cut.length_mm, width_mm, thickness_mm, points_mm: &cut.points_mm }
    }

    /// The cut at a point.
    pub(crate) fn cut(&self, point: &Point) -> Cut {
        self.cut_with(point, |mm| mm)
    }

    /// The cut at a point, in figures fit to write down. At a low bar's centre 0.0001 mm is 0.03 cent.
    pub(crate) fn rounded_cut(&self, point: &Point) -> Cut {
        let mut cut = self.cut_with(point, eigentone_sketch::rounded);
        if let Some(floor_mm) = self.floor_mm {
            cut.points_mm.iter_mut().for_each(|[_, remaining]| {
                *remaining = remaining.clamp(floor_mm, self.blank.thickness_mm)
            });
        }
        if self.undercut(&cut).min_thickness_mm() == self.blank.thickness_mm {
            cut.points_mm.clear();
        }
        cut
    }

    fn cut_with(&self, point: &Point, round: impl Fn(f64) -> f64) -> Cut {
        let blank = &self.blank;
        let is_fixed = self.bounds.iter().all(|bound| bound[LENGTH] == blank.length_mm.ln());
        let length_mm = if is_fixed { blank.length_mm } else { round(point[LENGTH].exp()) };
        // Rounding each distance from the nearer end keeps a mirrored undercut mirrored.
        let place = |share: f64| {
            let from_end_mm = round(share.min(1.0 - share) * length_mm);
            if share <= 0.5 { from_end_mm } else { round(length_mm - from_end_mm).min(length_mm) }
        };
        let points_mm = if self.floor_mm.is_some() {
            let inner =
                point.iter().skip(CENTRE).map(|depth| round(blank.thickness_mm * depth.exp()));
            let half: Vec<_> = STATIONS.iter().zip(inner.chain([blank.thickness_mm])).collect();
            let at = |side: f64| {
                move |&(station, thickness_mm): &(&f64, f64)| {
                    [place(0.5 + side * station * point[SPAN].exp() / 2.0), thickness_mm]
                }
            };
            half.iter().rev().map(at(-1.0)).chain(half.iter().map(at(1.0))).collect()
        } else {
            blank
                .points_mm
                .iter()
                .map(|&[x, remaining]| [place(x / blank.length_mm), remaining])
                .collect()
        };
        Cut { length_mm, points_mm }
    }

    /// How an arch departs from one that a maker would like to cut: smooth, rising steadily from
    /// its centre, and of the usual span. The search makes the sum of their squares least.
    pub(crate) fn penalties(&self, point: &Point) -> Vec<f64> {
        if self.floor_mm.is_none() {
            return Vec::new();
        }
        let depths: Vec<_> = point.iter().skip(CENTRE).copied().chain([0.0]).collect();
        let bumps: Vec<_> = depths
            .iter()
            .enumerate()
            .map(|(station, depth)| depth - depths[0] * default_depth(station))
            .collect();
        let kinks = bumps.windows(3).map(|three| three[0] - 2.0 * three[1] + three[2]);
        let dips = depths.windows(2).map(|pair| 10.0 * (pair[0] - pair[1]).max(0.0));
        bumps
            .iter()
            .copied()
            .chain(kinks)
            .chain(dips)
            .chain([point[SPAN] - DEFAULT_SPAN.ln()])
            .collect()
    }

    /// By how much each stretch of an arch is steeper than it may be.
    pub(crate) fn steepness(&self, point: &Point) -> Vec<f64> {
        let arch = self.floor_mm.map(|_| self.cut(point).points_mm).unwrap_or_default();
        let excess = |ends: &[[f64; 2]]| {
            (((ends[1][1] - ends[0][1]) / (ends[1][0] - ends[0][0])).abs() - STEEPEST).max(0.0)
        };
        arch.windows(2).take(STATIONS.len()).map(excess).collect()
    }

    /// The bounds that a point touches.
    pub(crate) fn obstacles(&self, point: &Point) -> Vec<Obstacle> {
        let [least, most] = &self.bounds;
        let touches = |index: usize, bound: &Point| {
            least[index] < most[index] && (point[index] - bound[index]).abs() < 2e-3
        };
        let stations = || CENTRE..point.len();
        let found = [
            (Obstacle::Floor, stations().any(|index| touches(index, least))),
            (Obstacle::Uncut, stations().all(|index| touches(index, most))),
            (Obstacle::Steep, self.steepness(point).iter().any(|&excess| excess > 0.0)),
            (Obstacle::KeptLength, least[LENGTH] == most[LENGTH]),
            (Obstacle::LowerBound(Dimension::Length), touches(LENGTH, least)),
            (Obstacle::UpperBound(Dimension::Length), touches(LENGTH, most)),
        ];
        found.into_iter().filter_map(|(obstacle, touched)| touched.then_some(obstacle)).collect()
    }
}

/// The usual arch's log thickness at a station, as a share of that at its centre.
fn default_depth(station: usize) -> f64 {
    (1.0 - STATIONS[station].powf(2.5)) / (1.0 - STATIONS[0].powf(2.5))
}
