//! One symmetry class of a bar, at one level.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use eigentone_model::Thermal;
use eigentone_outline::Point;
use eigentone_solver::{Eigensolver, Job, Pencil};
use nalgebra::{DMatrix, DVectorView, Vector3};

use super::integrals::Integrals;
use super::mesh::Mesh;
use super::resolution::Resolution;
use super::shape::BarShape;
use super::space::Space;
use super::sweep::Sweep;
use crate::eigenproblem::class::{Level, MESHES, Model, check_size};
use crate::eigenproblem::damping;
use crate::eigenproblem::kind::Kind;
use crate::eigenproblem::material::{Change, OrientedMaterial};
use crate::error::SolveError;
use crate::fem::basis::MAX_ORDER;
use crate::fem::dense::add_scaled;
use crate::fem::loads::Load;
use crate::fem::mirror::{Mirrors, Parity};
use crate::fem::unknowns::Unknowns;

/// The side view at one level, which every class shares.
pub(super) struct SideMesh {
    space: Space,
    integrals: Integrals,
    /// The nodes in their order of elimination, with any on the middle plane last.
    order: Vec<usize>,
    /// For each node, whether it is on the plane where a halved mesh ends.
    is_on_middle: Vec<bool>,
}

impl SideMesh {
    fn new(mesh: Mesh, order: usize, middle_m: Option<f64>) -> Result<Self, SolveError> {
        let space = Space::new(mesh, order);
        let integrals = Integrals::new(&space);
        let is_on_middle = space.nodes_on(|[x, _]| Some(x) == middle_m);
        let mut order = eigentone_solver::elimination_order(&integrals.node_graph())?;
        order.sort_by_key(|&node| is_on_middle[node]);
        Ok(Self { space, integrals, order, is_on_middle })
    }
}

pub(super) struct BarModel {
    plan: Arc<BarPlan>,
    /// The mirror that halves the mesh, if any. The sweep spans the whole width.
    along: Mirrors,
    side: Arc<SideMesh>,
    sweep: Sweep,
    width_terms: usize,
    /// The unknowns of both classes along the length. Each class holds some of those on the middle plane.
    unknowns: Unknowns,
    pencil_key: PencilKey,
}

/// A level's mesh and order, and the parity across the width.
type PencilKey = (usize, usize, Option<Parity>);

impl BarModel {
    pub(super) fn discretise(
        plan: &Arc<BarPlan>,
        Mirrors([along, across, _]): Mirrors,
        level: Level,
    ) -> Result<Box<dyn Model>, SolveError> {
        let Resolution { meshing, width_terms, .. } = plan.resolution.at(level);
        let shape = &plan.shape;
        let mesh = shape.mesh(&meshing)?;
        let sweep = Sweep::new(shape.width_m, across, width_terms);
        let orders: Vec<_> =
            sweep.highest_orders().map(|highest| highest.min(level.order)).collect();
        let in_element: usize = orders.iter().map(|order| (order + 1) * (order + 2) / 2).sum();
        check_size(mesh.triangle_count().saturating_mul(in_element.pow(2)) / 2)?;

        let side = plan.sides[level.mesh][level.order]
            .get_or_init(|| {
                SideMesh::new(mesh, level.order, along.map(|_| shape.length_m / 2.0)).map(Arc::new)
            })
            .clone()?;
        let space = &side.space;
        let along = Mirrors([along, None, None]);
        let [first, last] =
            [0.0, 1.0].map(|share| space.nodes_on(|[x, _]| x == share * shape.length_m));
        let axes: Vec<_> = sweep.fields().map(|(axis, _)| axis).collect();
        let is_held = |node: usize, axis: usize| {
            (first[node] && shape.faces.holds(0, 0, axis))
                || (last[node] && shape.faces.holds(0, 1, axis))
        };
        let free = |node: usize| {
            let degree = space.degree_of(node);
            let orders = &orders;
            let axes = &axes;
            (0..orders.len())
                .filter(move |&field| degree <= orders[field] && !is_held(node, axes[field]))
        };
        let unknowns = Unknowns::of_slots(&side.order, free);
        let pencil_key = (level.mesh, level.order, across);
        Ok(Box::new(Self {
            plan: plan.clone(),
            along,
            side,
            sweep,
            width_terms,
            unknowns,
            pencil_key,
        }))
    }

