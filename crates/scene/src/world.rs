//! The things as rigid bodies, a step at a time.
//!
//! A step finds the pairs that are near as it begins. One that it has to push apart gives a collision, at
//! the time that its gap would take to close.

use std::sync::Arc;

use eigentone_model::{ExtremeByValue, Scene, Thing, limits};
use eigentone_synth::{Held, Touch};
use rapier2d::prelude::{ContactPair, IntegrationParameters, PhysicsWorld, Vector};

use crate::contact_point::{ContactPoint, ContactSide, ThingTouch};
use crate::rigid::{Motion, RigidThing, in_m};
use crate::wind::Wind;
use crate::{Pose, SolvedScene, Timbre};

pub(crate) const STEP_S: f64 = 1e-3;
/// Pairs are followed from this far apart, and may sink in by this much.
const NEAR_M: f32 = 4e-3;
const SINK_M: f32 = 1e-4;
/// A slower meeting is only a thing at rest.
const MIN_HIT_M_S: f64 = 0.04;
/// A pair that meets again so soon is still in one collision.
const APART_S: f64 = 4e-3;
/// Rubs and gusts are renewed once in this many steps.
const RENEWAL_STEPS: u64 = 20;
/// The most rubs that are heard on one thing, the strongest first.
const MAX_RUBS: usize = 2;
/// A thing that is held closes on the hand at this rate, per second.
const PULL_PER_S: f32 = 30.0;

pub(crate) struct World {
    physics: PhysicsWorld,
    /// A thing keeps its slot for as long as it is in the scene.
    pub(crate) rigid_things: Vec<Option<RigidThing>>,
    /// The slot of each of the scene's things.
    slots: Vec<usize>,
    wind: Option<Wind>,
    middle_m: Vector,
    /// A thing that is further than this from the middle has left the scene.
    reach_m: Vector,
    /// The slot of the thing that is held, and where it is pulled to.
    pub(crate) held: Option<(usize, Vector)>,
    steps: u64,
    pub(crate) collisions: u64,
}

impl World {
    pub(crate) fn new() -> Self {
        let integration_parameters = IntegrationParameters {
            dt: STEP_S as f32,
            num_solver_iterations: 1,
            num_internal_pgs_iterations: 2,
            normalized_allowed_linear_error: SINK_M,
            normalized_prediction_distance: NEAR_M,
            normalized_max_corrective_velocity: 0.3,
            normalized_max_linear_velocity: limits::SPEED_M_S as f32,
            contact_recycling: false,
            ..IntegrationParameters::default()
        };
        let physics = PhysicsWorld { integration_parameters, ..PhysicsWorld::new() };
        Self {
            physics,
            rigid_things: Vec::new(),
            slots: Vec::new(),
            wind: None,
            middle_m: Vector::ZERO,
            reach_m: Vector::ZERO,
            held: None,
            steps: 0,
            collisions: 0,
        }
    }

    pub(crate) fn time_s(&self) -> f64 {
        self.steps as f64 * STEP_S
    }

    /// Takes up a scene. Things that have not changed go on as they were. Returns the slots that
    /// have a new timbre.
    pub(crate) fn load(&mut self, solved: &SolvedScene) -> Vec<usize> {
        let Scene { gravity_m_s2, wind_m_s, seed, size_mm, .. } = solved.scene;
        self.physics.gravity = -Vector::Y * gravity_m_s2.unwrap_or(Scene::GRAVITY_M_S2) as f32;
        self.wind =
            wind_m_s.filter(|&speed| speed > 0.0).map(|speed| Wind::new(speed, seed.unwrap_or(0)));
        self.middle_m = in_m(size_mm) / 2.0;
        self.reach_m = in_m(size_mm) + Vector::splat(1.0);

        let mut old = std::mem::take(&mut self.rigid_things);
        self.rigid_things.resize_with(old.len().max(solved.timbres.len()), || None);
        let keep = |(thing, timbre): (&Thing, &Arc<Timbre>)| {
            let is_same = |rigid: &RigidThing| rigid.thing == *thing && rigid.timbre == *timbre;
            let slot = old.iter().position(|rigid| rigid.as_ref().is_some_and(is_same))?;
            self.rigid_things[slot] = old[slot].take();
            Some(slot)
        };
        let kept: Vec<_> = solved.things().map(keep).collect();
        old.iter().flatten().for_each(|rigid| rigid.remove(&mut self.physics));

        let now_s = self.time_s();
        let mut revoiced = Vec::new();
        self.slots.clear();
        for ((thing, timbre), kept) in solved.things().zip(kept) {
            let rings_on = |slot: &usize| {
                old.get(*slot)
                    .is_some_and(|old| old.as_ref().is_some_and(|old| old.timbre == *timbre))
            };
            let mut free =
                (0..self.rigid_things.len()).filter(|&slot| self.rigid_things[slot].is_none());
            let slot = kept
                .or_else(|| free.clone().find(rings_on))
                .or_else(|| free.next())
                .expect("there is a slot for each");
            if kept.is_none() {
                revoiced.extend((!rings_on(&slot)).then_some(slot));
                self.rigid_things[slot] =
                    Some(RigidThing::new(thing, timbre, slot, now_s, &mut self.physics));
            }
            self.slots.push(slot);
        }
        self.held.take_if(|(slot, _)| self.rigid_things[*slot].is_none());
        self.physics.wake_up_all(true);
        self.respawn_due();
        revoiced
    }

