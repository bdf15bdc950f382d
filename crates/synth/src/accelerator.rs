//! Another device that can keep the bodies' states and run their kernels.
//!
//! The engine still times the strikes, chooses each hop's kernel and does the inverse FFT, and takes
//! a body back for as long as something feels it move. An
//! accelerator may allocate and wait, so an engine that has one must stay off the audio thread.

use num_complex::{Complex32, Complex64};

use crate::Line;

/// One mode, sample by sample: z += input · impulse; the ears hear Re(ear · z); z *= step.
#[derive(Debug, Clone, Copy)]
pub struct Stepper {
    /// e^(pole / rate).
    pub step: Complex64,
    /// As in [`crate::Partial`].
    pub input: f64,
    /// As in [`crate::Partial`].
    pub ears: [Complex64; 2],
}

/// A still body.
pub struct Tables<'a> {
    /// The samples in a hop.
    pub hop: usize,
    /// The slots of a spectrum, which every line's taps lie within.
    pub slots: usize,
    /// One for each mode.
    pub steppers: Vec<Stepper>,
    /// One for each of the first modes, in order of their slots. The rest die too fast to have one.
    pub lines: &'a [Line],
}

/// How the motion that a body already has goes on through a hop. Unless that is direct, the modes
/// with no line are let go.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Decay {
    /// It has none.
    Still,
    /// Sample by sample.
    Direct,
    /// Through the spectrum, this many hops after the last force.
    Spectral(u64),
}

/// One body's work for one hop.
#[derive(Debug, Clone, Copy)]
pub struct Hop<'a> {
    /// Which kernel.
    pub decay: Decay,
    /// What multiplies every step. It is 1 unless the decay is direct.
    pub damping: f64,
    /// The impulse in each of the first samples.
    pub impulses: &'a [f64],
}

/// The device's side. Each error is a cause in words, and after one it is not called again.
pub trait Accelerator: Send {
    /// Takes a body, in place of any that this voice had.
    fn load(&mut self, voice: usize, tables: &Tables<'_>) -> Result<(), String>;

    /// Advances a body, and adds it to the hop's sound and spectrum.
    fn run(&mut self, voice: usize, hop: Hop<'_>) -> Result<(), String>;

    /// Adds the hop's sound, hands over each ear's spectrum, and starts the next in silence.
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
