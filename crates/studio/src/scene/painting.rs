//! The things, lit by how loud they ring.

use eframe::egui::{Align2, Color32, Painter, Pos2, Rect, Rgba, Shape, Stroke, StrokeKind, vec2};
use eigentone_model::{Note, Thing, ThingKind};
use eigentone_scene::{Pose, ThingState, Timbre};
use eigentone_sketch::Mm;
use nalgebra::Rotation2;

use super::state::{Drag, SceneWorkspace, TOOLS};
use crate::fields::length_text;
use crate::render::finish::Finish;
use crate::theme;
use crate::viewport::Viewport;

/// A thing glows from this far below full scale.
const GLOW_DB: f64 = 54.0;

impl SceneWorkspace {
    pub(super) fn paint(
        &self,
        painter: &Painter,
        viewport: Viewport,
        pointer: Option<Pos2>,
        inches: bool,
    ) {
        let size_mm @ [width_mm, _] = self.document.contents.size_mm;
        let frame =
            Rect::from_two_pos(viewport.on_screen(Mm::zeros()), viewport.on_screen(size_mm.into()));
        painter.rect_filled(painter.clip_rect(), 0.0, theme::CANVAS);
        painter.rect_stroke(frame, 6.0, Stroke::new(1.0, theme::BORDER), StrokeKind::Outside);

        theme::caption(
            painter,
            frame.left_bottom() + vec2(8.0, -6.0),
            Align2::LEFT_BOTTOM,
            "Left ear",
        );
        let right = format!("Right ear, {}", length_text(width_mm, inches));
        theme::caption(
            painter,
            frame.right_bottom() + vec2(-8.0, -6.0),
            Align2::RIGHT_BOTTOM,
            &right,
        );

        for (index, ((thing, timbre), &ThingState { pose, level })) in
            self.snapshot.solved.things().zip(&self.snapshot.things).enumerate()
        {
            let is_selected = self.selected == Some(index);
            if pose.is_none() || (is_selected && !thing.is_fixed()) {
                let stroke = Stroke::new(
                    1.0,
                    if is_selected { theme::BLUE } else { theme::FAINT.gamma_multiply(0.4) },
                );
                painter.add(shape(
                    thing,
                    timbre,
                    Pose::initial(thing, timbre.size_mm),
                    viewport,
                    Color32::TRANSPARENT,
                    stroke,
                ));
            }
            if let Some(pose) = pose {
                paint_thing(painter, viewport, thing, timbre, pose, level, is_selected);
            }
        }
        if let Some((Drag::Adding(from), to)) = self.drag.zip(pointer) {
            painter.line_segment([viewport.on_screen(from), to], Stroke::new(1.5, theme::AMBER));
            theme::strike_mark(painter, viewport.on_screen(from));
        }
        let status =
            format!("{:.1} s   Collisions: {}", self.snapshot.time_s, self.snapshot.collisions);
        theme::caption(
            painter,
            painter.clip_rect().right_top() + vec2(-10.0, 4.0),
            Align2::RIGHT_TOP,
            status,
        );
        let advice = format!(
            "{}. Drag a thing to move it or, while it plays, to throw it.",
            TOOLS.iter().find(|tool| tool.0 == self.tool).map_or("", |tool| tool.2)
        );
        match &self.fault {
            Some(fault) => theme::hint(painter, fault, theme::RED),
            None if self.solved.is_none() => theme::hint(painter, "Solving…", theme::AMBER),
            None => theme::hint(painter, &advice, theme::FAINT),
        }
    }
}

fn paint_thing(
    painter: &Painter,
    viewport: Viewport,
    thing: &Thing,
    timbre: &Timbre,
    pose: Pose,
    level: f64,
    is_selected: bool,
) {
    let middle = Mm::from(pose.at_mm);
    let turn = Rotation2::new(pose.angle_rad);
    let along = |share: f64| viewport.on_screen(middle + turn * Mm::x() * share * timbre.size_mm);
    if thing.cord_mm().is_some() {
        let hook = viewport.on_screen(thing.at_mm.into());
        painter.line_segment([hook, along(-0.5)], Stroke::new(1.0, theme::FAINT));
        painter.circle_filled(hook, 2.5, theme::FAINT);
    }
    let glow = (1.0 + 20.0 * level.log10() / GLOW_DB).clamp(0.0, 1.0) as f32;
    let [red, green, blue] = Finish::of(Some(&thing.material()), None).colour;
    let fill = Color32::from(Rgba::from_rgb(red, green, blue)).lerp_to_gamma(theme::AMBER, glow);
    let halo = Stroke::new(10.0 * glow, theme::AMBER.gamma_multiply(0.18));
    painter.add(shape(thing, timbre, pose, viewport, Color32::TRANSPARENT, halo));
    let edge = if is_selected { Stroke::new(1.5, theme::BLUE) } else { Stroke::NONE };
    painter.add(shape(thing, timbre, pose, viewport, fill, edge));
    if thing.kind == ThingKind::Ball {
        painter.circle_filled(along(0.25), viewport.points(timbre.size_mm / 10.0), theme::TEXT);
    } else if let Some(hz) = timbre.hz.filter(|_| thing.kind != ThingKind::Ramp) {
        let name = thing.design.as_ref().and_then(|design| design.name.as_deref());
        let foot = if thing.cord_mm().is_some() {
            along(0.5)
        } else {
            along(0.0) + vec2(0.0, viewport.points(timbre.thickness_mm / 2.0))
        };
        theme::caption(
            painter,
            foot + vec2(0.0, 5.0),
            Align2::CENTER_TOP,
            name.map_or(pitch_text(hz), |name| {
                format!("{}, {}", theme::shortened(name, 24), pitch_text(hz))
            }),
        );
    }
}

fn shape(
    thing: &Thing,
    timbre: &Timbre,
    pose: Pose,
    viewport: Viewport,
    fill: Color32,
    stroke: Stroke,
) -> Shape {
    let middle = Mm::from(pose.at_mm);
    let half = Mm::new(timbre.size_mm, timbre.thickness_mm.max(viewport.mm(2.0))) / 2.0;
    if thing.kind == ThingKind::Ball {
        let center = viewport.on_screen(middle);
        let radius = viewport.points(half.x);
        return eframe::epaint::CircleShape { center, radius, fill, stroke }.into();
    }
    let corner = |signs: [f64; 2]| {
        viewport.on_screen(
            middle + Rotation2::new(pose.angle_rad) * half.component_mul(&Mm::from(signs)),
        )
    };
    Shape::convex_polygon(
        [[-1.0, 1.0], [1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]].map(corner).into(),
        fill,
        stroke,
    )
}

/// A pitch as a note's name, with the cents from it if they are more than one.
pub(super) fn pitch_text(hz: f64) -> String {
    let (note, off) = Note::naming(hz);
    if off.abs() <= 1.0 { note.to_string() } else { format!("{note} {off:+.0}") }
}
