//! All that is painted on the sketch: the grid, the shape, its handles, its size and its faults.

use eframe::egui::{Align2, Color32, Painter, Rect, Shape, Stroke, StrokeKind, Vec2, pos2, vec2};
use eigentone_model::Invalid;
use eigentone_sketch::{Chain, Facing, FormHandle, Handle, Mm, Plan};
use itertools::Itertools;

use super::drawing::Drawing;
use super::gestures::node_of;
use super::input::SketchInput;
use super::state::Sketch;
use super::tools::Tool;
use crate::fields::length_text;
use crate::session::Session;
use crate::theme;
use crate::viewport::Viewport;

/// The least space between lines of the grid, in points.
const MIN_GRID_SPACING_PT: f64 = 14.0;

struct SketchPainter<'a> {
    painter: &'a Painter,
    viewport: &'a Viewport,
    plan: &'a Plan,
}

impl Sketch {
    pub(super) fn paint(&self, frame: &SketchInput<'_>, session: &Session) {
        let (Some(drawing @ Drawing { plan, .. }), Some(viewport)) =
            (&self.drawing, &self.viewport)
        else {
            return;
        };
        let painter = &frame.ui.painter_at(viewport.canvas);
        let canvas = SketchPainter { painter, viewport, plan };
        painter.rect_filled(viewport.canvas, 0.0, theme::CANVAS);
        canvas.grid(frame.inches);
        drawing.paint(painter, viewport);
        canvas.size(frame.inches);
        canvas.grain(drawing);
        let part = self.selected.and_then(Handle::figure).unwrap_or_default().part;
        let axis = if drawing.is_profile() {
            Some(0.0)
        } else {
            plan.mirror_x(part).filter(|_| self.is_mirrored)
        };
        if let Some(x) = axis.map(|x| viewport.on_screen(Mm::x() * x).x) {
            let ends = [pos2(x, viewport.canvas.top()), pos2(x, viewport.canvas.bottom())];
            painter.extend(Shape::dashed_line(
                &ends,
                Stroke::new(1.0, theme::BLUE.gamma_multiply(0.7)),
                8.0,
                5.0,
            ));
        }
        if let Some([position_m, _]) =
            session.instrument.as_ref().and_then(|instrument| instrument.strike_arrow())
        {
            theme::strike_mark(painter, viewport.on_screen(plan.project(position_m)));
        }

        if self.is_locked {
            return theme::hint(painter, "A proposal; accept it to edit it", theme::TEXT);
        } else if self.tool == Tool::Select {
            self.paint_handles(&canvas, frame);
        } else {
            self.paint_stroke(&canvas, frame, drawing);
        }
        match &session.fault {
            Some(fault) => canvas.fault(fault, drawing),
            None if self.tool != Tool::Select => {
                theme::hint(painter, self.tool.instructions(), theme::TEXT)
            }
            None if !self.has_dragged => {
                theme::hint(painter, "Drag a handle to change the pitch", theme::AMBER)
            }
            None => {}
        }
    }

