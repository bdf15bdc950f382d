//! Waveguides: a wire or a bore as one loop of delay, with its losses and its stiffness at one end.

mod filters;
mod jet;
mod resampler;
mod ring;

use std::f64::consts::{PI, TAU};

use num_complex::Complex64;

use crate::load::shifted;
use crate::{Load, Mechanism, Partial, Voice};
pub use jet::Jet;
pub(crate) use ring::Ring;

/// The partials that stand for it in estimates and tables.
const MOST_PARTIALS: u32 = 200;
const AUDIBLE_HZ: f64 = 20_000.0;
/// Its sound passes two first-order high-pass filters at this share of its pitch.
const LOW_CUT: f64 = 0.5;

/// A loop.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Guide {
    /// Its first partial, with no load.
    pub hz: f64,
    /// That partial's decay time.
    pub t60_s: f64,
    /// Where a partial dies twice as fast as a very low one would.
    pub halving_hz: f64,
    /// B, which puts partial n at n·√(1 + B·n²).
    pub stiffness: f64,
    /// Its impedance is twice this times its pitch.
    pub mass_kg: f64,
    /// Where it is played, and where a damper lands, as shares of its length.
    pub places: [f64; 2],
    /// Pressure at each ear, for the force on its end over its impedance.
    pub ears: [f64; 2],
    /// What it ends on.
    pub load: Option<Load>,
    /// What blows it.
    pub jet: Option<Jet>,
}

impl Guide {
    /// A voice that runs it, whose partials are those that its filters aim at.
    pub fn voice(self) -> Voice {
        let (root, impedance) = ((2.0 / self.mass_kg).sqrt(), self.impedance());
        let partial = |rank: u32| {
            let (rank, hz) = (f64::from(rank), self.partial_hz(rank.into()));
            let mut pole = Complex64::new(-self.decay(hz), TAU * hz);
            if let Some(load) = self.load {
                // Each trip round the loop multiplies a wave by its reflection.
                pole = shifted(pole, |s| {
                    let matching = impedance * load.mobility(s);
                    self.hz * ((1.0 - matching) / (1.0 + matching)).ln()
                });
            }
            let [input, other_input] = self.places.map(|share| root * (PI * rank * share).sin());
            let gain = root * (PI * rank).cos() / (1.0 + (LOW_CUT / rank).powi(2));
            Partial {
                pole,
                input,
                other_input,
                ears: self.ears.map(|ear| Complex64::I * ear * gain),
            }
        };
        let is_heard = |&rank: &u32| rank == 1 || self.partial_hz(rank.into()) < AUDIBLE_HZ;
        let partials = (1..=MOST_PARTIALS).take_while(is_heard).map(partial).collect();
        Voice { mechanism: Some(Mechanism::Guide(self)), ..Voice::new(partials) }
    }

    /// In N·s/m.
    pub fn impedance(&self) -> f64 {
        2.0 * self.hz * self.mass_kg
    }

    fn partial_hz(&self, rank: f64) -> f64 {
        self.hz * rank * ((1.0 + self.stiffness * rank * rank) / (1.0 + self.stiffness)).sqrt()
    }

    /// A quarter of the first partial's loss or more is the same at every frequency.
    fn decay(&self, hz: f64) -> f64 {
        let knee_hz = self.halving_hz.max(self.hz / 3_f64.sqrt());
        1000_f64.ln() / self.t60_s * (hz.hypot(knee_hz) / self.hz.hypot(knee_hz)).powi(2)
    }

    /// A bore keeps its Q, and a wire its decay time.
    pub(crate) fn transpose(&mut self, ratio: f64) {
        (self.hz, self.halving_hz) = (self.hz * ratio, self.halving_hz * ratio);
        self.t60_s /= if self.jet.is_some() { ratio } else { 1.0 };
        self.load.iter_mut().for_each(|load| load.transpose(ratio));
    }
}
