//! Where a touch meets a body.
//!
//! An impulse J at a point that moves at v changes the modes' energy by exactly J·(v + Y·J/2), where
//! Y = Σφ². Each touch answers to that mid velocity, so one that only takes energy in physics only
//! takes it here. The modes then turn by their exact poles, which makes this the implicit midpoint
//! rule without its warp of pitch.

use std::f64::consts::TAU;

use crate::hertz::Head;
use crate::{Bow, Held, Pluck, Swing, Touch};

/// The times in which something held comes down and comes off.
const LANDING_S: f64 = 0.003;
const LIFTING_S: f64 = 0.02;
/// A damper leaves once its place moves by this share of what it did, since it costs time.
const STILLED: f64 = 1e-4;
/// How quickly a bow takes up a new speed, in m/s², and a new force.
const BOW_ACCELERATION: f64 = 4.0;
const BOW_GLIDE_S: f64 = 0.01;

/// What a touch feels of the body in one sample.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Point {
    pub(crate) velocity: f64,
    /// Y, in 1/kg.
    pub(crate) mobility: f64,
}

#[derive(Debug, Clone)]
pub(crate) struct Junction {
    touch: Touch,
    /// The voice's place: 0 for its own, and then the further ones.
    pub(crate) aim: usize,
    /// Its first sample in the coming hop.
    pub(crate) start: usize,
    step_s: f64,
    age_s: f64,
    /// By how much each step ages it. A bent loop takes more or fewer steps in a second.
    pub(crate) ageing_s: f64,
    /// The body's recoil; `None` if it is rigid to a mallet.
    recoil_per_kg: Option<f64>,
    head: Option<Head>,
    next_swing_s: f64,
    /// A bow's present speed and force, a filter's two stages, a tone's turns, or the speed that a
    /// damper has met lately and at most.
    memory: [f64; 2],
    is_stuck: bool,
    random: fastrand::Rng,
}

impl Junction {
    /// The seed is all that varies between runs of one touch.
    pub(crate) fn new(
        (touch, aim): (Touch, usize),
        start: usize,
        rate_hz: f64,
        recoil_per_kg: Option<f64>,
        seed: u64,
    ) -> Self {
        Self {
            touch,
            aim,
            start,
            step_s: rate_hz.recip(),
            age_s: 0.0,
            ageing_s: rate_hz.recip(),
            recoil_per_kg,
            head: None,
            next_swing_s: 0.0,
            memory: [
                0.0,
                if let Touch::Held(Held::Bow(bow), _) = touch { bow.force_n } else { 0.0 },
            ],
            is_stuck: true,
            random: fastrand::Rng::with_seed(seed),
        }
    }

    /// Where it lands, among the voice's own place, its damper's, and the further ones.
    pub(crate) fn place(&self) -> usize {
        self.aim + usize::from(self.aim > 0 || self.is_damper())
    }

    pub(crate) fn is_damper(&self) -> bool {
        matches!(self.touch, Touch::Held(Held::Damper { .. }, _))
    }

    pub(crate) fn is_held(&self) -> bool {
        matches!(self.touch, Touch::Held(..))
    }

    /// The air that it now gives a jet.
    pub(crate) fn breath(&self) -> f64 {
        match self.touch {
            Touch::Held(Held::Breath(breath), hold_s) if self.age_s <= hold_s => breath,
            _ => 0.0,
        }
    }

    /// Gives new settings to something held, if they are for its own kind.
    pub(crate) fn adjust(&mut self, new: Held) {
        if let Touch::Held(held, _) = &mut self.touch
            && std::mem::discriminant(held) == std::mem::discriminant(&new)
        {
            *held = new;
        }
    }

    pub(crate) fn lift(&mut self) {
        if let Touch::Held(_, hold_s) = &mut self.touch {
            *hold_s = hold_s.min(self.age_s);
        }
    }

