//! One line, arc or cubic curve, by a parameter that runs from 0 to 1.

use eigentone_model::Segment;

use crate::flatten::turn_of_cubic;
use crate::{Point, on_arc, on_cubic};

/// No chord of a curve turns by much more than this, 15°, however small the curve is.
const MAX_TURN: f64 = 0.26;
const MAX_STEPS: f64 = 2000.0;

/// A segment with the place where it starts.
#[derive(Debug, Clone, Copy)]
pub(super) struct Curve {
    pub(super) from: Point,
    pub(super) segment: Segment,
}

impl Curve {
    pub(super) fn to(&self) -> Point {
        self.segment.to_mm.into()
    }

    /// The bulge of an arc, or zero for any other curve.
    pub(super) fn bulge(&self) -> f64 {
        self.segment.bulge.filter(|bulge| bulge.abs() > 1e-9).unwrap_or(0.0)
    }

    pub(super) fn is_straight(&self) -> bool {
        self.bulge() == 0.0 && self.segment.controls_mm.is_none()
    }

    fn controls(&self) -> Option<[Point; 4]> {
        let [first, second] = self.segment.controls_mm?;
        Some([self.from, first.into(), second.into(), self.to()])
    }

    /// A parameter outside 0 to 1 continues the curve.
    pub(super) fn at(&self, share: f64) -> Point {
        match self.controls() {
            _ if share == 1.0 => self.to(),
            Some(controls) => on_cubic(controls, share),
            None if self.is_straight() => self.from.lerp(&self.to(), share),
            None => on_arc(self.from, self.to(), self.bulge(), share),
        }
    }

    /// The derivative of [`Self::at`].
    pub(super) fn velocity(&self, share: f64) -> Point {
        if let Some([a, b, c, d]) = self.controls() {
            return (b - a).lerp(&(c - b), share).lerp(&(c - b).lerp(&(d - c), share), share) * 3.0;
        }
        let half_turn = 2.0 * self.bulge().atan();
        let stretch = if half_turn == 0.0 { 1.0 } else { half_turn / half_turn.sin() };
        nalgebra::Rotation2::new((2.0 * share - 1.0) * half_turn)
            * (self.to() - self.from)
            * stretch
    }

    /// The parameter, near `guess`, at which it comes nearest to a point. By Gauss–Newton steps.
    pub(super) fn share_near(&self, point: Point, guess: f64) -> f64 {
        let miss = |share: f64| (point - self.at(share)).norm();
        let mut share = guess;
        for _ in 0..4 {
            let velocity = self.velocity(share);
            let next = share + (point - self.at(share)).dot(&velocity) / velocity.norm_squared();
            if (next - guess).abs() < 0.5 && miss(next) < miss(share) {
                share = next;
            }
        }
        share
    }

    /// The number of even steps that keep the curve's chords within `sag` of it.
    pub(super) fn steps(&self, sag: f64) -> usize {
        // A chord over a step h leaves a curve by at most h²·max|x″|/8.
        let steps = |turn: f64, acceleration: f64| {
            (turn / MAX_TURN).max((acceleration / (8.0 * sag)).sqrt()).ceil().clamp(1.0, MAX_STEPS)
        };
        match self.controls() {
            Some([a, b, c, d]) => {
                let turn = turn_of_cubic([a, b, c, d], 0.0);
                steps(turn, 6.0 * (a - 2.0 * b + c).norm().max((b - 2.0 * c + d).norm())) as usize
            }
            None if self.is_straight() => 1,
            None => {
                let turn = 4.0 * self.bulge().atan().abs();
                steps(turn, turn * self.velocity(0.0).norm()) as usize
            }
        }
        .max(1)
    }
}
