//! Where a touch meets a body.
//!
//! An impulse J at a point that moves at v changes the modes' energy by exactly J·(v + Y·J/2), where
//! Y = Σφ². Each touch answers to that mid velocity, so one that only takes energy in physics only
//! takes it here. The modes then turn by their exact poles, which makes this the implicit midpoint
//! rule without its warp of pitch.

use std::f64::consts::TAU;

use crate::hertz::MalletHead;
use crate::{Bow, Held, Pluck, Swing, Touch};

/// The times that a held touch takes to come down and to come off.
const LANDING_S: f64 = 0.003;
const LIFTING_S: f64 = 0.02;
/// A damper costs time, so it leaves once its place moves by this share of what it did.
const STILLED_SHARE: f64 = 1e-4;
/// The acceleration with which a bow takes up a new speed, and the time for a new force.
const BOW_ACCELERATION_M_S2: f64 = 4.0;
const BOW_GLIDE_S: f64 = 0.01;

/// A hand's speed and force each head for a new value about this often.
const DRIFT_S: f64 = 0.4;
/// The share of a pluck's draw for which the finger slides.
const SLIDING_SHARE: f64 = 0.25;

/// What a touch feels of the body in one sample.
#[derive(Debug, Clone, Copy)]
pub(crate) struct DrivingPoint {
    pub(crate) velocity: f64,
    /// The mobility Y = Σφ², in 1/kg.
    pub(crate) mobility: f64,
}

/// One touch on a body, from its landing until it leaves.
#[derive(Debug, Clone)]
pub(crate) struct Junction {
    touch: Touch,
    /// The place that the touch was aimed at: 0 for the playing place, and from 1 for the extra
    /// ones.
    pub(crate) aimed_place: usize,
    /// The touch's first sample in the coming hop.
    pub(crate) start: usize,
    step_s: f64,
    age_s: f64,
    /// By how much each step ages the touch. A bent waveguide takes more or fewer steps in a
    /// second.
    pub(crate) ageing_s: f64,
    /// The body's recoil; `None` if it is rigid to a mallet.
    recoil_per_kg: Option<f64>,
    head: Option<MalletHead>,
    /// The age at which a roll strikes again, or a bow's drift turns.
    next_change_s: f64,
    /// Two values that the touch carries between samples: a bow's speed and force, the stages of
    /// the noise's filter, a sweep's phase in turns, or the recent and the greatest speed under a
    /// damper.
    memory: [f64; 2],
    is_stuck: bool,
    /// How far a bow's speed and force have drifted, from −1 to 1, and where they are heading.
    drifts: [[f64; 2]; 2],
    random: fastrand::Rng,
}

impl Junction {
    /// Starts a touch at the sample `start`. The seed is all that varies between runs of one touch.
    pub(crate) fn new(
        start: usize,
        aimed_place: usize,
        touch: Touch,
        rate_hz: f64,
        recoil_per_kg: Option<f64>,
        seed: u64,
    ) -> Self {
        Self {
            touch,
            aimed_place,
            start,
            step_s: rate_hz.recip(),
            age_s: 0.0,
            ageing_s: rate_hz.recip(),
            recoil_per_kg,
            head: None,
            next_change_s: 0.0,
            memory: [
                0.0,
                if let Touch::Held(Held::Bow(bow), _) = touch { bow.force_n } else { 0.0 },
            ],
            is_stuck: true,
            drifts: [[0.0; 2]; 2],
            random: fastrand::Rng::with_seed(seed),
        }
    }

    /// Where the touch lands: 0 is the playing place, 1 the damper's, and the extra places follow.
    pub(crate) fn place(&self) -> usize {
        self.aimed_place + usize::from(self.aimed_place > 0 || self.is_damper())
    }

    pub(crate) fn is_damper(&self) -> bool {
        matches!(self.touch, Touch::Held(Held::Damper { .. }, _))
    }

    pub(crate) fn is_held(&self) -> bool {
        matches!(self.touch, Touch::Held(..))
    }

    /// How fast the touch travels round the body.
    pub(crate) fn turns_per_s(&self) -> f64 {
        match self.touch {
            Touch::Held(Held::Bow(bow), _) => bow.turns_per_s,
            Touch::Held(Held::Damper { turns_per_s, .. }, _) => turns_per_s,
            _ => 0.0,
        }
    }

