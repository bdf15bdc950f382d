//! The direct kernel: modes under a force, one sample at a time.
//!
//! It works in f64 on the same complex state as the spectral kernel, so a body passes between
//! the two with nothing to convert.

use num_complex::Complex64;
use pulp::{Arch, Simd, WithSimd};

use crate::{DirectMode, Partial};

/// Modes that run together, enough to hide the latency of their recursions.
pub(crate) const WIDTH: usize = 16;

pub(crate) type Lanes = [f64; WIDTH];
/// The real and the imaginary parts of [`WIDTH`] states.
pub(crate) type ComplexLanes = [Lanes; 2];

/// Packs one value for each mode into lanes; spare lanes are zero.
pub(crate) fn lanes(values: impl ExactSizeIterator<Item = f64>) -> Vec<Lanes> {
    let mut lanes = vec![[0.0; WIDTH]; values.len().div_ceil(WIDTH)];
    lanes.as_flattened_mut().iter_mut().zip(values).for_each(|(lane, value)| *lane = value);
    lanes
}

/// Sums the lanes by halves, which vectorises.
#[inline(always)]
pub(crate) fn total(sums: Lanes) -> f64 {
    let quarter = |at: usize| (sums[at] + sums[at + 8]) + (sums[at + 4] + sums[at + 12]);
    (quarter(0) + quarter(2)) + (quarter(1) + quarter(3))
}

/// The coefficients of [`WIDTH`] modes; spare lanes are zero.
#[derive(Clone, Default)]
#[repr(align(64))]
pub(crate) struct DirectGroup {
    step_re: Lanes,
    step_im: Lanes,
    input: Lanes,
    ears_re: [Lanes; 2],
    ears_im: [Lanes; 2],
}

/// The direct kernel's coefficients for one body.
pub(crate) struct DirectBank {
    pub(crate) groups: Vec<DirectGroup>,
}

impl DirectBank {
    pub(crate) fn new(partials: &[Partial], rate_hz: f64) -> Self {
        let mut bank =
            Self { groups: vec![DirectGroup::default(); partials.len().div_ceil(WIDTH)] };
        bank.set(partials.iter().copied(), rate_hz);
        bank
    }

    /// Gives each mode the coefficients of a partial.
    pub(crate) fn set(&mut self, partials: impl Iterator<Item = Partial>, rate_hz: f64) {
        for (index, partial) in partials.enumerate() {
            let group = &mut self.groups[index / WIDTH];
            let lane = index % WIDTH;
            let step = (partial.pole / rate_hz).exp();
            (group.step_re[lane], group.step_im[lane]) = (step.re, step.im);
            group.input[lane] = partial.input;
            for (ear, gain) in partial.ears.iter().enumerate() {
                (group.ears_re[ear][lane], group.ears_im[ear][lane]) = (gain.re, gain.im);
            }
        }
    }

    /// The coefficients of each mode, and then of the spare lanes.
    pub(crate) fn direct_modes(&self) -> impl Iterator<Item = DirectMode> {
        let lanes = self.groups.iter().flat_map(|group| (0..WIDTH).map(move |lane| (group, lane)));
        lanes.map(|(group, lane)| DirectMode {
            step: Complex64::new(group.step_re[lane], group.step_im[lane]),
            input: group.input[lane],
            ears: [0, 1]
                .map(|ear| Complex64::new(group.ears_re[ear][lane], group.ears_im[ear][lane])),
        })
    }

    /// Multiplies every state by a further `factor` at each sample from now on.
    pub(crate) fn damp(&mut self, factor: f64) {
        let steps =
            self.groups.iter_mut().flat_map(|group| [&mut group.step_re, &mut group.step_im]);
        steps.flatten().for_each(|step| *step *= factor);
    }

    /// Advances `states` through one impulse for each sample, adding their sound to `output`.
    pub(crate) fn run(
        &self,
        arch: Arch,
        states: &mut [Complex64],
        impulses: &[f64],
        output: &mut [[f64; 2]],
    ) {
        arch.dispatch(DirectRun { groups: &self.groups, states, impulses, output });
    }
}

struct DirectRun<'a> {
    groups: &'a [DirectGroup],
    states: &'a mut [Complex64],
    impulses: &'a [f64],
    output: &'a mut [[f64; 2]],
}

impl WithSimd for DirectRun<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        for (group, states) in self.groups.iter().zip(self.states.chunks_mut(WIDTH)) {
            let (mut re, mut im) = ([0.0; WIDTH], [0.0; WIDTH]);
            for (lane, state) in states.iter().enumerate() {
                (re[lane], im[lane]) = (state.re, state.im);
            }
            for (&impulse, frame) in self.impulses.iter().zip(self.output.iter_mut()) {
                let heard = group.sample(simd, &mut re, &mut im, impulse);
                add_sound(simd, heard, frame);
            }
            for (lane, state) in states.iter_mut().enumerate() {
                *state = Complex64::new(re[lane], im[lane]);
            }
        }
    }
}

/// Adds what each ear hears, over all lanes, to a frame.
#[inline(always)]
pub(crate) fn add_sound<S: Simd>(simd: S, heard: [S::f64s; 2], frame: &mut [f64; 2]) {
    *frame = [frame[0] + simd.reduce_sum_f64s(heard[0]), frame[1] + simd.reduce_sum_f64s(heard[1])];
}

impl DirectGroup {
    /// Advances one sample: z += input · impulse; the ears hear Re(ear · z); z *= step.
    #[inline(always)]
    pub(crate) fn sample<S: Simd>(
        &self,
        simd: S,
        re: &mut Lanes,
        im: &mut Lanes,
        impulse: f64,
    ) -> [S::f64s; 2] {
        let (re, im) = (S::as_mut_simd_f64s(re).0, S::as_mut_simd_f64s(im).0);
        let impulse = simd.splat_f64s(impulse);
        let mut heard = [simd.splat_f64s(0.0); 2];
        for index in 0..re.len() {
            let vector = |lanes: &Lanes| S::as_simd_f64s(lanes).0[index];
            let (x, y) = (simd.mul_add_e_f64s(vector(&self.input), impulse, re[index]), im[index]);
            for (ear, sum) in heard.iter_mut().enumerate() {
                *sum = simd.mul_add_e_f64s(vector(&self.ears_re[ear]), x, *sum);
                *sum = simd.negate_mul_add_e_f64s(vector(&self.ears_im[ear]), y, *sum);
            }
            let (cos, sin) = (vector(&self.step_re), vector(&self.step_im));
            re[index] = simd.negate_mul_add_e_f64s(sin, y, simd.mul_f64s(cos, x));
            im[index] = simd.mul_add_e_f64s(sin, x, simd.mul_f64s(cos, y));
        }
        heard
    }
}
