//! What every plot has in common: its page, its text, and its PNG.

use itertools::Itertools;
use resvg::usvg::{self, Font, FontData, FontKey, FontResolver};

/// The width of every picture, and the height of its heading.
pub(crate) const WIDTH_PX: f64 = 1200.0;
pub(crate) const HEADING_PX: f64 = 72.0;
pub(crate) const INK: &str = "#1c1c1e";

/// A plot, as an SVG document that stands alone.
#[derive(Debug, Clone)]
pub struct Picture {
    svg: String,
    height: f64,
}

impl Picture {
    pub(crate) fn new(height: f64, [title, caption]: [&str; 2], contents: &str) -> Self {
        let svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH_PX}" height="{height}" viewBox="0 0 {WIDTH_PX} {height}" font-family="sans-serif" stroke-linejoin="round"><rect width="100%" height="100%" fill="white"/>{}{}{contents}
</svg>
"#,
            text([24.0, 34.0], 22, title),
            text([24.0, 56.0], 14, caption)
        );
        Self { svg, height }
    }

    /// This picture with another below it.
    #[must_use]
    pub fn above(self, other: Self) -> Self {
        let contents =
            format!(r#"{}<g transform="translate(0 {})">{}</g>"#, self.svg, self.height, other.svg);
        Self::new(self.height + other.height, ["", ""], &contents)
    }

    /// The picture as SVG.
    pub fn to_svg(&self) -> String {
        self.svg.clone()
    }

    /// The picture as PNG, at one and a half times its size in SVG.
    pub fn to_png(&self) -> Vec<u8> {
        const ZOOM: f32 = 1.5;
        let resolvers = usvg::Resolvers { font: &BuiltInFont, ..Default::default() };
        let tree = usvg::Tree::from_str(&self.svg, &usvg::Options::default(), &resolvers)
            .expect("a picture is valid SVG");
        let [width, height] =
            [tree.size().width(), tree.size().height()].map(|side| (ZOOM * side) as u32);
        let mut picture =
            resvg::tiny_skia::Pixmap::new(width, height).expect("a picture has a size");
        resvg::render(&tree, usvg::Transform::from_scale(ZOOM, ZOOM), &mut picture.as_mut());
        picture.encode_png().expect("memory takes any bytes")
    }
}

/// One font for all text, so that the picture is the same on a machine with none.
struct BuiltInFont;

impl FontResolver for BuiltInFont {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(FontData::new(epaint_default_fonts::UBUNTU_LIGHT, 0))
    }
}

/// The SVG path through some points, leaving out any within half a pixel of the last.
pub(crate) fn polyline(points: impl Iterator<Item = [f64; 2]>) -> String {
    points
        .dedup_by(|last, next| (next[0] - last[0]).hypot(next[1] - last[1]) < 0.5)
        .enumerate()
        .map(|(index, [x, y])| format!("{}{x:.1} {y:.1}", if index == 0 { 'M' } else { 'L' }))
        .collect()
}

pub(crate) fn text([x, y]: [f64; 2], size: u32, words: &str) -> String {
    let escaped = crate::text::in_xml(words);
    format!(r#"<text x="{x:.1}" y="{y:.1}" font-size="{size}" fill="{INK}">{escaped}</text>"#)
}
