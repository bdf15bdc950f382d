//! What the holes across a free beam do to its frequencies, to first order.
//!
//! ```text
//! δλ/λ = Σ πa²ℓ·(ρ|u|² − (c₁σ² + c₂τ² + c₃a²σ′²)/(Eλ))
//! ```
//!
//! λ is a mode's eigenvalue and u its motion. The sum is over the lengths ℓ of each hole, of radius a, in a
//! material of density ρ and modulus E. σ is the stress along the beam, σ′ its slope through the depth, and
//! τ the shear. The factors c are Lekhnitskii's for a hole in an orthotropic plane, and with no grain they are
//! Kirsch's 3, 8 and 1/2. The stresses come from the inertia of all that lies before the hole, so they are
//! the same for every theory.

use std::f64::consts::{PI, TAU};

use eigentone_geometry::{Kind, Load, Part};
use eigentone_model::{Design, Flat, Material, Section, SquareTube, Tube, cents};
use nalgebra::Vector3;

use crate::solved::Solved;

/// The pieces of the length whose inertia is summed.
const STEPS: usize = 160;
/// The share of a hole's strain energy that first order may miss in a flat beam. It is empirical, as are the
/// next two, and the `as_cut` tests hold each against meshed holes.
const FLAT_DOUBT: f64 = 0.2;
/// The same share in a tube, and what is added for each a²/Rt of a wall of radius R and thickness t.
const TUBE_DOUBT: [f64; 2] = [0.06, 0.2];
/// The strain energy that a hole takes from a bending wall, over the kinetic energy that it takes.
const WALL_STRAIN: f64 = 2.9;

/// A section, as a hole from side to side meets it.
struct Crossing {
    is_round: bool,
    area_m2: f64,
    /// The second moments about y and z.
    moments_m4: [f64; 2],
    /// Points (y, z) of equal weight that have the section's second moments.
    points_m: Vec<[f64; 2]>,
    /// Two places along the hole, at ± this y, that each stand for half of its length in the material.
    place_m: f64,
    length_m: f64,
    /// The shear at those places over the section's mean shear, and for each N·m of torque.
    shear_factors: [f64; 2],
    /// The hole's diameter over the depth of the material round it.
    crowding: f64,
    /// The share of the strain energy that may be missed.
    doubt: f64,
}

impl Crossing {
    fn new(section: Section, radius_m: f64) -> Self {
        match section {
            Section::Rectangle(Flat { width_mm, thickness_mm }) => {
                let [width_m, depth_m] = [width_mm / 1e3, thickness_mm / 1e3];
                let [y, z] = [width_m, depth_m].map(|side_m| side_m / 12_f64.sqrt());
                let area_m2 = width_m * depth_m;
                Self {
                    is_round: false,
                    area_m2,
                    moments_m4: [area_m2 * z * z, area_m2 * y * y],
                    points_m: vec![[y, z], [-y, z], [y, -z], [-y, -z]],
                    place_m: y,
                    length_m: width_m,
                    shear_factors: [1.5, 0.0],
                    crowding: 2.0 * radius_m / depth_m,
                    doubt: FLAT_DOUBT,
                }
            }
            Section::SquareTube(SquareTube { width_mm, wall_mm }) => {
                let [outer_m, inner_m] = [width_mm, width_mm - 2.0 * wall_mm].map(|mm| mm / 1e3);
                let area_m2 = outer_m.powi(2) - inner_m.powi(2);
                let gyration_m = outer_m.hypot(inner_m) / 12_f64.sqrt();
                let middle_m = f64::midpoint(outer_m, inner_m);
                let length_m = outer_m - inner_m;
                // Points on the walls' middle lines, where the section moves.
                let along_m = (2.0 * gyration_m.powi(2) - middle_m.powi(2) / 4.0).max(0.0).sqrt();
                let corner = |[y, z]: [f64; 2]| {
                    [[y * middle_m / 2.0, z * along_m], [y * along_m, z * middle_m / 2.0]]
                };
                Self {
                    is_round: false,
                    area_m2,
                    moments_m4: [area_m2 * gyration_m.powi(2); 2],
                    points_m: [[1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]]
                        .into_iter()
                        .flat_map(corner)
                        .collect(),
                    place_m: middle_m / 2.0,
                    length_m,
                    // Jourawski's shear VQ/(It), and Bredt's T/(2At).
                    shear_factors: [
                        (outer_m.powi(3) - inner_m.powi(3)) / (8.0 * gyration_m.powi(2) * length_m),
                        (middle_m.powi(2) * length_m).recip(),
                    ],
                    crowding: 2.0 * radius_m / outer_m,
                    doubt: FLAT_DOUBT,
                }
            }
            Section::Tube(Tube { outer_diameter_mm, wall_mm }) => {
                let [outer_m, inner_m] =
                    [0.0, wall_mm].map(|less| (outer_diameter_mm / 2.0 - less) / 1e3);
                let area_m2 = PI * (outer_m.powi(2) - inner_m.powi(2));
                let gyration_m = (outer_m.hypot(inner_m)) / 2_f64.sqrt();
                let around = (0..6).map(|step| (TAU * f64::from(step) / 6.0).sin_cos());
                Self {
                    is_round: true,
                    area_m2,
                    moments_m4: [area_m2 * gyration_m.powi(2) / 2.0; 2],
                    points_m: around
                        .map(|(sin, cos)| [gyration_m * cos, gyration_m * sin])
                        .collect(),
                    place_m: f64::midpoint(outer_m, inner_m),
                    length_m: 2.0 * (outer_m - inner_m),
                    shear_factors: [
                        4.0 / 3.0 * (1.0 + outer_m * inner_m / (2.0 * gyration_m.powi(2))),
                        (area_m2 * gyration_m).recip(),
                    ],
                    crowding: radius_m / outer_m,
                    doubt: TUBE_DOUBT[0]
                        + TUBE_DOUBT[1] * radius_m.powi(2) / (outer_m * (outer_m - inner_m)),
                }
            }
        }
    }

