//! A plan's material, supports and masses, painted.

use eframe::egui::{Color32, Mesh, Painter, Shape, Stroke};
use eigentone_model::{Design, Grip};
use eigentone_sketch::{Facing, FixtureMark, Mm, Plan};

use crate::theme;
use crate::viewport::Viewport;

const MATERIAL: Color32 = Color32::from_rgb(52, 60, 73);
const EDGE: Color32 = Color32::from_rgb(196, 206, 220);

pub(crate) struct Drawing {
    pub(crate) plan: Plan,
    /// The design that is drawn.
    pub(super) design: Design,
    triangles: Vec<[Mm; 3]>,
}

impl Drawing {
    pub(crate) fn of(design: &Design, facing: Facing) -> Self {
        let plan = Plan::of(design, facing);
        Self { triangles: plan.triangles(), design: design.clone(), plan }
    }

    pub(super) fn is_profile(&self) -> bool {
        self.design.body.profile().is_some()
    }

    /// The bounds of what is painted, which include a profile's mirror image beyond the axis.
    pub(crate) fn bounds(&self) -> [Mm; 2] {
        let [low, high] = self.plan.bounds;
        [if self.is_profile() { Mm::new(-high.x, low.y) } else { low }, high]
    }

    pub(crate) fn paint(&self, painter: &Painter, viewport: &Viewport) {
        let mirror_image = self.is_profile().then_some((-1.0, 0.45));
        for (side, opacity) in [(1.0, 1.0)].into_iter().chain(mirror_image) {
            let mut mesh = Mesh::default();
            let seen = |point: &Mm| viewport.on_screen(Mm::new(side * point.x, point.y));
            self.triangles.iter().flatten().for_each(|corner| {
                mesh.colored_vertex(seen(corner), MATERIAL.gamma_multiply(opacity))
            });
            mesh.indices = (0..mesh.vertices.len() as u32).collect();
            painter.add(mesh);
            for guide in &self.plan.guides {
                painter.add(Shape::closed_line(
                    guide.iter().map(seen).collect(),
                    Stroke::new(1.0, EDGE.gamma_multiply(0.55)),
                ));
            }
            let openings = self.plan.openings.iter().map(|opening| &opening.1);
            for ring in self.plan.figures.iter().map(|figure| &figure.points).chain(openings) {
                let mut points: Vec<_> = ring.iter().map(seen).collect();
                points.dedup_by(|a, b| a.distance(*b) < 0.3);
                painter.add(Shape::closed_line(
                    points,
                    Stroke::new(1.2, EDGE.gamma_multiply(opacity)),
                ));
            }
        }
        self.plan.marks.iter().for_each(|mark| paint_mark(painter, viewport, mark));
    }
}

/// Paints a support or a mass. A clamp is solid, a pin is open or dashed, and a mass is a weight.
fn paint_mark(painter: &Painter, viewport: &Viewport, mark: &FixtureMark) {
    let points: Vec<_> = mark.points.iter().map(|&point| viewport.on_screen(point)).collect();
    let colour = mark.grip.map_or(theme::BLUE, |_| theme::GREEN);
    let radius = viewport.points(mark.radius_mm).clamp(4.0, 1e4);
    let stroke = Stroke::new(3.0, colour);
    match (&points[..], mark.grip) {
        (&[centre], Some(Grip::Pinned)) => {
            _ = painter.circle_stroke(centre, radius, Stroke::new(1.5, colour))
        }
        (&[centre], _) => _ = painter.circle_filled(centre, radius, colour.gamma_multiply(0.8)),
        // Dashes grow with the zoom, or a close look would need millions.
        (_, Some(Grip::Pinned)) => {
            let dash =
                (points.array_windows().map(|&[a, b]| a.distance(b)).sum::<f32>() / 400.0).max(4.0);
            painter.extend(Shape::dashed_line(&points, stroke, dash, dash));
        }
        _ => _ = painter.line(points, stroke),
    }
}
