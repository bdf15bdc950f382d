//! Curves on labelled axes, one above another.

use kurbo::Rect;

use crate::picture::{HEADING_PX, Picture, WIDTH_PX, polyline, text};

/// Each graph's height, and the room left of it and right of it.
const HEIGHT_PX: f64 = 330.0;
const LEFT_PX: f64 = 80.0;
const RIGHT_PX: f64 = 170.0;
/// Okabe and Ito's colours, which most eyes can tell apart.
const COLOURS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];

/// Some curves that share two axes.
#[derive(Debug, Clone, Default)]
pub struct Graph {
    /// The labels of the x and the y axis.
    pub labels: [String; 2],
    /// Whether x is spaced by ratios.
    pub is_logarithmic: bool,
    /// Each curve's name, which is empty if it is not to be listed, and its points.
    pub curves: Vec<(String, Vec<[f64; 2]>)>,
    /// Labelled points.
    pub marks: Vec<(String, [f64; 2])>,
}

impl Graph {
    /// A page of graphs, under a title and a caption.
    pub fn picture(graphs: &[Self], heading: [&str; 2]) -> Picture {
        let each =
            |(index, graph): (usize, &Self)| graph.draw(HEADING_PX + HEIGHT_PX * index as f64);
        let contents: String = graphs.iter().enumerate().map(each).collect();
        Picture::new(HEADING_PX + HEIGHT_PX * graphs.len() as f64, heading, &contents)
    }

    fn draw(&self, top: f64) -> String {
        let spans = [0, 1].map(|axis| {
            let values = self.curves.iter().flat_map(|(_, points)| points).map(|point| point[axis]);
            let [low, high] = values
                .fold([f64::MAX, f64::MIN], |[low, high], value| [low.min(value), high.max(value)]);
            let room = if low < high { 0.08 * axis as f64 * (high - low) } else { 1.0 };
            if low > high { [1.0, 2.0] } else { [low - room, high + room] }
        });
        let ends = [[LEFT_PX, WIDTH_PX - RIGHT_PX], [top + HEIGHT_PX - 50.0, top + 26.0]];
        let place = |axis: usize, value: f64| {
            let warp =
                |value: f64| if axis == 0 && self.is_logarithmic { value.ln() } else { value };
            let [low, high] = spans[axis].map(warp);
            ends[axis][0] + (ends[axis][1] - ends[axis][0]) * (warp(value) - low) / (high - low)
        };
        let on_page = |[x, y]: [f64; 2]| [place(0, x), place(1, y)];
        let [[left, right], [bottom, upper]] = ends;
        let rule = |path: String, value: f64| {
            let colour = if value == 0.0 { "#8e8e93" } else { "#e2e2e6" };
            format!(r#"<path d="{path}" stroke="{colour}"/>"#)
        };

        let mut svg = text([24.0, top + 16.0], 14, &self.labels[1]);
        svg += &text([(left + right) / 2.0 - 60.0, bottom + 40.0], 14, &self.labels[0]);
        for value in ticks(spans[0], self.is_logarithmic) {
            let x = place(0, value);
            let label = value.to_string();
            svg += &rule(format!("M{x:.1} {upper}V{bottom}"), value);
            svg += &text([x - 3.5 * label.len() as f64, bottom + 18.0], 13, &label);
        }
        for value in ticks(spans[1], false) {
            let y = place(1, value);
            let label = value.to_string();
            svg += &rule(format!("M{left} {y:.1}H{right}"), value);
            svg += &text([left - 8.0 - 7.0 * label.len() as f64, y + 4.0], 13, &label);
        }
        for (index, (name, points)) in self.curves.iter().enumerate() {
            let mut path = polyline(points.iter().copied().map(on_page));
            let y = upper + 20.0 * index as f64;
            if !name.is_empty() {
                path += &format!("M{} {y}h22", right + 14.0);
                svg += &text([right + 42.0, y + 4.0], 13, name);
            }
            let colour = COLOURS[index % COLOURS.len()];
            svg +=
                &format!(r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width="1.6"/>"#);
        }
        let mut labelled: Vec<Rect> = Vec::new();
        for (label, point) in &self.marks {
            let [x, y] = on_page(*point);
            svg += &format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="3" fill="{}"/>"#, COLOURS[1]);
            let width = 6.5 * label.len() as f64;
            let places = [[5.0, -5.0], [-width / 2.0, -18.0], [5.0, 9.0], [-width - 5.0, -5.0]];
            let boxes = places.map(|[right, down]| {
                Rect::from_origin_size((x + right, y + down - 10.0), (width, 12.0))
            });
            let is_clear = |label_box: &Rect| {
                width > 0.0 && labelled.iter().all(|other| !label_box.overlaps(*other))
            };
            if let Some(label_box) = boxes.into_iter().find(is_clear) {
                svg += &text([label_box.x0, label_box.y0 + 10.0], 12, label);
                labelled.push(label_box);
            }
        }
        svg + "\n"
    }
}

/// Round values within a span.
fn ticks([low, high]: [f64; 2], is_logarithmic: bool) -> Vec<f64> {
    let round = (-6..=7).flat_map(|power| [1.0, 2.0, 5.0].map(|lead| lead * 10_f64.powi(power)));
    let tidy = |value: f64| (value * 1e6).round() / 1e6 + 0.0;
    if is_logarithmic {
        return round.filter(|value| (low..=high).contains(value)).map(tidy).collect();
    }
    let step = round.clone().find(|step| (high - low) / step < 9.0).unwrap_or(high - low);
    ((low / step).ceil() as i64..=(high / step).floor() as i64)
        .map(|at| tidy(at as f64 * step))
        .collect()
}
