//! One voice's ringing state, and the choice of kernel for each hop.

mod accelerated;
mod modulated;

use num_complex::Complex64;
use pulp::Arch;

use crate::controls::HopInput;
use crate::coupled::CoupledKernel;
use crate::coupled_hop::CoupledHop;
use crate::direct::DirectBank;
use crate::lookahead::{Lookahead, LookaheadBuffer};
use crate::mallet::MAX_CONTACT_S;
use crate::modulation::Modulation;
use crate::motor::MotorState;
use crate::spectral::{EXACT_DECAY, HopSpectrum, MAX_DECAY};
use crate::spectral_bank::SpectralBank;
use crate::travel::pairs_of_states;
use crate::voice::path_step;
use crate::{EngineSettings, Held, Mechanism, Partial, Pulse, Shaft, SpectralLine, Touch, Voice};

/// The hops for which a body with heavily damped modes stays on the direct kernel after a force. In
/// that time such a mode falls by more than the spectral kernel's error grows. A mode that is too
/// damped for that kernel falls by 139 dB, and is zeroed.
const SETTLING_HOPS: u64 = 2;
/// A damped body falls by this many nepers, 100 dB, in `DAMPED_S`, and is then zeroed.
const DAMPED_NEPERS: f64 = 11.5;
const DAMPED_S: f64 = 0.1;

/// The state of one voice in the engine.
pub(crate) struct BodyState {
    /// Each mode's z. Those that are too damped for the spectral kernel come last.
    states: Vec<Complex64>,
    /// Each state's index among the voice's partials.
    indices: Vec<usize>,
    /// How many modes decay slowly enough for the spectral kernel.
    spectral_modes: usize,
    /// How many of the spectral modes there are, up to the highest that still sounds.
    ringing_modes: usize,
    pub(crate) coupled: CoupledKernel,
    motor_state: Option<MotorState>,
    /// Whether the states have been taken back from an accelerator.
    is_taken_back: bool,
    /// The inputs along the line that a touch can slide on.
    path: Vec<Vec<f64>>,
    struck_mass_kg: f64,
    direct: DirectBank,
    spectral: SpectralBank,
    lookahead: Option<Lookahead>,
    modulation: Modulation,
    /// The impulse in each sample from the start of this hop. Pulses add to it, so any number of
    /// them can overlap.
    impulses: Vec<f64>,
    /// How many samples of `impulses` a pulse reaches.
    forced_frames: usize,
    settling_hops: u64,
    /// Hops since the last force.
    free_hops: u64,
    /// Hops since a touch or a pulse last acted. Unlike `free_hops`, it counts those with an active strain.
    released_hops: u64,
    /// The hops for which a damped body still sounds.
    damped_hops: Option<usize>,
    /// Whether a new touch would cancel the damping.
    is_fading: bool,
    /// Hops since the last touch began.
    pub(crate) untouched_hops: u64,
    /// The factor that damping puts on each mode's step.
    damping: f64,
    /// The hops after a force by which the last mode has died away.
    lifetime_hops: u64,
}

