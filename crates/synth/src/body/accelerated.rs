//! Handing a body's states to an accelerator, advancing them there, and taking them back.

use num_complex::Complex64;
use pulp::Arch;

use super::BodyState;
use crate::spectral::HopSpectrum;
use crate::{Accelerator, DecayKernel, HopWork, ModeTables, Shaft};

impl BodyState {
    /// Gives a new body to an accelerator, which then keeps its states.
    pub(crate) fn load_on(
        &self,
        accelerator: &mut dyn Accelerator,
        voice: usize,
        hop: usize,
    ) -> Result<(), String> {
        let direct_modes = self.direct.direct_modes().take(self.states.len()).collect();
        let slots = HopSpectrum::len(hop);
        let lines = &self.spectral.lines();
        accelerator.load(voice, &ModeTables { hop, slots, direct_modes, lines })
    }

    /// Advances one hop on an accelerator, and returns whether the accelerator has sound to give. A
    /// body that needs the coupled kernel is taken back, and is left to [run](Self::run) on the CPU.
    pub(crate) fn run_on(
        &mut self,
        accelerator: &mut dyn Accelerator,
        voice: usize,
        arch: Arch,
        shaft: Shaft,
        output: &mut [[f64; 2]],
    ) -> Result<bool, String> {
        let hop = output.len();
        if self.coupled.start().is_some() {
            self.take_back(accelerator, voice)?;
            return Ok(false);
        } else if self.has_ended() {
            return Ok(false);
        } else if std::mem::take(&mut self.is_taken_back) {
            accelerator.write_states(voice, &self.states)?;
        }
        let decay = if self.is_dying_fast() {
            DecayKernel::Direct
        } else if self.ringing_modes > 0 {
            DecayKernel::Spectral(self.free_hops)
        } else {
            DecayKernel::Still
        };
        let impulses = &self.impulses[..self.forced_frames.min(hop)];
        let sounds = decay != DecayKernel::Still || !impulses.is_empty();
        if sounds {
            accelerator.run(voice, HopWork { decay, damping: self.damping, impulses })?;
        }
        if matches!(decay, DecayKernel::Spectral(free_hops) if free_hops >= self.lifetime_hops) {
            self.ringing_modes = 0;
        }
        self.end_hop(arch, shaft, output);
        Ok(sounds)
    }

    /// Takes the states back from an accelerator, to run on the CPU.
    pub(crate) fn take_back(
        &mut self,
        accelerator: &mut dyn Accelerator,
        voice: usize,
    ) -> Result<(), String> {
        self.read_from(accelerator, voice)?;
        self.is_taken_back = true;
        Ok(())
    }

    /// Copies the states from an accelerator, which keeps them too.
    pub(crate) fn read_from(
        &mut self,
        accelerator: &mut dyn Accelerator,
        voice: usize,
    ) -> Result<(), String> {
        let is_moving = self.ringing_modes > 0 || self.is_dying_fast();
        if self.is_taken_back {
            return Ok(());
        } else if is_moving && self.damped_hops != Some(0) && !self.states.is_empty() {
            return accelerator.read_states(voice, &mut self.states);
        }
        self.states.fill(Complex64::ZERO);
        Ok(())
    }
}
