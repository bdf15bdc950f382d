//! The sketch's tools, and the bar that picks them.

use eframe::egui::{
    Color32, Painter, Pos2, Rect, Role as Widget, Sense, Shape, Stroke, Ui, WidgetInfo, vec2,
};
use eigentone_model::{Body, Grip};
use eigentone_sketch::{Facing, Fixture, Role};

use super::Sketch;
use crate::theme;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tool {
    Select,
    Rectangle,
    Circle,
    Polygon,
    Curve,
    Slit,
    Tongue,
    Fix(Fixture),
}

/// Each with its name, and how it is used.
const TOOLS: [(Tool, &str, &str); 10] = [
    (Tool::Select, "Select", "Drag a point, a side or a hole. Double-click a side to add a point."),
    (Tool::Rectangle, "Rectangle", "Drag from corner to corner"),
    (Tool::Circle, "Circle", "Drag from the centre"),
    (Tool::Polygon, "Polygon", "Click each corner, and the last again to finish"),
    (Tool::Curve, "Smooth curve", "Click points on the curve, and the last again to finish"),
    (Tool::Slit, "Slit", "Drag along the cut; it may start outside the edge"),
    (Tool::Tongue, "Tongue", "Drag from its root to its tip"),
    (Tool::Fix(Fixture::Hold(Grip::Clamped)), "Clamp", "Click a side or a spot to hold it fast"),
    (
        Tool::Fix(Fixture::Hold(Grip::Pinned)),
        "Pin",
        "Click a side or a spot to hold it, free to turn",
    ),
    (Tool::Fix(Fixture::Mass), "Mass", "Click a spot to add a weight"),
];

impl Tool {
    pub(super) fn advice(self) -> &'static str {
        TOOLS.iter().find(|tool| tool.0 == self).map_or("", |tool| tool.2)
    }

    pub(super) fn serves(self, body: &Body) -> bool {
        match (self, body) {
            (Self::Tongue, _) => body.sheet().is_some(),
            (Self::Select, _) | (Self::Circle, Body::Solid(_)) | (_, Body::Revolved(_)) => true,
            (Self::Fix(_), _) => body.has_shape(),
            _ => body.sheet().is_some(),
        }
    }

    fn paint(self, painter: &Painter, icon: Rect, colour: Color32) {
        let stroke = Stroke::new(1.3, colour);
        let at = |&[x, y]: &[f32; 2]| icon.center() + vec2(x, y);
        let path = |points: &[[f32; 2]]| points.iter().map(at).collect::<Vec<Pos2>>();
        let closed =
            |points: &[[f32; 2]]| _ = painter.add(Shape::closed_line(path(points), stroke));
        let ground = || painter.line(path(&[[-7.0, 6.0], [7.0, 6.0]]), stroke);
        match self {
            Self::Select => closed(&[[-4.0, -7.0], [6.0, 2.0], [0.0, 2.5], [-4.0, 7.0]]),
            Self::Rectangle => closed(&[[-7.0, -5.0], [7.0, -5.0], [7.0, 5.0], [-7.0, 5.0]]),
            Self::Circle => _ = painter.circle_stroke(icon.center(), 6.0, stroke),
            Self::Polygon => {
                closed(&[[-1.0, -7.0], [7.0, -2.0], [4.0, 6.0], [-5.0, 6.0], [-7.0, -1.0]])
            }
            Self::Curve => {
                let lobed = |angle: f32| {
                    [angle.cos(), angle.sin()]
                        .map(|way| way * (6.0 + 1.3 * (3.0 * angle + 1.0).sin()))
                };
                closed(
                    &(0..30)
                        .map(|step| lobed(step as f32 / 30.0 * std::f32::consts::TAU))
                        .collect::<Vec<_>>(),
                );
            }
            Self::Tongue => closed(&[
                [-6.0, 7.0],
                [-6.0, -7.0],
                [6.0, -7.0],
                [6.0, 7.0],
                [3.0, 7.0],
                [3.0, -4.0],
                [-3.0, -4.0],
                [-3.0, 7.0],
            ]),
            Self::Slit => closed(&[[-7.0, 4.5], [4.5, -7.0], [7.0, -4.5], [-4.5, 7.0]]),
            Self::Fix(Fixture::Hold(Grip::Clamped)) => {
                painter.rect_filled(
                    Rect::from_two_pos(at(&[-7.0, -7.0]), at(&[-3.0, 7.0])),
                    0.0,
                    colour,
                );
                painter.line(path(&[[-3.0, 0.0], [7.0, 0.0]]), stroke);
            }
            Self::Fix(Fixture::Hold(Grip::Pinned)) => {
                closed(&[[0.0, -5.0], [5.0, 3.0], [-5.0, 3.0]]);
                ground();
            }
            Self::Fix(Fixture::Mass) => {
                painter.circle_filled(at(&[0.0, 0.5]), 5.0, colour);
                ground();
            }
        }
    }
}

impl Sketch {
    pub(super) fn toolbar_ui(&mut self, ui: &mut Ui, body: &Body) {
        for (tool, name, advice) in TOOLS.into_iter().filter(|tool| tool.0.serves(body)) {
            let (icon, response) = ui.allocate_exact_size(vec2(26.0, 22.0), Sense::click());
            response.widget_info(|| {
                WidgetInfo::selected(Widget::Button, true, self.tool == tool, name)
            });
            let look = ui.style().interact_selectable(&response, self.tool == tool);
            if self.tool == tool || response.hovered() || response.has_focus() {
                ui.painter().rect_filled(icon, 5.0, look.weak_bg_fill);
            }
            tool.paint(ui.painter(), icon, look.fg_stroke.color);
            if response.on_hover_text(format!("{name}: {}", advice.to_lowercase())).clicked() {
                (self.tool, self.points) = (tool, Vec::new());
                self.face(if matches!(tool, Tool::Fix(_)) {
                    Facing::of_fixtures(body)
                } else {
                    self.facing
                });
            }
        }
        if let facings @ [_, _, ..] = Facing::all_for(body) {
            ui.add_space(8.0);
            for &facing in facings {
                if ui
                    .selectable_label(
                        self.facing == facing,
                        ["Top", "Side", "End"][facing as usize],
                    )
                    .clicked()
                {
                    self.face(facing);
                }
            }
        }
        theme::next_row_ui(ui);

        if !matches!(body, Body::Revolved(_)) {
            ui.toggle_value(&mut self.is_mirrored, "Mirror")
                .on_hover_text("Make each edit on both sides of the middle");
        }
        ui.toggle_value(&mut self.snaps, "Snap")
            .on_hover_text("Snap to the grid and into line with other points; hold Alt not to");
        if matches!(self.tool, Tool::Select | Tool::Fix(_) | Tool::Slit | Tool::Tongue)
            || matches!(body, Body::Solid(_))
        {
            self.viewport.take_if(|_| {
                ui.button("Fit").on_hover_text("Bring the whole shape into view").clicked()
            });
            return;
        }
        ui.add_space(8.0);
        ui.selectable_value(&mut self.role, Role::Cut, "Cut")
            .on_hover_text("A hole, or a notch where it crosses the edge");
        ui.selectable_value(&mut self.role, Role::Outline, "Outline")
            .on_hover_text("The body's new shape");
        if body.sheet().is_some() {
            ui.selectable_value(&mut self.role, Role::Part, "Part")
                .on_hover_text("Another piece, which rings on its own");
        }
    }
}
