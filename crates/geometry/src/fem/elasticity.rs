//! Hooke's law for a material whose axes are x, y and z.

use eigentone_model::Material;
use nalgebra::{DMatrix, Matrix3, Matrix6, Matrix6x3, Rotation3, Vector3, Vector6};

/// The share of a rectangular section that resists shear, as Reissner found it.
pub(crate) const SHEAR_FACTOR: f64 = 5.0 / 6.0;

/// The place of the strain ∂uᵢ/∂xⱼ in the order xx, yy, zz, xy, xz, yz.
pub(crate) const VOIGT: [[usize; 3]; 3] = [[0, 3, 4], [3, 1, 5], [4, 5, 2]];
const PAIRS: [(usize, usize); 6] = [(0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2)];
const STABLE: &str = "a validated material is stable";

/// A material's inertia and stiffness.
#[derive(Debug, Clone)]
pub struct Elasticity {
    /// Mass per volume.
    pub density_kg_m3: f64,
    /// Young's moduli along x, y and z.
    pub young_pa: [f64; 3],
    /// The shear moduli in the planes xy, xz and yz.
    pub shear_pa: [f64; 3],
    pub(crate) poisson_xz: f64,
    /// Stress per strain, in the order of [`VOIGT`], with engineering shear strains.
    pub(crate) stiffness_pa: Matrix6<f64>,
    /// The inverse of the stiffness, which every cell of a sheet needs.
    compliance: Matrix6<f64>,
}

impl Elasticity {
    /// Converts a validated material.
    pub fn new(material: &Material) -> Self {
        let young_pa = material.young_gpa.each().map(|gpa| gpa * 1e9);
        let shear_pa = material.shear_moduli_gpa().map(|gpa| gpa * 1e9);
        let mut compliance = Matrix6::from_diagonal(&Vector6::from_iterator(
            young_pa.into_iter().chain(shear_pa).map(f64::recip),
        ));
        for ((i, j), poisson) in [(0, 1), (0, 2), (1, 2)].into_iter().zip(material.poisson.each()) {
            compliance[(i, j)] = -poisson / young_pa[i];
            compliance[(j, i)] = compliance[(i, j)];
        }
        let stiffness_pa = inverse(&compliance);
        Self {
            density_kg_m3: material.density_kg_m3,
            young_pa,
            shear_pa,
            poisson_xz: material.poisson.each()[1],
            stiffness_pa,
            compliance,
        }
    }

    fn with_stiffness(self, stiffness_pa: Matrix6<f64>) -> Self {
        Self { stiffness_pa, compliance: inverse(&stiffness_pa), ..self }
    }

    /// The material with its grain turned about z, anticlockwise. The moduli that it names stay
    /// those along and across the grain.
    #[must_use]
    pub fn turned(self, angle: f64) -> Self {
        self.along(&Rotation3::from_axis_angle(&Vector3::z_axis(), angle).into_inner())
    }

    /// The material with its x, y and z laid along the columns of a rotation.
    #[must_use]
    pub(crate) fn along(self, axes: &Matrix3<f64>) -> Self {
        // Each strain along the grain's axes, for a unit of each along x, y and z.
        let to_grain = Matrix6::from_fn(|row, column| {
            let (a, b) = PAIRS[row];
            let (i, j) = PAIRS[column];
            (axes[(i, a)] * axes[(j, b)] + axes[(j, a)] * axes[(i, b)])
                * if a == b { 0.5 } else { 1.0 }
        });
        let stiffness_pa = to_grain.transpose() * self.stiffness_pa * to_grain;
        self.with_stiffness(stiffness_pa)
    }

    /// The material that stands for this one in a body that keeps its shape, when the real body is
    /// stretched along an axis and the motion that way is divided by the same factor.
    #[must_use]
    pub fn stretched(self, axis: usize, factor: f64) -> Self {
        let powers = Vector6::from(PAIRS.map(|(i, j)| i32::from(i == axis) + i32::from(j == axis)));
        let strains = Matrix6::from_diagonal(&powers.map(|power| factor.powi(-power)));
        let stiffness_pa = strains * self.stiffness_pa * strains;
        self.with_stiffness(stiffness_pa)
    }

    /// Whether the material is the same as its mirror image across an axis.
    pub(crate) fn is_mirrored(&self, axis: usize) -> bool {
        let is_reversed = |strain: usize| (PAIRS[strain].0 == axis) != (PAIRS[strain].1 == axis);
        let mut mixed = (0..36).filter(|entry| is_reversed(entry / 6) != is_reversed(entry % 6));
        mixed.all(|entry| self.stiffness_pa[entry].abs() <= 1e-5 * self.stiffness_pa.amax())
    }

    /// Strain per stress among some components, when the other stresses are zero.
    fn compliance(&self, components: &[usize]) -> DMatrix<f64> {
        DMatrix::from_fn(components.len(), components.len(), |i, j| {
            self.compliance[(components[i], components[j])]
        })
    }

    /// Stress times strain on a free surface, from its strains along two tangents and its shear.
    pub fn surface_energy(&self, [a, b]: [Vector3<f64>; 2], strains: Vector3<f64>) -> f64 {
        let stresses = Matrix6x3::from_fn(|row, column| {
            let (i, j) = PAIRS[row];
            [a[i] * a[j], b[i] * b[j], a[i] * b[j] + a[j] * b[i]][column]
        });
        let compliance = stresses.tr_mul(&(self.compliance * stresses));
        strains.dot(&compliance.cholesky().expect(STABLE).solve(&strains))
    }

    /// The compliance among the strains xx, yy and xy.
    pub(crate) fn plane_compliance(&self) -> Matrix3<f64> {
        self.compliance(&[0, 1, 3]).fixed_resize(0.0)
    }

    /// R such that RᵀR is the stiffness among some components, when the other stresses are zero.
    pub(crate) fn stiffness_root(&self, components: &[usize]) -> DMatrix<f64> {
        let lower = self.compliance(components).cholesky().expect(STABLE).unpack();
        lower.try_inverse().expect("a Cholesky factor is regular")
    }

    /// A sheet's stress for each unit of strain along x or y, with none across, on average.
    pub fn mean_plane_modulus_pa(&self) -> f64 {
        self.stiffness_root(&[0, 1, 3]).columns(0, 2).norm_squared() / 2.0
    }

    /// The speed of sound along a thin rod that follows x.
    pub fn rod_speed_m_s(&self) -> f64 {
        (self.young_pa[0] / self.density_kg_m3).sqrt()
    }

    /// How much further a disturbance reaches along x than along z, at rest.
    pub fn stretch_along_x(&self) -> f64 {
        (self.young_pa[0] / self.young_pa[2]).powf(0.25)
    }
}

fn inverse(matrix: &Matrix6<f64>) -> Matrix6<f64> {
    matrix.cholesky().expect(STABLE).inverse()
}
