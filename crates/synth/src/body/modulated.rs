//! A body whose pitch, decay or gain has been changed.

use super::{BodyState, SETTLING_HOPS};
use crate::controls::HopInput;
use crate::spectral::HopSpectrum;
use crate::{BodyControls, EngineSettings, SpectralLine};

impl BodyState {
    /// Sets each ear's gain, which ramps through the coming hop if the body is sounding.
    pub(crate) fn set_gains(&mut self, gains: [f64; 2]) {
        let is_silent = self.is_silent();
        self.modulation.set_gains(gains, is_silent);
    }

    pub(crate) fn set_controls(&mut self, controls: BodyControls) {
        self.modulation.set_controls(controls);
        if controls.ring < 1.0 {
            self.settling_hops = SETTLING_HOPS;
        }
    }

    /// Whether the body has ever been bent or given a gain or controls, which an accelerator cannot follow.
    pub(crate) fn is_modulated(&self) -> bool {
        self.modulation.has_moved
    }

    /// Advances one hop of a body that [is modulated](Self::is_modulated). `scratch` is one hop
    /// long.
    pub(crate) fn run_modulated(
        &mut self,
        settings: EngineSettings,
        input: HopInput<'_>,
        output: &mut [[f64; 2]],
        scratch: &mut [[f64; 2]],
        spectrum: &mut HopSpectrum,
    ) {
        if self.is_silent() {
            return self.run(settings.arch, input, output, spectrum);
        }
        self.update_tables(settings);
        let Some([from, to]) = self.modulation.take_ramp() else {
            return self.run(settings.arch, input, output, spectrum);
        };
        scratch.fill([0.0; 2]);
        self.run(settings.arch, input, scratch, spectrum);
        for (index, (sum, sound)) in output.iter_mut().zip(scratch).enumerate() {
            let share = index as f64 / settings.hop as f64;
            let gain = |ear: usize| from[ear] + (to[ear] - from[ear]) * share;
            *sum = [0, 1].map(|ear| sum[ear] + sound[ear] * gain(ear));
        }
    }

    /// Brings the direct kernel's steps up to date, and the lines that are due.
    fn update_tables(&mut self, settings @ EngineSettings { rate_hz, hop, .. }: EngineSettings) {
        if let Some((ratio, BodyControls { pitch, ring, .. })) = self.modulation.take_change() {
            self.direct.set(self.modulation.bent_partials(), rate_hz);
            self.direct.damp(self.damping);
            self.motor_state.iter_mut().for_each(|motor| motor.bend(ratio, ring, rate_hz));
            self.coupled.coupled_state.bend(ratio, rate_hz);
            // A waveguide that is played more slowly already rings as much longer.
            self.coupled.coupled_state.sustain(ring * pitch);
        }
        for index in self.modulation.take_due_lines(hop) {
            let partial = self.modulation.heard_partial(index);
            let line = SpectralLine::new(&partial, rate_hz, hop);
            self.spectral.set_line(index, &line);
            if let Some(lookahead) = &mut self.lookahead {
                lookahead.set_partial(index, &partial, &line, settings);
            }
        }
    }
}