    /// The factors c for a material. Faces near the hole make each term larger.
    fn compliances(&self, material: &Material) -> [f64; 3] {
        let [along, _, through] = material.young_gpa.each();
        let k = (along / through).sqrt();
        let n = (2.0 * (k - material.poisson.each()[1]) + along / material.shear_moduli_gpa()[1])
            .sqrt();
        let left = |power: i32| 1.0 - self.crowding.powi(power);
        [
            (1.0 + n) / left(2).powf(1.5),
            n * (n + 1.0 + k) / left(2).powi(2),
            (2.0 + n) / 8.0 / left(4),
        ]
    }
}

impl Solved {
    /// The solve with its modes moved by any holes across its section, which no element has.
    pub(crate) fn with_beam_holes(mut self, design: &Design, parts: &[Part]) -> Self {
        let (Some(holes), Some(section), Some(material)) =
            (&design.cord_holes, design.body.section(), &design.material)
        else {
            return self;
        };
        let radius_m = holes.diameter_mm / 2e3;
        let crossing = Crossing::new(section, radius_m);
        let length_m = parts[0].shape.bounds_m()[1].x;
        let mut shifts = vec![[0.0; 2]; self.modes.len()];
        for &fraction in holes.drilled() {
            let each =
                self.hole_shifts(&crossing, fraction * length_m, radius_m, material, &parts[0]);
            for (sum, [shift, doubt]) in shifts.iter_mut().zip(each) {
                *sum = [sum[0] + shift, sum[1] + doubt];
            }
        }
        for (mode, [shift, doubt]) in self.modes.iter_mut().zip(shifts) {
            mode.hz *= (shift / 2.0).exp();
            mode.error_cents = mode.error_cents.hypot(cents((doubt / 2.0).exp(), 1.0));
        }
        let mut order: Vec<_> = (0..self.modes.len()).collect();
        order.sort_by(|&a, &b| self.modes[a].hz.total_cmp(&self.modes[b].hz));
        self.chosen = order.iter().map(|&index| self.chosen[index]).collect();
        self.steps = order.iter().map(|&index| self.steps[index].clone()).collect();
        self.modes = order.iter().map(|&index| self.modes[index]).collect();
        self
    }

    /// For each mode, δλ/λ by one hole, and the error of that.
    fn hole_shifts(
        &self,
        crossing: &Crossing,
        x_m: f64,
        radius_m: f64,
        material: &Material,
        part: &Part,
    ) -> Vec<[f64; 2]> {
        let &Crossing { area_m2, moments_m4, place_m, shear_factors, .. } = crossing;
        let step_m = x_m / STEPS as f64;
        let lump_kg = material.density_kg_m3 * area_m2 * step_m / crossing.points_m.len() as f64;
        let slice = |step: usize| {
            let x = (step as f64 + 0.5) * step_m;
            crossing.points_m.iter().map(move |&[y, z]| (Vector3::new(x, y, z), lump_kg))
        };
        let added = part.loads.iter().filter_map(Load::lumps_kg).flatten();
        let lumps: Vec<_> =
            (0..STEPS).flat_map(slice).chain(added.filter(|lump| lump.0.x < x_m)).collect();
        let motions = self.displacements(0, &lumps.iter().map(|lump| lump.0).collect::<Vec<_>>());
        let at_hole =
            self.displacements(0, &[-place_m, place_m].map(|y| Vector3::new(x_m, y, 0.0)));

        let [stretching, shearing, bending] = crossing.compliances(material);
        let half_volume_m3 = PI * radius_m.powi(2) * crossing.length_m / 2.0;
        let of_mode = |index: usize| {
            let eigenvalue = (TAU * self.modes[index].hz).powi(2);
            let mut force = Vector3::zeros();
            let mut moment = Vector3::zeros();
            for ((point_m, kg), motions) in lumps.iter().zip(&motions) {
                let inertia = motions[index] * (eigenvalue * kg);
                force += inertia;
                moment += (point_m - Vector3::x() * x_m).cross(&inertia);
            }
            let stresses = |side: f64| {
                let along = force.x / area_m2 - moment.z * side * place_m / moments_m4[1];
                let shear =
                    shear_factors[0] * force.z / area_m2 + side * shear_factors[1] * moment.x;
                let slope = radius_m * moment.y / moments_m4[0];
                stretching * along.powi(2) + shearing * shear.powi(2) + bending * slope.powi(2)
            };
            let young_pa = 1e9 * material.young_gpa.each()[0];
            let strain =
                half_volume_m3 * (stresses(-1.0) + stresses(1.0)) / (young_pa * eigenvalue);
            let squares: f64 = at_hole.iter().map(|motions| motions[index].norm_squared()).sum();
            let kinetic = half_volume_m3 * material.density_kg_m3 * squares;
            // A section that changes its shape has stresses that no resultant shows, of about its inertia.
            let [unseen, unseen_doubt] = match self.modes[index].kind {
                Kind::Oval => [WALL_STRAIN * kinetic, kinetic],
                Kind::Transverse => [0.0; 2],
                _ if crossing.is_round => [0.0; 2],
                _ => [0.0, kinetic],
            };
            [kinetic - strain - unseen, crossing.doubt * strain + unseen_doubt]
        };
        (0..self.modes.len()).map(of_mode).collect()
    }
}
