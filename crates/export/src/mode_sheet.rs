//! A labelled sheet of mode shapes with their nodal lines, as SVG or PNG.

use std::fmt::Write;

use contour::ContourBuilder;

use crate::picture::{HEADING_PX, INK, Picture, WIDTH_PX, polyline, text};

/// The room for each tile's labels and round its picture, in pixels.
const LABELS_PX: f64 = 46.0;
const MARGIN_PX: f64 = 16.0;
/// The colours from the least motion to the most, one way and then the other.
const SHADES: [[&str; 5]; 2] = [
    ["#fbe3d4", "#f6b799", "#e8866a", "#cf5246", "#a81f2e"],
    ["#dbeaf2", "#a9cfe4", "#6babd0", "#3782bb", "#1b579c"],
];

/// A sheet of pictures of some modes of one design.
#[derive(Debug, Clone)]
pub struct ModeSheet {
    /// The sheet's title, which may be any text.
    pub title: String,
    /// What the pictures show.
    pub caption: String,
    /// One picture for each mode.
    pub tiles: Vec<ModeTile>,
}

/// The picture of one mode.
#[derive(Debug, Clone)]
pub struct ModeTile {
    /// The two lines of text over the picture.
    pub labels: [String; 2],
    /// The body's outline and holes, with y upward. With no height, the mode is drawn as a curve.
    pub rings: Vec<Vec<[f64; 2]>>,
    /// The centre and radius of each disc that is held still.
    pub clamps: Vec<([f64; 2], f64)>,
    /// The least and greatest corner of the box round the outline.
    pub bounds: [[f64; 2]; 2],
    /// The number of samples in each row of `motion`.
    pub columns: usize,
    /// The motion at the centres of a grid that fills the box, row by row from the bottom.
    pub motion: Vec<f64>,
    /// Whether the sign means something, as a mode's does not. Positive is red.
    pub is_signed: bool,
}

impl ModeTile {
    fn size(&self) -> [f64; 2] {
        [0, 1].map(|axis| self.bounds[1][axis] - self.bounds[0][axis])
    }

    fn is_curve(&self) -> bool {
        self.size()[1] == 0.0
    }

    /// The motion over its peak, with the sign that makes the first large value positive.
    fn relative(&self) -> Vec<f64> {
        let peak = self.motion.iter().fold(f64::MIN_POSITIVE, |peak, value| value.abs().max(peak));
        let first = self.motion.iter().find(|value| value.abs() > peak / 2.0 && !self.is_signed);
        let first = first.unwrap_or(&1.0);
        self.motion.iter().map(|value| value / peak.copysign(*first)).collect()
    }

