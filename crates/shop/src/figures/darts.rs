//! Where a paper template is slit, so that it can lie on a dome.

use eigentone_model::Contour;
use eigentone_sketch::{Chain, Mm};

/// The bearings that are tried, round the top.
const BEARINGS: usize = 720;
/// The share of the way to the rim at which a dart starts.
const START: f64 = 0.12;
/// The dashes of a dart, counted with the gaps between them. A solid line would pass for a node.
const DASHES: u32 = 25;

/// The dashes of a line from near the top to the rim, through the middle of each gap between the holes.
pub(super) fn darts(top: Mm, outline: &Contour, holes: &[Contour]) -> Vec<[Mm; 2]> {
    let sides = |contour: &Contour| {
        let mut points = Chain::of(contour).points();
        points.push(points[0]);
        points.array_windows().map(|ends: &[Mm; 2]| ends.map(|end| end - top)).collect::<Vec<_>>()
    };
    let rim = sides(outline);
    let cuts: Vec<_> = holes.iter().flat_map(sides).collect();
    let way = |step: f64| {
        let (sin, cos) = (std::f64::consts::TAU * step / BEARINGS as f64).sin_cos();
        Mm::new(cos, sin)
    };
    let is_clear = |step: usize| {
        let way = way(step as f64);
        let rim_mm = reach_mm(&rim, way);
        rim_mm > 0.0 && reach_mm(&cuts, way) < START * rim_mm
    };
    let Some(blocked) = (0..BEARINGS).find(|&step| !is_clear(step)) else { return Vec::new() };
    let steps: Vec<_> = (blocked..blocked + BEARINGS).collect();
    let dart = |gap: &[usize]| {
        let way = way((gap.first()? + gap.last()?) as f64 / 2.0);
        let [start, end] = [START, 1.0].map(|share| top + way * (share * reach_mm(&rim, way)));
        let at = move |step: u32| start.lerp(&end, f64::from(step) / f64::from(DASHES));
        Some((0..DASHES).step_by(2).map(move |dash| [at(dash), at(dash + 1)]))
    };
    steps.split(|&step| !is_clear(step)).filter_map(dart).flatten().collect()
}

/// How far a ray from the origin goes before it has crossed the last of some sides.
fn reach_mm(sides: &[[Mm; 2]], way: Mm) -> f64 {
    let crossing = |[from, to]: &[Mm; 2]| {
        let [before, after] = [way.perp(from), way.perp(to)];
        ((before > 0.0) != (after > 0.0))
            .then(|| from.lerp(to, before / (before - after)).dot(&way))
    };
    sides.iter().filter_map(crossing).fold(0.0, f64::max)
}
