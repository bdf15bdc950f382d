//! Lookahead: free ringing at a short hop, rendered several hops ahead.
//!
//! The spectral kernel costs the same for a hop of any length, so large bodies take turns to render
//! [`LOOKAHEAD_HOPS`] hops at once. If a body is touched before those have been heard, its states are
//! rewound, and their negatives ring through the remaining hops to cancel them.

use num_complex::Complex64;
use pulp::Arch;

use crate::spectral::{EXACT_DECAY, HopSpectrum};
use crate::spectral_bank::SpectralBank;
use crate::{EngineSettings, Partial, SpectralLine};

pub(crate) const LOOKAHEAD_HOPS: usize = 4;
/// At a longer hop, or with fewer modes, a body's ringing is too small a share of the work.
const MAX_HOP: usize = 128;
const MIN_MODES: usize = 48;

/// One body's lookahead: the hops that it has rendered before they are due.
pub(crate) struct Lookahead {
    bank: SpectralBank,
    /// The hops after a force by which every mode that is too damped for lookahead has died away.
    settling_hops: u64,
    /// The hops that have been rendered and not yet heard.
    hops: u32,
    /// The states that cancel hops which were rendered in vain.
    negatives: Vec<Complex64>,
    cancelled_hops: u32,
}

impl Lookahead {
    /// A lookahead for some partials and their lines at one hop, if they would gain by it.
    pub(crate) fn new(
        partials: &[Partial],
        lines: &[SpectralLine],
        settings: EngineSettings,
    ) -> Option<Self> {
        if settings.hop > MAX_HOP || partials.len() < MIN_MODES {
            return None;
        }
        let line = |partial: &Partial| lookahead_line(partial, settings);
        let damped =
            partials.iter().zip(lines).filter(|(partial, _)| is_too_damped(partial, settings));
        Some(Self {
            bank: SpectralBank::new(&partials.iter().map(line).collect::<Vec<_>>()),
            settling_hops: damped.map(|(_, line)| line.lifetime_hops + 1).max().unwrap_or(0),
            hops: 0,
            negatives: Vec::with_capacity(partials.len()),
            cancelled_hops: 0,
        })
    }

    /// Gives one mode another pitch, gain or decay, while nothing is rendered ahead. `line` is its line at one hop.
    pub(crate) fn set_partial(
        &mut self,
        index: usize,
        partial: &Partial,
        line: &SpectralLine,
        settings: EngineSettings,
    ) {
        self.bank.set_line(index, &lookahead_line(partial, settings));
        if is_too_damped(partial, settings) {
            self.settling_hops = self.settling_hops.max(line.lifetime_hops + 1);
        }
    }

    /// Forgets the hops that were rendered ahead.
    pub(crate) fn clear(&mut self) {
        self.hops = 0;
        self.cancelled_hops = 0;
    }

    /// Renders ahead from free states, unless that is too soon, and advances them as far.
    pub(crate) fn render_ahead(
        &mut self,
        arch: Arch,
        free_hops: u64,
        states: &mut [Complex64],
        buffer: &mut LookaheadBuffer,
    ) {
        if free_hops >= self.settling_hops && self.hops + self.cancelled_hops == 0 {
            self.bank.run(arch, states, free_hops / LOOKAHEAD_HOPS as u64, &mut buffer.spectrum);
            self.hops = LOOKAHEAD_HOPS as u32;
        }
    }

    /// Rewinds the states to the coming hop. `bank` holds their lines at one hop.
    pub(crate) fn cancel(&mut self, bank: &SpectralBank, states: &mut [Complex64]) {
        if self.hops > 0 {
            bank.rewind(states, self.hops);
            self.negatives.clear();
            self.negatives.extend(states.iter().map(|state| -state));
            self.cancelled_hops = std::mem::take(&mut self.hops);
        }
    }

    /// Advances one hop, and returns whether the body's ringing in it has been rendered already.
    pub(crate) fn process(
        &mut self,
        arch: Arch,
        bank: &SpectralBank,
        spectrum: &mut HopSpectrum,
    ) -> bool {
        if self.cancelled_hops > 0 {
            self.cancelled_hops -= 1;
            bank.run(arch, &mut self.negatives, 0, spectrum);
        }
        let is_rendered = self.hops > 0;
        self.hops -= u32::from(is_rendered);
        is_rendered
    }
}

fn is_too_damped(partial: &Partial, settings: EngineSettings) -> bool {
    -partial.pole.re * (LOOKAHEAD_HOPS * settings.hop) as f64 / settings.rate_hz > EXACT_DECAY
}

fn lookahead_line(partial: &Partial, settings: EngineSettings) -> SpectralLine {
    let ears = if is_too_damped(partial, settings) { [Complex64::ZERO; 2] } else { partial.ears };
    SpectralLine::new(
        &Partial { ears, ..*partial },
        settings.rate_hz,
        LOOKAHEAD_HOPS * settings.hop,
    )
}

/// The sound that has been rendered ahead, which all bodies share.
pub(crate) struct LookaheadBuffer {
    spectrum: HopSpectrum,
    sound: Vec<[f64; 2]>,
}

impl LookaheadBuffer {
    /// An empty buffer, unless the hop is too long for any lookahead.
    pub(crate) fn new(hop: usize) -> Option<Self> {
        let frames = LOOKAHEAD_HOPS * hop;
        (hop <= MAX_HOP)
            .then(|| Self { spectrum: HopSpectrum::new(frames), sound: vec![[0.0; 2]; frames] })
    }

    pub(crate) fn clear(&mut self) {
        self.sound.fill([0.0; 2]);
    }

    /// Adds the buffer's first hop to `output`, and moves on by one hop.
    pub(crate) fn drain_into(&mut self, output: &mut [[f64; 2]]) {
        self.spectrum.drain_into(&mut self.sound);
        for (frame, sound) in output.iter_mut().zip(&mut self.sound) {
            let [left, right] = std::mem::take(sound);
            *frame = [frame[0] + left, frame[1] + right];
        }
        self.sound.rotate_left(output.len());
    }
}
