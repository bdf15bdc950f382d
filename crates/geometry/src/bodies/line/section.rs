//! The ways in which a beam's section can move, as polynomials in y and z.
//!
//! A section mirrors across y and across z, so each class of modes has its own functions, and its
//! integrals are taken over one quarter. A tube with no grain has a class for each harmonic.

use std::f64::consts::FRAC_PI_2;

use eigentone_outline::Point;
use nalgebra::{Matrix3, Vector3};

use super::shape::LineShape;
use crate::fem::basis::jet::Jet;
use crate::fem::basis::{MAX_ORDER, line};
use crate::fem::mirror::Parity;
use crate::fem::patches::gauss;

/// The slots that a series of polynomials may take.
const SERIES_SLOTS: usize = MAX_ORDER + 3;

/// The functions of one class, at one order.
#[derive(Debug, Clone)]
pub(super) struct SectionBasis {
    /// The class's parity in the mirror across y, and in that across z.
    pub(super) parities: [Parity; 2],
    pub(super) form: Form,
    pub(super) order: usize,
}

/// A section's outline, and how it is divided.
#[derive(Debug, Clone)]
pub(super) enum Form {
    /// `ends_m` has the rising ends of the pieces along y and along z, from the middle piece's to the face. A
    /// square tube's bore takes the first `bore_pieces` of them each way.
    Rectangle { ends_m: [Vec<f64>; 2], bore_pieces: usize },
    /// `bore` is the inner radius over the outer, and `harmonics` lists the waves round the tube.
    Tube { radius_m: f64, bore: f64, harmonics: Vec<usize> },
}

/// One function at one point.
#[derive(Debug, Clone, Copy)]
pub(super) struct SectionFunction {
    /// A number that the function keeps as the order rises.
    pub(super) slot: usize,
    /// How far its degree exceeds that of a section's rigid motion.
    pub(super) rank: usize,
    /// The motion along x, y and z (rows): its value, and its slopes along y and z (columns).
    pub(super) motion: Matrix3<f64>,
}

impl SectionFunction {
    fn new(slot: usize, rank: usize, motion: [Jet; 3]) -> Self {
        Self { slot, rank, motion: Matrix3::from_fn(|axis, part| motion[axis].0[part]) }
    }

    /// Whether the function moves the section along the beam, and not within its plane.
    pub(super) fn is_lengthwise(slot: usize) -> bool {
        slot.is_multiple_of(3)
    }
}

const ZERO: Jet = Jet([0.0; 3]);

impl SectionBasis {
    /// Every function at a point (y, z), always in one order. A point outside is taken to the face.
    pub(super) fn at(&self, point_m: Point) -> Vec<SectionFunction> {
        match &self.form {
            Form::Rectangle { ends_m, bore_pieces } => {
                self.on_rectangle(ends_m, *bore_pieces, point_m)
            }
            &Form::Tube { radius_m, bore, ref harmonics } => {
                self.on_tube(radius_m, bore, harmonics, point_m)
            }
        }
    }

    /// Points in the quarter where y and z are positive, each with the area of its four images.
    pub(super) fn quadrature(&self) -> Vec<(Point, f64)> {
        let [first, second]: [Vec<_>; 2] = match &self.form {
            Form::Rectangle { ends_m, .. } => ends_m.each_ref().map(|ends_m| {
                // The integrands are even, so half of a symmetric rule serves the middle piece.
                let count = (self.order + 2).next_multiple_of(2);
                let middle = gauss([-ends_m[0], ends_m[0]], count).skip(count / 2);
                let outer = |ends: &[f64]| gauss([ends[0], ends[1]], self.order + 2);
                middle.chain(ends_m.windows(2).flat_map(outer)).collect()
            }),
            Form::Tube { radius_m, bore, harmonics } => {
                let count = harmonics.last().map_or(0, |waves| waves / 2) + 3;
                let step = FRAC_PI_2 / count as f64;
                let squares = [bore * radius_m, *radius_m].map(|m| m * m);
                [
                    gauss(squares, self.order + count)
                        .map(|(m2, w)| (m2.sqrt(), w / 2.0))
                        .collect(),
                    (0..count).map(|index| ((index as f64 + 0.5) * step, step)).collect(),
                ]
            }
        };
        let place = |a: f64, b: f64| match self.form {
            Form::Rectangle { .. } => Point::new(a, b),
            Form::Tube { .. } => Point::new(b.sin(), b.cos()) * a,
        };
        let row = |&(a, outer): &(f64, f64)| {
            second.iter().map(move |&(b, inner)| (place(a, b), 4.0 * outer * inner))
        };
        let bore_m = match &self.form {
            Form::Rectangle { ends_m, bore_pieces: count @ 1.. } => ends_m[0][count - 1],
            _ => 0.0,
        };
        first.iter().flat_map(row).filter(|(point_m, _)| point_m.amax() >= bore_m).collect()
    }

