//! One thing as a rigid body. Its local x runs along its length, and away from its cord if it
//! hangs.

use std::sync::Arc;

use eigentone_model::{Thing, ThingKind};
use rapier2d::prelude::{
    ColliderBuilder, MassProperties, PhysicsWorld, RigidBody, RigidBodyBuilder, RigidBodyHandle,
    RopeJointBuilder, Rotation, Vector,
};

use crate::Timbre;

const FRICTION: f32 = 0.4;
/// The drag on a ball's spin, and on anything that hangs, per second.
const ROLLING_DRAG: f32 = 0.05;
const SWINGING_DRAG: f32 = 0.2;

/// Where a thing is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pose {
    /// The position of the thing's middle.
    pub at_mm: [f64; 2],
    /// The angle of the thing's length, anticlockwise from level.
    pub angle_rad: f64,
}

impl Pose {
    /// The pose in which a thing of some length or diameter starts.
    pub fn initial(thing: &Thing, size_mm: f64) -> Self {
        let degrees = thing.angle_deg.unwrap_or(0.0);
        let [x, y] = thing.at_mm;
        let Some(cord_mm) = thing.cord_mm() else {
            return Self { at_mm: [x, y], angle_rad: degrees.to_radians() };
        };
        let angle = (degrees - 90.0).to_radians();
        let reach_mm = cord_mm + size_mm / 2.0;
        Self { at_mm: [x + reach_mm * angle.cos(), y + reach_mm * angle.sin()], angle_rad: angle }
    }
}

/// Where a thing was as the last step began, and how it moved.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Motion {
    pub(crate) pose: rapier2d::prelude::Pose,
    pub(crate) velocity: Vector,
    spin: f32,
}

impl Motion {
    pub(crate) fn of(body: &RigidBody) -> Self {
        Self { pose: *body.position(), velocity: body.linvel(), spin: body.angvel() }
    }

    pub(crate) fn velocity_at(&self, point: Vector) -> Vector {
        self.velocity + self.spin * (point - self.pose.translation).perp()
    }
}

pub(crate) struct RigidThing {
    pub(crate) motion: Motion,
    pub(crate) thing: Thing,
    pub(crate) timbre: Arc<Timbre>,
    pub(crate) body: RigidBodyHandle,
    hook: Option<RigidBodyHandle>,
    /// When the thing is next put at its start.
    pub(crate) due_s: f64,
    /// The contact modulus E/(1 − ν²); wood is pushed across its grain.
    pub(crate) modulus_pa: f64,
    /// The slot of the last thing that this one hit, and the time.
    pub(crate) last_hit_slot: usize,
    pub(crate) last_hit_s: f64,
}

pub(crate) fn in_m([x, y]: [f64; 2]) -> Vector {
    Vector::new(x as f32, y as f32) / 1e3
}

pub(crate) fn half_size_m(timbre: &Timbre) -> Vector {
    in_m([timbre.size_mm, timbre.thickness_mm]) / 2.0
}

impl RigidThing {
    /// Adds a body, which is disabled until it is due. Its collider bears the number of its `slot`.
    pub(crate) fn new(
        thing: &Thing,
        timbre: &Arc<Timbre>,
        slot: usize,
        now_s: f64,
        physics: &mut PhysicsWorld,
    ) -> Self {
        let half = half_size_m(timbre);
        let mass_kg = timbre.mass_kg as f32;
        let is_ball = thing.kind == ThingKind::Ball;
        let drag = thing.cord_mm().map_or(0.0, |_| SWINGING_DRAG);
        let collider = if is_ball {
            // It rolls as a sphere does, and not as a disc.
            let sphere =
                MassProperties::new(Vector::ZERO, mass_kg, 0.4 * mass_kg * half.x * half.x);
            ColliderBuilder::ball(half.x).mass_properties(sphere)
        } else {
            ColliderBuilder::cuboid(half.x, half.y).mass(mass_kg)
        };
        let collider =
            collider.friction(FRICTION).restitution(thing.bounce() as f32).user_data(slot as u128);
        let body =
            if thing.is_fixed() { RigidBodyBuilder::fixed() } else { RigidBodyBuilder::dynamic() };
        let body = body.linear_damping(drag).angular_damping(drag.max(ROLLING_DRAG)).enabled(false);
        let (body, _) = physics.insert(body, collider);
        let hook = thing.cord_mm().map(|cord_mm| {
            let hook =
                physics.insert_body(RigidBodyBuilder::fixed().translation(in_m(thing.at_mm)));
            let cord =
                RopeJointBuilder::new(cord_mm as f32 / 1e3).local_anchor2(-Vector::X * half.x);
            physics.insert_impulse_joint(hook, body, cord);
            hook
        });
        let material = thing.material();
        Self {
            modulus_pa: 1e9 * material.young_gpa.each()[2]
                / (1.0 - material.poisson.each()[1].powi(2).min(0.25)),
            due_s: thing.start_s.unwrap_or(0.0).max(now_s),
            last_hit_slot: slot,
            last_hit_s: f64::NEG_INFINITY,
            motion: Motion::default(),
            thing: thing.clone(),
            timbre: timbre.clone(),
            body,
            hook,
        }
    }

    /// Puts the thing at its start, and sets when that next happens.
    pub(crate) fn respawn(&mut self, physics: &mut PhysicsWorld) {
        let body = &mut physics.bodies[self.body];
        let pose = Pose::initial(&self.thing, self.timbre.size_mm);
        body.set_enabled(true);
        body.set_translation(in_m(pose.at_mm), true);
        body.set_rotation(Rotation::new(pose.angle_rad as f32), true);
        // Each step moves it at the speed that it has at the step's end, so it starts half a step slower.
        let lag = physics.gravity * physics.integration_parameters.dt / 2.0;
        if body.is_dynamic() {
            body.set_linvel(in_m(self.thing.velocity_m_s.unwrap_or_default()) * 1e3 - lag, true);
        }
        body.set_angvel(0.0, true);
        self.due_s += self.thing.every_s.unwrap_or(f64::INFINITY);
    }

    pub(crate) fn remove(&self, physics: &mut PhysicsWorld) {
        self.hook.into_iter().chain([self.body]).for_each(|body| _ = physics.remove_body(body));
    }

    /// The thing's pose, unless it has not started or has left the scene.
    pub(crate) fn pose(&self, physics: &PhysicsWorld) -> Option<Pose> {
        let body = Some(&physics.bodies[self.body]).filter(|body| body.is_enabled())?;
        let at_mm = body.translation().to_array().map(|m| 1e3 * f64::from(m));
        Some(Pose { at_mm, angle_rad: body.rotation().angle().into() })
    }

    /// The speed that each N·s along a normal gives a point of the thing. A fixed thing's mounts
    /// are soft, and take no part in so short a blow.
    pub(crate) fn mobility(&self, point: Vector, normal: Vector) -> f64 {
        let arm_m = f64::from((point - self.motion.pose.translation).perp_dot(normal));
        let spread_m2 = (self.timbre.size_mm.powi(2) + self.timbre.thickness_mm.powi(2)) / 12e6;
        (1.0 + arm_m * arm_m / spread_m2) / self.timbre.mass_kg
    }
}