impl BodyState {
    pub(crate) fn new(voice: &Voice, settings: EngineSettings) -> Self {
        let EngineSettings { rate_hz, hop, .. } = settings;
        let voice = &voice.sampled_at(rate_hz);
        let decay = |partial: &Partial| -partial.pole.re * hop as f64 / rate_hz;
        let mut indices: Vec<_> = (0..voice.partials.len()).collect();
        indices.retain(|&index| voice.sounds(index, rate_hz));
        // In order of pitch, modes walk through the spectrum's memory once. A bridge never uses that, and is
        // quicker with each body's modes together.
        if !matches!(voice.mechanism, Some(Mechanism::Bridge(_))) {
            indices.sort_by(|&a, &b| voice.partials[a].hz().total_cmp(&voice.partials[b].hz()));
        }
        indices.sort_by_key(|&index| decay(&voice.partials[index]) > MAX_DECAY);
        let partials: Vec<_> = indices.iter().map(|&index| voice.partials[index]).collect();
        let lasting = &partials[..partials.partition_point(|partial| decay(partial) <= MAX_DECAY)];
        let is_damped = partials.iter().any(|partial| decay(partial) > EXACT_DECAY);
        let lines: Vec<_> =
            lasting.iter().map(|partial| SpectralLine::new(partial, rate_hz, hop)).collect();
        let pairs = pairs_of_states(voice, &indices);
        Self {
            states: vec![Complex64::ZERO; partials.len()],
            coupled: CoupledKernel::new(voice, &indices, rate_hz),
            indices,
            spectral_modes: lasting.len(),
            ringing_modes: 0,
            motor_state: voice
                .motor
                .as_ref()
                .map(|motor| MotorState::new(motor, &voice.partials, rate_hz, hop)),
            is_taken_back: false,
            path: voice.path.clone(),
            struck_mass_kg: voice.struck_mass_kg,
            direct: DirectBank::new(&partials, rate_hz),
            lifetime_hops: lines.iter().map(|line| line.lifetime_hops).max().unwrap_or(0),
            spectral: SpectralBank::new(&lines),
            lookahead: Lookahead::new(lasting, &lines, settings),
            modulation: Modulation::new(partials, &pairs, lines.len(), settings),
            impulses: vec![0.0; hop + (MAX_CONTACT_S * rate_hz) as usize + 1],
            forced_frames: 0,
            settling_hops: if is_damped { SETTLING_HOPS } else { 0 },
            free_hops: u64::MAX,
            released_hops: 0,
            damped_hops: None,
            is_fading: false,
            untouched_hops: 0,
            damping: 1.0,
        }
    }

    /// Starts a touch `offset` samples into the coming hop, at one of the voice's places.
    pub(crate) fn touch(
        &mut self,
        offset: usize,
        place: usize,
        touch: Touch,
        settings: EngineSettings,
    ) {
        if self.states.is_empty() {
            return;
        } else if touch == Touch::Fade {
            return self.fade(settings);
        } else if let Touch::Bend(ratio) = touch {
            return self.modulation.bend(ratio);
        } else if let Touch::Adjust(held) = touch {
            let there = self.coupled.held().filter(|junction| junction.aimed_place == place);
            return there.for_each(|junction| junction.adjust(held));
        } else if let Touch::Slide(along) = touch {
            return self.slide(along);
        } else if !matches!(touch, Touch::Held(Held::Damper { .. }, _)) {
            self.revive();
        }
        let rate_hz = settings.rate_hz;
        match touch {
            Touch::Pulse(pulse) => self.add_pulse(offset, pulse, rate_hz),
            _ if self.coupled.add(offset, place, touch, rate_hz) => {}
            Touch::Swing(swing) => {
                self.add_pulse(offset, swing.pulse(self.struck_mass_kg), rate_hz)
            }
            _ => {}
        }
    }

    fn fade(&mut self, settings: EngineSettings) {
        if self.damped_hops.is_none() {
            self.damp(settings);
            self.is_fading = true;
        }
    }

    fn revive(&mut self) {
        if std::mem::take(&mut self.is_fading) {
            self.direct.damp(self.damping.recip());
            self.damping = 1.0;
            self.damped_hops = None;
        }
        self.coupled.coupled_state.wake();
        self.untouched_hops = 0;
    }

    /// The cost per sample of the body's strain, bridge or waveguide, in units of one mode's step.
    pub(crate) fn work(&self) -> usize {
        if self.damped_hops.is_some() { 0 } else { self.coupled.coupled_state.work() }
    }

    /// Brings [`Self::work`] to zero: the body rings on as a linear one if it can, and otherwise
    /// fades.
    pub(crate) fn shed_work(&mut self, settings: EngineSettings) {
        if self.coupled.coupled_state.is_mechanism_moving() {
            self.fade(settings)
        } else {
            self.coupled.coupled_state.stop()
        }
    }

    /// How many modes sound.
    pub(crate) fn modes(&self) -> usize {
        self.states.len()
    }

    pub(crate) fn energy(&self) -> f64 {
        self.coupled.coupled_state.energy(&self.states)
    }

