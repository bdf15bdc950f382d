//! Lines and words on layers.

use eigentone_model::{Circle, Contour, Path, Polygon, Segment};
use kurbo::{Affine, BezPath, Point, Rect, Shape, SvgArc};

use crate::text::printable;

/// A point on a drawing, in millimetres.
pub type PointMm = [f64; 2];

/// A sans-serif capital's height, over its font's size.
pub(super) const CAPITAL: f64 = 0.72;
/// The width of a letter over its height, with room for a CAD program's wide font.
const LETTER: f64 = 0.9;
const MAX_LETTERS: usize = 120;

/// What is done along a line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    /// The edge of the material.
    Cut,
    /// A hole to drill.
    Drill,
    /// Dimensions and words, along which nothing is done.
    Notes,
}

#[derive(Debug, Clone)]
pub(super) enum Mark {
    Circle(Circle),
    /// A path, which is closed if it ends at its start.
    Path(Path),
    /// Text, with the left end of its baseline and the height of its capitals.
    Text(PointMm, f64, String),
}

/// Lines and words on layers, which show one thing.
#[derive(Debug, Clone, Default)]
pub struct Figure(pub(super) Vec<(Layer, Mark)>);

impl Layer {
    pub(super) const ALL: [Self; 3] = [Self::Cut, Self::Drill, Self::Notes];

    /// The layer's name in a file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cut => "CUT",
            Self::Drill => "DRILL",
            Self::Notes => "NOTES",
        }
    }

    pub(super) fn colour(self) -> [u8; 3] {
        match self {
            Self::Cut => [0, 0, 0],
            Self::Drill => [208, 0, 0],
            Self::Notes => [0, 80, 200],
        }
    }

    /// AutoCAD's number for the layer's colour: black or white, red, or blue.
    pub(super) fn autocad_colour(self) -> u8 {
        match self {
            Self::Cut => 7,
            Self::Drill => 1,
            Self::Notes => 5,
        }
    }

    pub(super) fn line_mm(self) -> f64 {
        if self == Self::Notes { 0.18 } else { 0.25 }
    }
}

impl Figure {
    /// Adds a closed contour, with its arcs and curves as they are.
    pub fn contour(&mut self, layer: Layer, contour: &Contour) {
        if let Contour::Circle(circle) = contour {
            return self.0.push((layer, Mark::Circle(circle.clone())));
        }
        let mut path = contour.to_path();
        path.segments.push(Segment::line(path.start_mm));
        let mut from = path.start_mm;
        path.segments.retain(|segment| {
            std::mem::replace(&mut from, segment.to_mm) != segment.to_mm
                || segment.controls_mm.is_some()
        });
        for segment in &mut path.segments {
            segment.bulge.take_if(|bulge| bulge.abs() <= 1e-9);
        }
        self.0.push((layer, Mark::Path(path)));
    }

    /// Adds a closed polygon.
    pub fn polygon(&mut self, layer: Layer, corners: impl IntoIterator<Item = PointMm>) {
        let points_mm = corners.into_iter().collect();
        self.contour(layer, &Contour::Polygon(Polygon { points_mm }));
    }

    /// Adds a rectangle, from two opposite corners.
    pub fn rectangle(&mut self, layer: Layer, [left, foot]: PointMm, [right, top]: PointMm) {
        self.polygon(layer, [[left, foot], [right, foot], [right, top], [left, top]]);
    }

    /// Adds a circle.
    pub fn circle(&mut self, layer: Layer, center_mm: PointMm, radius_mm: f64) {
        self.0.push((layer, Mark::Circle(Circle { radius_mm, center_mm })));
    }

    /// Adds an open line to the notes.
    pub fn line(&mut self, points: impl IntoIterator<Item = PointMm>) {
        self.polyline(Layer::Notes, points);
    }

    /// Adds straight lines from point to point, which are closed if they end on the first.
    pub fn polyline(&mut self, layer: Layer, points: impl IntoIterator<Item = PointMm>) {
        let mut points = points.into_iter();
        let path = points
            .next()
            .map(|start_mm| Path { start_mm, segments: points.map(Segment::line).collect() });
        self.0.extend(path.map(|path| (layer, Mark::Path(path))));
    }

    /// Takes the circles and paths off a layer.
    pub fn remove_contours(&mut self, layer: Layer) -> Vec<Contour> {
        let contour = |(_, mark)| match mark {
            Mark::Circle(circle) => Some(Contour::Circle(circle)),
            Mark::Path(path) => Some(Contour::Path(path)),
            Mark::Text(..) => None,
        };
        self.0.extract_if(.., |(on, _)| *on == layer).filter_map(contour).collect()
    }

