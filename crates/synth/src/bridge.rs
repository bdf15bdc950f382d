//! Strings or tines that stand on a board or a load, and move it as it moves them.
//!
//! Their modes are those with the end held. When that end moves at b, a mode's Im z falls at c·b, and
//! it pulls on the end with c·Im z, where c = ω·∫μχφ and χ is the body's shape under a slow push
//! there. That exchange keeps energy, and the trapezoidal rule keeps it exactly.

use num_complex::Complex64;
use pulp::Simd;
use serde::{Deserialize, Serialize};

use crate::direct::ComplexLanes;
use crate::load::{LoadState, shifted_pole};
use crate::weights::{IM, RE, Weights};
use crate::{Load, Partial};

/// A sympathetic string is taken to be heard for this share of its decay time. This is an estimate,
/// which sets only how long a tail is rendered.
const SYMPATHY_SHARE: f64 = 0.7;

/// The modes of a string or a tine whose end is held still, as a bridge needs them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ClampedModes {
    /// Each mode, with the coupling c by which it pulls on the end.
    pub modes: Vec<(Partial, f64)>,
    /// The stiffness with which the body resists a slow push on its end, in N/m.
    pub stiffness: f64,
}

/// The soundboard or the lumped load that strings or tines stand on.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Base {
    /// A board's modes, with their inputs at the bridge.
    pub modes: Vec<Partial>,
    /// A lumped load, or a free board's motion as a whole.
    pub load: Option<Load>,
}

/// A base and all the bodies that stand on it, as the engine runs them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Bridge {
    /// The partials of the played body, then of the sympathetic ones, then of the board.
    pub(crate) partials: Vec<Partial>,
    /// For each partial, its pull c on the bridge, and how it moves the bridge. One of the two is
    /// zero.
    ports: Vec<[f64; 2]>,
    stiffness: f64,
    pub(crate) load: Option<Load>,
    /// How long the bodies that are not played ring on.
    pub(crate) sympathy_s: f64,
}