    /// K and M. Those of a bar that carries nothing serve both of its classes along the length.
    fn pencil(&self, job: Job<'_>) -> Result<Arc<Pencil>, SolveError> {
        let BarPlan { loads, oriented, pencils, .. } = &*self.plan;
        let shared =
            || pencils.lock().ok().filter(|_| loads.is_empty() && self.along.0[0].is_some());
        if let Some(pencil) = shared().and_then(|all| all.get(&self.pencil_key)?.upgrade()) {
            return Ok(pencil);
        }
        let material = &oriented.elasticity;
        let forms = [&self.sweep.stiffness(material), &self.sweep.inertia(material)];
        let bare = self.side.integrals.matrices(forms, &self.unknowns, job)?;
        let weighted = |&(point_m, weight): &(Vector3<f64>, f64)| {
            self.motions(point_m).into_iter().map(move |(place, motion)| (place, motion * weight))
        };
        let motions = |line: &[_]| line.iter().flat_map(weighted).collect();
        let [stiffness, mass] = Load::add_all(loads, bare, motions, job)?;
        let pencil = Pencil::new(stiffness, mass)?;
        let Some(mut all) = shared() else { return Ok(pencil.into()) };
        let first_on_middle = self.on_middle().next().map_or(0, |(place, _)| place);
        let pencil = Arc::new(pencil.sharing(first_on_middle));
        all.insert(self.pencil_key, Arc::downgrade(&pencil));
        Ok(pencil)
    }

    /// The place and the field of each unknown on the middle plane, in rising order.
    fn on_middle(&self) -> impl Iterator<Item = (usize, usize)> {
        let SideMesh { order, is_on_middle, .. } = &*self.side;
        (order.partition_point(|&node| !is_on_middle[node])..order.len()).flat_map(|rank| {
            let (places, fields) = self.unknowns.at_rank(rank);
            places.zip(fields.iter().copied())
        })
    }

    /// A point's image in the mesh's side view, and how each field moves the point.
    fn folded(&self, point_m: Vector3<f64>) -> (Point, Vec<Vector3<f64>>) {
        let [point_m, factors] =
            self.along.fold(point_m, Vector3::x() * self.plan.shape.length_m / 2.0);
        let mut across = self.sweep.motions(point_m.y);
        across.iter_mut().for_each(|motion| motion.component_mul_assign(&factors));
        (point_m.xz(), across)
    }

    /// The place and the field of each unknown that moves a point of the side view, and its value there.
    fn values_at(&self, point_m: Point) -> impl Iterator<Item = (usize, usize, f64)> {
        // A hole moves as its rim does, since an element's polynomials mean nothing beyond the material.
        let rim = self.plan.shape.holes.iter().find_map(|hole| hole.rim_around(point_m));
        let weighted = rim.into_iter().flatten().chain(rim.is_none().then_some((point_m, 1.0)));
        weighted.flat_map(move |(at_m, weight)| {
            self.side.space.values_at(at_m.into()).flat_map(move |(node, value)| {
                let (places, fields) = self.unknowns.at_rank(self.unknowns.ranks()[node]);
                places.zip(fields).map(move |(place, &field)| (place, field, weight * value))
            })
        })
    }

    /// How each unknown moves a point.
    fn motions(&self, point_m: Vector3<f64>) -> Vec<(usize, Vector3<f64>)> {
        let (side_m, across) = self.folded(point_m);
        self.values_at(side_m).map(|(place, field, value)| (place, across[field] * value)).collect()
    }

    fn coefficients(&self, vector: DVectorView<'_, f64>) -> DMatrix<f64> {
        self.unknowns.coefficients(self.sweep.fields().len(), vector)
    }
}

