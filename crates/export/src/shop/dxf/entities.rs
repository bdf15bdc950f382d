//! Marks as entities. Lines and arcs are polylines with bulges, and cubic curves are splines.

use eigentone_model::{Path, Segment};

use super::writer::{Handle, Writer};
use crate::shop::figure::{Layer, Mark, PointMm, from_starts, is_closed};

/// A segment, with the place where it starts.
type Step<'a> = (PointMm, &'a Segment);

pub(super) fn write(file: &mut Writer, mark: &Mark, layer: Layer, owner: Handle) {
    let start = |file: &mut Writer, kind: &str, subclass: &str| {
        file.new_object(kind, owner)
            .subclass("AcDbEntity")
            .pair(8, layer.name())
            .subclass(subclass);
    };
    match mark {
        Mark::Circle(circle) => {
            start(file, "CIRCLE", "AcDbCircle");
            file.point(10, circle.center_mm).real(40, circle.radius_mm);
        }
        Mark::Text(at, height_mm, words) => {
            start(file, "TEXT", "AcDbText");
            file.point(10, *at).real(40, *height_mm).pair(1, literal(words)).subclass("AcDbText");
        }
        Mark::Path(path) => {
            let steps: Vec<_> = from_starts(path).collect();
            for run in steps.chunk_by(|a, b| is_cubic(a) == is_cubic(b)) {
                if is_cubic(&run[0]) {
                    start(file, "SPLINE", "AcDbSpline");
                    write_spline(file, run);
                } else {
                    start(file, "LWPOLYLINE", "AcDbPolyline");
                    write_polyline(file, run, path);
                }
            }
        }
    }
}

fn is_cubic((_, segment): &Step<'_>) -> bool {
    segment.controls_mm.is_some()
}

/// Escapes some text. A reader would take `%%d` for a degree sign, `%<` for a field, `\U+` for the
/// number of a letter, and `^J` for a line end.
fn literal(words: &str) -> String {
    let mut text = String::new();
    for letter in words.chars() {
        if text.ends_with('%') && matches!(letter, '%' | '<') {
            text.push(' ');
        }
        match letter {
            '\\' => text.push('/'),
            '^' => text.push_str("^ "),
            _ => text.push(letter),
        }
    }
    text
}

/// Writes a polyline. `run` is all or some of `path`.
fn write_polyline(file: &mut Writer, run: &[Step<'_>], path: &Path) {
    let is_loop = run.len() == path.segments.len() && is_closed(path);
    file.pair(90, run.len() + usize::from(!is_loop)).pair(70, u8::from(is_loop));
    for &(from, segment) in run {
        file.flat_point(10, from);
        if let Some(bulge) = segment.bulge {
            file.real(42, bulge);
        }
    }
    if let Some((_, last)) = run.last().filter(|_| !is_loop) {
        file.flat_point(10, last.to_mm);
    }
}

/// With each inner knot three times over, a B-spline's control points are its Bézier curves'.
fn write_spline(file: &mut Writer, run: &[Step<'_>]) {
    const PLANAR: u8 = 8;
    let control_count = 3 * run.len() + 1;
    file.up(210)
        .pair(70, PLANAR)
        .pair(71, 3)
        .pair(72, control_count + 4)
        .pair(73, control_count)
        .pair(74, 0);
    let inner_knots = (0..=run.len()).flat_map(|knot| [knot; 3]);
    for knot in [0].into_iter().chain(inner_knots).chain([run.len()]) {
        file.real(40, knot as f64);
    }
    let (start_mm, _) = run[0];
    file.point(10, start_mm);
    for (_, segment) in run {
        for control in segment.controls_mm.into_iter().flatten().chain([segment.to_mm]) {
            file.point(10, control);
        }
    }
}
