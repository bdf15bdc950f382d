//! The error that shows as traction on a free surface, where there should be none.
//!
//! ```text
//! error energy ≈ ∫ ℓ · tᵀ(n·C·n)⁻¹t dA,   where t = σn
//! ```
//!
//! σ is the solved stress, n the normal and C the stiffness. ℓ is the depth of the layer that would release the
//! traction. At a twisted wall's rim that is 0.315 of the thickness, as in Saint-Venant's torsion of a strip. No
//! order that fits a cell of twenty thicknesses begins to follow that layer, so the gains between orders miss it.

use eigentone_mesh::{TriangleMesh, Vector};
use nalgebra::{DMatrix, Matrix3, Matrix6, Vector6};

use super::cell::Cell;
use super::domain::Domain;
use super::functions::LeafFunctions;
use crate::fem::brick::line_functions;
use crate::fem::dense::product;
use crate::fem::elasticity::{Elasticity, VOIGT};

/// The points on the part of a piece's surface that faces each of six ways. A narrow rim so gets its share.
const POINTS_A_WAY: usize = 18;

/// The depth ℓ, over the wall's thickness.
const RIM_DEPTH: f64 = 0.315;
/// The most that it can be, over the cell's size divided by its order. A deeper layer would have been followed.
const UNRESOLVED_DEPTH: f64 = 0.35;
/// The modulus in plane strain over that with no lateral strain, at a Poisson's ratio of 0.3.
const FREE_FACE_STIFFNESS: f64 = 0.82;

/// A point of a piece's free surface.
pub(super) struct SurfaceSample {
    triangle: usize,
    point_m: Vector,
    area_m2: f64,
}

pub(super) fn samples(domain: &Domain, cell: &Cell, piece: usize) -> Vec<SurfaceSample> {
    let mut ways: [(TriangleMesh, Vec<usize>); 6] = Default::default();
    for fragment in cell.fragments_of(piece).filter(|fragment| !domain.is_held[fragment.triangle]) {
        let area = domain.mesh.area_vector(fragment.triangle);
        let (mesh, sources) = &mut ways[2 * area.iamax() + usize::from(area[area.iamax()] > 0.0)];
        let first = mesh.points.len() as u32;
        mesh.points.extend(&fragment.corners);
        mesh.triangles
            .extend((first + 2..mesh.points.len() as u32).map(|last| [first, last - 1, last]));
        sources.resize(mesh.triangles.len(), fragment.triangle);
    }
    let of_way = |(mesh, sources): (TriangleMesh, Vec<usize>)| {
        let area_m2 = mesh.area() / POINTS_A_WAY as f64;
        mesh.sampled(POINTS_A_WAY).into_iter().map(move |(at, point_m)| SurfaceSample {
            triangle: sources[at],
            point_m,
            area_m2,
        })
    };
    ways.into_iter().flat_map(of_way).collect()
}

