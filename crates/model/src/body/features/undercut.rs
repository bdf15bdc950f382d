//! The cut in the underside of a box.

/// The cut in the underside of a box with a flat top, and the size of that box.
#[derive(Debug, Clone, Copy)]
pub struct Undercut<'a> {
    /// The box's size along x.
    pub length_mm: f64,
    /// The box's size along y.
    pub width_mm: f64,
    /// The box's size along z, before the cut.
    pub thickness_mm: f64,
    /// `[x, remaining thickness]`, listed from either end; empty if nothing has been cut yet.
    pub points_mm: &'a [[f64; 2]],
}

impl Undercut<'_> {
    /// The least thickness that the cut leaves.
    pub fn min_thickness_mm(self) -> f64 {
        let remaining = self.points_mm.iter().map(|point| point[1]);
        remaining.fold(self.thickness_mm, f64::min)
    }

    /// The thickness that the cut leaves at a place along the box; at a step, the lesser.
    pub fn thickness_mm_at(self, x_mm: f64) -> f64 {
        let left = |ends: &[[f64; 2]]| {
            let [[from, first], [to, last]] = [ends[0], ends[1]];
            let is_within = from < to && (from..=to).contains(&x_mm);
            is_within.then(|| first + (last - first) * (x_mm - from) / (to - from))
        };
        self.rising_mm().windows(2).filter_map(left).fold(self.thickness_mm, f64::min)
    }

    /// The cut's points in order of rising x, from whichever end they were listed.
    pub fn rising_mm(self) -> Vec<[f64; 2]> {
        let mut points = self.points_mm.to_vec();
        if self.direction() < 0.0 {
            points.reverse();
        }
        points
    }

    /// The cut's points in order of rising x, between two at full thickness; empty if nothing has
    /// been cut.
    pub fn notch_mm(self) -> Vec<[f64; 2]> {
        let cut = self.rising_mm();
        let uncut = |end: &[f64; 2]| [end[0], self.thickness_mm];
        let [first, last] = [cut.first(), cut.last()].map(|end| end.map(uncut));
        first.into_iter().chain(cut).chain(last).collect()
    }

    /// 1 if the points are listed by rising x, and −1 if by falling x.
    pub(crate) fn direction(self) -> f64 {
        match self.points_mm {
            [[first, _], .., [last, _]] => (last - first).signum(),
            _ => 1.0,
        }
    }
}
