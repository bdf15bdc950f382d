//! The tongues that slits leave in a sheet, and the notes that are played on them.
//!
//! A tongue is found from the shape alone: it is the material between two neighbouring ends of one
//! slit, or a tooth of a comb. A note belongs to the tongue that its contact strikes.

use eigentone_model::{Contour, Design, ExtremeByValue, Strike};
use itertools::Itertools;

use crate::slits::{Finger, is_slit, notches, teeth};
use crate::{Chain, ContourId, Mm, rounded};

/// The share of the way to its tip at which a tongue is struck. Its second bending mode has a node there.
const SPOT: f64 = 0.78;
/// A flap that is shorter than this share of its width is no tongue.
const SHORTEST: f64 = 0.6;
/// A strike up to this share of a tongue's length past its tip is still that tongue's.
const OVERSHOOT: f64 = 0.5;

/// A strip of a sheet that is free but for its root.
#[derive(Debug, Clone)]
pub struct Tongue {
    /// The contour that frees the tongue.
    pub contour: ContourId,
    /// The middle of the root.
    pub root: Mm,
    /// The middle of the tip.
    pub tip: Mm,
    /// The greatest width.
    pub width_mm: f64,
    /// The slits beside the tongue, each from its closed end to the point that is level with the tip.
    /// The outer tooth of a comb has only one.
    pub slits: Vec<[Mm; 2]>,
}

impl Tongue {
    /// A tongue that points some `way`, between slits that have these closed ends.
    fn new(contour: ContourId, tip: Mm, way: Mm, width_mm: f64, ends: &[Mm]) -> Self {
        let length_mm = |end: &Mm| (tip - end).dot(&way);
        let mean_mm = ends.iter().map(length_mm).sum::<f64>() / ends.len() as f64;
        let mut slits: Vec<_> = ends.iter().map(|end| [*end, end + way * length_mm(end)]).collect();
        slits.sort_by_key(|[end, _]| way.perp(&(end - tip)) < 0.0);
        Self { contour, root: tip - way * mean_mm, tip, width_mm, slits }
    }

    /// The length from root to tip.
    pub fn length_mm(&self) -> f64 {
        (self.tip - self.root).norm()
    }

    /// The place where the tongue's note is clearest.
    pub fn spot(&self) -> Mm {
        self.root.lerp(&self.tip, SPOT)
    }

    /// The steps from root to tip and from side to side.
    fn axes(&self) -> [Mm; 2] {
        let along = self.tip - self.root;
        [along, Mm::new(-along.y, along.x) * (self.width_mm / along.norm())]
    }

    /// A point's place in those steps, from the middle of the root.
    fn shares_of(&self, point: Mm) -> [f64; 2] {
        self.axes().map(|axis| (point - self.root).dot(&axis) / axis.norm_squared())
    }
}

/// The tongues of one part of a design.
#[derive(Debug, Clone, Default)]
pub struct Tongues {
    /// The teeth of the outline, and then the tongues of each hole in turn.
    pub all: Vec<Tongue>,
    part: usize,
    bounds: [Mm; 2],
}

impl Tongues {
    /// Finds them. Only a sheet has any.
    pub fn of(design: &Design, part: usize) -> Self {
        let Some(sheet) = design.body.sheet().and_then(|sheet| sheet.part(part)) else {
            return Self::default();
        };
        let notches = notches(&sheet.outline, false);
        let tooth = |tooth: Finger| {
            let beside = notches.iter().filter(|notch| tooth.is_beside(notch));
            let ends: Vec<_> = beside.map(|notch| notch.end).collect();
            let way = tooth.depth_mm.normalize();
            Tongue::new(ContourId::outline(part), tooth.end, way, tooth.width_mm, &ends)
        };
        let mut all: Vec<_> = teeth(&sheet.outline, false).into_iter().map(tooth).collect();
        for (index, hole) in sheet.holes.iter().enumerate().filter(|(_, hole)| is_slit(hole)) {
            all.extend(Rim::of(hole).tongues(ContourId { part, hole: Some(index) }));
        }
        Self { all, part, bounds: Chain::of(&sheet.outline).bounds() }
    }

