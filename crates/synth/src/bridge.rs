//! Strings or tines that stand on a board or a load, and move it as it moves them.
//!
//! Their modes are those with the end held. When that end moves at b, a mode's Im z falls at c·b, and
//! it pulls on the end with c·Im z, where c = ω·∫μχφ and χ is the body's shape under a slow push
//! there. That exchange keeps energy, and the trapezoidal rule keeps it exactly.

use num_complex::Complex64;

use crate::direct::{Lanes, Parts, lanes, total};
use crate::load::{Bearing, shifted};
use crate::{Load, Mechanism, Partial, Voice};

/// A sympathetic string is heard for about this share of its decay time.
const HALO: f64 = 0.7;

/// A string's or a tine's modes with its end held, and each one's c.
#[derive(Debug, Clone, PartialEq)]
pub struct Standing {
    /// Each with its pull.
    pub modes: Vec<(Partial, f64)>,
    /// With which it resists a slow push, in N/m.
    pub stiffness: f64,
}

/// What they stand on.
#[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Base {
    /// A board's modes, with their inputs at the bridge.
    pub modes: Vec<Partial>,
    /// A load, or a free board's motion as a whole.
    pub load: Option<Load>,
}

/// All of them, as the engine runs them.
#[derive(Debug, Clone, PartialEq)]
pub struct Bridge {
    /// The played body's come first.
    pub(crate) partials: Vec<Partial>,
    /// For each, its c, and how it moves the bridge. One of the two is zero.
    ports: Vec<[f64; 2]>,
    stiffness: f64,
    pub(crate) load: Option<Load>,
    /// How long the bodies that are not played ring on.
    pub(crate) halo_s: f64,
}

impl Base {
    /// One mode of a body as it rings here, and as it is heard through the board.
    pub fn carrying(&self, body: &Standing, mode: usize) -> Partial {
        let (partial, pull) = body.modes[mode];
        let pole = shifted(partial.pole, |s| {
            -0.5 * pull * pull * self.mobility(s) * self.relief(body, mode, s)
        });
        // Near a mode of the board, part of the motion is that mode's own.
        let s = Complex64::new(partial.pole.re, pole.im);
        let force = Complex64::new(0.0, -pull) * self.relief(body, mode, s);
        let radiated = |ear: usize| {
            let each = |&Partial { pole, input, ears, .. }: &Partial| {
                (ears[ear] / (s - pole) + ears[ear].conj() / (s - pole.conj())) * (input / 2.0)
            };
            let moved = self.load.iter().map(|load| load.mobility(s) * s * load.ears[ear]);
            self.modes.iter().map(each).chain(moved).sum::<Complex64>()
        };
        Partial {
            pole,
            ears: [0, 1].map(|ear| partial.ears[ear] + force * radiated(ear)),
            ..partial
        }
    }

    /// A voice of the `played` body, with some others that only listen.
    pub fn voice(&self, played: &Standing, others: &[Standing]) -> Voice {
        let carried = (0..played.modes.len()).map(|mode| self.carrying(played, mode));
        let bodies = || std::iter::once(played).chain(others);
        let untouched = |partial: &Partial| Partial { input: 0.0, other_input: 0.0, ..*partial };
        let listening = others.iter().flat_map(|body| &body.modes).map(|mode| &mode.0);
        let own = played.modes.iter().map(|mode| mode.0);
        let pulls = bodies().flat_map(|body| &body.modes).map(|mode| [mode.1, 0.0]);
        let lasting = others.iter().filter(|body| !body.modes.is_empty());
        let bridge = Bridge {
            partials: own.chain(listening.chain(&self.modes).map(untouched)).collect(),
            ports: pulls.chain(self.modes.iter().map(|mode| [0.0, mode.input])).collect(),
            stiffness: bodies().map(|body| body.stiffness).sum(),
            load: self.load,
            halo_s: lasting.map(|body| HALO * self.carrying(body, 0).t60_s()).fold(0.0, f64::max),
        };
        Voice { mechanism: Some(Mechanism::Bridge(bridge)), ..Voice::new(carried.collect()) }
    }

    fn mobility(&self, s: Complex64) -> Complex64 {
        let each = self.modes.iter().map(|mode| mode.input.powi(2) * resonance(mode.pole, s));
        each.chain(self.load.map(|load| load.mobility(s))).sum()
    }

    /// The share of one mode's pull that is not taken up by the rest of its own body.
    fn relief(&self, body: &Standing, mode: usize, s: Complex64) -> Complex64 {
        let each = body.modes.iter().enumerate().map(|(index, &(Partial { pole, .. }, pull))| {
            pull * pull * if index == mode { 0.5 / (s - pole.conj()) } else { resonance(pole, s) }
        });
        (1.0 + (each.sum::<Complex64>() + body.stiffness / s) * self.mobility(s)).inv()
    }
}

fn resonance(pole: Complex64, s: Complex64) -> Complex64 {
    (s - pole.re) / ((s - pole) * (s - pole.conj()))
}