    /// The breath that the touch now gives a jet.
    pub(crate) fn breath(&self) -> f64 {
        match self.touch {
            Touch::Held(Held::Breath(breath), hold_s) if self.age_s <= hold_s => breath,
            _ => 0.0,
        }
    }

    /// Gives new settings to a held touch, if they are of the same kind.
    pub(crate) fn adjust(&mut self, new: Held) {
        if let Touch::Held(held, _) = &mut self.touch
            && std::mem::discriminant(held) == std::mem::discriminant(&new)
        {
            *held = new;
        }
    }

    /// Starts to take a held touch off, `offset` samples into the coming hop. A damper is off by then, so
    /// that it does not dull the note that lifts it.
    pub(crate) fn lift(&mut self, offset: usize) {
        let lead_s = if self.is_damper() { LIFTING_S } else { 0.0 };
        let lifted_s = self.age_at_s(offset) - lead_s;
        if let Touch::Held(_, hold_s) = &mut self.touch {
            *hold_s = hold_s.min(lifted_s);
        }
    }

    /// If both this touch and a new one are signals, goes on as the new one, and returns true.
    pub(crate) fn renew(&mut self, offset: usize, new: Touch) -> bool {
        let (Touch::Held(Held::Signal { .. }, _), Touch::Held(held @ Held::Signal { .. }, hold_s)) =
            (self.touch, new)
        else {
            return false;
        };
        self.touch = Touch::Held(held, self.age_at_s(offset) + hold_s);
        true
    }

    fn age_at_s(&self, offset: usize) -> f64 {
        self.age_s + offset.saturating_sub(self.start) as f64 * self.step_s
    }

