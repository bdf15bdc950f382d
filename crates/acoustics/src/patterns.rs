//! The ways in which a field can repeat over a hull's images. Each has a small problem of its own.

use std::f64::consts::{PI, TAU};

use eigentone_geometry::Symmetry;
use nalgebra::Vector3;

/// A factor for each image.
pub(crate) struct Pattern {
    /// Patterns of one class share a matrix. Under turns it is the number of waves round.
    pub(crate) class: usize,
    /// The factor on each image, as a vector of unit length.
    pub(crate) factors: Vec<f64>,
}

/// A symmetry's patterns: as many as there are images, and at right angles to each other.
pub(crate) fn patterns(symmetry: Symmetry) -> Vec<Pattern> {
    let count = symmetry.count();
    let pattern = |class: usize, lag: f64| {
        let factors: Vec<_> = (0..count).map(|image| factor(symmetry, class, image, lag)).collect();
        let length = factors.iter().map(|factor| factor * factor).sum::<f64>().sqrt();
        Pattern { class, factors: factors.iter().map(|factor| factor / length).collect() }
    };
    match symmetry {
        Symmetry::Mirrors(_) => (0..count).map(|class| pattern(class, 0.0)).collect(),
        Symmetry::Turns { .. } => {
            let sines = (1..count / 2).map(|waves| pattern(waves, PI / 2.0));
            (0..=count / 2).map(|waves| pattern(waves, 0.0)).chain(sines).collect()
        }
    }
}

/// What each of the first images counts for in a class. A turn stands for its opposite too.
pub(crate) fn weights(symmetry: Symmetry, class: usize) -> Vec<f64> {
    let count = symmetry.count();
    let factor_of = |image: usize| factor(symmetry, class, image, 0.0);
    match symmetry {
        Symmetry::Mirrors(_) => (0..count).map(factor_of).collect(),
        Symmetry::Turns { .. } => (0..=count / 2)
            .map(|image| factor_of(image) * if image % (count / 2) == 0 { 1.0 } else { 2.0 })
            .collect(),
    }
}

/// Directions over which the far field's power can be averaged. `lobes` is k times the body's
/// radius, and `axis` is that along which it is longest.
pub(crate) fn directions(
    symmetry: Symmetry,
    class: usize,
    lobes: f64,
    axis: usize,
) -> Vec<Vector3<f64>> {
    const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
    let (axis, count) = match symmetry {
        Symmetry::Mirrors(_) => (axis, 96 + (8.0 * lobes) as usize),
        Symmetry::Turns { axis, .. } => (axis, 2 * (16 + (1.5 * lobes) as usize)),
    };
    let direction = |index: usize| {
        let (share, angle) = match symmetry {
            Symmetry::Mirrors(_) => {
                ((index as f64 + 0.5) / count as f64, GOLDEN_ANGLE * index as f64)
            }
            // Round the axis the field is one wave, so two meridians a quarter of that apart will do.
            Symmetry::Turns { .. } => (
                ((index / 2) as f64 + 0.5) / (count / 2) as f64,
                (index % 2) as f64 * PI / (2 * class.max(1)) as f64,
            ),
        };
        let along = 2.0 * share - 1.0;
        let (sin, cos) = angle.sin_cos();
        Vector3::ith(axis, along)
            + (Vector3::ith((axis + 1) % 3, cos) + Vector3::ith((axis + 2) % 3, sin))
                * (1.0 - along * along).sqrt()
    };
    (0..count).map(direction).collect()
}

fn factor(symmetry: Symmetry, class: usize, image: usize, lag: f64) -> f64 {
    match symmetry {
        Symmetry::Mirrors(_) => (-1_f64).powi((class & image).count_ones() as i32),
        Symmetry::Turns { count, .. } => (TAU * (class * image) as f64 / count as f64 - lag).cos(),
    }
}
