//! The map and the cut, drawn.

use eigentone_export::{Diagram, Graph, ModeSheet, ModeTile, Picture};
use eigentone_geometry::Shape;
use eigentone_model::length;
use eigentone_outline::{Point, bounds};
use eigentone_tuning::advice::AdviseReport;

/// The cut on the piece, above the map of what thinning does.
pub(crate) fn of(report: &AdviseReport, name: &str, shape: &Shape, inches: bool) -> Picture {
    let cut = Diagram::picture(&[(&report.diagram, report.told(inches))], name, inches);
    if report.zones.is_empty() { cut } else { cut.above(map(report, shape, inches)) }
}

fn map(report: &AdviseReport, shape: &Shape, inches: bool) -> Picture {
    let name = "Why there";
    let (depth, depth_tenths) = if inches { ("0.01 in", 2.54) } else { ("0.1 mm", 1.0) };
    let unit_mm = if inches { length::MM_PER_INCH } else { 1.0 };
    let unit = length::unit(inches);
    let names = report
        .partials
        .iter()
        .map(|partial| format!("{}, {:+.0} cents", partial.name, partial.cents));
    let effect = |partial: usize| {
        report
            .zones
            .iter()
            .map(move |zone| zone.cents_per_tenth_mm[partial] * depth_tenths)
            .collect::<Vec<_>>()
    };
    let effects: Vec<_> = names.zip((0..).map(effect)).collect();

    let size = format!("{} of {}", report.zone, length::text(report.zones[0].size_mm, inches, 1));
    let span =
        |values: &[f64]| [f64::min, f64::max].map(|pick| values.iter().copied().fold(0.0, pick));
    if shape.has_zones_all_over() {
        let cut: Vec<_> = report.zones.iter().map(|zone| zone.cut_mm).collect();
        let deepest = length::text(span(&cut)[1], inches, 3);
        let of_mode = |(name, values): (String, Vec<f64>)| {
            let [low, high] = span(&values);
            ([name, format!("{low:+.2} to {high:+.2} cents for {depth}")], values)
        };
        let first = (span(&cut)[1] > 0.0)
            .then(|| (["Grind the red".into(), format!("up to {deepest} deep")], cut));
        let maps: Vec<_> = first.into_iter().chain(effects.into_iter().map(of_mode)).collect();
        let caption = format!(
            "Thinning a {size} where it is blue flattens a partial, and where it is red sharpens it."
        );
        return super::painted::picture(report, shape, &maps, caption);
    } else if shape.plan().is_some() {
        let of_mode = |(name, values): &(String, Vec<f64>)| {
            let [low, high] = span(values);
            tile(
                report,
                shape,
                [name.clone(), format!("{low:+.2} to {high:+.2} cents for {depth}")],
                values,
            )
        };

        let tiles = effects.iter().map(of_mode).collect();
        let caption = format!(
            "Thinning a {size} where it is blue flattens a partial, and where it is red sharpens it."
        );
        return ModeSheet { title: name.into(), caption, tiles }.picture();
    }
    let is_ring = report.zone == "ring";
    let place = |zone: usize| {
        if is_ring { (zone + 1) as f64 } else { report.zones[zone].at_mm[0] / unit_mm }
    };
    let curve = |(name, values): (String, Vec<f64>)| {
        (name, values.into_iter().enumerate().map(|(zone, value)| [place(zone), value]).collect())
    };
    let along =
        if is_ring { "Ring, round the profile".into() } else { format!("Along it, {unit}") };
    let graph = |label: &str, curves: Vec<_>| Graph {
        labels: [along.clone(), label.into()],
        curves: curves.into_iter().map(curve).collect(),
        ..Graph::default()
    };
    let mut graphs = vec![graph(&format!("Cents for {depth}"), effects)];
    if is_ring {
        let numbered = report.zones.iter().zip(1..).filter(|(_, number)| number % 5 == 0);
        graphs.push(Graph {
            labels: [format!("Radius, {unit}"), format!("Where the rings lie: height, {unit}")],
            curves: vec![(
                String::new(),
                report
                    .zones
                    .iter()
                    .chain(&report.zones[..1])
                    .map(|zone| zone.at_mm.map(|mm| mm / unit_mm))
                    .collect(),
            )],
            marks: numbered
                .map(|(zone, number): (_, usize)| {
                    (number.to_string(), zone.at_mm.map(|mm| mm / unit_mm))
                })
                .collect(),
            is_logarithmic: false,
        });
    }
    Graph::picture(&graphs, [name, &format!("What {depth} off one {size} does to each partial.")])
}

/// A map of a value for each zone. Each sample takes the value of the nearest zone.
fn tile(report: &AdviseReport, shape: &Shape, labels: [String; 2], values: &[f64]) -> ModeTile {
    let view = shape.view();
    let [low, high] = bounds(&view.rings[0]);
    let counts = ((high - low) * 1e3 / report.zones[0].size_mm).map(|count| count.round().max(2.0));
    let sample = |at: usize| {
        let cell = Point::new(
            (at % counts.x as usize) as f64 + 0.5,
            (at / counts.x as usize) as f64 + 0.5,
        );
        let place_mm = (low + (high - low).component_mul(&cell.component_div(&counts))) * 1e3;
        let distance_squared =
            |zone: usize| (Point::from(report.zones[zone].at_mm) - place_mm).norm_squared();
        (0..values.len())
            .min_by(|&a, &b| distance_squared(a).total_cmp(&distance_squared(b)))
            .map_or(0.0, |zone| values[zone])
    };
    ModeTile {
        labels,
        rings: view
            .rings
            .iter()
            .map(|ring| ring.iter().map(|&point| point.into()).collect())
            .collect(),
        clamps: Vec::new(),
        bounds: [low.into(), high.into()],
        columns: counts.x as usize,
        // An uncut place must not count as positive.
        motion: (0..counts.product() as usize).map(|at| sample(at) - 1e-9).collect(),
        is_signed: true,
    }
}
