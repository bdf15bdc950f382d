//! The things as rigid bodies, a step at a time.
//!
//! A step finds the pairs that are near as it begins. One that it has to push apart gives a collision, at
//! the time that its gap would take to close.

use std::sync::Arc;

use eigentone_model::{Scene, Thing, limits};
use eigentone_synth::{Held, Touch};
use rapier2d::prelude::{ContactPair, IntegrationParameters, PhysicsWorld, Vector};

use crate::actor::{Actor, Motion, in_m};
use crate::meeting::{Contact, Meeting, Party};
use crate::wind::Wind;
use crate::{Cast, Pose, Timbre};

pub(crate) const STEP_S: f64 = 1e-3;
/// Pairs are followed from this far apart, and may sink in by this much.
const NEAR_M: f32 = 4e-3;
const SINK_M: f32 = 1e-4;
/// A slower meeting is only a thing at rest.
const LEAST_HIT_M_S: f64 = 0.04;
/// A pair that meets again so soon is still in one collision.
const APART_S: f64 = 4e-3;
/// Rubs and gusts are renewed once in this many steps.
const GRAIN: u64 = 20;
/// The strongest that are heard on one thing.
const MOST_RUBS: usize = 2;
/// A thing that is held closes on the hand at this rate, per second.
const PULL: f32 = 30.0;

