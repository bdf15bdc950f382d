//! The interface to a device, such as a GPU, that keeps the bodies' states and runs their kernels.
//!
//! The engine still times the touches, chooses each hop's kernel and does the inverse FFT. It takes
//! a body back to the CPU for as long as a touch feels it move. An accelerator may allocate and
//! wait, so an engine that has one must stay off the audio thread.

use num_complex::{Complex32, Complex64};

use crate::SpectralLine;

/// One mode's coefficients in the direct kernel. Each sample, z += input · impulse; the ears hear
/// Re(ear · z); z *= step.
#[derive(Debug, Clone, Copy)]
pub struct DirectMode {
    /// The factor for one sample, e^(pole / rate).
    pub step: Complex64,
    /// The mode's displacement along the force.
    pub input: f64,
    /// Pressure per unit of state at the left and right ear.
    pub ears: [Complex64; 2],
}

/// All that an accelerator needs to know of a body at rest.
pub struct ModeTables<'a> {
    /// The samples in a hop.
    pub hop: usize,
    /// The length of a hop's spectrum, which every line's taps lie within.
    pub slots: usize,
    /// The direct kernel's coefficients for each mode.
    pub direct_modes: Vec<DirectMode>,
    /// A line for each of the first modes, in order of their slots. The rest decay too fast to have
    /// one.
    pub lines: &'a [SpectralLine],
}

/// The kernel that carries a body's existing motion through a hop. Under any but the direct kernel,
/// the modes with no spectral line are zeroed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum DecayKernel {
    /// No kernel, since the body is at rest.
    Still,
    /// The direct kernel, sample by sample.
    Direct,
    /// The spectral kernel, this many hops after the last force.
    Spectral(u64),
}

/// One body's work for one hop.
#[derive(Debug, Clone, Copy)]
pub struct HopWork<'a> {
    /// The kernel for the motion that the body already has.
    pub decay: DecayKernel,
    /// An extra factor on every mode's step. It is 1 unless the kernel is direct.
    pub damping: f64,
    /// The impulse in each of the hop's first samples, in N·s.
    pub impulses: &'a [f64],
}

/// A device that renders bodies for an engine. Each error is a cause in words, and after an error
/// the device is not called again.
pub trait Accelerator: Send {
    /// Loads a body, in place of any that this voice had.
    fn load(&mut self, voice: usize, tables: &ModeTables<'_>) -> Result<(), String>;

    /// Advances a body, and adds it to the hop's sound and spectrum. The work may wait for [`Self::drain`].
    fn run(&mut self, voice: usize, hop: HopWork<'_>) -> Result<(), String>;

    /// Adds the hop's sound to `sound`, hands over each ear's spectrum, and clears both for the
    /// next hop.
    fn drain(
        &mut self,
        sound: &mut [[f64; 2]],
        slots: &mut [Vec<Complex32>; 2],
    ) -> Result<(), String>;

    /// Replaces a body's states.
    fn write_states(&mut self, voice: usize, states: &[Complex64]) -> Result<(), String>;

    /// Copies out a body's states.
    fn read_states(&mut self, voice: usize, states: &mut [Complex64]) -> Result<(), String>;
}
