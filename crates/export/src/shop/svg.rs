//! A drawing as SVG, whose unit is the millimetre and whose groups are the layers.

use eigentone_model::{Circle, Path};
use kurbo::{Affine, Point, Vec2};

use super::ShopDrawing;
use super::figure::{CAPITAL, Layer, Mark, arc, from_starts, is_closed};
use crate::text::in_xml;

const MARGIN_MM: f64 = 10.0;

impl ShopDrawing {
    /// The drawing as SVG.
    pub fn to_svg(&self) -> String {
        let sheet = self.sheet();
        let [[left, foot], [right, top]] = sheet.bounds();
        let [width, height] = [right - left, top - foot].map(|mm| (mm + 2.0 * MARGIN_MM).ceil());
        let shift = Vec2::new(MARGIN_MM - left.round(), MARGIN_MM + top.round());
        let sheet = sheet.mapped(Affine::FLIP_Y.then_translate(shift));
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" fill="none" stroke-linejoin="round">
<title>{}</title>
"#,
            in_xml(&self.title)
        );
        for layer in Layer::ALL {
            let name = layer.name();
            let [red, green, blue] = layer.colour();
            let line = layer.line_mm();
            let colour = format!("#{red:02x}{green:02x}{blue:02x}");
            svg += &format!(
                r#"<g id="{name}" inkscape:label="{name}" inkscape:groupmode="layer" stroke="{colour}" stroke-width="{line}">"#
            );
            sheet.on(layer).for_each(|mark| svg += &format!("\n{}", element(mark, &colour)));
            svg += "\n</g>\n";
        }
        svg + "</svg>\n"
    }
}

fn element(mark: &Mark, colour: &str) -> String {
    match mark {
        &Mark::Circle(Circle { radius_mm, center_mm }) => {
            let [x, y, radius] = [center_mm[0], center_mm[1], radius_mm].map(rounded);
            format!(r#"<circle cx="{x}" cy="{y}" r="{radius}"/>"#)
        }
        Mark::Path(path) => format!(r#"<path d="{}"/>"#, commands(path)),
        Mark::Text([x, y], height, words) => format!(
            r#"<text x="{x:.2}" y="{y:.2}" font-size="{:.2}" fill="{colour}" stroke="none">{}</text>"#,
            height / CAPITAL,
            in_xml(words)
        ),
    }
}

fn commands(path: &Path) -> String {
    let pair = |[x, y]: [f64; 2]| format!("{} {}", rounded(x), rounded(y));
    let mut text = format!("M{}", pair(path.start_mm));
    for (from, segment) in from_starts(path) {
        let to = pair(segment.to_mm);
        match (arc(from, segment).as_ref().and_then(kurbo::Arc::from_svg_arc), segment.controls_mm)
        {
            // Near a half turn, a reader's rounding of the radius would move the centre far.
            (Some(arc), _) => {
                let pieces = (arc.sweep_angle.abs() / 1.6).ceil();
                let radius = rounded(arc.radii.x);
                let way = u8::from(arc.sweep_angle > 0.0);
                for piece in 1..pieces as u32 {
                    let angle = arc.start_angle + arc.sweep_angle * f64::from(piece) / pieces;
                    let Point { x, y } = arc.center + Vec2::from_angle(angle) * arc.radii.x;
                    text += &format!("A{radius} {radius} 0 0 {way} {}", pair([x, y]));
                }
                text += &format!("A{radius} {radius} 0 0 {way} {to}");
            }
            (_, Some([first, second])) => {
                text += &format!("C{} {} {to}", pair(first), pair(second))
            }
            _ => text += &format!("L{to}"),
        }
    }
    text + if is_closed(path) { "Z" } else { "" }
}

fn rounded(mm: f64) -> f64 {
    (mm * 1e6).round() / 1e6 + 0.0
}