    /// This sample's impulse, or `None` once it has left.
    pub(crate) fn impulse(&mut self, point: Point) -> Option<f64> {
        let age_s = self.age_s;
        self.age_s += self.ageing_s;
        let (held, hold_s) = match self.touch {
            Touch::Pulse(_) | Touch::Fade | Touch::Bend(_) => return None,
            Touch::Swing(swing) => {
                if age_s == 0.0 {
                    self.swing(swing);
                }
                return self.meet_head(point);
            }
            Touch::Pluck(Pluck { force_n, resistance, draw_s, release_s }) => {
                let left = 1.0 - ((age_s - draw_s) / release_s).max(0.0);
                let force_n = force_n * eased(age_s / draw_s) * eased(left);
                return (left > 0.0).then(|| self.driven(force_n, resistance * eased(left), point));
            }
            Touch::Held(held, hold_s) => (held, hold_s),
        };
        let left = 1.0 - (age_s - hold_s) / LIFTING_S;
        if left <= 0.0 && self.head.is_none() {
            return None;
        }
        let pressed = eased(age_s / LANDING_S) * eased(left);
        Some(match held {
            Held::Roll { swing, every_s, unevenness } => {
                if age_s >= self.next_swing_s && (age_s < hold_s || age_s == 0.0) {
                    let [late, fast] = [(); 2].map(|()| 1.0 + unevenness * self.uniform());
                    self.next_swing_s += every_s * late;
                    self.swing(Swing { speed_m_s: swing.speed_m_s * fast, ..swing });
                }
                self.meet_head(point).unwrap_or(0.0)
            }
            Held::Bow(bow) => self.friction(bow, pressed, point),
            Held::Breath(_) => 0.0,
            Held::Damper { resistance } => {
                let [lately, most] = &mut self.memory;
                *lately = point.velocity.abs().max(*lately * (1.0 - self.step_s / LIFTING_S));
                *most = most.max(*lately);
                if *lately <= STILLED * *most && age_s > LIFTING_S {
                    return None;
                }
                self.driven(0.0, resistance * pressed, point)
            }
            Held::Noise { impulse_n_s, cutoff_hz, resistance } => {
                let white_n = impulse_n_s * (3.0 / self.step_s).sqrt() * self.uniform();
                let share = (TAU * cutoff_hz * self.step_s).min(1.0);
                self.memory[0] += share * (white_n - self.memory[0]);
                self.memory[1] += share * (self.memory[0] - self.memory[1]);
                self.driven(self.memory[1] * pressed, resistance * pressed, point)
            }
            Held::Sweep { force_n, hz: [from_hz, to_hz], sweep_s } => {
                let hz = from_hz
                    * (to_hz / from_hz)
                        .powf((age_s.min(hold_s) / sweep_s * (1.0 - f64::EPSILON)).fract());
                self.memory[0] = (self.memory[0] + hz * self.step_s).fract();
                let is_below_nyquist = f64::from(hz * self.step_s < 0.5);
                self.driven(
                    force_n * pressed * is_below_nyquist * (TAU * self.memory[0]).sin(),
                    0.0,
                    point,
                )
            }
        })
    }

    fn swing(&mut self, swing: Swing) {
        self.head =
            (swing.speed_m_s > 0.0).then(|| Head::new(swing, self.recoil_per_kg.unwrap_or(0.0)));
    }

    fn meet_head(&mut self, Point { velocity, mobility }: Point) -> Option<f64> {
        let felt = f64::from(self.recoil_per_kg.is_some());
        let impulse = self.head.as_mut()?.impulse(felt * velocity, felt * mobility, self.step_s);
        self.head.take_if(|head| head.has_left());
        Some(impulse)
    }

    /// A force, less a resistance times the mid velocity.
    fn driven(&self, force_n: f64, resistance: f64, Point { velocity, mobility }: Point) -> f64 {
        self.step_s * (force_n - resistance * velocity)
            / (1.0 + self.step_s * resistance * mobility / 2.0)
    }

    /// The friction curve is a hyperbola, so a slip is the root of a quadratic and needs no search.
    /// Where it could both stick and slip, it goes on as it was.
    fn friction(&mut self, bow: Bow, pressed: f64, Point { velocity, mobility }: Point) -> f64 {
        let ([speed_m_s, force_n], most) = (&mut self.memory, BOW_ACCELERATION * self.step_s);
        *speed_m_s += (bow.speed_m_s - *speed_m_s).clamp(-most, most);
        *force_n += (bow.force_n - *force_n) * self.step_s / BOW_GLIDE_S;

        // The slip is the lag less `yielding` for each N·s.
        let (lag, yielding) = (*speed_m_s - velocity, mobility / 2.0 + bow.give / self.step_s);
        let weight = *force_n * pressed * self.step_s;
        let [sliding, grip] = [Bow::SLIDING, Bow::GRIP].map(|share| share * weight * yielding);
        let beyond = lag.abs() - sliding;
        let square = (beyond + Bow::KNEE_M_S).powi(2) - 4.0 * grip * Bow::KNEE_M_S;
        let slip = (beyond - Bow::KNEE_M_S + square.sqrt()) / 2.0;
        let can_slip = slip > 0.0;
        self.is_stuck = !can_slip || (self.is_stuck && beyond <= grip);
        if self.is_stuck {
            return lag / yielding.max(f64::MIN_POSITIVE);
        }
        (weight * (Bow::SLIDING + Bow::GRIP / (1.0 + slip / Bow::KNEE_M_S))).copysign(lag)
    }

    fn uniform(&mut self) -> f64 {
        2.0 * self.random.f64() - 1.0
    }
}

/// From 0 to 1, with no kink at either end.
fn eased(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