    /// Moves the playing place (0) or the damper's (1) to where the partials have these inputs.
    pub(crate) fn move_place(&mut self, place: usize, inputs: &[f64]) {
        let reordered = self.indices.iter().map(|&index| inputs.get(index).copied().unwrap_or(0.0));
        self.coupled.set_place(place, reordered);
        self.motor_state.iter_mut().for_each(|motor_state| motor_state.move_place(place, inputs));
    }

    fn slide(&mut self, along: f64) {
        let path = std::mem::take(&mut self.path);
        if let Some(inputs) = path_step(&path, along) {
            self.move_place(0, inputs);
            self.move_place(1, inputs);
        }
        self.path = path;
    }

    fn add_pulse(&mut self, offset: usize, pulse: Pulse, rate_hz: f64) {
        let samples = pulse.samples(rate_hz);
        self.forced_frames = self.forced_frames.max(offset + samples.len());
        self.impulses[offset..].iter_mut().zip(samples).for_each(|(sum, impulse)| *sum += impulse);
    }

    /// Adds so much loss to every mode that the body falls silent.
    pub(crate) fn damp(&mut self, EngineSettings { rate_hz, hop, .. }: EngineSettings) {
        self.coupled.held().for_each(|junction| junction.lift(0));
        self.is_fading = false;
        if self.damped_hops.is_none() {
            self.damping = (-DAMPED_NEPERS / (DAMPED_S * rate_hz)).exp();
            self.direct.damp(self.damping);
            self.damped_hops = Some((DAMPED_S * rate_hz) as usize / hop + 1);
        }
    }

    /// Brings the body to rest at once, unbent and at unit gains.
    pub(crate) fn reset(&mut self) {
        self.revive();
        self.states.fill(Complex64::ZERO);
        self.coupled.reset();
        self.impulses[..std::mem::take(&mut self.forced_frames)].fill(0.0);
        self.motor_state.iter_mut().for_each(MotorState::clear);
        self.lookahead.iter_mut().for_each(Lookahead::clear);
        self.ringing_modes = 0;
        self.free_hops = u64::MAX;
        self.modulation.bend(1.0);
        self.set_gains([1.0; 2]);
    }

    /// The index in the voice, and the size of the state, of each partial that sounds.
    pub(crate) fn amplitudes(&self) -> impl Iterator<Item = (usize, f32)> {
        self.indices.iter().copied().zip(self.states.iter().map(|z| z.norm_sqr().sqrt() as f32))
    }

    /// Renders several hops ahead, if the body rings freely and has enough modes to gain by that.
    pub(crate) fn render_ahead(&mut self, arch: Arch, buffer: &mut LookaheadBuffer) {
        let is_due = self.is_free() && self.ringing_modes > 0 && !self.modulation.has_stale_lines();
        if let Some(lookahead) = self.lookahead.as_mut().filter(|_| is_due) {
            lookahead.render_ahead(
                arch,
                self.free_hops,
                &mut self.states[..self.ringing_modes],
                buffer,
            );
        }
    }

    /// Advances one hop, adding its sound to `output` or to `spectrum`.
    pub(crate) fn run(
        &mut self,
        arch: Arch,
        HopInput { shaft, signal }: HopInput<'_>,
        output: &mut [[f64; 2]],
        spectrum: &mut HopSpectrum,
    ) {
        let hop = output.len();
        let is_free = self.is_free();
        let has_stale_lines = self.modulation.has_stale_lines();
        let is_rendered = self.lookahead.as_mut().is_some_and(|lookahead| {
            if !is_free || has_stale_lines {
                lookahead.cancel(&self.spectral, &mut self.states[..self.ringing_modes]);
            }
            lookahead.process(arch, &self.spectral, spectrum)
        });
        if self.has_ended() {
            return;
        }
        if let Some(start) = self.coupled.start() {
            self.coupled.coupled_state.cascade(&mut self.states, hop);
            let count = self.run_uncoupled(arch, spectrum);
            let Self { coupled, direct, states, impulses, motor_state, damping, .. } = self;
            let states = &mut states[..count];
            let kicks =
                motor_state.as_mut().map_or(&mut [][..], |motor_state| &mut motor_state.kicks);
            direct.run(arch, states, &impulses[..start], &mut output[..start]);
            let work = CoupledHop {
                bank: direct,
                damping: *damping,
                start,
                impulses,
                signal,
                kicks,
                output,
            };
            let end = coupled.run(arch, states, work);
            direct.run(arch, states, &impulses[end..hop], &mut output[end..]);
            self.forced_frames = self.forced_frames.max(1);
        } else if !is_free {
            self.direct.run(arch, &mut self.states, &self.impulses[..hop], output);
        } else if self.ringing_modes > 0 {
            let states = &mut self.states[..self.ringing_modes];
            if has_stale_lines {
                self.direct.run(arch, states, &self.impulses[..hop], output);
                if self.modulation.has_stale_ring() {
                    // Each lifetime is counted afresh from when its line is right.
                    self.free_hops = self.free_hops.min(self.settling_hops + 1);
                    self.spectral.zero_silent(states);
                } else {
                    self.spectral.zero_spent(states, self.free_hops);
                }
            } else if !is_rendered {
                self.spectral.run(arch, states, self.free_hops, spectrum);
            }
            self.ringing_modes -=
                states.iter().rev().take_while(|&&z| z == Complex64::ZERO).count();
        }
        self.end_hop(arch, shaft, output);
    }

