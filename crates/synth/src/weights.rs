//! A weight for each mode, such as how far the mode moves a place or pulls on a bridge.

use pulp::Simd;

use crate::direct::{ComplexLanes, Lanes, WIDTH, lanes};

/// The places of the real and the imaginary parts in [`ComplexLanes`].
pub(crate) const RE: usize = 0;
pub(crate) const IM: usize = 1;

/// The weights of one group of modes. Vectors load fastest from whole cache lines.
#[repr(C, align(64))]
pub(crate) struct WeightGroup {
    pub(crate) weights: Lanes,
    /// The group's index among the states.
    pub(crate) index: usize,
}

/// The weights of those groups of modes that have any.
pub(crate) struct Weights(pub(crate) Vec<WeightGroup>);

impl Weights {
    /// Takes one value for each mode.
    pub(crate) fn new(values: impl ExactSizeIterator<Item = f64>) -> Self {
        let groups = lanes(values).into_iter().enumerate();
        let weighted = groups.filter(|(_, weights)| *weights != [0.0; WIDTH]);
        Self(weighted.map(|(index, weights)| WeightGroup { weights, index }).collect())
    }

    pub(crate) fn scale(&mut self, factor: f64) {
        self.0.iter_mut().flat_map(|group| &mut group.weights).for_each(|weight| *weight *= factor);
    }

    pub(crate) fn sum_of_squares(&self) -> f64 {
        self.0.iter().flat_map(|group| &group.weights).map(|weight| weight * weight).sum()
    }

    /// The weighted sum of the states' [`RE`] or [`IM`] parts.
    #[inline(always)]
    pub(crate) fn dot<S: Simd>(&self, simd: S, parts: &[ComplexLanes], part: usize) -> f64 {
        let mut sums = Lanes::default();
        let sums = S::as_mut_simd_f64s(&mut sums).0;
        for WeightGroup { weights, index } in &self.0 {
            let terms =
                S::as_simd_f64s(weights).0.iter().zip(S::as_simd_f64s(&parts[*index][part]).0);
            for (sum, (&weight, &value)) in sums.iter_mut().zip(terms) {
                *sum = simd.mul_add_e_f64s(weight, value, *sum);
            }
        }
        let mut total = sums[0];
        for &sum in &sums[1..] {
            total = simd.add_f64s(total, sum);
        }
        simd.reduce_sum_f64s(total)
    }

    /// Adds the weights, times an amount, to the states' [`RE`] or [`IM`] parts.
    #[inline(always)]
    pub(crate) fn add_to<S: Simd>(
        &self,
        simd: S,
        parts: &mut [ComplexLanes],
        part: usize,
        amount: f64,
    ) {
        let amount = simd.splat_f64s(amount);
        for WeightGroup { weights, index } in &self.0 {
            let values = S::as_mut_simd_f64s(&mut parts[*index][part]).0;
            for (value, &weight) in values.iter_mut().zip(S::as_simd_f64s(weights).0) {
                *value = simd.mul_add_e_f64s(weight, amount, *value);
            }
        }
    }
}
