//! Repeating a hole.

use std::f64::consts::TAU;

use eigentone_model::{Contour, Design, limits};
use eigentone_outline::Region;
use nalgebra::Rotation2;

use crate::figures::holes_of;
use crate::scaling::Transform;
use crate::{Chain, ContourId, Mm};

/// Where the copies of a hole go. Each count includes the hole itself.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Pattern {
    /// Columns to the right and rows upward, a step apart; a negative step goes the other way.
    Grid([usize; 2], Mm),
    /// Copies spaced evenly round the middle of the outline.
    Ring(usize),
}

/// Adds the copies that fit, and counts those that would cross the edge or another hole.
pub fn repeat(design: &mut Design, id: ContourId, pattern: Pattern) -> usize {
    let contours = id.contour(design).zip(ContourId::outline(id.part).contour(design));
    let (Some((hole, outline)), Some(sheet)) = (contours, design.body.sheet_mut()) else {
        return 0;
    };
    let transforms: Vec<_> = match pattern {
        Pattern::Grid([columns, rows], step) => (1..columns * rows)
            .map(|at| {
                Transform::shift(
                    step.component_mul(&Mm::new((at % columns) as f64, (at / columns) as f64)),
                )
            })
            .collect(),
        Pattern::Ring(count) => (1..count)
            .map(|at| {
                Transform::about(
                    Chain::of(&outline).centre(),
                    Rotation2::new(TAU * at as f64 / count as f64).into(),
                )
            })
            .collect(),
    };
    let holes = holes_of(sheet, id.part);
    let mut boxes: Vec<_> = holes.iter().map(|hole| Chain::of(hole).bounds()).collect();
    let mut left_out = 0;
    let whole = Region::new("outline", &outline, &[]);
    // An intricate outline is slow to check, so only copies that come near it are checked against it.
    let is_well_inside = |[low, high]: [Mm; 2]| {
        let centre_m = (low + high) / 2e3;
        whole.as_ref().is_ok_and(|whole| {
            let clear_m = (whole.nearest_boundary(centre_m).0 - centre_m).norm();
            whole.contains(centre_m) && clear_m > 0.6e-3 * (high - low).norm()
        })
    };
    for copy in transforms.iter().map(|transform| transform.of_contour(&hole)) {
        let copy_bounds @ [low, high] = Chain::of(&copy).bounds();
        let is_near = |[other_low, other_high]: &[Mm; 2]| {
            (low - other_high).max() <= 0.01 && (other_low - high).max() <= 0.01
        };
        let near = holes.iter().zip(&boxes).filter(|hole| is_near(hole.1)).map(|hole| hole.0);
        let together: Vec<Contour> = near.chain([&copy]).cloned().collect();
        let is_plain = together.len() == 1 && is_well_inside(copy_bounds);
        if holes.len() < limits::HOLES
            && (is_plain || Region::new("outline", &outline, &together).is_ok())
        {
            holes.push(copy);
            boxes.push(copy_bounds);
        } else {
            left_out += 1;
        }
    }
    left_out
}
