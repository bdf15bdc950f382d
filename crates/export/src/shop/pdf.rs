//! Full-size templates, each tiled over pages that overlap.

use kurbo::PathEl;
use pdf_writer::{Content, Finish, Name, Pdf, Rect, Ref, Str, TextStr};

use super::figure::{CAPITAL, Figure, Layer, Mark, PointMm};
use super::{GAP_MM, ShopDrawing};

const POINTS_PER_MM: f64 = 72.0 / 25.4;
/// The margin that a printer may not reach, and the strip under the picture for the scale bar and
/// the label.
const MARGIN_MM: f64 = 10.0;
const FOOT_MM: f64 = 12.0;
/// The width that neighbouring pages both show.
const OVERLAP_MM: f64 = 12.0;
/// The room round a template, so that no line lies on the edge of the picture.
const BORDER_MM: f64 = 2.0;
const MAX_PAGES: usize = 2000;
const FONT: Name<'_> = Name(b"Sans");
const TEMPLATE: Name<'_> = Name(b"Template");

/// The paper that templates are printed on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Paper {
    /// 210 × 297 mm.
    #[default]
    A4,
    /// 8½ × 11 inches.
    Letter,
}

/// Parts that share their pages.
struct Template {
    /// The names of the first part and the last.
    names: [String; 2],
    figure: Figure,
}

/// How a figure lies on pages.
struct Tiling {
    page_mm: PointMm,
    /// The number of columns and of rows.
    counts: [usize; 2],
    /// The figure's place at the top left of the first picture.
    corner: PointMm,
}

impl Tiling {
    /// Tiles a figure on upright or sideways pages, whichever takes fewer.
    fn new(figure: &Figure, paper: Paper) -> Self {
        let [low, high] = figure.bounds();
        let [short, long] = if paper == Paper::A4 { [210.0, 297.0] } else { [215.9, 279.4] };
        let corner = [low[0] - BORDER_MM, high[1] + BORDER_MM];
        let [upright, sideways] = [[short, long], [long, short]].map(|page_mm| {
            let tiling = Self { page_mm, counts: [1; 2], corner };
            let count = |axis: usize| {
                let size_mm = high[axis] - low[axis] + 2.0 * BORDER_MM;
                ((size_mm - OVERLAP_MM) / tiling.step_mm()[axis]).ceil().max(1.0) as usize
            };
            Self { counts: [0, 1].map(count), ..tiling }
        });
        if sideways.pages() <= upright.pages() { sideways } else { upright }
    }

    fn pages(&self) -> usize {
        self.counts[0] * self.counts[1]
    }

    /// The corners of the picture on a page.
    fn window(&self) -> [PointMm; 2] {
        [[MARGIN_MM, MARGIN_MM + FOOT_MM], self.page_mm.map(|mm| mm - MARGIN_MM)]
    }

    fn step_mm(&self) -> PointMm {
        let [low, high] = self.window();
        [0, 1].map(|axis| high[axis] - low[axis] - OVERLAP_MM)
    }

    /// Two targets down the middle of each strip that a page shares, which fall on its neighbour's.
    fn joins(&self, [column, row]: [usize; 2]) -> Figure {
        let [low, high] = self.window();
        let mut marks = Figure::default();
        let [left, foot] = low.map(|mm| mm + OVERLAP_MM / 2.0);
        let [right, top] = high.map(|mm| mm - OVERLAP_MM / 2.0);
        let sides = [
            (column > 0, [[left, foot], [left, top]]),
            (column + 1 < self.counts[0], [[right, foot], [right, top]]),
            (row > 0, [[left, top], [right, top]]),
            (row + 1 < self.counts[1], [[left, foot], [right, foot]]),
        ];
        for end in sides.into_iter().filter(|&(is_shared, _)| is_shared).flat_map(|(_, ends)| ends)
        {
            marks.circle(Layer::Notes, end, 3.0);
            marks.cross(end, 5.0);
        }
        marks
    }
}

