//! The spectral kernel: freely ringing modes, a whole hop at a time.
//!
//! Over a hop of L samples a mode is z·e^(λn). It is spread onto the eight nearest bins of a
//! spectrum of 2L by a Kaiser–Bessel kernel, centred on the complex bin λL/(πi). One inverse FFT
//! then gives every mode at once, times the kernel's transform, which is divided out of the middle
//! L samples. A mode costs eight multiplications a hop, whatever the hop's length.

use std::f64::consts::PI;
use std::sync::Arc;

use num_complex::{Complex32, Complex64};
use realfft::{ComplexToReal, RealFftPlanner};

use crate::Partial;

pub(crate) const TAPS: usize = 8;
const REACH: usize = TAPS / 2;
/// The kernel's shape, which leaves an error near −131 dB with eight taps.
const BETA: f64 = 18.6;
/// The most nepers that a mode may decay in one hop while the kernel's error stays at −124 dB. The
/// error grows by up to 15 dB for each neper.
pub(crate) const EXACT_DECAY: f64 = 0.5;
/// The most nepers in one hop for which the kernel is of any use.
pub(crate) const MAX_DECAY: f64 = 8.0;
/// A mode that has decayed by this many nepers, 174 dB, is zeroed.
const SPENT_NEPERS: f64 = 20.0;
/// A pressure below this is dropped, long before it could become a slow, subnormal f32.
const SILENT_PA: f64 = 1e-22;

/// What one mode adds to the spectrum in each hop.
#[derive(Clone)]
pub struct SpectralLine {
    /// For each of eight slots, the real and imaginary part of what multiplies ear · z.
    pub taps: [f32; 2 * TAPS],
    /// The gains at the left and right ear.
    pub ears: [Complex32; 2],
    /// The factor that carries the state across one hop, e^(λL).
    pub hop_factor: Complex64,
    /// The size of state below which the mode is silent, and is zeroed.
    pub min_state: f32,
    /// The hops after a force by which the mode has died away, and is zeroed.
    pub lifetime_hops: u64,
    /// The first slot that the taps reach. Slots are the spectrum's bins, counted from bin −4.
    pub first_slot: usize,
}

impl SpectralLine {
    /// The line of a partial that is below half the rate, and decays by at most [`MAX_DECAY`] in a
    /// hop.
    pub(crate) fn new(partial: &Partial, rate_hz: f64, hop: usize) -> Self {
        let exponent = partial.pole * (hop as f64 / rate_hz);
        let centre = exponent / Complex64::new(0.0, PI);
        let first_slot = (centre.re as usize).min(hop - 1) + 1;
        // The transform's time zero is the middle of the hop.
        let to_middle = (exponent / 2.0).exp();
        let offsets =
            std::array::from_fn(|index| centre - (first_slot + index) as f64 + REACH as f64);
        let taps = kernel(offsets).map(|weight| to_f32(to_middle * weight));
        Self {
            taps: std::array::from_fn(|part| [taps[part / 2].re, taps[part / 2].im][part % 2]),
            min_state: (SILENT_PA / partial.ear_gain()) as f32,
            ears: partial.ears.map(to_f32),
            hop_factor: exponent.exp(),
            lifetime_hops: (SPENT_NEPERS / -exponent.re) as u64,
            first_slot,
        }
    }
}

/// One hop's spectrum for each ear, which all bodies share.
pub(crate) struct HopSpectrum {
    /// Each ear's bins, from −[`REACH`] to L + [`REACH`].
    slots: [Vec<Complex32>; 2],
    is_empty: bool,
    inverse: Arc<dyn ComplexToReal<f32>>,
    scratch: Vec<Complex32>,
    samples: Vec<f32>,
    /// For each sample of the hop, what undoes the kernel.
    corrections: Vec<f64>,
}

impl HopSpectrum {
    pub(crate) fn new(hop: usize) -> Self {
        let inverse = RealFftPlanner::new().plan_fft_inverse(2 * hop);
        // A real inverse FFT doubles the real part of each positive bin.
        let correction =
            |sample: usize| 0.5 / kernel_transform(PI * (sample as f64 / hop as f64 - 0.5));
        Self {
            slots: [(); 2].map(|()| vec![Complex32::ZERO; Self::len(hop)]),
            is_empty: true,
            scratch: inverse.make_scratch_vec(),
            samples: inverse.make_output_vec(),
            corrections: (0..hop).map(correction).collect(),
            inverse,
        }
    }

    /// Each ear's slots, for a kernel to fill.
    pub(crate) fn slots_mut(&mut self) -> &mut [Vec<Complex32>; 2] {
        self.is_empty = false;
        &mut self.slots
    }

    /// The number of slots at a hop length.
    pub(crate) fn len(hop: usize) -> usize {
        hop + 1 + 2 * REACH
    }

    /// Adds the hop's sound to `output`, and empties the spectrum.
    pub(crate) fn drain_into(&mut self, output: &mut [[f64; 2]]) {
        if std::mem::replace(&mut self.is_empty, true) {
            return;
        }
        let hop = output.len();
        for (ear, slots) in self.slots.iter_mut().enumerate() {
            // Bins beyond either end fold back as their conjugates, the end bins onto themselves.
            let (zero, top) = (REACH, REACH + hop);
            for offset in 0..=REACH {
                let (below, above) = (slots[zero - offset].conj(), slots[top + offset].conj());
                slots[zero + offset] += below;
                slots[top - offset] += above;
            }
            // This fails only to say that it ignored a NaN in an end bin, which the output shows.
            let _ = self.inverse.process_with_scratch(
                &mut slots[zero..=top],
                &mut self.samples,
                &mut self.scratch,
            );
            slots.fill(Complex32::ZERO);

            let middle = self.samples[2 * hop - hop / 2..].iter().chain(&self.samples[..hop / 2]);
            for ((frame, &sample), correction) in
                output.iter_mut().zip(middle).zip(&self.corrections)
            {
                frame[ear] += f64::from(sample) * correction;
            }
        }
    }
}

/// I₀(β·√(1 − (offset/4)²)) / e^β, by its power series, which holds for a complex offset.
fn kernel(offsets: [Complex64; TAPS]) -> [Complex64; TAPS] {
    let quarter_squares =
        offsets.map(|offset| (1.0 - (offset / REACH as f64).powi(2)) * (BETA * BETA / 4.0));
    let [x, y] = [quarter_squares.map(|square| square.re), quarter_squares.map(|square| square.im)];
    // The series are summed side by side, since each term waits for the last.
    let (mut re, mut im) = ([1.0; TAPS], [0.0; TAPS]);
    for k in (1..33_u32).rev() {
        let share = f64::from(k * k).recip();
        for tap in 0..TAPS {
            let (x, y) = (x[tap] * share, y[tap] * share);
            (re[tap], im[tap]) = (1.0 + (re[tap] * x - im[tap] * y), re[tap] * y + im[tap] * x);
        }
    }
    std::array::from_fn(|tap| Complex64::new(re[tap], im[tap]) * (-BETA).exp())
}

/// The kernel's Fourier transform, at an angle in radians per bin.
fn kernel_transform(angle: f64) -> f64 {
    let root = (BETA * BETA - (REACH as f64 * angle).powi(2)).sqrt();
    TAPS as f64 * root.sinh() / root * (-BETA).exp()
}

#[inline(always)]
pub(crate) fn to_f32(value: Complex64) -> Complex32 {
    Complex32::new(value.re as f32, value.im as f32)
}