pub(crate) struct World {
    physics: PhysicsWorld,
    /// A thing keeps its slot for as long as it is in the scene.
    pub(crate) actors: Vec<Option<Actor>>,
    /// That of each of the scene's things.
    slots: Vec<usize>,
    wind: Option<Wind>,
    /// A thing that is further from the scene's middle has left it.
    bounds_m: [Vector; 2],
    /// A slot, and where it is pulled to.
    held: Option<(usize, Vector)>,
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
        let (actors, slots, wind, bounds_m, held, steps, collisions) = Default::default();
        Self { physics, actors, slots, wind, bounds_m, held, steps, collisions }
    }

    pub(crate) fn time_s(&self) -> f64 {
        self.steps as f64 * STEP_S
    }

    /// Things that have not changed go on as they were. Returns the slots that have a new timbre.
    pub(crate) fn recast(&mut self, cast: &Cast) -> Vec<usize> {
        let Scene { gravity_m_s2, wind_m_s, seed, size_mm, .. } = cast.scene;
        self.physics.gravity = -Vector::Y * gravity_m_s2.unwrap_or(Scene::GRAVITY_M_S2) as f32;
        self.wind =
            wind_m_s.filter(|&speed| speed > 0.0).map(|speed| Wind::new(speed, seed.unwrap_or(0)));
        self.bounds_m = [in_m(size_mm) / 2.0, in_m(size_mm) + Vector::splat(1.0)];

        let mut old = std::mem::take(&mut self.actors);
        self.actors.resize_with(old.len().max(cast.timbres.len()), || None);
        let keep = |(thing, timbre): (&Thing, &Arc<Timbre>)| {
            let is_same = |own: &Actor| own.thing == *thing && own.timbre == *timbre;
            let slot = old.iter().position(|own| own.as_ref().is_some_and(is_same))?;
            self.actors[slot] = old[slot].take();
            Some(slot)
        };
        let kept: Vec<_> = cast.each().map(keep).collect();
        old.iter().flatten().for_each(|actor| actor.leave(&mut self.physics));

        let (now_s, mut revoiced) = (self.time_s(), Vec::new());
        self.slots.clear();
        for (own, kept) in cast.each().zip(kept) {
            let rings_on = |slot: &usize| {
                old.get(*slot)
                    .is_some_and(|old| old.as_ref().is_some_and(|old| old.timbre == *own.1))
            };
            let mut free = (0..self.actors.len()).filter(|&slot| self.actors[slot].is_none());
            let slot = kept
                .or_else(|| free.clone().find(rings_on))
                .or_else(|| free.next())
                .expect("there is a slot for each");
            if kept.is_none() {
                revoiced.extend((!rings_on(&slot)).then_some(slot));
                self.actors[slot] = Some(Actor::new(own, (slot, now_s), &mut self.physics));
            }
            self.slots.push(slot);
        }
        self.held.take_if(|held| self.actors[held.0].is_none());
        self.physics.wake_up_all(true);
        self.admit();
        revoiced
    }

    /// Pulls one of the scene's things to a place, or lets it go at the speed that it has.
    pub(crate) fn hold(&mut self, held: Option<(usize, [f64; 2])>) {
        self.held = held.and_then(|(thing, at_mm)| Some((*self.slots.get(thing)?, in_m(at_mm))));
    }

    /// For each of the scene's things, its slot and, if it is on stage, its pose.
    pub(crate) fn poses(&self) -> impl Iterator<Item = (usize, Option<Pose>)> {
        let pose = |slot: usize| self.actors[slot].as_ref()?.pose(&self.physics);
        self.slots.iter().map(move |&slot| (slot, pose(slot)))
    }

    /// Adds its contacts, none of which is earlier than a step before its start.
    pub(crate) fn step(&mut self, contacts: &mut Vec<Contact>) {
        let is_grain = self.steps.is_multiple_of(GRAIN);
        if is_grain {
            self.tend();
        }
        if let Some((Some(actor), at)) = self.held.map(|(slot, at)| (&self.actors[slot], at)) {
            let body = &mut self.physics.bodies[actor.body];
            body.set_linvel((at - body.translation()) * PULL, true);
            body.set_angvel(0.97 * body.angvel(), true);
        }
        self.admit();
        for actor in self.actors.iter_mut().flatten() {
            actor.motion = Motion::of(&self.physics.bodies[actor.body]);
        }
        self.physics.step();
        self.collide(contacts);
        if is_grain {
            self.rub(contacts);
        }
        self.steps += 1;
    }

    fn admit(&mut self) {
        let (now_s, held) = (self.time_s(), self.held.map(|held| held.0));
        for (slot, actor) in self.actors.iter_mut().enumerate() {
            if let Some(actor) =
                actor.as_mut().filter(|own| own.due_s <= now_s && held != Some(slot))
            {
                actor.due_s = actor.due_s.max(now_s - STEP_S);
                actor.enter(&mut self.physics);
            }
        }
    }

    /// Renews the wind, and takes off whatever has left the scene.
    fn tend(&mut self) {
        let (now_s, [middle, reach]) = (self.time_s(), self.bounds_m);
        for Actor { thing, timbre, body, .. } in
            self.actors.iter().flatten().filter(|own| !own.thing.is_fixed())
        {
            let body = &mut self.physics.bodies[*body];
            let off = body.translation() - middle;
            if body.is_enabled()
                && thing.cord_mm().is_none()
                && (off.x.abs() > reach.x || off.y < -reach.y)
            {
                body.set_enabled(false);
            }
            body.reset_forces(false);
            if let Some(wind) = self.wind.as_ref().filter(|_| body.is_enabled()) {
                let area_m2 = timbre.size_mm * thing.thickness_mm() / 1e6;
                body.add_force(
                    Vector::X * wind.force_n(now_s, body.translation().x.into(), area_m2) as f32,
                    true,
                );
            }
        }
    }

    /// At each of the points at which a pair may touch.
    fn meetings<'a>(&'a self, pair: &'a ContactPair) -> impl Iterator<Item = Meeting<'a>> {
        let party = |collider| {
            let slot = self.physics.colliders.get(collider)?.user_data as usize;
            Some(Party { slot, actor: self.actors[slot].as_ref()? })
        };
        let points = pair
            .manifolds()
            .iter()
            .flat_map(|own| own.points.iter().map(move |point| (own, point)));
        points.filter_map(move |(manifold, point)| {
            let parties = [party(pair.collider1)?, party(pair.collider2)?];
            let pose = parties[0].actor.motion.place;
            Some(Meeting {
                parties,
                point: pose * point.local_p1,
                normal: pose.rotation * manifold.local_n1,
                gap_m: point.dist.into(),
            })
        })
    }

    fn collide(&mut self, contacts: &mut Vec<Contact>) {
        let (now_s, first, mut rebounds) = (self.time_s(), contacts.len(), Vec::new());
        for pair in self.physics.contact_pairs().filter(|own| own.total_impulse_magnitude() > 0.0) {
            let timed = self.meetings(pair).filter_map(|meeting| {
                let (speed, [own, other]) = (meeting.closing_m_s(), meeting.parties);
                let is_new =
                    own.actor.last_hit.0 != other.slot || now_s > own.actor.last_hit.1 + APART_S;
                let wait_s = meeting.gap_m / speed;
                (speed > LEAST_HIT_M_S && wait_s < APART_S && is_new)
                    .then_some((wait_s.max(-STEP_S), meeting))
            });
            let soonest = timed.min_by(|a, b| a.0.total_cmp(&b.0));
            if let Some((wait_s, meeting)) = soonest {
                // The speed that a step starts with is that of half a step before.
                let gained = (wait_s.min(STEP_S) + STEP_S / 2.0)
                    * meeting.hastening_m_s2(self.physics.gravity);
                rebounds.extend(meeting.rebounds(gained));
                let speed_m_s = (meeting.closing_m_s() + gained).max(LEAST_HIT_M_S);
                contacts.extend(meeting.collision(now_s + wait_s, speed_m_s));
            }
        }
        for (body, impulse, point) in rebounds {
            self.physics.bodies[body].apply_impulse_at_point(impulse, point, true);
        }
        for [own, other] in contacts[first..].as_chunks().0 {
            self.actors[own.slot].iter_mut().for_each(|actor| actor.last_hit = (other.slot, now_s));
            self.collisions += 1;
        }
    }

    fn rub(&self, contacts: &mut Vec<Contact>) {
        let (now_s, mut rubs) = (self.time_s(), Vec::new());
        for pair in self.physics.contact_pairs() {
            let touching = self.meetings(pair).find(|own| own.gap_m < f64::from(SINK_M));
            if let Some(meeting) = touching.filter(|own| own.closing_m_s().abs() < LEAST_HIT_M_S) {
                // A collision's impulse is no steady load.
                let loose = meeting.parties.iter().filter(|own| !own.actor.thing.is_fixed());
                let most_n = 3.0
                    * Scene::GRAVITY_M_S2
                    * loose.map(|own| own.actor.timbre.mass_kg).sum::<f64>();
                let load_n = (f64::from(pair.total_impulse_magnitude()) / STEP_S).min(most_n);
                rubs.extend(
                    meeting.rubs(now_s, load_n, GRAIN as f64 * STEP_S).filter(|_| load_n > 0.0),
                );
            }
        }
        let strength = |own: &Contact| match own.touch {
            Touch::Held(Held::Noise { impulse_n_s, cutoff_hz, .. }, _) => impulse_n_s * cutoff_hz,
            _ => 0.0,
        };
        rubs.sort_by(|a, b| a.slot.cmp(&b.slot).then(strength(b).total_cmp(&strength(a))));
        contacts.extend(
            rubs.chunk_by(|a, b| a.slot == b.slot).flat_map(|own| own.iter().take(MOST_RUBS)),
        );
    }
}
