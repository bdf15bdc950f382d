//! The strain, bridge or waveguide that keeps a body on the coupled kernel after its touches have
//! left.

use num_complex::Complex64;

use crate::bridge::BridgeState;
use crate::cascade::CascadeBands;
use crate::direct::WIDTH;
use crate::strain::StrainState;
use crate::waveguide::WaveguideState;
use crate::{Mechanism, Voice};

/// A bridge or a waveguide stops once its energy is this share of its peak.
const SPENT_SHARE: f64 = 1e-10;
/// A waveguide's cost per sample, in units of one mode's step.
const WAVEGUIDE_WORK: usize = 80;
/// The frames between two measurements of a waveguide's partials.
const MEASURED_FRAMES: usize = 1024;

/// The state of one body beyond that of its modes.
pub(crate) struct CoupledState {
    pub(crate) strain_state: Option<StrainState>,
    cascade: Option<CascadeBands>,
    pub(crate) bridge_state: Option<BridgeState>,
    pub(crate) waveguide_state: Option<WaveguideState>,
    /// The peak energy since the bridge or the waveguide was last at rest, if it is moving.
    peak_energy: Option<f64>,
    unmeasured_frames: usize,
    /// How many of the first states must go through each sample in turn while nothing touches the body.
    pub(crate) coupled_modes: usize,
    rate_hz: f64,
    /// The bend that the frequencies have been multiplied by.
    ratio: f64,
}

impl CoupledState {
    /// Starts at rest. `indices` are those of the voice's partials, in the order of the states.
    pub(crate) fn new(voice: &Voice, indices: &[usize], rate_hz: f64) -> Self {
        let (bridge_state, waveguide_state) = match &voice.mechanism {
            Some(Mechanism::Bridge(bridge)) => {
                (Some(BridgeState::new(bridge, indices, rate_hz)), None)
            }
            Some(Mechanism::Waveguide(waveguide)) => {
                (None, WaveguideState::new(waveguide, rate_hz))
            }
            None => (None, None),
        };
        let strain_state = voice
            .strain
            .as_ref()
            .and_then(|strain| StrainState::new(strain, &voice.partials, indices, rate_hz));
        let cascade =
            voice.cascade.as_ref().zip(voice.strain.as_ref()).and_then(|(cascade, strain)| {
                CascadeBands::new(cascade, &strain.partials(), &voice.partials, indices)
            });
        let strained = strain_state.as_ref().filter(|_| voice.mechanism.is_none());
        let coupled_modes = strained.map_or(usize::MAX, |strain| WIDTH * strain.groups());
        Self {
            strain_state,
            cascade,
            bridge_state,
            waveguide_state,
            peak_energy: None,
            unmeasured_frames: 0,
            coupled_modes: coupled_modes.min(indices.len()),
            rate_hz,
            ratio: 1.0,
        }
    }

    /// Sets each frequency to `ratio` times its unbent value.
    pub(crate) fn bend(&mut self, ratio: f64, rate_hz: f64) {
        let factor = ratio / std::mem::replace(&mut self.ratio, ratio);
        self.strain_state.iter_mut().for_each(|strain_state| strain_state.transpose(factor));
        self.bridge_state
            .iter_mut()
            .for_each(|bridge_state| bridge_state.transpose(factor, rate_hz));
        self.waveguide_state.iter_mut().for_each(|waveguide_state| waveguide_state.bend(ratio));
    }

    /// Multiplies a waveguide's decay time by a factor.
    pub(crate) fn sustain(&mut self, factor: f64) {
        self.waveguide_state.iter_mut().for_each(|waveguide_state| waveguide_state.sustain(factor));
    }

    /// Runs any cascade for some frames, as long as the strain is active.
    pub(crate) fn cascade(&self, states: &mut [Complex64], frames: usize) {
        if let Some(cascade) = self.cascade.as_ref().filter(|_| self.is_awake()) {
            cascade.step(states, frames as f64 / self.rate_hz);
        }
    }

