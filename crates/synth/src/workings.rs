//! What keeps a body going sample by sample after its touches have left it.

use num_complex::Complex64;

use crate::bridge::Joint;
use crate::guide::Ring;
use crate::strain::Straining;
use crate::{Mechanism, Voice};

/// A bridge or a loop stops once its energy is this share of its greatest.
const SPENT: f64 = 1e-10;
/// A loop's work for each sample, in units of one mode's step.
const RING_WORK: usize = 80;
/// The frames between two looks at a loop's partials.
const MEASURED_FRAMES: usize = 1024;

pub(crate) struct Workings {
    pub(crate) straining: Option<Straining>,
    pub(crate) joint: Option<Joint>,
    pub(crate) ring: Option<Ring>,
    /// Of the joint or the ring since it was last still, if it is moving.
    greatest_energy: Option<f64>,
    unmeasured_frames: usize,
    modes: usize,
    /// What its frequencies have been multiplied by.
    ratio: f64,
}

impl Workings {
    /// `indices` are those of the voice's partials, in the body's order.
    pub(crate) fn new(voice: &Voice, indices: &[usize], rate_hz: f64) -> Self {
        let (joint, ring) = match &voice.mechanism {
            Some(Mechanism::Bridge(bridge)) => (Some(Joint::new(bridge, indices, rate_hz)), None),
            Some(Mechanism::Guide(guide)) => (None, Ring::new(guide, rate_hz)),
            None => (None, None),
        };
        let straining = Straining::new(voice, indices, rate_hz);
        Self {
            straining,
            joint,
            ring,
            greatest_energy: None,
            unmeasured_frames: 0,
            modes: indices.len(),
            ratio: 1.0,
        }
    }

    /// Multiplies each first frequency by `ratio`.
    pub(crate) fn bend(&mut self, ratio: f64, rate_hz: f64) {
        let factor = ratio / std::mem::replace(&mut self.ratio, ratio);
        self.straining.iter_mut().for_each(|straining| straining.transpose(factor));
        self.joint.iter_mut().for_each(|joint| joint.transpose(factor, rate_hz));
        self.ring.iter_mut().for_each(|ring| ring.bend(ratio));
    }

    pub(crate) fn wake(&mut self) {
        self.straining.iter_mut().for_each(Straining::wake);
        if self.joint.is_some() || self.ring.is_some() {
            self.greatest_energy.get_or_insert(0.0);
        }
    }

    pub(crate) fn is_awake(&self) -> bool {
        self.is_linked() || self.straining.as_ref().is_some_and(Straining::is_taut)
    }

    /// Whether it is moving, and could not go on as plain modes.
    pub(crate) fn is_linked(&self) -> bool {
        self.greatest_energy.is_some()
    }

    /// For each sample, in units of one mode's step.
    pub(crate) fn work(&self) -> usize {
        let strained = self.straining.iter().filter(|own| own.is_taut()).map(Straining::work);
        match (self.is_awake(), &self.ring, &self.joint) {
            (false, ..) => 0,
            (_, Some(_), _) => RING_WORK,
            (.., joint) => {
                self.modes * (1 + usize::from(joint.is_some())) + strained.sum::<usize>()
            }
        }
    }

    /// Of the whole body, in joules.
    pub(crate) fn energy(&self, states: &[Complex64]) -> f64 {
        self.ring.as_ref().map_or_else(|| modal_energy(states), Ring::energy)
            + self.joint.as_ref().map_or(0.0, Joint::energy)
            + self.straining.as_ref().map_or(0.0, |own| own.booked)
    }

    /// After some frames. Whatever `is_touched` stays awake.
    pub(crate) fn review(&mut self, states: &mut [Complex64], frames: usize, is_touched: bool) {
        match &mut self.straining {
            Some(straining) if is_touched => straining.wake(),
            Some(straining) if !straining.is_taut() => {
                // Modes that die faster than ψ settles leave it in debt, which they pay.
                if straining.booked < 0.0 {
                    let kept = (1.0 + straining.booked / modal_energy(states)).max(0.0).sqrt();
                    states.iter_mut().for_each(|state| *state *= kept);
                }
                straining.slacken();
            }
            _ => {}
        }
        self.unmeasured_frames += frames;
        if !self.is_linked() || self.unmeasured_frames < MEASURED_FRAMES {
            return;
        }
        self.unmeasured_frames = 0;
        self.ring.iter().for_each(|ring| ring.measure(states));
        // A load with no spring may coast for ever, in silence.
        let energy = self.energy(states) - self.joint.as_ref().map_or(0.0, Joint::energy);
        let greatest = self.greatest_energy.unwrap_or(0.0).max(energy);
        self.greatest_energy = Some(greatest);
        // A soft breath takes a while to reach the speaking pressure.
        let is_waiting = is_touched && greatest == 0.0;
        if energy <= SPENT * greatest && !is_waiting {
            states.fill(Complex64::ZERO);
            self.still();
            if is_touched {
                self.wake();
            }
        }
    }

    pub(crate) fn still(&mut self) {
        self.straining.iter_mut().for_each(Straining::slacken);
        if self.greatest_energy.take().is_some() {
            self.joint.iter_mut().for_each(|joint| joint.scale(0.0));
            self.ring.iter_mut().for_each(|ring| ring.scale(0.0));
        }
    }
}

fn modal_energy(states: &[Complex64]) -> f64 {
    states.iter().map(Complex64::norm_sqr).sum::<f64>() / 2.0
}