    /// Pulls one of the scene's things towards a position.
    pub(crate) fn hold(&mut self, thing: usize, at_mm: [f64; 2]) {
        self.held = self.slots.get(thing).map(|&slot| (slot, in_m(at_mm)));
    }

    /// The slot of each of the scene's things and, if it is in the scene now, its pose.
    pub(crate) fn poses(&self) -> impl Iterator<Item = (usize, Option<Pose>)> {
        let pose = |slot: usize| self.rigid_things[slot].as_ref()?.pose(&self.physics);
        self.slots.iter().map(move |&slot| (slot, pose(slot)))
    }

    /// Takes one step and adds its touches, none of which is earlier than a step before its start.
    pub(crate) fn step(&mut self, contacts: &mut Vec<ThingTouch>) {
        let is_renewal = self.steps.is_multiple_of(RENEWAL_STEPS);
        if is_renewal {
            self.renew_forces();
        }
        if let Some((Some(rigid), at)) = self.held.map(|(slot, at)| (&self.rigid_things[slot], at))
        {
            let body = &mut self.physics.bodies[rigid.body];
            body.set_linvel((at - body.translation()) * PULL_PER_S, true);
            body.set_angvel(0.97 * body.angvel(), true);
        }
        self.respawn_due();
        for rigid in self.rigid_things.iter_mut().flatten() {
            rigid.motion = Motion::of(&self.physics.bodies[rigid.body]);
        }
        self.physics.step();
        self.collide(contacts);
        if is_renewal {
            self.rub(contacts);
        }
        self.steps += 1;
    }

    fn respawn_due(&mut self) {
        let now_s = self.time_s();
        let held = self.held.map(|(slot, _)| slot);
        for (slot, rigid) in self.rigid_things.iter_mut().enumerate() {
            if let Some(rigid) =
                rigid.as_mut().filter(|rigid| rigid.due_s <= now_s && held != Some(slot))
            {
                rigid.due_s = rigid.due_s.max(now_s - STEP_S);
                rigid.respawn(&mut self.physics);
            }
        }
    }

    /// Renews the wind, and takes off whatever has left the scene.
    fn renew_forces(&mut self) {
        let now_s = self.time_s();
        for RigidThing { thing, timbre, body, .. } in
            self.rigid_things.iter().flatten().filter(|rigid| !rigid.thing.is_fixed())
        {
            let body = &mut self.physics.bodies[*body];
            let off = body.translation() - self.middle_m;
            if body.is_enabled()
                && thing.cord_mm().is_none()
                && (off.x.abs() > self.reach_m.x || off.y < -self.reach_m.y)
            {
                body.set_enabled(false);
            }
            body.reset_forces(false);
            if let Some(wind) = self.wind.as_ref().filter(|_| body.is_enabled()) {
                let area_m2 = timbre.size_mm * timbre.thickness_mm / 1e6;
                body.add_force(
                    Vector::X * wind.force_n(now_s, body.translation().x.into(), area_m2) as f32,
                    true,
                );
            }
        }
    }