    pub(crate) fn wake(&mut self) {
        self.strain_state.iter_mut().for_each(StrainState::wake);
        if self.bridge_state.is_some() || self.waveguide_state.is_some() {
            self.peak_energy.get_or_insert(0.0);
        }
    }

    pub(crate) fn is_awake(&self) -> bool {
        self.is_mechanism_moving() || self.strain_state.as_ref().is_some_and(StrainState::is_active)
    }

    /// Whether a bridge or a waveguide is moving, so that the body could not go on as plain modes.
    pub(crate) fn is_mechanism_moving(&self) -> bool {
        self.peak_energy.is_some()
    }

    /// The cost per sample, in units of one mode's step.
    pub(crate) fn work(&self) -> usize {
        let strained =
            self.strain_state.iter().filter(|strain| strain.is_active()).map(StrainState::work);
        match (self.is_awake(), &self.waveguide_state, &self.bridge_state) {
            (false, ..) => 0,
            (_, Some(_), _) => WAVEGUIDE_WORK,
            (.., bridge_state) => {
                self.coupled_modes * (1 + usize::from(bridge_state.is_some()))
                    + strained.sum::<usize>()
            }
        }
    }

    /// The energy of the whole body, in joules.
    pub(crate) fn energy(&self, states: &[Complex64]) -> f64 {
        self.waveguide_state.as_ref().map_or_else(|| modal_energy(states), WaveguideState::energy)
            + self.bridge_state.as_ref().map_or(0.0, BridgeState::energy)
            + self.strain_state.as_ref().map_or(0.0, |strain| strain.auxiliary_energy)
    }

    /// Stops whatever has died away in the last `frames`. A body that `is_touched` stays awake.
    pub(crate) fn stop_if_spent(
        &mut self,
        states: &mut [Complex64],
        frames: usize,
        is_touched: bool,
    ) {
        match &mut self.strain_state {
            Some(strain_state) if is_touched => strain_state.wake(),
            Some(strain_state) if !strain_state.is_active() => {
                // Modes that decay faster than ψ is corrected leave its energy negative, and make
                // that up.
                if strain_state.auxiliary_energy < 0.0 {
                    let kept = (1.0 + strain_state.auxiliary_energy / modal_energy(states))
                        .max(0.0)
                        .sqrt();
                    states.iter_mut().for_each(|state| *state *= kept);
                }
                strain_state.reset();
            }
            _ => {}
        }
        self.unmeasured_frames += frames;
        if !self.is_mechanism_moving() || self.unmeasured_frames < MEASURED_FRAMES {
            return;
        }
        self.unmeasured_frames = 0;
        self.waveguide_state.iter().for_each(|waveguide_state| waveguide_state.measure(states));
        // A load with no spring may coast for ever, in silence.
        let energy =
            self.energy(states) - self.bridge_state.as_ref().map_or(0.0, BridgeState::energy);
        let peak = self.peak_energy.unwrap_or(0.0).max(energy);
        self.peak_energy = Some(peak);
        // A soft breath takes a while to reach the speaking pressure.
        let is_waiting = is_touched && peak == 0.0;
        if energy <= SPENT_SHARE * peak && !is_waiting {
            states.fill(Complex64::ZERO);
            self.stop();
            if is_touched {
                self.wake();
            }
        }
    }

    pub(crate) fn stop(&mut self) {
        self.strain_state.iter_mut().for_each(StrainState::reset);
        if self.peak_energy.take().is_some() {
            self.bridge_state.iter_mut().for_each(|bridge_state| bridge_state.scale(0.0));
            self.waveguide_state.iter_mut().for_each(|waveguide_state| waveguide_state.scale(0.0));
        }
    }
}

fn modal_energy(states: &[Complex64]) -> f64 {
    states.iter().map(Complex64::norm_sqr).sum::<f64>() / 2.0
}
