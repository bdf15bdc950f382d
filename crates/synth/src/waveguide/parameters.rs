//! The description of a waveguide, and the partials that it aims at.

use std::f64::consts::{PI, TAU};

use num_complex::Complex64;
use serde::{Deserialize, Serialize};

use super::jet::Jet;
use crate::load::shifted_pole;
use crate::{Load, Partial};

/// The most partials that stand for a waveguide in estimates and tables.
const MAX_PARTIALS: u32 = 200;
const AUDIBLE_HZ: f64 = 20_000.0;
/// The sound passes two first-order high-pass filters at this share of the pitch.
pub(super) const LOW_CUT: f64 = 0.5;

/// A wire or a bore, modelled as one loop of delay.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Waveguide {
    /// The frequency of the first partial, with no load.
    pub hz: f64,
    /// The time in which the first partial falls by 60 dB.
    pub t60_s: f64,
    /// The frequency at which a partial decays twice as fast as a very low one would.
    pub halving_hz: f64,
    /// The inharmonicity B, which puts partial n at n·√(1 + B·n²).
    pub stiffness: f64,
    /// The vibrating mass. The impedance is twice this times the pitch.
    pub mass_kg: f64,
    /// Where the waveguide is played, and where a damper lands, as shares of its length.
    pub places: [f64; 2],
    /// Pressure at each ear, for the force on its end over its impedance.
    pub ears: [f64; 2],
    /// The load that the waveguide ends on, unless its end is rigid.
    pub load: Option<Load>,
    /// The jet that blows the waveguide, if it is a pipe.
    pub jet: Option<Jet>,
}

impl Waveguide {
    /// The partials that the filters aim at.
    pub(crate) fn partials(&self) -> Vec<Partial> {
        let root = (2.0 / self.mass_kg).sqrt();
        let impedance = self.impedance();
        let partial = |rank: u32| {
            let rank = f64::from(rank);
            let hz = self.partial_hz(rank);
            let mut pole = Complex64::new(-self.decay(hz), TAU * hz);
            if let Some(load) = self.load {
                // Each trip round the loop multiplies a wave by its reflection.
                pole = shifted_pole(pole, |s| {
                    let matching = impedance * load.mobility(s);
                    self.hz * ((1.0 - matching) / (1.0 + matching)).ln()
                });
            }
            let [input, damper_input] = self.places.map(|share| root * (PI * rank * share).sin());
            let gain = root * (PI * rank).cos() / (1.0 + (LOW_CUT / rank).powi(2));
            Partial {
                pole,
                input,
                damper_input,
                ears: self.ears.map(|ear| Complex64::I * ear * gain),
            }
        };
        let is_heard = |&rank: &u32| rank == 1 || self.partial_hz(rank.into()) < AUDIBLE_HZ;
        (1..=MAX_PARTIALS).take_while(is_heard).map(partial).collect()
    }

    /// The characteristic impedance, in N·s/m.
    pub fn impedance(&self) -> f64 {
        2.0 * self.hz * self.mass_kg
    }

    pub(super) fn partial_hz(&self, rank: f64) -> f64 {
        self.hz * rank * ((1.0 + self.stiffness * rank * rank) / (1.0 + self.stiffness)).sqrt()
    }

    /// The decay rate at a frequency, in nepers a second. A quarter or more of the first partial's
    /// is the same at every frequency.
    pub(super) fn decay(&self, hz: f64) -> f64 {
        let knee_hz = self.halving_hz.max(self.hz / 3_f64.sqrt());
        1000_f64.ln() / self.t60_s * (hz.hypot(knee_hz) / self.hz.hypot(knee_hz)).powi(2)
    }

    /// Multiplies every frequency by `ratio`. A bore keeps its Q, and a wire its decay time.
    pub(crate) fn transpose(&mut self, ratio: f64) {
        self.hz *= ratio;
        self.halving_hz *= ratio;
        self.t60_s /= if self.jet.is_some() { ratio } else { 1.0 };
        self.load.iter_mut().for_each(|load| load.transpose(ratio));
    }
}