    /// The index of the tongue that a strike lands on.
    pub fn under(&self, strike: &Strike) -> Option<usize> {
        let point = self.place_of(strike);
        let reach = |(index, tongue): (usize, &Tongue)| {
            let [along, across] = tongue.shares_of(point);
            ((0.0..1.0 + OVERSHOOT).contains(&along) && across.abs() <= 0.5)
                .then_some((index, along))
        };
        let near = self.all.iter().enumerate().filter_map(reach);
        let (index, _) = near.min_by_value(|&(_, along)| along.max(1.0))?;
        (strike.part.unwrap_or(0) == self.part).then_some(index)
    }

    /// A strike at a place on the part.
    pub fn strike_at(&self, place: Mm) -> Strike {
        let [low, high] = self.bounds;
        let shares = (place - low).component_div(&(high - low));
        let at = shares.iter().map(|share| rounded(share.clamp(0.0, 1.0))).collect();
        Strike { part: (self.part > 0).then_some(self.part), ..Strike::at(at) }
    }

    fn place_of(&self, strike: &Strike) -> Mm {
        let [low, high] = self.bounds;
        low + (high - low).component_mul(&Mm::new(strike.at[0], strike.at[1]))
    }
}

/// Moves each strike that was on a tongue before an edit to the same place on that tongue after it.
pub fn keep_notes_on_tongues(before: &Design, after: &mut Design) {
    let parts: Vec<_> =
        before.contacts.iter().map(|contact| contact.strike.part.unwrap_or(0)).unique().collect();
    for part in parts {
        let [old, new] = [before, after].map(|design| Tongues::of(design, part));
        if old.all.len() != new.all.len() {
            continue;
        }
        for (contact, earlier) in after.contacts.iter_mut().zip(&before.contacts) {
            let Some(index) = old.under(&earlier.strike) else { continue };
            let [along, across] = old.all[index].shares_of(old.place_of(&earlier.strike));
            let tongue = &new.all[index];
            let [length, width] = tongue.axes();
            let moved = new.strike_at(tongue.root + length * along + width * across);
            contact.strike.at[..2].copy_from_slice(&moved.at);
        }
    }
}

/// Removes the notes of the tongues that a hole frees, as the hole is about to be filled.
pub(crate) fn forget_notes_in(design: &mut Design, hole: ContourId) {
    let tongues = Tongues::of(design, hole.part);
    design.contacts.retain(|contact| {
        tongues.under(&contact.strike).is_none_or(|index| tongues.all[index].contour != hole)
    });
}

/// The edge of a slit, with the material on its left.
struct Rim {
    /// The corners, with the first again at the end.
    points: Vec<Mm>,
    /// The distance along the edge to each corner.
    distances_mm: Vec<f64>,
    /// How far to look each way along the edge, to see whether it turns back: a few slit widths.
    reach_mm: f64,
}

impl Rim {
    fn of(slit: &Contour) -> Self {
        let chain = Chain::of(slit).wound(false);
        let mut points = chain.points();
        points.extend(points.first().copied());
        let mut distances_mm = vec![0.0];
        for [from, to] in points.array_windows() {
            distances_mm.push(distances_mm[distances_mm.len() - 1] + (to - from).norm());
        }
        let perimeter_mm = chain.perimeter_mm();
        // An edit may leave a slit with no width.
        let width_mm = (2.0 * chain.area_mm2().abs() / perimeter_mm).max(1e-5 * perimeter_mm);
        let reach_mm = (perimeter_mm / 60.0).min(10.0 * width_mm).max(4.0 * width_mm);
        Self { points, distances_mm, reach_mm }
    }

    fn perimeter_mm(&self) -> f64 {
        self.distances_mm[self.distances_mm.len() - 1]
    }

    fn at(&self, along_mm: f64) -> Mm {
        let along_mm = along_mm.rem_euclid(self.perimeter_mm());
        let next =
            self.distances_mm.partition_point(|&mm| mm <= along_mm).clamp(1, self.points.len() - 1);
        let [from_mm, to_mm] = [self.distances_mm[next - 1], self.distances_mm[next]];
        self.points[next - 1].lerp(&self.points[next], (along_mm - from_mm) / (to_mm - from_mm))
    }