    /// Adds a centre mark to the notes.
    pub fn cross(&mut self, [x, y]: PointMm, arm_mm: f64) {
        self.line([[x - arm_mm, y], [x + arm_mm, y]]);
        self.line([[x, y - arm_mm], [x, y + arm_mm]]);
    }

    /// Adds one line of text to the notes, starting at a point.
    pub fn text(&mut self, at: PointMm, height_mm: f64, words: &str) {
        let words = printable(words).chars().take(MAX_LETTERS).collect();
        self.0.push((Layer::Notes, Mark::Text(at, height_mm, words)));
    }

    /// Adds one line of text, about centred over a point.
    pub fn label(&mut self, [x, y]: PointMm, height_mm: f64, words: &str) {
        self.text([x - 0.38 * height_mm * words.chars().count() as f64, y], height_mm, words);
    }

    /// Adds one line of text beside a round spot, where it covers no other words or spots. If it
    /// must stand off, a line leads to it.
    pub fn caption(&mut self, [x, y]: PointMm, radius_mm: f64, height_mm: f64, words: &str) {
        let width_mm = text_box([0.0; 2], height_mm, words).width();
        let beside =
            [x + radius_mm + 1.0, x - radius_mm - 1.0 - width_mm].map(|left| [left, y + 1.0]);
        let above = (1..=4)
            .map(|line| [x + 1.0, y + radius_mm + 1.5 * height_mm * f64::from(line) - height_mm]);
        let is_clear = |&at: &PointMm| {
            let caption_box = text_box(at, height_mm, words);
            !self.0.iter().any(|(_, mark)| match *mark {
                Mark::Text(at, height_mm, ref other) => {
                    text_box(at, height_mm, other).overlaps(caption_box)
                }
                Mark::Circle(Circle { center_mm, radius_mm }) => {
                    Rect::from_center_size(to_point(center_mm), (2.0 * radius_mm, 2.0 * radius_mm))
                        .overlaps(caption_box)
                }
                Mark::Path(_) => false,
            })
        };
        let at = beside.into_iter().chain(above).find(is_clear).unwrap_or(beside[0]);
        if !beside.contains(&at) {
            self.line([[x, y + radius_mm], [x, at[1] + height_mm]]);
        }
        self.text(at, height_mm, words);
    }

    /// The figure without one of its layers.
    #[must_use]
    pub fn without(mut self, layer: Layer) -> Self {
        self.0.retain(|(other, _)| *other != layer);
        self
    }

