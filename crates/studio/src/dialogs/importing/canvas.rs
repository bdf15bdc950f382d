//! The picture of a drawing: what is taken, left out and healed, and where a fault lies.

use eframe::egui::{
    Color32, CursorIcon, Mesh, Painter, Pos2, Rect, Role as Widget, Sense, Shape, Stroke, Ui, Vec2,
    WidgetInfo,
};
use eigentone_sketch::Mm;
use eigentone_workflow::import::{Preview, Role};

use crate::theme;
use crate::viewport::Viewport;

/// The share of the canvas that the drawing fills at first.
const FILL: f64 = 0.85;
/// A click this many points from a line picks it.
const PICK_RADIUS_PT: f64 = 8.0;
/// A repair or a fault that is smaller than this many points is ringed.
const RING_RADIUS_PT: f32 = 6.0;
/// A larger drawing is thinned to about this many points, so that a frame stays quick.
const MAX_POINTS: usize = 60_000;

/// The lines and triangles to paint, which are prepared off the window's thread.
pub(super) struct Picture {
    /// The drawing's lines, in the order in which they are painted.
    lines: Vec<(Role, Vec<Mm>)>,
    triangles: Vec<[Mm; 3]>,
    bounds: [Mm; 2],
}

/// The view of the drawing, which stays as it is while contours are clicked.
#[derive(Default)]
pub(super) struct Canvas {
    bounds: Option<[Mm; 2]>,
    /// The viewport, once the user has zoomed or panned.
    viewport: Option<Viewport>,
}

/// A click on the drawing, and how far from it a line is still picked.
pub(super) struct Click {
    pub(super) at_mm: Mm,
    pub(super) reach_mm: f64,
}

impl Picture {
    pub(super) fn new(preview: &Preview) -> Self {
        let marks = &preview.findings.marks;
        let stride = marks.iter().map(|mark| mark.points_mm.len()).sum::<usize>() / MAX_POINTS + 1;
        let thinned = |points: &[Mm]| {
            // A shape of a few corners keeps them all.
            let stride = stride.min(points.len() / 8).max(1);
            points.iter().step_by(stride).chain(points.last()).copied().collect()
        };
        let mut lines: Vec<_> =
            marks.iter().map(|mark| (mark.role, thinned(&mark.points_mm))).collect();
        lines.sort_by_key(|(role, _)| match role {
            Role::LeftOut(_) => 0,
            Role::Edge | Role::Line => 1,
            Role::Axis | Role::Healed(_) => 2,
            Role::Fault => 3,
        });
        lines.drain(..lines.len().saturating_sub(MAX_POINTS / 3));
        let triangles = if stride == 1 { preview.triangles_mm() } else { Vec::new() };
        Self { lines, triangles, bounds: preview.bounds_mm() }
    }

    fn paint(&self, painter: &Painter, viewport: &Viewport) {
        let mut material = Mesh::default();
        for &corner in self.triangles.as_flattened() {
            material.colored_vertex(viewport.on_screen(corner), theme::AMBER.gamma_multiply(0.22));
        }
        material.indices.extend(0..material.vertices.len() as u32);
        painter.add(material);
        for (role, points) in &self.lines {
            let mut points: Vec<Pos2> =
                points.iter().map(|&point| viewport.on_screen(point)).collect();
            let extent = Rect::from_points(&points);
            let stroke = stroke(*role);
            if extent.size().max_elem() < RING_RADIUS_PT && !matches!(role, Role::Edge | Role::Line)
            {
                painter.circle_stroke(extent.center(), RING_RADIUS_PT, stroke);
            } else if extent.intersects(viewport.canvas) {
                points.dedup_by(|next, last| next.distance(*last) < 0.5);
                painter.add(Shape::line(points, stroke));
            }
        }
    }
}

fn stroke(role: Role) -> Stroke {
    let (width, colour): (f32, Color32) = match role {
        Role::LeftOut(_) => (1.0, theme::FAINT.gamma_multiply(0.5)),
        Role::Edge => (1.5, theme::AMBER),
        Role::Line => (1.5, theme::TEXT),
        Role::Axis => (1.5, theme::GREEN),
        Role::Healed(_) => (2.0, theme::BLUE),
        Role::Fault => (2.5, theme::RED),
    };
    Stroke::new(width, colour)
}

impl Canvas {
    /// Shows the picture, and returns any click on it.
    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        size: Vec2,
        picture: Option<&Picture>,
    ) -> Option<Click> {
        let (response, painter) = ui.allocate_painter(size, Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Widget::Canvas, true, "The drawing"));
        painter.rect_filled(response.rect, 6, theme::CANVAS);
        let picture = picture?;
        let fitted =
            Viewport::fitting(response.rect, *self.bounds.get_or_insert(picture.bounds), FILL);
        let mut viewport = self.viewport.unwrap_or(fitted);
        viewport.canvas = response.rect;
        let zoom =
            ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 200.0).exp());
        if let Some(pointer) = response.hover_pos().filter(|_| zoom != 1.0 || response.dragged()) {
            viewport.zoom(pointer, zoom);
            viewport.pan(response.drag_delta());
            self.viewport = Some(viewport);
        }
        picture.paint(&painter, &viewport);
        theme::hint(
            &painter,
            "Click a line to leave it out, or a grey one to take it. Scroll to zoom.",
            theme::FAINT,
        );
        let clicked = response.interact_pointer_pos().filter(|_| response.clicked());
        response.on_hover_cursor(CursorIcon::Crosshair);
        Some(Click { at_mm: viewport.in_mm(clicked?), reach_mm: viewport.mm(PICK_RADIUS_PT) })
    }
}