impl Base {
    /// One mode of a body as it rings on this base, and as it is heard through the board.
    pub fn loaded_partial(&self, body: &ClampedModes, mode: usize) -> Partial {
        let (partial, pull) = body.modes[mode];
        let pole = shifted_pole(partial.pole, |s| {
            -0.5 * pull * pull * self.mobility(s) * self.transmitted_share(body, mode, s)
        });
        // Near a mode of the board, part of the motion is that mode's own.
        let s = Complex64::new(partial.pole.re, pole.im);
        let force = Complex64::new(0.0, -pull) * self.transmitted_share(body, mode, s);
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

    /// Couples the `played` body and some sympathetic `others` through this base.
    pub(crate) fn bridge(&self, played: &ClampedModes, others: &[ClampedModes]) -> Bridge {
        let bodies = || std::iter::once(played).chain(others);
        let untouched = |partial: &Partial| Partial { input: 0.0, damper_input: 0.0, ..*partial };
        let listening = others.iter().flat_map(|body| &body.modes).map(|(partial, _)| partial);
        let played_partials = played.modes.iter().map(|&(partial, _)| partial);
        let pulls = bodies().flat_map(|body| &body.modes).map(|&(_, pull)| [pull, 0.0]);
        let lasting = others.iter().filter(|body| !body.modes.is_empty());
        Bridge {
            partials: played_partials.chain(listening.chain(&self.modes).map(untouched)).collect(),
            ports: pulls.chain(self.modes.iter().map(|mode| [0.0, mode.input])).collect(),
            stiffness: bodies().map(|body| body.stiffness).sum(),
            load: self.load,
            sympathy_s: lasting
                .map(|body| SYMPATHY_SHARE * self.loaded_partial(body, 0).t60_s())
                .fold(0.0, f64::max),
        }
    }

    fn mobility(&self, s: Complex64) -> Complex64 {
        let each = self.modes.iter().map(|mode| mode.input.powi(2) * resonance(mode.pole, s));
        each.chain(self.load.map(|load| load.mobility(s))).sum()
    }

    /// The share of one mode's pull that is not taken up by the rest of its own body.
    fn transmitted_share(&self, body: &ClampedModes, mode: usize, s: Complex64) -> Complex64 {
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
    /// The bridge's partials at a sample rate. Sampling gives a board an extra compliance C =
    /// Σψ²·step²/12, which would flatten each mode on it by √(1 + c²·C), so they are raised by as
    /// much.
    pub(crate) fn sampled_at(&self, rate_hz: f64) -> Vec<Partial> {
        let each = || self.partials.iter().zip(&self.ports);
        let sounding = each().filter(|(partial, _)| partial.hz() < rate_hz / 2.0);
        let compliance =
            sounding.map(|(_, [_, moves])| moves.powi(2)).sum::<f64>() / (12.0 * rate_hz * rate_hz);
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

/// The state of a bridge in motion.
pub(crate) struct BridgeState {
    /// How each mode pulls on the bridge, and how each moves it.
    ports: [Weights; 2],
    /// What a unit of mid velocity takes from the mid force, and what a unit of mid force adds to
    /// the mid velocity.
    couplings: [f64; 2],
    stiffness: f64,
    displacement_m: f64,
    load: Option<Load>,
    load_state: Option<LoadState>,
    ears: [f64; 2],
    step_s: f64,
}

impl BridgeState {
    /// Starts at rest. `indices` are those of the bridge's partials, in the order of the states.
    pub(crate) fn new(bridge: &Bridge, indices: &[usize], rate_hz: f64) -> Self {
        let ports =
            [0, 1].map(|side| Weights::new(indices.iter().map(|&index| bridge.ports[index][side])));
        let mut bridge_state = Self {
            ports,
            couplings: [0.0; 2],
            stiffness: bridge.stiffness,
            displacement_m: 0.0,
            load: bridge.load,
            load_state: bridge.load.map(|load| LoadState::new(&load, rate_hz)),
            ears: bridge.load.map_or([0.0; 2], |load| load.ears),
            step_s: rate_hz.recip(),
        };
        bridge_state.set_couplings(rate_hz);
        bridge_state
    }

    fn set_couplings(&mut self, rate_hz: f64) {
        let [pulls, moves] = self.ports.each_ref().map(Weights::sum_of_squares);
        let step_mobility =
            self.load_state.as_ref().map_or(0.0, |load_state| load_state.step_mobility);
        self.couplings =
            [(pulls + self.stiffness) / (2.0 * rate_hz), moves / (2.0 * rate_hz) + step_mobility];
    }

    /// Multiplies every frequency by a further `factor`, as [`Bridge::transpose`] does, and keeps its energy.
    pub(crate) fn transpose(&mut self, factor: f64, rate_hz: f64) {
        self.ports[0].scale(factor);
        self.stiffness *= factor * factor;
        self.displacement_m /= factor;
        if let Some((load, load_state)) = self.load.as_mut().zip(self.load_state.as_mut()) {
            load.transpose(factor);
            load_state.transpose(load, factor);
            self.ears = load.ears;
        }
        self.set_couplings(rate_hz);
    }

    /// Exchanges one sample's force and motion between the bodies and the base. Returns the load's
    /// sound.
    #[inline(always)]
    pub(crate) fn exchange<S: Simd>(&mut self, simd: S, parts: &mut [ComplexLanes]) -> [f64; 2] {
        let [pulls, moves] = &self.ports;
        let force_n = pulls.dot(simd, parts, IM) - self.stiffness * self.displacement_m;
        let velocity = moves.dot(simd, parts, RE)
            + self.load_state.as_ref().map_or(0.0, LoadState::free_velocity);
        let [force_per_velocity, step_mobility] = self.couplings;
        let force_n =
            (force_n - force_per_velocity * velocity) / (1.0 + force_per_velocity * step_mobility);
        let impulse = force_n * self.step_s;
        let travel_m = (velocity + step_mobility * force_n) * self.step_s;
        pulls.add_to(simd, parts, IM, -travel_m);
        moves.add_to(simd, parts, RE, impulse);
        self.displacement_m += travel_m;
        let acceleration =
            self.load_state.as_mut().map_or(0.0, |load_state| load_state.step(force_n));
        self.ears.map(|ear| ear * acceleration)
    }

    pub(crate) fn scale(&mut self, factor: f64) {
        self.displacement_m *= factor;
        self.load_state.iter_mut().for_each(|load_state| load_state.scale(factor));
    }

    /// The energy in the bridge and the load, beyond that of the modes, in joules.
    pub(crate) fn energy(&self) -> f64 {
        self.stiffness * self.displacement_m.powi(2) / 2.0
            + self.load_state.as_ref().map_or(0.0, LoadState::energy)
    }
}
