//! A mallet's head while it meets a body.

use crate::Swing;

/// A bound on the search for one sample's compression, which needs about six iterations.
const MAX_ITERATIONS: usize = 200;
/// A head that is still on the body after this long is taken away.
const MAX_TOUCHING_S: f64 = 0.05;

/// A mallet's head on its Hertz spring, during one contact.
#[derive(Debug, Clone, Copy)]
pub(crate) struct MalletHead {
    swing: Swing,
    /// The head's mobility plus that of the body's recoil, in 1/kg.
    mobility: f64,
    /// The head's speed towards the body, less the body's recoil.
    speed_m_s: f64,
    compression_m: f64,
    age_s: f64,
}

impl MalletHead {
    pub(crate) fn new(swing: Swing, recoil_per_kg: f64) -> Self {
        let mobility = swing.mallet.mass_kg.recip() + recoil_per_kg;
        Self { swing, mobility, speed_m_s: swing.speed_m_s, compression_m: 0.0, age_s: 0.0 }
    }

    /// Whether the head has bounced clear. The player then lifts it out of the body's way.
    pub(crate) fn has_left(&self) -> bool {
        (self.compression_m <= 0.0 && self.speed_m_s <= 0.0) || self.age_s > MAX_TOUCHING_S
    }

    /// One sample's impulse, on a point that moves at `velocity` and gains `mobility` for each N·s.
    ///
    /// The force is the spring's change of energy over its change of length, so that no energy is
    /// made however short the contact. Hunt and Crossley's loss multiplies it.
    pub(crate) fn impulse(&mut self, velocity: f64, mobility: f64, step_s: f64) -> f64 {
        let Swing { mallet, speed_m_s } = self.swing;
        let before = self.compression_m;
        let unhindered = before + step_s * (self.speed_m_s - velocity);
        let yielding = step_s * (self.mobility + mobility) / 2.0;
        let loss_per_m = mallet.loss / (step_s * speed_m_s);
        let impulse = |after: f64| {
            let loss = (1.0 + loss_per_m * (after - before)).max(0.0);
            step_s * mallet.stiffness * mean_hertz(before, after) * loss
        };
        // The impulse rises with the compression, so this has one root, between these ends.
        let excess = |after: f64| after + yielding * impulse(after) - unhindered;
        let high_excess = excess(unhindered);
        let low = unhindered - high_excess;
        self.compression_m = root(excess, [low, excess(low)], [unhindered, high_excess]);

        let impulse = impulse(self.compression_m);
        self.speed_m_s -= impulse * self.mobility;
        self.age_s += step_s;
        impulse
    }
}

/// The mean of max(δ, 0)^1.5 between two compressions.
fn mean_hertz(from: f64, to: f64) -> f64 {
    let [p, q] = [from, to].map(|compression| compression.max(0.0).sqrt());
    match (p > 0.0, q > 0.0) {
        (false, false) => 0.0,
        // (p⁵ − q⁵)/(p² − q²), without the cancellation.
        (true, true) => 0.4 * (from * from + to * to + p * q * (from + to + p * q)) / (p + q),
        _ => 0.4 * (p + q).powi(5) / (from - to).abs(),
    }
}

/// Finds the root of a rising function by the Illinois method, from points `[x, y]` below and above
/// zero. A very stiff head makes that method creep, so after seven steps every other one is a
/// bisection.
fn root(function: impl Fn(f64) -> f64, below: [f64; 2], above: [f64; 2]) -> f64 {
    let [mut old_x, mut old_y] = below;
    let [mut x, mut y] = above;
    for step in 0..MAX_ITERATIONS {
        if y.abs().min((x - old_x).abs()) <= 1e-13 * x.abs() || old_y == y {
            break;
        }
        let share = if step > 6 && step % 2 == 1 { 0.5 } else { y / (y - old_y) };
        let next_x = x - share * (x - old_x);
        let next_y = function(next_x);
        [old_x, old_y] = if (next_y < 0.0) == (y < 0.0) { [old_x, old_y / 2.0] } else { [x, y] };
        [x, y] = [next_x, next_y];
    }
    x
}