impl Model for BarModel {
    fn unknowns(&self) -> &Unknowns {
        &self.unknowns
    }

    fn eigensolver(&self, job: Job<'_>) -> Result<Eigensolver, SolveError> {
        let axes: Vec<_> = self.sweep.fields().map(|(axis, _)| axis).collect();
        let held = self.on_middle().filter(|&(_, field)| self.along.holds(0, axes[field]));
        Ok(Eigensolver::holding(self.pencil(job)?, held.map(|(place, _)| place).collect()))
    }

    fn terms(&self) -> usize {
        self.side.space.order().max(self.width_terms)
    }

    fn is_nested(&self) -> bool {
        true
    }

    /// A mode's kind, by its shares of kinetic energy.
    fn kind(&self, vector: DVectorView<'_, f64>) -> (Kind, bool) {
        let mut even = [0.0; 3];
        let mut odd = [0.0; 3];
        let mut level = 0.0;
        for ((axis, degree), square) in
            self.sweep.fields().zip(&self.side.integrals.squares(&self.coefficients(vector)))
        {
            let energies =
                if Parity::of(axis, degree) == Parity::Even { &mut even } else { &mut odd };
            energies[axis] += square;
            level += if (axis, degree) == (2, 0) { *square } else { 0.0 };
        }
        if odd.iter().sum::<f64>() > even.iter().sum() {
            // A section that twists moves sideways too, by the square of its depth over its width.
            let twist = odd[2]
                * (1.0 + (self.plan.shape.mean_thickness_m() / self.plan.shape.width_m).powi(2));
            return (
                if 2.0 * twist >= odd[1] + odd[2] { Kind::Torsion } else { Kind::Lateral },
                false,
            );
        }
        let [x, y, z] = even;
        if x >= z { (Kind::Axial, false) } else { (Kind::Vertical, 2.0 * level > y + z) }
    }

    fn loss_factors(&self, vectors: &DMatrix<f64>, job: Job<'_>) -> Result<Vec<f64>, SolveError> {
        let OrientedMaterial { material, elasticity, .. } = &*self.plan.oriented;
        let losses @ [along, ..] = material.loss_factor.each();
        if losses == [along; 3] {
            return Ok(vec![along; vectors.ncols()]);
        }
        let energies = self.sweep.stiffness_by_strain(elasticity);
        let of_mode = |vector| {
            job.check_cancelled()?;
            let moments = self.side.integrals.moments(&self.coefficients(vector));
            Ok(damping::loss_factor(losses, energies.each_ref().map(|form| form.of(&moments))))
        };
        vectors.column_iter().map(of_mode).collect()
    }

    /// Each section counts by its energy of bending, as a beam's would. Twisting and stretching
    /// leave no face warmer than the other.
    fn heat_losses(
        &self,
        thermal: Thermal,
        vectors: &DMatrix<f64>,
        hz: &[f64],
        _: Job<'_>,
    ) -> Result<Vec<f64>, SolveError> {
        const STEPS: usize = 64;
        let x = |step: usize| self.plan.shape.length_m * step as f64 / STEPS as f64;
        let motions: Vec<_> =
            (0..=STEPS).map(|step| self.motions(Vector3::x() * x(step))).collect();
        let of_mode = |(vector, &hz): (DVectorView<'_, f64>, &f64)| match self.kind(vector).0 {
            Kind::Lateral => damping::thermoelastic(thermal, self.plan.shape.width_m, hz),
            Kind::Vertical => {
                let height = |step: usize| {
                    motions[step]
                        .iter()
                        .map(|(place, motion)| motion.z * vector[*place])
                        .sum::<f64>()
                };
                let [loss, energy] =
                    (1..STEPS).fold([0.0, f64::MIN_POSITIVE], |[loss, energy], step| {
                        let thickness_m = self.plan.shape.thickness_m_at(x(step));
                        let bending_energy = thickness_m.powi(3)
                            * (height(step - 1) - 2.0 * height(step) + height(step + 1)).powi(2);
                        [
                            loss + bending_energy
                                * damping::thermoelastic(thermal, thickness_m, hz),
                            energy + bending_energy,
                        ]
                    });
                loss / energy
            }
            _ => 0.0,
        };
        Ok(vectors.column_iter().zip(hz).map(of_mode).collect())
    }

