//! A body's modes and the air in tubes and boxes, pushing on each other.
//!
//! A mutual mass ε joins two modes as ż₁ = λ₁z₁ − iκz₂ and ż₂ = λ₂z₂ − iκz₁, with κ = εω/2. Each
//! pair is solved exactly, in turn. An air mode rings by itself only through the one body mode that
//! it is closest to; the others merely drive it.

use num_complex::Complex64;

/// One mode of a body and its resonators together.
#[derive(Debug, Clone, PartialEq)]
pub struct Coupled {
    /// −σ + iω.
    pub pole: Complex64,
    /// The index of the body's mode that this mode moves.
    pub source: usize,
    /// The share of the source mode that a touch meets, from 0 to 1.
    pub share: f64,
    /// The velocity of that mode, for each unit of this one's state.
    pub body: Complex64,
    /// The velocity of each air mode that moves, with its index, for each unit of this mode's
    /// state.
    pub air: Vec<(usize, Complex64)>,
}

impl Coupled {
    /// The body's modes in their order, and then the air's. `mutual` takes an air mode and a body mode.
    pub fn all(
        body: &[Complex64],
        air: &[Complex64],
        mutual: impl Fn(usize, usize) -> f64,
    ) -> Vec<Self> {
        let alone = |(source, &pole)| Self {
            pole,
            source,
            share: 1.0,
            body: Complex64::ONE,
            air: Vec::new(),
        };
        let mut modes: Vec<_> = body.iter().enumerate().map(alone).collect();
        for (index, &pole) in air.iter().enumerate() {
            let pair = |mode: &Self| mode.pair(pole, mode.share * mutual(index, mode.source));
            let pairs: Vec<_> = modes[..body.len()].iter().map(pair).collect();
            let closest =
                (0..body.len()).max_by(|&a, &b| pairs[a].1.norm().total_cmp(&pairs[b].1.norm()));
            for (source, (shift, ratio)) in
                pairs.into_iter().enumerate().filter(|pair| pair.1.1.norm() > 1e-7)
            {
                let uncoupled = modes[source].clone();
                // The eigenvectors are (1, ratio) and (−ratio, 1).
                let weight = (1.0 + ratio * ratio).inv();
                let share = (1.0 + ratio.norm_sqr()).sqrt().recip();
                modes[source] =
                    uncoupled.mixed(uncoupled.pole + shift, share, [weight, weight * ratio], index);
                if Some(source) == closest {
                    let weights = [weight * ratio * ratio, -weight * ratio];
                    modes.push(uncoupled.mixed(pole - shift, share * ratio.norm(), weights, index));
                }
            }
        }
        modes
    }

    /// How far an air mode moves this mode's pole, and how much of that air mode then moves with
    /// it.
    fn pair(&self, pole: Complex64, mutual: f64) -> (Complex64, Complex64) {
        let half = (self.pole - pole) / 2.0;
        let mut coupling = mutual * (self.pole.im * pole.im).sqrt() / 2.0;
        // At critical coupling the two would merge, with boundless and opposite weights.
        if (half * half - coupling * coupling).norm() < 4e-4 * coupling * coupling {
            coupling *= 0.9995;
        }
        let mut root = (half * half - coupling * coupling).sqrt();
        root *= (root * half.conj()).re.signum();
        (root - half, Complex64::new(0.0, -coupling) / (root + half))
    }

    /// This mode mixed with an air mode by some weights, for an input that is `share` of its own.
    fn mixed(&self, pole: Complex64, share: f64, weights: [Complex64; 2], index: usize) -> Self {
        let [self_weight, other] = weights.map(|weight| weight / share);
        let air = self.air.iter().map(|&(index, velocity)| (index, velocity * self_weight));
        Self {
            pole,
            source: self.source,
            share: self.share * share,
            body: self.body * self_weight,
            air: air.chain([(index, other)]).collect(),
        }
    }
}