    /// This sample's impulse, or `None` once the touch has left. `signal` is the engine's sample.
    pub(crate) fn impulse(&mut self, point: DrivingPoint, signal: f32) -> Option<f64> {
        let age_s = self.age_s;
        self.age_s += self.ageing_s;
        let (held, hold_s) = match self.touch {
            Touch::Pulse(_) | Touch::Fade | Touch::Bend(_) | Touch::Adjust(_) | Touch::Slide(_) => {
                return None;
            }
            Touch::Swing(swing) => {
                if age_s == 0.0 {
                    self.swing(swing);
                }
                return self.meet_head(point);
            }
            Touch::Pluck(Pluck { force_n, resistance_n_s_m, draw_s, release_s, roughness }) => {
                let left = 1.0 - ((age_s - draw_s) / release_s).max(0.0);
                let sliding = smoothstep(1.0 - (1.0 - age_s / draw_s) / SLIDING_SHARE);
                let scrape = roughness * sliding * self.uniform() / (48e3 * self.step_s).sqrt();
                let force_n =
                    force_n * smoothstep(age_s / draw_s) * smoothstep(left) * (1.0 + scrape);
                return (left > 0.0)
                    .then(|| self.driven(force_n, resistance_n_s_m * smoothstep(left), point));
            }
            Touch::Held(held, hold_s) => (held, hold_s),
        };
        let left = 1.0 - (age_s - hold_s) / LIFTING_S;
        if left <= 0.0 && self.head.is_none() {
            return None;
        }
        let pressed = smoothstep(age_s / LANDING_S) * smoothstep(left);
        Some(match held {
            Held::Roll { swing, every_s, unevenness } => {
                if age_s >= self.next_change_s && (age_s < hold_s || age_s == 0.0) {
                    let [late, fast] = [(); 2].map(|()| 1.0 + unevenness * self.uniform());
                    self.next_change_s += every_s * late;
                    self.swing(Swing { speed_m_s: swing.speed_m_s * fast, ..swing });
                }
                self.meet_head(point).unwrap_or(0.0)
            }
            Held::Bow(bow) => {
                let bow = self.drifted(bow, age_s);
                self.friction(bow, pressed, point)
            }
            Held::Breath(_) => 0.0,
            // A slow landing would blunt a drum's attack.
            Held::Signal { force_n } => {
                self.step_s * force_n * f64::from(signal) * smoothstep(left)
            }
            Held::Damper { resistance_n_s_m, .. } => {
                let [recent, peak] = &mut self.memory;
                *recent = point.velocity.abs().max(*recent * (1.0 - self.step_s / LIFTING_S));
                *peak = peak.max(*recent);
                if *recent <= STILLED_SHARE * *peak && age_s > LIFTING_S {
                    return None;
                }
                self.driven(0.0, resistance_n_s_m * pressed, point)
            }
            Held::Noise { impulse_n_s, cutoff_hz, resistance_n_s_m } => {
                let white_n = impulse_n_s * (3.0 / self.step_s).sqrt() * self.uniform();
                let share = (TAU * cutoff_hz * self.step_s).min(1.0);
                self.memory[0] += share * (white_n - self.memory[0]);
                self.memory[1] += share * (self.memory[0] - self.memory[1]);
                self.driven(self.memory[1] * pressed, resistance_n_s_m * pressed, point)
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
        self.head = (swing.speed_m_s > 0.0)
            .then(|| MalletHead::new(swing, self.recoil_per_kg.unwrap_or(0.0)));
    }

    fn meet_head(&mut self, DrivingPoint { velocity, mobility }: DrivingPoint) -> Option<f64> {
        let felt = f64::from(self.recoil_per_kg.is_some());
        let impulse = self.head.as_mut()?.impulse(felt * velocity, felt * mobility, self.step_s);
        self.head.take_if(|head| head.has_left());
        Some(impulse)
    }

    /// The impulse of a force, less a resistance times the mid velocity.
    fn driven(
        &self,
        force_n: f64,
        resistance_n_s_m: f64,
        DrivingPoint { velocity, mobility }: DrivingPoint,
    ) -> f64 {
        self.step_s * (force_n - resistance_n_s_m * velocity)
            / (1.0 + self.step_s * resistance_n_s_m * mobility / 2.0)
    }

    /// A bow as the hand draws it now.
    fn drifted(&mut self, bow: Bow, age_s: f64) -> Bow {
        if age_s >= self.next_change_s {
            self.next_change_s += DRIFT_S * (1.0 + self.uniform() / 2.0);
            self.drifts[1] = [self.uniform(), self.uniform()];
        }
        let [now, aims] = &mut self.drifts;
        *now = [0, 1].map(|index| now[index] + (aims[index] - now[index]) * self.step_s / DRIFT_S);
        let [speed, force] = now.map(|share| 1.0 + bow.drift * share);
        Bow { speed_m_s: bow.speed_m_s * speed, force_n: bow.force_n * force, ..bow }
    }

    /// A bow's impulse. The friction curve is a hyperbola, so a slip is the root of a quadratic and
    /// needs no search. Where the bow could both stick and slip, it goes on as it was.
    fn friction(
        &mut self,
        bow: Bow,
        pressed: f64,
        DrivingPoint { velocity, mobility }: DrivingPoint,
    ) -> f64 {
        let [speed_m_s, force_n] = &mut self.memory;
        let max_change = BOW_ACCELERATION_M_S2 * self.step_s;
        *speed_m_s += (bow.speed_m_s - *speed_m_s).clamp(-max_change, max_change);
        *force_n += (bow.force_n - *force_n) * self.step_s / BOW_GLIDE_S;

        // The slip is the lag less `slip_per_impulse` for each N·s.
        let lag = *speed_m_s - velocity;
        let slip_per_impulse = mobility / 2.0 + bow.twist_mobility / self.step_s;
        let weight = *force_n * pressed * self.step_s;
        let [sliding, grip] =
            [Bow::SLIDING, Bow::GRIP].map(|share| share * weight * slip_per_impulse);
        let beyond = lag.abs() - sliding;
        let square = (beyond + Bow::KNEE_M_S).powi(2) - 4.0 * grip * Bow::KNEE_M_S;
        let slip = (beyond - Bow::KNEE_M_S + square.sqrt()) / 2.0;
        let can_slip = slip > 0.0;
        self.is_stuck = !can_slip || (self.is_stuck && beyond <= grip);
        if self.is_stuck {
            return lag / slip_per_impulse.max(f64::MIN_POSITIVE);
        }
        (weight * (Bow::SLIDING + Bow::GRIP / (1.0 + slip / Bow::KNEE_M_S))).copysign(lag)
    }

    fn uniform(&mut self) -> f64 {
        2.0 * self.random.f64() - 1.0
    }
}

/// Rises from 0 to 1, with no kink at either end.
fn smoothstep(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
