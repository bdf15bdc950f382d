//! Free ringing at a short hop, rendered several hops ahead.
//!
//! The spectral kernel costs the same for a hop of any length. So large bodies take turns to render
//! a stride of [`STRIDE`] hops. If one is touched before that has been heard, its states are taken
//! back, and their negatives ring through the rest of the stride to cancel it.

use num_complex::Complex64;
use pulp::Arch;

use crate::spectral::{EXACT_DECAY, Spectrum};
use crate::spread::SpectralBank;
use crate::{Line, Partial, Settings};

pub(crate) const STRIDE: usize = 4;
/// At a longer hop, or with fewer modes, a body's ringing is too small a share of the work.
const LONGEST_HOP: usize = 128;
const LEAST_MODES: usize = 48;

/// One body's lead on the sound.
pub(crate) struct Lead {
    bank: SpectralBank,
    /// The hops after a force at which all that is too damped for a stride is spent.
    settling_hops: u64,
    /// Those that have been rendered and not yet heard.
    hops: u32,
    /// What cancels some that were rendered in vain, and how many of those are left.
    negatives: Vec<Complex64>,
    vain_hops: u32,
}

impl Lead {
    /// For some partials and their lines at one hop, if they would gain by it.
    pub(crate) fn new(partials: &[Partial], lines: &[Line], settings: Settings) -> Option<Self> {
        if settings.hop > LONGEST_HOP || partials.len() < LEAST_MODES {
            return None;
        }
        let line = |partial: &Partial| stride_line(partial, settings);
        let damped = partials.iter().zip(lines).filter(|pair| is_too_damped(pair.0, settings));
        Some(Self {
            bank: SpectralBank::new(&partials.iter().map(line).collect::<Vec<_>>()),
            settling_hops: damped.map(|own| own.1.lifetime_hops + 1).max().unwrap_or(0),
            hops: 0,
            negatives: Vec::with_capacity(partials.len()),
            vain_hops: 0,
        })
    }

    /// Gives one mode another pitch or gain, while no stride is under way.
    pub(crate) fn set_partial(&mut self, index: usize, partial: &Partial, settings: Settings) {
        self.bank.set_line(index, &stride_line(partial, settings));
    }

    /// Renders a stride from free states, if it can, and advances them past it.
    pub(crate) fn stride(
        &mut self,
        (arch, free_hops): (Arch, u64),
        states: &mut [Complex64],
        horizon: &mut Horizon,
    ) {
        if free_hops >= self.settling_hops && self.hops + self.vain_hops == 0 {
            self.bank.run(arch, states, free_hops / STRIDE as u64, &mut horizon.spectrum);
            self.hops = STRIDE as u32;
        }
    }

    /// Brings the states back to the coming hop. `bank` is theirs at one hop.
    pub(crate) fn give_up(&mut self, bank: &SpectralBank, states: &mut [Complex64]) {
        if self.hops > 0 {
            bank.rewind(states, self.hops);
            self.negatives.clear();
            self.negatives.extend(states.iter().map(|state| -state));
            self.vain_hops = std::mem::take(&mut self.hops);
        }
    }

    /// Passes one hop, and returns whether the body's own ringing in it has been rendered.
    pub(crate) fn pass(
        &mut self,
        arch: Arch,
        bank: &SpectralBank,
        spectrum: &mut Spectrum,
    ) -> bool {
        if self.vain_hops > 0 {
            self.vain_hops -= 1;
            bank.run(arch, &mut self.negatives, 0, spectrum);
        }
        let is_rendered = self.hops > 0;
        self.hops -= u32::from(is_rendered);
        is_rendered
    }
}

fn is_too_damped(partial: &Partial, settings: Settings) -> bool {
    -partial.pole.re * (STRIDE * settings.hop) as f64 / settings.rate_hz > EXACT_DECAY
}

fn stride_line(partial: &Partial, settings: Settings) -> Line {
    let ears = if is_too_damped(partial, settings) { [Complex64::ZERO; 2] } else { partial.ears };
    Line::new(&Partial { ears, ..*partial }, settings.rate_hz, STRIDE * settings.hop)
}

/// The coming stride of sound, which all bodies share.
pub(crate) struct Horizon {
    spectrum: Spectrum,
    sound: Vec<[f64; 2]>,
}

impl Horizon {
    /// None at a hop at which no body leads.
    pub(crate) fn new(hop: usize) -> Option<Self> {
        let stride = STRIDE * hop;
        (hop <= LONGEST_HOP)
            .then(|| Self { spectrum: Spectrum::new(stride), sound: vec![[0.0; 2]; stride] })
    }

    /// Adds its first hop to `output`, and moves on by that.
    pub(crate) fn drain_into(&mut self, output: &mut [[f64; 2]]) {
        self.spectrum.drain_into(&mut self.sound);
        for (frame, sound) in output.iter_mut().zip(&mut self.sound) {
            let [left, right] = std::mem::take(sound);
            *frame = [frame[0] + left, frame[1] + right];
        }
        self.sound.rotate_left(output.len());
    }
}