/// The error energies of one piece for each motion: that of the tractions, and that of the ripples between facets.
/// `coefficients` has a column for each direction of each motion, and the `material` is in the frame's axes.
pub(super) fn energies(
    domain: &Domain,
    cell: &Cell,
    piece: usize,
    functions: &LeafFunctions,
    material: &Elasticity,
    coefficients: &DMatrix<f64>,
) -> [Vec<f64>; 2] {
    let samples = cell.pieces[piece].samples.get_or_init(|| samples(domain, cell, piece));
    let extent_m = cell.extent_m();
    let mut slopes = Vec::new();
    for sample in samples {
        let places = (sample.point_m - cell.bounds[0]).component_div(&extent_m);
        let [x, y, z] =
            [0, 1, 2].map(|axis| line_functions(functions.order, 2.0 * places[axis] - 1.0));
        for axis in 0..3 {
            let [a, b, c] = [0, 1, 2].map(|along| usize::from(along == axis));
            slopes.extend(
                functions
                    .products
                    .iter()
                    .map(|&[i, j, k]| x[i][a] * y[j][b] * z[k][c] * 2.0 / extent_m[axis]),
            );
        }
    }
    // A row for each direction of each motion, and a column for each axis at each point.
    let gradients = product(
        &coefficients.transpose(),
        &DMatrix::from_vec(functions.products.len(), 3 * samples.len(), slopes),
    );
    let resolution_m = cell.breadth_m() / functions.order as f64;
    let depth_m = (RIM_DEPTH * cell.wall_m).min(UNRESOLVED_DEPTH * resolution_m);
    let mut energies = vec![0.0; coefficients.ncols() / 3];
    let mut idle = energies.clone();
    for (index, sample) in samples.iter().enumerate() {
        let normal = normal(domain, sample, resolution_m);
        let to_traction = nalgebra::Matrix3x6::<f64>::from_fn(|row, stress| {
            (0..3).filter(|&axis| VOIGT[row][axis] == stress).map(|axis| normal[axis]).sum()
        });
        let of_strain = to_traction * material.stiffness_pa;
        let compliance: Matrix3<f64> =
            (of_strain * to_traction.transpose()).try_inverse().unwrap_or_default();
        let ripples = ripples(domain, sample.triangle, material, resolution_m);
        for (motion, energy) in energies.iter_mut().enumerate() {
            let mut strain = Vector6::<f64>::zeros();
            for (direction, axis) in (0..9).map(|pair| (pair / 3, pair % 3)) {
                strain[VOIGT[direction][axis]] +=
                    gradients[(3 * motion + direction, 3 * index + axis)];
            }
            let traction = of_strain * strain;
            *energy += sample.area_m2 * depth_m * traction.dot(&(compliance * traction));
            idle[motion] += sample.area_m2 * strain.dot(&(ripples * strain));
        }
    }
    [energies, idle]
}

/// The quadratic form of the strain that gives the energy which a triangle's creases idle, for each unit of its area.
/// A crease releases the stress across itself, and half as much of the shear along itself.
fn ripples(
    domain: &Domain,
    triangle: usize,
    material: &Elasticity,
    resolution_m: f64,
) -> Matrix6<f64> {
    let area = domain.mesh.area_vector(triangle);
    let of_crease = |&index: &u32| {
        let crease = &domain.creases[index as usize];
        let edge_m = crease.ends_m[1] - crease.ends_m[0];
        let [along, across] = [edge_m, area.cross(&edge_m)].map(|way| way.normalize());
        let released = |way: Vector| {
            let mut strain = Vector6::<f64>::zeros();
            (0..9).for_each(|pair| {
                strain[VOIGT[pair / 3][pair % 3]] += across[pair / 3] * way[pair % 3]
            });
            let stress = material.stiffness_pa * strain;
            stress * stress.transpose() / stress.dot(&strain)
        };
        let depth_m = crease.idle_m2(resolution_m) * edge_m.norm() / (2.0 * area.norm());
        (released(across) / FREE_FACE_STIFFNESS + released(along) / 2.0) * depth_m
    };
    domain.creases_of[triangle].iter().flatten().map(of_crease).sum()
}

/// The normal of the smooth surface, unless the facet is large enough for the cell to follow. The ripples between
/// smaller facets are counted with the creases.
fn normal(
    domain: &Domain,
    &SurfaceSample { triangle, point_m, .. }: &SurfaceSample,
    resolution_m: f64,
) -> Vector {
    let [a, b, c] = domain.mesh.corners(triangle);
    let area = domain.mesh.area_vector(triangle);
    let longest_m = (b - a).norm().max((c - b).norm()).max((a - c).norm());
    if 2.0 * area.norm() > 2.0 * resolution_m * longest_m {
        return area.normalize();
    }
    let weighted = domain.normals[triangle].iter().zip(domain.mesh.shares(triangle, point_m));
    weighted
        .map(|(normal, share)| normal * share)
        .sum::<Vector>()
        .try_normalize(0.0)
        .unwrap_or_default()
}
