//! What two things do to each other where they meet.

use eigentone_model::ThingKind;
use eigentone_synth::{Held, Mallet, Swing, Touch};
use rapier2d::prelude::{RigidBodyHandle, Vector};

use crate::rigid::RigidThing;

/// The lengths of the bumps that a surface shows to what rolls on it, and to what slides.
const ROLLING_BUMP_M: f64 = 4e-4;
const SLIDING_BUMP_M: f64 = 1e-4;
/// From this speed up, the force swings by as much as the load. It and the bumps' lengths are
/// choices, not measurements.
const ROUGH_M_S: f64 = 1.0;
const CUTOFF_HZ: [f64; 2] = [20.0, 7000.0];

/// A touch on one thing.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ThingTouch {
    pub(crate) time_s: f64,
    pub(crate) slot: usize,
    /// Where the touch lands, as a share of the thing's length.
    pub(crate) along: f64,
    /// The touch's distance from the left of the scene.
    pub(crate) x_m: f64,
    pub(crate) touch: Touch,
}

/// One of the two things at a contact point.
#[derive(Clone, Copy)]
pub(crate) struct ContactSide<'a> {
    pub(crate) slot: usize,
    pub(crate) rigid: &'a RigidThing,
}

/// The point at which two things are nearest.
pub(crate) struct ContactPoint<'a> {
    pub(crate) sides: [ContactSide<'a>; 2],
    pub(crate) point: Vector,
    /// The normal, from the first thing to the second.
    pub(crate) normal: Vector,
    pub(crate) gap_m: f64,
}

impl ContactPoint<'_> {
    pub(crate) fn closing_m_s(&self) -> f64 {
        let [first, second] = self.sides.map(|side| side.rigid.motion.velocity_at(self.point));
        (first - second).dot(self.normal).into()
    }

    /// How fast gravity raises the closing speed, if neither thing is held up.
    pub(crate) fn closing_m_s2(&self, gravity: Vector) -> f64 {
        let [first, second] = self.sides.map(|side| f64::from(!side.rigid.thing.is_fixed()));
        (first - second) * f64::from(gravity.dot(self.normal))
    }

    /// Each body, with the impulse and its point, that gives the bounce of a closing speed which
    /// the step missed.
    pub(crate) fn rebounds(&self, missed_m_s: f64) -> [(RigidBodyHandle, Vector, Vector); 2] {
        let loose = self.sides.iter().filter(|side| !side.rigid.thing.is_fixed());
        let mobility: f64 = loose.map(|side| side.rigid.mobility(self.point, self.normal)).sum();
        let impulse = self.normal * (self.bounce() * missed_m_s / mobility) as f32;
        let [first, second] = self.sides.map(|side| side.rigid.body);
        [(first, -impulse, self.point), (second, impulse, self.point)]
    }

    fn bounce(&self) -> f64 {
        self.sides.iter().map(|side| side.rigid.thing.bounce()).sum::<f64>() / 2.0
    }

    /// Hertz's blow on each thing. A flat or a tube is taken to be as round as it is thick, unless
    /// it meets a ball.
    pub(crate) fn collision(&self, time_s: f64, speed_m_s: f64) -> [ThingTouch; 2] {
        let sum = |of: &dyn Fn(&ContactSide<'_>) -> f64| self.sides.iter().map(of).sum::<f64>();
        let is_ball = |side: &ContactSide<'_>| side.rigid.thing.kind == ThingKind::Ball;
        let has_ball = self.sides.iter().any(is_ball);
        let curvature = sum(&|side| {
            f64::from(is_ball(side) || !has_ball) * 2e3 / side.rigid.timbre.thickness_mm
        });
        let mallet = Mallet {
            mass_kg: sum(&|side| side.rigid.mobility(self.point, self.normal)).recip(),
            stiffness: 4.0 / 3.0 / sum(&|side| side.rigid.modulus_pa.recip()) / curvature.sqrt(),
            loss: 1.0 - self.bounce(),
        };
        let swing = Touch::Swing(Swing { mallet, speed_m_s });
        self.sides.map(|side| self.contact(side, time_s, swing))
    }

    /// The noise that a steady load makes for some time, on each beam that the contact moves over.
    pub(crate) fn rubs(
        &self,
        time_s: f64,
        load_n: f64,
        hold_s: f64,
    ) -> impl Iterator<Item = ThingTouch> {
        let rub = move |[side, other]: [ContactSide<'_>; 2]| {
            let speed = |velocity: Vector| {
                f64::from(
                    (velocity - side.rigid.motion.velocity_at(self.point))
                        .perp_dot(self.normal)
                        .abs(),
                )
            };
            let sliding = speed(other.rigid.motion.velocity_at(self.point));
            let rolling = if other.rigid.thing.kind == ThingKind::Ball {
                speed(other.rigid.motion.velocity)
            } else {
                0.0
            };
            let cutoff_hz =
                (rolling / ROLLING_BUMP_M).max(sliding / SLIDING_BUMP_M).min(CUTOFF_HZ[1]);
            // Two poles pass a band of πf/2, counted on both sides of zero.
            let impulse_n_s = load_n * (rolling.max(sliding) / ROUGH_M_S).min(1.0).sqrt()
                / (std::f64::consts::FRAC_PI_2 * cutoff_hz).sqrt();
            let noise =
                Touch::Held(Held::Noise { impulse_n_s, cutoff_hz, resistance_n_s_m: 0.0 }, hold_s);
            let is_heard = side.rigid.thing.kind != ThingKind::Ball && cutoff_hz > CUTOFF_HZ[0];
            is_heard.then(|| self.contact(side, time_s, noise))
        };
        let [first, second] = self.sides;
        [[first, second], [second, first]].into_iter().filter_map(rub)
    }

    /// A touch on one of the things. A beam bends only under the part of a push that is across it.
    fn contact(
        &self,
        ContactSide { slot, rigid }: ContactSide<'_>,
        time_s: f64,
        touch: Touch,
    ) -> ThingTouch {
        let axis = rigid.motion.pose.rotation * Vector::X;
        let across = if rigid.thing.kind == ThingKind::Ball {
            1.0
        } else {
            axis.perp_dot(self.normal).abs()
        };
        ThingTouch {
            time_s,
            slot,
            along: 0.5
                + 1e3 * f64::from(axis.dot(self.point - rigid.motion.pose.translation))
                    / rigid.timbre.size_mm,
            x_m: self.point.x.into(),
            touch: weakened(touch, across.into()),
        }
    }
}

/// A touch with its force multiplied by a share at every moment.
pub(crate) fn weakened(mut touch: Touch, share: f64) -> Touch {
    let share = share.max(1e-6);
    match &mut touch {
        Touch::Swing(Swing { mallet, speed_m_s }) => {
            *speed_m_s *= share;
            mallet.stiffness /= share.sqrt();
        }
        Touch::Held(Held::Noise { impulse_n_s, .. }, _) => *impulse_n_s *= share,
        _ => {}
    }
    touch
}