    /// Advances the modes above those that a strain couples on the spectral kernel, if no force acts on
    /// them. Returns how many of the first states are left to be advanced.
    fn run_uncoupled(&mut self, arch: Arch, spectrum: &mut HopSpectrum) -> usize {
        let is_forced = self.coupled.is_touched() || self.forced_frames > 0;
        self.released_hops = if is_forced { 0 } else { self.released_hops + 1 };
        let first = self.coupled.coupled_state.coupled_modes;
        let has_lines = !self.modulation.has_stale_lines() && self.damped_hops.is_none();
        if self.released_hops <= self.settling_hops || !has_lines || first >= self.spectral_modes {
            return self.states.len();
        }
        let (lasting, spent) = self.states.split_at_mut(self.spectral_modes);
        spent.fill(Complex64::ZERO);
        self.spectral.run_from(arch, first, lasting, self.released_hops, spectrum);
        first
    }

    /// Counts off one hop of a damped body, and returns whether it has none left.
    fn has_ended(&mut self) -> bool {
        if self.damped_hops == Some(0) {
            self.states.fill(Complex64::ZERO);
            self.coupled.clear();
            self.impulses[..std::mem::take(&mut self.forced_frames)].fill(0.0);
            return true;
        }
        self.damped_hops = self.damped_hops.map(|hops| hops - 1);
        false
    }

    pub(crate) fn is_silent(&self) -> bool {
        let has_faded = self.damped_hops == Some(0);
        has_faded || (self.is_free() && self.ringing_modes == 0)
    }

    /// Whether the body rings with no force, so that the spectral kernel can follow it.
    fn is_free(&self) -> bool {
        self.coupled.start().is_none() && self.forced_frames == 0 && !self.is_dying_fast()
    }

    /// Whether the body has motion that decays too fast for the spectral kernel.
    fn is_dying_fast(&self) -> bool {
        self.free_hops < self.settling_hops || self.damped_hops.is_some()
    }

    fn end_hop(&mut self, arch: Arch, shaft: Shaft, output: &mut [[f64; 2]]) {
        let hop = output.len();
        let is_moving = self.forced_frames > 0 || self.ringing_modes > 0;
        self.untouched_hops += 1;
        if let Some(motor_state) = self.motor_state.as_mut().filter(|_| is_moving) {
            motor_state.run(
                arch,
                shaft,
                self.damping,
                self.forced_frames > 0,
                &self.impulses,
                output,
            );
        }
        if self.forced_frames > 0 {
            let carried = self.forced_frames.saturating_sub(hop);
            self.impulses.copy_within(hop..hop + carried, 0);
            self.impulses[carried..self.forced_frames].fill(0.0);
            self.forced_frames = carried;
            self.free_hops = 0;
            self.ringing_modes = self.spectral_modes;
            return;
        }
        self.free_hops = self.free_hops.saturating_add(1);
        if self.free_hops == self.settling_hops {
            self.states[self.spectral_modes..].fill(Complex64::ZERO);
        }
    }
}
