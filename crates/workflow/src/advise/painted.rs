//! The map and the cut, painted on a body that can be ground all over.

use eigentone_export::{ModeSheet, ModeTile, Picture};
use eigentone_geometry::Shape;
use eigentone_mesh::{Locator, TriangleMesh, Vector};
use eigentone_model::ExtremeByValue;
use eigentone_outline::{Point, bounds};
use eigentone_tuning::advice::AdviseReport;

/// The samples along the longer side of a view.
const SAMPLES: f64 = 90.0;
/// Each view is coloured to its own scale, so one that shows less than this share of a map's peak is left out.
const MIN_SHOWN: f64 = 0.5;
/// Each view's name, the way across it, and the way up it.
const VIEWS: [(&str, [f64; 3], [f64; 3]); 4] = [
    ("from above", [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]),
    ("from below", [1.0, 0.0, 0.0], [0.0, -1.0, 0.0]),
    ("from the front", [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]),
    ("from the right", [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]),
];

/// One view of the body, with the zone that is seen at each sample.
struct View {
    name: &'static str,
    rings: Vec<Vec<Point>>,
    columns: usize,
    zones: Vec<usize>,
}

/// `maps` has a title, a remark and a value for each zone.
pub(super) fn picture(
    report: &AdviseReport,
    shape: &Shape,
    maps: &[([String; 2], Vec<f64>)],
    caption: String,
) -> Picture {
    let mesh = TriangleMesh::of_corners(shape.casting_m());
    let views =
        VIEWS.map(|(name, across, up)| View::new(report, &mesh, name, [across.into(), up.into()]));
    let tile = |([title, remark], values): &([String; 2], Vec<f64>), view: &View| ModeTile {
        labels: [format!("{title}, {}", view.name), remark.clone()],
        rings: view
            .rings
            .iter()
            .map(|ring| ring.iter().map(|&point| point.into()).collect())
            .collect(),
        clamps: Vec::new(),
        bounds: bounds(&view.rings.concat()).map(Into::into),
        columns: view.columns,
        // An uncut place must not count as positive.
        motion: view.zones.iter().map(|&zone| values[zone] - 1e-9).collect(),
        is_signed: true,
    };
    let peak = |values: &[f64], zones: &[usize]| {
        zones.iter().map(|&zone| values[zone].abs()).fold(0.0, f64::max)
    };
    let of_map = |map @ (_, values): &([String; 2], Vec<f64>)| {
        let least = MIN_SHOWN * values.iter().fold(0.0, |most, value| value.abs().max(most));
        let shown = views.iter().filter(|view| peak(values, &view.zones) > least);
        shown.map(|view| tile(map, view)).collect::<Vec<_>>()
    };
    let tiles = maps.iter().flat_map(of_map).collect();
    ModeSheet { title: "Where to grind, and why".into(), caption, tiles }.picture()
}

impl View {
    fn new(
        report: &AdviseReport,
        mesh: &TriangleMesh,
        name: &'static str,
        [across, up]: [Vector; 2],
    ) -> Self {
        let turn = nalgebra::Matrix3::from_columns(&[across, up, across.cross(&up)]);
        let seen = mesh.mapped(|point_m| turn.tr_mul(&point_m));
        let locator = Locator::new(&seen);
        let [low, high] = seen.bounds();
        let size_m = high - low;
        let counts =
            (size_m.xy() * (SAMPLES / size_m.xy().max())).map(|count| count.round().max(2.0));
        let columns = counts.x as usize;
        let zone = |sample: usize| {
            let cell = Point::new((sample % columns) as f64 + 0.5, (sample / columns) as f64 + 0.5);
            let eye_m = (low.xy() + size_m.xy().component_mul(&cell.component_div(&counts)))
                .push(high.z + size_m.z);
            let ray_m = Vector::z() * (-3.0 * size_m.z);
            let met = locator
                .crossings(eye_m, ray_m)
                .first()
                .map(|&(triangle, share)| (triangle, eye_m + ray_m * share));
            let (triangle, point_m) = met.unwrap_or_else(|| locator.nearest(eye_m + ray_m / 2.0));
            let [point_mm, normal] = [turn * point_m * 1e3, turn * seen.normal(triangle)];
            // A zone on the wall's other side is near, but faces away.
            let distance_mm = |&zone: &usize| {
                report.zones[zone].on_surface.map_or(0.0, |place| {
                    (Vector::from(place.position_mm) - point_mm).norm()
                        + report.zones[zone].size_mm * (Vector::from(place.normal) - normal).norm()
                })
            };
            (0..report.zones.len()).min_by_value(distance_mm).unwrap_or(0)
        };
        Self {
            name,
            rings: seen.silhouette([0, 1]),
            columns,
            zones: (0..counts.product() as usize).map(zone).collect(),
        }
    }
}
