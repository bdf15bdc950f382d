//! The spectral kernel's inner loop: a body's lines, laid out for vector instructions.

use num_complex::{Complex32, Complex64};
use pulp::bytemuck::{cast_slice, cast_slice_mut};
use pulp::{Arch, Simd, WithSimd};

use crate::SpectralLine;
use crate::spectral::{HopSpectrum, TAPS, to_f32};

/// The lines that are advanced side by side.
const WIDTH: usize = 16;
/// A line is checked for silence before it has fallen by this many nepers more, and at least once
/// in this many hops.
const MAX_UNCHECKED_NEPERS: f64 = 2.0;
const MAX_UNCHECKED_HOPS: usize = 32;

type Taps = [Complex32; TAPS];
/// For each ear, the taps times the real and the imaginary part of its amplitude.
type Sums = [[Taps; 2]; 2];

/// What every hop reads of [`WIDTH`] lines; spare lanes are zero.
#[derive(Default)]
#[repr(C, align(64))]
struct SpectralGroup {
    hop_factor: [Complex64; WIDTH],
    ears: [[Complex32; WIDTH]; 2],
    first_slot: [u32; WIDTH],
    taps: [Taps; WIDTH],
}

/// When a line's state is zeroed.
#[derive(Clone, Copy)]
struct Cutoff {
    min_state: f32,
    lifetime_hops: u64,
}

/// The spectral kernel's coefficients for one body.
pub(crate) struct SpectralBank {
    groups: Vec<SpectralGroup>,
    cutoffs: Vec<Cutoff>,
    /// For each group and those below it, the hops from one check for silence to the next.
    check_intervals: Vec<usize>,
}

impl SpectralBank {
    pub(crate) fn new(lines: &[SpectralLine]) -> Self {
        let group = |lines: &[SpectralLine]| {
            let mut group = SpectralGroup::default();
            lines.iter().enumerate().for_each(|(lane, line)| group.set(lane, line));
            group
        };
        let mut nepers = 0.0;
        let interval = |lines: &[SpectralLine]| {
            nepers = lines.iter().map(|line| -line.hop_factor.norm().ln()).fold(nepers, f64::max);
            ((MAX_UNCHECKED_NEPERS / nepers) as usize).clamp(1, MAX_UNCHECKED_HOPS)
        };
        let cutoff = |&SpectralLine { min_state, lifetime_hops, .. }: &SpectralLine| Cutoff {
            min_state,
            lifetime_hops,
        };
        Self {
            groups: lines.chunks(WIDTH).map(group).collect(),
            cutoffs: lines.iter().map(cutoff).collect(),
            check_intervals: lines.chunks(WIDTH).map(interval).collect(),
        }
    }

    /// Gives one mode a line of another pitch, gain or decay. Its least state never rises, so that a mode
    /// which is unheard for a while rings on.
    pub(crate) fn set_line(&mut self, index: usize, line: &SpectralLine) {
        self.groups[index / WIDTH].set(index % WIDTH, line);
        let min_state = self.cutoffs[index].min_state.min(line.min_state);
        self.cutoffs[index] = Cutoff { min_state, lifetime_hops: line.lifetime_hops };
    }

    /// Unpacks the bank's lines.
    pub(crate) fn lines(&self) -> Vec<SpectralLine> {
        let lanes = self.groups.iter().flat_map(|group| (0..WIDTH).map(move |lane| (group, lane)));
        let line = |((group, lane), cutoff): ((&SpectralGroup, usize), &Cutoff)| SpectralLine {
            taps: pulp::bytemuck::cast(group.taps[lane]),
            ears: group.ears.map(|ear| ear[lane]),
            hop_factor: group.hop_factor[lane],
            min_state: cutoff.min_state,
            lifetime_hops: cutoff.lifetime_hops,
            first_slot: group.first_slot[lane] as usize,
        };
        lanes.zip(&self.cutoffs).map(line).collect()
    }

    /// Takes the states of the lowest modes back by some hops.
    pub(crate) fn rewind(&self, states: &mut [Complex64], hops: u32) {
        let leaps = self.groups.iter().flat_map(|group| &group.hop_factor);
        states
            .iter_mut()
            .zip(leaps)
            .for_each(|(state, hop_factor)| *state /= hop_factor.powu(hops));
    }

    /// Adds one hop of the lowest modes to the spectrum, one for each state, and advances those
    /// past the hop. A mode that is spent, `free_hops` after the last force, soon becomes zero.
    pub(crate) fn run(
        &self,
        arch: Arch,
        states: &mut [Complex64],
        free_hops: u64,
        spectrum: &mut HopSpectrum,
    ) {
        arch.dispatch(Spread { groups: &self.groups, states, slots: spectrum.slots_mut() });
        self.zero_spent(states, free_hops);
    }

    /// As [`Self::run`], but leaves out the states before `first`, which begins a group. A cascade may still
    /// feed these modes, so `hops` only says which are checked for silence.
    pub(crate) fn run_from(
        &self,
        arch: Arch,
        first: usize,
        states: &mut [Complex64],
        hops: u64,
        spectrum: &mut HopSpectrum,
    ) {
        let groups = &self.groups[first / WIDTH..];
        arch.dispatch(Spread { groups, states: &mut states[first..], slots: spectrum.slots_mut() });
        self.zero_spent(states, hops % MAX_UNCHECKED_HOPS as u64);
    }