    fn paint_handles(&self, canvas: &SketchPainter<'_>, frame: &SketchInput<'_>) {
        let hovered = self
            .drag
            .as_ref()
            .map(|drag| drag.handle)
            .or_else(|| self.pick(frame, frame.pointer()?));
        for (handle, colour) in [(hovered, theme::TEXT), (self.selected, theme::AMBER)] {
            match handle.and_then(|handle| Some((handle, canvas.plan.figure(handle.figure()?)?))) {
                Some((Handle::Side(_, piece), figure)) => {
                    if let Some(piece) = figure.chain.0.get(piece) {
                        canvas.line(piece.points(), Stroke::new(2.5, colour));
                    }
                }
                Some((Handle::Whole(_), figure)) => {
                    canvas.ring(&figure.points, Stroke::new(2.0, colour))
                }
                _ => {}
            }
        }
        for &(handle, place) in
            canvas.plan.handles.iter().filter(|found| self.is_shown(canvas.plan, found.0))
        {
            let at = canvas.viewport.on_screen(place);
            let is_lit = [hovered, self.selected].contains(&Some(handle));
            let radius = if is_lit { 5.5 } else { 4.0 };
            let ring = Stroke::new(1.5, theme::AMBER);
            let fill = if self.selected == Some(handle) { theme::AMBER } else { theme::CANVAS };
            match handle {
                Handle::Support(_) | Handle::Mass(_) if !is_lit => {}
                // Another drag can push it off the canvas.
                Handle::Scale if self.drag.is_some() && !is_lit => {}
                Handle::Extent(_) | Handle::Scale => {
                    canvas.painter.rect(
                        Rect::from_center_size(at, Vec2::splat(2.0 * radius + 1.0)),
                        1.0,
                        fill,
                        ring,
                        StrokeKind::Middle,
                    );
                    if handle == Handle::Scale {
                        theme::caption(
                            canvas.painter,
                            at - vec2(0.0, 7.0),
                            Align2::CENTER_BOTTOM,
                            "scale",
                        );
                    }
                }
                Handle::Form(point)
                    if let Some(mm) = self
                        .drawing
                        .as_ref()
                        .and_then(|drawing| point.hidden_mm(drawing.design.body.form()?)) =>
                {
                    canvas.painter.circle(at, radius, fill, ring);
                    let figure = eigentone_model::length::number(mm, frame.inches, 1);
                    let (shift, align, text) = match point {
                        FormHandle::Arch(_) => (-7.0, Align2::CENTER_BOTTOM, figure + " high"),
                        _ => (7.0, Align2::CENTER_TOP, figure),
                    };
                    theme::caption(canvas.painter, at + vec2(0.0, shift), align, text);
                }
                Handle::Control(id, piece, end) => {
                    let node =
                        canvas.plan.place(Handle::Point(id, node_of(canvas.plan, id, piece, end)));
                    canvas.line(node.into_iter().chain([place]), Stroke::new(1.0, theme::BLUE));
                    canvas.painter.circle_filled(at, radius - 0.5, theme::BLUE);
                }
                _ => _ = canvas.painter.circle(at, radius, fill, ring),
            }
        }
    }

    /// Paints the shape that is being drawn, as it would be if the pointer ended it now.
    fn paint_stroke(&self, canvas: &SketchPainter<'_>, frame: &SketchInput<'_>, drawing: &Drawing) {
        let pointer =
            frame.pointer().map(|pointer| self.snapped(frame, canvas.plan, pointer, None));
        let points: Vec<_> = self.points.iter().copied().chain(pointer).collect();
        let stroke = Stroke::new(1.5, theme::AMBER);
        if let Some((shape, role, part)) = self.stroke(&drawing.design.body, &points) {
            let contours =
                shape.contours(role, canvas.plan.mirror_x(part).filter(|_| self.is_mirrored));
            contours.iter().for_each(|contour| canvas.ring(&Chain::of(contour).points(), stroke));
            if contours.is_empty() {
                canvas.line(points.iter().copied(), stroke);
            }
        }
        points.iter().for_each(|&point| {
            _ = canvas.painter.circle_filled(canvas.viewport.on_screen(point), 3.0, theme::AMBER)
        });
        if let Some(pointer) = pointer {
            let text = [pointer.x, pointer.y]
                .map(|mm| length_text((mm * 100.0).round() / 100.0, frame.inches))
                .join(", ");
            theme::caption(
                canvas.painter,
                canvas.viewport.canvas.right_top() + vec2(-10.0, 4.0),
                Align2::RIGHT_TOP,
                text,
            );
        }
    }
}

