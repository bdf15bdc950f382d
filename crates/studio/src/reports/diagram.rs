//! A piece's outline with its marks and a rule, drawn to scale.

use eframe::egui::{Align2, Pos2, Rect, Sense, Shape, Stroke, Ui, Vec2, pos2, vec2};
use eigentone_tuning::advice::Diagram;

use crate::theme;

/// The room above an outline for three rows of labels, below it for the rule, and at each side.
const LABELS_PT: f32 = 50.0;
const RULE_PT: f32 = 34.0;
const SIDE_PT: f32 = 20.0;

/// Draws a diagram in all the room that is left. Returns the place under the pointer, in millimetres.
pub(crate) fn ui(ui: &mut Ui, diagram: &Diagram, inches: bool) -> Option<[f64; 2]> {
    let (area, response) =
        theme::canvas_ui(ui, &format!("The piece, seen {}", diagram.view), Sense::hover());
    let painter = ui.painter_at(area);
    let room =
        Rect::from_min_max(area.min + vec2(SIDE_PT, LABELS_PT), area.max - vec2(SIDE_PT, RULE_PT));
    let flipped = |[x, y]: [f64; 2]| pos2(x as f32, -y as f32);
    let whole_mm = Rect::from_points(&diagram.bounds_mm().map(flipped));
    let scale = (room.size() / whole_mm.size()).min_elem().max(1e-3);
    let on_screen = |at_mm: [f64; 2]| room.center() + (flipped(at_mm) - whole_mm.center()) * scale;
    let piece = Rect::from_center_size(room.center(), whole_mm.size() * scale);
    for ring in &diagram.outlines_mm {
        let points = ring.iter().copied().map(on_screen).collect();
        painter.add(Shape::closed_line(points, Stroke::new(1.5, theme::TEXT)));
    }

    let rule_y = piece.bottom() + 14.0;
    painter.hline(piece.x_range(), rule_y, Stroke::new(1.0, theme::FAINT));
    let mut free_from_x = f32::MIN;
    for (mm, label) in diagram.ticks(inches) {
        let x = piece.left() + scale * mm as f32;
        painter.vline(x, rule_y..=rule_y + 4.0, Stroke::new(1.0, theme::FAINT));
        if x > free_from_x {
            let at = pos2(x, rule_y + 5.0);
            free_from_x =
                painter.text(at, Align2::CENTER_TOP, label, theme::SMALL, theme::FAINT).right()
                    + 14.0;
        }
    }

    for (index, mark) in diagram.marks.iter().enumerate() {
        let colour = if mark.is_hold { theme::BLUE } else { theme::AMBER };
        let at = on_screen(mark.at_mm);
        let radii = Vec2::from(mark.radii_mm.map(|mm| (scale * mm as f32).max(5.0)));
        let label_y = piece.top() - 40.0 + 14.0 * (index % 3) as f32;
        painter.with_clip_rect(piece.expand(6.0)).add(Shape::ellipse_filled(
            at,
            radii,
            colour.gamma_multiply(0.6),
        ));
        painter.vline(at.x, label_y..=rule_y, Stroke::new(1.0, colour));
        let (anchor, off) = if at.x > area.right() - 90.0 {
            (Align2::RIGHT_CENTER, -4.0)
        } else {
            (Align2::LEFT_CENTER, 4.0)
        };
        painter.text(pos2(at.x + off, label_y), anchor, &mark.label, theme::BODY, colour);
    }
    let in_mm = |pointer: Pos2| whole_mm.center() + (pointer - room.center()) / scale;
    response
        .hover_pos()
        .filter(|&pointer| piece.expand(8.0).contains(pointer))
        .map(in_mm)
        .map(|at| [at.x.into(), (-at.y).into()])
}