impl Bridge {
    /// Its partials, for a sample rate. Sampling gives a board a further compliance C = Σψ²·step²/12, which
    /// would flatten each mode on it by √(1 + c²·C), so they are raised by as much.
    pub(crate) fn sampled_at(&self, rate_hz: f64) -> Vec<Partial> {
        let each = || self.partials.iter().zip(&self.ports);
        let sounding = each().filter(|own| own.0.hz() < rate_hz / 2.0);
        let compliance =
            sounding.map(|own| own.1[1].powi(2)).sum::<f64>() / (12.0 * rate_hz * rate_hz);
        let raised = |(&(mut partial), [pull, _]): (&Partial, &[f64; 2])| {
            partial.pole.im *= (1.0 + pull * pull * compliance).sqrt();
            partial
        };
        each().map(raised).collect()
    }

    pub(crate) fn transpose(&mut self, ratio: f64) {
        self.ports.iter_mut().for_each(|port| port[0] *= ratio);
        self.stiffness *= ratio * ratio;
        self.load.iter_mut().for_each(|load| load.transpose(ratio));
    }
}

/// A bridge in motion.
pub(crate) struct Joint {
    ports: [Vec<Lanes>; 2],
    /// What a unit of mid velocity takes from the mid force, and a unit of that adds to the first.
    yields: [f64; 2],
    stiffness: f64,
    place_m: f64,
    load: Option<Load>,
    bearing: Option<Bearing>,
    ears: [f64; 2],
    step_s: f64,
}

impl Joint {
    /// `indices` are those of the bridge's partials, in the body's order.
    pub(crate) fn new(bridge: &Bridge, indices: &[usize], rate_hz: f64) -> Self {
        let ports =
            [0, 1].map(|side| lanes(indices.iter().map(|&index| bridge.ports[index][side])));
        let mut joint = Self {
            ports,
            yields: [0.0; 2],
            stiffness: bridge.stiffness,
            place_m: 0.0,
            load: bridge.load,
            bearing: bridge.load.map(|load| Bearing::new(&load, rate_hz)),
            ears: bridge.load.map_or([0.0; 2], |load| load.ears),
            step_s: rate_hz.recip(),
        };
        joint.set_yields(rate_hz);
        joint
    }

    fn set_yields(&mut self, rate_hz: f64) {
        let squares = |side: &Vec<Lanes>| side.as_flattened().iter().map(|c| c * c).sum::<f64>();
        let [pulls, moves] = self.ports.each_ref().map(squares);
        let give = self.bearing.as_ref().map_or(0.0, |bearing| bearing.give);
        self.yields = [(pulls + self.stiffness) / (2.0 * rate_hz), moves / (2.0 * rate_hz) + give];
    }

    /// Multiplies every frequency by a further `factor`, as [`Bridge::transpose`] does, and keeps its energy.
    pub(crate) fn transpose(&mut self, factor: f64, rate_hz: f64) {
        self.ports[0].as_flattened_mut().iter_mut().for_each(|pull| *pull *= factor);
        self.stiffness *= factor * factor;
        self.place_m /= factor;
        if let Some((load, bearing)) = self.load.as_mut().zip(self.bearing.as_mut()) {
            load.transpose(factor);
            bearing.transpose(load, factor);
            self.ears = load.ears;
        }
        self.set_yields(rate_hz);
    }

    /// One sample's exchange. Returns the load's sound.
    #[inline(always)]
    pub(crate) fn exchange(&mut self, parts: &mut [Parts]) -> [f64; 2] {
        let (mut forces, mut velocities) = (Lanes::default(), Lanes::default());
        let ports = || self.ports[0].iter().zip(&self.ports[1]);
        for ((pulls, moves), [re, im]) in ports().zip(&*parts) {
            for lane in 0..re.len() {
                forces[lane] += pulls[lane] * im[lane];
                velocities[lane] += moves[lane] * re[lane];
            }
        }
        let force_n = total(forces) - self.stiffness * self.place_m;
        let velocity = total(velocities) + self.bearing.as_ref().map_or(0.0, Bearing::drift);
        let [slackening, give] = self.yields;
        let force_n = (force_n - slackening * velocity) / (1.0 + slackening * give);
        let (impulse, travel_m) =
            (force_n * self.step_s, (velocity + give * force_n) * self.step_s);
        for ((pulls, moves), [re, im]) in ports().zip(parts) {
            for lane in 0..re.len() {
                im[lane] -= pulls[lane] * travel_m;
                re[lane] += moves[lane] * impulse;
            }
        }
        self.place_m += travel_m;
        let acceleration = self.bearing.as_mut().map_or(0.0, |bearing| bearing.step(force_n));
        self.ears.map(|ear| ear * acceleration)
    }

    pub(crate) fn scale(&mut self, factor: f64) {
        self.place_m *= factor;
        self.bearing.iter_mut().for_each(|bearing| bearing.scale(factor));
    }

    /// Beyond that of the modes.
    pub(crate) fn energy(&self) -> f64 {
        self.stiffness * self.place_m.powi(2) / 2.0
            + self.bearing.as_ref().map_or(0.0, Bearing::energy)
    }
}