    /// The one rigid motion of the section that has the class's symmetry, at a point.
    pub(super) fn rigid_motion(&self, point_m: Point) -> Vector3<f64> {
        match self.parities {
            [Parity::Even, Parity::Even] => Vector3::x(),
            [Parity::Odd, Parity::Even] => Vector3::y(),
            [Parity::Even, Parity::Odd] => Vector3::z(),
            [Parity::Odd, Parity::Odd] => Vector3::new(0.0, -point_m.y, point_m.x),
        }
    }

    /// These functions on the section of a like beam of another size.
    pub(super) fn resized(&self, beam: &LineShape) -> Option<Self> {
        let across_m = beam.across_m;
        let form = match (&self.form, beam.hollow) {
            (&Form::Rectangle { ref ends_m, bore_pieces }, None) => {
                let resized = |side: usize| {
                    let (bore, wall) = ends_m[side].split_at(bore_pieces);
                    let [old_bore_m, old_face_m] =
                        [bore, wall].map(|ends| ends.last().copied().unwrap_or(0.0));
                    let [bore_m, face_m] =
                        [beam.square_bore, 1.0].map(|share| share * across_m[side] / 2.0);
                    let in_wall = |end_m: &f64| {
                        bore_m
                            + (end_m - old_bore_m) * ((face_m - bore_m) / (old_face_m - old_bore_m))
                    };
                    bore.iter()
                        .map(|end_m| end_m * bore_m / old_bore_m)
                        .chain(wall.iter().map(in_wall))
                        .collect()
                };
                Form::Rectangle { ends_m: [0, 1].map(resized), bore_pieces }
            }
            (Form::Tube { harmonics, .. }, Some(bore)) => {
                Form::Tube { radius_m: across_m[0] / 2.0, bore, harmonics: harmonics.clone() }
            }
            _ => return None,
        };
        Some(Self { form, ..*self })
    }

    /// Products of a function of y and one of z, whose ranks sum to no more than the order.
    ///
    /// Within a bore, the products of the functions of its own pieces are left out. The rest span the same motions
    /// of the wall, and stay independent there.
    fn on_rectangle(
        &self,
        ends_m: &[Vec<f64>; 2],
        bore_pieces: usize,
        point_m: Point,
    ) -> Vec<SectionFunction> {
        let is_in_bore = |slot: usize| (1..bore_pieces * SERIES_SLOTS).contains(&slot);
        let mut all = Vec::new();
        for axis in 0..3 {
            let [across, up] = [0, 1].map(|side| {
                let sign = self.parities[side].sign(side + 1, axis);
                mirrored_series(&ends_m[side], sign, self.order + 1, point_m[side])
            });
            for &(i, y_rank, [f, f_slope]) in &across {
                for &(j, z_rank, [g, g_slope]) in &up {
                    if y_rank + z_rank <= self.order && !(is_in_bore(i) && is_in_bore(j)) {
                        let mut motion = [ZERO; 3];
                        motion[axis] = Jet([f * g, f_slope * g, f * g_slope]);
                        let slot = 3 * (i * ends_m[1].len() * SERIES_SLOTS + j) + axis;
                        all.push(SectionFunction::new(slot, y_rank + z_rank, motion));
                    }
                }
            }
        }
        all
    }

