//! A mesh's eigenproblems: its mirrors, its first grid, and the room that refinement has.

use std::sync::{Arc, OnceLock};

use eigentone_mesh::Vector;

use super::shape::MeshShape;
use crate::eigenproblem::class::{SymmetryClass, SymmetryClasses};
use crate::eigenproblem::element_model::Physics;
use crate::eigenproblem::kind::Kind;
use crate::eigenproblem::plan::{MeshPlan, PartTask, bending_wavenumber};
use crate::fem::cells::domain::Domain;
use crate::fem::cells::elements::{CellElements, Follower};
use crate::fem::cells::frame::Frame;
use crate::fem::cells::symmetry::Symmetry;
use crate::fem::elasticity::Elasticity;
use crate::fem::elements::Elements;
use crate::fem::loads::{Load, pinned_directions, rigid_modes_left};
use crate::fem::mirror::Mirrors;
use crate::surface::Surface;
use crate::traits::Geometry;

/// The memory that one part's matrices and factors may take, over all its classes. The whole process peaks at up to 1.5 times this.
const MAX_BYTES: usize = eigentone_solver::memory_limit(2_400_000_000);
/// The same for a sound, which must not keep a player waiting for the last cents of a rough scan.
const MAX_SOUND_BYTES: usize = 700_000_000;
/// The first grid has at least this many cells along the body's diagonal.
const MIN_CELLS_ACROSS: f64 = 8.0;
/// A cell of the first grid is no more than this many walls across, since a thinner wall locks.
const MAX_CELL_WALLS: f64 = 20.0;
/// A foil gets larger cells, which would divide its surface into about this many triangles.
const MAX_FIRST_CELLS: f64 = 2500.0;
const PREVIEW_ORDER: usize = 4;
const FIRST_ORDER: usize = 5;
/// The share of the tolerance that the mirrors may take.
const MIRROR_SHARE: f64 = 0.3;

impl MeshShape {
    /// The wavenumbers of bending along the stiffest direction and the softest.
    pub(super) fn wavenumbers(&self, material: &Elasticity, hz: f64) -> [f64; 2] {
        let [young_x, young_y, young_z] = material.young_pa;
        let [shear_xy, shear_xz, shear_yz] = material.shear_pa;
        let gyration_m = self.wall_m() / 3.0;
        [
            bending_wavenumber(material, young_x, shear_xy.min(shear_xz), gyration_m, hz),
            bending_wavenumber(material, young_y.min(young_z), shear_yz, gyration_m, hz),
        ]
    }

    pub(super) fn classes(&self, task: &PartTask<'_>) -> SymmetryClasses {
        let material = &task.oriented.elasticity;
        let physics = Physics {
            oriented: task.oriented.clone(),
            loads: task.loads.to_vec(),
            is_nested: false,
            is_tensioned: false,
            heat_path_m: self.wall_m(),
        };
        let modes = self.mode_counter(material)(task.top_hz);
        let plan = MeshPlan::new(
            task,
            physics,
            self.size_m(),
            modes,
            |hz| self.wavenumbers(material, hz)[1],
            1.0,
        );
        let allowed = |frame: Frame, axis: usize| {
            material.clone().along(&frame.axes.transpose()).is_mirrored(axis)
                && Load::are_mirrored(
                    task.loads,
                    frame.origin_m,
                    frame.axes.column(axis).into(),
                    1e-4 * self.size_m(),
                )
        };
        let max_cents = MIRROR_SHARE * task.request.other_cents;
        let symmetry = Symmetry::of(self.mesh(), self.locator(), max_cents, allowed, |triangle| {
            self.is_held[triangle]
        });
        let half_wave_m = std::f64::consts::PI / self.wavenumbers(material, task.top_hz)[1];
        let cell_m = half_wave_m
            .min(self.size_m() / MIN_CELLS_ACROSS)
            .min((MAX_CELL_WALLS * self.wall_m()).max(self.spacing_m(MAX_FIRST_CELLS)));
        let order = if task.request.is_preview { PREVIEW_ORDER } else { FIRST_ORDER };
        let room = if task.request.loosens_above_hz.is_finite() {
            MAX_SOUND_BYTES.min(MAX_BYTES)
        } else {
            MAX_BYTES
        };
        let room = if task.is_alone { room } else { room / 3 };
        let domain = Arc::new(OnceLock::new());
        let follower = self.follower(symmetry);
        let class = |mirrors: Mirrors| {
            let (shape, domain, follower) = (self.clone(), domain.clone(), follower.clone());
            let elements = move |_: &MeshPlan, _| {
                let domain: &Arc<Domain> = domain.get_or_init(|| {
                    Domain::new(shape.mesh(), shape.is_held.clone(), symmetry, cell_m).into()
                });
                let elements = CellElements::new(
                    domain.clone(),
                    mirrors,
                    order,
                    room / mirrors.class_count(),
                    follower.clone(),
                )?;
                Ok(Box::new(elements) as Box<dyn Elements>)
            };
            SymmetryClass {
                expected_modes: 2 + plan.modes as usize / mirrors.class_count(),
                expected_order: Some(order),
                ..plan.class(
                    Kind::Solid,
                    self.rigid_modes(task.loads, symmetry.frame, mirrors),
                    elements,
                )
            }
        };
        SymmetryClasses::only(Mirrors::classes(symmetry.is_mirrored).into_iter().map(class))
    }

    /// The rigid-body modes that the clamps and the `loads` leave in one symmetry class.
    fn rigid_modes(&self, loads: &[Load], frame: Frame, mirrors: Mirrors) -> usize {
        let Some(pinned_m) = Load::pivots_m(loads).filter(|_| !self.is_held.contains(&true)) else {
            return 0;
        };
        let pinned_m: Vec<_> =
            pinned_m.into_iter().map(|point_m| frame.to_local(point_m)).collect();
        rigid_modes_left(
            &pinned_directions(&pinned_m, Vector::zeros()),
            self.size_m(),
            &mirrors.rigid_motions(),
        )
    }

    /// A change moves a mode of one class by the mean of its mirror images, so each point's shift is that mean.
    fn follower(&self, symmetry: Symmetry) -> Follower {
        let shape = self.clone();
        let frame = symmetry.frame;
        Arc::new(move |morph| {
            let mesh = shape.mesh();
            let after = shape
                .boundary
                .source
                .points_after(morph)
                .filter(|after| after.len() == mesh.points.len())?;
            let mut shifts_m: Vec<_> = after
                .iter()
                .zip(&mesh.points)
                .map(|(to, from)| frame.axes.tr_mul(&(to - from)))
                .collect();
            for axis in (0..3).filter(|&axis| symmetry.is_mirrored[axis]) {
                let mirrored = |vector: Vector| vector - Vector::ith(axis, 2.0 * vector[axis]);
                let mean = |(&point_m, shift_m): (&Vector, &Vector)| {
                    let (triangle, image_m) =
                        shape.locator().nearest(frame.to_body(mirrored(frame.to_local(point_m))));
                    let corners =
                        mesh.triangles[triangle].iter().zip(mesh.shares(triangle, image_m));
                    (shift_m
                        + mirrored(
                            corners.map(|(&corner, share)| shifts_m[corner as usize] * share).sum(),
                        ))
                        / 2.0
                };
                shifts_m = mesh.points.iter().zip(&shifts_m).map(mean).collect();
            }
            Some(shifts_m)
        })
    }
}
