//! The sketch's tools, and their icons.

use eframe::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, vec2};
use eigentone_model::{Body, Grip};
use eigentone_sketch::Fixture;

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

/// Each tool, with its name and its instructions.
pub(super) const TOOLS: [(Tool, &str, &str); 10] = [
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
    pub(super) fn instructions(self) -> &'static str {
        TOOLS.iter().find(|tool| tool.0 == self).map_or("", |tool| tool.2)
    }

    pub(super) fn applies_to(self, body: &Body) -> bool {
        match self {
            Self::Select => true,
            Self::Fix(_) => body.has_shape(),
            Self::Tongue => body.sheet().is_some(),
            Self::Circle if body.tunnels().is_some() => true,
            _ => body.sheet().is_some() || body.profile().is_some(),
        }
    }

    pub(super) fn paint(self, painter: &Painter, icon: Rect, colour: Color32) {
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
