//! What else a maker should know of a tuned body: where to strike it, and what lies near its partials.

use eigentone_geometry::Part;
use eigentone_instrument::striking;
use eigentone_modal::{Kind, Mode, Solved};
use eigentone_model::{Strike, cents};

use super::Clash;

/// A mode that moves less than this share of its most is hardly woken.
pub const FAINT: f64 = 0.15;
/// A mode this near a partial beats with it, or sours it.
pub(super) const CLASH_CENTS: f64 = 100.0;

/// How well places on one part wake some of its modes: 0 on a node, and 1 where each moves most.
pub(super) struct Excitations {
    /// The given places come first, and then a grid.
    pub(super) strikes: Vec<Strike>,
    /// For each place, how well each mode is excited.
    pub(super) shares: Vec<Vec<f64>>,
}

impl Excitations {
    pub(super) fn new(
        parts: &[Part],
        part: usize,
        solved: &Solved,
        modes: &[usize],
        given: Vec<Strike>,
    ) -> Self {
        let tuned: Vec<_> = modes.iter().map(|&mode| solved.modes()[mode]).collect();
        let grid = striking::places(parts, part, if modes.len() > 3 { 40 } else { 20 }, &tuned);
        let strikes: Vec<_> = given.into_iter().chain(grid).collect();
        let (forces, motions) = striking::probed(parts, part, solved, &strikes);
        let all = solved.modes();
        // Modes of one frequency are woken together.
        let size = |place: usize, mode: usize| {
            let alike =
                (0..all.len()).filter(|&other| cents(all[other].hz, all[mode].hz).abs() < 1.0);
            alike
                .map(|other| motions[place][other].dot(&forces[place].direction))
                .fold(0.0, f64::hypot)
        };
        let peak = |&mode: &usize| {
            let whole = motions
                .iter()
                .map(|motions| motions[mode].norm())
                .fold(f64::MIN_POSITIVE, f64::max);
            (0..strikes.len()).map(|place| size(place, mode)).fold(0.1 * whole, f64::max)
        };
        let peaks: Vec<_> = modes.iter().map(peak).collect();
        let shares = |place: usize| {
            modes.iter().zip(&peaks).map(|(&mode, peak)| size(place, mode) / peak).collect()
        };
        Self { shares: (0..strikes.len()).map(shares).collect(), strikes }
    }

    /// Among the first `count` places. Of those that score alike, rounding must not choose.
    pub(super) fn best(&self, count: usize, score: impl Fn(&[f64]) -> f64) -> Option<usize> {
        let scores: Vec<_> = self.shares.iter().take(count).map(|shares| score(shares)).collect();
        let best = scores.iter().copied().fold(f64::MIN, f64::max);
        scores.iter().position(|&score| score > best - 0.01)
    }
}

/// A bar's or a beam's twisting and sideways modes that lie near its tuned ones, which are given as indices.
pub(super) fn clashes(modes: &[Mode], tuned: &[usize], within_cents: f64) -> Vec<Clash> {
    let others = (0..modes.len()).filter(|index| !tuned.contains(index)).map(|index| &modes[index]);
    let others = others.filter(|mode| matches!(mode.kind, Kind::Torsion | Kind::Lateral));
    let near = |other: &Mode| {
        let each = tuned
            .iter()
            .zip(1..)
            .map(|(&index, partial)| (partial, cents(other.hz, modes[index].hz)));
        let (partial, cents) = each.min_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
        (cents.abs() < within_cents).then(|| Clash {
            kind: other.kind.to_string(),
            partial,
            about_cents: cents.round(),
        })
    };
    others.filter_map(near).collect()
}
