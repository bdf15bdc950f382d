//! A picture of what was taken from a drawing, and what was left out or healed.

use crate::picture::{HEADING_PX, Picture, WIDTH_PX, polyline, text};

/// The room round the drawing, its greatest height, and the height of a line of the legend.
const MARGIN_PX: f64 = 40.0;
const MAX_HEIGHT_PX: f64 = 760.0;
const LINE_PX: f64 = 22.0;
/// A repair that is smaller than this many pixels is ringed.
const RING_PX: f64 = 7.0;
/// The letters in a line of the legend.
const LEGEND_LETTERS: usize = 160;

/// How a line is drawn. Later pens are drawn over earlier ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pen {
    /// A line that is not material.
    LeftOut,
    /// A closed edge of the material.
    Edge,
    /// A line that was taken, and bounds nothing yet.
    Taken,
    /// The axis of a profile.
    Axis,
    /// A line or a place that was healed.
    Healed,
    /// A line or a place that stops the import.
    Fault,
}

/// A drawing, in millimetres with y upward.
#[derive(Debug, Clone, Default)]
pub struct DrawingPlot {
    /// Polylines, each of one point or more.
    pub lines: Vec<(Pen, Vec<[f64; 2]>)>,
    /// The least and greatest corner of what is shown.
    pub bounds: [[f64; 2]; 2],
    /// What each pen stands for.
    pub legend: Vec<(Pen, String)>,
}

impl Pen {
    const ALL: [Self; 6] =
        [Self::LeftOut, Self::Edge, Self::Taken, Self::Axis, Self::Healed, Self::Fault];

    fn attributes(self) -> &'static str {
        match self {
            Self::LeftOut => r##"fill="none" stroke="#8e8e93" stroke-dasharray="5 4""##,
            Self::Edge => {
                r##"fill="#e69f00" fill-opacity="0.3" fill-rule="evenodd" stroke="#1c1c1e" stroke-width="1.2""##
            }
            Self::Taken => r##"fill="none" stroke="#1c1c1e" stroke-width="1.2""##,
            Self::Axis => {
                r##"fill="none" stroke="#009e73" stroke-width="1.5" stroke-dasharray="16 4 3 4""##
            }
            Self::Healed => r##"fill="none" stroke="#0072b2" stroke-width="2""##,
            Self::Fault => r##"fill="none" stroke="#d0021b" stroke-width="2.5""##,
        }
    }
}

impl DrawingPlot {
    /// Draws the plot under a title and a caption, with the coordinates of its corners.
    pub fn picture(&self, heading: [&str; 2]) -> Picture {
        let [low, high] = self.bounds;
        let size = [0, 1].map(|axis| (high[axis] - low[axis]).max(1e-9));
        let scale = ((WIDTH_PX - 2.0 * MARGIN_PX) / size[0]).min(MAX_HEIGHT_PX / size[1]);
        let left = (WIDTH_PX - scale * size[0]) / 2.0;
        let top = HEADING_PX + MARGIN_PX;
        let foot = top + scale * size[1];
        // What lies far outside is cut off, and need not be placed exactly.
        let on_page = |[x, y]: [f64; 2]| {
            [left + scale * (x - low[0]), foot - scale * (y - low[1])].map(|px| px.clamp(-1e5, 1e5))
        };

        let mut svg = format!(
            r#"<clipPath id="view"><rect y="{HEADING_PX}" width="{WIDTH_PX}" height="{:.1}"/></clipPath><g clip-path="url(#view)">"#,
            foot + MARGIN_PX / 2.0 - HEADING_PX
        );
        for pen in Pen::ALL {
            let lines = self.lines.iter().filter(|(line_pen, _)| *line_pen == pen);
            let path: String = lines
                .map(|(_, points)| commands(pen, points.iter().copied().map(on_page).collect()))
                .collect();
            if !path.is_empty() {
                svg += &format!(r#"<path d="{path}" {}/>"#, pen.attributes());
            }
        }
        svg += "</g>";
        let corner = |[x, y]: [f64; 2]| format!("({:.1}, {:.1}) mm", x + 0.0, y + 0.0);
        svg += &text([left, foot + 30.0], 12, &corner(low));
        svg += &text([(WIDTH_PX - left - 110.0).max(left), top - 16.0], 12, &corner(high));

        let mut y = foot + MARGIN_PX + LINE_PX;
        for (pen, words) in &self.legend {
            let sample = if *pen == Pen::Edge { "m0 -6h36v12h-36Z" } else { "h36" };
            svg += &format!(r#"<path d="M24 {:.1}{sample}" {}/>"#, y - 5.0, pen.attributes());
            for line in wrapped(words) {
                svg += &text([72.0, y], 14, &line);
                y += LINE_PX;
            }
        }
        Picture::new(y.ceil(), heading, &svg)
    }
}

fn commands(pen: Pen, points: Vec<[f64; 2]>) -> String {
    let [x, y] = points[0];
    let is_small = points.iter().all(|point| (point[0] - x).hypot(point[1] - y) < RING_PX);
    if is_small && matches!(pen, Pen::LeftOut | Pen::Healed | Pen::Fault) {
        let half = |across: f64| format!("a{RING_PX} {RING_PX} 0 0 0 {across} 0");
        return format!(
            "M{:.1} {y:.1}{}{}",
            x - RING_PX,
            half(2.0 * RING_PX),
            half(-2.0 * RING_PX)
        );
    }
    polyline(points.into_iter()) + if pen == Pen::Edge { "Z" } else { "" }
}

fn wrapped(words: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words.split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < LEGEND_LETTERS) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.into()),
        }
    }
    lines
}
