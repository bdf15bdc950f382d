//! The names that makers give modes.

use eigentone_geometry::{Kind, Naming, Part};
use eigentone_model::{Design, Family, ModeName};
use nalgebra::{DMatrix, DVector, Matrix2, Vector2, Vector3};

use crate::mode::Mode;
use crate::solved::Solved;

/// A mode takes a pattern's name if the pattern holds this share of its motion. Each of a square's
/// two modes that bend it both ways at once has half, and so has no name.
const MIN_SHARE: f64 = 0.6;
/// The places along each side of the grid on which a plate's modes are compared with the patterns.
const STEPS: u32 = 12;

impl Solved {
    /// The solve with a name on each mode that has one.
    pub(crate) fn named(mut self, design: &Design, parts: &[Part]) -> Self {
        for (index, part) in parts.iter().enumerate() {
            let on_part: Vec<_> =
                (0..self.modes.len()).filter(|&mode| self.modes[mode].part == index).collect();
            let naming = part.shape.naming();
            let mut found: Vec<Family> = Vec::new();
            for &mode in &on_part {
                let ranks = self.chosen[mode];
                self.modes[mode].name = match (naming, self.modes[mode].kind) {
                    (Naming::Bell, Kind::Harmonic(waves)) => bell_partial(waves, ranks.rank),
                    _ => family(naming, &self.modes[mode]).map(|family| {
                        found.push(family);
                        ModeName { family, rank: found.iter().filter(|&&f| f == family).count() }
                    }),
                };
            }
            if naming == Naming::FreePlate && !on_part.is_empty() {
                let grain_deg = design.has_grain().then(|| design.grain_deg.unwrap_or(0.0));
                self.name_by_pattern(index, part, grain_deg);
            }
        }
        self
    }

    /// Names the modes that are most like x², y² and xy, where x follows the grain or else the length.
    fn name_by_pattern(&mut self, index: usize, part: &Part, grain_deg: Option<f64>) {
        let points_m = points_inside_m(part);
        if points_m.len() < STEPS as usize {
            return;
        }
        let centre_m = points_m.iter().sum::<Vector3<f64>>() / points_m.len() as f64;
        let offsets: Vec<_> = points_m
            .iter()
            .map(|point_m| (point_m - centre_m).xy() / part.shape.size_m())
            .collect();
        let angle = grain_deg.map_or_else(
            || {
                let spread: Matrix2<f64> = offsets.iter().map(|at| at * at.transpose()).sum();
                // A square's or a disc's length is along x, whatever the rounding.
                (2.0 * spread.m12).atan2(1.001 * spread.m11 - spread.m22) / 2.0
            },
            f64::to_radians,
        );
        let (sin, cos) = angle.sin_cos();
        let term = |powers: [i32; 2]| {
            let at = |at: &Vector2<f64>| {
                (cos * at.x + sin * at.y).powi(powers[0])
                    * (cos * at.y - sin * at.x).powi(powers[1])
            };
            DVector::from_iterator(offsets.len(), offsets.iter().map(at))
        };
        let rigid = DMatrix::from_columns(&[[0, 0], [1, 0], [0, 1]].map(term)).qr().q();
        let elastic = |motion: DVector<f64>| (&motion - &rigid * rigid.tr_mul(&motion)).normalize();

        let motions = self.displacements(index, &points_m);
        let is_candidate = |&mode: &usize| {
            (self.modes[mode].part, self.modes[mode].kind) == (index, Kind::Transverse)
        };
        let shape = |mode: usize| {
            (
                mode,
                elastic(DVector::from_iterator(motions.len(), motions.iter().map(|at| at[mode].z))),
            )
        };
        let shapes: Vec<_> = (0..self.modes.len()).filter(is_candidate).map(shape).collect();
        for (family, powers) in
            [(Family::Long, [2, 0]), (Family::Cross, [0, 2]), (Family::Twist, [1, 1])]
        {
            let pattern = elastic(term(powers));
            if let Some(&(mode, _)) =
                shapes.iter().find(|shape| shape.1.dot(&pattern).powi(2) > MIN_SHARE)
            {
                self.modes[mode].name.get_or_insert(ModeName { family, rank: 1 });
            }
        }
    }
}

/// The family that a mode's kind alone decides.
fn family(naming: Naming, mode: &Mode) -> Option<Family> {
    Some(match (naming, mode.kind) {
        (Naming::Unnamed | Naming::Bell, _) => return None,
        (Naming::Rod, Kind::Transverse) => Family::Bending,
        (_, Kind::Vertical) if mode.bends_lengthwise => Family::Long,
        (_, Kind::Vertical | Kind::Cross) => Family::Cross,
        (_, Kind::Torsion) => Family::Twist,
        (_, Kind::Lateral) => Family::Sideways,
        (_, Kind::Axial) => Family::Lengthwise,
        (_, Kind::Oval) => Family::Oval,
        (_, Kind::InPlane) => Family::InPlane,
        _ => return None,
    })
}

/// A founder's name for the mode of a rank, from 0, with some waves round a bell.
fn bell_partial(waves: usize, rank: usize) -> Option<ModeName> {
    let family = match (waves, rank) {
        (2, 0) => Family::Hum,
        (2, 1) => Family::Prime,
        (3, 0) => Family::Tierce,
        (3, 1) => Family::Quint,
        (4, 0) => Family::Nominal,
        _ => return None,
    };
    Some(ModeName { family, rank: 1 })
}

/// The points of a grid that lie on a sheet's mid-surface.
fn points_inside_m(part: &Part) -> Vec<Vector3<f64>> {
    let Some(plan) = part.shape.plan() else { return Vec::new() };
    let [low, high] = plan.region.bounds();
    let place = |index: u32| {
        let shares =
            [index % STEPS, index / STEPS].map(|step| (f64::from(step) + 0.5) / f64::from(STEPS));
        low + (high - low).component_mul(&Vector2::from(shares))
    };
    let places = (0..STEPS * STEPS).map(place);
    places.filter(|&place| plan.region.contains(place)).map(|place| place.push(0.0)).collect()
}
