//! The shape of a string or beam, which lies along x.

use std::f64::consts::PI;

use eigentone_model::{Beam, Grip, Section, StiffString, Theory, Tube};

use crate::fem::elasticity::Elasticity;

/// A length, a section and a tension.
#[derive(Debug, Clone)]
pub struct LineShape {
    /// The length, along x.
    pub length_m: f64,
    /// The area of the section.
    pub area_m2: f64,
    /// The section's second moment of area, about y.
    pub second_moment_m4: f64,
    /// The tension, which is zero for a beam.
    pub tension_n: f64,
    /// Whether shear and rotary inertia count.
    pub is_thick: bool,
    /// Whether a beam is solved by 3-D elasticity.
    pub is_3d: bool,
    pub(crate) supports: Vec<(f64, Grip)>,
    /// The section's extent along y and along z.
    pub(crate) across_m: [f64; 2],
    /// A round section's bore over its diameter.
    pub(crate) hollow: Option<f64>,
    /// A square tube's bore over its width, and 0 for any other section.
    pub(crate) square_bore: f64,
    /// The place along x of each hole from side to side. The elements leave the holes out.
    pub(super) holes_m: Vec<f64>,
    pub(super) hole_radius_m: f64,
}

impl LineShape {
    /// Places closer than this share of the length are one. A shorter element's rounding would
    /// swamp the modes.
    pub(crate) const WELD_TOLERANCE: f64 = 2e-4;

    /// A line can move and turn. One pinned place stops the first, and a second or a clamp both.
    pub fn rigid_modes(&self) -> usize {
        let Some(&(first, _)) = self.supports.first() else { return 2 };
        let is_firm = |&(x, grip): &(f64, Grip)| {
            grip == Grip::Clamped || (x - first).abs() >= Self::WELD_TOLERANCE * self.length_m
        };
        usize::from(!self.supports.iter().any(is_firm))
    }

    pub(crate) fn of_string(wire: &StiffString) -> Self {
        let section = Section::Tube(Tube {
            outer_diameter_mm: wire.diameter_mm,
            wall_mm: wire.diameter_mm / 2.0,
        });
        let beam =
            Self::of_beam(&Beam { length_mm: wire.length_mm, section, theory: Some(Theory::Thin) });
        let supports = vec![(0.0, Grip::Pinned), (beam.length_m, Grip::Pinned)];
        Self { tension_n: wire.tension_n, supports, ..beam }
    }

    pub(crate) fn of_beam(beam: &Beam) -> Self {
        let [width_m, depth_m] = beam.section.across_mm().map(|mm| mm / 1e3);
        let bore =
            beam.section.wall_mm().map(|wall_mm| 1.0 - 2.0 * wall_mm / beam.section.across_mm()[0]);
        let hollow = bore.filter(|_| matches!(beam.section, Section::Tube(_)));
        let square_bore = bore.filter(|_| hollow.is_none()).unwrap_or(0.0);
        let square = (1.0 - square_bore.powi(2), (1.0 + square_bore.powi(2)) / 12.0);
        let (filled, spread) = hollow
            .map_or(square, |bore| (PI / 4.0 * (1.0 - bore * bore), (1.0 + bore * bore) / 16.0));
        let area_m2 = filled * width_m * depth_m;
        Self {
            length_m: beam.length_mm / 1e3,
            area_m2,
            second_moment_m4: area_m2 * spread * depth_m * depth_m,
            tension_n: 0.0,
            is_thick: beam.theory != Some(Theory::Thin),
            is_3d: matches!(beam.theory, None | Some(Theory::Elasticity)),
            supports: Vec::new(),
            across_m: [width_m, depth_m],
            hollow,
            square_bore,
            holes_m: Vec::new(),
            hole_radius_m: 0.0,
        }
    }

    /// Cowper's shear coefficient.
    pub fn shear_factor(&self, material: &Elasticity) -> f64 {
        let nu = material.poisson_xz;
        let solid = 10.0 * (1.0 + nu) / (12.0 + 11.0 * nu);
        // Cowper gives a solid square and a thin square tube. The walls between those are interpolated.
        let thin_square = 20.0 * (1.0 + nu) / (48.0 + 39.0 * nu);
        let openness = 2.0 * self.square_bore.powi(2) / (1.0 + self.square_bore.powi(2));
        self.hollow.map_or(solid + openness * (thin_square - solid), |bore| {
            let sum = (1.0 + bore * bore).powi(2);
            6.0 * (1.0 + nu) * sum / ((7.0 + 6.0 * nu) * sum + (20.0 + 12.0 * nu) * bore * bore)
        })
    }

    /// The thickness of a flat strip that heat would take as long to cross.
    pub fn heat_path_m(&self) -> f64 {
        // Round a tube its wavenumber is one over the mean radius, and across a rod 1.841 over the radius.
        self.hollow.map_or(self.across_m[1] * (1.0 + self.square_bore), |bore| {
            PI * self.across_m[1] / 2.0 / (2.0 / (1.0 + bore)).min(1.841)
        })
    }

    /// The bore of a round or a square tube, over its outside.
    pub(super) fn bore(&self) -> Option<f64> {
        self.hollow.or((self.square_bore > 0.0).then_some(self.square_bore))
    }

    /// The thickness of a tube's wall, or the lesser side of a rectangle.
    pub(super) fn wall_m(&self) -> f64 {
        let least_m = self.across_m[0].min(self.across_m[1]);
        self.bore().map_or(least_m, |bore| least_m * (1.0 - bore) / 2.0)
    }

    /// The longest stretch that has no support within it.
    pub(super) fn longest_span_m(&self) -> f64 {
        let mut places_m: Vec<_> =
            self.supports.iter().map(|support| support.0).chain([0.0, self.length_m]).collect();
        places_m.sort_by(f64::total_cmp);
        places_m.windows(2).map(|ends_m| ends_m[1] - ends_m[0]).fold(0.0, f64::max)
    }

    /// The distance from the far end back to the nearest other place that is held.
    pub fn last_span_m(&self) -> f64 {
        let spans = self.supports.iter().map(|support| self.length_m - support.0);
        spans
            .filter(|&span_m| span_m >= Self::WELD_TOLERANCE * self.length_m)
            .fold(self.length_m, f64::min)
    }

    /// The places that are held.
    pub fn support_count(&self) -> usize {
        self.supports.len()
    }
}