    /// With ζ = (z + iy)/R, harmonic n moves along x as ζⁿ, and as w + iv = ζⁿ⁺¹ and the conjugate
    /// of ζⁿ⁻¹ within the section. Each is multiplied by polynomials in r², so a rod's axis is smooth.
    fn on_tube(
        &self,
        radius_m: f64,
        bore: f64,
        harmonics: &[usize],
        point_m: Point,
    ) -> Vec<SectionFunction> {
        let out = point_m.try_normalize(0.0).unwrap_or(Point::y());
        let place = out * (point_m.norm() / radius_m).clamp(bore, 1.0);
        let y = Jet([place.x, radius_m.recip(), 0.0]);
        let z = Jet([place.y, 0.0, radius_m.recip()]);
        let square = bore * bore;
        let through = ((y * y + z * z) * 2.0 - Jet::ONE * (1.0 + square)) * (1.0 - square).recip();
        let radial = line::scaled_jacobi(self.order, 0.0, through, Jet::ONE);
        let times_zeta = |&[re, im]: &[Jet; 2]| Some([re * z - im * y, re * y + im * z]);
        let powers: Vec<_> = std::iter::successors(Some([Jet::ONE, ZERO]), times_zeta)
            .take(harmonics.last().map_or(0, |waves| waves + 2))
            .collect();

        let mut all = Vec::new();
        for &waves in harmonics {
            let is_even = self.parities[0] == Parity::Even;
            let [re, im] = powers[waves];
            let along =
                (is_even || waves > 0).then_some([if is_even { re } else { im }, ZERO, ZERO]);
            let [re, im] = powers[waves + 1];
            let outer = if is_even { [ZERO, im, re] } else { [ZERO, re * -1.0, im] };
            let inner = waves.checked_sub(1).map(|less| {
                let [re, im] = powers[less];
                if is_even { [ZERO, im * -1.0, re] } else { [ZERO, re, im] }
            });
            for (way, motion) in [along, Some(outer), inner].into_iter().enumerate() {
                let of_degree = |(degree, &factor): (usize, &Jet)| {
                    let slot = 3 * (waves * SERIES_SLOTS + degree) + way;
                    let motion = motion?.map(|part| part * factor);
                    Some(SectionFunction::new(slot, degree.saturating_sub(1), motion))
                };
                all.extend(radial.iter().enumerate().filter_map(of_degree));
            }
        }
        all
    }
}

/// The functions on a line of pieces that the mirror at zero multiplies by `sign`. Each has its
/// slot, its rank, and its value and slope at `at_m`.
///
/// The first is a constant or a straight line over all the pieces. Were a rigid motion a sum of
/// steep functions, rounding in their strains would swamp the bending of a thin strip.
fn mirrored_series(
    ends_m: &[f64],
    sign: f64,
    degree: usize,
    at_m: f64,
) -> Vec<(usize, usize, [f64; 2])> {
    let face_m = ends_m[ends_m.len() - 1];
    let out_m = at_m.abs().min(face_m);
    let piece = ends_m.partition_point(|&end_m| end_m < out_m);
    let start_m = if piece == 0 { -ends_m[0] } else { ends_m[piece - 1] };
    let half_m = (ends_m[piece] - start_m) / 2.0;
    let local = line::shape_functions(degree, (out_m - start_m) / half_m - 1.0);
    let mut all = Vec::new();
    for index in 0..ends_m.len() {
        let end = match index {
            0 if sign > 0.0 => Jet::ONE,
            0 => Jet([out_m / face_m, half_m / face_m, 0.0]),
            _ if index == piece => local[degree],
            _ if index + 1 == piece => local[0],
            _ => ZERO,
        };
        let fits = |bubble: &usize| index > 0 || bubble.is_multiple_of(2) == (sign > 0.0);
        let bubbles = (2..=degree)
            .filter(fits)
            .map(|bubble| (bubble - 1, if index == piece { local[bubble - 1] } else { ZERO }));
        for (rank, Jet([value, slope, _])) in std::iter::once((0, end)).chain(bubbles) {
            let slope = slope / half_m;
            let parts = if at_m < 0.0 { [sign * value, -sign * slope] } else { [value, slope] };
            all.push((index * SERIES_SLOTS + rank, rank, parts));
        }
    }
    all
}
