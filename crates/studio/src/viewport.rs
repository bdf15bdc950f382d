//! Between millimetres and the screen.

use eframe::egui::{Pos2, Rect, Vec2, vec2};
use eigentone_sketch::Mm;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Viewport {
    pub(crate) canvas: Rect,
    /// The point at the canvas's middle.
    centre: Mm,
    points_per_mm: f64,
}

impl Viewport {
    /// A viewport in which some bounds fill a share of the canvas.
    pub(crate) fn fitting(canvas: Rect, [low, high]: [Mm; 2], share: f64) -> Self {
        let room = Mm::new(canvas.width().into(), canvas.height().into()).sup(&Mm::repeat(1.0));
        let points_per_mm = share * room.component_div(&(high - low).sup(&Mm::repeat(0.01))).min();
        Self { canvas, centre: (low + high) / 2.0, points_per_mm }
    }

    /// A viewport with room to drag the shape larger, and to show its size and a hint beneath it.
    pub(crate) fn with_margins(canvas: Rect, bounds: [Mm; 2]) -> Self {
        let mut fitted =
            Self { canvas, ..Self::fitting(canvas.shrink2(vec2(0.0, 20.0)), bounds, 0.7) };
        fitted.pan(vec2(0.0, -14.0));
        fitted
    }

    pub(crate) fn on_screen(&self, place: Mm) -> Pos2 {
        let offset = (place - self.centre) * self.points_per_mm;
        self.canvas.center() + vec2(offset.x as f32, -offset.y as f32)
    }

    pub(crate) fn in_mm(&self, place: Pos2) -> Mm {
        let offset = place - self.canvas.center();
        self.centre + Mm::new(offset.x.into(), (-offset.y).into()) / self.points_per_mm
    }

    /// The length that some points of the screen cover.
    pub(crate) fn mm(&self, points: f64) -> f64 {
        points / self.points_per_mm
    }

    pub(crate) fn points(&self, mm: f64) -> f32 {
        (mm * self.points_per_mm) as f32
    }

    pub(crate) fn pan(&mut self, dragged: Vec2) {
        self.centre = self.in_mm(self.canvas.center() - dragged);
    }

    pub(crate) fn zoom(&mut self, about: Pos2, factor: f32) {
        let held = self.in_mm(about);
        self.points_per_mm = (self.points_per_mm * f64::from(factor)).clamp(1e-3, 2e3);
        self.centre += held - self.in_mm(about);
    }

    /// Whether some bounds are wholly in view, and not lost in it.
    pub(crate) fn frames_well(&self, [low, high]: [Mm; 2]) -> bool {
        let seen = Rect::from_two_pos(self.on_screen(low), self.on_screen(high));
        self.canvas.shrink(14.0).contains_rect(seen)
            && (seen.size() / self.canvas.size()).max_elem() > 0.3
    }

    /// The smallest round length that covers some points: 1, 2 or 5 times a power of ten in
    /// millimetres, or a power of two in inches.
    pub(crate) fn step_mm(&self, points: f64, inches: bool) -> f64 {
        let min_mm = self.mm(points);
        let unit = crate::fields::unit_mm(inches);
        if inches {
            return (min_mm / unit).log2().ceil().exp2() * unit;
        }
        let decade = 10_f64.powf(min_mm.log10().floor());
        [1.0, 2.0, 5.0].into_iter().find(|digit| digit * decade >= min_mm).unwrap_or(10.0) * decade
    }
}