    fn draw_curve(&self, svg: &mut String, [width, height]: [f64; 2]) -> std::fmt::Result {
        let motion = self.relative();
        let middle = height / 2.0;
        let x = |place: f64| (place + 0.5) / self.columns as f64 * width;
        let points = motion
            .iter()
            .enumerate()
            .map(|(index, value)| [x(index as f64), middle * (1.0 - value)]);
        write!(svg, r##"<path d="M0 {middle}H{width}" stroke="#b9b9be"/>"##)?;
        write!(
            svg,
            r#"<path d="{}" fill="none" stroke="{}" stroke-width="2"/>"#,
            polyline(points),
            SHADES[1][4]
        )?;
        for (index, [a, b]) in
            motion.array_windows().enumerate().filter(|&(_, &[a, b])| (a < 0.0) != (b < 0.0))
        {
            let node = x(index as f64 + a / (a - b));
            write!(svg, r#"<circle cx="{node:.1}" cy="{middle}" r="3" fill="{INK}"/>"#)?;
        }
        Ok(())
    }

    fn draw_map(&self, svg: &mut String, index: usize, room: [f64; 2]) -> std::fmt::Result {
        const PAD: usize = 2;
        let size = self.size();
        let [low, high] = self.bounds;
        let motion = self.relative();
        let scale = (room[0] / size[0]).min(room[1] / size[1]);
        let rows = motion.len() / self.columns;
        let on_page = |[x, y]: [f64; 2]| [(x - low[0]) * scale, (high[1] - y) * scale];
        let outline: String = self
            .rings
            .iter()
            .map(|ring| polyline(ring.iter().copied().map(on_page)) + "Z")
            .collect();
        write!(
            svg,
            r#"<clipPath id="body{index}"><path d="{outline}" clip-rule="evenodd"/></clipPath><g clip-path="url(#body{index})">"#
        )?;

        // Contours close along the grid's border, so it is padded until that lies outside the body.
        let wide = self.columns + 2 * PAD;
        let tall = rows + 2 * PAD;
        let step = [size[0] / self.columns as f64, size[1] / rows as f64];
        let sample = |at: usize| {
            motion[(at / wide).saturating_sub(PAD).min(rows - 1) * self.columns
                + (at % wide).saturating_sub(PAD).min(self.columns - 1)]
        };
        let above = |sign: f64, levels: &[f64]| -> Vec<String> {
            let values: Vec<_> = (0..wide * tall).map(|at| sign * sample(at)).collect();
            let regions = ContourBuilder::new(wide, tall, true)
                .contours(&values, levels)
                .expect("the grid is whole");
            let path = |region: &contour::Contour| {
                let rings = region
                    .geometry()
                    .iter()
                    .flat_map(|polygon| polygon.interiors().iter().chain([polygon.exterior()]));
                let placed = |at: [f64; 2]| {
                    on_page([0, 1].map(|axis| low[axis] + (at[axis] - PAD as f64) * step[axis]))
                };
                rings
                    .map(|ring| polyline(ring.coords().map(|at| placed([at.x, at.y]))) + "Z")
                    .collect()
            };
            regions.iter().map(path).collect()
        };
        for (sign, shades) in [1.0, -1.0].into_iter().zip(SHADES) {
            for (path, shade) in above(sign, &[0.0, 0.2, 0.4, 0.6, 0.8]).iter().zip(shades) {
                write!(svg, r#"<path d="{path}" fill="{shade}" fill-rule="evenodd"/>"#)?;
            }
        }
        write!(
            svg,
            r#"<path d="{}" fill="none" stroke="{INK}" stroke-width="1.8"/>"#,
            above(1.0, &[0.0]).concat()
        )?;
        for &(centre, radius) in &self.clamps {
            let [x, y] = on_page(centre);
            let radius = radius * scale;
            write!(
                svg,
                r##"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="#8e8e93" stroke="{INK}"/>"##
            )?;
        }
        write!(svg, r##"</g><path d="{outline}" fill="none" stroke="#6e6e73"/>"##)
    }
}

impl ModeSheet {
    /// Draws the sheet.
    pub fn picture(&self) -> Picture {
        let shape =
            |tile: &ModeTile| if tile.is_curve() { 0.2 } else { tile.size()[1] / tile.size()[0] };
        let tallness = self.tiles.iter().map(shape).fold(0.0, f64::max).clamp(0.05, 1.5);
        let columns = if tallness < 0.3 {
            2
        } else if tallness < 0.8 {
            3
        } else {
            4
        };
        let pitch = (WIDTH_PX - MARGIN_PX) / columns as f64;
        let room = [pitch - 2.0 * MARGIN_PX, (pitch - 2.0 * MARGIN_PX) * tallness];
        let row_height = room[1] + LABELS_PX + MARGIN_PX;
        let height = (HEADING_PX + row_height * self.tiles.len().div_ceil(columns) as f64).ceil();

        let mut svg = String::new();
        for (index, tile) in self.tiles.iter().enumerate() {
            let [x, y] = [
                1.5 * MARGIN_PX + (index % columns) as f64 * pitch,
                HEADING_PX + (index / columns) as f64 * row_height,
            ];
            svg += &format!(
                "\n{}{}",
                text([x, y + 19.0], 16, &tile.labels[0]),
                text([x, y + 37.0], 13, &tile.labels[1])
            );
            svg += &format!(r#"<g transform="translate({x:.1} {:.1})">"#, y + LABELS_PX);
            let drawn = if tile.is_curve() {
                tile.draw_curve(&mut svg, room)
            } else {
                tile.draw_map(&mut svg, index, room)
            };
            drawn.expect("a string takes any text");
            svg += "</g>";
        }
        Picture::new(height, [&self.title, &self.caption], &svg)
    }
}
