//! A piece's outline with marks and a rule, drawn to scale.

use eigentone_model::length;

use crate::picture::{HEADING_PX, INK, Picture, WIDTH_PX, polyline, text};

/// The room at each side of an outline, and the greatest height of one.
const MARGIN_PX: f64 = 70.0;
const MAX_HEIGHT_PX: f64 = 380.0;
const MAX_LETTERS: usize = 140;
const CUT_COLOUR: &str = "#d55e00";
const HOLD_COLOUR: &str = "#0072b2";

/// A piece and some places on it, in millimetres with y upward.
#[derive(Debug, Clone, Default)]
pub struct Diagram {
    /// From where the piece is seen.
    pub view: &'static str,
    /// The outline, and then any holes.
    pub outlines_mm: Vec<Vec<[f64; 2]>>,
    /// The places.
    pub marks: Vec<Mark>,
}

/// One place of a diagram.
#[derive(Debug, Clone)]
pub struct Mark {
    /// The words beside the mark.
    pub label: String,
    /// The mark's middle.
    pub at_mm: [f64; 2],
    /// Half of the mark's extent each way. A point has none.
    pub radii_mm: [f64; 2],
    /// Whether the piece is held there, and not cut or struck.
    pub is_hold: bool,
}

/// A line that is too long for the page is broken after its last sentence that fits, or else after its last word that does.
fn wrapped(line: &str) -> Vec<&str> {
    // A step's number is no sentence.
    let fits = |&end: &usize| line.len() > MAX_LETTERS && (4..=MAX_LETTERS).contains(&end);
    let sentence = line.rmatch_indices(". ").map(|(at, _)| at + 1).find(fits);
    match sentence.or_else(|| line.rmatch_indices(' ').map(|(at, _)| at).find(fits)) {
        Some(end) => vec![&line[..end], &line[end..]],
        None => vec![line],
    }
}

impl Diagram {
    /// The lower left and the upper right corner of the outline.
    pub fn bounds_mm(&self) -> [[f64; 2]; 2] {
        let along = |axis: usize| self.outlines_mm.iter().flatten().map(move |point| point[axis]);
        [f64::min, f64::max].map(|pick| [0, 1].map(|axis| along(axis).reduce(pick).unwrap_or(0.0)))
    }

    /// A rule from the piece's left end: the distance of each tick, and its label.
    pub fn ticks(&self, inches: bool) -> Vec<(f64, String)> {
        let [low, high] = self.bounds_mm();
        let extent_mm = (high[0] - low[0]).max(0.5 * (high[1] - low[1]));
        let unit_mm = if inches { length::MM_PER_INCH } else { 10.0 };
        let mut steps_mm = [0.125, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0]
            .into_iter()
            .filter(|&step| inches || step >= 0.5)
            .map(|step| step * unit_mm);
        let step_mm = steps_mm.find(|step_mm| extent_mm / step_mm < 13.0).unwrap_or(extent_mm);
        let tick = |index: u32| {
            let mm = f64::from(index) * step_mm;
            (
                mm,
                if index == 0 {
                    length::text(0.0, inches, 0)
                } else {
                    length::number(mm, inches, 0)
                },
            )
        };
        (0..).map(tick).take_while(|&(mm, _)| mm <= high[0] - low[0] + 1e-6).collect()
    }

    /// A page of diagrams under a title, each with some lines of text below it.
    pub fn picture(diagrams: &[(&Self, Vec<String>)], title: &str, inches: bool) -> Picture {
        let mut top = HEADING_PX;
        let mut svg = String::new();
        for (diagram, lines) in diagrams {
            top = diagram.draw(top, inches, &mut svg);
            for line in lines.iter().flat_map(|line| wrapped(line)) {
                svg += &text([24.0, top], 14, line);
                top += 22.0;
            }
        }
        let view = diagrams.first().map_or("", |(diagram, _)| diagram.view);
        Picture::new(top, [title, &format!("Seen {view}, to the scale of the rule.")], &svg)
    }

    /// Adds the diagram to a page below a height, and returns the height at which it ends.
    fn draw(&self, top: f64, inches: bool, svg: &mut String) -> f64 {
        let [low, high] = self.bounds_mm();
        let scale = ((WIDTH_PX - 2.0 * MARGIN_PX) / (high[0] - low[0]))
            .min(MAX_HEIGHT_PX / (high[1] - low[1]));
        let on_page = |[x, y]: [f64; 2]| {
            [MARGIN_PX + scale * (x - low[0]), top + 50.0 + scale * (high[1] - y)]
        };
        let rings: String = self
            .outlines_mm
            .iter()
            .map(|ring| polyline(ring.iter().copied().map(on_page)) + "Z")
            .collect();
        *svg +=
            &format!(r##"<path d="{rings}" fill="#efe6d6" fill-rule="evenodd" stroke="{INK}"/>"##);
        // A hollow is drawn only where there is something to hollow.
        *svg += &format!(
            r#"<clipPath id="piece-{top:.0}"><path d="{rings}" clip-rule="evenodd"/></clipPath>"#
        );
        let [left, foot] = on_page(low);
        for (index, mark) in self.marks.iter().enumerate() {
            let [x, y] = on_page(mark.at_mm);
            let [rx, ry] = mark.radii_mm.map(|mm| (scale * mm).max(6.0));
            let colour = if mark.is_hold { HOLD_COLOUR } else { CUT_COLOUR };
            let is_hollow = !mark.is_hold && mark.radii_mm != [0.0; 2];
            let clip = if is_hollow {
                format!(r#" clip-path="url(#piece-{top:.0})""#)
            } else {
                String::new()
            };
            let label_y = top + 8.0 + 16.0 * (index % 3) as f64;
            *svg += &format!(
                r#"<ellipse cx="{x:.1}" cy="{y:.1}" rx="{rx:.1}" ry="{ry:.1}" fill="{colour}" fill-opacity="0.55"{clip}/><path d="M{x:.1} {label_y}V{:.1}" stroke="{colour}"/>"#,
                foot + 26.0
            );
            *svg += &text([x + 5.0, label_y + 4.0], 15, &mark.label);
            // Marks that lie above each other share a line, so a large one is labelled again.
            if is_hollow && ry > 20.0 {
                *svg += &text([x + 5.0, y], 15, &mark.label);
            }
        }
        *svg += &format!(
            r#"<path d="M{left:.1} {:.1}H{:.1}" stroke="{INK}"/>"#,
            foot + 26.0,
            on_page(high)[0]
        );
        for (mm, label) in self.ticks(inches) {
            let x = left + scale * mm;
            *svg += &format!(r#"<path d="M{x:.1} {:.1}v7" stroke="{INK}"/>"#, foot + 26.0);
            *svg += &text([x - 3.5 * label.len() as f64, foot + 48.0], 13, &label);
        }
        foot + 80.0
    }
}