    /// Zeroes all of the lowest modes that are silent, however lately they were forced.
    pub(crate) fn zero_silent(&self, states: &mut [Complex64]) {
        for (state, cutoff) in states.iter_mut().zip(&self.cutoffs) {
            if state.l1_norm() < cutoff.min_state.into() {
                *state = Complex64::ZERO;
            }
        }
    }

    /// Zeroes some of the lowest modes that are spent, `free_hops` after the last force.
    pub(crate) fn zero_spent(&self, states: &mut [Complex64], free_hops: u64) {
        let Some(last) = states.len().checked_sub(1) else { return };
        // Groups take turns, so that no hop has them all.
        let interval = self.check_intervals[last / WIDTH];
        let groups = states.chunks_mut(WIDTH).zip(self.cutoffs.chunks(WIDTH));
        for (states, cutoffs) in groups.skip(free_hops as usize % interval).step_by(interval) {
            for (state, cutoff) in states.iter_mut().zip(cutoffs) {
                if free_hops >= cutoff.lifetime_hops || state.l1_norm() < cutoff.min_state.into() {
                    *state = Complex64::ZERO;
                }
            }
        }
    }
}

impl SpectralGroup {
    fn set(&mut self, lane: usize, line: &SpectralLine) {
        self.hop_factor[lane] = line.hop_factor;
        self.first_slot[lane] = line.first_slot as u32;
        [self.ears[0][lane], self.ears[1][lane]] = line.ears;
        self.taps[lane].copy_from_slice(cast_slice(&line.taps));
    }

    /// Advances the group's states by one hop, and returns the amplitudes that they had at each
    /// ear.
    #[inline(always)]
    fn advance<S: Simd>(
        &self,
        simd: S,
        states: &mut [Complex64; WIDTH],
    ) -> [[Complex32; WIDTH]; 2] {
        let mut now = [Complex32::ZERO; WIDTH];
        let (single, double): (&mut [f32], &[f64]) = (cast_slice_mut(&mut now), cast_slice(states));
        for part in 0..2 * WIDTH {
            single[part] = double[part] as f32;
        }
        for (state, &hop_factor) in
            S::as_mut_simd_c64s(states).0.iter_mut().zip(S::as_simd_c64s(&self.hop_factor).0)
        {
            *state = simd.mul_e_c64s(*state, hop_factor);
        }
        let mut amplitudes = self.ears;
        for ear in &mut amplitudes {
            for (gain, &now) in S::as_mut_simd_c32s(ear).0.iter_mut().zip(S::as_simd_c32s(&now).0) {
                *gain = simd.mul_e_c32s(*gain, now);
            }
        }
        amplitudes
    }

    /// Advances the first states of a group that is not full, as [`Self::advance`] does a whole one.
    #[inline(always)]
    fn advance_few(&self, states: &mut [Complex64]) -> [[Complex32; WIDTH]; 2] {
        let mut amplitudes = self.ears;
        for (lane, state) in states.iter_mut().enumerate() {
            amplitudes.iter_mut().for_each(|ear| ear[lane] *= to_f32(*state));
            *state *= self.hop_factor[lane];
        }
        amplitudes
    }
}

struct Spread<'a> {
    groups: &'a [SpectralGroup],
    states: &'a mut [Complex64],
    slots: &'a mut [Vec<Complex32>; 2],
}

impl WithSimd for Spread<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        // Lines that share their bins are summed in registers, since a sum in memory would make
        // each wait for the last one's store.
        let mut slot = 0;
        let mut sums = Sums::default();
        for (group, states) in self.groups.iter().zip(self.states.chunks_mut(WIDTH)) {
            let count = states.len();
            let amplitudes = match states.try_into() {
                Ok(whole) => group.advance(simd, whole),
                Err(_) => group.advance_few(states),
            };
            for lane in 0..count {
                if group.first_slot[lane] != slot {
                    add_to(simd, self.slots, slot, std::mem::take(&mut sums));
                    slot = group.first_slot[lane];
                }
                let taps = S::as_simd_f32s(cast_slice(&group.taps[lane])).0;
                for (sums, ear) in sums.iter_mut().zip(&amplitudes) {
                    for (sums, part) in sums.iter_mut().zip([ear[lane].re, ear[lane].im]) {
                        let sums = S::as_mut_simd_f32s(cast_slice_mut(sums)).0;
                        for (sum, &taps) in sums.iter_mut().zip(taps) {
                            *sum = simd.mul_add_e_f32s(simd.splat_f32s(part), taps, *sum);
                        }
                    }
                }
            }
        }
        add_to(simd, self.slots, slot, sums);
    }
}

#[inline(always)]
fn add_to<S: Simd>(simd: S, slots: &mut [Vec<Complex32>; 2], first: u32, sums: Sums) {
    // Indices unroll, and so leave the sums in registers.
    for ear in [0, 1] {
        let [re, im] = &sums[ear];
        let bins = S::as_mut_simd_c32s(&mut slots[ear][first as usize..][..TAPS]).0;
        for ((bin, &re), &im) in
            bins.iter_mut().zip(S::as_simd_c32s(re).0).zip(S::as_simd_c32s(im).0)
        {
            let times_i = simd.swap_re_im_c32s(simd.conj_c32s(im));
            *bin = simd.add_c32s(*bin, simd.add_c32s(re, times_i));
        }
    }
}