impl ShopDrawing {
    /// The drawing as PDF templates, and the number of pages, unless they are too many.
    pub fn to_pdf(&self, paper: Paper) -> Result<(Vec<u8>, usize), String> {
        let templates = self.templates(paper);
        let total: usize =
            templates.iter().map(|template| Tiling::new(&template.figure, paper).pages()).sum();
        if total > MAX_PAGES {
            return Err(format!("its templates need {total} pages, over the limit of {MAX_PAGES}"));
        }
        let mut pdf = Pdf::new();
        let mut next = Ref::new(1);
        let mut pages = Vec::new();
        let [catalog, tree, font, about] = [(); 4].map(|()| next.bump());
        for Template { names: [first, last], figure } in &templates {
            let tiling = Tiling::new(figure, paper);
            let form = next.bump();
            let [columns, rows] = tiling.counts;
            let [low, high] = figure.bounds();
            let mut content = Content::new();
            draw(figure, &mut content);
            let stream = content.finish();
            let [low, high] = [low.map(|mm| mm - BORDER_MM), high.map(|mm| mm + BORDER_MM)];
            let mut object = pdf.form_xobject(form, &stream);
            object.bbox(rect(low, high)).resources().fonts().pair(FONT, font);
            object.finish();

            let names = if first == last { first.clone() } else { format!("{first} to {last}") };
            for place @ [column, row] in (0..tiling.pages()).map(|at| [at % columns, at / columns])
            {
                let label = format!(
                    "Page {} of {total}. Row {} of {rows}, column {} of {columns}: {names}",
                    pages.len() + 1,
                    row + 1,
                    column + 1
                );
                let [id, contents] = [(); 2].map(|()| next.bump());
                pdf.stream(contents, &self.page(&tiling, place, &label).finish());
                let mut page = pdf.page(id);
                let size = tiling.page_mm.map(|mm| mm * POINTS_PER_MM);
                page.parent(tree).media_box(rect([0.0; 2], size)).contents(contents);
                let mut resources = page.resources();
                resources.fonts().pair(FONT, font);
                resources.x_objects().pair(TEMPLATE, form);
                pages.push(id);
            }
        }
        pdf.pages(tree).count(pages.len() as i32).kids(pages);
        pdf.type1_font(font)
            .base_font(Name(b"Helvetica"))
            .encoding_predefined(Name(b"WinAnsiEncoding"));
        pdf.document_info(about).title(TextStr(&self.title)).creator(TextStr("eigentone"));
        pdf.catalog(catalog)
            .pages(tree)
            .viewer_preferences()
            .pair(Name(b"PrintScaling"), Name(b"None"));
        Ok((pdf.finish(), total))
    }

    /// Groups the parts into templates. A part goes under the last if that takes no more pages.
    fn templates(&self, paper: Paper) -> Vec<Template> {
        let mut templates = Vec::<Template>::new();
        let pages = |figure: &_| Tiling::new(figure, paper).pages();
        for (name, figure) in &self.parts {
            let both = templates.last().and_then(|last| {
                let mut both = last.figure.clone();
                both.add_below(figure.clone(), GAP_MM / 2.0);
                (pages(&both) <= pages(&last.figure)).then_some(both)
            });
            match templates.last_mut().zip(both) {
                Some((last, both)) => (last.names[1], last.figure) = (name.clone(), both),
                None => templates
                    .push(Template { names: [name.clone(), name.clone()], figure: figure.clone() }),
            }
        }
        templates
    }

    fn page(&self, tiling: &Tiling, place @ [column, row]: [usize; 2], label: &str) -> Content {
        let [low, high] = tiling.window();
        let [across, down] = tiling.step_mm();
        let [x, y] = [
            low[0] - tiling.corner[0] - across * column as f64,
            high[1] - tiling.corner[1] + down * row as f64,
        ];
        let mut content = Content::new();
        content.transform(
            [POINTS_PER_MM, 0.0, 0.0, POINTS_PER_MM, 0.0, 0.0].map(|entry| entry as f32),
        );
        let [left, foot, width, height] =
            [low[0], low[1], high[0] - low[0], high[1] - low[1]].map(|mm| mm as f32);
        content.save_state().rect(left, foot, width, height).clip_nonzero().end_path();
        content.transform([1.0, 0.0, 0.0, 1.0, x as f32, y as f32]);
        content.x_object(TEMPLATE).restore_state();

        let mut marks = tiling.joins(place);
        marks.add(self.scale_bar().moved([MARGIN_MM; 2]));
        marks.text([MARGIN_MM + 122.0, MARGIN_MM], 2.0, "Print at 100 %, and measure this.");
        marks.text([MARGIN_MM, MARGIN_MM + 5.0], 2.0, label);
        draw(&marks, &mut content);
        content
    }
}

fn draw(figure: &Figure, content: &mut Content) {
    for layer in Layer::ALL {
        let [red, green, blue] = layer.colour().map(|level| f32::from(level) / 255.0);
        content.set_stroke_rgb(red, green, blue).set_fill_rgb(red, green, blue);
        content.set_line_width(layer.line_mm() as f32);
        for mark in figure.on(layer) {
            if let Mark::Text([x, y], height, words) = mark {
                content.begin_text().set_font(FONT, (height / CAPITAL) as f32);
                content.next_line(*x as f32, *y as f32).show(Str(&western(words))).end_text();
                continue;
            }
            for element in mark.curves() {
                match element {
                    PathEl::MoveTo(to) => content.move_to(to.x as f32, to.y as f32),
                    PathEl::LineTo(to) | PathEl::QuadTo(_, to) => {
                        content.line_to(to.x as f32, to.y as f32)
                    }
                    PathEl::CurveTo(a, b, to) => {
                        let [ax, ay, bx, by, x, y] =
                            [a.x, a.y, b.x, b.y, to.x, to.y].map(|mm| mm as f32);
                        content.cubic_to(ax, ay, bx, by, x, y)
                    }
                    PathEl::ClosePath => content.close_path(),
                };
            }
            content.stroke();
        }
    }
}

/// Encodes text for Helvetica, which every reader has. Letters that it lacks become their numbers.
fn western(words: &str) -> Vec<u8> {
    encoding_rs::WINDOWS_1252.encode(words).0.into_owned()
}

fn rect([left, foot]: PointMm, [right, top]: PointMm) -> Rect {
    Rect::new(left as f32, foot as f32, right as f32, top as f32)
}