    /// The points a reach before and a reach after a place on the edge.
    fn around(&self, along_mm: f64) -> [Mm; 2] {
        [-self.reach_mm, self.reach_mm].map(|mm| self.at(along_mm + mm))
    }

    /// The distances to the slit's closed ends, where the edge turns back round air.
    fn ends_mm(&self) -> Vec<f64> {
        let gap_mm = |along_mm: f64| {
            let [before, after] = self.around(along_mm);
            (after - before).norm()
        };
        let count = (8.0 * self.perimeter_mm() / self.reach_mm).ceil() as usize;
        let step_mm = self.perimeter_mm() / count as f64;
        let gaps_mm: Vec<_> = (0..count).map(|step| gap_mm(step as f64 * step_mm)).collect();
        let is_narrowest = |&step: &usize| {
            let [before, at, after] =
                [count - 1, 0, 1].map(|ahead| gaps_mm[(step + ahead) % count]);
            at < before && at <= after && at < 0.6 * self.reach_mm
        };
        let refined = |step: usize| {
            let mut best_mm = step as f64 * step_mm;
            for halvings in 1..20 {
                let tried =
                    [0.0, -1.0, 1.0].map(|way| best_mm + way * step_mm / f64::from(1 << halvings));
                best_mm = tried.into_iter().min_by_value(|&mm| gap_mm(mm)).unwrap_or(best_mm);
            }
            best_mm
        };
        let turns_right = |&along_mm: &f64| {
            let [before, after] = self.around(along_mm);
            (self.at(along_mm) - before).perp(&(after - before)) < 0.0
        };
        (0..count).filter(is_narrowest).map(refined).filter(turns_right).collect()
    }

    fn tongues(&self, contour: ContourId) -> Vec<Tongue> {
        let ends_mm = self.ends_mm();
        let last_mm = ends_mm.first().map(|mm| mm + self.perimeter_mm());
        let stretches = ends_mm.into_iter().chain(last_mm).tuple_windows();
        stretches.filter_map(|(from_mm, to_mm)| self.tongue([from_mm, to_mm], contour)).collect()
    }

    /// The tongue that the edge runs round between two ends of the slit, if there is one.
    fn tongue(&self, [from_mm, to_mm]: [f64; 2], contour: ContourId) -> Option<Tongue> {
        let ends = [from_mm, to_mm].map(|mm| self.at(mm));
        let [first_mm, last_mm] = [from_mm + self.reach_mm, to_mm - self.reach_mm];
        let corners = self.distances_mm.iter().zip(&self.points);
        let twice_round = corners
            .clone()
            .map(|(&mm, point)| (mm, point))
            .chain(corners.map(|(mm, point)| (mm + self.perimeter_mm(), point)));
        let between =
            twice_round.filter(|&(mm, _)| first_mm < mm && mm < last_mm).map(|(_, &point)| point);
        let edge: Vec<_> =
            [self.at(first_mm)].into_iter().chain(between).chain([self.at(last_mm)]).collect();
        let onward = |along_mm: f64| {
            let [before, after] = self.around(along_mm);
            ((before + after) / 2.0 - self.at(along_mm)).normalize()
        };
        // Ends that face each other, as round a disc on a stalk, say nothing of the direction.
        let chord = ends[1] - ends[0];
        let way = (onward(from_mm) + onward(to_mm))
            .try_normalize(0.5)
            .or(Mm::new(chord.y, -chord.x).try_normalize(0.0))?;
        let side = Mm::new(-way.y, way.x);
        let span = |axis: Mm| edge.iter().map(|point| point.dot(&axis)).minmax().into_option();
        let (_, furthest) = span(way)?;
        let (right, left) = span(side)?;
        let tip = way * furthest + side * f64::midpoint(right, left);
        let tongue = Tongue::new(contour, tip, way, left - right, &ends);
        let holds_material = first_mm < last_mm && Chain::through(&edge).area_mm2() > 0.0;
        let is_strip =
            (SHORTEST * tongue.width_mm..100.0 * tongue.width_mm).contains(&tongue.length_mm());
        (holds_material && is_strip).then_some(tongue)
    }
}
