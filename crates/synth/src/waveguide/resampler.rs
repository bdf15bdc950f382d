//! Bending a waveguide's pitch by stepping it faster or slower than the output, and interpolating.

use crate::touch::MAX_BEND;

/// The samples that are kept. The kernel reaches two samples either way, times the speed.
const KEPT: usize = 8 * MAX_BEND as usize;

pub(super) struct Resampler {
    /// The waveguide's steps for each frame of output.
    pub(super) speed: f64,
    samples: Box<[f64; KEPT]>,
    written: usize,
    /// The distance from the next read to the next write, in the waveguide's samples.
    lead: f64,
}

impl Resampler {
    pub(super) fn new() -> Self {
        Self { speed: 1.0, samples: Box::new([0.0; KEPT]), written: 0, lead: 0.0 }
    }

    /// Returns one frame of output. `step` gives the waveguide's next sample.
    #[inline]
    pub(super) fn next(&mut self, mut step: impl FnMut() -> f64) -> f64 {
        if self.speed == 1.0 && self.lead == 0.0 {
            let sample = step();
            self.write(sample);
            return sample;
        }
        // A kernel that widens with the speed filters out what would alias.
        let width = self.speed.max(1.0);
        while self.lead < 2.0 * width {
            self.write(step());
            self.lead += 1.0;
        }
        let (mut sum, mut weights) = (0.0, 0.0);
        for age in 1..=(self.lead + 2.0 * width) as usize {
            let weight = catmull_rom((age as f64 - self.lead).abs() / width);
            sum += weight * self.samples[(self.written + KEPT - age) % KEPT];
            weights += weight;
        }
        self.lead -= self.speed;
        sum / weights
    }

    fn write(&mut self, sample: f64) {
        self.samples[self.written] = sample;
        self.written = (self.written + 1) % KEPT;
    }

    pub(super) fn scale(&mut self, factor: f64) {
        self.samples.iter_mut().for_each(|sample| *sample *= factor);
    }
}

fn catmull_rom(distance: f64) -> f64 {
    match distance {
        ..1.0 => 1.0 + distance * distance * (1.5 * distance - 2.5),
        1.0..2.0 => -0.5 * (distance - 1.0) * (2.0 - distance).powi(2),
        _ => 0.0,
    }
}