    fn energies(
        &self,
        vectors: &DMatrix<f64>,
        change: Option<Change<'_>>,
    ) -> Result<Option<[Vec<f64>; 2]>, SolveError> {
        if let Some(Change::Shape(_)) = change {
            return Ok(None);
        }
        let form = self.sweep.stiffness(&self.plan.oriented.under(change));
        let of_mode = |vector| form.of(&self.side.integrals.moments(&self.coefficients(vector)));
        Ok(Some([vectors.column_iter().map(of_mode).collect(), vec![0.0; vectors.ncols()]]))
    }

    /// Each element is a triangle of the side view, right across the width.
    fn edges(&self) -> Vec<[Vector3<f64>; 2]> {
        let BarShape { length_m, width_m, .. } = self.plan.shape;
        let mirrored = self.side.space.edges().map(|ends| ends.map(|[x, z]| [length_m - x, z]));
        let on_side = |[x, z]: [f64; 2], side: f64| Vector3::new(x, side * width_m / 2.0, z);
        let of_edge = |[from, to]: [[f64; 2]; 2]| {
            [
                (from, -1.0, to, -1.0),
                (from, 1.0, to, 1.0),
                (from, -1.0, from, 1.0),
                (to, -1.0, to, 1.0),
            ]
            .map(|(a, a_side, b, b_side)| [on_side(a, a_side), on_side(b, b_side)])
        };
        self.side
            .space
            .edges()
            .chain(mirrored.filter(|_| self.along.0[0].is_some()))
            .flat_map(of_edge)
            .collect()
    }

    /// Points that lie side by side across the width, or mirror each other, share their fields' amplitudes.
    fn displacements(&self, vectors: &DMatrix<f64>, points_m: &[Vector3<f64>]) -> DMatrix<f64> {
        let count = vectors.nrows();
        let amplitudes_at = |side_m: Point| {
            let mut amplitudes = vec![0.0; self.sweep.fields().len() * count];
            for (place, field, value) in self.values_at(side_m) {
                let weights = &vectors.as_slice()[place * count..][..count];
                add_scaled(&mut amplitudes[field * count..], value, weights);
            }
            amplitudes
        };
        let mut known = HashMap::new();
        let mut all = vec![0.0; 3 * count * points_m.len()];
        for (&point_m, sums) in points_m.iter().zip(all.chunks_mut((3 * count).max(1))) {
            let (side_m, across) = self.folded(point_m);
            let picometres = side_m.map(|metres| (1e12 * metres).round() as i64);
            let amplitudes = known.entry(picometres).or_insert_with(|| amplitudes_at(side_m));
            let fields = self.sweep.fields().zip(across).zip(amplitudes.chunks(count));
            for (((axis, _), motion), amplitudes) in fields {
                add_scaled(&mut sums[axis * count..], motion[axis], amplitudes);
            }
        }
        DMatrix::from_vec(3 * count, points_m.len(), all)
    }
}

type SharedSide = Result<Arc<SideMesh>, SolveError>;

/// What a bar's classes share.
pub(super) struct BarPlan {
    pub(super) shape: BarShape,
    pub(super) loads: Vec<Load>,
    pub(super) oriented: Arc<OrientedMaterial>,
    pub(super) resolution: Resolution,
    /// The side view's integrals by mesh and order, made when they are first needed.
    pub(super) sides: [[OnceLock<SharedSide>; MAX_ORDER + 1]; MESHES],
    /// The matrices that some class is solving.
    pub(super) pencils: Mutex<HashMap<PencilKey, Weak<Pencil>>>,
}