    /// Adds all the marks of another figure.
    pub fn add(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Adds another figure under this one, flush with its left.
    pub fn add_below(&mut self, other: Self, gap_mm: f64) {
        let [[left, foot], _] = self.bounds();
        let [[other_left, _], [_, other_top]] = other.bounds();
        self.add(other.moved([left - other_left, foot - gap_mm - other_top]));
    }

    /// This figure, moved by an offset.
    #[must_use]
    pub fn moved(self, [x, y]: PointMm) -> Self {
        self.mapped(Affine::translate((x, y)))
    }

    /// This figure, mirrored across x = 0.
    #[must_use]
    pub fn mirrored(self) -> Self {
        self.mapped(Affine::FLIP_X)
    }

    /// This figure under a `map` that keeps lengths.
    pub(super) fn mapped(self, map: Affine) -> Self {
        self.with_points(|place| from_point(map * to_point(place)), map.determinant())
    }

    /// The figure with each of its points moved by a map that does not mirror. Circles and letters keep
    /// their size.
    #[must_use]
    pub fn warped(self, map: impl Fn(PointMm) -> PointMm) -> Self {
        self.with_points(map, 1.0)
    }

    /// `turn` is −1 if the map mirrors, and otherwise 1.
    fn with_points(mut self, map: impl Fn(PointMm) -> PointMm, turn: f64) -> Self {
        let shift = |place: &mut PointMm| *place = map(*place);
        for (_, mark) in &mut self.0 {
            match mark {
                Mark::Circle(Circle { center_mm: place, .. }) | Mark::Text(place, ..) => {
                    shift(place)
                }
                Mark::Path(Path { start_mm, segments }) => {
                    shift(start_mm);
                    for Segment { to_mm, bulge, controls_mm } in segments {
                        controls_mm.iter_mut().flatten().chain([to_mm]).for_each(shift);
                        *bulge = bulge.map(|bulge| bulge * turn);
                    }
                }
            }
        }
        self
    }

    /// The least and greatest corner of the box round the figure, words and all.
    pub fn bounds(&self) -> [PointMm; 2] {
        let each = self.0.iter().map(|(_, mark)| match mark {
            Mark::Text(at, height_mm, words) => text_box(*at, *height_mm, words),
            _ => mark.curves().bounding_box(),
        });
        let Rect { x0, y0, x1, y1 } = each.reduce(|a, b| a.union(b)).unwrap_or_default();
        [[x0, y0], [x1, y1]]
    }

    pub(super) fn on(&self, layer: Layer) -> impl Iterator<Item = &Mark> {
        self.0.iter().filter(move |(on, _)| *on == layer).map(|(_, mark)| mark)
    }
}

impl Mark {
    /// The mark's line as cubic curves, within a micron.
    pub(super) fn curves(&self) -> BezPath {
        const TOLERANCE_MM: f64 = 1e-3;
        let path = match self {
            Self::Path(path) => path,
            Self::Text(..) => return BezPath::new(),
            Self::Circle(circle) => {
                let circle = kurbo::Circle::new(to_point(circle.center_mm), circle.radius_mm);
                return circle.to_path(TOLERANCE_MM);
            }
        };
        let mut curves = BezPath::new();
        curves.move_to(to_point(path.start_mm));
        for (from, segment) in from_starts(path) {
            let to = to_point(segment.to_mm);
            let arc = arc(from, segment).as_ref().and_then(kurbo::Arc::from_svg_arc);
            match (arc, segment.controls_mm) {
                (Some(arc), _) => curves.extend(arc.append_iter(TOLERANCE_MM)),
                (_, Some([first, second])) => {
                    curves.curve_to(to_point(first), to_point(second), to)
                }
                _ => curves.line_to(to),
            }
        }
        if is_closed(path) {
            curves.close_path();
        }
        curves
    }
}

fn text_box([x, y]: PointMm, height_mm: f64, words: &str) -> Rect {
    let width_mm = LETTER * height_mm * words.chars().count() as f64;
    Rect::new(x, y - 0.3 * height_mm, x + width_mm, y + height_mm)
}

pub(super) fn is_closed(path: &Path) -> bool {
    path.segments.last().is_some_and(|last| last.to_mm == path.start_mm)
}

/// Each segment, with the place where it starts.
pub(super) fn from_starts(path: &Path) -> impl Iterator<Item = (PointMm, &Segment)> {
    let starts =
        [path.start_mm].into_iter().chain(path.segments.iter().map(|segment| segment.to_mm));
    starts.zip(&path.segments)
}

/// A segment's arc, if it has a bulge b. The radius is the chord times (b + 1/b)/4.
pub(super) fn arc(from: PointMm, segment: &Segment) -> Option<SvgArc> {
    let bulge = segment.bulge?;
    let from = to_point(from);
    let to = to_point(segment.to_mm);
    Some(SvgArc {
        from,
        to,
        radii: kurbo::Vec2::splat(from.distance(to) * (bulge + bulge.recip()).abs() / 4.0),
        x_rotation: 0.0,
        large_arc: bulge.abs() > 1.0,
        sweep: bulge > 0.0,
    })
}

pub(super) fn to_point([x, y]: PointMm) -> Point {
    Point::new(x, y)
}

pub(super) fn from_point(point: Point) -> PointMm {
    [point.x, point.y]
}

#[test]
fn captions_of_close_spots_cover_neither_those_nor_each_other() {
    let mut figure = Figure::default();
    let spots = [0.0, 8.0, 16.0, 24.0].map(|x| [x, 0.0]);
    spots.into_iter().for_each(|at| figure.circle(Layer::Notes, at, 3.0));
    spots.into_iter().for_each(|at| figure.caption(at, 3.0, 2.5, "add 1.25 g"));
    let boxed = |(_, mark): &(Layer, Mark)| match mark {
        Mark::Text(at, height_mm, words) => Some(text_box(*at, *height_mm, words)),
        Mark::Circle(_) => Some(mark.curves().bounding_box()),
        Mark::Path(_) => None,
    };
    let boxes: Vec<_> = figure.0.iter().filter_map(boxed).collect();
    assert!(
        (1..8).all(|later| boxes[..later].iter().all(|earlier| !earlier.overlaps(boxes[later])))
    );
}