    /// The points at which a pair may touch.
    fn contact_points<'a>(
        &'a self,
        pair: &'a ContactPair,
    ) -> impl Iterator<Item = ContactPoint<'a>> {
        let side = |collider| {
            let slot = self.physics.colliders.get(collider)?.user_data as usize;
            Some(ContactSide { slot, rigid: self.rigid_things[slot].as_ref()? })
        };
        let points = pair
            .manifolds()
            .iter()
            .flat_map(|manifold| manifold.points.iter().map(move |point| (manifold, point)));
        points.filter_map(move |(manifold, point)| {
            let sides = [side(pair.collider1)?, side(pair.collider2)?];
            let pose = sides[0].rigid.motion.pose;
            Some(ContactPoint {
                sides,
                point: pose * point.local_p1,
                normal: pose.rotation * manifold.local_n1,
                gap_m: point.dist.into(),
            })
        })
    }

    fn collide(&mut self, contacts: &mut Vec<ThingTouch>) {
        let now_s = self.time_s();
        let first = contacts.len();
        let mut rebounds = Vec::new();
        for pair in self.physics.contact_pairs().filter(|pair| pair.total_impulse_magnitude() > 0.0)
        {
            let timed = self.contact_points(pair).filter_map(|contact_point| {
                let speed = contact_point.closing_m_s();
                let [side, other] = contact_point.sides;
                let is_new = side.rigid.last_hit_slot != other.slot
                    || now_s > side.rigid.last_hit_s + APART_S;
                let wait_s = contact_point.gap_m / speed;
                (speed > MIN_HIT_M_S && wait_s < APART_S && is_new)
                    .then_some((wait_s.max(-STEP_S), contact_point))
            });
            let soonest = timed.min_by_value(|&(wait_s, _)| wait_s);
            if let Some((wait_s, contact_point)) = soonest {
                // The speed that a step starts with is that of half a step before.
                let gained = (wait_s.min(STEP_S) + STEP_S / 2.0)
                    * contact_point.closing_m_s2(self.physics.gravity);
                rebounds.extend(contact_point.rebounds(gained));
                let speed_m_s = (contact_point.closing_m_s() + gained).max(MIN_HIT_M_S);
                contacts.extend(contact_point.collision(now_s + wait_s, speed_m_s));
            }
        }
        for (body, impulse, point) in rebounds {
            self.physics.bodies[body].apply_impulse_at_point(impulse, point, true);
        }
        for [touch, other] in contacts[first..].as_chunks().0 {
            if let Some(rigid) = &mut self.rigid_things[touch.slot] {
                rigid.last_hit_slot = other.slot;
                rigid.last_hit_s = now_s;
            }
            self.collisions += 1;
        }
    }

    fn rub(&self, contacts: &mut Vec<ThingTouch>) {
        let now_s = self.time_s();
        let mut rubs = Vec::new();
        for pair in self.physics.contact_pairs() {
            let touching = self
                .contact_points(pair)
                .find(|contact_point| contact_point.gap_m < f64::from(SINK_M));
            if let Some(contact_point) =
                touching.filter(|contact_point| contact_point.closing_m_s().abs() < MIN_HIT_M_S)
            {
                // A collision's impulse is no steady load.
                let loose = contact_point.sides.iter().filter(|side| !side.rigid.thing.is_fixed());
                let max_n = 3.0
                    * Scene::GRAVITY_M_S2
                    * loose.map(|side| side.rigid.timbre.mass_kg).sum::<f64>();
                let load_n = (f64::from(pair.total_impulse_magnitude()) / STEP_S).min(max_n);
                rubs.extend(
                    contact_point
                        .rubs(now_s, load_n, RENEWAL_STEPS as f64 * STEP_S)
                        .filter(|_| load_n > 0.0),
                );
            }
        }
        let strength = |rub: &ThingTouch| match rub.touch {
            Touch::Held(Held::Noise { impulse_n_s, cutoff_hz, .. }, _) => impulse_n_s * cutoff_hz,
            _ => 0.0,
        };
        rubs.sort_by(|a, b| a.slot.cmp(&b.slot).then(strength(b).total_cmp(&strength(a))));
        contacts.extend(
            rubs.chunk_by(|a, b| a.slot == b.slot).flat_map(|rubs| rubs.iter().take(MAX_RUBS)),
        );
    }
}