impl SketchPainter<'_> {
    fn line(&self, points: impl Iterator<Item = Mm>, stroke: Stroke) {
        self.painter.line(points.map(|point| self.viewport.on_screen(point)).collect(), stroke);
    }

    fn ring(&self, points: &[Mm], stroke: Stroke) {
        self.line(points.iter().chain(points.first()).copied(), stroke);
    }

    fn grid(&self, inches: bool) {
        let canvas = self.viewport.canvas;
        let step = self.viewport.step_mm(MIN_GRID_SPACING_PT, inches);
        let [low, high] =
            [canvas.left_bottom(), canvas.right_top()].map(|corner| self.viewport.in_mm(corner));
        for axis in 0..2 {
            for line in (low[axis] / step).ceil() as i64..=(high[axis] / step).floor() as i64 {
                let strength = if line % if inches { 4 } else { 5 } == 0 { 0.55 } else { 0.22 };
                let ends = [low, high].map(|end| {
                    Mm::from_fn(|row, _| if row == axis { line as f64 * step } else { end[row] })
                });
                self.line(
                    ends.into_iter(),
                    Stroke::new(1.0, theme::CANVAS.lerp_to_gamma(theme::BORDER, strength)),
                );
            }
        }
        let text = format!("Grid {}", length_text(step, inches));
        theme::caption(self.painter, canvas.left_top() + vec2(10.0, 4.0), Align2::LEFT_TOP, text);
    }

    /// Paints the width under the shape, and the height beside it.
    fn size(&self, inches: bool) {
        let [low, high] = self.plan.bounds;
        let seen = Rect::from_two_pos(self.viewport.on_screen(low), self.viewport.on_screen(high));
        let stroke = Stroke::new(1.0, theme::BORDER);
        let text = |mm: f64| {
            self.painter.layout_no_wrap(
                length_text((mm * 100.0).round() / 100.0, inches),
                theme::SMALL,
                theme::FAINT,
            )
        };
        let width = text(high.x - low.x);
        let height = text(high.y - low.y);
        let outer = seen.expand(14.0);
        self.painter.hline(seen.x_range(), outer.bottom(), stroke);
        self.painter.vline(outer.left(), seen.y_range(), stroke);
        let upright = outer.left_center() + vec2(-height.size().y - 1.0, height.size().x / 2.0);
        self.painter.galley(
            outer.center_bottom() + vec2(-width.size().x / 2.0, 1.0),
            width,
            theme::FAINT,
        );
        self.painter.add(
            eframe::epaint::TextShape::new(upright, height, theme::FAINT)
                .with_angle(-std::f32::consts::FRAC_PI_2),
        );
    }

    /// Paints a double arrow along wood's grain.
    fn grain(&self, Drawing { design, .. }: &Drawing) {
        let is_wood = design.has_grain();
        if is_wood && self.plan.facing == Facing::Top {
            let centre = self.viewport.canvas.left_top() + vec2(28.0, 42.0);
            let angle = design.grain_deg.unwrap_or(0.0).to_radians();
            for side in [-17.0, 17.0] {
                self.painter.arrow(
                    centre,
                    Vec2::angled(-angle as f32) * side,
                    Stroke::new(1.2, theme::FAINT),
                );
            }
            theme::caption(self.painter, centre + vec2(22.0, 0.0), Align2::LEFT_CENTER, "grain");
        }
    }

    /// Marks the contour or the fixture that a fault names, and its place.
    fn fault(&self, fault: &Invalid, Drawing { design, .. }: &Drawing) {
        let stroke = Stroke::new(2.0, theme::RED);
        let figures = self
            .plan
            .figures
            .iter()
            .filter(|figure| fault.field.starts_with(&figure.id.field(design)));
        figures.for_each(|figure| self.ring(&figure.points, stroke));
        let names = |handle: Handle| match handle {
            Handle::Support(index) => fault.field.starts_with(&format!("supports[{index}]")),
            Handle::Mass(index) => fault.field.starts_with(&format!("masses[{index}]")),
            _ => false,
        };
        let fixtures = self.plan.handles.iter().filter(|found| names(found.0)).map(|found| found.1);
        for place in fixtures.chain(fault.at_mm.map(Mm::from)) {
            self.painter.circle(
                self.viewport.on_screen(place),
                11.0,
                Color32::from_rgba_unmultiplied(255, 112, 102, 60),
                stroke,
            );
        }
        theme::hint(self.painter, &in_words(fault), theme::RED);
    }
}

/// A fault, with its fields named as the studio names them: `holes[0]` is "hole 1".
fn in_words(fault: &Invalid) -> String {
    let field =
        fault.field.strip_prefix("body.").unwrap_or(&fault.field).trim_end_matches(".at_mm");
    let plain = |word: &str| {
        let Some((list, rest)) = word.split_once('[') else {
            return word.trim_end_matches("_mm").replace('_', " ");
        };
        let (index, after) = rest.split_once(']').unwrap_or((rest, ""));
        let one = if list == "masses" { "mass" } else { list.trim_end_matches('s') };
        index.parse::<usize>().map_or(word.into(), |index| format!("{one} {}{after}", index + 1))
    };
    let [field, cause] = [(field, '.'), (&*fault.cause, ' ')]
        .map(|(text, between)| text.split(between).map(plain).join(" "));
    let sentence = format!("{field}: {cause}");
    theme::capitalised(sentence.trim_start_matches(": "))
}
